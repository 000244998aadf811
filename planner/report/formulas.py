"""The formulas behind the answer: the model, each goal's risk, the criteria and the recruitment."""

from collections.abc import Iterator

from planner.base.formatting import listing, number
from planner.models.bending.shapes import ERRATIC, STEEPEST, STRAIGHT, USUAL
from planner.models.population import Population
from planner.plan.credibility import credibility_standard
from planner.plan.plan import GoalPlan, Plan
from planner.plan.recruiting import Collection
from planner.present.vocabulary import Vocabulary, vocabulary
from planner.present.words.goals import measure
from planner.report.assumptions import bends, takes_the_law
from planner.report.numbering import Item
from planner.report.risk_formulas import Formula, risk_formula
from planner.risk.problem import Problem

_LAWS = {
    "pareto": Formula(r"P(X > x) = \left(\frac{\eta}{x}\right)^{\theta}, \quad x \ge \eta", ""),
    "generalized": Formula(
        r"P(X > x) = \left(1 + \xi \frac{x - \eta}{\sigma}\right)^{-1/\xi}, \quad x \ge \eta",
        "ξ = 1/θ is the shape and σ the spread, and the study fits both",
    ),
    "bounded": Formula(
        r"P(X > x) = \frac{(\eta/x)^{\theta} - (\eta/u)^{\theta}}{1 - (\eta/u)^{\theta}}, \quad \eta \le x \le u",
        "u is the known upper bound",
    ),
    "counts": Formula(
        r"P(X = x) = \frac{x^{-\theta - 1}}{\zeta(\theta + 1, \eta)}, \quad x \ge \eta",
        "x is a whole number, and ζ is the Hurwitz zeta function",
    ),
}
_BENDING = Formula(
    r"\ln \xi_j = a + b j + W_j, \quad \sum\nolimits_j \xi_j 2^{-j - 1} = 1/\theta",
    "θ, the index that a Pareto fit finds, has the stated prior; b is normal, and W is a random walk; "
    f"with a chance of {STRAIGHT.chance} both vanish; "
    + "".join(
        f"with {kind.chance}, b has mean −{-kind.drift} and standard deviation {kind.drift_sd}, and W's steps "
        f"{kind.step_sd}; "
        for kind in (USUAL, ERRATIC)
    )
    + f"a pilot updates all of these; beyond the data no ξ passes {STEEPEST} times the last that is known",
)
_CREDIBILITY = Formula(
    r"\left(\frac{z}{t}\right)^2 \frac{\mathrm{E}[Y^2]}{\mathrm{E}[Y]^2}",
    "Y is what one large claim puts into the layer, t the relative margin and z the normal quantile; "
    "the first factor alone is the standard for the frequency",
)
_CRITERIA = {
    "certain": (
        "A risk that involves no unknown meets its limit when",
        Formula(r"R \le \varepsilon", "ε is the limit"),
    ),
    "mean": (
        "A limit holds on average when",
        Formula(r"\mathrm{E}_{\pi}[R] \le \varepsilon", "π is the design prior and ε the limit on the risk"),
    ),
    "quantile": (
        "A limit holds with the stated assurance when",
        Formula(
            r"P_{\pi}(R \le \varepsilon) \ge \delta",
            "π is the design prior, ε the limit on the risk and δ the assurance",
        ),
    ),
}
_NEEDED = "k is n times the design effect, rounded up, less any observations held; b is the chance of enough"
_INVITATIONS = Formula(
    r"P(B \ge k) \ge b",
    f"B is binomial, with N trials and a chance of the tail share times the response rate; {_NEEDED}",
)
_YEARS = Formula(r"P(W \le \lambda T) = b", f"W follows Gamma(k, 1); λ is the rate of tail events a year; {_NEEDED}")


