"""A user on the Pilot data tab, and some data to bring there."""

import threading

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from planner.pilot import pipeline
from tests.window.user import LEFT, User


def pareto(size, index=1.4, scale=1000, seed=5):
    return np.round(scale * (1 + np.random.default_rng(seed).pareto(index, size)), 2).tolist()


def csv(header, *columns):
    return header + "\n" + "".join(",".join(map(str, line)) + "\n" for line in zip(*columns, strict=True))


VALUES = pareto(60)
CLAIMS = csv("claimant,paid", [f"Secret {place}x" for place in range(60)], VALUES)


def ml_index(values, scale, weights=None):
    return 1 / np.average(np.log(np.divide(values, scale)), weights=weights)


def hold(monkeypatch, name):
    """Keeps a step of the pipeline from finishing until the returned event is set."""
    go_on, work = threading.Event(), getattr(pipeline, name)

    def waiting(*arguments, **options):
        progress = next(argument for argument in arguments if callable(argument))
        while not go_on.wait(0.005):
            progress(0.5)
        return work(*arguments, **options)

    monkeypatch.setattr(pipeline, name, waiting)
    return go_on


class Analyst(User):
    def __init__(self, user, folder):
        super().__init__(user.window, user.qtbot)
        self.folder, self.tab = folder, self.show_tab("Pilot data")

    @property
    def result(self):
        self.settle()
        assert self.tab.bench.is_finished and self.tab.bench.outcome.result, self.texts()
        return self.tab.bench.outcome.result

    @property
    def index(self):
        return self.result.index

    @property
    def may_use(self):
        return self.find("Make it the prior").isEnabled()

    @property
    def page(self):
        return self.tab.results.pages.page

    def do(self, name):
        self.click(name)
        self.settle()

    def write(self, text, name="claims.csv"):
        (self.folder / name).write_text(text, "utf-8")
        return self.folder / name

    def open(self, text, name="claims.csv", button="Open a file"):
        with self.answering(path := self.write(text, name)):
            self.click(button)
        return path

    def paste(self, text):
        QApplication.clipboard().setText(text)
        self.do("Paste")

    def drop(self, *paths):
        data, how = QMimeData(), (Qt.DropAction.CopyAction, LEFT, Qt.KeyboardModifier.NoModifier)
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        QApplication.sendEvent(self.tab, QDragEnterEvent(QPointF(9, 9), how[0], data, *how[1:]))
        QApplication.sendEvent(self.tab, QDropEvent(QPointF(9, 9), how[0], data, *how[1:]))
        self.settle()

    def pick(self, name, option):
        self.choose(name, option)
        self.settle()

    def give_scale(self, scale, name="Scale"):
        self.choose("The tail starts", "At a value fixed in advance")
        self.type(name, str(scale))
        self.settle()

    def view(self, name):
        bar = self.find("Views of the data")
        place = next(place for place in range(bar.count()) if bar.tabText(place) == name)
        assert bar.isTabVisible(place)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        self.settle()
        assert self.page.name == name
        return self.page

    def views(self):
        bar = self.find("Views of the data")
        return [bar.tabText(place) for place in range(bar.count()) if bar.isTabVisible(place)]

    def tick(self, name, line):
        table = self.find(name)
        box = table.visualRect(table.model().index(line, 0))
        QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
        self.settle()

    def save_and_reopen(self, path, meanwhile=lambda: None):
        with self.answering(path):
            self.press("Ctrl+S")
        moved = meanwhile()
        with self.answering(moved or path, *["Discard"] * bool(moved)):
            self.press("Ctrl+O")
        self.show_tab("Pilot data")
