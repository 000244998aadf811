"""Each risk formula against raw Pareto samples, and against mpmath where n is too large to simulate."""

import math

import mpmath
import numpy as np
import pytest
from scipy import integrate, stats

from planner.base.gamma_law import gamma_cdf, gamma_offset, gamma_pdf, gamma_sf
from planner.models.pareto import Pareto
from planner.targets.layer import Layer
from planner.targets.shortfall import Shortfall
from planner.targets.target import Tail
from tests.every_goal import every_goal, study_with
from tests.raw_samples import STUDIES, RawPopulations, agrees, pareto
from tests.studies import fixed, study_of


@every_goal
@pytest.mark.parametrize(("n", "index"), [(14, 2.6), (43, 1.3)])
def test_risk_is_the_mean_loss_of_raw_samples(goal, n, index):
    risk = study_with(goal).risk_function(goal)
    truth = {"index": index, "scale": 1.0, "ratio": index / 1.8}
    truth |= {"index": goal.index, "scale": 3.0} if goal.target == "scale" else {}
    planned = float(risk([truth[goal.parameter]], n)[0])
    slack = 0 if risk.analysis.is_exact else 0.005 if goal.is_chance else 0.02 * planned
    assert agrees(risk.simulate(RawPopulations.of(**truth), n), planned, slack)


def risk_of(**keys):
    study = study_of({"max_risk": 0.1} | keys)
    return study.risk_function(study.goals[0])


@pytest.mark.parametrize("probability", [0.1, 0.5, 0.9, 0.95])
@pytest.mark.parametrize(("method", "rule"), [("sample", "linear"), ("order-statistic", "inverted_cdf")])
def test_quantile_methods_are_numpys(method, rule, probability):
    values = pareto(np.random.default_rng(1), 1.5, (STUDIES, 20))
    ratio = np.quantile(values, probability, axis=1, method=rule) / stats.pareto(1.5).ppf(probability)
    keys = {"target": "quantile", "method": method, "probability": probability}
    assert agrees(np.log(ratio) ** 2, risk_of(**keys, loss="log-squared")([1.5], 20)[0])
    assert agrees(abs(ratio - 1) > 0.1, risk_of(**keys, loss="miss", tolerance=0.1)([1.5], 20)[0])


def test_measures_match_their_definitions_on_a_population():
    tail = stats.pareto(3.0).ppf((np.arange(400_000) + 0.5) / 400_000)
    lorenz = np.cumsum(tail) / tail.sum()
    squared = {"method": "ml", "loss": "squared"}
    assert risk_of(target="gini", **squared).value_at(3.0) == pytest.approx(1 - 2 * lorenz.mean(), rel=1e-3)
    keys = {"meaning": "population", "top": 0.01, "tail_share": 0.05, "mean_below": 0.2}
    share = tail[-80_000:].sum() / (tail.sum() + 19 * 400_000 * 0.2)
    assert risk_of(target="top-share", **squared, **keys).value_at(3.0) == pytest.approx(share, rel=1e-3)
    facts = Tail(Pareto(3.0), events_per_year=4.0)
    assert np.exp(Shortfall(probability=0.9).log_value(facts)) == pytest.approx(tail[-40_000:].mean(), rel=1e-3)
    assert np.exp(Layer(3, 2).log_value(facts)) == pytest.approx(4 * np.clip(tail - 2, 0, 3).mean(), rel=1e-3)


@pytest.mark.parametrize(
    "keys",
    [
        {"target": "index", "method": "wald", "max_risk": 1.5},
        {"target": "scale", "method": "exact", "index": 2, "max_risk": 0.15},
    ],
)
def test_chance_that_the_actual_interval_is_short(keys):
    study = study_of({"loss": "length"} | keys, index=fixed(2), scale=fixed(3))
    lengths = study.risk_function(study.goals[0]).simulate(RawPopulations.of(2.0, 3.0), 30)
    assert agrees(lengths <= keys["max_risk"], study.problem(study.goals[0]).short_interval_chance(30))


