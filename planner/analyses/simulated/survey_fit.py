"""The same analysis on a survey: a weighted sample of the whole population, perhaps with a list of its largest units.

The sample is known at rungs, which its weights put at fixed shares of the tail. The true share between two rungs is
that times a Gamma ratio, whose shape is the effective count between them.
"""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from planner.analyses.plug_in import estimated_fact
from planner.analyses.sampling_law import gamma_ratio
from planner.analyses.simulated.designs import Sampling
from planner.analyses.simulated.ladder import Ladder
from planner.analyses.simulated.top_fit import Studies, TopFit
from planner.base.arrays import Floats, floats
from planner.models.bending.spliced import Ranked
from planner.models.law import TailLaw
from planner.targets.target import Tail

_SHARES = 2.0 ** np.arange(-40, 0.1, 0.25)  # of the tail, between which the intensity is taken as constant
_RANK_STEP, _SHARE_STEP = 2**0.25, 2**0.5  # no two rungs lie further apart, unless no value lies between them
_FINE_SIZE = 4096  # of the sample whose rungs resolve a target's influence
_NUDGE = 1e-3


class RungCells(NamedTuple):
    """The cells between the rungs, from the top, and then any of the body. Masses are in units of the whole tail."""

    ranks: Floats  # of the rungs, in effective values
    masses: Floats
    hazards: Floats  # at the middles
    counts: Floats  # effective
    is_listed: np.ndarray


@dataclass(frozen=True)
class SurveyFit(TopFit):
    sampling: Sampling = field(default_factory=Sampling)

    @property
    def has_floor(self) -> bool:
        return super().has_floor or not self.sampling.is_simple

    @property
    def fits_all(self) -> bool:
        """A weighted fit to the whole tail may be poorer than one to its oversampled top."""
        return super().fits_all and self.sampling.is_simple and not self.population.known_top

    @cached_property
    def _facts(self) -> Tail:
        return self.tail_of(self.population.tail_model)

    @cached_property
    def _estimates_body(self) -> bool:
        return "tail_share" in self.estimated_facts or self.target.reaches_body(self.population)

    def allows_values_alone(self, n: int) -> bool:
        cells, hazard = self.cells(n), float(self.target.hazard(self._facts))
        return self.sees_enough(float(cells.counts[cells.hazards > hazard].sum()))

    def values_fitted(self, top: float, n: int) -> float:
        cells, listed = self.cells(n), self.population.known_top or 0
        share = np.interp(top, cells.ranks, cells.masses[: cells.ranks.size].cumsum())
        return top if top <= listed else listed + self.sampling.observed(n, -math.log(min(share, 1.0)))

    def cells(self, n: int) -> RungCells:
        return _cells(self, n)

    def studies(self, laws: TailLaw, log_values: Floats, n: int, ladder: Ladder, response: float = 1.0) -> Studies:
        cells, size = self.cells(n), self.census_size
        rungs = cells.ranks.size
        scores = np.vstack([ladder.score_rows(0, rungs), ladder.score_rows(1, cells.masses.size - rungs)])
        if (parts := self.sampling.variance_parts(n, cells.hazards)) is not None:
            scores = _within_strata(scores, parts, cells)
        # A high score is a stretch that the sample has too little of.
        ratios = gamma_ratio(
            np.where(cells.hazards[:, None] < 0, -scores, scores), np.maximum(cells.counts, 0.5)[:, None]
        )
        single = np.flatnonzero(cells.counts[:rungs] < 1.5)
        ratios[single] = -special.log_ndtr(-scores[single])
        if (loadings := self.sampling.loadings(n, cells.hazards)).any():
            ratios *= np.exp(np.where(cells.hazards < 0, -loadings, loadings)[:, None] * ladder.score_rows(2, 1))
        unsampled = np.sqrt(np.maximum(1 - cells.counts / cells.masses / (size or math.inf), 0.0)) * ~cells.is_listed
        shares, facts = self._seen(cells, (1 + unsampled[:, None] * (ratios - 1)) * self._tilt(cells, response))
        hazards = ladder.hazards_at((size + 1) * shares, cells.ranks, size) if size else -np.log(shares)
        if "events_per_year" in self.estimated_facts:
            seen = replace(facts, events_per_year=response * facts.events_per_year)
            rate = estimated_fact("events_per_year", seen, self.population, round(cells.ranks[-1]), ladder.scores(0))
            facts = replace(facts, events_per_year=rate)
        sample = _ranked(cells, self.excesses(laws, hazards, log_values.size))
        return Studies(*self._recorded(sample, float(facts.scale)), facts, self.truth(laws, log_values, ladder))

    def _seen(self, cells: RungCells, ratios: Floats) -> tuple[Floats, Tail]:
        """The rungs' true shares, and the estimated facts. Ratios are true over seen, and in the body the reverse."""
        rungs, facts, masses = cells.ranks.size, self._facts, cells.masses[:, None] * ratios
        shares = masses[:rungs].cumsum(axis=0)
        if self._estimates_body and masses.shape[0] > rungs:
            in_tail, below = cells.masses[:rungs].sum() / shares[-1], masses[rungs:].sum(axis=0)
            estimates: dict[str, Any] = {} if self.rate_known else {"tail_share": in_tail / (in_tail + below)}
            if facts.body:
                body = replace(facts.body, shares=(masses[rungs:] / below).T)
                estimates |= {"body": body, "mean_below": body.mean}
            facts = replace(facts, **estimates)
        return shares / shares[-1], facts

    @staticmethod
    def _tilt(cells: RungCells, response: float) -> Floats:
        """Response that falls with rank makes each rung reach further down, unless the list has it."""
        return np.where(cells.is_listed, 1.0, np.exp((1 - response) * np.maximum(cells.hazards, 0.0)))[:, None]

    def _moved(self, law: TailLaw, cells: RungCells, ratios: Floats) -> Floats:
        """How far each column of ratios moves the log estimate."""
        shares, facts = self._seen(cells, np.hstack([np.ones_like(ratios[:, :1]), ratios]))
        studies = Studies(_ranked(cells, law.log_excess_at(-np.log(shares))), 0.0, facts, floats(0.0))
        fitted = 0 if self.takes(type(self.target)) and self.allows_values_alone(_FINE_SIZE) else -1
        estimates = self.analyse(studies, np.array([fitted]))[0]
        return floats(estimates[1:] - estimates[0])

    def influence(self, law: TailLaw) -> tuple[RungCells, Floats]:
        """The influence of a unit in each cell on the log estimate (Hampel 1974), by finite differences."""
        cells = self.cells(_FINE_SIZE)
        moved = self._moved(law, cells, 1 + _NUDGE * np.eye(cells.masses.size))
        return cells, moved / (_NUDGE * cells.masses) * np.where(cells.hazards < 0, 1, -1)

    def log_bias(self, law: TailLaw, response: float) -> float:
        cells = self.cells(_FINE_SIZE**2)
        return float(self._moved(law, cells, self._tilt(cells, response))[0])


