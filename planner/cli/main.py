"""The entry point: picks the command, prints its output, and turns bad input into exit code 2."""

import argparse
import errno
import gc
import importlib
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from typing import TextIO

from planner.base.errors import InputError
from planner.base.version import VERSION

# Each is a module here with `add_arguments` and `run`. Only the one asked for is imported.
COMMANDS = {
    "solve": "find the sample size",
    "risk": "show each goal's risk distribution at given sizes",
    "report": "write the report as PDF, DOCX or HTML",
    "fit": "fit a Pareto tail to pilot data",
    "check": "simulate the planned study",
    "update": "add new data to a study, and see what is still needed",
    "analyse": "run the planned analysis on the study's data",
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


def _write(stream: TextIO | None, text: str) -> None:
    """A terminal keeps its own encoding. Files and pipes get UTF-8, as Windows' default has no Greek letters."""
    if stream is None:  # it was closed before the program started
        return
    try:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
        stream.write(_CONTROL_CHARACTERS.sub(" ", text))
        stream.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # or Python would try again as it exits
        raise


def _print(text: str) -> None:
    try:
        _write(sys.stdout, text)
    except OSError as error:
        # A reader such as `head` has seen enough. Windows reports that as an invalid argument.
        if error.errno != errno.EPIPE and (sys.platform, error.errno) != ("win32", errno.EINVAL):
            cause = (error.strerror or str(error)).lower()
            raise InputError(f"Could not write the output: {cause}. Send it to another place.") from error


def _complain(message: str) -> None:
    with suppress(OSError):  # the exit code still tells
        _write(sys.stderr, f"{message}\n")


def _parse(words: Sequence[str]) -> argparse.Namespace:
    """Help is printed like any other output."""
    parser, help = _parser(words[:1]), io.StringIO()
    try:
        with redirect_stdout(help):
            return parser.parse_args(words)
    finally:
        _print(help.getvalue())


def _parse_own_arguments() -> argparse.Namespace:
    """Parsing imports the command. Imports make no garbage, so collections need not walk what they leave."""
    gc.disable()
    try:
        return _parse(sys.argv[1:])
    finally:
        gc.freeze()
        gc.enable()


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = _parse_own_arguments() if argv is None else _parse(argv)
        output = arguments.run(arguments)
        _print(f"{output.json() if arguments.json else output.text}\n")
    except InputError as error:
        _complain(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        _complain("Interrupted.")
        return 130
    return 0
