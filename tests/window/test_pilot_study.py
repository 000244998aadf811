"""What the Pilot tab puts in the study: the prior, the saved settings, and each update."""

import re

import numpy as np
import pypdf
import pytest
from PySide6.QtCore import QSettings

from planner.forms.start import first_study
from planner.plan.plan import make_plan
from planner.study.examples import load_example
from tests.plan.treaty import LAYER, treaty
from tests.window.analyst import CLAIMS, VALUES, Analyst, csv, ml_index, pareto


@pytest.fixture
def analyst(user, tmp_path):
    return Analyst(user, tmp_path)


@pytest.fixture
def actuary(open_window, tmp_path):
    return Analyst(open_window(treaty(LAYER, recruitment={"held": 7})), tmp_path)


def dated_claims(years, a_year=20, seed=5):
    dates = [f"{year}-{1 + at % 12:02}-15" for year in years for at in range(a_year)]
    values = pareto(len(dates), 1.5, 10, seed)
    return csv("date,loss", dates, values), values


def test_a_file_becomes_the_prior_in_one_undoable_step(analyst):
    analyst.open(CLAIMS)
    analyst.give_scale(1000)
    analyst.click("More about the fit")
    analyst.type("Trust in the pilot", "50%")
    index, before = analyst.index, analyst.study
    assert index == pytest.approx(ml_index(VALUES, 1000)) and before.pilot is None
    analyst.click("Make it the prior")
    prior = analyst.study.priors.index
    assert (prior.mean, prior.variance) == pytest.approx((index, index**2 / 60 / 0.5))
    assert analyst.study.pilot.file == "claims.csv" and analyst.window.plan_tab.isVisible() and analyst.answer
    analyst.show_tab("Pilot data")
    assert "The study rests on this fit" in analyst.texts() and not analyst.sees("Make it the prior")
    analyst.press("Ctrl+Z")
    assert analyst.study == before and analyst.window.plan_tab.isVisible()


def test_says_when_no_goal_uses_the_prior(open_window, tmp_path):
    analyst = Analyst(open_window(load_example("paper-2-income-scale")), tmp_path)
    analyst.paste(CLAIMS)
    analyst.click("Make it the prior")
    assert "No goal uses it" in analyst.window.hint.text()


def test_a_history_gives_the_prior_by_the_chosen_rule(analyst):
    analyst.paste(csv("year,paid", np.repeat([2020, 2021, 2022], 20), VALUES))
    analyst.give_scale(1000)
    analyst.pick("Year or group", "year")
    analyst.view("History")
    estimates = [ml_index(VALUES[at : at + 20], 1000) for at in (0, 20, 40)]
    assert [line[3] for line in analyst.find("Estimates by group").table.rows] == pytest.approx(estimates)
    analyst.pick("Prior from", "The latest group, with the variance of all")
    analyst.click("Make it the prior")
    assert analyst.study.priors.index.mean == pytest.approx(estimates[-1])
    analyst.show_tab("Pilot data")
    analyst.pick("Prior from", "All rows together")
    analyst.click("Make it the prior")
    assert analyst.study.priors.index.mean == pytest.approx(ml_index(VALUES, 1000))


def test_a_rate_and_a_count_that_the_data_do_not_give_are_asked_for(actuary):
    actuary.paste(csv("loss", pareto(80, 1.5, 10)))
    actuary.click("Make it the prior")
    assert actuary.study.pilot is None and actuary.find("Large claims a year").placeholderText() == "was 10"
    actuary.type("Large claims a year", "many")
    actuary.click("Make it the prior")
    assert actuary.study.pilot is None and "is not a number" in actuary.texts()
    actuary.type("Large claims a year", "16")
    actuary.press("Return")
    assert actuary.study.population.events_per_year == 16 and actuary.study.recruitment.held == 0


def test_settings_and_ticks_are_saved_and_the_file_is_found_beside_the_study(analyst, tmp_path):
    data, elsewhere = analyst.open(CLAIMS), tmp_path / "elsewhere"
    analyst.give_scale(1000)
    analyst.view("Data")
    analyst.tick("Largest values", 0)

    def move_both():
        elsewhere.mkdir()
        data.rename(elsewhere / data.name)
        return (tmp_path / "study.toml").rename(elsewhere / "study.toml")

    analyst.save_and_reopen(tmp_path / "study.toml", move_both)
    assert analyst.index == pytest.approx(ml_index(sorted(VALUES)[:-1], 1000))


