import numpy as np
import pytest
from scipy import stats

from planner.models.generalized import Generalized
from planner.pilot.inference.law_fit import fit_law
from planner.pilot.scripting import fit
from planner.pilot.summary.fitted_law import kept_parameters
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.plan.today import today
from planner.present.pilot.today import today_sentences, today_table
from planner.study.file import parse_study, study_text
from planner.study.from_pilot import with_pilot
from tests.pilot.tails import SCALE, observed_tail, pareto
from tests.plan.treaty import LAYER, ONE_IN_200, treaty


def summary_of(values, years, model):
    """Made without the pilot's pipeline, which is too slow to repeat hundreds of times."""

    n, index = values.size, 1 / np.log(values / SCALE).mean()
    fields = {"values": n, "n": n, "scale": SCALE, "scale_rule": "given", "low": 0, "high": 9, "model": model}
    fields |= {"index": index, "se": index / n**0.5, "events_per_year": n / years, "rate_basis": n}
    if model == "generalized":
        fields |= kept_parameters(fit_law(Generalized(), observed_tail(values, SCALE)))
    return PilotSummary.parse(fields)


@pytest.mark.parametrize(("model", "sigma", "years"), [("pareto", 5, 2), ("pareto", 5, 30), ("generalized", 8, 10)])
def test_the_intervals_cover_with_the_rate_estimated_too(model, sigma, years):
    rng, law, rate = np.random.default_rng(0), stats.genpareto(0.5, SCALE, sigma), 10
    truths = law.isf(1 / (200 * rate)), rate * law.sf(np.arange(50.05, 100, 0.1)).sum() * 0.1
    study, covered = treaty(ONE_IN_200, LAYER), []
    for _ in range(300):
        pilot = summary_of(law.rvs(rng.poisson(rate * years), random_state=rng), years, model)
        population = study.population.changed(events_per_year=pilot.events_per_year, model=model, shape="exact")
        found = [today(study.changed(pilot=pilot, population=population), goal) for goal in study.goals]
        covered.append([now.low < truth < now.high for now, truth in zip(found, truths, strict=True)])
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_a_reopened_study_gives_the_estimates_beside_the_burning_cost_and_the_largest_claim():
    values = pareto(np.random.default_rng(1), 200)
    result = fit(values, dates=2015 + np.arange(200) % 10, scale=SCALE, resamples=0)
    study = with_pilot(treaty(ONE_IN_200, LAYER), result).with_value(("population", "shape"), "exact")
    study = parse_study(study_text(study))
    loss, layer = (today(study, goal) for goal in study.goals)
    assert loss.estimate == pytest.approx(SCALE * (200 * 20) ** np.log(values / SCALE).mean())
    assert layer.own == pytest.approx(np.clip(values - 50, 0, 50).sum() / 10, rel=0.005)
    assert "single claim" in today_sentences(study, 0)[-1] and "burning cost" in today_sentences(study, 1)[1]
    assert f"about {float(f'{values.max():.2g}'):,.0f}" in today_sentences(study, 0)[1]
    assert [len(row) for row in today_table(study).rows] == [5, 5]

    row = next(row for row in study.pilot.thresholds if row.threshold > SCALE and row.model == "generalized")
    facts = {"scale": row.threshold, "model": row.model, "events_per_year": row.events_per_year}
    moved = today(study.changed(population=study.population.changed(**facts)), study.goals[0])
    law = stats.genpareto(*stats.genpareto.fit(values[values >= row.threshold], floc=row.threshold))
    assert (moved.n, moved.estimate) == pytest.approx((row.n, law.isf(1 / (200 * row.n / 10))), rel=0.005)
    assert today_sentences(study.changed(population=study.population.changed(scale=5)), 0) == []
    assert today_table(treaty(LAYER)) is None


def test_unlimited_cover_has_no_upper_limit_while_the_mean_is_in_doubt():
    study = treaty(LAYER | {"cover": None}).with_value(("population", "shape"), "exact")
    study = study.changed(pilot=summary_of(pareto(np.random.default_rng(2), 30, 1.2), 3, "pareto").changed(index=1.2))
    assert "no limit" in today_sentences(study, 0)[0]
    assert "no mean" in today_sentences(study.changed(pilot=study.pilot.changed(index=0.9)), 0)[0]
