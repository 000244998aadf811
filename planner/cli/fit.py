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
from planner.present.finding import Finding
from planner.present.pilot.account import fit_digest
from planner.present.pilot.exhibits import tables
from planner.present.pilot.findings import pilot_findings
from planner.table.preview import dates_name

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
    if arguments.json:
        found = [finding for finding in pilot_findings(result, dates=dates) if finding.severity != "good"]
        notes = [_with_mends(finding) for finding in found if finding.kind != "verdict"]
        return Output(result_data(result, found, notes + moves), "")
    digest, pilot = fit_digest(result, dates=dates), result.fit.pilot
    shown = [make() for key, make in tables(result).items() if arguments.thresholds or key != "thresholds"]
    saved = [f"The study with this prior is in {arguments.output}.", *moves] if arguments.output else []
    paragraphs = [
        ", ".join(filter(None, (pilot.source, pilot.column))),
        digest.sentence,
        "\n".join(f"{line.label}: {_with_mends(line)}" for line in digest.findings if line.kind != "left-out"),
        "\n".join(digest.details),
        _left_out(result),
        *(f"{table.title}\n{table.aligned()}" for table in shown),
        digest.prior if result.prior else "",
        " ".join(saved),
    ]
    return Output({}, "\n\n".join(filter(None, paragraphs)))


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
    from planner.present.words.goals import moved_goals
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


def _with_mends(finding: Finding) -> str:
    mends = "; ".join(f"{mend.label}: {options}" for mend in finding.mends if (options := as_options(mend.settings)))
    return f"{finding.text} ({mends})" if mends else finding.text


def _left_out(result: PilotResult) -> str:
    lines = []
    for reason, rows in result.left_out.by_reason().items():
        shown = ", ".join(map(str, rows[:_LEFT_OUT_SHOWN]))
        more = f" and {len(rows) - _LEFT_OUT_SHOWN:,} more" if len(rows) > _LEFT_OUT_SHOWN else ""
        lines.append(f"  {reason.words}: {'rows' if len(rows) > 1 else 'row'} {shown}{more}")
    return "\n".join((f"{count(len(result.left_out), 'row')} left out:", *lines)) if lines else ""
