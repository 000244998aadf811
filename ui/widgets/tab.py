"""What every tab has in common: a form beside its results, brought up to date only while it is in view."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QSplitter, QWidget

from ui.session import Session
from ui.tasks import TaskRunner
from ui.theme import PAPER
from ui.widgets.basics import button, holder, row, scrolling
from ui.widgets.places import bookmark


class StudyTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._outdated = True
        session.changed.connect(self._study_changed)

    def refresh(self) -> None:
        """Shows `session.study`. While `session.fault` is set, results must not look current."""
        raise NotImplementedError

    def _study_changed(self) -> None:
        self._outdated = not self.isVisible()
        if not self._outdated:
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.session.bookmark = partial(bookmark, self)  # edits made from now on belong to this tab
        if self._outdated:
            self._study_changed()


def sides(name: str, form: QLayout, results: QLayout) -> QSplitter:
    """A form beside its results. The divider's place is remembered under `name`."""
    splitter, side = QSplitter(childrenCollapsible=False), scrolling(form, f"{name} form")
    splitter.addWidget(side)
    splitter.addWidget(holder(results, PAPER))
    splitter.setStretchFactor(1, 1)
    splitter.setSizes([side.minimumWidth() + 62, 800])
    key = f"layout/{name}"
    if QSettings().contains(key):
        splitter.restoreState(QSettings().value(key))
    splitter.splitterMoved.connect(lambda: QSettings().setValue(key, splitter.saveState()))
    return splitter


class Veil(QWidget):
    """Greys its parent, so that old results never look current. The mouse passes through it."""

    def __init__(self, parent: QWidget, spared: Sequence[QWidget] = ()) -> None:
        """`spared` are children of `parent` that take input, and so stay clear."""
        super().__init__(parent)
        self._spared = spared
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._delay = QTimer(self, singleShot=True, interval=100)
        self._delay.timeout.connect(self.drop)
        parent.installEventFilter(self)
        self.hide()

    def drop(self) -> None:
        self.setGeometry(self.parentWidget().rect())  # type: ignore[union-attr]
        for widget in (self, *self._spared):
            widget.raise_()
        self.show()

    def drop_soon(self) -> None:
        """Spares a flicker when the new result is only a moment away."""
        if not self._delay.isActive():
            self._delay.start()

    def lift(self) -> None:
        self._delay.stop()
        self.hide()

    def follow(self, is_current: bool, is_coming: bool) -> None:
        """Results that are not current grey at once, unless new ones are on their way."""
        if is_current:
            self.lift()
        elif is_coming:
            self.drop_soon()
        else:
            self.drop()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            self.drop()
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().base().color()
        colour.setAlpha(185)
        QPainter(self).fillRect(self.rect(), colour)


class TaskBar(QWidget):
    """Progress and Cancel for a runner. It appears once the work has lasted long enough to notice."""

    def __init__(self, runner: TaskRunner) -> None:
        super().__init__()
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedHeight(8)
        self.cancel = button("Cancel", "Stop this calculation.", runner.stop)
        self.setLayout(row(self._bar, self.cancel))
        self._delay = QTimer(self, singleShot=True, interval=200)
        self._delay.timeout.connect(self.show)
        runner.progressed.connect(self._show_progress)
        runner.busy_changed.connect(self._follow)
        self.hide()

    def _show_progress(self, share: float) -> None:
        self._bar.setValue(round(1000 * share))

    def _follow(self, busy: bool) -> None:
        self._bar.setValue(0)
        if busy:
            self._delay.start()
        else:
            self._delay.stop()
            self.hide()
