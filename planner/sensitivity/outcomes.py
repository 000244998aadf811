"""What a design needs with some of its inputs varied."""

import math
from typing import Any

from planner.base.errors import InputError, KeyPath
from planner.base.formatting import capitalised, listing
from planner.base.progress import Progress, no_progress
from planner.goals.assembly import assemble
from planner.goals.risk_function import RiskFunction
from planner.plan.recruiting import collection_for
from planner.present.vocabulary import vocabulary
from planner.present.words.collection import approached, has_response
from planner.sensitivity.variable import Setting, varied
from planner.sensitivity.variables import POPULATION, RECRUITMENT, variables_of
from planner.solver.solve import Solution, joint_solution, solve_goal
from planner.study.design import Design
from planner.study.recruitment import Recruitment, recruitment_in_force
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
    """The invitations, years or cost that n takes."""
    how = recruitment_in_force(design)
    assert how is not None
    collection = collection_for(design, how, n)
    amount: float = getattr(collection, result)
    return UNREACHABLE if collection.shortage else amount if math.isfinite(amount) else PAST_LIMIT


class Outcomes:
    """Each part is rebuilt, and each goal solved, once for each setting of the variables that bear on it."""

    def __init__(self, design: Design, result: str) -> None:
        self._design, self._result = design, result
        self._paths = [(("goals", place), ("priors", goal.parameter)) for place, goal in enumerate(design.goals)]
        self._risks: dict[tuple[int, Settings], RiskFunction] = {}
        self._of_parts: dict[Settings, Outcomes] = {}
        self._parts: dict[tuple[KeyPath, Settings], Any] = {}
        self._solutions: dict[tuple[int, Settings, Settings], Solution] = {}
        self._efforts: dict[tuple[object, ...], Outcome] = {}
        self.fault = ""  # why the first invalid setting was invalid

    def at(self, settings: Settings, progress: Progress = no_progress) -> Outcome:
        by_part: dict[KeyPath, Settings] = {}
        for item in settings:
            by_part[item[0].part] = (*by_part.get(item[0].part, ()), item)
        try:
            for path in (POPULATION, RECRUITMENT):
                if path in by_part and (path == POPULATION or self._design.risks_rest_on_recruitment):
                    return self._with_part(path, by_part.pop(path), sum(by_part.values(), ()), progress)
            solutions = [
                self._solution(place, by_part.get(goal, ()), by_part.get(prior, ()), progress)
                for place, (goal, prior) in enumerate(self._paths)
            ]
            if RECRUITMENT in by_part:
                self._part(RECRUITMENT, by_part[RECRUITMENT])
        except InputError as error:
            self.fault = self.fault or self._explained(error, settings)
            return INVALID
        joint = joint_solution(solutions)
        if joint.n is None:
            return word_for(joint)
        return joint.n if self._result == "n" else self._effort(joint.n, by_part)

    def _with_part(self, path: KeyPath, own: Settings, others: Settings, progress: Progress) -> Outcome:
        """A part that every risk rests on gets outcomes of its own."""
        if own not in self._of_parts:
            self._of_parts[own] = Outcomes(self._design.with_value(path, self._part(path, own)), self._result)
        outcome = self._of_parts[own].at(others, progress)
        self.fault = self.fault or self._of_parts[own].fault
        return outcome

    def _part(self, path: KeyPath, own: Settings) -> Any:
        part = self._parts.get((path, own))
        if part is None:
            part = varied(self._part(path, ()), own) if own else self._design.value_at(path) or Recruitment()
            self._parts[path, own] = part
        return part

    def _solution(self, place: int, of_goal: Settings, of_prior: Settings, progress: Progress) -> Solution:
        solution = self._solutions.get((place, of_goal, of_prior))
        if solution is None:
            goal_path, prior_path = self._paths[place]
            goal = self._part(goal_path, of_goal)
            of_risk = place, tuple(item for item in of_goal if item[0].field[0] not in ("max_risk", "assurance"))
            if of_risk not in self._risks:
                self._risks[of_risk] = assemble(goal, self._design.context)
            problem = self._design.problem(goal, self._risks[of_risk], self._part(prior_path, of_prior))
            solution = self._solutions[place, of_goal, of_prior] = solve_goal(problem, progress)
        return solution

    def _effort(self, n: int, by_part: dict[KeyPath, Settings]) -> Outcome:
        key = n, *[own for path, own in by_part.items() if path[0] != "priors"]
        if key not in self._efforts:
            design = self._design
            if len(key) > 1:  # the parts are valid, and no number in them bears on the design's own checks
                goals = tuple(self._part(path, by_part.get(path, ())) for path, _ in self._paths)
                how = self._part(RECRUITMENT, by_part.get(RECRUITMENT, ()))
                design = design.model_copy(update={"goals": goals, "recruitment": how})
            self._efforts[key] = effort(design, n, self._result)
        return self._efforts[key]

    def _explained(self, error: InputError, settings: Settings) -> str:
        where = listing([f"“{variable.label}” at {variable.show(value)}" for variable, value in settings])
        if not error.path or error.message[:1].isupper():
            return f"With {where}: {error.message}"
        # The model blames one of its keys, which need not be one that was varied.
        moving = [variable for variable, _ in settings]
        owners = {(variable.part, variable.expert) for variable in moving}
        beside = [
            variable
            for variable in (*moving, *variables_of(self._design))
            if (variable.part, variable.expert) in owners
        ]
        blamed = next((variable.kind.label for variable in beside if variable.field == error.path), error.path[0])
        return f"With {where}, “{blamed}” {error.message}"
