"""What the pilot says for or against a plan."""

import math
from collections.abc import Iterator
from pathlib import PureWindowsPath

from planner.base.formatting import count, listing, percent
from planner.pilot.summary import PilotSummary
from planner.pilot.verdicts import verdict_of
from planner.plan.plan import GoalPlan, Plan
from planner.present.finding import Finding, Mend
from planner.present.pilot.evidence import shown_p
from planner.present.pilot.kept import LAWS
from planner.present.vocabulary import Vocabulary
from planner.study.design import Design
from planner.study.recruitment import Recruitment
from planner.study.refitting import place_in_profile, share_in_use, stale_facts
from planner.study.study import Study

_SEE_PILOT = (Mend("See the fit", tab="pilot"),)
_LAWS = {model: f"a {name} tail" for model, name in LAWS.items()}
_RIVALS = {"lognormal": "A lognormal tail", "cut-off": "A tail with a cut-off", "bound": "A tail with an upper bound"}


def pilot_cautions(plan: Plan, words: Vocabulary) -> Iterator[Finding]:
    design, pilot = plan.design, plan.design.pilot
    if pilot is None:
        if isinstance(design, Study) and design.data and design.data.files:
            text = f"This plan does not use {PureWindowsPath(design.data.files[0].path).name} yet."
            yield Finding("unused-data", "caution", text, (Mend("Go to the data", tab="pilot"),))
        return
    is_assumed = any(_rests_on_the_law(item) for item in plan.goals)
    if isinstance(design, Study) and design.data and design.data_mark not in ("", design.data.mark):
        text = "The data or their settings have changed, and this plan still rests on the earlier fit."
        yield Finding("earlier-fit", "caution", text, (Mend("See the new fit", tab="pilot"),))
    yield from _of_stale_facts(design, pilot, words)
    if is_assumed:
        yield from _of_fit(design, pilot, is_assumed, words)
    yield from _of_values_not_held(plan, pilot, words)
    if is_assumed and _is_the_pilots_own_fit(design, pilot):
        if pilot.unstable_scale:
            text = f"The {words.pilot} does not settle where the tail starts, and {words.the_index} depends on it."
            yield Finding("unstable-scale", "caution", text, _SEE_PILOT)
        if pilot.rival and not pilot.rejected:
            yield Finding(
                "rival", "caution", f"{_RIVALS[pilot.rival]} fits the {words.pilot} clearly better.", _SEE_PILOT
            )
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


def _rests_on_the_law(item: GoalPlan) -> bool:
    """Where the tail may bend, an index is the one from the scale up, which any tail has."""
    risk = item.problem.risk
    return risk.analysis.FITS_THE_MODEL and not (risk.population.may_bend and risk.target.IS_THE_INDEX)


def _of_values_not_held(plan: Plan, pilot: PilotSummary, words: Vocabulary) -> Iterator[Finding]:
    design, held = plan.design, round(pilot.n * share_in_use(plan.design))
    is_held = design.recruitment is not None and design.recruitment.held > 0
    is_one_group = plan.design.two_groups is None
    if not words.has_samples and plan.n and is_one_group and not is_held:

        def counted(study: Study) -> Study:
            return study.changed(recruitment=(study.recruitment or Recruitment()).changed(held=held))

        text = f"The {words.pilot}'s {count(held, words.item)} are not counted towards this."
        yield Finding("not-held", "note", text, (Mend("Count them", counted),))


def _is_the_pilots_own_fit(design: Design, pilot: PilotSummary) -> bool:
    return design.population.model == pilot.model and design.population.scale in (None, pilot.scale)


def fit_p_value(design: Design, pilot: PilotSummary) -> float | None:
    """Of the model and scale that the design uses now. None if the pilot did not test them."""
    population, place = design.population, place_in_profile(design)
    if _is_the_pilots_own_fit(design, pilot):
        return pilot.p_value
    if place is None or population.family.IS_BOUNDED:
        return None
    point = pilot.profile[place]
    p_value = point.generalized_p if population.family.HAS_LOCAL_INDEX else point.p_value
    is_tested = population.scale is None or math.isclose(point.threshold, population.scale, rel_tol=1e-3)
    return p_value if is_tested or verdict_of(p_value or 1.0) == "rejected" else None  # only bad news carries over


def _of_fit(design: Design, pilot: PilotSummary, is_assumed: bool, words: Vocabulary) -> Iterator[Finding]:
    p_value, scale = fit_p_value(design, pilot), design.population.scale
    law = (
        "a power law"
        if words.tests_the_law and design.population.family.IS_STRICT
        else _LAWS.get(design.population.model, "this law")
    )
    start = f"from {words.show_amount(pilot.scale if scale is None else scale, 4)}"
    if p_value is None:
        if pilot.rejected and is_assumed:
            rejected = f"{_LAWS[pilot.model]} from {words.show_amount(pilot.scale, 4)}"
            text = f"The {words.pilot} is not {rejected}, and was not tested for {law} {start}."
            yield Finding("not-pareto", "problem", text, _SEE_PILOT)
        elif is_assumed:
            yield Finding("untested", "note", f"The {words.pilot} was not tested for {law} {start}.", _SEE_PILOT)
        return
    evidence = f"{pilot.group}: {shown_p(p_value)}" if pilot.group else shown_p(p_value)
    is_beaten = bool(pilot.rival) and _is_the_pilots_own_fit(design, pilot)
    verdict = verdict_of(p_value, is_beaten)
    if verdict == "consistent" and is_beaten and is_assumed:
        yield Finding("fits", "note", f"The {words.pilot} does not rule out {law} {start} ({evidence}).")
    elif verdict == "consistent":
        yield Finding("fits", "good", f"The {words.pilot} fits {law} {start} ({evidence}).")
    elif verdict == "borderline":
        yield Finding("borderline", "note", f"The {words.pilot}'s fit to {law} {start} is borderline ({evidence}).")
    elif not is_assumed:
        yield Finding(
            "not-pareto", "note", f"The {words.pilot} is not quite {law} ({evidence}), and this analysis needs none."
        )
    elif verdict == "rejected":
        yield Finding("not-pareto", "problem", f"The {words.pilot} is not {law} {start} ({evidence}).", _SEE_PILOT)
    else:
        yield Finding(
            "doubtful", "caution", f"The {words.pilot} casts doubt on {law} {start} ({evidence}).", _SEE_PILOT
        )
