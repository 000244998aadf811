"""Maximum likelihood for any tail model, with one standard error for every kind of data.

Independent values of equal weight get the likelihood's curvature. Weights and clusters get the jackknife, since
weights are often tied to size, as when the rich are oversampled, and then Kish's formula is wrong.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import count, stated
from planner.models.model import TailModel
from planner.models.recording import Observed
from planner.pilot.inference.estimate import Estimate
from planner.pilot.inference.ks_test import fit_p_value
from planner.pilot.sample.hill import BLOCK
from planner.pilot.sample.observed_tail import ObservedTail


@dataclass(frozen=True, eq=False)
class LawFit(Estimate):
    sample: ObservedTail
    simple: Floats  # the covariance if the same values were independent and of equal weight

    @property
    def design_effect(self) -> float:
        return float(self.covariance[0, 0] / self.simple[0, 0])

    @cached_property
    def p_value(self) -> float:
        """The p-value of the goodness of fit, with the scale taken as fixed."""
        return fit_p_value(self.sample, self.law)

    @cached_property
    def pareto(self) -> "LawFit":
        """The strict power law's fit to the same values."""
        return self if self.law.KEY == self.sample.pareto.KEY else fit_law(self.sample.pareto, self.sample)

    @property
    def pareto_p_value(self) -> float:
        """The likelihood-ratio test of strict Pareto within a wider family, with Rao and Scott's (1984) correction."""
        data, extra = self.sample.pooled.data, len(self.errors) - 1
        gain = (self.law.log_likelihood(data) - self.pareto.law.log_likelihood(data)).item()
        effects = float(np.trace(np.linalg.solve(self.simple, self.covariance)))
        effect = max((effects - self.pareto.design_effect) / extra, effects / 10)
        return float(special.chdtrc(extra, 2 * max(gain, 0.0) / effect))

    def widened(self, factor: float) -> "LawFit":
        """The same fit with the standard errors multiplied, and the tests as they were."""
        return replace(self, covariance=self.covariance * factor**2, simple=self.simple * factor**2)

    def influence(self) -> tuple[Floats, Floats]:
        """How far each observation or cluster pulls each parameter, and how many there are like it.

        For Pareto's law and exact values this is the jackknife itself, and otherwise its first step.
        """
        sample = self.sample
        each, times = sample.unit_weights, sample.times
        pulls, shares = self.simple @ _scores(self.law, sample.data), each * sample.data.low
        pulls *= each
        shares /= max(float(times @ shares), 1e-300)
        if sample.clusters is not None:
            present = np.bincount(sample.clusters) > 0
            sums = floats([np.bincount(sample.clusters, part * times)[present] for part in (*pulls, shares)])
            pulls, shares, times = sums[:-1], sums[-1], np.ones(sums.shape[1])
        if shares.max() < 1 - 1e-9:  # or else there is no estimate without the one large value
            pulls /= 1 - shares
        pulls -= (pulls @ times / times.sum())[:, None]
        return pulls, times


def fit_law(family: TailModel, sample: ObservedTail) -> LawFit:
    """Raises InputError if these values give no estimate in that family."""
    rows, start = sample.pooled, stated(sample.scale)
    exact = ~rows.censored
    if (usable := round(sample.n * float(rows.weights[exact].sum() / rows.weights.sum()))) < family.FEWEST_VALUES:
        raise InputError(
            f"The scale {start} leaves {count(usable, 'uncapped value')}, and a {family.name()} fit needs at least "
            f"{family.FEWEST_VALUES}. Lower the scale."
        )
    law = family.with_parameters(*(floats(part).item() for part in family.fit(rows.data).parameters))
    size = len(law.parameters)
    if law.is_degenerate or (size > 1 and np.unique(rows.low[exact]).size <= size) or not rows.middles.any():
        raise InputError(f"The values from {start} up {family.IF_DEGENERATE}")
    simple = _inverse_curvature(law, rows.data) if law.is_regular else None
    if simple is None:  # the expected information, with Kish's design effect
        simple = floats(np.linalg.pinv(law.information()) / usable)
        return LawFit(law, simple * (rows.squares.sum() / sample.n), sample.scale, sample, simple)
    fit = LawFit(law, simple, sample.scale, sample, simple)
    if sample.is_simple:
        return fit
    pulls, times = fit.influence()
    jackknife = (1 - 1 / times.sum()) * (pulls * times) @ pulls.T
    # It vanishes where the few values are all equal.
    return replace(fit, covariance=jackknife) if (np.diag(jackknife) > 1e-12 * np.diag(simple)).all() else fit


def _scores(law: TailModel, data: Observed) -> Floats:
    """The slope of each row's log-likelihood in each parameter."""
    scores = np.empty((len(law.parameters), data.low.size))
    for start in range(0, data.low.size, BLOCK):
        rows = slice(start, start + BLOCK)
        part = Observed(data.low[rows], None if data.high is None else data.high[rows])
        for place, step in enumerate(law.difference_steps()):
            up, down = (law.moved(side * step).log_terms(part) for side in (1, -1))
            scores[place, rows] = (up - down) / (2 * step[place])
    return scores


def _inverse_curvature(law: TailModel, data: Observed) -> Floats | None:
    """None where the likelihood has no smooth peak, as when the law ends at the largest value."""
    if (information := law.observed_information(data)) is not None:
        return floats(np.linalg.inv(information))
    steps, middle = law.difference_steps(), np.maximum(law.log_terms(data), -1e30)

    def drop(step: Floats) -> float:
        up, down = (np.maximum(law.moved(side * step).log_terms(data), -1e30) - middle for side in (1, -1))
        return -data.total(up + down).item() if np.abs(up + down).max() < 1 else np.nan

    curvature = np.diag([drop(step) for step in steps])
    for one, other in combinations(range(len(steps)), 2):
        along = drop(steps[one] + steps[other])
        curvature[one, other] = curvature[other, one] = (along - curvature[one, one] - curvature[other, other]) / 2
    if np.isnan(curvature).any() or np.linalg.eigvalsh(curvature).min() <= 1e-14 * data.total(data.low * 0 + 1).item():
        return None
    return floats(steps @ np.linalg.inv(curvature) @ steps)
