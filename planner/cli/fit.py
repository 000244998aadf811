"""`fit`: fit a Pareto tail to a column of pilot data, or to a simulated sample."""

import argparse
import re
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.formatting import count, number
from planner.cli.output import Output
from planner.pilot import sentences
from planner.pilot.bootstrap import Bootstrap, bootstrap
from planner.pilot.fit import PilotFit, fit_pilot
from planner.pilot.goodness import Goodness, goodness_of_fit
from planner.pilot.history import History, fit_history
from planner.pilot.intervals import headline, index_intervals, scale_interval
from planner.pilot.options import RESAMPLES, FitOptions, checked
from planner.pilot.prior import TRUST, PilotPrior, prior_from_history, prior_from_pilot
from planner.pilot.simulate import simulate_sample
from planner.pilot.tables import estimates_table, history_table, intervals_table
from planner.table.reading import read_table
from planner.table.sample import Sample
from planner.table.selection import take_sample
from planner.table.separators import SEPARATORS

_LEFT_OUT_SHOWN = 20
_SEPARATORS = {name.split()[0]: mark for mark, name in SEPARATORS.items()}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="CSV, a plain list, a spreadsheet, Stata or SPSS")
    add("--simulate", nargs=3, type=float, metavar=("INDEX", "SCALE", "SIZE"), help="fit a simulated sample instead")
    add("--column", metavar="NAME_OR_POSITION", help="the column of values; positions count from 1")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--separator", choices=_SEPARATORS, help="what divides a text file's columns (default: detected)")
    add("--decimal", choices=("auto", "point", "comma"), default="auto", help="the file's decimal mark")
    add("--omit-rows", nargs="+", default=(), metavar="ROW", help="rows to leave out, such as 7,12 or 40-45")
    add("--keep-rows", nargs="+", default=(), metavar="ROW", help="rows to fit although they look like totals")
    add("--scale", default="auto", metavar="NUMBER|min|auto", help="where the tail starts (default: auto)")
    add("--by", metavar="COLUMN", help="also fit each year or group on its own")
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--censored", metavar="COLUMN", help="flags the values that were capped")
    add("--cap", default="auto", metavar="NUMBER|none|auto", help="values from here up are capped (auto: if piled up)")
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--counts", action="store_const", const=True, help="fit the discrete power law")
    kind.add_argument("--continuous", dest="counts", action="store_const", const=False, help="never fit it")
    add("--confidence", type=float, default=0.95, help="of the intervals (default: 0.95)")
    add("--resamples", type=int, metavar="B", help="default: 2,000, fewer for very large samples; 0 skips resampling")
    add("--seed", type=int, default=0, metavar="S", help="for all random draws (default: 0)")
    add("--trust", type=float, default=1.0, help="the share of the pilot's information that the prior keeps")


@dataclass(frozen=True)
class _Findings:
    sample: Sample
    fit: PilotFit
    resampled: Bootstrap | None
    goodness: Goodness | None
    history: History | None
    prior: PilotPrior | None
    notes: list[str]


def run(arguments: argparse.Namespace) -> Output:
    scale = _word_or_number("--scale", arguments.scale, ("min", "auto"))
    cap = _word_or_number("--cap", arguments.cap, ("none", "auto"))
    options = FitOptions(scale, arguments.counts, cap, arguments.confidence)
    trust, seed, resamples = checked(TRUST, arguments.trust), arguments.seed, arguments.resamples
    resampling = resamples is None or checked(RESAMPLES, resamples) > 0
    sample = _sample(arguments)
    fit = fit_pilot(sample, options)
    history = None if sample.groups is None else fit_history(fit)
    resampled = bootstrap(fit, resamples, seed) if resampling else None
    goodness = goodness_of_fit(fit, resamples, seed) if resampling else None
    prior, notes = None, [*sentences.notes(fit, resampled), *sample.notes]
    if resampling or fit.scale_rule != "auto":  # a prior has to allow for an automatic scale, by resampling
        try:
            prior = (
                prior_from_history(history, resamples, trust=trust, seed=seed)
                if history
                else prior_from_pilot(fit, resampled, goodness, trust=trust, seed=seed)
            )
        except InputError as error:  # the fit is still worth showing
            notes.append(f"The fit gives no prior. {error}")
    findings = _Findings(sample, fit, resampled, goodness, history, prior, notes)
    return Output(_data(findings), _text(findings))


def _word_or_number(option: str, typed: str, words: tuple[str, str]) -> Any:
    if typed.strip().lower() in words:
        return typed.strip().lower()
    try:
        return float(typed)
    except ValueError:
        raise InputError(
            f'{option} must be {words[0]}, {words[1]} or a number such as 1500 or 2.5e6, not "{typed[:40]}".'
        ) from None


