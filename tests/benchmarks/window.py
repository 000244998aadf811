"""Start-up, and the time from an edit to repainted plots."""

import math
import statistics
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyqtgraph as pg
from PySide6.QtCore import QEventLoop, QSettings, QStandardPaths, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QHBoxLayout, QWidget

from planner.base.figure import Band, Line
from planner.base.resources import RESOURCES
from planner.goals.questions import question_of, revised, suggested_goal
from tests.benchmarks.harness import Row, peak_megabytes, seconds
from tests.every_goal import BENCHMARK, POPULATION, all_goals, name_of
from tests.studies import INCOME, study_of
from ui.shell.application import set_up
from ui.shell.window import MainWindow
from ui.tasks import finish_all_tasks

PRIORS = {
    "Gamma": INCOME,
    "lognormal": {"family": "lognormal", "mean": 1.6, "variance": 0.1},
    "uniform": {"family": "uniform", "low": 1.1, "high": 2.6},
    "three experts": {
        "family": "mixture",
        "parts": [
            INCOME,
            {"family": "gamma", "mean": 1.5, "variance": 0.04},
            {"family": "uniform", "low": 1.2, "high": 3},
        ],
    },
}


def start_up_rows(picture):
    app = [Path(sys.executable).with_name("pareto-planner"), "--screenshot", picture]
    opening = [*app, RESOURCES / "examples" / "guide-2-reinsurance-layer.toml"]
    bare = [sys.executable, "-m", "tests.benchmarks.bare_window", picture]
    run = partial(subprocess.run, check=True, capture_output=True)
    times = [[seconds(partial(run, command)) for command in (app, opening, bare)] for _ in range(9)]
    ours, opened, peer = map(statistics.median, zip(*times, strict=True))
    memory = peak_megabytes(f"from ui.app import main; main(['--screenshot', {picture!r}])")
    return [
        Row("Start-up to a drawn answer", ours, peer, "bare window", 1.5),
        Row("Opening a layer's study, to its answer and the plans of four ways there", opened, ours, "start-up", 2),
        Row("Memory at start-up", memory, at_most=250, unit="MB"),
    ]


def start_up_seconds():
    with tempfile.TemporaryDirectory() as folder:
        return start_up_rows(str(Path(folder) / "picture.png"))[0].ours


class BarePlots(QWidget):
    """Plain pyqtgraph plots of the same size, which are handed the finished curves, fills and ranges."""

    def __init__(self, views):
        super().__init__()
        layout, self.plots = QHBoxLayout(self), []
        for view in views:
            figure, plot = view.figure, pg.PlotWidget(background="w")
            plot.setFixedSize(view.graph.size())
            plot.setLogMode(figure.x.log, figure.y.log)
            plot.setLabels(bottom=figure.x.label, left=figure.y.label)
            plot.disableAutoRange()
            line, fill = {"pen": pg.mkPen("b", width=2), "antialias": True}, {"pen": None, "fillLevel": 0, "brush": "c"}
            curves = [plot.plot(**(line if isinstance(mark, Line) else fill)) for mark in curves_of(figure)]
            layout.addWidget(plot)
            self.plots.append((view, plot, curves))
        self.show()

    def follow(self, with_ranges=True):
        for view, plot, curves in self.plots:
            for curve, mark in zip(curves, curves_of(view.figure), strict=True):
                curve.setData(mark.x, mark.y if isinstance(mark, Line) else mark.high)
            x, y = (
                [math.log10(end) if axis.log else end for end in (axis.low, axis.high)]
                for axis in (view.figure.x, view.figure.y)
            )
            if with_ranges:
                plot.setRange(xRange=x, yRange=y, padding=0)
        flush()


def curves_of(figure):
    return [mark for mark in figure.marks if isinstance(mark, Line | Band)]


def flush():
    for _ in range(3):  # a change, the layout that it asks for, and the paint
        QApplication.processEvents()


def finish(window):
    while window.plan_tab.runner.is_busy:
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    flush()


def edit_rows(window):
    results, mean = window.plan_tab.results, window.plan_tab.steps.prior.form.fields["mean"].widget
    bare = BarePlots((results.distribution, results.against_n, results.prior))
    window.activateWindow()
    mean.setFocus()
    flush()

    def keystroke(step):
        mean.setSelection(2, 1)
        QTest.keyClick(mean, Qt.Key(Qt.Key.Key_1.value + step % 9))
        flush()

    actions = bare.follow, lambda: bare.follow(with_ranges=False)
    times = [(seconds(lambda step=step: keystroke(step)), *map(seconds, actions)) for step in range(90)]
    ours, repaint, curves_only = map(statistics.median, zip(*times, strict=True))
    return [
        Row("A keystroke in the prior, to repainted plots", ours, repaint, "bare repaint", 2),
        Row("The same", ours, curves_only, "bare repaint that leaves its axes as they are"),
    ]


