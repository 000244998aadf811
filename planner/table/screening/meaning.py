"""Signs that a table's rows are not plain observations. Each gives a question, since none is ever sure."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import permutations

import numpy as np
from scipy.special import bdtrc

from planner.base.arrays import Floats
from planner.base.errors import InputError
from planner.table.cells.table import Table
from planner.table.parsing.categories import NEITHER, identifiers, is_flag, read_kinds
from planner.table.parsing.columns import first_cells, heading_words, label_column
from planner.table.questions import Question, Reply, plain_answer, quoted, short_listing
from planner.table.sample import Ledger, Mask, Places
from planner.table.screening.excerpt import MOST_COLUMNS, Excerpt, spread_rows
from planner.table.settings import BASES

_ROWS_LOOKED_AT, _MOST_SUMMARY_ROWS = 2000, 200
_ROWS_FOR_REPEATS = 50_000
# Headings, as `heading_words` gives them.
_FREQUENCY = r"(.* )?(counts?|freq\w*|häufigkeit|anzahl|occurrences|effectifs?)|n|n ?obs|(number|num|no) of .*"
_ROW_NAME = r"(.* )?(id|no|nr|rank|index|row|year|month|week|day|hour|time|age)|#|unnamed.*"
_SOURCE = r"(source|src|from|citing|sender)( ?node)?( ?id)?|(node|id|vertex) ?[1a]|u"
_TARGET = r"(target|tgt|dst|dest\w*|to|cited|receiver)( ?node)?( ?id)?|(node|id|vertex) ?[2b]|v"
_MAGNITUDE = r"(.* )?(mag|magnitud[eo]?|richter)( .*)?|m ?[wlbsd]?"
_LIMIT = r"(.* )?(limits?|cap|sum insured|tsi|coverage|cover|versicherungssumme|deckungssumme)( .*)?"
_CENSORED = r"(is |right )?(censor\w*|cens|capped|top ?cod\w*|at limit|zensiert)( flag| ind\w*)?"
_WHOSE = r"(sampl\w*|survey|final|design|base|case|pop\w*|per\w*|household|hh?|family|cross\w*|asec|[pf])"
_WEIGHT = (
    rf"({_WHOSE} ?){{0,2}}(weights?|wt)( ?\d+| {_WHOSE})?"
    r"|.*wgt\w*|\w*gewicht|pond[eé]ra\w+|hw0010|[dr]b0[59]0|x42001"
)
_IMPLICATE = r"implicate|imputation|imp|mi m|im0100"
_CLUSTER = r"(household|cluster|psu|haushalt)( ?(id|no|nr|number))?|(family|hh) ?id|hid|yy1|sa0010"
_CLAIM = r"(claim|loss|schaden|sinistre) ?(id|no|nr|num|number|nummer|ref|reference)"
_CURRENCY = r"(.* )?(currency|ccy|curr?|währung|waehrung|devise|moneda|valuta)( code)?"
_LOGARITHM = r"(.* )?(log ?(10|2|e)?|ln|lg|logged|logarithm)( .*)?|(log|ln)(?!in|on|ged|istic|[gs]$)\w+"
_PROBABILITY = r"pr? ?[kxs]( .*)?|(.* )?(pdf|pmf|probability|prob)( .*)?"
_CUMULATIVE = r"(.* )?(c?cdf|survival|exceedance|cum\w*)( .*)?"
_RETURN_PERIOD = r"rp|[ao]?ep|(.* )?(return ?period|recurrence interval|wiederkehrperiode)( .*)?"
_PERCENTILE = r"(.* )?(percentiles?|perzentil|quantiles?|centile|fractile|deciles?|quintiles?)( .*)?|p|q|pctl?"
# Cells.
_MONEY = r"usd|eur|gbp|jpy|chf|cad|aud|nzd|cny|inr|krw|sek|nok|dkk|pln|czk|huf|brl|mxn|zar|hkd|sgd"
_RANK = r"p\d[\d.]*(p\d[\d.]*)?|(top|bottom) [\d.,]+ ?(%|percent)|.*\b(percentile|decile|quintile)\b.*"
_BRACKET = r"(?!(19|20)\d\d\D)\W{0,3}\d[\d.,' ]*[km€]? ?([-–—]|to|bis|à|(bis |and |to )?un[dt]er|, ) ?\W{0,3}\d.{0,20}"


@dataclass(frozen=True, eq=False)
class _Sketch:
    """Some of a file's records, evenly spread."""

    table: Table
    column: int
    values: Floats
    numbers: dict[int, Floats]  # by column, the values among them
    cells: dict[int, list[str]]  # of the other columns

    def named(self, column: int, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, heading_words(self.table, column)))


