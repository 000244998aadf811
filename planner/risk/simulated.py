"""A goal whose tail may bend. Studies of the prior's populations are simulated, and the analysis is chosen with n.

Sizes a factor of 2 apart, or of 4 if they are large, are simulated with the same luck, and the rest are interpolated.
What is kept of each is its reach: the margin, or the root of the squared error, that the goal holds against its limit.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from planner.analyses.precision import Precision
from planner.analyses.simulated.ladder import Ladder
from planner.analyses.simulated.top_fit import FEWEST_FITTED, Studies, TopFit
from planner.base.arrays import Floats, find_root, floats
from planner.base.rounding import TIE
from planner.goals.goal import Goal
from planner.goals.losses import Miss
from planner.goals.risk_function import RiskFunction
from planner.models.pool import Pool
from planner.priors.truncated import cut_off
from planner.risk.belief import Belief
from planner.risk.distribution import CertainRisk, RiskDistribution
from planner.risk.empirical import SampledRisk, Sizes
from planner.risk.problem import Problem

POOLED, NESTED = (1024, 4), (192, 96)  # populations, and studies of each: for an average, and for a distribution
# A fit to fewer values leans less on the tail's shape, so it is chosen even if it needs this many times the data.
PRICE_OF_CAUTION = 1.25
_LAST_CLOSE_RUNG = 16  # beyond it each takes longer, and the reach is nearly a power of n
_NOTHING = -600.0  # a log: a layer that no claim reaches costs nothing, and a study that finds so is right
_TOPS = np.append(0, np.rint(2 ** np.append([3.5, 4, 4.5], np.arange(5, 31))) - 1)  # the k that are simulated
assert _TOPS[1] == FEWEST_FITTED
# Once it has freed so large a block, glibc keeps a simulation's arrays for the next one (mallopt(3), M_MMAP_THRESHOLD).
# Taking them from the system each time would double the time. The block is never touched, so it costs no memory.
np.empty(30 * 2**20, np.uint8)


@dataclass(frozen=True)
class Simulation:
    """All that settles the reach, so that it keys a cache. The goal's width or limit plays no part."""

    analysis: TopFit
    belief: Belief
    measure: Precision | None  # of the errors; None measures them in logs
    chance: float | None  # of a margin; None for a squared error
    assurance: float | None  # None for an average over the prior

    @property
    def layout(self) -> tuple[int, int]:
        return POOLED if self.assurance is None else NESTED

    def _pools_place(self, pool: Pool, n: float) -> float:
        """From rung to rung neither n nor the user's own count may more than double, and one meets their corner."""
        place, corner = (math.log2((size + 1) * max(pool.own(size), 1)) for size in (n, pool.at_hand))
        return place - corner % 1

    def size_at(self, rung: int) -> int:
        """In a finite population, the size that is worth as much."""
        units = (self.analysis.census_size or math.inf) + 1
        if pool := self.analysis.population.pool:
            return round(find_root(lambda n: self._pools_place(pool, n) - rung, 2, 2**31, 0.1))
        worth = 2.0 ** max(rung, 2 * rung - _LAST_CLOSE_RUNG)
        return max(round(worth / (1 + worth / units)) - 1, 2)

    def place_of(self, n: float) -> float:
        """Among the rungs."""
        units = (self.analysis.census_size or math.inf) + 1
        if pool := self.analysis.population.pool:
            return self._pools_place(pool, n)
        place = min(math.log2((n + 1) / max(1 - (n + 1) / units, 1e-12)), 31.0)
        return min(place, (place + _LAST_CLOSE_RUNG) / 2)

    def studies(self, n: int, size: int, ladder: Ladder, response: float = 1.0) -> Studies:
        """Simulated studies of so many of the prior's populations, in turn."""
        values = log_values(self.analysis, self.belief, size)
        return self.analysis.studies(self.belief.populations(size), values, n, ladder, response)

    def errors_in(self, studies: Studies, tops: Floats, size: int) -> Floats:
        """The estimates' errors, by k, by population and by study."""
        rows = np.minimum(np.searchsorted(studies.sample.ranks, tops + 1), studies.sample.ranks.size - 1)
        estimates, truth = (
            np.maximum(logs, _NOTHING) for logs in (self.analysis.analyse(studies, rows), studies.log_truth)
        )
        errors = self.measure.errors(estimates, truth) if self.measure else np.minimum(np.abs(estimates - truth), 1e3)
        return floats(errors.reshape(rows.size, -1, size).swapaxes(1, 2))

    def errors(self, rung: int, tops: Floats, layout: tuple[int, int]) -> Floats:
        size, each = layout
        return self.errors_in(self.studies(self.size_at(rung), size, Ladder(size * each)), tops, size)

    def reach_of(self, errors: Floats, by_population: bool = False) -> Floats:
        if self.assurance is None and not by_population:
            errors = errors.reshape(*errors.shape[:-2], 1, -1)
        each = np.sqrt(np.mean(errors**2, axis=-1)) if self.chance is None else Sizes(errors).quantile(self.chance)
        if by_population:
            return each
        return each[..., 0] if self.assurance is None else Sizes(each).quantile(self.assurance)


