"""The ways in for data: a file dialog, the clipboard, a drop, or a simulation."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QWidget

from ui.pilot.choices import Opened, Pasted, Simulated
from ui.pilot.workbench import Workbench
from ui.widgets.basics import button
from ui.widgets.saving import ask_open_path

_KINDS = "Data (*.csv *.tsv *.txt *.dat *.xlsx *.xlsm *.xls *.ods *.dta *.sav *.zsav)"


class Intake:
    def __init__(self, bench: Workbench, parent: QWidget) -> None:
        self._bench, self._parent = bench, parent

    def buttons(self) -> tuple[QPushButton, ...]:
        return (
            button("Open a file…", "CSV, a plain list, xlsx, xls, ods, Stata or SPSS.", self.ask_for_file),
            button("Paste", "Read a column or table that you have copied (Ctrl+V).", self.paste),
            button("Simulate", "Draw a new sample from a known Pareto law, to see what a fit can tell.", self.simulate),
        )

    def ask_for_file(self) -> None:
        if path := ask_open_path(self._parent, "Open pilot data", _KINDS):
            self._bench.load(Opened(path))

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def simulate(self) -> None:
        source = self._bench.choices.source
        if isinstance(source, Simulated):
            self._bench.change(source=replace(source, seed=source.seed + 1))
        else:
            self._bench.load(Simulated())

    def take(self, offered: QMimeData | None) -> None:
        files = [url.toLocalFile() for url in offered.urls() if url.isLocalFile()] if offered else []
        text = offered.text() if offered and not files else ""
        if len(files) > 1:
            self._bench.refuse("Only one file can be read at a time. Choose one.")
        elif files:
            self._bench.load(Opened(Path(files[0])))
        elif offered and offered.hasUrls():
            self._bench.refuse("That is a link, not data. Save the file on this computer, and open it from there.")
        elif text and not text.isspace():
            self._bench.load(Pasted(text))
        else:
            self._bench.refuse("There is no text to read. Copy a column of numbers or a table first.")
