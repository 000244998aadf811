"""Whole studies that estimate something: raw values in, an estimate and the truth out.

`goal` and `facts` are the plain tables of a study file. Nothing here comes from the planner.
"""

import math

import numpy as np
from scipy import optimize, stats

from tests.whole_study import laws
from tests.whole_study.laws import total

BODY_PLACES = (np.arange(10_000) + 0.5) / 10_000


def estimate_and_truth(rng, study, parameter, n):
    goal, facts = study["goals"][0], facts_of(study)
    if goal["target"] == "scale":
        return (parameter * rng.random((len(parameter), n)) ** (-1 / goal["index"])).min(
            axis=1, keepdims=True
        ), parameter
    law = true_law(facts, parameter)
    is_finite = "tail_size" in facts
    units = draw(rng, facts, law, facts["tail_size"] if is_finite else n)
    truth = census_value(goal, facts, units) if is_finite else value(goal, facts, law)
    seen = facts if goal.get("rate_known") else facts | estimated_facts(rng, goal, facts, len(parameter), n)
    if goal["method"] == "sample":
        beyond = np.broadcast_to(exceedance(goal, seen), parameter.shape)[:, 0]
        return np.array(
            [[np.quantile(row[:n], max(1 - part, 0))] for row, part in zip(units, beyond, strict=True)]
        ), truth
    return value(goal, seen, fit(rng, study, units[:, :n], law)), truth


def interval_length(rng, study, index, n):
    goal, facts = study["goals"][0], facts_of(study)
    law = true_law(facts, index)
    estimate = fit(rng, study, draw(rng, facts, law, n), law).index
    ends = (1 - goal["confidence"]) / 2, (1 + goal["confidence"]) / 2
    if goal["method"] == "wald":
        return estimate * np.ptp(stats.norm.ppf(ends)) / np.sqrt(n)
    return estimate * np.ptp(stats.chi2.ppf(ends, 2 * (n - (not goal["scale_known"])))) / (2 * n)


def facts_of(study):
    own = {
        key: fact for key, fact in study["goals"][0].items() if key in ("events_per_year", "tail_share", "mean_below")
    }
    return {"scale": 1.0, "model": "pareto", "values": "amounts", "cap": np.inf} | study.get("population", {}) | own


def true_law(facts, index):
    scale = facts["scale"]
    if facts["model"] == "bounded":
        return laws.Bounded(scale, index, facts["upper"])
    return laws.Generalized(scale, 1 / index, scale / facts.get("local_index", index))


def draw(rng, facts, law, n):
    """The values as the study would write them down, but for a cap."""
    if facts["values"] == "counts":
        return laws.draw_counts(rng, law.index, facts["scale"], n)
    beyond, step = 1 - rng.random((len(law.index), n)), facts.get("step")
    if facts["values"] == "magnitudes":
        return np.round((facts["scale"] - step / 2 - np.log10(beyond) / law.index) / step) * step
    return np.round(law.quantile(beyond) / step) * step if step else law.quantile(beyond)


def fit(rng, study, values, law):
    goal, facts = study["goals"][0], facts_of(study)
    scale, step, n = facts["scale"], facts.get("step"), values.shape[1]
    if facts["values"] == "counts":
        return laws.fit_counts(values, scale)
    if facts["values"] == "magnitudes":
        return laws.pareto(1.0, np.log10(1 + step / (total(values) / n - scale)) / step)
    if step:
        return laws.fit_rounded(values, scale, step)
    if goal.get("scale_chosen"):
        return fit_with_chosen_scale(rng, values, law)
    if not goal["scale_known"]:
        scale = values.min(axis=1, keepdims=True)
    if facts["model"] == "generalized":
        return laws.fit_generalized(values, scale, facts["cap"])
    if facts["model"] == "bounded":
        return laws.fit_bounded(values, scale, facts["upper"])
    if goal["method"] == "ml" or goal["loss"] in ("length", "too-long"):
        return laws.fit_pareto(values, scale, facts["cap"])
    events = total(values < facts["cap"]) - (not goal["scale_known"])
    exposure = total(np.log(np.minimum(values, facts["cap"]) / scale))
    if goal["method"] == "bayes":
        benchmark = study["priors"]["analysis"]
        return laws.pareto(scale, (benchmark["shape"] + events) / (benchmark["rate"] + exposure))
    return laws.pareto(scale, (events - {"unbiased": 1, "min-mse": 2}[goal["method"]]) / exposure)


