"""Reading a whole column of numbers. Its millions of cells have few shapes, and each shape is parsed once."""

import operator
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.table.grid import JOINT, Block, Mask
from planner.table.number_forms import DOUBTFUL_SIZES, GROUP_MARKS, Form, form_of, narrowed
from planner.table.questions import NumberFormatQuestion
from planner.table.table import Table

DECIMALS = ("auto", "point", "comma")

_ALL_NINES = bytes.maketrans(b"012345678\x01", b"9999999990")
_LEADING_ZERO = re.compile(rb"0(?<![0-9.,]0)(?=[0-9]{0,2}[.,])")  # kept in the shape: 0.123 is not ambiguous
_STATUS_FLAGS = re.compile(
    "[bdepru]{1,3}"
)  # Eurostat's: break, definition, estimated, provisional, revised, unreliable
_BLANK, _TEXT = 0, 1  # the first two of a column's shapes


@dataclass(frozen=True, eq=False)
class Numbers:
    """One entry for every row of the grid."""

    values: Floats  # NaN where the cell is not a number
    blank: Mask
    at_least: Mask  # the cell gives a lower bound
    decimal: str  # the number format used, or "auto" if each cell speaks for itself
    notes: tuple[str, ...] = ()
    question: NumberFormatQuestion | None = None  # while it is open, doubtful cells are read with a point


@dataclass(frozen=True, eq=False)
class _Shapes:
    forms: list[Form | None]
    codes: NDArray[np.int32]  # each row's place in `forms`
    first_data: int
    used: list[tuple[int, Form, int]]  # place, form and count, for the forms that occur in the data rows

    def first_row(self, places: list[int]) -> int:
        return self.first_data + int(np.isin(self.codes[self.first_data :], places).argmax())


def read_numbers(table: Table, column: int, decimal: str = "auto", progress: Progress = no_progress) -> Numbers:
    if decimal not in DECIMALS:
        raise InputError(f'The number format must be "auto", "point" or "comma", not "{decimal}".')
    shapes = _find_shapes(table, column, stage(progress, 0, 0.4))
    notes: list[str] = []
    shapes, question = _settle_letters(shapes, notes), None
    if unit := _common_unit(table, column, shapes):
        notes.append(f'The unit "{unit}" after the numbers was ignored.')
    if decimal == "auto":
        decimal, question = _settle_format(table, column, shapes, notes)
    forms = [form if form and form.unit in ("", unit) else None for form in shapes.forms]
    converter = _Converter(forms, decimal)
    values = np.empty(table.grid.height)
    for block in table.grid.walk(stage(progress, 0.4, 1)):
        values[block.span] = converter.convert(block, column, shapes.codes[block.span])
    at_least = np.array([bool(form and form.at_least) for form in forms])[shapes.codes]
    return Numbers(values, shapes.codes == _BLANK, at_least, decimal, tuple(notes), question)


def _find_shapes(table: Table, column: int, progress: Progress) -> _Shapes:
    forms: list[Form | None] = [None, None]
    known: dict[str, int] = {}
    codes = np.empty(table.grid.height, np.int32)
    for block in table.grid.walk(progress):
        data = _LEADING_ZERO.sub(b"\x01", block.packed(column).encode(errors="replace").replace(b"\x01", b"?"))
        shapes = data.translate(_ALL_NINES).decode().split(JOINT)
        places = {}
        for shape in set(shapes):
            if shape not in known and (form := form_of(shape)):
                known[shape] = len(forms)
                forms.append(form)
            places[shape] = known.get(shape, _TEXT if shape.strip() else _BLANK)
        codes[block.span] = np.fromiter(map(places.__getitem__, shapes), np.int32, block.height)
    counts = np.bincount(codes[table.layout.first_data :], minlength=len(forms))
    used = [(place, form, int(counts[place])) for place, form in enumerate(forms) if form and counts[place]]
    return _Shapes(forms, codes, table.layout.first_data, used)


def _unit_counts(shapes: _Shapes) -> Counter[str]:
    units: Counter[str] = Counter()
    for _, form, count in shapes.used:
        units[form.unit] += count
    return units


def _settle_letters(shapes: _Shapes, notes: list[str]) -> _Shapes:
    """A lone m, b or t is a size beside other sizes. Among plain numbers, a b, e or p is a status flag."""
    units = _unit_counts(shapes)
    sizes, flags = units.keys() & DOUBTFUL_SIZES.keys(), set(filter(_STATUS_FLAGS.fullmatch, units))
    billions = flags == {"b"} and units["b"] > units[""]
    if len(sizes) > 1 or billions or any(form.power for _, form, _ in shapes.used):
        powers = {letter: DOUBTFUL_SIZES[letter] for letter in sizes}
    elif flags and "" in units:
        powers = dict.fromkeys(flags, 0)
        notes.append(
            f"Letters after some numbers ({', '.join(sorted(flags))}) were taken for status flags and ignored."
        )
    else:
        return shapes

    def settled(form: Form) -> Form:
        return replace(form, unit="", power=form.power or powers[form.unit]) if form.unit in powers else form

    used = [(place, settled(form), count) for place, form, count in shapes.used]
    return replace(shapes, forms=[form and settled(form) for form in shapes.forms], used=used)


