"""What a study keeps of its pilot: the fit's results and the file's name, never rows or their labels."""

from dataclasses import dataclass, replace
from typing import Annotated

from planner.base.inputs import Choice, Count, Flag, Number, Share, Text
from planner.base.schema import Items, Model
from planner.models.catalogue import MODEL_LABELS, MODELS
from planner.models.model import TailModel
from planner.models.population import COUNTED, VALUES, EventsPerYear, MeanBelow, TailShare
from planner.pilot.inference.verdicts import REJECTED_BELOW, Verdict, verdict_of
from planner.pilot.options import TRUST
from planner.pilot.summary.burning_cost import Experience
from planner.pilot.summary.survey_summary import Survey
from planner.pilot.years import RATE_BASES, YearlyCounts

SCALE_RULES = {"auto": "Chosen by Kolmogorov–Smirnov distance", "min": "The smallest value", "given": "Given"}
RIVALS = {"": "None", "lognormal": "A lognormal tail", "cut-off": "An exponential cut-off", "bound": "An upper bound"}
HISTORY_RULES = {"latest": "The latest estimate", "random-effects": "Random effects"}
# Choosing the scale by least distance cost 0.9 to 2.2 times the observations, in simulations of true Pareto tails.
SCALE_CHOICE_FACTOR = 2.0
_DESIGN_EFFECT = Number("Design effect", "How many times the variance of a simple random sample.", low=1, closed="[")
_MOST = 10**15  # a frequency table may stand for billions


@dataclass(frozen=True)
class ThresholdFit:
    threshold: float  # in the data's units, as σ is
    model: str
    n: int
    share: float  # this tail's weight over that of the tail at the pilot's scale
    xi: float  # 1 over the index; the tail is heavy if it is above 0
    xi_se: float
    sigma: float | None  # of a generalized Pareto fit
    p_value: float  # the least of its tests'
    events_per_year: float | None = None

    @property
    def index(self) -> float | None:
        """The tail index; None for a tail that is not heavy."""
        return 1 / self.xi if self.xi > 0 else None

    @property
    def se(self) -> float | None:
        return self.xi_se / self.xi**2 if self.xi > 0 else None

    @property
    def local_index(self) -> float | None:
        return None if self.sigma is None else self.threshold / self.sigma

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.p_value)


def _signed(label: str, help: str) -> Number:
    """A magnitude, like ξ, may be negative."""
    return Number(label, help, low=-1e100)


_PValue = Annotated[float | None, Share("p-value", "Small if the data speak against the law.", "[]")]
_Xi = Annotated[float | None, _signed("Shape ξ", "Of the generalized Pareto fit.")]
_Sigma = Annotated[float | None, Number("Spread σ", "Of the generalized Pareto fit, in the data's units.")]
_Error = Annotated[float | None, Number("Standard error", "Of the generalized Pareto fit.")]


class ProfilePoint(Model):
    """The pilot from one threshold up, in rounded figures."""

    threshold: Annotated[float, _signed("Threshold", "In the data's units.")]
    n: Annotated[int, Count("Values", "At or above the threshold.", high=_MOST)]
    share: Annotated[
        float, Number("Share", "Over that of the pilot's tail. Weighted, and Kaplan and Meier's if capped.")
    ]
    mean: Annotated[float | None, _signed("Mean", "Of the values at or above the threshold.")] = None
    index: Annotated[float, Number("Index θ", "Fitted from the threshold up.")]
    se: Annotated[float, Number("Standard error", "Of that index.")]
    effective_n: Annotated[float | None, Number("Effective size", "With weights or clusters; otherwise n.")] = None
    worth: Annotated[
        float | None, Number("Worth", "The values up to the next threshold, as so many plain, uncapped ones.")
    ] = None
    p_value: _PValue = None  # the least of the Pareto fit's
    xi: _Xi = None
    sigma: _Sigma = None
    xi_se: _Error = None
    generalized_p: _PValue = None

    def fit(self, model: str) -> ThresholdFit | None:
        """That model's fit from this point, or None. A fit that was not tested has nothing against it."""
        if model == "pareto":
            xi, xi_se, sigma, p_value = 1 / self.index, self.se / self.index**2, None, self.p_value
        elif model == "generalized" and self.xi is not None and self.sigma and self.xi_se:
            xi, xi_se, sigma, p_value = self.xi, self.xi_se, self.sigma, self.generalized_p
        else:
            return None
        p_value = 1.0 if p_value is None else p_value
        return ThresholdFit(self.threshold, model, self.n, self.share, xi, xi_se, sigma, p_value)


def fits_of(profile: tuple[ProfilePoint, ...], events_per_year: float | None) -> tuple[ThresholdFit, ...]:
    """The table of thresholds: a row for each point and model. The rate is that at the pilot's scale."""
    fits = (fit for point in profile for model in ("pareto", "generalized") if (fit := point.fit(model)))
    return tuple(replace(fit, events_per_year=events_per_year and events_per_year * fit.share) for fit in fits)


