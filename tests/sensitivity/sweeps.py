"""Sweeps stated by the labels that the form shows."""

from planner.sensitivity.dials import dials_of
from planner.study.sweep import Sweep


def dial_of(study, label):
    (dial,) = (dial for dial in dials_of(study) if dial.label == label)
    return dial


def sweep_of(study, *spans, result="n"):
    """Each span is a label, low, high and steps."""
    sides = [
        {"input": dial_of(study, label).name, "label": label, "low": low, "high": high, "steps": steps}
        for label, low, high, steps in spans
    ]
    return Sweep.parse({**dict(zip(("first", "second"), sides, strict=False)), "result": result})
