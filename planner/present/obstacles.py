"""Why a risk is infinite or a goal is out of reach, and what would reach it."""

import math

from planner.base.formatting import capitalised, count, percent, stated_percent
from planner.risk.problem import Problem
from planner.solver.solve import LARGEST_SIZE, Solution, has_infinite_mean


def explain_infinite(problem: Problem, n: int) -> str:
    goal = problem.goal
    if problem.textbook_size(n) < goal.least_size:
        fault = "the analysis cannot be done" if goal.reading.is_chance else f"the {goal.measure()} is infinite"
        return f"{fault}: this method needs at least {count(problem.study_size(goal.least_size), 'observation')}"
    return "the Bayes risk is infinite at every size, because the prior gives too much weight to an index near zero"


def explain_unmet(problem: Problem, solution: Solution) -> str:
    goal = problem.goal
    if has_infinite_mean(problem):
        return (
            f"{capitalised(explain_infinite(problem, LARGEST_SIZE))}. Ask for a stated assurance instead of an "
            "average, or use a prior with less weight there (a Gamma needs a shape above 2)."
        )
    ceiling = goal.ceiling(problem.law)
    if solution.status == "unreachable" and ceiling is not None:
        mass, condition = ceiling
        one_sided = getattr(goal, "alternative", "two-sided") != "two-sided"
        other = "test in the other direction or on both sides" if one_sided else "change the question"
        if mass < 1e-6 or problem.law.is_fixed:
            return f"The prior gives next to no chance that {condition}. Revise the prior, or {other}."
        on_average = goal.criterion == "mean"
        capped = f"expected {goal.measure()}" if on_average else "assurance"
        wanted = stated_percent(1 - goal.max_risk if on_average else goal.assurance)
        return (
            f"The prior gives a {percent(mass)} chance that {condition}. That is the ceiling on the {capped} at any "
            f"size, and you ask for {wanted}. Ask for less than {percent(mass)}, or {other}."
        )
    reached = problem.summary(LARGEST_SIZE)
    if math.isinf(reached):
        return "Even a billion observations, the most that can be planned, leave the risk too large. Narrow the prior."
    return (
        f"A billion observations, the most that can be planned, bring the {goal.measure()} only to "
        f"{goal.reading.show(reached)}. Loosen the limit beyond that, or narrow the prior."
    )
