"""Gathers the licence notices of all that goes into the bundle. pareto-planner.spec runs this."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path, PurePath

# A bill of materials (sbom) names the libraries that are compiled into a wheel, as in those of Qt and Typst.
_NOTICE = re.compile(r"(^|/)(licen[sc]e|copying|copyright|notice)[^/]*$|-info/(licenses|sboms)/", re.IGNORECASE)
_PREFACE = """\
This bundle holds the software below. Each has a folder here, with its licence and its authors' notices.

Qt and Qt for Python (PySide6, Shiboken) are copyright The Qt Company Ltd. and others. They are used unchanged, under
the GNU Lesser General Public License, version 3; its text is in Qt/. They are shared libraries, which you may replace.
Their source is at https://download.qt.io/official_releases/.

Typst holds fonts under licences of their own, which are in typst-fonts/.
"""


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _library(library: Distribution, folder: Path) -> str:
    for file in library.files or ():
        if _NOTICE.search(file.as_posix()) and file.suffix not in (".py", ".pyc") and ".." not in file.parts:
            inside = Path(*file.parts[1:] or file.parts)
            _copy(Path(file.locate()), folder / library.name / inside)
    (folder / library.name).mkdir(exist_ok=True)
    (folder / library.name / "METADATA.txt").write_text(library.read_text("METADATA") or "", "utf-8")
    return f"{library.name} {library.version}"


def _python(folder: Path) -> str:
    places = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    notices = [file for place in places for file in place.glob("LICENSE*.txt")]
    if not notices:
        raise SystemExit(f"This Python has no LICENSE.txt in {places[0]}, so it cannot be bundled. Use another.")
    _copy(notices[0], folder / "Python/LICENSE.txt")
    return f"Python {sys.version.split()[0]}"


def _system_libraries(files: set[Path], folder: Path) -> list[str]:
    """Where Debian's package manager can say whose they are. Its paths may lack the leading /usr."""
    patterns = [f"*{file.as_posix().removeprefix('/usr')}" for file in files if file.is_relative_to("/usr/lib")]
    if not patterns or not shutil.which("dpkg-query"):
        return []
    found = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    packages = set(re.findall(r"^([^\s:,]+)[:,]", found, re.MULTILINE))
    for package in packages:
        _copy(Path("/usr/share/doc", package, "copyright"), folder / package / "copyright.txt")
    shutil.copytree("/usr/share/common-licenses", folder / "common-licenses")  # which those notices refer to
    return sorted(packages)


def _top_name(path: PurePath) -> str:
    return path.parts[0].partition(".")[0]


def write_notices(entries: list[tuple[str, str, str]], folder: Path) -> None:
    """`entries` are PyInstaller's: each file's place in the bundle, its source and its kind."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).with_name("licences"), folder)  # of Qt and of Typst's fonts, which their wheels lack
    bundled = {_top_name(Path(place)) for place, _, _ in entries}
    libraries = {"pyinstaller": distribution("pyinstaller")}  # whose loader starts both programs
    for library in distributions():
        if bundled & {_top_name(file) for file in library.files or () if file.suffix == ".py"}:
            libraries[library.name.lower()] = library
    names = [_python(folder), *(_library(libraries[name], folder) for name in sorted(libraries))]
    names += _system_libraries({Path(source).resolve() for _, source, _ in entries}, folder)
    (folder / "README.txt").write_text("\n".join([_PREFACE, *names, ""]), "utf-8")
