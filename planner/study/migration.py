"""Bringing a study of an earlier format up to date. What is malformed is left as it is, for validation to name."""

import math
import re
import zlib
from contextlib import suppress
from typing import Any

from planner.base.errors import InputError
from planner.base.inputs import Flag, Number
from planner.base.rounding import rounded_up
from planner.base.schema import Model, checksum, parse_one_of
from planner.goals.goal import parse_goal
from planner.models.population import LOCAL_FACTS, Population
from planner.priors.families import SINGLE_FAMILIES
from planner.priors.fitting import fit_quantiles
from planner.priors.gamma import Gamma
from planner.priors.through_points import LawThroughPoints
from planner.table.period import Period

Table = dict[str, Any]
_FACTOR = Number("", "", low=1, closed="[")
_OLD_VERDICT = re.compile(r"\(goodness of fit p = (\d+(?:\.\d+)?(?:e-\d+)?),")  # format 1 kept it only in words
_PILOT_KEYS = {
    "scale_choice_factor": _FACTOR,
    "count_factor": _FACTOR,
    "cap_factor": _FACTOR,
    "allow_for_scale_choice": Flag("", ""),
}


def migrated(document: Table) -> Table:
    stated = (value for key, value in document.items() if str(key).lower() == "format" and value is not True)
    old, study = next(stated, None), _table(document)
    if old not in (1, 2) or not study:
        return document
    moved = _migrate_design(study, study, old)
    for place, scenario in enumerate(_tables(study, "scenarios")):
        try:
            _migrate_design(scenario, study, old)
        except InputError as error:
            raise InputError(error.message, ("scenarios", place, *error.path)) from None
    for sweep in _tables(study, "sweeps"):
        for span in (_inner(sweep, "first"), _inner(sweep, "second")):
            if isinstance(span.get("input"), str):
                span["input"] = _renamed(span["input"], moved)
    return study | {"format": 3}


def _table(value: object) -> Table:
    """A copy with its keys in lower case. It is empty for anything but a sound table."""
    folded = {str(key).lower(): item for key, item in value.items()} if isinstance(value, dict) else {}
    return folded if isinstance(value, dict) and len(folded) == len(value) else {}


def _inner(parent: Table, key: str) -> Table:
    """The table under that key, put back as a copy that may be changed."""
    table = _table(parent.get(key))
    if table:
        parent[key] = table
    return table


def _tables(parent: Table, key: str) -> list[Table]:
    items = parent.get(key)
    if not isinstance(items, list | tuple) or len(items) > 100 or not all(map(_table, items)):
        return []
    tables = parent[key] = [_table(item) for item in items]
    return tables


def _migrate_design(design: Table, study: Table, old: int) -> dict[str, str]:
    """Gives the parts of sweeps' names that have changed, and what each has become."""
    moved = _from_format_1(design) if old == 1 else {}
    return moved | _from_format_2(design, study)


def _from_format_2(design: Table, study: Table) -> dict[str, str]:
    moved: dict[str, str] = {}
    _write_period(_inner(design, "pilot"))
    _keep_benchmark_gamma(_inner(design, "priors"))
    for goal in _tables(design, "goals"):
        moved |= _drop_insist(goal, design, study) | _fix_scale_of_test(goal, study) | _as_collected(goal, design)
    if pilot := _inner(design, "pilot"):
        _join_threshold_tables(pilot, _table(design.get("population")).get("scale"))
    return moved


def _keep_benchmark_gamma(priors: Table) -> None:
    """It was the nearest Gamma law to its quantiles or chips, however far that missed them."""
    with suppress(InputError):
        if isinstance(stated := Gamma.parse(priors.get("analysis")).law, LawThroughPoints):
            law = fit_quantiles(Gamma.member, stated.statements)
            priors["analysis"] = {"family": "gamma", "mean": law.mean, "variance": law.variance}


