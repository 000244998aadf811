"""The manual's examples run, and its links lead somewhere."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from planner.api import answer, fit, load_study, make_plan, parse_study, save_study
from planner.cli.main import main
from planner.models.catalogue import MODEL_LABELS, MODELS
from planner.present.pilot.exhibits import figures
from planner.present.pilot.verdict import LAWS
from planner.present.plan.overview import View, make_overview
from planner.present.words.questions import field_questions
from planner.report.compose import compose_report
from planner.report.export import render_report
from planner.targets.catalogue import TARGETS
from tests.raw_samples import agrees
from tests.studies import fixed, study_of

ROOT = Path(__file__).parents[1]


def block(page, language, place=0):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[place]


def test_the_references_study_and_script():
    names = {}
    exec(block("reference.md", "python"), names)
    assert make_plan(parse_study(block("reference.md", "toml"))).n == make_plan(names["study"]).n == 183


def example(place, name):
    names = {"__name__": __name__}
    exec(block("architecture.md", "python", place), names)
    return names[name]


@pytest.fixture
def with_lomax(monkeypatch):
    """As its entry in the catalogue would, had it been there on import."""
    lomax = example(1, "Lomax")
    for table, entry in ((MODELS, lomax), (MODEL_LABELS, lomax.LABEL), (LAWS, lomax.name())):
        monkeypatch.setitem(table, lomax.KEY, entry)


@pytest.mark.parametrize("scale", ["10", "auto"])
def test_an_added_model_is_fitted_planned_checked_and_reported(scale, with_lomax, tmp_path, capsys):
    values = stats.lomax(1.5, loc=10, scale=20).rvs(400, np.random.default_rng(0))
    np.savetxt(data := tmp_path / "values.txt", values)
    goal = {"target": "index", "method": "ml", "loss": "miss", "tolerance": 0.2, "max_risk": 0.1, "scale_known": True}
    save_study(study_of(goal, index=fixed(1.5), population={"shape": "exact"}), plan := tmp_path / "plan.toml")

    def run(*arguments):
        assert main([*map(str, arguments)]) == 0
        return capsys.readouterr().out

    fitting = "fit", data, "--model", "lomax", "--scale", scale, "--resamples", 200
    assert "consistent with a Lomax tail" in run(*fitting, "--into", plan, "-o", plan)
    found = json.loads(run(*fitting, "--json"))
    tail = values[values >= found["scale"]]
    assert found["index"] == pytest.approx(1 / np.log((tail / found["scale"] + 1) / 2).mean(), rel=1e-5)
    assert found["se"]["bootstrap"] == pytest.approx(found["index"] / tail.size**0.5, rel=0.2)
    assert load_study(plan).population.model == "lomax"
    assert json.loads(run("check", plan, "--json"))["outcome"] == "agrees"
    run("report", plan, "-o", tmp_path / "plan.html")
    assert "A Lomax tail was fitted" in (tmp_path / "plan.html").read_text("utf-8")
    for make in figures(fit(values, model="lomax", scale=10, resamples=50)).values():
        assert make().marks


@pytest.mark.parametrize("model", ["pareto", "lomax"])
def test_one_file_and_one_entry_add_a_target_or_a_model(model, with_lomax, monkeypatch):
    monkeypatch.setitem(TARGETS, "exceedance-rate", example(0, "ExceedanceRate"))
    goal = {"target": "exceedance-rate", "amount": 40, "method": "ml", "loss": "miss", "scale_known": True}
    population = {"scale": 10, "events_per_year": 5, "model": model}
    study = study_of(goal | {"tolerance": 0.3, "max_risk": 0.1}, index=fixed(1.5), population=population)
    n, rng, shift = make_plan(study).n, np.random.default_rng(0), 10 * (model == "lomax")
    law = stats.pareto(1.5, loc=-shift, scale=10 + shift)
    index = 1 / np.log((law.rvs((20_000, n), rng) + shift) / (10 + shift)).mean(axis=1)
    estimates = n / rng.gamma(n, 1 / 5, 20_000) * ((10 + shift) / (40 + shift)) ** index
    assert agrees(abs(estimates / (5 * law.sf(40)) - 1) > 0.3, study.problem(study.goals[0]).summary(n))
    assert "the exceedance rate" in answer(study).sentence
    asked = {field: [question.key for question in field_questions(field)] for field in ("claims", "wealth")}
    assert "exceedance-rate" in asked["claims"] and "exceedance-rate" not in asked["wealth"]
    assert make_overview(study, View()).plan.n == n
    assert b"the exceedance rate" in render_report(compose_report(study), "html")


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
