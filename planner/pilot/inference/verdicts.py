"""The one scale on which a fit is judged: by the least p-value of its test of fit and its tests against rivals."""

from typing import Literal

Verdict = Literal["consistent", "doubtful", "rejected"]

REJECTED_BELOW, DOUBTFUL_BELOW = 0.01, 0.05


def verdict_of(p_value: float) -> Verdict:
    return "rejected" if p_value < REJECTED_BELOW else "doubtful" if p_value < DOUBTFUL_BELOW else "consistent"
