"""A survey's promise: unequal-probability, clustered samples from a finite population that is not Pareto."""

from functools import cache

import numpy as np
import pytest
from scipy import special

from planner.api import Study, fit, make_plan, with_pilot
from planner.plan.precision import detectable
from tests.whole_study.simulation import TIMES

AREAS, EACH, SCALE, PILOT = 12_000, 25, 4e5, 3000
PILOTS, STUDIES = range(3 * TIMES), 60
# Three pilots leave much to luck, and thirty do not.
LEAST_REACH, MOST_POWER = (0.78, 0.86) if TIMES >= 10 else (0.5, 0.97)
SHARE = {"target": "top-share", "meaning": "population"}
GOALS = {
    "top 1%": SHARE | {"top": 0.01, "margin": 0.03},
    "top 30%": SHARE | {"top": 0.3, "margin": 0.012},
    "Gini": {"target": "gini", "meaning": "population", "margin": 0.013},
    "median": {"target": "quantile", "meaning": "population", "probability": 0.5, "tolerance": 0.08},
    "99% quantile": {"target": "quantile", "meaning": "population", "probability": 0.99, "tolerance": 0.08},
}


def wealth_at(scores, seed):
    """Lognormal in the middle and heavier above. The very top is lighter in every second country, or else heavier."""
    top = (0.3 if seed % 2 else -0.3) * np.logaddexp(0, 2 * scores - 6)
    return 1e5 * np.exp(1.25 * scores + 0.25 * np.logaddexp(0, 2 * scores - 3) + top) - 2e4  # a tenth have debts


@cache
def wealth_of(seed):
    return wealth_at(country(seed)[0].ravel(), seed)


@cache
def truth_of(goal, seed):
    return estimate(goal, wealth_of(seed), np.ones(AREAS * EACH))


@cache
def country(seed):
    """A row for each area: normal scores of wealth, which neighbours partly share, and a register's guess at them."""
    rng = np.random.default_rng(seed)
    scores = 0.5 * rng.standard_normal((AREAS, 1)) + 0.75**0.5 * rng.standard_normal((AREAS, EACH))
    return scores, 0.9 * scores + 0.19**0.5 * rng.standard_normal(scores.shape)


def oversample(rng, guesses, size):
    """Areas at random, and in them households with chances that rise with the guess. Gives places and weights."""
    areas = np.flatnonzero(rng.random(AREAS) < (of_area := size / (AREAS * EACH * 0.163)))
    chances = 0.1 + 0.9 * special.expit(4 * (guesses[areas] - 1.6))
    rows, columns = np.nonzero(rng.random(chances.shape) < chances)
    return areas[rows] * EACH + columns, 1 / (of_area * chances[rows, columns])


def estimate(goal, values, weights, fit_top=0):
    """Weighted, with the largest values replaced by their Pareto fit's means."""
    order = np.argsort(-values)
    values, shares = values[order], weights[order] / weights.sum()
    above = shares.cumsum()
    if k := fit_top:
        xi = min(np.average(np.log(values[:k] / values[k]), weights=shares[:k]), 0.99)
        values[:k] = values[k] * above[k - 1] ** xi * np.diff(above[:k] ** (1 - xi), prepend=0) / (1 - xi) / shares[:k]
    totals = (shares * values).cumsum()
    if goal.target == "quantile":
        return np.interp(1 - goal.probability, above - shares / 2, values)
    if goal.target == "gini":
        return 1 - (shares * values) @ (2 * above - shares) / totals[-1]
    return np.interp(goal.top, above, totals) / totals[-1]


def brackets_of(seed):
    return np.digitize(country(seed)[1].ravel(), [0.5, 1.5, 2.4])


@cache
def pilot_of(seed, has_strata):
    places, weights = oversample(np.random.default_rng(seed), country(seed)[1], PILOT)
    columns = {
        "weights": weights,
        "clusters": places // EACH,
        "strata": brackets_of(seed)[places] if has_strata else None,
    }
    return fit(wealth_of(seed)[places], scale=SCALE, resamples=0, **columns)