@pytest.mark.parametrize("shape", [10**5 + 1, 10**7, 10**9])
@pytest.mark.parametrize("score", [-6, -1.5, 0.3, 5])
def test_gamma_law_at_huge_shapes(shape, score):
    x = shape + score * math.sqrt(shape)
    with mpmath.workdps(30):
        density = lambda t: mpmath.exp((shape - 1) * mpmath.log(t) - t - mpmath.loggamma(shape))  # noqa: E731
        below = float(mpmath.quad(density, mpmath.linspace(x - 16 * math.sqrt(shape), x, 5)))
        assert gamma_pdf(shape, x) == pytest.approx(float(density(mpmath.mpf(x))), rel=1e-9)
    assert gamma_cdf(shape, x) == pytest.approx(below, rel=1e-8)
    assert gamma_sf(shape, x) == pytest.approx(1 - below, rel=1e-7)
    assert gamma_offset(shape, below) == pytest.approx(score * math.sqrt(shape), rel=1e-8)


@pytest.mark.parametrize(
    ("n", "probability", "tolerance"), [(2, 0.9, 0.5), (50, 0.01, 0.02), (900, 0.995, 0.2), (10**8, 0.99, 5e-4)]
)
def test_ml_quantile_miss_against_adaptive_quadrature(n, probability, tolerance):
    depth, index = -math.log1p(-probability), 1.5

    def below(bound):
        reach = n * (depth + index * bound)
        return integrate.quad(
            lambda e: math.exp(-e) * stats.gamma.cdf((reach - e) / depth, n - 1),
            0,
            min(max(reach, 0), 40),
            epsabs=1e-12,
            limit=200,
        )[0]

    risk = risk_of(target="quantile", method="ml", loss="miss", probability=probability, tolerance=tolerance)
    assert risk([index], n)[0] == pytest.approx(
        below(math.log1p(-tolerance)) + 1 - below(math.log1p(tolerance)), abs=1e-7
    )


@pytest.mark.parametrize(
    ("n", "probability", "index"),
    [(3, 0.6, 0.7), (30, 0.95, 1.5), (101, 0.999, 2.0), (5000, 0.99, 1.2), (10**6, 0.995, 0.3)],
)
def test_sample_quantile_miss_against_adaptive_quadrature(n, probability, index):
    rank, weight = divmod((n - 1) * probability + 1, 1)

    def below(bound):
        def given(e):
            z = -math.log1p(-probability) + index * (bound - math.log1p(weight * math.expm1(e / (n - rank) / index)))
            return math.exp(-e) * stats.beta.cdf(-math.expm1(-z), rank, n - rank + 1)

        return integrate.quad(given, 0, 40, epsabs=1e-10, limit=200)[0]

    risk = risk_of(target="quantile", method="sample", loss="miss", probability=probability, tolerance=0.1)
    assert risk([index], n)[0] == pytest.approx(below(math.log(0.9)) + 1 - below(math.log(1.1)), abs=2e-6)


@pytest.mark.parametrize(("n", "allocation"), [(1, 1.0), (2, 30.0), (1000, 9.104), (10**9, 0.5)])
@pytest.mark.parametrize("alpha", [1e-6, 0.05, 0.505])
def test_two_group_test_holds_its_level(n, allocation, alpha):
    keys = {"alternative": "two-sided", "alpha": alpha, "allocation": allocation, "scale_known": True}
    risk = risk_of(target="two-group-test", method="exact", loss="type-ii", **keys)
    assert 1 - risk([1.0], n)[0] == pytest.approx(alpha, rel=1e-6)


@pytest.mark.parametrize(("n", "rank"), [(2048, 1024), (2**17, 2**10), (2**24, 2**24 - 2**12), (2**29, 2**28)])
def test_order_statistic_miss_at_huge_sizes(n, rank):
    risk = risk_of(target="quantile", method="order-statistic", loss="miss", probability=rank / n, tolerance=0.1)
    depth, sd = -math.log1p(-rank / n), math.sqrt(rank / n / (n - rank))
    indices = np.geomspace(0.01, 5, 40) * sd / 0.1  # as many at once as a prior asks for
    risks = risk(indices, n)
    with mpmath.workdps(30):
        scale = mpmath.log(mpmath.beta(rank, n - rank + 1))
        density = lambda z: mpmath.exp((rank - 1) * mpmath.log(-mpmath.expm1(-z)) - (n - rank + 1) * z - scale)  # noqa: E731
        for index, found in zip(indices[::13], risks[::13], strict=True):
            within = mpmath.quad(density, [depth + index * math.log(ratio) for ratio in (0.9, 1, 1.1)])
            assert found == pytest.approx(float(1 - within), rel=1e-7)
