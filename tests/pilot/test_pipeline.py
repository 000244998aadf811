"""The stages, the prior and the summary, and a script's way in."""

import doctest
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.base.progress import Cancelled
from planner.pilot import scripting
from planner.pilot.pipeline import Memory, run_pilot
from planner.pilot.resampling.bootstrap import bootstrap
from planner.pilot.settings import PilotSettings, SimulatedPilot
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.present.pilot.account import STAGES
from planner.present.pilot.findings import pilot_findings
from planner.table.sample import Groups, Reason
from tests.pilot.samples import KINDS, draw_result, pareto, result_of, said

VALUES = np.round(100 * pareto(np.random.default_rng(0), 200), 3)
TEXT = "year,paid\n" + "".join(f"{2001 + row % 4},{value}\n" for row, value in enumerate(VALUES))
SETTINGS = PilotSettings.parse({"column": "paid", "by": "year", "scale": 100, "resamples": 50})


def stages(settings, memory, **keys):
    updates = []
    run_pilot(settings, publish=updates.append, data=TEXT, memory=memory, **keys)
    return [update.stage for update in updates]


@pytest.fixture(scope="module")
def finished():
    stages(SETTINGS, memory := Memory())
    return tuple(memory)


def test_stages_are_handed_out_as_they_finish():
    updates = []
    result = run_pilot(SETTINGS, publish=updates.append, data=TEXT, memory=Memory())
    before = {update.stage: update for update in updates}
    assert list(before) == list(STAGES)
    assert before["fitting"].table.height == 201 and before["fitting"].result is None
    assert before["resampling"].result.index == result.index and before["resampling"].result.resampled is None
    assert before["testing"].result.resampled is result.resampled and before["summarising"].result.prior is None


@pytest.mark.parametrize(
    ("change", "first"),
    [
        ({"separator": "comma"}, "reading"),
        ({"where": ["year!=2001"]}, "screening"),
        ({"omit_rows": [5]}, "sampling"),
        ({"cap": 900}, "sampling"),
        ({"scale": 120}, "fitting"),
        ({"model": "generalized", "prior_from": "pooled"}, "fitting"),
        ({"seed": 1}, "resampling"),
        ({"prior_from": "pooled"}, "summarising"),
        ({"trust": 0.5}, None),
    ],
)
def test_only_the_stages_that_a_change_touches_run_again_and_give_what_a_fresh_run_gives(finished, change, first):
    memory, changed = Memory(finished), SETTINGS.changed(**change)
    assert stages(changed, memory) == (list(STAGES)[list(STAGES).index(first) :] if first else [])
    assert run_pilot(changed, data=TEXT, memory=memory).summary == run_pilot(changed, data=TEXT).summary


def test_a_quick_or_cancelled_run_is_carried_on_from_its_last_finished_stage():
    memory, updates = Memory(), []
    assert stages(SETTINGS, memory, quick=True)[-1] == "groups"

    def cancel_the_test(share):
        if updates and updates[-1].stage == "testing":
            raise Cancelled

    with pytest.raises(Cancelled):
        run_pilot(SETTINGS, cancel_the_test, updates.append, data=TEXT, memory=memory)
    assert stages(SETTINGS, memory) == ["testing", "summarising"]


def test_saved_settings_find_their_file_beside_the_study_unless_it_has_changed(tmp_path):
    (tmp_path / "moved").mkdir()
    (tmp_path / "claims.csv").write_text(TEXT)
    settings = PilotSettings.parse(SETTINGS.for_files([tmp_path / "claims.csv"], add=True).to_document())
    moved = (tmp_path / "claims.csv").rename(tmp_path / "moved" / "claims.csv")
    assert run_pilot(settings, folder=moved.parent).index == pytest.approx(1 / np.log(VALUES / 100).mean())
    moved.write_text(TEXT + "2004,500\n")
    with pytest.raises(InputError, match="has changed"):
        run_pilot(settings, folder=moved.parent)
    assert settings.for_simulation(SimulatedPilot()).to_document().keys() == {"simulate", "resamples"}


def test_the_prior_carries_the_pilots_variance_over_the_trust():
    result = result_of(VALUES, 100.0, trust=0.25, full=True, resamples=100, confidence=0.5)
    assert (result.prior.mean, result.prior.mean**2 / result.prior.variance) == pytest.approx((result.index, 50))
    assert (result.summary.low, result.summary.high) == result_of(VALUES, 100.0, quick=True).interval
    assert PilotSummary.parse(result.summary.to_document()) == result.summary


