"""The studies that ship with the app."""

import tomllib

from planner.base.resources import RESOURCES
from planner.study.file import parse_study
from planner.study.study import Study

OPENING = "guide-0-first-plan"
_HEADINGS = {"guide": "Examples", "paper": "For teaching"}


def example_names() -> list[str]:
    """The examples' names, in the menu's order."""
    return sorted(path.stem for path in (RESOURCES / "examples").glob("*.toml"))


def example_titles() -> dict[str, dict[str, str]]:
    """The examples' titles, by heading and then by name. Only the titles are read, which spares validation."""
    found: dict[str, dict[str, str]] = {heading: {} for heading in _HEADINGS.values()}
    for name in example_names():
        found[_HEADINGS[name.partition("-")[0]]][name] = tomllib.loads(_text(name))["title"]
    return found


def _text(name: str) -> str:
    return (RESOURCES / "examples" / f"{name}.toml").read_text("utf-8")


def load_example(name: str) -> Study:
    return parse_study(_text(name))
