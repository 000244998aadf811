import numpy as np
import pytest

from planner.base.errors import InputError
from planner.pilot.bootstrap import bootstrap
from planner.pilot.fit import fit_pilot
from planner.pilot.goodness import goodness_of_fit
from planner.pilot.history import fit_history
from planner.pilot.intervals import headline
from planner.pilot.options import FitOptions
from planner.pilot.prior import prior_from_history, prior_from_pilot
from planner.pilot.sentences import history_sentences
from planner.pilot.summary import PilotSummary
from planner.table.sample import Groups
from tests.pilot.samples import INDEX, draw_fit, fit_of, pareto, sample_of, zipf


def factors(summary):
    return summary.scale_choice_factor, summary.count_factor, summary.design_effect


def test_the_prior_carries_the_pilots_variance_over_the_trust():
    fit = draw_fit("plain", np.random.default_rng(0), 100)
    prior = prior_from_pilot(fit, None, goodness_of_fit(fit, 100), trust=0.25)
    assert (prior.mean, prior.mean**2 / prior.variance) == pytest.approx((fit.index, 25))
    assert factors(prior.summary) == (1, 1, 1)
    assert "Pareto" in prior.summary.verdict
    assert PilotSummary.parse(prior.summary.to_document()) == prior.summary
    with pytest.raises(InputError, match="Trust"):
        prior_from_pilot(fit, trust=0)


def test_an_automatic_scale_is_allowed_for_without_being_asked():
    fit = draw_fit("plain", np.random.default_rng(1), 300, "auto")
    prior = prior_from_pilot(fit)
    assert prior == prior_from_pilot(fit, bootstrap(fit))
    assert prior.summary.scale_choice_factor > 1.1
    assert prior.variance == pytest.approx(prior.summary.scale_choice_factor * fit.index**2 / fit.n)


def test_the_count_factor_is_the_discrete_estimators_variance_and_is_not_counted_twice():
    rng = np.random.default_rng(2)
    estimates = [fit_of(zipf(rng, 400, 1), 1.0).index for _ in range(400)]
    fit = fit_of(zipf(rng, 4000, 1))
    prior = prior_from_pilot(fit, bootstrap(fit, 200))
    assert fit_of(fit.rows.values, 1.0).count_factor == pytest.approx(np.var(estimates) * 400 / INDEX**2, rel=0.15)
    assert prior.variance == pytest.approx(np.prod(factors(prior.summary)) * fit.index**2 / fit.n)


def test_weights_go_to_the_design_effect_alone():
    weights = np.tile([1.0, 3.0], 100)
    fit = fit_of(pareto(np.random.default_rng(3), 200), 1.0, weights=weights)
    assert factors(prior_from_pilot(fit).summary) == pytest.approx((1, 1, 1.25))


def test_a_cap_costs_the_share_of_values_that_it_hides():
    values = pareto(np.random.default_rng(6), 400)
    cap = np.sort(values)[300]
    prior = prior_from_pilot(fit_of(np.minimum(values, cap), 1.0))
    assert prior.summary.cap_factor == 4 / 3
    assert prior.variance == pytest.approx(prior.summary.cap_factor * prior.mean**2 / 400)


def test_the_summary_has_the_95_percent_interval_whatever_was_shown():
    values = pareto(np.random.default_rng(4), 50)
    summary = prior_from_pilot(fit_pilot(sample_of(values), FitOptions(1.0, confidence=0.5))).summary
    assert (summary.low, summary.high) == headline(fit_of(values, 1.0)).interval


def test_history_gives_the_latest_estimate_and_the_variance_of_all_without_their_labels():
    years = pareto(np.random.default_rng(5), (3, 50))
    groups = Groups(("Acme", "Borg", "Cyan", "Lone"), np.append(np.repeat([0, 1, 2], 50), 3))
    history = fit_history(fit_of(np.append(years, 2.5), 1.0, groups=groups))
    estimates = 1 / np.log(years).mean(axis=1)
    prior = prior_from_history(history, trust=0.5)
    assert (prior.mean, prior.variance) == pytest.approx((estimates[-1], 2 * estimates.var(ddof=1)))
    assert prior.summary.history == pytest.approx(estimates)
    assert "Pareto" in prior.summary.verdict and not prior_from_history(history, 0).summary.verdict
    assert [name for name, _ in history.skipped] == ["Lone"]
    assert not any(name in str(prior.summary.to_document()) for name in groups.names)


def test_history_needs_two_groups_that_differ():
    with pytest.raises(InputError, match="at least 2 groups"):
        fit_history(fit_of([1.5, 2.5, 4], groups=Groups(("a",), np.zeros(3, np.intp))))
    with pytest.raises(InputError, match="same estimate"):
        prior_from_history(fit_history(fit_of([1.5, 2.5] * 2, groups=Groups(("a", "b"), np.array([0, 0, 1, 1])))))


def test_a_thin_latest_group_is_pointed_out():
    groups = Groups(("2019", "2020", "2021"), np.repeat([0, 1, 2], [100, 100, 3]))
    history = fit_history(fit_of(pareto(np.random.default_rng(7), 203), 1.0, groups=groups))
    assert "only 3 values" in history_sentences(history)[1]
