import json
import subprocess
import sys

import pytest

from planner.api import save_study
from planner.cli.main import main
from planner.study.file import study_text
from tests.studies import SQUARED, study_of


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, study, *words):
        save_study(study, tmp_path / "study.toml")
        code = main([command, str(tmp_path / "study.toml"), *words])
        printed = capsys.readouterr()
        return code, json.loads(printed.out) if "--json" in words else printed.out + printed.err

    return run


def test_solve_as_json_and_as_text(run):
    study = study_of(recruitment={"tail_share": 0.05, "response_rate": 0.3, "design_effect": 2})
    code, data = run("solve", study, "--json")
    assert (code, data["n"], data["goals"][0]["stable_n"], data["recruitment"]["invitations"]) == (0, 183, 183, 26_036)
    assert run("solve", study)[1].startswith("You need 26,036 invitations.")


def test_a_goal_out_of_reach_is_an_answer(run):
    code, data = run("solve", study_of(SQUARED | {"max_risk": 1e-12}), "--json")
    assert (code, data["n"], data["goals"][0]["status"]) == (0, None, "beyond-limit")


def test_an_infinite_risk_is_a_string_in_json_and_has_a_reason_in_text(run):
    sizes = run("risk", study_of(), "--n", "3", "200", "--json")[1]["goals"][0]["sizes"]
    assert (sizes[0]["mean"], sizes[0]["chance"]) == ("inf", 0)
    assert (sizes[1]["mean"], sizes[1]["quantile"]) == pytest.approx((0.022234015279700564, 0.04550984261499766))
    assert "needs at least 4 observations" in run("risk", study_of(), "--n", "3")[1]


@pytest.mark.parametrize("size", ["0", "2.5", "2e9", "nan"])
def test_a_bad_size_exits_2(run, size):
    code, text = run("risk", study_of(), "--n", size)
    assert code == 2 and text.startswith("error: --n: must be")


def test_the_cli_imports_neither_qt_nor_scipys_slow_parts(tmp_path):
    save_study(study_of(), tmp_path / "study.toml")
    script = "import sys; from planner.cli.main import main; main(['solve', sys.argv[1]]); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "study.toml"], capture_output=True, text=True, check=True
    )
    assert "183" in done.stdout
    assert not {"PySide6", "scipy.stats", "scipy.optimize", "matplotlib"} & set(done.stdout.split())


CAPPED = """
import resource, sys
from planner.cli.main import main
resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
print([main(["solve", path]) for path in sys.argv[1:]])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's resource limits")
def test_the_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    texts = {
        "dotted": "a." * 500_000 + "a = 1",
        "many-dotted": "".join(f"{'a.' * 15}b{key} = 1\n" for key in range(20_000)),
        "nested": "a = " + "[" * 10**6,
        "goals": "format = 1\n" + "[[goals]]\n" * 100_000,
        "experts": "format = 1\ngoals = [{}]\n[priors.index]\nfamily = 'mixture'\nparts = ["
        + "{family='fixed',value=1}," * 40_000
        + "]",
        "largest": study_text(study_of(*[SQUARED] * 50)),
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(2**32)
    command = [sys.executable, "-c", CAPPED, "huge", *texts]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[2, 2, 2, 2, 2, 2, 0]"
