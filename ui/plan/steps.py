"""The Plan tab's left side: three steps, and the options that are folded away."""

from PySide6.QtWidgets import QWidget

from planner.forms.items import Section
from planner.forms.plan import also_changed, plan_sections
from planner.study.study import Study
from ui.plan.goal_step import GoalStep
from ui.plan.item_form import plan_form
from ui.plan.prior_step import PriorStep
from ui.session import Origin, Session
from ui.theme import MUTED
from ui.widgets.basics import button, column, heading, row, show_text, text_label
from ui.widgets.more_options import MoreOptions


class Steps(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.names: dict[str, str] = {}  # of every input, by key
        self._shown: tuple[Study, int, list[Section]] | None = None
        self._before: tuple[Study, int, list[Section]] | None = None  # the form before the latest edit
        self._news = ""
        self.goal, self.prior = GoalStep(session, self.names), PriorStep(session, self.names)
        self.collection = plan_form(session, self.names)
        help = "Keep the prior, but drop the summary of the data, with its findings and its report section."
        self._forget = button("Forget the data", help, self._drop_pilot)
        help, rare = "Show or hide the inputs that few studies need.", plan_form(session, self.names)
        self.more = MoreOptions("More options", help, rare, beside=[self.goal.add], below=[row(None, self._forget)])
        self._note = text_label(role=MUTED)
        third = column(heading("3  How will you collect it?"), self.collection, self._note, self.more, gap=4)
        self.setLayout(column(self.goal, self.prior, third, None, gap=9))
        self.goal.selected.connect(self._turn_to_goal)

    def refresh(self) -> None:
        study, place = self._session.study, self.goal.place
        goal, prior, population, collection = sections = plan_sections(study, place)
        self.names.update({item.key: item.kind.label for section in reversed(sections) for item in section.items})
        self.goal.refresh(goal)
        self.prior.refresh(place, prior, population)
        self.collection.show_sections([collection])
        show_text(self._note, collection.note)
        self._forget.setVisible(study.pilot is not None)
        self.more.refresh(sections)
        self._tell_what_else_changed(study, place, sections)

    def _tell_what_else_changed(self, study: Study, goal_index: int, sections: list[Section]) -> None:
        edit, news = self._session.latest_edit, ""
        if edit and self._shown and self._shown[0] is edit[0]:
            self._before = self._shown
        self._shown = study, goal_index, sections
        if edit and edit[1].label and self._before and self._before[0] is edit[0] and self._before[1] == goal_index:
            news = also_changed(self._before[2], sections, edit[1].label)
        if news != self._news:
            self._news = news
            self._session.announced.emit(news)

    def _turn_to_goal(self) -> None:
        self._session.end_run()
        for form in (self.goal.form, self.more.form):
            form.forget_input()

    def _drop_pilot(self) -> None:
        self._session.commit(self._session.study.changed(pilot=None), origin=Origin("Data"))