class PilotSummary(Model):
    file: Annotated[str, Text("File", "The name of the pilot file, without its folder.", 300)] = ""
    values: Annotated[int, Count("Values", "Positive numbers taken from the column.", high=_MOST)]
    n: Annotated[int, Count("Tail observations", "Values at or above the scale.", high=_MOST)]
    scale: Annotated[float, _signed("Scale η", "Where the tail starts.")]
    scale_rule: Annotated[str, Choice("Scale rule", "How the scale was set.", SCALE_RULES)]
    index: Annotated[float, Number("Index θ", "The maximum-likelihood estimate.")]
    se: Annotated[float, Number("Standard error", "The headline standard error of the index.")]
    low: Annotated[float, Number("Lower limit", "Of the headline 95% interval.", closed="[")]
    high: Annotated[float, Number("Upper limit", "Of the headline 95% interval.")]
    design_effect: Annotated[float, _DESIGN_EFFECT] = 1.0

    # How the values were recorded, and the law that was fitted.
    kind: Annotated[str, Choice("The values are", "As the fit took them.", VALUES)] = "amounts"
    counted: Annotated[str, Choice("What is counted", "If the table shows it.", COUNTED)] = ""
    step: Annotated[float | None, Number("Rounded to", "The rounding step, or the width of a magnitude bin.")] = None
    cap: Annotated[float | None, _signed("Capped at", "The one cap that costs as much as the pilot's.")] = None
    capped: Annotated[int, Count("Capped values", "In the tail.", 0, _MOST)] = 0
    largest: Annotated[float | None, _signed("Largest value", "To two digits.")] = None
    model: Annotated[str, Choice("Tail model", "The law that was fitted.", MODEL_LABELS)] = "pareto"
    upper: Annotated[float | None, _signed("Upper bound", "Of a bounded tail.")] = None
    xi: _Xi = None
    sigma: _Sigma = None
    xi_se: _Error = None
    sigma_se: _Error = None
    correlation: Annotated[float | None, Number("Correlation", "Of the estimates of ξ and σ.", -1, 1, "[]")] = None

    # What speaks against it.
    p_value: _PValue = None  # None if the fit was not tested
    unstable_scale: Annotated[bool, Flag("Unstable scale", "The index depends much on the scale chosen.")] = False
    rival: Annotated[str, Choice("Rival", "A law that fits better.", RIVALS)] = ""
    rival_p: _PValue = None
    lognormal_p: _PValue = None
    cutoff_p: _PValue = None
    lognormal_top: Annotated[float | None, Share("Top share", "Of the lognormal that fits the tail best.", "]")] = None
    cutoff: Annotated[float | None, Number("Cut-off", "The one that fits best, as a multiple of the scale.")] = None
    verdict: Annotated[str, Text("Verdict", "The test's result in words, where there is no p-value.", 2000)] = ""

    # The prior that it gave.
    trust: Annotated[float, TRUST] = 1
    history: Items[Annotated[float, Number("Estimate", "One group's index, in the groups' order.")]] = ()
    history_rule: Annotated[str, Choice("History rule", "How groups gave the prior.", HISTORY_RULES)] = "latest"
    group: Annotated[str, Text("Group", "The year or period whose fit this is, of several.", 20)] = ""
    prior_mean: Annotated[float | None, Number("Prior mean", "Of the Gamma that the pilot gave.")] = None
    prior_variance: Annotated[float | None, Number("Prior variance", "Of the Gamma that the pilot gave.")] = None

    # What it says of the population.
    events_per_year: EventsPerYear = None
    trend: Annotated[float | None, _signed("Trend", "The yearly growth of the counts, if it is clear.")] = None
    yearly: YearlyCounts | None = None
    rate_from: Annotated[str, Choice("Rate from", "The years that gave the rate.", RATE_BASES)] = "average"
    inflation: Annotated[float | None, _signed("Inflation", "The yearly rate that brought them up to date.")] = None
    tail_share: TailShare = None
    mean_below: MeanBelow = None
    rate_basis: Annotated[int | None, Count("Basis", "The observations behind the rate or share.", high=_MOST)] = None
    held: Annotated[int | None, Count("In hand", "Dated tail observations that a study can use.", 0, _MOST)] = None

    published: Annotated[bool, Flag("Published", "It is a table of thresholds, so its counts stand for nothing.")] = (
        False
    )
    survey: Survey | None = None
    profile: Items[ProfilePoint] = ()
    experience: Experience | None = None

    @property
    def dispersion(self) -> float | None:
        """How many of its dated values say as much of the rate as one Poisson event."""
        if not (self.events_per_year and self.held and self.rate_basis):
            return None
        return max(float(f"{self.held / self.rate_basis:.3g}"), 1.0)

    @property
    def tail_size(self) -> int | None:
        """The population's units in the tail, by the weights."""
        size = round(((self.survey and self.survey.size) or 0) * (self.tail_share or 0))
        return size if size >= 10 else None

    @property
    def thresholds(self) -> tuple[ThresholdFit, ...]:
        return fits_of(self.profile, self.events_per_year)

    @property
    def family(self) -> type[TailModel]:
        return MODELS[self.model]

    @property
    def p_values(self) -> dict[str, float]:
        """As a fit's result has them."""
        named = {"fit": self.p_value, "lognormal": self.lognormal_p, "cut-off": self.cutoff_p}
        named |= {self.rival: self.rival_p} if self.rival else {}
        return {} if self.p_value is None else {name: value for name, value in named.items() if value is not None}

    @property
    def rejected(self) -> bool:
        return min(self.p_values.values(), default=1.0) < REJECTED_BELOW
