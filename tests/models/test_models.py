"""Each tail model against SciPy's laws and against raw samples."""

import math

import numpy as np
import pytest
from scipy import integrate, special, stats

from planner.analyses.census import census_of
from planner.analyses.line_sampling import LineSampler
from planner.models.bounded import Bounded
from planner.models.counts import Counts
from planner.models.generalized import Generalized
from planner.models.pareto import Pareto
from planner.models.recording import EXACT, Recording
from planner.models.zeta import CountQuantiles
from planner.priors.gamma import GammaLaw
from planner.priors.truncated import cut_off

LAWS = [
    (Pareto(2.5), stats.pareto(2.5)),
    (Generalized(2.5, 1.1), stats.genpareto(0.4, 1, 1 / 1.1)),
    (Generalized(-5.0, 0.5), stats.genpareto(-0.2, 1, 2)),
    (Bounded(0.5, math.log(100)), stats.truncpareto(0.5, 100)),
    (Bounded(1.0, math.log(100)), stats.truncpareto(1.0, 100)),
]


def excesses_from(model, shape):
    rng = np.random.default_rng(0)
    if isinstance(model, Counts):
        return np.log(CountQuantiles(model.index, model.start)(1 - rng.random(shape)) / model.start)
    return model.log_excess_at(rng.standard_exponential(shape))


@pytest.mark.parametrize(("model", "law"), LAWS, ids=lambda value: type(value).__name__)
def test_the_law_is_scipys(model, law):
    values, end = np.array([1.0, 1.5, 4.0, 9.0]), law.support()[1]
    assert model.cum_hazard(np.log(values)) == pytest.approx(-law.logsf(values), abs=1e-12)
    assert np.exp(model.log_excess_at(np.log(10))) == pytest.approx(law.isf(0.1))
    assert model.log_density(np.log(values)) == pytest.approx(law.logpdf(values) + np.log(values))
    beyond = law.isf(0.1) + 10 * integrate.quad(law.sf, law.isf(0.1), end)[0]
    assert np.exp(model.log_mean_beyond(np.log(10))) == pytest.approx(beyond)
    assert np.exp(model.log_layer_mean(np.log(2), np.log(7))) == pytest.approx(integrate.quad(law.sf, 2, 7)[0])
    spread = integrate.quad(lambda x: law.cdf(x) * law.sf(x), 1, end)[0]
    assert model.gini() == pytest.approx(spread / law.mean())


@pytest.mark.parametrize(
    ("model", "recording"),
    [
        (Pareto(1.5), Recording(cap=1.0)),
        (Pareto(1.5), Recording(step=1.0)),
        (Pareto(1.0), Recording(log_step=1.2)),
        (Bounded(1.0, math.log(100)), EXACT),
        (Counts(1.5, 1), EXACT),
    ],
    ids=["capped", "rounded", "binned", "bounded", "counts"],
)
def test_fits_scatter_as_the_information_says(model, recording):
    estimates = model.fit(recording.observe(excesses_from(model, (600, 250)))).index
    error = 1 / math.sqrt(250 * model.information(recording)[0, 0])
    assert estimates.mean() == pytest.approx(model.index, abs=0.25 * error)
    assert estimates.std() == pytest.approx(error, rel=0.1)


def test_counts_have_the_zeta_law():
    counts = np.exp(excesses_from(Counts(1.5, 2), 50_000)) * 2
    assert np.mean(counts < 2.5) == pytest.approx(2**-2.5 / special.zeta(2.5, 2), abs=0.01)


def test_a_census_known_at_every_rank_is_the_population_itself():
    shares = np.sort(np.random.default_rng(0).random((200, 3)), axis=0)
    values, census = shares ** (-1 / 1.5), census_of(Pareto(1.5), np.arange(1.0, 201), shares)
    assert np.exp(census.log_mean_beyond(math.log(20))) == pytest.approx(values[:10].mean(axis=0))
    assert census.gini() == pytest.approx(abs(values[:, None] - values).mean(axis=(0, 1)) / values.mean(axis=0) / 2)


def test_line_sampling_against_a_million_draws():
    def function(scores):
        return 0.2 * scores[0] * np.exp(0.15 * scores[1]) + 0.1 * scores[1] + 0.02 * scores[2] ** 2

    lines, draws = LineSampler(function, 3), function(np.random.default_rng(0).standard_normal((3, 10**6)))
    for bound in (-0.35, 0.0, 0.4):
        assert lines.cdf(np.array(bound))[0] == pytest.approx(np.mean(draws <= bound), abs=0.002)
    assert lines.mean_of(lines.values**2)[0] == pytest.approx(np.mean(draws**2), rel=0.01)


def test_a_prior_that_is_cut_off():
    law, reference = cut_off(GammaLaw(3.0, 2.5), 1.0), stats.gamma(3, scale=0.4)
    for power in (-2, 1, 2):
        assert law.moment(power) == pytest.approx(reference.expect(lambda x: x**power, lb=1, conditional=True))  # noqa: B023
    assert reference.sf(law.quantile(0.3)) == pytest.approx(0.7 * reference.sf(1))
    assert (law.cdf(0.9), law.pdf(0.9)) == (0, 0)
