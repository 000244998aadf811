"""What the report cites: the paper behind the method, and those of its sources that bear on this study."""

from planner.base.version import VERSION
from planner.plan.plan import Plan
from planner.report.model import Reference

SOFTWARE = f"Pareto Planner {VERSION}"
_METHOD_DOI = "10.4236/ojs.2024.146032"
METHOD_CITATION = f"De Santis, Gubbiotti and Perone Pacifico (2024, doi:{_METHOD_DOI})"

_METHOD = Reference(
    "De Santis, F., Gubbiotti, S. and Perone Pacifico, M. (2024). Distributions of risk functions for the Pareto "
    "model.",
    f"https://doi.org/{_METHOD_DOI}",
)
_MODEL = Reference(
    "Kleiber, C. and Kotz, S. (2003). Statistical Size Distributions in Economics and Actuarial Sciences. Wiley.",
    "https://doi.org/10.1002/0471457175",
)
_POWER = Reference(
    "De Santis, F. and Gubbiotti, S. (2024). On the distribution of the power function for the scale parameter of "
    "exponential families. Statistics in Medicine, 43, 1973–1992.",
    "https://doi.org/10.1002/sim.10043",
)


def has_random_power(plan: Plan) -> bool:
    return any(item.goal.loss == "type-ii" and not item.problem.law.is_fixed for item in plan.goals)


def references(plan: Plan) -> list[Reference]:
    return [*([_POWER] if has_random_power(plan) else []), _METHOD, _MODEL]
