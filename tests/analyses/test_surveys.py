"""Targets of the whole population, designs and changes, against raw values and textbook formulas."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from planner.analyses.simulated.ladder import Ladder
from planner.api import InputError, check, fit, make_plan, parse_study, with_pilot
from planner.plan.doubt import if_exact
from planner.plan.precision import detectable
from planner.present.plan.answer import answer
from planner.present.plan.overview import View, make_overview
from planner.report.compose import compose_report
from planner.report.pdf import pdf_bytes
from planner.solver.solve import solve_goal
from planner.study.file import study_text
from tests.pilot.summary.test_survey import households
from tests.studies import fixed, study_of

WITHIN = {"method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1, "meaning": "population"}
TOP = WITHIN | {"target": "top-share", "top": 0.01, "margin": 0.03}
CHANGE = TOP | {"loss": "type-ii", "margin": None, "change": 0.2, "alpha": 0.05, "alternative": "two-sided"}
POPULATION = {"scale": 1e6, "tail_share": 0.05, "mean_below": 0.2, "tail_size": 200_000}
BRACKETS = [
    {"name": "Top", "size": 10_000, "tail_share": 1.0, "tail_mean": 12e6, "unit_cost": 200},
    {"name": "Upper", "size": 390_000, "tail_share": 0.4, "tail_mean": 2e6, "unit_cost": 80},
    {"name": "Rest", "size": 3_600_000, "tail_share": 0.00944, "tail_mean": 1.5e6, "unit_cost": 50},
]


def survey(goal=TOP, index=1.7, **rest):
    return study_of(goal, index=fixed(index), field="wealth", **{"population": POPULATION} | rest)


@cache
def pilot():
    wealth, weights = households(20_000)
    return fit(wealth, weights=weights, scale=2e6, resamples=0)


def after_pilot(goal):
    return with_pilot(survey(goal, recruitment={"response_rate": 0.5}), pilot())


@pytest.mark.parametrize(
    ("keys", "within"),
    [
        ({"target": "gini"}, 0.001),
        *(({"target": "top-share", "top": top}, 0.001) for top in (0.01, 0.1, 0.5)),
        *(({"target": "quantile", "probability": level}, 0.03) for level in (0.3, 0.5, 0.9)),
    ],
)
def test_a_few_figures_give_the_surveys_own_value(keys, within):
    wealth, weights = households(20_000)
    order = np.argsort(wealth)
    people, held = (np.append(0, part[order].cumsum()) / part.sum() for part in (weights, weights * wealth))
    study = after_pilot(WITHIN | {"tolerance": 0.1} | keys)
    own = make_plan(study).goals[0].today.own
    if "probability" in keys:
        assert own == pytest.approx(np.interp(keys["probability"], people[1:], wealth[order]), rel=within)
    else:
        lorenz = 1 - np.interp(1 - keys["top"], people, held) if "top" in keys else 1 - 2 * np.trapezoid(held, people)
        assert own == pytest.approx(lorenz, abs=within)
    assert parse_study(study_text(study)) == study


def test_a_quantile_among_the_debts_is_refused():
    with pytest.raises(InputError, match="among the zeros and debts"):
        after_pilot(WITHIN | {"target": "quantile", "probability": 0.05, "tolerance": 0.1})


def test_a_median_needs_the_textbook_size():
    """With a mean of half the scale the body is uniform, so the median's error is 1/(2f√N)."""
    goal = WITHIN | {"target": "quantile", "probability": 0.5, "margin": 2e4}
    plan = make_plan(survey(goal, population={"scale": 1e6, "tail_share": 0.05, "mean_below": 0.5}))
    assert plan.n / 0.05 == pytest.approx((1.645 / (2 * 0.95e-6 * 2e4)) ** 2, rel=0.08)


def test_each_target_has_its_own_design_effect():
    def gain(goal):
        study = after_pilot(goal)
        sizes = (
            make_plan(design).collection.groups[0].respondents
            for design in (study.with_value(("recruitment", "design"), "random"), study)
        )
        return next(sizes) / next(sizes)

    median = WITHIN | {"target": "quantile", "probability": 0.5, "tolerance": 0.02}
    assert gain(median) < 1 < 2 < gain(median | {"probability": 0.999, "tolerance": 0.1})


def test_the_split_is_the_cheapest_for_its_own_target():
    """No stratum's part can be halved or doubled, at the same cost, for a clearly smaller error."""
    study = survey(recruitment={"strata": BRACKETS})
    problem, frame = study.problem(study.goals[0]), study.frame
    laws, best, costs = problem.belief.populations(1), frame.invitations(1500), frame.costs

    def margin(invitations):
        strata = [
            row | {"unit_cost": row["unit_cost"] * (own / count) ** 2}
            for row, own, count in zip(BRACKETS, best, invitations, strict=True)
        ]
        other = survey(recruitment={"strata": strata})
        analysis, scaled = (
            other.risk_function(other.goals[0]).analysis,
            invitations * (costs @ best) / (costs @ invitations),
        )
        studies = analysis.studies(laws, analysis.log_values(laws), round(scaled @ frame.chances), Ladder(4096))
        return np.quantile(np.abs(analysis.analyse(studies, np.array([0]))[0] - studies.log_truth), 0.9)

    others = [margin(best * factor**place) for place in np.eye(3) for factor in (0.4, 2.5)]
    assert margin(best) < 1.02 * min(others)
    median = survey(
        WITHIN | {"target": "quantile", "probability": 0.5, "tolerance": 0.1}, recruitment={"strata": BRACKETS}
    )
    assert median.frame.invitations(1500)[2] > 1.5 * best[2]


