"""What a study states of its population is simulated as raw scipy.stats samples would give it."""

import math

import numpy as np
import pytest
from scipy import special, stats

from planner.check.collecting import Strata
from planner.check.conditions import Conditions
from planner.check.run import check
from planner.check.source import Source
from planner.check.trial import Trial
from planner.present.check.figures import departure_figure, stated_figure
from planner.present.check.pages import details, findings
from planner.present.check.tables import results_table
from tests.check.drawing import assert_same_law, populations_of
from tests.studies import fixed, study_of

INDEX, STUDIES = 1.5, 1000
GRID = np.linspace(0.3, 4, 3701)[:, None]
MISS = {"loss": "miss", "method": "ml", "criterion": "mean", "max_risk": 0.1, "scale_known": True}
FACTS = {"scale": 10, "events_per_year": 20, "tail_share": 0.05, "mean_below": 0.2}
EXPONENT = MISS | {"target": "index", "margin": 0.2}
TOP_SHARE = MISS | {"target": "top-share", "meaning": "population", "top": 0.01, "margin": 0.04}
LAYER = MISS | {"target": "layer", "attachment": 20, "cover": 50, "tolerance": 0.25}
CHOSEN = {"scale_known": False, "scale_chosen": True}
TWO_GROUPS = {"target": "two-group-test", "loss": "type-ii", "method": "exact", "alpha": 0.05, "max_risk": 0.2}
STRATA = {"strata": [{"size": 1_000_000, "tail_share": 0.01}, {"size": 50_000, "tail_share": 0.6}]}


def best(log_likelihoods):
    return GRID[log_likelihoods.argmax(axis=0), 0]


def capped(rng, n):
    values = stats.pareto(INDEX).rvs((STUDIES, n), rng)
    return (values < 4).sum(axis=1) / np.log(np.minimum(values, 4)).sum(axis=1)


def rounded(rng, n):
    steps = np.minimum(np.rint(2 * stats.pareto(INDEX).rvs((STUDIES, n), rng)), 400).astype(int)
    edges = np.append(np.maximum(np.arange(2, 401) / 2 - 0.25, 1), np.inf)
    frequencies = np.array([np.bincount(row, minlength=401)[2:] for row in steps])
    return best(np.log(-np.diff(edges**-GRID)) @ frequencies.T)


def counts(rng, n):
    logs = np.log(stats.zipf(INDEX + 1).rvs((STUDIES, n), rng)).mean(axis=1)
    return best(-(GRID + 1) * logs - np.log(special.zeta(GRID + 1)))


def magnitudes(rng, n):
    bins = np.floor(np.log10(stats.pareto(INDEX).rvs((STUDIES, n), rng)) / 0.2)
    return np.log10(1 + 1 / bins.mean(axis=1)) / 0.2


def bounded(rng, n):
    logs = np.log(stats.truncpareto(INDEX, 10).rvs((STUDIES, n), rng)).mean(axis=1)
    return best(np.log(GRID / (1 - 10**-GRID)) - GRID * logs)


@pytest.mark.parametrize("n", [80, 400])
@pytest.mark.parametrize(
    ("facts", "fits"),
    [
        ({"scale": 10, "cap": 40}, capped),
        ({"scale": 10, "step": 5}, rounded),
        ({"scale": 1, "values": "counts"}, counts),
        ({"scale": 2, "values": "magnitudes", "step": 0.2}, magnitudes),
        ({"scale": 10, "model": "bounded", "upper": 100}, bounded),
    ],
)
def test_fits_have_the_law_of_fits_to_raw_samples(facts, fits, n):
    ours = populations_of(INDEX, STUDIES, **facts).draw(n, True).fitted.index
    assert_same_law(ours, fits(np.random.default_rng(2), n))


@pytest.mark.parametrize(
    "facts",
    [
        {"scale": 10, "step": 5, "cap": 42},
        {"scale": 10, "step": 0.01},
        {"scale": 3, "values": "counts", "cap": 20},
        {"scale": 1, "values": "counts"},
        {"scale": 2, "values": "magnitudes", "step": 0.1},
        {"scale": 10, "model": "bounded", "upper": 100},
        {"scale": 10, "model": "generalized", "local_index": 0.8, "cap": 500},
    ],
)
def test_a_billion_values_give_the_truth(facts):
    assert populations_of(INDEX, 4, **facts).draw(10**9, False).fitted.index == pytest.approx(INDEX, rel=5e-4)


def test_a_large_generalized_sample_has_the_law_of_its_raw_values():
    ours = populations_of(INDEX, STUDIES, model="generalized", local_index=0.8).draw(201, True).fitted
    raw = populations_of(INDEX, STUDIES, model="generalized", local_index=0.8).draw(200, True).fitted
    assert_same_law(ours.xi, raw.xi)
    assert_same_law(ours.log_excess_at(5.0), raw.log_excess_at(5.0))


