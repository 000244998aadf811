"""Opening files or pasted text as a table. The content decides the format, as extensions are often wrong."""

import bz2
import gzip
import lzma
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pyarrow as pa

from planner.base.errors import InputError
from planner.base.progress import Cancelled, Progress, no_progress, stage
from planner.table.formats import records
from planner.table.formats.delimited import contents, read_delimited
from planner.table.limits import check_bytes
from planner.table.parsing.columns import find_sheet
from planner.table.settings import TableSettings
from planner.table.table import Table, pool

_AS_FOUND = TableSettings()
_BLOCK_BYTES = 1 << 20
_PACKED: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
_RECORDS = {
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01|\$FL[23]": records.read_statistical,
    rb"PAR1\x15": records.read_parquet,
}
_R_DATA = re.compile(rb"RD[XAB][23]\r?\n|[XB]\n\0")
_JSON = re.compile(rb'\s*(?:\[\s*)*\{\s*"')
_DOCUMENT = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf|%PDF)")
# With more code pages to choose from, a column of "5 €" is taken for Hebrew or Russian.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
# Any code page decodes as Windows-1252, but no Western word has four accented letters in a row.
_OTHER_SCRIPT = re.compile(rb"(?!(.)\1\1)[\x81-\xff]{4}")
_MEND = "Save it again as CSV (UTF-8) or xlsx, from the program that made it."


def read_tables(paths: Sequence[Path], settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Table:
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError("One file is named twice, so its rows would count twice. Name it once.")
    steps = [stage(progress, at / len(paths), (at + 1) / len(paths)) for at in range(len(paths))]
    return pool([read_table(path, settings, step) for path, step in zip(paths, steps, strict=True)])


def read_table(path: Path, settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Table:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is a folder or a device. Choose a file.")
        with path.open("rb") as stream:
            check_bytes(stream.seek(0, os.SEEK_END))
    except FileNotFoundError:
        raise InputError(f"There is no file {path}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Close it elsewhere, or use a copy.") from error
    try:
        with pa.OSFile(os.fsencode(path)) as file:
            return _not_empty(_read(file, path.name, settings, progress))
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except UnicodeError:
        raise InputError(f"Part of {path.name} is in an encoding that cannot be read. {_MEND}") from None
    except BaseException as error:  # a broken file fails in many ways, and a panic in Rust is not an Exception
        raise InputError(f"{path.name} is damaged, or in a form that cannot be read. {_MEND}") from error


def read_pasted(text: str, settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Table:
    check_bytes(len(text))
    return _not_empty(read_delimited(pa.BufferReader(text.encode(errors="replace")), "Pasted data", settings, progress))


def _read(file: pa.NativeFile, name: str, settings: TableSettings, progress: Progress, unzip: bool = True) -> Table:
    if unpack := next((unpack for start, unpack in _PACKED.items() if file.read_at(8, 0).startswith(start)), None):
        file = _unpacked(unpack(pa.BufferReader(contents(file))), progress)
    start = file.read_at(1000, 0)
    archive = ZipFile(file) if start.startswith(b"PK\x03\x04") else None
    if archive and unzip and not {"content.xml", "[Content_Types].xml", "xl/workbook.xml"} & {*archive.namelist()}:
        return _read_zipped(archive, name, settings, progress)
    if archive or start.startswith(b"\xd0\xcf\x11\xe0"):
        from planner.table.formats.workbooks import read_workbook

        return read_workbook(contents(file), archive, name, settings, progress)
    if _R_DATA.match(start):
        return records.read_r(contents(file), name, settings.sheet)
    if read := next((read for mark, read in _RECORDS.items() if re.match(mark, start)), None):
        return read(contents(file), name, progress)
    if _DOCUMENT.match(start):
        raise InputError(f"{name} is not a text table, but a document or web page. {_MEND}")
    file = _as_utf8(file, name)
    if _JSON.match(file.read_at(1000, 0)):
        return records.read_json(contents(file), name, progress)
    return read_delimited(file, name, settings, progress)


def _read_zipped(archive: ZipFile, name: str, settings: TableSettings, progress: Progress) -> Table:
    """Without a choice, the largest file, since the others are usually notes on it."""
    files = [file for file in archive.infolist() if not re.search(r"(^|/)(\.[^/]|__MACOSX)|/$", file.filename)]
    sizes = {file.filename: file.file_size for file in files}
    if any(file.flag_bits & 1 for file in files):
        raise InputError(f"{name} is protected by a password. Unpack it first.")
    chosen, several = max(sizes, key=sizes.__getitem__), len(sizes) > 1
    if several and settings.sheet is not None:
        chosen, settings = find_sheet(tuple(sizes), settings.sheet), settings.changed(sheet=None)
    check_bytes(sizes[chosen])
    table = _read(_unpacked(archive.open(chosen), progress), name, settings, progress, unzip=False)
    return replace(table, sheets=tuple(sizes), sheet=chosen) if several else table


def _unpacked(stream: Any, progress: Progress) -> pa.NativeFile:
    """It is measured first, so that a file past the limit takes no memory."""
    while stream.read(_BLOCK_BYTES):
        progress(0)
        check_bytes(stream.tell())
    size = stream.tell()
    stream.seek(0)
    return pa.BufferReader(stream.read(size))


def _as_utf8(file: pa.NativeFile, name: str) -> pa.NativeFile:
    """The first block that is not plain ASCII decides the encoding."""
    blocks = (file.read_at(_BLOCK_BYTES, at) for at in range(0, file.size(), _BLOCK_BYTES))
    block = next((block for block in blocks if not block.isascii() or b"\0" in block), None)
    if block is None:
        return file
    from chardet import detect

    found = detect(block, max_bytes=_BLOCK_BYTES, include_encodings=_ENCODINGS, no_match_encoding=None)["encoding"]
    if found is None or (found == "Windows-1252" and _OTHER_SCRIPT.search(block)):
        raise InputError(f"{name} is not a text table, or is in an encoding that cannot be read. {_MEND}")
    return file if found == "utf-8" else pa.BufferReader(contents(file).decode(found).encode())


def _not_empty(table: Table) -> Table:
    if not table.grid.width:
        where = f'Sheet "{table.sheet}" of {table.source}' if table.sheet else table.source
        raise InputError(f"{where} is empty. Choose data with a column of numbers.")
    return table
