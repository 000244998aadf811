"""Writing a study's document as TOML, into the text that it came from, so that its comments and layout stay."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from typing import Any

from planner.base.errors import InputError

STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?|#[^\n]*+",
    re.DOTALL,
)


def comments_in(text: str) -> list[str]:
    return [found.rstrip() for found in STRING_OR_COMMENT.findall(text) if found.startswith("#")]


def toml_text(document: dict[str, Any], original: str, read: Callable[[str], dict[str, Any]]) -> str:
    """`read` gives the document that a text stands for. Comments that lose their key close the file."""
    import tomlkit  # not needed to start

    comments, text = Counter(comments_in(original)), ""
    # First by what has changed, which leaves a key that states its default; failing that, key for key.
    for before in (read, tomllib.loads) if comments else ():
        with suppress(tomlkit.exceptions.TOMLKitError, InputError):  # tomlkit cannot edit every valid layout
            edited = tomlkit.parse(original.replace("\r\n", "\n"))
            _update(edited, before(original), document)
            if read(edited.as_string()) == document:
                text = edited.as_string()
                break
    text = text or tomlkit.dumps(document)
    homeless = list((comments - Counter(comments_in(text))).elements())
    return "\n".join([text.rstrip("\n"), *([""] if homeless else []), *homeless, ""])


def _update(table: MutableMapping[str, Any], before: dict[str, Any], after: dict[str, Any]) -> None:
    for key in before.keys() - after.keys():
        table.pop(key, None)
    for key, value in after.items():
        own, old = table.get(key), before.get(key)
        if isinstance(own, MutableMapping) and isinstance(value, dict):
            _update(own, old if isinstance(old, dict) else {}, value)
        elif _are_tables(own) and _are_tables(old) and _are_tables(value):
            _update_tables(table[key], list(before[key]), value)
        elif own != value and (old != value or own is not None):
            table[key] = value


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _update_tables(tables: list[Any], before: list[dict[str, Any]], after: list[dict[str, Any]]) -> None:
    """If there are fewer now, those that are no longer found were removed."""
    for place in reversed(range(len(tables))):
        if len(tables) > len(after) and before[place] not in after:
            del tables[place], before[place]
    for table, old, new in zip(tables, before, after, strict=False):
        _update(table, old, new)
    tables.extend(after[len(tables) :])
