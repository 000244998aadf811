"""Reading a whole column of numbers. Its cells have few shapes: the grammar reads these, and Arrow casts the digits."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.base.progress import Progress, no_progress, stage
from planner.table.cells.grid import chunks_of, from_texts, in_parallel, to_numpy
from planner.table.cells.number_forms import DOUBTFUL_SIZES, NumberForm, form_of, narrowed
from planner.table.cells.table import Table
from planner.table.parsing.columns import first_cells
from planner.table.questions import Question, Reply
from planner.table.sample import Note, Places

POINT, COMMA = Reply("Decimal point", {"decimal": "point"}), Reply("Decimal comma", {"decimal": "comma"})

_STATUS_FLAGS = re.compile("[bdepru]{1,3}")  # Eurostat's: break, definition, estimated, provisional, and so on
_Forms = list[tuple[NumberForm, Places]]  # each with its rows


@dataclass(eq=False)
class Numbers:
    values: Floats  # for every row of a file; NaN where the cell is not a number
    lower_bounds: Places = field(default_factory=lambda: np.empty(0, np.intp))  # the rows written as such
    notes: list[Note] = field(default_factory=list)
    question: Question | None = None  # while it is open, doubtful cells are read with a point


def read_numbers(file: Table, column: int, decimal: str = "auto", progress: Progress = no_progress) -> Numbers:
    if not pa.types.is_string(file.grid.columns[column].type):
        return Numbers(to_numpy(file.grid.columns[column], "f8", np.nan))
    found, first_data = Numbers(np.empty(file.height)), file.layout.first_data
    expected = _proven(first_cells(file, column)) if decimal == "auto" else {decimal}
    mark = {"point": ".", "comma": ","}.get("".join(expected), "")
    forms, cast = _cast_or_sort(file, column, mark, found.values, stage(progress, 0, 0.6))
    if decimal == "auto" and mark and cast and {form.proves for form, _ in forms} - {None} != expected:
        # The format changes further down, so the cells that were cast may be in doubt.
        forms, cast = _cast_or_sort(file, column, "", found.values, lambda _: progress(0.6))
    headings = [(form, rows[rows < first_data]) for form, rows in forms if rows[0] < first_data]
    forms = [(form, rows[rows >= first_data]) for form, rows in forms if rows[-1] >= first_data]
    forms = _settle_letters(forms, cast, found.notes)
    if unit := _common_unit(file, column, forms, cast):
        found.notes.append(Note("unit", f'The unit "{unit}" after the numbers was ignored.'))
    if decimal == "auto":
        decimal, found.question = _settle_format(file, column, forms, found.notes)
    for at, (form, rows) in enumerate(headings + forms):
        progress(0.6 + 0.4 * at / len(headings + forms))
        if form.unit in ("", unit) and (form.typed or {"point": form.point, "comma": form.comma}.get(decimal, True)):
            found.values[rows] = _cast(file.grid.take(rows, column), form, decimal)
            found.lower_bounds = np.union1d(found.lower_bounds, rows) if form.at_least else found.lower_bounds
    return found


def _proven(cells: list[str]) -> set[str]:
    return {form.proves for form in map(form_of, cells) if form and form.proves}


def _cast_or_sort(file: Table, column: int, mark: str, into: Floats, progress: Progress) -> tuple[_Forms, int]:
    """Casts the plain chunks below the first rows, and counts their cells. The others' rows are sorted by form."""

    def read(part: tuple[pa.Array, slice]) -> tuple[_Forms, int]:
        chunk, span = part
        if span.start > max(file.grid.head, default=0) and _cast_plain(chunk, mark, into[span]):
            return [], int(np.count_nonzero(~np.isnan(into[span])))
        into[span] = np.nan
        (shapes, codes), places = _shapes_of(chunk), dict[NumberForm | None, int]()
        own = np.array([places.setdefault(form_of(shape), len(places)) for shape in shapes], np.int32).take(codes)
        return [(form, np.flatnonzero(own == code) + span.start) for form, code in places.items() if form], 0

    chunks, parts = in_parallel(read, chunks_of(file.grid.columns[column]), progress), defaultdict(list)
    for form, rows in (entry for forms, _ in chunks for entry in forms):
        parts[form].append(rows)
    return [(form, np.concatenate(rows)) for form, rows in parts.items()], sum(cast for _, cast in chunks)


def _translated(cells: pa.Array, old: bytes, new: bytes) -> pa.Array:
    """Byte for byte. Arrow's own replacements take seconds longer on a few million cells."""
    known, starts, text = cells.buffers()
    text = pa.py_buffer(bytes(text or b"").translate(bytes.maketrans(old, new)))
    return pa.Array.from_buffers(pa.string(), len(cells), [known, starts, text], offset=cells.offset)


def _shapes_of(cells: pa.Array) -> tuple[list[str], Places]:
    """The different shapes, and each cell's. Digits become nines, but for a leading zero: 0.123 is not ambiguous."""
    found = _translated(cells, b"12345678", b"9" * 8).dictionary_encode("encode")
    shapes = [re.sub(r"(?<=[\d.,])0", "9", shape or "") for shape in found.dictionary.to_pylist()]
    return shapes, to_numpy(found.indices, "i8")


