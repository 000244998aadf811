"""The sample-size justification: paragraphs that stand alone in a protocol or a grant application."""

from planner.base.formatting import capitalised, count, listing, number, stated, stated_percent
from planner.plan.plan import Plan
from planner.present.collection import collection_sentence
from planner.present.priors import describe_prior
from planner.report.answer import is_certain, requirement
from planner.report.findings import result
from planner.report.pilot import pilot_as_source
from planner.report.references import METHOD_CITATION, SOFTWARE
from planner.report.text import full_stop, printable, sentences
from planner.risk.problem import Problem
from planner.study.report_settings import ReportSettings


def justification(plan: Plan, settings: ReportSettings) -> list[str]:
    paragraphs = [
        *_with_own_words(_goals(plan), "Rationale for the target", settings.why),
        *_with_own_words([_model(plan, bool(settings.source.strip()))], "Source of the prior", settings.source),
        result(plan),
        sentences(_losses(plan), _software(plan)),
    ]
    return [printable(paragraph) for paragraph in paragraphs]


def _with_own_words(paragraphs: list[str], label: str, text: str) -> list[str]:
    """The label lets the user write a fragment or whole paragraphs."""
    own = [line for line in map(printable, text.split("\n")) if line]
    if not own:
        return paragraphs
    own[0] = f"{label}: {own[0]}"
    own[-1] = full_stop(own[-1])
    return [*paragraphs, *own] if len(paragraphs) > 1 else [sentences(paragraphs[0], own[0]), *own[1:]]


def _goals(plan: Plan) -> list[str]:
    if len(plan.goals) == 1:
        return [_goal(plan.goals[0].problem, "The study will")]
    each = [_goal(item.problem, f"Goal {place} is to") for place, item in enumerate(plan.goals, 1)]
    return [f"The study has {len(each)} goals, all to be met by one sample. {each[0]}", *each[1:]]


def _goal(problem: Problem, lead: str) -> str:
    goal = problem.goal
    risk = f"one minus the {goal.measure()}" if goal.reading.is_chance else f"the {goal.measure()}"
    return (
        f"{lead} {goal.analysis()}. The loss is {goal.reading.definition}, so the risk (the expected loss) is {risk}. "
        f"The requirement is that {requirement(problem)}."
    )


def _model(plan: Plan, has_source: bool) -> str:
    design = plan.design
    criteria = {item.goal.criterion for item in plan.goals if not is_certain(item.problem)}
    unknown = listing([*dict.fromkeys(item.goal.PARAMETER for item in plan.goals if not is_certain(item.problem))])
    used = [name for name in design.parameters if any(name == g.PARAMETER and g.power != 0 for g in design.goals)]
    pilot = pilot_as_source(design)
    return sentences(
        "Values at or above the scale η are modelled as independent draws from a Pareto distribution with index θ, "
        "and the sample size counts these tail observations only.",
        f"The risk depends on the unknown {unknown}, so it is assessed under a design prior, which serves the "
        "planning only and plays no part in the analysis."
        if criteria
        else "",
        "Assurance is the prior probability that the limit holds at the true value." * ("quantile" in criteria),
        "The risk averaged over the prior is the Bayes risk." * ("mean" in criteria),
        *(describe_prior(design.priors.of(name), name) for name in used),
        "The risk does not depend on θ, so the result rests on no prior." * (not used),
        pilot,
        "No source for these values is recorded." if used and not (pilot or has_source) else "",
    )


def _losses(plan: Plan) -> str:
    how, collection, effect = plan.design.recruitment, plan.collection, plan.design.design_effect
    if not plan.size:
        return ""
    if how is None or collection is None:
        weighted = f" The pilot's weights suggest a design effect of {number(effect)}, by which n must be multiplied."
        return (
            "No allowance is made for non-response, weighting or clustering: n is the number of usable, independent "
            f"tail observations.{weighted * (effect != 1)}"
        )
    allowed = [
        effect != 1 and f"a design effect of {number(effect, 4)}{'' if how.design_effect else ' (from the pilot)'}",
        how.tail_share and f"a tail share of {stated_percent(how.tail_share)}",
        how.response_rate and f"a response rate of {stated_percent(how.response_rate)}",
        how.events_per_year and f"{stated(how.events_per_year)} tail events a year",
    ]
    missing = sum(group.missing for group in collection.groups)
    held = f" beyond the {how.held:,} already held" if how.held else ""
    task = f"the study must collect {count(missing, 'tail observation')}{held}"
    given = listing([clause for clause in allowed if isinstance(clause, str)])
    return sentences(
        (f"Allowing for {given}, {task}." if given else f"{capitalised(task)}.") if missing else "",
        collection_sentence(plan),
    )


def _software(plan: Plan) -> str:
    exact = all(item.problem.is_closed_form for item in plan.goals)
    way = "in closed form" if exact else "from its exact distribution, with numerical integration where needed"
    return f"The risk was computed {way}, with {SOFTWARE}, following the approach of {METHOD_CITATION}."
