"""`check`: simulates the planned study."""

import argparse
from typing import Any

from planner.base.errors import InputError
from planner.base.inputs import Choice, Flag
from planner.check.results import Check, Effect
from planner.check.run import run_check
from planner.check.simulate import SimulatedRisk
from planner.cli.output import Output
from planner.present.check.adoption import adoption
from planner.present.check.findings import objections, refusal
from planner.present.check.pages import details, findings, headline, interval_caption
from planner.present.check.tables import interval_table, mean_index, results_table
from planner.present.vocabulary import vocabulary
from planner.present.words.goals import subject
from planner.study.check_settings import SWITCHES, CheckSettings
from planner.study.file import read_study, save_study


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a study file (TOML)")
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="write the study, with what the check found, to this file"
    )
    parser.epilog = "Options override the study's [check] table. Giving a parameter switches its departure on."
    for key, kind in CheckSettings.inputs().items():
        help = f"{kind.label}. {kind.help}".replace("%", "%%")
        if isinstance(kind, Flag):
            parser.add_argument(_option(key), action=argparse.BooleanOptionalAction, help=help)
        elif isinstance(kind, Choice):
            parser.add_argument(_option(key), type=str.lower, choices=list(kind.options), help=help)
        else:
            parser.add_argument(
                _option(key), type=float, metavar="SHARE" if getattr(kind, "percent", False) else "NUMBER", help=help
            )


def _settings(saved: CheckSettings, arguments: argparse.Namespace) -> CheckSettings:
    given = {key: value for key in CheckSettings.inputs() if (value := getattr(arguments, key)) is not None}
    implied: dict[str, Any] = {switch: True for switch, keys in SWITCHES.items() if given.keys() & keys}
    shapes = [shape for shape, key in (("lomax", "lomax_shift"), ("lognormal", "lognormal_top")) if key in given]
    implied |= {"tail": shapes[0]} if len(shapes) == 1 else {}
    try:
        return saved.changed(**(implied | given))
    except InputError as error:
        raise InputError(error.message, (_option(str(error.path[0])),)) from None


def run(arguments: argparse.Namespace) -> Output:
    study, text = read_study(arguments.study)
    settings = _settings(study.check or CheckSettings(), arguments)
    study = study.changed(check=settings if settings.to_document() else None)
    check = run_check(study)
    if all(item.stated.largest_n is not None for item in check.record.goals):
        raise InputError(f"{_refusal(check, 0, check.goals[0].effects[0])} Check a smaller n.", ("--n",))
    if arguments.output:
        save_study(study.changed(checked=check.record), arguments.output, text)
    return Output(_data(check), _text(check))


def _text(check: Check) -> str:
    against, words = objections(check.plan), vocabulary(check.plan.design)
    blocks = [f"{headline(check)}.", "\n".join(caution.text for caution in against)]
    for place, item in enumerate(check.goals):
        lines = [f"Goal {place + 1}, on {subject(item.goal, words)}."] if len(check.goals) > 1 else []
        lines += [caution.text for caution in findings(check, place) if caution not in against]
        table = results_table(check.plan, check.record, [place])
        blocks += ["\n".join(lines), f"{table.title}\n{table.aligned()}", "\n".join(details(check, place))]
    if proposed := adoption(check.plan, check.record):
        blocks.append(proposed.reason)
    if check.intervals:
        table = interval_table(check)
        blocks += [f"{table.title}\n{table.aligned()}", interval_caption(check)]
    return "\n\n".join(filter(None, blocks))


def _estimate(found: SimulatedRisk | None) -> dict[str, float | None]:
    return {"simulated": found.value if found else None, "se": found.se if found else None}


def _refusal(check: Check, goal_index: int, effect: Effect) -> str | None:
    is_refused = effect.largest_n is not None or effect.criterion is None
    return refusal(check.plan, goal_index, check.goals[goal_index].n, effect.record) if is_refused else None


def _restored(effect: Effect) -> dict[str, Any] | None:
    found = effect.restored
    if found is None:
        return None
    return {
        "status": found.status,
        "n": found.n,
        "range": [found.low, found.high],
        "largest_tried": found.largest_tried,
    }


def _departure(check: Check, goal_index: int, effect: Effect) -> dict[str, Any]:
    return {
        "name": effect.name,
        **_estimate(effect.mean),
        "criterion": _estimate(effect.criterion),
        "index_bias": effect.distortion and effect.distortion.bias,
        "coverage": effect.distortion and effect.distortion.coverage,
        "restored": _restored(effect),
        "refusal": _refusal(check, goal_index, effect),
    }


def _goal(check: Check, goal_index: int) -> dict[str, Any]:
    item = check.goals[goal_index]
    stated, *departures = item.effects
    return {
        "n": item.n,
        "planned": item.planned_mean,
        **_estimate(item.mean),
        "criterion": {"planned": item.planned_criterion, **_estimate(item.criterion)},
        "verdict": item.verdict,
        "studies": item.record.studies,
        "refusal": _refusal(check, goal_index, stated),
        "restored": _restored(stated),
        "departures": [_departure(check, goal_index, effect) for effect in departures],
    }


def _data(check: Check) -> dict[str, Any]:
    methods, index, proposed = {}, mean_index(check.plan), adoption(check.plan, check.record)
    for row in check.intervals.methods if check.intervals else ():
        methods[row.method] = {
            "length": index * row.length.value,
            "length_se": index * row.length.se,
            "coverage": row.coverage.value,
            "coverage_se": row.coverage.se,
        }
    return {
        "seed": check.settings.seed,
        "outcome": check.outcome,
        "cautions": [{"kind": caution.kind, "text": caution.text} for caution in objections(check.plan)],
        "goals": [_goal(check, place) for place in range(len(check.goals))],
        "intervals": {"n": check.leading.n, "confidence": check.confidence, "methods": methods},
        "proposal": proposed and proposed.to_document(),
    }
