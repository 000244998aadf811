"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import numpy as np
import pytest

from planner.api import make_plan, parse_study
from planner.goals.catalogue import GOALS
from planner.present.overview import View, make_overview
from planner.report.compose import compose_report
from planner.report.export import render_report
from tests.core.raw_samples import STUDIES, RawWorld, agrees
from tests.studies import study_of

ROOT = Path(__file__).parents[2]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_references_study_and_script():
    names = {}
    exec(block("reference.md", "python"), names)
    assert make_plan(parse_study(block("reference.md", "toml"))).n == make_plan(names["study"]).n == 183


def test_one_file_and_one_entry_make_a_whole_goal(monkeypatch):
    names = {"__name__": __name__}
    exec(block("architecture.md", "python"), names)
    kind = names["InverseIndexGoal"]
    monkeypatch.setitem(GOALS, "inverse-index", kind)
    goal = kind.suggested(kind.QUESTIONS[0])
    world = RawWorld(*(np.full(STUDIES, 2.0) for _ in range(3)))
    assert agrees(goal.simulate_loss(world, 20), goal.risk([2.0], 20)[0])
    assert "the extreme-value index" in make_overview(study_of(goal), View()).sentence
    assert b"the extreme-value index" in render_report(compose_report(study_of(goal)), "html")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
