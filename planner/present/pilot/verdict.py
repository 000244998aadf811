"""Whether a law fits a pilot, in words. It needs neither the data nor the fitting code."""

from collections.abc import Iterator, Mapping

from planner.base.formatting import capitalised, number, stated_percent
from planner.base.tabular import Cell, Percent, ResultTable
from planner.models.catalogue import MODELS
from planner.pilot.inference.verdicts import verdict_of
from planner.pilot.summary.pilot_summary import SCALE_RULES, PilotSummary
from planner.present.finding import Severity
from planner.present.pilot.claim_rate import basis_phrase
from planner.present.vocabulary import GENERAL, Vocabulary, heading_word

LAWS = {key: kind.name() for key, kind in MODELS.items()}
VERDICTS = {"consistent": "Fits", "doubtful": "Doubtful", "rejected": "Rejected"}
OF_VERDICT: dict[str, Severity] = {"consistent": "good", "doubtful": "caution", "rejected": "problem"}
_TESTS = {
    "fit": "goodness of fit",
    "lognormal": "against a lognormal",
    "cut-off": "against a cut-off",
    "bound": "against an upper bound",
}


def kept_verdict(summary: PilotSummary, words: Vocabulary = GENERAL) -> str:
    if summary.p_value is None:
        return summary.verdict
    parts = [verdict_sentence(LAWS[summary.model], summary.p_values)]
    if summary.unstable_scale:
        parts.append(f"{capitalised(words.the_index)} depends much on where the tail is taken to start.")
    return " ".join(parts)


def kept_table(pilot: PilotSummary, words: Vocabulary, title: str = "The saved fit") -> ResultTable:
    return ResultTable(title, ("Quantity", "Value", "Note"), tuple(_rows(pilot, words)))


def _rows(pilot: PilotSummary, words: Vocabulary) -> Iterator[tuple[Cell, ...]]:
    interval = f"95% interval {words.show_index(pilot.low, 4)} to {words.show_index(pilot.high, 4)}"
    yield "Values", pilot.values, "Usable numbers in the data"
    yield heading_word(f"{words.item}s"), pilot.n, f"At or above {words.the_scale}"
    yield heading_word(words.scale), pilot.scale, SCALE_RULES[pilot.scale_rule]
    yield heading_word(words.index), words.quoted(pilot.index), interval
    yield "Standard error", pilot.se, f"Of {words.the_index}"
    if pilot.family.HAS_LOCAL_INDEX:
        yield "Shape ξ", pilot.xi, f"Standard error {number(pilot.xi_se)}" if pilot.xi_se else ""
        yield "Spread σ", pilot.sigma, f"Standard error {number(pilot.sigma_se)}" if pilot.sigma_se else ""
    if pilot.largest is not None:
        yield "Largest value", pilot.largest, "To two digits"
    if pilot.capped:
        yield "Capped values", pilot.capped, "Known only to reach their limit"
    if pilot.events_per_year and (yearly := pilot.yearly):
        basis = capitalised(basis_phrase(yearly, pilot.rate_from))
        yield heading_word(f"{words.item}s a year"), pilot.events_per_year, basis
        if scatter := yearly.variance_over_mean:
            yield "Yearly counts' variance over their mean", scatter, "It is 1 for Poisson counts"
        if pilot.rate_basis:
            yield "Rate's standard error", Percent(pilot.rate_basis**-0.5), "Allowing for drift and dependent years"
    if pilot.trust < 1:
        yield "Trust", stated_percent(pilot.trust), "The share of the pilot's information that the prior keeps"
    if pilot.design_effect > 1:
        yield "Design effect", pilot.design_effect, "Multiplies the estimate's variance"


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
