"""Opening files or pasted text as a table. The content decides the format, as extensions are often wrong."""

import bz2
import codecs
import gzip
import lzma
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import pyarrow as pa

from planner.base.errors import InputError
from planner.base.progress import Cancelled, Progress, no_progress, stage
from planner.table.cells.table import Table, pool
from planner.table.formats.delimited import contents, read_delimited
from planner.table.formats.json_records import JSON_START, check_json, read_json
from planner.table.limits import check_bytes
from planner.table.parsing.columns import find_sheet
from planner.table.settings import TableSettings

_AS_FOUND = TableSettings()
_BLOCK_BYTES = 1 << 20
_PACKED: dict[bytes, Callable[[Any], Any]] = {rb"\x1f\x8b": gzip.open, rb"BZh[1-9]": bz2.open, rb"\xfd7zXZ": lzma.open}
_STATISTICAL = {
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sav": rb"\$FL[23]",
    "sas7bdat": rb"\0{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_R_DATA = re.compile(rb"RD[XAB][23]\r?\n|[XB]\n\0|B\n[\x02\x03]\0|A\r?\n[23]\r?\n\d{6}\r?\n1\d{5}\r?\n")
_DOCUMENT = re.compile(rb"(?i)(?:\xef\xbb\xbf)?\s*(?:<\?xml|<!doctype|<html|<table|\{\\rtf|%PDF)")
_NOTES = re.compile(r"(?i)code.?book|read.?me|dictionary|metadata|licen[cs]e")
_MOST_FILES_TRIED = 20
_MEND = "Save it again as CSV (UTF-8) or xlsx, from the program that made it."


class _NoTable(InputError):
    """The file is sound, but of another kind."""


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
    except MemoryError:
        raise InputError(f"{path.name} does not fit in this computer's memory. Save a part of it as CSV.") from None
    except BaseException as error:  # a broken file fails in many ways, and a panic in Rust is not an Exception
        raise InputError(f"{path.name} is damaged, or in a form that cannot be read. {_MEND}") from error


def read_pasted(text: str, settings: TableSettings = _AS_FOUND, progress: Progress = no_progress) -> Table:
    check_bytes(len(text))
    return _not_empty(read_delimited(pa.BufferReader(text.encode(errors="replace")), "Pasted data", settings, progress))


def _read(file: pa.NativeFile, name: str, settings: TableSettings, progress: Progress, unzip: bool = True) -> Table:
    """Each library is imported only for a file of its own."""
    if unpack := next((unpack for mark, unpack in _PACKED.items() if re.match(mark, file.read_at(8, 0))), None):
        file = _unpacked(unpack(pa.BufferReader(contents(file))), progress)
    start = file.read_at(1000, 0)
    archive = ZipFile(file) if start.startswith(b"PK\x03\x04") else None
    if archive and unzip and not {"content.xml", "[Content_Types].xml", "xl/workbook.xml"} & {*archive.namelist()}:
        return _read_zipped(archive, name, settings, progress)
    if archive and not {"content.xml", "xl/workbook.xml"} & {*archive.namelist()}:
        raise _NoTable(f"{name} is not an xlsx or ods workbook. Unpack it, or save it as xlsx or CSV.")
    if archive or start.startswith(b"\xd0\xcf\x11\xe0"):
        from planner.table.formats.workbooks import read_workbook

        return read_workbook(contents(file), archive, name, settings, progress)
    if _R_DATA.match(start):
        from planner.table.formats.r_data import read_r

        return read_r(contents(file), name, settings.sheet, settings.encoding)
    if kind := next((kind for kind, mark in _STATISTICAL.items() if re.match(mark, start)), None):
        from planner.table.formats.statistical import read_statistical

        return read_statistical(contents(file), kind, name, settings.encoding, progress)
    if start.startswith(b"PAR1\x15"):
        from planner.table.formats.parquet import read_parquet

        return read_parquet(contents(file), name, progress)
    if _DOCUMENT.match(start):
        raise _NoTable(f"{name} is not a text table, but a document or web page. {_MEND}")
    file = _as_utf8(file, name, settings.encoding, progress)
    if JSON_START.match(file.read_at(1000, 0)):
        check_json(_blocks(file, progress))
        return read_json(contents(file), name, progress)
    return read_delimited(file, name, settings, progress)


def _read_zipped(archive: ZipFile, name: str, settings: TableSettings, progress: Progress) -> Table:
    """Without a choice, the largest table of numbers that is not named as notes on the data."""
    files = [file for file in archive.infolist() if not re.search(r"(^|/)(\.[^/]|__MACOSX)|/$", file.filename)]
    sizes = {file.filename: file.file_size for file in files}
    if any(file.flag_bits & 1 for file in files):
        raise InputError(f"{name} is protected by a password. Unpack it first.")

    def read(member: str, settings: TableSettings) -> Table:
        check_bytes(sizes[member])
        table = _read(_unpacked(archive.open(member), progress), name, settings, progress, unzip=False)
        return replace(table, sheets=tuple(sizes), sheet=member) if len(sizes) > 1 else table

    if len(sizes) > 1 and settings.sheet is not None:
        return read(find_sheet(tuple(sizes), settings.sheet), settings.changed(sheet=None))
    likeliest = sorted(sizes, key=lambda member: (bool(_NOTES.search(member)), -sizes[member]))
    for member in likeliest[:_MOST_FILES_TRIED] if len(sizes) > 1 else ():
        with suppress(_NoTable):
            if (table := read(member, settings)).layout.numeric:
                return table
    return read(likeliest[0], settings)


def _blocks(stream: Any, progress: Progress) -> Iterator[bytes]:
    stream.seek(0)
    while block := stream.read(_BLOCK_BYTES):
        progress(0)
        check_bytes(stream.tell())
        yield block


def _unpacked(stream: Any, progress: Progress) -> pa.NativeFile:
    """It is measured first, so that a file past a limit takes no memory."""
    blocks = _blocks(stream, progress)
    if JSON_START.match(first := next(blocks, b"")):
        check_json(chain([first], blocks))
    for _ in blocks:
        pass
    size = stream.tell()
    stream.seek(0)
    return pa.BufferReader(stream.read(size))


def _as_utf8(file: pa.NativeFile, name: str, encoding: str | None, progress: Progress) -> pa.NativeFile:
    """The first block that is not plain ASCII shows the encoding."""
    if encoding is None:
        telling = next((block for block in _blocks(file, progress) if not block.isascii() or b"\0" in block), None)
        if telling is None:
            return file
        from chardet import EncodingEra, detect

        encoding = detect(telling, encoding_era=EncodingEra.MODERN_WEB, max_bytes=_BLOCK_BYTES)["encoding"]
    if encoding is None:
        raise _NoTable(f"{name} is not a text table. {_MEND}")
    text = codecs.iterdecode(_blocks(file, progress), encoding, "replace")
    return pa.BufferReader(b"".join(map(str.encode, text)).removeprefix(codecs.BOM_UTF8))


def _not_empty(table: Table) -> Table:
    if not table.grid.width:
        where = f'Sheet "{table.sheet}" of {table.source}' if table.sheet else table.source
        raise InputError(f"{where} is empty. Choose data with a column of numbers.")
    return table
