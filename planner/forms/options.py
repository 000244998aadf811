"""The pilot's settings as command-line options. Each is named as its key, and has the help that the window shows."""

from collections.abc import Iterator
from typing import NamedTuple

from planner.base.inputs import About, Input
from planner.pilot.settings import PilotSettings
from planner.table.settings import ROLES

GROUPS = {
    "the data": "column sheet encoding separator header decimal where omit_rows keep_rows missing countries_only",
    "what they mean": (
        "weights clusters strata frequencies tally peaks returns latest losses magnitudes logarithms step lowest "
        "censored limits cap shares dates undated period years rate_from inflation by whole_population plain"
    ),
    "the fit": "scale model upper confidence resamples seed",
    "the prior": "trust prior_from",
}
_PLACEHOLDERS = {
    **dict.fromkeys(("column", "tally", *ROLES), "COLUMN"),
    **dict.fromkeys(("omit_rows", "keep_rows", "header"), "ROW"),
    **dict.fromkeys(("sheet", "encoding"), "NAME"),
} | {"where": "COLUMN=VALUE", "peaks": "DAYS", "period": "DATES|YEARS", "years": "FILE", "plain": "KIND"}
_YEARS = About("Years", "A table of year, exposure and, if wanted, the share reported.")  # the window has it typed in


class Option(NamedTuple):
    key: str
    kind: Input
    placeholder: str  # empty for a number or a choice
    default: object


def options_of(group: str) -> Iterator[Option]:
    kinds = {**PilotSettings.inputs(), "years": _YEARS}
    for key in GROUPS[group].split():
        yield Option(key, kinds[key], _PLACEHOLDERS.get(key, ""), PilotSettings.model_fields[key].default)
