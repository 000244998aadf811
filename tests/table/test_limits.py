"""Each limit holds in a process that has too little memory and time to read the table and then complain."""

import gzip
import os
import re
import subprocess
import sys
import zipfile

import openpyxl
import pyarrow as pa
import pytest
from pyarrow import parquet

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce RLIMIT_DATA")

CAPPED_COMMAND = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20,) * 2)
from pathlib import Path
from planner.table import reading, selection
selection.take_sample(reading.read_table(Path(sys.argv[1])))
"""
SHEET = "xl/worksheets/sheet1.xml"


def read_under_caps(path):
    one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves memory that counts against the cap
    return subprocess.run([sys.executable, "-c", CAPPED_COMMAND, path], capture_output=True, text=True, env=one_thread)


def workbook(path, **cells):
    book = openpyxl.Workbook()
    for address, value in {"A1": 5, "A2": 7, "A3": 19, **cells}.items():
        book.active[address] = value
    book.save(path)


def too_many_rows(path):
    path.write_bytes(b"12\n" * 10_000_002)


def too_many_rows_in_utf16(path):
    path.write_text("1\n" * 10_000_002, "utf_16")


def too_many_bytes(path):
    with path.open("wb") as stream:
        stream.truncate(10**9 + 1)


def a_far_cell(path):
    workbook(path, XFD1048576=1)


def padded(path, megabytes, declared):
    """With spaces after the sheet, of which a megabyte packs into a few kilobytes."""
    workbook(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            with archive.open(name, "w") as member:
                member.write(data)
                member.writelines([b" " * 10**6] * megabytes * (name == SHEET))
        archive.getinfo(SHEET).file_size = declared


def declares_more_than_the_limit(path):
    padded(path, 1, declared=10**9 + 1)


def unpacks_to_more_than_it_declares(path):
    padded(path, 100, declared=10**4)


def repeated_ods_rows(path):
    row = (
        '<table:table-row table:number-rows-repeated="9000000"><table:table-cell office:value-type="float" '
        'office:value="1" table:number-columns-repeated="1000"/></table:table-row>'
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", f"<table:table>{row}</table:table>")


def packed_indented_json(path):
    path.write_bytes(gzip.compress(b"[") + gzip.compress(b'{"a":1},\n ' * 10**5) * 101)


def a_text_repeated_in_parquet(path):
    notes = pa.DictionaryArray.from_arrays([0] * 20_000, ["x" * 10**5])
    parquet.write_table(pa.table({"note": notes}), path, store_schema=False)


REFUSALS = {
    packed_indented_json: "10 million rows",
    a_text_repeated_in_parquet: "1 GB",
    too_many_rows: "10 million rows",
    too_many_rows_in_utf16: "10 million rows",
    too_many_bytes: "1 GB",
    a_far_cell: "stray cell",
    declares_more_than_the_limit: "1 GB when unpacked",
    unpacks_to_more_than_it_declares: "damaged",
    repeated_ods_rows: "1 GB",
}


@pytest.mark.parametrize("write", REFUSALS)
def test_a_table_past_a_limit_is_refused(tmp_path, write):
    write(tmp_path / "pilot")
    run = read_under_caps(tmp_path / "pilot")
    assert re.search(f"InputError: .*{REFUSALS[write]}", run.stderr.splitlines()[-1]), run.stderr


def test_the_caps_leave_room_for_an_ordinary_workbook(tmp_path):
    workbook(tmp_path / "pilot")
    assert read_under_caps(tmp_path / "pilot").returncode == 0
