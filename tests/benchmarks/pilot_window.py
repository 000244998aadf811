"""Five million values in the Pilot data tab: the wait, the memory, and how long the window ever stops answering."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np

from tests.benchmarks.harness import Row

SIZE = 5_000_000
RESAMPLES = 4  # each takes the same memory and stalls as much, so more would only take longer


def measure(path):
    """Runs in a process of its own, so that the peak memory is the window's."""
    from PySide6.QtCore import QEventLoop, QTimer
    from PySide6.QtWidgets import QApplication

    from planner.study.examples import OPENING, load_example
    from ui.shell.application import set_up
    from ui.shell.window import MainWindow
    from ui.tasks import finish_all_tasks

    app = QApplication([])
    set_up(app)
    window = MainWindow(load_example(OPENING).changed(data={"resamples": RESAMPLES}))
    window.show()
    app.processEvents()
    beats = [time.perf_counter()]
    pulse = QTimer(interval=5)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    pulse.start()

    def wait_until(condition):
        seen = len(beats)
        while len(beats) < seen + 2 or not condition():
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    window.show_tab("Pilot data")
    tab = window.tab("Pilot data")
    bench, pages, session = tab.bench, tab.results.pages, window.session

    def is_drawn():
        return bench.is_current and bench.outcome.result and pages.is_up_to_date

    wait_until(tab.isVisible)
    start = time.perf_counter()
    tab.open_files([path])
    wait_until(is_drawn)
    first_fit = time.perf_counter() - start
    for place in filter(pages.isTabVisible, range(pages.count())):  # while the bootstrap runs
        pages.setCurrentIndex(place)
        wait_until(is_drawn)
    pages.turn_to("Tail")
    wait_until(lambda: bench.is_finished)
    start = time.perf_counter()
    session.commit(session.study.with_value(("data", "scale"), 1000.0))
    wait_until(is_drawn)
    refit = time.perf_counter() - start
    wait_until(lambda: bench.is_finished)
    assert bench.outcome.result.summary.values == SIZE
    finish_all_tasks()
    status = Path("/proc/self/status").read_text().splitlines()
    peak = next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024
    stall = max(later - earlier for earlier, later in pairwise(beats))
    return {"first_fit": first_fit, "refit": refit, "peak": peak, "stall": stall}


def run() -> list[Row]:
    values = 1000 * (1 + np.random.default_rng(1).pareto(1.3, SIZE))  # unrounded: ties would make it easier
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pilot.csv"
        path.write_text("\n".join(["paid", *map(str, values.tolist())]))
        apart = {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        command = [sys.executable, "-m", "tests.benchmarks.pilot_window", str(path)]
        root = Path(__file__).parents[2]
        found = json.loads(subprocess.check_output(command, cwd=root, env=os.environ | apart))
    return [
        Row("Open, fit and plot 5 million values", found["first_fit"]),
        Row("Fit and plot them at another scale", found["refit"]),
        Row("Peak memory, 5 million values, with resampling", found["peak"], at_most=1000, unit="MB"),
        Row("Longest stall, 5 million values", found["stall"], at_most=0.25),
    ]


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
