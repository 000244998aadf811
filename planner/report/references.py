"""What the report cites: the paper behind the method, and the source of each part that this study uses."""

from collections.abc import Iterator

from planner.base.version import VERSION
from planner.plan.credibility import credibility_standard
from planner.plan.plan import GoalPlan, Plan
from planner.report.model import Reference
from planner.targets.rival import RivalHypothesis

SOFTWARE = f"Pareto Planner {VERSION}"
_METHOD_DOI = "10.4236/ojs.2024.146032"
METHOD_CITATION = f"De Santis, Gubbiotti and Perone Pacifico (2024, doi:{_METHOD_DOI})"


def _work(text: str, doi: str = "") -> Reference:
    return Reference(text, doi and f"https://doi.org/{doi}")


_METHOD = _work(
    "De Santis, F., Gubbiotti, S. and Perone Pacifico, M. (2024). Distributions of risk functions for the Pareto "
    "model. Open Journal of Statistics, 14(6).",
    _METHOD_DOI,
)
_PARETO = _work(
    "Kleiber, C. and Kotz, S. (2003). Statistical Size Distributions in Economics and Actuarial Sciences. Wiley.",
    "10.1002/0471457175",
)
_GENERALIZED = _work(
    "Davison, A. C. and Smith, R. L. (1990). Models for exceedances over high thresholds. Journal of the Royal "
    "Statistical Society, Series B, 52(3), 393–425.",
    "10.1111/j.2517-6161.1990.tb01796.x",
)
_BOUNDED = _work(
    "Aban, I. B., Meerschaert, M. M. and Panorska, A. K. (2006). Parameter estimation for the truncated Pareto "
    "distribution. Journal of the American Statistical Association, 101(473), 270–277.",
    "10.1198/016214505000000411",
)
_POWER_LAWS = _work(
    "Clauset, A., Shalizi, C. R. and Newman, M. E. J. (2009). Power-law distributions in empirical data. SIAM "
    "Review, 51(4), 661–703.",
    "10.1137/070710111",
)
_POWER = _work(
    "De Santis, F. and Gubbiotti, S. (2024). On the distribution of the power function for the scale parameter of "
    "exponential families. Statistics in Medicine, 43, 1973–1992.",
    "10.1002/sim.10043",
)
_SADDLEPOINT = _work(
    "Skovgaard, I. M. (1987). Saddlepoint expansions for conditional distributions. Journal of Applied Probability, "
    "24(4), 875–887."
)
_TESTS = _work(
    "Lehmann, E. L. and Romano, J. P. (2005). Testing Statistical Hypotheses, 3rd edition. Springer.",
    "10.1007/0-387-27605-X",
)
_LOGNORMAL_TEST = _work(
    "Malevergne, Y., Pisarenko, V. and Sornette, D. (2011). Testing the Pareto against the lognormal distributions "
    "with the uniformly most powerful unbiased test applied to the distribution of cities. Physical Review E, 83(3), "
    "036111.",
    "10.1103/PhysRevE.83.036111",
)
_EQUIVALENCE = _work(
    "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power approach for assessing "
    "the equivalence of average bioavailability. Journal of Pharmacokinetics and Biopharmaceutics, 15(6), 657–680.",
    "10.1007/BF01068419",
)
_CREDIBILITY = _work(
    "Mowbray, A. H. (1914). How extensive a payroll exposure is necessary to give a dependable pure premium? "
    "Proceedings of the Casualty Actuarial Society, 1, 24–30."
)
_HILL = _work(
    "Hill, B. M. (1975). A simple general approach to inference about the tail of a distribution. "
    "The Annals of Statistics, 3(5), 1163–1174."
)
_WEISSMAN = _work(
    "Weissman, I. (1978). Estimation of parameters and large quantiles based on the k largest observations. "
    "Journal of the American Statistical Association, 73(364), 812–815."
)
_DESIGN_EFFECT = _work("Kish, L. (1965). Survey Sampling. Wiley.")


def references(plan: Plan) -> Iterator[str | Reference]:
    """A paragraph that says what each work is cited for, and then the works."""
    used = list(_sources(plan))
    yield " ".join(sentence for sentence, _ in used)
    yield from sorted({work for _, work in used}, key=lambda work: work.text)


def sources_of_test(item: GoalPlan) -> Iterator[tuple[str, Reference]]:
    target = item.goal.as_target
    if target.equivalence_factor:
        yield "Equivalence is shown by two one-sided tests (Schuirmann, 1987).", _EQUIVALENCE
    elif isinstance(target, RivalHypothesis) and target.rival == "lognormal":
        yield "The lognormal test is that of Malevergne, Pisarenko and Sornette (2011).", _LOGNORMAL_TEST
    elif item.goal.is_test:
        yield "For the test, see Lehmann and Romano (2005).", _TESTS
    if not target.ASSUMES_THE_LAW:
        yield "Its p-value and power use the approximation of Skovgaard (1987).", _SADDLEPOINT


def _sources(plan: Plan) -> Iterator[tuple[str, Reference]]:
    design, population, pilot = plan.design, plan.design.population, plan.design.pilot
    yield "Judging a size by its risk over a prior follows De Santis, Gubbiotti and Perone Pacifico (2024).", _METHOD
    if population.family.HAS_LOCAL_INDEX:
        yield "For the generalized Pareto tail, see Davison and Smith (1990).", _GENERALIZED
    elif population.family.IS_BOUNDED:
        yield "For the bounded tail, see Aban, Meerschaert and Panorska (2006).", _BOUNDED
    elif population.values == "counts":
        yield "For the discrete power law, see Clauset, Shalizi and Newman (2009).", _POWER_LAWS
    elif population.family.IS_STRICT:
        yield "For the Pareto law, see Kleiber and Kotz (2003).", _PARETO
    if any(item.fit_top_at(plan.size) for item in plan.goals):
        yield "The largest values are fitted as by Hill (1975).", _HILL
        yield "The tail beyond them follows Weissman (1978).", _WEISSMAN
    if pilot and pilot.family.IS_STRICT and (pilot.p_value is not None or pilot.scale_rule == "auto"):
        yield "The fit to the data follows Clauset, Shalizi and Newman (2009).", _POWER_LAWS
    if any(item.goal.is_test and not item.problem.is_certain for item in plan.goals):
        yield "Under a prior the power is itself a random quantity (De Santis and Gubbiotti, 2024).", _POWER
    yield from dict.fromkeys(source for item in plan.goals for source in sources_of_test(item))
    if any(item.solution.n and credibility_standard(item.problem) for item in plan.goals):
        yield "The standard for full credibility goes back to Mowbray (1914).", _CREDIBILITY
    if design.design_effect != 1 or (plan.collection and plan.collection.how.strata):
        yield "For the design effect, see Kish (1965).", _DESIGN_EFFECT
