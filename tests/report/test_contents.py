"""What stands on page one, and where each part of a study has its place."""

import re

import pytest

from planner.check.run import check
from planner.plan.plan import make_plan
from planner.present.plan.findings import cautions
from planner.report.compose import compose_report
from planner.report.export import render_report
from planner.report.model import Findings, Heading, NumberedTable, Picture, Reference
from planner.report.text import printable
from planner.study.report_settings import SECTIONS
from tests.piloted import starting_study
from tests.report.cases import CASES, many_goals, wealth_study
from tests.report.readers import pdf_pages, squeezed
from tests.studies import fixed, study_of

HAS = {
    "layer": ["Classical full credibility", "Within a factor of", "Ways to get there", "Mowbray"],
    "bent": ["The answer by threshold"],
    "bent, taken as exact": ["That is not assured", "Known today"],
    "generalized": ["Davison", "is the shape"],
    "bounded": ["Aban", "known upper bound"],
    "counts": ["Clauset", "Hurwitz"],
    "strata": ["by stratum", "Rich", "Kish"],
    "equivalent": ["Schuirmann"],
    "rival": ["Best-fitting power law", "Skovgaard"],
    "blend": ["Weight of the data", "if the benchmark is 10% off"],
    "budget": ["What the goal takes", "What the study does with a budget"],
    "ceiling": ["n = 100 is only an illustration"],
    "adopted": ["without the simulated departures"],
}


def blocks_of(report, kind):
    return [block for block in report.blocks if isinstance(block, kind)]


@pytest.mark.parametrize("name", CASES)
def test_every_kind_of_plan_has_one_first_page_with_all_that_is_known_against_it(name):
    study = CASES[name]().changed(report={"omit": ["sensitivity"], "paper": "letter"})
    report, plan = compose_report(study), make_plan(study)
    first, second, *rest = pdf_pages(render_report(report, "pdf"))
    assert report.n == plan.size
    assert "Figure 1." in first and "doi:" in first and "Appendix" not in first and "Appendix A" in second
    whole = squeezed("".join([first, second, *rest]))
    for found in cautions(plan):
        assert squeezed(printable(found.text)) in (squeezed(first) if found.calls_for_action else whole)
    *against, assumption = blocks_of(report, Findings)[0].items
    assert assumption.kind == "assumption" and all(found.calls_for_action for found in against)
    assert [phrase for phrase in HAS.get(name, ()) if squeezed(phrase) not in whole] == []


def test_a_plain_study_has_none_of_the_special_parts():
    report = compose_report(CASES["plain"]())
    whole = squeezed("".join(pdf_pages(render_report(report, "pdf"))))
    assert [phrase for phrases in HAS.values() for phrase in phrases if squeezed(phrase) in whole] == []
    assert len(blocks_of(report, Reference)) == 2


def test_page_one_counts_the_interviews_and_the_cost():
    collection, report = make_plan(wealth_study()).collection, compose_report(wealth_study())
    facts = dict(report.facts)
    assert report.headline == f"The study needs {collection.invitations:,} invitations"
    assert f"{round(collection.invitations * 0.3):,} interviews" in facts["What to collect"]
    assert facts["What it costs"] == f"{25 * collection.invitations:,} EUR, at 25 EUR per invitation"
    assert re.search(r"about 1.8 \(likely 0.829 to 3.33\).*±10% of its value", facts["What it will tell"])


def test_a_budget_stands_apart_from_what_is_needed():
    needed, facts = make_plan(wealth_study()), dict(compose_report(wealth_study(given={"budget": 300_000})).facts)
    for figure in (f"n = {needed.n}", f"{needed.collection.invitations:,}", f"{needed.collection.cost:,.0f} EUR"):
        assert figure in facts["What is needed"] and figure not in facts["What that buys"] + facts["What it costs"]


def test_each_moved_input_has_a_plain_name_and_the_answer_of_that_study():
    study = wealth_study()
    (table,) = [table for table in blocks_of(compose_report(study), NumberedTable) if table.columns[0] == "Input"]
    rows = {row[0]: row[1:] for row in table.rows}
    assert list(rows) == [
        "Relative margin",
        "Chance of success",
        "Share of households in the tail",
        "Response rate",
        "Design effect",
    ]
    fewer = make_plan(study.with_value(("recruitment", "response_rate"), 0.24)).collection.invitations
    assert rows["Response rate"][:3] == ("30%", "24%", f"{fewer:,}")
    (table,) = [
        table
        for table in blocks_of(compose_report(study_of(index=fixed(2))), NumberedTable)
        if table.columns[0] == "Input"
    ]
    assert table.rows[0][1:4] == ("2", "1.6", str(make_plan(study_of(index=fixed(1.6))).n))


def test_the_looks_of_an_updated_study_are_kept_in_a_table():
    looks = [{"held": 100, "n": 400}, {"date": "2026-01-05", "added": 30, "held": 130, "n": 380}]
    (table,) = [
        table for table in blocks_of(compose_report(study_of(looks=looks)), NumberedTable) if table.columns[0] == "Look"
    ]
    assert [row[0] for row in table.rows] == ["First plan", "2026-01-05"]


def test_the_largest_value_is_printed_and_attached_only_if_asked():
    study = starting_study("claims").with_value(("pilot", "largest"), 7700.0).changed(report={"omit": ["sensitivity"]})
    assert not re.search(r"(?<![\d.])7,?700\b", str(compose_report(study)))
    assert "'Largest value', '7,700'" in str(compose_report(study.with_value(("report", "print_largest"), True)))


def test_a_check_cannot_be_left_out():
    study = study_of(report={"omit": list(SECTIONS)})
    report = compose_report(study.changed(checked=check(study).record))
    assert blocks_of(report, Heading)[-1].text == "Appendix A. Check by simulation"
    assert "simulated" in dict(report.facts)["Checked"]


def test_many_goals_are_all_listed_and_only_the_most_demanding_drawn():
    report = compose_report(many_goals(12))
    (goals,) = [table for table in blocks_of(report, NumberedTable) if table.columns[0] == "Goal"]
    drawn = {found[1] for picture in blocks_of(report, Picture) if (found := re.match(r"Goal (\d+)", picture.caption))}
    assert len(goals.rows) == 12 and drawn == {"9", "10", "11", "12"}
    assert "Goal 12 of 12" in dict(report.facts)