def _write_period(pilot: Table) -> None:
    """The time covered was kept as its length, its last year and its gaps. With a trend, the rate was that line's."""
    with suppress(KeyError, TypeError, ValueError, InputError):
        last, years, gaps = pilot["last_year"], pilot.get("years", 1), pilot.get("gaps", ())
        first = max(last + 1 - math.ceil(years) - len(gaps), 1)
        period = (Period(((first, last + 1),)) - Period.of_years(gaps)).lasting(years)
        pilot |= {"yearly": {"covers": str(period)}, "rate_from": "trend" if pilot.get("trend") else "average"}
        for key in ("last_year", "years", "gaps"):
            pilot.pop(key, None)


def _as_collected(goal: Table, design: Table) -> dict[str, str]:
    """A finished group was kept as its effective size."""
    stated = (_table(design.get(part)).get("design_effect") for part in ("recruitment", "pilot"))
    size, effect = goal.get("second_n"), next(filter(None, stated), 1)
    if type(size) is int and isinstance(effect, int | float) and 0 < size * effect < 1e15:
        with suppress(InputError):
            before = checksum(parse_goal(goal))
            goal["second_n"] = max(rounded_up(size * effect), 2)
            return {f"#{before}": f"#{checksum(parse_goal(goal))}"}
    return {}


def _join_threshold_tables(pilot: Table, scale: object) -> None:
    """The profile takes the rows that it lacks: those below it, and the one in use. A bounded fit's gives way."""
    rows, profile = _tables(pilot, "thresholds"), _tables(pilot, "profile")
    if pilot.get("thresholds") and not rows:
        return
    with suppress(KeyError, TypeError, ZeroDivisionError):
        points = {} if pilot.get("model") == "bounded" and rows else {point["threshold"]: point for point in profile}
        lowest, added = min(points, default=math.inf), dict[float, Table]()
        for row in (row for row in rows if row["threshold"] < lowest or row["threshold"] == scale):
            point = added.setdefault(row["threshold"], {key: row[key] for key in ("threshold", "n", "share")})
            if row["model"] == "pareto":
                point |= {"index": 1 / row["xi"], "se": row["xi_se"] / row["xi"] ** 2, "p_value": row["p_value"]}
            else:
                point |= {key: row[key] for key in ("xi", "xi_se", "sigma")} | {"generalized_p": row["p_value"]}
        joined = {key: point for key, point in added.items() if "index" in point} | points
        pilot["profile"] = [joined[key] for key in sorted(joined)]
        pilot.pop("thresholds", None)


def _drop_insist(goal: Table, design: Table, study: Table) -> dict[str, str]:
    """A goal that insisted on its fit takes the tail as exact, and its reason becomes a note."""
    if not isinstance(goal.get("insist"), str):
        return {}
    if (reason := goal.pop("insist")).strip():
        design["population"] = _table(design.get("population")) | {"shape": "exact"}
        _add_note(study, f"Why the tail is taken as exact: {reason.strip()}")
    with suppress(InputError):
        kept = parse_goal(goal)
        return {f"#{checksum(kept, insist=reason)}": f"#{checksum(kept)}"} if reason else {}
    return {}


def _fix_scale_of_test(goal: Table, study: Table) -> dict[str, str]:
    """A test after choosing the scale does not keep its level."""
    if goal.get("target") not in ("index-test", "two-group-test") or goal.get("scale_chosen") is not True:
        return {}
    goal |= {"scale_chosen": False, "scale_known": True}
    _add_note(study, "This study's test chose where the tail starts from its data. It now fixes that in advance.")
    with suppress(InputError):
        before = checksum(parse_goal(goal | {"scale_known": False}), scale_chosen=True)
        return {f"#{before}": f"#{checksum(parse_goal(goal))}"}
    return {}


def _add_note(study: Table, note: str) -> None:
    if isinstance(notes := study.get("notes", ""), str) and note not in notes:
        study["notes"] = f"{notes}\n{note}".lstrip("\n")


