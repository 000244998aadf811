"""A pilot as a survey of its population: its households, its design band by band, its body and its strata."""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.rounding import to_digits
from planner.pilot.summary.survey_summary import MOST_STRATA, Survey
from planner.table.sample import Everyone, Groups, Mask

_BODY_REACH = 10  # a weighted sample with values this many times below the scale is of the whole population
_BODY_BANDS = 6
_FEWEST = 5  # households behind a figure; fewer get one digit only, so that no value can be read from it
_MOST_SPREAD = 0.2  # of the ranks' variance within clusters, if their rows are versions of one household


class Shares(NamedTuple):
    tail_share: float
    mean_below: float  # over the scale
    size: float  # of a simple random sample of the population that is as precise

    @property
    def basis(self) -> int:
        """The tail observations that such a sample has."""
        return max(round(self.tail_share * self.size), 1)

    def pooled(self, other: "Shares") -> "Shares":
        """Each survey's weights add up to the whole population, so the surveys count by their precision."""
        size = self.size + other.size
        below = [part.size * (1 - part.tail_share) for part in (self, other)]
        mean_below = float(np.average((self.mean_below, other.mean_below), weights=below))
        return Shares(1 - sum(below) / size, mean_below, size)


def is_of_population(rows: Everyone, lowest: float, is_said_to_be: bool) -> bool:
    """Whether the rows are a sample of the whole population, whose tail is the rows from `lowest`."""
    return is_said_to_be or (rows.weights is not None and bool(rows.values.min() * _BODY_REACH < lowest))


def shares_of(rows: Everyone, lowest: float, start: float) -> Shares:
    """The tail is the rows from `lowest`, and a study's scale is `start`."""
    in_tail, parts = rows.values >= lowest, rows.shares
    if in_tail.all():
        return Shares(1.0, 0.0, rows.total)
    share = float(parts @ in_tail)
    mean_below = float(np.clip((parts * ~in_tail) @ rows.values / (1 - share) / start, 0.0, 1.0))
    if not share:
        return Shares(0.0, mean_below, rows.total)
    variance = max(_variance_above(rows, in_tail), float((parts**2 / rows.times) @ in_tail))
    return Shares(share, mean_below, share / variance)


def _variances(rows: Everyone, figures: Floats | Mask) -> tuple[float, float]:
    """Of the figures' weighted mean: if the rows were drawn apart, and in their clusters."""
    parts = rows.shares * (figures - rows.shares @ figures)
    apart = float((parts**2 / rows.times).sum())
    return apart, apart if rows.clusters is None else float(np.square(np.bincount(rows.clusters, parts)).sum())


def _variance_above(rows: Everyone, above: Mask, shift: float = 0.0) -> float:
    """The sum of those rows' squared shares, times what clusters do to their total share beyond that shift."""
    apart, together = _variances(rows, above)
    of_shift = shift**2 * np.exp(-(special.ndtri(min(float(rows.shares @ above), 1.0)) ** 2)) / (2 * np.pi)
    return float((rows.shares**2 / rows.times) @ above * ((together - of_shift) / apart if apart > 1e-30 else 1.0))


def rows_per_household(rows: Everyone) -> float:
    """Implicates, or members with their household's amount, lie close together. Households in one area do not."""
    if rows.clusters is None or rows.frequencies is not None:
        return 1.0
    counts = np.bincount(rows.clusters)
    ranks = np.searchsorted(np.sort(rows.values), rows.values) / rows.total
    within = np.square(ranks - (np.bincount(rows.clusters, ranks) / np.maximum(counts, 1))[rows.clusters]).sum()
    clusters = np.count_nonzero(counts)
    return rows.total / clusters if within <= _MOST_SPREAD * ranks.var() * (rows.total - clusters) else 1.0


def survey_of(rows: Everyone, first: float, lowest: float, is_whole: bool) -> Survey:
    """`first` is the profile's first threshold, and `lowest` the tail's."""
    copies = rows_per_household(rows)
    fields: dict[str, Any] = {"households": round(rows.total / copies), **_design(rows, copies)}
    fields["above_body"] = to_digits(float(rows.shares @ (rows.values >= first)), 5)
    if rows.clusters is not None and copies == 1 and (clusters := np.unique(rows.clusters).size) < rows.total:
        fields["clusters"] = clusters
    if is_whole:
        fields["body"] = _body(rows, first, copies)
        if rows.weights is not None and 2 * rows.total <= (size := float(rows.weights @ rows.times)) < 1e12:
            fields["size"] = round(size)  # smaller weights have been scaled to the sample
    if rows.strata is not None:
        fields["strata"] = _strata(rows, rows.strata, lowest, fields.get("size"), copies)
    return Survey.parse(fields)


