"""The options of `fit`. Each is named as the key of the pilot's settings that it sets."""

import argparse
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag, Number
from planner.forms.options import Option, options_of
from planner.pilot.options import NumberOrRule
from planner.pilot.settings import PilotSettings
from planner.pilot.years import with_years_read
from planner.table.questions import Reply
from planner.table.settings import MEANINGS, TableSettings

_FACTS = ("events_per_year", "tail_share", "mean_below", "tail_size", "held")
_UNUSUAL: dict[str, dict[str, Any]] = {
    "omit_rows": {"nargs": "+"},
    "keep_rows": {"nargs": "+"},
    "missing": {"action": "append", "type": float},
    "plain": {"action": "append", "choices": MEANINGS},
    "years": {"type": Path},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="text, spreadsheets or data files; several are pooled")
    add("--simulate", nargs=3, type=float, metavar=("INDEX", "SCALE", "SIZE"), help="fit a simulated sample instead")
    add_data_arguments(parser)

    add = _add_group(parser, "the fit").add_argument
    add("--thresholds", action="store_true", help="Also prints fits from other thresholds, and the tests' power.")
    add = _add_group(parser, "the prior").add_argument
    add("--into", type=Path, metavar="STUDY", help="Makes it this study's prior.")
    add("-o", "--output", type=Path, metavar="OUT", help="Where to write that study.")
    for key in _FACTS:
        add(option(key), type=_number_or_word, metavar="NUMBER|none", help="For that study, if the data do not say.")


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """How to read a table, and what its rows mean."""
    _add_group(parser, "the data")
    add = _add_group(parser, "what they mean").add_mutually_exclusive_group().add_argument
    add("--counts", action="store_const", const=True, help="Fits the discrete power law.")
    add("--continuous", dest="counts", action="store_const", const=False, help="Takes the values as exact.")


def _add_group(parser: argparse.ArgumentParser, name: str) -> argparse._ArgumentGroup:
    group = parser.add_argument_group(name)
    for item in options_of(name):
        keys, help = _parsing(item), item.kind.help.replace("%", "%%").replace("Empty", "Left out, it")
        help = help if item.key.replace("_", " ") == item.kind.label.lower() else f"{item.kind.label}. {help}"
        help += " Repeatable." if keys.get("action") == "append" else ""
        help += f" Default: {item.default}." if item.default not in (None, ()) and item.default is not False else ""
        group.add_argument(option(item.key), help=help, **keys)
    return group


def _parsing(item: Option) -> dict[str, Any]:
    """The settings check ranges and words, so this only tells text from numbers."""
    kind = item.kind
    if isinstance(kind, Flag):
        return {"action": "store_true"}
    if isinstance(kind, Choice):
        return {"choices": kind.options}
    if isinstance(kind, NumberOrRule):
        return {"type": _number_or_word, "metavar": "|".join(("NUMBER", *kind.rules))}
    keys: dict[str, Any] = {"metavar": item.placeholder or "NUMBER"}
    if isinstance(kind, Number):
        return keys | {"type": int if kind.whole else float}
    return keys | _UNUSUAL.get(item.key, {"action": "append"} if item.default == () else {})


def option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def as_options(changes: Mapping[str, Any]) -> str:
    """Changes to the settings as they would be typed. Returning one to its default takes no option."""
    typed = {key: f"{value:.12g}" if isinstance(value, float) else value for key, value in changes.items()}
    return Reply("", {key: value for key, value in typed.items() if value is not None}).options


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings that were typed, apart from the source of the data."""
    given = {}
    for key in PilotSettings.model_fields.keys() - {"files", "simulate"}:
        value = getattr(arguments, key, None)
        if value is not None and (value is not False or key == "counts"):
            given[key] = _rows(key, value) if key.endswith("_rows") else value
    return with_years_read(given)


def settings_from(arguments: argparse.Namespace) -> PilotSettings:
    """The pilot's settings without the files, which are only fingerprinted for a study."""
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


@contextmanager
def naming_the_option() -> Iterator[None]:
    """An error in a setting names the option that sets it."""
    try:
        yield
    except InputError as error:
        if not error.path or error.path[0] not in PilotSettings.model_fields:
            raise
        part = f" {str(error.path[1]).upper()}" if error.path[0] == "simulate" else ""
        raise InputError(f"{option(str(error.path[0]))}{part} {error.message}") from None