def test_non_response_is_shown_in_points():
    """Response that falls as the 0.0485th power of the share above thins a Pareto tail, and raises its index."""
    study = survey(recruitment={"response_rate": 0.5})
    seen = 1 / (1 + np.log(0.8) / np.log(0.01))

    def share(index, in_tail):
        mean, part = index / (index - 1), in_tail / (in_tail + 0.95)
        return part * mean * (0.01 / part) ** (1 - 1 / index) / (part * mean + (1 - part) * 0.2)

    points = 100 * (share(1.7, 0.05) - share(1.7 / seen, 0.05 * seen))
    (text,) = (finding.text for finding in answer(make_plan(study)).cautions if finding.kind == "non-response")
    assert float(text.split("comes out ")[1].split(" points low")[0]) == pytest.approx(points, abs=0.15)


def test_a_change_starts_from_the_loaded_wave():
    study = after_pilot(CHANGE | {"max_risk": 0.2})
    wave = after_pilot(TOP)
    last = wave.problem(wave.goals[0]).reach(study.pilot.n) / 1.645
    (least,) = detectable(study.problem(study.goals[0]), study.population.tail_size)
    assert least == pytest.approx(last * (stats.norm.ppf(0.975) + stats.norm.ppf(0.8)), rel=0.03)
    hopeless = make_plan(study.with_value(("goals", 0, "change"), 0.9 * least))
    assert (
        hopeless.solution.status == "unreachable" and "The smallest that can be detected" in answer(hopeless).sentence
    )
    possible = study.with_value(("goals", 0, "change"), 1.5 * least)
    plan, panel = make_plan(possible), make_plan(possible.with_value(("goals", 0, "overlap"), 0.5))
    assert len(plan.collection.groups) == 1 and panel.n < plan.n
    powers = [1 - plan.goals[0].problem.summary(n) for n in range(50, 3000, 50)]
    assert np.all(np.diff(powers) > 0)


@pytest.mark.parametrize(
    ("keys", "words"), [({"alternative": "greater"}, "a rise"), ({"change": -0.2, "alternative": "less"}, "a fall")]
)
def test_a_rise_is_a_rise(keys, words):
    assert f"detecting {words} of 20 points in the top 1% share" in answer(make_plan(survey(CHANGE | keys))).sentence


def test_a_change_is_checked_drawn_and_reported():
    study = survey(
        CHANGE | {"change": 0.06, "second_n": 800, "overlap": 0.3}, population=POPULATION | {"tail_size": None}
    )
    assert check(study, effort="quick").goals[0].simulated.mean.value == pytest.approx(0.1, abs=0.03)
    assert make_overview(study, View()).distribution.title == "Power against the change"
    assert pdf_bytes(compose_report(study.changed(report={"omit": ["sensitivity"]}))).startswith(b"%PDF")


def test_page_one_says_of_what_whom_and_how_it_compares():
    report = compose_report(after_pilot(TOP).changed(report={"omit": ["sensitivity", "pilot"]}))
    facts = " ".join(text for _, text in report.facts)
    assert "out of the total of all" in facts and "zeros and debts included" in facts
    assert "The last wave had 20,000 interviews" in facts and "As in the last wave: of " in facts


def test_an_exact_tail_without_a_mean_is_a_miss():
    prior, goal = {"family": "gamma", "mean": 1.2, "sd": 0.2}, WITHIN | {"target": "gini", "margin": 0.05}
    study = study_of(goal, index=prior, population=POPULATION)
    assert make_plan(study).solution.status == "unreachable"
    no_mean = stats.gamma.cdf(1, 36, scale=1 / 30)
    assert study.problem(study.goals[0]).summary(190_000) >= no_mean - 0.01


def test_a_rejected_fit_that_is_heavier_than_the_data_is_not_held_against_the_plan():
    wealth = stats.lognorm(1.5, scale=1e5).rvs(5000, random_state=0)
    result = fit(wealth, weights=np.full(5000, 100), scale=5e5, resamples=200)
    plan = make_plan(with_pilot(survey(TOP | {"margin": 0.06}), result))
    assert solve_goal(if_exact(plan.design, plan.goals[0].problem)).n > plan.n
    assert plan.goals[0].n_if_exact is None and plan.goals[0].if_exact is None


def test_strata_that_are_not_used_change_nothing():
    strata = [{"size": 400_000, "tail_share": 0.2}, {"size": 3_600_000, "tail_share": 1 / 30}]
    population = POPULATION | {"shape": "bending"}
    unused = survey(population=population, recruitment={"strata": strata, "design": "random"})
    assert make_plan(unused).n == pytest.approx(make_plan(survey(population=population)).n, rel=0.002)
