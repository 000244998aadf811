"""Solving and eliciting, through the Python API and the CLI."""

import itertools
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from statsmodels.stats.power import TTestIndPower

from planner.api import make_plan, save_study
from tests.benchmarks.harness import Row, best_of, seconds
from tests.every_goal import BENCHMARK, POPULATION, all_goals, study_with
from tests.studies import INCOME, SQUARED, study_of


def solve_time(goal):
    """The median over priors that no cache has seen."""
    studies = [study_with(goal, index=INCOME | {"mean": 1.9 + step / 997}) for step in itertools.islice(_STEPS, 40)]
    return statistics.median(seconds(lambda study=study: make_plan(study)) for study in studies)


_STEPS = (step % 900 + step * 1e-6 for step in itertools.count())


def cli_row(name, study):
    with tempfile.TemporaryDirectory() as folder:
        save_study(study, Path(folder) / "study.toml")
        command = [Path(sys.executable).with_name("pareto-planner-cli"), "solve", Path(folder) / "study.toml"]
        return Row(name, best_of(lambda: subprocess.run(command, check=True, capture_output=True), 3))


def run():
    solve_power = lambda: TTestIndPower().solve_power(effect_size=0.3, alpha=0.05, power=0.8)  # noqa: E731
    peer = statistics.median(seconds(solve_power) for _ in range(40)), "statsmodels `solve_power`"
    goals = list(all_goals())
    closed = [goal for goal in goals if study_with(goal).problem(goal).is_instant and goal.target != "rival-test"]
    return [
        Row("Closed-form solve, n = 183", solve_time(SQUARED), *peer, 1 / 20),
        Row("Closed-form solve, n near 10⁸", solve_time(SQUARED | {"max_risk": 1e-7}), *peer, 1 / 20),
        Row(f"Closed-form solve, slowest of {len(closed)} goals", max(map(solve_time, closed)), *peer, 1 / 10),
        cli_row("`solve`, whole process, one goal", study_of()),
        cli_row(
            "`solve`, whole process, 50 goals",
            study_of(*goals[:: len(goals) // 50][:50], population=POPULATION, analysis=BENCHMARK),
        ),
    ]
