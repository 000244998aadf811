"""The whole study: a design, and what is kept beside it."""

from typing import Annotated, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.inputs import Count, Text
from planner.base.schema import Items
from planner.study.check_settings import CheckSettings
from planner.study.design import Design, Scenario
from planner.study.report_settings import ReportSettings
from planner.study.sweep import Sweep

FORMAT = 1
MOST_ITEMS = {"compare": 6, "scenarios": 20, "sweeps": 20}
SIZE = Count("Other sizes", "Other sample sizes to draw and tabulate, such as 30 50. Empty gives half and twice n.")


class Study(Design):
    format: Annotated[int, Count("Format", "The version of the file format.", FORMAT, FORMAT)] = FORMAT
    title: Annotated[str, Text("Title", "The study's name, which heads the report.", 300)] = ""
    notes: Annotated[str, Text("Notes", "Shown under the answer.", 4000)] = ""
    compare: Items[Annotated[int, SIZE]] = ()
    scenarios: Items[Scenario] = ()
    sweeps: Items[Sweep] = ()
    check: CheckSettings | None = None
    report: ReportSettings | None = None

    @model_validator(mode="after")
    def _within_limits(self) -> Self:
        for key, most in MOST_ITEMS.items():
            if len(getattr(self, key)) > most:
                raise InputError(f"may hold at most {most} items. Remove some.", (key,))
        return self

    def keys_in_use(self) -> tuple[str, ...]:
        return ("format", "title")
