"""Step 2: what do you expect?"""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from planner.base.errors import KeyPath
from planner.forms.items import Section
from planner.forms.prior import expert_section, prior_feedback
from planner.priors.mixture import MOST_EXPERTS, Mixture
from planner.priors.prior import Prior
from ui.plan.item_form import plan_form
from ui.session import Session
from ui.theme import MUTED
from ui.widgets.basics import Combo, button, column, heading, holder, row, show_text, text_label
from ui.widgets.places import mark_picker


class PriorStep(QWidget):
    def __init__(self, session: Session, names: Mapping[str, str]) -> None:
        super().__init__()
        self._session, self._place, self._parameter, self._chosen = session, 0, "index", 0
        self.form, self.expert_form, self.population_form = (plan_form(session, names) for _ in range(3))
        self.experts = Combo("Expert", "Whose opinion to edit.")
        self.experts.activated.connect(self._select)
        mark_picker(self.experts)
        self.add = button("+ Add", "Add an expert, starting from a copy of this one.", self._add)
        self.remove = button("Remove", "Remove this expert.", self._remove)
        picker = row((self.experts, 1), self.add, self.remove)
        self._pool = holder(column(picker, self.expert_form, gap=4))
        self.feedback = text_label(role=MUTED)
        title = heading("2  What do you expect?")
        self.setLayout(column(title, self.form, self._pool, self.feedback, self.population_form, gap=4))

    @property
    def _experts(self) -> tuple[Prior, ...]:
        prior = self._session.study.priors.of(self._parameter)
        return prior.parts if isinstance(prior, Mixture) else ()

    @property
    def _expert(self) -> int:
        return min(self._chosen, len(self._experts) - 1)

    @property
    def _expert_path(self) -> KeyPath:
        return "priors", self._parameter, "parts", self._expert

    def refresh(self, goal_index: int, prior: Section, population: Section) -> None:
        self._place, parameter = goal_index, self._session.study.goals[goal_index].parameter
        if parameter != self._parameter:
            self._parameter = parameter
            self.form.forget_input()
            self.expert_form.forget_input()
        self.form.show_sections([prior])
        self.population_form.show_sections([population])
        self._show_expert()

    def _show_expert(self) -> None:
        study = self._session.study
        prior = study.priors.of(self._parameter)
        self._pool.setVisible(isinstance(prior, Mixture))
        if isinstance(prior, Mixture):
            self.experts.set_options({str(place): name for place, name in enumerate(prior.names())})
            self.experts.choose(str(self._expert))
            self.add.setEnabled(len(prior.parts) < MOST_EXPERTS)
            self.remove.setEnabled(len(prior.parts) > 1)
        self.expert_form.show_sections([expert_section(study, self._place, self._expert)] if self._experts else [])
        show_text(self.feedback, prior_feedback(study, self._place, self._expert))

    def _select(self, place: int) -> None:
        self._chosen = place
        self._session.end_gesture()
        self.expert_form.forget_input()
        self._show_expert()

    def _add(self) -> None:
        study, experts = self._session.study, self._experts
        copy = study.value_at(self._expert_path).changed(name=None)
        self.expert_form.forget_input()
        self._chosen = len(experts)
        self._session.commit(study.with_value(self._expert_path[:-1], (*experts, copy)))

    def _remove(self) -> None:
        self.expert_form.forget_input()
        self._session.commit(self._session.study.with_value(self._expert_path, None))