@lru_cache(maxsize=64)
def log_values(analysis: TopFit, belief: Belief, size: int) -> Floats:
    """The target in each of the populations."""
    return analysis.log_values(belief.populations(size))


@lru_cache(maxsize=12)  # the rungs of one goal's pictures
def _errors_by_top(simulation: Simulation, rung: int) -> Floats:
    """For each k, up to the one past the size, which fits all the values."""
    most = simulation.size_at(rung) + (simulation.analysis.population.known_top or 0)
    tops = _TOPS[-1:] if simulation.analysis.fits_all else _TOPS[: np.searchsorted(_TOPS, most) + 1]
    return simulation.errors(rung, tops, simulation.layout)


@lru_cache(maxsize=4096)
def _log_reaches(simulation: Simulation, rung: int) -> Floats:
    reaches = simulation.reach_of(_errors_by_top(simulation, rung))
    return np.pad(np.log(np.maximum(reaches, 1e-15)), (0, _TOPS.size - reaches.size), mode="edge")


@lru_cache(maxsize=32)
def _errors(simulation: Simulation, rung: int, top: float, layout: tuple[int, int]) -> Floats:
    if layout != simulation.layout:
        return floats(simulation.errors(rung, floats([top]), layout)[0])
    return floats(_errors_by_top(simulation, rung).take(np.searchsorted(_TOPS, top), axis=0, mode="clip"))


