import contextlib

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.base.figure import Boxes, Line, Points, Rule
from planner.pilot import sentences, tables
from planner.pilot.bootstrap import bootstrap
from planner.pilot.data_figures import hill_figure, histogram_figure, qq_figure, survival_figure
from planner.pilot.estimate_figures import bootstrap_figure, history_figure, intervals_figure, likelihood_figure
from planner.pilot.goodness import goodness_of_fit
from planner.pilot.history import fit_history
from planner.pilot.prior import prior_from_pilot
from planner.table.sample import Groups
from tests.pilot.samples import KINDS, draw_fit, fit_of, pareto


def figures(fit, resampled):
    yield from (draw(fit) for draw in (histogram_figure, survival_figure, qq_figure, hill_figure, likelihood_figure))
    yield from (draw(fit, resampled) for draw in (bootstrap_figure, intervals_figure))


def mark(figure, kind):
    return next(mark for mark in figure.marks if isinstance(mark, kind))


def assert_drawable(figure):
    for axis in (figure.x, figure.y):
        assert -np.inf < axis.low < axis.high < np.inf, figure.title
        assert axis.low > 0 or not axis.log
        axis.ticks()
    for part in (part for mark in figure.marks for part in vars(mark).values() if isinstance(part, np.ndarray)):
        assert np.isfinite(part).all(), figure.title
        assert part.size <= 2000


@pytest.mark.parametrize("kind", KINDS)
def test_the_data_follow_the_fit_in_every_figure(kind):
    fit = draw_fit(kind, np.random.default_rng(0), 20_000)
    for figure in figures(fit, bootstrap(fit, 40)):
        assert_drawable(figure)
    bars, density = mark(histogram_figure(fit), Boxes), mark(histogram_figure(fit), Line)
    assert bars.top[:3] == pytest.approx(np.interp((bars.left + bars.right)[:3] / 2, density.x, density.y), rel=0.12)
    for figure, scaled in ((survival_figure(fit), np.log), (qq_figure(fit), np.asarray)):
        points, line = mark(figure, Points), mark(figure, Line)
        x, y = (scaled(part[: len(part) // 4]) for part in (points.x, points.y))
        assert y == pytest.approx(np.interp(x, scaled(line.x), scaled(line.y)), abs=0.1)
    hill, likelihood = mark(hill_figure(fit), Line), mark(likelihood_figure(fit), Line)
    assert (hill.x[-1], hill.y[-1]) == pytest.approx((fit.n, fit.index), rel=1e-3)
    assert likelihood.x[likelihood.y.argmax()] == pytest.approx(fit.index)


def test_thinning_keeps_the_largest_values_and_the_scale_can_be_dragged():
    values = pareto(np.random.default_rng(1), 50_000)
    figure = survival_figure(fit_of(values, 1.0))
    assert np.array_equal(mark(figure, Points).x[-50:], np.sort(values)[-50:])
    assert (mark(figure, Rule).handle, mark(figure, Rule).value) == ("scale", 1)


def test_a_long_history_names_the_latest_group_and_few_others():
    groups = Groups(tuple(map(str, range(2001, 2019))), np.arange(360) % 18)
    figure = history_figure(fit_history(fit_of(pareto(np.random.default_rng(2), 360), 1.0, groups=groups)))
    assert_drawable(figure)
    assert [label for _, label in figure.x.ticks()] == ["2003", "2006", "2009", "2012", "2015", "2018"]


def awkward_fit(rng):
    size = rng.choice([2, 3, 5, 12, 40])
    values = [
        rng.integers(1, 4, size),
        rng.choice([1.0, 1e15], size),
        10 ** rng.uniform(-250, 250, size),
        1000 + rng.integers(0, 3, size) * 1e-9,
        1 + rng.integers(0, 3, size) * 2.0**-52,
        10**9 + rng.integers(0, 3, size),
        np.round(pareto(rng, size, 0.5)),
        pareto(rng, size),
    ][rng.integers(8)]
    return fit_of(
        values,
        ["auto", "min", 1.0, 1e-50, float(np.median(values))][rng.integers(5)],
        counts=[None, None, True, False][rng.integers(4)],
        weights=[None, None, rng.random(size), 10 ** rng.uniform(-50, 50, size)][rng.integers(4)],
        censored=[None, None, rng.random(size) < 0.5][rng.integers(3)],
    )


def show_everything(fit):
    resampled, goodness = bootstrap(fit, 25), goodness_of_fit(fit, 3)
    for given in (None, resampled):
        sentences.result(fit, given)
        sentences.notes(fit, given)
        tables.estimates_table(fit, given).aligned()
        tables.intervals_table(fit, given).aligned()
    for figure in figures(fit, resampled):
        assert_drawable(figure)
    assert 0 < goodness.p_value <= 1
    assert 0 <= goodness.lognormal.p_value <= 1
    assert prior_from_pilot(fit, resampled, goodness).variance > 0


@pytest.mark.parametrize("seed", [*range(65), 195, 718])
def test_awkward_data_give_a_result_or_a_plain_refusal(seed):
    with contextlib.suppress(InputError):
        show_everything(awkward_fit(np.random.default_rng(seed)))
