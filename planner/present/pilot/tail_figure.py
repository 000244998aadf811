"""A pilot's tail against what the plan makes of it: the law that it assumes, or the tails that it finds plausible."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import Band, Figure, Line, Mark, Points, Rule, axis_around
from planner.models.bending.piecewise import Piecewise
from planner.models.bending.shapes import plausible_shapes
from planner.models.catalogue import MODEL_LABELS
from planner.models.law import TailLaw
from planner.models.population import Population
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.plan.today import today
from planner.present.vocabulary import vocabulary
from planner.study.design import Design
from planner.study.refitting import place_in_profile
from planner.targets.target import Tail

_DRAWS, _MOST_TARGETS = 1024, 4


def pilot_tail_figure(design: Design) -> Figure | None:
    """The saved profile against the law that the plan assumes."""
    pilot, place, words = design.pilot, place_in_profile(design), vocabulary(design)
    if pilot is None or place is None:
        return None
    start, is_log = pilot.profile[place], design.population.values != "magnitudes"
    amounts, shares = floats([(point.threshold, point.share / start.share) for point in pilot.profile]).T
    marks: list[Mark] = [Points(amounts, shares, "The data", 7)]
    hazards = np.linspace(0, 0.2 - math.log(shares[-1]), 60)
    fitted = amounts[place : place + 1]
    if law := _fitted_law(pilot, place, design.population):
        fitted = _amounts(design, start.threshold, law, hazards)
        marks.append(Line(fitted, np.exp(-hazards), f"{MODEL_LABELS[design.population.model]} fit", 1))
    label = "Magnitude" if not is_log else f"Value ({words.unit})" if words.unit else "Value"
    x = axis_around(label, amounts, fitted, log=is_log)
    y = axis_around("Share of the tail above", shares, np.exp(-hazards), log=True)
    caption = "The share of the data's tail at or above each value, and the law that the plan assumes. "
    caption += "The study does not keep the few largest values, so they are not drawn."
    return with_plausible_tails(Figure("The data's tail and its fit", x, y, tuple(marks), caption), design)


def with_plausible_tails(figure: Figure, design: Design, tail_share: float = 1.0) -> Figure:
    """A plot of the share above each value, with a band and the goals' targets if the design's tail may bend.

    The plot gives the design's own tail that share.
    """
    halvings, population = design.halvings, design.population
    if halvings is None or not population.may_bend or population.values == "magnitudes":
        return figure
    laws, start = plausible_shapes(halvings.evidence, _DRAWS), halvings.scale - 0.5 * (population.values == "counts")
    targets = [*_targets(design, laws, start, tail_share)]
    right = max([figure.x.high, *(1.3 * float(mark.x.max()) for mark in targets)])
    bottom = min([figure.y.low, *(float(mark.y.min()) / 3 for mark in targets)])
    excesses = np.linspace(0, math.log(right / start), 60)
    hazards = np.quantile(laws.cum_hazard(excesses[:, None]), [0.975, 0.025], axis=1)
    low, high = np.maximum(tail_share * np.exp(-hazards), bottom / 10)
    band = Band(start * np.exp(excesses), low, high, "Plausible tails", 5)
    return replace(
        figure,
        x=replace(figure.x, high=right),
        y=replace(figure.y, low=bottom),
        marks=(band, *figure.marks, *targets, *map(_pointer, targets)),
        caption=f"{figure.caption} The band holds 95% of the tails that the data leave plausible.",
    )


def _pointer(target: Line) -> Rule:
    """A well-known target is too short to be seen among the values."""
    is_level = target.y[0] == target.y[-1]
    return Rule(float(target.y[0] if is_level else target.x[0]), not is_level, colour=target.colour)


def _targets(design: Design, laws: Piecewise, start: float, tail_share: float) -> Iterator[Line]:
    """A layer lies along the tail. Any other target lies across it, at its level."""
    label = "Target"
    for goal in design.goals[:_MOST_TARGETS]:
        target, tail = goal.quantity, Tail.of(design.risk_function(goal).population, laws)
        if target is not None and (span := target.span):
            amounts = np.geomspace(span[0], span[1] if span[1] < np.inf else 10 * span[0], 8)
            hazards = np.median(laws.cum_hazard(np.log(amounts / start)[:, None]), axis=1).clip(max=25)
        elif target is not None and (hazard := float(target.hazard(tail))) > 0:
            now = today(design, goal) if target.IS_LOG_LINEAR else None
            ends = np.exp(np.quantile(laws.log_excess_at(hazard), [0.025, 0.975]).clip(max=200)) * start
            amounts, hazards = floats([now.low, now.high] if now else ends), np.full(2, hazard)
        else:
            continue
        yield Line(amounts, tail_share * np.exp(-hazards), label, 3)
        label = ""


def _fitted_law(pilot: PilotSummary, place: int, population: Population) -> TailLaw | None:
    """The population's model as it was fitted from that point of the profile up."""
    fit = pilot.profile[place].fit(population.model)
    if fit is None or fit.index is None:
        return None
    return population.changed(local_index=fit.local_index).tail_model.at(fit.index)


def _amounts(design: Design, scale: float, law: TailLaw, hazards: Floats) -> Floats:
    population, excesses = design.population, np.minimum(law.log_excess_at(hazards), 300)
    if population.values == "magnitudes":
        return floats(scale + excesses / math.log(10))
    return floats(scale * np.exp(excesses) + 0.5 * (population.values == "counts"))
