"""The study that a window edits, with its history. Every tab reads and changes the study through this."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import count
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Signal

from planner.study.check_record import CheckRecord
from planner.study.study import Study

UNDO_STEPS = 200
T = TypeVar("T")
Action = Callable[[], object]


def _nothing() -> None:
    pass


def same_inputs(first: Study | None, second: Study) -> bool:
    """Whether they differ at most in what a check has found."""
    return first is not None and first.model_copy(update={"checked": second.checked}) == second


@dataclass(frozen=True)
class Origin:
    """The field in which an edit was made."""

    label: str = ""
    show: Action = _nothing  # brings it into view, once its tab is


@dataclass(frozen=True)
class Rejection:
    """What a field holds that the study could not take."""

    origin: Origin = Origin()
    forget: Action = _nothing  # puts the study's value back in the field
    long_text: str = ""  # the user's words, if it is their length that is wrong
    retype: Action = _nothing  # puts `long_text` back in the field


@dataclass(frozen=True)
class _Fault:
    message: str
    rejection: Rejection
    show_place: Action
    time: int


@dataclass
class _Step:
    before: Study
    after: Study
    origin: Origin
    show_before: Action
    show_after: Action
    time: int


@dataclass
class _EditRun:
    """Successive edits of one input, with no other edit between them."""

    owner: Hashable
    start: Study
    value: Any  # the input's, in `start`
    latest: Study


class Session(QObject):
    changed = Signal()  # the study, or whether every field is valid
    jumped = Signal()  # before `changed`, when the study is replaced: half-typed input no longer applies
    opened = Signal()  # before `jumped`, when this is another study altogether
    announced = Signal(str)  # for the status bar
    plan_wanted = Signal()  # asks the window to show the Plan tab

    def __init__(self, study: Study, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.study = study
        self.bookmark: Callable[[], Action] = lambda: _nothing  # set by the tab in view; gives the way back to it
        self._past: deque[_Step] = deque(maxlen=UNDO_STEPS)
        self._future: list[_Step | _Fault] = []
        self._gesture: Hashable = None
        self._open_step: _Step | None = None  # the one that the gesture is adding to
        self._run: _EditRun | None = None
        self._faults: dict[Hashable, _Fault] = {}
        self._clock = count()  # orders steps and faults, for undo

    def commit(self, study: Study, gesture: Hashable = None, origin: Origin | None = None) -> None:
        """Successive commits with the same `gesture`, such as keystrokes in one field, undo as one step."""
        if not self.is_in_gesture(gesture):
            self._gesture, self._open_step = gesture, None
        if same_inputs(self.study, study):
            return
        step, is_new = self._open_step, self._open_step is None
        if step is None:
            place = self.bookmark()
            step = self._open_step = _Step(self.study, study, origin or Origin(), place, place, next(self._clock))
            self._past.append(step)
        elif same_inputs(step.before, study):  # the gesture has come to nothing
            self._past.pop()
            self._open_step = None
        self._future.clear()
        if self._run and self._run.owner == gesture:
            self._run.latest = study
        self.study = step.after = study
        self.changed.emit()
        if is_new:
            step.show_after = self.bookmark()

    def run_start(self, owner: Hashable, study: Study, value: T) -> tuple[Study, T]:
        """Where an edit of this input starts from: the study and the input's value before its latest run of edits.

        So a value that is tried and replaced leaves no trace. `owner` must be the gesture of the commit that follows.
        """
        run = self._run
        if run is None or run.owner != owner or run.latest is not self.study:
            run = self._run = _EditRun(owner, study, value, self.study)
        return run.start, run.value

    def end_run(self, owner: Hashable = None) -> None:
        """With an owner, only if the run is that input's."""
        if self._run and owner in (None, self._run.owner):
            self._run = None

    def choose(self, label: str, old: T, new: T, edit: Callable[[Study, T, T], Study]) -> None:
        """For a choice that is made outside a form. `edit` takes a study from one option to another."""
        if new == old:
            return
        start, first = self.run_start(label, self.study, old)
        self.end_gesture()
        self.commit(start if new == first else edit(start, first, new), label, Origin(label))

    @property
    def latest_edit(self) -> tuple[Study, Origin] | None:
        """The study before it, and where it was made. None after an undo or a redo."""
        step = self._open_step
        return (step.before, step.origin) if step and step.after is self.study else None

    def keep_check(self, record: CheckRecord) -> None:
        """A result is no edit, so it adds no step to undo, and leaves those to redo."""
        if record == self.study.checked:
            return
        study = self.study.changed(checked=record)
        if self._past and self._past[-1].after is self.study:
            self._past[-1].after = study
        self.study = study
        self.changed.emit()

    def is_in_gesture(self, gesture: Hashable) -> bool:
        return gesture is not None and gesture == self._gesture

    def end_gesture(self) -> None:
        self._gesture = None

    def open(self, study: Study) -> None:
        self._past.clear()
        self._future.clear()
        self._faults.clear()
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
        """Takes back the last thing done, be it an edit or an invalid entry, and shows where that was."""
        self.end_gesture()
        owner = next(reversed(self._faults), None)
        if owner is not None and (not self._past or self._faults[owner].time > self._past[-1].time):
            fault = self._faults[owner]
            if fault.rejection.long_text:
                self._future.append(fault)
            self._forget(owner)
            self._show("Undid", fault.show_place, fault.rejection.origin)
        elif self._past:
            step = self._past.pop()
            self._future.append(step)
            self._jump(step.before)
            self._show("Undid", step.show_before, step.origin)

    def redo(self) -> None:
        if not self._future:
            return
        step = self._future.pop()
        if isinstance(step, _Fault):
            self._show("Redid", step.show_place, step.rejection.origin)
            later = self._future.copy()
            step.rejection.retype()
            self._future = later
            self.changed.emit()
        else:
            step.time = next(self._clock)
            self._past.append(step)
            self._jump(step.after)
            self._show("Redid", step.show_after, step.origin)

    def _jump(self, study: Study) -> None:
        self.study, self._gesture, self._open_step, self._run = study, None, None, None
        if not self._faults:  # any that remain are older than the step, and wait for their own undo
            self.jumped.emit()
        self.changed.emit()

    def _show(self, verb: str, show_place: Action, origin: Origin) -> None:
        show_place()
        origin.show()
        self.announced.emit(
            f"{verb} the change to “{origin.label}”." if origin.label else f"{verb} a change made here."
        )

    @property
    def fault(self) -> str:
        """Why the study on screen is not `study`: a field holds something invalid. Empty if all is well."""
        return next((fault.message for fault in self._faults.values()), "")

    @property
    def fault_messages(self) -> list[str]:
        return [fault.message for fault in self._faults.values()]

    @property
    def long_texts(self) -> list[tuple[str, str]]:
        """The label and the text of each field that holds more than the study can."""
        rejections = (fault.rejection for fault in self._faults.values())
        return [(item.origin.label, item.long_text) for item in rejections if item.long_text]

    def set_fault(self, owner: Hashable, message: str, rejection: Rejection | None = None) -> None:
        """An empty message clears it. A `rejection` comes with each new entry, and makes that the next to undo."""
        old = self._faults.get(owner)
        if not message:
            if self._faults.pop(owner, None):
                self.changed.emit()
            return
        if old is None or rejection is not None:
            self._future.clear()
            self._faults.pop(owner, None)
            self._faults[owner] = _Fault(message, rejection or Rejection(), self.bookmark(), next(self._clock))
        else:
            self._faults[owner] = _Fault(message, old.rejection, old.show_place, old.time)
        if old is None or old.message != message or self._faults[owner].rejection.long_text:
            self.changed.emit()

    def show_fault(self) -> None:
        """Takes the user to the field that `fault` is about."""
        if fault := next(iter(self._faults.values()), None):
            fault.show_place()
            fault.rejection.origin.show()

    def forget_faults(self) -> None:
        """Every invalid field goes back to the study's value."""
        while self._faults:
            self._forget(next(iter(self._faults)))

    def _forget(self, owner: Hashable) -> None:
        self._faults.pop(owner).rejection.forget()
        self.changed.emit()
