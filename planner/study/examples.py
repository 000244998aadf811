"""The studies that ship with the app."""

from importlib.resources import files

from planner.study.file import parse_study
from planner.study.study import Study

OPENING = "guide-0-first-plan"


def example_names() -> list[str]:
    """In the menu's order."""
    return sorted(entry.name.removesuffix(".toml") for entry in files("resources").joinpath("examples").iterdir())


def load_example(name: str) -> Study:
    return parse_study(files("resources").joinpath("examples", f"{name}.toml").read_text("utf-8"))
