"""Work off the GUI thread. A new task cancels the last, so a stale result never arrives."""

import gc
import time
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from planner.base.errors import InputError
from planner.base.progress import Cancelled

T = TypeVar("T")
_RUNNERS: "weakref.WeakSet[TaskRunner]" = weakref.WeakSet()


class _Courier(QObject):
    """Runs calls on the GUI thread. It outlives every window, so a worker can always reach it."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, action: Callable[[], None]) -> None:
        action()


@cache
def _courier() -> _Courier:
    return _Courier()


class Job:
    """What the work is handed. It is a `Progress`, and can also send results on as they come."""

    def __init__(self, runner: "TaskRunner") -> None:
        self._runner, self._courier, self._reported = runner, _courier(), time.monotonic()
        self.cancelled = False

    def __call__(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        if time.monotonic() - self._reported > 0.05:
            self._reported = time.monotonic()
            self.send(self._runner.report, share)

    def send(self, receiver: Callable[[T], object], value: T) -> None:
        """Calls `receiver(value)` on the GUI thread, unless the job is cancelled by then."""

        def deliver() -> None:
            if not self.cancelled and shiboken6.isValid(self._runner):
                receiver(value)

        self._courier.posted.emit(deliver)


class TaskRunner(QObject):
    busy_changed = Signal(bool)
    progressed = Signal(float)
    failed = Signal(str)  # the message of an InputError
    stopped = Signal()  # by the user

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(1, "task")
        self._job: Job | None = None
        self._writes: Path | None = None
        _RUNNERS.add(self)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    @property
    def writing(self) -> Path | None:
        """The file that the user is waiting for, if any. The window does not close over it."""
        return self._writes if self.is_busy else None

    def start(self, work: Callable[[Job], T], done: Callable[[T], object], writes: Path | None = None) -> None:
        """`work` must not touch widgets. `done` gets its result on the GUI thread."""
        was_busy, self._writes = self.is_busy, writes
        if self._job:
            self._job.cancelled = True
        job = self._job = Job(self)

        def finish(outcome: tuple[Callable[[Any], object], Any]) -> None:
            self._job = None
            self.busy_changed.emit(False)
            outcome[0](outcome[1])

        def run() -> None:
            try:
                job(0.0)
                job.send(finish, (done, work(job)))
            except Cancelled:
                pass
            except Exception as error:
                job.send(finish, (self._fail, error))

        self._pool.submit(run)
        if not was_busy:
            self.busy_changed.emit(True)

    def report(self, share: float) -> None:
        self.progressed.emit(share)

    def _fail(self, error: Exception) -> None:
        self.failed.emit(str(error) if isinstance(error, InputError) else "Stopped by an unexpected error.")
        if not isinstance(error, InputError):
            raise error  # to the application's handler

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled, self._job = True, None
            self.busy_changed.emit(False)

    def stop(self) -> None:
        """The user's Cancel."""
        self.cancel()
        self.stopped.emit()

    def close(self) -> None:
        if self._job:
            self._job.cancelled, self._job = True, None
        self._pool.shutdown(cancel_futures=True)


def finish_all_tasks() -> None:
    """Cancels all work and waits for it, so that nothing runs while Qt is taken down."""
    for runner in list(_RUNNERS):
        runner.close()


def collect_garbage_on_gui_thread(parent: QObject) -> None:
    """Python may otherwise collect on a worker, and a widget destroyed there takes the program down."""
    gc.disable()
    timer = QTimer(parent, interval=1000)
    timer.timeout.connect(_collect_what_is_due)
    timer.start()


def _collect_what_is_due() -> None:
    due = [count > limit for count, limit in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    if due[0]:
        gc.collect(2 if due[2] else int(due[1]))
