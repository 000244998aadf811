"""Many simulated studies of one goal, at one size and under one set of conditions."""

import math
from dataclasses import dataclass, replace

import numpy as np

from planner.base.arrays import Floats
from planner.check.collecting import Strata
from planner.check.conditions import Conditions
from planner.check.populations import FinitePopulations, SimulatedPopulations
from planner.check.source import Source
from planner.goals.goal import Goal
from planner.goals.risk_function import RiskFunction
from planner.priors.law import Law
from planner.study.check_settings import CheckSettings, takes_departures
from planner.study.design import Design
from planner.targets.target import Quantity, Tail

_USUAL_INDEX = 1.5
FEWEST_STUDIES = 400
_FINITE_VALUES_AT_A_TIME = 2_000_000


def typical_index(design: Design, goal: Goal) -> float:
    """The index to simulate where it is not the parameter that is drawn."""
    if goal.as_target.known_index:
        return goal.as_target.known_index
    if design.priors.index:
        return design.priors.index.law.quantile(0.5)
    return design.context.usual_index or _USUAL_INDEX


@dataclass(frozen=True)
class Trial:
    """Everything that settles a simulation's result, so it can key a cache."""

    goal: Goal
    risk: RiskFunction
    law: Law
    index: float
    conditions: Conditions
    size: int
    seed: int
    strata: Strata

    @classmethod
    def of(
        cls,
        design: Design,
        goal: Goal,
        conditions: Conditions,
        n: int,
        settings: CheckSettings | None = None,
        strata: Strata | None = None,
    ) -> "Trial":
        """A goal that allows for choosing its scale really chooses it, from all n values, in place of the allowance."""
        problem, settings = design.problem(goal), settings or CheckSettings()
        if not takes_departures(goal):
            conditions, n, strata = Conditions(), problem.effective_size(n), None
        elif problem.inflation != 1:
            conditions = replace(conditions, tail_share=settings.tail_share)
        index = typical_index(design, goal)
        return cls(goal, problem.risk, problem.law, index, conditions, n, settings.seed, strata or Strata())

    @property
    def is_possible(self) -> bool:
        return self.size >= self.risk.loss.least_size

    @property
    def is_allowance(self) -> bool:
        """Whether the plan stands in for what is simulated by an effective size, which errs on the safe side."""
        return self.conditions.tail_share is not None or bool(self.strata.tail_shares)

    def populations(self, values: Floats, studies: int, source: Source) -> SimulatedPopulations:
        ones, stated = np.ones((values.size, 1)), self.risk.population
        parameters = {"index": self.index * ones, "scale": ones, "ratio": ones, self.goal.parameter: values[:, None]}
        law = self.conditions.true_law(stated.tail_model, parameters["index"])
        drawn = SimulatedPopulations(
            law, parameters["scale"], parameters["ratio"], stated, self.conditions, studies, source, self.strata
        )
        return replace(drawn, scale_is_target=self.goal.parameter == "scale")

    def losses(self, values: Floats, studies: int, source: Source) -> Floats:
        """A row for each value of the parameter. A study that gives no estimate has the worst loss."""
        source.weights = None
        with np.errstate(all="ignore"):
            if tail_size := self.risk.analysis.census_size:
                losses = self._finite_losses(tail_size, values, studies, source)
            else:
                losses = self.risk.simulate(self.populations(values, studies, source), self.size)
            if source.weights is not None:
                # Weights average 1, so any centre leaves the mean as it is. This one spares most of their noise.
                centre = self.risk(values, self.size)[:, None]
                losses = centre + source.weights * (losses - centre)
        if self.risk.needs_index_above_one and self.goal.is_chance:  # though the real tail may have a mean even so
            losses[values <= 1] = 1.0
        return np.where(losses < 1e150, losses, self.goal.worst_risk)

    def _finite_losses(self, tail_size: int, values: Floats, studies: int, source: Source) -> Floats:
        target, stated, n = self.risk.target, self.risk.population, min(self.size, tail_size)
        assert isinstance(target, Quantity)
        indices, found = np.repeat(values, studies), []
        for part in np.array_split(indices, math.ceil(indices.size / max(_FINITE_VALUES_AT_A_TIME // (n + 500), 1))):
            finite = FinitePopulations(tail_size, part.size, source)
            census = finite.census(self.conditions.true_law(stated.tail_model, part))
            populations = replace(self.populations(part, 1, source), finite=finite)
            found.append(self.risk.loss.simulate(populations, target.log_value(Tail.of(stated, census))[:, None], n))
        return np.vstack(found).reshape(values.size, studies)

    def affordable(self, work: float, most: float) -> int:
        """How many studies that much work buys. Raises TooLarge at once if they cannot be simulated."""
        probe = Source(np.random.default_rng(0))
        self.losses(np.full(1, self.law.quantile(0.5)), 1, probe)
        return max(math.floor(min(work / probe.work, most)), FEWEST_STUDIES)
