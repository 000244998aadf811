import numpy as np
import pytest

from planner.pilot.scripting import fit
from planner.table.questions import Question

rng = np.random.default_rng(11)
MAGNITUDES = np.round(1.95 + rng.exponential(1 / np.log(10), 6000), 1)  # b = 1 from the bin of 2.0
YEARS = rng.integers(1990, 2020, 6000)
QUICK = {"column": "mag", "magnitudes": True, "resamples": 0}


def catalogue(saved, heading, kinds, rows=slice(None)):
    lines = np.array([f"{y}-05-17T03:10:00Z,{m},{kind}" for y, m, kind in zip(YEARS, MAGNITUDES, kinds, strict=True)])
    return saved("\n".join([f"time,mag,{heading}", *lines[rows]]).encode())


def asked(path, **settings):
    with pytest.raises(Question) as caught:
        fit(path, **QUICK, **settings)
    return caught.value


@pytest.mark.parametrize(
    ("heading", "quake", "blast", "options"),
    [
        ("what", "earthquake", "quarry blast", '--where "what=earthquake"'),
        ("evtype", "ke", "km", '--where "evtype=ke"'),
        ("remark", "", "explosion", '--where "remark!=explosion"'),
    ],
)
def test_events_of_another_kind_are_asked_about(saved, heading, quake, blast, options):
    is_blast = (MAGNITUDES < 2.5) & (np.arange(6000) % 5 == 0)
    path = catalogue(saved, heading, np.where(is_blast, blast, quake))
    answer = asked(path, scale=2).answers[0]
    assert (answer.options, fit(path, scale=2, **answer.changes, **QUICK).n) == (options, 6000 - is_blast.sum())


@pytest.mark.parametrize("scale", [2, "auto"])
def test_a_catalogue_that_grew_more_complete_is_asked_about(saved, scale):
    complete_from = np.select([YEARS < 2000, YEARS < 2008], [2.8, 2.3], 2)
    path = catalogue(saved, "magType", ["ml", "mw"] * 3000, complete_from <= MAGNITUDES)
    answer = asked(path, scale=scale).answers[0]
    assert answer.options == '--where "time>=2008"'
    result = fit(path, scale=2, dates="time", **answer.changes, **QUICK)
    assert (result.index, result.rate.years) == (pytest.approx(1, abs=0.05), pytest.approx(12, abs=1))
    assert fit(path, scale=2.8, **QUICK).n == (MAGNITUDES >= 2.8).sum()
