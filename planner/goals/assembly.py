"""From a goal's keys and its population to its risk function."""

from dataclasses import dataclass, field

from planner.analyses.catalogue import AnyAnalysis, analyses_for
from planner.analyses.simulated.designs import Sampling
from planner.analyses.simulated.survey_fit import SurveyFit
from planner.analyses.simulated.top_fit import TopFit
from planner.base.errors import InputError
from planner.base.inputs import quoted_options
from planner.goals.goal import Goal
from planner.goals.losses import LOSSES
from planner.goals.risk_function import RiskFunction
from planner.models.population import LOCAL_FACTS, Population
from planner.pilot.summary.pilot_summary import SCALE_CHOICE_FACTOR
from planner.priors.gamma import GammaLaw
from planner.targets.change import Change
from planner.targets.target import Quantity


@dataclass(frozen=True)
class Context:
    """What a goal takes from the rest of its study."""

    population: Population
    benchmark: GammaLaw | None = None
    usual_index: float | None = None
    design_effect: float = 1.0
    sampling: Sampling = field(default_factory=Sampling)
    simulates: bool = False  # even where there is a formula


def is_simulated(goal: Goal, method: str, population: Population, is_unequal: bool) -> bool:
    """The formulas are for an exact law, sampled at random above its scale. A blend rests on one index in any case."""
    if goal.quantity is None or method == "bayes" or not TopFit.takes(goal.TARGET):
        return False
    has_no_formula = is_unequal or population.known_top or goal.quantity.reaches_body(population)
    return population.may_bend or (population.family.IS_STRICT and bool(has_no_formula or goal.is_test))


def _analysis(goal: Goal, loss: str, method: str, context: Context) -> AnyAnalysis | None:
    population = context.population.changed(**goal.own_facts) if goal.own_facts else context.population
    benchmark = context.benchmark if method == "bayes" else None
    inflation = context.design_effect * (SCALE_CHOICE_FACTOR if goal.scale_chosen else 1)
    settings = goal.scale_known, goal.rate_known, goal.confidence, benchmark, context.usual_index, inflation
    quantity, sampling = goal.quantity, context.sampling
    if (
        quantity
        and loss != "type-ii"
        and is_simulated(goal, method, population, context.simulates or not sampling.is_simple)
    ):
        if sampling.is_simple and not (population.known_top or quantity.reaches_body(population)):
            return TopFit(quantity, population, method, *settings)
        return SurveyFit(quantity, population, method, *settings, sampling)
    target = (
        goal.as_target if loss == goal.loss or not quantity else Change(of=quantity) if loss == "type-ii" else quantity
    )
    offered = (kind(target, population, method, *settings) for kind in analyses_for(goal.target)[loss][method])
    return next((analysis for analysis in offered if analysis.suits(loss)), None)


def methods_for(goal: Goal, population: Population) -> dict[str, list[str]]:
    """The methods that make sense for the goal's target in this population, by loss."""
    context, offered = Context(population), analyses_for(goal.target)
    found = {loss: [method for method in offered[loss] if _analysis(goal, loss, method, context)] for loss in offered}
    return {loss: methods for loss, methods in found.items() if methods}


def needed_facts(goal: Goal) -> tuple[str, ...]:
    """The population's keys that the goal cannot do without. A margin or a change in an amount needs the scale."""
    target, quantity = goal.as_target, goal.quantity
    is_amount = quantity is not None and quantity.UNIT == "amount" and quantity.PARAMETER == "index"
    scale = ("scale",) if is_amount and (goal.is_test or "margin" in goal.loss_keys()) else ()
    return tuple(dict.fromkeys((*scale, *target.facts())))


def assemble(goal: Goal, context: Context) -> RiskFunction:
    """An error's path starts at the goal, unless it starts with "population" or "priors"."""
    analysis = _analysis(goal, goal.loss, goal.method, context)
    if analysis is None:
        raise _not_offered(goal, context.population)
    population, target = analysis.population, goal.as_target
    if population.values == "magnitudes" and isinstance(target, Quantity) and not target.IS_THE_INDEX:
        raise InputError("is about amounts, and these values are magnitudes. Ask about the index.", ("target",))
    is_share = isinstance(target, Quantity) and target.UNIT in ("share", "fraction")
    if is_share and goal.has_margin and (goal.margin or 0) >= 1:
        raise InputError("is as wide as the whole range. In a study file it is a share: 0.03 is 3 points.", ("margin",))
    for key in needed_facts(goal):
        if getattr(population, key) is None:
            cause = f"is missing, and this goal needs it. {Population.inputs()[key].help}"
            raise InputError(
                f"{cause} State it under [population].", (key,) if key in LOCAL_FACTS else ("population", key)
            )
    if goal.method == "bayes" and context.benchmark is None:
        raise InputError(
            'is missing, and the method "bayes" needs it. Add a Gamma prior there.', ("priors", "analysis")
        )
    target.check(population)
    analysis.check()
    return RiskFunction(LOSSES[goal.loss].of(analysis, **{key: getattr(goal, key) for key in goal.loss_keys()}))


def _not_offered(goal: Goal, population: Population) -> InputError:
    offered, here = methods_for(goal, population), "under this tail model"
    if goal.loss in offered:
        return InputError(f"must be {quoted_options(dict.fromkeys(offered[goal.loss]))} {here}.", ("method",))
    if offered:
        return InputError(f"must be {quoted_options(offered)} {here}.", ("loss",))
    return InputError(f"cannot be planned for {here}. Ask another question, or use plain Pareto amounts.", ("target",))
