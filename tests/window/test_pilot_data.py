"""Bringing data to the Pilot tab: questions, columns, ticks and several files."""

import math

import numpy as np
import openpyxl
import pytest
from PySide6.QtWidgets import QApplication

from tests.window.analyst import CLAIMS, VALUES, Analyst, csv, ml_index, pareto


@pytest.fixture
def analyst(user, tmp_path):
    return Analyst(user, tmp_path)


def test_rows_left_out_are_listed_and_ticks_change_the_fit_and_are_undone(analyst):
    analyst.open(f"{CLAIMS}Nil,0\nLost,n/a\nTotal,{sum(VALUES):.2f}\n")
    analyst.give_scale(1000)
    assert analyst.index == pytest.approx(ml_index(VALUES, 1000)) and "3 rows left out" in analyst.texts()
    analyst.view("Data")
    analyst.tick("Largest values", 1)
    assert analyst.index == pytest.approx(ml_index(sorted(VALUES)[:-1], 1000))
    analyst.find("Largest values").setFocus()
    analyst.press("Space")
    assert analyst.index == pytest.approx(ml_index(VALUES, 1000))
    analyst.do("Show them")
    assert [(line[1], line[3]) for line in analyst.find("Left out").table.rows][:2] == [("62", "0"), ("63", "n/a")]
    analyst.tick("Left out", 2)
    assert analyst.index == pytest.approx(ml_index([*VALUES, sum(VALUES)], 1000))
    analyst.view("Tail")
    analyst.show_tab("Plan")
    analyst.press("Ctrl+Z")
    assert analyst.index == pytest.approx(ml_index(VALUES, 1000))
    assert analyst.find("Left out").table.rows[2][1] == "64" and "Row 64" in analyst.window.hint.text()


def test_a_long_list_left_out_is_copied_and_saved_whole_and_as_typed(analyst, tmp_path, monkeypatch):
    monkeypatch.setattr("ui.widgets.table.decimal_mark", lambda: ",")
    analyst.paste(CLAIMS + "Nil,0.00\n" * 1200 + "Refund,-5\n")
    analyst.view("Left out")
    assert analyst.find("Left out").table.rows[-1][2] == "negative"
    analyst.do("Copy Left out")
    assert len(QApplication.clipboard().text().splitlines()) == 1202
    with analyst.answering(tmp_path / "out.csv"):
        analyst.click("Save Left out")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()[1200] == "no;1261;zero;0.00"


@pytest.mark.parametrize(("answer", "size"), [("Leave out", 60), ("Keep as data", 61)])
def test_an_unclear_total_is_asked_about(analyst, answer, size):
    analyst.paste(f"{CLAIMS}Branches,{sum(VALUES):.2f}\n")
    assert "may be a total" in analyst.texts() and "--" not in analyst.texts() and not analyst.may_use
    analyst.do(answer)
    assert analyst.result.summary.values == size
    analyst.press("Ctrl+Z")
    analyst.settle()
    assert analyst.sees(answer) and not analyst.may_use


def test_ambiguous_numbers_are_asked_about(analyst):
    analyst.paste("paid\n1.200\n3.450\n2.125\n17.800\n")
    analyst.do("Decimal comma")
    assert analyst.result.fit.largest == 17800
    analyst.pick("Number format", "Decimal point: 1,234.5")
    assert analyst.result.fit.largest == 17.8


def test_a_frequency_table_is_asked_about(analyst):
    degrees, counts = np.unique(np.random.default_rng(1).zipf(2.3, 800), return_counts=True)
    analyst.paste(csv("degree,count", degrees, counts))
    analyst.do("degree")
    analyst.do("Yes, these are frequencies")
    assert analyst.result.summary.values == 800 and analyst.find("Frequencies").currentText() == "count"
    assert analyst.result.fit.counts


