"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from zipfile import ZipFile, is_zipfile

from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from planner.base.errors import InputError
from planner.base.progress import Progress, stage
from planner.table.cell_kinds import folded, is_number
from planner.table.grid import Grid, cell_text
from planner.table.layout import find_layout
from planner.table.limits import check_sheet
from planner.table.questions import quoted, short_listing
from planner.table.table import Table
from planner.table.workbook_size import check_archive, check_ods, check_xlsx_sheet

_ROWS_OF_A_DATA_SHEET = 8  # a cover sheet has a few numbers too


def read_workbook(data: bytes, source: str, sheet: str | None, progress: Progress) -> Table:
    with ExitStack() as stack:
        archive = stack.enter_context(ZipFile(io.BytesIO(data))) if is_zipfile(io.BytesIO(data)) else None
        members = archive.namelist() if archive and data.startswith(b"PK") else []
        if archive and members:
            if not {"content.xml", "xl/workbook.xml"}.intersection(members):
                raise InputError(f"{source} is not an xlsx or ods workbook. Unpack it, or save it as xlsx or CSV.")
            check_archive(archive, lambda _: progress(0))
            if "content.xml" in members:
                check_ods(archive, stage(progress, 0, 0.3))
        try:
            book = stack.enter_context(CalamineWorkbook.from_filelike(io.BytesIO(data)))
        except PasswordError:
            raise InputError(f"{source} is protected by a password. Save a copy without one.") from None
        entries = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = tuple(entry.name for entry in entries)
        visible = [entry.name for entry in entries if entry.visible == SheetVisibleEnum.Visible]
        grids = {}
        for name in [_find_sheet(names, sheet)] if sheet is not None else visible or names:
            if archive and "xl/workbook.xml" in members:
                check_xlsx_sheet(archive, name, stage(progress, 0, 0.3))
            grids[name] = _read_sheet(book.get_sheet_by_name(name, load_merged_cells=False), stage(progress, 0.3, 1))
            if _rows_with_numbers(grids[name]) >= _ROWS_OF_A_DATA_SHEET:
                break
    chosen = max(grids, key=lambda name: _rows_with_numbers(grids[name]))
    return Table(grids[chosen], find_layout(grids[chosen]), source, names, chosen)


def _find_sheet(names: tuple[str, ...], wanted: str) -> str:
    matches = [name for name in names if folded(name) == folded(wanted)]
    matches += [name for place, name in enumerate(names, 1) if str(place) == wanted.strip()]
    if not matches:
        raise InputError(f"There is no sheet {quoted(wanted)}. The sheets are {short_listing([*map(quoted, names)])}.")
    return matches[0]


def _rows_with_numbers(grid: Grid) -> int:
    return sum(any(map(is_number, row)) for row in grid.head.values())


def _read_sheet(sheet: CalamineSheet, progress: Progress) -> Grid:
    grid = Grid()
    if sheet.start is None or sheet.end is None:
        return grid
    check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    margin = [""] * sheet.start[1]  # calamine yields the empty rows above the data, but not the columns beside them
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    while batch := list(islice(rows, grid.rows_per_block())):
        progress(grid.height / (sheet.end[0] + 1))
        grid.add_rows([margin + [_text(cell) for cell in row] for row in batch])
    return grid


def _text(cell: object) -> str:
    return cell.value if isinstance(cell, CellError) else cell_text(cell)