def _common_unit(table: Table, column: int, shapes: _Shapes) -> str:
    """The word that follows most of the numbers. A cell with any other word is text."""
    units = _unit_counts(shapes)
    unit = max(units, key=lambda unit: (units[unit], not unit), default="")
    measures: dict[str, list[int]] = {}
    for place, form, _ in shapes.used:
        if form.currency:
            measures.setdefault(form.currency, []).append(place)
        elif unit and (form.power or (form.unit and units[form.unit] > 1)):
            measures.setdefault(form.unit, []).append(place)
    if len(measures) > 1:
        one, other = sorted(map(shapes.first_row, measures.values()))[:2]
        raise InputError(
            f"{table.describe(column)} mixes units: {table.quote(one, column)} but {table.quote(other, column)}. "
            "Convert the values to one unit or currency."
        )
    return unit


def _settle_format(
    table: Table, column: int, shapes: _Shapes, notes: list[str]
) -> tuple[str, NumberFormatQuestion | None]:
    proven = {form.proves for _, form, _ in shapes.used if form.proves}
    doubtful = [place for place, form, _ in shapes.used if form.ambiguous]
    if len(proven) == 1:
        return proven.pop(), None
    if not doubtful:
        if proven:
            notes.append("Some numbers have a decimal point and others a decimal comma. Each was read as written.")
        return "auto", None
    row = shapes.first_row(doubtful)
    cell = table.grid.cell(row, column)
    has_point = bool(re.search(r"\d\.\d", narrowed(cell)))  # not the stop in "Rs. 1,234"
    if not proven:
        elsewhere = table.layout.proven_formats or ({"point"} if table.separator == "," and has_point else set())
        if _marks_thousands(shapes, cell):
            elsewhere = {*elsewhere, "comma" if has_point else "point"}
        if len(elsewhere) == 1:
            [decimal] = elsewhere
            notes.append(f"Going by the rest of the file, numbers such as {cell} were read with a decimal {decimal}.")
            return decimal, None
    mark = "point" if has_point else "comma"
    message = (
        f"{table.describe(column)} is ambiguous: {table.quote(row, column)}, where the {mark} may mark decimals or "
        "thousands. Choose the number format (--decimal point or --decimal comma)."
    )
    return "auto", NumberFormatQuestion(message, (row + 1,))


def _marks_thousands(shapes: _Shapes, doubtful: str) -> bool:
    if re.fullmatch(r"[$£] ?\d+,\d+", doubtful):
        return True
    # Numbers with three decimals are seldom whole, so several such as 950 among 1.234 show that all are whole.
    hundreds = sum(
        count for _, form, count in shapes.used if not form.typed and form.digits.stop - form.digits.start == 3
    )
    return hundreds >= 3


class _Converter:
    """Cuts the digits out of each cell and hands them to float(), without a Python step for each cell."""

    def __init__(self, forms: list[Form | None], decimal: str) -> None:
        readable = [
            form if form and (form.typed or {"point": form.point, "comma": form.comma}.get(decimal, True)) else None
            for form in forms
        ]
        self._bare = np.array([bool(form and form.bare) for form in readable])
        self._cuts = np.array([form.digits if form else slice(0) for form in readable], object)
        # "2.1" + "e9" is exact where 2.1 × 1e9 is not.
        endings = [(f"e{form.power}" if form.power else "") if form else "nan" for form in readable]
        self._endings = np.array(endings, object)
        self._has_ending = np.array([bool(ending) for ending in endings])
        self._signs = np.array([-1.0 if form and form.negative else 1.0 for form in readable])
        self._commas = np.array(
            [bool(form and not form.typed and (decimal == "comma" or not form.point)) for form in readable]
        )

    def convert(self, block: Block, column: int, codes: NDArray[np.int32]) -> Floats:
        packed = block.packed(column)
        if not self._bare[codes].all():
            digits: Iterator[Any] = map(operator.getitem, packed.split(JOINT), self._cuts[codes].tolist())
            if self._has_ending[codes].any():
                digits = map(operator.add, digits, self._endings[codes].tolist())
            packed = narrowed(JOINT.join(digits)).replace("D", "e")  # Fortran's exponent
        for mark in GROUP_MARKS:
            packed = packed.replace(mark, "")
        commas = self._commas[codes]
        if commas.all():
            cells = _plain_from_comma(packed)
        elif commas.any():
            pairs = zip(_plain_from_point(packed), _plain_from_comma(packed), strict=True)
            cells = list(map(operator.getitem, pairs, commas.tolist()))
        else:
            cells = _plain_from_point(packed)
        values: Floats = np.fromiter(map(float, cells), np.float64, block.height) * self._signs[codes]
        return values


def _plain_from_point(packed: str) -> list[str]:
    return packed.replace(",", "").split(JOINT)


def _plain_from_comma(packed: str) -> list[str]:
    return packed.replace(".", "").replace(",", ".").split(JOINT)
