"""The study as a report may hand it on."""

from pathlib import PureWindowsPath
from typing import TypeVar

from planner.study.design import Design
from planner.study.study import Study

D = TypeVar("D", bound=Design)


def shareable(study: Study) -> Study:
    """Without its notes, and without the settings that name the data's folders, columns and rows. It solves alike."""
    scenarios = tuple(map(_without_folder, study.scenarios))
    return _without_folder(study.changed(notes=None, data=None, data_mark=None, scenarios=scenarios or None))


def _without_folder(design: D) -> D:
    """A study written by hand may name its pilot by a whole path. Windows' rules know both kinds of slash."""
    if design.pilot is None or (name := PureWindowsPath(design.pilot.file).name) == design.pilot.file:
        return design
    return design.changed(pilot=design.pilot.changed(file=name))
