"""The API as a user's script meets it."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from planner.api import InputError, risk_distribution, save_study
from planner.base.inputs import Flag
from tests.studies import study_of

SCRIPT = """
from planner.api import export_report, load_study
from planner.study.examples import example_names, load_example

export_report(load_study("study.toml"), "report.html")
load_example(example_names()[0])
"""


def test_modules_beside_the_script_shadow_nothing(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    for name in ("resources.py", "ui.py"):
        (tmp_path / name).write_text("raise SystemExit('the user\\'s own module was imported')")
    (tmp_path / "script.py").write_text(SCRIPT)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=environment, check=True)
    assert "183" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("size", [np.int64(200), np.uint8(200), np.float32(200), np.array(200)])
def test_a_size_may_be_a_numpy_number(size):
    assert risk_distribution(study_of(), size).quantile(0.9) == risk_distribution(study_of(), 200).quantile(0.9)


def test_a_study_keeps_numpy_values_as_plain_ones():
    mean = study_of().with_value(("priors", "index", "mean"), np.float32(2.5)).priors.index.mean
    assert (mean, type(mean)) == (2.5, float)
    assert Flag("Known", "").check(np.True_) is True


@pytest.mark.parametrize("size", [np.True_, np.array([200, 300]), np.float64("nan"), np.complex64(200)])
def test_other_numpy_values_are_no_size(size):
    with pytest.raises(InputError):
        risk_distribution(study_of(), size)


DATED = """
import locale, time
from planner.api import export_report, load_study

english = time.strftime("%B")
locale.setlocale(locale.LC_ALL, "")
assert time.strftime("%B") != english
export_report(load_study("study.toml"), "report.html")
print(english, time.strftime("%Y"))
"""


def test_a_report_is_dated_in_its_own_language(tmp_path, turkish):
    save_study(study_of(), tmp_path / "study.toml")
    environment = os.environ | turkish | {"PYTHONPATH": str(Path(__file__).parents[1])}
    month = subprocess.check_output([sys.executable, "-c", DATED], cwd=tmp_path, env=environment, text=True)
    assert month.strip() in (tmp_path / "report.html").read_text("utf-8")