def test_a_prior_from_an_automatic_scale_is_as_wide_as_the_interval_and_needs_the_bootstrap():
    result = result_of(VALUES)
    assert np.ptp(result.prior.central(0.95)) == pytest.approx(np.ptp(result.interval), rel=0.02)
    assert result.prior.variance > 1.1 * result.fit.se**2
    assert "needs the bootstrap" in said(result_of(VALUES, resamples=0))["no-prior"]


def test_the_scale_is_often_unstable_for_a_lognormal_and_seldom_for_a_pareto_tail():
    rng = np.random.default_rng(2)
    curved = [result_of(rng.lognormal(0, 1, 3000), quick=True) for _ in range(5)]
    straight = [result_of(pareto(rng, 300), quick=True) for _ in range(20)]
    unstable = [replace(result, resampled=bootstrap(result.fit, 200)).unstable_scale for result in curved + straight]
    assert sum(unstable[:5]) >= 2 and sum(unstable[5:]) <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_the_profile_follows_the_true_law(kind):
    summary = draw_result(kind, np.random.default_rng(3), 3000, resamples=0, full=True).summary
    first, sizes = summary.profile[0], [point.n for point in summary.profile]
    assert (first.threshold, first.n, first.share) == (summary.scale, summary.n, 1)
    assert (first.index, first.se) == pytest.approx((summary.index, summary.se), rel=1e-3)
    assert max(np.diff(sizes)) <= -3 and sizes[-1] >= 5
    shift = 0.5 if summary.kind == "counts" else 0
    for point in summary.profile:
        expected = ((2 - shift) / (point.threshold - shift)) ** 1.5
        assert point.share == pytest.approx(expected, rel=0.1 * shift + 4 / point.n**0.5)


def test_the_profile_has_the_pilots_own_figures_and_none_of_its_values():
    rng = np.random.default_rng(4)
    values, weights = 100 * pareto(rng, 2000), rng.uniform(1, 5, 2000)
    summary = result_of(values, 100.0, weights=weights, resamples=0, full=True).summary
    assert 9 <= len(summary.profile) <= 10 and summary.profile[-1].n <= 8
    for point in summary.profile:
        above = values >= point.threshold
        x, w = values[above], weights[above]
        expected = x.size, w.sum() / weights.sum(), w @ x / w.sum(), w.sum() / (w @ np.log(x / point.threshold))
        assert (point.n, point.share, point.mean, point.index) == pytest.approx(expected, rel=1e-3)
        assert (point.xi is not None) == (point.n >= 25)
    assert not any(f"{value:.9g}"[:-1] in str(summary.to_document()) for value in values)


def test_a_history_gives_the_prior_and_the_study_gets_no_labels():
    years = pareto(np.random.default_rng(5), (3, 50))
    names = ("Acme 2001", "Borg 2002", "Cyan 2003", "Lone 2004")
    groups = Groups(names, np.append(np.repeat([0, 1, 2], 50), 3))
    fitted = partial(result_of, np.append(years, 2.5), 1.0, groups=groups, resamples=50)
    result, estimates = fitted(full=True), 1 / np.log(years).mean(axis=1)
    assert result.prior == result.history.prior()
    assert (*result.summary.history, result.summary.index) == pytest.approx((*estimates, estimates[-1]))
    assert not any(name[:4] in str(result.summary.to_document()) for name in names)
    assert fitted(prior_from="latest", trust=0.5).prior == pytest.approx((estimates[-1], 2 * estimates.var(ddof=1)))
    assert (fitted(prior_from="pooled").summary.n, fitted(prior_from="pooled").summary.history) == (151, ())


def test_groups_that_give_no_history_leave_the_fit_and_offer_to_pool():
    result = result_of(VALUES, 100.0, groups=Groups(("a",), np.zeros(200, np.intp)), resamples=0)
    assert result.prior is None and "at least 2 groups" in said(result)["no-history"]
    assert pilot_findings(result)[0].mends[0].settings == {"prior_from": "pooled"}


