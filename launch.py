#!/usr/bin/env python3
"""Sets up what is missing in .venv, then runs Pareto Planner or one of its chores.

python3 launch.py [STUDY]    open the window
python3 launch.py cli ...    the command line
python3 launch.py test ...   the tests
python3 launch.py lint       ruff, mypy and import-linter
python3 launch.py bench ...  the benchmarks
python3 launch.py bundle     build dist/pareto-planner, which needs no Python, and try it
"""

from __future__ import annotations

import ctypes
import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")

# Qt's system libraries, each with its Debian package. A real X window needs the second group too.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libX11.so.6": "libx11-6",
}
X_LIBRARIES = {
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
# Each chore's extras, system libraries and commands. The user's arguments go to the last command.
CHORES: dict[str, tuple[set[str], dict[str, str], list[str]]] = {
    "window": (set(), QT_LIBRARIES | (X_LIBRARIES if os.environ.get("DISPLAY") else {}), ["pareto-planner"]),
    "cli": (set(), {}, ["pareto-planner-cli"]),
    "test": ({"test"}, QT_LIBRARIES, ["pytest --numprocesses auto --maxprocesses 4"]),
    "lint": ({"lint"}, {}, ["ruff check .", "ruff format --check .", "mypy", "lint-imports"]),
    "bench": ({"test", "bench"}, QT_LIBRARIES, ["python -m tests.benchmarks"]),
    "bundle": (
        {"test", "bundle"},
        QT_LIBRARIES | X_LIBRARIES,
        ["pyinstaller --noconfirm --log-level WARN pareto-planner.spec", "pytest tests/bundle_smoke.py"],
    ),
}


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(libraries: dict[str, str]) -> list[str]:
    missing = [package for library, package in libraries.items() if not can_load(library)]
    if libraries and not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing.append("fonts-dejavu-core")
    if not (PROGRAMS / "pip").exists() and importlib.util.find_spec("ensurepip") is None:
        missing.append(f"python3.{sys.version_info.minor}-venv")
    return missing


def install_system_packages(packages: list[str]) -> None:
    """Only where that needs no password. Otherwise it prints the line to run."""
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    line = f"apt-get update && apt-get install -y --no-install-recommends {' '.join(packages)}"
    if shutil.which("apt-get") and (not sudo or shutil.which("sudo")):
        print(f"Installing {', '.join(packages)}", file=sys.stderr)
        if subprocess.call([*sudo, "sh", "-c", f"export DEBIAN_FRONTEND=noninteractive; {line}"], stdout=2) == 0:
            return
    sys.exit(
        f"System packages are missing. Run this, or its like on your system, and start again:\nsudo sh -c '{line}'"
    )


def install_project(extras: set[str]) -> None:
    """A stamp for each extra says which pyproject.toml, in which folder, it was installed from."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in ("app", *extras)]
    if all(stamp.exists() and stamp.read_text() == digest for stamp in stamps):
        return
    print("Setting up .venv. This takes a minute or two, once.", file=sys.stderr)
    project = f".[{','.join(sorted(extras))}]" if extras else "."
    steps = [
        [sys.executable, "-m", "venv", str(VENV)],
        [str(PROGRAMS / "python"), "-m", "pip", "install", "-q", "-e", project],
    ]
    if any(subprocess.call(step, cwd=ROOT, stdout=2) for step in steps):
        sys.exit("Set-up failed for the reason above. Check the network connection, and start again.")
    for stamp in stamps:
        stamp.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Pareto Planner needs Python 3.11 or later.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    name = arguments.pop(0) if arguments and arguments[0] in CHORES else "window"
    extras, libraries, commands = CHORES[name]
    if sys.platform == "linux" and (packages := missing_packages(libraries)):
        install_system_packages(packages)
    install_project(extras)
    for command in commands:
        program, *words = command.split() + (arguments if command == commands[-1] else [])
        if code := subprocess.call([str(PROGRAMS / program), *words], cwd=ROOT if extras else None):
            if name == "window" and code == 2:
                print("From this folder, the command line is: python3 launch.py cli --help", file=sys.stderr)
            return code
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