def formulas(plan: Plan) -> Iterator[Item]:
    words = vocabulary(plan.design)
    if bends(plan.design):
        yield "In halving j = 0, 1, … of the tail's share, ln x rises by ξ for each unit of −ln P(X > x). The prior is"
        yield _BENDING
    elif plan.design.population.model in _LAWS:
        yield "The tail follows the law" if takes_the_law(plan.design) else "The law that is put to the test is"
        yield _law(plan.design.population, words)
    goals_of: dict[Formula, list[GoalPlan]] = {}
    for item in plan.goals:
        goals_of.setdefault(risk_formula(item.problem), []).append(item)
    for formula, items in goals_of.items():
        numbers = listing([str(item.place + 1) for item in items])
        noun = "goals" if len(items) > 1 else "goal"
        name = f"{noun} {numbers}" if len(plan.goals) > 1 else f"a study of n {words.item}s"
        goal = items[0].goal
        risk = "the chance of falling short" if goal.is_chance else f"the {measure(goal, words)}"
        yield f"The risk of {name} is {risk}{'' if items[0].problem.risk.analysis.is_exact else ', approximately'}:"
        yield formula
        yield from _departure(items[0].problem)
    if any(item.problem.inflation != 1 for item in plan.goals):
        yield f"Where {words.the_scale} is chosen from the data, n is first halved and rounded down."
    for kind in dict.fromkeys("certain" if item.problem.is_certain else item.goal.criterion for item in plan.goals):
        yield from _CRITERIA[kind]
    if any(item.solution.n and credibility_standard(item.problem) for item in plan.goals):
        yield "The classical standard for full credibility of the burning cost, in large claims, is"
        yield _CREDIBILITY
    if plan.collection:
        yield from _collecting(plan.collection)
    if plan.design.population.events_per_year and (dispersion := plan.design.population.dispersion) != 1:
        yield (
            f"With a variance factor of φ = {number(dispersion)}, the time that k events take, in the years as in the "
            "estimated rate, is taken as φ times a Gamma variable of shape k/φ."
        )


def _law(population: Population, words: Vocabulary) -> Formula:
    law = _LAWS["counts" if population.values == "counts" else population.model]
    names = f"θ is {words.the_index}{' less 1' if words.quotes_exponent else ''} and η {words.the_scale}"
    if population.values == "magnitudes":
        names = "X is 10 to the power of the magnitude, θ the b-value, and η the value of X where the tail starts"
    local = f"η/σ is {number(population.local_index, 4)}" if population.local_index else "σ is η/θ for planning"
    return Formula(law.latex, "; ".join(filter(None, [names, law.where, local * (population.family.HAS_LOCAL_INDEX)])))


def _collecting(collection: Collection) -> Iterator[Item]:
    how = collection.how
    if how.strata:
        yield (
            "Invitations are split among the strata at least cost, or among the fewest units if there are no costs. "
            "Unequal rates of sampling call for weights, and the split allows for their design effect."
        )
    elif collection.invitations is not None and how.states_survey:
        yield "The number of units to approach is the smallest N for which"
        yield _INVITATIONS
    if collection.years is not None:
        yield "The number of years T solves"
        yield _YEARS
    if how.rate_basis and (how.states_survey or how.events_per_year):
        yield f"That chance is averaged over the error of a rate estimated from {how.rate_basis:,} independent events."


def _departure(problem: Problem) -> Iterator[str]:
    """A referee who checks against the paper must learn where it is misprinted."""
    goal = problem.goal
    if not problem.risk.analysis.is_exact:
        return
    kind = (goal.target, goal.method, goal.loss, goal.scale_known)
    lead = "This differs from De Santis, Gubbiotti and Perone Pacifico (2024), who print"
    if kind == ("index", "exact", "length", True):
        yield f"{lead} a length that is smaller by the factor (n − 1)/n. Simulation confirms the formula above."
    if kind == ("quantile", "ml", "log-squared", False):
        yield f"{lead} L in place of 2L. Simulation confirms the formula above."
