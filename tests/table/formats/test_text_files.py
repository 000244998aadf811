import pytest

from planner.base.errors import InputError
from planner.table.questions import Question
from planner.table.reading import read_pasted, read_table
from planner.table.settings import TableSettings

VALUES = [1200.5, 30, 4.25]
LAYOUTS = {
    "plain list": "1200.5\n30\n4.25",
    "list on a line": "1200.5, 30, 4.25\n",
    "list in brackets": "[1200.5,30,4.25]",
    "spaced list": "1200.5 30 4.25",
    "lone decimal commas": "1200,5\n30\n4,25\n",
    "lone column with spaces": "paid\n1 200,5\n30\n4,25\n",
    "lone column with thousands": "paid\n1,200.5\n30\n4.25\n",
    "lone quoted column": 'paid\n"1,200.5"\n30\n4.25\n',
    "comma in a lone heading": "paid, EUR\n1200,5\n30\n4,25\n",
    "title over a lone column": "Claims, 2024\n\npaid\n1200.5\n30\n4.25\n",
    "no header": "a;1200,5\nb;30,0\nc;4,25\n",
    "tabs": "name\tpaid\na, b\t1200.5\nc, d\t30\ne, f\t4.25\n",
    "bars": "name|paid\na|1200.5\nb|30\nc|4.25\n",
    "markdown": "| name | paid |\n|---|---|\n| a | 1200.5 |\n| b | 30 |\n| c | 4.25 |\n",
    "semicolons in names": "name,paid\na;x,1200.5\nb;y,30\nc;z,4.25\n",
    "aligned": "name   paid\na    1200.5\nb        30\nc      4.25\n",
    "aligned decimal commas": "name paid\na 1200,5\nb 30,0\nc 4,25\n",
    "R row names": '"paid"\n"1" 1200.5\n"2" 30\n"3" 4.25\n',
    "pandas index": ",paid\n0,1200.5\n1,30\n2,4.25\n",
    "separator line": "sep=;\nname;paid\na;1200,5\nb;30\nc;4,25\n",
    "old Mac line ends": "name,paid\ra,1200.5\rb,30\rc,4.25\r",
    "titles": "Claims\nin euros, 2024\n\nname;paid\na;1200,5\nb;30\nc;4,25\n",
    "a title over names with spaces": "Claims\nname,paid\nFirm A,1200.5\nFirm B,30\nFirm C,4.25\n",
    "metadata": "Year:,2024\nRows:,3\n\nname,paid\na,1200.5\nb,30\nc,4.25\n",
    "comments": "# made in 2024, by us\nname,paid\na,1200.5\n# was,99\nb,30\nc,4.25\n",
    "footnotes": "name,paid\na,1200.5\nb,30\nc,4.25\n\n1) Provisional.\nSource: our books, 2024\n",
    "units row": "name,paid\n,EUR\na,1200.5\nb,30\nc,4.25\n",
    "a row without units": "paid,year\n-,-\n1200.5,2020\n30,2021\n4.25,2021\n",
    "a year as heading": "name,2024\na,1200.5\nb,30\nc,4.25\n",
    "numbered columns": "name,kind,paid\n1,2,3\na,x,1200.5\nb,x,30\nc,x,4.25\n",
    "line break in a cell": 'name,paid\n"1 High St,\nLeeds",1200.5\nb,30\nc,4.25\n',
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(sample_of, text):
    assert sample_of(text).values.tolist() == VALUES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(saved, values_in, encoding):
    text = "Schäden 2024\r\n\r\nOrt;Höhe\r\nKöln;1.200,50 €\r\nMünchen;30,00 €\r\nJülich;4,25 €\r\n"
    assert values_in(saved(text.encode(encoding)), "höhe") == VALUES


@pytest.mark.parametrize("sign", "€₹₩₽₺")
@pytest.mark.parametrize("line", ["{sign}{value}", "{value} {sign}", "Firm A;{sign}{value}"])
def test_utf_8_that_is_mostly_currency_signs(saved, values_in, sign, line):
    values = list(range(11, 71))
    text = "".join(f"{line.format(sign=sign, value=value)}\n" for value in values)
    assert values_in(saved(text.encode())) == values


@pytest.mark.parametrize("money", ["R ", "RM", "Rp ", "KSh ", "S/ ", "฿", "PHP "])
@pytest.mark.parametrize("name", ["", "Ann;", "Ann\t"])
def test_currencies_in_letters_before_decimal_commas(sample_of, money, name):
    sample = sample_of("".join(f"{name}{money}{value}\n" for value in ("1.050,59", "28,24", "3,74")))
    assert sample.values.tolist() == [1050.59, 28.24, 3.74]


def test_the_cents_of_an_unknown_currency_are_not_taken_for_a_column(sample_of):
    with pytest.raises(InputError, match="No column of sizes"):
        sample_of("name;paid\nAnn;XY 50,60\nBob;XY 612,34\nCy;XY 155,25\n")
    assert sample_of("tags,paid\na;b1,50\na;c2,612\nb;c3,155\n").values.tolist() == [50, 612, 155]


@pytest.mark.parametrize("top", ["", "Claims 2024\n\npaid\n"])
def test_a_lone_column_in_an_unknown_currency_is_asked_about(sample_of, top):
    with pytest.raises(InputError, match=r"comma is ambiguous.*XY 4,59"):
        sample_of(top + "XY 4,59\nXY 1,11\nXY 1.207,07\nXY 3,14\n")


def test_a_word_set_off_by_a_space_leaves_the_amounts_whole(sample_of):
    assert sample_of("unit paid\nXY 4,59\nXY 1,11\nXY 3,14\n").values.tolist() == [4.59, 1.11, 3.14]


def test_labels_that_end_in_digits_are_a_column_of_their_own(sample_of):
    assert sample_of("id,paid\nID 4,59\nID 1,11\nID 9,14\n").values.tolist() == [59, 11, 14]
    with pytest.raises(Question, match="--separator comma"):
        sample_of("ID 1,59\nID 2,11\nID 3,14\n")


def test_the_stop_of_an_abbreviation_is_no_decimal_point(sample_of):
    values = sample_of("paid\nRs. 1,234\nRs. 950\nRs. 400\nRs. 12,500\nRs. 720\n").values
    assert values.tolist() == [1234, 950, 400, 12_500, 720]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_a_sign_megabytes_down_the_file_decides_the_encoding(saved, values_in, encoding):
    assert values_in(saved(("paid\n" + "123456789\n" * 320_000 + "30 €\n").encode(encoding)))[-1] == 30


@pytest.mark.parametrize(
    ("encoding", "city"),
    [("cp1251", "Москва"), ("cp1250", "Łódź"), ("cp932", "東京"), ("cp1252", "Société\xa0–\xa0Paris")],
)
def test_any_code_page_gives_the_numbers_and_a_named_one_the_letters(saved, values_in, encoding, city):
    path = saved("".join(f"{city};{value}\n" for value in VALUES).encode(encoding))
    assert values_in(path) == VALUES
    assert read_table(path, TableSettings(encoding=encoding)).cell(0, 0) == city


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_stray_byte_in_another_column_does_no_harm(saved, values_in, encoding):
    assert values_in(saved(b"name,paid\n\x8a\x97\x9d,5\nb\x81,70\n"), encoding=encoding) == [5, 70]


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(name):
    with pytest.raises(InputError, match=f"encoding.*{name}"):
        TableSettings.parse({"encoding": name})


def test_a_cell_may_hold_paragraphs_that_look_like_records(sample_of):
    assert sample_of('paid,note\n5,"On May 1, 2020, a\n\nIn all, 40, of\n7, or ""8"", b"\n70,x\n9,y\n').values.size == 3


@pytest.mark.parametrize("before", range(992, 999))
def test_a_lone_line_break_in_a_cell_at_the_end_of_a_block(sample_of, monkeypatch, before):
    monkeypatch.setattr("planner.table.formats.delimited._BLOCK_BYTES", 4000)
    text = "name,paid\n" + "a,7\n" * before + '"1 High St\nLeeds",5\n' + "b,9\n" * 9000
    assert sample_of(text).values.tolist() == [7] * before + [5] + [9] * 9000


def test_a_merged_header_names_each_column_under_it(sample_of):
    text = "Region;People;;Area\n;men;women;\nNorth;10;20;5\nSouth;31;42;6\n"
    assert read_pasted(text).columns == ("Region", "People men", "People women", "Area")
    assert sample_of(text, "WOMEN").values.tolist() == [20, 42]


def test_years_as_headings(sample_of):
    assert sample_of("Country,2019,2020\na,5,6\nb,70,80\nc,9,10\n", "2020").values.tolist() == [6, 80, 10]


def test_a_header_in_a_comment(sample_of):
    assert sample_of("# size weight\n1.5e+01 2.0e+00\n3.0e+01 1.0e+00\n", "size").values.tolist() == [15, 30]


@pytest.mark.parametrize("text", ["firm,paid\na,pending\nb,5\nc,7\n", "paid\nn/a\n5\n7\n", "firm,paid\na,\nb,5\nc,7\n"])
def test_a_first_record_without_a_number_is_listed(sample_of, text):
    sample = sample_of(text, "paid")
    assert (sample.column, [entry.row for entry in sample.left_out]) == ("paid", [2])


def test_two_whole_numbers_or_one_decimal(sample_of):
    text = "520,72\n529,73\n610,73\n"
    with pytest.raises(Question, match='row 1 holds "520,72"'):
        sample_of(text)
    assert sample_of(text, decimal="comma").values[0] == 520.72
    assert sample_of(text, "1", separator="comma").values[0] == 520
    assert sample_of("size,year\n" + text, "size").values[0] == 520


def test_an_unquoted_thousands_comma_is_not_cut_short(sample_of):
    with pytest.raises(Question, match=r"Row 3 .* has more or fewer cells"):
        sample_of("name,paid\na,950\nb,1,234\nc,40\n", "paid")


def test_a_stray_quote_does_not_swallow_rows():
    with pytest.raises(InputError, match="Row 3 opens a quotation mark"):
        read_pasted('name,paid\na,1\n"b,2\nc,3\nd,4\n')


def test_rows_keep_their_numbers_across_blocks(sample_of):
    lines = [f'"a\nb",{row}' if 20_000 < row < 40_000 else f"a,{row}" for row in range(2, 60_000)]
    sample = sample_of("name,paid\n" + "\n".join(lines))
    assert len(sample.values) == len(lines)
    assert (sample.values == sample.rows).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b" \n\n", "is empty"),
        (b"%PDF-1.4\n1 0 obj\n", "not a text table"),
        (b"<html><table><tr><td>5", "not a text table"),
        (bytes(range(256)) * 20, "not a text table"),
        (b"PK\x03\x04broken", "damaged"),
        (b"\xd0\xcf\x11\xe0broken", "damaged"),
        (b"<stata_dta>broken", "damaged"),
        (b"$FL2broken", "damaged"),
    ],
)
def test_files_that_are_no_tables(saved, data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(data))


