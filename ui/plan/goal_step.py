"""Step 1: what do you want to know?"""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabBar, QWidget

from planner.forms.goal import with_another_goal
from planner.forms.hiding import without
from planner.forms.items import Section
from planner.study.design import FIELDS, MOST_GOALS
from ui.plan.item_form import plan_form
from ui.session import Origin, Session
from ui.theme import MUTED
from ui.widgets.basics import Combo, button, column, heading, holder, row, show_text, text_label


class GoalStep(QWidget):
    selected = Signal()

    def __init__(self, session: Session, names: Mapping[str, str]) -> None:
        super().__init__()
        self._session, self._chosen = session, 0
        self._note = text_label(role=MUTED)
        self.field = Combo(
            "Field", "What you study. It sets the words and the questions on offer, never a number.", FIELDS
        )
        self.field.setSizeAdjustPolicy(Combo.SizeAdjustPolicy.AdjustToContents)
        self.field.setMinimumWidth(80)
        self.field.activated.connect(self._set_field)
        self.tabs = QTabBar(expanding=False, drawBase=False)
        self.tabs.setAccessibleName("Goals")
        self.tabs.currentChanged.connect(self._select)
        self.add = button("+ Add a goal", "The sample size will meet all goals at once.", self._add)
        self.remove = button("Remove goal", "Remove the goal that is shown.", self._remove)
        self.form = plan_form(session, names)
        self._picker = holder(row((self.tabs, 1), self.remove))
        title = row(heading("1  What do you want to know?"), None, self.field, gap=2)
        self.setLayout(column(title, self._picker, self.form, self._note, gap=4))
        session.opened.connect(self._start_over)

    @property
    def place(self) -> int:
        return min(self._chosen, len(self._session.study.goals) - 1)

    def refresh(self, section: Section) -> None:
        goals = self._session.study.goals
        self.field.choose(self._session.study.field)
        self.tabs.blockSignals(True)
        while self.tabs.count() > len(goals):
            self.tabs.removeTab(self.tabs.count() - 1)
        while self.tabs.count() < len(goals):
            self.tabs.addTab(f"Goal {self.tabs.count() + 1}")
        self.tabs.setCurrentIndex(self.place)
        self.tabs.blockSignals(False)
        self._picker.setVisible(len(goals) > 1)
        self.add.setEnabled(len(goals) < MOST_GOALS)
        self.form.show_sections([section])
        show_text(self._note, section.note)

    def _start_over(self) -> None:
        self._chosen = 0

    def _set_field(self) -> None:
        self._session.commit(self._session.study.changed(field=self.field.key), origin=Origin("Field"))

    def _select(self, place: int) -> None:
        self._chosen = place
        self._session.end_gesture()
        self.selected.emit()

    def _add(self) -> None:
        study = self._session.study
        self.form.forget_input()
        self._chosen = len(study.goals)
        self._session.commit(with_another_goal(study))
        self.form.fields["question"].widget.setFocus()

    def _remove(self) -> None:
        self.form.forget_input()
        self._session.commit(without(self._session.study, "goals", self.place))
