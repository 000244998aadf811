import json

import numpy as np
import pytest
from scipy import stats

from planner.cli.main import main
from planner.forms.options import GROUPS
from planner.pilot.settings import PilotSettings
from planner.study.editing import new_study
from planner.study.file import load_study, save_study
from tests.pilot.samples import pareto

VALUES = np.round(100 * pareto(np.random.default_rng(0), 120), 2)
WEIGHTS = np.arange(120) % 5 + 1.0
LOGS = np.log(VALUES / 100)


@pytest.fixture
def fit(tmp_path, capsys):
    """Runs the command on a small survey, and gives its JSON, its text or its complaint."""
    path = tmp_path / "survey.csv"
    rows = [f"{x},{w},{int(x > 400)},{2001 + row % 3}" for row, (x, w) in enumerate(zip(VALUES, WEIGHTS, strict=True))]
    path.write_text("\n".join(["wealth,weight,capped,year", *rows, "0,1,0,2001"]))

    def run(options):
        code = main(
            ["fit", str(path), "--column", "wealth", *["--plain", "weights", "--plain", "limits"], *options.split()]
        )
        printed = capsys.readouterr()
        assert code == (2 if printed.err else 0)
        return printed.err or (json.loads(printed.out) if "--json" in options else printed.out)

    return run


def test_the_default_run_has_every_part(fit):
    data = fit("--json")
    assert (data["values"], data["left_out"][0]["row"], data["scale_rule"]) == (120, 122, "auto")
    assert list(data["intervals"]) == ["exact", "wald", "bootstrap-normal", "bootstrap-percentile", "bca"]
    assert data["bootstrap"]["resamples"] == 2000 and data["goodness"]["resamples"] >= 800
    assert data["prior"]["variance"] == pytest.approx(data["headline"]["se"] ** 2)
    text = fit("--resamples 100")
    assert all(words in text for words in ("exponent", "row 122", "BCa", "lognormal", "Gamma prior with mean"))
    assert all(
        hint in text for hint in ("Each of 120 rows is a separate observation.", ": --dates year", ": --by year")
    )
    assert 'weighted by "weight"' in fit("--resamples 0 --weights weight")


@pytest.mark.parametrize(
    ("options", "index"),
    [
        ("", 1 / LOGS.mean()),
        ("--weights weight", WEIGHTS.sum() / (WEIGHTS @ LOGS)),
        ("--censored capped", (VALUES <= 400).sum() / LOGS.sum()),
        ("--cap 400", (VALUES < 400).sum() / np.minimum(LOGS, np.log(4)).sum()),
        ("--omit-rows 2,3 4-6", 1 / LOGS[5:].mean()),
        ("--frequencies weight", WEIGHTS.sum() / (WEIGHTS @ LOGS)),
        ("--where year=2002", 1 / LOGS[1::3].mean()),
        ("--clusters year", 1 / LOGS.mean()),
    ],
)
def test_options_reach_the_estimate(fit, options, index):
    data = fit(f"--scale 100 --resamples 0 --json {options}")
    assert (data["index"], data["se"]["bootstrap"]) == (pytest.approx(index), None)


def test_groups_give_a_history(fit):
    data = fit("--scale 100 --by year --prior-from latest --resamples 0 --json")
    estimates = 1 / LOGS.reshape(-1, 3).mean(axis=0)
    assert [group["group"] for group in data["groups"]] == ["2001", "2002", "2003"]
    assert (data["history"]["latest"], data["prior"]["variance"]) == pytest.approx(
        (estimates[2], estimates.var(ddof=1))
    )
    assert "2003" in fit("--by year --resamples 0")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--scale big", "--scale must be"),
        ("--scale 1e9", "Choose a scale"),
        ("--cap inf", "--cap must be"),
        ("--counts", "whole numbers"),
        ("--resamples -1", "--resamples must be"),
        ("--resamples 1", "at least 2"),
        ("--seed -1", "--seed must be"),
        ("--confidence 95", "--confidence must be"),
        ("--omit-rows 5-2", "--omit-rows takes"),
        ("--simulate 2 1 30", "either a file"),
        ("--model bounded", "--upper is missing"),
        ("--model bounded --upper 200", "--upper is below the largest value"),
        ("--upper 200", "--model bounded"),
        ("--inflation 0.03", "--inflation needs amounts with dates"),
        ("--period 2", "--period needs dated"),
        ("--dates year --inflation 3", "--inflation must be"),
        ("--counts --step 1", "--step is for rounded"),
        ("--step 0", "--step must be above 0"),
        ("--magnitudes", "no magnitude"),
        ("--into study.toml", "-o OUT"),
        ("--held 3", "--into"),
        ("--prior-from latest", "--by"),
    ],
)
def test_bad_options_are_refused_with_the_mend(fit, options, words):
    assert words in fit(options)


