"""`report`: the report as PDF, DOCX or HTML."""

import argparse
from contextlib import suppress
from pathlib import Path

from planner.base.errors import InputError
from planner.cli.output import Output
from planner.report.export import export_report
from planner.study.file import load_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a study file (TOML)")
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write: .pdf, .docx or .html"
    )


def run(arguments: argparse.Namespace) -> Output:
    study, output = load_study(arguments.study), arguments.output
    with suppress(OSError):  # there is no such file yet, or writing it will say what is wrong
        if output.samefile(arguments.study):
            raise InputError(f"Could not write {output}: it is the study itself. Choose another name.")
    report = export_report(study, output)
    return Output({"output": str(output), "n": report.n}, f"{report.headline}. Wrote {output}.")
