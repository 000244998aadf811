"""A short random walk. The benchmarks take 2,000 steps and watch the memory."""

import random

import pytest
from PySide6.QtWidgets import QApplication

from planner.api import parse_study
from planner.study.examples import load_example
from planner.study.file import study_text
from tests.window.wandering import wander


@pytest.mark.parametrize(("seed", "example"), [(1, "guide-0-first-plan"), (2, "guide-1-wealth-survey")])
def test_random_edits_cause_no_error_and_no_stale_answer(open_window, seed, example):
    user, rng = open_window(load_example(example)), random.Random(seed)
    for _ in range(150):
        wander(user.window, rng)
    assert QApplication.activeModalWidget() is None
    assert parse_study(study_text(user.study)) == user.study
