"""The whole study: a design, and what is kept beside it."""

from typing import Annotated, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.inputs import Count, Flag, Text
from planner.base.schema import Items, checksum
from planner.pilot.settings import PilotSettings
from planner.study.check_settings import CheckSettings
from planner.study.design import Design, Scenario
from planner.study.hidden import Hidden
from planner.study.looks import Look
from planner.study.migration import migrated
from planner.study.report_settings import ReportSettings
from planner.study.sweep import Sweep

FORMAT = 3
MOST_ITEMS = {"compare": 6, "scenarios": 20, "sweeps": 20, "hidden": 40}
SIZE = Count("Other sizes", "Other sample sizes to draw and tabulate, such as 30 50. Empty gives half and twice n.")


class Study(Design):
    """One frozen, validated value: the file, the undo step and the cache key.

    Attributes
    ----------
    population, priors, goals, recruitment, given
        As in the study file, whose other keys are attributes too. Build a study with `parse`, and copy it with
        `changed` or `with_value`.

    Examples
    --------
    >>> study = Study.parse({
    ...     "priors": {"index": {"family": "gamma", "mean": 1.9, "variance": 0.6}},
    ...     "goals": [{"target": "index", "method": "ml", "loss": "squared", "max_risk": 0.05}],
    ... })
    >>> study.with_value(("goals", 0, "scale_known"), True).goals[0].scale_known
    True
    """

    format: Annotated[int, Count("Format", "The version of the file format.", FORMAT, FORMAT)] = FORMAT
    title: Annotated[str, Text("Title", "The study's name, which heads the report.", 300)] = ""
    notes: Annotated[str, Text("Notes", "Shown under the answer on the Plan tab, and never in a report.", 60_000)] = ""
    compare: Items[Annotated[int, SIZE]] = ()
    teaching: Annotated[
        bool, Flag("As in the paper", "Draw the risk's density at the other sizes alone, with no limit or planned n.")
    ] = False
    scenarios: Items[Scenario] = ()
    sweeps: Items[Sweep] = ()
    check: CheckSettings | None = None
    report: ReportSettings | None = None
    data: PilotSettings | None = None
    data_mark: Annotated[str, Text("Data mark", "A checksum of `data` as they were when they gave the pilot.", 8)] = ""
    looks: Items[Look] = ()
    hidden: Items[Hidden] = ()

    @model_validator(mode="before")
    @classmethod
    def _up_to_date(cls, data: object) -> object:
        return migrated(data) if isinstance(data, dict) else data

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for key, most in MOST_ITEMS.items():
            if len(getattr(self, key)) > most:
                raise InputError(f"may hold at most {most} items. Remove some.", (key,))
        return self

    def simulation_basis(self) -> str:
        """The design's, and then that of the departures that are switched on."""
        departures = tuple((key, getattr(self.check, key)) for key in self.check.keys_in_use()) if self.check else ()
        return f"{super().simulation_basis()} {checksum(departures)}"

    def keys_in_use(self) -> tuple[str, ...]:
        return ("format", "title")
