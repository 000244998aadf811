"""Phrases for departures, simulated results and sizes."""

import math

from planner.base.formatting import listing, number, percent, stated, stated_percent
from planner.goals.goal import Goal
from planner.plan.recruiting import collection_at
from planner.present.vocabulary import Vocabulary
from planner.present.words.goals import measure
from planner.present.words.headline import effort_phrase
from planner.study.check_record import ERRORS, STATED, TOGETHER, GoalRecord, Restored, Result
from planner.study.check_settings import SWITCHES, CheckSettings, chooses_scale, offered_switches
from planner.study.design import Design


def label(name: str, settings: CheckSettings, words: Vocabulary) -> str:
    """The label of a set of conditions, for a row or a legend."""
    return {
        STATED: "Simulated as stated",
        "scale_choice": f"{words.scale_heading} chosen",
        "near_pareto": f"{settings.tail.capitalize()} tail",
        "rounding": "Rounded",
        "capping": "Capped",
        "nonresponse": "Non-response",
        TOGETHER: "All together",
    }[name]


def short_name(name: str, settings: CheckSettings, words: Vocabulary) -> str:
    """The name of one departure. It follows "with"."""
    return {
        "scale_choice": f"{words.the_scale} chosen from the data",
        "near_pareto": "a Lomax tail" if settings.tail == "lomax" else "a lognormal tail",
        "rounding": "rounding",
        "capping": "a cap",
        "nonresponse": "less response at the top",
    }[name]


def condition(item: GoalRecord, settings: CheckSettings, words: Vocabulary) -> str:
    """All the departures together, to start a sentence."""
    names = [short_name(result.name, settings, words) for result in item.departures if result.name in SWITCHES]
    return f"With {listing(names)}" if names else "In simulation"


def assumption(name: str, settings: CheckSettings, words: Vocabulary) -> str:
    """One departure in full. It follows "assuming that"."""
    scale = words.the_scale
    shapes = {
        "lomax": f"Lomax, shifted by {stated_percent(settings.lomax_shift)} of {scale}",
        "lognormal": f"the top {stated_percent(settings.lognormal_top)} of a lognormal law",
    }
    fitted = "fitted as censored" if settings.censored else "analysed as if exact"
    return {
        "scale_choice": f"{scale} is chosen by Kolmogorov–Smirnov distance from data with a lognormal body and "
        f"{stated_percent(settings.tail_share)} of their values in the tail",
        "near_pareto": f"the true tail is {shapes[settings.tail]}",
        "rounding": f"values are rounded to steps of {stated_percent(settings.rounding_step)} of {scale}",
        "capping": f"values are capped at {stated(settings.cap)} times {scale} and {fitted}",
        "nonresponse": f"units at the tail's 99% quantile respond {stated_percent(settings.top_response)} as often "
        f"as those at {scale}",
    }[name]


def response_note(settings: CheckSettings, words: Vocabulary) -> str:
    return (
        f"Those at the tail's top 1% respond {stated(settings.top_response)} times as often as those at "
        f"{words.the_scale}. The response rate itself is on the Plan tab."
    )


def assumptions(item: GoalRecord, settings: CheckSettings, words: Vocabulary) -> str:
    found = [assumption(result.name, settings, words) for result in item.departures if result.name in SWITCHES]
    return f"{'; '.join(found[:-1])}; and {found[-1]}" if len(found) > 1 else "".join(found)


def always_simulated(design: Design, words: Vocabulary) -> list[str]:
    """What the study states beyond exact Pareto values, as nouns."""
    population, risks = design.population, [design.risk_function(goal) for goal in design.goals]
    facts = {key for risk in risks for key in risk.analysis.estimated_facts}
    how = design.recruitment
    found = {
        "a generalized Pareto fit": population.family.HAS_LOCAL_INDEX,
        "the upper bound": population.family.IS_BOUNDED,
        "whole counts": population.values == "counts",
        "the bins" if population.values == "magnitudes" else "the rounding": bool(
            population.recording.step or population.recording.log_step
        ),
        "the cap": population.cap is not None,
        f"the choice of {words.the_scale}": chooses_scale(design),
        "the estimated rate": "events_per_year" in facts,
        "the estimated tail share": "tail_share" in facts,
        "the finite population": bool(population.tail_size)
        and any(getattr(risk.target, "is_census_figure", False) for risk in risks),
        "the strata": how is not None and len(how.strata) > 1 and how.by != "events",
    }
    return [phrase for phrase, applies in found.items() if applies]


def idle_departures(design: Design, settings: CheckSettings, words: Vocabulary) -> list[str]:
    """The departures that a file or an option switches on, though the study states its own or they do not apply."""
    switches = ("scale_choice", "near_pareto", "rounding", "capping")
    idle = (switch for switch in switches if getattr(settings, switch) and switch not in offered_switches(design))
    return [short_name(switch, settings, words) for switch in idle]


def criterion_phrase(goal: Goal, words: Vocabulary) -> str:
    """What is held against the limit, as a noun phrase."""
    name = measure(goal, words)
    if goal.criterion == "mean":
        return f"the {name}" if goal.is_chance else f"the average {name}"
    level = stated_percent(goal.assurance)
    if goal.is_chance or not words.is_technical:
        return f"the {name} at {level} assurance"
    return f"the {level} quantile of the {name}"


def shown(goal: Goal, risk: float) -> str:
    return percent(round(1 - risk, 3) or 1 - risk) if goal.is_chance and risk > 0.005 else goal.loss_kind.show(risk, 3)


def with_error(goal: Goal, result: Result) -> str:
    """A simulated risk, with the half-width of its 95% Monte Carlo range."""
    assert result.risk is not None
    if math.isinf(result.risk):
        return "infinite, as some studies give no usable estimate"
    reach = ERRORS * result.se
    return f"{shown(goal, result.risk)} ± {number(100 * reach, 1) if goal.is_chance else number(reach, 1)}"


def change(goal: Goal, before: float, after: float) -> str:
    """The change of the risk as it is shown: "falls from 90% to 69%"."""
    rises = (after > before) != goal.is_chance
    return f"{'rises' if rises else 'falls'} from {shown(goal, before)} to {shown(goal, after)}"


def size_with_effort(design: Design, n: int, words: Vocabulary) -> str:
    """A size with what must be collected for it, where that is something else: "n = 420 (31,000 invitations)"."""
    collection = collection_at(design, n)
    if collection is None or collection.shortage or not any(group.missing for group in collection.groups):
        return f"n = {n:,}"
    if collection.years is None and not collection.how.states_survey:
        return f"n = {n:,}"
    return f"n = {n:,} ({effort_phrase(design, n, words)})"


def goal_level(goal: Goal, words: Vocabulary) -> str:
    return f"{'limit' if words.is_technical else 'goal'} of {goal.loss_kind.show(goal.max_risk, 6)}"


def size_range(restored: Restored) -> str:
    if restored.high is None:
        return f"{restored.low or 0:,} or more"
    return f"{restored.high:,}" if restored.low == restored.high else f"{restored.low or 0:,} to {restored.high:,}"
