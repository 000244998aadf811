"""The Check tab: simulates the planned study, and shows the results as they come."""

from functools import partial

from PySide6.QtCore import QTimer

from planner.base.formatting import listing
from planner.check.results import Check
from planner.check.run import run_check
from planner.check.simulator import Memory
from planner.forms.check import check_section
from planner.present.check.adoption import adoption
from planner.present.check.wording import always_simulated, response_note
from planner.present.finding import Mend
from planner.present.vocabulary import vocabulary
from planner.study.check_settings import CheckSettings, switches_on
from planner.study.study import Study
from ui.check.results import CheckResults
from ui.session import Session, same_inputs
from ui.tasks import Job, TaskRunner
from ui.theme import ALERT, MUTED
from ui.widgets.basics import button, column, heading, row, show_text, text_label
from ui.widgets.form import Form
from ui.widgets.more_options import MoreOptions
from ui.widgets.tab import StudyTab, TaskBar, Veil, sides


class CheckTab(StudyTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.check: Check | None = None  # of the study as it now is, and perhaps unfinished
        self._asked: Study | None = None
        self._is_drawn = False  # whether the results on screen are of that study
        self._stop_reason = ""
        self._memory: Memory = {}  # touched by the runner's one thread only
        self.runner = TaskRunner(self)
        self.runner.stopped.connect(self._stopped)
        self.runner.failed.connect(self._stopped)
        self._redraw = QTimer(self, singleShot=True, interval=60)  # results can come faster than they are drawn
        self._redraw.timeout.connect(self._draw)
        self._departures = Form(session, 22)
        self._response, self._included = text_label(role=MUTED), text_label(role=MUTED)
        help = "Show or hide the size, effort and seed of the simulation."
        self._options = MoreOptions("Simulation options", help, Form(session, 22))
        self.adopt = button(
            "Adopt this n", "Make this the plan's sample size. The report then says why. Undo reverses it.", self._adopt
        )
        self.results = CheckResults(self.adopt, self._mend)
        self.veil = Veil(self.results)
        self.status = text_label(role=ALERT)
        self.retry = button("Continue", "Carry on with the simulation that was stopped.", self._start)
        first = column(heading("What may go wrong?"), self._departures, self._response, self._included, gap=8)
        results = column((self.results, 1), row((self.status, 1), self.retry), TaskBar(self.runner), gap=2, margin=12)
        self.setLayout(column(sides("Check", column(first, self._options, None, gap=16, margin=10), results)))
        self._departures.edited.connect(self._show_departures)
        session.changed.connect(self._drop_unseen_work)
        session.opened.connect(self._show_first_page)
        self._show_first_page()

    @property
    def is_current(self) -> bool:
        """Whether what is drawn is the finished check of what the forms show."""
        return self.check is not None and self.check.is_finished and not self.session.fault

    def refresh(self) -> None:
        self._refresh_form()
        if not same_inputs(self._asked, self.session.study):
            self._start()
        elif self.check and self.check.is_finished:  # an undo may have brought back an older record
            self.session.keep_check(self.check.record)
        self._show_state()

    def _refresh_form(self) -> None:
        study = self.session.study
        settings, words, section = study.check or CheckSettings(), vocabulary(study), check_section(study)
        self._departures.show_sections([section])
        self._options.refresh([section])
        is_on = "nonresponse" in switches_on(study, settings)
        show_text(self._response, response_note(settings, words) if is_on else "")
        included = always_simulated(study, words)
        show_text(self._included, f"Always simulated: {listing(included)}." if included else "")

    def _start(self) -> None:
        study, memory = self.session.study, self._memory
        self._asked, self.check, self._is_drawn, self._stop_reason = study, None, False, ""

        def work(job: Job) -> Check:
            return run_check(study, job, partial(job.send, self._receive), memory)

        self.runner.start(work, self._receive)
        self._show_state()

    def _drop_unseen_work(self) -> None:
        if not self.isVisible() and self._asked and not same_inputs(self._asked, self.session.study):
            self.runner.cancel()
            self._asked, self.check, self._is_drawn = None, None, False
            self._show_state()
            self.veil.drop()

    def _receive(self, check: Check) -> None:
        self.check = check
        if check.is_finished:
            self._draw()
            if same_inputs(self._asked, self.session.study):
                self.session.keep_check(check.record)
        elif not self._redraw.isActive():
            self._redraw.start()

    def _draw(self) -> None:
        self._redraw.stop()
        if self.check is not None:
            self.results.show_check(self.check)
            self._is_drawn = True
        self._show_state()

    def _stopped(self, reason: str = "The simulation was cancelled.") -> None:
        self._stop_reason = reason
        self._draw()
        self.results.headline.setText("The check is unfinished")

    def _show_state(self) -> None:
        fault, is_drawn = self.session.fault, self._is_drawn
        state = "incomplete" if is_drawn else "out of date"
        stopped = self._stop_reason and f"These results are {state}. {self._stop_reason}"
        show_text(self.status, f"These results are out of date: {fault}" if fault else stopped)
        self.retry.setVisible(bool(stopped) and not fault)
        self.veil.follow(is_drawn and not fault, is_coming=not (fault or stopped))
        self._show_adoption()

    def _show_adoption(self) -> None:
        """The button belongs to the headline that is drawn, but works only while that is current."""
        shown = self.results.check
        proposal = shown.proposal if shown and shown.proposal and adoption(shown.plan, shown.record) else None
        self.adopt.setVisible(proposal is not None)
        if proposal is not None:
            adopted = shown.plan.adoption if shown else None
            is_adopted = adopted is not None and adopted.n == proposal
            self.adopt.setText(f"n = {proposal:,} is adopted" if is_adopted else f"Adopt n = {proposal:,}")
            self.adopt.setEnabled(self.is_current and not is_adopted)

    def _adopt(self) -> None:
        if self.is_current and self.check and (proposal := adoption(self.check.plan, self.check.record)):
            self.results.pages.tabBar().setFocus()  # the button is about to be disabled
            self.session.commit(self.session.study.changed(adopted=proposal))
            self.session.announced.emit(f"The plan now uses n = {proposal.n:,}, and the report says why.")

    def _mend(self, mend: Mend) -> None:
        if mend.apply and self.check and not self.session.fault:
            self.session.commit(mend.apply(self.session.study))

    def _show_departures(self) -> None:
        self.results.pages.setCurrentWidget(self.results.departures)

    def _show_first_page(self) -> None:
        study = self.session.study
        self.results.start_afresh(study.check is not None and bool(switches_on(study, study.check)))