@pytest.mark.parametrize(("extra", "words", "n"), [("", "was not found", 59), ("New,1500\n", "has changed", 61)])
def test_the_summary_outlives_the_file_which_can_be_pointed_to(analyst, tmp_path, extra, words, n):
    data = analyst.open(CLAIMS)
    analyst.give_scale(1000)
    analyst.view("Data")
    analyst.tick("Largest values", 0)
    analyst.click("Make it the prior")
    data.unlink()
    analyst.window.document.keep_draft()
    QSettings().sync()
    drafts = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    now = analyst.write(CLAIMS + extra, "claims.csv" if extra else "renamed.csv")
    analyst.save_and_reopen(saved := tmp_path / "study.toml")
    for written in (*drafts, saved.read_bytes()):
        assert not any(str(private).encode() in written for private in ("Secret", *VALUES))
    assert f"claims.csv {words}" in analyst.texts() and "59 of 59 values" in analyst.texts()
    assert analyst.page.plots["survival"].isVisible() and analyst.page.plots["survival"].figure.marks
    with analyst.answering(now):
        analyst.click("Find the file")
    assert (analyst.result.n, analyst.result.scale) == (n, 1000)  # ticks hold only for the same rows


def test_pasted_data_are_known_again(analyst, tmp_path):
    analyst.paste(CLAIMS)
    analyst.give_scale(1500)
    analyst.save_and_reopen(tmp_path / "study.toml")
    assert "Paste them again" in analyst.texts()
    analyst.paste(CLAIMS)
    assert analyst.result.scale == 1500


def test_new_claims_update_the_study_and_are_never_counted_twice(actuary):
    (old, old_values), (new, new_values) = dated_claims(range(2015, 2020)), dated_claims([2020], 26, seed=8)
    actuary.open(old)
    actuary.give_scale(10, "Threshold")
    actuary.click("Make it the prior")
    actuary.show_tab("Pilot data")
    before = actuary.study
    actuary.open(old + new.partition("\n")[2], "all.csv", "Add data")
    assert actuary.sees("They hold everything so far") and actuary.study == before
    actuary.click("Leave as it is")
    actuary.open(new, "2020.csv", "Add data")
    assert "Added 26 large claims, which makes 126 in hand" in actuary.texts()
    news = actuary.tab.intake.news.text
    assert re.match(r"The expected yearly cost .* moved from ", news) and "The threshold stays at 10" in news
    assert actuary.study.population.events_per_year == pytest.approx(21)
    assert actuary.index == pytest.approx(ml_index(old_values + new_values, 10)) and actuary.sees("Show the plan")
    actuary.view("Updates")
    table = actuary.find("Updates").table
    assert [line[table.columns.index("In hand")] for line in table.rows] == [100, 126]
    actuary.press("Ctrl+Z")
    assert actuary.study == before and actuary.result.n == 100 and "Added 26" not in actuary.texts()


def test_a_study_without_a_pilot_is_updated_once_its_share_is_settled(open_window, tmp_path):
    analyst = Analyst(open_window(first_study("wealth")), tmp_path)
    values = pareto(400, 1.5, 3e5, seed=1)
    in_tail = sum(value >= 1e6 for value in values)
    analyst.open(csv("wealth", values), button="Update this study with new data")
    assert not analyst.study.looks
    analyst.do("No, keep the share")
    assert (analyst.study.recruitment.held, analyst.study.population.tail_share) == (in_tail, 0.05)


def test_from_a_file_of_dated_claims_to_a_pdf_for_a_layer(newcomer, tmp_path):
    text, values = dated_claims(range(2010, 2020), seed=1)
    newcomer.click("Claims and losses")
    newcomer.click("A layer's expected yearly cost")
    newcomer.type("In excess of", "50")
    newcomer.type("Cover", "50")
    actuary = Analyst(newcomer, tmp_path)
    actuary.open(text)
    actuary.give_scale(10, "Threshold")
    actuary.type("Unit of the values", "DKKm")
    actuary.settle()
    burning_cost = np.clip(np.subtract(values, 50), 0, 50).sum() / 10
    today = actuary.tab.results.today.text()
    shown = re.search(r"burning cost is about ([\d.]+)", today)[1]  # from the summary's rounded figures
    assert float(shown) == pytest.approx(burning_cost, rel=0.01)
    actuary.click("Make it the prior")
    study = actuary.study
    assert (study.population.events_per_year, study.recruitment.held) == (20, 200)
    plan = make_plan(study)
    missing = f"{plan.n - 200:,} more large claims"
    actuary.settle()
    assert f"50 xs 50 at {plan.goals[0].today.estimate:.3g} DKKm" in today and missing in actuary.texts()
    actuary.show_tab("Report")
    with actuary.answering(tmp_path / "layer.pdf"):
        actuary.click("Export PDF")
    pages = [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(tmp_path / "layer.pdf").pages]
    assert "50 xs 50" in pages[0] and missing in pages[0] and "claims.csv" in " ".join(pages)


