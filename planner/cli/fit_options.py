"""The options of `fit`. Each is named as the key of the pilot's settings that it sets."""

import argparse
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.models.catalogue import MODELS
from planner.pilot.options import LOWEST, PRIOR_SOURCES, RATE_SOURCES
from planner.pilot.settings import PilotSettings
from planner.pilot.time.years import with_years_read
from planner.table.questions import Answer
from planner.table.settings import BASES, DECIMALS, MEANINGS, SEPARATORS, UNDATED, TableSettings

_FACTS = ("events_per_year", "tail_share", "mean_below", "tail_size", "held")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="text, spreadsheets or data files; several are pooled")
    add("--simulate", nargs=3, type=float, metavar=("INDEX", "SCALE", "SIZE"), help="fit a simulated sample instead")
    add_data_arguments(parser)

    add = parser.add_argument_group("the fit").add_argument
    add("--scale", type=_number_or_word, metavar="NUMBER|min|auto", help="where the tail starts (default: auto)")
    add("--model", choices=MODELS, help="the law to fit (default: pareto)")
    add("--upper", type=float, metavar="NUMBER", help="the upper bound of a bounded tail")
    add("--thresholds", action="store_true", help="also print fits from other thresholds, and the tests' power")
    add("--confidence", type=float, metavar="SHARE", help="of the intervals (default: 0.95)")
    add("--resamples", type=int, metavar="B", help="default: until the answer is settled; 0 skips resampling")
    add("--seed", type=int, metavar="S", help="for all random draws (default: 0)")

    add = parser.add_argument_group("the prior").add_argument
    add("--trust", type=float, metavar="SHARE", help="the share of the pilot's information that the prior keeps")
    add("--prior-from", choices=PRIOR_SOURCES, help="how groups give the prior (default: random-effects)")
    add("--into", type=Path, metavar="STUDY", help="make it this study's prior")
    add("-o", "--output", type=Path, metavar="OUT", help="where to write that study")
    for key in _FACTS:
        add(option(key), type=_number_or_word, metavar="NUMBER|none", help="for that study, if the data do not say")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """How to read a table, and what its rows mean."""
    add = parser.add_argument_group("the data").add_argument
    add("--column", metavar="NAME_OR_POSITION", help="the column of values; positions count from 1")
    add("--sheet", metavar="NAME", help="the sheet of a workbook, the file in a zip, or the object in R data")
    add("--encoding", metavar="NAME", help="of a text file, such as utf-8 or cp1250 (default: detected)")
    add("--separator", choices=SEPARATORS, help="what divides a text file's columns (default: detected)")
    add("--header", type=int, metavar="ROW", help="the row of the headings, or 0 for none (default: detected)")
    add("--decimal", choices=DECIMALS, help="the file's decimal mark (default: auto)")
    add("--where", action="append", metavar="COLUMN=VALUE", help="keep only these rows; also !=, >= and <=. Repeatable")
    add("--omit-rows", nargs="+", metavar="ROW", help="rows to leave out, such as 7,12 or 40-45")
    add("--keep-rows", nargs="+", metavar="ROW", help="rows to fit although they look like totals")
    add("--missing", action="append", type=float, metavar="NUMBER", help="a code for a missing value. Repeatable")
    add("--countries-only", action="store_true", help="leave out regions and income groups")

    group = parser.add_argument_group("what they mean")
    add = group.add_argument
    add("--weights", metavar="COLUMN", help="survey weights")
    add("--clusters", action="append", metavar="COLUMN", help="rows that share an entry belong together. Repeatable")
    add("--strata", metavar="COLUMN", help="the parts of the frame, among which the next wave is split")
    add("--frequencies", metavar="COLUMN", help="each row stands for that many observations")
    add("--tally", action="append", metavar="COLUMN", help="fit how often each entry occurs. Repeatable")
    add("--peaks", type=int, metavar="DAYS", help="of a series, keep each run's peak; a longer gap starts a new run")
    add("--returns", action="store_true", help="the values are prices: fit their log returns")
    add("--latest", metavar="COLUMN", help="of each cluster, keep the row that comes last in this column")
    add("--losses", action="store_true", help="fit the sizes of the negative values")
    add("--magnitudes", action="store_true", help="the values are base-10 logarithms, and the index is the b-value")
    add("--logarithms", choices=BASES, help="the values are logarithms to this base: fit the amounts")
    kind = group.add_mutually_exclusive_group()
    kind.add_argument("--counts", action="store_const", const=True, help="fit the discrete power law")
    kind.add_argument("--continuous", dest="counts", action="store_const", const=False, help="take the values as exact")
    add("--step", type=float, metavar="NUMBER", help="the rounding step or bin width (default: detected)")
    add("--lowest", choices=LOWEST, help="how wide the lowest rounded interval is (default: auto)")
    add("--censored", metavar="COLUMN", help="flags the values that were capped")
    add("--limits", metavar="COLUMN", help="each row's own cap")
    add("--cap", type=_number_or_word, metavar="NUMBER|none|auto|piles", help="values from here up are capped")
    add("--dates", metavar="COLUMN", help="dates or years, which give the yearly rate")
    add("--undated", choices=UNDATED, help="count rows with no true date in the dated years, or leave them out")
    add("--period", metavar="DATES|YEARS", help="the time covered, such as 2021-07/2023-06 (default: from the dates)")
    add("--years", type=Path, metavar="FILE", help="a table of year, exposure and, if wanted, the share reported")
    add("--rate-from", choices=RATE_SOURCES, help="the yearly rate's basis (default: auto)")
    add("--inflation", type=float, metavar="RATE", help="such as 0.03: brings amounts to the latest year")
    add("--by", metavar="COLUMN", help="also fit each year or group on its own")
    add("--whole-population", action="store_true", help="the rows sample the whole population: find the tail's share")
    add("--plain", action="append", choices=MEANINGS, metavar="KIND", help="answer a question with no. Repeatable")