def test_paths_that_are_no_files(tmp_path):
    with pytest.raises(InputError, match="no file"):
        read_table(tmp_path / "gone.csv")
    with pytest.raises(InputError, match="folder"):
        read_table(tmp_path)


def test_a_second_table_below_the_first_is_pointed_out(sample_of):
    sample = sample_of("name,paid\na,5\nb,70\nc,9\n\nname,reserved\na,11\nb,40\nc,8\nd,3\ne,50\n")
    assert (sample.column, len(sample.values)) == ("paid", 8)
    assert "Row 6" in sample.notes[0].text


@pytest.mark.parametrize("text", ["5 €\n70 €\n9 €\n", "£5\n£70\n£9\n"])
def test_many_currency_signs_are_not_taken_for_noise(saved, values_in, text):
    assert values_in(saved(text.encode("cp1252"))) == [5, 70, 9]


@pytest.mark.parametrize("separator", ["\t", " "])
def test_row_names_without_a_heading_do_not_shift_the_columns(sample_of, separator):
    sample = sample_of("age paid\nAnn 31 5.5\nBo 47 80.5\nCy 52 7.5\n".replace(" ", separator), "paid")
    assert (sample.values.tolist(), "row names" in sample.notes[0].text) == ([5.5, 80.5, 7.5], True)


def test_an_empty_cell_between_spaces_is_asked_about(sample_of):
    with pytest.raises(Question, match=r"Row 3 .* has more or fewer"):
        sample_of("id  excess  paid  age\n1   250     5.5   31\n2           80.5  47\n3   250     7.5   52\n", "paid")


@pytest.mark.parametrize("units", [";1000 EUR", "Unit;1 000"])
def test_a_unit_of_thousands_is_not_a_value(sample_of, units):
    assert sample_of(f"name;paid\n{units}\na;5.5\nb;80.5\nc;7.5\n").values.tolist() == [5.5, 80.5, 7.5]
