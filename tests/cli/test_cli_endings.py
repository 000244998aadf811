"""The command line as a process: what it prints into pipes, and how it ends when it cannot go on."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from planner.api import save_study
from tests.studies import study_of

COMMANDS = [("solve", "study.toml"), ("--help",)]


@pytest.fixture
def run(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    # The encoding is the one that Windows gives a pipe in Western Europe.
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "PYTHONIOENCODING": "cp1252"}

    def run(*words, stdout=subprocess.PIPE, start=("-m", "planner.cli")):
        command = [sys.executable, *start, *words]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, stdout=stdout, stderr=subprocess.PIPE, encoding="utf-8"
        )

    return run


def test_greek_letters_pass_through_pipes(run):
    assert "Wrote θη.html" in run("report", "study.toml", "-o", "θη.html").stdout
    assert "θη.toml" in run("solve", "θη.toml").stderr


@pytest.mark.parametrize("words", COMMANDS)
def test_a_closed_pipe_ends_it_quietly(run, words):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(*words, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's device that is always full")
@pytest.mark.parametrize("words", COMMANDS)
def test_a_full_disk_is_named(run, words):
    with Path("/dev/full").open("w") as full:
        done = run(*words, stdout=full)
    assert done.returncode == 2
    assert done.stderr == "error: Could not write the output: no space left on device. Send it to another place.\n"


INTERRUPTED = """
import signal, sys
from planner.cli.main import main

def interrupt(event, about):
    if event in ("import", "open") and str(about[0]) == sys.argv[1]:
        signal.raise_signal(signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
sys.exit(main(["solve", "study.toml"]))
"""


@pytest.mark.parametrize("on_opening", ["numpy", "study.toml"])
def test_ctrl_c_ends_it_while_it_starts_and_while_it_works(run, on_opening):
    done = run(on_opening, start=("-c", INTERRUPTED))
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "Interrupted.\n")
