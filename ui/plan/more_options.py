"""The rare inputs, folded away. The fold names those that are not at their defaults."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from planner.forms.items import Section, departures
from ui.plan.item_form import ItemForm
from ui.session import Origin, Session
from ui.theme import ACCENT
from ui.widgets.basics import button, column, holder, row, set_help, show_text, text_label
from ui.widgets.places import bring_into_view


class MoreOptions(QWidget):
    def __init__(self, session: Session, names: Mapping[str, str], beside: QWidget) -> None:
        super().__init__()
        self._session, self._is_open = session, False
        self._sections: Sequence[Section] = ()
        self.toggle = button("", "", self._toggle)
        self.toggle.setFlat(True)
        set_help(self.toggle, "More options", "Show or hide the inputs that few studies need.")
        self.summary = text_label(role=ACCENT)
        self.form = ItemForm(session, names)
        help = "Keep the prior, but drop the summary of the data, with its findings and its report section."
        self.drop_pilot = button("Forget the data", help, self._drop_pilot)
        self._body = holder(column(self.form, row(None, self.drop_pilot), gap=4))
        self.setLayout(column(row(self.toggle, None, beside), self.summary, self._body, gap=2))

    def refresh(self, sections: Sequence[Section]) -> None:
        """Its fields are made when it is first opened."""
        self._sections = sections
        self.toggle.setText(f"{'▾' if self._is_open else '▸'} More options")
        set_here = departures(item for section in sections for item in section.items)
        show_text(self.summary, "" if self._is_open else " · ".join(set_here))
        if self._is_open or self.form.fields:
            self.form.show_sections(sections, rare=True)
        self.drop_pilot.setVisible(self._session.study.pilot is not None)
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

    def _drop_pilot(self) -> None:
        self._session.commit(self._session.study.changed(pilot=None), origin=Origin("Data"))
