"""Estimating the scale, where the tail starts, when the index is known."""

import math
from typing import Annotated

import numpy as np
from scipy import special

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import stated, stated_percent
from planner.base.inputs import Number
from planner.goals.goal import Confidence, Formula, Goal, Question, TargetName
from planner.goals.numerics import around, normal_width, rounded_down
from planner.goals.world import World


class ScaleGoal(Goal):
    QUESTIONS = (Question("How heavy is the tail?", "The scale, where the tail starts"),)
    METHODS = {
        "squared": {"ml": "Maximum likelihood (the minimum)", "moments": "Moments"},
        "length": {"exact": "Exact interval", "moments": "Moment interval"},
    }
    FIRST_LIMITS = {"squared": 1.0, "length": 3.0}
    PARAMETER = "scale"

    target: TargetName = "scale"
    index: Annotated[float, Number("Known index θ", "The Pareto index, which this goal takes as known.", 1e-6)] = 2.5
    confidence: Confidence = 0.95

    def own_keys(self) -> tuple[str, ...]:
        return ("index", "confidence") if self.loss == "length" else ("index",)

    def complete(self) -> None:
        if self.method == "moments" and self.index <= 2:
            mend = "Raise it, or use the sample minimum."
            raise InputError(
                f"must be above 2 for the moment method, whose variance is infinite otherwise. {mend}", ("index",)
            )
        if self.scale_known:
            raise InputError("cannot be true when the scale is what the study estimates. Remove it.", ("scale_known",))

    @property
    def estimates_index(self) -> bool:
        return False

    @property
    def known_index(self) -> float:
        return self.index

    @property
    def power(self) -> int:
        return 2 if self.loss == "squared" else 1

    @property
    def least_size(self) -> int:
        return 1 if self.method == "moments" else rounded_down(self.power / self.index) + 1

    def _moment_variance(self, n: int) -> float:
        return 1 / (n * self.index * (self.index - 2))

    def _relative_length(self, n: int) -> float:
        """The interval's length over the estimate."""
        if self.method == "moments":
            return normal_width(self.confidence) * math.sqrt(self._moment_variance(n))
        return -math.expm1(math.log1p(-self.confidence) / (n * self.index))

    def factor(self, n: int) -> float:
        if self.method == "moments":
            return self._moment_variance(n) if self.loss == "squared" else self._relative_length(n)
        rate = n * self.index
        return 2 / ((rate - 1) * (rate - 2)) if self.loss == "squared" else self._relative_length(n) * rate / (rate - 1)

    def landmarks(self, n: int) -> Floats:
        sharpness = 1 / self._moment_variance(n) if self.method == "moments" else (n * self.index) ** 2
        return around(self.max_risk / self._relative_length(n), sharpness)

    def overshoot(self, values: Floats, n: int) -> Floats:
        """Exact for the minimum. For moments it is the normal approximation on which that interval rests."""
        room = self.max_risk / (self._relative_length(n) * values)
        if self.method == "moments":
            return floats(special.ndtr((1 - room) / math.sqrt(self._moment_variance(n))))
        return floats(np.maximum(room, 1.0) ** (-n * self.index))

    def simulate_loss(self, world: World, n: int) -> Floats:
        samples = world.draw(n, scale_known=False)
        estimate = samples.mean() * (1 - 1 / self.index) if self.method == "moments" else np.exp(samples.log_scale)
        return (estimate - world.scale) ** 2 if self.loss == "squared" else self._relative_length(n) * estimate

    def subject(self) -> str:
        return "the scale"

    def analysis(self) -> str:
        known = f"with the index known to be {stated(self.index)}"
        if self.loss == "squared":
            estimator = (
                "the method of moments" if self.method == "moments" else "maximum likelihood (the sample minimum)"
            )
            return f"estimate the scale by {estimator}, {known}"
        level = f"{stated_percent(self.confidence)} confidence interval for the scale"
        if self.method == "moments":
            return f"give an asymptotic {level} from the moment estimator, {known}"
        return f"give an exact {level}, which ends at the sample minimum, {known}"

    def formula(self) -> Formula:
        right, extra = {
            ("squared", False): (r"\frac{2}{(n \theta - 1)(n \theta - 2)} \eta^2", ""),
            ("squared", True): (r"\frac{\eta^2}{n \theta (\theta - 2)}", ""),
            ("length", False): (
                r"\frac{n \theta (1 - \gamma^{1/(n \theta)})}{n \theta - 1} \eta",
                ", and 1 − γ the confidence",
            ),
            ("length", True): (r"\frac{2 z}{\sqrt{n \theta (\theta - 2)}} \eta", ", and z the normal quantile"),
        }[self.loss, self.method == "moments"]
        return Formula(rf"R(\eta, n) = {right}", f"θ is the known index{extra}")
