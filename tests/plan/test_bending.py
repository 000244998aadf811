"""The parts of a plan whose tail may bend, each against plain arithmetic on raw values."""

import json

import numpy as np
import pytest
from scipy import integrate, stats

from planner.analyses.simulated.ladder import Ladder
from planner.api import (
    Study,
    analyse,
    answer,
    check,
    fit,
    make_plan,
    parse_study,
    risk_distribution,
    save_study,
    sweep,
    with_pilot,
)
from planner.cli.main import main
from planner.models.bending.piecewise import Piecewise
from planner.models.bending.shapes import KNOTS, NO_EVIDENCE, Evidence, SlopeBand, plausible_shapes
from planner.models.bending.spliced import Ranked, Spliced
from planner.models.pareto import Pareto
from planner.plan.doubt import chance_if_bent
from planner.plan.precision import as_stated_at, reached
from planner.present.pilot.tail_figure import pilot_tail_figure
from planner.report.assumptions import main_assumption
from planner.study.file import study_text
from tests.studies import fixed, study_of

BELIEF = {"family": "gamma", "shape": 150, "rate": 93.75}
MISS = {"method": "ml", "loss": "miss", "scale_known": True, "criterion": "mean", "max_risk": 0.1}
Q99 = MISS | {"target": "quantile", "probability": 0.99, "tolerance": 0.2}
LAYER = MISS | {"target": "layer", "attachment": 50, "cover": 50, "tolerance": 0.25}
SHARE = MISS | {"target": "top-share", "meaning": "population", "top": 0.01, "margin": 0.03}
FACTS = {"scale": 10, "events_per_year": 10, "tail_share": 0.05, "mean_below": 0.2, "shape": "bending"}


def bending(goal, index=BELIEF, population=None, **rest):
    return study_of(goal, index=index, population=FACTS | (population or {}), **rest)


def size(*goals, **keys):
    return make_plan(bending(*goals, **keys)).n


def test_a_piecewise_law_agrees_with_quadrature():
    law = Piecewise(np.array([0, 1, 2.5]), np.array([[0.9], [1.2], [0.4]]))

    def value(hazard):
        return np.exp(np.interp(hazard, [0, 1, 2.5, 102.5], [0, 0.9, 2.7, 42.7]))

    def integral(function, start=0.0):
        return integrate.quad(lambda h: function(h) * np.exp(-h), start, 80, points=[1, 2.5], limit=200)[0]

    assert np.exp(law.log_excess_at(1.7)) == pytest.approx(value(1.7)) and law.cum_hazard(1.74) == pytest.approx(1.7)
    assert np.exp(law.log_mean_beyond(0.5) - 0.5) == pytest.approx(integral(value, 0.5))
    assert np.exp(law.log_layer_mean(np.log(2), np.log(20))) == pytest.approx(
        integral(lambda h: np.clip(value(h) - 2, 0, 18)), rel=1e-5
    )
    assert law.gini() == pytest.approx(1 - integral(lambda h: 2 * np.exp(-h) * value(h)) / integral(value))
    assert 1 / law.index == pytest.approx(integral(lambda h: np.log(value(h))))


@pytest.mark.parametrize("k", [0, 40])
def test_a_spliced_sample_is_its_values_with_hills_fit_to_the_largest(k):
    x = np.sort(1 + np.random.default_rng(0).pareto(2.2, 400))[::-1]
    law = Spliced(Ranked(np.arange(1.0, 402), np.append(np.log(x), 0)[:, None]), np.array([k]))
    xi = np.log(x[:k] / x[k]).mean() if k else 0.5
    far = x[k] * (k / 4) ** xi if k else np.quantile(x, 0.99)
    assert np.exp(law.log_excess_at(np.log(100))) == pytest.approx(far, rel=0.002)
    assert np.exp(law.log_excess_at(np.log(4))) == pytest.approx(np.quantile(x, 0.75), rel=1e-4)
    # The fitted part as very many values, each of a small weight.
    hazards = np.arange(0.0005, 40, 0.001)
    values, weights = (
        np.append(x[k:], x[k] * np.exp(xi * hazards)),
        np.append(np.ones(400 - k), k * np.exp(-hazards) / 1e3),
    )
    assert np.exp(law.log_mean_beyond(0.0)) == pytest.approx(weights @ values / 400, rel=1e-4)
    assert np.exp(law.log_layer_mean(np.log(2), np.log(6))) == pytest.approx(
        weights @ np.clip(values - 2, 0, 4) / 400, rel=1e-4
    )
    order = np.argsort(values)
    below = weights[order].cumsum() - weights[order] / 2
    assert law.gini() == pytest.approx((weights * values)[order] @ (2 * below / 400 - 1) / (weights @ values), rel=1e-4)


