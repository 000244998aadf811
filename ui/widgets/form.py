"""A form made from declarations. It marks a wrong field where it is, and lets only valid studies through."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.base.inputs import Input
from planner.base.schema import Model
from planner.study.study import Study
from ui.session import Session
from ui.theme import ALERT
from ui.widgets.basics import text_label
from ui.widgets.fields import Field, field_for


@dataclass(frozen=True)
class Row:
    key: str
    kind: Input
    value: Any
    blank: str | None = None  # what an empty field means, if it may be empty; it then gives None
    editor: Callable[[Any, str | None], Field] = field_for

    @property
    def identity(self) -> tuple[object, ...]:
        """While this stays the same the widget is kept, and with it the focus."""
        return self.key, type(self.kind), self.kind.label, self.kind.help, getattr(self.kind, "percent", False)


def rows_of(model: Model, *keys: str) -> list[Row]:
    return [Row(key, model.inputs()[key], getattr(model, key)) for key in keys]


class Form(QWidget):
    """`apply` takes the study and the edited rows' values by key, and returns the new study or raises InputError."""

    def __init__(
        self, session: Session, apply: Callable[[Study, dict[str, Any]], Study], label_width: int = 21
    ) -> None:
        super().__init__()
        self._session, self._apply = session, apply
        self._rows: dict[str, Row] = {}
        self._labels: dict[str, QLabel] = {}
        self.fields: dict[str, Field] = {}
        self._unsent: list[str] = []  # edited, but not yet valid; they go in together once they are
        self._marked: QWidget | None = None
        self.message = text_label(role=ALERT)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(4)
        self._grid.setColumnMinimumWidth(0, self.fontMetrics().horizontalAdvance("0") * label_width)
        self._grid.setColumnStretch(1, 1)
        self.message.setParent(self)
        self.message.hide()
        session.jumped.connect(self.forget_input)

    def show_rows(self, rows: Sequence[Row]) -> None:
        if [row.identity for row in rows] != [row.identity for row in self._rows.values()]:
            self._rebuild(rows)
        self._rows = {row.key: row for row in rows}
        for row in rows:
            if row.key not in self._unsent:
                self.fields[row.key].show(row.value, row.kind)

    def _rebuild(self, rows: Sequence[Row]) -> None:
        wanted, was_unsent = {row.identity for row in rows}, bool(self._unsent)
        self._unmark()
        for key in [key for key, row in self._rows.items() if row.identity not in wanted]:
            for widget in (self.fields.pop(key).widget, self._labels.pop(key)):
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        for place, row in enumerate(rows):
            if row.key not in self.fields:
                self._create(row)
            field, label = self.fields[row.key], self._labels[row.key]
            self._grid.removeWidget(label)
            self._grid.removeWidget(field.widget)
            if field.labelled:
                self._grid.addWidget(label, 3 * place, 0, 1, 1 + field.wide)
            self._grid.addWidget(field.widget, 3 * place + field.wide, 1 - field.wide, 1, 1 + field.wide)
            label.setVisible(field.labelled)
            field.widget.show()
        self._rows = {row.key: row for row in rows}
        if was_unsent:
            self.forget_input()

    def _create(self, row: Row) -> None:
        field = self.fields[row.key] = row.editor(row.kind, row.blank)
        label = self._labels[row.key] = text_label(row.kind.label, wrap=self._grid.columnMinimumWidth(0) > 0)
        label.setParent(self)
        label.setBuddy(field.widget)
        label.setToolTip(field.widget.toolTip())
        field.setObjectName(row.key)
        field.edited.connect(self._edited)
        field.finished.connect(self._session.end_gesture)

    def _edited(self) -> None:
        key = self.sender().objectName()
        if self.fields.get(key) is not self.sender():  # a keystroke that reached a field on its way out
            return
        # The limit has two fields, of which the one edited last counts: so order matters.
        self._unsent = [*(other for other in self._unsent if other != key), key]
        values = {}
        for edited in self._unsent:
            try:
                values[edited] = self.fields[edited].value()
            except InputError as error:
                self._mark(edited, error.message)
                return
        try:
            study = self._apply(self._session.study, values)
        except InputError as error:
            blamed = next((part for part in reversed(error.path) if part in self.fields), key)
            self._mark(str(blamed), error.message)
            return
        self._unsent = []
        self._unmark()
        self._session.commit(study, (id(self), key))
        self._session.set_fault(self, "")

    def _mark(self, key: str, fault: str) -> None:
        self._unmark()
        label = self._rows[key].kind.label
        text = fault if fault[:1].isupper() else f"“{label}” {fault}"
        self.message.setText(capitalised(text))
        self._grid.addWidget(self.message, 3 * list(self._rows).index(key) + 2, 0, 1, 2)
        self.message.show()
        self._marked = self.fields[key].widget
        palette = QPalette()
        for role in (QPalette.ColorRole.Text, QPalette.ColorRole.Highlight, QPalette.ColorRole.Window):
            palette.setColor(role, self.palette().color(ALERT))
        self._marked.setPalette(palette)
        self._session.set_fault(self, text)

    def _unmark(self) -> None:
        if self._marked is not None:
            self._marked.setPalette(QPalette())
            self._grid.removeWidget(self.message)
            self.message.hide()
            self._marked = None

    def forget_input(self) -> None:
        """Drops whatever is typed but invalid, as when the form turns to another goal."""
        self._unsent = []
        self._unmark()
        self._session.set_fault(self, "")
