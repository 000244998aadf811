"""The report's section on the check, from what the study has kept of it."""

from dataclasses import dataclass

from planner.base.figure import Figure
from planner.base.formatting import listing
from planner.base.tabular import ResultTable
from planner.plan.plan import Plan
from planner.present.check.figures import results_figure
from planner.present.check.findings import goal_findings, objections, stated_finding
from planner.present.check.plan_finding import current_record
from planner.present.check.tables import results_table
from planner.present.check.wording import always_simulated, assumptions
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject


@dataclass(frozen=True)
class CheckSection:
    paragraphs: tuple[str, ...]
    table: ResultTable
    figure: Figure | None


def check_section(plan: Plan) -> CheckSection | None:
    record, words = current_record(plan), vocabulary(plan.design)
    if record is None:
        return None
    included = always_simulated(plan.design, words)
    method = [
        "We simulated the whole study: a true value was drawn from the prior, data were drawn from that population, "
        f"and they were analysed as planned (seed {record.settings.seed}).",
        *([f"The simulation includes {listing(included)}."] if included else []),
    ]
    if record.goals[0].departures:
        method.append(f"We repeated it assuming that {assumptions(record.goals[0], record.settings, words)}.")
    method.append("A ± gives the 95% Monte Carlo range.")
    if objections(plan):
        method.append("The simulation assumes the tail model, so it does not answer what the data hold against that.")
    paragraphs = [" ".join(method)]
    for place, item in enumerate(plan.goals):
        first = stated_finding(plan, record, place)
        rest = [caution.text for caution in goal_findings(plan, record, place) if caution != first]
        name = [f"Goal {place + 1}, on {subject(item.goal, words)}."] if len(plan.goals) > 1 else []
        studies = record.goals[place].studies
        basis = [f"That rests on {studies:,} simulated studies."] if studies else []
        paragraphs.append(" ".join([*name, first.text, *basis, *rest]))
    table = results_table(plan, record, range(len(plan.goals)))
    is_worth_drawing = bool(record.goals[0].departures)  # or it has two points, which the text has given
    return CheckSection(
        tuple(paragraphs), table, results_figure(plan, record, plan.binding) if is_worth_drawing else None
    )
