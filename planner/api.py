"""The documented Python API. Everything else in `planner` may change between releases.

Each function raises `InputError` for bad input. What only some scripts need is imported when it is first used.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from planner.base.errors import InputError
from planner.base.inputs import Count, Number
from planner.plan.plan import Plan, make_plan
from planner.risk.distribution import RiskDistribution
from planner.study.file import load_study, parse_study, save_study
from planner.study.study import SIZE, Study

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from planner.base.arrays import Floats
    from planner.check.run import check
    from planner.pilot.scripting import Paths
    from planner.plan.analysed import analyse
    from planner.plan.update.renewal import update
    from planner.present.pilot.findings import ResultWithFindings
    from planner.present.plan.answer import Answer
    from planner.present.plan.ways import ways
    from planner.study.from_pilot import with_pilot

__all__ = [
    "InputError",
    "Plan",
    "RiskDistribution",
    "Study",
    "analyse",
    "answer",
    "check",
    "export_report",
    "fit",
    "load_study",
    "make_plan",
    "parse_study",
    "risk_distribution",
    "save_study",
    "sweep",
    "sweep_inputs",
    "update",
    "ways",
    "with_pilot",
]
_LOADED_ON_USE = {
    "analyse": "planner.plan.analysed",
    "check": "planner.check.run",
    "update": "planner.plan.update.renewal",
    "ways": "planner.present.plan.ways",
    "with_pilot": "planner.study.from_pilot",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name]), name)


def _checked(name: str, kind: Number, value: object) -> int:
    try:
        return int(kind.check(value))
    except InputError as error:
        raise InputError(error.message, (name,)) from None


def _place(study: Study, goal: object) -> int:
    last = len(study.goals) - 1
    try:
        return _checked("goal", Count("", "", -last - 1, last), goal) % len(study.goals)
    except InputError:
        raise InputError(f"must be a whole number from 0 to {last}, as goals count from 0.", ("goal",)) from None


def fit(data: Paths | ArrayLike, **settings: Any) -> ResultWithFindings:
    """Fits a tail to pilot data, as the Pilot data tab and the `fit` command do.

    Parameters
    ----------
    data
        A file, several files to pool, or the values themselves.
    **settings
        The options of the `fit` command, with `_` for `-`, such as `column`, `scale`, `model` and `resamples`. Where
        `data` are values, `weights`, `censored`, `frequencies`, `limits`, `clusters`, `by` and `dates`
        take an array of the same length, in place of a column's name.

    Returns
    -------
    PilotResult
        Its `index`, `se`, `interval`, `scale`, `n`, `p_value`, `findings` and `prior`. `with_pilot` takes it.

    Examples
    --------
    >>> round(fit([2.5, 4.1, 8.7], scale="min").index, 3)
    1.722
    """
    from planner.pilot import scripting
    from planner.present.pilot.findings import ResultWithFindings

    result = scripting.fit(data, **settings)
    return ResultWithFindings(**{field.name: getattr(result, field.name) for field in fields(result)})


def risk_distribution(study: Study, n: int, goal: int = 0) -> RiskDistribution:
    """The distribution that the prior gives to one goal's risk.

    Parameters
    ----------
    study
        The study.
    n
        The sample size.
    goal
        The goal's place in the study, from 0.

    Examples
    --------
    >>> round(risk_distribution(study, 183).quantile(0.5), 3)
    0.019
    """
    return study.problem(study.goals[_place(study, goal)]).distribution(_checked("n", SIZE, n))


def answer(study: Study, goal: int = 0) -> Answer:
    """The answer in the field's words: `headline`, `sentence`, `chain`, `cost`, `cautions` and `notes`.

    Parameters
    ----------
    study
        The study.
    goal
        The place, from 0, of the goal that the sentence is about.

    Examples
    --------
    >>> answer(study).headline
    'You need 183 observations'
    """
    from planner.present.plan import answer as words

    return words.answer(make_plan(study), _place(study, goal))


def sweep(study: Study, inputs: Mapping[str, Sequence[float]], result: str = "n") -> Floats:
    """What the study needs at every combination of some inputs' values. It is NaN where there is no answer.

    Parameters
    ----------
    study
        The study.
    inputs
        The values to try, by the input's place in the study file, such as "priors.index.mean", "goals.0.max_risk" or
        "recruitment.response_rate". The result has an axis for each, in this order.
    result
        "n", "invitations", "years" or "cost".

    Examples
    --------
    >>> sweep(study, {"priors.index.mean": [1.5, 1.9], "goals.0.max_risk": [0.05, 0.1]})
    array([[140.,  75.],
           [183.,  97.]])
    """
    from planner.sensitivity.grid import sweep_by_paths

    return sweep_by_paths(study, inputs, result)


def sweep_inputs(study: Study) -> dict[str, str]:
    """The inputs that a sweep in the study file can vary: the label of each, by its name there.

    Parameters
    ----------
    study
        The study.

    Examples
    --------
    >>> list(sweep_inputs(study).values())[:2]
    ['Prior: Mean', 'Prior: Variance']
    """
    from planner.sensitivity.variables import variables_of

    return {variable.name: variable.label for variable in variables_of(study)}


def export_report(study: Study, path: str | Path) -> None:
    """Writes the report. The file is either the old one or the whole new one.

    Parameters
    ----------
    study
        The study.
    path
        Its suffix picks the format: .pdf, .docx or .html.

    Examples
    --------
    >>> export_report(study, "plan.html")
    """
    from planner.report import export

    export.export_report(study, Path(path))
