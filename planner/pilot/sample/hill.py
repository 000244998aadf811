"""The maximum-likelihood index and the empirical survival at every possible scale at once, from suffix sums."""

import numpy as np

from planner.base.arrays import Floats
from planner.models.zeta import excess_moments
from planner.pilot.sample.tally import Flags, Tally, suffix_sums

BLOCK = 1 << 15  # numbers handled at a time: they stay in the cache, and bound the memory


def tail_indices(tally: Tally, wanted: Flags, at_risk: Floats | None = None) -> Floats:
    """The index with each wanted place as the scale. It is infinite with no spread, and 0 if all is censored."""
    at_risk = suffix_sums(tally.weight) if at_risk is None else at_risk
    # Σ weight × ln(x/scale), built from the gaps: no term is negative, so nothing cancels in any units.
    spread = np.zeros(tally.shape)
    np.multiply(tally.logs[:, 1:] - tally.logs[:, :-1], at_risk[:, 1:], out=spread[:, :-1])
    suffix_sums(spread, out=spread)
    exact = at_risk if tally.censored_weight is None else suffix_sums(tally.weight - tally.censored_weight)
    if tally.ends is not None:  # a value counts from the middle of its interval
        widths = tally.ends - tally.logs
        weighted_widths = widths * (tally.weight - (0.0 if tally.censored_weight is None else tally.censored_weight))
        spread += suffix_sums(weighted_widths) / 2
    indices: Floats = np.divide(exact, spread, out=np.full(tally.shape, np.inf), where=spread > 0)
    if tally.counts:
        _solve_counts(tally, wanted & (spread > 0) & (exact > 0), indices, at_risk, spread)
    elif tally.ends is not None:
        indices *= _grouping_factor(exact * suffix_sums(weighted_widths * widths), spread)
    return indices


def _grouping_factor(weight_times_squares: Floats, spread: Floats) -> Floats:
    """Intervals of one width d have the index (2/d) artanh(d/2m), where m is the mean excess of their middles.

    That is 1/m times this factor (Kulldorff 1961). Unequal widths enter by their root mean square, which is within
    0.5% of the maximum likelihood even from the first step of a rounding, where they differ most.
    """
    ratio = np.sqrt(np.maximum(weight_times_squares, 0.0)) / np.maximum(2 * spread, 1e-300)
    inside = np.clip(ratio, 1e-9, 1 - 1e-12)
    return np.where(ratio < 1 - 1e-12, np.arctanh(inside) / inside, np.inf)


def _solve_counts(tally: Tally, wanted: Flags, indices: Floats, at_risk: Floats, spread: Floats) -> None:
    """Replaces continuous indices by discrete ones."""
    values = np.exp(tally.logs[0])
    censored = np.zeros((len(indices), 0)) if tally.censored_weight is None else tally.censored_weight
    caps = np.flatnonzero(censored.any(axis=0))
    all_samples, all_places = np.nonzero(wanted)
    step = max(BLOCK // 4 // (caps.size + 1), 1)
    for start in range(0, all_places.size, step):
        where = samples, places = all_samples[start : start + step], all_places[start : start + step]
        mean_excess = spread[where] / at_risk[where]
        cap_shares = censored[samples[:, None], caps] * (caps >= places[:, None]) / at_risk[where][:, None]
        guess = indices[where] * mean_excess / (mean_excess - np.log1p(-0.5 / values[places]))
        indices[where] = _count_index(guess, values[places], mean_excess, values[caps], cap_shares)


def _count_index(index: Floats, start: Floats, mean_excess: Floats, caps: Floats, cap_shares: Floats) -> Floats:
    """Newton's method, in logs, on: the law's mean of ln(X/start) = the data's, with what the caps hide added."""
    found, unsettled = np.empty(index.size), np.arange(index.size)
    for _ in range(60):
        mean, variance = excess_moments(index, start)
        target, slope = mean_excess, variance / mean
        if caps.size:
            hidden_mean, hidden_variance = excess_moments(index[:, None], caps)
            target = mean_excess + (cap_shares * hidden_mean).sum(axis=1)
            slope = np.maximum(slope - (cap_shares * hidden_variance).sum(axis=1) / target, 1e-9 * slope)
        step = np.clip(np.log(mean / target) / (index * slope), -1.0, 1.0)
        found[unsettled] = index = index * np.exp(step)
        if not (moving := np.abs(step) > 1e-4).any():  # the error left is about the square of the step
            break
        unsettled, index, start = unsettled[moving], index[moving], start[moving]
        mean_excess, cap_shares = mean_excess[moving], cap_shares[moving]
    return found


def survival_steps(tally: Tally, at_risk: Floats, before: Floats, after: Floats) -> None:
    """Fills in the weight at or above each place, and above it. With censoring these are Kaplan and Meier's."""
    after[:, :-1], after[:, -1] = at_risk[:, 1:], 0.0
    if tally.censored_weight is None:
        before[:] = at_risk
        return
    # A value capped here may or may not be larger, so it has no say in the drop here. At the very top it is
    # counted as larger, or one exact value at the cap would take the survival to nothing.
    np.copyto(after, tally.censored_weight, where=after == 0)
    in_play = np.subtract(tally.weight, tally.censored_weight, out=before)  # borrowed until it is filled below
    in_play += after
    np.divide(after, in_play, out=after, where=in_play > 0)
    np.copyto(after, 1.0, where=in_play == 0)
    np.cumprod(after, axis=1, out=after)
    after *= at_risk[:, :1]
    before[:, 0], before[:, 1:] = at_risk[:, 0], after[:, :-1]
    before *= at_risk > 0  # past a sample's last value nothing is known, so nothing there may count as a misfit
