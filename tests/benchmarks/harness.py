"""Timing and memory, measured the same way for every benchmark."""

import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    name: str
    ours: float
    peer: float | None = None
    peer_name: str = ""
    at_most: float | None = None  # bounds ours / peer, or ours itself where there is no peer
    unit: str = "s"

    @property
    def holds(self):
        return self.at_most is None or self.ours / (self.peer or 1) <= self.at_most


def seconds(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def best_of(function, repeats=5):
    return min(seconds(function) for _ in range(repeats))


def peak_megabytes(python_source):
    """The peak resident memory of a fresh process. Linux only: getrusage would inherit this process's peak."""
    probe = "\nprint(next(line.split()[1] for line in open('/proc/self/status') if line.startswith('VmHWM')))"
    run = subprocess.run([sys.executable, "-c", python_source + probe], capture_output=True, text=True, check=True)
    return int(run.stdout.split()[-1]) / 1024
