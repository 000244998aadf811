"""Pareto's rivals in words."""

import math
from bisect import bisect

from planner.analyses.hypotheses.rival_power import type_two_error
from planner.base.formatting import listing, percent, stated_percent
from planner.models.rivals.conditional_test import LEAST_VALUES
from planner.models.rivals.laws import CutOff, Lognormal
from planner.models.rivals.recorded_law import RecordedLaw
from planner.pilot.inference.rivals import Rivals
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW
from planner.present.pilot.labels import the_index
from planner.present.vocabulary import Vocabulary

_POWER = 0.8
_TOPS = (0.5, 0.2, 0.1, 0.01, 1e-3, 1e-4, 1e-6)
_CUTOFFS = (3.0, 10.0, 30.0, 100.0, 300.0, 1e3, 1e4, 1e5, 1e6)


def rival_sentence(rivals: Rivals, words: Vocabulary, scale: float) -> str:
    """What the best of them is, and what follows. Empty if none fits better."""
    top, cutoff = rivals.lognormal.top, rivals.cut_off.cutoff
    if rivals.bound is not None:
        return (
            "The values stop sooner than a Pareto tail would. If you know a bound that none can pass, fit the bounded "
            "law with it."
        )
    if rivals.best == "lognormal":
        which = f"the top {percent(top, 2)} of a lognormal" if top and top > 1e-6 else "a lognormal"
        return f"The best rival is {which}, so {the_index(words)} may rise with {words.the_scale}."
    where = f" near {_cut_at(cutoff, scale, words)}" if cutoff else ""
    return rivals.best and f"The best rival has a cut-off{where}, so Pareto may overstate the largest values."


def _cut_at(multiple: float, scale: float, words: Vocabulary) -> str:
    if words.index == "b-value":
        return f"magnitude {scale + math.log10(multiple):.1f}"
    return words.show_amount(float(f"{multiple * scale:.2g}"))


def detectable_rivals(n: int, index: float, law: RecordedLaw) -> tuple[float | None, float | None]:
    """The smallest round top share, and the largest round cut-off, that so many values would probably show."""
    if n <= LEAST_VALUES:
        return None, None

    def shows(rival: Lognormal | CutOff) -> bool:
        return 1 - type_two_error(rival, index, n, DOUBTFUL_BELOW).item() >= _POWER

    tops = _TOPS[: bisect(_TOPS, False, key=lambda top: not shows(Lognormal(top, recorded=law)))]
    cutoffs = _CUTOFFS[: bisect(_CUTOFFS, False, key=lambda cutoff: not shows(CutOff(cutoff, True, recorded=law)))]
    return min(tops, default=None), max(cutoffs, default=None)


def power_sentence(rivals: Rivals, words: Vocabulary, scale: float) -> str:
    """What "consistent with a Pareto tail" is worth at this size."""
    top, cutoff = detectable_rivals(rivals.n, rivals.index, rivals.law)
    if top is None and cutoff is None:
        return "So few values could rule out neither a lognormal nor a cut-off."
    kinds = (["a strongly curved lognormal"] if top else []) + (["an early cut-off"] if cutoff else [])
    cases = [f"the tail were the top {stated_percent(top)} or more of a lognormal"] if top else []
    cases += [f"it were cut off below {_cut_at(cutoff, scale, words)}"] if cutoff else []
    return (
        f"This many values can rule out {listing(kinds)}, but no rival that lies closer to Pareto. "
        f"The test had an {stated_percent(_POWER)} chance to notice if {listing(cases, 'or if')}."
    )
