"""The words for each kind of finding about a pilot, and for its mend."""

from collections.abc import Callable

from planner.base.formatting import capitalised, count, number, percent, stated, stated_percent
from planner.pilot.findings import Finding
from planner.pilot.intervals import Interval
from planner.present.pilot.evidence import fit_sentence
from planner.present.pilot.kept import LAWS, RIVAL_LAWS
from planner.present.pilot.labels import the_index
from planner.present.vocabulary import GENERAL, Vocabulary

IN_VERDICT = ("misfit", "rival", "not-heavy")  # the kinds that `sentences.verdict` also states
_MENDS = {
    "counts": "Fit them as rounded amounts",
    "rounded": "Fit them as counts",
    "pile": "They are exact",
    "gap": "Start at the smallest value",
    "scale-choice-ignored": "Resample",
    "few-resamples": "Draw 2,000",
    "no-history": "Take all rows as one pilot",
}


def finding_text(finding: Finding, words: Vocabulary = GENERAL) -> str:
    """A wording may hold the field's terms as {the_index}, {The_index}, {the_scale} and {one}."""
    if "why" in finding.facts:  # it may quote the user's text, which is no template
        return f"{'The fit gives no prior. ' if finding.kind == 'no-prior' else ''}{finding.facts['why']}"
    wording = _WORDINGS[finding.kind]
    terms = {"the_index": the_index(words), "the_scale": words.the_scale}
    terms |= {"The_index": capitalised(terms["the_index"]), "one": words.show_index(1)}
    return (wording if isinstance(wording, str) else wording(**finding.facts)).format_map(terms)


def mend_label(finding: Finding, words: Vocabulary = GENERAL) -> str:
    """Empty if it has no mend."""
    mend = finding.mend
    if not mend:
        return ""
    if finding.kind in ("misfit", "rival"):
        law = f"Fit {LAWS[mend['model']]}" if "model" in mend else "Fit"
        reach, amount = ("up to", mend["upper"]) if "upper" in mend else ("from", mend["scale"])
        return f"{law} {reach} {words.show_amount(amount, None)}"
    if finding.kind == "ties":
        return f"Take them as rounded to {stated(mend['step'])}"
    return _MENDS[finding.kind]


def _counts(detected: bool, factor: float) -> str:
    cost = f" That takes {percent(factor - 1, 2)} more of them for the same precision." if factor > 1.005 else ""
    which = "Being small whole numbers, the values" if detected else "The values"
    return f"{which} were fitted as counts, by the discrete power law.{cost}"


def _magnitudes(step: float | None) -> str:
    bins = "exact magnitudes" if step is None else f"magnitudes in bins of {stated(step)}"
    return f"The values were fitted as {bins}."


def _rounded(step: float, start: float | None) -> str:
    where = "" if start is None else f", in a tail that starts at {stated(start)}"
    return f"The values were fitted as amounts rounded to {stated(step)}{where}."


def _caps(caps: int, lowest: float, highest: float) -> str:
    return stated(lowest) if caps == 1 else f"{caps:,} limits from {stated(lowest)} to {stated(highest)}"


def _pile(capped: int, caps: int, lowest: float, highest: float) -> str:
    return (
        f"{count(capped, 'value')} pile up at {_caps(caps, lowest, highest)}, more than rounding explains. "
        "They were fitted as capped: the true value is taken to be that much or more."
    )


def _capped(capped: int, caps: int, lowest: float, highest: float) -> str:
    return (
        f"The tail has {count(capped, 'value')} capped at {_caps(caps, lowest, highest)}: "
        "the true value is taken to be that much or more."
    )


def _design(
    n: int, effective_n: float, design_effect: float, weighted: bool, clusters: int | None, implicates: int
) -> str:
    values = f"{n:,} {'weighted values' if weighted else 'values'}"
    if clusters is not None:
        values += f", {implicates} for each of {clusters:,} units," if implicates > 1 else f" in {clusters:,} clusters"
    return (
        f"The tail's {values} have an effective sample size of {number(effective_n)}, "
        f"a design effect of {number(design_effect)}."
    )


def _scale_interval(interval: Interval, confidence: float) -> str:
    low, high = map(stated, interval)
    return f"The {stated_percent(confidence)} interval for {{the_scale}} is {low} to {high}."


def _scale_choice(widening: float) -> str:
    cost = f", which makes it {number(widening, 2)} times as wide" if widening > 1.05 else ""
    return f"The interval allows for the choice of {{the_scale}}{cost}."


def _unstable_scale(widening: float, low: float, high: float) -> str:
    spread = f" Half of the resamples started it between {stated(low)} and {stated(high)}." if low < high else ""
    cost = f"which makes the interval {number(widening, 2)} times as wide"
    return f"{{The_index}} depends much on where the tail starts, {cost}.{spread}"


def _tail_share(tail_share: float, mean_below: float) -> str:
    return (
        f"As a sample of the whole population, the data put {percent(tail_share)} of it in the tail, "
        f"and the mean of the rest at {percent(mean_below)} of {{the_scale}}."
    )


_WORDINGS: dict[str, str | Callable[..., str]] = {
    "misfit": lambda p_value, model: fit_sentence(LAWS[model], p_value, is_beaten=True),
    "rival": lambda rival: f"{RIVAL_LAWS[rival]} fits clearly better.",
    "not-heavy": lambda xi: f"This tail is not heavy: ξ is {number(xi)}, and a plan needs it above 0.",
    "ties": "Many values are tied, and rounding alone may cause much of the misfit.",
    "small-tail": "With so few values in the tail, only a gross misfit would show.",
    "no-mean": "With {the_index} at {one} or less, the fitted law has no finite mean.",
    "counts": _counts,
    "magnitudes": _magnitudes,
    "rounded": _rounded,
    "cap-not-reached": lambda cap: f"No value reaches the cap of {stated(cap)}.",
    "pile": _pile,
    "capped": _capped,
    "mostly-capped": "Most values are capped: check that 1 or yes marks the capped values, not the exact ones.",
    "design-effect": _design,
    "few-clusters": lambda clusters: f"With only {clusters} clusters in the tail, the standard error is rough.",
    "gap": lambda smallest: f"No value lies between {{the_scale}} and {stated(smallest)}, which biases {{the_index}}.",
    "scale-interval": _scale_interval,
    "scale-choice-ignored": "This interval is too narrow until the bootstrap has allowed for choosing {the_scale}.",
    "scale-choice": _scale_choice,
    "unstable-scale": _unstable_scale,
    "few-resamples": lambda resamples: f"The bootstrap used only {resamples:,} resamples, so its results are rough.",
    "failed-resamples": lambda failed, resamples: (
        f"{failed:,} of {resamples:,} resamples had no finite estimate. The standard error leaves them out, and the "
        "percentiles count them as the most extreme."
    ),
    "tail-share": _tail_share,
}
