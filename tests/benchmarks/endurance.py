"""Memory over 2,000 random edits, undos and tab switches, after 4,000 to warm every tab and cache."""

import gc
import importlib
import os
import random
import sys

import psutil
from PySide6.QtWidgets import QApplication

from planner.study.examples import example_names, load_example
from tests.benchmarks.harness import Row
from tests.benchmarks.window import finish, scratch_window
from tests.window.wandering import wander
from ui.tasks import TaskRunner


def walk(window, seed):
    """Ends on the same study each time, so that only what is left behind counts."""
    for step in range(2000):
        if step % 100 == 0:  # background work can turn a walk aside, so each stretch has a seed of its own
            rng = random.Random(f"{seed} {step}")
            window.session.open(load_example(rng.choice(example_names())))
        wander(window, rng)
    window.session.open(load_example(example_names()[0]))
    window.show_tab("Plan")
    for runner in window.findChildren(TaskRunner):
        runner.cancel()
    window.plan_tab.refresh()
    finish(window)
    gc.collect()
    return psutil.Process().memory_info().rss / 2**20, len(QApplication.allWidgets()), len(gc.get_objects())


def run():
    for name in ("planner.pilot.scripting", "pyarrow.csv", "pyarrow.compute", "scipy.optimize"):
        importlib.import_module(name)  # the app loads them on first use, which in the last walk looks like a leak
    errors, seed = [], int(os.environ.get("SEED", 0))
    sys.excepthook = lambda *error: (errors.append(error), sys.__excepthook__(*error))
    with scratch_window() as window:
        # The last walk repeats the one before it, so it has no new form to build and no new answer to keep.
        _, before, after = (walk(window, each) for each in (seed + 1000, seed, seed))
    # Forms keep the fields that they have built, and background work lets walks differ by a form or two. A leak of one
    # widget in four steps would miss the bound.
    return [
        Row("Unexpected errors in 6,000 random steps", len(errors), at_most=0, unit="errors"),
        Row("Resident memory after the last 2,000 steps", after[0], before[0], "before them", 1.1, "MB"),
        Row("Live widgets", after[1], before[1], "before them", 1.25, "widgets"),
        Row("Live Python objects", after[2], before[2], "before them", 1.05, "objects"),
    ]