def test_a_simulated_sample_needs_no_file(capsys):
    assert main(["fit", "--simulate", "5", "2", "3000", "--scale", "2", "--resamples", "0", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["index"] == pytest.approx(5, rel=0.06)


def test_the_separator_can_be_given(tmp_path, capsys):
    (tmp_path / "pairs.csv").write_text("520,72\n130,71\n880,75\n")
    for separator, scale in (("comma", 130), ("none", 130.71)):
        options = f"--separator {separator} --column 1 --resamples 0 --json".split()
        assert main(["fit", str(tmp_path / "pairs.csv"), *options]) == 0
        assert json.loads(capsys.readouterr().out)["scale"] == scale


def test_the_result_names_the_column_that_was_fitted(fit):
    assert fit("--resamples 0").startswith("survey.csv, wealth\n")
    assert fit("--resamples 0 --json")["column"] == "wealth"


def test_every_setting_has_its_option():
    listed = {key for keys in GROUPS.values() for key in keys.split()}
    assert PilotSettings.model_fields.keys() - listed == {"files", "simulate", "counts"}


def test_dates_give_the_rate_and_inflation_brings_amounts_to_the_latest_year(fit):
    indexed = VALUES * 1.1 ** (2 - np.arange(120) % 3)
    tail = indexed[indexed >= 130]
    data = fit("--dates year --inflation 0.1 --scale 130 --resamples 0 --json")
    assert (data["index"], data["events_per_year"]) == pytest.approx((1 / np.log(tail / 130).mean(), tail.size / 3))
    assert fit("--dates year --period 2.5 --scale 100 --resamples 0 --json")["events_per_year"] == 48
    assert "miss claims" in fit("--dates year --inflation 0.1 --scale 100")
    assert fit("--dates year --inflation 0.1 --resamples 50 --json")["scale"] >= 121


def test_the_other_models_give_their_own_estimates(fit):
    xi, _, sigma = stats.genpareto.fit(VALUES - 100, floc=0)
    data = fit("--scale 100 --model generalized --resamples 100 --json")
    assert (data["xi"], data["sigma"], data["index"]) == pytest.approx((xi, sigma, 1 / xi), rel=1e-3)
    assert data["bootstrap"]["resamples"] == 100
    index = stats.truncpareto.fit(VALUES, fc=1000, floc=0, fscale=100)[0]
    assert fit("--scale 100 --model bounded --upper 1e5 --json")["index"] == pytest.approx(index, rel=1e-4)
    assert "Fits by threshold" in fit("--model generalized --thresholds --resamples 0")


def test_several_files_are_pooled(tmp_path, capsys):
    (tmp_path / "old.csv").write_text("claim,paid\n" + "".join(f"a,{value}\n" for value in VALUES[:70]))
    (tmp_path / "new.csv").write_text("paid,claim\n" + "".join(f"{value},b\n" for value in VALUES[70:]))
    assert main(["fit", str(tmp_path / "old.csv"), str(tmp_path / "new.csv"), "--scale", "100", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["index"] == pytest.approx(1 / LOGS.mean())


def test_into_writes_the_study_with_the_prior_and_asks_for_a_rate_that_the_data_do_not_give(fit, tmp_path):
    study, out = tmp_path / "study.toml", tmp_path / "out.toml"
    save_study(new_study().changed(population={"events_per_year": 20}), study)
    study.write_text("# Agreed with the funder\n" + study.read_text())
    into = f"--scale 100 --resamples 0 --into {study} -o {out}"
    assert "--events-per-year (now 20)" in fit(into)
    assert not out.exists()
    assert "out.toml" in fit(f"{into} --events-per-year 7")
    made = load_study(out)
    assert (made.priors.index.mean, made.population.events_per_year) == (pytest.approx(1 / LOGS.mean()), 7)
    assert made.data.files[0].path.endswith("survey.csv") and "# Agreed" in out.read_text()
    fit(f"{into} --dates year")
    assert load_study(out).population.events_per_year == 40
    assert "holds the data" in fit(f"--into {study} -o {tmp_path / 'survey.csv'}")
    assert "needs the bootstrap" in fit(f"--resamples 0 --into {study} -o {out}")


def test_a_goal_that_the_fitted_model_moves_is_named(fit, tmp_path):
    goal = {"target": "index", "loss": "length", "method": "exact", "criterion": "mean", "max_risk": 0.5}
    save_study(new_study().changed(goals=[goal]), path := tmp_path / "plan.toml")
    options = f"--scale 100 --resamples 0 --into {path} -o {path}"
    assert "in place of" not in fit(options)
    assert "in place of “Exact interval”" in fit(f"{options} --model generalized")
