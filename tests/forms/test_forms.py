"""The Plan tab's forms and pictures, without a window."""

import random
import re
from contextlib import suppress

import numpy as np
import pytest

from planner.base.errors import InputError
from planner.base.figure import Band, Line
from planner.base.inputs import Choice, Flag, Number
from planner.forms.entries import Entry, entered
from planner.forms.goal import with_field_question
from planner.forms.items import departures
from planner.forms.plan import plan_sections
from planner.pilot.scripting import fit
from planner.plan.margin_sketch import margin_sketch
from planner.plan.plan import make_plan
from planner.plan.precision import reached
from planner.present.plan.overview import View, make_overview, pictures_on_offer
from planner.present.words.priors import describe_prior, prior_figure
from planner.present.words.questions import field_questions
from planner.study.design import FIELDS
from planner.study.editing import new_study
from planner.study.examples import load_example
from planner.study.from_pilot import with_pilot
from planner.study.study import Study
from planner.targets.catalogue import TARGETS
from tests.every_goal import all_goals, name_of, study_with

NEVER_SAID = {
    "wealth": r"\b(loss|risk|scale)\b|(?<!policy )\blimit\b|η|θ",
    "claims": r"Gini|\brisk\b|(?<![Pp]olicy )\blimit\b|(?<!year )(?<!The )\bloss\b|\bscale\b|η|θ",
    "science": r"Gini|[Rr]ecruit|\b(index|indices|scale)\b|η|θ",
}


def sections(study):
    return plan_sections(study, 0)


def items(study):
    return [item for section in sections(study) for item in section.items]


def named(study, name):
    return next(item for item in items(study) if item.kind.label == name)


def edit(study, **by_key):
    for key, value in by_key.items():
        found = next((section, item) for section in sections(study) for item in section.items if item.key == key)
        study = entered(study, [Entry(*found, value)])
    return study


def asking(field, key):
    question = next(question for question in field_questions(field) if question.key == key)
    start = new_study().changed(field=field)
    test = next(question for question in field_questions(field) if question.key == "index-test")
    return with_field_question(with_field_question(start, 0, test), 0, question)


EVERY_QUESTION = [(field, question.key) for field in FIELDS for question in field_questions(field)]


def texts_of(study):
    for item in items(study):
        yield from (item.kind.label, item.kind.help, item.caption or "", item.blank or "")
        yield from getattr(item.kind, "options", {}).values()
    for picture, label in pictures_on_offer(study, 0).items():
        overview = make_overview(study, View(picture=picture))
        yield label
        for figure in (overview.distribution, overview.against_n):
            yield from (figure.title, figure.caption, figure.x.label, figure.y.label)
            yield from (mark.label for mark in figure.marks)
        for name, table in overview.tables.items():
            yield from (name, table.title, *table.columns)
            yield from (cell for row in table.rows for cell in row if isinstance(cell, str))


@pytest.mark.parametrize(("field", "question"), [pair for pair in EVERY_QUESTION if pair[0] != "general"])
def test_a_field_never_uses_anothers_words(field, question):
    assert not [text for text in texts_of(asking(field, question)) if re.search(NEVER_SAID[field], text)]


@pytest.mark.parametrize("field", FIELDS)
def test_any_run_of_edits_keeps_names_apart_and_the_study_savable(field):
    rng, study = random.Random(field), new_study().changed(field=field)
    for _ in range(400):
        section = rng.choice(sections(study))
        item = rng.choice(section.items)
        if isinstance(item.kind, Choice):
            value = rng.choice([key for key in item.kind.options if not key.startswith("#")])
        elif isinstance(item.kind, Flag):
            value = not item.value
        elif type(item.kind) is Number and item.blank and rng.random() < 0.4:
            value = None
        elif isinstance(item.kind, Number) and not isinstance(item.value, tuple):
            value = rng.choice([0.03, 0.4, 2, 50]) if not item.value else item.value * rng.choice([0.5, 1.25])
        else:
            continue
        with suppress(InputError):
            study = entered(study, [Entry(section, item, value if value is None else item.kind.check(value))])
        every = items(study)
        assert len({item.kind.label for item in every}) == len(every)
        rare = [item.key for item in every if item.is_rare]  # which share one form
        assert len(set(rare)) == len(rare)
        assert all(item.value in item.kind.options for item in every if isinstance(item.kind, Choice))
        assert Study.parse(study.to_document()) == study


def test_a_new_target_reaches_the_fields_that_it_names(monkeypatch):
    monkeypatch.setitem(TARGETS, "mode", type("Mode", (TARGETS["scale"],), {"KEY": "mode", "FIELDS": ("claims",)}))
    asking_it = [field for field in FIELDS if "mode" in [question.key for question in field_questions(field)]]
    assert asking_it == ["claims", "general"]


