"""Step 2: how should the tail be fitted?"""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QWidget

from planner.base.inputs import Choice
from planner.pilot.options import CAP, CONFIDENCE, RESAMPLES, SCALE, SEED
from ui.pilot.choice_form import ChoiceForm
from ui.pilot.workbench import Workbench
from ui.session import Session
from ui.widgets.basics import column, heading
from ui.widgets.form import Row

_SCALE_RULE = Choice(
    "The tail starts at",
    "The automatic scale has the least Kolmogorov–Smirnov distance. You can also drag the scale on the Tail plot.",
    {"auto": "A scale chosen from the data", "min": "The smallest value", "given": "A scale that I give"},
)
_KIND = Choice(
    "Values are",
    "Counts, such as network degrees, follow the discrete power law. Small whole numbers are taken for counts.",
    {"auto": "Detect it", "continuous": "Continuous amounts", "counts": "Counts"},
)
_COUNTS = {"auto": None, "continuous": False, "counts": True}
_CAP_RULE = Choice(
    "Common cap",
    "A limit, such as a policy limit or a top code, at which larger values were cut off.",
    {"auto": "Detect a pile at the maximum", "none": "None", "given": "A cap that I give"},
)
_RESAMPLES = replace(RESAMPLES, help=f"{RESAMPLES.help} 0 skips the bootstrap and the goodness-of-fit test.")


def _rule(option: float | str) -> str:
    return option if isinstance(option, str) else "given"


class FitStep(QWidget):
    def __init__(self, bench: Workbench, scratch: Session) -> None:
        super().__init__()
        self._bench = bench
        # A form holds back every edit while one field is wrong. Apart, a rule can still do away with its number.
        self._forms = [ChoiceForm(scratch, self._choose) for _ in range(5)]
        self.setLayout(column(heading("2  How is it fitted?"), *self._forms, gap=4))

    def refresh(self) -> None:
        choices = self._bench.choices
        kind = next(key for key, counts in _COUNTS.items() if counts is choices.counts)
        groups = (
            [Row("scale_rule", _SCALE_RULE, _rule(choices.scale))],
            [] if isinstance(choices.scale, str) else [Row("scale", SCALE, choices.scale)],
            [Row("counts", _KIND, kind), Row("cap_rule", _CAP_RULE, _rule(choices.cap))],
            [] if isinstance(choices.cap, str) else [Row("cap", CAP, choices.cap)],
            [
                Row("confidence", CONFIDENCE, choices.confidence),
                Row("resamples", _RESAMPLES, choices.resamples, "2,000, or fewer of large data"),
                Row("seed", SEED, choices.seed),
            ],
        )
        for form, rows in zip(self._forms, groups, strict=True):
            form.show_rows(rows)

    def _choose(self, key: str, value: Any) -> None:
        if key == "counts":
            value = _COUNTS[value]
        elif key.endswith("_rule"):
            key = key.removesuffix("_rule")
            if value == _rule(getattr(self._bench.choices, key)):
                return
            if value == "given":
                value = self._first_number(key)
        self._bench.change(**{key: value})

    def _first_number(self, key: str) -> float:
        estimate = self._bench.findings.estimate
        if estimate is None:
            return 1.0
        found = estimate.scale if key == "scale" else estimate.largest
        return found if 1e-99 < found < 1e99 else 1.0  # a field holds no others
