"""The part of a study that settles the sample size. A scenario is one of these, pinned under a name."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Self

from pydantic import ValidationInfo, field_validator, model_validator

from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.simulated.survey_fit import SurveyFit
from planner.analyses.simulated.top_fit import TopFit
from planner.base.errors import InputError
from planner.base.formatting import number
from planner.base.inputs import Choice, Count, Text
from planner.base.rounding import rounded_down
from planner.base.schema import Model, checksum
from planner.goals.assembly import Context, assemble, is_simulated
from planner.goals.goal import AnyGoal, Goal
from planner.goals.risk_function import RiskFunction
from planner.models.population import Population
from planner.pilot.summary.halvings import Halvings, halvings_of
from planner.pilot.summary.pilot_summary import PilotSummary
from planner.priors.gamma import GammaLaw
from planner.priors.mixture import AnyPrior, Mixture
from planner.priors.prior import Prior
from planner.risk.belief import Belief
from planner.risk.problem import Problem
from planner.risk.simulated import SimulatedProblem
from planner.study.check_record import CheckRecord
from planner.study.frame import Frame
from planner.study.recruitment import Given, Recruitment, pool_of, recruitment_in_force, sampled_as
from planner.study.surveyed import frame_of, sampling_of, waves_of, with_body
from planner.targets.hypotheses import TwoGroupTest

MOST_GOALS = 50
PARAMETERS = {"index": "Pareto index θ", "scale": "scale η", "ratio": "ratio of indices θ₁/θ₂"}
FIELDS = {
    "wealth": "Wealth or incomes",
    "claims": "Claims and losses",
    "science": "A power law",
    "general": "Risk functions",
}
_REACH = {"index": 1e4, "scale": 1e50, "ratio": 1e4, "analysis": 1e4}  # how far from 1 a prior's mean may be


class Priors(Model):
    index: AnyPrior | None = None
    scale: AnyPrior | None = None
    ratio: AnyPrior | None = None
    analysis: AnyPrior | None = None  # the benchmark that the method "bayes" blends the data with

    @model_validator(mode="after")
    def _each_suits_its_parameter(self) -> Self:
        for name, reach in _REACH.items():
            prior = getattr(self, name)
            for part in prior.parts if isinstance(prior, Mixture) else (prior,) if prior else ():
                if part.terms != "index" and name not in ("index", "analysis"):
                    raise InputError("applies to the prior of the index only. Remove it.", (name, "terms"))
                if not 1 / reach <= part.law.mean <= reach:
                    limits = f"between {number(1 / reach)} and {number(reach)}"
                    raise InputError(
                        f"gives the {name} a mean of {number(part.law.mean)}; it must lie {limits}.", (name,)
                    )
        if self.analysis is not None and not isinstance(self.analysis.law, GammaLaw):
            raise InputError('must be "gamma", not cut off, for the blend to have its formula.', ("analysis", "family"))
        return self

    def within(self, population: Population) -> Self:
        """The priors, with the population's facts in any prior about a top share of it."""
        changed = {}
        for name in ("index", "analysis"):
            prior = getattr(self, name)
            try:
                if prior is not None and (placed := prior.within(population)) is not prior:
                    changed[name] = placed
            except InputError as error:
                raise InputError(error.message, (name, *error.path)) from None
        return self.changed(**changed) if changed else self

    def of(self, parameter: str) -> Prior:
        prior: Prior = getattr(self, parameter)
        return prior


def _with_facts(stated: object, population: Population, depth: int = 3) -> object:
    """`stated` is a file's table of priors, or a part of it."""
    if not depth or not isinstance(stated, dict | list):
        return stated
    if isinstance(stated, list):
        return [_with_facts(part, population, depth) if isinstance(part, dict) else part for part in stated]
    if (stated.get("terms"), stated.get("meaning")) == ("top-share", "population"):
        return stated | {"tail_share": population.tail_share, "mean_below": population.mean_below}
    return {key: _with_facts(part, population, depth - 1) for key, part in stated.items()}


class Adoption(Model):
    """A sample size taken from the simulation check. It lapses when what the simulation rested on changes."""

    n: Annotated[int, Count("Adopted n", "The sample size that the plan uses.")]
    replaces: Annotated[int, Count("Replaces", "The sample size that the formulas gave.")]
    reason: Annotated[str, Text("Reason", "Why, in full sentences, for the report.", 4000)]
    basis: Annotated[
        str, Text("Basis", "Checksums of what the simulation rested on. Left out, the present study.", 40)
    ] = ""


