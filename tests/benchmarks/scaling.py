"""Each command as a whole process, at a usual size and at ten times that."""

import tempfile
import time
from pathlib import Path

import numpy as np

from planner.api import save_study
from tests.benchmarks.harness import Row, peak_megabytes
from tests.benchmarks.window import as_users_start_it
from tests.core.every_goal import all_goals
from tests.studies import SQUARED, study_of

GINI = {"target": "gini", "method": "ml", "loss": "squared", "max_risk": 0.004}
TEETH = {"target": "quantile", "method": "order-statistic", "loss": "miss", "probability": 0.9, "tolerance": 0.1}
PRIOR, FROM_ZERO = {"family": "gamma", "mean": 1.6, "sd": 0.2}, {"family": "uniform", "low": 0, "high": 3}


def measured(*words):
    start = time.perf_counter()
    memory = peak_megabytes(f"from planner.cli.main import main; assert main({list(map(str, words))!r}) == 0")
    return time.perf_counter() - start, memory


def pair(name, usual, tenfold):
    """Neither time nor memory may grow faster than the job."""
    (time_small, memory_small), (time_large, memory_large) = measured(*usual), measured(*tenfold)
    return [
        Row(name, time_large, time_small, "a tenth of it", 10),
        Row("Its peak memory", memory_large, memory_small, "a tenth of it", 10, "MB"),
    ]


def run():
    rng, goals = np.random.default_rng(0), list(map(as_users_start_it, all_goals()))
    with tempfile.TemporaryDirectory() as folder:

        def saved(study):
            path = Path(folder, f"{abs(hash(study))}.toml")
            save_study(study, path)
            return path

        def pilot(size):
            path = Path(folder, f"{size}.csv")
            np.savetxt(path, 1000 * (1 + rng.pareto(1.5, size)), "%.2f", header="paid", comments="")
            return path

        def pool(experts):
            parts = [{"family": "gamma", "mean": 1.4 + 0.05 * place, "sd": 0.2} for place in range(experts)]
            return saved(study_of(GINI, index={"family": "mixture", "parts": parts}))

        few, many = (saved(study_of(*goals[:: len(goals) // count][:count], index=PRIOR)) for count in (3, 30))
        plain, out = saved(study_of(SQUARED)), Path(folder, "report.pdf")
        vague = saved(study_of(TEETH | {"criterion": "mean", "max_risk": 0.001}, index=FROM_ZERO))
        return [
            *pair("`solve`, 30 mixed goals", ("solve", few), ("solve", many)),
            *pair("`solve`, a Gini index under 20 experts", ("solve", pool(2)), ("solve", pool(20))),
            *pair("`report`, 30 mixed goals", ("report", few, "-o", out), ("report", many, "-o", out)),
            *pair("`fit` with all resampling, 20,000 values", ("fit", pilot(2000)), ("fit", pilot(20_000))),
            *pair("`check`, n = 2,000", ("check", plain, "--n", 200), ("check", plain, "--n", 2000)),
            Row("`solve`, an order statistic's mean miss under a prior that reaches 0", measured("solve", vague)[0]),
        ]
