"""The yardstick for start-up: three plots, scipy.special, and a saved picture."""

import gc
import sys

import numpy as np
import pyqtgraph as pg
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget
from scipy import special

if __name__ == "__main__":
    app, window = QApplication([]), QWidget()
    layout, x = QHBoxLayout(window), np.linspace(0, 20, 240)
    for shape in (2, 4, 8):
        plot = pg.PlotWidget()
        plot.plot(x, special.gammainc(shape, x))
        layout.addWidget(plot)
    window.resize(1280, 720)
    window.show()
    app.processEvents()
    window.grab().save(sys.argv[1], "PNG", 80)
    gc.freeze()  # it ends as quickly as the app does
