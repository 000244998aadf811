"""Each risk's formula, in LaTeX with a legend, for the report."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any

from planner.analyses.analysis import Analysis
from planner.analyses.exact_index import ExactIndex, ExactIndexInterval
from planner.analyses.exact_plug_in import ExactPlugIn
from planner.analyses.hypotheses.change_test import ChangeTest
from planner.analyses.hypotheses.one_group import ChiSquaredTest
from planner.analyses.hypotheses.rival_test import ConditionalRivalTest
from planner.analyses.hypotheses.two_groups import FTest
from planner.analyses.sample_quantile import SampleQuantile
from planner.analyses.scale import ScaleEstimator, ScaleInterval
from planner.analyses.simulated.top_fit import TopFit
from planner.base.formatting import listing
from planner.goals.goal import Goal
from planner.risk.problem import Problem
from planner.targets.gini import Gini
from planner.targets.index import Index
from planner.targets.layer import Layer
from planner.targets.quantile import Quantile
from planner.targets.shortfall import Shortfall
from planner.targets.target import Target
from planner.targets.top_share import TopShare

# By whether the scale is known.
_PIVOT = {
    True: "S = Σ ln(x/η), and G = θS follows Gamma(m, 1) with m = n",
    False: "S = Σ ln(x/min x), and G = θS follows Gamma(m, 1) with m = n − 1",
}
_LEVEL = "L = −ln(1 − p) for the level p within the tail"
_NO_MEAN = "an estimated index of at most 1 gives 1"
_BLEND = "a and b are the benchmark's shape and rate"
_SOURCES = {"events_per_year": "rate", "tail_share": "tail share", "mean_below": "mean below the scale"}


@dataclass(frozen=True)
class Formula:
    latex: str
    where: str  # explains the symbols, in plain text


def risk_formula(problem: Problem) -> Formula:
    return analysis_formula(problem.risk.analysis, problem.goal)


def _legend(*parts: str) -> str:
    return "; ".join(filter(None, parts))


def _judged(goal: Goal, estimate: str, truth: str) -> tuple[str, str]:
    """The expected loss of an estimate, and its legend."""
    if goal.loss == "squared":
        return rf"\mathrm{{E}}[({estimate} - {truth})^2]", ""
    if goal.loss == "log-squared":
        return rf"\mathrm{{E}}[(\ln {estimate} - \ln {truth})^2]", ""
    if goal.margin is not None:
        return rf"P(|{estimate} - {truth}| > t)", "t is the margin"
    return rf"P\left(\left|\frac{{{estimate}}}{{{truth}}} - 1\right| > t\right)", "t is the tolerance"


def _pareto_value(target: Target) -> Formula | None:
    """The target as a function of θ under Pareto's law."""
    match target:
        case Index():
            return Formula(r"\theta", "")
        case Quantile():
            return Formula(r"\eta e^{L/\theta}", _LEVEL)
        case Shortfall():
            where = f"{_LEVEL}; g is infinite at an index of at most 1"
            return Formula(r"\frac{\eta \theta e^{L/\theta}}{\theta - 1}", where)
        case Gini():
            return Formula(r"\frac{1}{2 \theta - 1}", _NO_MEAN)
        case TopShare(meaning="tail"):
            return Formula(r"q^{1 - 1/\theta}", f"q is the top group; {_NO_MEAN}")
        case TopShare():
            where = f"q is the top group, s the tail share, and μ the mean below the scale over the scale; {_NO_MEAN}"
            return Formula(r"\frac{s (q/s)^{1 - 1/\theta}}{s + (1 - s) \mu (1 - 1/\theta)}", where)
        case Layer():
            latex = r"\lambda \eta^\theta \frac{A^{1 - \theta} - (A + C)^{1 - \theta}}{\theta - 1}"
            return Formula(latex, "λ is the yearly rate of claims above η, A the attachment and C the cover")
    return None