@pytest.mark.parametrize("scale", [1.0, "auto"])
def test_a_tail_that_is_not_heavy_is_told_so_and_gives_paretos_summary(scale):
    values = 1 + np.random.default_rng(6).beta(1, 3, 500)
    result = result_of(values, scale, model="generalized", resamples=0)
    assert np.isnan(result.index) and "not-heavy" in said(result)
    index = 1 / np.log(values[values >= result.scale] / result.scale).mean()
    assert (result.summary.model, result.summary.xi, result.prior.mean) == ("pareto", None, pytest.approx(index))


def test_a_clustered_fit_has_one_standard_error():
    rng = np.random.default_rng(3)
    result = result_of(pareto(rng, 300), 1.0, clusters=rng.integers(12, size=300), resamples=0, full=True)
    (row,) = (row for row in result.thresholds if (row.threshold, row.model) == (1, "pareto"))
    assert row.se == pytest.approx(result.se, rel=1e-4)


def test_the_other_models_choose_their_scale_by_their_own_fit():
    rng = np.random.default_rng(7)
    tail = pareto(rng, 1500, 0.5)
    values = np.append(rng.uniform(0.1, 1, 500), tail[tail < 100])
    result = result_of(values, model="bounded", upper=100.0)
    assert 1 < result.scale < 3 and result.index == pytest.approx(0.5, abs=3 * result.se)
    mends = [mend for finding in pilot_findings(result_of(values, 1.0, resamples=0)) for mend in finding.mends]
    assert not any("upper" in mend.settings for mend in mends)  # a bound is never guessed


@pytest.mark.parametrize("settings", [{"model": "generalized"}, {"model": "bounded", "upper": 50.0}])
def test_the_other_models_intervals_cover_when_the_scale_is_chosen_above_a_body(settings):
    rng, covered = np.random.default_rng(8), []
    for _ in range(40):
        tail = pareto(rng, 150)
        values = np.append(rng.uniform(0.2, 1, 150), tail[tail < settings.get("upper", np.inf)])
        result = result_of(values, quick=True, **settings)
        covered.append(result.interval.low < 1.5 < result.interval.high)
    assert np.mean(covered) >= 0.9
    assert result.se == pytest.approx(1.2 * result_of(values, result.scale, quick=True, **settings).se)


def test_groups_give_another_model_no_prior_until_they_are_pooled():
    result = run_pilot(SETTINGS.changed(model="generalized", resamples=0), data=TEXT)
    assert (result.history, result.prior, pilot_findings(result)[0].mends[0].settings) == (
        None,
        None,
        {"prior_from": "pooled"},
    )


def test_a_script_fits_files_and_arrays_alike(tmp_path):
    (tmp_path / "claims.csv").write_text(TEXT)
    from_file = scripting.fit(tmp_path / "claims.csv", column="paid", dates="year", scale=100, resamples=50)
    values, years = [*VALUES, np.nan, 0], [*(2001 + np.arange(200) % 4), 2001, 2001]
    from_array = scripting.fit(values, dates=years, scale=np.float64(100), resamples=np.int64(50))
    assert from_array.summary == from_file.summary.changed(file=None)
    assert list(from_array.left_out) == [(201, Reason.BLANK), (202, Reason.ZERO)]
    assert scripting.fit(-VALUES, losses=True, limits=np.full(200, 500), scale=100).fit.capped == (VALUES >= 500).sum()
    days = np.datetime64("2001-01-01") + 7 * np.arange(200).astype("m8[D]")
    exact = scripting.fit(VALUES.round()[::-1], dates=days, continuous=True, scale=100, resamples=0)
    assert (exact.settings.counts, exact.rate.held) == (False, exact.n)
    assert doctest.testmod(scripting).failed == 0


@pytest.mark.parametrize(
    ("data", "settings", "words"),
    [
        ("missing.csv", {}, "missing.csv"),
        ([[1, 2], [3, 4]], {}, "flat list"),
        ([], {}, "at least 2"),
        (VALUES, {"weights": [1, 2]}, "one entry for each"),
        (VALUES, {"weights": "weight"}, "array of numbers"),
        (VALUES, {"column": "paid"}, "files only"),
        (VALUES, {"scal": 1}, 'Did you mean "scale"'),
        (VALUES, {"frequencies": np.full(200, 1.5)}, "whole numbers"),
    ],
)
def test_a_scripts_mistakes_are_named(data, settings, words):
    with pytest.raises(InputError, match=words):
        scripting.fit(data, **settings)
