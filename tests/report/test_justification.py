import re

import pytest

from planner.base.version import VERSION
from planner.forms.start import first_study
from planner.plan.plan import make_plan
from planner.present.words.goals import analysis_phrase
from planner.report.assumptions import assumptions
from planner.report.compose import compose_report, justification_text
from planner.report.justification import justification
from planner.report.text import printable
from planner.study.report_settings import ReportSettings
from tests.every_goal import every_goal, study_with
from tests.report.cases import CASES, PILOT, REASON, TWO_GROUPS, wealth_study
from tests.studies import INCOME, SQUARED, fixed, study_of

SAYS = {
    "plain": ["maximum likelihood", "90% assurance", "mean squared error of at most 0.05", "n = 183", "no allowance"],
    "survey": ["design effect of 2", "30% of those invited", "5% of households", "relative to the true", "interviews"],
    "layer": [
        "layer 50 xs 50",
        "Claims from 10 EUR million up",
        "give or take 9.5% of that",
        "110 in hand",
        "approximate",
    ],
    "bent": ["The smallest sample"],
    "bent, taken as exact": ["The smallest sample", "is not a Pareto tail", "not assured"],
    "capped": ["capped at 50 EUR million"],
    "chosen": ["twice the size for a known scale"],
    "generalized": ["a generalized Pareto law"],
    "bounded": ["that ends at 100"],
    "counts": ["Counts from 1 up", "a discrete power law"],
    "strata": ["from 2 strata", "of a proportional sample"],
    "waves": ["900 tail observations already in 2021", "observations in 2026"],
    "equivalent": ["North and South agree to within a factor of 1.3", "two one-sided F tests"],
    "rival": ["the top 10% of a lognormal", "a power of at least 80%"],
    "blend": ["blending the data with a benchmark", "The benchmark is 2, and counts as 12"],
    "two groups": ["n = 141 + 282", "F test"],
    "fixed": ["is 1.9", "at the assumed index", "n = 83"],
    "pooled": ["Rationale for the target: It halves the error.", "Source of the prior: A workshop."],
    "several": ["Goal 3 is to estimate the scale", "n = 226 tail observations, set by goal 2"],
    "given n": ["will have n = 100 tail observations. That is not enough", "n = 183"],
    "tiny n": ["needs at least 4 observations"],
    "budget": ["a budget of 500,000 EUR, which allows", "n = 278 tail observations. That is enough"],
    "no budget": ["too little to secure one"],
    "ceiling": ["No sample size meets this goal", "60.4%", "where the goal asks for 90%"],
    "wrong side": ["No sample size meets goal 1"],
    "infinite": ["Bayes risk is infinite at every size"],
    "beyond": ["No sample size meets this goal", "a billion"],
    "sawtooth": ["order statistic", "n = 380"],
    "pilot": ["prior comes from a pilot of 400", "design effect of 1.4, from the pilot’s weights"],
    "history": ["prior comes from 3 earlier samples", "design effect of 1.4"],
    "adopted": ["n = 183", REASON, "raised that to n = 420"],
    "held": ["500 tail observations already held are enough"],
}


def assert_is_prose(text):
    assert f"Pareto Planner {VERSION}" in text
    assert not re.search(r"\b(None|nan|inf)\b|  |\.\.| [.,;]|,,|['\"]|The loss is|at least \d+\.\d+%", text), text
    assert all(paragraph[0].isupper() and paragraph.endswith(".") for paragraph in text.split("\n\n"))


@pytest.mark.parametrize("name", CASES)
def test_it_states_each_kind_of_plan(name):
    text = justification_text(CASES[name]())
    assert_is_prose(text)
    assert [phrase for phrase in SAYS[name] if phrase not in text] == [], text


@every_goal
def test_it_covers_every_goal_in_one_paragraph(goal):
    plan = make_plan(study_with(goal, index=fixed(1.5), scale=fixed(100), ratio=fixed(1.4)))
    (text,) = justification(plan, ReportSettings())
    assert_is_prose(text)
    assert printable(analysis_phrase(plan.goals[0].problem)) in text
    assert (f"n = {plan.n:,} " if plan.n else "No sample size") in text
    assert ("relative" in text) == (goal.loss == "miss")


def test_a_budget_is_kept_apart_from_what_the_goal_takes():
    needed, study = make_plan(wealth_study()), wealth_study(given={"budget": 300_000})
    bought = make_plan(study)
    of_budget, of_goal = justification_text(study).split("The smallest sample that meets the goal")
    for plan, own, other in ((needed, of_goal, of_budget), (bought, of_budget, of_goal)):
        for figure in (f"n = {plan.size:,} ", f"{plan.collection.invitations:,} invitations"):
            assert figure in own and figure not in other
    assert f"{needed.collection.cost:,.0f} EUR" in of_goal
    assert f"We expect {round(bought.collection.groups[0].respondents):,} interviews" in of_budget


def test_beliefs_are_quoted_as_they_were_typed():
    text = justification_text(first_study("wealth"))
    assert "(90% range 20% to 35%;" in text and "The mean below the threshold is taken as 20% of it (200,000)" in text
    two = study_of(TWO_GROUPS, field="science", index=fixed(1.5), ratio=fixed(1.5 / 1.2))
    text = justification_text(two.changed(recruitment={"response_rate": 0.5}))
    assert "the exponent is 2.5 in the first group and 2.2 in the second" in text and "ratio of" not in text
    assert "every respondent is in the tail" in text and text.count("to the power −α") == 1


def test_page_one_names_the_data():
    pilot = PILOT | {"events_per_year": 40, "yearly": {"covers": "2010 to 2019"}}
    facts = dict(compose_report(study_of(pilot=pilot)).facts)
    assert facts["The data"].startswith(
        "claims.csv, 10 years (2010 to 2019): 400 of 2,208 values from 1,000 up, 40 a year by the average of all years."
    )


def test_a_prior_edited_since_the_pilot_is_not_credited_to_it():
    text = justification_text(study_of(index=INCOME, pilot=PILOT))
    assert "For comparison, a pilot" in text and "comes from" not in text


def test_a_lapsed_adoption_is_not_the_size():
    assert "420" not in justification_text(study_of(adopted={"n": 420, "replaces": 99, "reason": REASON}))


def test_a_risk_free_of_the_index_claims_no_prior():
    text = justification_text(study_of(SQUARED | {"loss": "miss", "tolerance": 0.1}))
    assert "rests on no prior" in text and "assurance" not in text


def assumed(name):
    return " ".join(assumptions(make_plan(CASES[name]())))


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("Poisson", "layer"),
        ("give or take 9.5% of that", "layer"),
        ("responds", "survey"),
        ("two groups", "two groups"),
        ("Goal 2: The interval is asymptotic", "several"),
        ("Only the new sample", "waves"),
        ("stratum", "strata"),
        ("benchmark", "blend"),
        ("The data reject", "bent, taken as exact"),
    ],
)
def test_only_the_assumptions_that_apply_are_listed(phrase, name):
    assert phrase in assumed(name) and phrase not in assumed("plain")


def test_the_assumptions_cannot_contradict_the_plan():
    assert "capping" in assumed("survey") and "in advance" in assumed("survey")
    assert "capping" not in assumed("capped") and "known only to reach it" in assumed("capped")
    assert "in advance" not in assumed("chosen") and "choosing the scale from the data" in assumed("chosen")


def test_quotation_marks_are_typographic():
    assert printable("""She said "it's 'fine'" (the pilots' "own").""") == "She said “it’s ‘fine’” (the pilots’ “own”)."
