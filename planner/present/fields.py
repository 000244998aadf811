"""One record for each field of study: its words, its habits and what its forms offer. None changes a number.

Other code asks the record for a trait, and never tests a field's name.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class FieldTraits:
    key: str = "general"
    about: str = "Bayes risks and risk distributions, with every option"  # on the start page

    # Words
    scale: str = "scale"
    index: str = "Pareto index"
    quotes_exponent: bool = False  # the index plus 1
    item: str = "tail observation"  # one value at or above the scale
    member: str = "observation"  # one unit of the population, in the tail or not
    respondent: str = "respondent"
    event: str = "event"  # one dated value
    extreme: str = "loss"  # as in "the 1-in-200-year loss"
    everyone: str = "the whole population"
    largest: str = "the largest units"
    law: str = "a Pareto law"
    pilot: str = "pilot"  # the data in hand
    data_heading: str = "Pilot data"  # of their tab and their appendix
    labels: Mapping[str, str] = field(default_factory=dict, compare=False)  # by the key of an input, question or way

    # Habits
    is_technical: bool = False  # its users expect the words loss, risk and limit in their statistical sense
    interviews: bool = False  # its data come from surveys of people, in waves
    insures: bool = False  # its data are claims, which arrive over the years and are blended with benchmarks
    tests_the_law: bool = False  # whether the law holds, and from where, is part of its question

    # Offers
    first_targets: tuple[str, ...] = ()  # they head its list of questions; a target names its own fields
    meanings: tuple[str, ...] = ("tail", "population", "return-period")  # of a level or a share, the usual one first
    terms: tuple[str, ...] = ("index", "exponent", "xi", "gini", "top-share")  # in which a prior may be stated
    ways: tuple[str, ...] = ("none", "survey", "strata", "events")  # of collecting
    first_margins: Mapping[str, float] = field(default_factory=dict, compare=False)  # by target, if absolute
    starts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, compare=False)  # by the kind of values

    @property
    def has_money(self) -> bool:
        """Whether its values are sums of money."""
        return self.interviews or self.insures

    @property
    def has_samples(self) -> bool:
        """Whether its data are usually drawn from a finite population, by a design and with refusals."""
        return self.interviews or self.is_technical

    @property
    def compares_methods(self) -> bool:
        return self.insures or self.is_technical


def _likely(low: float, high: float, **keys: Any) -> dict[str, Any]:
    return {"index": {"family": "gamma", "low": low, "high": high, "probability": 0.9, **keys}}


_WEALTH = FieldTraits(
    "wealth",
    "Size a survey for top shares and inequality",
    scale="threshold",
    item="tail household",
    member="household",
    respondent="interview",
    largest="the rich",
    labels={
        "scale": "Threshold",
        "tail_share": "Share above the threshold",
        "mean_below": "Mean below the threshold",
        "tail_size": "Households above it",
        "pilot": "Inviting, as in the last wave",
        "known_top": "Known from a rich list",
        "none": "Just counting households",
        "survey": "Inviting households",
    },
    interviews=True,
    first_targets=("top-share", "gini"),
    meanings=("population", "tail"),
    terms=("top-share", "index", "gini"),
    ways=("none", "survey", "strata"),
    first_margins={"top-share": 0.03, "gini": 0.05},
    starts={
        "amounts": {
            "population": {"scale": 1e6, "tail_share": 0.05, "mean_below": 0.2},
            "priors": _likely(1.3, 1.8),
            "recruitment": {"by": "survey", "response_rate": 0.5},
        }
    },
)
_CLAIMS = FieldTraits(
    "claims",
    "Count the large claims and years that a loss or a layer needs",
    scale="threshold",
    index="alpha",
    item="large claim",
    member="claim",
    event="claim",
    everyone="all claims",
    pilot="claims history",
    data_heading="Claims data",
    labels={
        "scale": "Threshold",
        "events_per_year": "Large claims a year",
        "cap": "Policy limit",
        "held": "Claims in hand",
        "none": "Just counting claims",
        "events": "Waiting for claims",
    },
    insures=True,
    first_targets=("quantile", "layer", "shortfall"),
    meanings=("return-period", "tail"),
    terms=("index", "xi"),
    ways=("none", "events"),
    starts={
        "amounts": {
            "population": {"scale": 10, "unit": "million", "events_per_year": 20},
            "priors": _likely(1.2, 1.9),
            "recruitment": {"by": "events"},
        }
    },
)
_SCIENCE = FieldTraits(
    "science",
    "Networks, earthquakes, floods: an exponent, a test or a rare event",
    scale="x_min",
    index="exponent",
    quotes_exponent=True,
    extreme="event",
    law="a power law",
    labels={
        "scale": "x_min",
        "none": "Just counting the tail",
        "survey": "Sampling from all units",
    },
    tests_the_law=True,
    first_targets=("index", "index-test", "two-group-test", "rival-test"),
    meanings=("tail", "return-period"),
    terms=("exponent",),
    ways=("none", "survey", "events"),
    first_margins={"index": 0.1},
    starts={
        "amounts": {"priors": _likely(2.2, 2.8, terms="exponent")},
        "counts": {"population": {"values": "counts", "scale": 1}, "priors": _likely(2.2, 2.8, terms="exponent")},
        "magnitudes": {"population": {"values": "magnitudes", "scale": 2.0, "step": 0.1}, "priors": _likely(0.8, 1.2)},
    },
)
TRAITS = {traits.key: traits for traits in (_WEALTH, _CLAIMS, _SCIENCE, FieldTraits(is_technical=True))}
