"""Which inputs move the result most, each moved on its own."""

import math
from dataclasses import dataclass

import numpy as np

from planner.base.arrays import floats
from planner.base.figure import Axis, Boxes, Figure, Mark, Rule, axis_around
from planner.base.formatting import stated_percent
from planner.base.progress import Progress, in_stages, no_progress
from planner.base.tabular import Cell, ResultTable, show_cell
from planner.sensitivity.outcomes import INVALID, Outcome, Outcomes, results_of
from planner.sensitivity.sweep_views import blank_axis
from planner.sensitivity.variable import Variable
from planner.sensitivity.variables import RECRUITMENT, is_foreign, variables_of
from planner.study.design import Design

MOVE = 0.2
MOST_BARS = 12
_LONGEST_BAR = 2.5  # times the third longest; a longer one is cut, so that it does not flatten the rest
_HALF_BAR = 0.32  # of a row's height
METHOD = (
    f"Each input is moved down and up, on its own, by about {stated_percent(MOVE)} of its distance to the nearer end "
    "of its range, or to a test's null value: a mean of 2 goes to 1.6 and 2.4, and an assurance of 90% to 88% and "
    "92%. A move that would make the study invalid is halved until it does not."
)


@dataclass(frozen=True)
class Swing:
    variable: Variable
    values: tuple[float, float]  # moved down, and up
    outcomes: tuple[Outcome, Outcome]
    size: float  # infinite if a move gains or loses the answer


@dataclass(frozen=True)
class Ranking:
    result: str  # its label
    present: Outcome
    swings: tuple[Swing, ...]  # the largest first


def rank_inputs(design: Design, result: str = "n", progress: Progress = no_progress) -> Ranking:
    outcomes = Outcomes(design, result)
    variables = [
        variable
        for variable in variables_of(design)
        if not variable.is_alias
        and (result != "n" or variable.part != RECRUITMENT)
        and not is_foreign(variable, design)
    ]
    swings = [swing_of(outcomes, variable, share) for variable, share in in_stages(variables, progress)]
    swings = [swing for swing in swings if swing.values[0] != swing.values[1]]
    swings = [swing for swing in swings if swing.size] or swings
    return Ranking(results_of(design)[result], outcomes.at(()), tuple(sorted(swings, key=lambda swing: -swing.size)))


def swing_of(outcomes: Outcomes, variable: Variable, progress: Progress) -> Swing:
    (low, at_low), (high, at_high) = (_moved(outcomes, variable, side * MOVE, progress) for side in (-1, 1))
    return Swing(variable, (low, high), (at_low, at_high), _size(at_low, outcomes.at(()), at_high))


def _moved(outcomes: Outcomes, variable: Variable, share: float, progress: Progress) -> tuple[float, Outcome]:
    for halvings in range(12):
        value = variable.nudged(share / 2**halvings)
        if (outcome := outcomes.at(((variable, value),), progress)) != INVALID:
            return value, outcome
    return variable.value, outcomes.at(())


def _size(*outcomes: Outcome) -> float:
    numbers = [outcome for outcome in outcomes if not isinstance(outcome, str)]
    return 0.0 if not numbers else max(numbers) - min(numbers) if len(numbers) == len(outcomes) else math.inf


def _bar_label(swing: Swing, reach: tuple[float, float]) -> str:
    """An end that has no number, or whose bar is cut, is told in words."""

    def end(value: float, outcome: Outcome) -> str:
        is_drawn = not isinstance(outcome, str) and reach[0] <= outcome <= reach[1]
        return swing.variable.show(value) + ("" if is_drawn else f" ({show_cell(outcome)})")

    low, high = map(end, swing.values, swing.outcomes)
    return f"{swing.variable.label}, {low} to {high}"


def _reach(swings: tuple[Swing, ...], present: Outcome) -> tuple[float, float]:
    """The range that the bars may span. It goes by the third longest, since the two ends of one interval act alike."""
    if isinstance(present, str):
        return -math.inf, math.inf
    numbers = ([end for end in swing.outcomes if not isinstance(end, str)] for swing in swings)
    lengths = sorted((max(abs(end - present) for end in ends) for ends in numbers if ends), reverse=True)
    longest = _LONGEST_BAR * lengths[:3][-1] if len(lengths) > 1 else 0
    longest = max(longest, present)
    return present - longest, present + longest


def ranking_figure(ranking: Ranking) -> Figure:
    swings, present = ranking.swings[:MOST_BARS], ranking.present
    heights, reach = -np.arange(len(swings), dtype=float), _reach(swings, present)
    ticks = tuple((height, _bar_label(swing, reach)) for height, swing in zip(heights.tolist(), swings, strict=True))
    y = Axis("", 0.4 - len(swings), 0.6 + len(swings) / 10, named_ticks=ticks)
    title, caption = "What moves the answer most", f"The inputs, ranked by how far they move the answer. {METHOD}"
    if len(ranking.swings) > len(swings):
        title += f" (the first {len(swings)} of {len(ranking.swings)} inputs)"
    if isinstance(present, str):
        note = f"This study is {present}, so there is no answer to move. The table shows which moves give it one."
        return Figure(title, blank_axis(Axis(ranking.result, 0, 1)), y, (), caption, note)
    reached = floats([[np.nan if isinstance(end, str) else end for end in swing.outcomes] for swing in swings])
    reached = reached.reshape(-1, 2).clip(*reach)
    marks: list[Mark] = []
    shares_row = (reached - present).prod(axis=1) > 0  # both moves go the same way, so each bar gets half the row
    for side, label in enumerate(("Input moved down", "Input moved up")):
        known = np.isfinite(reached[:, side])
        ends, middle, halved = reached[known, side], heights[known], shares_row[known]
        bottom = np.where(halved & (side == 0), middle, middle - _HALF_BAR)
        top = np.where(halved & (side == 1), middle, middle + _HALF_BAR)
        marks.append(Boxes(np.minimum(ends, present), np.maximum(ends, present), bottom, top, label, side))
    marks.append(Rule(present, True, f"this study: {show_cell(present)}"))
    return Figure(title, axis_around(ranking.result, reached, floats([present])), y, tuple(marks), caption)


def ranking_table(ranking: Ranking) -> ResultTable:
    rows: list[tuple[Cell, ...]] = []
    for swing in ranking.swings:
        low, high = (swing.variable.show(value) for value in swing.values)
        rows.append((swing.variable.label, swing.variable.short(swing.variable.value), low, high, *swing.outcomes))
    name = ranking.result.removeprefix("Observations ").removesuffix(" in the first group")
    columns = ("Input", "Now", "Down to", "Up to", f"{name} if down", f"{name} if up")
    return ResultTable(f"{ranking.result} with each input moved", columns, tuple(rows))


def ranking_sentence(ranking: Ranking) -> str:
    if not ranking.swings or not ranking.swings[0].size:
        return "No input changes the answer when moved this little."
    top = ranking.swings[0]
    low, high = (top.variable.show(value) for value in top.values)
    at_low, at_high = (show_cell(outcome) for outcome in top.outcomes)
    change = f"As it goes from {low} to {high}, the answer goes from {at_low} to {at_high}."
    return f"“{top.variable.label}” matters most. {change}"
