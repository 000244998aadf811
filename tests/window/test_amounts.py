"""Amounts, counts and questions, as newcomers type and change them."""

import pytest

from planner.base.errors import InputError
from planner.base.inputs import Count, Number, Share
from planner.forms.start import first_study
from planner.goals.questions import all_questions
from ui.plan.strata_field import strata_cells
from ui.widgets.typed_numbers import read_typed, write_briefly

AMOUNT, IN_MILLIONS = Number("", "", is_amount=True), Number("", "", is_amount=True, unit="DKK million")


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("1.5 million", AMOUNT, 1.5e6),
        ("2 bn", AMOUNT, 2e9),
        ("40k", AMOUNT, 40_000),
        ("40 EUR", AMOUNT, 40),
        ("€1,5 Mio", AMOUNT, 1.5e6),
        ("80,000", AMOUNT, 80_000),
        ("1.250 million", Count("", ""), 1_250_000),
        ("2 bn", IN_MILLIONS, 2000),
        ("15 million DKK", IN_MILLIONS, 15),
        ("15 DKK million", IN_MILLIONS, 15),
    ],
)
def test_amounts_in_words(text, kind, value):
    assert read_typed(text, kind) == value


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [("80,000", Share("", ""), "thousands"), ("80.000", Share("", ""), "thousands"), ("2 milion", AMOUNT, "40k")],
)
def test_what_could_be_misread_is_refused(text, kind, words):
    with pytest.raises(InputError, match=words):
        read_typed(text, kind)


def test_fitted_values_show_four_digits_and_typed_ones_all_of_theirs():
    assert [write_briefly(value, AMOUNT) for value in (109 / 11, 0.02391007, 1.23456)] == [
        "9.909",
        "0.02391",
        "1.23456",
    ]


@pytest.mark.parametrize("mark", [",", ".", ""])
def test_pasted_counts_are_counts_of_their_stratum(mark):
    text = "Top\t100,000\t60,000\nMiddle\t900,000\t90,000\nRest\t3,000,000\t96,000".replace(",", mark)
    assert [cells[2] for cells in strata_cells(text)] == ["60%", "10%", "3.2%"]
    with pytest.raises(InputError, match="cannot have"):
        strata_cells(text.replace("100", "50"))


def test_the_mean_below_takes_an_amount_or_a_share(open_window):
    user = open_window(first_study("wealth"))
    assert user.find("Mean below the threshold").text() == "200,000"
    for text, share in (("80,000", 0.08), ("18%", 0.18), ("150k", 0.15)):
        user.type("Mean below the threshold", text)
        assert user.study.population.mean_below == share


def test_a_finished_wave_keeps_what_is_typed(open_window):
    user = open_window(first_study("wealth", all_questions()["two-group-test"]))
    user.type("Design effect", "2.5")
    user.type("Second group already has", "3111")
    assert (user.find("Second group already has").text(), user.study.goals[0].second_n) == ("3111", 3111)


def test_the_prior_comes_back_from_two_groups(open_window):
    user = open_window(first_study("science"))
    prior = user.study.priors.index
    user.choose("Question", "The exponents of two groups")
    user.type("The first group's value", "2.3")
    user.choose("Question", "The exponent")
    assert user.study.priors.index == prior


def test_the_collection_table_has_the_whole_width_and_no_broken_lines(open_window):
    user = open_window(first_study("wealth"))
    assert user.results.prior.isVisible()
    user.show_table("Collection")
    model = user.results.tables.view.model()
    assert not user.results.prior.isVisible() and model.fit.lines == 1
