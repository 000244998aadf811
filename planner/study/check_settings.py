"""The settings of the simulation check."""

from typing import TYPE_CHECKING, Annotated

from planner.analyses.simulated.top_fit import TopFit
from planner.base.inputs import Choice, Count, Flag, Number, Share
from planner.base.schema import Model
from planner.pilot.options import SEED

if TYPE_CHECKING:
    from planner.goals.goal import Goal
    from planner.study.design import Design

_EFFORTS = {"quick": "Quick", "standard": "Standard", "thorough": "Thorough"}
_WORK = {"quick": 1 / 9, "standard": 1.0, "thorough": 9.0}
_TAIL_SHARE = 0.5
_TAILS = {"lomax": "Lomax (shifted Pareto)", "lognormal": "Lognormal"}


class CheckSettings(Model):
    """A switch that is off keeps its parameters, so that switching it on again brings them back."""

    scale_choice: Annotated[
        bool,
        Flag(
            "The scale is chosen from the data",
            "The data have a lognormal body below the tail, and each study picks its scale by the least "
            "Kolmogorov–Smirnov distance.",
        ),
    ] = False
    tail_share: Annotated[
        float,
        Number(
            "Share in the tail",
            "Of the values searched for a scale, the share that lie in the true tail. The body comes on top of n.",
            0.01,
            1,
            "[]",
            percent=True,
        ),
    ] = _TAIL_SHARE
    near_pareto: Annotated[
        bool, Flag("The tail is only nearly Pareto", "The analysis fits a Pareto law to a tail of another shape.")
    ] = False
    tail: Annotated[
        str,
        Choice(
            "True tail",
            "A Lomax tail reaches its index only far out. A lognormal tail grows steadily lighter.",
            _TAILS,
        ),
    ] = "lomax"
    lomax_shift: Annotated[
        float,
        Number(
            "Shift",
            "The values plus this share of the scale follow a Pareto law. At the scale the tail's slope is then "
            "the index over 1 + shift.",
            high=100,
            closed="]",
            percent=True,
        ),
    ] = 0.1
    lognormal_top: Annotated[
        float,
        Number(
            "Top part of the law",
            "The tail is this top part of a lognormal law. The smaller it is, the closer the tail is to Pareto.",
            1e-9,
            0.5,
            "[]",
            percent=True,
        ),
    ] = 0.01
    rounding: Annotated[
        bool, Flag("Values are rounded", "Values are recorded to the nearest step, and analysed as if exact.")
    ] = False
    rounding_step: Annotated[
        float,
        Number(
            "Rounding step",
            "As a share of the scale: 5% for the nearest 5,000 at a scale of 100,000.",
            1e-6,
            1,
            "[]",
            percent=True,
        ),
    ] = 0.05
    capping: Annotated[
        bool, Flag("Values are capped", "Larger values are recorded as the cap: a policy limit, or top-coding.")
    ] = False
    cap: Annotated[
        float, Number("Cap, times the scale", "20 for a cap of 2,000,000 at a scale of 100,000.", 1, 1e12, "]")
    ] = 20.0
    censored: Annotated[
        bool,
        Flag(
            "Capped values are fitted as censored",
            "The index comes from the censored likelihood. Otherwise capped values are taken as exact.",
        ),
    ] = False
    nonresponse: Annotated[
        bool,
        Flag("The largest units respond less", "Response falls steadily with a unit's rank, and nothing corrects it."),
    ] = False
    top_response: Annotated[
        float,
        Share(
            "Their relative response",
            "Not the response rate. At 80%, a unit at the tail's 99% quantile responds 0.8 times as often as one where "
            "the tail starts.",
            "]",
        ),
    ] = 0.8
    n: Annotated[int | None, Count("Check at n", "The size to simulate. Left empty, it is the plan's.")] = None
    confidence: Annotated[
        float | None,
        Number(
            "Intervals' confidence",
            "The level at which intervals are compared. Left empty, it is the goal's, or 95%.",
            0.5,
            0.999,
            "[]",
            percent=True,
        ),
    ] = None
    effort: Annotated[
        str,
        Choice("Effort", "Each step up does nine times the work, and cuts the Monte Carlo error to a third.", _EFFORTS),
    ] = "standard"
    seed: Annotated[int, SEED] = 0

    @property
    def work(self) -> float:
        """Relative to the standard effort."""
        return _WORK[self.effort]

    def parameters_of(self, switch: str) -> tuple[str, ...]:
        """The keys that count while this switch is on."""
        idle = "lognormal_top" if self.tail == "lomax" else "lomax_shift"
        return tuple(key for key in SWITCHES[switch] if key != idle)

    def keys_in_use(self) -> tuple[str, ...]:
        """The share in the tail also counts without its switch, for a goal that chooses its scale."""
        keys = tuple(key for on in SWITCHES if getattr(self, on) for key in (on, *self.parameters_of(on)))
        return keys if self.scale_choice or self.tail_share == _TAIL_SHARE else ("tail_share", *keys)


SWITCHES = {
    "scale_choice": ("tail_share",),
    "near_pareto": ("tail", "lomax_shift", "lognormal_top"),
    "rounding": ("rounding_step",),
    "capping": ("cap", "censored"),
    "nonresponse": ("top_response",),
}


def takes_departures(goal: "Goal") -> bool:
    """A rival test is planned for a departure already: the truth is its rival."""
    return goal.TARGET.ASSUMES_THE_LAW


def chooses_scale(design: "Design") -> bool:
    return any(design.problem(goal).inflation != 1 and takes_departures(goal) for goal in design.goals)


def offered_switches(design: "Design") -> tuple[str, ...]:
    """What the study states is simulated in any case, and some departures mean nothing for some values."""
    population, goals = design.population, [goal for goal in design.goals if takes_departures(goal)]
    are_amounts = population.values == "amounts"
    exact = [goal for goal in goals if not isinstance(design.risk_function(goal).analysis, TopFit)]
    offered = {
        "scale_choice": any(
            not goal.scale_chosen and (goal.fits_the_model or goal.TARGET.IS_THE_SCALE) for goal in exact
        ),
        "near_pareto": bool(exact) and are_amounts and population.family.IS_STRICT,
        "rounding": are_amounts and population.step is None,
        "capping": population.values != "magnitudes" and population.cap is None,
        "nonresponse": True,
    }
    return tuple(switch for switch in SWITCHES if goals and offered[switch])


def switches_on(design: "Design", settings: CheckSettings) -> tuple[str, ...]:
    return tuple(switch for switch in offered_switches(design) if getattr(settings, switch))
