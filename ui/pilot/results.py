"""The verdict, the findings with their mends, and the pages."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from planner.base.errors import InputError
from planner.present.finding import Finding, Mend
from ui.pilot.intake import Intake
from ui.pilot.outcome import Outcome
from ui.pilot.pages import Pages
from ui.pilot.sources import PASTED, data_words
from ui.pilot.workbench import Workbench
from ui.session import Origin
from ui.theme import ACCENT
from ui.widgets.basics import column, holder, result_label, show_text
from ui.widgets.findings import FindingsList
from ui.widgets.tab import Veil


class PilotResults(QWidget):
    def __init__(self, bench: Workbench, intake: Intake) -> None:
        super().__init__()
        self._bench, self._session, self._intake = bench, bench.session, intake
        self.headline = result_label(ACCENT, scale=1.6, bold=True)
        self.sentence, self.today = result_label(), result_label()
        self.findings, self.pages = FindingsList(), Pages()
        words = holder(column(self.headline, self.sentence, self.today, self.findings, gap=4))
        self.veil = Veil(words)
        self._source: object = None
        self._seen: Outcome | None = None
        self.setLayout(column(words, (self.pages, 1000), None))
        self.findings.mended.connect(self._mend)
        self.pages.scale_moved.connect(self._move_scale)
        self._session.opened.connect(self._forget_source)
        self.pages.ticked.connect(self._tick)
        self.pages.threshold_chosen.connect(self._choose_threshold)

    def _forget_source(self) -> None:
        self._source = None

    def refresh(self) -> None:
        bench, outcome = self._bench, self._bench.outcome or Outcome(self._session.study, "Updating")
        settings, is_fresh, self._seen = outcome.study.data, outcome is not self._seen, outcome
        source = outcome.is_lost, settings and (settings.files, settings.simulate is None)
        if source != self._source:
            self._source = source
            self.pages.start_afresh()
            self.headline.setText("Reading the data…")
            for widget in (self.sentence, self.today, self.findings):
                widget.hide()
        # A drag past the last value must not move the plot from under the mouse.
        if (digest := outcome.digest) and (outcome.result or not bench.dragging):
            self.headline.setText(digest.headline)
            show_text(self.sentence, digest.sentence)
            if not bench.dragging:
                show_text(self.today, digest.today)
                self.findings.show_findings([self._finding(line) for line in digest.findings])
                show_text(self.pages.notes, " ".join(digest.details))
        # A drag runs ahead of its fits. Each that arrives shows clearly until the next is overdue.
        is_clear = bench.is_current and digest is not None
        if is_clear or (bench.dragging and is_fresh):
            self.veil.lift()
        if not is_clear:
            self.veil.drop_soon()
        is_complete = outcome.result is not None and not (outcome.stage or bench.dragging)
        self.pages.show_exhibits(outcome.exhibits, bench.is_current, is_complete)

    def _finding(self, line: Finding) -> Finding:
        settings = self._session.study.data
        if line.kind == "lost" and settings and all(file.path != PASTED for file in settings.files):
            find = Mend("Find the file…", act=partial(self._intake.ask_for_files, self._intake.find))
            return replace(line, mends=(find,))
        return line

    def _mend(self, mend: Mend) -> None:
        if mend.apply is None:
            self.pages.turn_to(mend.tab)
        elif self._bench.is_current:
            try:
                self._session.commit(mend.apply(self._session.study), origin=Origin(mend.label))
            except InputError as error:
                self._bench.refuse(str(error))

    def _tick(self, row: int, used: bool) -> None:
        study, listed = self._session.study, self._bench.outcome and self._bench.outcome.study.data
        if (
            study.data
            and listed
            and (listed.files, listed.screening_key) == (study.data.files, study.data.screening_key)
        ):
            origin = Origin(f"Row {row}", partial(self.pages.turn_to, self.pages.page.name))
            self._session.commit(study.changed(data=study.data.with_rows([row], used)), origin=origin)

    def _choose_threshold(self, place: int) -> None:
        result = self._bench.outcome and self._bench.outcome.drawn
        if result and self.pages.is_up_to_date and place < len(result.thresholds):
            chosen = result.thresholds[place]
            self._set_scale(None, scale=chosen.threshold, model=chosen.model, upper=None)

    def _move_scale(self, value: float, held: bool) -> None:
        self._bench.dragging = held
        self._set_scale("drag of the pilot's scale", scale=float(f"{value:.3g}"))
        if not held:
            self._session.end_gesture()
            self._bench.follow()
            self._bench.changed.emit()

    def _set_scale(self, gesture: str | None, **changes: object) -> None:
        study = self._session.study
        words = data_words(study)
        with suppress(InputError):  # dragged past what a field can hold
            edited = study.changed(data=study.data and study.data.changed(**changes))
            self._session.commit(edited, gesture, Origin(words.labels.get("scale", "Scale")))
