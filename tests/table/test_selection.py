import pytest

from planner.base.errors import InputError
from planner.base.progress import Cancelled
from planner.table.preview import first_rows, largest_values
from planner.table.questions import Question
from planner.table.reading import read_pasted
from planner.table.sample import Reason
from planner.table.screening.screen import screen
from planner.table.selection import take_sample
from planner.table.settings import TableSettings

SURVEY = "id,year,Net worth (EUR),weight\n1,2020,15,2.5\n2,2021,70,1.5\n3,2020,41,3.5\n"


@pytest.mark.parametrize("column", ["Net worth (EUR)", "net worth (eur)", "net_worth", "3"])
def test_columns_go_by_name_or_position(sample_of, column):
    assert sample_of(SURVEY, column, plain=["weights"]).values.tolist() == [15, 70, 41]


def test_the_only_sensible_column_is_taken(sample_of):
    assert sample_of(SURVEY, weights="weight").column == "Net worth (EUR)"
    with pytest.raises(Question, match=r'3 \("Net worth \(EUR\)"\) and 4 \("weight"\)'):
        sample_of(SURVEY)


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"column": "wealth"}, "no column"),
        ({"column": "0"}, "no column"),
        ({"column": "3", "by": "3"}, "holds the values"),
        ({"column": "3", "censored": "year"}, "not a flag"),
        ({"column": "3", "decimal": "dot"}, "point"),
        ({"column": "3", "omit_rows": [9]}, "no row 9"),
        ({"column": "3", "omit_rows": [2], "keep_rows": [2]}, "both"),
        ({"column": "3", "omit_rows": [2, 3, 4]}, "no positive number"),
    ],
)
def test_wrong_choices(sample_of, choices, cause):
    with pytest.raises(InputError, match=cause):
        sample_of(SURVEY, plain=["weights"], **choices)


def test_every_filled_row_is_used_or_listed(sample_of):
    text = "x,w,f,g\n5,1,1,a\n0,1,0,a\n-2,1,0,a\n#N/A,1,0,a\n,1,0,a\n\n"
    text += "6,0,0,a\n7,1,?,a\n8,1,0,\n9,1,0,a\n1e999,1,0,a\n4,2,0,b\n"
    sample = sample_of(text, "x", weights="w", censored="f", by="g", omit_rows=[11])
    assert sample.rows.tolist() == [2, 13]
    assert (sample.weights.tolist(), sample.censored.tolist()) == ([1, 2], [True, False])
    words = ["zero", "negative", "text", "blank", "weight", "flag", "group", "choice", "too large"]
    assert [entry.row for entry in sample.left_out] == [3, 4, 5, 6, 8, 9, 10, 11, 12]
    assert all(word in entry.reason.words for word, entry in zip(words, sample.left_out, strict=True))
    assert sample.left_out.by_reason()[Reason.ZERO].tolist() == [3]


@pytest.mark.parametrize(("yes", "no"), [("1", "0"), ("Yes", "no"), ("TRUE", "FALSE"), ("WAHR", "FALSCH"), ("x", "")])
def test_flags(sample_of, yes, no):
    assert sample_of(f"x,f\n5,{no}\n9,{yes}\n7,{no}\n", "x", censored="f").censored.tolist() == [False, True, False]


@pytest.mark.parametrize(
    "date",
    ["{}", "{}.0", "{}-03-04", "{}-03-04T10:00:00Z", "04/03/{}", "4.3.{}", "4 Mar {}", "March 4, {}", "{}0304", "{}Q1"],
)
def test_dates_group_by_year(sample_of, date):
    text = "x;when\n" + "".join(f"{x};{date.format(year)}\n" for x, year in [(5, 2021), (6, 1999), (8, 2021)])
    groups = sample_of(text, "x", by="when").groups
    assert (groups.names, groups.codes.tolist()) == (("1999", "2021"), [1, 0, 1])


