"""A prior as a picture and in words."""

from contextlib import suppress
from typing import Any

import numpy as np

from planner.base.arrays import floats
from planner.base.errors import InputError
from planner.base.figure import NEUTRAL, Axis, Band, Figure, Line, Mark, round_end
from planner.base.formatting import listing, number, percent
from planner.base.tabular import Cell, ResultTable
from planner.present.vocabulary import GENERAL, Vocabulary, heading_word
from planner.priors.law import Law
from planner.priors.mixture import Mixture
from planner.priors.prior import Prior, tidy
from planner.study.design import PARAMETERS

LEVELS = (0.05, 0.5, 0.95)


def parameter_name(parameter: str, words: Vocabulary) -> str:
    """The name of what a prior is about, without an article."""
    if words.is_technical:
        return PARAMETERS[parameter]
    if parameter == "ratio":
        return "ratio (α₁−1)/(α₂−1)" if words.quotes_exponent else f"ratio of the {words.indices}"
    return words.parameter(parameter)


def with_the(name: str) -> str:
    return name if name in ("alpha", "x_min") else f"the {name}"


def _experts_left(pool: Mixture) -> list[str]:
    """The names that go with the law's parts. A cut-off may rule an expert out altogether."""
    named = zip(pool.names(), pool.parts, strict=True)
    return [name for name, part in named if pool.above is None or part.law.cdf(pool.above) < 1 - 1e-12]


def prior_figure(prior: Prior, parameter: str, words: Vocabulary = GENERAL) -> Figure:
    law, name = prior.law, parameter_name(parameter, words)
    low = min(part.quantile(0.002) for _, part in law.parts)
    high = max(max(min(part.quantile(0.998), 3 * part.quantile(0.9)) for _, part in law.parts), 1e-100)
    margin = 0.08 * (high - low or 5 * high)
    edges = np.linspace(max(low - margin, 0), high + margin, 161)
    x = (edges[:-1] + edges[1:]) / 2
    spread = [
        weight * np.diff(part.cdf(edges)) / (edges[1] - edges[0]) * (not part.is_fixed) for weight, part in law.parts
    ]
    pooled = floats(sum(spread))
    top = float(pooled.max()) or 1.0
    names = _experts_left(prior) if isinstance(prior, Mixture) else [""]
    pool = len(names) > 1
    central = (x >= law.quantile(LEVELS[0])) & (x <= law.quantile(LEVELS[-1]))
    marks: list[Mark] = []
    x = words.quoted(x, parameter)
    if pooled.any():
        marks += [Band(x[central], 0 * x[central], pooled[central]), Line(x, pooled, "Pool" if pool else "")]
    for colour, ((_, part), density, label) in enumerate(zip(law.parts, spread, names, strict=True), int(pool)):
        if part.is_fixed:
            marks.append(Line(np.full(2, words.quoted(part.mean, parameter)), floats([0, top]), label, colour))
        elif pool:
            marks.append(Line(x, density, label, colour, "dashed"))
    if pooled.any() and not pool:
        median = words.quoted(law.quantile(0.5), parameter)
        marks.append(Line(np.full(2, median), floats([0, np.interp(median, x, pooled)]), "", NEUTRAL, "dotted"))
    parts = " Dashed curves are the experts' densities times their weights." if pool else ""
    return Figure(
        f"Prior for {with_the(name)}" if parameter != "ratio" else "Prior for the ratio",
        Axis(heading_word(name), words.quoted(float(edges[0]), parameter), words.quoted(float(edges[-1]), parameter)),
        Axis("Density" if pooled.any() else "Probability", 0.0, round_end(1.04 * top)),
        tuple(marks),
        f"The design prior for {with_the(name)}.{' The central 90% is shaded.' if pooled.any() else ''}{parts}",
    )


