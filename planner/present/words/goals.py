"""A goal in words: what it is about, what is measured, and what the study will do."""

from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import count, number, stated, stated_percent
from planner.goals.assembly import methods_for
from planner.goals.goal import Goal
from planner.models.population import Population
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.present.words.targets import change_phrase, claim, show_margin, target_name
from planner.risk.problem import Problem
from planner.study.study import Study
from planner.targets.change import Change
from planner.targets.hypotheses import Hypothesis, IndexTest, TwoGroupTest
from planner.targets.rival import RivalHypothesis
from planner.targets.scale import Scale
from planner.targets.target import Quantity

_METHOD_LABELS = {
    "ml": "Maximum likelihood",
    "unbiased": "Unbiased",
    "min-mse": "Least mean squared error",
    "bayes": "Blend with a benchmark",
    "sample": "Sample quantile",
    "order-statistic": "Order statistic",
    "moments": "Moments",
    "exact": "Exact interval",
    "wald": "Wald interval",
}
_ESTIMATORS = {
    "ml": "maximum likelihood",
    "unbiased": "the minimum-variance unbiased estimator",
    "min-mse": "the estimator of least mean squared error",
    "bayes": "blending the data with a benchmark (the posterior mean of the index)",
    "sample": "the sample quantile, interpolated as R and NumPy do by default",
    "order-statistic": "a single order statistic",
}


def is_of_unshifted(goal: Goal, words: Vocabulary) -> bool:
    """A relative error is one of the index itself, so there the exponent is named with its 1 taken off."""
    return "tolerance" in goal.loss_keys() and goal.as_target.IS_THE_INDEX and words.quotes_exponent


def subject(goal: Goal, words: Vocabulary = GENERAL) -> str:
    return target_name(goal.as_target, words) + (" less 1" if is_of_unshifted(goal, words) else "")


def width_of(goal: Goal) -> float:
    return goal.margin or goal.tolerance or 0.0


def absolute_unit(goal: Goal, words: Vocabulary) -> str:
    """The unit of its margin. Empty for a plain number."""
    return {"share": "points", "amount": words.unit}.get(getattr(goal.TARGET, "UNIT", ""), "")


def plus_or_minus(goal: Goal, words: Vocabulary = GENERAL, width: float | None = None, digits: int = 6) -> str:
    """The goal's tolerance or margin, or another `width` of the same kind: "±20%", "±3 points"."""
    target = goal.as_target
    if goal.margin is not None and isinstance(target, Quantity):
        return f"±{show_margin(target, width or goal.margin, words, digits)}"
    return f"±{number(100 * (width or goal.tolerance or 0), digits)}%"


def measure(goal: Goal, words: Vocabulary = GENERAL) -> str:
    """What is shown of the risk, as a noun."""
    if goal.loss == "too-long":
        return f"chance of a length ≤ {stated(goal.max_length or 0)}"
    return goal.loss_kind.MEASURE + (f" {plus_or_minus(goal, words)}" if goal.has_margin else "")


def methods_offered(goal: Goal, population: Population) -> dict[str, str]:
    """The methods' labels. Where the planner chooses the analysis, every method but a blend comes to the same."""
    labels = {method: method_label(goal, method) for method in methods_for(goal, population)[goal.loss]}
    if not (population.may_bend and TopFit.takes(goal.TARGET)):
        return labels
    own = "ml" if goal.method == "bayes" else goal.method
    return {own: "Chosen by the planner"} | {method: labels[method] for method in labels if method == "bayes"}


def method_label(goal: Goal, method: str | None = None) -> str:
    """The label of the goal's own method, or of another for the same target and loss."""
    method = method or goal.method
    if goal.is_test:
        return "z test" if goal.quantity else "Exact test"
    if goal.TARGET.IS_THE_SCALE and method == "ml":
        return "Maximum likelihood (the minimum)"
    if goal.loss == "length" and method == "moments":
        return "Moment interval"
    return _METHOD_LABELS[method]


def scale_clause(problem: Problem, words: Vocabulary = GENERAL) -> str:
    goal, scale = problem.goal, problem.risk.population.scale
    how = "chosen from the data" if goal.scale_chosen else "estimated by the sample minimum"
    how = ("known" if words.is_technical else "fixed in advance") if goal.scale_known else how
    if goal.is_test and goal.scale_known and scale is not None:
        how = f"fixed in advance at {words.show_amount(scale, 7)}"
    target = goal.as_target
    if not isinstance(target, TwoGroupTest):
        return f"with {words.the_scale} {how}"
    if target.second_n:
        sizes = f"{count(target.second_n, words.item)} already in {target.second_name or 'the second group'}"
    elif target.allocation == 1:
        sizes = "groups of equal size"
    else:
        sizes = f"group sizes in the ratio 1 : {stated(target.allocation)}"
    return f"with {sizes} and each {words.scale} {how.replace('the sample', 'its sample')}"


