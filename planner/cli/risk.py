"""`risk`: each goal's risk distribution at given sizes."""

import argparse
import math

from planner.base.errors import InputError
from planner.base.formatting import capitalised
from planner.cli.output import Output
from planner.present.figures.comparison import Curve, summaries, summary_table
from planner.present.words.goals import subject
from planner.present.words.obstacles import explain_infinite
from planner.study.file import load_study
from planner.study.study import SIZE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", help="a study file (TOML)")
    parser.add_argument("--n", type=float, nargs="+", required=True, help="sample sizes, from 1 to 1e9")


def run(arguments: argparse.Namespace) -> Output:
    study = load_study(arguments.study)
    try:
        sizes = [int(SIZE.check(size)) for size in arguments.n]
    except InputError as error:
        raise InputError(error.message, ("--n",)) from None
    goals, blocks = [], []
    for place, goal in enumerate(study.goals, 1):
        problem = study.problem(goal)
        rows = [{"n": n, **summaries(problem, n)} for n in sizes]
        goals.append({"sizes": rows})
        table = summary_table([Curve(problem, n, "") for n in sizes])
        reasons = {explain_infinite(problem, n) for n in sizes if math.isinf(problem.distribution(n).mean)}
        notes = [f"{capitalised(reason)}." for reason in sorted(reasons)]
        blocks.append("\n".join([f"Goal {place}. {table.title}, for {subject(goal)}", table.aligned(), *notes]))
    return Output({"goals": goals}, "\n\n".join(blocks))
