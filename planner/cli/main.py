"""The entry point: picks the command, prints its output, and turns bad input into exit code 2."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence

from planner.base.errors import InputError
from planner.base.version import VERSION

# Each is a module here with `add_arguments` and `run`. Only the one asked for is imported.
COMMANDS = {
    "solve": "find the sample size",
    "risk": "show each goal's risk distribution at given sizes",
    "report": "write the report as PDF, DOCX or HTML",
    "fit": "fit a Pareto tail to pilot data",
    "check": "simulate the planned study",
}
# Users' text must not be able to steer the terminal.
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def _parser(chosen: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="pareto-planner-cli", description="Sample sizes for heavy-tailed data.")
    parser.add_argument("--version", action="version", version=f"Pareto Planner {VERSION}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose)
        if name in chosen:
            module = importlib.import_module(f"planner.cli.{name}")
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object instead of text")
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe has no Greek letters
    arguments = _parser(words[:1]).parse_args(words)
    try:
        output = arguments.run(arguments)
    except InputError as error:
        print(_CONTROL_CHARACTERS.sub(" ", f"error: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    try:
        print(output.json() if arguments.json else _CONTROL_CHARACTERS.sub(" ", output.text), flush=True)
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
