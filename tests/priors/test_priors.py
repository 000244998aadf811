import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from planner.base.errors import InputError
from planner.forms.prior import prior_feedback
from planner.priors.elicited import Elicited
from planner.priors.fitting import fit_quantiles
from planner.priors.gamma import Gamma
from planner.priors.mixture import FAMILIES, in_family
from planner.study.study import Study
from tests.studies import INCOME, fixed, study_of

LEVELS = [0.01, 0.3, 0.5, 0.95]
ELICITED = [name for name, kind in FAMILIES.items() if issubclass(kind, Elicited)]


def prior_of(**keys):
    return study_of(index=keys).priors.index


@pytest.mark.parametrize(
    ("keys", "reference"),
    [
        ({"family": "gamma", "shape": 6, "rate": 3}, stats.gamma(6, scale=1 / 3)),
        ({"family": "lognormal", "median": 2, "sigma": 0.4}, stats.lognorm(0.4, scale=2)),
        ({"family": "inverse-pareto", "alpha": 14, "beta": 0.01}, stats.powerlaw(14, scale=100)),
        ({"family": "uniform", "low": 1.2, "high": 2.6}, stats.uniform(1.2, 1.4)),
    ],
    ids=lambda value: value["family"] if isinstance(value, dict) else "",
)
def test_law_against_scipy(keys, reference):
    law, points = prior_of(**keys).law, reference.ppf(LEVELS)
    assert [law.quantile(level) for level in LEVELS] == pytest.approx(points)
    assert law.cdf(points) == pytest.approx(LEVELS)
    assert law.pdf(points) == pytest.approx(reference.pdf(points))
    assert law.variance == pytest.approx(reference.var())
    grid = reference.ppf(np.linspace(1e-9, 1 - 1e-9, 20_001))
    for power in (-2, 2):
        assert law.moment(power) == pytest.approx(reference.expect(lambda x, power=power: x**power))
        assert law.peak(power) == pytest.approx(grid[np.argmax(reference.pdf(grid) * grid ** (1 - power))], rel=1e-3)


@pytest.mark.parametrize("family", ELICITED)
@given(mean=st.floats(1.3, 1e3), spread=st.floats(1e-3, 0.5))
def test_changing_the_way_of_entry_keeps_the_prior(family, mean, spread):
    prior = prior_of(family=family, mean=mean, sd=mean * spread)
    assert (prior.law.mean, prior.law.variance) == pytest.approx((mean, (mean * spread) ** 2))
    others = [prior.restated(way=way) for way in prior.WAYS if way != "chips"]
    for other in others + [
        prior.restated(terms=terms) for terms in ("exponent", "gini") + ("top-share",) * (mean < 10)
    ]:
        assert (other.law.mean, other.law.variance) == pytest.approx((prior.law.mean, prior.law.variance), rel=1e-4)
    assert prior.restated(way="chips").law.quantile(0.5) == pytest.approx(prior.law.quantile(0.5), rel=spread / 2)


@pytest.mark.parametrize("source", FAMILIES)
@pytest.mark.parametrize("family", FAMILIES)
def test_changing_the_family_keeps_the_mean(source, family):
    assert in_family(in_family(prior_of(**INCOME), source), family).law.mean == pytest.approx(1.9)


@pytest.mark.parametrize("family", ELICITED)
@given(st.floats(1.001, 10), st.floats(0.01, 0.25), st.floats(0.6, 0.999))
def test_two_quantiles_are_met_closely_enough_for_a_billion(family, ratio, lower, upper):
    law = prior_of(family=family, quantiles=[[lower, 1], [upper, ratio]]).law
    assert [law.quantile(lower), law.quantile(upper)] == pytest.approx([1, ratio], rel=1e-10)


def test_the_gamma_nearest_to_quartiles_is_prelizs():
    law = fit_quantiles(Gamma.member, [(0.25, 0.5), (0.5, 1), (0.75, 2.5)])
    assert (law.shape, law.rate) == pytest.approx((0.89420, 0.52362), abs=1e-4)


SKEWED = {"family": "gamma", "quantiles": [[0.25, 1.3], [0.5, 1.45], [0.75, 2.4]]}
CHIPS = {"family": "gamma", "low": 1, "high": 4.5, "chips": [6, 2, 0, 1, 1, 4, 6]}


def test_beliefs_that_the_family_cannot_meet_are_met_by_a_curve_through_them():
    prior, chips = prior_of(**SKEWED), prior_of(**CHIPS).law
    assert [prior.law.quantile(level) for level in (0.25, 0.5, 0.75)] == pytest.approx([1.3, 1.45, 2.4])
    assert chips.cdf(np.array([1, 1.5, 2, 2.5, 4, 4.5])) == pytest.approx([0, 0.3, 0.4, 0.4, 0.7, 1], abs=0.001)
    near = prior_of(family="gamma", quantiles=[[0.25, 1.3], [0.5, 1.5], [0.75, 1.7]])
    assert "smooth curve" in prior.misfit() and not near.misfit() and near.law.shape > 1


