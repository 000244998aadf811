"""The answer, with its plots and tables."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QRadioButton, QSizePolicy, QWidget

from planner.base.errors import InputError
from planner.forms.collection import given_section, givens_on_offer, with_given
from planner.forms.hiding import choosing
from planner.forms.plan import sizes_section
from planner.plan.plan import Plan
from planner.present.finding import Mend
from planner.present.plan.overview import AS_PRINTED, Overview, View, picture_shown, pictures_on_offer
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import methods_offered
from planner.study.study import Study
from ui.plan.item_form import plan_form
from ui.plan.tables import Tables
from ui.session import Origin, Session
from ui.theme import ACCENT, MUTED
from ui.widgets.basics import Combo, column, result_label, row, set_help, show_text, warn
from ui.widgets.findings import FindingsList
from ui.widgets.form import Form
from ui.widgets.plot import PlotView

_COMPARISONS = {"sizes": "Compare sizes", "methods": "Compare methods"}


class PlanResults(QWidget):
    view_changed = Signal()
    tab_wanted = Signal(str)

    def __init__(self, session: Session, names: Mapping[str, str]) -> None:
        super().__init__()
        self._session, self._picture, self._place = session, "", 0
        self._plan: Plan | None = None
        self.headline, self.sentence = result_label(ACCENT, scale=1.9, bold=True), result_label(scale=1.15)
        self.chain, self.cost = result_label(MUTED), result_label(bold=True)
        self.cost.setWordWrap(False)
        self.shape, self.today, self.comparison = result_label(), result_label(), result_label()
        self.findings = FindingsList()
        self.findings.mended.connect(self._mend)
        self.given = plan_form(session, names, label_width=0)
        self.given.setMaximumWidth(self.fontMetrics().horizontalAdvance("0") * 46)
        self.need = self._direction("What I need", "Find the size that meets your goal.", False)
        self.afford = self._direction("What I can afford", "Find what a budget, a time or a size buys.", True)
        self.distribution, self.against_n = PlotView("Distribution plot"), PlotView("Size plot")
        self.prior, self.tables = PlotView("Prior plot"), Tables()
        for part in (self.distribution, self.against_n, self.prior, self.tables):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)  # the layout shares out the room
        self._make_controls()
        self._lay_out()
        session.opened.connect(self._start_over)

    def _direction(self, name: str, help: str, is_given: bool) -> QRadioButton:
        radio = QRadioButton(name)
        radio.setAutoExclusive(False)  # the study says which is on, and Tab reaches both
        set_help(radio, name, help)
        radio.clicked.connect(partial(self._set_direction, is_given))
        return radio

    def _make_controls(self) -> None:
        self.picture = Combo("Show", "What the left plot shows.")
        self.compare = Combo("Compare", "What the curves and the table's rows stand for.", _COMPARISONS)
        for combo in (self.picture, self.compare):
            combo.setSizeAdjustPolicy(Combo.SizeAdjustPolicy.AdjustToContents)
            combo.setMinimumWidth(70)
        self.cumulative = QCheckBox("Cumulative")
        set_help(self.cumulative, "Cumulative", "Draw distribution functions instead of densities.")
        self.picture.activated.connect(self._set_picture)
        self.compare.activated.connect(self.view_changed)
        self.cumulative.clicked.connect(self.view_changed)
        self.sizes = Form(self._session, label_width=0)

    def _lay_out(self) -> None:
        title = row((self.headline, 1), column(self.need, self.afford, gap=0))
        steps = row((self.chain, 1), self.cost, gap=12)
        plots = row((self.distribution, 1), (self.against_n, 1), gap=14)
        self._lower = row((self.tables, 68), (self.prior, 32), gap=14)
        controls = row(self.picture, self.compare, self.sizes, self.cumulative, None, gap=10)
        said = title, self.given, self.sentence, self.today, steps, self.comparison, self.shape, self.findings
        self._whole = column(*said, (plots, 68), controls, (self._lower, 32), gap=4)
        self._whole.insertSpacing(len(said), 4)
        self.setLayout(self._whole)

    def give_table_room(self, is_long: bool) -> None:
        """A table to choose from takes as much height as the plots."""
        self._whole.setStretchFactor(self._lower, 68 if is_long else 32)

    def view(self, place: int) -> View:
        by_method = self.compare.key == "methods" and not self.compare.isHidden()
        return View(place, by_method, self.cumulative.isChecked(), self._picture)

    def refresh_controls(self, goal_index: int) -> None:
        study, self._place = self._session.study, goal_index
        self.need.setChecked(study.given is None)
        self.afford.setChecked(study.given is not None)
        self.given.show_sections([given_section(study, self._plan)])
        goal, pictures = study.goals[goal_index], pictures_on_offer(study, goal_index)
        picture = picture_shown(study, View(goal_index, picture=self._picture))
        self.picture.set_options(pictures)
        self.picture.choose(picture)
        self.picture.setVisible(len(pictures) > 1)
        has_methods = vocabulary(study).compares_methods and len(methods_offered(goal, study.population)) > 1
        self.compare.setVisible(has_methods and picture != AS_PRINTED)
        self.cumulative.setVisible(picture == "density")
        has_sizes = not self.view(goal_index).by_method
        self.sizes.show_sections([sizes_section(study)] if has_sizes else [])

    def show_overview(self, overview: Overview) -> None:
        said, self._plan = overview.answer, overview.plan
        self.headline.setText(said.headline)
        self.sentence.setText(
            f"Goal {self._place + 1}: {said.sentence}" if len(overview.plan.goals) > 1 else said.sentence
        )
        show_text(self.chain, "  →  ".join(said.chain))
        show_text(self.shape, said.shape)
        show_text(self.cost, said.cost)
        show_text(self.today, said.today)
        show_text(self.comparison, " ".join(filter(None, (said.comparison, *said.asides.values()))))
        self.findings.show_findings(said.findings)
        self.distribution.show_figure(overview.distribution)
        self.against_n.setVisible(overview.against_n is not None)
        if overview.against_n is not None:
            self.against_n.show_figure(overview.against_n)
        if self._session.study.given:
            self.refresh_controls(self._place)

    def _mend(self, mend: Mend) -> None:
        if mend.apply:
            if self._plan is None or self._plan.design != self._session.study:  # it was found for an earlier study
                return
            try:
                self._session.commit(mend.apply(self._session.study), origin=Origin(mend.label))
            except InputError as error:
                warn(self, f"That cannot be done here: {error}")
                return
        if mend.tab:
            self.tab_wanted.emit(mend.tab)

    def _set_direction(self, is_given: bool) -> None:
        def edit(study: Study, is_given: bool) -> Study:
            return with_given(study, givens_on_offer(study)[0], self._plan) if is_given else study.changed(given=None)

        def change(study: Study, old: bool, new: bool) -> Study:
            return choosing(study, "given", old, new, edit)

        self._session.choose("What I can afford", self._session.study.given is not None, is_given, change)
        self.refresh_controls(self._place)
        if given := self._session.study.given:
            self.given.fields[given.key].take_focus()

    def _set_picture(self) -> None:
        self._picture, study = self.picture.key, self._session.study
        self._session.commit(study.changed(teaching=self._picture == AS_PRINTED or None), origin=Origin("Show"))
        self.view_changed.emit()

    def _start_over(self) -> None:
        self._picture, self._plan = "", None