def _from_format_1(design: Table) -> dict[str, str]:
    goals, population = _tables(design, "goals"), _table(design.get("population"))
    experts = _tables(_inner(_inner(design, "priors"), "index"), "parts")
    before = [_old_checksum(table) for table in (*goals, *experts)]
    moved = _lift_facts(design, goals, population)
    pilot = _inner(design, "pilot")
    _convert_pilot_factors(pilot, goals, population)
    if found := _OLD_VERDICT.search(str(pilot.get("verdict"))):
        pilot.setdefault("p_value", min(float(found[1]), 1.0))
    if population:
        design["population"] = population
    with suppress(InputError):
        parts: list[Model] = [
            *map(parse_goal, goals),
            *(parse_one_of(SINGLE_FAMILIES, "family", one) for one in experts),
        ]
        moved |= {f"#{old}": f"#{checksum(part)}" for old, part in zip(before, parts, strict=False)}
    return moved


def _old_checksum(table: Table) -> str:
    return f"{zlib.crc32(repr(sorted(table.items())).encode()):08x}"


def _lift_facts(design: Table, goals: list[Table], population: Table) -> dict[str, str]:
    """A fact on which the goals agree moves to the population. The recruitment keeps a value that differs."""
    how, moved = _inner(design, "recruitment"), {}
    waits = "events_per_year" in how
    surveys = "tail_share" in how or "response_rate" in how or not waits
    for key in LOCAL_FACTS:
        stated = [goal[key] for goal in goals if key in goal] or ([how[key]] if key in how else [])
        if not stated or any(value != stated[0] for value in stated) or key in population:
            continue
        try:
            population[key] = Population.inputs()[key].check(stated[0])
        except InputError:
            continue
        for goal in goals:
            goal.pop(key, None)
        moved[f"goal: {key}"] = f"population: {key}"
        if not isinstance(design.get("recruitment"), dict) or key == "mean_below":
            continue
        if not (waits and surveys):
            how["by"] = "events" if waits else "survey"
        if key == "tail_share" and surveys and key not in how:
            how[key] = 1.0
        elif how.get(key) == stated[0] and not (waits and surveys):
            del how[key]
            moved[f"recruitment: {key}"] = f"population: {key}"
        design["recruitment"] = how
    return moved


def _convert_pilot_factors(pilot: Table, goals: list[Table], population: Table) -> None:
    """The factors measured a pilot's chosen scale, counts and cap. Now the plan works each out from its cause."""
    factors = {}
    for key in _PILOT_KEYS.keys() & pilot.keys():
        try:
            factors[key] = _PILOT_KEYS[key].check(pilot.pop(key))
        except InputError as error:
            raise InputError(error.message, ("pilot", key)) from None
    if factors.get("scale_choice_factor", 1) > 1 and factors.get("allow_for_scale_choice", True):
        for goal in goals:
            with suppress(InputError):
                if parse_goal(goal).fits_the_model and not goal.get("scale_known"):
                    goal.setdefault("scale_chosen", True)
    scale, index = pilot.get("scale"), pilot.get("index")
    if not (
        isinstance(scale, int | float) and isinstance(index, int | float) and 0 < scale < 1e99 and 0 < index < 1e99
    ):
        return
    if factors.get("count_factor", 1) > 1:
        pilot["kind"] = population.setdefault("values", "counts")
        scale = population.setdefault("scale", math.ceil(scale))
    if (factor := factors.get("cap_factor", 1)) > 1:
        log_ratio = -math.log1p(-1 / factor) / index  # the cap that leaves as many values uncapped
        population.setdefault("scale", scale)
        population.setdefault("cap", float(f"{min(scale * math.exp(min(max(log_ratio, 0.01), 200)), 1e99):.4g}"))


def _renamed(name: str, moved: dict[str, str]) -> str:
    name = name.replace("goal gini ", "goal gini tail ")
    owner, _, key = name.rpartition(": ")
    if (general := f"{owner.split(' ')[0]}: {key}") in moved:
        return moved[general]
    return re.sub(r"#[0-9a-f]{8}", lambda found: moved.get(found[0], found[0]), name)
