"""What the pilot says for or against a plan."""

import math
from collections.abc import Iterator
from pathlib import PureWindowsPath

from planner.base.formatting import count, listing, percent
from planner.goals.questions import revised
from planner.pilot.inference.verdicts import verdict_of
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.plan.plan import Plan
from planner.present.finding import Finding, Mend
from planner.present.pilot.verdict import LAWS, OF_VERDICT, shown_p
from planner.present.vocabulary import Vocabulary
from planner.study.design import Design
from planner.study.recruitment import Recruitment
from planner.study.refitting import place_in_profile, share_in_use, stale_facts
from planner.study.study import Study
from planner.targets.index import Index

_SEE_PILOT = (Mend("See the fit", tab="pilot"),)
_LAWS = {model: f"a {name} tail" for model, name in LAWS.items()}
_SAYS = {
    "consistent": ("fits", "fits"),
    "doubtful": ("doubtful", "casts doubt on"),
    "rejected": ("not-pareto", "is not"),
}


def pilot_cautions(plan: Plan, words: Vocabulary) -> Iterator[Finding]:
    design, pilot = plan.design, plan.design.pilot
    if pilot is None:
        if isinstance(design, Study) and design.data and design.data.files:
            text = f"This plan does not use {PureWindowsPath(design.data.files[0].path).name} yet."
            yield Finding("unused-data", "caution", text, (Mend("Go to the data", tab="pilot"),))
        return
    is_assumed = design.rests_on_the_law
    if isinstance(design, Study) and design.data and design.data_mark not in ("", design.data.mark):
        text = "The data or their settings have changed, and this plan still rests on the earlier fit."
        yield Finding("earlier-fit", "caution", text, (Mend("See the new fit", tab="pilot"),))
    yield from _of_stale_facts(design, pilot, words)
    is_said = any(item.tested and item.tested.rejects and not item.goal.TARGET.ASSUMES_THE_LAW for item in plan.goals)
    if is_assumed:  # a doubt is not repeated beside the planned test's own result
        yield from (found for found in _of_fit(design, pilot, words) if not (is_said and found.kind == "doubtful"))
    yield from _of_values_not_held(plan, pilot, words)
    if is_assumed and _is_the_pilots_own_fit(design, pilot) and pilot.unstable_scale:
        text = f"The {words.pilot} does not settle where the tail starts, and {words.the_index} depends on it."
        yield Finding("unstable-scale", "caution", text, _SEE_PILOT)
    if pilot.trend and design.population.events_per_year:
        text = f"The yearly counts {'rose' if pilot.trend > 0 else 'fell'} by {percent(abs(pilot.trend), 2)} a year."
        if pilot.trend > 0 and not pilot.inflation and words.has_money and not (pilot.yearly and pilot.yearly.years):
            text += " If that is inflation or a growing portfolio, state it."
            yield Finding("trend", "caution", text, (Mend("State it", tab="pilot"),))
        else:
            yield Finding("trend", "note", f"{text} The plan does not carry that forward.", _SEE_PILOT)


def _of_stale_facts(design: Design, pilot: PilotSummary, words: Vocabulary) -> Iterator[Finding]:
    if keys := stale_facts(design):
        names = {"events_per_year": "yearly rate", "tail_share": "tail share", "held": "count in hand"}
        old, new = (words.show_amount(scale or 0.0, 4) for scale in (pilot.scale, design.population.scale))
        stale = listing([names[key] for key in keys])
        text = f"The {words.pilot} gave the {stale} from {old}, but the tail now starts at {new}."
        yield Finding("stale-facts", "problem", text, (Mend("Fit from there", tab="pilot"),))


def _of_values_not_held(plan: Plan, pilot: PilotSummary, words: Vocabulary) -> Iterator[Finding]:
    design, held = plan.design, round(pilot.n * share_in_use(plan.design))
    is_held = design.recruitment is not None and design.recruitment.held > 0
    may_count = design.two_groups is None and not all(goal.is_test for goal in design.goals)
    if not words.has_samples and plan.n and may_count and not is_held:
        chose_the_scale = pilot.scale_rule == "auto" and _is_the_pilots_own_fit(design, pilot)

        def counted(study: Study) -> Study:
            study = study.changed(recruitment=(study.recruitment or Recruitment()).changed(held=held))
            chosen = [revised(goal, scale_chosen=True) if goal.TARGET is Index else goal for goal in study.goals]
            return study.changed(goals=chosen) if chose_the_scale else study

        text = f"The {words.pilot}'s {count(held, words.item)} are not counted towards this."
        if chose_the_scale and any(goal.TARGET is Index and not goal.scale_chosen for goal in design.goals):
            text += f" They chose {words.the_scale}, so a study that counts them needs twice as many in all."
        yield Finding("not-held", "note", text, (Mend("Count them", counted),))


def _is_the_pilots_own_fit(design: Design, pilot: PilotSummary) -> bool:
    return design.population.model == pilot.model and design.population.scale in (None, pilot.scale)


def fit_p_value(design: Design, pilot: PilotSummary) -> float | None:
    """The least, of the model and scale that the design uses now. None if the pilot did not test them."""
    population, place = design.population, place_in_profile(design)
    if _is_the_pilots_own_fit(design, pilot):
        return min(pilot.p_values.values(), default=None)
    if place is None or population.family.IS_BOUNDED:
        return None
    point = pilot.profile[place]
    p_value = point.generalized_p if population.family.HAS_LOCAL_INDEX else point.p_value
    is_tested = population.scale is None or math.isclose(point.threshold, population.scale, rel_tol=1e-3)
    return p_value if is_tested or verdict_of(p_value or 1.0) == "rejected" else None  # only bad news carries over


def _of_fit(design: Design, pilot: PilotSummary, words: Vocabulary) -> Iterator[Finding]:
    p_value, scale = fit_p_value(design, pilot), design.population.scale
    law = (
        "a power law"
        if words.tests_the_law and design.population.family.IS_STRICT
        else _LAWS.get(design.population.model, "this law")
    )
    start = f"from {words.show_amount(pilot.scale if scale is None else scale, 4)}"
    if p_value is None:
        if pilot.rejected:
            rejected = f"{_LAWS[pilot.model]} from {words.show_amount(pilot.scale, 4)}"
            text = f"The {words.pilot} is not {rejected}, and was not tested for {law} {start}."
            yield Finding("not-pareto", "problem", text, _SEE_PILOT)
        else:
            yield Finding("untested", "note", f"The {words.pilot} was not tested for {law} {start}.", _SEE_PILOT)
        return
    evidence = f"{pilot.group}: {shown_p(p_value)}" if pilot.group else shown_p(p_value)
    verdict = verdict_of(p_value)
    kind, says = _SAYS[verdict]
    mends = () if verdict == "consistent" else _SEE_PILOT
    yield Finding(kind, OF_VERDICT[verdict], f"The {words.pilot} {says} {law} {start} ({evidence}).", mends)
