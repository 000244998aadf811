"""One editor for each kind of input."""

import re
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal, SignalInstance
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QGridLayout,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag, Input, Number, Text
from planner.forms.items import Item, NumberList, Segments
from ui.theme import MUTED
from ui.widgets.basics import Combo, holder, set_help
from ui.widgets.typed_numbers import read_typed, write_briefly, write_typed

_MOST_REMEMBERED = 20


class Field(QObject):
    """Joins an input's declaration to its widget. The signals fire for the user's edits only."""

    edited = Signal()
    finished = Signal()
    wide = False  # takes the form's whole width
    labelled = True  # needs a label of its own

    def __init__(self, kind: Input, widget: QWidget, *signals: SignalInstance) -> None:
        """`signals` are the widget's own for an edit and for its end. One alone stands for both."""
        super().__init__(widget)
        self.widget = widget
        set_help(widget, kind.label, kind.help)
        if signals:
            signals[0].connect(self.edited)
            signals[-1].connect(self.finished)

    def value(self) -> Any:
        """Raises InputError if what is typed cannot be read."""
        raise NotImplementedError

    def show(self, value: Any, kind: Input) -> None:
        raise NotImplementedError

    def valid_part(self, earlier: Any) -> Any:
        """For a field of several boxes, when `value` fails: the value with `earlier`'s parts for the wrong ones."""
        return None

    def show_blank(self, blank: str | None) -> None:
        if isinstance(self.widget, QLineEdit):
            self.widget.setPlaceholderText(blank or "")

    def share_line(self) -> int:
        """Makes room for other fields on its line, and returns its stretch there."""
        self.widget.setMinimumWidth(self.widget.fontMetrics().horizontalAdvance("00000"))
        self.widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return 1

    def take_focus(self) -> None:
        self.widget.setFocus()
        if isinstance(self.widget, NumberEdit):
            self.widget.selectAll()


def _is_leaving(event: QFocusEvent) -> bool:
    """A look at another window or a menu does not finish what is being typed."""
    return event.reason() not in (Qt.FocusReason.ActiveWindowFocusReason, Qt.FocusReason.PopupFocusReason)


def _is_history_key(event: QEvent) -> bool:
    """Undo and redo belong to the study, not to the field that has the focus."""
    return isinstance(event, QKeyEvent) and any(
        event.matches(key) for key in (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)
    )


class LineEdit(QLineEdit):
    """`editingFinished` marks the end of an entry: Enter, leaving the field, or selecting it all to type another."""

    def __init__(self, **properties: Any) -> None:
        super().__init__(**properties)
        self.selectionChanged.connect(self._finish_if_all_selected)

    def event(self, event: QEvent) -> bool:
        return False if _is_history_key(event) else super().event(event)

    def _finish_if_all_selected(self) -> None:
        if self.hasSelectedText() and self.selectedText() == self.text():
            self.editingFinished.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        with QSignalBlocker(self):
            super().focusOutEvent(event)
        if _is_leaving(event):
            self.editingFinished.emit()


class NumberEdit(LineEdit):
    """Shows how it read the text, where that is not obvious."""

    def __init__(self, kind: Number) -> None:
        super().__init__()
        self.kind = kind
        set_help(self, kind.label, kind.help)
        self._exact: dict[str, float] = {}  # by the text that stood for each

    def value(self) -> float:
        """A value that is shown rounded keeps its other digits, also when it is typed in again."""
        return self._exact[self.text()] if self.text() in self._exact else read_typed(self.text(), self.kind)

    @property
    def is_in_use(self) -> bool:
        """Whether it is being typed in, also while another window is in front."""
        return self.window().focusWidget() is self

    def show_value(self, value: float | None) -> None:
        with suppress(InputError):
            if self.is_in_use and value is not None and abs(self.value() - value) <= 1e-9 * abs(value):
                return  # do not rewrite what is being typed
        self._write(value)

    def _write(self, value: float | None) -> None:
        text = "" if value is None else write_briefly(value, self.kind)
        if value is not None:
            self._exact = dict([*self._exact.items()][-_MOST_REMEMBERED:]) | {text: value}
        if self.text() != text:
            self.setText(text)

    def _reading(self) -> str:
        try:
            return write_typed(self.value(), self.kind) if self.kind.admits(self.value()) else self.text()
        except InputError:
            return self.text()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        is_converted = self.kind.percent or re.search(r"[a-df-z]", self.text(), re.IGNORECASE)
        if is_converted and _is_leaving(event) and self._reading() != self.text():
            self._write(self.value())
        super().focusOutEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.kind.percent and self.text() and "%" not in self.text() and "%" in self._reading():
            if self.fontMetrics().horizontalAdvance(f"{self.text()} = {self._reading()}") + 10 > self.width():
                return
            painter = QPainter(self)
            painter.setPen(self.palette().color(MUTED))
            place = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect().adjusted(0, 0, -6, 0), place, f"= {self._reading()}")


class NumberField(Field):
    def __init__(self, kind: Number, blank: str | None, edit: NumberEdit | None = None) -> None:
        self._edit, self._optional = edit or NumberEdit(kind), blank is not None
        super().__init__(kind, self._edit, self._edit.textEdited, self._edit.editingFinished)

    def value(self) -> float | None:
        return None if self._optional and not self._edit.text().strip() else self._edit.kind.check(self._edit.value())

    def show_blank(self, blank: str | None) -> None:
        self._optional = blank is not None
        super().show_blank(blank)

    def show(self, value: float | None, kind: Input) -> None:
        if isinstance(kind, Number):  # its unit and its range may follow the study
            self._edit.kind = kind
        self._edit.show_value(value)


