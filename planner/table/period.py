"""The time that dated data cover, as people write it: "2015 to 2017, 2021-07 to 2023-06"."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from planner.base.arrays import Floats, floats
from planner.base.errors import InputError
from planner.base.formatting import count, stated
from planner.base.inputs import Input, Number, shown

Span = tuple[float, float]  # from and until, in decimal years
_DATE = r"(\d{4}(?:-\d\d?){0,2})"
_SPAN = re.compile(rf"\s*{_DATE}(?:\s*(?:to|/|–|-)\s*{_DATE})?\s*")
_HOUR = 1e-4  # of a year
_A_YEAR = np.timedelta64(1, "Y")


def decimal_years(days: ArrayLike) -> Floats:
    """The decimal year at the start of each day, month or year."""
    days = np.asarray(days, "M8[D]")
    years = days.astype("M8[Y]")
    return floats(1970 + years.astype(np.intp) + (days - years) / ((years + _A_YEAR).astype("M8[D]") - years))


def _day(time: float) -> str:
    year = np.datetime64(math.floor(time) - 1970, "Y")
    length = (year + _A_YEAR).astype("M8[D]") - year
    return str(year + np.timedelta64(int(time % 1 * length.astype(int)), "D"))


def _span_of(date: str) -> Span:
    """Of a whole year, month or day."""
    whole = np.datetime64(re.sub(r"-(\d)\b", r"-0\1", date))
    one = np.array(1, f"m8[{np.datetime_data(whole.dtype)[0]}]")
    return float(decimal_years(whole)), float(decimal_years(whole + one))


def _written(start: float, end: float) -> str:
    first, last = _day(start + _HOUR), _day(end - _HOUR)
    for length in (4, 7, 10):
        text = " to ".join(dict.fromkeys((first[:length], last[:length])))
        if np.allclose(Period.parse(text).spans[0], (start, end), rtol=0, atol=_HOUR):
            break
    return text


@dataclass(frozen=True)
class Period:
    spans: tuple[Span, ...]  # in order, and apart

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Period":
        """The union of some spans of time."""
        joined: list[Span] = []
        for start, end in sorted(span for span in spans if span[1] - span[0] > _HOUR):
            if joined and start <= joined[-1][1] + _HOUR:
                start, end = joined[-1][0], max(joined.pop()[1], end)
            joined.append((start, end))
        return cls(tuple(joined))

    @classmethod
    def of_years(cls, years: Iterable[int]) -> "Period":
        return cls.of((year, year + 1) for year in years)

    @classmethod
    def parse(cls, text: str) -> "Period":
        spans = []
        for part in text.split(","):
            try:
                first, last = found.groups() if (found := _SPAN.fullmatch(part)) else ("?", "")
                start, end = _span_of(first)[0], _span_of(last or first)[1]
            except ValueError:
                start = end = 0.0
            if end <= start:
                raise InputError(f"must be dates such as 2021-07 to 2023-06, or a number of years, not {shown(part)}.")
            spans.append((start, end))
        return cls.of(spans)

    def __str__(self) -> str:
        return ", ".join(_written(*span) for span in self.spans)

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __or__(self, other: "Period") -> "Period":
        return Period.of((*self.spans, *other.spans))

    def __and__(self, other: "Period") -> "Period":
        return Period.of((max(a, c), min(b, d)) for a, b in self.spans for c, d in other.spans)

    def __sub__(self, other: "Period") -> "Period":
        edges = [-math.inf, *(edge for span in other.spans for edge in span), math.inf]
        return self & Period(tuple(zip(edges[::2], edges[1::2], strict=True)))

    @property
    def years(self) -> float:
        return round(sum(end - start for start, end in self.spans), 9)

    @property
    def whole(self) -> "Period":
        """The time from its start to its end, with no gap."""
        return Period(((self.spans[0][0], self.spans[-1][1]),))

    @property
    def calendar_years(self) -> range:
        return range(math.floor(self.spans[0][0] + _HOUR), math.ceil(self.spans[-1][1] - _HOUR))

    @property
    def shares(self) -> Floats:
        """How much of each calendar year is covered."""
        years, (starts, ends) = floats(self.calendar_years)[:, None], floats(self.spans).T
        return floats((np.clip(ends - years, 0, 1) - np.clip(starts - years, 0, 1)).sum(axis=1))

    @property
    def covered_years(self) -> list[int]:
        return [year for year, share in zip(self.calendar_years, self.shares, strict=True) if share]

    def lasting(self, years: float) -> "Period":
        """Longer by an earlier start, or shorter by as much at each end."""
        (start, end), cut = self.whole.spans[0], (self.years - years) / 2
        if cut <= 0:
            return self | Period(((max(start + 2 * cut, 1.0), start),))
        shorter = self & Period(((start + cut, end - cut),))
        if not shorter or shorter.calendar_years != self.calendar_years:
            cause = (
                f"is {stated(years)}, and the dates need more: they lie in {count(len(self.calendar_years), 'year')}"
            )
            raise InputError(
                f"{cause}. State the dates that are covered, such as {self}, or leave it out.", ("period",)
            )
        return shorter


NO_TIME = Period(())


@dataclass(frozen=True, eq=False)
class TimeCovered(Input):
    """A period in writing, or only its length in years."""

    def check(self, value: object) -> float | str:
        if not isinstance(value, str):
            return Number(self.label, self.help, high=1e4).check(value)
        if re.fullmatch(r"\s*\d{1,3}([.,]\d*)?\s*", value):
            return self.check(float(value.replace(",", ".")))
        return str(Period.parse(value[:5000]))
