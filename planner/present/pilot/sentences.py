"""A pilot's result in plain words, for the window, the command line and the report."""

import math

from planner.base.formatting import capitalised, number, stated, stated_percent
from planner.pilot.inference.verdicts import DOUBTFUL_BELOW
from planner.pilot.result import PilotResult
from planner.pilot.summarising import group_name
from planner.present.pilot.claim_rate import rate_sentences
from planner.present.pilot.history import history_sentences
from planner.present.pilot.labels import is_general, the_index, words_for
from planner.present.pilot.rivals import power_sentence, rival_sentence
from planner.present.pilot.verdict import LAWS, shown_p, verdict_sentence
from planner.present.vocabulary import GENERAL, Vocabulary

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


def result_sentence(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    fit, words = result.fit, words_for(result.fit, words)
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


def verdict(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    """Whether the law fits, in one line. Empty until it has been tested."""
    return verdict_sentence(LAWS[result.settings.model], result.p_values)


def comparisons(result: PilotResult, words: Vocabulary = GENERAL) -> list[str]:
    """What stands behind the verdict: how other laws do."""
    words = words_for(result.fit, words)
    if (estimate := result.fit.estimate).is_heavy and len(estimate.errors) > 1:
        light = ["The interval includes 0, so the tail may not be heavy."] if math.isinf(result.interval.high) else []
        evidence = shown_p(p_value := estimate.pareto_p_value)
        if p_value < DOUBTFUL_BELOW:
            return [*light, f"It fits better than strict Pareto ({evidence})."]
        return [*light, f"Strict Pareto fits about as well ({evidence}), and needs fewer observations."]
    return [rival_sentence(result.rivals, words, result.scale)] if result.rivals else []


def power_text(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    """Which rivals a pilot that passed could have shown."""
    rivals = result.rivals
    if rivals is None or rivals.law.caps or result.verdict != "consistent":
        return ""
    return power_sentence(rivals, words_for(result.fit, words), result.scale)


def rate_text(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    if result.rate is None:
        return ""
    return " ".join(rate_sentences(result.rate, result.fit.pilot.indexed, words_for(result.fit, words)))


def history_text(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    if result.history is None:
        return ""
    return " ".join(history_sentences(result.history, result.settings.prior_from, words_for(result.fit, words)))


def prior_sentence(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    if result.prior is None:
        return result.prior_problem
    basis = "The history" if result.summary and result.summary.history else "This fit"
    words = words_for(result.fit, words)
    if is_general(words):
        mean, variance = number(result.prior.mean, 5), number(result.prior.variance, 2)
        return f"{basis} gives the index a Gamma prior with mean {mean} and variance {variance}."
    mean, low, high = (words.show_index(value) for value in (result.prior.mean, *result.prior.central(0.9)))
    return f"{basis} puts {words.the_index} near {mean}, and 90% likely from {low} to {high}."
