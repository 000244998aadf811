"""A fit at a glance, for the window and the command line: a headline, a sentence, and findings with their mends."""

import math
from dataclasses import dataclass

from planner.base.formatting import capitalised, number, stated, stated_percent
from planner.models.catalogue import MODELS
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW, Verdict
from planner.pilot.result import PilotResult
from planner.pilot.summarising import group_name
from planner.present.finding import Finding
from planner.present.pilot.findings import pilot_findings
from planner.present.pilot.labels import is_general, the_index, words_for
from planner.present.pilot.published import published_sentence
from planner.present.pilot.rivals import power_sentence, rival_sentence
from planner.present.pilot.rows import how_read
from planner.present.pilot.verdict import LAWS, shown_p
from planner.present.vocabulary import GENERAL, Vocabulary

_LEADS = ("verdict", "rate", "history")  # notes that are part of the result
STAGES = {
    "reading": "Reading the data",
    "screening": "Reading the numbers",
    "sampling": "Taking the sample",
    "fitting": "Fitting",
    "groups": "Fitting each group",
    "resampling": "Resampling",
    "testing": "Testing the fit",
    "summarising": "Making the prior",
}
_SCALE_RULES = {"auto": "chosen from the data", "min": "the smallest value", "given": "as given"}


@dataclass(frozen=True)
class Digest:
    headline: str = ""
    sentence: str = ""
    today: str = ""  # what the data say of the study's own target
    findings: tuple[Finding, ...] = ()  # a mend's `tab` names a page of the pilot
    details: tuple[str, ...] = ()
    prior: str = ""


def fit_digest(
    result: PilotResult, words: Vocabulary = GENERAL, dates: str | None = None, whole: PilotResult | None = None
) -> Digest:
    """`dates` is a column that seems to hold them. `whole` is the fit of all rows, if `result` is of one group."""
    if table := result.published:
        return Digest("A published table", published_sentence(table, result.scale, result.index, words))
    words = words_for(result.fit, words)
    found = sorted(pilot_findings(result, words, dates), key=lambda finding: finding.kind != "verdict")
    lines = tuple(finding for finding in found if finding.severity != "note" or finding.mends or finding.kind in _LEADS)
    details = [*_comparisons(result, words), _power_text(result, words)]
    details += [finding.text for finding in found if finding not in lines]
    headline = fit_headline(result.index, result.settings.model, result.verdict, words)
    if result.prior and result.summary and result.summary.history and result.settings.prior_from != "latest":
        headline += f". Expected next: {words.show_index(result.prior.mean)}"
    sentence = f"{result_sentence(result, words)} {how_read(whole or result, words)}".strip()
    prior = prior_sentence(result, words)
    return Digest(of_group(group_name(result), headline), sentence, "", lines, tuple(filter(None, details)), prior)


def of_group(group: str, text: str) -> str:
    return f"{group}: {text}" if group and text else text


def fit_headline(index: float, model: str, verdict: Verdict | None, words: Vocabulary) -> str:
    if math.isnan(index):
        return "This tail is not heavy"
    name = "index" if words.index == GENERAL.index else words.index  # the headline says Pareto already
    estimate = f"{name} {words.show_index(index)}"
    if MODELS[model].HAS_LOCAL_INDEX:
        estimate = f"ξ {number(1 / index)}"
    if verdict is None:
        return estimate if estimate.startswith(("b-", "ξ")) else capitalised(estimate)
    law = f"{LAWS[model]} tail"
    return {
        "consistent": f"A {law} fits, with {estimate}",
        "doubtful": f"A {law} is doubtful, with {estimate}",
        "rejected": f"A {law} does not fit these data",
    }[verdict]


def result_sentence(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    fit = result.fit
    share = f"all {fit.n:,} values" if fit.n == fit.rows.total else f"the {fit.n:,} of {fit.rows.total:,} values"
    share += f" of {name}" if (name := group_name(result)) else (" of all groups" if fit.pilot.groups else "")
    bound = f", with no value above {stated(result.settings.upper or 0)}" if fit.law.IS_BOUNDED else ""
    (key, first), *others = fit.estimate.parameters(fit.options.confidence).items()
    if key == "index":
        index, low, high = (words.show_index(value, 4) for value in (result.index, *result.interval))
        exponent = f" (exponent {number(result.index + 1, 4)})" if is_general(words) else ""
        start = f"{capitalised(the_index(words))} is {index}{exponent}"
    else:
        low, high = map(number, first.interval)
        index = f" ({words.parameter('index')} {words.show_index(fit.index)})" if fit.estimate.is_heavy else ""
        start = f"{first.label} is {number(first.value)}{index}"
    rest = "".join(f" {other.label} is {number(other.value, 4)}." for _, other in others)
    return (
        f"{start}, with a {stated_percent(fit.options.confidence)} interval from {low} to {high}. It rests on {share} "
        f"at or above {words.the_scale} {stated(fit.scale)} ({_SCALE_RULES[fit.scale_rule]}){bound}.{rest}"
    )


def _comparisons(result: PilotResult, words: Vocabulary) -> list[str]:
    """What stands behind the verdict: how other laws do."""
    if (estimate := result.fit.estimate).is_heavy and len(estimate.errors) > 1:
        light = ["The interval includes 0, so the tail may not be heavy."] if math.isinf(result.interval.high) else []
        evidence = shown_p(p_value := estimate.pareto_p_value)
        if p_value < DOUBTFUL_BELOW:
            return [*light, f"It fits better than strict Pareto ({evidence})."]
        return [*light, f"Strict Pareto fits about as well ({evidence}), and needs fewer observations."]
    return [rival_sentence(result.rivals, words, result.scale)] if result.rivals else []


def _power_text(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    """Which rivals a pilot that passed could have shown."""
    rivals = result.rivals
    if rivals is None or rivals.law.caps or result.verdict != "consistent":
        return ""
    return power_sentence(rivals, words, result.scale)


def prior_sentence(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    if result.prior is None:
        return result.prior_problem
    basis = "The history" if result.summary and result.summary.history else "This fit"
    if is_general(words):
        mean, variance = number(result.prior.mean, 5), number(result.prior.variance, 2)
        return f"{basis} gives the index a Gamma prior with mean {mean} and variance {variance}."
    mean, low, high = (words.show_index(value) for value in (result.prior.mean, *result.prior.central(0.9)))
    return f"{basis} puts {words.the_index} near {mean}, and 90% likely from {low} to {high}."
