"""A fit at a glance, for the window and the command line: a headline, a sentence, and findings with their mends."""

import math
from dataclasses import dataclass

from planner.base.formatting import capitalised, number
from planner.models.catalogue import MODELS
from planner.pilot.inference.verdicts import Verdict
from planner.pilot.result import PilotResult
from planner.pilot.summarising import group_name
from planner.present.finding import Finding
from planner.present.pilot import sentences
from planner.present.pilot.findings import pilot_findings
from planner.present.pilot.published import published_sentence
from planner.present.pilot.rows import how_read
from planner.present.pilot.verdict import LAWS
from planner.present.vocabulary import GENERAL, Vocabulary

_LEADS = ("verdict", "rate", "history")  # notes that are part of the result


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
    found = sorted(pilot_findings(result, words, dates), key=lambda finding: finding.kind != "verdict")
    lines = tuple(finding for finding in found if finding.severity != "note" or finding.mends or finding.kind in _LEADS)
    details = [*sentences.comparisons(result, words), sentences.power_text(result, words)]
    details += [finding.text for finding in found if finding not in lines]
    headline = fit_headline(result.index, result.settings.model, result.verdict, words)
    if result.prior and result.summary and result.summary.history and result.settings.prior_from != "latest":
        headline += f". Expected next: {words.show_index(result.prior.mean)}"
    sentence = f"{sentences.result_sentence(result, words)} {how_read(whole or result, words)}".strip()
    prior = sentences.prior_sentence(result, words)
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
