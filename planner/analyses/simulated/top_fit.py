"""The analysis for a tail that may bend: the values as they are, with the largest k replaced by their Pareto fit."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import numpy as np

from planner.analyses.analysis import Estimator
from planner.analyses.plug_in import estimated_fact
from planner.analyses.simulated.ladder import Ladder
from planner.base.arrays import Floats, Reals, floats
from planner.models.bending.spliced import Ranked, Rows, Spliced
from planner.models.law import TailLaw
from planner.targets.level import TailLevel
from planner.targets.target import Quantity, Tail

FEWEST_FITTED = 10
_OUT_OF_REACH = 200.0  # a log value
_FEWEST_BEYOND = 5  # or the sample's maximum would pass for a quantile, as it is never more than 100% too low


@dataclass(frozen=True, eq=False)
class Studies:
    """Simulated studies, in columns, before they are analysed."""

    sample: Ranked
    capped: Reals  # the weight of the values that are known to stand at a cap
    facts: Tail  # as each study estimates them; its law plays no part
    log_truth: Floats


@dataclass(frozen=True)
class TopFit(Estimator[Quantity]):
    """It has no sampling law in a formula, so its risk is simulated, and the planner chooses k."""

    TARGET = Quantity
    METHODS = {}
    FITS_THE_MODEL = False

    @classmethod
    def takes(cls, target: type) -> bool:
        return issubclass(target, Quantity) and target.UNIT != "number" and target.PARAMETER == "index"

    @property
    def is_exact(self) -> bool:
        return False

    @property
    def least_size(self) -> int:
        return FEWEST_FITTED

    @property
    def has_floor(self) -> bool:
        return self.population.cap is not None

    def allows_values_alone(self, n: int) -> bool:
        return self.sees_enough(n * math.exp(-float(self.target.hazard(self.true_tail(1.0)))))

    def sees_enough(self, beyond: float) -> bool:
        """Whether so many values beyond the target's level let it be read off the sample."""
        return not isinstance(self.target, TailLevel) or beyond >= _FEWEST_BEYOND * (1 - 1e-12)

    def values_fitted(self, top: float, n: int) -> float:
        """How many of the collected values lie above that rank of the simulated sample."""
        return top

    @property
    def fits_all(self) -> bool:
        """An exact law leaves no analysis to choose."""
        return not self.population.may_bend

    def tail_of(self, law: TailLaw) -> Tail:
        """Counts start half a count below the smallest."""
        tail = Tail.of(self.population, law)
        return replace(tail, scale=tail.scale - 0.5) if self.population.values == "counts" else tail

    def log_values(self, laws: TailLaw) -> Floats:
        """The target under each of these laws."""
        return self.target.log_value(self.tail_of(laws))

    def studies(self, laws: TailLaw, log_values: Floats, n: int, ladder: Ladder, response: float = 1.0) -> Studies:
        """The laws, whose targets are `log_values`, take turns along the columns.

        The tail responds so many times as much as the units at the scale, by a rate that falls with their rank.
        """
        n, size = min(n, self.census_size or n), self.census_size
        hazards, doubt = (ladder.hazards_among(n, size), math.sqrt(1 - n / size)) if size else (ladder.hazards(n), 1.0)
        tail = self.tail_of(laws)
        seen = replace(tail, events_per_year=response * tail.events_per_year, tail_share=response * tail.tail_share)
        facts: dict[str, Any] = {
            key: estimated_fact(key, seen, self.population, n, doubt * ladder.scores(place))
            for place, key in enumerate(self.estimated_facts)
        }
        sample = Ranked(ladder.ranks(n), self.excesses(laws, hazards * response, log_values.size))
        truth = self.truth(laws, log_values, ladder)
        return Studies(*self._recorded(sample, float(tail.scale)), replace(tail, **facts), truth)

    @staticmethod
    def excesses(laws: TailLaw, hazards: Floats, count: int) -> Floats:
        """So many laws take turns along the columns."""
        return laws.log_excess_at(hazards.reshape(len(hazards), -1, count)).reshape(hazards.shape)

    def truth(self, laws: TailLaw, log_values: Floats, ladder: Ladder) -> Floats:
        """Where an exact law lacks a mean that the target needs, no estimate comes near it."""
        repeats, plain = ladder.studies // log_values.size, TopFit(self.target, self.population, "ml")
        truth = (
            _census_values(plain, laws, log_values.size, ladder) if self.census_size else np.tile(log_values, repeats)
        )
        if self.population.may_bend or not self.target.needs_mean:
            return truth
        return np.where(np.tile(np.isfinite(laws.log_mean_beyond(0.0)), repeats), truth, _OUT_OF_REACH)

    def _recorded(self, sample: Ranked, start: float) -> tuple[Ranked, Reals]:
        population = self.population
        if step := (1.0 if population.values == "counts" else population.step or 0.0) / start:
            # The analysis spreads tied values over their interval, so the more of them tie, the less rounding matters.
            values = sample.values
            ties = sample.reached * step / values / np.maximum(sample.top_excesses[-1] / sample.total, 1e-9)
            moved = values + (np.rint(values / step) * step - values) / (1 + ties) * (sample.excesses > 0)
            sample = replace(sample, excesses=np.minimum.accumulate(np.log(np.maximum(moved, 1.0))))
        if population.cap is None:
            return sample, 0.0
        cap = math.log(population.cap / start)
        return replace(sample, excesses=np.minimum(sample.excesses, cap)), sample.passing(cap)[0]

    def analyse(self, studies: Studies, rows: Rows) -> Floats:
        """Log estimates, with a row for each of the sample's `rows`, above which the values are fitted."""
        return floats(self.target.log_value(replace(studies.facts, law=Spliced(studies.sample, rows, studies.capped))))


@lru_cache(maxsize=16)
def _census_values(analysis: TopFit, laws: TailLaw, count: int, ladder: Ladder) -> Floats:
    size = analysis.census_size or 0
    everyone = Ranked(ladder.ranks(size), analysis.excesses(laws, ladder.census(size), count))
    return floats(analysis.target.log_value(analysis.tail_of(Spliced(everyone, np.array([0]))))[0])
