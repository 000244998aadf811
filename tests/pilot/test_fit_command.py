import json

import numpy as np
import pytest

from planner.cli.main import main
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
        code = main(["fit", str(path), "--column", "wealth", *options.split()])
        printed = capsys.readouterr()
        assert code == (2 if printed.err else 0)
        return printed.err or (json.loads(printed.out) if "--json" in options else printed.out)

    return run


def test_the_default_run_has_every_part(fit):
    data = fit("--json")
    assert (data["values"], data["left_out"][0]["row"], data["scale_rule"]) == (120, 122, "auto")
    assert list(data["intervals"]) == ["exact", "wald", "bootstrap-normal", "bootstrap-percentile", "bca"]
    assert data["bootstrap"]["resamples"] == data["goodness"]["resamples"] == 2000
    assert data["prior"]["variance"] == pytest.approx(data["headline"]["se"] ** 2)
    text = fit("--resamples 100")
    assert all(words in text for words in ("exponent", "row 122", "BCa", "lognormal", "Gamma with mean"))


@pytest.mark.parametrize(
    ("options", "index"),
    [
        ("", 1 / LOGS.mean()),
        ("--weights weight", WEIGHTS.sum() / (WEIGHTS @ LOGS)),
        ("--censored capped", (VALUES <= 400).sum() / LOGS.sum()),
        ("--cap 400", (VALUES < 400).sum() / np.minimum(LOGS, np.log(4)).sum()),
        ("--omit-rows 2,3 4-6", 1 / LOGS[5:].mean()),
    ],
)
def test_options_reach_the_estimate(fit, options, index):
    data = fit(f"--scale 100 --resamples 0 --json {options}")
    assert (data["index"], data["se"]["bootstrap"]) == (pytest.approx(index), None)


def test_groups_give_a_history(fit):
    data = fit("--scale 100 --by year --resamples 0 --json")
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
        ("--cap inf", "Cap must be"),
        ("--counts", "whole numbers"),
        ("--resamples -1", "Resamples must be"),
        ("--resamples 1", "at least 2"),
        ("--seed -1", "Seed must be"),
        ("--confidence 95", "Confidence must be"),
        ("--omit-rows 5-2", "--omit-rows takes"),
        ("--simulate 2 1 30", "either a file"),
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