def _ask(table: Table, kind: str, text: str, columns: list[int], *answers: Reply) -> Question:
    """Each {} in the text stands for one of the columns."""
    names = [table.columns[column] for column in columns]
    return Question(kind, text.format(*map(quoted, names)), [*answers, plain_answer(kind)], columns=names)


def meaning_questions(file: Table, column: int, values: Floats, records: Mask, decimal: str) -> list[Question]:
    rows, others = spread_rows(records, _ROWS_LOOKED_AT), [at for at in range(len(file.columns)) if at != column]
    named = re.compile(f"{_LIMIT}|{_CENSORED}|{_WEIGHT}")
    telling = [at for at in others[MOST_COLUMNS:] if named.fullmatch(heading_words(file, at))]
    others, excerpt = others[:MOST_COLUMNS] + telling[:MOST_COLUMNS], Excerpt(file, column, rows, decimal)
    numbers = {column: values[rows]} | {at: found for at in others if (found := excerpt.numbers(at)) is not None}
    cells = {other: file.cells_at(rows[: _MOST_SUMMARY_ROWS + 1], other) for other in others}
    sketch = _Sketch(file, column, values[rows], numbers, cells)
    signs = _summary, _distribution, _edges, _frequencies, _scale, _limits, _weights
    return [question for sign in signs for question in sign(sketch)] if len(rows) > 2 else []


def _whole(values: Floats) -> bool:
    return bool(np.all((values >= 0) & (values < 1e15) & (values == np.round(values))))


def _monotone(values: Floats) -> bool:
    return bool(np.all(values[1:] >= values[:-1]) or np.all(values[1:] <= values[:-1]))


def _mostly(pattern: str, cells: list[str]) -> bool:
    return sum(bool(re.fullmatch(pattern, cell, re.IGNORECASE)) for cell in cells) >= 0.6 * len(cells)


def _summary(sketch: _Sketch) -> Iterator[Question]:
    found = []
    for other, cells in sketch.cells.items():
        once_each = len(set(cells)) == len(cells) <= _MOST_SUMMARY_ROWS
        shares = len(sketch.table.columns) == 2 and _mostly(r"[\d.,]+ ?%", cells)
        ordered = _monotone(sketch.values) and _monotone(sketch.numbers.get(other, sketch.values))
        named = any(sketch.named(at, f"{_PERCENTILE}|{_RETURN_PERIOD}") for at in (other, sketch.column))
        ranked = ordered and (shares or named)
        # The World Inequality Database repeats its "p99p100" for each year and country.
        if _mostly(r"p\d[\d.]*p\d[\d.]*", cells) or (once_each and (ranked or _mostly(f"{_RANK}|{_BRACKET}", cells))):
            found.append(other)
    for (lower, low), (_, high) in permutations(sketch.numbers.items(), 2):
        adjoining = np.all((low[1:] >= high[:-1]) & (low[1:] <= high[:-1] + 1) & (high[:-1] > low[:-1] + 1))
        fractiles = np.mean(low[1:] == high[:-1]) > 0.8 and (low < high).all() and high.max() in (1, 100)
        found += [lower] if fractiles or (adjoining and len(low) <= _MOST_SUMMARY_ROWS) else []
    if _rises_smoothly(sketch.values):
        rising = (at for at, numbers in sketch.numbers.items() if at != sketch.column and (np.diff(numbers) > 0).all())
        found += [at for at in rising if not sketch.named(at, f"{_ROW_NAME}|{_CLUSTER}")]
    text = "Going by {}, this is a summary in percentiles, return periods or brackets, and no sample. "
    text += "Open the records behind it."
    return (_ask(sketch.table, "summary", text, [column], *_as_published(sketch, column)) for column in found[:1])


