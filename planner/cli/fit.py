"""`fit`: fit a tail to pilot data or to a simulated sample, and perhaps make it a study's prior."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from planner.base.errors import InputError
from planner.base.formatting import count, listing, stated
from planner.cli.fit_json import result_data
from planner.cli.fit_options import add_arguments, as_options, naming_the_option, option, settings_from
from planner.cli.output import Output
from planner.pilot.pipeline import Update, run_pilot
from planner.pilot.result import PilotResult
from planner.present.finding import Finding, Mend
from planner.present.pilot import sentences
from planner.present.pilot.exhibits import tables
from planner.present.pilot.findings import IN_VERDICT, pilot_findings
from planner.present.pilot.rows import how_read
from planner.table.preview import dates_name
from planner.table.questions import quoted

__all__ = ["add_arguments", "run"]

_LEFT_OUT_SHOWN = 12  # for each reason


def run(arguments: argparse.Namespace) -> Output:
    if (arguments.into is None) != (arguments.output is None):
        raise InputError("--into STUDY and -o OUT go together. To change the study in place, name it twice.")
    dates = None

    def look_at_columns(update: Update) -> None:
        nonlocal dates
        if update.stage == "screening" and update.table is not None:  # later the table is let go
            dates = dates_name(update.table)

    fit = partial(_fit, arguments, look_at_columns)
    result, moves = (fit(), []) if arguments.into is None else _fit_into(arguments, fit)
    notes = [_with_mend(finding) for finding in pilot_findings(result) if finding.kind not in IN_VERDICT]
    notes += [*(note.text for note in result.notes), *_on_unused_dates(result, dates)]
    if arguments.json:
        return Output(result_data(result, notes + moves), "")
    saved = [f"The study with this prior is in {arguments.output}.", *moves] if arguments.output else []
    return Output({}, "\n\n".join(filter(None, (*_paragraphs(result, notes, arguments.thresholds), " ".join(saved)))))


def _fit(arguments: argparse.Namespace, publish: Callable[[Update], None]) -> PilotResult:
    with naming_the_option():
        settings = settings_from(arguments)
        if arguments.into is not None:  # so that the study finds its data again
            settings = settings.for_files(arguments.files, add=True)
        profile = arguments.into is not None or arguments.thresholds or arguments.json
        files = tuple(arguments.files) or None
        return run_pilot(settings, publish=publish, data=files, profile=profile)


def _fit_into(arguments: argparse.Namespace, fit: Callable[[], PilotResult]) -> tuple[PilotResult, list[str]]:
    """Also says which goals had to change."""
    # A plain fit need not load what a study is made of.
    from planner.present.pilot.taken import moved_goals
    from planner.study.file import read_study, save_study
    from planner.study.from_pilot import FACTS, FactsNeeded, facts_to_ask, with_pilot

    study, text = read_study(arguments.into)
    output: Path = arguments.output
    if output.exists() and any(file.exists() and output.samefile(file) for file in arguments.files):
        raise InputError(f"{output} holds the data, and the study would overwrite it. Name another file after -o.")
    result = fit()
    given = {key: value for key in FACTS if (value := getattr(arguments, key)) is not None}
    try:
        taken = with_pilot(study, result, {key: None if value == "none" else value for key, value in given.items()})
    except FactsNeeded as error:
        old = facts_to_ask(study, result)
        options = listing([f"{option(key)} (now {stated(old[key])})" for key in error.keys])
        raise InputError(f"{error} Give {options} a number, or none.") from None
    save_study(taken, output, text)
    return result, moved_goals(study, taken)


def _paragraphs(result: PilotResult, notes: list[str], with_thresholds: bool) -> list[str]:
    pilot = result.fit.pilot
    against = [finding for finding in pilot_findings(result) if finding.kind in IN_VERDICT]
    mends = dict.fromkeys(_mend(mend) for finding in against for mend in finding.mends)
    folded = () if with_thresholds else ("thresholds",)
    power = sentences.power_text(result) if with_thresholds else ""
    shown = [make() for key, make in tables(result).items() if key not in folded]
    return [
        ", ".join(filter(None, (pilot.source, pilot.column))),
        "\n".join(
            filter(None, (sentences.result_sentence(result), how_read(result), sentences.verdict(result), *mends))
        ),
        "\n".join(notes),
        " ".join(filter(None, (*sentences.comparisons(result), power))),
        _left_out(result),
        *(f"{table.title}\n{table.aligned()}" for table in shown),
        sentences.history_text(result),
        sentences.rate_text(result),
        sentences.prior_sentence(result) if result.prior else "",
    ]


def _mend(mend: Mend) -> str:
    options = as_options(mend.settings)
    return f"{mend.label}: {options}" if options else ""


def _with_mend(finding: Finding) -> str:
    mends = "; ".join(filter(None, map(_mend, finding.mends)))
    return f"{finding.text} ({mends})" if mends else finding.text


def _on_unused_dates(result: PilotResult, column: str | None) -> list[str]:
    settings = result.settings
    if column is None or settings.dates or settings.by or settings.where:
        return []
    rate, each = as_options({"dates": column}), as_options({"by": column})
    return [f"All times are pooled. Column {quoted(column)} could give a yearly rate ({rate}) or a history ({each})."]


def _left_out(result: PilotResult) -> str:
    lines = []
    for reason, rows in result.left_out.by_reason().items():
        shown = ", ".join(map(str, rows[:_LEFT_OUT_SHOWN]))
        more = f" and {len(rows) - _LEFT_OUT_SHOWN:,} more" if len(rows) > _LEFT_OUT_SHOWN else ""
        lines.append(f"  {reason.words}: {'rows' if len(rows) > 1 else 'row'} {shown}{more}")
    return "\n".join((f"{count(len(result.left_out), 'row')} left out:", *lines)) if lines else ""
