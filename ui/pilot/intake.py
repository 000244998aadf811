"""The ways in for data: a file dialog, the clipboard, a drop or a simulation, and what becomes of the old data."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from planner.base.errors import InputError
from planner.base.formatting import listing
from planner.forms.start import without_first_unit
from planner.pilot.settings import PilotSettings, SimulatedPilot
from planner.present.finding import Finding, Mend
from planner.present.vocabulary import vocabulary
from planner.study.study import Study
from planner.table.settings import find_again, fingerprint
from ui.pilot.sources import PASTED, file_name, has_source, pasted_file, rests_on_its_data, source_name
from ui.pilot.workbench import Workbench
from ui.session import Origin
from ui.tasks import Job
from ui.widgets.places import bring_into_view
from ui.widgets.saving import ask_data_paths

if TYPE_CHECKING:
    from ui.pilot.fitter import Fitter
    from ui.pilot.renewing import Answers

Data = str | tuple[Path, ...]  # pasted text, or files


class Intake:
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        self._bench, self._session, self._parent = bench, bench.session, parent
        self.news: Finding | None = None  # a question about data on their way in, or what they have changed
        self._show_tab = partial(bring_into_view, parent)  # the user may have left it while the data were read
        self._session.jumped.connect(self._forget_news)

    @property
    def _settings(self) -> PilotSettings:
        return self._session.study.data or PilotSettings()

    def _forget_news(self) -> None:
        self.news = None

    def _tell(self, news: Finding | None) -> None:
        self.news = news
        self._bench.refuse("")

    def ask_for_files(self, then: Callable[[Data], object] | None = None) -> None:
        if paths := ask_data_paths(self._parent):
            (then or self.offer)(paths)

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, offered: QMimeData | None) -> None:
        paths = tuple(Path(url.toLocalFile()) for url in offered.urls() if url.isLocalFile()) if offered else ()
        if paths:
            self.offer(paths)
        elif offered and offered.hasUrls():
            self._bench.refuse("That is a link, not data. Save the file on this computer, and open it from there.")
        elif offered and offered.text().strip():
            self.offer(offered.text())
        else:
            self._bench.refuse("There is no text to read. Copy a column of numbers or a table first.")

    def offer(self, data: Data) -> None:
        """Asks what is to become of the earlier data, if there are any."""
        study, files = self._session.study, self._settings.files
        if isinstance(data, str) and files == (pasted_file(data),):
            self._load(data, lambda: self._settings)
        elif not (files or rests_on_its_data(study)):
            self.replace(data)
        else:
            new = "the pasted data" if isinstance(data, str) else listing([path.name for path in data])
            old = "the data pasted before" if source_name(study) == PASTED else source_name(study)
            answers = [
                Mend("Replace the old data", act=partial(self.replace, data)),
                Mend("Leave as it is", act=partial(self._tell, None)),
            ]
            text = f"Only files can be pooled. Replace {old} with {new}?"
            if rests_on_its_data(study) or not (isinstance(data, str) or files[0].path == PASTED):
                answers.insert(0, Mend("Add to the old data", act=partial(self.add, data)))
                text = f"Add {new} to {old}, or start again?"
            self._tell(Finding("new-data", "caution", text, tuple(answers)))

    def replace(self, data: Data) -> None:
        """Dated data that the study rests on may be coming back revalued, as at a renewal."""
        study = self._session.study
        if not (rests_on_its_data(study) and study.pilot and study.pilot.yearly):
            return self._start_afresh(data)
        answers = (
            Mend("Yes, keep the threshold", act=partial(self.renew, data, replace=True)),
            Mend("No, start afresh", act=partial(self._start_afresh, data)),
        )
        text = f"Do the new data hold everything so far, from {study.pilot.yearly.period.calendar_years[0]} on?"
        return self._tell(Finding("new-data", "caution", text, answers))

    def _start_afresh(self, data: Data) -> None:
        settings = self._settings.for_other_data()
        if isinstance(data, str):
            self._load(data, lambda: settings.changed(files=(pasted_file(data),)), are_new=True)
        else:
            self._load(data, lambda: settings.for_files(data), are_new=True)

    def add(self, data: Data) -> None:
        """Data that the study rests on are updated. Others are only pooled in the tab."""
        settings = self._settings
        if isinstance(data, str) or rests_on_its_data(self._session.study):
            return self.renew(data)

        def pooled() -> PilotSettings:
            both = settings.for_files(data, add=True)
            if len({file.sha256 for file in both.files}) < len(both.files):
                raise InputError("That file is among the data already, and its rows would count twice.")
            return both

        return self._load(data, pooled)

    def find(self, data: Data) -> None:
        """Puts these files in the place of those that are lost. Ticks hold only if the rows are the same."""
        settings, folder = self._settings, self._bench.folder()

        def pointed() -> PilotSettings:
            files, lost = list(settings.files), []
            for place, file in enumerate(files):
                try:
                    find_again(file, folder)
                except InputError:
                    lost.append(place)
            for new in (fingerprint(Path(path)) for path in data):
                lost.sort(key=lambda at: (files[at].sha256 != new.sha256, file_name(files[at]) != file_name(new)))
                if lost:
                    files[lost.pop(0)] = new
            if [file.sha256 for file in files] == [file.sha256 for file in settings.files]:
                return settings.changed(files=tuple(files))
            return settings.changed(files=tuple(files), omit_rows=None, keep_rows=None)

        self._load(data, pointed, check=len(settings.files) == len(data))

    def _load(
        self, data: Data, settings_for: Callable[[], PilotSettings], check: bool = True, are_new: bool = False
    ) -> None:
        """The study changes only once the data have been read, so that a wrong file costs nothing."""
        pasted, folder = self._bench.pasted, self._bench.folder()
        wants_dates = are_new and vocabulary(self._session.study).insures

        def work(fitter: Fitter, job: Job) -> PilotSettings:
            settings = settings_for()
            if isinstance(data, str):
                pasted[settings.files[0].sha256] = data
            dates = fitter.read(settings, folder, job) if check else None
            return settings.changed(dates=dates) if wants_dates else settings

        self.news = None
        self._bench.errand("Reading the data", work, self._commit)

    def _commit(self, settings: PilotSettings | None) -> None:
        self.news = None
        self._session.jumped.emit()  # what was half typed was about the old data
        study = without_first_unit(self._session.study)
        self._session.commit(study.changed(data=settings), origin=Origin("Data", self._show_tab))

    def simulate(self) -> None:
        settings, simulation = self._settings, self._settings.simulate
        if simulation:
            self._commit(settings.changed(simulate=simulation.changed(seed=simulation.seed + 1)))
        else:
            self._commit(settings.for_simulation(SimulatedPilot()))

    def close(self) -> None:
        if has_source(self._session.study.data):
            self._commit(None)

    def renew(self, data: Data, **answered: Any) -> None:
        """Updates the study with new data. `answered` holds the answers so far, as arguments of `update`."""
        study, folder = self._session.study, self._bench.folder()

        def work(_: Fitter, job: Job) -> tuple[Study | None, str, Answers]:
            from ui.pilot.renewing import try_update

            return try_update(study, data, answered, folder, job)

        def done(found: tuple[Study | None, str, Answers]) -> None:
            updated, text, answers = found
            if self._session.study != study:
                updated, text, answers = None, "The study has changed meanwhile.", {"Add the data now": {}}
            if updated is None:
                mends = [
                    Mend(label, act=partial(self.renew, data, **answered | more)) for label, more in answers.items()
                ]
                self.news = Finding(
                    "new-data", "caution", text, (*mends, Mend("Leave as it is", act=partial(self._tell, None)))
                )
            else:
                self._session.jumped.emit()
                self.news = Finding("new-data", "good", text, (Mend("Dismiss", act=partial(self._tell, None)),))
                self._session.commit(updated, origin=Origin("New data", self._show_tab))

        self.news = None
        self._bench.errand("Adding the new data", work, done)
