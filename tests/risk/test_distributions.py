"""Each risk's distribution against the risk evaluated at many quantiles of the prior."""

import numpy as np
import pytest
from scipy import integrate, stats

from tests.every_goal import every_goal, study_with
from tests.studies import INCOME, SQUARED, fixed, study_of

LEVELS = (np.arange(4000) + 0.5) / 4000
GAMMA = stats.gamma(1.9**2 / 0.6, scale=0.6 / 1.9)
POOL = {
    "family": "mixture",
    "parts": [INCOME | {"weight": 2}, {"family": "uniform", "low": 0.8, "high": 3}, fixed(1.4)],
}
POOL_POINTS = np.concatenate([GAMMA.ppf(LEVELS[1::2]), 0.8 + 2.2 * LEVELS[2::4], np.full(1000, 1.4)])


@every_goal
@pytest.mark.parametrize(("prior", "points"), [(INCOME, GAMMA.ppf(LEVELS)), (POOL, POOL_POINTS)], ids=["gamma", "pool"])
def test_summaries_match_a_fine_grid(goal, prior, points):
    problem = study_with(goal, index=prior, scale=prior, ratio=prior).problem(goal)
    is_conditional = problem.law is not problem.prior
    risk, risks = problem.distribution(60), problem.risk(points[points > 1] if is_conditional else points, 60)
    assert risk.mean == pytest.approx(risks.mean(), rel=0.01, abs=1e-5)
    for level in (0.2, 0.5, 0.9):
        low, high = np.quantile(risks, [level - 0.002, level + 0.002])
        found = risk.quantile(level)
        assert low * (1 - 1e-7) - 1e-9 <= found <= high * (1 + 1e-7) + 1e-9
        if 1e-6 < found < 1 - 1e-6:
            limit = found * (1 + 1e-6)
            assert risk.chance(limit) == pytest.approx((risks <= limit).mean(), abs=0.002)
            assert risk.sketch_cdf(np.array([limit]))[0] == pytest.approx((risks <= limit).mean(), abs=0.01)


@pytest.mark.parametrize("n", [3, 400, 10**6])
@pytest.mark.parametrize(
    "keys",
    [
        {"target": "gini", "method": "ml", "loss": "squared"},
        {"target": "gini", "method": "ml", "loss": "miss", "tolerance": 0.01},
        {"target": "shortfall", "method": "ml", "loss": "miss", "probability": 0.99, "tolerance": 0.2},
        {
            "target": "index-test",
            "method": "exact",
            "loss": "type-ii",
            "null": 2,
            "alpha": 0.05,
            "alternative": "two-sided",
        },
    ],
    ids=lambda keys: f"{keys['target']}-{keys['loss']}",
)
def test_bayes_risk_against_adaptive_quadrature(keys, n):
    study = study_of(keys | {"max_risk": 0.1})
    goal, breaks = study.goals[0], [0.99, 1, 1.005, 1.01, 1.1, 1.97, 1.99, 2, 2.01, 2.03]
    risk, least = study.risk_function(goal), 1 if goal.loss == "squared" else 0  # that error is given a finite mean
    weighted = lambda index: risk([index], n)[0] * GAMMA.pdf(index) / GAMMA.sf(least)  # noqa: E731
    exact = integrate.quad(weighted, least, 16, points=breaks, epsrel=1e-8, epsabs=0, limit=300)[0]
    assert study.problem(goal).distribution(n).mean == pytest.approx(exact, rel=2e-6, abs=1e-9)


def test_risks_too_small_for_a_float_give_a_mode_of_zero():
    test = {
        "target": "index-test",
        "method": "exact",
        "loss": "type-ii",
        "null": 2,
        "alpha": 0.05,
        "alternative": "less",
    }
    study = study_of(
        test | {"scale_known": True, "max_risk": 0.2}, index={"family": "gamma", "mean": 1.5, "variance": 0.0506}
    )
    assert study.problem(study.goals[0]).distribution(20_000).mode == 0


def test_a_nearly_infinite_bayes_risk_keeps_its_far_tail():
    prior = {"family": "gamma", "shape": 2.05, "rate": 1}
    keys = {"target": "quantile", "loss": "log-squared", "probability": 0.9, "max_risk": 1}
    study = study_of(keys | {"method": "sample"}, keys | {"method": "order-statistic"}, index=prior)
    # At n = 31 both are the 28th value: one by quadrature, one in closed form.
    sample, ranked = (study.problem(goal).distribution(31) for goal in study.goals)
    assert sample.mean == pytest.approx(ranked.mean, rel=1e-9)


def test_numerical_density_and_mode_match_the_closed_form():
    keys = {"target": "quantile", "loss": "log-squared", "probability": 0.9, "max_risk": 1}
    study = study_of(keys | {"method": "sample"}, keys | {"method": "order-statistic"})
    sample, ranked = (study.problem(goal).distribution(31) for goal in study.goals)
    points = np.array([ranked.quantile(level) for level in (0.05, 0.5, 0.95)])
    assert sample.pdf(points) == pytest.approx(ranked.pdf(points), rel=5e-3)
    assert sample.mode == pytest.approx(ranked.mode, rel=5e-3)


@pytest.mark.parametrize("shape", [6.0, 5000.0])
def test_density_is_the_papers_generalised_gamma(shape):
    study = study_of(SQUARED | {"scale_known": True}, index={"family": "gamma", "shape": shape, "rate": shape / 2})
    risk, n = study.problem(study.goals[0]).distribution(8000), 8000
    reference = stats.gengamma(shape, 0.5, scale=(n + 2) / (n - 1) / (n - 2) / (shape / 2) ** 2)
    points = reference.ppf([0.01, 0.5, 0.99])
    assert risk.pdf(points) == pytest.approx(reference.pdf(points), rel=1e-8)
    assert [risk.cdf(point) for point in points] == pytest.approx([0.01, 0.5, 0.99])


def test_a_quantile_that_falls_among_the_certain_misses_is_one():
    study = study_of({"target": "gini", "method": "ml", "loss": "miss", "tolerance": 0.15, "max_risk": 0.1})
    assert GAMMA.cdf(1) > 0.1
    assert study.problem(study.goals[0]).summary(230) == pytest.approx(1)
