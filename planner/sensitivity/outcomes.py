"""What a design needs with some of its inputs varied."""

import math

from planner.base.errors import InputError
from planner.base.formatting import capitalised, listing
from planner.base.progress import Progress, no_progress, stage
from planner.plan.recruiting import collection_at
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import approached, has_response
from planner.sensitivity.scenarios import design_of
from planner.sensitivity.variable import Setting, varied
from planner.sensitivity.variables import POPULATION, RECRUITMENT, variables_of
from planner.solver.solve import Solution, joint_solution, solve_goal
from planner.study.design import Design
from planner.study.recruitment import recruitment_in_force
from planner.study.sweep import RESULTS

# Where there is no number, a word says why.
Outcome = int | float | str
INVALID, UNREACHABLE, PAST_LIMIT = "invalid", "unreachable", "past the limit"
Settings = tuple[Setting, ...]


def results_of(design: Design) -> dict[str, str]:
    """The keys of RESULTS that the design has, with their labels."""
    how = recruitment_in_force(design)
    labels = dict(RESULTS)
    if any(goal.second_size(1) for goal in design.goals):
        labels["n"] += " in the first group"
    if how and not has_response(how):
        labels["invitations"] = capitalised(f"{approached(how, vocabulary(design))}s in all")
    if how and how.currency:
        labels["cost"] += f" ({how.currency})"
    keys = ["cost" if key == "budget" else key for key in design.givens]
    return {key: labels[key] for key in keys}


def main_result(design: Design) -> str:
    """What the headline counts."""
    return next((key for key in ("invitations", "years") if key in results_of(design)), "n")


def is_closed_form(design: Design) -> bool:
    """Whether a solve takes microseconds rather than milliseconds."""
    return all(design.problem(goal).is_instant for goal in design.goals)


def basis(design: Design) -> str:
    """A sentence on what sweeps and rankings leave aside, if the design has any of it."""
    aside = [*(["what is given"] if design.given else []), *(["the adopted size"] if design.adopted else [])]
    return f"These are the sizes that the formulas call for, leaving aside {listing(aside)}." if aside else ""


def word_for(solution: Solution) -> str:
    return PAST_LIMIT if solution.status == "beyond-limit" else UNREACHABLE


def effort(design: Design, n: int, result: str) -> Outcome:
    """What n takes, as one of RESULTS."""
    if result == "n" or (collection := collection_at(design, n)) is None:
        return n
    amount: float = getattr(collection, result)
    return UNREACHABLE if collection.shortage else amount if math.isfinite(amount) else PAST_LIMIT


class Outcomes:
    """Each goal is solved once for each setting of the variables that bear on it."""

    def __init__(self, design: Design, result: str) -> None:
        self._design, self._result = design_of(design).changed(given=None, adopted=None), result
        self._shared = (POPULATION, RECRUITMENT) if design.risks_rest_on_recruitment else (POPULATION,)
        self._solutions: dict[tuple[int, Settings], Solution] = {}
        self.fault = ""  # why the first invalid setting was invalid

    def at(self, settings: Settings, progress: Progress = no_progress) -> Outcome:
        """`progress` stays at 0, and serves to cancel."""
        try:
            design, waiting = varied(self._design, settings), stage(progress, 0, 0)
            joint = joint_solution([self._solution(design, at, settings, waiting) for at in range(len(design.goals))])
        except InputError as error:
            self.fault = self.fault or self._explained(error, settings)
            return INVALID
        return word_for(joint) if joint.n is None else effort(design, joint.n, self._result)

    def _solution(self, design: Design, place: int, settings: Settings, progress: Progress) -> Solution:
        goal = design.goals[place]
        parts = ("goals", place), ("priors", goal.parameter), *self._shared
        key = place, tuple(item for item in settings if item[0].part in parts)
        if key not in self._solutions:
            self._solutions[key] = solve_goal(design.problem(goal), progress)
        return self._solutions[key]

    def _explained(self, error: InputError, settings: Settings) -> str:
        where = listing([f"“{variable.label}” at {variable.show(value)}" for variable, value in settings])
        if not error.path or error.message[:1].isupper():
            return f"With {where}: {error.message}"
        # A model blames one of its keys, which need not be one that was varied.
        variables = (*(variable for variable, _ in settings), *variables_of(self._design))
        blamed = next((variable.kind.label for variable in variables if variable.path == error.path), error.path[-1])
        return f"With {where}, “{blamed}” {error.message}"
