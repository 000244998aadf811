"""A layer's plan and today's interval, where exposure grows, the rate drifts, years depend, or a pool is used."""

import numpy as np
import pytest
from scipy import signal

from planner.pilot.scripting import fit
from planner.pilot.time.claim_rate import yearly_rate
from planner.pilot.years import YearlyCounts
from planner.plan.plan import make_plan
from planner.plan.precision import reached
from planner.plan.today import today
from planner.study.from_pilot import with_pilot
from planner.study.refitting import following_pilot
from tests.studies import fixed, study_of
from tests.whole_study.simulation import TIMES

RATE, INDEX, STUDIES = 40, 1.5, 4000
LAYER = {"target": "layer", "attachment": 20, "cover": 20, "method": "ml", "loss": "miss", "scale_known": True}
LAYER |= {"tolerance": 0.25, "criterion": "mean", "max_risk": 0.1}


def yearly_counts(rng, dispersion, shape):
    return rng.poisson(rng.gamma(RATE / (dispersion - 1), dispersion - 1, shape))


def layer_cost(rate, index):
    return rate * 10 * (2 ** (1 - index) - 4 ** (1 - index)) / (index - 1)


def claims_study(recruitment=None, **population):
    population = {"scale": 10, "events_per_year": RATE, "shape": "exact", **population}
    return study_of(LAYER, index=fixed(INDEX), population=population, recruitment=recruitment)


@pytest.mark.parametrize("dispersion", [4, 15])
def test_the_margin_and_the_years_hold_and_would_not_under_poisson(dispersion):
    rng = np.random.default_rng(dispersion)
    counts = yearly_counts(rng, dispersion, (STUDIES, 80))
    arrived = counts.cumsum(axis=1)

    def chances(plan):
        year, studies = (arrived < plan.n).sum(axis=1), np.arange(STUDIES)
        years = year + 1 - (arrived[studies, year] - plan.n) / (counts[studies, year] + 1)
        index = 1 / np.log1p(rng.pareto(INDEX, (STUDIES, plan.n))).mean(axis=1)
        errors = layer_cost(plan.n / years, index) / layer_cost(RATE, INDEX) - 1
        return np.mean(np.abs(errors) <= 0.25), np.mean(years <= plan.collection.years)

    assert chances(make_plan(claims_study(dispersion=dispersion))) == pytest.approx((0.9, 0.9), abs=0.015)
    assert max(chances(make_plan(claims_study()))) < 0.82


PAST, FUTURE = 10, 120  # years


def portfolio(rng, growth=0.0, drift=0.0, swing=0.0):
    """Each year's exposure, its true rate for a unit of that, and its claims. Swings have an autocorrelation of 0.6."""
    times = np.arange(-PAST + 1, FUTURE + 1)
    exposures, rates = np.exp(growth * np.minimum(times, 20)), 20 * np.exp(drift * np.minimum(times, 60))
    swings = signal.lfilter([0.8 * swing], [1, -0.6], rng.standard_normal(20 + times.size))[20:]
    return exposures, rates, rng.poisson(exposures * rates * np.exp(swings - swing**2 / 2))


def years_table(exposures):
    return [{"year": 2000 + at, "exposure": exposure} for at, exposure in enumerate(exposures.tolist())]


