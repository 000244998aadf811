"""Filters, dates, several files, and what a study saves."""

import pytest

from planner.base.errors import InputError
from planner.table.questions import Question
from planner.table.reading import read_tables
from planner.table.selection import take_sample
from planner.table.settings import TableSettings, find_again, fingerprint

CLAIMS = "line,date,paid\nfire,2020-03-01,5\nMotor,2020-05-01,70\nfire,2021-01-09,11\nflood,2023-01-01,0\nfire,,30\n"


@pytest.mark.parametrize(
    ("where", "values"),
    [
        (["line=FIRE"], [5, 11, 30]),
        (["line=fire", "line = motor"], [5, 70, 11, 30]),
        (["line!=fire"], [70]),
        (["line=fire", "date=2020"], [5]),
        (["date>=2020-04", "date<=2021"], [70, 11]),
        (["paid>=11", "paid<=30"], [11, 30]),
    ],
)
def test_filters(sample_of, where, values):
    assert sample_of(CLAIMS, where=where).values.tolist() == values


@pytest.mark.parametrize(
    ("where", "cause"),
    [("line=fyre", 'never holds.*"fire"'), ("paid>5", "COLUMN=VALUE"), ("line>=5", "numbers or dates")],
)
def test_wrong_filters(sample_of, where, cause):
    with pytest.raises(InputError, match=cause):
        sample_of(CLAIMS, where=[where])


def test_the_period_counts_rows_without_an_amount(sample_of):
    sample = sample_of(CLAIMS, dates="date")
    assert (sample.years.tolist(), str(sample.period)) == ([2020, 2020, 2021], "2020 to 2023")
    assert [entry.reason.words for entry in sample.left_out] == ["zero", "it has no date"]


@pytest.mark.parametrize(
    "dates",
    [
        "1999 2001",
        "1999.0 2001.0",
        "99 01",
        "03/04/1999 04/03/2001",
        "3/4/99 4/3/01",
        "FY1999 FY2001",
        "1999/00 2001/02",
    ],
)
def test_years(sample_of, dates):
    assert sample_of("x;when\n5;{}\n9;{}\n".format(*dates.split()), "x", dates="when").years.tolist() == [1999, 2001]


@pytest.mark.parametrize(
    ("dates", "cause"), [("fire motor", "no dates"), ("3 11", "no dates"), ("98-03-04 99-01-02", "four digits")]
)
def test_what_gives_no_sure_year(sample_of, dates, cause):
    with pytest.raises(InputError, match=cause):
        sample_of("x;when\n5;{}\n9;{}\n".format(*dates.split()), "x", dates="when")


def test_each_pooled_file_keeps_its_own_layout_format_and_total(saved):
    old = saved(b"line,paid\nfire,1200.5\nmotor,30\n", "old.csv")
    new = saved(b"Claims\n\nPAID;line\n1.000,5;motor\n7;fire\n1.007,5;Total\n", "new.csv")
    sample = take_sample(read_tables([old, new]), TableSettings(by="line"))
    assert (sample.values.tolist(), sample.rows.tolist()) == ([1200.5, 30, 1000.5, 7], [2, 3, 7, 8])
    assert (sample.groups.codes.tolist(), sample.source) == ([0, 1, 1, 0], "old.csv and new.csv")


def test_a_question_names_the_pooled_file_and_its_answer_finds_the_row(saved):
    table = read_tables([saved(b"name,paid\na,5\n", "a.csv"), saved(b"name,paid\nb,70\nTotal,80\nc,9\nd,1\n", "b.csv")])
    with pytest.raises(Question, match=r"Row 3 of b\.csv") as asked:
        take_sample(table)
    assert take_sample(table, asked.value.answers[0].apply(TableSettings())).values.tolist() == [5, 70, 9, 1]


def test_implicates_in_files_of_their_own_are_asked_about(saved):
    lines = "hid,wealth\n" + "".join(f"{at},{at**2 + 100.5}\n" for at in range(20))
    with pytest.raises(Question, match="--clusters hid"):
        take_sample(
            read_tables([saved(lines.encode(), f"{at}.csv") for at in range(5)]), TableSettings(column="wealth")
        )


def test_files_that_cannot_be_pooled(saved):
    paid, reserved = saved(b"paid\n5\n", "a.csv"), saved(b"reserved\n7\n", "b.csv")
    with pytest.raises(InputError, match=r'b\.csv needs one column "paid"'):
        take_sample(read_tables([paid, reserved]))
    with pytest.raises(InputError, match="twice"):
        read_tables([paid, paid])


@pytest.mark.parametrize(("header", "values"), [(0, [2019, 5, 70]), (1, [5, 70]), (2, [70])])
def test_the_header_can_be_stated(sample_of, header, values):
    assert sample_of("a;2019\nb;5\nc;70\n", "2", header=header).values.tolist() == values


def test_a_data_file_is_found_again_unless_it_changed(saved, tmp_path):
    path = saved(b"5\n7\n")
    known = fingerprint(path)
    assert find_again(known) == path
    (tmp_path / "sent").mkdir()
    moved = path.rename(tmp_path / "sent" / path.name)
    assert find_again(known, moved.parent) == moved
    with pytest.raises(InputError, match="not found"):
        find_again(known)
    moved.write_bytes(b"5\n8\n")
    with pytest.raises(InputError, match="has changed"):
        find_again(known, moved.parent)
