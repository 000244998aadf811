"""Declarations of inputs. Each checks a value and describes itself, so files, forms and help agree."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic_core import CoreSchema, core_schema

from planner.base.errors import InputError
from planner.base.formatting import listing, stated, stated_percent


@dataclass(frozen=True, eq=False)
class Input:
    """Goes inside `Annotated[...]` on a field of a `Model`."""

    label: str
    help: str

    def check(self, value: object) -> Any:
        raise NotImplementedError

    def __get_pydantic_core_schema__(self, source: object, handler: object) -> CoreSchema:
        return core_schema.no_info_plain_validator_function(self.check)


@dataclass(frozen=True, eq=False)
class About(Input):
    """Only describes a value, which its own type checks."""

    def __get_pydantic_core_schema__(self, source: object, handler: Any) -> CoreSchema:
        schema: CoreSchema = handler(source)
        return schema


@dataclass(frozen=True, eq=False)
class Number(Input):
    """A number between `low` and `high`. The ends are excluded unless `closed` holds "[" or "]"."""

    low: float = 0.0
    high: float = 1e100
    closed: str = ""
    percent: bool = False
    whole: bool = False
    is_amount: bool = False  # such as a sum of money
    unit: str = ""  # of an amount, so that "2 bn" can be typed where amounts are in millions

    def admits(self, value: float) -> bool:
        above = value >= self.low if "[" in self.closed else value > self.low
        return above and (value <= self.high if "]" in self.closed else value < self.high)

    def describe_range(self) -> str:
        def end(value: float) -> str:
            return f"{stated(value)} ({stated_percent(value)})" if self.percent and value else stated(value)

        ends = [f"{'at least' if '[' in self.closed else 'above'} {end(self.low)}"]
        if self.high < 1e100:
            ends.append(f"{'at most' if ']' in self.closed else 'below'} {end(self.high)}")
        return listing(ends)

    def check(self, value: object) -> float:
        value = _plain(value)
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise InputError(f"must be a number without quotes, not {shown(value)}.")
        if not abs(value) < 1e100 or 0 < abs(value) < 1e-100:
            raise InputError("must be a finite number, between 1e-100 and 1e100 in size.")
        if not self.admits(value):
            typed = stated_percent(value) if self.percent and value <= 1 else stated(value)
            raise InputError(f"must be {self.describe_range()}, not {typed}.")
        if self.whole and value != math.floor(value):
            raise InputError(f"must be a whole number, not {stated(value)}.")
        return int(value) if self.whole else float(value)


def Share(label: str, help: str, closed: str = "", low: float = 0.0, high: float = 1.0) -> Number:
    """A probability or proportion, which forms show as a percentage."""
    return Number(label, help, low, high, closed, percent=True)


def Count(label: str, help: str, low: int = 1, high: int = 10**9) -> Number:
    return Number(label, help, low=low, high=high, closed="[]", whole=True)


@dataclass(frozen=True, eq=False)
class Choice(Input):
    """One of the keys of `options`, whose values are what the form shows."""

    options: Mapping[str, str] = field(default_factory=dict)

    def check(self, value: object) -> str:
        key = value.strip().lower() if isinstance(value, str) else None
        if key is None or key not in self.options:
            raise InputError(f"must be {quoted_options(self.options)}, not {shown(value)}.")
        return key


@dataclass(frozen=True, eq=False)
class Flag(Input):
    def check(self, value: object) -> bool:
        value = _plain(value)
        if not isinstance(value, bool):
            raise InputError(f"must be true or false without quotes, not {shown(value)}.")
        return value


@dataclass(frozen=True, eq=False)
class Text(Input):
    longest: int = 200

    def check(self, value: object) -> str:
        if not isinstance(value, str):
            raise InputError(f"must be text in quotes, not {shown(value)}.")
        if len(value) > self.longest:
            raise InputError(f"must be at most {self.longest:,} characters long, not {len(value):,}.")
        return value.encode(errors="replace").decode()  # half of a surrogate pair could not be saved


@dataclass(frozen=True, eq=False)
class Name(Text):
    """A choice whose options depend on other keys, so that the model checks it."""

    def check(self, value: object) -> str:
        return super().check(value).strip().lower()


def _plain(value: object) -> object:
    """NumPy's numbers and truth values, as scripts pass them, become Python's."""
    return value.item() if isinstance(value, np.generic | np.ndarray) and value.ndim == 0 else value


def quoted_options(options: Mapping[str, object]) -> str:
    return listing([f'"{key}"' for key in options], "or")


def shown(value: object) -> str:
    """A wrong value, short enough for a message."""
    if isinstance(value, dict | list | tuple):
        return "a table" if isinstance(value, dict) else "a list"
    if isinstance(value, int) and abs(value) > 1e100:
        return "a huge number"
    return f'"{value[:40]}"' if isinstance(value, str) else str(value).lower()