def analysis_phrase(problem: Problem, words: Vocabulary = GENERAL) -> str:
    """What the study will do: it follows "The study will"."""
    goal, target = problem.goal, problem.risk.target
    if isinstance(target, Hypothesis):
        return _test_phrase(target, problem, words)
    if isinstance(target, Scale):
        return _scale_phrase(target, goal, words)
    name = target_name(target, words)
    if "confidence" in goal.loss_keys():
        kind = "an exact" if goal.method == "exact" and problem.risk.analysis.is_exact else "a Wald"
        level = stated_percent(goal.confidence)
        return f"give {kind} {level} confidence interval for {name}, {scale_clause(problem, words)}"
    if isinstance(problem.risk.analysis, TopFit):
        return f"estimate {name}"
    if not goal.fits_the_model:
        return f"estimate {name} by {_ESTIMATORS[goal.method]}"
    family = problem.risk.population.family
    under = "" if family.IS_STRICT else f" under a {family.name()} tail"
    return f"estimate {name} by {_ESTIMATORS[goal.method]}{under}, {scale_clause(problem, words)}"


def _scale_phrase(target: Scale, goal: Goal, words: Vocabulary) -> str:
    known = f"with the index known to be {stated(target.index)}"
    if goal.loss != "length":
        estimator = "the method of moments" if goal.method == "moments" else "maximum likelihood (the sample minimum)"
        return f"estimate {words.the_scale} by {estimator}, {known}"
    level = f"{stated_percent(goal.confidence)} confidence interval for {words.the_scale}"
    if goal.method == "moments":
        return f"give an asymptotic {level} from the moment estimator, {known}"
    return f"give an exact {level}, which ends at the sample minimum, {known}"


def _test_phrase(target: Hypothesis, problem: Problem, words: Vocabulary) -> str:
    test = f"{_test_name(target, problem.risk.analysis.is_exact)} at the {stated_percent(target.alpha)} level"
    if isinstance(target, Change):
        return f"test whether {claim(target, words)}, by {test}, and is to detect {change_phrase(target, words)}"
    what = f"whether {claim(target, words)}"
    if isinstance(target, RivalHypothesis):
        what = f"the power law against a {target.rival}"
    return f"test {what}, by {test}, {scale_clause(problem, words)}"


def _test_name(target: Hypothesis, is_exact: bool) -> str:
    sides = "two-sided" if getattr(target, "alternative", "") == "two-sided" else "one-sided"
    match target:
        case IndexTest() if is_exact:
            return f"an exact {sides} chi-squared test"
        case IndexTest():
            return f"a {sides} test on the maximum-likelihood estimate"
        case TwoGroupTest(is_equivalence=True):
            return f"two one-sided {'F' if is_exact else 'Wald'} tests, each"
        case TwoGroupTest():
            return f"an exact {sides} F test" if is_exact else f"a {sides} Wald test"
        case Change():
            return f"a {sides} z test of the difference"
        case RivalHypothesis():
            return f"a {sides} conditional likelihood-ratio test"
    return "a test"


def criterion_name(goal: Goal) -> str:
    """The summary that is held against the limit, for a legend or a column."""
    return "Mean" if goal.criterion == "mean" else quantile_name(goal)


def quantile_name(goal: Goal) -> str:
    return f"{stated_percent(goal.assurance)} {'assured' if goal.is_chance else 'quantile'}"


def moved_goals(before: Study, after: Study) -> list[str]:
    """A sentence for each goal whose loss or method the fitted tail does not offer."""
    found = []
    for place, (old, new) in enumerate(zip(before.goals, after.goals, strict=True), 1):
        labels = [(old.loss_kind.LABEL, new.loss_kind.LABEL), (method_label(old), method_label(new))]
        if moves := [f"“{now}” in place of “{was}”" for was, now in labels if was != now]:
            name = f"Goal {place}" if len(after.goals) > 1 else "The goal"
            found.append(f"{name} now uses {' and '.join(moves)}, which the fitted tail does not offer.")
    return found