def _as_published(sketch: _Sketch, shares: int, thresholds: int | None = None) -> list[Reply]:
    """It is offered where the column could hold the share above, or below, each value."""
    thresholds, cells = sketch.column if thresholds is None else thresholds, sketch.numbers.get(shares)
    if shares == thresholds or cells is None or not 0 <= cells.min() <= cells.max() <= 100:
        return []
    if not all(_monotone(part) and np.diff(part).all() for part in (cells, sketch.numbers[thresholds])):
        return []
    columns = {"column": sketch.table.name_for(thresholds), "shares": sketch.table.name_for(shares)}
    return [Reply("Take it as a published table of thresholds", columns)]


def _rises_smoothly(values: Floats) -> bool:
    """The gaps in a sorted sample vary wildly: two in a row are within a factor of 1.5 one time in five."""
    gaps = np.diff(values)
    if len(values) > _MOST_SUMMARY_ROWS or gaps.min() <= 0 or 2 * len(np.unique(gaps)) <= len(gaps):
        return False
    alike = np.abs(np.diff(np.log(gaps))) < np.log(1.5)
    return bool(alike.mean() > 0.5 and bdtrc(alike.sum() - 1, alike.size, 0.2) < 0.002)


def _falls(size: Floats, mass: Floats, times: float = 2) -> bool:
    smaller, larger = np.array_split(mass[np.argsort(size)], 2)
    return bool(smaller.mean() > times * larger.mean())


def _distribution(sketch: _Sketch) -> Iterator[Question]:
    """Probabilities fall as the values rise. Records' own shares of a total rise, and their ranks step evenly."""
    for sizes, shares in permutations(sketch.numbers, 2):
        size, share = sketch.numbers[sizes], sketch.numbers[shares]
        if sketch.column not in (sizes, shares) or len(size) < 5 or not (_monotone(size) and np.diff(size).all()):
            continue
        are_above = len(size) <= _MOST_SUMMARY_ROWS and share.max() < 1 and (np.diff(share) * np.diff(size) < 0).all()
        if _monotone(share) and (are_above or share.max() in (1, 100) or sketch.named(shares, _CUMULATIVE)):
            found = _falls(size[1:], np.abs(np.diff(share))) and len(np.unique(share)) > 4
            found &= not _whole(share) or sketch.named(shares, _CUMULATIVE)
        else:
            adds_up = np.isclose(share.sum(), (1, 100), 0.02).any() and not sketch.named(shares, r".*(weight|wgt).*")
            found = (adds_up or sketch.named(shares, _PROBABILITY)) and not _whole(share) and _falls(size, share)
        if found and not sketch.named(sizes, _ROW_NAME):
            text = "{} looks like the distribution of {}, which does not say how many observations there were. "
            text += "Open the records behind it, or their counts."
            yield _ask(sketch.table, "summary", text, [shares, sizes], *_as_published(sketch, shares, sizes))


def _edges(sketch: _Sketch) -> Iterator[Question]:
    table = sketch.table
    ends = [at for end in (_SOURCE, _TARGET) for at in sketch.numbers if sketch.named(at, end)]
    if not table.layout.aliases[0] and len(sketch.values) >= 30 and {0, 1} <= sketch.numbers.keys():
        # Node numbers recur in both columns and fill their range evenly, as no heavy-tailed counts do.
        sources, targets = sketch.numbers[0], sketch.numbers[1]
        nodes = np.union1d(sources, targets)
        even = len(nodes) >= 15 and min(np.median(nodes), sources.max(), targets.max()) > nodes[-1] / 4
        linked = np.isin(targets, sources).mean() > 0.05 and np.unique(sources).size < len(sources)
        ends = [0, 1] if even and linked and _whole(nodes) else []
    if len(ends) == 2 and sketch.column in ends and _whole(sketch.values):
        yield _about_edges(table, ends)


def named_edges_question(table: Table) -> Question | None:
    """For links between nodes that have names, where no column holds numbers."""
    headings = [heading_words(table, at) for at in range(min(len(table.columns), MOST_COLUMNS))]
    ends = [at for end in (_SOURCE, _TARGET) for at, heading in enumerate(headings) if re.fullmatch(end, heading)]
    return _about_edges(table, ends) if len(ends) == 2 else None


def _about_edges(table: Table, ends: list[int]) -> Question:
    source, target = map(table.name_for, ends)
    ways = {"Links to each node": (target,), "Links from each node": (source,), "Both": (source, target)}
    answers = [Reply(label, {"tally": names}) for label, names in ways.items()]
    return _ask(table, "edges", "{} and {} look like a network's links. Count the degrees?", ends, *answers)