@singledispatch
def analysis_formula(analysis: Analysis[Any], goal: Goal) -> Formula:
    """Without a formula of its own, a risk is defined by its loss, and found from the estimates' sampling laws."""
    fit = "the fit's sampling law is taken from the model's Fisher information, with its bias"
    if isinstance(analysis, ChangeTest):
        error = r"\sqrt{s_1^2 + s_2^2 - 2 \rho c\, s_1 s_2}"
        where = "d is the change, z the critical value, s₁ and s₂ the waves' simulated standard errors"
        panel = "ρ the correlation between waves, and c the units in both over the geometric mean of their sizes"
        return Formula(rf"R = \Phi\left(z - \frac{{d}}{{{error}}}\right)", f"the power is 1 − R; {where}, {panel}")
    if goal.is_test:
        return Formula(r"R = P(\text{the test does not reject})", f"the power is 1 − R; {fit}")
    if "confidence" in goal.loss_keys():
        length = r"\frac{2 z}{\sqrt{n I(T)}}"
        risk = rf"\mathrm{{E}}\left[{length}\right]" if goal.loss == "length" else rf"P\left({length} > w\right)"
        longest = "w is the longest length" if goal.loss == "too-long" else ""
        where = "T is the estimated index, I one value's Fisher information, and z the normal quantile"
        return Formula(rf"R(\theta, n) = {risk}", _legend(where, longest, fit))
    risk, width = _judged(goal, "T", r"g(\theta)")
    is_pareto = analysis.population.family.IS_STRICT and analysis.population.values != "counts"
    value = _pareto_value(analysis.target) if is_pareto else None
    estimated = ["fitted law", *(f"estimated {_SOURCES[key]}" for key in analysis.estimated_facts)]
    where = _legend(
        width,
        value.where if value else "g is the target under the true law",
        f"T is the same function of the {listing(estimated)}",
        "the truth is the value that the finite population happens to have" if analysis.simulated_draws else "",
        _PIVOT[goal.scale_known] if analysis.population.is_plain_pareto else fit,
        "collection stops at the n-th tail value" if analysis.estimated_facts else "",
    )
    return Formula(rf"R(\theta, n) = {risk}" + (rf", \quad g(\theta) = {value.latex}" if value else ""), where)


@analysis_formula.register
def _(analysis: TopFit, goal: Goal) -> Formula:
    risk, width = _judged(goal, "T", "g")
    facts = listing([_SOURCES[key] for key in analysis.estimated_facts])
    where = _legend(
        width,
        "g is the target in a population F drawn from the prior",
        "T is the same figure of the sample, whose largest k values are replaced by a Pareto law above the next, "
        "with Hill's estimate of its index",
        facts and f"the study estimates the {facts} too",
        "the truth is the value that the finite population happens to have" if analysis.census_size else "",
        "R is simulated, with a fixed seed",
    )
    return Formula(f"R(F, n) = {risk}", where)


@analysis_formula.register
def _(analysis: ExactIndex, goal: Goal) -> Formula:
    pivot = _PIVOT[goal.scale_known]
    if goal.method == "bayes":
        risk, width = _judged(goal, "T", r"\theta")
        return Formula(rf"R(\theta, n) = {risk}, \quad T = \frac{{a + m}}{{b + S}}", _legend(width, pivot, _BLEND))
    where = f"{pivot}; the estimate is c/S with c = {({'ml': 'n', 'unbiased': 'm − 1'}).get(goal.method, 'm − 2')}"
    if goal.has_margin:
        latex = r"R(\theta, n) = P\left(G < \frac{c}{1 + t}\right) + P\left(G > \frac{c}{1 - t}\right)"
        return Formula(latex, f"{where}; t is the {'tolerance' if goal.margin is None else 'margin over θ'}")
    return Formula(r"R(\theta, n) = \left[\frac{c^2}{(m - 1)(m - 2)} - \frac{2c}{m - 1} + 1\right] \theta^2", where)


@analysis_formula.register
def _(analysis: ExactIndexInterval, goal: Goal) -> Formula:
    exact = "d is the gap between the two equal-tail quantiles of G"
    where = _legend(
        _PIVOT[goal.scale_known], exact if goal.method == "exact" else "d = 2z√n, with z the normal quantile"
    )
    if goal.loss == "length":
        return Formula(r"R(\theta, n) = \frac{d}{m - 1} \theta", where)
    return Formula(r"R(\theta, n) = P\left(G < \frac{d \theta}{w}\right)", f"{where}; w is the longest length")


@analysis_formula.register
def _(analysis: ScaleEstimator, goal: Goal) -> Formula:
    if goal.has_margin:
        width = "tolerance" if goal.margin is None else "margin over η"
        return Formula(r"R(\eta, n) = (1 + t)^{-n \theta}", f"θ is the known index, and t the {width}")
    moments, minimum = r"\frac{\eta^2}{n \theta (\theta - 2)}", r"\frac{2}{(n \theta - 1)(n \theta - 2)} \eta^2"
    return Formula(rf"R(\eta, n) = {moments if analysis.by_moments else minimum}", "θ is the known index")


@analysis_formula.register
def _(analysis: ScaleInterval, goal: Goal) -> Formula:
    if analysis.by_moments:
        latex = r"R(\eta, n) = \frac{2 z}{\sqrt{n \theta (\theta - 2)}} \eta"
        return Formula(latex, "θ is the known index, and z the normal quantile")
    latex = r"R(\eta, n) = \frac{n \theta (1 - \gamma^{1/(n \theta)})}{n \theta - 1} \eta"
    return Formula(latex, "θ is the known index, and 1 − γ the confidence")


