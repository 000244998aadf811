"""The promise where the tail is not Pareto: raw values, analysed in plain NumPy as the plan says."""

import numpy as np
import pytest
from scipy import special

from planner.api import Study, make_plan
from planner.pilot.pipeline import run_pilot
from planner.pilot.settings import PilotSettings
from planner.study.from_pilot import with_pilot
from planner.table.sample import Sample
from tests.whole_study.simulation import TIMES

# Each gives the value that a share p of the tail passes, over the scale.
LAWS = {
    "Burr": lambda p: (p / 2) ** (-1 / 2) / (2**0.5 - 1) - 1 / (2**0.5 - 1),
    "lognormal": lambda p: np.exp(1.2 * (special.ndtri(0.3) - special.ndtri(0.3 * p))),
    "Student": lambda p: special.stdtrit(3, p / 10) / special.stdtrit(3, 0.1),
    "Weibull": lambda p: (1 - np.log(p) / 1.5) ** 1.6,
    "two slopes": lambda p: np.where(p > 0.1, p**-0.4, 10**0.4 * (10 * p) ** -0.5),
}
SHARES = np.exp(-np.arange(0.001, 18, 0.002))
WEIGHTS = SHARES / SHARES.sum()
RATE = 20


def goals_for(law):
    attachment = float(law(np.array(0.04)))
    return {
        "quantile": {"target": "quantile", "probability": 0.99, "tolerance": 0.25},
        "layer": {"target": "layer", "attachment": attachment, "cover": attachment, "tolerance": 0.3},
        "top share": {"target": "top-share", "top": 0.05, "margin": 0.08},
    }


def truth(goal, law):
    values = law(SHARES)
    if goal.target == "layer":
        return RATE * WEIGHTS @ np.clip(values - goal.attachment, 0, goal.cover)
    return (
        law(np.array(0.01)) if goal.target == "quantile" else (WEIGHTS * (SHARES < 0.05)) @ values / (WEIGHTS @ values)
    )


def estimates(rng, goal, law, n, k, studies):
    """The values as they are, but for the largest k, which are replaced by their Pareto fit above the next."""
    x = np.hstack([law(np.sort(rng.random((studies, n)))), np.ones((studies, 1))])
    start, rest = x[:, k], x[:, k:-1]
    xi = np.log(x[:, :k] / x[:, k : k + 1]).mean(axis=1) if k else np.full(studies, 0.5)
    if goal.target == "quantile":
        return start * (k / (0.01 * n)) ** xi if k > 0.01 * n else np.quantile(x[:, :-1], 0.99, axis=1)
    if goal.target == "layer":
        low, high = (np.maximum(end / start, 1) for end in (goal.attachment, goal.attachment + goal.cover))
        fitted = np.clip(start - goal.attachment, 0, goal.cover) + start * (
            high ** (1 - 1 / xi) - low ** (1 - 1 / xi)
        ) / (1 - 1 / xi)
        return (
            (np.clip(rest - goal.attachment, 0, goal.cover).sum(axis=1) + k * fitted)
            * RATE
            / rng.gamma(n, size=studies)
        )
    top, mass = round(0.05 * n), k * start / np.maximum(1 - xi, 1e-9)
    held = mass * (top / k) ** np.maximum(1 - xi, 0) if k > top else mass + rest[:, : top - k].sum(axis=1)
    return held / (mass + rest.sum(axis=1))


def study_of(law, name, criterion, pilot, rng):
    """Without a pilot, the prior has the right idea of the index that a Pareto fit finds."""
    index = 1 / (WEIGHTS @ np.log(law(SHARES)))
    goal = goals_for(law)[name] | {
        "method": "ml",
        "loss": "miss",
        "max_risk": 0.1,
        "criterion": criterion,
        "assurance": 0.8,
    }
    population = {"scale": 1, "events_per_year": RATE, "shape": "bending"}
    prior = {"family": "gamma", "mean": index, "sd": index / 12}
    study = Study.parse({"population": population, "priors": {"index": prior}, "goals": [goal]})
    if not pilot:
        return study
    sample = Sample(law(rng.random(pilot)), np.arange(pilot) + 1)
    result = run_pilot(PilotSettings.parse({"scale": 1, "resamples": 0}), data=sample)
    return with_pilot(study, result, {"events_per_year": RATE})


def outcomes(name, criterion, pilot, studies):
    """For each law and pilot: the share of studies that hit, and whether today's interval held the truth."""
    rng, found = np.random.default_rng(pilot), []
    for law in [*LAWS.values()] * TIMES * (3 if pilot else 1):
        item = make_plan(study_of(law, name, criterion, pilot, rng)).goals[0]
        true, n = truth(item.goal, law), item.solution.n
        errors = estimates(rng, item.goal, law, n, item.fit_top, max(min(studies, 400_000 // n), 20)) - true
        hits = np.mean(np.abs(errors) <= (item.goal.margin or item.goal.tolerance * true))
        found.append((hits, not pilot or item.today.low <= true <= item.today.high))
    print(f"\n{name}, {criterion}, pilot of {pilot}:", np.round(found, 2).T, end=" ")
    return np.transpose(found)


@pytest.mark.parametrize("pilot", [0, 300])
@pytest.mark.parametrize("name", ["quantile", "layer", "top share"])
def test_about_nine_studies_in_ten_hit(name, pilot):
    hits, covered = outcomes(name, "mean", pilot, 80 if pilot else 300)
    # With no pilot the promise is an average over all real tails, of which these five are no fair sample.
    assert (0.86 if pilot else 0.8) < hits.mean() < 0.97 and covered.mean() >= 0.8


@pytest.mark.parametrize("pilot", [0, 300])
def test_an_assurance_holds_for_most_laws(pilot):
    hits = outcomes("quantile", "quantile", pilot, 200)[0]
    assert np.mean(hits > 0.87) > 0.7 and hits.mean() < 0.99
