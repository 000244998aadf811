"""Tries the built bundle with no Python in reach. `python3 launch.py bundle` runs this; the usual tests do not."""

import json
import os
import plistlib
import subprocess
import sys
from pathlib import Path

import docx
import numpy as np
import pandas
import pypdf
import pyreadstat
import pytest
import rdata
import typst
from PySide6.QtGui import QImage

from planner.api import save_study
from planner.base.version import VERSION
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
            [BUNDLE / program, *words],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("tab", ["plan", "pilot", "sensitivity", "check", "report"])
def test_the_window_opens_on_each_tab(run, tmp_path, tab):
    run("pareto-planner", "--tab", tab, "--screenshot", "window.png")
    assert QImage(str(tmp_path / "window.png")).width() >= 1100


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "csv", "dta", "sav", "parquet", "rds"])
def test_pilot_files_are_read(run, tmp_path, suffix):
    path = tmp_path / f"pilot.{suffix}"
    if suffix in ("dta", "sav"):
        getattr(pyreadstat, f"write_{suffix}")(VALUES, str(path))
    elif suffix == "rds":
        rdata.write_rds(path, VALUES)
    elif suffix == "parquet":
        VALUES.to_parquet(path)
    else:
        (VALUES.to_csv if suffix == "csv" else VALUES.to_excel)(path, index=False)
    fit = json.loads(run("pareto-planner-cli", "fit", path.name, "--scale", "100", "--json"))
    assert fit["index"] == pytest.approx(1 / np.log(VALUES.paid / 100).mean())


def test_an_old_encoding_and_the_names_of_countries_are_known(run, tmp_path):
    names = ["Österreich", "Dänemark", "Ägypten", "Türkei", "Rumänien", "Südafrika", "Äthiopien", "Belgien", "Italien"]
    names += ["Spanien", "Polen", "Schweden", "Finnland", "Ungarn", "Kroatien", "Brasilien", "Euroraum"]
    table = pandas.DataFrame({"Land": names, "Größe": VALUES.paid[: len(names)].round()})
    table.to_csv(tmp_path / "pilot.csv", index=False, encoding="cp1252")
    options = ("--column", "Größe", "--countries-only", "--scale", "100", "--json")
    fit = json.loads(run("pareto-planner-cli", "fit", "pilot.csv", *options))
    assert fit["n"] == len(names) - 1


def test_a_default_fit_runs(run):
    fit = json.loads(run("pareto-planner-cli", "fit", "--simulate", "1.5", "100", "500", "--json"))
    assert fit["index"] == pytest.approx(1.5, rel=0.3)


@pytest.mark.parametrize("command", ["solve", "check"])
def test_a_study_is_answered(run, command):
    assert "183" in run("pareto-planner-cli", command, "study.toml")


def test_each_library_has_its_licence_beside_it():
    folder = BUNDLE / "_internal" / "licences"
    listed = (folder / "README.txt").read_text("utf-8").lower()
    fonts = (folder / "typst-fonts" / "README.txt").read_text("utf-8")
    assert all(family in fonts for family in typst.Fonts(include_system_fonts=False).families())
    assert "LESSER GENERAL PUBLIC LICENSE" in (folder / "Qt" / "LGPL-3.0.txt").read_text("utf-8")
    for name in ("Python", "numpy", "scipy", "pyqtgraph", "typst", "pyarrow", "pycountry", "Jinja2", "rdata"):
        assert f"\n{name.lower()} " in listed
        assert [file for file in (folder / name).rglob("*") if "licen" in file.name.lower() and file.is_file()], name


@pytest.mark.skipif(sys.platform != "darwin", reason="only macOS has an .app")
def test_the_app_has_a_version_and_is_sharp_on_retina_screens():
    settings = plistlib.loads((BUNDLE.parent / "Pareto Planner.app/Contents/Info.plist").read_bytes())
    assert settings["CFBundleShortVersionString"] == VERSION and settings["NSHighResolutionCapable"] is True


def test_every_report_format_is_written(run, tmp_path):
    readers = {
        "pdf": lambda path: pypdf.PdfReader(path).pages[0].extract_text(),
        "docx": lambda path: " ".join(paragraph.text for paragraph in docx.Document(path).paragraphs),
        "html": lambda path: path.read_text("utf-8"),
    }
    for suffix, read in readers.items():
        run("pareto-planner-cli", "report", "study.toml", "-o", f"report.{suffix}")
        assert "183" in read(tmp_path / f"report.{suffix}")


def test_it_stays_under_450_megabytes():
    assert sum(path.lstat().st_size for path in BUNDLE.rglob("*")) < 450 * 2**20
