"""What the answer rests on. It is read from the facts that the plan itself uses, so the two cannot disagree."""

from collections.abc import Iterator

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import capitalised, count, listing, number
from planner.pilot.inference.verdicts import verdict_of
from planner.plan.plan import GoalPlan, Plan
from planner.present.pilot.plan_findings import fit_p_value
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import pool_sentence, rate_doubt
from planner.present.words.notes import goal_notes
from planner.present.words.priors import parameter_name, with_the
from planner.present.words.survey import survey_assumptions
from planner.study.design import Design
from planner.study.recruitment import sampled_as
from planner.targets.hypotheses import TwoGroupTest
from planner.targets.target import Quantity


def bends(design: Design) -> bool:
    """Whether any goal is planned over the shapes that a tail may have."""
    analyses = (design.risk_function(goal).analysis for goal in design.goals)
    return design.population.may_bend and any(isinstance(analysis, TopFit | ChangeTest) for analysis in analyses)


def law_name(design: Design) -> str:
    population = design.population
    if bends(design):
        return "a tail that may bend: a piecewise Pareto law, whose index may change at each halving of the share above"
    if population.family.HAS_LOCAL_INDEX:
        return "a generalized Pareto law"
    if population.model not in ("pareto", "bounded"):
        return f"the {population.tail_model.LABEL} law"
    usual = vocabulary(design).law
    law = {"counts": "a discrete power law", "magnitudes": "the Gutenberg–Richter law"}.get(population.values, usual)
    if population.family.IS_BOUNDED and population.upper is not None:
        return f"{law} that ends at {vocabulary(design).show_amount(population.upper, None)}"
    return law


def takes_the_law(design: Design) -> bool:
    """A test against a rival law does not assume the one that it tests."""
    return any(goal.TARGET.ASSUMES_THE_LAW for goal in design.goals)


def tail_values(design: Design) -> str:
    """The subject of a sentence: "Claims from 10 EUR million up"."""
    population, words = design.population, vocabulary(design)
    about = "about " if all(design.problem(goal).inflation != 1 for goal in design.goals) else ""
    start = words.the_scale if population.scale is None else about + words.show_amount(population.scale, 7)
    values = "Claims" if words.insures and population.values == "amounts" else f"{capitalised(words.value)}s"
    return f"{values} from {start} up"


def main_assumption(plan: Plan) -> str:
    """The one that a reader should weigh first."""
    design, words = plan.design, vocabulary(plan.design)
    if not takes_the_law(design):
        return "The power is against the stated rival only. One that is closer to a power law needs more data."
    alike = f"new {words.item}s will be like those of the {words.pilot}"
    if _takes_the_fitted_index(design):
        trusted = f"It assumes that {alike}." if design.pilot else "No data have tested the prior."
        return f"The plan is for {words.the_index} from {words.the_scale} up, whether or not the tail bends. {trusted}"
    tail = "a tail that bends no more than real ones do" if bends(design) else law_name(design)
    if design.pilot is None:
        return f"The plan assumes {tail}, and no data have tested that or the prior."
    return f"The plan assumes {tail}, and that {alike}."


def _takes_the_fitted_index(design: Design) -> bool:
    return design.population.may_bend and not (design.rests_on_the_law or bends(design))


def assumptions(plan: Plan) -> tuple[str, ...]:
    """One that holds for only some of the goals names them."""
    words = vocabulary(plan.design)
    goals_of: dict[str, list[str]] = {}
    for item in plan.goals:
        for text in _of_goal(item, words):
            goals_of.setdefault(text, []).append(str(item.place + 1))
    of_goals = [
        text if len(goals) == len(plan.goals) else f"{'Goals' if len(goals) > 1 else 'Goal'} {listing(goals)}: {text}"
        for text, goals in goals_of.items()
    ]
    return (
        *_of_population(plan, words),
        *of_goals,
        *survey_assumptions(plan.design, words),
        *_of_collection(plan, words),
    )