def option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_options(changes: Mapping[str, Any]) -> str:
    """Changes to the settings as they would be typed. Returning one to its default takes no option."""
    typed = {key: f"{value:.12g}" if isinstance(value, float) else value for key, value in changes.items()}
    return Answer("", {key: value for key, value in typed.items() if value is not None}).options


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """Those that were typed, apart from the source of the data."""
    given = {}
    for key in PilotSettings.model_fields.keys() - {"files", "simulate"}:
        value = getattr(arguments, key, None)
        if value is not None and (value is not False or key == "counts"):
            given[key] = _rows(key, value) if key.endswith("_rows") else value
    return with_years_read(given)


def settings_from(arguments: argparse.Namespace) -> PilotSettings:
    """Without the files, which are only fingerprinted for a study."""
    if bool(arguments.files) == (arguments.simulate is not None):
        raise InputError("Name either a file of pilot data or --simulate INDEX SCALE SIZE.")
    if arguments.into is None and (key := next((key for key in _FACTS if getattr(arguments, key) is not None), None)):
        raise InputError("is for the study that --into names. Add that, or remove this.", (key,))
    given = given_settings(arguments)
    if arguments.upper is not None and arguments.model != "bounded":
        raise InputError("is for a bounded tail. Add --model bounded, or remove it.", ("upper",))
    if arguments.prior_from and not arguments.by:
        raise InputError("needs groups. Add --by COLUMN, or remove it.", ("prior_from",))
    if arguments.simulate:
        for key in TableSettings.model_fields:
            if key in given and key != "magnitudes":
                raise InputError("needs a file. Remove it, or name a file.", (key,))
        given["simulate"] = dict(zip(("index", "scale", "size"), arguments.simulate, strict=True))
        PilotSettings.parse({"seed": arguments.seed})  # so that a bad one is named as --seed
        given["simulate"]["seed"] = arguments.seed
    return PilotSettings.parse(given)


def _number_or_word(typed: str) -> float | str:
    try:
        return float(typed)
    except ValueError:
        return typed.strip().lower()


def _rows(key: str, typed: list[str]) -> tuple[int, ...]:
    rows: set[int] = set()
    for part in " ".join(typed).replace(",", " ").split():
        match = re.fullmatch(r"([1-9][0-9]{0,8})(?:-([1-9][0-9]{0,8}))?", part)
        span = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not 0 < len(span) <= 10**6:
            raise InputError(f'takes row numbers from 1, such as 7,12 or 40-45, not "{part[:40]}".', (key,))
        rows.update(span)
    return tuple(rows)
