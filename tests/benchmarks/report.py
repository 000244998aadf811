"""A full report against the app's start-up, each as a whole process; and how long the window's thread waits."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from planner.report.compose import compose_report
from planner.report.export import render_report
from planner.report.formats import FORMATS
from planner.report.pdf import page_pictures
from planner.study.examples import load_example
from planner.study.file import save_study
from tests.benchmarks.harness import Row, seconds
from tests.report.cases import full_study, many_goals

ROUNDS = 2


def _process(module, *arguments):
    source = f"import sys; from {module} import main; sys.exit(main())"
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(
        [sys.executable, "-c", source, *map(str, arguments)], check=True, capture_output=True, env=environment
    )


def _longest_wait(work):
    """Of this thread for the GIL, while another does the work."""
    worker, longest, last = threading.Thread(target=work), 0.0, time.perf_counter()
    worker.start()
    while worker.is_alive():
        time.sleep(0.001)
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
    return longest


def _preview_and_export():
    report = compose_report(full_study())
    page_pictures(report, 800)
    for suffix in FORMATS:
        render_report(report, suffix)


def run():
    studies = {
        "every section, a 50 × 50 sweep": full_study(),
        "the wealth survey": load_example("guide-1-wealth-survey"),
        "30 goals": many_goals(30),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        jobs = {"start": partial(_process, "ui.app", "--screenshot", folder / "start.png")}
        for place, (label, study) in enumerate(studies.items()):
            path = folder / f"{place}.toml"
            save_study(study, path)
            for suffix in FORMATS:
                command = ("report", path, "-o", path.with_suffix(f".{suffix}"))
                jobs[f"{suffix.upper()} report: {label}"] = partial(_process, "planner.cli.main", *command)
        # In turn, so that a busy moment cannot favour either side.
        rounds = [{label: seconds(job) for label, job in jobs.items()} for _ in range(ROUNDS)]
    best = {label: min(times[label] for times in rounds) for label in jobs}
    start = best.pop("start")
    return [
        *(Row(label, taken, start, "the app's start-up", 3) for label, taken in best.items()),
        Row("Longest wait of the window's thread during a report", _longest_wait(_preview_and_export), at_most=0.15),
    ]
