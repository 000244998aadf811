"""The study that a window edits, with its history. Every tab reads and changes the study through this."""

from collections import deque
from collections.abc import Hashable

from PySide6.QtCore import QObject, Signal

from planner.study.study import Study

UNDO_STEPS = 200


class Session(QObject):
    changed = Signal()  # the study, or whether every field is valid
    jumped = Signal()  # before `changed`, on undo, redo and opening: half-typed input no longer applies
    opened = Signal()  # before `jumped`, when this is another study altogether
    announced = Signal(str)  # for the status bar
    plan_wanted = Signal()  # asks the window to show the Plan tab

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = study
        self._past: deque[Study] = deque(maxlen=UNDO_STEPS)
        self._future: list[Study] = []
        self._gesture: Hashable = None
        self._faults: dict[int, str] = {}

    def commit(self, study: Study, gesture: Hashable = None) -> None:
        """Successive commits with the same `gesture`, such as keystrokes in one field, undo as one step."""
        if study == self.study:
            return
        if gesture is None or gesture != self._gesture:
            self._past.append(self.study)
        self._gesture = gesture
        self._future.clear()
        self.study = study
        self.changed.emit()

    def end_gesture(self) -> None:
        self._gesture = None

    def open(self, study: Study) -> None:
        self._past.clear()
        self._future.clear()
        self.study = study
        self.opened.emit()
        self._jump(study)

    @property
    def can_undo(self) -> bool:
        return bool(self._past or self._faults)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def undo(self) -> None:
        if self._faults and self._gesture is None:  # the last thing typed never reached the study
            self._jump(self.study)
        elif self._past:
            self._future.append(self.study)
            self._jump(self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append(self.study)
            self._jump(self._future.pop())

    def _jump(self, study: Study) -> None:
        self.study, self._gesture = study, None
        self._faults.clear()
        self.jumped.emit()
        self.changed.emit()

    @property
    def fault(self) -> str:
        """Why the study on screen is not `study`: a field holds something invalid. Empty if all is well."""
        return next(iter(self._faults.values()), "")

    def set_fault(self, form: object, message: str) -> None:
        if self._faults.get(id(form), "") != message:
            self._faults.pop(id(form), None)
            if message:
                self._faults[id(form)] = message
            self.changed.emit()
