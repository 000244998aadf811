"""Reading five million values, and refusing a file past the limit."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from planner.base.errors import InputError
from planner.table.reading import read_table
from planner.table.selection import take_sample
from planner.table.settings import TableSettings
from tests.benchmarks.harness import Row, best_of, peak_megabytes

SIZE = 5_000_000
LOAD = """
from pathlib import Path
from planner.table.reading import read_table
from planner.table.selection import take_sample
take_sample(read_table(Path({path!r})))
"""


def german(value):
    return f"{value:_.2f} €".replace(".", ",").replace("_", ".")


# Each has a header, the line for one value, and the options of pandas where it can read the numbers at all.
FILES = {
    "one column": ("paid", lambda row, value: f"{value}", {}),
    "three columns": ("claim,year,paid", lambda row, value: f"C{row},{2000 + row % 20},{value}", {}),
    "quoted": ('"claim","place","paid"', lambda row, value: f'"C{row}","Leeds, UK","{value}"', {}),
    "decimal commas": (
        "Ort;Höhe",
        lambda row, value: f"Köln;{value}".replace(".", ","),
        {"sep": ";", "decimal": ",", "encoding": "cp1252"},
    ),
    "thousands marks and euro signs": ("Ort;Höhe", lambda row, value: f"Köln;{german(value)}", None),
}


def longest_silence(path):
    """The longest wait for a call of `progress`, which is also the longest wait for Cancel."""
    times = [time.perf_counter()]

    def note(share):
        times.append(time.perf_counter())

    take_sample(read_table(path, progress=note), progress=note)
    return max(later - earlier for earlier, later in pairwise(times))


def loading_rows(name, path, pandas_options):
    ours, title = best_of(lambda: take_sample(read_table(path)), 5), f"Load 5 million values, {name}"
    memory = Row(
        f"Peak memory, 5 million values, {name}", peak_megabytes(LOAD.format(path=str(path))), None, "", 700, "MB"
    )
    if pandas_options is None:
        return [Row(title, ours), memory]
    peer = best_of(lambda: pd.read_csv(path, **pandas_options), 5)
    return [Row(title, ours, peer, "pandas.read_csv (no checks)", at_most=2.5), memory]


def process(*arguments):
    return best_of(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True), 5)


def whole_process_row(path, values):
    header, line, _ = FILES["quoted"]
    path.write_text("\n".join([header, *map(line, range(3_000_000), values)]))
    ours = process("-m", "planner.cli", "fit", path, "--scale", "5000", "--resamples", "0")
    peer = process("-c", "import sys, pandas; pandas.read_csv(sys.argv[1])", path)
    return Row("Fit 3 million quoted rows, whole process", ours, peer, "a process that reads them with pandas", 2.5)


def wide_row(path, values):
    times = []
    for width in (30_000, 3000):
        lines = [[f"c{at}" for at in range(width)], *np.reshape(values[: 40 * width], (40, width)).astype(str)]
        path.write_text("\n".join(map(",".join, lines)))
        times.append(best_of(lambda: take_sample(read_table(path), TableSettings(column="c5")), 2))
    return Row("Load 30,000 columns", *times, "3,000 columns", 12)


def refuse(path):
    with suppress(InputError):
        read_table(path)
        raise AssertionError("the file was not refused")


def run() -> list[Row]:
    values = np.round(1000 * (1 + np.random.default_rng(1).pareto(1.3, SIZE)), 2).tolist()
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "pilot.csv"
        for name, (header, line, pandas_options) in FILES.items():
            path.write_text("\n".join([header, *map(line, range(SIZE), values)]), "cp1252")
            rows += loading_rows(name, path, pandas_options)
        rows.append(Row("Longest wait for progress, 5 million values", longest_silence(path), at_most=1))
        rows += [whole_process_row(path, values), wide_row(path, values)]
        path.write_bytes(b"1234.5\n" * 10_000_002)
        rows.append(Row("Refuse a table of over 10 million rows", best_of(lambda: refuse(path), 2), at_most=1))
    return rows