def test_the_ladder_has_the_laws_of_raw_order_statistics():
    ladder, n = Ladder(4000), 700
    ranks, hazards = ladder.ranks(n), ladder.hazards(n)
    for row in (0, 9, -2):
        assert stats.kstest(np.exp(-hazards[row]), stats.beta(ranks[row], n + 1 - ranks[row]).cdf).pvalue > 0.005
    xi = Spliced(Ranked(ranks, hazards), np.array([-1])).xi
    assert (xi.mean(), xi.std()) == pytest.approx((1, n**-0.5), abs=0.002)


def test_a_huge_sample_on_the_ladder_finds_its_law():
    ladder, law = Ladder(8), Pareto(2.5)
    sample = Spliced(Ranked(ladder.ranks(10**9), law.log_excess_at(ladder.hazards(10**9))), np.array([0]))
    for figure in ("log_excess_at", 3.0), ("log_mean_beyond", 3.0), ("log_layer_mean", 1.0, 1.3), ("gini",):
        found, true = (getattr(each, figure[0])(*figure[1:]) for each in (sample, law))
        assert found == pytest.approx(float(true), abs=0.001)


def test_shapes_follow_their_prior_and_then_the_data():
    logs = np.log(plausible_shapes(NO_EVIDENCE, 4000).slopes)
    steps = logs[1] - logs[0]
    assert np.mean(steps == 0) == pytest.approx(0.2, abs=0.001)
    assert (steps[steps != 0].mean(), steps[steps != 0].std()) == pytest.approx((-0.07, 0.2), abs=0.015)
    assert (logs - logs[0]).max() == pytest.approx(np.log(1.3))
    slopes = 0.9 * 0.85 ** np.arange(6)
    bands = tuple(SlopeBand(KNOTS[j], KNOTS[j + 1], slopes[j], 20_000 / 2**j) for j in range(6))
    assert np.median(plausible_shapes(Evidence(bands), 1000).slopes[:6], axis=1) == pytest.approx(slopes, rel=0.02)


@pytest.mark.parametrize(("goal", "n", "within"), [(Q99, 1607, 0.2), (LAYER, 977, 0.2), (SHARE, 3580, 0.4)])
def test_sizes_agree_with_an_independent_trial_of_the_same_recipe(goal, n, within):
    item = make_plan(bending(goal)).goals[0]
    assert item.solution.n == pytest.approx(n, rel=within) and item.fit_top < 30
    assert item.n_if_exact == size(goal, population={"shape": "exact"}) < item.solution.n


def test_the_size_moves_smoothly_and_the_risk_meets_its_limit_just_there():
    sizes = sweep(
        bending(Q99, {"family": "gamma", "mean": 1.6, "sd": 0.1}), {"priors.index.mean": np.arange(1.5, 1.7, 0.02)}
    )
    assert (np.abs(np.diff(np.log(sizes)) + 0.025) < 0.02).all()
    study = bending(LAYER)
    n = make_plan(study).n
    assert (
        risk_distribution(study, n).mean == pytest.approx(0.1, abs=0.001)
        and n == make_plan(parse_study(study_text(study))).n
    )
    assert study.problem(study.goals[0]).summary(n - 1) > 0.1


def test_every_form_of_prior_keeps_its_effect():
    experts = {"family": "mixture", "parts": [fixed(1.3), fixed(2.0)]}
    assert size(Q99, fixed(2.0)) < size(Q99, experts) < size(Q99, fixed(1.3))
    stated = {"family": "gamma", "terms": "top-share", "meaning": "population", "top": 0.01, "low": 0.18, "high": 0.3}
    values = make_plan(bending(SHARE, stated | {"probability": 0.9})).goals[0].problem.values
    assert np.quantile(values, [0.05, 0.95]) == pytest.approx([0.18, 0.3], abs=0.002)


def test_a_cap_or_rounding_costs_and_a_finite_population_saves():
    plain = size(Q99)
    assert size(Q99, population={"tail_size": 3000}) < plain < size(Q99, population={"cap": 100})
    assert size(Q99, population={"step": 0.1}) == pytest.approx(plain, rel=0.01)
    assert size(Q99 | {"scale_known": False, "scale_chosen": True}) == plain
    capped = answer(bending(Q99, population={"cap": 12}))
    assert capped.headline == "No sample size meets this goal" and "would reach only a factor of" in capped.sentence


