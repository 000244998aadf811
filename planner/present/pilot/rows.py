"""How the table was read, in one sentence."""

from planner.base.formatting import count, listing, number
from planner.base.rounding import to_digits
from planner.models.population import Population
from planner.pilot.result import PilotResult
from planner.pilot.summary.survey_summary import Survey
from planner.present.vocabulary import GENERAL, Vocabulary
from planner.table.questions import quoted
from planner.table.settings import TableSettings


def how_read(result: PilotResult, words: Vocabulary = GENERAL) -> str:
    """A sentence on what each row was taken for; nothing for a simulated sample."""
    survey = result.summary and result.summary.survey
    if survey and survey.size and not (result.published or result.rate or result.settings.is_thinned):
        return _survey_sentence(result.settings, survey, round(result.fit.pilot.everyone.total), words)
    years = result.rate.years if result.rate else None
    return "" if result.settings.simulate else rows_sentence(result.settings, int(result.fit.rows.total), years, words)


def _survey_sentence(settings: TableSettings, survey: Survey, rows: int, words: Vocabulary) -> str:
    """No file shows whether a household's rows share its weight or each have all of it, so both sizes are given."""
    size, copies = survey.size or 0, rows / survey.households
    units = f" by {listing([*map(quoted, settings.clusters)])}" if settings.clusters else ""
    units = f" in {count(survey.clusters, 'cluster')}{units}" if survey.clusters else units
    debts = ", zeros and debts included" if survey.body and survey.body[-1].mean <= 0 else ""
    text = f"The {rows:,} rows are {count(survey.households, words.member)}{units}{debts}. "
    text += f"Their weights in {quoted(settings.weights or '')} make a population of {number(to_digits(size, 3))}"
    if copies == 1:
        return f"{text}."
    whole = f"If each row has its {words.member}'s whole weight, it is {number(to_digits(size / copies, 3))}"
    box = words.labels.get("tail_size", Population.inputs()["tail_size"].label)
    return f"{text}. {whole}: then divide the plan's “{box}” by {number(copies, 2)}."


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
