"""A check as people read it: a headline, short findings, and notes on its method."""

from planner.base.formatting import count, listing, stated_percent
from planner.check.intervals import MOST_RESAMPLED
from planner.check.results import APPROXIMATE_SHARE, Check
from planner.check.trial import typical_index
from planner.pilot.inference.index_intervals import METHODS
from planner.pilot.resampling.batches import USUAL_RESAMPLES
from planner.plan.recruiting import shortage_for
from planner.present.check.findings import cautious_clause, goal_findings, objections, stated_finding
from planner.present.check.wording import always_simulated, idle_departures
from planner.present.finding import Finding, by_severity
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import scale_clause
from planner.present.words.headline import effort_phrase
from planner.solver.solve import LARGEST_SIZE
from planner.study.check_record import ERRORS

_HEADLINES = {
    "differs": "The simulation differs from the formulas",
    "inconclusive": "The simulation cannot confirm the plan",
    "not-simulated": "This cannot be simulated at this size",
    "agrees": "The simulation agrees with the plan",
    "beyond": "No simulated sample size is clearly enough",
    "cancels": "The plan holds only if errors cancel",
    "misleads": "The goal is met, but the results may mislead",
    "holds": "The plan holds under these conditions",
}


def headline(check: Check) -> str:
    plan, outcome = check.plan, check.outcome
    if objections(plan):
        return "The data speak against the model that is simulated"
    if not check.is_finished:
        return "Simulating…"
    if check.proposal and shortage_for(plan.design, check.proposal):
        return "In simulation, the goal takes more than the population has"
    if check.proposal:
        under = "Under these conditions" if check.record.goals[0].departures else "In simulation"
        return f"{under} you need {effort_phrase(plan.design, check.proposal, vocabulary(plan.design))}"
    if outcome == "bias":
        found = (item.deciding.restored for item in check.record.goals)
        largest = max(restored.largest_tried for restored in found if restored and restored.status == "bias")
        sizes = "sample size" if largest == LARGEST_SIZE else f"n up to {largest:,}"
        return f"Under these conditions no {sizes} is enough"
    if outcome == "agrees" and plan.solution.n is None:
        return "The formulas are right: no size meets the goal"
    if outcome == "agrees" and not plan.suffices(check.leading.n):
        return f"The formulas are right: n = {check.leading.n:,} is too few"
    if outcome in ("agrees", "differs") and (better := cautious_clause(plan, check.record)):
        return f"The plan is cautious: {better}"
    is_safe = all((item.stated.risk or 0) <= item.planned for item in check.record.goals if item.verdict == "differs")
    return "The simulated study does better than planned" if outcome == "differs" and is_safe else _HEADLINES[outcome]


def findings(check: Check, goal_index: int) -> list[Finding]:
    """The pilot's objections lead. Until the check is finished, a goal has a finding only on the formulas."""
    plan, item, found = check.plan, check.goals[goal_index], []
    if check.is_finished:
        found = goal_findings(plan, check.record, goal_index)
    elif item.simulated and item.simulated.is_final:
        found = [stated_finding(plan, check.record, goal_index)]
    if item.effects[1:]:  # that the formulas are right without them is no news, and the table shows it
        found = [finding for finding in found if finding.kind != "check-agrees"]
    if idle := idle_departures(plan.design, check.settings, vocabulary(plan.design)):
        text = f"Not added, as the study states its own or it does not apply: {listing(idle)}."
        found.append(Finding("check-idle", "note", text))
    return [*objections(plan), *by_severity(found)]


def details(check: Check, goal_index: int) -> list[str]:
    """Notes on the method, for the command line."""
    item, design, found = check.goals[goal_index], check.plan.design, []
    words, goal = vocabulary(design), item.goal
    if item.simulated:
        found.append(
            f"{item.simulated.studies:,} studies were simulated as stated. A ± gives the 95% Monte Carlo range."
        )
    if included := always_simulated(design, words):
        found.append(f"Every simulated study includes {listing(included)}.")
    if not item.problem.risk.analysis.is_exact:
        room = "one point" if goal.is_chance else stated_percent(APPROXIMATE_SHARE)
        found.append(f"The formulas are approximate here, and agree if they are within {room}.")
    if item.simulated and item.simulated.further_studies:
        further = item.simulated.further_studies
        found.append(f"Noise would bias a quantile over the prior, so it comes from {further:,} fresh studies.")
    if any(effect.distortion for effect in item.effects):
        index, level = words.show_index(typical_index(design, goal)), stated_percent(check.confidence)
        found.append(f"The bias, and the coverage of a {level} interval, are those where {words.the_index} is {index}.")
    if design.design_effect != 1:
        found.append("The design effect is not simulated: n counts values drawn at random.")
    if check.intervals:
        found.append(_interval_basis(check, check.intervals.studies))
    return found


def interval_caption(check: Check) -> str:
    comparison = check.intervals
    if comparison is None:
        return "The study is too small for intervals to be compared." if check.is_finished else ""
    level = comparison.confidence
    # The exact interval covers exactly, so its luck in these studies is taken off the others.
    luck = comparison.methods[0].coverage.value - level
    short = [row for row in comparison.methods if row.coverage.plus(ERRORS) - luck < level]
    best = min((row for row in comparison.methods if row not in short), key=lambda row: row.length.value)
    failing = listing([METHODS[row.method] for row in short])
    if not short:
        return f"None clearly falls short of {stated_percent(level)}. The shortest is {METHODS[best.method]}."
    return f"Short of {stated_percent(level)}: {failing}. Of the others, the shortest is {METHODS[best.method]}."


def _interval_basis(check: Check, studies: int) -> str:
    item, design = check.leading, check.plan.design
    size = item.problem.effective_size(item.n)
    resamples = f" and {count(USUAL_RESAMPLES, 'resample')} of each" if size <= MOST_RESAMPLED else ""
    lengths = "averaged over the prior" if design.priors.index else "multiples of the index"
    return (
        f"Intervals are compared on {studies:,} studies of {size:,} exact values{resamples}, "
        f"{scale_clause(item.problem, vocabulary(design))}. Their lengths are {lengths}."
    )
