import re
from functools import partial

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.base.figure import Boxes, Line, Points, Rule
from planner.cli.fit_json import result_data
from planner.cli.output import Output
from planner.present.pilot.account import prior_sentence, result_sentence
from planner.present.pilot.data_figures import hill_figure, histogram_figure, qq_figure, survival_figure
from planner.present.pilot.estimate import likelihood_figure
from planner.present.pilot.exhibits import figures, tables
from planner.present.pilot.findings import pilot_findings
from planner.present.vocabulary import vocabulary
from planner.study.editing import new_study
from tests.pilot.samples import KINDS, draw_result, fit_of, pareto, result_of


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
    result = draw_result(kind, np.random.default_rng(0), 20_000, resamples=40, full=True)
    fit = result.fit
    show_everything(result)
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


def awkward_pilot(rng):
    size = rng.choice([2, 3, 5, 12, 40])
    values = [
        rng.integers(1, 4, size),
        rng.choice([1.0, 1e15], size),
        10 ** rng.uniform(-250, 250, size),
        1000 + rng.integers(0, 3, size) * 1e-9,
        1 + rng.integers(0, 3, size) * 2.0**-52,
        10**9 + rng.integers(0, 3, size),
        np.round(pareto(rng, size, 0.5)),
        np.round(pareto(rng, size), 1),
        pareto(rng, size),
    ][rng.integers(9)]
    return values, {
        "scale": ["auto", "min", 1.0, 1e-50, float(np.median(values))][rng.integers(5)],
        "weights": [None, None, rng.random(size), 10 ** rng.uniform(-50, 50, size)][rng.integers(4)],
        "censored": [None, None, rng.random(size) < 0.5][rng.integers(3)],
        "frequencies": [None, None, None, rng.integers(1, 10 ** rng.integers(1, 10), size)][rng.integers(4)],
        "clusters": [None, None, None, np.arange(size) // 2][rng.integers(4)],
        **[{}, {}, {"counts": True}, {"counts": False}, {"step": 0.5}, {"model": "generalized"}][rng.integers(6)],
    }


def show_everything(result):
    for say in (result_sentence, prior_sentence):
        assert "nan" not in say(result)
    for finding in pilot_findings(result):
        assert finding.text and "nan" not in finding.text
        for mend in finding.mends:
            assert mend.label and result.settings.changed(**mend.settings)
    for make in tables(result).values():
        make().aligned()
    for make in figures(result).values():
        assert_drawable(make())
    Output(result_data(result, [], []), "").json()
    assert 0 < result.p_value <= 1
    assert result.prior.variance > 0 if result.prior else result.prior_problem


@pytest.mark.parametrize("seed", range(4))
def test_awkward_data_give_a_result_or_a_plain_refusal(seed):
    rng, fitted = np.random.default_rng(seed), 0
    for _ in range(25):
        values, given = awkward_pilot(rng)
        try:
            result = result_of(values, resamples=25, full=True, **given)
        except InputError:
            # Values that differ, with a scale below them and nothing else amiss, must always be fitted.
            is_ordinary = given["scale"] == "min" and np.ptp(np.log(values)) > 0.1 and values.size < 12
            assert not (is_ordinary and all(value is None for key, value in given.items() if key != "scale"))
        else:
            show_everything(result)
            fitted += 1
    assert fitted >= 8


@pytest.mark.parametrize(("field", "name", "shift"), [("claims", "alpha", 0), ("science", "exponent", 1)])
def test_a_field_sees_its_own_words_and_quotes_its_own_number(field, name, shift):
    result = result_of(pareto(np.random.default_rng(4), 300, 0.8), resamples=400, full=True)
    words = vocabulary(new_study().changed(field=field))
    texts = [say(result, words) for say in (result_sentence, prior_sentence)]
    texts += [finding.text for finding in pilot_findings(result, words)]
    texts += [f"{make().title} {make().aligned()}" for make in tables(result, words).values()]
    drawn = {key: make() for key, make in figures(result, words).items()}
    for figure in drawn.values():
        texts += [figure.title, figure.caption, figure.x.label, figure.y.label, *(m.label for m in figure.marks)]
    assert re.findall(r"θ|η|\bindex|\bscale", " ".join(texts), re.IGNORECASE) == []
    assert f"{name} is {result.index + shift:.4g}" in texts[0].lower()
    for key in ("likelihood", "bootstrap", "intervals"):
        assert drawn[key].x.low < mark(drawn[key], Rule).value == result.index + shift < drawn[key].x.high
    assert np.interp(result.n, mark(drawn["hill"], Line).x, mark(drawn["hill"], Line).y) == pytest.approx(
        result.index + shift
    )


def other_results():
    rng = np.random.default_rng(3)
    values, fitted = pareto(rng, 20_000), partial(result_of, resamples=40, full=True)
    return {
        "rounded": lambda: fitted(np.rint(4.5 * values), 5.0),
        "binned": lambda: fitted(np.round(np.log10(values) - 0.55, 1), -0.5, magnitudes=True),
        "magnitudes": lambda: fitted(np.log10(values) - 0.5, -0.5, magnitudes=True),
        "generalized": lambda: fitted(3 * values - 2, 1.0, model="generalized"),
        "bounded": lambda: fitted(values[values < 5], 1.0, model="bounded", upper=5.0),
    }


@pytest.mark.parametrize("kind", other_results())
def test_other_kinds_of_values_and_other_laws_are_drawn_on_their_data(kind):
    result = other_results()[kind]()
    show_everything(result)
    histogram, survival = (figures(result)[key]() for key in ("histogram", "survival"))
    bars, density = mark(histogram, Boxes), mark(histogram, Line)
    assert bars.top[:3] == pytest.approx(np.interp((bars.left + bars.right)[:3] / 2, density.x, density.y), rel=0.15)
    points, line = mark(survival, Points), mark(survival, Line)
    x, y = (part[points.y > 0.1] for part in (points.x, points.y))
    assert y == pytest.approx(np.interp(x, line.x, line.y), rel=0.1)
    assert (mark(survival, Rule).value, survival.x.log) == (result.scale, kind not in ("binned", "magnitudes"))
