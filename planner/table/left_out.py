"""The account of the rows that were not used, kept as two arrays however many there are."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import overload

import numpy as np
from numpy.typing import NDArray

from planner.table.grid import Mask
from planner.table.sample import LeftOut


class Reason(IntEnum):
    USED = 0
    IGNORED = 1  # empty rows, titles and the header, which hold no value and are not listed
    UNTICKED = 2
    HEADING = 3
    COMMENT = 4
    BLANK = 5
    TEXT = 6
    TOTAL = 7
    ZERO = 8
    NEGATIVE = 9
    TOO_LARGE = 10
    WEIGHT = 11
    FLAG = 12
    GROUP = 13
    CODE = 14


# These never quote a cell, so they can go into a report on confidential data.
WORDING = {
    Reason.UNTICKED: "left out by choice",
    Reason.HEADING: "taken for a title or heading",
    Reason.COMMENT: "a comment or footnote",
    Reason.BLANK: "blank",
    Reason.TEXT: "text or an error, not a number",
    Reason.TOTAL: "a total or other summary row",
    Reason.ZERO: "zero",
    Reason.NEGATIVE: "negative",
    Reason.TOO_LARGE: "too large to be a number",
    Reason.WEIGHT: "its weight is not a positive number",
    Reason.FLAG: "its flag is neither yes nor no",
    Reason.GROUP: "it has no group",
    Reason.CODE: "a labelled code, not an amount",
}


class Ledger:
    """The first reason found for leaving out each row of a grid."""

    def __init__(self, height: int) -> None:
        self.reasons = np.zeros(height, np.uint8)

    def leave_out(self, rows: Mask, reason: Reason) -> None:
        self.reasons[rows & self.used()] = reason

    def used(self) -> Mask:
        used: Mask = self.reasons == Reason.USED
        return used

    def account(self) -> "LeftOutRows":
        listed = np.flatnonzero(self.reasons > Reason.IGNORED)
        return LeftOutRows(listed + 1, self.reasons[listed])


@dataclass(frozen=True, eq=False)
class LeftOutRows(Sequence[LeftOut]):
    rows: NDArray[np.int64]
    reasons: NDArray[np.uint8]

    def __len__(self) -> int:
        return len(self.rows)

    @overload
    def __getitem__(self, at: int) -> LeftOut: ...
    @overload
    def __getitem__(self, at: slice) -> "LeftOutRows": ...
    def __getitem__(self, at: int | slice) -> "LeftOut | LeftOutRows":
        if isinstance(at, slice):
            return LeftOutRows(self.rows[at], self.reasons[at])
        return LeftOut(int(self.rows[at]), WORDING[Reason(self.reasons[at])])

    def by_reason(self) -> dict[str, NDArray[np.int64]]:
        found = {words: self.rows[self.reasons == reason] for reason, words in WORDING.items()}
        return {words: rows for words, rows in found.items() if rows.size}
