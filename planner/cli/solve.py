"""`solve`: the sample size."""

import argparse
from dataclasses import asdict
from typing import Any

from planner.cli.output import Output
from planner.plan.expected import expected
from planner.plan.horizon import horizon_of, size_at_horizon
from planner.plan.plan import GoalPlan, Plan, make_plan
from planner.plan.precision import as_stated_at, detectable, is_factor, reached
from planner.present.figures.blend import blend_table
from planner.present.figures.comparison import goals_table, summaries
from planner.present.pilot.today import today_sentences
from planner.present.plan.answer import Answer, answers_of
from planner.present.plan.layers import layers_table
from planner.present.plan.thresholds import threshold_choices
from planner.present.plan.ways import ways, ways_table
from planner.present.words.collection import collection_fields, collection_table, strata_table
from planner.study.file import load_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a study file (TOML)")
    parser.add_argument("--thresholds", action="store_true", help="also solve at each of the pilot's thresholds")


def run(arguments: argparse.Namespace) -> Output:
    plan = make_plan(load_study(arguments.study))
    answers = answers_of(plan)
    first, several = answers[0], len(answers) > 1
    lines = [f"{first.headline}."]
    for place, item in enumerate(answers, 1):
        lines.append(f"Goal {place}. {item.sentence}" if several else item.sentence)
    lines += dict.fromkeys(item.comparison for item in answers)
    lines += [
        f"Goal {place}. {item.shape}" if several else item.shape for place, item in enumerate(answers, 1) if item.shape
    ]
    lines.append("; ".join(filter(None, [" → ".join(first.chain), first.cost and f"Cost: {first.cost}"])))
    blocks = [lines, [*first.asides.values(), *(f"{finding.label}: {finding.text}" for finding in first.findings)]]
    known = (line for item in plan.goals for line in today_sentences(plan.design, item.place))
    blocks.insert(1, [line for line in dict.fromkeys(known) if line not in lines])
    routes = ways(plan, plan.binding)
    tables = [
        (layers_table(plan) or goals_table(plan)) if several else None,
        ways_table(routes),
        collection_table(plan),
        strata_table(plan),
    ]
    tables += [blend_table(plan, place) for place in range(len(answers))]
    data = _data(plan, answers) | {"ways": [route.fields() for route in routes]}
    if arguments.thresholds and (choices := threshold_choices(plan.design, plan.binding)):
        tables.append(choices.table)
        data["thresholds"] = [*choices.fields]
    blocks += [[table.title, table.aligned()] for table in tables if table]
    blocks.append([*first.remarks, *dict.fromkeys(note for item in answers for note in item.notes)])
    return Output(data, "\n\n".join(filter(None, ("\n".join(filter(None, block)) for block in blocks))))


def _data(plan: Plan, answers: tuple[Answer, ...]) -> dict[str, Any]:
    data: dict[str, Any] = {
        "n": plan.n,
        "stable_n": plan.solution.stable_n,
        "binding": plan.binding + 1,
        "headline": answers[0].headline,
        "goals": [_goal(item) | {"sentence": said.sentence} for item, said in zip(plan.goals, answers, strict=True)],
        "cautions": [{"kind": item.kind, "gravity": item.severity, "text": item.text} for item in answers[0].cautions],
    }
    if plan.adoption:
        data["formula_n"] = plan.solution.n
    if plan.second_size:
        data["second_group_n"] = plan.second_size
    if plan.design.given and plan.size is not None:
        data["given"] = {"n": plan.size, "goals": [_bought(item, plan.size) for item in plan.goals]}
    if years := horizon_of(plan.design):
        size = size_at_horizon(plan.design)
        data["horizon"] = {"years": years, "n": size, "goals": [_bought(item, size) for item in plan.goals]}
    return data | {"recruitment": collection_fields(plan)}


def _goal(item: GoalPlan) -> dict[str, Any]:
    solution, value = item.solution, expected(item.problem)
    fields: dict[str, Any] = {"status": solution.status, "n": solution.n, "stable_n": solution.stable_n}
    fields |= {"expected": value and value.value, "expected_range": value and [value.low, value.high]}
    fields["approximate"] = not item.problem.risk.analysis.is_exact
    fields |= {"fit_top": item.fit_top, "n_if_exact": item.n_if_exact}
    fields["today"] = item.today and {key: getattr(item.today, key) for key in ("estimate", "low", "high", "own")}
    fields["tested"] = item.tested and asdict(item.tested)
    return fields


def _bought(item: GoalPlan, n: int) -> dict[str, Any]:
    precision, stated_at = reached(item.problem, n), as_stated_at(item.problem, n)
    factor = 1 + width if is_factor(stated_at) and (width := reached(stated_at, n)) else None
    detected = {"detectable": [*detectable(item.problem, n)]} if item.goal.is_test else {}
    return {
        **summaries(item.problem, n),
        "precision": precision,
        "factor": factor,
        "fit_top": item.fit_top_at(n),
        **detected,
    }
