"""The size that a check proposes, with the reason that the report gives for it."""

from planner.check.outcome import misleads, worse_alone
from planner.plan.plan import Plan
from planner.plan.recruiting import shortage_for
from planner.present.check.wording import assumptions, criterion_phrase, goal_level, short_name, size_range, with_error
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject
from planner.study.check_record import CheckRecord
from planner.study.design import Adoption


def adoption(plan: Plan, record: CheckRecord) -> Adoption | None:
    """It carries the record's basis, so it lapses with it. None if the population has too few units."""
    n, formula_n = record.proposal, plan.solution.n
    if n is None or formula_n is None or n <= formula_n or shortage_for(plan.design, n):
        return None
    found = [
        (result.restored.n or 0, place, result.restored, result)
        for place, item in enumerate(record.goals)
        for result in (item.deciding, *worse_alone(item))
        if result.restored
    ]
    if not found:
        return None
    _, place, restored, result = max(found, key=lambda row: row[0])
    item, goal, words = record.goals[place], plan.goals[place].goal, vocabulary(plan.design)
    assuming = f", assuming that {assumptions(item, record.settings, words)}" if item.departures else ""
    alone = "" if result is item.deciding else f"With {short_name(result.name, record.settings, words)} alone, "
    sentences = [
        f"The formulas give n = {formula_n:,}.",
        f"We simulated the whole study under the design prior (seed {record.settings.seed}){assuming}.",
    ]
    if result.risk is not None and item.n == formula_n:
        figure = f"{criterion_phrase(goal, words)} for {subject(goal, words)} is {with_error(goal, result)}"
        sentences.append(
            f"{alone}{'at' if alone else 'At'} that size, {figure}, against the {goal_level(goal, words)}."
        )
    sentences.append(f"The goal is met again at n = {restored.n:,} (95% Monte Carlo range {size_range(restored)}).")
    if alone or len(record.goals) > 1 or n != restored.n:
        sentences.append(f"At n = {n:,} every goal is met within Monte Carlo error, with no errors cancelling.")
    if misleads(goal, item.deciding, record.confidence):
        sentences.append("This restores the goal only, not the stated coverage or type I error rate.")
    reason = " ".join([*sentences, f"The size needed is therefore n = {n:,}."])
    return Adoption(n=n, replaces=formula_n, reason=reason, basis=record.basis)