class Design(Model):
    field: Annotated[str, Choice("Field", "Sets the words and the questions on offer, never a number.", FIELDS)] = (
        "general"
    )
    population: Population = Population()
    priors: Priors = Priors()
    goals: tuple[AnyGoal, ...]
    recruitment: Recruitment | None = None
    given: Given | None = None
    pilot: PilotSummary | None = None
    adopted: Adoption | None = None
    checked: CheckRecord | None = None

    @model_validator(mode="before")
    @classmethod
    def _few_enough_goals(cls, data: object) -> object:
        goals = data.get("goals") if isinstance(data, dict) else None
        if isinstance(goals, list | tuple) and not 1 <= len(goals) <= MOST_GOALS:
            raise InputError(f"a study needs 1 to {MOST_GOALS} goals, not {len(goals):,}.", ("goals",))
        return data

    @model_validator(mode="after")
    def _bends_after_a_pilot(self) -> Self:
        if self.pilot and self.population.shape is None and self.population.family.IS_STRICT:
            self.__dict__["population"] = self.population.changed(shape="bending")  # as the model is frozen
            self.model_fields_set.add("population")
        return self

    @field_validator("priors", mode="before")
    @classmethod
    def _priors_are_read_in_the_population(cls, priors: object, info: ValidationInfo) -> object:
        """Without its facts, a share of the whole would be checked as one of the tail, and might be refused."""
        return _with_facts(priors, info.data["population"]) if "population" in info.data else priors

    @field_validator("priors")
    @classmethod
    def _priors_know_the_population(cls, priors: Priors, info: ValidationInfo) -> Priors:
        return priors.within(info.data["population"]) if "population" in info.data else priors

    @model_validator(mode="after")
    def _complete(self) -> Self:
        for place, goal in enumerate(self.goals, 1):
            if getattr(self.priors, goal.parameter) is None:
                mend = f"Add a prior for the {PARAMETERS[goal.parameter]} under [priors.{goal.parameter}]."
                raise InputError(f"is missing, and goal {place} needs it. {mend}", ("priors", goal.parameter))
            try:
                self._risk_functions[id(goal)] = assemble(goal, self.context)
            except InputError as error:
                is_outside = error.path[0] in ("population", "priors")
                raise InputError(
                    error.message, error.path if is_outside else ("goals", place - 1, *error.path)
                ) from None
        self._check_nothing_counts_twice()
        if self.adopted and not self.adopted.basis:  # a frozen model can be completed only here
            self.__dict__["adopted"] = self.adopted.changed(basis=self.simulation_basis())
        givens = self.givens  # this also checks the recruitment against the population
        if self.given and self.given.key not in givens:
            needs = {"invitations": "a tail share or response rate", "years": "events a year", "budget": "a unit cost"}
            raise InputError(f"needs {needs[self.given.key]} in the recruitment.", ("given", self.given.key))
        return self

    @property
    def givens(self) -> tuple[str, ...]:
        """The keys of `Given` that the recruitment can turn into observations."""
        how = recruitment_in_force(self)
        offered = {"invitations": how.invites, "years": how.events_per_year, "budget": how.has_costs} if how else {}
        return ("n", *(key for key, possible in offered.items() if possible))

    @property
    def two_groups(self) -> TwoGroupTest | None:
        """The first goal's test that compares two groups, if any does."""
        return next((goal.as_target for goal in self.goals if isinstance(goal.as_target, TwoGroupTest)), None)

    @property
    def parameters(self) -> tuple[str, ...]:
        """The parameters whose priors the goals use."""
        return tuple(name for name in PARAMETERS if any(name == goal.parameter for goal in self.goals))

    @property
    def design_effect(self) -> float:
        """How many tail observations are collected for each of n. A simulated survey has its own in its risk."""
        how, pilot = self.recruitment or Recruitment(), self.pilot
        if pilot and sampled_as(self) == "pilot":
            are_simulated = all(is_simulated(goal, goal.method, self.population, True) for goal in self.goals)
            return 1.0 if are_simulated else pilot.design_effect
        return how.design_effect or (pilot.design_effect if pilot and not (pilot.survey or how.design) else 1.0)

    @property
    def held(self) -> int:
        """The observations in hand that count towards n. A test is planned on none that a pilot has shown."""
        is_new = self.pilot is not None and all(goal.is_test for goal in self.goals)
        return self.recruitment.held if self.recruitment and not is_new else 0

    @cached_property
    def population_in_force(self) -> Population:
        population, pool = with_body(self.population, self.halvings), pool_of(self)
        return population if pool == population.pool else population.model_copy(update={"pool": pool})

    @cached_property
    def frame(self) -> Frame:
        return frame_of(self)

    @property
    def risks_rest_on_recruitment(self) -> bool:
        """Otherwise the recruitment only turns n into an effort."""
        analyses = (self.risk_function(goal).analysis for goal in self.goals)
        are_surveys = sampled_as(self) != "pilot" and any(isinstance(item, SurveyFit | ChangeTest) for item in analyses)
        return bool(pool_of(self)) or are_surveys or any(getattr(goal, "second_n", None) for goal in self.goals)

    def _check_nothing_counts_twice(self) -> None:
        pilot, benchmark = self.pilot, self.priors.analysis
        if pilot and benchmark and self.recruitment and self.recruitment.held:
            is_pilots = abs(benchmark.law.mean / (pilot.prior_mean or pilot.index) - 1) < 1e-4
            if is_pilots and any(goal.method == "bayes" for goal in self.goals):
                cause = "is the data's own estimate, and those values are held too: they would count twice."
                raise InputError(f"{cause} Use an outside benchmark, or hold none.", ("priors", "analysis"))

    def simulation_basis(self) -> str:
        """It changes with whatever a simulated risk rests on."""
        priors = tuple(repr(self.priors.of(name).law) for name in _REACH if getattr(self.priors, name))
        how = self.recruitment
        strata = (how.strata, how.response_rate, how.unit_cost, how.cost_per) if how and how.strata else ()
        sampled = (how.design,) if how and how.design else ()
        return checksum((self.population.changed(unit=None, pool=pool_of(self)), priors, self.goals, strata, *sampled))

    @cached_property
    def context(self) -> Context:
        benchmark = self.priors.analysis.law if self.priors.analysis else None
        usual_index = None
        if not self.population.is_plain_pareto:
            usual_index = self.priors.index.law.quantile(0.5) if self.priors.index else self.pilot and self.pilot.index
        benchmark = benchmark if isinstance(benchmark, GammaLaw) else None
        return Context(self.population_in_force, benchmark, usual_index or None, self.design_effect, sampling_of(self))

    @cached_property
    def _risk_functions(self) -> dict[int, RiskFunction]:
        """Of its own goals, by identity, as validation assembled them."""
        return {}

    def risk_function(self, goal: Goal) -> RiskFunction:
        return self._risk_functions.get(id(goal)) or assemble(goal, self.context)

    def problem(self, goal: Goal, risk: RiskFunction | None = None, prior: Prior | None = None) -> Problem:
        """With the design's own risk function and prior, unless others are passed."""
        risk, prior = risk or self.risk_function(goal), prior or self.priors.of(goal.parameter)
        if isinstance(risk.analysis, TopFit):
            belief = self.belief(prior) if risk.population.may_bend else Belief(prior.law, is_exact=True)
            return SimulatedProblem(goal, risk, belief)
        if isinstance(risk.analysis, ChangeTest):
            risk = RiskFunction(replace(risk.loss, analysis=replace(risk.analysis, waves=waves_of(self, goal, prior))))
        seen = rounded_down(self.held / self.design_effect) if self.pilot and goal.is_test else 0
        return Problem(goal, risk, prior.law, seen)

    @property
    def rests_on_the_law(self) -> bool:
        """Whether a misfit would spoil the plan. Where the tail may bend, an index is the one from the scale up."""
        if not self.population.may_bend:
            return any(goal.fits_the_model for goal in self.goals)
        return any(goal.method == "bayes" or goal.quantity is None for goal in self.goals)

    @cached_property
    def halvings(self) -> Halvings | None:
        return halvings_of(self.pilot, self.population.scale) if self.pilot else None

    def belief(self, prior: Prior) -> Belief:
        """About the index and the tail's shape together."""
        if self.halvings is None:
            return Belief(prior.law, prior.quantity)
        index, se = self.halvings.fit
        return Belief(prior.law, prior.quantity, self.halvings.evidence, GammaLaw((index / se) ** 2, index / se**2))


class Scenario(Design):
    name: Annotated[str, Text("Name", "What sets this scenario apart.", 80)]

    def keys_in_use(self) -> tuple[str, ...]:
        return ("name",)
