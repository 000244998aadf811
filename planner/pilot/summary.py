"""What a study keeps of its pilot: the fit's results and the file's name, never rows or their labels."""

from typing import Annotated

from planner.base.inputs import Choice, Count, Flag, Number, Share, Text
from planner.base.schema import Items, Model

SCALE_RULES = {"auto": "Chosen by Kolmogorov–Smirnov distance", "min": "The smallest value", "given": "Given"}
_FACTOR = Number("Variance factor", "How many times the variance of the textbook estimator.", low=1, closed="[")


class PilotSummary(Model):
    file: Annotated[str, Text("File", "The name of the pilot file, without its folder.", 300)] = ""
    values: Annotated[int, Count("Values", "Positive numbers taken from the column.")]
    n: Annotated[int, Count("Tail observations", "Values at or above the scale.")]
    scale: Annotated[float, Number("Scale η", "Where the Pareto tail starts.")]
    scale_rule: Annotated[str, Choice("Scale rule", "How the scale was set.", SCALE_RULES)]
    index: Annotated[float, Number("Index θ", "The maximum-likelihood estimate.")]
    se: Annotated[float, Number("Standard error", "The headline standard error of the index.")]
    low: Annotated[float, Number("Lower limit", "Of the headline 95% interval.", closed="[")]
    high: Annotated[float, Number("Upper limit", "Of the headline 95% interval.")]
    verdict: Annotated[str, Text("Verdict", "Whether the tail looks Pareto, in plain words.", 2000)] = ""
    trust: Annotated[float, Share("Trust in the pilot", "The share of its information that the prior keeps.", "]")] = 1
    history: Items[Annotated[float, Number("Estimate", "One group's index, in the groups' order.")]] = ()
    scale_choice_factor: Annotated[float, _FACTOR] = 1.0
    count_factor: Annotated[float, _FACTOR] = 1.0
    cap_factor: Annotated[float, _FACTOR] = 1.0
    design_effect: Annotated[float, _FACTOR] = 1.0
    allow_for_scale_choice: Annotated[
        bool,
        Flag(
            "Allow for choosing the scale from the data",
            "The pilot's scale was chosen automatically, which made its index less precise. "
            "The planned study will pay the same price unless its scale is fixed in advance.",
        ),
    ] = True