def _frequencies(sketch: _Sketch) -> Iterator[Question]:
    """The chosen column may be the values or their counts. In a heavy tail the small values are the frequent ones."""
    table, label = sketch.table, label_column(sketch.table, sketch.column)
    named_rows = label is not None and label not in sketch.numbers and len({*sketch.cells.get(label, ())}) > 12
    for sizes, counts in () if named_rows else permutations(sketch.numbers, 2):
        size, count = sketch.numbers[sizes], sketch.numbers[counts]
        if sketch.column not in (sizes, counts) or not _whole(count) or sketch.named(sizes, _ROW_NAME):
            continue
        falls, distinct = _falls(size, count), len(np.unique(size)) == len(size)
        listed = distinct and _monotone(size) and len(table.columns) == 2 and len(size) >= 8
        numbered = np.all(np.diff(size) == 1) and not table.layout.aliases[sizes]
        ranks = np.all(np.diff(np.sort(count)) == 1) or sketch.named(counts, _ROW_NAME)
        ranks |= len(size) >= 30 and np.all(np.diff(size) == 1) and _monotone(count) and counts == sketch.column
        signs = int(falls) + int(listed) + sketch.named(counts, _FREQUENCY)
        if signs >= 2 and _falls(size, count, 0.5) and not (ranks or (numbered and counts == sketch.column)):
            changes = {"column": table.name_for(sizes), "frequencies": table.name_for(counts)}
            text = "This looks like a frequency table. Does {} say how often each value of {} occurs?"
            yield _ask(table, "frequencies", text, [counts, sizes], Reply("Yes, these are frequencies", changes))


def _scale(sketch: _Sketch) -> Iterator[Question]:
    """Values that are logarithms, or that have a sign."""
    table, column, values = sketch.table, sketch.column, sketch.values
    if values.min() > -5 and values.max() < 10:
        in_tenths = np.allclose(values, np.round(values, 1)) and len(values) >= 100 and len(np.unique(values)) > 15
        if sketch.named(column, _MAGNITUDE) or (in_tenths and not table.layout.aliases[column]):
            text = "{} looks like magnitudes, which are logarithms of sizes. Fit their b-value?"
            yield _ask(table, "magnitudes", text, [column], Reply("Yes, these are magnitudes", {"magnitudes": True}))
    if values.max() < 50 and sketch.named(column, _LOGARITHM):
        answers = tuple(Reply(label, {"logarithms": base}) for base, label in BASES.items())
        text = "{} looks like logarithms. Of which base, so that the amounts themselves can be fitted?"
        yield _ask(table, "logarithms", text, [column], *answers)
    negative = (values < 0).sum() / max(np.count_nonzero(values), 1)
    if len(values) >= 20 and negative > (0.1 if sketch.named(column, r".*\b(ret|returns?)\b.*") else 0.35):
        text = f"{negative:.0%} of the values are negative, as losses among returns are. Which tail is to be fitted?"
        answers = Reply("The losses", {"losses": True}), plain_answer("returns", "The positive values")
        yield Question("returns", text, answers, columns=[table.columns[column]])


def _limits(sketch: _Sketch) -> Iterator[Question]:
    for other, limits in sketch.numbers.items():
        reached = (sketch.values == limits) & (limits > 0)
        few = 10 * len(np.unique(limits)) <= len(limits) and reached.sum() >= 3 and np.median(limits[reached]) > 100
        passed = (sketch.values > limits) & (limits > 0)
        bounds = passed.sum() < 0.1 * reached.sum() and (sketch.values < limits).any()
        if bounds and (few or sketch.named(other, _LIMIT)):
            text = "Some values of {} stop exactly at {}. Is that each row's limit, at which it was capped?"
            answer = Reply("Yes, these are limits", {"limits": sketch.table.name_for(other)})
            yield _ask(sketch.table, "limits", text, [sketch.column, other], answer)
    for other in sketch.cells:
        if sketch.named(other, _CENSORED) and is_flag(sketch.table, other):
            answer = Reply("Yes, these are capped", {"censored": sketch.table.name_for(other)})
            yield _ask(sketch.table, "limits", "Does {} mark the values that were cut off at a limit?", [other], answer)


