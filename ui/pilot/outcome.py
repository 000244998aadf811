"""What is known of a study's data so far, ready to show."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from planner.base.figure import Figure
from planner.base.tabular import ResultTable
from planner.study.study import Study

if TYPE_CHECKING:  # the reader and the fit are imported off the GUI thread
    from planner.pilot.result import PilotResult
    from planner.present.pilot.account import Digest
    from planner.table.preview import Reading


@dataclass(frozen=True, eq=False)
class RowList:
    """Rows of the user's table. Where they can be ticked, the first column says yes, no, total or unclear."""

    table: ResultTable
    caption: str
    tickable: tuple[int | None, ...] = ()  # for each line, its row if a tick can change whether it is fitted
    tinted: int = -1  # a column
    in_full: Callable[[str], str] | None = None  # every line, with this separator, where `table` has only the first


Drawn = Figure | ResultTable | RowList


class Exhibit(NamedTuple):
    basis: object  # it is made again only when this changes. Large things are referred to weakly
    make: Callable[[], Drawn]


@dataclass(frozen=True, eq=False)
class Outcome:
    study: Study
    stage: str = ""  # the one that is running, in words; empty once the work has ended
    reading: Reading | None = None
    result: PilotResult | None = None
    digest: Digest | None = None
    exhibits: Mapping[str, Exhibit] = field(default_factory=dict)
    is_in_study: bool = False  # the study rests on this fit already
    is_lost: bool = False  # the data cannot be found again
    drawn: PilotResult | None = None  # of the latest group, if that stands for them all; otherwise `result`
