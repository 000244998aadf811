"""The questions that are still open once the user's ticks and answers are in, and the notes on lesser doubts."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import compress

import numpy as np

from planner.base.arrays import Floats
from planner.base.formatting import count, listing, number, stated
from planner.table.cells.table import Table
from planner.table.parsing.columns import find_column
from planner.table.questions import Question, Reply, plain_answer, quoted
from planner.table.sample import LeftOutRows, Mask, Note, Places, Reason, Rows
from planner.table.screening.catalogue import completeness_question, types_question
from planner.table.screening.clusters import nesting_question, repeats_question
from planner.table.screening.excerpt import Excerpt, spread_rows
from planner.table.screening.screen import ROW_DOUBTS, Screening
from planner.table.screening.series import runs_question, several_series_question
from planner.table.settings import MEANINGS, TableSettings

_NEARLY_A_NUMBER = re.compile(r"[^\w<]*\d.{0,15}|#{3,}")  # a spreadsheet shows ### for a number too wide
_CODE = re.compile(r"(99+[6-9]|777+|888+)(\.9+)?")  # for a missing value
_LARGEST_ROWS, _ROWS_IN_A_ROW = 4000, 10_000
_FEWEST_TO_TEST = 30


def open_questions(screening: Screening, settings: TableSettings, used: Mask) -> Iterator[Question]:
    table = screening.table
    settled = {
        "frequencies": settings.frequencies or settings.weights,
        "limits": settings.limits or settings.censored,
        "weights": settings.weights or settings.frequencies or settings.magnitudes or settings.is_thinned,
        "magnitudes": settings.magnitudes or settings.logarithms,
        "logarithms": settings.magnitudes or settings.logarithms,
        "returns": settings.losses or settings.magnitudes or settings.returns,
    }
    settled |= dict.fromkeys(MEANINGS, settings.shares) if settings.shares else {}
    for question in screening.questions:
        ticked = question.rows and not any(used[row - 1] for row in {*question.rows} - {*settings.keep_rows})
        if not (question.kind in settings.plain or settled.get(question.kind) or ticked):
            yield question
    for kind, doubt in ROW_DOUBTS.items():
        if rows := screening.unanswered(kind, used, settings):
            cells = filter(None, (screening.label(rows[0]), table.cell(rows[0], screening.column)))
            text = f"R{table.place(rows[0])[1:]} ({', '.join(map(quoted, cells))}) {doubt}."
            text += f" There are {len(rows):,} such rows." if len(rows) > 1 else ""
            shown = tuple(row + 1 for row in rows)
            answers = Reply("Leave out", {"omit_rows": shown}), Reply("Keep as data", {"keep_rows": shown})
            yield Question(kind, text, answers, shown)
    if "over-total" not in settings.plain:
        for _, _, span in table.parts(screening.column):
            yield from _over_total(screening, used, span)


def _over_total(screening: Screening, used: Mask, span: slice) -> Iterator[Question]:
    stated = [int(row) for row in screening.marked.get("stated", ()) if span.start <= row < span.stop and not used[row]]
    if len(stated) != 1:
        return
    rows = span.start + np.flatnonzero(used[span])
    values, total = screening.values[span], screening.values[stated[0]]
    negative = values.sum(where=(values < 0) & np.isfinite(values))  # left out, but part of the total
    parts = np.sort(screening.values[rows])
    if len(rows) > 2 and parts[-1] <= total * (1 + 1e-9) and (times := (parts.sum() + negative) / total) > 1.02:
        fitting = int(np.searchsorted(np.cumsum(parts) + negative, 1.002 * total))
        largest = tuple((rows[screening.values[rows] > parts[max(fitting, 1) - 1]] + 1).tolist())
        text = (
            f"The values add up to {number(times, 3)} times the total in {screening.table.place(stated[0])}, "
            "so subtotals may be among them. Leave out each one."
        )
        exact = largest and abs(parts[:fitting].sum() + negative - total) < 0.002 * total
        answers = [Reply(f"Leave out the {len(largest)} largest", {"omit_rows": largest})] if exact else []
        yield Question("over-total", text, [*answers, plain_answer("over-total", "Keep them all")], [stated[0] + 1])


def row_questions(
    screening: Screening, settings: TableSettings, used: Mask, groups: Places | None
) -> Iterator[Question | None]:
    """Are the rows what the settings take them for? `groups` are fitted apart."""
    table, values, plain = screening.table, screening.values, {*settings.plain}
    if np.count_nonzero(used) < _FEWEST_TO_TEST or settings.frequencies:
        return
    excerpt = partial(Excerpt, table, screening.column, decimal=settings.decimal)
    start = int(used.argmax())
    stretch = excerpt(start + np.flatnonzero(used[start:][: 100 * _ROWS_IN_A_ROW])[:_ROWS_IN_A_ROW])
    if settings.magnitudes:
        spread = excerpt(spread_rows(used, _ROWS_IN_A_ROW))
        yield None if "types" in plain else types_question(spread)
        if "completeness" not in plain:
            yield completeness_question(spread, values[spread.rows], settings.tail_start, settings.dates)
    if settings.is_thinned:
        yield None if settings.clusters or "series" in plain else several_series_question(stretch, settings)
    elif settings.clusters:
        if len(settings.clusters) == 1 and not settings.strata and "clusters" not in plain:
            yield nesting_question(stretch, find_column(table, settings.clusters[0]))
    else:
        if plain.isdisjoint(("series", "clusters")):
            yield runs_question(stretch, values[stretch.rows], settings, dated_only=True)
            if len(table.columns) > 1:
                largest = _largest_rows(values, used)
                yield repeats_question(excerpt(largest), values[largest], None if groups is None else groups[largest])
            yield runs_question(stretch, values[stretch.rows], settings, dated_only=False)
        yield from () if "clusters" in plain else screening.named_clusters


def _largest_rows(values: Floats, used: Mask) -> Places:
    some = np.sort(values[spread_rows(used, 10 * _LARGEST_ROWS)])  # these show where the largest begin
    least = some[max(some.size - _LARGEST_ROWS * some.size // int(np.count_nonzero(used)), 0)]
    return np.flatnonzero(used & (values >= least))[: 2 * _LARGEST_ROWS]


def doubtful_rows(screening: Screening, left_out: LeftOutRows, used: Mask) -> Iterator[Note]:
    table, column = screening.table, screening.column
    # The one value in gigabytes among megabytes is the largest, so leaving it out is not harmless.
    texts = left_out.rows[left_out.reasons == Reason.TEXT.value][:50] - 1
    if near := [*compress(texts, map(_NEARLY_A_NUMBER.fullmatch, table.cells_at(texts, column)))]:
        text = f"Some text that was left out may stand for a number: {table.quote(near[0], column)}."
        yield Note("unread", f"{text} Write it like the other values, above all if it is large.")
    if bounds := [row for row in screening.marked["lower-bound"] if used[row]]:
        example = f"{count(len(bounds), 'value')} ({table.quote(bounds[0], column)})"
        yield Note("lower-bound", f"Taken as capped, for being written as a lower bound: {example}.")


def doubtful_largest(table: Table, values: Floats, rows: Rows) -> Iterator[Note]:
    """Signs that are too weak for a question, as true heavy tails show them too."""
    top = values.argmax()
    largest, place = values[top], table.place(rows[top] - 1)
    if re.fullmatch(r"9{5,}", f"{largest:.0f}"):
        yield Note("nines", f"The largest value, in {place}, is all nines. Leave out any code for a missing value.")
    elif largest < 1e290 and values.sum() < 2 * largest:
        text = f"R{place[1:]} holds more than all the other rows together."
        yield Note("outweighs", f"{text} Leave it out if it is a total, or a code for a missing value.")


def ask_about_codes(values: Floats, rows: Rows) -> None:
    """A cap has values just below it, and a code stands far above them all."""
    codes, top = [], values.max(initial=0)
    while top > 0 and _CODE.fullmatch(f"{top:.15g}"):
        codes.append(float(top))
        top = values.max(where=values < top, initial=0)
    least_ties, least_ratio = (1 if codes and codes[0] > 10_000 else 2), 2
    if not codes:  # any other number must be piled up, and farther out
        codes, least_ties, least_ratio = [float(top)], 3, 20
    found = rows[values >= codes[-1]]
    if len(found) < least_ties or len(values) < max(10, 1.1 * len(found)):
        return
    if codes[-1] > least_ratio * (below := values.max(where=values < codes[-1], initial=0)):
        text = f"{listing([*map(stated, codes)])}, in {count(len(found), 'row')}, may stand for a missing value: "
        answers = Reply("Leave out as missing", {"missing": tuple(codes)}), plain_answer("codes", "Keep as data")
        raise Question("codes", f"{text}the next largest is only {stated(below)}.", answers, found.tolist())
