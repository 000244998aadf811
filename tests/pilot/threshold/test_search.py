import numpy as np
import pytest
from scipy import stats

from planner.pilot.sample.observations import Observations
from planner.pilot.sample.tally import Tally
from planner.pilot.threshold import search
from planner.pilot.threshold.search import best_scales, choose_scales
from tests.pilot.samples import KINDS, brute_force_scale, draw_fit, fit_of, pareto, plain_distance, plain_index

SHAPES = {
    "pareto": pareto,
    "body": lambda rng, size: np.where(rng.random(size) < 0.5, rng.uniform(0.1, 1, size), pareto(rng, size)),
    "lognormal": lambda rng, size: rng.lognormal(0, 2, size),
    "rounded": lambda rng, size: np.round(pareto(rng, size), 1),
    "few values": lambda rng, size: np.append(rng.choice([1.0, 2.0, 3.0, 50.0], size - 2), [1.0, 2.0]),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [3, 10, 11, 40, 300])
def test_the_search_equals_brute_force_alone_and_in_a_batch(shape, size):
    rng = np.random.default_rng(size)
    samples = np.sort([SHAPES[shape](rng, size) for _ in range(8)])
    batch = best_scales(np.log(samples))
    for values, place, estimate in zip(samples, batch.place, batch.estimate, strict=True):
        scale, distance = brute_force_scale(values)
        found, tail = fit_of(values, counts=False, cap="none"), values[values >= scale]
        assert (found.scale, found.n, values[place]) == (scale, tail.size, scale)
        assert found.ks == pytest.approx(distance)
        assert [found.index, estimate] == pytest.approx([1 / np.log(tail / scale).mean()] * 2)


def test_cutting_the_work_into_blocks_changes_nothing(monkeypatch):
    values = np.sort(SHAPES["body"](np.random.default_rng(0), 3000))
    whole = fit_of(values)
    for module in ("threshold.search", "threshold.ks_distance"):
        monkeypatch.setattr(f"planner.pilot.{module}.BLOCK", 100)
    cut = fit_of(values)
    assert (cut.scale, cut.index, cut.ks) == (whole.scale, whole.index, whole.ks)
    assert whole.scale == brute_force_scale(values)[0]


def test_the_distance_is_scipys():
    fit = fit_of(np.round(pareto(np.random.default_rng(0), 200), 1), 1.15, counts=False)
    assert fit.ks == pytest.approx(stats.kstest(fit.tail.values, stats.pareto(fit.index, scale=1.15).cdf).statistic)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_data_gets_the_scale_that_brute_force_picks(kind, seed):
    fit = draw_fit(kind, np.random.default_rng(seed), 45, "auto")
    tails = {scale: fit.rows.tail(scale) for scale in np.unique(fit.rows.values)}
    distances = {
        scale: plain_distance(tail, scale, plain_index(tail, scale))
        for scale, tail in tails.items()
        if tail.exact().sum() >= search.FEWEST_IN_TAIL and tail.values[-1] > scale
    }
    assert fit.scale == min(distances, key=distances.get)
    assert fit.ks == pytest.approx(min(distances.values()), rel=1e-5)


@pytest.mark.parametrize("kind", KINDS)
def test_a_resample_tallied_in_place_is_fitted_as_its_rows_would_be(kind):
    rng = np.random.default_rng(4)
    rows = draw_fit(kind, rng, 60).rows
    cells = rows.cells()
    values = cells.values
    times = rng.multinomial(rows.size, np.full(rows.size, 1 / rows.size), 12)
    batch = choose_scales(cells.tally(times))
    for taken, place, estimate in zip(times, batch.place, batch.estimate, strict=True):
        columns = [None if part is None else part.repeat(taken) for part in (rows.values, rows.weights, rows.censored)]
        own_values, tally = Observations(*columns, rows.counts).tally()
        alone = choose_scales(tally)
        assert (values[place], estimate) == pytest.approx((own_values[alone.place[0]], alone.estimate[0]))


def test_stopping_at_a_good_enough_distance_gives_the_same_answer_to_that_question():
    tally = Tally.of_logs(np.sort(np.random.default_rng(0).exponential(size=(200, 80))))
    distances = choose_scales(tally).distance
    limit = np.median(distances)
    assert np.array_equal(choose_scales(tally, good_enough=limit).distance < limit, distances < limit)


def test_equal_values_have_an_infinite_estimate():
    assert [part.item() for part in best_scales(np.zeros((1, 20)))] == [0, np.inf, np.inf]
    assert best_scales(np.zeros((2, 20))).estimate.tolist() == [np.inf, np.inf]
