"""A power law and its rival, in words and as a picture of how little they differ."""

import math

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import NEUTRAL, Axis, Band, Figure, Line
from planner.base.formatting import capitalised, number, percent, stated, stated_percent
from planner.models.rivals.laws import Lognormal
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.risk.problem import Problem
from planner.targets.rival import RivalHypothesis

_LEAST_SHOWN = 1e-3


def rival_name(target: RivalHypothesis, words: Vocabulary = GENERAL) -> str:
    if target.rival != Lognormal.KEY:
        value = words.show_amount(target.cutoff_at, None) if target.cutoff_at else None
        return f"a power law with a cut-off at {value or f'{stated(target.cutoff)} times {words.the_scale}'}"
    if target.mu is not None and target.sigma is not None:
        return f"a lognormal with μ = {stated(target.mu)} and σ = {stated(target.sigma)}"
    if target.top < 1e-4:
        return f"the far tail (1 in {number(float(f'{1 / target.top:.2g}'))}) of a lognormal"
    return f"the top {stated_percent(target.top)} of a lognormal"


def own_parameters_sentence(problem: Problem, words: Vocabulary) -> str:
    """The rival as a paper would quote it, at the prior's median. Empty where that adds nothing."""
    target, population = problem.risk.target, problem.risk.population
    if not isinstance(target, RivalHypothesis) or population.scale is None or population.values == "magnitudes":
        return ""
    index = float(problem.prior.quantile(0.5))
    own, law = target.own_parameters(population, index), target.law(population)
    if "cutoff_at" in own:
        rate, before = number(1 / own["cutoff_at"]), words.show_index(float(law.steepness(index)))
        return f"That cut-off is exp(−λx) with λ = {rate}, on a power law of {words.index} {before}."
    if target.by_own_parameters:
        return ""
    mu, sigma = map(stated, own.values())
    return f"At {words.index} {words.show_index(index)}, that lognormal has μ = {mu} and σ = {sigma}."


def rival_figure(problem: Problem, n: int | None, words: Vocabulary = GENERAL) -> Figure | None:
    """The rival at the prior's median beside the power law that would be fitted to it; None for other goals."""
    target, population = problem.risk.target, problem.risk.population
    if not isinstance(target, RivalHypothesis):
        return None
    rival, scale = target.law(population), None if population.values == "magnitudes" else population.scale
    steepness = rival.steepness(floats([problem.prior.quantile(0.5)]))
    fitted = rival.recorded.fitted_index(rival.chances(steepness))
    excesses, power_law, shares = rival.survivals(steepness, fitted)
    gap = percent(float(np.abs(shares - power_law).max()), 2).replace("%", " points")
    least = 0.5 / n if n and n > 50 else 0.01 if n else _LEAST_SHOWN
    # The plot ends a little after the rival has left its foot.
    last = min(1.2 * excesses[(shares < least).argmax()], excesses[(power_law < least).argmax()], 200.0)
    shown = slice(np.searchsorted(excesses, last) + 1)
    values, power_law = (scale or 1) * np.exp(excesses[shown]), power_law[shown]
    name = rival_name(target, words)
    lines = (
        Line(values, power_law, f"Best-fitting power law ({words.index} {words.show_index(fitted.item())})"),
        Line(values, shares[shown], capitalised(name), 1, "dashed"),
    )
    value, unit = capitalised(words.value), f" ({words.unit})" if words.unit else ""
    return Figure(
        f"The two laws differ by at most {gap}",
        Axis(f"{value}{unit}" if scale else f"{value} over {words.the_scale}", values[0], values[-1], log=True),
        Axis("Share at or above", least, 1.0, log=True, percent=True),
        (_scatter(values, power_law, n), *lines) if n else lines,
        f"The share of the tail that reaches each value under {name}, and under the power law that fits it best.",
    )


def _scatter(values: Floats, shares: Floats, n: int) -> Band:
    """Of a sample's share above each value, on the arcsine scale, where its variance is 1/4n."""
    angles = np.arcsin(np.sqrt(shares))
    low, high = (np.sin(np.clip(angles + side * 0.98 / math.sqrt(n), 0, math.pi / 2)) ** 2 for side in (-1, 1))
    return Band(values, np.maximum(low, 1e-300), high, f"95% scatter of {number(n)} values", NEUTRAL)
