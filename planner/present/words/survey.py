"""A survey's plan in words: its design, whom it interviews, the last wave, and what non-response would do."""

import math
from collections.abc import Iterator

import numpy as np

from planner.analyses.simulated.survey_fit import SurveyFit
from planner.base.formatting import count, listing, number, stated_percent
from planner.base.rounding import to_digits
from planner.check.conditions import Conditions
from planner.plan.plan import GoalPlan, Plan
from planner.plan.recruiting import Collection
from planner.present.finding import Finding, Mend
from planner.present.vocabulary import Vocabulary
from planner.present.words.requirement import reached_width
from planner.present.words.targets import show_margin, target_name
from planner.risk.simulated import SimulatedProblem
from planner.study.check_settings import CheckSettings
from planner.study.design import Design
from planner.study.frame import usual_law
from planner.study.recruitment import sampled_as
from planner.study.surveyed import last_wave, usual_tail, wave_of
from planner.targets.change import Change
from planner.targets.top_share import TopShare

_MOST_PARTS = 4  # of an allocation that a sentence names


def _respondents(collection: Collection | None) -> float:
    total = collection.respondents if collection else 0
    return total if math.isfinite(total) else 0


def population_size(design: Design) -> str:
    """Empty if it is not known."""
    size = (design.population.tail_size or 0) / (design.population.tail_share or 1)
    return number(to_digits(size, 3)) if size else ""


def last_wave_sentence(plan: Plan, goal_index: int, words: Vocabulary) -> str:
    """The last wave's size and precision. Empty unless the pilot is a survey of the whole population."""
    design, item = plan.design, plan.goals[goal_index]
    survey, halvings = design.pilot and design.pilot.survey, design.halvings
    if not (survey and survey.body and halvings and last_wave(design) and words.has_samples):
        return ""
    had, planned = count(survey.households, words.respondent), _respondents(plan.collection)
    said = f"The last wave had {had}"
    if item.goal.has_margin and item.goal.parameter == "index":
        wave = wave_of(design, item.goal, design.priors.of("index"), is_pilots=True)
        worth = 1 if isinstance(wave, SimulatedProblem) else halvings.pilot.design_effect
        said += f" and reached {width}" if (width := reached_width(wave, round(halvings.n / worth), words)) else ""
    return said + (f"; this plan has {number(planned / survey.households, 2)} times as many." if planned else ".")


def allocation_sentence(plan: Plan, words: Vocabulary) -> str:
    """Whom a design other than a simple random sample takes. The largest strata are named."""
    design, collection, halvings = plan.design, plan.collection, plan.design.halvings
    if collection is None or collection.shortage or not (planned := _respondents(collection)):
        return ""
    if split := collection.groups[0].split:
        names = [stratum.name or f"stratum {place}" for place, stratum in enumerate(collection.how.strata, 1)]
        order = np.argsort(split.invitations, kind="stable")[::-1].tolist()
        shown = order if len(order) <= _MOST_PARTS + 1 else order[:_MOST_PARTS]
        parts = [f"{split.invitations[place]:,} from {names[place]}" for place in sorted(shown)]
        if rest := order[len(shown) :]:
            parts.append(f"{sum(split.invitations[place] for place in rest):,} from {len(rest)} other strata")
        return f"Invite {listing(parts)}."
    survey = design.pilot and design.pilot.survey
    if sampled_as(design) != "pilot" or not (survey and survey.body and halvings):
        return ""
    factor = planned / survey.households
    points = [point for point, hazard in zip(halvings.points, halvings.hazards, strict=True) if hazard > -1e-6]
    points = [min(points, key=lambda point: abs(math.log(point.n * 4**step / points[0].n))) for step in range(3)]
    parts = [
        f"{round(point.n * factor):,} from {words.show_amount(point.threshold)} up" for point in dict.fromkeys(points)
    ]
    clusters = f", in about {round(survey.clusters * factor):,} clusters" if survey.clusters else ""
    return f"As in the last wave: of {count(round(planned), words.respondent)}{clusters}, about {listing(parts)}."


def share_sentence(design: Design, goal_index: int, words: Vocabulary) -> str:
    """What a top share is a share of."""
    target = design.goals[goal_index].quantity
    if not isinstance(target, TopShare):
        return ""
    survey, top = design.pilot and design.pilot.survey, f"What the top {stated_percent(target.top)} hold, out of"
    if target.meaning == "tail":
        return f"{top} the total of {words.tail}."
    everyone = f"all {size} {words.member}s" if (size := population_size(design)) else f"all {words.member}s"
    debts = ", zeros and debts included" if survey and survey.body and survey.body[-1].mean <= 0 else ""
    return f"{top} the total of {everyone}{debts}."


def non_response(item: GoalPlan, words: Vocabulary) -> Finding:
    """The bias from non-response in the target's own units, for the fall in response that the check would simulate."""
    design, goal, quantity = item.design, item.goal, item.goal.quantity
    settings = getattr(design, "check", None) or CheckSettings()
    relative = settings.top_response
    mends = (Mend("Simulate it", lambda study: study.changed(check=settings.changed(nonresponse=True)), "check"),)
    population = item.problem.risk.population
    margin = abs(target.change) if isinstance(target := goal.as_target, Change) else goal.margin
    if quantity is None or goal.loss not in ("miss", "type-ii") or goal.parameter != "index":
        text = f"If {words.largest} respond less than the rest, the estimate is biased at any size."
        return Finding("non-response", "note", text, mends)
    analysis, law = SurveyFit(quantity, population, "ml", rate_known=goal.rate_known), usual_law(usual_tail(design))
    bias = math.expm1(analysis.log_bias(law, Conditions(top_response=relative).response))
    if margin:
        bias *= math.exp(analysis.log_values(law).item())
    size = show_margin(quantity, abs(bias), words, 2) if margin else f"{number(100 * abs(bias), 2)}%"
    less = f"If {words.largest} respond {stated_percent(1 - relative)} less"
    text = f"{less}, {target_name(quantity, words)} comes out {size} {'low' if bias < 0 else 'high'}, at any size."
    return Finding(
        "non-response", "caution" if abs(bias) > (margin or goal.tolerance or 0) / 2 else "note", text, mends
    )


def survey_assumptions(design: Design, words: Vocabulary) -> Iterator[str]:
    if sampled_as(design) == "pilot":
        yield "The survey is weighted and clustered as the pilot was, with every part of it scaled alike."
    if design.population.known_top:
        yield f"The largest {design.population.known_top:,} are known without error from a list, and valued alike."
    for target in dict.fromkeys(goal.as_target for goal in design.goals):
        if isinstance(target, Change):
            yield "Both waves measure the same thing. The last is final, so only the new one is sized and paid for."
            if target.overlap:
                again = f"{stated_percent(target.overlap)} of its {words.member}s are interviewed again"
                yield f"{again}, with a correlation of {number(target.correlation)} between waves."
