"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice
from zipfile import ZipFile

import pyarrow as pa
from python_calamine import CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

from planner.base.errors import InputError
from planner.base.progress import Progress, stage
from planner.table.cells.grid import CellGrid, cell_text, from_texts
from planner.table.cells.kinds import is_number
from planner.table.cells.layout import find_layout
from planner.table.cells.table import Table
from planner.table.formats.workbook_size import check_archive, check_ods, check_xlsx_sheet
from planner.table.limits import check_sheet
from planner.table.parsing.columns import find_sheet
from planner.table.settings import TableSettings

_ROWS_OF_A_DATA_SHEET = 8  # a cover sheet has a few numbers too


def read_workbook(
    data: bytes, archive: ZipFile | None, source: str, settings: TableSettings, progress: Progress
) -> Table:
    members = archive.namelist() if archive else []
    if archive:
        check_archive(archive)
        if "content.xml" in members:
            check_ods(archive, stage(progress, 0, 0.3))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise InputError(f"{source} is protected by a password. Save a copy without one.") from None
    entries = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
    names = tuple(entry.name for entry in entries)
    visible = [entry.name for entry in entries if entry.visible == SheetVisibleEnum.Visible]
    grids, numbered = {}, {}
    for name in [find_sheet(names, settings.sheet)] if settings.sheet is not None else visible or names:
        if archive and "xl/workbook.xml" in members:
            check_xlsx_sheet(archive, name, stage(progress, 0, 0.3))
        grids[name] = _read_sheet(book.get_sheet_by_name(name, load_merged_cells=False), stage(progress, 0.3, 1))
        numbered[name] = sum(any(map(is_number, row)) for row in grids[name].head.values())
        if numbered[name] >= _ROWS_OF_A_DATA_SHEET:
            break
    chosen = max(numbered, key=numbered.__getitem__)
    return Table(grids[chosen], find_layout(grids[chosen], None, settings.header), source, names, chosen)


def _read_sheet(sheet: CalamineSheet, progress: Progress) -> CellGrid:
    if sheet.start is None or sheet.end is None:
        return CellGrid([], 0)
    check_sheet(sheet.end[0] + 1, sheet.end[1] + 1)
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    chunks, height = [], 0
    while batch := list(islice(rows, 100 + 100_000 // sheet.width)):
        progress(height / (sheet.end[0] + 1))
        texts = ([c.value if isinstance(c, CellError) else cell_text(c) for c in row] for row in batch)
        chunks.append(list(map(from_texts, zip(*texts, strict=True))))
        height += len(batch)
    # calamine yields the empty rows above the data, but not the columns beside them.
    margin = [pa.chunked_array([from_texts([""] * height)])] * sheet.start[1]
    return CellGrid([*margin, *map(pa.chunked_array, zip(*chunks, strict=True))], height)
