"""The tests of a fit, in words."""

from collections.abc import Mapping

from planner.base.formatting import number
from planner.pilot.verdicts import verdict_of
from planner.present.finding import Severity

VERDICTS = {"consistent": "Fits", "doubtful": "Doubtful", "rejected": "Rejected"}
OF_VERDICT: dict[str, Severity] = {"consistent": "good", "doubtful": "caution", "rejected": "problem"}
_TESTS = {
    "fit": "goodness of fit",
    "lognormal": "against a lognormal",
    "cut-off": "against a cut-off",
    "bound": "against an upper bound",
}


def shown_p(p_value: float) -> str:
    """A simulated test that no sample passed stops at about 0.002, and the true p-value may be far lower."""
    return next((f"p < {bound}" for bound in (0.001, 0.002) if p_value < bound), f"p = {number(p_value, 2)}")


def verdict_sentence(law: str, p_values: Mapping[str, float]) -> str:
    """The verdict, and each test behind it. Empty if there was none."""
    claims = {
        "consistent": f"The data are consistent with a {law} tail",
        "doubtful": f"A {law} tail is doubtful",
        "rejected": f"The tail is not {law}",
    }
    tests = "; ".join(f"{_TESTS[name]}, {shown_p(p_value)}" for name, p_value in p_values.items())
    return tests and f"{claims[verdict_of(min(p_values.values()))]} ({tests})."
