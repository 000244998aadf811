"""The rare inputs, folded away. The fold names those that are not at their defaults."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from planner.forms.items import Section, departures
from ui.theme import ACCENT
from ui.widgets.basics import Part, button, column, holder, row, show_text, text_label
from ui.widgets.form import Form
from ui.widgets.places import bring_into_view


class MoreOptions(QWidget):
    def __init__(
        self, name: str, help: str, form: Form, beside: Sequence[Part] = (), below: Sequence[Part] = ()
    ) -> None:
        """`beside` stands on the line of the fold's button, and `below` is folded away with the form."""
        super().__init__()
        self._name, self.form, self._is_open = name, form, False
        self._sections: Sequence[Section] = ()
        self.toggle, self.summary = button(name, help, self._toggle, flat=True), text_label(role=ACCENT)
        self._body = holder(column(form, *below, gap=4))
        self.setLayout(column(row(self.toggle, None, *beside), self.summary, self._body, gap=2))

    def refresh(self, sections: Sequence[Section]) -> None:
        """Its fields are made when it is first opened."""
        self._sections = sections
        self.toggle.setText(f"{'▾' if self._is_open else '▸'} {self._name}")
        set_here = departures(item for section in sections for item in section.items)
        show_text(self.summary, "" if self._is_open else " · ".join(set_here))
        if self._is_open or self.form.fields:
            self.form.show_sections(sections, rare=True)
        self._body.setVisible(self._is_open)

    def unfold(self) -> None:
        if not self._is_open:
            self._is_open = True
            self.refresh(self._sections)

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self.refresh(self._sections)
        if self._is_open:
            QTimer.singleShot(30, self, self._scroll_to_fields)  # once they have been laid out

    def _scroll_to_fields(self) -> None:
        if self._is_open and self.isVisible():  # the user may have gone on to another tab
            bring_into_view(self._body)
