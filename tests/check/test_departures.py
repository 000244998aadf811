"""Each departure against plain scipy.stats samples, or a known limit."""

import math

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from planner.check.conditions import Conditions
from tests.check.drawing import assert_same_law, populations_of

INDEX, SCALE = 2.5, 100.0
PLAIN = stats.pareto(INDEX, scale=SCALE)
LOMAX = stats.lomax(INDEX, loc=SCALE, scale=1.5 * SCALE)


def lognormal_tail():
    """The top 5% of a lognormal law, with a mean log excess of 1 / INDEX."""
    start = stats.norm.isf(0.05)
    sigma = 1 / INDEX / (stats.truncnorm(start, np.inf).mean() - start)
    whole = stats.lognorm(sigma, scale=SCALE * math.exp(-sigma * start))
    return lambda share: whole.isf(0.05 * share)


def drawn(conditions, studies=1, index=INDEX):
    return populations_of(index, studies, conditions, SCALE)


def rounded(values, known):
    """To steps of 20, on a grid through the scale or a quarter of a step below it."""
    origin = SCALE if known else SCALE - 5
    return origin + 20 * np.round((values - origin) / 20)


CASES = {
    "lomax": (Conditions(lomax_shift=0.5), lambda shares, known: LOMAX.isf(shares)),
    "lognormal": (Conditions(lognormal_top=0.05), lambda shares, known: lognormal_tail()(shares)),
    "capped": (Conditions(cap=3), lambda shares, known: np.minimum(PLAIN.isf(shares), 300)),
    "rounded": (
        Conditions(step=0.2),
        lambda shares, known: rounded(stats.pareto(INDEX, scale=90 if known else SCALE).isf(shares), known),
    ),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize(("n", "known"), [(40, True), (40, False), (201, True), (201, False)])
def test_statistics_have_the_law_of_raw_samples(case, n, known):
    conditions, values = CASES[case]
    raw = np.sort(values(np.random.default_rng(2).random((2000, n)), known), axis=1)
    samples, rank = drawn(conditions, 4000).draw(n, known), int(0.9 * n)
    scale = SCALE if known else raw[:, :1]
    assert_same_law(samples.fitted.index, n / np.log(raw / scale).sum(axis=1))
    assert_same_law(samples.log_scale, np.log(np.broadcast_to(scale, (len(raw), 1))).ravel())
    for ours, theirs in zip(samples.log_neighbours(rank), (raw[:, rank - 1], raw[:, rank]), strict=True):
        assert_same_law(ours, np.log(theirs))


@pytest.mark.parametrize(
    ("tail", "value"), [({}, PLAIN.isf), ({"lomax_shift": 0.5}, LOMAX.isf), ({"lognormal_top": 0.05}, lognormal_tail())]
)
def test_truths_are_those_of_the_actual_population(tail, value):
    def total(top, weight=lambda share: 1):
        return integrate.quad(lambda root: 5 * root**4 * weight(root**5) * value(root**5), 0, top**0.2)[0]

    populations = drawn(Conditions(**tail, step=0.1, cap=2, top_response=0.5))
    assert SCALE * np.exp(populations.law.log_excess_at(math.log(100))).item() == pytest.approx(value(0.01))
    assert SCALE * np.exp(populations.law.log_mean_beyond(math.log(100))).item() == pytest.approx(total(0.01) / 0.01)
    assert SCALE * np.exp(populations.law.log_mean_beyond(0.0)).item() == pytest.approx(total(1))
    assert populations.law.gini().item() == pytest.approx(total(1, lambda share: 1 - 2 * share) / total(1), rel=1e-4)


def test_a_tail_without_a_mean_is_wholly_unequal():
    populations = drawn(Conditions(lomax_shift=0.5), index=0.9)
    with np.errstate(invalid="ignore"):
        assert (populations.law.gini().item(), populations.law.log_mean_beyond(1).item()) == (1, math.inf)


def test_nonresponse_is_like_dropping_units_at_random():
    rng = np.random.default_rng(3)
    values = LOMAX.rvs(300_000, random_state=rng)
    responds = rng.random(values.size) < 0.3 ** (np.log(LOMAX.sf(values)) / math.log(0.01))
    raw = values[responds][:150_000].reshape(-1, 50)
    samples = drawn(Conditions(lomax_shift=0.5, top_response=0.3), 4000).draw(50, True)
    assert_same_law(samples.fitted.index, 50 / np.log(raw / SCALE).sum(axis=1))


def test_known_limits_at_a_billion():
    def limit(**conditions):
        return drawn(Conditions(**conditions)).draw(10**9, True).fitted.index.item()

    assert limit(cap=3) == pytest.approx(INDEX / (1 - 3**-INDEX), rel=2e-4)
    assert limit(cap=3, censored=True) == pytest.approx(INDEX, rel=2e-4)
    assert limit(lognormal_top=0.05) == pytest.approx(INDEX, rel=2e-4)
    assert limit(top_response=0.1) == pytest.approx(1.5 * INDEX, rel=2e-4)
    for step in (0.2, 0.002):
        grid = 1 + step * np.arange(10**6)
        masses = -np.diff(stats.pareto(INDEX, scale=1 - step / 2).sf(grid - step / 2))
        assert limit(step=step) == pytest.approx(1 / (masses @ np.log(grid[:-1])), rel=2e-4)


def test_censored_fits_count_the_exact_values_only():
    raw = PLAIN.rvs((3000, 40), random_state=4)
    expected = (raw < 200).sum(axis=1) / np.log(np.minimum(raw, 200) / SCALE).sum(axis=1)
    assert_same_law(drawn(Conditions(cap=2, censored=True), 4000).draw(40, True).fitted.index, expected)


def brute_force_fit(values):
    values, fits = np.sort(values), []
    for place in range(values.size - 9):
        tail = values[place:]
        index = tail.size / np.log(tail / tail[0]).sum()
        below, steps = 1 - (tail[0] / tail) ** index, np.arange(tail.size + 1) / tail.size
        fits.append((max((steps[1:] - below).max(), (below - steps[:-1]).max()), index, tail[0], tail.size))
    return min(fits)[1:]


def test_choosing_the_scale_matches_a_brute_force_search():
    def body_of(sigma):  # its log density has the tail's slope at the scale
        return stats.norm(-INDEX * sigma**2, sigma)

    sigma = optimize.brentq(lambda sigma: body_of(sigma).pdf(0) / body_of(sigma).cdf(0) - INDEX, 0.01, 2)
    rng, body = np.random.default_rng(5), body_of(sigma)
    raw = np.hstack([SCALE * np.exp(body.ppf(rng.random((500, 30)) * body.cdf(0))), PLAIN.rvs((500, 30), rng)])
    index, scale, kept = np.array([brute_force_fit(values) for values in raw]).T
    samples = drawn(Conditions(tail_share=0.5), 3000).draw(30, False)
    assert_same_law(samples.fitted.index, index)
    assert_same_law(
        samples.log_scale + samples.fitted.log_excess_at(math.log(100)),
        np.log(scale * (kept / (30 * 0.01)) ** (1 / index)),
    )
