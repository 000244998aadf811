"""The launcher's set-up, with stand-ins for pip, apt and sudo, and the lock file that it installs from."""

import io
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import launch

ROOT = Path(__file__).parents[1]


def test_the_lock_pins_every_library_within_its_bounds_and_names_no_host():
    text = (ROOT / launch.LOCK).read_text("utf-8")
    assert "://" not in text
    pins = [Requirement(line) for line in text.splitlines() if not line.startswith("#")]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [line for name, lines in project["optional-dependencies"].items() if name != "bench" for line in lines]
    for wanted in map(Requirement, project["dependencies"] + extras):
        found = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert found and all(version in wanted.specifier for version in found), f"{wanted}: make the lock again"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A checkout whose name Windows' own encoding cannot even misread."""
    root = tmp_path / "Área de análisis"
    root.mkdir()
    for name in ("pyproject.toml", launch.LOCK, "marker.py"):
        (root / name).touch()
    monkeypatch.setattr(launch, "ROOT", root)
    return root


def test_the_project_is_found_from_a_folder_with_an_accented_name(project):
    venv.create(project / ".venv")
    link = next(project.rglob("site-packages")) / "_editable_impl_pareto_planner.pth"
    link.write_text(str(project), "utf-8")  # as pip leaves it
    launch.link_project(project / ".venv")
    assert link.read_bytes().isascii()
    subprocess.run([launch.program(project / ".venv", "python"), "-I", "-c", "import marker"], check=True)


@pytest.fixture
def steps(project, monkeypatch):
    """Sets up, and returns the commands that this took."""

    def set_up(*extras, locked=True):
        commands = []

        def pretend(*command):
            commands.append(" ".join(map(str, command[1:])))
            python = launch.program(project / ".venv", "python")
            python.parent.mkdir(parents=True, exist_ok=True)
            if not python.exists():
                python.touch()

        monkeypatch.setattr(launch, "run_step", pretend)
        launch.install_project(project / ".venv", list(extras), locked)
        return commands

    return set_up


def test_it_installs_the_locked_versions_and_only_when_something_changed(project, steps, monkeypatch):
    making, installing = steps("test")
    assert making.startswith("-m venv --clear") and installing.endswith(
        "--constraint requirements.lock --editable .[test]"
    )
    assert steps() == steps("test") == []
    (project / launch.LOCK).write_text("numpy==3")
    assert steps("test") == [installing]
    monkeypatch.setattr(sys, "base_prefix", "another Python")
    assert steps("test") == [making, installing]
    (newest,) = steps("test", locked=False)
    assert "--upgrade" in newest and "--constraint" not in newest


def test_an_environment_made_by_hand_is_not_emptied(project, steps):
    venv.create(project / ".venv")
    assert steps()[0] == f"-m venv {project / '.venv'}"


@pytest.mark.parametrize(
    ("printed", "cause"),
    [
        ("ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device", "disk is full"),
        ("Error: [Errno 13] Permission denied: '/opt/planner/.venv'", "cannot be written"),
        ("broken by 'NewConnectionError(...)'\nERROR: No matching distribution found for numpy", "network connection"),
        ("ERROR: No matching distribution found for typst>=0.15.2", "no fitting build for Python 3."),
        ("HINT: this system does not have Windows Long Path support enabled.", "too long"),
        ("something new", "for the reason above"),
    ],
)
def test_a_failed_set_up_shows_what_pip_said_and_names_the_cause(printed, cause):
    with pytest.raises(SystemExit) as ending:
        launch.run_step(sys.executable, "-c", f"raise SystemExit({printed!r})")
    said, _, verdict = ending.value.code.rpartition("\n\n")
    assert said.splitlines() == printed.splitlines() and cause in verdict
    assert ("network" in verdict) == ("network" in cause)


def test_ctrl_c_during_set_up_ends_cleanly_and_the_next_start_finishes_it(steps, monkeypatch, capsys):
    def interrupt(*command):
        raise KeyboardInterrupt

    monkeypatch.setattr(launch, "run_step", interrupt)
    assert launch.main(["cli"]) == 130 and "Interrupted" in capsys.readouterr().err
    assert len(steps()) == 2


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("answer", "started"), [("y\n", ["sudo", "sh"]), ("n\n", None), ("\n", None), (None, ["sudo", "-n"])]
)
def test_it_asks_before_sudo_if_someone_is_there(monkeypatch, answer, started):
    calls = []
    monkeypatch.setattr(os, "geteuid", lambda: 1000, raising=False)
    monkeypatch.setattr(launch.shutil, "which", lambda name: name)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: calls.append(command[:2]))
    monkeypatch.setattr(sys, "stdin", Terminal(answer) if answer else io.StringIO())
    monkeypatch.setattr(sys, "stderr", Terminal())
    if started:
        launch.install_system_packages(["libegl1"])
    else:
        with pytest.raises(SystemExit, match=r"sudo sh -c .* libegl1"):
            launch.install_system_packages(["libegl1"])
    assert calls == ([started] if started else [])
    assert ("[y/N]" in sys.stderr.getvalue()) == bool(answer)
