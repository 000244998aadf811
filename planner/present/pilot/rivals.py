"""Pareto's rivals in words."""

import math
from bisect import bisect

from planner.analyses.rival_power import type_two_error
from planner.base.formatting import listing, percent, stated_percent
from planner.models.conditional_test import LEAST_VALUES
from planner.models.recorded_law import RecordedLaw
from planner.models.rivals import CutOff, Lognormal
from planner.pilot.rivals import LEVEL, Rivals
from planner.present.pilot.evidence import shown_p
from planner.present.pilot.kept import RIVAL_LAWS
from planner.present.pilot.labels import the_index
from planner.present.vocabulary import Vocabulary

_POWER = 0.8
_TOPS = (0.5, 0.2, 0.1, 0.01, 1e-3, 1e-4, 1e-6)
_CUTOFFS = (3.0, 10.0, 30.0, 100.0, 300.0, 1e3, 1e4, 1e5, 1e6)


def rival_sentences(rivals: Rivals, is_clear: bool, words: Vocabulary, scale: float) -> list[str]:
    """`is_clear` says that the best of them is worth a warning."""
    lognormal, cut_off = rivals.lognormal, rivals.cut_off
    if (bound := rivals.bound) is not None:
        return [
            f"The values stop sooner than a Pareto tail would ({shown_p(bound.p_value)}). If you know a bound that "
            "none can pass, fit the bounded law with it."
        ]
    if rivals.best and not is_clear:
        evidence = shown_p(rivals.best_p_value)
        return [f"{RIVAL_LAWS[rivals.best]} fits a little better ({evidence}), which may be chance."]
    if rivals.best == "lognormal":
        which = f", the top {percent(lognormal.top, 2)} of one," if lognormal.top and lognormal.top > 1e-6 else ""
        first = f"A lognormal tail{which} fits clearly better ({shown_p(lognormal.p_value)})"
        return [
            f"{first}, so {the_index(words)} may rise with {words.the_scale}.",
            *_also("A cut-off", cut_off.fits_better),
        ]
    if rivals.best == "cut-off":
        where = f" near {_cut_at(cut_off.cutoff, scale, words)}" if cut_off.cutoff else ""
        first = f"A tail with an exponential cut-off{where} fits clearly better ({shown_p(cut_off.p_value)})"
        return [f"{first}, so Pareto overstates the largest values.", *_also("A lognormal", lognormal.fits_better)]
    return [
        f"Neither a lognormal tail ({shown_p(lognormal.p_value)}) nor an exponential cut-off "
        f"({shown_p(cut_off.p_value)}) fits clearly better.",
    ]


def rival_p_values(rivals: Rivals) -> str:
    named = {"lognormal": rivals.lognormal, "cut-off": rivals.cut_off}
    return "Against " + "; against ".join(f"a {name}, {shown_p(rival.p_value)}" for name, rival in named.items()) + "."


def _cut_at(multiple: float, scale: float, words: Vocabulary) -> str:
    if words.index == "b-value":
        return f"magnitude {scale + math.log10(multiple):.1f}"
    return words.show_amount(float(f"{multiple * scale:.2g}"))


def detectable_rivals(n: int, index: float, law: RecordedLaw) -> tuple[float | None, float | None]:
    """The smallest round top share, and the largest round cut-off, that so many values would probably show."""
    if n <= LEAST_VALUES:
        return None, None

    def shows(rival: Lognormal | CutOff) -> bool:
        return 1 - type_two_error(rival, index, n, LEVEL).item() >= _POWER

    tops = _TOPS[: bisect(_TOPS, False, key=lambda top: not shows(Lognormal(top, recorded=law)))]
    cutoffs = _CUTOFFS[: bisect(_CUTOFFS, False, key=lambda cutoff: not shows(CutOff(cutoff, True, recorded=law)))]
    return min(tops, default=None), max(cutoffs, default=None)


def power_sentence(rivals: Rivals, words: Vocabulary, scale: float) -> str:
    """What "consistent with a Pareto tail" is worth at this size."""
    top, cutoff = detectable_rivals(rivals.n, rivals.index, rivals.law)
    if top is None and cutoff is None:
        return "So few values could not rule out either."
    kinds = (["a strongly curved lognormal"] if top else []) + (["an early cut-off"] if cutoff else [])
    cases = [f"the tail were the top {stated_percent(top)} or more of a lognormal"] if top else []
    cases += [f"it were cut off below {_cut_at(cutoff, scale, words)}"] if cutoff else []
    return (
        f"This many values can rule out {listing(kinds)}, but no rival that lies closer to Pareto. "
        f"The test had an {stated_percent(_POWER)} chance to notice if {listing(cases, 'or if')}."
    )


def _also(rival: str, fits_better: bool) -> list[str]:
    return [f"{rival} also beats Pareto."] if fits_better else []
