"""The tail that a study keeps of its pilot, against the law that its plan assumes."""

import math

import numpy as np

from planner.base.arrays import Floats, floats
from planner.base.figure import Figure, Line, Mark, Points, axis_around
from planner.models.catalogue import MODEL_LABELS
from planner.models.law import TailLaw
from planner.models.population import Population
from planner.pilot.summary import PilotSummary
from planner.present.vocabulary import vocabulary
from planner.study.design import Design
from planner.study.refitting import place_in_profile


def pilot_tail_figure(design: Design, reach: float = 0.0) -> Figure | None:
    """The saved profile against the law that the plan assumes, drawn to at least the hazard `reach`."""
    pilot, place, words = design.pilot, place_in_profile(design), vocabulary(design)
    if pilot is None or place is None:
        return None
    start, is_log = pilot.profile[place], design.population.values != "magnitudes"
    amounts, shares = floats([(point.threshold, point.share / start.share) for point in pilot.profile]).T
    marks: list[Mark] = [Points(amounts, shares, "The pilot", 7)]
    hazards = np.linspace(0, max(-math.log(shares[-1]), reach) + 0.2, 60)
    fitted = amounts[place : place + 1]
    if law := _fitted_law(pilot, place, design.population):
        fitted = _amounts(design, start.threshold, law, hazards)
        marks.append(Line(fitted, np.exp(-hazards), f"{MODEL_LABELS[design.population.model]} fit", 1))
    label = "Magnitude" if not is_log else f"Value ({words.unit})" if words.unit else "Value"
    x = axis_around(label, amounts, fitted, log=is_log)
    y = axis_around("Share of the tail above", shares, np.exp(-hazards), log=True)
    caption = "The share of the pilot's tail at or above each value, and the law that the plan assumes. "
    caption += "The study does not keep the few largest values, so they are not drawn."
    return Figure("The pilot's tail and its fit", x, y, tuple(marks), caption)


def _fitted_law(pilot: PilotSummary, place: int, population: Population) -> TailLaw | None:
    """The population's model as it was fitted from that point of the profile up."""
    fit = pilot.profile[place].fit(population.model)
    if fit is None or fit.index is None:
        return None
    return population.changed(local_index=fit.local_index).tail_model.at(fit.index)


def _amounts(design: Design, scale: float, law: TailLaw, hazards: Floats) -> Floats:
    population, excesses = design.population, np.minimum(law.excess_at(hazards), 300)
    if population.values == "magnitudes":
        return floats(scale + excesses / math.log(10))
    return floats(scale * np.exp(excesses) + 0.5 * (population.values == "counts"))