def _weights(sketch: _Sketch) -> Iterator[Question]:
    for other, weights in sketch.numbers.items():
        if other != sketch.column and sketch.named(other, _WEIGHT) and np.unique(weights[weights > 0]).size > 1:
            name = sketch.table.columns[other]
            text = f"Does {quoted(name)} hold survey weights? Without them, the fit is of the sample only."
            answer = Reply("Yes, use the weights", {"weights": sketch.table.name_for(other)})
            yield Question("weights", text, [answer, plain_answer("weights", "No, leave it unused")], columns=[name])


def currency_questions(table: Table, column: int, ledger: Ledger) -> Iterator[Question]:
    """Every row is looked at, since a few in yen would be the whole tail. A heading such as "paid USD" settles it."""
    if re.search(rf"\b({_MONEY})\b|[$€£]", heading_words(table, column)):
        return
    for other in range(min(len(table.columns), 10 * MOST_COLUMNS)):
        cells = [] if other in table.layout.numeric else first_cells(table, other)[:20]
        if re.fullmatch(_CURRENCY, heading_words(table, other)) or (cells and _mostly(_MONEY, cells)):
            with suppress(InputError):  # a pooled file may lack the column
                kinds, rows = read_kinds(table, other), Counter[str]()
                for name, times in zip(kinds.names, np.bincount(kinds.codes[ledger.used()]).tolist(), strict=False):
                    rows[name.upper()] += times
                names = [name for name, times in rows.most_common() if times and re.fullmatch(r"\D+", name)]
                if len(names) > 1 and other != column:
                    only = [Reply(f"Only {n}", {"where": (f"{table.name_for(other)}={n}",)}) for n in names[:3]]
                    text = f"The rows are in several currencies: {short_listing([*map(quoted, names)], 6)}. "
                    text += "Convert the amounts to one, or choose one."
                    yield Question("currencies", text, [*only, plain_answer("currencies", "They are converted")])


def cluster_questions(table: Table, column: int, values: Floats, ledger: Ledger) -> Iterator[Question]:
    """Going by headings: even if their values differ, the rows of a household or a claim are not independent."""
    headings = {other: heading_words(table, other) for other in range(len(table.columns)) if other != column}
    imputed = [other for other, heading in headings.items() if re.fullmatch(_IMPLICATE, heading)]
    for other in [other for other, heading in headings.items() if re.fullmatch(f"{_CLUSTER}|{_CLAIM}", heading)][:5]:
        with suppress(InputError):  # a pooled file may lack the column
            if table.height > 4 * _ROWS_FOR_REPEATS:  # spares a huge column in which nothing recurs
                drawn = np.unique(np.random.default_rng(0).integers(table.height, size=_ROWS_FOR_REPEATS))
                if len(set(table.cells_at(drawn, other))) == len(drawn):
                    continue
            sizes = np.bincount(identifiers(table.entries(other))[ledger.used() & (values > 0)] - NEITHER)[1:]
            sizes = sizes[sizes > 0]
            # A few kinds of household are no clusters, but sampling units may be numbered 1 and 2 in each stratum.
            if len(sizes) > (1 if "psu" in headings[other] else 10) and sizes.mean() > 1.1:
                yield _about_repeats(table, other, sizes)
    for other in imputed:
        with suppress(InputError):
            kinds = read_kinds(table, other)
            sizes = np.bincount(kinds.codes[ledger.used()])
            names = sorted({kinds.names[at] for at in np.flatnonzero(sizes)} - {"0"})
            if 2 <= len(names) <= np.median(sizes[sizes > 0]) and np.mean(sizes[sizes > 0] > 0.8 * sizes.max()) > 0.7:
                answer = Reply("Use the first only", {"where": (f"{table.name_for(other)}={names[0]}",)})
                text = f"Going by {{}}, each unit has {len(names)} rows, which would count as separate observations."
                yield _ask(table, "clusters", text, [other], answer)


def _about_repeats(table: Table, column: int, sizes: Places) -> Question:
    """A claim's payments or valuations are no clusters: they are not its amount, and would each count in a rate."""
    text = f"The {sizes.sum():,} rows have {len(sizes):,} entries in {{}}. "
    if re.fullmatch(_CLAIM, heading_words(table, column)):
        text += "If they are a claim's payments or valuations, open a file with one row and the full amount for each."
        return _ask(table, "clusters", text, [column])
    text += "Do rows that share one belong together, as a household's implicates do?"
    answer = Reply("Yes, these are clusters", {"clusters": (table.name_for(column),)})
    return _ask(table, "clusters", text, [column], answer)
