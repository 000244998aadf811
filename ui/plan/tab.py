"""The Plan tab: three steps on the left, and on the right the answer, kept up to date as one types."""

from contextlib import suppress

from PySide6.QtCore import Signal

from planner.base.errors import InputError
from planner.forms.dragging import dragged
from planner.present.plan.overview import Overview, View, is_instant, make_overview
from planner.present.plan.thresholds import Thresholds, threshold_choices
from planner.present.plan.ways import WAYS, Route, ways, ways_table
from planner.present.vocabulary import vocabulary
from planner.present.words.priors import prior_figure
from planner.study.refitting import has_threshold_choices
from planner.study.study import Study
from ui.plan.results import PlanResults
from ui.plan.steps import Steps
from ui.session import Origin, Session
from ui.tasks import TaskRunner
from ui.theme import ALERT, MUTED
from ui.widgets.basics import button, column, holder, row, show_text, text_label, warn
from ui.widgets.tab import StudyTab, TaskBar, Veil, sides

THRESHOLDS = "Thresholds"
_MOST_TABS = 5  # that fit beside the prior's plot
_WIDE_TABLES = (WAYS, THRESHOLDS, "Layers", "Collection", "Updates")  # they take the room of the prior's plot


class PlanTab(StudyTab):
    answered = Signal()
    tab_wanted = Signal(str)  # "pilot" or "check"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.overview: Overview | None = None
        self._asked: tuple[Study, View] | None = None
        self._drawn_prior: object = None
        self._thresholds: Thresholds | None = None
        self._thresholds_of: Overview | None = None  # the overview that they were last asked for
        self._routes: tuple[Route, ...] = ()  # the last that were worked out, which stay in view meanwhile
        self.runner, self._threshold_runner, self._way_runner = (TaskRunner(self) for _ in range(3))
        self.runner.stopped.connect(self._stopped)
        self.runner.failed.connect(self._stopped)
        self.steps = Steps(session)
        self.results = results = PlanResults(session, self.steps.names)
        self.veil = Veil(results, spared=(results.given, results.need, results.afford))
        self.status = text_label(role=ALERT)
        self._notes = text_label(role=MUTED)
        self._read_notes = ""  # which the user has put out of sight
        dismiss = button(
            "Dismiss", "Put this note out of sight. The study keeps it: see the Report tab.", self._dismiss_notes
        )
        self._notes_row = holder(row((self._notes, 1), dismiss))
        self.retry = button("Calculate again", "Start the cancelled calculation again.", self.refresh)
        self.retry.hide()
        bars = map(TaskBar, (self.runner, self._threshold_runner, self._way_runner))
        right = column((results, 1), self._notes_row, row(self.status, self.retry), *bars, gap=2, margin=12)
        right.setContentsMargins(12, 6, 12, 6)
        left = column(self.steps)
        left.setContentsMargins(10, 6, 10, 2)
        self.setLayout(column(sides("Plan", left, right)))
        self.steps.goal.selected.connect(self.refresh)
        results.view_changed.connect(self.refresh)
        results.tab_wanted.connect(self.tab_wanted)
        results.tables.turned.connect(self._show_lower_half)
        results.tables.row_chosen.connect(self._take_row)
        for plot in (results.distribution, results.against_n):
            plot.dragged.connect(self._drag)
            plot.released.connect(session.end_gesture)

    @property
    def is_current(self) -> bool:
        """Whether what is drawn answers what the form shows."""
        return self._asked is not None and not self.runner.is_busy and not self.session.fault

    def refresh(self) -> None:
        study, place = self.session.study, self.steps.goal.place
        self.steps.refresh()
        self.results.refresh_controls(place)
        self._notes.setText(study.notes)
        self._notes_row.setVisible(study.notes not in ("", self._read_notes))
        self.retry.hide()
        show_text(self.status, self.session.fault and f"This answer is out of date: {self.session.fault}")
        self._draw_prior()
        view = self.results.view(place)
        if self._asked != (study, view):
            self._ask(study, view)
        self.veil.follow(self.is_current, is_coming=not self.session.fault)

    def _draw_prior(self) -> None:
        study = self.session.study
        parameter = study.goals[self.steps.goal.place].parameter
        wanted = study.priors.of(parameter), parameter, vocabulary(study)
        tables = self.results.tables
        has_room = tables.name not in _WIDE_TABLES and (len(tables.tables) <= _MOST_TABS or tables.name == "Prior")
        names_methods = self.results.view(self.steps.goal.place).by_method and tables.name != "Prior"
        is_shown = has_room and not (names_methods or wanted[0].law.is_fixed)
        self.results.prior.setVisible(is_shown)
        if is_shown and self._drawn_prior != wanted:
            self._drawn_prior = wanted
            self.results.prior.show_figure(prior_figure(*wanted))

    def _ask(self, study: Study, view: View) -> None:
        self._asked = None
        self._threshold_runner.cancel()
        self._way_runner.cancel()
        if self._thresholds_of and self._thresholds_of.plan.design.pilot != study.pilot:
            self._thresholds = None  # they are another pilot's
        if is_instant(study, view):
            self.runner.cancel()
            self.veil.drop_soon()  # in case it fails
            overview = make_overview(study, view)
            self._asked = study, view
            self._show(overview)
        else:
            self._asked = study, view
            self.runner.start(lambda job: make_overview(study, view, job), self._show)

    def _show(self, overview: Overview) -> None:
        self.overview = overview
        self.results.show_overview(overview)
        if WAYS in overview.tables:
            place = min(self.steps.goal.place, len(overview.plan.goals) - 1)
            self._way_runner.start(lambda job: ways(overview.plan, place, job), self._show_ways)
        else:
            self._routes = ()
        self._show_lower_half()
        self.veil.follow(self.is_current, is_coming=not self.session.fault)
        self.answered.emit()

    def _show_lower_half(self) -> None:
        """The answers across thresholds take a solve each, so they are worked out only while they are in view."""
        overview, tables, place = self.overview, self.results.tables, self.steps.goal.place
        if overview is None or place >= len(overview.plan.goals):
            return
        design, found = overview.plan.design, self._thresholds
        choices = {WAYS: next((row for row, route in enumerate(self._routes) if route.is_taken), None)}
        every = {**overview.tables, THRESHOLDS: found.table if found else None}
        every |= {WAYS: ways_table(self._routes)} if WAYS in every else {}
        if has_threshold_choices(design, place):
            choices[THRESHOLDS] = found.current if found else None
        else:
            del every[THRESHOLDS]
        tables.show_tables(every, choices)
        self.results.give_table_room(tables.name == THRESHOLDS)
        if tables.name != THRESHOLDS:
            self._thresholds = self._thresholds_of = None
        elif self._thresholds_of is not overview:
            self._thresholds_of = overview
            self._threshold_runner.start(lambda job: threshold_choices(design, place, job), self._show_thresholds)
        self._draw_prior()

    def _show_ways(self, routes: tuple[Route, ...]) -> None:
        self._routes = routes
        self._show_lower_half()

    def _show_thresholds(self, found: Thresholds | None) -> None:
        self._thresholds = found
        self._show_lower_half()

    def _take_row(self, place: int) -> None:
        found = self._thresholds
        try:
            if self.results.tables.name == WAYS:
                way = self._routes[place].way
                self.session.commit(way.change(self.session.study), origin=Origin(way.name))
            elif found and place != found.current:
                self.session.choose(THRESHOLDS, found.current, place, lambda study, *_: found.applied(place, study))
        except InputError as error:
            warn(self, f"That row cannot serve this study: {error}")

    def _stopped(self, reason: str = "The calculation was cancelled.") -> None:
        self._asked = None
        show_text(self.status, f"This answer is out of date. {reason}")
        self.retry.show()
        self.veil.drop()

    def _drag(self, handle: str, value: float) -> None:
        with suppress(InputError):  # dragged past what the study allows
            self.session.commit(dragged(self.session.study, self.steps.goal.place, handle, value), handle)

    def _dismiss_notes(self) -> None:
        self._read_notes = self.session.study.notes
        self._notes_row.hide()
