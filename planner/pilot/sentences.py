"""A fit in plain words, for the window, the command line and the report."""

import numpy as np

from planner.base.formatting import count, number, percent, stated, stated_percent
from planner.pilot.bootstrap import Bootstrap
from planner.pilot.detection import COUNTS_BELOW
from planner.pilot.fit import PilotFit
from planner.pilot.goodness import Goodness
from planner.pilot.history import History
from planner.pilot.intervals import headline, scale_interval

_SMALL_TAIL = 50
_STEADY_RESAMPLES = 1000
_SCALE_RULES = {"auto": "chosen from the data", "min": "the smallest value", "given": "as given"}


def result(fit: PilotFit, resampled: Bootstrap | None = None) -> str:
    low, high = headline(fit, resampled).interval
    whole = fit.n == fit.rows.size
    share = f"all {fit.n:,} values" if whole else f"the {fit.n:,} of {fit.rows.size:,} values"
    return (
        f"The index is {number(fit.index, 4)} (exponent {number(fit.exponent, 4)}), with a "
        f"{stated_percent(fit.options.confidence)} interval from {number(low, 4)} to {number(high, 4)}. "
        f"It rests on {share} at or above the scale {stated(fit.scale)} ({_SCALE_RULES[fit.scale_rule]})."
    )


def notes(fit: PilotFit, resampled: Bootstrap | None = None) -> list[str]:
    """All that qualifies the result."""
    found = [*handling(fit), _interval_note(fit, resampled), _scale_note(fit, resampled), _moments_note(fit)]
    return [note for note in (*found, *_resampling_notes(resampled)) if note]


def handling(fit: PilotFit) -> list[str]:
    """What was done about counts, caps and weights."""
    return [note for note in (_counts_note(fit), _caps_note(fit), _weights_note(fit)) if note]


def _counts_note(fit: PilotFit) -> str:
    if not fit.counts:
        return ""
    why = (
        "The values" if fit.options.counts else f"Being whole numbers with a tail from below {COUNTS_BELOW}, the values"
    )
    cost = f" That takes {percent(fit.count_factor - 1, 2)} more of them for the same precision."
    other = "" if fit.options.counts else " If they are measurements, fit them as continuous values."
    return f"{why} were fitted as counts, by the discrete power law.{cost if fit.count_factor > 1.005 else ''}{other}"


def _caps_note(fit: PilotFit) -> str:
    if not fit.capped:
        return f"No value reaches the cap of {stated(cap)}." if not isinstance(cap := fit.options.cap, str) else ""
    caps, amount = fit.likelihood.caps, count(fit.capped, "value")
    where = stated(caps[0]) if caps.size == 1 else f"{caps.size:,} limits from {stated(caps[0])} to {stated(caps[-1])}"
    meaning = "the true value is taken to be that much or more"
    if fit.pilot.cap_rule == "pile":
        return (
            f"{amount} pile up at {'the maximum, ' if caps.size == 1 else ''}{where}, more than rounding explains. "
            f"They were fitted as capped: {meaning}. If they are exact, set the cap to none."
        )
    # Survival data mark the exact values with 1, which is the other way round.
    inverted = fit.pilot.cap_rule == "flags" and 2 * fit.capped > fit.n
    warning = " That is most of them: check that 1 or yes marks the capped values, not the exact ones." * inverted
    return f"The tail has {amount} capped at {where}: {meaning}.{warning}"


def _weights_note(fit: PilotFit) -> str:
    if fit.tail.weights is None:
        return ""
    return (
        f"The estimate is weighted. The tail's {fit.n:,} values have an effective sample size of "
        f"{number(fit.effective_n)}, a design effect of {number(fit.design_effect)}."
    )


def _interval_note(fit: PilotFit, resampled: Bootstrap | None) -> str:
    lead = headline(fit, resampled)
    if lead.ignores_scale_choice:
        return (
            "This interval is too narrow: it treats the scale as fixed in advance. The bootstrap allows for its choice."
        )
    if lead.method == "exact":
        return ""
    return (
        "The interval allows for the choice of the scale, which each bootstrap resample made afresh. "
        f"That choice multiplies the index's variance by {number((lead.se / fit.se) ** 2, 2)}."
    )


