"""Surveys, strata and rival tests, from an edit to repainted plots. Each edit is new to every cache."""

import statistics

from tests.analyses.test_rival_goals import CUT_OFF, LOGNORMAL
from tests.analyses.test_surveys import CHANGE, TOP, WITHIN, after_pilot, survey
from tests.benchmarks.harness import Row, seconds
from tests.benchmarks.window import edit_rows, scratch_window, show, start_up_seconds
from tests.plan.test_strata import random_frame
from tests.studies import study_of

BELIEF = {"family": "gamma", "mean": 1.5, "variance": 0.04}
STUDIES = {
    "50 strata": lambda step: study_of(recruitment={"strata": random_frame(50, step)}),
    "50 strata and a budget": lambda step: study_of(
        recruitment={"strata": random_frame(50, 100 + step)}, given={"budget": 1e6}
    ),
    "a lognormal rival": lambda step: study_of(LOGNORMAL | {"top": 0.1 + step / 100}, index=BELIEF),
    "a lognormal rival of counts": lambda step: study_of(
        LOGNORMAL | {"top": 0.1 + step / 100}, index=BELIEF, population={"values": "counts", "scale": 1}
    ),
    "a cut-off rival": lambda step: study_of(CUT_OFF | {"cutoff": 30 + step}, index=BELIEF),
}


def _brackets(step):
    strata = [row | {"tail_mean": 1e6 * (1.3 + place / 3)} for place, row in enumerate(random_frame(50, step))]
    return survey(recruitment={"strata": strata}).with_value(("population", "shape"), "bending")


def _next_wave(goal):
    return lambda step: after_pilot(goal).with_value(("priors", "index", "variance"), 0.001 + step / 1e4)


SURVEYS = {
    "the next wave's top share": _next_wave(TOP),
    "the next wave's Gini index": _next_wave(WITHIN | {"target": "gini", "margin": 0.01}),
    "a change since the last wave": _next_wave(CHANGE),
    "a top share by 50 tax brackets": _brackets,
}


def run():
    start_up = start_up_seconds()
    with scratch_window() as window:
        repaint, rows = edit_rows(window)[0].peer, []
        for name, study_at in STUDIES.items():
            times = [seconds(lambda study=study: show(window, study)) for study in map(study_at, range(9))]
            rows.append(Row(f"Solve and draw, {name}", statistics.median(times), repaint, "bare repaint", 10))
        for name, study_at in SURVEYS.items():
            times = [seconds(lambda study=study: show(window, study)) for study in map(study_at, range(5))]
            rows.append(Row(f"Solve and draw {name}", statistics.median(times), start_up, "start-up", 1))
        return rows
