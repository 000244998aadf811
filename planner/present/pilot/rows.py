"""How the table was read, in one sentence."""

from planner.base.formatting import count, listing, number
from planner.pilot.result import PilotResult
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.table.questions import quoted
from planner.table.settings import TableSettings


def how_read(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    """A sentence on what each row was taken for; nothing for a simulated sample."""
    years = result.rate.years if result.rate else None
    return "" if result.settings.simulate else rows_sentence(result.settings, int(result.fit.rows.total), years, words)


def rows_sentence(settings: TableSettings, values: int, years: float | None, words: Vocabulary) -> str:
    """`values` were taken from the table, and cover so many `years`."""
    units = listing([*map(quoted, settings.clusters)]) if settings.clusters else ""
    each, member = f"Each of {values:,}", words.event if years else words.member
    of_each = f" of each {units}" if units else ""
    if settings.tally:
        text = f"{each} entries of {listing([*map(quoted, settings.tally)])} is counted by the rows that name it"
    elif settings.latest:
        text = f"The last row{of_each} by {quoted(settings.latest)} is kept, and {each.lower()} is a separate {member}"
    elif settings.peaks:
        gap = count(settings.peaks, "day" if settings.dates else "step")
        text = f"The rows are a series{of_each}, and {each.lower()} peaks more than {gap} apart is a separate {member}"
    elif settings.returns:
        moves = "falls" if settings.losses else "rises"
        text = f"The rows are prices{of_each}, and {each.lower()} {moves}, as a log return, is a separate {member}"
    elif settings.frequencies:
        text = f"Each row is a value that occurs as often as {quoted(settings.frequencies)} says, {values:,} in all"
    else:
        text = f"{each} {'losses' if settings.losses else 'rows'} is "
        text += f"part of a cluster that shares its {units}" if units else f"a separate {member}"
    text += f", weighted by {quoted(settings.weights)}" if settings.weights else ""
    return f"{text}, over {number(years)} year{'s' * (years != 1)}." if years else f"{text}."