def test_magnitudes_are_asked_about_and_give_the_b_value(analyst):
    magnitudes = np.round(np.log10(pareto(400, 1.1, 10**-0.55)), 1)
    analyst.paste(csv("magnitude", magnitudes))
    analyst.do("Yes, these are magnitudes")
    analyst.give_scale(-0.3, "Completeness magnitude")
    tail = magnitudes[magnitudes > -0.35]
    assert analyst.index == pytest.approx(math.log10(1 + 0.1 / (tail.mean() + 0.3)) / 0.1, rel=1e-4)  # Bender (1983)
    assert "b-value" in analyst.tab.results.headline.text()


def test_logarithms_and_codes_are_asked_about(analyst):
    analyst.paste(csv("log_paid", np.log10(VALUES)))
    analyst.do("Base-10 logarithms")
    assert analyst.result.fit.largest == pytest.approx(max(VALUES))
    assert analyst.find("Logarithms").currentText() == "Base-10 logarithms"
    analyst.press("Ctrl+Z")
    analyst.press("Ctrl+Z")
    analyst.paste(csv("paid", [*VALUES, 99999999, 99999999]))
    analyst.do("Leave out as missing")
    assert analyst.result.summary.values == len(VALUES)


def test_a_placeholder_date_and_a_gap_of_years_are_asked_about(analyst):
    analyst.paste(csv("year,paid", [1900, *np.repeat([2015, 2016, 2019], 40)], pareto(121)))
    analyst.pick("Dates", "year")
    analyst.do("Count in those years")
    analyst.do("No, not covered")
    assert (analyst.result.rate.years, analyst.result.summary.values) == (3, 121)