@analysis_formula.register
def _(analysis: ExactPlugIn, goal: Goal) -> Formula:
    if goal.loss == "log-squared":
        right = r"\frac{L^2}{n \theta^2}" if goal.scale_known else r"\frac{2 - 2 L + n L^2}{n^2 \theta^2}"
        return Formula(rf"R(\theta, n) = {right}", _LEVEL)
    value = _pareto_value(analysis.target)
    by_minimum = analysis.target.UNIT == "amount" and not goal.scale_known
    index = r"(a + m)/(b + S)" if goal.method == "bayes" else r"n \theta / G"
    risk, width = _judged(goal, f"g({index})" + (r" e^{E/(n \theta)}" if by_minimum else ""), r"g(\theta)")
    where = _legend(
        width,
        value.where if value else "g is the target",
        _PIVOT[goal.scale_known],
        _BLEND if goal.method == "bayes" else "",
        "E follows Exp(1)" if by_minimum else "",
    )
    return Formula(rf"R(\theta, n) = {risk}" + (rf", \quad g(\theta) = {value.latex}" if value else ""), where)


@analysis_formula.register
def _(analysis: SampleQuantile, goal: Goal) -> Formula:
    if goal.loss == "log-squared" and goal.method == "order-statistic" and analysis.is_exact:
        top = r"\psi_1(j) - \psi_1(n + 1) + (\psi(n + 1) - \psi(j) - L)^2"
        where = f"{_LEVEL}; j = n − ⌈np⌉ + 1; ψ and ψ₁ are the digamma and trigamma functions"
        return Formula(rf"R(\theta, n) = \frac{{{top}}}{{\theta^2}}", where)
    lift = r" + \ln\left(1 - g + g e^{E/((n - r) \theta)}\right)" if goal.method == "sample" else ""
    rank = "r + g = (n − 1)p + 1 with 0 ≤ g < 1; E follows Exp(1)" if lift else "r = ⌈np⌉"
    risk, width = (r"\mathrm{E}[D^2]", "") if not goal.has_margin else ("P(|e^D - 1| > t)", "t is the tolerance")
    where = _legend(
        width if goal.margin is None else "t is the margin over the true quantile",
        _LEVEL,
        f"Z is the r-th smallest of n standard exponentials; {rank}",
        "n and p count all units seen, in the tail or not" if analysis.estimated_facts else "",
        "" if analysis.population.is_plain_pareto else "θ is the slope of the log survival at the quantile",
    )
    return Formula(rf"R(\theta, n) = {risk}, \quad D = \frac{{Z - L}}{{\theta}}{lift}", where)


def _acceptance(alternative: str, statistic: str) -> str:
    return {
        "less": rf"P\left({statistic} \le c_{{1 - \alpha}}\right)",
        "greater": rf"P\left({statistic} \ge c_{{\alpha}}\right)",
        "two-sided": rf"P\left(c_{{\alpha/2}} \le {statistic} \le c_{{1 - \alpha/2}}\right)",
        "equivalent": rf"1 - P\left(\frac{{c_{{1 - \alpha}}}}{{w}} < {statistic} < w c_{{\alpha}}\right)",
    }[alternative]


@analysis_formula.register
def _(analysis: ChiSquaredTest, goal: Goal) -> Formula:
    kept = _acceptance(analysis.target.alternative, r"\frac{\theta_0 G}{\theta}")
    where = f"the power is 1 − R; θ₀ is the null value; {_PIVOT[goal.scale_known]}; c is a quantile of G"
    return Formula(rf"R(\theta, n) = {kept}", where)


@analysis_formula.register
def _(analysis: FTest, goal: Goal) -> Formula:
    kept = _acceptance(analysis.target.alternative, r"\frac{F}{\rho}")
    where = _legend(
        "the power is 1 − R; ρ = θ₁/θ₂",
        f"F follows F(2m₁, 2m₂), where each m is its group's size{'' if goal.scale_known else ' less 1'}",
        "c is a quantile of F",
        "w is the factor within which the indices count as equivalent" if analysis.target.is_equivalence else "",
    )
    return Formula(rf"R(\rho, n) = {kept}", where)


@analysis_formula.register
def _(analysis: ConditionalRivalTest, goal: Goal) -> Formula:
    term = "y_i^2" if analysis.target.rival == "lognormal" else "e^{y_i}"
    where = _legend(
        "the power is 1 − R",
        f"y = ln(x/{'η' if goal.scale_known else 'min x'}), where x follows the rival, and S = Σy",
        "c(S) is a quantile of the same sum under Pareto's law, given S",
        "both chances are by Skovgaard's double saddlepoint approximation",
    )
    return Formula(rf"R(\theta, n) = P\left(\sum_i {term} \ge c_{{\alpha}}(S)\right)", where)
