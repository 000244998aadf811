"""Why a risk is infinite or a goal is out of reach, and what would reach it."""

from planner.base.formatting import capitalised, count, percent, stated_percent
from planner.plan.expected import expected
from planner.plan.precision import detectable
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.present.words.goals import measure
from planner.present.words.requirement import detectable_phrase, reached_width
from planner.present.words.targets import change_phrase, claim
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.solver.solve import LARGEST_SIZE, has_infinite_bayes_risk, is_above_ceiling, largest_size
from planner.study.design import Design
from planner.targets.change import Change
from planner.targets.hypotheses import Hypothesis, PointHypothesis, TwoGroupTest


def explain_infinite(problem: Problem, n: int) -> str:
    if problem.lacks_mean:
        return "the error cannot be planned for, because the prior mostly expects an infinite mean"
    if problem.effective_size(n) < problem.least_size:
        fault = f"the {measure(problem.goal)} is infinite" if problem.degree else "the analysis cannot be planned"
        return f"{fault}: this method needs at least {count(problem.study_size(problem.least_size), 'observation')}"
    return "the Bayes risk is infinite at every size, because the prior gives too much weight to an index near zero"


def explain_unmet(problem: Problem, words: Vocabulary, design: Design) -> str:
    goal, target, ceiling = problem.goal, problem.risk.target, problem.ceiling
    if has_infinite_bayes_risk(problem):
        return (
            f"{capitalised(explain_infinite(problem, LARGEST_SIZE))}. Ask for a stated assurance instead of an "
            "average, or use a prior with less weight there (a Gamma needs a shape above 2)."
        )
    if ceiling is not None and (is_above_ceiling(problem) or problem.lacks_mean):
        one_sided = isinstance(target, PointHypothesis) and target.alternative in ("less", "greater")
        other = "test in the other direction or on both sides" if one_sided else "change the question"
        if ceiling < 1e-6 or problem.law.is_fixed or problem.lacks_mean:
            odds = "next to no chance" if ceiling < 1e-6 else f"only {percent(ceiling, 2)} to the case"
            return f"The prior gives {odds} that {ceiling_condition(problem, words)}. Revise the prior, or {other}."
        return f"{describe_ceiling(problem, words)} Ask for less than the ceiling, or {other}."
    most = largest_size(problem)
    if isinstance(target, Change) and (best := detectable_phrase(problem, detectable(problem, most), words, design)):
        hides = f"The last wave's own error hides {change_phrase(target, words)}, however large the new one"
        helps = target.overlap * target.correlation > 0.5  # then a larger wave cancels more error than it adds
        panel = "" if helps else " A panel lowers that only if its overlap times its correlation is over 0.5."
        return f"{hides}. The smallest that can be detected is {best}.{panel}"
    if isinstance(target, TwoGroupTest) and target.second_n and most == LARGEST_SIZE:
        best = detectable_phrase(problem, detectable(problem, most), words, design)
        best = f"detect only {best}" if best else f"reach a power of only {percent(1 - problem.summary(most))}"
        earlier = target.second_name or "the finished group"
        return f"With just {target.second_n:,} in {earlier}, even an endless new sample would {best}."
    cap, value = problem.risk.population.cap, expected(problem)
    is_from_the_sample = not (problem.risk.analysis.FITS_THE_MODEL or isinstance(problem, SimulatedProblem))
    if is_from_the_sample and cap and value and value.high >= cap:
        return f"The quantile may lie above the cap of {words.show_amount(cap, 4)}, where a sample cannot show it."
    everything = "a billion observations"
    everything = everything if most == LARGEST_SIZE else f"all {most:,} units of the tail"
    if goal.has_margin and (width := reached_width(problem, most, words)):
        return f"Even {everything} would reach only {width}. Ask for no more than that."
    narrow = "" if problem.is_certain else ", or narrow the prior"
    still = f"the {measure(goal, words)} is still {goal.loss_kind.show(problem.summary(most))}"
    return f"With {everything}, {still}. Loosen the {'limit' if words.is_technical else 'goal'} beyond that{narrow}."


def ceiling_condition(problem: Problem, words: Vocabulary = GENERAL) -> str:
    target = problem.risk.target
    if isinstance(target, Hypothesis):
        return claim(target, words)
    return f"the mean is finite ({words.parameter('index')} above {words.show_index(1)})"


def describe_ceiling(problem: Problem, words: Vocabulary = GENERAL) -> str:
    goal, ceiling = problem.goal, problem.ceiling
    assert ceiling is not None
    expected = f"expected {measure(goal)}" if goal.is_test else "chance of success"
    capped, asked = (expected, 1 - goal.max_risk) if goal.criterion == "mean" else ("assurance", goal.assurance)
    digits = next((digits for digits in range(3, 12) if _is_apart(ceiling, asked, digits)), 12)
    return (
        f"The prior's chance that {ceiling_condition(problem, words)} puts a ceiling of "
        f"{percent(ceiling, digits)} on the {capped} at any size, where the goal asks for {stated_percent(asked)}."
    )


def _is_apart(ceiling: float, asked: float, digits: int) -> bool:
    """Whether the ceiling, shown to these digits, does not seem to allow what is asked."""
    return float(f"{ceiling:.{digits}g}") < asked or float(f"{ceiling:.{digits}g}") == ceiling
