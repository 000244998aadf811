"""What a check finds stays with the study, beside the answer and in the report, until the study changes."""

import re
import subprocess
import sys

import pytest

from planner.check.run import check
from planner.plan.plan import make_plan
from planner.present.check.adoption import adoption
from planner.present.check.pages import findings, headline
from planner.present.check.plan_finding import check_cautions
from planner.present.check.section import check_section
from planner.study.file import parse_study, study_text
from tests.studies import SQUARED, fixed, study_of

pytestmark = pytest.mark.usefixtures("brief")
PILOT = {"values": 900, "n": 300, "scale": 1, "scale_rule": "given", "index": 2, "se": 0.2, "low": 1.6, "high": 2.4}


def kept(study=None, **settings):
    """Checked, saved and opened again."""
    result = check(study or study_of(index=fixed(2)), effort="quick", **settings)
    study = result.plan.design.changed(checked=result.record)
    opened = parse_study(study_text(study))
    assert opened.checked == study.checked
    return opened


def lines(study):
    return [(finding.kind, finding.severity) for finding in check_cautions(make_plan(study))]


def test_a_passed_check_is_one_good_line():
    assert lines(study_of()) == [] and check_section(make_plan(study_of())) is None
    assert lines(kept()) == [("check-agrees", "good")]
    assert lines(kept(capping=True, cap=1e6)) == [("check-holds", "good")]


def test_a_failed_check_stands_beside_the_answer_and_in_the_report():
    plan = make_plan(kept(nonresponse=True, top_response=0.5))
    (finding,), section = check_cautions(plan), check_section(plan)
    assert finding.severity == "problem"
    assert re.fullmatch(r"With less response .* rises from 0.0495 to 0.1\d+\. No sample size is enough\.", finding.text)
    assert "respond 50% as often" in section.paragraphs[0] and "That is bias" in section.paragraphs[1]
    assert section.table.rows[-1][0] == "Non-response" and "none: bias" in section.table.rows[-1]
    assert [name for _, name in section.figure.y.named_ticks] == [
        "By the formulas",
        "Simulated as stated",
        "Non-response",
    ]


def test_a_size_that_the_population_cannot_give_is_not_offered():
    study = study_of(index=fixed(2), population={"tail_size": 10_000}, recruitment={"response_rate": 0.011})
    (finding,) = check_cautions(make_plan(kept(study, nonresponse=True, top_response=0.7)))
    assert "the population can give only 97." in finding.text and not any(mend.apply for mend in finding.mends)


def test_a_study_that_does_clearly_better_is_called_cautious():
    study = kept(study_of(index=fixed(2)))
    better = study.with_value(("checked", "goals", 0, "stated", "risk"), 0.04)
    assert check_cautions(make_plan(better))[0].text.endswith("is 0.04 in simulation, for 0.0495 planned.")
    assert "cautious" not in check_cautions(make_plan(study))[0].text


def test_its_mend_adopts_the_size():
    study = kept(nonresponse=True, top_response=0.7)
    (finding,) = check_cautions(make_plan(study))
    mended = finding.mends[0].apply(study)
    assert make_plan(mended).n == study.checked.proposal > make_plan(study).n
    assert lines(mended) == [("check-holds", "good")]
    assert lines(mended.changed(given={"n": make_plan(study).n})) == [("check-needs-more", "problem")]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("priors", "index", "value"), 2.0001),
        (("check", "top_response"), 0.71),
        (("check", "rounding"), True),
        (("check", "tail_share"), 0.3),
        (("population",), {"scale": 1, "cap": 1e9}),
        (("recruitment",), {"strata": [{"size": 10**6, "tail_share": 0.01}, {"size": 50_000, "tail_share": 0.6}]}),
    ],
)
def test_the_record_and_an_adopted_size_lapse_with_what_they_rested_on(path, value):
    study = kept(nonresponse=True, top_response=0.7)
    changed = study.with_value(path, value)
    assert lines(changed) == [("check-lapsed", "note")] and check_section(make_plan(changed)) is None
    assert make_plan(changed.changed(adopted=adoption(make_plan(study), study.checked))).adoption is None
    assert lines(study.changed(title="Another", field="claims")) == [("check-needs-more", "problem")]


def test_a_record_of_a_plan_with_no_size_says_nothing_good_of_a_later_one():
    study = kept(nonresponse=True)
    assert lines(study.with_value(("checked", "formula_n"), None)) == [("check-lapsed", "note")]


def test_an_infinite_risk_is_kept_too():
    assert kept(study_of(SQUARED), n=2).checked.goals[0].planned == float("inf")


def test_the_check_never_agrees_with_a_model_that_the_pilot_rejects():
    study = study_of(index=fixed(2), pilot=PILOT | {"p_value": 0.0001}, population={"shape": "exact"})
    found = check(study, effort="quick")
    assert found.goals[0].verdict == "agrees" and "agrees" not in headline(found)
    assert [(line.kind, line.severity) for line in findings(found, 0)] == [
        ("not-pareto", "problem"),
        ("check-agrees", "note"),
    ]
    assert lines(kept(study)) == []
    assert "does not answer" in check_section(make_plan(kept(study))).paragraphs[0]


def test_the_cautions_import_no_simulation():
    code = "import sys, planner.present.check.plan_finding; sys.exit('planner.check.simulate' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
