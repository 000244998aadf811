"""What a plan says of the tail's shape: the analysis that it chose and the price of its doubt, or what it assumes."""

from planner.analyses.simulated.survey_fit import SurveyFit
from planner.base.formatting import percent, with_article
from planner.plan.doubt import chance_if_bent
from planner.plan.plan import GoalPlan
from planner.present.vocabulary import Vocabulary
from planner.present.words.headline import effort_phrase
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.targets.target import Quantity

IF_EXACT = "If exactly Pareto"


def assumes_the_law(problem: Problem, words: Vocabulary) -> bool:
    """Whether a field's answer must say so. A Pareto fit finds the index from the scale up, whatever the shape."""
    target, population = problem.risk.target, problem.risk.population
    if words.is_technical or not isinstance(target, Quantity) or target.PARAMETER != "index":
        return False
    if target.IS_THE_INDEX:
        return not population.family.IS_STRICT
    return not population.may_bend if isinstance(problem, SimulatedProblem) else problem.risk.analysis.FITS_THE_MODEL


def chosen_analysis(problem: Problem, fit_top: int, n: int, words: Vocabulary) -> str:
    """It follows "The study will"."""
    if not fit_top:
        is_weighted = isinstance(analysis := problem.risk.analysis, SurveyFit) and not analysis.sampling.is_simple
        values = "the weighted values" if is_weighted else "the values alone"
        return "take the burning cost" if problem.risk.target.IS_A_PRICE else f"use {values}, with no fit"
    if fit_top >= n:
        return f"fit a Pareto law to all its {words.item}s"
    return f"fit a Pareto law to the largest {fit_top:,} values"


def shape_sentence(item: GoalPlan, n: int | None, words: Vocabulary) -> str:
    """What a study of n does about the tail's shape. It is empty where the shape plays no part."""
    design, problem = item.design, item.problem
    if assumes_the_law(problem, words):
        chance = chance_if_bent(design, problem, n) if n else None
        if chance is None:
            return ""
        sure = with_article(percent(round(chance, 2), 2)) if chance >= 0.005 else "next to no"
        return f"If it bends as real tails do, this size has {sure} chance of the goal."
    fit_top, if_exact = item.fit_top_at(n), item.n_if_exact if item.may_bend else None
    # With some data in hand, "the study" would be read as those.
    study = "At that size the study" if not design.given and 0 < design.held < (n or 0) else "The study"
    said = []
    if n and fit_top is not None and problem.effective_size(n) >= problem.least_size:
        said.append(f"{study} will {chosen_analysis(problem, fit_top, n, words)}.")
    if if_exact:
        said.append(f"If the tail were exactly Pareto, the goal would take {effort_phrase(design, if_exact, words)}.")
    return " ".join(said)