def study_of(goal, seed, has_strata=False):
    goal = {"method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1} | goal
    population = {"scale": SCALE, "tail_share": 0.1, "mean_below": 0.2}
    prior, how = {"family": "gamma", "mean": 1.5, "sd": 0.2}, {"by": "survey", "assurance": 0.5}
    study = Study.parse({"population": population, "priors": {"index": prior}, "goals": [goal], "recruitment": how})
    return with_pilot(study, pilot_of(seed, has_strata))


def errors_of(plan, seed, draw, studies):
    """`draw` gives the places and weights of a sample with so many respondents. The errors are over the margin."""
    item, wealth = plan.goals[0], wealth_of(seed)
    truth, size = truth_of(item.goal, seed), plan.collection.groups[0].respondents
    samples = (draw(size) for _ in range(studies))
    errors = [estimate(item.goal, wealth[places], weights, item.fit_top) - truth for places, weights in samples]
    return np.abs(errors) / (
        item.goal.margin or item.goal.tolerance * truth
    ), item.today.low <= truth <= item.today.high


def assert_promise_holds(name, outcomes):
    """Nor may the margin be twice too wide. A share does pay for the heavier tails that its pilot cannot rule out."""
    errors, held = zip(*outcomes, strict=True)
    hit, reach = np.mean(np.array(errors) <= 1), np.quantile(errors, 0.9)
    print(f"\n{name}: {hit:.1%} hit, 90% within {reach:.2f} margins, and today held {np.mean(held):.0%}", end=" ")
    assert LEAST_REACH < reach < 1.12 and np.mean(held) > 0.6


@pytest.mark.parametrize("name", GOALS)
def test_the_pilots_design_again(name):
    rng, outcomes = np.random.default_rng(1), []
    for seed in PILOTS:
        guesses = country(seed)[1]
        plan = make_plan(study_of(GOALS[name], seed))
        outcomes.append(errors_of(plan, seed, lambda size, guesses=guesses: oversample(rng, guesses, size), STUDIES))
    assert_promise_holds(name, outcomes)


@pytest.mark.parametrize("listed", [0, 300])
def test_a_simple_random_sample_with_and_without_a_rich_list(listed):
    rng, outcomes = np.random.default_rng(2), []
    for seed in PILOTS:
        order = np.argsort(-country(seed)[0].ravel())

        def draw(size, order=order):
            ranks = rng.choice(order.size, round(size), replace=False, shuffle=False)
            ranks = np.append(np.arange(listed), ranks[ranks >= listed])
            return order[ranks], np.where(ranks < listed, 1, order.size / size)

        study = study_of(GOALS["top 1%"] | {"margin": 0.05}, seed).with_value(("recruitment", "design"), "random")
        outcomes.append(
            errors_of(make_plan(study.with_value(("population", "known_top"), listed or None)), seed, draw, STUDIES)
        )
    assert_promise_holds(f"at random, {listed} listed", outcomes)


@pytest.mark.parametrize("name", ["top 1%", "Gini"])
def test_tax_brackets_from_the_pilots_column(name):
    rng, outcomes = np.random.default_rng(3), []
    for seed in PILOTS:
        members = [np.flatnonzero(brackets_of(seed) == bracket) for bracket in range(4)]
        plan = make_plan(study_of(GOALS[name], seed, has_strata=True))

        def draw(_, members=members, counts=plan.collection.groups[0].split.invitations):
            parts = [
                rng.choice(part, min(count, part.size), False, shuffle=False)
                for part, count in zip(members, counts, strict=True)
            ]
            weights = [np.full(part.size, whole.size / part.size) for part, whole in zip(parts, members, strict=True)]
            return np.concatenate(parts), np.concatenate(weights)

        outcomes.append(errors_of(plan, seed, draw, STUDIES))
    assert_promise_holds(f"{name} by strata", outcomes)


def share_and_influence(goal, wealth, places, weights):
    """The top share, and each area's part in its error."""
    values, shares = wealth[places], weights / weights.sum()
    share = estimate(goal, values, weights)
    cut = np.quantile(values, 1 - goal.top, weights=weights, method="inverted_cdf")
    influence = (np.maximum(values - cut, 0) + goal.top * cut - share * values) / (shares @ values)
    return share, np.bincount(places // EACH, shares * influence, AREAS)


@pytest.mark.parametrize("overlap", [0, 1])
def test_a_change_is_detected_by_the_test_that_an_analyst_would_run(overlap):
    """Both waves are drawn afresh, and the test estimates its own standard error. Wealth moves between them."""
    goal = SHARE | {"loss": "type-ii", "top": 0.1, "change": 0.06, "alpha": 0.05, "alternative": "two-sided"}
    rng, found = np.random.default_rng(4), []
    for seed in PILOTS:
        scores, guesses = country(seed)
        moves = 0.135**0.5 * np.random.default_rng(seed).standard_normal(scores.size)
        before, after = wealth_of(seed), wealth_at(0.93 * scores.ravel() + moves, seed)
        study = study_of(goal | {"max_risk": 0.2, "overlap": overlap, "correlation": 0.75}, seed)
        study = study.with_value(("goals", 0, "change"), 1.5 * detectable(study.problem(study.goals[0]), 10**4)[0])
        plan = make_plan(study)
        size, asked = plan.collection.groups[0].respondents, study.goals[0]
        true_gap = estimate(asked, after, np.ones(after.size)) - truth_of(asked, seed)
        for _ in range(STUDIES):
            places, weights = last = oversample(rng, guesses, PILOT)
            again = rng.random(AREAS)[places // EACH] < size / PILOT
            new = (places[again], weights[again]) if overlap else oversample(rng, guesses, size)
            (first, a), (second, b) = share_and_influence(asked, before, *last), share_and_influence(asked, after, *new)
            gap, error = second - first - true_gap, np.sqrt(np.square(a - b).sum() if overlap else a @ a + b @ b)
            found.append((abs(gap) > 1.96 * error, abs(gap + asked.change) > 1.96 * error))
    false_alarms, power = np.mean(found, axis=0)
    print(f"\nchange, overlap {overlap}: power {power:.1%}, false alarms {false_alarms:.1%}, {size:.0f}", end=" ")
    assert 0.73 < power < MOST_POWER and false_alarms < 0.11
