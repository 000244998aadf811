"""All that is known against a plan, or for it, as short lines."""

from collections.abc import Iterator

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import capitalised, count, listing, percent
from planner.plan.credibility import credibility_standard
from planner.plan.expected import expected
from planner.plan.plan import GoalPlan, Plan
from planner.plan.recruiting import shortage_for
from planner.present.check.plan_finding import check_cautions, has_checked_response
from planner.present.figures.blend import blend_findings
from planner.present.finding import Finding, Mend, by_severity
from planner.present.pilot.plan_findings import pilot_cautions
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.collection import has_response, saving_sentence, shortage_sentence
from planner.present.words.goals import subject
from planner.present.words.notes import WORTH_A_CAUTION
from planner.present.words.survey import non_response
from planner.present.words.targets import level_name
from planner.solver.solve import LARGEST_SIZE
from planner.study.study import Study
from planner.targets.level import TailLevel
from planner.targets.target import Quantity


def cautions(plan: Plan) -> tuple[Finding, ...]:
    """Gravest first."""
    words = vocabulary(plan.design)
    found = [*pilot_cautions(plan, words), *check_cautions(plan), *_of_size(plan, words), *_of_collection(plan, words)]
    found += [finding for item in plan.goals for finding in _of_goal(item, words)]
    distinct = {finding.text: finding for finding in found}
    return by_severity(distinct.values())


def _without_adoption(study: Study) -> Study:
    return study.changed(adopted=None)


def _cut_off_at_one(study: Study) -> Study:
    return study.with_value(("priors", "index", "above"), 1.0)


def _of_size(plan: Plan, words: Vocabulary) -> Iterator[Finding]:
    solution, drop = plan.solution, (Mend("Drop it", _without_adoption),)
    if plan.adoption:
        text = f"The size comes from the simulation check; the formulas alone give {plan.adoption.replaces:,}."
        yield Finding("adopted", "caution", text, drop)
    elif plan.design.adopted:
        text = "The size adopted from the simulation check no longer applies, as what that rested on has changed."
        yield Finding("adoption-lapsed", "caution", text, (Mend("Check again", tab="check"), *drop))
    if solution.n is not None and solution.stable_n is None:
        text = f"Sizes above {solution.runs[-1][1]:,} fail again, so the goal is probably looser than meant."
        yield Finding("fails-again", "caution", text)
    elif solution.stable_n != solution.n:
        yield Finding("unsteady", "caution", f"Some larger sizes fail, and all from {solution.stable_n:,} on work.")
    if len(plan.goals) > 1 and solution.n is not None:
        text = f"Goal {plan.binding + 1}, on {subject(plan.goals[plan.binding].goal, words)}, sets the size."
        yield Finding("binding", "note", text)
    elif len(plan.goals) > 1:
        unmet = [str(place) for place, item in enumerate(plan.goals, 1) if item.solution.n is None]
        apart = "Each goal can be met, but no single size meets them all. Loosen one of them."
        yield Finding(
            "unmet", "problem", f"No size up to {LARGEST_SIZE:,} meets goal {listing(unmet, 'or')}." if unmet else apart
        )


def _of_collection(plan: Plan, words: Vocabulary) -> Iterator[Finding]:
    design = plan.design
    if plan.size and (shortage := shortage_for(design, plan.size)):
        yield Finding("too-few-units", "problem", shortage_sentence(design, shortage))
    how = plan.collection.how if plan.collection else None
    share = design.population.tail_share
    if how and words.interviews and has_response(how) and not (how.strata or how.tail_share):
        text = f"This takes every household to lie above {words.the_scale}. State the share that does."
        yield Finding("all-in-tail", "caution", text)
    if how and how.strata and share:
        implied = sum(part.size * part.tail_share for part in how.strata) / sum(part.size for part in how.strata)
        if not 0.8 < implied / share < 1.25:
            text = (
                f"The strata put {percent(implied)} in the tail, but the population is said to have {percent(share)}."
            )
            yield Finding("strata-differ", "caution", text)
    if plan.collection and (saving := saving_sentence(plan.collection)):
        yield Finding("strata-saving", "good", saving)
    rates = (how.response_rate, *(part.response_rate for part in how.strata)) if how else ()
    if any(rate and rate < 1 for rate in rates) and not has_checked_response(plan):
        yield non_response(plan.goals[plan.binding], words)


