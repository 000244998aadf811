"""The documented Python API. Everything else in `planner` may change between releases."""

from pathlib import Path

from planner.base.errors import InputError
from planner.plan.plan import Plan, make_plan
from planner.risk.distribution import RiskDistribution
from planner.study.file import load_study, parse_study, save_study
from planner.study.study import SIZE, Study

__all__ = [
    "InputError",
    "Plan",
    "RiskDistribution",
    "Study",
    "export_report",
    "load_study",
    "make_plan",
    "parse_study",
    "risk_distribution",
    "save_study",
]


def risk_distribution(study: Study, n: int, goal: int = 0) -> RiskDistribution:
    """The distribution of one goal's risk in a study of n observations. Goals count from 0."""
    return study.problem(study.goals[goal]).distribution(int(SIZE.check(n)))


def export_report(study: Study, path: str | Path) -> None:
    """Writes the report as PDF, DOCX or HTML, by the file's suffix."""
    from planner.report import export  # a script that only solves need not load the writers

    export.export_report(study, Path(path))
