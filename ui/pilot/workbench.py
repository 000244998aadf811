"""The pilot that the tab is working on: the user's choices, and findings that catch up with them."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from ui.pilot.choices import Choices, Source
from ui.pilot.findings import Findings, Reading
from ui.tasks import Job, TaskRunner


class Workbench(QObject):
    changed = Signal()
    loaded = Signal()  # before `changed`, when the findings are of other data than before

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.choices = Choices()
        self.findings = Findings(self.choices)
        self.doing = ""
        self.setback = ""  # why the last request was not carried out
        self._started = self.choices
        self._memory: list[tuple[object, Any]] = []  # only the runner's thread looks inside
        self.runner = TaskRunner(self)
        self.runner.failed.connect(self._give_up)
        self.runner.stopped.connect(lambda: self._give_up(f"{self.doing} was cancelled."))

    @property
    def reading(self) -> Reading | None:
        """None while other data are on their way, whose rows and columns will differ."""
        return self.findings.reading if self.findings.choices.reading == self.choices.reading else None

    @property
    def fit_is_current(self) -> bool:
        return self.findings.choices.same_fit_as(self.choices) and self.findings.settles_fit

    @property
    def is_finished(self) -> bool:
        return self.findings.choices == self.choices and not self.findings.next_step and not self.runner.is_busy

    def load(self, source: Source) -> None:
        self.choose(self.choices.for_source(source))

    def change(self, **updates: Any) -> None:
        self.choose(replace(self.choices, **updates))

    def choose(self, choices: Choices) -> None:
        if choices == self.choices:
            return
        self.choices = choices
        # Starting again would throw away a long bootstrap, or leave a drag with no fit until the mouse rests.
        worth_finishing = choices.same_fit_as(self._started) or (choices.dragging and self._started.dragging)
        if self.runner.is_busy and worth_finishing:
            self.changed.emit()
        else:
            self.start()

    def start(self) -> None:
        choices, memory = self.choices, self._memory

        def work(job: Job) -> Findings:
            from ui.pilot.analysis import Analysis

            return Analysis(choices, memory, job, lambda findings: job.send(self._receive, findings)).run()

        self._started, self.setback, self.doing = choices, "", "Updating"
        self.runner.start(work, self._finish)
        self.changed.emit()

    def close(self) -> None:
        self.runner.cancel()
        self.choices = self.choices.for_source(None)
        self.findings, self._memory, self.setback = Findings(self.choices), [], ""
        self.loaded.emit()
        self.changed.emit()

    def refuse(self, why: str) -> None:
        self.setback = why
        self.changed.emit()

    def _receive(self, findings: Findings) -> None:
        self.doing = findings.next_step or self.doing
        if findings.reading or findings.settles_fit:  # until then the old data stay, in case the new are unreadable
            old, new = self.findings.choices.source, findings.choices.source
            self.findings = findings
            if type(old) is not type(new) or (findings.reading and old != new):
                self.loaded.emit()
        self.changed.emit()

    def _finish(self, findings: Findings) -> None:
        if findings.choices != self.choices:
            self.start()
        self._receive(findings)

    def _give_up(self, why: str) -> None:
        if self.choices.reading != self.findings.choices.reading:
            self.choices = self.findings.choices
        self.refuse(why)
