"""What a table hands to the fit: the usable numbers, and an account of the rest."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.table.period import NO_TIME, Period

Mask = NDArray[np.bool_]
Places = NDArray[np.intp]
Rows = NDArray[np.signedinteger[Any]]
Days = NDArray[np.datetime64]
Resolution = Literal["day", "month", "quarter", "year"]


def as_index(rows: Mask) -> slice | Mask:
    """A slice where the rows follow one another, as it copies nothing."""
    unbroken = slice(int(rows.argmax()), int(rows.argmax()) + np.count_nonzero(rows))
    return unbroken if rows[unbroken].all() else rows


class Reason(IntEnum):
    """Why a row is left out. The words never quote a cell, so they can go into a report on confidential data."""

    words: str

    USED = 0, ""
    IGNORED = 1, ""  # empty rows, titles and the header, which hold no value and are not listed
    FILTERED = 2, ""  # only counted
    UNTICKED = 3, "left out by choice"
    HEADING = 4, "taken for a title or heading"
    COMMENT = 5, "a comment or footnote"
    BLANK = 6, "blank"
    TEXT = 7, "text or an error, not a number"
    TOTAL = 8, "a total or other summary row"
    AGGREGATE = 9, "a region or other group of countries"
    CODE = 10, "a code, not an amount"
    ZERO = 11, "zero"
    NEGATIVE = 12, "negative"
    GAIN = 13, "a gain, not a loss"
    TOO_LARGE = 14, "too large to be a number"
    WEIGHT = 15, "its weight is not a positive number"
    FREQUENCY = 16, "its frequency is not a positive number"
    FLAG = 17, "its flag is neither yes nor no"
    GROUP = 18, "it has no group"
    CLUSTER = 19, "it has no cluster"
    DATE = 20, "it has no date"
    NO_PEAK = 21, "not the peak of its run"
    FIRST_PRICE = 22, "the first price, which has no return"
    NOT_LATEST = 23, "not the latest of its cluster"
    STRATUM = 24, "it has no stratum"
    SHARE = 25, "it has no share"

    def __new__(cls, code: int, words: str = "") -> "Reason":
        reason = int.__new__(cls, code)
        reason._value_, reason.words = code, words
        return reason


class LeftOut(NamedTuple):
    row: int  # from 1, as a spreadsheet numbers it
    reason: Reason


@dataclass(frozen=True, eq=False)
class LeftOutRows:
    rows: NDArray[np.int64] = field(default_factory=lambda: np.empty(0, np.int64))
    reasons: NDArray[np.uint8] = field(default_factory=lambda: np.empty(0, np.uint8))

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[LeftOut]:
        return map(LeftOut, map(int, self.rows), map(Reason, map(int, self.reasons)))

    def without(self, rows: Rows) -> "LeftOutRows":
        kept = ~np.isin(self.rows, rows)
        return LeftOutRows(self.rows[kept], self.reasons[kept])

    def by_reason(self) -> dict[Reason, NDArray[np.int64]]:
        return {Reason(code): self.rows[self.reasons == code] for code in np.unique(self.reasons).tolist()}


@dataclass(frozen=True, eq=False)
class Ledger:
    """The first reason found for leaving out each row of a table."""

    reasons: NDArray[np.uint8]

    def leave_out(self, rows: Mask | Places, reason: Reason) -> None:
        found = self.reasons[rows]
        self.reasons[rows] = np.where(found, found, reason.value)

    def used(self) -> Mask:
        return np.equal(self.reasons, Reason.USED.value)

    def with_nothing(self) -> Mask:
        """The used rows, the zeros and the debts."""
        return self.used() | np.equal(self.reasons, Reason.ZERO.value) | np.equal(self.reasons, Reason.NEGATIVE.value)

    def account(self) -> LeftOutRows:
        listed = np.flatnonzero(self.reasons > Reason.FILTERED.value)
        return LeftOutRows(listed + 1, self.reasons[listed])


class Note(NamedTuple):
    """What was assumed in reading, or looks amiss, for the user to check. The text may quote a cell."""

    kind: str
    text: str


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]  # in order: by the years or numbers in them, else as they first appear
    codes: Places  # for each value, its place in `names`


@dataclass(frozen=True, eq=False)
class Everyone:
    """The rows as a sample of a population, which has zeros and debts too."""

    values: Floats
    weights: Floats | None = None  # as the file has them
    frequencies: Floats | None = None
    clusters: Places | None = None
    strata: Groups | None = None
    groups: Groups | None = None
    rows: Rows | None = None  # from 1, if they are a table's

    @property
    def times(self) -> Floats:
        return np.broadcast_to(1.0, self.values.shape) if self.frequencies is None else self.frequencies

    @property
    def total(self) -> float:
        return float(self.times.sum())

    @cached_property
    def shares(self) -> Floats:
        """The share of the population that each row stands for."""
        weights = self.times if self.weights is None else self.weights / self.weights.max() * self.times
        return weights / float(weights.sum())

    def part(self, rows: Mask) -> "Everyone":
        def cut(column: Any) -> Any:
            return Groups(column.names, column.codes[rows]) if isinstance(column, Groups) else column[rows]

        columns = {item.name: getattr(self, item.name) for item in fields(self)}
        return Everyone(**{key: cut(column) for key, column in columns.items() if column is not None})

    def of_group(self, name: str) -> "Everyone":
        assert self.groups is not None
        return replace(self.part(self.groups.codes == self.groups.names.index(name)), groups=None)


@dataclass(frozen=True, eq=False)
class Sample:
    """Every array runs parallel to `values`, which are finite, in the file's order, and positive unless magnitudes."""

    values: Floats
    rows: Rows
    left_out: LeftOutRows = field(default_factory=LeftOutRows)
    weights: Floats | None = None
    censored: Mask | None = None  # flagged, written as a lower bound, or at its limit
    groups: Groups | None = None
    source: str = ""  # the files' names, without their folders
    column: str = ""
    notes: tuple[Note, ...] = ()
    frequencies: NDArray[np.int64] | None = None
    clusters: Places | None = None  # from 0, with none skipped
    years: NDArray[np.int64] | None = None
    days: Days | None = None  # a month, quarter or year has its first; NaT for a row spread over the years
    period: Period | None = None  # shown by the dates, also of rows that are not fitted
    gaps: Period = NO_TIME  # years within it that the rows may not cover
    magnitudes: bool = False
    tallied: bool = False
    shares: Floats | None = None  # of the population above each value, if these are a published table's thresholds
    everyone: Everyone | None = None  # where that says more than the values do