def test_the_study_estimates_its_rate_and_share():
    rng, n = np.random.default_rng(3), 12
    found = populations_of(INDEX, STUDIES, **FACTS).draw(n, True).estimates(("events_per_year", "tail_share"))
    assert_same_law(found["events_per_year"], n / rng.exponential(1 / 20, (STUDIES, n)).sum(axis=1))
    seen = (rng.random((STUDIES, 900)) < 0.05).cumsum(axis=1)
    assert_same_law(found["tail_share"], n / (1 + (seen == n).argmax(axis=1)))
    thinned = populations_of(INDEX, 1, Conditions(top_response=0.1), **FACTS).draw(10**9, True)
    assert thinned.estimates(("events_per_year",))["events_per_year"] == pytest.approx(20 / 1.5, rel=1e-3)


@pytest.mark.parametrize("n", [20, 300])
def test_strata_are_weighted_by_their_shares(n):
    strata, rng = Strata((0.5, 0.5), (0.3, 1.5), (0.1, 0.9)), np.random.default_rng(4)
    means = [np.log(stats.pareto(INDEX).rvs((3000, round(n * part)), rng)).mean(axis=1) for part in (0.3, 1.5)]
    samples = populations_of(INDEX, 3000, strata=strata, **FACTS).draw(n, True)
    assert_same_law(samples.fitted.index, 2 / sum(means))
    error = samples.estimates(("tail_share",))["tail_share"].std() / 0.05
    assert error == pytest.approx(math.sqrt((0.25 * 0.9 / 0.3 + 0.25 * 0.1 / 1.5) / n), rel=0.06)


@pytest.mark.parametrize("n", [100, 500])
def test_a_finite_population_is_judged_by_what_it_holds(n):
    values = stats.pareto(2).rvs((4000, 500), np.random.default_rng(5))
    truth = np.sort(values)[:, -50:].sum(axis=1) / values.sum(axis=1)
    misses = np.abs(0.1 ** (1 - np.log(values[:, :n]).mean(axis=1)) / truth - 1) > 0.1
    goal = MISS | {"target": "top-share", "top": 0.1, "tolerance": 0.1}
    study = study_of(goal, population={"tail_size": 500})
    losses = Trial.of(study, study.goals[0], Conditions(), n).losses(
        np.full(1, 2.0), 4000, Source(np.random.default_rng(6))
    )
    assert losses.mean() == pytest.approx(misses.mean(), abs=0.03) and misses.mean() > 0.05


@pytest.mark.parametrize(
    ("goal", "facts", "rest"),
    [
        (LAYER, {"model": "generalized", "cap": 100, "step": 1}, {}),
        (LAYER | {"method": "bayes"}, {"cap": 100}, {"analysis": {"family": "gamma", "shape": 40, "rate": 20}}),
        (TOP_SHARE, {"tail_size": 20_000}, {}),
        (TOP_SHARE, {"tail_size": 40_000}, {"recruitment": STRATA}),
        (EXPONENT | {"loss": "length", "method": "wald", "max_risk": 0.4}, {"values": "counts"}, {}),
        (EXPONENT | CHOSEN | {"margin": 0.4}, {"values": "counts"}, {}),
        (EXPONENT | CHOSEN | {"margin": 0.4}, {"model": "bounded", "upper": 300}, {}),
        (LAYER | CHOSEN | {"tolerance": 0.5}, {"step": 2, "cap": 200}, {}),
        (TWO_GROUPS | {"alternative": "two-sided", "second_n": 400}, {}, {"ratio": fixed(1.4)}),
        (TWO_GROUPS | {"alternative": "two-sided"}, {"cap": 50}, {"ratio": fixed(1.4)}),
        (TWO_GROUPS | {"alternative": "equivalent", "within": 1.3}, {}, {"ratio": fixed(1.05)}),
    ],
)
def test_whole_studies_bear_the_plan_out(brief, goal, facts, rest):
    prior = {"family": "gamma", "mean": 1.7, "variance": 0.03}
    found = check(study_of(goal, index=prior, population=FACTS | facts, field="claims", **rest), effort="quick")
    assert found.outcome == "agrees" and found.goals[0].criterion.se < 0.25 * goal["max_risk"]
    figures = stated_figure(found, 0), departure_figure(found, 0)
    table = results_table(found.plan, found.record, [0])
    texts = [*(line.text for line in findings(found, 0)), *details(found, 0), *(figure.title for figure in figures)]
    assert not {"risk", "loss", "limit"} & set(" ".join([*texts, table.aligned()]).lower().split())


def test_a_departure_that_the_population_states_is_not_added_again(brief):
    study = study_of(EXPONENT, index=fixed(2), population={"scale": 10, "cap": 50})
    found = check(study, capping=True, cap=2, effort="quick")
    assert len(found.goals[0].effects) == 1 and "Not added" in findings(found, 0)[-1].text
