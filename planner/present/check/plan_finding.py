"""The one line in which a study's saved check stands beside its answer."""

from planner.plan.plan import Plan
from planner.plan.recruiting import shortage_for
from planner.present.check.adoption import adoption
from planner.present.check.findings import cautious_clause, goal_findings, objections, stated_finding
from planner.present.check.wording import change, condition, criterion_phrase, size_with_effort
from planner.present.finding import Finding, Mend, by_severity
from planner.present.vocabulary import vocabulary
from planner.study.check_record import CheckRecord

_SEE = Mend("See the check", tab="check")
_PASSED = ("agrees", "holds", "inconclusive", "not-simulated")


def current_record(plan: Plan) -> CheckRecord | None:
    """The saved check. None if there is none, or if what its simulation rested on has changed since."""
    design, record = plan.design, plan.design.checked
    if record is None or record.formula_n != plan.solution.n or len(record.goals) != len(design.goals):
        return None
    return record if record.basis.startswith(design.simulation_basis()) else None


def has_checked_response(plan: Plan) -> bool:
    record = current_record(plan)
    return record is not None and any(result.name == "nonresponse" for result in record.goals[0].departures)


def check_cautions(plan: Plan) -> tuple[Finding, ...]:
    record = current_record(plan)
    if record is not None:
        finding = _of_record(plan, record)
        return (finding,) if finding else ()
    if plan.design.checked and plan.design.checked.outcome not in _PASSED and not plan.design.adopted:
        text = "The last check failed, but the study has changed since."
        return (Finding("check-lapsed", "note", text, (Mend("Check again", tab="check"),)),)
    return ()


def _of_record(plan: Plan, record: CheckRecord) -> Finding | None:
    design, words = plan.design, vocabulary(plan.design)
    kind, start = f"check-{record.outcome}", condition(record.goals[0], record.settings, words)
    if record.proposal and (shortage := shortage_for(design, record.proposal)):
        lack = f"That would take n = {record.proposal:,}, and the population can give only {shortage.largest_n:,}."
        return Finding(kind, "problem", f"{_harm(plan, record, start)} {lack}", (_SEE,))
    if proposed := adoption(plan, record):
        if (plan.size or 0) >= proposed.n:
            text = f"{start}, n = {proposed.n:,} is enough: the whole study was simulated."
            return _passed(plan, record, Finding("check-holds", "good", text))
        mend = Mend(f"Adopt n = {proposed.n:,}", lambda study: study.changed(adopted=proposed))
        text = f"{_harm(plan, record, start)} The study needs {size_with_effort(design, proposed.n, words)}."
        is_adopted = plan.adoption is not None and plan.adoption.n >= proposed.n  # but more than is given
        return Finding(kind, "problem", text, (_SEE,) if is_adopted else (mend, _SEE))
    if record.outcome in ("bias", "beyond"):
        enough = "No sample size is enough" if record.outcome == "bias" else "No simulated size is clearly enough"
        return Finding(kind, "problem", f"{_harm(plan, record, start)} {enough}.", (_SEE,))
    if record.outcome == "holds":
        text = f"{start}, simulation shows no clear harm at n = {plan.solution.n or 0:,}."
        return _passed(plan, record, Finding(kind, "good", text))
    if record.outcome in ("agrees", "differs") and (better := cautious_clause(plan, record)):
        text = f"The plan is cautious: {criterion_phrase(plan.goals[plan.binding].goal, words)} is {better}."
        return _gravest(plan, record) or _passed(plan, record, Finding("check-agrees", "good", text))
    if record.outcome == "agrees":
        text = f"{sum(item.studies for item in record.goals):,} simulated studies bear the formulas out."
        return _gravest(plan, record) or _passed(plan, record, Finding(kind, "good", text))
    own = [stated_finding(plan, record, place) for place, item in enumerate(record.goals) if item.verdict != "agrees"]
    return _gravest(plan, record) or (Finding(kind, "note", own[0].text, (_SEE,)) if own else None)


def _harm(plan: Plan, record: CheckRecord, start: str) -> str:
    """The size of the problem, for the goal that is missed by the largest factor."""
    missed = [
        (item.deciding.risk / planned.goal.max_risk, place)
        for place, (item, planned) in enumerate(zip(record.goals, plan.goals, strict=True))
        if item.deciding.risk is not None and item.deciding.risk > max(planned.goal.max_risk, item.planned)
    ]
    if not missed:
        return f"{start}, the formulas' n = {plan.solution.n or 0:,} is not safe."
    place = max(missed)[1]
    item, goal = record.goals[place], plan.goals[place].goal
    name = criterion_phrase(goal, vocabulary(plan.design)) + (f" in goal {place + 1}" if len(plan.goals) > 1 else "")
    return f"{start}, {name} at n = {item.n:,} {change(goal, item.planned, item.deciding.risk or 0)}."


def _passed(plan: Plan, record: CheckRecord, good: Finding) -> Finding | None:
    """Good news waits behind any warning, and is no news about a model that the pilot rejects."""
    return _gravest(plan, record, ("check-misleads", "check-differs")) or (None if objections(plan) else good)


def _gravest(plan: Plan, record: CheckRecord, kinds: tuple[str, ...] = ()) -> Finding | None:
    found = [
        Finding(
            finding.kind,
            finding.severity,
            (f"Goal {place + 1}: " if len(record.goals) > 1 else "") + finding.text,
            (_SEE,),
        )
        for place in range(len(record.goals))
        for finding in goal_findings(plan, record, place)
        if finding.severity in ("problem", "caution") and (finding.kind in kinds or not kinds)
    ]
    return next(iter(by_severity(found)), None)
