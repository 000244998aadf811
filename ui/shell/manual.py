"""The manual, in a window of its own. It reads only the files that ship with the app."""

from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from planner.base.resources import MANUAL
from ui.widgets.basics import row

PAGES = {
    "first-plan.md": "A first plan",
    "wealth-survey.md": "A wealth survey",
    "claims.md": "Claims and layers",
    "power-laws.md": "Power laws",
    "pilot.md": "Pilot data",
    "pilot-files.md": "Data files",
    "sensitivity.md": "Sensitivity",
    "check.md": "Check",
    "reports.md": "Reports",
    "glossary.md": "Glossary",
    "methods.md": "Methods",
    "bending.md": "Tails that bend",
    "reference.md": "Reference",
}
_PICTURE_WIDTH = 720


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return super().loadResource(kind, name)
        picture, ratio = QImage(str(MANUAL / QUrl(name).path())), self.devicePixelRatioF()
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture


class Manual(QDialog):
    def __init__(self, parent: QWidget, page: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._contents = QListWidget()
        self._contents.setAccessibleName("Contents")
        self._contents.addItems([*PAGES.values()])
        self._contents.setSpacing(3)
        self._contents.setFixedWidth(self._contents.sizeHintForColumn(0) + 32)
        self._contents.currentRowChanged.connect(self._turn_to)
        self.page = _Page(openLinks=False)
        self.page.setAccessibleName("Page")
        self.page.document().setDocumentMargin(18)
        self.page.anchorClicked.connect(self._follow)
        self.setLayout(row(self._contents, self.page, gap=0))
        self.resize(980, 660)
        self._open(page)

    def _turn_to(self, place: int) -> None:
        if place >= 0:
            self._show([*PAGES][place])

    def _open(self, name: str) -> None:
        self._contents.setCurrentRow([*PAGES].index(name) if name in PAGES else -1)
        if name not in PAGES:
            self._show(name)

    def _show(self, name: str) -> None:
        self.page.setMarkdown((MANUAL / name).read_text("utf-8"))

    def _follow(self, link: QUrl) -> None:
        """Only links within the manual are followed."""
        if link.scheme() or (link.path() and link.path() not in {page.name for page in MANUAL.glob("*.md")}):
            return
        if link.path():
            self._open(link.path())
        block = self.page.document().begin()
        while block.isValid() and link.fragment():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment():
                self.page.moveCursor(QTextCursor.MoveOperation.End)  # so that the heading comes to the top
                self.page.setTextCursor(QTextCursor(block))
                return
            block = block.next()


def _anchor(heading: str) -> str:
    return "".join(sign for sign in heading.lower() if sign.isalnum() or sign in " -_").replace(" ", "-")