def _of_population(plan: Plan, words: Vocabulary) -> Iterator[str]:
    design, population = plan.design, plan.design.population
    independent = ", and are independent" if design.design_effect == 1 and sampled_as(design) == "random" else ""
    p_value = fit_p_value(design, design.pilot) if design.pilot and not population.may_bend else None
    rejected = " The data reject that law." if p_value is not None and verdict_of(p_value) == "rejected" else ""
    if _takes_the_fitted_index(design):
        yield f"{tail_values(design)} are fitted by {law_name(design)}, which they need not follow{independent}."
    elif takes_the_law(design):
        yield f"{tail_values(design)} follow {law_name(design)}{independent}.{rejected}"
    else:
        yield f"{tail_values(design)} follow the rival law, which the test is to tell from a power law{independent}."
    if population.cap is not None:
        cap = words.show_amount(population.cap, None)
        yield f"Values above {cap} are known only to reach it. The size allows for that cap."
    is_rounded = population.step is not None and population.values != "counts"
    if is_rounded:
        step = words.show_amount(population.step or 0, None)
        yield f"Values are recorded in steps of {step}. The size allows for that."
    absent = ["error", *([] if is_rounded else ["rounding"]), *(["capping"] if population.cap is None else [])]
    yield f"Values are {'otherwise ' if len(absent) < 3 else ''}recorded without {listing(absent, 'or')}."
    if population.tail_size:
        yield f"The population has {count(population.tail_size, words.item)}, and the study can take no more."
    if plan.adoption:
        yield "The adopted size also allows for the departures from these assumptions that were simulated."


def _of_goal(item: GoalPlan, words: Vocabulary) -> Iterator[str]:
    goal, problem, target = item.goal, item.problem, item.problem.risk.target
    if target.known_index:
        index = words.show_index(target.known_index, 6)
        yield f"In estimating {words.the_scale}, {words.the_index} is known to be {index}."
    elif isinstance(problem.risk.analysis, TopFit | ChangeTest):
        if problem.risk.population.may_bend:
            yield "Beyond any data, the tail bends no more than real ones have been seen to, and does not end abruptly."
    elif not goal.fits_the_model:
        yield "The estimate fits no law. The law serves only to plan its precision."
    elif goal.scale_known:
        why = " A test after a search for it would not keep its level." * goal.is_test
        yield f"The study fixes {words.the_scale} in advance, before the data are seen.{why}"
    elif goal.scale_chosen:
        yield f"The size allows for choosing {words.the_scale} from the data (×{number(problem.inflation)})."
    else:
        yield f"All the values belong to the tail, and the smallest of them estimates {words.the_scale}."
    if isinstance(target, TwoGroupTest):
        yield "The two groups are sampled independently of each other."
        if target.second_n:
            earlier = target.second_name or "the second group"
            yield f"The {target.second_n:,} in {earlier} are final. Only the new sample is sized and paid for."
    if isinstance(target, Quantity) and target.is_census_figure and problem.risk.population.tail_size:
        yield "The target is the value that this finite population happens to have, not that of the law."
    if problem.risk.analysis.benchmark:
        yield "The benchmark comes from other data than the study's."
    if goal.method in ("wald", "moments") and "confidence" in goal.own_keys():
        yield "The interval is asymptotic, so its coverage is only approximately as stated."
    name = with_the(parameter_name(goal.parameter, words))
    if not problem.is_certain:
        yield f"The prior describes what is known of {name} before the study."
    elif problem.degree != 0:
        yield f"No allowance is made for doubt about the assumed value of {name}."
    yield from goal_notes(problem, words)


def _of_collection(plan: Plan, words: Vocabulary) -> Iterator[str]:
    if plan.collection is None:
        return
    how = plan.collection.how
    estimated = f"is as stated, {rate_doubt(how)}, and the plan allows for its error"
    if plan.design.design_effect != 1:
        yield f"Weighting and clustering act only through the design effect, which multiplies the {words.item}s needed."
    if how.strata:
        tails = "as rich as its mean says" if any(part.tail_mean for part in how.strata) else "as rich as the others'"
        yield f"Each stratum's size, tail share and response rate are as stated, and its tail is {tails}."
    elif how.tail_share or how.response_rate:
        chance = estimated if how.rate_basis else "is taken as known in counting the effort"
        yield f"The units approached yield {words.item}s independently. The chance that one does {chance}."
    if any((rate or 1) < 1 for rate in (how.response_rate, *(stratum.response_rate for stratum in how.strata))):
        yield f"Whether a unit responds does not depend on its value{', within its stratum' if how.strata else ''}."
    if how.events_per_year:
        rate = estimated if how.rate_basis else "is taken as known in counting the years"
        dispersion, process = plan.design.population.dispersion, "as a steady Poisson process"
        if dispersion != 1:
            process = f"at a rate that may drift or swing ({number(dispersion)} times Poisson's variance)"
        yield f"{capitalised(words.item)}s arrive {process}, with no drift in size. The rate {rate}."
    if pool := pool_sentence(plan):
        yield pool
    if how.held:
        group = ", and belong to the first group" if plan.second_size else ""
        yield f"The {how.held:,} in hand come from the same law as those still to come{group}."
