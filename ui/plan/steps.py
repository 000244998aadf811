"""The Plan tab's left side: three steps, and the options that are folded away."""

from PySide6.QtWidgets import QWidget

from planner.forms.collection import collection_section
from planner.forms.goal import goal_section
from planner.forms.population import population_section
from planner.forms.prior import prior_section
from ui.plan.goal_step import GoalStep
from ui.plan.item_form import ItemForm
from ui.plan.more_options import MoreOptions
from ui.plan.prior_step import PriorStep
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import column, heading, show_text, text_label


class Steps(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: dict[str, str] = {}  # of every input, by key
        self.goal, self.prior = GoalStep(session, self.names), PriorStep(session, self.names)
        self.collection = ItemForm(session, self.names)
        self.more = MoreOptions(session, self.names, beside=self.goal.add)
        self._note = text_label(role=MUTED)
        third = column(heading("3  How will you collect it?"), self.collection, self._note, self.more, gap=4)
        self.setLayout(column(self.goal, self.prior, third, None, gap=9))
        self.goal.selected.connect(self._turn_to_goal)

    def refresh(self) -> None:
        study, place = self._session.study, self.goal.place
        makers = goal_section, prior_section, population_section, collection_section
        goal, prior, population, collection = sections = [make(study, place) for make in makers]
        self.names.update({item.key: item.kind.label for section in reversed(sections) for item in section.items})
        self.goal.refresh(goal)
        self.prior.refresh(place, prior, population)
        self.collection.show_sections([collection])
        show_text(self._note, collection.note)
        self.more.refresh(sections)

    def _turn_to_goal(self) -> None:
        for form in (self.goal.form, self.more.form):
            form.forget_input()