def _rows(option: str, typed: list[str]) -> frozenset[int]:
    rows: set[int] = set()
    for part in " ".join(typed).replace(",", " ").split():
        match = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= 10**6:
            raise InputError(f'{option} takes row numbers from 1, such as 7,12 or 40-45, not "{part[:40]}".')
        rows.update(span)
    return frozenset(rows)


def _sample(arguments: argparse.Namespace) -> Sample:
    if (arguments.file is None) == (arguments.simulate is None):
        raise InputError("Name either a file of pilot data or --simulate INDEX SCALE SIZE.")
    if arguments.simulate:
        for option in ("column", "sheet", "separator", "by", "weights", "censored", "omit_rows", "keep_rows"):
            if getattr(arguments, option):
                raise InputError(f"--{option.replace('_', '-')} needs a file. Remove it, or name a file.")
        index, scale, size = arguments.simulate
        return simulate_sample(index, scale, size, arguments.seed)
    return take_sample(
        read_table(arguments.file, arguments.sheet, separator=_SEPARATORS.get(arguments.separator)),
        arguments.column,
        by=arguments.by,
        weights=arguments.weights,
        censored=arguments.censored,
        decimal=arguments.decimal,
        omit_rows=_rows("--omit-rows", arguments.omit_rows),
        keep_rows=_rows("--keep-rows", arguments.keep_rows),
    )


def _data(found: _Findings) -> dict[str, Any]:
    fit, resampled = found.fit, found.resampled
    lead = headline(fit, resampled)
    data: dict[str, Any] = {
        "column": found.sample.column or None,
        "values": fit.rows.size,
        "left_out": [{"row": int(item.row), "reason": item.reason} for item in found.sample.left_out],
        "scale": fit.scale,
        "scale_rule": fit.scale_rule,
        "scale_interval": scale_interval(fit),
        "n": fit.n,
        "index": fit.index,
        "exponent": fit.exponent,
        "ks": fit.ks,
        "counts": fit.counts,
        "capped": fit.capped,
        "effective_n": fit.effective_n,
        "design_effect": fit.design_effect,
        "se": {"asymptotic": fit.se, "bootstrap": resampled.se if resampled else None},
        "intervals": index_intervals(fit, resampled),
        "headline": lead._asdict(),
        "notes": found.notes,
    }
    if resampled:
        data["bootstrap"] = {"resamples": resampled.resamples, "failed": resampled.failed, "seed": resampled.seed}
    if found.goodness:
        data["goodness"] = asdict(found.goodness) | {"verdict": sentences.verdict(fit, found.goodness)}
    if history := found.history:
        data["groups"] = [
            {"group": group.name, "scale": group.scale, "n": group.n, "index": group.index, "interval": group.interval}
            for group in history.groups
        ]
        skipped = [{"group": name, "reason": reason} for name, reason in history.skipped]
        data["history"] = {"latest": history.latest, "variance": history.variance, "skipped": skipped}
    if prior := found.prior:
        factors = prior.summary.model_dump(
            include={"scale_choice_factor", "count_factor", "cap_factor", "design_effect"}
        )
        data["prior"] = {"family": "gamma", "mean": prior.mean, "variance": prior.variance, **factors}
    return data


def _text(found: _Findings) -> str:
    fit, resampled = found.fit, found.resampled
    origin = ", ".join(filter(None, (found.sample.source, found.sample.column)))
    parts = [origin, "\n".join((sentences.result(fit, resampled), *found.notes))]
    if left_out := found.sample.left_out:
        lines = [f"  row {item.row}: {item.reason}" for item in islice(left_out, _LEFT_OUT_SHOWN)]
        rest = [f"  and {len(left_out) - len(lines):,} more, which --json lists"] if len(left_out) > len(lines) else []
        parts.append("\n".join((f"{count(len(left_out), 'row')} left out:", *lines, *rest)))
    tables = [estimates_table(fit, resampled), intervals_table(fit, resampled)]
    parts += [f"{table.title}\n{table.aligned()}" for table in tables]
    if found.goodness:
        parts.append(sentences.verdict(fit, found.goodness))
    if found.history:
        parts += [history_table(found.history).aligned(), "\n".join(sentences.history_sentences(found.history))]
    if found.prior:
        mean, variance = number(found.prior.mean, 5), number(found.prior.variance)
        parts.append(f"As a prior for the index: a Gamma with mean {mean} and variance {variance}.")
    return "\n\n".join(parts)
