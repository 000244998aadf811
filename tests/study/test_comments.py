"""Saving keeps what the user wrote in a study file."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planner.api import load_study, parse_study, save_study
from planner.study.examples import example_names, load_example
from planner.study.file import read_study, study_text
from planner.study.toml_text import comments_in

TEXT = """\
# For the board.

format = 1
title = "Claim #1"  # working title
notes = ""  # none yet
compare = [
    30,  # last year
    50,
]

# From the 2019 wave.
[priors.index]  # agreed in May
family = "gamma"
mean = 1.9  # Hill estimate
variance = 0.6
# variance = 0.4

# The main goal.
[[goals]]
target = "index"
method = "ml"
loss = "squared"
max_risk = 0.05  # the funder's figure

# The referee's goal.
[[goals]]
target = "index"
method = "ml"
loss = "squared"
max_risk = 0.02  # stricter

# The end.
"""
STUDY = parse_study(TEXT)


def saved(study, text=TEXT):
    written = study_text(study, text)
    assert parse_study(written) == study
    assert set(comments_in(written)) >= set(comments_in(text))
    return written


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_comments_stay_with_their_keys(newline):
    text = saved(STUDY.with_value(("priors", "index", "mean"), 2.5), TEXT.replace("\n", newline))
    assert text.startswith("# For the board.\n\nformat") and text.endswith("\n\n# The end.\n")
    assert 'title = "Claim #1"  # working title' in text and 'notes = ""  # none yet' in text
    assert "    30,  # last year\n" in text
    assert "# From the 2019 wave.\n[priors.index]  # agreed in May\n" in text
    assert "mean = 2.5  # Hill estimate\nvariance = 0.6\n# variance = 0.4\n" in text


def test_comments_stay_with_their_goals_when_others_come_and_go():
    added = saved(STUDY.changed(goals=[*STUDY.goals, STUDY.goals[0].changed(max_risk=0.3)]))
    assert "max_risk = 0.05  # the funder's figure" in added and "max_risk = 0.02  # stricter" in added
    study = STUDY.with_value(("goals", 0), None)
    removed = saved(study)
    assert "max_risk = 0.02  # stricter" in removed and saved(study, removed) == removed


def test_dotted_keys_and_inline_tables_keep_their_comments():
    text = saved(
        STUDY,
        'format = 1\npriors.index.family = "gamma"\npriors.index.mean = 2  # dotted\npriors.index.variance = 1\n'
        'goals = [  # inline\n{target = "index", method = "ml", loss = "squared", max_risk = 0.05},\n]  # list\n',
    )
    assert "mean = 1.9  # dotted" in text


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(example_names()), st.sampled_from(example_names()))
def test_no_comment_is_lost_or_doubled_whatever_the_edit(first, second):
    lines = study_text(load_example(first)).splitlines()
    text = "".join(f"# above {place}\n{line}  # beside {place}\n" for place, line in enumerate(lines))
    written = saved(load_example(second), text)
    assert sorted(comments_in(written)) == sorted(comments_in(text))


def test_saving_over_a_study_or_from_one_keeps_its_comments(tmp_path):
    path, copy = tmp_path / "study.toml", tmp_path / "copy.toml"
    path.write_text(TEXT, encoding="utf-8-sig")
    save_study(STUDY.changed(title="New"), path)
    study, text = read_study(path)
    save_study(study, copy, text)
    assert 'title = "New"  # working title' in text and copy.read_text() == text
    assert load_study(copy).title == "New"


def test_opening_a_study_does_not_import_tomlkit():
    code = "import sys, planner.api; sys.exit('tomlkit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
