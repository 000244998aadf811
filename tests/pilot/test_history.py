import numpy as np
import pytest
from scipy import stats

from planner.base.errors import InputError
from planner.present.pilot.history import history_figure, history_sentences, history_table
from planner.table.sample import Groups
from tests.pilot.samples import result_of


def history_of(samples, names=None, column=""):
    names = names or [str(2000 + place) for place in range(len(samples))]
    groups = Groups(tuple(names), np.repeat(np.arange(len(samples)), [len(sample) for sample in samples]))
    return result_of(np.concatenate(samples), 1.0, quick=True, groups=groups, by=column or None).history


def with_estimate(index, size):
    logs = np.random.default_rng(size).exponential(size=size)
    return np.exp(logs / logs.mean() / index)


@pytest.mark.parametrize(
    ("groups", "sizes", "spread", "drifts"),
    [
        (2, (60,), 0.0, False),
        (2, (500,), 0.3, False),
        (2, (30,), 0.5, False),
        (3, (4,), 0.3, False),
        (5, (60, 2), 0.2, False),
        (8, (200,), 0.15, True),
        (20, (5, 100), 0.3, False),
    ],
)
def test_the_central_80_percent_holds_the_next_true_index(groups, sizes, spread, drifts):
    rng, chances = np.random.default_rng(groups), []
    for _ in range(50):
        shocks = spread * rng.standard_normal(groups)
        logs = np.log(1.5) + (shocks.cumsum() if drifts else shocks)
        sized = zip(np.exp(logs), np.resize(sizes, groups), strict=True)
        mean, variance = history_of([(1 - rng.random(n)) ** (-1 / index) for index, n in sized]).prior()
        ends = stats.gamma.ppf([0.1, 0.9], mean**2 / variance, scale=variance / mean)
        chances.append(np.diff(stats.norm.cdf(np.log(ends), logs[-1] if drifts else np.log(1.5), spread or 1e-9)))
    assert np.mean(chances) > 0.75


def test_two_years_that_agree_by_chance_do_not_give_a_sharp_prior():
    history = history_of([with_estimate(1.5, 60), with_estimate(1.51, 60)])
    assert 0.017 < history.prior().variance < 0.187
    assert history.prior("latest", trust=0.5) == pytest.approx((1.51, 1e-4))


def test_a_thin_last_year_hardly_moves_the_prior():
    history = history_of([*(with_estimate(index, 60) for index in (1.4, 1.55, 1.5, 1.6)), with_estimate(9, 2)])
    assert history.prior().mean == pytest.approx(1.55, abs=0.15)
    assert "only 2 values" in " ".join(history_sentences(history, "latest"))


@pytest.mark.parametrize(
    ("names", "column", "are_times"),
    [
        (["North", "South"], "region", False),
        (["72", "73"], "region", False),
        (["72", "73"], "Accident year", True),
        (["FY2019", "FY2020"], "", True),
        (["201901", "201902"], "", True),
    ],
)
def test_only_times_have_a_latest(names, column, are_times):
    history = history_of([with_estimate(1.2, 50), with_estimate(1.8, 50)], names, column)
    assert history.are_times == are_times == ("latest" in " ".join(history_sentences(history)))
    assert len(history_table(history).rows) == 2 and history_figure(history).marks
    if not are_times:
        swapped = history_of([with_estimate(1.8, 50), with_estimate(1.2, 50)], names, column)
        assert swapped.prior() == pytest.approx(history.prior())
        with pytest.raises(InputError, match="not times"):
            history.prior("latest")
