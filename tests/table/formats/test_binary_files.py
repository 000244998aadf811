import datetime
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt

from planner.base.errors import InputError
from planner.table import limits
from planner.table.reading import read_pasted, read_table
from planner.table.selection import take_sample
from planner.table.settings import TableSettings

CLAIMS = pd.DataFrame({"name": ["a", "b", "c"], "paid": [1.234, 950.0, 12.345]})


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    book.save(path)
    return path


def rewritten(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, change(data) if name == member else data)
    return path


def write_xls(frame, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Claims")
    for row, cells in enumerate([frame.columns, *frame.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "xls": write_xls,
    "dta": pyreadstat.write_dta,
    "old.dta": lambda frame, path: frame.to_stata(path, version=114, write_index=False),
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_stored_numbers_ignore_the_number_format_and_the_extension(tmp_path, kind):
    path = tmp_path / f"claims.{kind}"
    WRITERS[kind](CLAIMS, path)
    table = read_table(path.rename(tmp_path / "claims.csv"))
    for decimal in ("auto", "comma"):
        assert take_sample(table, TableSettings(column="PAID", decimal=decimal)).values.tolist() == [1.234, 950, 12.345]


def test_rows_and_columns_are_numbered_as_in_the_sheet(tmp_path):
    cells = {"C3": "paid", "C4": 5, "C5": "#DIV/0!", "C6": "1.200,5", "C7": True, "C8": 7.5, "C9": 8}
    sample = take_sample(read_table(workbook(tmp_path / "a.xlsx", Data=cells)), TableSettings(column="3"))
    assert (sample.values.tolist(), sample.rows.tolist()) == ([5, 1200.5, 7.5, 8], [4, 6, 8, 9])
    assert [entry.row for entry in sample.left_out] == [5, 7]


def test_the_sheet_with_data_is_found_or_named(tmp_path, values_in):
    path = workbook(tmp_path / "a.xlsx", Empty={}, Cover={"A1": 2024}, Data={"A1": 5, "A2": 7}, Old={"A1": 3})
    assert (read_table(path).sheet, read_table(path).sheets) == ("Data", ("Empty", "Cover", "Data", "Old"))
    assert values_in(path, sheet="old") == values_in(path, sheet="4") == [3]
    with pytest.raises(InputError, match=r'no sheet "New".*"Old"'):
        read_table(path, TableSettings(sheet="New"))
    with pytest.raises(InputError, match="is empty"):
        read_table(path, TableSettings(sheet="Empty"))


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_labels_dates_and_missing_values_of_statistics_files(tmp_path, write, monkeypatch):
    monkeypatch.setattr("planner.table.formats.statistical._CELLS_AT_ONCE", 1)
    days = [datetime.date(2020, 5, 1), datetime.date(2021, 5, 1)]
    frame = pd.DataFrame({"v1": [5.0, None] + [7.0] * 248, "cap": [1, 2] * 125, "day": days * 125})
    labels = {"cap": {1: "Yes", 2: "No"}}
    write(frame, tmp_path / "a", column_labels=["Net worth", None, None], variable_value_labels=labels)
    sample = take_sample(read_table(tmp_path / "a"), TableSettings(column="net worth", by="day", censored="cap"))
    assert (len(sample.values), sample.left_out.rows[0]) == (249, 2)
    assert (sample.censored[:3].tolist(), sample.groups.names) == ([True, True, False], ("2020", "2021"))


def test_a_missing_case_is_listed_even_without_other_variables(tmp_path):
    pyreadstat.write_dta(pd.DataFrame({"x": [5.0, None, 7.0]}), tmp_path / "a.dta")
    assert [entry.row for entry in take_sample(read_table(tmp_path / "a.dta")).left_out] == [2]


def test_a_far_cell_is_refused_only_on_its_own_sheet(tmp_path, values_in):
    path = workbook(tmp_path / "a.xlsx", Far={"A1": 5, "XFD1048576": 1}, Near={"A1": 5, "A2": 7})
    with pytest.raises(InputError, match="row 1,048,576 and column 16,384"):
        read_table(path, TableSettings(sheet="Far"))
    assert values_in(path, sheet="Near") == [5, 7]


def test_a_far_cell_without_an_address(tmp_path):
    far = b'<row r="1000000">' + b"<c/>" * 9000 + b"<c><v>1</v></c></row></sheetData>"
    path = workbook(tmp_path / "a.xlsx", Data={"A1": 5})
    with pytest.raises(InputError, match="stray cell"):
        read_table(rewritten(path, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", far)))


def test_far_formatting_and_a_false_dimension_do_no_harm(tmp_path, values_in):
    def widen(xml):
        far = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
        return xml.replace(b"A1:A2", b"A1:XFD1048576").replace(b"</sheetData>", far)

    path = workbook(tmp_path / "a.xlsx", Data={"A1": 5, "A2": 7})
    assert values_in(rewritten(path, "xl/worksheets/sheet1.xml", widen)) == [5, 7]


@pytest.mark.parametrize("content", ['office:value-type="float" office:value="1"', ""])
def test_repeated_ods_rows_count_only_if_filled(tmp_path, values_in, content):
    repeated = (
        '<table:table-row table:number-rows-repeated="1000000">'
        f'<table:table-cell table:number-columns-repeated="1000" {content}/></table:table-row></table:table>'
    )
    CLAIMS.to_excel(tmp_path / "a.ods", index=False, engine="odf")
    path = rewritten(tmp_path / "a.ods", "content.xml", lambda xml: xml.replace(b"</table:table>", repeated.encode()))
    if content:
        with pytest.raises(InputError, match="1 GB"):
            read_table(path)
    else:
        assert len(values_in(path)) == 3


def test_a_workbook_that_unpacks_to_too_much(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10**6)
    path = rewritten(workbook(tmp_path / "a.xlsx", Data={"A1": 5}), "xl/styles.xml", lambda xml: xml + b" " * 10**6)
    assert path.stat().st_size < 10**4
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_the_limits_of_text_files(saved):
    with pytest.raises(InputError, match="10 million rows"):
        read_table(saved(b"1\n" * 10_000_002))
    with pytest.raises(InputError, match="columns"):
        read_pasted("a,b\n1,2\n3" + "," * 40_000)
    with saved(b"").open("wb") as stream:
        stream.truncate(10**9 + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_table(saved(b"", "other").with_name("pilot.csv"))


def test_one_long_text_shown_in_many_cells(tmp_path):
    cells = b'<row r="1">' + b'<c r="A1" t="s"><v>1</v></c>' * 40_000 + b"</row></sheetData>"
    path = workbook(tmp_path / "a.xlsx", Data={})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>a</t></si><si><t>{'a' * 30_000}</t></si></sst>")
    rewritten(path, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b"</sheetData>", cells))
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_one_long_text_in_a_repeated_ods_row(tmp_path):
    repeated = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell office:value-type="string">'
        f"<text:p>{'a' * 30_000}</text:p></table:table-cell></table:table-row></table:table>"
    )
    CLAIMS.to_excel(tmp_path / "a.ods", index=False, engine="odf")
    path = rewritten(tmp_path / "a.ods", "content.xml", lambda xml: xml.replace(b"</table:table>", repeated.encode()))
    with pytest.raises(InputError, match="unpacked"):
        read_table(path)


def test_single_precision_gives_the_numbers_as_entered(tmp_path, values_in):
    pd.DataFrame({"x": [1.3, None, 2.1, 70.7]}, dtype="float32").to_stata(tmp_path / "a.dta", write_index=False)
    assert values_in(tmp_path / "a.dta") == [1.3, 2.1, 70.7]


@pytest.mark.parametrize("write", [pyreadstat.write_dta, pyreadstat.write_sav])
def test_labelled_codes_are_not_amounts(tmp_path, write):
    labels = {"x": {1: "One", 500: "500 or more", 998: "Don't know"}}
    write(pd.DataFrame({"x": [1, 40, 998, 500]}), tmp_path / "a", variable_value_labels=labels)
    sample = take_sample(read_table(tmp_path / "a"))
    assert (sample.values.tolist(), next(iter(sample.left_out)).reason.words) == (
        [1, 40, 500],
        "a code, not an amount",
    )