class SimulatedProblem(Problem):
    def __init__(self, goal: Goal, risk: RiskFunction, belief: Belief) -> None:
        analysis, loss = risk.analysis, risk.loss
        assert isinstance(analysis, TopFit)
        self.goal, self.risk, self.analysis, self.belief = goal, risk, analysis, belief
        self.prior = self.law = belief.prior
        self.inflation, self.degree, self.least_size, self.is_instant = 1.0, None, analysis.least_size, False
        is_conditional = risk.needs_index_above_one and not goal.is_chance
        self.lacks_mean = is_conditional and self.infinite_mean_chance > 0.5
        belief = replace(belief, prior=cut_off(self.prior, 1.0)) if is_conditional and not self.lacks_mean else belief
        measure = None if goal.loss == "log-squared" else Precision(1.0, is_absolute=True)
        self.limit, chance = math.sqrt(goal.max_risk), None
        if isinstance(loss, Miss):
            measure, chance = replace(loss.precision, width=1.0), 1 - goal.max_risk
            self.limit = float(loss.precision.width)
        assurance = goal.assurance if goal.criterion == "quantile" else None
        self.simulation = Simulation(analysis, belief, measure, chance, assurance)
        self._rungs: dict[int, Floats] = {}

    def with_risk(self, risk: RiskFunction) -> "SimulatedProblem":
        return SimulatedProblem(self.goal, risk, self.belief)

    @property
    def is_certain(self) -> bool:
        return False

    @cached_property
    def values(self) -> Floats:
        """The target in each of the populations, in the user's units."""
        logs = log_values(self.analysis, self.belief, self.simulation.layout[0])
        return np.where(logs < 700, np.exp(np.minimum(logs, 700)), np.inf)

    def _log_reaches(self, n: float) -> Floats:
        """For each k. It is infinite for one that is not offered."""
        place = self.simulation.place_of(n)
        rung = int(place)
        for wanted in {rung, rung + 1} - self._rungs.keys():
            self._rungs[wanted] = _log_reaches(self.simulation, wanted)
        logs = self._rungs[rung] + (place - rung) * (self._rungs[rung + 1] - self._rungs[rung])
        logs[0] = logs[0] if self.analysis.allows_values_alone(math.floor(n)) else np.inf
        return logs

    def _choice(self, n: int) -> tuple[float, float]:
        """The log reach, and the smallest k that does as well with n as the best does with fewer."""
        logs = self._log_reaches(n)
        if self.analysis.fits_all:
            return float(logs[-1]), _TOPS[-1]
        wanted = max(logs.min(), self._log_reaches(n / PRICE_OF_CAUTION).min())
        first = int(np.argmax(logs <= wanted))
        if first <= 1:
            return float(logs[first]), float(_TOPS[first])
        tops = np.minimum(_TOPS[[first, first - 1]], n)
        return float(wanted), float(np.exp(np.interp(wanted, logs[[first, first - 1]], np.log(tops))))

    def reach(self, n: int) -> float:
        """The tightest margin, or root of a squared error, that n meets."""
        if n < self.least_size:
            return math.inf
        log_reach = self._choice(n)[0]
        return math.exp(log_reach) if log_reach < 90 else math.inf

    def fit_top(self, n: int) -> int:
        """How many of the largest values a study of that size should fit. It is 0 for the values alone."""
        top, size = self.top_rank(n), max(n, self.least_size)
        return min(int(float(f"{top and self.analysis.values_fitted(top, size):.2g}")), n)

    def top_rank(self, n: int) -> float:
        """The rank in a simulated sample above which its values are fitted."""
        return self._choice(max(n, self.least_size))[1]

    def size_gap(self, effective_size: int) -> float:
        return 2 * math.log(self.reach(effective_size) / self.limit) - TIE

    def _errors(self, n: int, layout: tuple[int, int]) -> Floats:
        """Of the nearest rung and k, scaled to the reach at n."""
        simulation, (log_reach, top) = self.simulation, self._choice(n)
        rung = round(simulation.place_of(n))
        nearest = _TOPS[np.abs(np.log1p(_TOPS) - math.log1p(top * simulation.size_at(rung) / n)).argmin()]
        errors = _errors(simulation, rung, max(float(nearest), FEWEST_FITTED) if top else 0.0, layout)
        own = float(simulation.reach_of(errors))
        return errors * (math.exp(log_reach) / own) if 0 < own < 1e30 and log_reach < 70 else errors

    def within(self, n: int, widths: Floats) -> Floats:
        """The overall chance of an error within each width."""
        if n < self.least_size:
            return np.zeros_like(widths)
        return floats(Sizes(self._errors(n, self.simulation.layout).ravel()).cdf(widths)[0])

    def margins(self, n: int) -> RiskDistribution:
        """The margin that is reached in each of the populations."""
        if n < self.least_size:
            return CertainRisk(math.inf)
        return SampledRisk(lambda: self.simulation.reach_of(self._errors(n, NESTED), by_population=True))

    def risks(self, n: int) -> Floats:
        """The risk in each of the populations of `NESTED`."""
        errors = self._errors(n, NESTED)
        return 1 - Sizes(errors).cdf(self.limit) if self.goal.is_chance else floats(np.mean(errors**2, axis=1))

    def _at_effective(self, n: int) -> RiskDistribution:
        if n < self.least_size:
            return CertainRisk(self.risk.worst)
        mean = None
        if self.goal.criterion == "mean":
            mean = 1 - float(self.within(n, floats(self.limit))) if self.goal.is_chance else self.reach(n) ** 2
        return SampledRisk(lambda: self.risks(n), self.goal.is_chance, mean)

    def summary(self, n: int) -> float:
        """The populations' risks are too few to settle a tie, so the reach does."""
        summary, limit = super().summary(n), self.goal.max_risk
        return min(summary, limit) if self.is_met(n) else max(summary, math.nextafter(limit * (1 + TIE), math.inf))
