"""Runs the pilot pipeline for the tab, off the GUI thread, and describes each stage's outcome."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from weakref import ref

from planner.base.errors import InputError
from planner.base.figure import Figure
from planner.base.progress import Progress
from planner.pilot.fit import PilotFit
from planner.pilot.pipeline import Memory, Update, run_pilot
from planner.pilot.result import PilotResult
from planner.pilot.settings import PilotSettings
from planner.pilot.summarising import leading_result
from planner.present.finding import Finding
from planner.present.pilot import exhibits
from planner.present.pilot.account import STAGES, Digest
from planner.present.pilot.digest import if_taken, is_in_study, kept_digest, problem_digest, study_digest
from planner.present.pilot.tail_figure import pilot_tail_figure, with_plausible_tails
from planner.present.pilot.updates import looks_table
from planner.present.pilot.verdict import kept_table
from planner.study.refitting import share_in_use
from planner.study.study import Study
from planner.table.preview import Reading, dates_name
from planner.table.screening.screen import Screening
from ui.pilot.outcome import Exhibit, Outcome
from ui.pilot.previewing import row_exhibits
from ui.pilot.sources import PASTED, data_words, has_source

_DRAWN_FIRST = ("survival", "hill")  # drawn beside the resampling, they would come later and add to its memory
_OF_THE_FIT_ALONE = (*_DRAWN_FIRST, "histogram", "qq", "likelihood", "mean-excess", "return-level")
_PASTED_GONE = "The data were pasted, and a study holds no rows. Paste them again to fit them."


class _WasRead(Exception):
    pass


class Fitter:
    """Remembers the stages of the last run, so only one run at a time may use it."""

    def __init__(self, pasted: dict[str, str]) -> None:
        """`pasted` holds each pasted text by its checksum."""
        self._pasted, self._memory = pasted, Memory()
        self._reading: Reading | None = None
        self._screening: Screening | None = None
        self._drawn: dict[str, Exhibit] = {}

    def read(self, settings: PilotSettings, folder: Path | None, progress: Progress) -> str | None:
        """The column that seems to hold dates. The next run finds the data read."""
        dates = None

        def stop(update: Update) -> None:
            nonlocal dates
            if update.stage != "reading":
                dates = dates_name(update.table) if update.table else None
                raise _WasRead

        with suppress(_WasRead):
            run_pilot(settings, progress, stop, data=self._text(settings), folder=folder, memory=self._memory)
        return dates

    def run(
        self, study: Study, folder: Path | None, quick: bool, progress: Progress, send: Callable[[Outcome], object]
    ) -> Outcome:
        settings, stage = study.data, "reading"
        if settings is None or not has_source(settings):
            return _kept(study)

        def publish(update: Update) -> None:
            nonlocal stage
            stage = update.stage
            if stage != "reading":
                self._note_table(update, settings)
            outcome = self._describe(study, update.result)
            # The rows wait for the fit, so that the tab opens on the tail plot.
            send(replace(outcome, stage=STAGES[stage], exhibits=outcome.exhibits if update.result else {}))

        try:
            text = self._text(settings)
            result = run_pilot(settings, progress, publish, data=text, folder=folder, memory=self._memory, quick=quick)
        except InputError as error:
            outcome = self._describe(study, None)
            if stage == "reading" and outcome.reading is None:
                return _kept(study, str(error))
            return replace(outcome, digest=problem_digest(error))
        return self._describe(study, result)

    def _text(self, settings: PilotSettings) -> str | None:
        if all(file.path != PASTED for file in settings.files):
            return None
        if len(settings.files) > 1:
            raise InputError("Some of the data were pasted, and a study holds no rows. Open a file of them all.")
        if settings.files[0].sha256 not in self._pasted:
            raise InputError(_PASTED_GONE)
        return self._pasted[settings.files[0].sha256]

    def _note_table(self, update: Update, settings: PilotSettings) -> None:
        if self._reading is None or self._reading.table is not update.table:
            self._reading = Reading(update.table, settings.files) if update.table else None
        self._screening = update.screening
        if self._reading:
            self._reading.list_filter_values(settings)

    def _describe(self, study: Study, result: PilotResult | None) -> Outcome:
        assert study.data is not None
        reading = self._reading if self._reading and self._reading.files == study.data.files else None
        shown = _study_exhibits(study)
        if reading:
            shown |= row_exhibits(reading.table, self._screening, study.data, result.left_out if result else None)
        if result is None:
            return Outcome(study, reading=reading, exhibits=shown)
        words, drawn = data_words(study), leading_result(result)
        for key, draw in exhibits.figures(drawn, words).items():
            shown[key] = Exhibit((ref(drawn.fit if key in _OF_THE_FIT_ALONE else result), words), draw)
        shown |= {key: self._drawn_now(key, shown[key]) for key in _DRAWN_FIRST if key in shown}
        for key, tabulate in exhibits.tables(drawn, words).items():
            shown[f"{key}-table"] = Exhibit((ref(result), words), tabulate)
        if "survival" in shown and (taken := if_taken(study, result)):
            basis = shown["survival"].basis, taken.population, taken.goals
            shown["survival"] = Exhibit(basis, partial(_with_plan, shown["survival"], drawn.fit, taken))
        digest = study_digest(study, result, words, reading.dates if reading else None)
        return Outcome(study, "", reading, result, digest, shown, is_in_study(study, result), drawn=drawn)

    def _drawn_now(self, key: str, exhibit: Exhibit) -> Exhibit:
        if key not in self._drawn or self._drawn[key].basis != exhibit.basis:
            figure = exhibit.make()
            self._drawn[key] = Exhibit(exhibit.basis, lambda: figure)
        return self._drawn[key]


def _with_plan(survival: Exhibit, fit: PilotFit, study: Study) -> Figure:
    figure, share = survival.make(), fit.tail.row_weights().sum() / fit.rows.row_weights().sum()
    assert isinstance(figure, Figure)
    return with_plausible_tails(figure, study, share * share_in_use(study))


def _kept(study: Study, why: str = "") -> Outcome:
    """What can be shown without the data. `why` says why they are not at hand, if the study names any."""
    digest = kept_digest(study, study.pilot, data_words(study)) if study.pilot else Digest("The data are not at hand")
    if why:
        digest = replace(digest, findings=(Finding("lost", "caution", why), *digest.findings))
    shown = _study_exhibits(study)
    if study.pilot:
        shown["estimates-table"] = Exhibit(study, partial(kept_table, study.pilot, data_words(study)))
    if study.pilot and (figure := pilot_tail_figure(study)):
        shown["survival"] = Exhibit(study, lambda: figure)
    return Outcome(study, digest=digest, exhibits=shown, is_lost=bool(why))


def _study_exhibits(study: Study) -> dict[str, Exhibit]:
    table = looks_table(study)
    return {"looks-table": Exhibit(table, lambda: table)} if table else {}