def _design(rows: Everyone, copies: float) -> dict[str, Any]:
    """The clusters' shift, and Kish's (1965) effective sizes with the rest of their effect on each band.

    A rich area lifts all its ranks together, which moves a quantile and hardly a share, so that part is kept apart.
    Of the rest, each band takes what it adds to the variance, and so carries its covariance with those above it.
    """
    if rows.weights is None and rows.clusters is None:
        return {}
    from scipy.optimize import isotonic_regression  # slow to import

    order = np.argsort(-rows.values, kind="stable")
    places = np.empty(order.size)
    places[order] = rows.shares[order].cumsum() - rows.shares[order] / 2
    apart, together = _variances(rows, special.ndtri(places.clip(1e-12, 1 - 1e-12)))
    shift = max(together - apart, 0.0) ** 0.5 if copies == 1 else 0.0
    bands = np.floor(-np.log2(places.clip(max=1.0))).astype(np.intp)
    beyond = np.bincount(bands, rows.times)[::-1].cumsum()[::-1]
    bands = np.minimum(bands, last := max(int(np.count_nonzero(beyond >= 2 * _FEWEST * copies)) - 1, 0))
    squares = np.bincount(bands, rows.shares**2 / rows.times, last + 1)
    variances = floats([_variance_above(rows, bands >= band, shift) for band in range(last, 0, -1)])
    alone = squares[:0:-1].cumsum()  # from the top
    of_clusters = isotonic_regression(variances - alone, weights=alone**-2).x.clip(0.0) if last else alone
    added = squares[1:] + np.diff(of_clusters, prepend=0.0)[::-1]
    added = np.append(squares[0] * (added.sum() / squares[1:].sum() if last else copies), added)
    shares = np.bincount(bands, rows.shares, last + 1)
    known = np.flatnonzero(shares)
    sizes = np.interp(np.arange(last + 1), known, shares[known] / added[known])
    return {"effective": [*map(to_digits, sizes.tolist())], "shift": to_digits(shift) if shift > 1e-6 else None}


def _body(rows: Everyone, first: float, copies: float) -> list[dict[str, float]]:
    """Some bands of about equal shares, then the zeros, and then the debts."""
    values, shares = rows.values, rows.shares
    inside, lows = (values > 0) & (values < first), [0.0]
    if inside.any():
        levels = np.arange(1, _BODY_BANDS) / _BODY_BANDS
        cuts = np.quantile(values[inside], levels, weights=shares[inside], method="inverted_cdf")
        lows += [low for cut in cuts.tolist() if (low := to_digits(cut, 2)) < first]
    lows = sorted({*lows}, reverse=True)
    bands: list[tuple[float | None, Mask]] = [
        (low, inside & (values >= low) & (values < high)) for high, low in zip([first, *lows], lows, strict=False)
    ]
    found = []
    for lowest, members in (*bands, (0.0, values == 0), (None, values < 0)):
        if members.any():
            digits = 5 if rows.times @ members >= _FEWEST * copies else 1
            mean = to_digits(float(np.average(values[members], weights=shares[members])), digits)
            end = 3 * mean if lowest is None else lowest
            found.append({"low": end, "mean": max(mean, end), "share": to_digits(float(shares @ members), 5)})
    return found


def _strata(rows: Everyone, strata: Groups, lowest: float, size: int | None, copies: float) -> list[dict[str, Any]]:
    if size is None:
        raise InputError("need weights that add up to the whole population, which give each its size.", ("strata",))
    if len(strata.names) > MOST_STRATA:
        raise InputError(f"can be at most {MOST_STRATA}, not {len(strata.names):,}. Merge similar ones.", ("strata",))
    in_tail, codes, names = rows.values >= lowest, strata.codes, strata.names
    parts = (rows.shares, rows.shares * in_tail, rows.shares * in_tail * rows.values, rows.times * in_tail)
    sums = floats([np.bincount(codes, part, len(names)) for part in parts]).T.tolist()
    return [
        {
            "name": name[:80],
            "size": max(round(size * share), 1),
            "tail_share": min(to_digits(tail / share), 1.0),
            "tail_mean": to_digits(total / tail, 3 if seen >= _FEWEST * copies else 1) if tail else None,
        }
        for name, (share, tail, total, seen) in zip(names, sums, strict=True)
        if share
    ]
