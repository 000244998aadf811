"""The study as a report may hand it on."""

from pathlib import PureWindowsPath
from typing import TypeVar

from planner.study.design import Design
from planner.study.study import Study

D = TypeVar("D", bound=Design)


def shareable(study: Study) -> Study:
    """The study without notes, hidden inputs, or the settings that name folders, columns and rows. It solves alike."""
    keeps_largest = study.report is not None and study.report.print_largest
    scenarios = tuple(_discreet(scenario, keeps_largest) for scenario in study.scenarios)
    private = dict.fromkeys(("notes", "hidden", "data", "data_mark"))
    return _discreet(study.changed(**private, scenarios=scenarios or None), keeps_largest)


def _discreet(design: D, keeps_largest: bool) -> D:
    """A study written by hand may name its pilot by a whole path. Windows' rules know both kinds of slash."""
    if (pilot := design.pilot) is None:
        return design
    name = PureWindowsPath(pilot.file).name
    return design.changed(pilot=pilot.changed(file=name, largest=pilot.largest if keeps_largest else None))
