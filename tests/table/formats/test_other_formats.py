import bz2
import datetime
import decimal
import gzip
import json
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
import rdata
from pyarrow import parquet

from planner.base.errors import InputError
from planner.table import limits
from planner.table.reading import read_table

CSV, VALUES = b"line,paid\nfire,1.234\nmotor,950.5\nfire,12\n", [1.234, 950.5, 12]
RECORDS = [{"line": "fire", "paid": 1.234}, {"paid": 950.5, "line": "motor"}, {"paid": "12"}, {"paid": "n/a"}, {}]


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: bz2.compress(data, 6), lzma.compress])
def test_packed_files_and_their_limit(saved, values_in, monkeypatch, pack):
    assert values_in(saved(pack(CSV))) == VALUES
    with pytest.raises(InputError, match="damaged"):
        read_table(saved(pack(CSV)[:-9]))
    monkeypatch.setattr(limits, "MAX_BYTES", 10**5)
    with pytest.raises(InputError, match="unpacked"):
        read_table(saved(pack(CSV * 10**4)))


def test_the_largest_table_of_a_zip_is_read_unless_another_is_named(tmp_path, sample_in):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._claims.csv", "x" * 500)
        archive.writestr("guide.pdf", "%PDF-1.4" + "1 0 obj\n" * 90)
        archive.writestr("about.txt", "Claims by line\n" * 90)
        archive.writestr("Codebook.csv", "code,line\n" + "1,fire\n" * 90)
        archive.writestr("old.csv", "7\n8\n")
        archive.writestr("data/claims.csv", CSV)
    sample = sample_in(tmp_path / "a.zip")
    assert (sample.values.tolist(), "data/claims.csv" in sample.notes[0].text) == (VALUES, True)
    assert sample_in(tmp_path / "a.zip", sheet="old.csv").values.tolist() == [7, 8]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=1),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps([{"page": 1}, RECORDS]),
        json.dumps({"features": [{"properties": record, "at": [1, 2]} for record in RECORDS]}),
    ],
)
def test_json_records(saved, sample_in, text):
    sample = sample_in(saved(text.encode()), "paid")
    assert (sample.values.tolist(), sample.left_out.rows.tolist()) == (VALUES, [4, 5])