@pytest.mark.parametrize("world", [{"growth": 0.1}, {"drift": 0.05}, {"swing": 0.25}, {}], ids=str)
def test_the_promise_and_todays_interval_hold_from_a_pilot(world):
    """The study goes on from the pilot's claims, and estimates its rate as the app would."""
    rng, hits, covered = np.random.default_rng(0), [], []
    start = claims_study().with_value(("goals", 0, "tolerance"), 0.15)
    for _ in range(12 * TIMES):
        exposures, rates, counts = portfolio(rng, **world)
        values = 10 * (1 + rng.pareto(INDEX, min(counts.sum(), 20_000)))
        dates, told = np.repeat(2000 + np.arange(PAST), counts[:PAST]), {"years": years_table(exposures[:PAST])}
        pilot = fit(values[: dates.size], dates=dates, scale=10, resamples=0, plain="reporting", **told)
        plan = make_plan(with_pilot(start, pilot))
        covered.append(plan.goals[0].today.low < layer_cost(rates[PAST - 1], INDEX) < plan.goals[0].today.high)
        last = min(np.searchsorted(counts.cumsum(), plan.n), counts.size - 1) + 1
        yearly = {"covers": f"2000 to {1999 + last}", "counts": counts[:last].tolist()}
        rate = yearly_rate(YearlyCounts.parse(yearly | {"years": years_table(exposures[:last])})).events_per_year
        new = rng.gamma(max(plan.n - dates.size, 0), 1 / INDEX, 200)
        index = max(plan.n, dates.size) / (np.log(values[: dates.size] / 10).sum() + new)
        truth = layer_cost(rates[last - 1] * exposures[last - 1], INDEX)
        hits.append(np.mean(np.abs(layer_cost(rate, index) / truth - 1) <= 0.15))
    print(f"\n{world}: promise {np.mean(hits):.3f}, interval {np.mean(covered):.3f}", end=" ")
    assert np.mean(hits) > 0.9 - 0.02 - 2 * np.std(hits) / np.sqrt(len(hits))
    assert np.mean(covered) > 0.95 - 0.03 - 2 * np.sqrt(0.95 * 0.05 / len(hits))


def test_the_claims_in_hand_are_as_precise_in_the_plan_as_in_todays_interval():
    rng = np.random.default_rng(3)
    years = np.repeat(np.arange(2000, 2020), yearly_counts(rng, 15, 20))
    study = with_pilot(claims_study(), fit(10 * (1 + rng.pareto(INDEX, years.size)), dates=years, scale=10))
    for design in (study, following_pilot(study, 15)):
        now = today(design, design.goals[0])
        margin = reached(design.problem(design.goals[0]), design.recruitment.held)
        assert margin == pytest.approx(np.log(now.high / now.low) / 2 * 1.645 / 1.96, rel=0.1)


def paid(rng, claims, index):
    """Into the layer by so many claims, in each study."""
    indices = np.broadcast_to(index, STUDIES)
    reaching = rng.binomial(claims, 2.0**-indices)
    study = np.repeat(np.arange(STUDIES), reaching)
    return np.bincount(study, np.minimum(20 * rng.pareto(indices[study]), 20), STUDIES)


@pytest.mark.parametrize("difference", [0, 0.1])
@pytest.mark.parametrize("use", ["joined", "past"])
@pytest.mark.parametrize("shape", ["exact", "bending"])
def test_a_pool_tells_of_the_tail_and_not_of_the_frequency(use, difference, shape):
    """Where the tail may bend, the plan is for the burning cost, here of claims that happen to be Pareto."""
    rng, held = np.random.default_rng(4), 30
    how = {"events_per_year": 10 * RATE, "pool": use, "pool_years": 2, "pool_difference": difference, "held": held}
    plan = make_plan(claims_study(how, shape=shape))
    missing = plan.collection.groups[0].missing
    waited = rng.gamma(missing, 1 / (RATE * (10 if use == "joined" else 1)), STUDIES)
    own = held + (rng.binomial(missing, 0.1, STUDIES) if use == "joined" else missing)
    others = held + missing - own if use == "joined" else rng.poisson(2 * 9 * RATE, STUDIES)
    weight, pools_index = 1 / (1 + others * difference**2), INDEX * rng.lognormal(0, difference, STUDIES)
    index = (own + weight * others) / (rng.gamma(own, 1 / INDEX, STUDIES) + weight * rng.gamma(others, 1 / pools_index))
    rate = own / (waited + rng.gamma(held, 1 / RATE, STUDIES))
    cost = layer_cost(rate, index)
    if shape == "bending":
        assert plan.goals[0].fit_top == 0
        cost = rate * (paid(rng, own, INDEX) + weight * paid(rng, others, pools_index)) / (own + weight * others)
    hits = np.mean(np.abs(cost / layer_cost(RATE, INDEX) - 1) <= 0.25)
    print(f"\n{use}, {difference}, {shape}: {hits:.3f}", end=" ")
    assert hits == pytest.approx(0.9, abs=0.02)
    assert np.mean(waited <= plan.collection.years) == pytest.approx(0.9, abs=0.02)