def test_entries_are_tallied_and_losses_taken(analyst):
    words = [f"w{chr(97 + rank)}" for rank in range(20) for _ in range(40 // (rank + 1))]
    analyst.paste(csv("word,change", words, [-value for value in pareto(len(words))]))
    analyst.pick("Each row is", "A gain or a loss: fit the losses")
    assert analyst.result.summary.values == len(words)
    analyst.pick("Each row is", "A word or link to count")
    assert 'Each of 20 entries of "word" is counted' in analyst.texts()
    assert (analyst.result.summary.values, analyst.result.fit.largest) == (20, 40)


def test_a_series_is_asked_about_and_one_control_says_what_a_row_is(analyst):
    flows = np.convolve(np.kron(VALUES[:20], np.arange(20) == 0), 0.6 ** np.arange(6))[:400] + np.arange(400) % 7 + 1
    analyst.paste(csv("day,flow", np.datetime64("2020-01-01") + np.arange(400).astype("m8[D]"), flows))
    analyst.give_scale(1000)
    analyst.do("Keep the peak of each run")
    assert (analyst.find("Each row is").currentText(), analyst.result.n) == ("A reading in a series", 20)
    analyst.type("Days between runs", "5")
    analyst.settle()
    stated = analyst.study.data
    assert "peaks more than 5 days apart is a separate event" in analyst.texts()
    analyst.pick("Each row is", "A price")
    assert (analyst.study.data.returns, analyst.sees("Days between runs")) == (True, False)
    analyst.pick("Each row is", "A reading in a series")
    assert analyst.study.data == stated


def test_only_the_options_that_apply_are_in_sight_and_rows_can_be_filtered(analyst):
    analyst.paste(csv("line,paid", ["fire", "motor", "marine"] * 20, VALUES))
    analyst.give_scale(1000)
    assert not any(map(analyst.sees, ("Only rows where", "Dates", "Sheet", "Limits", "Seed", "Upper bound")))
    analyst.click("More about the data")
    analyst.pick("Only rows where", "line")
    analyst.click("More about the data")
    assert analyst.index == pytest.approx(ml_index(VALUES[::3], 1000)) and not analyst.sees("Limits")
    analyst.pick("Its value", "is not marine")
    assert analyst.index == pytest.approx(ml_index(VALUES[::3] + VALUES[1::3], 1000))
    assert analyst.study.data.where == ("line!=marine",)
    analyst.pick("Only rows where", "No filter")
    assert analyst.result.n == 60


def test_sheet_and_column_can_be_picked(analyst, tmp_path):
    book = openpyxl.Workbook()
    for sheet, power in ((book.active, 1), (book.create_sheet("Later"), 2)):
        for line in (("paid", "reserved"), *((value**power, value ** (3 * power)) for value in VALUES)):
            sheet.append(line)
    book.create_sheet("Empty")
    book.save(tmp_path / "book.xlsx")
    analyst.drop(tmp_path / "book.xlsx")
    analyst.pick("The tail starts", "At the smallest value")
    analyst.do("paid")
    first = analyst.index
    analyst.pick("Sheet", "Empty")
    assert "is empty" in analyst.texts() and not analyst.may_use
    analyst.pick("Sheet", "Later")
    analyst.pick("Column of values", "reserved")
    assert analyst.index == pytest.approx(first / 6)


def test_weights_flags_and_a_cap(analyst):
    weights, capped = [1 + place % 4 for place in range(60)], np.minimum(VALUES, 4000)
    analyst.paste(csv("paid,weight,flag", capped, weights, (capped == 4000).astype(int)))
    analyst.pick("Column of values", "paid")
    analyst.give_scale(1000)
    analyst.do("Yes, use the weights")
    analyst.do("They are exact")
    assert analyst.index == pytest.approx(ml_index(capped, 1000, weights))
    analyst.pick("Each row is", "A separate observation")
    analyst.do("No, leave it unused")
    analyst.click("More about the data")
    analyst.pick("Capped flags", "flag")
    assert analyst.index == pytest.approx(ml_index(capped, 1000) * np.mean(capped < 4000))
    analyst.pick("Caps", "At a value that I give")
    analyst.type("Cap", "2500")
    assert analyst.index == pytest.approx(ml_index(np.minimum(capped, 2500), 1000) * np.mean(capped < 2500))


def test_new_files_add_to_the_old_unless_they_are_to_replace_them(analyst):
    more = pareto(30, seed=6)
    first, second = analyst.write(CLAIMS), analyst.write(csv("paid", more), "more.csv")
    analyst.tab.open_files([first])
    analyst.settle()
    analyst.give_scale(1000)
    analyst.drop(second)
    analyst.do("Add to the old data")
    assert analyst.index == pytest.approx(ml_index(VALUES + more, 1000))
    analyst.open(CLAIMS, "copy.csv", "Add data")
    assert "would count twice" in analyst.texts() and analyst.result.n == 90
    analyst.drop(second)
    analyst.do("Replace the old data")
    assert analyst.result.summary.values == 30 and analyst.study.data.scale == "auto"
    analyst.press("Ctrl+Z")
    assert analyst.index == pytest.approx(ml_index(VALUES + more, 1000))


def test_undo_tells_two_pastes_apart(analyst):
    analyst.paste(CLAIMS)
    analyst.paste(csv("paid", VALUES[:25]))
    analyst.do("Replace the old data")
    assert analyst.result.summary.values == 25
    analyst.press("Ctrl+Z")
    assert analyst.result.summary.values == 60
    analyst.press("Ctrl+Z")
    assert analyst.sees("Open a file") and analyst.study.data is None


def test_errors_appear_in_place_and_lose_nothing(analyst):
    analyst.open("%PDF-1.7", "paper.pdf")
    assert "paper.pdf is not a text table" in analyst.texts() and analyst.study.data is None
    analyst.open(CLAIMS)
    analyst.give_scale(1000)
    index, before = analyst.index, analyst.study
    analyst.open("%PDF-1.7", "paper.pdf", "Replace")
    assert "not a text table" in analyst.texts() and analyst.study == before
    assert analyst.index == index and analyst.may_use
    analyst.type("Scale", "1e9")
    analyst.settle()
    assert "at most" in analyst.texts() and analyst.page.name == "Tail" and not analyst.may_use
    analyst.type("Scale", "1000x")
    analyst.qtbot.waitUntil(analyst.tab.results.veil.isVisible)
    assert "is not a number" in analyst.texts() and not analyst.may_use
    analyst.pick("The tail starts", "At the smallest value")
    assert analyst.may_use and not analyst.window.session.fault
