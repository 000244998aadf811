"""What a study keeps of a survey, against the rows themselves."""

import numpy as np
import pytest

from planner.api import InputError, fit, with_pilot
from planner.forms.start import first_study
from planner.plan.today import today
from planner.present.pilot.rows import how_read
from planner.present.plan.thresholds import threshold_choices
from planner.study.refitting import with_fit
from tests.studies import study_of


def households(size=3000, seed=0):
    """The rich are oversampled, and those with nothing have the largest weights."""
    rng = np.random.default_rng(seed)
    wealth = 1e5 * (rng.random(size) ** -0.9 - 1.1)
    wealth[np.abs(wealth) < 3000] = 0
    return wealth, 500 * rng.uniform(0.5, 1.5, size) * (1 + np.maximum(wealth, 0) / 2e5) ** -0.6


def fitted(tmp_path, columns, **options):
    path = tmp_path / "survey.csv"
    rows = zip(*(np.asarray(column).tolist() for column in columns.values()), strict=True)
    path.write_text("\n".join(",".join(map(str, row)) for row in (columns, *rows)))
    return fit(path, column="wealth", weights="weight", scale=5e5, resamples=0, **options)


def test_zeros_and_debts_count_at_their_own_weights(tmp_path):
    wealth, weights = households()
    summary, below = fitted(tmp_path, {"wealth": wealth, "weight": weights}).summary, wealth < 5e5
    assert summary.tail_share == pytest.approx(np.average(~below, weights=weights), rel=1e-3)
    assert summary.mean_below == pytest.approx(np.average(wealth[below], weights=weights[below]) / 5e5, rel=1e-3)
    assert summary.tail_size == pytest.approx(weights[~below].sum(), rel=1e-3)
    zeros, debts = summary.survey.body[-2:]
    assert (zeros.share, debts.share) == pytest.approx(
        (np.average(wealth == 0, weights=weights), np.average(wealth < 0, weights=weights)), rel=1e-4
    )


def test_implicates_are_one_household_and_neighbours_are_not(tmp_path):
    wealth, weights = households(1000)
    once = fitted(tmp_path, {"wealth": wealth, "weight": weights}).summary
    noise = np.random.default_rng(1).normal(1, 1e-4, 5000)
    rows = {"wealth": wealth.repeat(5) * noise, "weight": weights.repeat(5) / 5, "id": np.arange(5000) // 5}
    five = fitted(tmp_path, rows, clusters="id").summary
    assert (five.n, five.survey.households, five.survey.size) == (once.n, 1000, once.survey.size)
    assert five.survey.effective[:6] == pytest.approx(once.survey.effective[:6], rel=0.02)
    assert five.design_effect == pytest.approx(once.design_effect, rel=0.1)
    areas = fitted(tmp_path, {"wealth": wealth, "weight": weights, "id": np.arange(1000) // 5}, clusters="id").summary
    assert (areas.survey.households, areas.survey.clusters) == (1000, 200)


def test_strata_come_from_a_column(tmp_path):
    wealth, weights = households()
    listed = wealth * np.random.default_rng(2).lognormal(0, 1, wealth.size) > 1e6
    rows = {"wealth": wealth, "weight": weights, "frame": np.where(listed, "list", "area")}
    strata = with_pilot(study_of(), fitted(tmp_path, rows, strata="frame")).recruitment.strata
    for stratum in strata:
        members = listed == (stratum.name == "list")
        rich = members & (wealth >= 5e5)
        own = (
            weights[members].sum(),
            weights[rich].sum() / weights[members].sum(),
            np.average(wealth, weights=weights * rich),
        )
        assert (stratum.size, stratum.tail_share, stratum.tail_mean) == pytest.approx(own, rel=5e-3)
    assert len(strata) == 2
    with pytest.raises(InputError, match="weights that add up"):
        with_pilot(study_of(), fitted(tmp_path, rows | {"weight": weights / weights.mean()}, strata="frame"))


def test_only_a_zero_or_a_debt_that_the_body_lacks_is_left_out(tmp_path):
    wealth, weights = households(500)
    weights[lost := int(wealth.argmin())] = 0
    assert [item.row for item in fitted(tmp_path, {"wealth": wealth, "weight": weights}).left_out] == [lost + 2]
    assert len(fit(wealth, scale=5e5, resamples=0).left_out) == np.count_nonzero(wealth <= 0)


def test_the_population_is_stated_for_either_meaning_of_an_implicates_weight(tmp_path):
    rows = {"wealth": households(500)[0].repeat(5), "weight": np.full(2500, 2000), "id": np.arange(2500) // 5}
    text = how_read(fitted(tmp_path, rows, clusters="id"))
    assert "2,500 rows are 500" in text and "a population of 5,000,000" in text and "it is 1,000,000" in text


def test_the_clusters_shift_is_the_error_of_their_common_part():
    rng, areas = np.random.default_rng(5), np.arange(20_000) // 10
    scores = 0.5 * rng.standard_normal(2000)[areas] + 0.75**0.5 * rng.standard_normal(areas.size)
    survey = fit(np.exp(scores), clusters=areas, scale=3, resamples=0).summary.survey
    assert survey.shift**2 == pytest.approx(0.25 * 9 / 20_000, rel=0.1)  # Kish's ρ(m − 1)/n


def test_a_share_of_all_is_the_same_from_any_threshold_and_only_full_ones_are_offered(tmp_path):
    wealth, weights = households()
    study = with_pilot(first_study("wealth"), fitted(tmp_path, {"wealth": wealth, "weight": weights}))
    highest = [fit for fit in study.pilot.thresholds if fit.model == "pareto"][-1]
    moved = with_fit(study, highest)
    assert today(moved, moved.goals[0]).own == pytest.approx(today(study, study.goals[0]).own, abs=0.002)
    assert highest.n < 25 <= min(fit.n for fit in threshold_choices(study).fits)