def implications(prior: Prior, parameter: str, words: Vocabulary = GENERAL) -> ResultTable:
    """The prior's 5%, 50% and 95% points; for the index, also in the other terms that people think in."""
    law = prior.law
    rows: list[tuple[Cell, ...]] = []
    named = {
        "exponent" if words.quotes_exponent and parameter == "index" else "index": heading_word(
            words.parameter(parameter)
        )
    }
    if parameter == "index":
        whole = "" if prior.meaning == "population" else " of the tail"
        others = {"gini": "Gini index of the tail", "top-share": f"Top {percent(prior.top)}{whole} hold"}
        others = {"exponent": "Exponent", **({} if words.is_technical else {"xi": "Shape ξ"}), **others} | named
        named |= {name: label for name, label in others.items() if name in words.terms}
    points = [law.quantile(level) for level in LEVELS]
    for name, label in named.items():
        terms = prior.in_terms(name)
        rows.append((label, *(terms.show(value) for value in sorted(terms.from_index(point) for point in points))))
    return ResultTable("What the prior implies", ("", *(percent(level) for level in LEVELS)), tuple(rows))


def heavy_tail_chances(law: Law) -> str:
    no_variance, no_mean = (percent(float(law.cdf(bound)), 2) for bound in (2.0, 1.0))
    return f"Chance of an infinite variance: {no_variance}; of an infinite mean: {no_mean}."


def belief_sentence(prior: Prior, parameter: str, words: Vocabulary, expects: str) -> str:
    """A prior's middle and its central 90%, in the field's words."""
    low, middle, high = (number(words.quoted(prior.law.quantile(level), parameter)) for level in LEVELS)
    spread = "" if low == high else f" (likely {low} to {high})"
    return f"{expects} {with_the(parameter_name(parameter, words))} to be about {middle}{spread}."


def describe_prior(prior: Prior, parameter: str, words: Vocabulary = GENERAL) -> str:
    """A full sentence, for the report and the CLI. The law is that of the index, which an exponent exceeds by 1."""
    law, name = (
        prior.law,
        parameter_name(parameter, words) + (" less 1" if words.quotes_exponent and parameter == "index" else ""),
    )
    if law.is_fixed:
        origin = _origin(prior, ", from ") if prior.terms != "index" else ""
        return f"{heading_word(with_the(name))} is taken to be {number(law.mean, 6)}{origin}."
    interval = f"90% of its mass lies between {number(law.quantile(0.05))} and {number(law.quantile(0.95))}"
    if isinstance(prior, Mixture):
        pairs = zip(_experts_left(prior), law.parts, strict=True)
        experts = listing([f"{who} ({percent(weight)}, {part.describe()})" for who, (weight, part) in pairs])
        return f"The design prior for {with_the(name)} pools the opinions of {experts}; {interval}."
    origin = "" if prior.way in ("parameters", "range") and prior.terms == "index" else _origin(prior, ", set from ")
    restates = prior.way == "interval" and prior.terms == "index" and prior.value_at(("probability",)) == 0.9
    return f"The design prior for {with_the(name)} is {law.describe()}{origin}{'' if restates else f'; {interval}'}."


def _origin(prior: Prior, lead: str) -> str:
    about = "" if prior.terms == "index" else f" for {prior.quantity.range.label}"
    return f"{lead}{prior.belief()}{about}"


def index_terms(words: Vocabulary) -> str:
    return "exponent" if words.quotes_exponent else "index"


def in_field_terms(prior: Prior, words: Vocabulary) -> Prior:
    """The same belief, as an exponent where the field speaks of exponents, and as an index where it does not."""
    wanted = index_terms(words)
    if words.is_technical or isinstance(prior, Mixture) or {prior.terms, wanted} != {"index", "exponent"}:
        return prior
    with suppress(InputError):  # an index of exactly 0 has no exponent that can be typed
        if wanted not in prior.WAYS[prior.way].terms:
            return prior.restated(terms=wanted)
        keys = set(prior.IN_TERMS) & set(prior.WAYS[prior.way].keys)
        shift = 1 if wanted == "exponent" else -1
        return prior.changed(terms=wanted, **{key: _shifted(getattr(prior, key), shift) for key in keys})
    return prior


def _shifted(value: Any, shift: int) -> Any:
    if isinstance(value, tuple):
        return [(level, tidy(amount + shift)) for level, amount in value]
    return tidy(value + shift)