def test_a_wide_margin_is_a_factor_under_either_shape():
    far = Q99 | {"probability": 0.999}
    assert "is estimated to within a factor of" in answer(bending(far, given={"n": 100})).sentence
    exact = bending(far, fixed(1.5), {"shape": "exact"})
    factor = 1 + reached(as_stated_at(exact.problem(exact.goals[0]), 40), 40)
    errors = np.log(1000) / 1.5 * (np.random.default_rng(0).standard_exponential((20_000, 40)).mean(axis=1) - 1)
    assert np.mean(np.abs(errors) < np.log(factor)) == pytest.approx(0.9, abs=0.007)


def test_an_exact_plan_of_a_field_says_so_and_gives_its_chance_if_the_tail_bends():
    study = bending(Q99, population={"shape": "exact"}, field="claims")
    plan, rng = make_plan(study), np.random.default_rng(0)
    laws = study.belief(study.priors.index).populations(1000)
    fitted = laws.log_excess_at(rng.standard_exponential((plan.n, 1000))).mean(axis=0) * np.log(100)
    hits = np.mean(np.abs(np.expm1(fitted - laws.log_excess_at(np.log(100)))) < 0.2)
    assert chance_if_bent(study, plan.goals[0].problem, plan.n) == pytest.approx(hits, abs=0.06) and hits < 0.6
    assert answer(study).sentence.startswith("If the tail is exactly Pareto: a 90% chance")
    assert answer(study.changed(field="general")).shape == ""


@pytest.mark.parametrize(
    ("population", "goal"),
    [
        ({"model": "generalized", "local_index": 1.2}, Q99),
        ({"model": "bounded", "upper": 1000}, LAYER),
        ({"cap": 80}, Q99),
        ({"values": "counts"}, Q99),
        ({"shape": "bending"}, LAYER | {"method": "bayes"}),
    ],
)
def test_every_exact_model_and_the_blend_have_a_chance_if_the_tail_bends(population, goal):
    document = {"field": "claims", "priors": {"index": BELIEF, "analysis": BELIEF}, "goals": [goal]}
    study = Study.parse(document | {"population": FACTS | {"shape": "exact"} | population})
    plan = make_plan(study)
    assert 0.15 < chance_if_bent(study, plan.goals[0].problem, plan.n) < 0.88 and plan.goals[0].fit_top is None
    assert answer(study).sentence.startswith("If the tail is exactly") and "If it bends" in answer(study).shape


def test_a_bounded_gini_index_under_a_vague_prior_is_a_number():
    gini = MISS | {"target": "gini", "margin": 0.05}
    study = bending(gini, {"family": "gamma", "mean": 1, "sd": 1}, {"model": "bounded", "upper": 1000})
    assert make_plan(study).n and 0 < risk_distribution(study, 50).mean < 1 and "–" not in answer(study).sentence


def test_today_lies_beside_the_datas_own_value_where_a_pareto_fit_is_far_off():
    values = 500 + 1500 * np.random.default_rng(1).pareto(2.5, 6000)
    goals = Q99, Q99 | {"probability": 0.99999}, MISS | {"target": "top-share", "top": 0.01, "margin": 0.03}
    study = parse_study(study_text(with_pilot(study_of(*goals), fit(values, scale=500, resamples=0))))
    near, far, share = (item.today for item in make_plan(study).goals)
    assert (near.estimate, near.own) == pytest.approx([np.quantile(values, 0.99)] * 2, rel=0.06)
    assert far.own is None and far.low < 500 + 1500 * (1e5 ** (1 / 2.5) - 1) < far.high
    assert share.own == pytest.approx(np.sort(values)[-60:].sum() / values.sum(), abs=0.001)
    assert not any(f"{value:.6g}" in study_text(study) for value in np.sort(values)[-300:])


def test_a_whole_population_whose_tail_starts_at_its_smallest_value_gives_its_share():
    values = 10 * (1 + np.random.default_rng(2).pareto(2, 300))
    study = with_pilot(
        bending(SHARE, population={"events_per_year": None}),
        fit(values, scale="min", whole_population=True, resamples=0),
    )
    assert study.population.tail_share == 1 and make_plan(study).n


