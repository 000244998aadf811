"""A test's evidence in words, and the headings that a pilot's tables share."""

from planner.base.formatting import number
from planner.pilot.verdicts import verdict_of

VERDICTS = {"consistent": "Fits", "borderline": "Borderline", "rejected": "Rejected"}


def shown_p(p_value: float) -> str:
    """A simulated test that no sample passed stops at about 0.002, and the true p-value may be far lower."""
    return next((f"p < {bound}" for bound in (0.001, 0.002) if p_value < bound), f"p = {number(p_value, 2)}")


def fit_sentence(law: str, p_value: float, is_beaten: bool = False) -> str:
    claims = {
        "consistent": f"The data are consistent with a {law} tail",
        "borderline": f"The fit of a {law} tail is borderline",
        "doubtful": f"A {law} tail is doubtful",
        "rejected": f"The tail is not {law}",
    }
    return f"{claims[verdict_of(p_value, is_beaten)]} (goodness of fit {shown_p(p_value)})."