@pytest.mark.parametrize("dates", [("43831", "44200"), ("1577840000", "1609750000"), ("1/2/20", "4-Jan-21")])
def test_dates_without_a_full_year(sample_of, dates):
    assert sample_of(f"x;date\n5;{dates[0]}\n6;{dates[1]}\n", "x", by="date").groups.names == ("2020", "2021")


def test_named_groups_keep_their_order_whatever_their_case(sample_of):
    groups = sample_of("x,g\n0,East\n5,South\n6,North\n8,south \n", "x", by="g").groups
    assert (groups.names, groups.codes.tolist()) == (("South", "North"), [0, 1, 0])


def test_a_stray_full_stop_makes_no_group_of_its_own(sample_of):
    text = "x;line;capped\n5;Fire;no\n7;Motor;yes.\n11;Fire.;no\n"
    sample = sample_of(text, "x", by="line", censored="capped")
    assert (sample.groups.names, sample.groups.codes.tolist()) == (("Fire", "Motor"), [0, 1, 0])
    assert sample.censored.tolist() == [False, True, False]
    assert sample_of(text, "x", where=["line=fire"]).values.tolist() == [5, 11]


def test_the_preview_works_while_a_question_is_open():
    table = read_pasted("Firms\n\nname,year,paid\nAcme,2020,10\nZed,2020,70\nTotal,2020,500\nYak,2021,900\n")
    assert [(row.row, row.role) for row in first_rows(table, 1)] == [(1, "title"), (3, "header"), (4, "data")]
    screening = screen(table, TableSettings())
    shown = largest_values(screening, TableSettings(), 1)
    assert [(entry.row, entry.label, entry.unclear) for entry in shown] == [(7, "Yak", False), (6, "Total", True)]
    answered = largest_values(screening, TableSettings(omit_rows=[6]), 2)
    assert [(entry.used, entry.unclear) for entry in answered] == [(True, False), (False, False)]


def test_progress_rises_and_can_cancel():
    table, shares = read_pasted("1.5\n2.5\n" * 200_000), []
    take_sample(table, progress=shares.append)
    assert len(shares) > 5
    assert shares == sorted(shares)

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        take_sample(table, progress=cancel)


@pytest.mark.parametrize(
    "names",
    [
        ("FY2020", "FY2021", "FY2022"),
        ("2019/20", "2020/21", "2021/22"),
        ("2020", "2021", "2022 (p)"),
        ("Q3 2020", "Q4 2020", "Q1 2021"),
        ("2020Q1", "2020Q2", "2020Q3"),
        ("Wave 1", "Wave 2", "Wave 10"),
        ("98", "99", "00"),
    ],
)
def test_the_latest_group_comes_last(sample_of, names):
    text = "x;g\n" + "".join(f"{x};{name}\n" for x, name in zip((5, 7, 11), reversed(names), strict=True))
    groups = sample_of(text, "x", by="g").groups
    assert (groups.names, groups.codes.tolist()) == (names, [2, 1, 0])


def test_a_merged_group_cell_covers_the_rows_under_it(sample_of):
    sample = sample_of("year,x\n2020,5.5\n,7\n,11\n2021,3\n,17\n,29\n", "x", by="year")
    assert sample.groups.codes.tolist() == [0, 0, 0, 1, 1, 1]
    assert "named only once" in sample.notes[0].text


@pytest.mark.parametrize("name", ["loss per year", "paid to date", "income last month"])
def test_an_amount_over_a_period_is_not_taken_for_a_date(sample_of, name):
    with pytest.raises(Question, match=name):
        sample_of(f"age,{name}\n31,120.5\n47,900.5\n")


def test_an_identifier_is_never_fitted_unasked(sample_of):
    assert sample_of("ClaimID,Paid\n1007,5\n1019,8\n").column == "Paid"
    with pytest.raises(InputError, match="No column of sizes"):
        sample_of("ClaimID,Paid\n1007,about 5\n1019,about 8\n")


def test_the_only_yeses_are_not_dropped_as_unreadable(sample_of):
    with pytest.raises(InputError, match="not a flag"):
        sample_of("x,f\n" + "5,no\n" * 60 + "90,limit\n" * 2, "x", censored="f")
