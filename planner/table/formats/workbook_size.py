"""Measuring a zipped workbook before calamine unpacks it, since running out of memory there ends the process."""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from planner.base.progress import Progress
from planner.table.limits import CELL_BYTES, check_bytes, check_sheet

_PIECE_BYTES = 1 << 18
# A cell that closes itself is only formatted, and takes no room.
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]+)(\d+)["'][^<>]*+(?<!/)>""")
_SHARED_TEXT_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d+)""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_UNADDRESSED_CELL = re.compile(rb"""[<:]c(?:/?>|\s(?![^<>]*\br=["']))""")
_ROW = re.compile(rb"""[<:]row\b(?:[^<>]*?\br=["'](\d+))?""")


def check_archive(archive: ZipFile) -> None:
    check_bytes(sum(member.file_size for member in archive.infolist()))
    if archive.testzip():  # the sizes are only declared, and a member that is longer fails its checksum
        raise BadZipFile


def check_xlsx_sheet(archive: ZipFile, sheet: str, progress: Progress) -> None:
    member = _xlsx_member(archive, sheet)
    lengths = _shared_text_lengths(archive, lambda _: progress(0))
    rows = columns = text = row = cell = 0
    for piece in _pieces(archive, member, progress):
        # A text is stored once, but unpacked for every cell that shows it.
        text += sum(lengths[int(place)] for place in _SHARED_TEXT_CELL.findall(piece))
        check_bytes(text)
        if cells := _FILLED_CELL.findall(piece):
            letters, numbers = zip(*cells, strict=True)
            columns = max(columns, *(_column_number(name.decode()) for name in set(letters)))
            rows = max(rows, *map(int, numbers))
        # Some writers leave out addresses, and each cell then follows the one before it.
        parts = _ROW.split(piece) if _UNADDRESSED_CELL.search(piece) else []
        for at, part in enumerate(parts):
            if at % 2:
                row, cell = int(part or row + 1), 0
            elif unaddressed := len(_UNADDRESSED_CELL.findall(part)):
                cell += unaddressed
                rows, columns = max(rows, row), max(columns, cell)
        check_sheet(rows, columns)


def _shared_text_lengths(archive: ZipFile, progress: Progress) -> list[int]:
    lengths = [0]
    for name in archive.namelist():
        if name.lower().endswith("sharedstrings.xml"):
            for piece in _pieces(archive, name, progress):
                first, *others = map(len, _SHARED_TEXT_END.split(piece))
                lengths[-1] += first
                lengths += others
    return lengths


def check_ods(archive: ZipFile, progress: Progress) -> None:
    extent = _OdsExtent()
    parser = expat.ParserCreate()
    parser.StartElementHandler = extent.visit
    parser.CharacterDataHandler = lambda text: extent.add_text(len(text.strip()))
    for piece in _pieces(archive, "content.xml", progress):
        parser.Parse(piece)
    extent.finish_sheet()


def _pieces(archive: ZipFile, member: str, progress: Progress) -> Iterator[bytes]:
    """Each piece ends at the end of a tag."""
    size, rest = archive.getinfo(member).file_size, b""
    with archive.open(member) as stream:
        while piece := stream.read(_PIECE_BYTES):
            progress(stream.tell() / size)
            whole, end, tail = piece.rpartition(b">")
            if end:
                yield rest + whole + end
            elif len(rest) > 40 * _PIECE_BYTES:
                raise ValueError("no cell is ten megabytes long")
            rest = tail if end else rest + tail


def _xlsx_member(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(entry for entry in sheets if entry.get("name") == sheet)
    link = next(value for key, value in entry.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(entry.attrib["Target"] for entry in links if entry.get("Id") == link)
    path = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/").lower()
    return next(name for name in archive.namelist() if name.lower() == path)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper())))


class _OdsExtent:
    """One tag can stand for a million rows. All sheets count, because calamine unpacks them all at once."""

    def __init__(self) -> None:
        self.row = self.column = self.rows = self.columns = self.size = 0
        self.row_copies = self.cell_copies = 1

    def visit(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_copies = int(attributes.get("table:number-columns-repeated", 1))
            self.column += self.cell_copies
            if any(key.startswith("office:") or key == "table:formula" for key in attributes):
                self.rows, self.columns = self.row, max(self.columns, self.column)
                check_sheet(self.rows, self.columns)
                self.add_text(len(attributes.get("office:string-value", "") + attributes.get("table:formula", "")))
        elif tag == "table:table-row":
            self.row_copies = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = self.row + self.row_copies, 0
        elif tag == "text:s":
            self.add_text(int(attributes.get("text:c", 1)))
        elif tag == "table:table":
            self.finish_sheet()

    def add_text(self, length: int) -> None:
        self.size += length * self.row_copies * self.cell_copies
        check_bytes(self.size)

    def finish_sheet(self) -> None:
        self.size += CELL_BYTES * self.rows * self.columns
        check_bytes(self.size)
        self.row = self.rows = self.columns = 0
        self.row_copies = self.cell_copies = 1
