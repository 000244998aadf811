"""The answer, with its plots and tables."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLabel, QRadioButton, QSizePolicy, QWidget

from planner.base.errors import InputError
from planner.base.figure import Figure
from planner.forms.collection import given_section, givens_on_offer, with_given
from planner.forms.hiding import choosing
from planner.forms.plan import sizes_section
from planner.plan.plan import Plan
from planner.present.finding import Mend
from planner.present.plan.overview import AS_PRINTED, Overview, View, picture_shown, pictures_on_offer
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import methods_offered
from planner.study.study import Study
from ui.plan.item_form import ItemForm
from ui.plan.tables import Tables
from ui.session import Origin, Session
from ui.theme import ACCENT, MUTED
from ui.widgets.basics import Combo, column, row, set_help, show_text, text_label, warn
from ui.widgets.findings import FindingsList
from ui.widgets.form import Form
from ui.widgets.plot import PlotView

_COMPARISONS = {"sizes": "Compare sizes", "methods": "Compare methods"}


def _selectable(label: QLabel, name: str) -> QLabel:
    label.setObjectName(name)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


class PlanResults(QWidget):
    view_changed = Signal()
    tab_wanted = Signal(str)

    def __init__(self, session: Session, names: Mapping[str, str]) -> None:
        super().__init__()
        self._session, self._picture, self._place = session, "", 0
        self._plan: Plan | None = None
        self.headline = _selectable(text_label(role=ACCENT, scale=1.9, bold=True), "Answer")
        self.sentence = _selectable(text_label(scale=1.15), "What it guarantees")
        self.chain = _selectable(text_label(role=MUTED), "From the headline to n")
        self.cost = _selectable(text_label(bold=True, wrap=False), "Cost")
        self.shape = _selectable(text_label(), "The tail's shape")
        self.today = _selectable(text_label(), "Known today")
        self.comparison = _selectable(text_label(), "Comparison")
        self.findings = FindingsList()
        self.findings.mended.connect(self._mend)
        self.given = ItemForm(session, names, label_width=0)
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
        title, steps = row(self.headline, column(self.need, self.afford, gap=0)), row(self.chain, self.cost, gap=12)
        plots, lower = row(self.distribution, self.against_n, gap=14), row(self.tables, self.prior, gap=14)
        for layout, stretches in ((title, (1, 0)), (steps, (1, 0)), (plots, (1, 1)), (lower, (68, 32))):
            for place, stretch in enumerate(stretches):
                layout.setStretch(place, stretch)
        controls = row(self.picture, self.compare, self.sizes, self.cumulative, None, gap=10)
        said = title, self.given, self.sentence, self.today, steps, self.comparison, self.shape, self.findings
        whole = column(*said, gap=4)
        whole.addSpacing(4)
        for part, stretch in ((plots, 68), (controls, 0), (lower, 32)):
            whole.addLayout(part, stretch)
        self.setLayout(whole)
        self._whole, self._lower = whole, lower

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
        self.show_right_plot(overview.against_n)
        if self._session.study.given:
            self.refresh_controls(self._place)

    def show_right_plot(self, figure: Figure | None) -> None:
        self.against_n.setVisible(figure is not None)
        if figure is not None and figure is not self.against_n.figure:
            self.against_n.show_figure(figure)

    def _mend(self, mend: Mend) -> None:
        if mend.apply is None:
            self.tab_wanted.emit(mend.tab)
            return
        if self._plan is None or self._plan.design != self._session.study:  # it was found for an earlier study
            return
        try:
            self._session.commit(mend.apply(self._session.study), origin=Origin(mend.label))
        except InputError as error:
            warn(self, f"That cannot be done here: {error}")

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
