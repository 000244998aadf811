"""Small widgets with safe defaults: text stays text, and the wheel scrolls rather than edits."""

import html
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPalette, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
L = TypeVar("L", bound=QBoxLayout)


def text_label(
    text: str = "", role: QPalette.ColorRole | None = None, scale: float = 1.0, bold: bool = False, wrap: bool = True
) -> QLabel:
    """A plain QLabel would read users' text as HTML."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if wrap:
        label.setMinimumWidth(40)  # one very long word must not widen the window
    if role is not None:
        label.setForegroundRole(role)
    if bold or scale != 1:
        font = label.font()
        font.setPointSizeF(font.pointSizeF() * scale)
        font.setBold(bold)
        label.setFont(font)
    return label


def result_label(role: QPalette.ColorRole | None = None, scale: float = 1.0, bold: bool = False) -> QLabel:
    """Its text can be selected and copied."""
    label = text_label("", role, scale, bold)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def heading(text: str) -> QLabel:
    return text_label(text, scale=1.1, bold=True, wrap=False)


def show_text(label: QLabel, text: str) -> None:
    """An empty label takes no room."""
    label.setText(text)
    label.setVisible(bool(text))


def set_help(widget: QWidget, name: str, help: str) -> None:
    """The name and help reach screen readers, the tooltip and the status bar."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(f"<p>{html.escape(help)}</p>" if help else "")


def button(text: str, help: str, action: Callable[[], object], flat: bool = False) -> QPushButton:
    widget = QPushButton(text, flat=flat)
    set_help(widget, text.replace("&", "").strip("+… "), help)
    widget.setAutoDefault(True)  # so that Enter presses it, as Space does
    widget.clicked.connect(lambda: action())
    return widget


def tool_button(text: str, name: str, help: str, action: Callable[[], object]) -> QToolButton:
    """A low button, for the title line of a plot or a table."""
    tool = QToolButton(autoRaise=True)
    tool.setText(text)
    tool.setFixedHeight(tool.fontMetrics().height() + 4)
    set_help(tool, name, help)
    tool.clicked.connect(lambda: action())
    return tool


class Combo(QComboBox):
    """A list of labelled keys. `activated` fires for the user's choices only."""

    def __init__(self, name: str, help: str, options: Mapping[str, str] | None = None) -> None:
        super().__init__()
        set_help(self, name, help)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(10)
        self.setMaxVisibleItems(24)
        self._options: dict[str, str] = {}
        self._fits_text = False
        self.set_options(options or {})

    def set_options(self, options: Mapping[str, str]) -> None:
        """A key that starts with "#" is a heading, which cannot be chosen."""
        if list(options.items()) == list(self._options.items()):
            return
        self._options = dict(options)
        self.clear()
        for row, (key, label) in enumerate(options.items()):
            self.addItem(label, key)
            if key.startswith("#"):
                font = self.font()
                font.setBold(True)
                self.setItemData(row, font, Qt.ItemDataRole.FontRole)
                self.setItemData(row, 0, Qt.ItemDataRole.UserRole - 1)  # Qt's role for an item's flags

    def fit_to_text(self) -> None:
        """Qt's own adjusting to the contents resizes a box behind its layout's back, and so over its neighbour."""
        if self._fits_text:
            return
        self._fits_text = True
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("00000000"))
        self.currentTextChanged.connect(self.updateGeometry)

    def sizeHint(self) -> QSize:
        hint = super().sizeHint()
        return (
            QSize(self.fontMetrics().horizontalAdvance(self.currentText()) + 44, hint.height())
            if self._fits_text
            else hint
        )

    @property
    def key(self) -> str:
        return str(self.currentData())

    def choose(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 64, 700))
        for row, key in enumerate(self._options):
            if key.startswith("#"):  # or it would be as pale as any disabled item
                self.setItemData(row, self.palette().link(), Qt.ItemDataRole.ForegroundRole)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _filled(layout: L, parts: Sequence[Part], gap: int, margin: int) -> L:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(gap)
    for part in parts:
        item, share = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(item, share)
    return layout


def row(*parts: Part, gap: int = 6, margin: int = 0) -> QHBoxLayout:
    """Widgets side by side. None is an empty stretch, and one paired with a number takes that share of the room."""
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: Part, gap: int = 6, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def holder(layout: QLayout, background: QPalette.ColorRole | None = None) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    if background is not None:
        widget.setBackgroundRole(background)
        widget.setAutoFillBackground(True)
    return widget


def scrolling(layout: QLayout, name: str) -> QScrollArea:
    """A scroll area, for a form that may be taller than the window."""
    area = QScrollArea(widgetResizable=True)
    area.setAccessibleName(name)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(holder(layout))
    area.setMinimumWidth(area.fontMetrics().horizontalAdvance("0") * 52)
    return area


def message_box(parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    box = QMessageBox(icon, title, "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(
    parent: QWidget,
    title: str,
    text: str,
    answers: Mapping[QMessageBox.StandardButton, str],
    icon: QMessageBox.Icon = QMessageBox.Icon.Warning,
) -> QMessageBox:
    """A question, still to be shown. The first answer is the default, and one without a label keeps Qt's own."""
    box = message_box(parent.window(), icon, title, text)
    for answer, label in answers.items():
        widget = box.addButton(answer)
        if label:
            widget.setText(label)
    box.setDefaultButton(next(iter(answers)))
    return box


def warn(parent: QWidget, text: str) -> None:
    message_box(parent.window(), QMessageBox.Icon.Warning, "Pareto Planner", text).open()


def show_long_texts(parent: QWidget, texts: Sequence[tuple[str, str]]) -> None:
    """Hands back words, by their field's label, that the study could not take and no field holds any longer."""
    dialog = QDialog(parent.window())
    dialog.setWindowTitle("Text that was not kept")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    layout = column(margin=12)
    for label, text in texts:
        box = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        box.setPlainText(text)
        box.setAccessibleName(f"{label}, as typed")
        layout.addWidget(text_label(f"What you typed in “{label}” is too long for the study. Copy it if you need it."))
        layout.addWidget(box)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    layout.addWidget(buttons)
    dialog.setLayout(layout)
    dialog.resize(560, 300)
    dialog.show()
