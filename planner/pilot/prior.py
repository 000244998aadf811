"""From a pilot, or a history of them, to a Gamma prior for the index and the summary that a study keeps."""

from dataclasses import dataclass, replace

from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress
from planner.pilot.bootstrap import Bootstrap, bootstrap
from planner.pilot.fit import PilotFit
from planner.pilot.goodness import Goodness, goodness_of_fit
from planner.pilot.history import History
from planner.pilot.intervals import headline
from planner.pilot.options import checked
from planner.pilot.sentences import verdict
from planner.pilot.summary import PilotSummary

TRUST = PilotSummary.inputs()["trust"]
_LARGEST = 1e99  # a study file holds only finite numbers


@dataclass(frozen=True)
class PilotPrior:
    mean: float
    variance: float
    summary: PilotSummary


def prior_from_pilot(
    fit: PilotFit,
    resampled: Bootstrap | None = None,
    goodness: Goodness | None = None,
    *,
    trust: float = 1.0,
    seed: int = 0,
    progress: Progress = no_progress,
) -> PilotPrior:
    """The estimate and its variance over `trust`. An automatic scale is bootstrapped here if it has not been."""
    checked(TRUST, trust)
    fit = replace(fit, options=replace(fit.options, confidence=0.95))  # the summary's interval is always this one
    if headline(fit, resampled).ignores_scale_choice:
        resampled = bootstrap(fit, None, seed, progress)
    lead = headline(fit, resampled)
    if not 1 / _LARGEST < fit.scale < _LARGEST:
        raise InputError("A study holds scales from 1e-99 to 1e99. Express the data in other units.")
    summary = PilotSummary.parse(
        {
            "file": fit.pilot.source[:300],
            "values": fit.rows.size,
            "n": fit.n,
            "scale": fit.scale,
            "scale_rule": fit.scale_rule,
            "index": fit.index,
            "se": lead.se,
            "low": lead.interval.low if lead.interval.low > 1 / _LARGEST else 0.0,
            "high": min(lead.interval.high, _LARGEST),
            "verdict": "" if goodness is None else verdict(fit, goodness),
            "trust": trust,
            # `fit.se` already holds what counts, caps and weights cost, so this is the scale's share alone.
            "scale_choice_factor": (lead.se / fit.se) ** 2,
            "count_factor": fit.count_factor,
            "cap_factor": fit.n / (fit.n - fit.capped),
            "design_effect": fit.design_effect,
        }
    )
    return PilotPrior(fit.index, lead.se**2 / trust, summary)


def prior_from_history(
    history: History,
    resamples: int | None = None,
    *,
    trust: float = 1.0,
    seed: int = 0,
    progress: Progress = no_progress,
) -> PilotPrior:
    """The latest estimate, and the variance of all the estimates over `trust`. The summary is the latest group's."""
    if history.variance <= (1e-12 * history.latest) ** 2:
        raise InputError("Every group gives the same estimate, so they show no variance. Use the data as one pilot.")
    fit = history.latest_fit
    resampled = bootstrap(fit, resamples, seed, progress) if resamples != 0 and fit.scale_rule == "auto" else None
    goodness = goodness_of_fit(fit, resamples, seed, progress) if resamples != 0 else None
    latest = prior_from_pilot(fit, resampled, goodness, trust=trust, seed=seed, progress=progress).summary
    summary = latest.changed(history=tuple(group.index for group in history.groups))
    return PilotPrior(history.latest, history.variance / trust, summary)
