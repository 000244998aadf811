"""What every goal declares."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import model_validator

from planner.base.arrays import Floats, Reals, floats
from planner.base.errors import InputError
from planner.base.formatting import stated_percent
from planner.base.inputs import Choice, Flag, Name, Number, Share, quoted_options, shown
from planner.base.schema import Model
from planner.goals.losses import LOSSES, Loss
from planner.goals.world import World
from planner.priors.law import Law

TIE = 1e-12  # relative slack: an exact tie meets a goal, whatever rounding did to it

TargetName = Annotated[str, Name("Question", "What the study is meant to find out.")]
Tolerance = Annotated[
    float, Share("Within ±", "How far the estimate may be from the truth, as a share of the truth.", low=1e-6)
]
Confidence = Annotated[float, Share("Confidence", "The confidence level of the interval.", low=0.01)]
CRITERIA = {"quantile": "With a stated assurance", "mean": "On average (Bayes risk)"}
MAXIMUM_LIKELIHOOD = {"ml": "Maximum likelihood"}
# For a formula's legend, by whether the scale is known.
PIVOT = {
    True: "S = Σ ln(x/η), and G = θS follows Gamma(m, 1) with m = n",
    False: "S = Σ ln(x/min x), and G = θS follows Gamma(m, 1) with m = n − 1",
}
_MAY_BE_OMITTED = ("criterion", "assurance", "scale_known", "confidence", "allocation", "meaning")


@dataclass(frozen=True)
class Question:
    """An entry in the goal picker. `fixes` are the keys that choosing it settles."""

    topic: str
    label: str
    fixes: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Formula:
    latex: str
    where: str  # explains the symbols, in plain text


class Goal(Model):
    """A field's default is the form's first suggestion; a file must still state the keys that its goal uses."""

    QUESTIONS: ClassVar[tuple[Question, ...]]
    METHODS: ClassVar[Mapping[str, Mapping[str, str]]]  # loss → method → label; the first of each is the default
    FIRST_LIMITS: ClassVar[Mapping[str, float]] = {}  # by loss, where the loss's own start does not suit
    PARAMETER: ClassVar[str] = "index"  # the prior that the risk depends on

    target: TargetName
    method: Annotated[str, Name("Method", "The estimator, interval or test that the analysis will use.")]
    loss: Annotated[str, Name("Judged by", "How the result's precision is measured.")]
    scale_known: Annotated[
        bool,
        Flag(
            "The scale η is known",
            "Tick this if the value at which the tail starts is fixed in advance, such as a reporting threshold. "
            "Otherwise the sample minimum estimates it.",
        ),
    ] = False
    max_risk: Annotated[float, Number("Limit", "The precision that the study must reach.")]
    criterion: Annotated[
        str,
        Choice(
            "The limit must hold",
            "The precision depends on the unknown parameter. Require it with a stated prior probability, "
            "or only on average over the prior, which often leaves it unmet.",
            CRITERIA,
        ),
    ] = "quantile"
    assurance: Annotated[
        float, Share("Assurance", "The prior probability that the limit holds.", "[]", 1e-6, 1 - 1e-6)
    ] = 0.9

    # What a goal must say

    @abstractmethod
    def own_keys(self) -> tuple[str, ...]:
        """The keys that this method and loss need, in the form's order."""

    @abstractmethod
    def simulate_loss(self, world: World, n: int) -> Floats:
        """Analyses one simulated study of each population as planned."""

    @abstractmethod
    def subject(self) -> str:
        """What is learnt, as a noun phrase: "the Pareto index"."""

    @abstractmethod
    def formula(self) -> Formula: ...

    # Its risk, for an n of at least `least_size`: either `power` and `factor`, or `general_risk`

    @property
    def power(self) -> int | None:
        """p, if the risk is factor(n)·parameter^p. Those risks have a closed-form distribution."""
        return None

    def factor(self, n: int) -> float:
        raise NotImplementedError

    def general_risk(self, values: Floats, n: int) -> Floats:
        raise NotImplementedError

    # What it may say

    def analysis(self) -> str:
        """What the study will do: it follows "The study will"."""
        return f"estimate {self.subject()} by maximum likelihood, {self.scale_clause()}"

    @property
    def pole(self) -> int:
        """p, if the risk grows like parameter^p as the parameter nears zero; else 0."""
        return min(self.power or 0, 0)

    @property
    def least_size(self) -> int:
        """Below this n the analysis is impossible or its risk is infinite."""
        return 1 if self.scale_known else 2

    def landmarks(self, n: int) -> Floats:
        """Parameter values near which the risk bends sharply, for the quadrature."""
        return floats(())

    @property
    def is_falling(self) -> bool:
        """Whether the risk is known to fall as the parameter rises, so that one value gives its quantile."""
        return False

    @property
    def is_sawtooth(self) -> bool:
        return False

    def tooth(self, n: int) -> tuple[int, int]:
        """For a risk that is a sawtooth in n, the first and last size of the smooth stretch that holds n."""
        raise NotImplementedError

    def ceiling(self, law: Law) -> tuple[float, str] | None:
        """If only some parameter values let the risk fall to zero: their prior mass, and a clause that names them."""
        return None

    def overshoot(self, values: Floats, n: int) -> Floats:
        """Under the `length` loss, the chance that the actual interval is longer than the limit."""
        raise NotImplementedError

    def remarks(self, law: Law) -> tuple[str, ...]:
        """Sentences that a reader of the answer should also see."""
        return ()

    def second_size(self, n: int) -> int:
        """The size of the second group, if there is one."""
        return 0

    @property
    def estimates_index(self) -> bool:
        """Whether the analysis rests on the estimated index, and so suffers when that is less precise."""
        return True

    @property
    def known_index(self) -> float | None:
        return None

    def complete(self) -> None:
        """Raises InputError if the keys contradict each other."""

    # What follows from that

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.loss not in self.METHODS:
            raise InputError(f"must be {quoted_options(self.METHODS)} here, not {shown(self.loss)}.", ("loss",))
        if self.method not in self.METHODS[self.loss]:
            options = quoted_options(self.METHODS[self.loss])
            raise InputError(f'must be {options} for the loss "{self.loss}", not {shown(self.method)}.', ("method",))
        for key in self.own_keys():
            if key not in self.model_fields_set and key not in _MAY_BE_OMITTED:
                raise InputError(f"is missing, and this goal needs it. {self.inputs()[key].help}", (key,))
        if self.reading.is_chance and not 1e-9 <= self.max_risk <= 1 - 1e-6:
            raise InputError("must leave a chance of failure from 1e-9 to 0.999999.", ("max_risk",))
        self.complete()
        return self

    def keys_in_use(self) -> tuple[str, ...]:
        assurance = ("assurance",) if self.criterion == "quantile" else ()
        return ("target", "loss", "method", *self.own_keys(), "max_risk", "criterion", *assurance)

    @property
    def reading(self) -> Loss:
        return LOSSES[self.loss]

    @property
    def method_label(self) -> str:
        return self.METHODS[self.loss][self.method]

    @property
    def question(self) -> Question:
        return next(item for item in self.QUESTIONS if all(getattr(self, k) == v for k, v in item.fixes.items()))

    def measure(self) -> str:
        """What is shown of the risk, as a noun."""
        tolerance = f" ±{stated_percent(self.value_at(('tolerance',)))}" if self.loss == "miss" else ""
        return self.reading.measure + tolerance

    def tolerance_key(self) -> tuple[str, ...]:
        return ("tolerance",) if self.loss == "miss" else ()

    def freedom(self, n: int) -> int:
        return n if self.scale_known else n - 1

    def scale_clause(self) -> str:
        return "with the scale known" if self.scale_known else "with the scale estimated by the sample minimum"

    @property
    def worst_risk(self) -> float:
        return 1.0 if self.reading.is_chance else math.inf

    def risk(self, values: Reals, n: int) -> Floats:
        """R(parameter, n): the expected loss of a study of n observations."""
        values = floats(values)
        if n < self.least_size:
            return np.full(values.shape, self.worst_risk)
        if self.power is not None:
            return self.factor(n) * values**self.power
        risks = np.minimum(self.general_risk(np.clip(values, 1e-60, 1e60), n), self.worst_risk)
        return np.where(risks < 1e-150, 0.0, risks)  # slopes between smaller risks would overflow

    def revised(self, **updates: Any) -> Self:
        """As a form changes a goal: keys that the change calls for get their suggestions, and idle ones go."""
        if updates.get("loss", self.loss) != self.loss:
            loss = updates["loss"]
            method = self.method if self.method in self.METHODS[loss] else next(iter(self.METHODS[loss]))
            updates = {"method": method, "max_risk": self.FIRST_LIMITS.get(loss, LOSSES[loss].start), **updates}
        full = self.parse({key: getattr(self, key) for key in type(self).model_fields} | updates)
        return self.parse({key: getattr(full, key) for key in {*full.keys_in_use(), "assurance"}})

    @classmethod
    def suggested(cls, question: Question, **settings: Any) -> Self:
        loss, methods = next(iter(cls.METHODS.items()))
        first = {
            "loss": loss,
            "method": next(iter(methods)),
            "max_risk": cls.FIRST_LIMITS.get(loss, LOSSES[loss].start),
        }
        defaults = {key: item.default for key, item in cls.model_fields.items()}
        return cls.parse(defaults | first | dict(question.fixes) | settings).revised()