def test_pooled_years_are_offered_one_by_one_and_the_latest_leads(open_window, tmp_path):
    analyst = Analyst(open_window(first_study("wealth")), tmp_path)
    latest = pareto(150, 1.3, seed=1)
    analyst.paste(csv("year,worth", np.repeat([2016, 2017, 2018], 150), pareto(300, 2.2) + latest))
    analyst.give_scale(1000, "Threshold")
    analyst.do("Fit each year")
    headline, index = analyst.tab.results.headline.text(), ml_index(latest, 1000)
    assert headline.startswith("2018: ") and f"{index:.3g}" in headline and "150 values of 2018" in analyst.texts()
    assert (analyst.result.summary.index, analyst.result.summary.group) == (pytest.approx(index), "2018")
    assert f"{index:.3g}" in analyst.page.plots["survival"].figure.marks[1].label


@pytest.fixture
def economist(open_window, tmp_path):
    analyst = Analyst(open_window(first_study("wealth")), tmp_path)
    analyst.paste(csv("worth", np.linspace(100, 900, 300) + np.arange(300) % 7 / 9) + csv("", pareto(100))[1:])
    analyst.give_scale(1000, "Threshold")
    analyst.click("Make it the prior")
    return analyst


def test_facts_that_a_goal_needs_are_asked_for_in_words_or_done_without(economist):
    assert "starts at 1,000. The top 1% share needs" in economist.texts() and not economist.sees("Same as before")
    assert not economist.find("Share above the threshold").placeholderText()
    economist.click("Make it the prior")
    assert "needs “Share above the threshold” and" in economist.texts() and "tail_share" not in economist.texts()
    economist.click("Plan for the tail alone")
    study = economist.study
    assert study.pilot and study.goals[0].target == "index" and study.population.tail_share is None


def test_a_sample_of_the_whole_population_gives_its_own_shares(economist):
    economist.do("The data sample the whole population")
    economist.qtbot.waitUntil(lambda: economist.study.pilot is not None)
    assert economist.study.population.tail_share == 0.25 and economist.study.goals[0].target == "top-share"


def test_an_added_file_that_is_refused_is_named(actuary):
    actuary.open(dated_claims(range(2015, 2020))[0])
    actuary.give_scale(10, "Threshold")
    actuary.click("Make it the prior")
    actuary.show_tab("Pilot data")
    actuary.open(csv("loss", pareto(30, 1.5, 10)), "undated.csv", "Add data")
    assert "undated.csv was not added: " in actuary.texts()


def test_an_edge_list_is_asked_about_degrees_first(analyst):
    generator = np.random.default_rng(1)
    analyst.paste(csv("source,target", generator.integers(1, 300, 600), generator.zipf(1.3, 600) % 300 + 1))
    analyst.do("Links to each node")
    assert analyst.page.plots["survival"].figure.x.label == "Degree"


def test_the_tabs_say_when_the_plan_and_the_fit_have_parted(open_window, tmp_path):
    actuary = Analyst(open_window(first_study("claims")), tmp_path)
    actuary.open(dated_claims(range(2015, 2025))[0])
    assert not actuary.study.population.unit  # the start page's "million" was not about these data
    actuary.give_scale(10, "Threshold")
    actuary.do("Make it the prior")
    actuary.choose("The tail", "Is exactly generalized Pareto")
    actuary.show_tab("Pilot data")
    assert "The plan has moved from this fit to a generalized Pareto tail from 10." in actuary.texts()
    actuary.give_scale(15, "Threshold")
    actuary.show_tab("Plan")
    assert "this plan still rests on the earlier fit" in actuary.texts()