def fit_with_chosen_scale(rng, tail, law):
    """The study also sees a body of as many values, spread evenly below the scale, and is not told where it ends."""
    values = np.hstack([law.scale * rng.uniform(0.2, 1, tail.shape), tail])
    scale = laws.scale_by_least_distance(values)
    kept = total(values >= scale)
    index = kept / total(np.log(np.maximum(values / scale, 1)))
    # The same fit, stated from where it expects as many values as the true tail has, to which the rate refers.
    return laws.pareto(scale * (kept / tail.shape[1]) ** (1 / index), index)


def estimated_facts(rng, goal, facts, studies, n):
    """Collection stops at the n-th tail value."""
    seen = {}
    if "events_per_year" in facts:
        seen["events_per_year"] = n / total(rng.exponential(1 / facts["events_per_year"], (studies, n)))
    if "tail_share" in facts:
        others = rng.negative_binomial(n, facts["tail_share"], studies)
        seen["tail_share"] = n / (n + others[:, None])
        if facts.get("mean_below"):
            body = body_at(facts, rng.random(others.sum(), np.float32))
            seen["mean_below"] = (np.add.reduceat(body, others.cumsum() - others) / others)[:, None]
            if goal["target"] == "gini":
                seen["smaller_below"] = np.vstack(
                    [smaller_of_two(part) for part in np.split(body, others.cumsum()[:-1])]
                )
    return seen


def body_at(facts, places):
    """Below the scale, the quantiles follow the exponential curve from 0 to 1 that has the stated mean."""
    curvature = optimize.brentq(lambda c: 1 / c - 1 / np.expm1(c) - facts["mean_below"], 1e-3, 100)
    return np.expm1(curvature * places) / math.expm1(curvature)


def smaller_of_two(values):
    return np.sort(values) @ np.arange(2 * values.size - 1, 0, -2, values.dtype) / values.size**2


def exceedance(goal, facts):
    """The share of the tail that lies beyond the goal's level, or in its top group."""
    if goal["meaning"] == "return-period":
        return 1 / (goal["return_period"] * facts["events_per_year"])
    share = goal["top"] if goal["target"] == "top-share" else 1 - goal["probability"]
    return share / facts["tail_share"] if goal["meaning"] == "population" else share


def body_per_tail_unit(goal, facts):
    if goal["meaning"] != "population":
        return 0
    return (1 / facts["tail_share"] - 1) * facts["mean_below"] * facts["scale"]


def smaller_over_mean(goal, facts, smaller, mean):
    """The mean of the smaller of two units over that of one, given both for the tail."""
    if goal["meaning"] != "population":
        return smaller / mean
    share, below, scale = facts["tail_share"], facts["mean_below"], facts["scale"]
    in_body = facts["smaller_below"] if "smaller_below" in facts else smaller_of_two(body_at(facts, BODY_PLACES))
    pairs = share**2 * smaller + scale * (1 - share) * (2 * share * below + (1 - share) * in_body)
    return pairs / (share * mean + scale * (1 - share) * below)


def value(goal, facts, law):
    """A share or a Gini index is 1 where the mean is infinite."""
    target = goal["target"]
    if target == "index":
        return law.index
    if target == "layer":
        return facts["events_per_year"] * law.area(goal["attachment"], goal["attachment"] + goal.get("cover", np.inf))
    mean = law.scale + law.area(law.scale)
    if target == "gini":
        return np.where(np.isfinite(mean), 1 - smaller_over_mean(goal, facts, law.mean_of_smaller(), mean), 1)
    beyond = exceedance(goal, facts)
    level = law.quantile(beyond)
    if target == "quantile":
        return level
    shortfall = level + law.area(level) / beyond
    if target == "shortfall":
        return shortfall
    assert target == "top-share", f"No whole study estimates the target {target}. Add it here."
    with np.errstate(invalid="ignore"):
        return np.where(np.isfinite(mean), beyond * shortfall / (mean + body_per_tail_unit(goal, facts)), 1)


def census_value(goal, facts, units):
    """What each finite population happens to have."""
    ordered, size = np.sort(units, axis=1), units.shape[1]
    if goal["target"] == "gini":
        return total(ordered * (2 * np.arange(size) + 1 - size)) / (size * total(ordered))
    top = ordered[:, -round(exceedance(goal, facts) * size) :]
    if goal["target"] == "top-share":
        return total(top) / (total(ordered) + size * body_per_tail_unit(goal, facts))
    return {"quantile": top[:, :1], "shortfall": total(top) / top.shape[1]}[goal["target"]]


def lacks_a_mean(study, index):
    """Such a population is never a success for a target that rests on the mean."""
    goal = study["goals"][0]
    unlimited = goal["target"] == "layer" and "cover" not in goal
    needs_mean = unlimited or goal["target"] in ("gini", "top-share", "shortfall")
    return (index <= 1) & (needs_mean and facts_of(study)["model"] != "bounded")