def _of_goal(item: GoalPlan, words: Vocabulary) -> Iterator[Finding]:
    problem, goal = item.problem, item.goal
    analysis, target = problem.risk.analysis, problem.risk.target
    if (chance := problem.infinite_mean_chance) >= WORTH_A_CAUTION:
        counted = "that counts as a miss" if goal.is_chance else "the plan leaves that case out"
        low = f"{words.parameter('index')} ≤ {words.show_index(1)}"
        text = f"The prior gives {percent(chance, 2)} to an infinite mean ({low}), and {counted}."
        can_cut = chance < 1 - 1e-6
        mends = (Mend(f"Cut the prior off at {words.show_index(1)}", _cut_off_at_one),) if can_cut else ()
        yield Finding("no-mean", "problem" if item.solution.status == "unreachable" else "caution", text, mends)
    if item.solution.n is None:
        return
    is_of_population = (
        isinstance(target, Quantity) and target.is_census_figure and (target.needs_mean or target.facts())
    )
    if is_of_population and problem.risk.population.tail_size is None and not words.insures:
        text = "With no population size, this is about the fitted law. State the size to plan for the real one."
        yield Finding("fitted-law", "caution", text)
    yield from blend_findings(item, words)
    if target.HAS_TWO_GROUPS and (same := _same_in_both(item, words)):
        text = f"The test is of {words.the_index} alone. It takes both groups to have {same}."
        yield Finding("same-body", "note", text)
    if isinstance(target, TailLevel) and target.meaning == "return-period" and not words.tests_the_law:
        yield Finding(
            "single-claim", "note", f"{capitalised(level_name(target, words))} is a single claim's, not a year's total."
        )
    if len(item.design.goals) == 1 and (standard := credibility_standard(problem)):
        text = f"Classical full credibility asks for {count(standard.frequency, 'claim')} for the frequency alone"
        burning = f", and {standard.burning_cost:,} for the burning cost" if standard.burning_cost else ""
        yield Finding("credibility", "note", f"{text}{burning}.")
    if _reaches_past_cap(item):
        limit = words.show_amount(problem.risk.population.cap or 0.0, 4)
        text = f"This reaches past the limit of {limit}, so it is about the values as they would be without it."
        yield Finding("past-cap", "caution", text)
    if problem.inflation != 1 and problem.risk.population.may_bend and not item.design.held:
        text = f"Fix {words.the_scale} in advance: if the tail bends, a search for it breaks this promise."
        yield Finding("searched-scale", "caution", text)
    elif problem.inflation != 1:
        text = f"The size is doubled for choosing {words.the_scale} from the data. That is approximate, and cautious."
        yield Finding("approximate", "note", text)
    elif not (analysis.is_exact or isinstance(analysis, TopFit | ChangeTest)):
        yield Finding("approximate", "note", _approximate(item))


def _same_in_both(item: GoalPlan, words: Vocabulary) -> str:
    """What turns two top shares of everyone into two indices. Empty if they were stated otherwise."""
    prior, population = item.design.priors.index, item.design.population
    if prior is None or prior.terms != "top-share" or getattr(prior, "meaning", "") != "population":
        return ""
    share, mean = (getattr(prior, key) or getattr(population, key) or 0 for key in ("tail_share", "mean_below"))
    below = words.show_amount(mean * population.scale) if population.scale else f"{percent(mean)} of {words.the_scale}"
    return f"{percent(share)} in the tail, and a mean of {below} below it"


def _reaches_past_cap(item: GoalPlan) -> bool:
    target, cap = item.problem.risk.target, item.problem.risk.population.cap
    if cap is None or not isinstance(target, Quantity) or target.UNIT != "amount":
        return False
    if target.span:
        return target.span[1] > cap
    value = expected(item.problem)
    return target.needs_mean or (value is not None and value.high > cap)


def _approximate(item: GoalPlan) -> str:
    goal, draws = item.goal, item.problem.risk.analysis.simulated_draws
    if not goal.is_chance:
        return "This is approximate: it rests on the fit's large-sample law."
    if not draws:
        return "The stated chance is approximate, and good to about one percentage point."
    chance, error = 1 - goal.max_risk, 2 * (goal.max_risk * (1 - goal.max_risk) / draws) ** 0.5
    low, high = percent(max(chance - error, 0.0)), percent(min(chance + error, 1.0))
    return f"The stated chance is approximate: {draws:,} simulations put it between {low} and {high}."
