"""The table of years: each one's exposure, and the share of its claims that is known so far."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from planner.base.errors import InputError
from planner.base.inputs import Count, Number, Share
from planner.base.schema import Items, Model

MOST_YEARS = 500


class Year(Model):
    year: Annotated[int, Count("Year", "The last year of the table is the one that the rate is for.", 1, 9999)]
    exposure: Annotated[
        float | None, Number("Exposure", "Policies, sums insured or premium at today's terms: any one measure.")
    ] = None
    reported: Annotated[
        float | None, Share("Reported", "The share of the year's large claims that is known. Empty is all.", "[]")
    ] = None


def _in_order(table: tuple[Year, ...]) -> tuple[Year, ...]:
    years = [row.year for row in table]
    if len(table) > MOST_YEARS:
        raise InputError(f"can have at most {MOST_YEARS} rows, one for each year, not {len(table):,}.")
    if twice := [year for year in years if years.count(year) > 1]:
        raise InputError(f"has {twice[0]} twice. Give each year one row.")
    return tuple(sorted(table, key=lambda row: row.year))


Years = Annotated[Items[Year], AfterValidator(_in_order)]


def with_years_read(settings: Mapping[str, Any]) -> dict[str, Any]:
    """A script or a command may name a file in place of the table. A study's file never can."""
    source = settings.get("years")
    return {**settings, "years": read_years(Path(source))} if isinstance(source, str | Path) else dict(settings)


def read_years(source: Path | str) -> tuple[Year, ...]:
    """The table of years, from a file or pasted text. Unnamed columns are year, exposure and share reported."""
    from planner.table.parsing.columns import find_column  # the reader is not needed to start
    from planner.table.parsing.numbers import read_numbers
    from planner.table.reading import read_pasted, read_table

    table = read_table(source) if isinstance(source, Path) else read_pasted(source)
    where, keys = table.source or "the pasted text", list(Year.model_fields)
    places = dict(zip(keys, range(len(table.columns)), strict=False))
    if table.layout.header_rows:
        named = {key: name for key in keys for name in table.columns if name.strip().lower().startswith(key)}
        places = {key: find_column(table, name) for key, name in named.items()} if "year" in named else {}
    rows = range(table.layout.first_data, table.height)
    if len(places) < 2 or not 0 < len(rows) <= MOST_YEARS:
        wanted = f"up to {MOST_YEARS} rows under the headings year, exposure and, if wanted, reported"
        raise InputError(f"No table of years was found in {where}. It has {wanted}.")
    columns = {key: read_numbers(table, place) for key, place in places.items()}
    if any(numbers.question for numbers in columns.values()):
        raise InputError(f"The numbers in {where} could be read in two ways. Write them without thousands separators.")
    values = {key: numbers.values for key, numbers in columns.items()}
    if "reported" in values and (values["reported"][rows.start :] > 1).any():  # percentages
        values["reported"] = values["reported"] / 100
    found = []
    for row in rows:
        cells = {key: cell for key, place in places.items() if (cell := table.cell(row, place))}
        entries = {key: cell if math.isnan(values[key][row]) else values[key][row] for key, cell in cells.items()}
        try:
            found += [Year.parse(entries)] if cells else []
        except InputError as error:
            raise InputError(f"In {table.place(row)} of {where}, {error.path[0]} {error.message}") from None
    return tuple(found)
