import copy
import errno
import os

import pytest
import tomlkit
from hypothesis import example, given, settings
from hypothesis import strategies as st

from planner.api import InputError, load_study, parse_study, save_study
from planner.present.plan.overview import View, make_overview
from planner.present.words.priors import describe_prior, implications, prior_figure
from planner.study.examples import example_names, load_example
from planner.study.file import study_text
from tests.every_goal import BENCHMARK, POPULATION, all_goals, every_goal, study_with
from tests.studies import INCOME, SQUARED, fixed, study_of

TEXT = study_text(study_of())


@pytest.mark.parametrize("name", example_names())
def test_examples_solve_and_reopen_whole(name, tmp_path):
    study = load_example(name)
    save_study(study, tmp_path / "study.toml")
    assert load_study(tmp_path / "study.toml") == study
    assert make_overview(study, View()).plan.n > 1


@every_goal
def test_every_goal_reopens_whole(goal):
    assert parse_study(study_text(study_with(goal))) == study_with(goal)


@given(st.text(max_size=300) | st.text("a.\"'\\#\n,", max_size=300))
@example("So, " + "a. b. " * 30)
def test_any_title_reopens(title):
    assert parse_study(study_text(study_of(title=title))).title == title


def test_as_windows_and_people_type_it(tmp_path):
    typed = (
        TEXT.replace("family", "Family").replace('"gamma"', '"Gamma "').replace("index", "INDEX").replace("\n", "\r\n")
    )
    (tmp_path / "typed.toml").write_bytes(typed.encode("utf-8-sig"))
    assert load_study(tmp_path / "typed.toml") == study_of()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (TEXT.replace("format = 3", "format = 4"), "Update Pareto Planner"),
        (TEXT.replace("format = 3", ""), "format: is missing"),
        (TEXT.replace("variance", "varaince"), 'priors.index.varaince: is not a known key. Did you mean "variance"'),
        (TEXT.replace("0.6", "0,6"), "not valid TOML.*line"),
        (TEXT.replace("0.6", '"0.6"'), "without quotes"),
        (TEXT.replace("0.6", "nan"), "finite number"),
        (TEXT.replace("0.6", "true"), "must be a number"),
        (TEXT.replace("0.6", "9" * 5000), "not valid TOML"),
        (TEXT.replace("assurance = 0.9", "assurance = 90"), r"goals\[1\].assurance: must be at least .* not 90"),
        (TEXT.replace('"squared"', '"miss"'), r"goals\[1\].tolerance: is missing"),
        (TEXT.replace('"ml"', '"wald"'), 'must be "ml", "unbiased", "min-mse" or "bayes"'),
        (tomlkit.dumps({"format": 1, "goals": [SQUARED]}), "Add a prior for the Pareto index"),
        (tomlkit.dumps({"format": 1, "goals": [SQUARED] * 51}), "1 to 50 goals"),
        ("a = " + "[" * 200_000, "nested far more deeply"),
        ("a = " + "{a=" * 200_000, "nested far more deeply"),
        ("a." * 400_000 + "a = 1", "nested far more deeply"),
        ("[" + '"a" . ' * 100_000 + "a]", "nested far more deeply"),
        ("x = {" + f'"{"a" * 200}".' * 4000 + "a = 1}", "nested far more deeply"),
        ("#" * (2**20 + 1), "limit of 1 MB"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_refused_with_its_reason_and_left_alone(text, words, tmp_path):
    path = tmp_path / "study.toml"
    path.write_text(text)
    with pytest.raises(InputError, match=words):
        load_study(path)
    assert path.read_text() == text


def test_a_failed_save_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "study.toml").write_text(TEXT)
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="no space left"):
        save_study(study_of(title="New"), tmp_path / "study.toml")
    assert [path.read_text() for path in tmp_path.iterdir()] == [TEXT]
    with pytest.raises(InputError, match="a folder or a device"):
        save_study(study_of(), tmp_path)
    with pytest.raises(InputError, match="folder does not exist"):
        save_study(study_of(), tmp_path / "missing" / "study.toml")


PRIORS = [
    INCOME,
    fixed(1.5),
    {"family": "lognormal", "median": 1.5, "sigma": 0.3},
    {"family": "uniform", "low": 0.5, "high": 3},
    {"family": "inverse-pareto", "alpha": 3, "beta": 0.5},
    {"family": "gamma", "shape": 3, "rate": 2, "above": 1},
    {"family": "gamma", "mode": 1.5, "bound": 3, "probability": 0.9},
    {"family": "lognormal", "quantiles": [[0.1, 1], [0.5, 1.5], [0.9, 3]]},
    {"family": "gamma", "terms": "gini", "low": 0.2, "high": 0.8, "chips": [1, 4, 3, 1]},
    {"family": "mixture", "parts": [INCOME | {"weight": 2}, fixed(2)]},
]
POPULATIONS = [
    *[{}] * 4,
    {"model": "generalized", "local_index": 1.1},
    {"model": "bounded", "upper": 1000},
    {"values": "counts"},
    {"values": "magnitudes", "step": 0.1},
    {"cap": 80, "step": 1},
    {"tail_size": 5000},
]
NUMBERS = st.sampled_from(
    [0, 1, 2, 1e-99, 1e-30, 1e-9, 1e-3, 0.5, 1 - 1e-15, 1 - 1e-6, 1 + 1e-12, 1e3, 1e9, 1e30, 1e99, -1]
)
JUNK = st.sampled_from(["", "x", True, [], [[]], [1, 2], {}, {"family": "gamma"}, float("inf"), 10**400])


def places_in(value):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(item, dict | list):
            yield from places_in(item)


@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 300)))
@given(st.sampled_from(list(all_goals())), st.sampled_from(PRIORS), st.sampled_from(["mean", "quantile"]), st.data())
def test_a_damaged_study_is_refused_or_planned_but_never_crashes(goal, prior, criterion, data):
    document = {
        "format": data.draw(st.sampled_from([1, 2])),
        "population": POPULATION | data.draw(st.sampled_from(POPULATIONS)),
        "priors": copy.deepcopy({"index": INCOME, goal.parameter: prior, "analysis": BENCHMARK}),
        "goals": [goal.changed(criterion=criterion, rate_known=data.draw(st.booleans())).to_document()],
        "recruitment": {"tail_share": 0.1, "events_per_year": 5, "design_effect": 1, "assurance": 0.9, "unit_cost": 1},
        **data.draw(st.sampled_from([{}, {}, {"given": {"n": 5}}, {"given": {"budget": 5000}}]).map(copy.deepcopy)),
    }
    junk = data.draw(st.integers(0, 5)) == 0
    for _ in range(data.draw(st.integers(1, 2))):
        places = [place for place in places_in(document) if junk or type(place[0][place[1]]) in (int, float)]
        parent, key = places[data.draw(st.integers(1, len(places) - 1))]
        parent[key] = copy.deepcopy(data.draw(JUNK if junk else NUMBERS))
    try:
        study = parse_study(tomlkit.dumps(document))
    except InputError as error:
        assert error.message
        return
    overview, prior = make_overview(study, View()), study.priors.of(goal.parameter)
    figures = (overview.distribution, overview.against_n, prior_figure(prior, goal.parameter))
    assert all(
        axis.low < axis.high < float("inf") and axis.ticks() is not None
        for figure in filter(None, figures)
        for axis in (figure.x, figure.y)
    )
    shown = overview.answer.sentence + " ".join(overview.answer.notes) + describe_prior(prior, goal.parameter)
    assert "–" not in shown + implications(prior, goal.parameter).aligned()  # how NaN is shown
