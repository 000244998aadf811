"""Each command at a usual size and at ten times that, without the imports, which would hide any growth."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from planner.api import save_study
from tests.benchmarks.harness import Row
from tests.benchmarks.window import as_users_start_it
from tests.every_goal import BENCHMARK, POPULATION, all_goals
from tests.studies import SQUARED, study_of

GINI = {"target": "gini", "method": "ml", "loss": "squared", "max_risk": 0.004}
TEETH = {"target": "quantile", "method": "order-statistic", "loss": "miss", "probability": 0.9, "tolerance": 0.1}
PRIOR, FROM_ZERO = {"family": "gamma", "mean": 1.6, "sd": 0.2}, {"family": "uniform", "low": 0, "high": 3}
# A small run of the same command loads its libraries. Linux then lets the process forget its peak so far.
PROBE = """
import sys, time
from planner.cli.main import main
def megabytes(key):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(key)) / 1024
assert main({warm_up!r}) == 0
with open("/proc/self/clear_refs", "w") as stream:
    stream.write("5")
before, start = megabytes("VmRSS"), time.perf_counter()
assert main({words!r}) == 0
print(time.perf_counter() - start, megabytes("VmHWM") - before, file=sys.stderr)
"""


def measured(warm_up, words):
    """The least time and added memory of a few fresh processes."""
    source = PROBE.format(warm_up=list(map(str, warm_up)), words=list(map(str, words)))
    runs = [
        subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, check=True) for _ in range(2)
    ]
    return np.min([np.array(run.stderr.split()[-2:], float) for run in runs], axis=0).tolist()


def pair(name, warm_up, usual, tenfold, most_megabytes):
    """Time may grow a little faster than the job, as sorting does."""
    (time_small, _), (time_large, memory) = measured(warm_up, usual), measured(warm_up, tenfold)
    return [
        Row(name, time_large, time_small, "a tenth of it", 13),
        Row("The memory that it adds", memory, at_most=most_megabytes, unit="MB"),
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

        def mixed(times):
            """The same three kinds of goal in both sizes, each copy with a limit of its own."""
            kinds = [next(goal for goal in goals if goal.target == key) for key in ("index", "layer", "gini")]
            copies = [goal.changed(max_risk=goal.max_risk * (1 + k / 50)) for k in range(times) for goal in kinds]
            return saved(study_of(*copies, index=PRIOR, population=POPULATION, analysis=BENCHMARK))

        plain, out = saved(study_of(SQUARED)), Path(folder, "report.pdf")
        vague = saved(study_of(TEETH | {"criterion": "mean", "max_risk": 0.001}, index=FROM_ZERO))
        rounded = saved(study_of(SQUARED, check={"rounding": True}))
        reports = (("report", study, "-o", out) for study in (plain, mixed(1), mixed(10)))
        checks = (("check", rounded, "--n", n) for n in (20, 200, 2000))
        teeth = measured(("solve", plain), ("solve", vague))[0]
        return [
            *pair("`solve`, 30 mixed goals", ("solve", plain), ("solve", mixed(1)), ("solve", mixed(10)), 50),
            *pair(
                "`solve`, a Gini index under 20 experts", ("solve", plain), ("solve", pool(2)), ("solve", pool(20)), 50
            ),
            *pair("`report`, 30 mixed goals", *reports, 250),
            *pair("`fit` with all resampling, 20,000 values", *(("fit", pilot(n)) for n in (50, 2000, 20_000)), 100),
            *pair("`check` of rounded values, n = 2,000", *checks, 100),
            Row("`solve`, an order statistic's mean miss under a prior that reaches 0", teeth, at_most=1),
        ]
