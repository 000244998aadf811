"""Which fit a pilot of several years or groups leads with: the one that the study would keep."""

from dataclasses import replace

from planner.pilot.result import PilotResult
from planner.pilot.summarising import fit_to_summarise


def leading_result(result: PilotResult) -> PilotResult:
    """It keeps the whole's history and prior."""
    fit = fit_to_summarise(result)
    if fit is result.fit:
        return result
    own = result.latest or PilotResult(result.settings, result.left_out, result.notes, fit)
    return replace(
        own, history=result.history, prior=result.prior, summary=result.summary, prior_problem=result.prior_problem
    )


def group_name(result: PilotResult) -> str:
    """The name of the group that the result is of; empty if it is of all rows."""
    history = result.history
    return history.groups[-1].name[:40] if history and history.latest_fit is result.fit else ""
