"""`update`: add new observations to a study, and see where it then stands."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.cli.fit_options import add_data_arguments, given_settings, naming_the_option
from planner.cli.output import Output
from planner.plan.today import today
from planner.plan.update.new_data import CountedTwice, ShareInDoubt
from planner.plan.update.renewal import Renewal, update
from planner.present.pilot.today import today_sentences
from planner.present.pilot.updates import looks_table, renewal_sentences
from planner.study.file import read_study, save_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("study", type=Path, metavar="STUDY", help="a study file (TOML)")
    add("files", nargs="+", type=Path, metavar="FILE", help="the new data; they are read as the study's were")
    add("-o", "--output", type=Path, metavar="OUT", help="where to write the updated study (default: nowhere)")
    which = parser.add_mutually_exclusive_group().add_argument
    which("--all-new", action="store_true", help="none of the values is in the study, though they look it")
    which("--replace", action="store_true", help="the files hold all data so far, and their fit replaces the prior")
    add("--keep-share", action="store_true", help="leave the tail's share of the population as it is")
    add_data_arguments(parser)


def run(arguments: argparse.Namespace) -> Output:
    study, text = read_study(arguments.study)
    output: Path | None = arguments.output
    data_files = [*arguments.files, *(Path(file.path) for file in (study.data.files if study.data else ()))]
    if output and output.exists() and any(file.exists() and output.samefile(file) for file in data_files):
        raise InputError(f"{output} holds data, and the study would overwrite it. Name another file after -o.")
    try:
        with naming_the_option():
            answers = {key: getattr(arguments, key) for key in ("all_new", "replace", "keep_share")}
            files, changes = tuple(arguments.files), given_settings(arguments)
            renewal = update(study, files, changes, **answers, folder=arguments.study.parent)
    except CountedTwice as error:
        mends = "Leave the old ones out, add --replace if the file holds all data so far, or --all-new if none is old."
        raise InputError(f"{error} {mends}") from None
    except ShareInDoubt as error:
        raise InputError(f"{error} Add --whole-population if they are, or else --keep-share.") from None
    if output:
        save_study(renewal.study, output, text)
    table = looks_table(renewal.study)
    blocks = [
        "\n".join(renewal_sentences(renewal)),
        *(" ".join(today_sentences(renewal.study, place)) for place in range(len(study.goals))),
        table.aligned() if table else "",
        f"The updated study is in {output}." if output else "Nothing was saved. Add -o OUT to keep the update.",
    ]
    return Output(_data(renewal), "\n\n".join(filter(None, blocks)))


def _data(renewal: Renewal) -> dict[str, Any]:
    study, unshown = renewal.study, {"goal", "checksum"}
    estimates = [today(study, goal) for goal in study.goals]
    return study.looks[-1].model_dump(exclude=unshown) | {
        "refitted": renewal.refitted,
        "restated": renewal.restatement and renewal.restatement._asdict(),
        "tail_share": study.population.tail_share,
        "before": renewal.before.model_dump(exclude=unshown | {"date", "added"}),
        "today": [now and {key: value for key, value in asdict(now).items() if key != "target"} for now in estimates],
        "looks": [look.model_dump(exclude=unshown) for look in study.looks],
    }
