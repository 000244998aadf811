"""The prior that the pilot gives, and the click that puts it in the study."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFormLayout, QWidget

from planner.base.errors import InputError
from planner.base.formatting import capitalised, listing
from planner.base.inputs import Number
from planner.forms.facts import facts_question, for_the_tail_alone, goals_needing, is_first_value, needs_clause
from planner.models.population import Population
from planner.present.words.goals import moved_goals
from planner.study.from_pilot import facts_to_ask, with_pilot
from planner.study.recruitment import Recruitment, sampled_as
from planner.study.study import Study
from ui.pilot.sources import data_words
from ui.pilot.workbench import Workbench
from ui.session import Origin
from ui.theme import ALERT, MUTED, TINT
from ui.widgets.basics import button, column, holder, row, text_label
from ui.widgets.fields import NumberEdit, NumberField
from ui.widgets.tab import TaskBar
from ui.widgets.typed_numbers import write_typed

if TYPE_CHECKING:
    from planner.pilot.result import PilotResult
    from planner.pilot.summary.pilot_summary import PilotSummary

_SHARES = {"tail_share", "mean_below"}


def _announcement(before: Study, after: Study, result: PilotResult) -> str:
    parts = ["The fit is now the prior.", *moved_goals(before, after)]
    if "index" not in before.parameters:
        parts.append("No goal uses it yet: these goals rest on another prior.")
    if before.adopted:
        parts.append("The adopted n was dropped.")
    if sampled_as(after) == "pilot":
        parts.append("The plan repeats its design.")
    return " ".join([*parts, "Undo brings back the old prior."])


def _without_keys(error: InputError, study: Study) -> str:
    """The input at fault is named by its label, never by its place in the file."""
    if not error.path:
        return error.message
    key, kinds = str(error.path[-1]), {**Recruitment.inputs(), **Population.inputs()}
    for goal in study.goals:
        kinds |= goal.inputs()
    label = data_words(study).labels.get(key, kinds[key].label if key in kinds else "")
    return f"{f'“{label}”' if label else 'A value on the Plan tab'} {error.message}"


class _Facts(QWidget):
    """Asks for what the study states and the new data do not give."""

    confirmed = Signal()
    declined = Signal()
    sampled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.fields: dict[str, NumberField] = {}
        self._kinds: dict[str, Number] = {}
        self._typed: dict[str, float] = {}
        self._form = QFormLayout()
        self._text = text_label()
        help = "Ask how heavy the tail is, which needs none of these figures."
        self._alone = button("Plan for the tail alone", help, self.declined.emit)
        help = "Take both shares from these data. That is wrong for a rich list, or if the rich were oversampled."
        self._whole = button("The data sample the whole population", help, self.sampled.emit)
        self._keep = button("Same as before", "Fill in the values that the study has now.", self._fill)
        buttons = holder(column(self._keep, self._whole, self._alone, None))
        question = column(self._text, row(holder(self._form), buttons, None, gap=12), margin=8)
        self.setLayout(column(holder(question, TINT)))
        self.hide()

    def ask(self, study: Study, old: dict[str, float], pilot: PilotSummary) -> None:
        typed = {key: value for key, value in old.items() if not is_first_value(study, key, value)}
        self.fields, self._kinds, self._typed = {}, {}, typed
        self._text.setText(facts_question(study, old, pilot.scale, data_words(study)))
        self._whole.setText(f"The data sample the whole population ({pilot.n:,} of {pilot.values:,} in the tail)")
        is_said = bool(study.data and study.data.whole_population)
        self._whole.setVisible(pilot.n < pilot.values and not is_said and not _SHARES.isdisjoint(old))
        self._keep.setVisible(bool(typed))
        self._alone.setVisible(bool(goals_needing(study, old)))
        while self._form.rowCount():
            self._form.removeRow(0)
        for key, value in old.items():
            kind = (Recruitment if key == "held" else Population).inputs()[key]
            assert isinstance(kind, Number)
            kind = replace(kind, label=data_words(study).labels.get(key, kind.label))
            edit = NumberEdit(kind)
            edit.returnPressed.connect(self.confirmed)
            self.fields[key], self._kinds[key] = NumberField(kind, "", edit), kind
            self.fields[key].show_blank(f"was {write_typed(value, kind)}" if key in typed else "")
            self._form.addRow(text_label(kind.label, wrap=False), edit)
        self.show()
        next(iter(self.fields.values())).take_focus()

    def _fill(self) -> None:
        for key, value in self._typed.items():
            self.fields[key].show(value, self._kinds[key])

    def answers(self, study: Study) -> dict[str, float | None]:
        found = {}
        for key, field in self.fields.items():
            try:
                found[key] = field.value()
            except InputError as error:
                raise InputError(f"{self._kinds[key].label}: {error.message}") from None
        if lacking := [key for key, value in found.items() if value is None and goals_needing(study, [key])]:
            labels = listing([f"“{self._kinds[key].label}”" for key in lacking])
            raise InputError(f"{needs_clause(study, lacking)} {labels}. Fill that in, or plan for the tail alone.")
        return found


class PriorBar(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._session, self._bench = bench.session, bench
        self.text, self._facts = text_label(), _Facts()
        self._facts.confirmed.connect(self._make_prior)
        self._facts.declined.connect(self._plan_for_the_tail)
        self._facts.sampled.connect(self._take_as_whole)
        self._awaited: Study | None = None  # whose fit is to become the prior as soon as it is ready
        self._asked_of: PilotResult | None = None
        self._resume = button("Carry on", "Finish the calculation that was stopped.", bench.carry_on)
        self._plan = button("Show the plan", "Go to the Plan tab.", self._session.plan_wanted.emit)
        self._use = button("Make it the prior", "Put this fit in the study, and show the plan.", self._make_prior)
        font = self._use.font()
        font.setBold(True)
        self._use.setFont(font)
        task_bar = TaskBar(bench.runner)  # in this row, so that the plots keep their size when it appears
        task_bar.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 26)
        line = row((self.text, 1), task_bar, self._resume, self._plan, self._use)
        self.setLayout(column(self._facts, line))

    @property
    def _ready(self) -> PilotResult | None:
        result = self._bench.outcome.result if self._bench.outcome and self._bench.is_finished else None
        return result if result and result.prior else None

    def refresh(self) -> None:
        bench, outcome, ready = self._bench, self._bench.outcome, self._ready
        is_kept = bool(
            outcome and not outcome.stage and outcome.study.pilot and (outcome.is_lost or not outcome.study.data)
        )
        is_taken = is_kept or bool(ready and outcome and outcome.is_in_study)
        is_stopped = not (bench.runner.is_busy or bench.is_finished or bench.dragging or self._session.fault)
        if trouble := bench.setback or capitalised(self._session.fault):
            text, role = trouble, ALERT
        elif bench.dragging or bench.runner.is_busy:
            text, role = "Resampling starts when you let go." if bench.dragging else f"{bench.doing}…", MUTED
        elif ready and outcome and outcome.digest:
            text, role = "The study rests on this fit." if is_taken else outcome.digest.prior, QPalette.ColorRole.Text
        else:
            text, role = "" if is_kept else "There is no prior until the fit is complete.", MUTED
        self.text.setText(text)
        self.text.setForegroundRole(role)
        self._resume.setVisible(is_stopped)
        self._plan.setVisible(is_taken)
        self._use.setVisible(not is_taken)
        self._use.setEnabled(ready is not None)
        if ready is None or ready is not self._asked_of:
            self._facts.hide()
        if ready is not None:
            if self._awaited == self._session.study:
                QTimer.singleShot(0, self, self._make_prior)  # not while the tab is being drawn
            self._awaited = None

    def _take_as_whole(self) -> None:
        study = self._session.study
        if study.data is not None:
            self._awaited = study.changed(data=study.data.changed(whole_population=True))
            self._session.commit(self._awaited, origin=Origin("Whole population"))

    def _make_prior(self) -> None:
        before, result = self._session.study, self._ready
        if result is None or result.summary is None:
            return
        if (unknown := facts_to_ask(before, result)) and self._facts.isHidden():
            self._asked_of = result
            self._facts.ask(before, unknown, result.summary)
            return
        try:
            answers = self._facts.answers(before) if unknown else {}
        except InputError as error:
            self._bench.refuse(error.message)
        else:
            self._take(before, result, answers)

    def _plan_for_the_tail(self) -> None:
        study, result = self._session.study, self._ready
        if result is not None:
            unknown = facts_to_ask(study, result)
            self._take(for_the_tail_alone(study, unknown), result, dict.fromkeys(unknown))

    def _take(self, before: Study, result: PilotResult, answers: dict[str, float | None]) -> None:
        session = self._session
        try:
            study = with_pilot(before, result, answers)
        except InputError as error:
            self._bench.refuse(f"The study cannot take this prior. {_without_keys(error, before)}")
            return
        session.jumped.emit()  # a half-typed prior on the Plan tab must not hide this one
        session.plan_wanted.emit()
        session.commit(study, origin=Origin("Prior", session.plan_wanted.emit))
        session.announced.emit(_announcement(before, study, result))
        self._facts.hide()
