"""Runs the benchmarks and prints them as a Markdown table: python -m tests.benchmarks [NAME ...]"""

import compileall
import importlib
import os
import subprocess
import sys
from pathlib import Path

NAMES = sorted(path.stem for path in Path(__file__).parent.glob("*.py") if "\ndef run(" in path.read_text("utf-8"))


def shown(value, unit):
    if unit != "s":
        return f"{value:,.0f} {unit}" if value >= 100 else f"{value:.3g} {unit}"
    scale, name = next(step for step in ((1, "s"), (1e-3, "ms"), (1e-6, "µs")) if value >= step[0] or step[0] == 1e-6)
    return f"{value / scale:.3g} {name}"


def line(row):
    ratio = f"{row.ours / row.peer:.3g}" if row.peer else ""
    peer = f"{row.peer_name}: {shown(row.peer, row.unit)}" if row.peer else ""
    bound = "" if row.at_most is None else f"{row.at_most:.3g}" if row.peer else shown(row.at_most, row.unit)
    return (
        f"| {row.name} | {shown(row.ours, row.unit)} | {peer} | {ratio} | {bound}{'' if row.holds else ' **missed**'} |"
    )


def main(names):
    if len(names) != 1:  # each in a process of its own, so that none warms or crowds another
        return max(
            subprocess.run([sys.executable, "-m", "tests.benchmarks", name]).returncode for name in names or NAMES
        )
    for package in ("planner", "ui", "resources"):  # as an installed copy is, even where Python may not cache
        compileall.compile_dir(Path(__file__).parents[2] / package, quiet=1)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    rows = importlib.import_module(f"tests.benchmarks.{names[0]}").run()
    print(f"\n### {names[0]}\n\n| What | Measured | Beside | Ratio | At most |\n|---|--:|---|--:|--:|")
    print("\n".join(map(line, rows)), flush=True)
    return int(not all(row.holds for row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