class NumberListField(Field):
    """Numbers separated by spaces, semicolons, or commas with a space."""

    def __init__(self, kind: Number) -> None:
        self._edit, self._kind = LineEdit(), kind
        super().__init__(kind, self._edit, self._edit.textEdited, self._edit.editingFinished)

    def value(self) -> tuple[float, ...]:
        words = re.split(r",?\s+|;|,$" + (r"|,(?!\d{3}\b)" if self._kind.whole else ""), self._edit.text())
        return tuple(self._kind.check(read_typed(word, self._kind)) for word in words if word)

    def show(self, value: tuple[float, ...], kind: Input) -> None:
        try:
            current = self.value()
        except InputError:
            current = None
        if current != value:
            self._edit.setText("  ".join(write_typed(item, self._kind) for item in value))


class ChoiceField(Field):
    def __init__(self, kind: Choice) -> None:
        self._combo = Combo(kind.label, kind.help)
        super().__init__(kind, self._combo, self._combo.activated)

    def value(self) -> str:
        return self._combo.key

    def share_line(self) -> int:
        self._combo.fit_to_text()
        return 0

    def show(self, value: str, kind: Input) -> None:
        assert isinstance(kind, Choice)
        self._combo.set_options(kind.options)
        self._combo.choose(value)


class _Segment(QToolButton):
    def __init__(self) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setMinimumWidth(30)
        self.setFixedHeight(self.fontMetrics().height() + 6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style's own mark of a pressed button is too faint."""
        if not self.isChecked():
            super().paintEvent(event)
            return
        painter = QPainter(self)
        painter.setPen(self.palette().color(QPalette.ColorRole.Text if self.hasFocus() else QPalette.ColorRole.Accent))
        painter.setBrush(self.palette().accent())
        painter.drawRect(self.rect().adjusted(1, 1, -2, -2))
        painter.setPen(self.palette().highlightedText().color())
        painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())


class SegmentsField(Field):
    """Every option is a button, four to a line. Tab stops at the chosen one, and the arrow keys choose another."""

    def __init__(self, kind: Segments) -> None:
        self._grid, self._keys = QGridLayout(), list[str]()
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(1)
        widget = holder(self._grid)
        self.buttons = QButtonGroup(widget)
        super().__init__(kind, widget, self.buttons.idClicked)

    def value(self) -> str:
        return self._keys[self.buttons.checkedId()]

    def show(self, value: str, kind: Input) -> None:
        assert isinstance(kind, Segments)
        self._keys = list(kind.options)
        for place in range(len(self.buttons.buttons()), len(self._keys)):
            self.buttons.addButton(_Segment(), place)
            self._grid.addWidget(self.buttons.button(place), *divmod(place, 4))
        for tool, key in zip_longest(self.buttons.buttons(), self._keys):
            if key is not None and tool.text() != kind.short[key]:
                tool.setText(kind.short[key])
                set_help(tool, kind.options[key], f"{kind.options[key]}. {kind.help}")
            tool.setVisible(key is not None)
            tool.setFocusPolicy(Qt.FocusPolicy.StrongFocus if key == value else Qt.FocusPolicy.ClickFocus)
        self.buttons.button(self._keys.index(value)).setChecked(True)

    def take_focus(self) -> None:
        self.buttons.button(self.buttons.checkedId()).setFocus()


class FlagField(Field):
    wide, labelled = True, False

    def __init__(self, kind: Flag) -> None:
        self._box = QCheckBox(kind.label)
        super().__init__(kind, self._box, self._box.clicked)

    def value(self) -> bool:
        return self._box.isChecked()

    def show(self, value: bool, kind: Input) -> None:
        self._box.setChecked(value)


class TextField(Field):
    def __init__(self, kind: Text) -> None:
        self._edit = LineEdit()
        super().__init__(kind, self._edit, self._edit.textEdited, self._edit.editingFinished)

    def value(self) -> str:
        return self._edit.text()

    def show(self, value: str, kind: Input) -> None:
        if self._edit.text() != value:
            self._edit.setText(value)
            self._edit.setCursorPosition(0)


class _ProseEdit(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if _is_leaving(event):
            self.left.emit()

    def event(self, event: QEvent) -> bool:
        return False if _is_history_key(event) else super().event(event)


class ProseField(Field):
    wide = True

    def __init__(self, kind: Text) -> None:
        self._edit = _ProseEdit(tabChangesFocus=True, undoRedoEnabled=False)
        super().__init__(kind, self._edit, self._edit.textChanged, self._edit.left)
        self._edit.setPlaceholderText(kind.help)
        self._edit.setFixedHeight(5 * self._edit.fontMetrics().lineSpacing() + 10)

    def value(self) -> str:
        return self._edit.toPlainText()

    def show(self, value: str, kind: Input) -> None:
        if self.value() != value:
            with QSignalBlocker(self._edit):
                self._edit.setPlainText(value)


def field_for(item: Item) -> Field:
    kind = item.kind
    if isinstance(kind, Number):
        return NumberListField(kind) if isinstance(kind, NumberList) else NumberField(kind, item.blank)
    if isinstance(kind, Choice):
        return SegmentsField(kind) if isinstance(kind, Segments) else ChoiceField(kind)
    if isinstance(kind, Flag):
        return FlagField(kind)
    assert isinstance(kind, Text)
    return ProseField(kind) if kind.longest > 1000 else TextField(kind)