@pytest.mark.parametrize("keys", [SKEWED, CHIPS, CHIPS | {"above": 1.2}, CHIPS | {"terms": "xi", "low": 0.2}])
def test_a_plan_under_such_a_curve_averages_over_its_quantiles(keys):
    law, goal = prior_of(**keys).law, {"target": "index", "method": "ml", "loss": "miss", "margin": 0.2}
    draws = np.array([law.quantile(level) for level in (np.arange(4000) + 0.5) / 4000])
    assert (law.mean, law.moment(-2)) == pytest.approx((draws.mean(), (draws**-2).mean()), rel=5e-3)
    study = study_of(goal | {"criterion": "mean", "max_risk": 0.1}, index=keys)
    problem = study.problem(study.goals[0])
    assert problem.summary(300) == pytest.approx(problem.risk(draws, 300).mean(), abs=3e-4)


def test_a_saved_benchmark_stays_the_gamma_that_it_was():
    document = study_of().to_document() | {"format": 2}
    study = Study.parse(document | {"priors": document["priors"] | {"analysis": SKEWED}})
    quartiles = [study.priors.analysis.law.quantile(level) for level in (0.25, 0.5, 0.75)]
    assert quartiles == pytest.approx([1.12, 1.65, 2.33], abs=0.01)


def test_under_one_expert_stand_that_experts_figures():
    parts = [{"family": "gamma", "mean": mean, "sd": 0.01, "name": name} for name, mean in (("Ann", 1.2), ("Bo", 3))]
    study = study_of(index={"family": "mixture", "parts": parts})
    assert re.match(r"Ann expects .* about 1.2 ", prior_feedback(study, 0, 0))
    assert re.match(r"Bo expects .* about 3 ", prior_feedback(study, 0, 1))


@pytest.mark.parametrize("family", ELICITED)
@given(st.lists(st.floats(0.05, 1), min_size=4, max_size=4))
def test_least_squares_cannot_be_bettered_by_scipy(family, gaps):
    levels, values = np.array([0.1, 0.4, 0.6, 0.9]), 1 + np.cumsum(gaps)
    prior = prior_of(family=family, quantiles=np.column_stack([levels, values]).tolist())
    misses = lambda logs: prior.member(*np.exp(logs)).cdf(values) - levels  # noqa: E731
    best = optimize.least_squares(misses, np.log([values[-1] * 1.01, 0.3]))
    law = fit_quantiles(prior.member, list(zip(levels, values, strict=True)))
    assert np.abs(prior.law.cdf(values) - levels).max() <= 0.02
    assert ((law.cdf(values) - levels) ** 2).sum() <= 2 * best.cost * 1.001 + 1e-9


@pytest.mark.parametrize("family", ["gamma", "lognormal"])
@pytest.mark.parametrize(("bound", "below"), [(2.5, 0.95), (1.1, 0.05)])
def test_most_likely_value_and_a_bound(family, bound, below):
    law = prior_of(family=family, mode=1.5, bound=bound, probability=0.95).law
    assert (law.peak(1), law.cdf(bound)) == pytest.approx((1.5, below))


def test_a_belief_about_a_top_share_holds_in_those_terms():
    law = prior_of(family="gamma", terms="top-share", top=0.2, low=0.6, high=0.8, probability=0.9).law
    shares = 0.2 ** (1 - 1 / np.random.default_rng(0).gamma(law.shape, 1 / law.rate, 100_000))
    assert np.quantile(shares, [0.05, 0.95]) == pytest.approx([0.6, 0.8], abs=0.003)


def test_a_pool_of_fixed_values_takes_the_worse_side_of_a_step():
    pool = {"family": "mixture", "parts": [fixed(1) | {"weight": 9}, fixed(2)]}
    law = prior_of(**pool).law
    assert [law.quantile(level) for level in (0.5, 0.9, 0.91)] == pytest.approx([1, 1, 2])


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"mean": 2}, "variance: is missing"),
        ({"mean": 2, "variance": 1, "shape": 3}, "cannot go with"),
        ({"mean": 2, "variance": 1e-30}, "fixed value"),
        ({"quantiles": [[0.05, 3], [0.5, 2]]}, "rise together"),
        ({"quantiles": [[0, 1], [0.5, 2]]}, "probability must be above 0"),
        ({"terms": "gini", "mean": 0.5, "sd": 0.1}, "quantiles or an interval"),
        ({"terms": "exponent", "mean": 0.9, "sd": 0.1}, "above 1"),
        ({"terms": "top-share", "low": 0.1, "high": 0.8, "probability": 0.9}, "low: the share held by the top 20%"),
        ({"low": 1, "high": 2, "chips": [0, 5, 5]}, "three columns"),
        ({"mode": 1.5, "bound": 1.49, "probability": 0.3}, "fits no prior"),
    ],
)
def test_refusals_name_the_cause(keys, words):
    with pytest.raises(InputError, match=words):
        prior_of(family="gamma", **keys)


def test_a_pools_peak_may_be_none_of_its_experts_own():
    chips = {"family": "gamma", "low": 0.5, "high": 4.5, "chips": [3, 6, 9, 8, 6, 4, 2, 1, 11, 11]}
    law = prior_of(family="mixture", parts=[{"family": "gamma", "mean": 1.9, "variance": 0.6}, chips]).law
    grid = np.linspace(0.3, 6, 20_000)
    assert law.peak(2) == pytest.approx(grid[np.argmax(law.pdf(grid) / grid)], rel=0.002)