def as_users_start_it(goal):
    """The tested goal, but with the form's own first levels and limits."""
    choices = {
        key: getattr(goal, key) for key in ("loss", "method", "scale_known", "alternative") if key in goal.keys_in_use()
    }
    return revised(suggested_goal(question_of(goal)), **choices)


def show(window, study):
    window.session.commit(study)
    finish(window)


def goal_rows(window, repaint):
    for name, prior in PRIORS.items():
        times = {}
        for goal in map(as_users_start_it, all_goals()):
            for criterion in ("quantile", "mean"):
                limits = (
                    goal.changed(criterion=criterion, max_risk=goal.max_risk * share) for share in (1, 0.99, 0.98)
                )
                studies = [
                    study_of(limited, index=prior, ratio=prior, analysis=BENCHMARK, population=POPULATION)
                    for limited in limits
                ]
                show(window, studies[0])
                times[f"{name_of(goal)}-{criterion}"] = min(
                    seconds(lambda study=study: show(window, study)) for study in studies[1:]
                )
        yield Row(
            f"Solve and draw, {name} prior: median of {len(times)} goals",
            statistics.median(times.values()),
            repaint,
            "bare repaint",
            10,
        )
        yield Row(f"Solve and draw, {name} prior: the slowest", max(times.values()), repaint, "bare repaint", 15)


def field_studies():
    """What the three fields ask, under each tail model and way of recording."""
    within = {"method": "ml", "loss": "miss", "criterion": "mean", "max_risk": 0.1, "scale_known": True}
    prior, claims = {"family": "gamma", "mean": 1.5, "sd": 0.1}, {"scale": 10, "events_per_year": 20}
    layer = within | {"target": "layer", "attachment": 50, "cover": 50, "tolerance": 0.25}
    exponent = within | {"target": "index", "margin": 0.1}
    share = within | {"target": "top-share", "meaning": "population", "top": 0.01, "margin": 0.03}
    wealth, survey = {"tail_share": 0.05, "mean_below": 0.2}, {"response_rate": 0.3, "unit_cost": 25}
    strata = [{"size": 100_000, "tail_share": 0.002 * place, "unit_cost": 20 + place} for place in range(1, 51)]
    cases = {
        "a layer": ("claims", layer, claims, {"held": 100}),
        "a layer, generalized Pareto": ("claims", layer, claims | {"model": "generalized"}, None),
        "a layer, capped claims": ("claims", layer, claims | {"cap": 200}, None),
        "the exponent of counts": ("science", exponent, {"values": "counts", "scale": 1}, None),
        "a b-value": ("science", exponent, {"values": "magnitudes", "scale": 2, "step": 0.1}, None),
        "a bounded tail's exponent": ("science", exponent, {"model": "bounded", "scale": 1, "upper": 100}, None),
        "a top share": ("wealth", share, wealth, survey),
        "a top share, 50 strata": ("wealth", share, wealth, survey | {"strata": strata}),
        "a top share of 200,000": ("wealth", share, wealth | {"tail_size": 200_000}, survey),
    }
    for name, (field, goal, population, how) in cases.items():
        yield name, study_of(goal, index=prior, field=field, population=population, recruitment=how)


def field_rows(window, repaint, start_up):
    """A simulated goal is timed on first sight, before anything of it is remembered."""
    for name, study in field_studies():
        studies = [study.with_value(("goals", 0, "max_risk"), limit) for limit in (0.1, 0.099, 0.098, 0.097)]
        first, *later = (seconds(lambda study=study: show(window, study)) for study in studies)
        if study.problem(study.goals[0]).risk.analysis.simulated_draws:
            yield Row(f"Solve and draw {name}, simulated", first, start_up, "start-up", 2)
        else:
            yield Row(f"Solve and draw {name}", min(later), repaint, "bare repaint", 10)


@contextmanager
def scratch_window():
    """One whose settings and recovery files stay apart from the user's."""
    with tempfile.TemporaryDirectory() as folder:
        app = QApplication([])
        qInstallMessageHandler(lambda *_: None)
        QStandardPaths.setTestModeEnabled(True)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        set_up(app)
        window = MainWindow(study_of())
        window.show()
        finish(window)
        try:
            yield window
        finally:
            window.document.close()
            finish_all_tasks()


def run():
    with tempfile.TemporaryDirectory() as folder:
        rows = start_up_rows(str(Path(folder) / "picture.png"))
    with scratch_window() as window:
        edits = edit_rows(window)
        repaint = edits[0].peer
        return [*rows, *edits, *field_rows(window, repaint, rows[0].ours), *goal_rows(window, repaint)]
