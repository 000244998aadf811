"""One estimate, few findings, and each field's own words: on the Plan tab and in the report."""

import re

import pytest

from planner.api import answer, make_plan
from planner.base.inputs import Number
from planner.forms.items import shown_value
from planner.forms.prior import prior_feedback
from planner.forms.start import first_questions, first_study
from planner.present.fields import TRAITS
from planner.present.plan.findings import cautions
from planner.present.plan.overview import View, make_overview
from planner.report.compose import compose_report
from planner.report.model import Attachment, NumberedTable
from tests.forms.test_forms import edit, items, texts_of
from tests.piloted import PILOTED, starting_study

STARTS = [(field, values) for field, traits in TRAITS.items() for values in traits.starts or ["amounts"]]


@pytest.mark.parametrize(("field", "values"), STARTS)
def test_no_default_study_shows_over_three_findings(field, values):
    studies = [first_study(field, question, values) for question in first_questions(field, values).values()]
    for study in [*studies, *([starting_study(field)] if field in PILOTED and values == "amounts" else [])]:
        assert sum(found.calls_for_action for found in cautions(make_plan(study))) <= 3


def page_one(report):
    blocks = report.blocks[: [getattr(block, "starts_page", False) for block in report.blocks].index(True)]
    rows = [" ".join(row) for block in blocks if isinstance(block, NumberedTable) for row in block.rows]
    return " ".join([*map(" ".join, report.facts), *rows, *(getattr(block, "text", "") for block in blocks)])


def short_report(study):
    return compose_report(study.changed(report={"omit": ["sensitivity", "summary", "densities", "formulas"]}))


@pytest.mark.parametrize("field", PILOTED)
def test_a_target_known_from_data_has_one_estimate_and_one_interval(field):
    study = starting_study(field)
    overview, report = make_overview(study, View()), short_report(study)
    said = overview.answer
    for page in (" ".join([said.sentence, said.today, said.comparison, prior_feedback(study, 0)]), page_one(report)):
        assert len(re.findall(r"\d%( range|:| interval)|likely", page)) == 1
        assert re.search(r"at [^ ]+( million)? \(95%: [^)]+\)", said.today)[0] in page
    assert "Prior" not in overview.tables
    assert all(len(block.rows) > 1 for block in report.blocks if isinstance(block, NumberedTable))


def test_an_actuary_has_no_pilot_and_no_survey():
    study = starting_study("claims")
    report = short_report(study)
    shown = [*texts_of(study), *(found.text for found in answer(study).cautions), page_one(report)]
    shown += [str(block) for block in report.blocks if not isinstance(block, Attachment)]
    assert not [text for text in shown if re.search(r"(?i)\bpilot|design effect|response rate", text)]


def test_science_has_no_response_rate():
    assert "response_rate" not in {item.key for item in items(edit(first_study("science"), way="survey"))}


@pytest.mark.parametrize(
    ("name", "rare"),
    [
        ("guide-1-wealth-survey", {"enough": 0.97, "held": 37, "rate_basis": 444}),
        ("guide-2-reinsurance-layer", {"dispersion": 1.7, "cap": 810.0, "above": 1.05, "step": 0.25}),
    ],
)
def test_page_one_states_every_number_on_the_form(name, rare):
    study = edit(starting_study(name), tail="pareto", **rare)
    page = page_one(short_report(study))
    typed = [item for item in items(study) if isinstance(item.kind, Number) and item.value != item.default]
    assert [item.name for item in typed if item.value and shown_value(item) not in page] == []
