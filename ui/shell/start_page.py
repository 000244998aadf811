"""The start page: what do you study, and what do you want to know? Or a data file, a recent study or an example."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QRadioButton,
    QScrollArea,
    QSizePolicy,
)

from planner.forms.start import KINDS_OF_VALUES, first_questions, first_study, study_for_data
from planner.goals.questions import GoalQuestion
from planner.present.fields import TRAITS
from planner.study.design import FIELDS
from planner.study.examples import example_titles
from ui.document import Document, recent_files
from ui.theme import ACCENT, MUTED, PAPER
from ui.widgets.basics import button, column, heading, holder, row, set_help, text_label
from ui.widgets.saving import ask_data_paths

_WIDTH, _QUESTION_COLUMNS = 1100, 3


class _Card(QPushButton):
    """A field's name over a line on what it is for."""

    def __init__(self, name: str, about: str) -> None:
        super().__init__(autoDefault=True)
        self.setCheckable(True)
        set_help(self, name, about)
        self.setToolTip("")
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setLayout(column(text_label(name, ACCENT, 1.2, bold=True), text_label(about), None, gap=4, margin=12))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style's own pressed look is grey, which reads as disabled."""
        palette, painter = self.palette(), QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_lit = self.isChecked() or self.underMouse() or self.hasFocus()
        painter.setPen(QPen(palette.highlight() if is_lit else palette.mid(), 2.5 if self.isChecked() else 1))
        painter.setBrush(palette.alternateBase() if self.isChecked() else palette.window())
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8)

    def sizeHint(self) -> QSize:
        return QSize(200, round(5.2 * self.fontMetrics().lineSpacing()) + 24)


class _Links(QListWidget):
    """A click or Enter opens an entry."""

    def __init__(self, name: str, choose: Callable[[str], object]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSpacing(2)
        self.setWordWrap(True)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._choose = choose
        self.itemClicked.connect(self._open)

    def _open(self, item: QListWidgetItem) -> None:
        if key := item.data(Qt.ItemDataRole.UserRole):
            self._choose(key)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentItem():
            self._open(self.currentItem())
        else:
            super().keyPressEvent(event)

    def fill(self, labels: Mapping[str, str]) -> None:
        self.clear()
        for key, label in (labels or {"": "None yet"}).items():
            item = QListWidgetItem(label, self)
            item.setData(Qt.ItemDataRole.UserRole, key)
            if not key:
                item.setFlags(Qt.ItemFlag.NoItemFlags)


class StartPage(QScrollArea):
    def __init__(
        self, document: Document, open_data: Callable[[Sequence[Path]], None], leave: Callable[[], None]
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setAcceptDrops(True)
        self._document, self._open_data, self._leave = document, open_data, leave
        self._files: Sequence[Path] = ()  # chosen before the field was
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._title = text_label(scale=1.7, bold=True)
        self._back = button("Back", "Return to the open study.", leave)
        self._cards, self._kinds = QButtonGroup(self), QButtonGroup(self)
        for place, (key, name) in enumerate(FIELDS.items()):
            self._cards.addButton(_Card(name, TRAITS[key].about), place)
        for place, label in enumerate(KINDS_OF_VALUES.values()):
            self._kinds.addButton(QRadioButton(label), place)
            set_help(self._kinds.button(place), label, "What one observation tells depends on this.")
        self._kinds.button(0).setChecked(True)
        self._cards.idClicked.connect(self._field_chosen)
        self._kinds.idClicked.connect(self._show_questions)
        self._kinds_row = holder(row(text_label("The values are", wrap=False), *self._kinds.buttons(), None, gap=16))
        self._questions = QGridLayout()
        self._second_step = holder(
            column(heading("What do you want to know?"), self._kinds_row, self._questions, gap=8)
        )
        data = button("Start from a data file…", "Fit your own data first, and plan from that.", self._ask_for_data)
        study = button("Open a study…", "Open a study that you saved.", document.open)
        hint = text_label("or drop either on this page", MUTED, wrap=False)
        self._recent = _Links("Recent studies", lambda path: document.open(Path(path)))
        lists = [column(heading("Recent studies"), self._recent)]
        for name, titles in example_titles().items():
            links = _Links(name, document.begin_example)
            links.fill(titles)
            lists.append(column(heading(name), links))
        title = row((self._title, 1), self._back)
        parts = title, row(*self._cards.buttons(), gap=12), self._second_step, row(data, study, hint, None, gap=10)
        shelves = row(*zip(lists, (4, 5, 10), strict=True), gap=16)  # the last one's titles name their paper
        content = holder(column(*parts, shelves, gap=18, margin=24))
        content.setMaximumWidth(_WIDTH)
        self.setWidget(holder(row(None, (content, 100), None), PAPER))

    def reset(self, open_study: str) -> None:
        """`open_study` is the name of the study to go back to, if there is one."""
        self._files = ()
        self._title.setText("What are you studying?")
        self._back.setText(f"Back to “{open_study[:30].replace('&', '&&')}”")
        self._back.setVisible(bool(open_study))
        self._cards.setExclusive(False)
        for card in self._cards.buttons():
            card.setChecked(False)
        self._cards.setExclusive(True)
        self._second_step.hide()
        self._recent.fill({path: f"{Path(path).stem}  ({Path(path).parent.name})" for path in recent_files()})
        self._cards.button(0).setFocus()

    @property
    def _field(self) -> str:
        return [*FIELDS][self._cards.checkedId()]

    @property
    def _values(self) -> str:
        return [*KINDS_OF_VALUES][self._kinds.checkedId()]

    def _field_chosen(self) -> None:
        if self._files:
            self._begin_with(self._files)
        else:
            self._show_questions()

    def _show_questions(self) -> None:
        while (item := self._questions.takeAt(0)) and (old := item.widget()):
            old.hide()
            old.deleteLater()
        for place, (label, question) in enumerate(first_questions(self._field, self._values).items()):
            choice = button(label, "", partial(self._begin, question))
            choice.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
            self._questions.addWidget(choice, *divmod(place, _QUESTION_COLUMNS))
            choice.show()
            self._questions.setColumnStretch(place % _QUESTION_COLUMNS, 1)
        self._kinds_row.setVisible(len(TRAITS[self._field].starts) > 1)
        self._second_step.show()

    def _begin(self, question: GoalQuestion) -> None:
        self._document.begin(first_study(self._field, question, self._values))

    def _ask_for_data(self) -> None:
        if paths := ask_data_paths(self):
            self._begin_with(paths)

    def _begin_with(self, files: Sequence[Path]) -> None:
        if self._cards.checkedId() < 0:
            self._files = files
            self._title.setText(f"What does {files[0].name} hold?")
            self._cards.button(0).setFocus()
        elif self._document.begin(study_for_data(self._field, self._values)):
            self._open_data(files)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self._back.isVisible():
            self._leave()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths and paths[0].suffix.lower() == ".toml":
            self._document.open(paths[0])
        elif paths:
            self._begin_with(paths)