def _scale_note(fit: PilotFit, resampled: Bootstrap | None) -> str:
    if fit.scale_rule == "given":
        smallest = fit.tail.values[0]
        # The chance that so many Pareto values all stay that far above their scale.
        if fit.effective_n * fit.index * (np.log(smallest) - np.log(fit.scale)) > 12:
            return f"No value lies between the scale and {stated(smallest)}, which biases the index. Check the scale."
        return ""
    parts = []
    if interval := scale_interval(fit):
        premise = "If the tail starts with this value, the" if fit.scale_rule == "auto" else "The"
        parts.append(
            f"{premise} scale's {'' if fit.capped else 'exact '}{stated_percent(fit.options.confidence)} interval is "
            f"{stated(interval.low)} to {stated(interval.high)}."
        )
    if resampled is not None and resampled.scales is not None:
        low, high = np.quantile(resampled.scales, [0.25, 0.75], method="nearest")
        if low < high:
            parts.append(f"The middle half of the resamples started the tail between {stated(low)} and {stated(high)}.")
    return " ".join(parts)


def _moments_note(fit: PilotFit) -> str:
    return "At an index of 1 or less, the fitted law has no finite mean." if fit.index <= 1 else ""


def _resampling_notes(resampled: Bootstrap | None) -> list[str]:
    if resampled is None:
        return []
    found = []
    if resampled.resamples < _STEADY_RESAMPLES:
        found.append(f"The bootstrap used only {resampled.resamples:,} resamples, so its results are rough.")
    if resampled.failed:
        found.append(
            f"{resampled.failed:,} of {resampled.resamples:,} resamples had no finite estimate. The standard error "
            "leaves them out, and the percentiles count them as the most extreme."
        )
    return found


def verdict(fit: PilotFit, goodness: Goodness) -> str:
    """It names no value of the data, because the study keeps it."""
    evidence = f"goodness of fit p = {number(goodness.p_value, 2)}, from {goodness.resamples:,} simulated samples"
    if goodness.rejected:
        parts = [
            f"{'The tail is not Pareto' if goodness.p_value < 0.01 else 'A Pareto tail is doubtful'} ({evidence})."
        ]
        if _rounding_explains_misfit(fit):
            parts.append("Many values are tied, and rounding alone may cause much of the misfit.")
    else:
        parts = [f"The data are consistent with a Pareto tail ({evidence})."]
    rival = goodness.lognormal
    p_value = "p < 0.001" if rival.p_value < 0.001 else f"p = {number(rival.p_value, 2)}"
    if rival.fits_better:
        parts.append(f"A lognormal tail fits clearly better ({p_value}), so the index may rise with the scale.")
    else:
        parts.append(f"A lognormal tail does not fit clearly better ({p_value}).")
    if not goodness.rejected and fit.effective_n < _SMALL_TAIL:
        parts.append("With so few values in the tail, only a gross misfit would show.")
    return " ".join(parts)


def _rounding_explains_misfit(fit: PilotFit) -> bool:
    if fit.counts:
        return False
    ties = int(np.bincount(fit.tail.distinct()[1], fit.tail.exact()).max())
    return ties > 2 and ties / fit.n > fit.ks / 2


def history_sentences(history: History) -> list[str]:
    latest, usual = history.groups[-1].n, np.median([group.n for group in history.groups])
    thin = f"The latest rests on only {latest:,} values, far fewer than most groups have. Is the group complete?"
    return [
        f'The latest estimate, for "{history.groups[-1].name}", is {number(history.latest, 5)}. '
        f"The {len(history.groups):,} estimates have a variance of {number(history.variance, 3)}.",
        *([thin] if latest < usual / 4 else []),
        *(f'Group "{name}" was left out. {why}' for name, why in history.skipped),
    ]
