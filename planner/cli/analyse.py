"""`analyse`: run the analysis that a study planned, on its data."""

import argparse
from pathlib import Path

from planner.cli.fit_options import add_data_arguments, given_settings, naming_the_option
from planner.cli.output import Output
from planner.pilot.pipeline import run_pilot
from planner.pilot.settings import PilotSettings
from planner.plan.analysed import analyse
from planner.present.pilot.analysed import analysed_sentence
from planner.study.file import load_study


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("study", type=Path, metavar="STUDY", help="a study file (TOML)")
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="the data that the study collected")
    add_data_arguments(parser)


def run(arguments: argparse.Namespace) -> Output:
    study = load_study(arguments.study)
    population = study.population
    own: dict[str, object] = {"scale": "min" if population.scale is None else population.scale, "resamples": 0}
    own |= {"counts": population.values == "counts" or None, "magnitudes": population.values == "magnitudes" or None}
    with naming_the_option():
        found = analyse(
            study, run_pilot(PilotSettings.parse(own | given_settings(arguments)), data=tuple(arguments.files))
        )
    goals = [
        {key: getattr(item, key) for key in ("n", "fit_top", "estimate", "p_value")}
        | {"sentence": analysed_sentence(item)}
        for item in found
    ]
    return Output({"goals": goals}, "\n".join(map(analysed_sentence, found)))