@pytest.mark.parametrize(("text", "cause"), [(b'[{"a": 1},\n{"a" 2}]', "line 2"), (b'{"a": 1}', "no list of records")])
def test_json_without_records(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(saved(text))


def test_the_types_of_parquet(tmp_path, sample_in, monkeypatch):
    columns = {
        "single": pa.array([1.3, None, 70.7], pa.float32()),
        "exact": [decimal.Decimal("1.30"), None, decimal.Decimal("70.70")],
        "nan": [1.3, float("nan"), 70.7],
        "when": [datetime.datetime(year, 6, 1, tzinfo=datetime.UTC) for year in (2019, 2020, 2021)],
        "line": pa.array(["a", None, "b"]).dictionary_encode(),
        "capped": [True, None, False],
        "lists": [[1], [], [2]],
    }
    parquet.write_table(pa.table(columns), tmp_path / "a")
    for name in ("single", "exact", "nan"):
        sample = sample_in(tmp_path / "a", name, dates="when", by="line", censored="capped")
        assert (sample.values.tolist(), sample.years.tolist()) == ([1.3, 70.7], [2019, 2021])
        assert (sample.groups.names, sample.censored.tolist()) == (("a", "b"), [True, False])
    monkeypatch.setattr(limits, "MAX_ROWS", 1)
    with pytest.raises(InputError, match="rows"):
        read_table(tmp_path / "a")


def test_r_data(tmp_path, sample_in, values_in):
    frame = pd.DataFrame({"line": pd.Categorical(["a", "b", "a"]), "paid": VALUES})
    rdata.write_rda(tmp_path / "a.RData", {"few": np.array([5.0, 7.0]), "claims": frame}, compression="xz")
    assert sample_in(tmp_path / "a.RData", by="line").groups.codes.tolist() == [0, 1, 0]
    assert values_in(tmp_path / "a.RData", sheet="few") == [5, 7]
    rdata.write_rds(tmp_path / "a.rds", frame)
    assert values_in(tmp_path / "a.rds") == VALUES


def test_a_parquet_index_is_not_offered_as_values(tmp_path, values_in):
    pd.DataFrame({"paid": VALUES}, index=[17, 4, 250]).to_parquet(tmp_path / "a")
    assert values_in(tmp_path / "a") == VALUES


def r_text(*words):
    """As saveRDS(ascii = TRUE) writes an object (R Internals, section 1.8)."""
    return "\n".join(map(str, ["A", 3, 262912, 197888, 5, "UTF-8", *words, ""])).encode()


def r_strings(*texts):
    return [16, len(texts), *(word for text in texts for word in (262153, len(text), text))]


def r_doubles(values, **attributes):
    pairs = [word for name, value in attributes.items() for word in (1026, 1, 262153, len(name), name, *value)]
    return [14 + 768, len(values), *values, *pairs, 254] if attributes else [14, len(values), *values]


R_FUNCTION = [1027, 253, 254, 254]
SPSS = {"na_values": r_doubles([50]), "na_range": r_doubles([97, 99]), "class": r_strings("haven_labelled_spss")}
INTEGER64 = np.array([5 * 10**10, -(2**63), 7]).view(float).tolist()


@pytest.mark.parametrize(
    ("words", "values"),
    [
        (r_doubles(VALUES), VALUES),
        ([19, 3, *R_FUNCTION, *r_doubles([1, 2]), 19, 1, *r_doubles(VALUES)], VALUES),
        (r_doubles([5, 50, 98, 700], **SPSS), [5, 700]),
        (r_doubles(INTEGER64, **{"class": r_strings("integer64")}), [5e10, 7]),
    ],
)
def test_the_objects_of_r(saved, values_in, words, values):
    assert values_in(saved(r_text(*words))) == values


def test_times_in_r_keep_their_zone(saved):
    new_year = r_doubles([1546297200], tzone=r_strings("Europe/Berlin"), **{"class": r_strings("POSIXct", "POSIXt")})
    assert read_table(saved(r_text(*new_year))).cell(0, 0).startswith("2019-01-01 00:00")


@pytest.mark.parametrize(
    ("write", "display", "stored", "day"),
    [
        (pyreadstat.write_dta, "%tdDD/NN/CCYY", 21915, "2020-01-01"),
        (pyreadstat.write_dta, "%tcCCYY.NN.DD_HH:MM", 21916 * 86_400_000 - 1, "2020-01-01"),
        (pyreadstat.write_dta, "%tw", 3121, "2020-01-08"),
        (pyreadstat.write_dta, "%tm", 721, "2020-02-01"),
        (pyreadstat.write_dta, "%tq", 241, "2020-04-01"),
        (pyreadstat.write_xport, "MONYY7", 21915, "2020-01-01"),
        (pyreadstat.write_sav, "MOYR8", 13_797_216_000, "2020-01-01"),
    ],
)
def test_dates_in_any_display_format(tmp_path, write, display, stored, day):
    write(pd.DataFrame({"paid": [5.0, 7], "day": [stored, np.nan]}), tmp_path / "a", variable_format={"day": display})
    assert read_table(tmp_path / "a").cells_at([0, 1], 1) == [day, ""]


def test_small_files_import_only_what_they_need(saved, tmp_path):
    frame = pd.DataFrame({"line": ["fire", None, "motor"], "paid": VALUES})
    frame.to_excel(tmp_path / "a.xlsx", index=False, startcol=1)
    frame.to_parquet(tmp_path / "a.parquet")
    pyreadstat.write_dta(frame, tmp_path / "a.dta")
    saved(b"Claims\n" + CSV + b"Total,963.7\n", "a.csv")
    saved("".join(f"Firm {name};${at}.5 B\n" for at, name in enumerate("AKZQRSTU")).encode(), "b.csv")
    saved(json.dumps(RECORDS).encode(), "a.json")
    code = """
import pathlib, sys
from planner.table import reading, selection
for path in pathlib.Path(sys.argv[1]).iterdir():
    selection.take_sample(reading.read_table(path))
    assert not {"pandas", "pycountry", "rdata"} & sys.modules.keys(), path
"""
    subprocess.run([sys.executable, "-c", code, tmp_path], check=True)