@pytest.mark.parametrize("criterion", ["mean", "quantile"])
def test_the_check_agrees_and_finds_what_a_departure_does(criterion):
    result = check(bending(Q99 | {"criterion": criterion}), effort="quick", capping=criterion == "mean", cap=8)
    (item,) = result.goals
    assert item.verdict == "agrees" and item.criterion.value == pytest.approx(0.1, abs=0.035)
    assert criterion != "mean" or (item.effects[-1].mean.value > 0.5 and result.outcome == "bias")


def test_values_that_heap_at_round_amounts_do_not_flatten_the_tail():
    values = 10 * (1 + np.random.default_rng(3).pareto(1.8, 2000))
    heaped = np.where(np.abs(values - 50) < 20, 50 + np.arange(2000) % 7 / 100, values)
    now = (
        make_plan(with_pilot(study_of(Q99), fit(heaped, scale=10, cap="none", counts=False, resamples=0)))
        .goals[0]
        .today
    )
    assert now.low < np.quantile(heaped, 0.99) < now.high


@pytest.mark.parametrize("goal", [Q99, Q99 | {"probability": 0.9995}, LAYER])
def test_the_planned_analysis_is_run_as_planned(goal):
    values = 10 * (1 + np.random.default_rng(5).pareto(1.6, 1900))
    study, x = bending(goal), np.sort(values)[::-1]
    (found,) = analyse(study, fit(np.append(values, [3, 7]), dates=1925 + np.arange(1902) % 95, scale=20, resamples=0))
    k = found.fit_top
    assert (found.n, k) == (1900, make_plan(study).goals[0].fit_top_at(1900))
    if goal is LAYER:
        assert k == 0 and found.estimate == pytest.approx(np.clip(x - 50, 0, 50).sum() / 95, rel=1e-3)
    elif k > (beyond := 1900 * (1 - goal["probability"])):
        assert found.estimate == pytest.approx(x[k] * (k / beyond) ** np.log(x[:k] / x[k]).mean())
    else:
        assert found.estimate == pytest.approx(np.quantile(x, goal["probability"]), rel=1e-3)


def test_the_command_runs_the_analysis_of_either_shape(tmp_path, capsys):
    values = np.round(10 * (1 + np.random.default_rng(6).pareto(1.6, 3000)), 4)
    (tmp_path / "claims.txt").write_text("\n".join(map(str, values)))
    for shape, expected in ("bending", np.quantile(values, 0.99)), ("exact", 10 * 100 ** np.log(values / 10).mean()):
        save_study(bending(Q99, population={"shape": shape}), tmp_path / "plan.toml")
        assert main(["analyse", str(tmp_path / "plan.toml"), str(tmp_path / "claims.txt"), "--json"]) == 0
        (found,) = json.loads(capsys.readouterr().out)["goals"]
        assert found["estimate"] == pytest.approx(expected, rel=0.002) and "3,000" in found["sentence"]


def test_the_pilots_plot_has_the_plausible_tails_and_the_target():
    values = 500 + 1500 * np.random.default_rng(1).pareto(2.5, 600)
    study = with_pilot(study_of(Q99 | {"probability": 0.9999}), fit(values, scale=500, resamples=0))
    marks, now = {mark.label: mark for mark in pilot_tail_figure(study).marks}, make_plan(study).goals[0].today
    assert marks["Target"].x.tolist() == [now.low, now.high] and marks["Target"].y == pytest.approx(1e-4)
    band = marks["Plausible tails"]
    assert np.interp(now.high, band.x, band.high) == pytest.approx(1e-4, rel=0.15)


def test_an_automatic_threshold_comes_down_to_hold_the_layer():
    values = np.append(np.linspace(20, 200, 600), 200 * (1 + np.random.default_rng(7).pareto(2, 300)))
    result = fit(values, dates=2001 + np.arange(900) % 10, resamples=100)
    study = with_pilot(
        bending(LAYER | {"attachment": 150}, population={"tail_share": None, "mean_below": None}), result
    )
    assert study.population.scale <= 150 < result.scale and make_plan(study).n
    assert study.population.events_per_year == pytest.approx(np.mean(values >= study.population.scale) * 90, rel=1e-3)


def test_an_index_of_a_tail_that_may_bend_is_not_said_to_assume_a_law():
    goal = MISS | {"target": "index", "margin": 0.1}
    assert "whether or not the tail bends" in main_assumption(make_plan(bending(goal)))
    exact = bending(goal).with_value(("population", "shape"), "exact")
    assert main_assumption(make_plan(exact)).startswith("The plan assumes a Pareto")
