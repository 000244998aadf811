"""Light and dark palettes, and the colours that plots take from them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from planner.base.figure import DARK_COLOURS, LIGHT_COLOURS

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
_Role = QPalette.ColorRole
# Labels name a role rather than a colour, so that they follow a change of theme by themselves.
MUTED, ALERT, ACCENT = _Role.PlaceholderText, _Role.LinkVisited, _Role.Link
PAPER, TINT = _Role.Base, _Role.AlternateBase  # backgrounds: of the plots and results, and of a question
_COLOURS = {  # light, dark
    (_Role.Window,): ("#F3F5F7", "#23272D"),
    (_Role.Base, _Role.ToolTipBase): ("#FFFFFF", "#191C21"),
    (_Role.AlternateBase,): ("#E6F1F9", "#22303D"),
    (_Role.Button,): ("#FAFBFC", "#343A42"),
    (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText): ("#1B2229", "#E7EAEE"),
    (MUTED,): ("#59636E", "#A2ABB5"),
    (ALERT,): ("#B3261E", "#FF9189"),
    (ACCENT,): ("#0A5C94", "#7CC4F0"),
    (_Role.Highlight, _Role.Accent): ("#0072B2", "#2F86BD"),
    (_Role.HighlightedText,): ("#FFFFFF", "#FFFFFF"),
    (_Role.Mid,): ("#D3D9DF", "#414852"),
}


def apply_theme(name: str) -> None:
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    dark = name == "dark" or (name == "system" and system_is_dark)
    palette = QPalette(QColor(_COLOURS[_Role.Button,][dark]), QColor(_COLOURS[_Role.Window,][dark]))
    for roles, colours in _COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[dark]))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor("#727A84" if dark else "#98A0A8"))
    QApplication.setPalette(palette)
    # Fusion outlines these in a darker shade of the window's colour, which on a dark page cannot be seen.
    if dark:
        palette.setColor(_Role.Window, QColor("#8A94A0"))
    for outlined in ("QCheckBox", "QRadioButton", "QLineEdit", "QPlainTextEdit"):
        QApplication.setPalette(palette, outlined)  # type: ignore[arg-type]


def is_dark(palette: QPalette) -> bool:
    return palette.base().color().lightness() < 128


def series_colour(palette: QPalette, index: int, alpha: int = 255) -> QColor:
    colours = DARK_COLOURS if is_dark(palette) else LIGHT_COLOURS
    colour = QColor(colours[index if index < 0 else index % len(colours)])
    colour.setAlpha(alpha)
    return colour
