"""How the answer moves with the few inputs that a reader would ask about, each named in plain words."""

from collections.abc import Iterator
from dataclasses import replace

from planner.base.errors import InputError
from planner.base.formatting import number, stated_percent
from planner.base.progress import Progress, in_stages, stage
from planner.base.tabular import Cell, ResultTable, show_cell
from planner.goals.goal import Goal
from planner.plan.plan import Plan
from planner.present.vocabulary import Vocabulary, heading_word, vocabulary
from planner.present.words.goals import measure
from planner.present.words.priors import LEVELS, parameter_name
from planner.report.goals import MOST_DRAWN
from planner.report.numbering import Item
from planner.report.text import sentences
from planner.sensitivity.outcomes import INVALID, Outcome, Outcomes, basis, main_result, results_of
from planner.sensitivity.ranking import MOVE, swing_of
from planner.sensitivity.scenarios import design_of
from planner.sensitivity.variable import Variable, room_to_move
from planner.sensitivity.variables import POPULATION, nulls_of, variables_of
from planner.study.design import Design

Row = tuple[Cell, ...]


def what_if(plan: Plan, progress: Progress) -> Iterator[Item]:
    whole, goal = plan.design, plan.goals[plan.binding].goal
    goals = whole.goals if len(whole.goals) <= MOST_DRAWN else (goal,)
    design = design_of(whole).changed(goals=goals, adopted=None)
    result, words = main_result(design), vocabulary(design)
    outcomes, name = Outcomes(design, result), results_of(design)[result]
    # A blend needs next to no data where the truth is known to be near its benchmark. It has a table of its own.
    problems = [problem for problem in map(design.problem, goals) if not problem.risk.analysis.benchmark]
    parameters = dict.fromkeys(problem.goal.parameter for problem in problems if problem.degree != 0)
    rows = [_true_value(design, parameter, result, stage(progress, 0, 0)) for parameter in parameters]
    for variable, share in in_stages([*_variables(design, goal, words)], progress):
        swing = swing_of(outcomes, variable, share)
        planned, *moved = (variable.short(value) for value in (variable.value, *swing.values))
        rows.append(_row(variable.label, planned, moved, *swing.outcomes))
    if not rows:
        return
    yield sentences(
        "Each input is moved on its own, and the study is planned again.",
        f"Only goal {plan.binding + 1} is considered." if len(goals) < len(whole.goals) else "",
        basis(whole),
    )
    title = f"{name} with one input moved. As planned: {show_cell(_rounded(outcomes.at(())))}"
    yield ResultTable(title, ("Input", "As planned", "If lower", "It takes", "If higher", "It takes"), tuple(rows))


def _rounded(outcome: Outcome) -> Outcome:
    return float(f"{outcome:.3g}") if isinstance(outcome, float) else outcome


def _row(label: str, planned: str, values: list[str], low: Outcome, high: Outcome) -> Row:
    return label, planned, values[0], _rounded(low), values[1], _rounded(high)


def _true_value(design: Design, parameter: str, result: str, progress: Progress) -> Row:
    """Were it known to lie at either end of the prior's central 90%, or to either side of an assumed value."""
    law, words = design.priors.of(parameter).law, vocabulary(design)
    low, middle, high = (law.quantile(level) for level in LEVELS)
    step = MOVE * room_to_move(middle, (0.0, *nulls_of(design, parameter)))
    ends = (middle - step, middle + step) if law.is_fixed else (low, high)
    found: list[Outcome] = []
    for end in ends:
        try:
            known = design.changed(priors=design.priors.changed(**{parameter: {"family": "fixed", "value": end}}))
            found.append(Outcomes(known, result).at((), progress))
        except InputError:
            found.append(INVALID)
    name = parameter_name(parameter, words)
    central = stated_percent(round(LEVELS[-1] - LEVELS[0], 9))
    label = heading_word(name) + ("" if law.is_fixed else f", known to be at an end of its {central} range")
    digits = 4 if law.is_fixed else 3
    planned = number(words.quoted(middle, parameter), digits) if law.is_fixed else "the prior"
    return _row(label, planned, [number(words.quoted(end, parameter), digits) for end in ends], *found)


def _variables(design: Design, goal: Goal, words: Vocabulary) -> Iterator[Variable]:
    of_goal, of_study = _goal_labels(goal, words), _study_labels(words)
    place = design.goals.index(goal)
    # A finite population is simulated afresh for each change to it, which would take most of the report's time.
    is_simulated = any(design.problem(each).risk.analysis.simulated_draws for each in design.goals)
    for variable in variables_of(design):
        key = str(variable.field[0])
        if variable.is_alias or (variable.part == POPULATION and is_simulated):
            continue
        if variable.part == ("goals", place) and key in of_goal:
            yield replace(variable, label=of_goal[key] + (f" of goal {place + 1}" if len(design.goals) > 1 else ""))
        elif len(variable.part) == 1 and key in of_study and (variable.value != 1 or key == "events_per_year"):
            yield replace(variable, label=of_study[key])


def _goal_labels(goal: Goal, words: Vocabulary) -> dict[str, str]:
    is_share = getattr(goal.TARGET, "UNIT", "") == "share"
    limit = "Power" if goal.is_test else "Chance of success" if goal.is_chance else measure(goal, words)
    return {
        "tolerance": "Relative margin",
        "margin": "Margin in points" if is_share else "Margin",
        "max_length": "Longest interval",
        "max_risk": heading_word(limit),
    }


def _study_labels(words: Vocabulary) -> dict[str, str]:
    return {
        "events_per_year": heading_word(f"{words.item}s a year"),
        "tail_share": f"Share of {words.member}s in the tail",
        "mean_below": f"Mean below {words.the_scale}, as a share of it",
        "cap": "Cap",
        "response_rate": "Response rate",
        "design_effect": "Design effect",
    }
