"""What the user should check in a sample: what was assumed in reading it, and what looks amiss."""

import re

import numpy as np

from planner.base.formatting import count, number
from planner.table.cell_kinds import is_words
from planner.table.grid import Mask
from planner.table.left_out import Ledger, Reason
from planner.table.questions import quoted, short_listing
from planner.table.screening import Screening

_CELLS_LOOKED_AT = 50
_FEWEST_TO_COMPARE = 10
_NEARLY_A_NUMBER = re.compile(r"[^\w<]*\d.{0,15}|#{3,}")  # a spreadsheet shows ### for a number too wide


def reading_notes(screening: Screening, ledger: Ledger) -> tuple[str, ...]:
    table, used = screening.table, ledger.used()
    found = (
        *screening.numbers.notes,
        f"Sheet {quoted(table.sheet)} was read, of {len(table.sheets)} in the workbook." * (len(table.sheets) > 1),
        "The header is one cell short, so the first column was taken for row names." * table.layout.has_row_names,
        _second_header(screening),
        _unread_numbers(screening, ledger),
        _lower_bounds(screening, used),
        _namesakes(screening, used),
        _false_extremes(screening, used),
    )
    return tuple(filter(None, found))


def _second_header(screening: Screening) -> str:
    """Text in this column, after an empty row and just above more numbers."""
    table, is_number, blank = screening.table, ~np.isnan(screening.numbers.values), screening.numbers.blank
    rows = np.flatnonzero(blank[:-2] & ~(is_number | blank)[1:-1] & is_number[2:]) + 1
    later = rows[(rows > table.layout.first_data) & (screening.ledger.reasons[rows - 1] == Reason.IGNORED)]
    for row in later[:_CELLS_LOOKED_AT].tolist():
        if is_words(table.grid.cell(row, screening.column)):
            return f"Row {row + 1} may head a second table. Its values were read together with those above."
    return ""


def _unread_numbers(screening: Screening, ledger: Ledger) -> str:
    """The one value in gigabytes among megabytes is the largest, so leaving it out is not harmless."""
    table, column = screening.table, screening.column
    for row in np.flatnonzero(ledger.reasons == Reason.TEXT)[:_CELLS_LOOKED_AT].tolist():
        if _NEARLY_A_NUMBER.fullmatch(table.grid.cell(row, column)):
            return (
                f"Some text that was left out may stand for a number: {table.quote(row, column)}. "
                "Write it like the other values, above all if it is large."
            )
    return ""


def _lower_bounds(screening: Screening, used: Mask) -> str:
    rows = np.flatnonzero(screening.numbers.at_least & used)
    if not rows.size:
        return ""
    example = screening.table.quote(int(rows[0]), screening.column)
    return f"Taken as capped, for being written as a lower bound: {count(rows.size, 'value')} ({example})."


def _namesakes(screening: Screening, used: Mask) -> str:
    rows = (screening.totals.namesakes[used[screening.totals.namesakes]] + 1).tolist()
    if not rows:
        return ""
    return f"Kept, as labelled like a total but not adding up: row{'s' * (len(rows) > 1)} {short_listing(rows, 5)}."


def _false_extremes(screening: Screening, used: Mask) -> str:
    """Signs that are too weak for a question, as true heavy tails show them too."""
    values, totals = screening.numbers.values, screening.totals.sure
    if used.sum() < _FEWEST_TO_COMPARE:
        return ""
    largest = values.max(where=used, initial=0)
    parts = np.divide(values, largest, out=np.zeros(values.size), where=used)
    stated = values[totals[~used[totals]]]
    if stated.size == 1 and stated[0] > largest and (times := parts.sum() * (largest / stated[0])) > 1.5:
        return f"The values add up to {number(times, 2)} times the table's total, so subtotals may be among them."
    if re.fullmatch(r"9{5,}", f"{largest:.0f}"):
        return f"The largest value, in row {parts.argmax() + 1}, is all nines. Leave out any code for a missing value."
    if parts.sum() < 2:
        return (
            f"Row {parts.argmax() + 1} holds more than all the other rows together. "
            "Leave it out if it is a total, or a code for a missing value."
        )
    return ""
