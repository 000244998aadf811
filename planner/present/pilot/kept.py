"""What a study's summary says of its pilot, in words. It needs neither the data nor the fitting code."""

from planner.base.formatting import capitalised
from planner.models.catalogue import MODELS
from planner.pilot.summary import PilotSummary
from planner.pilot.verdicts import verdict_of
from planner.present.pilot.evidence import fit_sentence, shown_p
from planner.present.vocabulary import GENERAL, Vocabulary

LAWS = {key: kind.name() for key, kind in MODELS.items()}
RIVAL_LAWS = {
    "lognormal": "A lognormal tail",
    "cut-off": "An exponential cut-off",
    "bound": "A tail with an upper bound",
}


def verdict_sentence(model: str, p_value: float, rival: str = "", rival_p: float | None = None) -> str:
    """The test of fit and the rival that beats the law, as one statement."""
    if not rival:
        return fit_sentence(LAWS[model], p_value)
    evidence = "" if rival_p is None else f" ({shown_p(rival_p)})"
    better = f"a{RIVAL_LAWS[rival][1:]} fits clearly better{evidence}."
    if verdict_of(p_value, True) == "consistent":
        return f"A {LAWS[model]} tail is not rejected (goodness of fit {shown_p(p_value)}), but {better}"
    return f"{fit_sentence(LAWS[model], p_value, True).removesuffix('.')}, and {better}"


def kept_verdict(summary: PilotSummary, words: Vocabulary = GENERAL) -> str:
    if summary.p_value is None:
        return summary.verdict
    parts = [verdict_sentence(summary.model, summary.p_value, summary.rival, summary.rival_p)]
    if summary.unstable_scale:
        parts.append(f"{capitalised(words.the_index)} depends much on where the tail is taken to start.")
    return " ".join(parts)
