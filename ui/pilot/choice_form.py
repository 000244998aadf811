"""The shared form, for choices that are no part of the study."""

from collections.abc import Callable, Sequence
from typing import Any

from planner.study.study import Study
from ui.session import Session
from ui.widgets.form import Form, Row


class ChoiceForm(Form):
    """`scratch` is a session of the tab's own, so that a wrong field here does not put the plan out of date."""

    def __init__(self, scratch: Session, choose: Callable[[str, Any], object]) -> None:
        def apply(study: Study, values: dict[str, Any]) -> Study:
            for key, value in values.items():
                choose(key, value)
            return study

        super().__init__(scratch, apply)

    def show_rows(self, rows: Sequence[Row]) -> None:
        super().show_rows(rows)
        self.setVisible(bool(rows))
        for field in self.fields.values():
            field.widget.setAcceptDrops(False)  # a file dropped on it is meant for the tab
