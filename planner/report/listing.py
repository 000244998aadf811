"""The study file as text that survives being copied from a page.

A line that wrapped, or a character that a font lacks or a PDF reader reorders, would change the study. TOML can say
the same with escapes and continued lines.
"""

import re
import textwrap
import tomllib
from pathlib import PureWindowsPath
from typing import TypeVar

from planner.study.design import Design
from planner.study.file import study_text
from planner.study.study import Study

COLUMNS = 100  # the templates fit this many to a line
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_NUMBER_LIST = re.compile(r"^\w+ = \[[\d\[\]., e+-]+\]$", re.MULTILINE)
_SURELY_SHOWN = re.compile(r"[ -\u017f\u0391-\u03c9\u0410-\u044f–—‘’“”…€]")  # by the font that comes with Typst
_SHORT_ESCAPES = {'"': r"\"", "\\": r"\\", "\n": r"\n", "\t": r"\t"}
D = TypeVar("D", bound=Design)


def study_listing(study: Study) -> str:
    text = _NUMBER_LIST.sub(_wrapped, study_text(study))
    return "\n".join(_fitted(line) for line in text.rstrip().split("\n"))


def _wrapped(found: re.Match[str]) -> str:
    return textwrap.fill(found[0], COLUMNS, subsequent_indent="    ", break_on_hyphens=False)


def _fitted(line: str) -> str:
    whole = _STRING.sub(lambda found: f'"{"".join(_spelled(found[0]))}"', line)
    return whole if len(whole) <= COLUMNS else _STRING.sub(lambda found: _continued(_spelled(found[0])), line)


def _spelled(literal: str) -> list[str]:
    """Each character of a TOML string, as itself or as its escape."""
    text = tomllib.loads(f"text = {literal}")["text"]
    return [_spelling(sign, before) for sign, before in zip(text, f" {text}", strict=False)]


def _spelling(sign: str, before: str) -> str:
    if sign in _SHORT_ESCAPES:
        return _SHORT_ESCAPES[sign]
    if _SURELY_SHOWN.fullmatch(sign) and sign.isprintable() and before + sign != "  ":
        return sign
    return f"\\u{ord(sign):04X}" if ord(sign) <= 0xFFFF else f"\\U{ord(sign):08X}"


def _continued(signs: list[str]) -> str:
    """A backslash at the end of a line swallows the blanks after it, so no line may start with a space."""
    lines, line = [], list[str]()
    for sign in signs:
        if sign != " " and len("".join(line) + sign) > COLUMNS - 10:
            cut = len(line) - line[::-1].index(" ") if " " in line else len(line)
            lines.append("".join(line[:cut]))
            line = line[cut:]
        line.append(sign)
    return "\\\n".join(['"""', *lines, "".join(line), '"""'])


def shareable(study: Study) -> Study:
    """The study without notes, hidden inputs, or the settings that name folders, columns and rows. It solves alike."""
    keeps_largest = study.report is not None and study.report.print_largest
    scenarios = tuple(_discreet(scenario, keeps_largest) for scenario in study.scenarios)
    private = dict.fromkeys(("notes", "hidden", "data", "data_mark"))
    return _discreet(study.changed(**private, scenarios=scenarios or None), keeps_largest)


def _discreet(design: D, keeps_largest: bool) -> D:
    """A study written by hand may name its pilot by a whole path. Windows' rules know both kinds of slash."""
    if (pilot := design.pilot) is None:
        return design
    name = PureWindowsPath(pilot.file).name
    return design.changed(pilot=pilot.changed(file=name, largest=pilot.largest if keeps_largest else None))