def _cast_plain(cells: pa.Array, mark: str, into: Floats) -> bool:
    """Succeeds if the cells are empty, or bare numbers with this decimal mark."""
    if not pc.all(filled := pc.binary_length(cells).cast(pa.bool_())).as_py():
        cells = pc.if_else(filled, cells, pa.nulls(1, pa.string())[0])
    cells = _translated(cells, b".,", b"_.") if mark == "," else cells
    try:
        cells[:20].cast(kind := "f8" if mark else "i8")  # Arrow is slow to fail, as it goes on through every cell
        into[:] = to_numpy(cells.cast(kind), "f8", np.nan)
    except pa.ArrowInvalid:
        return False
    return not np.isinf(into).any()


def _cast(cells: pa.ChunkedArray, form: NumberForm, decimal: str) -> Floats:
    """Cells of one form, which can be read with this decimal mark."""
    mark = "," if not form.typed and (decimal == "comma" or not form.point) else "."

    def cast(chunk: pa.Array) -> Floats:
        if form.foreign:
            chunk = from_texts(re.sub(r"\d", lambda d: str(int(d[0])), narrowed(cell)) for cell in chunk.to_pylist())
        if any(form.margins):
            chunk = pc.utf8_slice_codeunits(chunk, form.margins[0], -form.margins[1] or None)
        for group_mark in set(re.findall(rf"[^\deED+\-{mark}]", form.digits)):
            chunk = pc.replace_substring(chunk, group_mark, "")
        chunk = _translated(chunk, b",D", b".e")  # D is Fortran's
        if form.power:  # "2.1e9" is exact where 2.1 × 1e9 is not
            chunk = pc.binary_join_element_wise(chunk, *from_texts([str(form.power), "e"]))
        return to_numpy(chunk, "f8")

    return np.concatenate(in_parallel(cast, cells.chunks)) * (-1 if form.negative else 1)


def _units(forms: _Forms, cast: int) -> Counter[str]:
    return sum((Counter({form.unit: len(rows)}) for form, rows in forms), +Counter({"": cast}))


def _settle_letters(forms: _Forms, cast: int, notes: list[Note]) -> _Forms:
    """A lone m, b or t is a size beside other sizes. Among plain numbers, a b, e or p is a status flag."""
    units, powers = _units(forms, cast), {}
    sizes, flags = units.keys() & DOUBTFUL_SIZES.keys(), set(filter(_STATUS_FLAGS.fullmatch, units))
    if len(sizes) > 1 or (flags == {"b"} and units["b"] > units[""]) or any(form.power for form, _ in forms):
        powers = DOUBTFUL_SIZES
    elif flags and units[""]:
        powers, letters = dict.fromkeys(flags, 0), ", ".join(sorted(flags))
        notes.append(Note("flags", f"Letters after some numbers ({letters}) were taken for status flags and ignored."))
    return [
        (replace(form, unit="", power=form.power or powers[form.unit]) if form.unit in powers else form, rows)
        for form, rows in forms
    ]


def _common_unit(file: Table, column: int, forms: _Forms, cast: int) -> str:
    """The word that follows most of the numbers. A cell with any other word is text."""
    units, first_rows = _units(forms, cast), dict[str, int]()
    unit = max(units, key=lambda unit: (units[unit], not unit), default="")
    for form, rows in forms:
        if form.currency or (unit and (form.power or (form.unit and units[form.unit] > 1))):
            first_rows.setdefault(form.currency or form.unit, rows[0])
    if len(first_rows) > 1:
        one, other = (file.quote(row, column) for row in sorted(first_rows.values())[:2])
        raise InputError(
            f"{file.describe(column)} mixes units: {one} but {other}. Convert the values to one unit or currency."
        )
    return unit


def _settle_format(file: Table, column: int, forms: _Forms, notes: list[Note]) -> tuple[str, Question | None]:
    proven = {form.proves for form, _ in forms if form.proves}
    doubtful = [rows[0] for form, rows in forms if form.ambiguous]
    if len(proven) == 1:
        return proven.pop(), None
    if not doubtful:
        mixed = "Some numbers have a decimal point and others a decimal comma. Each was read as written."
        notes += [Note("decimal", mixed)] if proven else []
        return "auto", None
    cell = file.cell(min(doubtful), column)
    has_point = bool(re.search(r"\d\.\d", narrowed(cell)))  # not the stop in "Rs. 1,234"
    others = [first_cells(file, other) for other in file.layout.numeric[:50]]
    # The point in a month such as 01.2020 says nothing about decimals.
    amounts = [cell for cells in others if not any(re.match(r"\s*0\d", cell) for cell in cells) for cell in cells]
    signs = _proven(amounts) or ({"point"} if file.separator == "," and has_point else set())
    # Numbers with three decimals are seldom whole, so several such as 950 among 1.234 show that all are whole.
    hundreds = sum(len(rows) for form, rows in forms if len(form.digits) == 3 and not form.typed)
    if hundreds >= 3 or re.fullmatch(r"[$£] ?\d+,\d+", cell):
        signs.add("comma" if has_point else "point")
    if len(signs) == 1 and not proven:
        text = f"Going by the rest of the file, numbers such as {cell} were read with a decimal {min(signs)}."
        notes.append(Note("decimal", text))
        return signs.pop(), None
    text = (
        f"{file.describe(column)} of {file.source} is ambiguous: {file.quote(min(doubtful), column)}, where the "
        f"{'point' if has_point else 'comma'} may mark decimals or thousands."
    )
    return "auto", Question("decimal", text, [POINT, COMMA], columns=[file.columns[column]])