def test_a_network_is_typed_in_exponents_and_kept_in_indices():
    study = asking("science", "index-test")
    assert (named(study, "Mean").value, named(study, "Null exponent").value) == (2.5, 3)
    study = edit(study, null=2.0, mean=2.2, above=1.5)
    assert (study.goals[0].null, study.priors.index.above) == (1, 0.5)
    assert study.priors.index.build_law().mean == pytest.approx(1.2)
    quakes = edit(study, values="magnitudes")
    assert (named(quakes, "Mean").value, named(quakes, "Null b-value").value) == (1.2, 1)


def test_a_prior_about_a_top_share_follows_the_goals_share_and_keeps_its_belief():
    study = edit(asking("wealth", "top-share population"), terms="goal")
    moved = edit(study, top=0.001)
    assert (study.priors.index.meaning, study.priors.index.top, moved.priors.index.top) == ("population", 0.01, 0.001)
    assert moved.priors.index.law.mean == pytest.approx(1.5, rel=1e-6)
    assert moved.priors.index.high < study.priors.index.high


def test_a_margin_converts_through_the_expected_value():
    study = edit(asking("claims", "quantile return-period"), family="fixed", value=2.0, scale=10.0, width=20.0)
    absolute = edit(study, width_unit="absolute")
    assert absolute.goals[0].margin == pytest.approx(0.2 * 10 * (200 * 20) ** 0.5, rel=0.005)
    assert edit(absolute, width_unit="relative").goals[0].tolerance == pytest.approx(0.2, rel=0.01)


def test_idle_inputs_go_and_the_fold_names_what_is_set():
    study = asking("claims", "layer")
    assert named(study, "This must hold") and not departures(items(study))
    study = edit(study, family="fixed", cap=500.0, rate_known=True)
    assert "criterion" not in {item.key for item in items(study)}
    assert departures(items(study)) == ["The study need not estimate the yearly rate", "Policy limit: 500"]


def test_a_rival_starts_as_the_one_that_fits_the_pilot():
    values = np.exp(np.random.default_rng(0).normal(size=4000))
    study = with_pilot(asking("science", "index"), fit(values, scale=2, resamples=0))
    study = edit(study, question="rival-test lognormal")
    assert study.goals[0].top == pytest.approx(study.pilot.lognormal_top, rel=0.01)
    assert "top" not in {item.key for item in items(study)}
    study = edit(study, rival_way="relative", top=0.01)
    assert named(study, "Rival given by").value == "relative"
    assert edit(study, rival_way="pilot").goals[0].top == pytest.approx(study.pilot.lognormal_top, rel=0.01)


def test_an_expert_whom_the_cut_off_rules_out_is_left_out():
    parts = [{"family": "fixed", "value": value, "name": name} for name, value in (("A", 0.9), ("B", 1.4), ("C", 2))]
    prior = new_study().with_value(("priors", "index"), {"family": "mixture", "parts": parts, "above": 1}).priors.index
    assert [mark.label for mark in prior_figure(prior, "index").marks] == ["B", "C"]
    assert "of B (50%" in describe_prior(prior, "index")


def test_the_benchmark_is_apart_from_the_prior():
    study = edit(asking("claims", "layer"), method="bayes", benchmark_mean=1.8, benchmark_sd=0.1)
    assert (study.priors.analysis.law.mean, study.priors.index.law.mean) == pytest.approx((1.8, 1.5))


@pytest.mark.parametrize("criterion", ["mean", "quantile"])
@pytest.mark.parametrize("goal", [goal for goal in all_goals() if goal.loss == "miss"][::3], ids=name_of)
def test_a_sketched_margin_is_near_the_exact_one(goal, criterion):
    study = study_with(goal.changed(criterion=criterion), index={"family": "gamma", "mean": 1.8, "sd": 0.2})
    item = make_plan(study).goals[0]
    for n in (item.solution.n, 4 * item.solution.n):
        assert margin_sketch(item.problem, n, item.solution.n).held == pytest.approx(reached(item.problem, n), rel=0.03)


@pytest.mark.parametrize("criterion", ["mean", "quantile"])
def test_the_shaded_part_of_the_margins_distribution_is_the_promise(criterion):
    study = edit(asking("wealth", "top-share population"), criterion=criterion)
    band = next(mark for mark in make_overview(study, View()).distribution.marks if isinstance(mark, Band))
    assert band.x[-1] == 3 and np.trapezoid(band.high, band.x) == pytest.approx(0.9, abs=0.02)


@pytest.mark.parametrize(
    ("example", "labels"),
    [
        ("paper-1-income-index", ["n = 30", "n = 50"]),
        ("paper-3-income-quantile", ["Maximum likelihood", "Sample quantile"]),
    ],
)
def test_the_papers_figures_have_its_curves_and_the_two_criteria(example, labels):
    overview = make_overview(load_example(example).changed(teaching=True), View())
    for figure in (overview.distribution, overview.against_n):
        *curves, mean, quantile = (mark.label for mark in figure.marks if mark.label)
        assert curves == labels
        assert re.fullmatch(r"Bayes risk [\d.]+, [\d.]+ 90% quantile [\d.]+, [\d.]+", f"{mean} {quantile}")
        assert all(isinstance(mark, Line) for mark in figure.marks)