@lru_cache(maxsize=256)
def _cells(analysis: SurveyFit, n: int) -> RungCells:
    population, sampling = analysis.population, analysis.sampling
    size, listed = analysis.census_size or math.inf, (population.known_top or 0) / (population.tail_size or 1)
    edges = np.unique(np.append(_SHARES, [0.0, listed]))
    rates = sampling.intensities(n, -np.log((edges[1:] + edges[:-1]) / 2))
    rates = np.where(edges[1:] <= listed, population.tail_size or 0, np.minimum(rates, size))
    counts = np.append(0.0, (rates * np.diff(edges)).cumsum())
    counts *= max(2 / counts[-1], 1 + 1e-12)
    ranks, stop = [1.0], population.known_top or 0
    while True:
        rank = ranks[-1]
        wanted = min(
            rank * _RANK_STEP, np.interp(np.interp(rank, counts, edges) * _SHARE_STEP, edges, counts, right=np.inf)
        )
        rank = max(round(min(wanted, stop) if rank < stop else wanted), rank + 1)
        if rank > counts[-1]:
            break
        ranks.append(rank)
    shares = np.append(np.interp(ranks, counts, edges), 1 + (1 - edges[-2]) / (counts[-1] - counts[-2]))
    ranks.append(counts[-1] + 1)  # it stands for the scale
    masses, gaps = np.diff(shares, prepend=0.0), np.diff(ranks, prepend=0.0)
    hazards = -np.log(np.minimum(shares - masses / 2, 1.0))
    if analysis._estimates_body and (share := population.tail_share or 1.0) < 1:
        below = (1 / share - 1) * (population.body.shares if population.body else np.ones(1))
        depths = -np.log1p(below.cumsum() - below / 2)
        gaps = np.append(gaps, below * np.minimum(sampling.intensities(n, depths), size))
        masses, hazards = np.append(masses, below), np.append(hazards, depths)
    return RungCells(floats(ranks), masses, hazards, gaps, gaps.cumsum() <= stop)


def _ranked(cells: RungCells, excesses: Floats) -> Ranked:
    return Ranked(cells.ranks, excesses, cells.masses[: cells.ranks.size].cumsum() * (cells.ranks[-1] - 1))


def _within_strata(scores: Floats, parts: Floats, cells: RungCells) -> Floats:
    """Each stratum's weights add up to its known size, so the scores are taken given that their sums vanish."""
    variances = parts * cells.masses * ~cells.is_listed
    loadings = variances / np.sqrt(np.outer(variances.sum(axis=1), variances.sum(axis=0)) + 1e-300)
    _, singular, directions = np.linalg.svd(loadings, full_matrices=False)
    kept = np.sqrt(np.maximum(1 - singular**2, 0.0))
    return floats(scores - directions.T @ ((1 - kept)[:, None] * (directions @ scores)))
