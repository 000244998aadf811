"""Tries the built bundle with no Python in reach. `python3 launch.py bundle` runs this; the usual tests do not."""

import json
import os
import subprocess
from pathlib import Path

import docx
import numpy as np
import pandas
import pypdf
import pyreadstat
import pytest
from PySide6.QtGui import QImage

from planner.api import save_study
from tests.studies import study_of

BUNDLE = Path(__file__).parents[1] / "dist" / "pareto-planner"
VALUES = pandas.DataFrame({"paid": 100 * (1 - np.random.default_rng(0).random(300)) ** -0.5})


@pytest.fixture
def run(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    kept = {name: os.environ[name] for name in ("SYSTEMROOT", "DISPLAY", "XAUTHORITY") if name in os.environ}

    def run(program, *words):
        environment = kept | {"HOME": str(tmp_path), "PATH": ""}
        done = subprocess.run(
            [BUNDLE / program, *words], cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("tab", ["plan", "pilot", "sensitivity", "check", "report"])
def test_the_window_opens_on_each_tab(run, tmp_path, tab):
    run("pareto-planner", "--tab", tab, "--screenshot", "window.png")
    assert QImage(str(tmp_path / "window.png")).width() >= 1100


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "csv", "dta", "sav"])
def test_pilot_files_are_read(run, tmp_path, suffix):
    path = tmp_path / f"pilot.{suffix}"
    if suffix in ("dta", "sav"):
        getattr(pyreadstat, f"write_{suffix}")(VALUES, str(path))
    else:
        (VALUES.to_csv if suffix == "csv" else VALUES.to_excel)(path, index=False)
    fit = json.loads(run("pareto-planner-cli", "fit", path.name, "--scale", "100", "--json"))
    assert fit["index"] == pytest.approx(1 / np.log(VALUES.paid / 100).mean())


def test_every_report_format_is_written(run, tmp_path):
    readers = {
        "pdf": lambda path: pypdf.PdfReader(path).pages[0].extract_text(),
        "docx": lambda path: " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs),
        "html": lambda path: path.read_text("utf-8"),
    }
    for suffix, read in readers.items():
        run("pareto-planner-cli", "report", "study.toml", "-o", f"report.{suffix}")
        assert "183" in read(tmp_path / f"report.{suffix}")
