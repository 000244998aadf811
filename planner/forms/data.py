"""The Pilot tab's first step: what each row is, which columns say so, and how the file is read."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from planner.base.inputs import Choice, Count, Flag
from planner.forms.items import Item, items_of
from planner.pilot.options import SCALE, SEED
from planner.pilot.settings import INDEX, SIZE, PilotSettings, SimulatedPilot
from planner.present.vocabulary import Vocabulary
from planner.table.settings import PEAK_DAYS, ROLES, SEPARATORS

if TYPE_CHECKING:  # it loads Arrow
    from planner.table.preview import Reading

Shown = tuple[Item, bool]  # and whether it must be in sight


class _RowKind(NamedTuple):
    label: str
    needs: tuple[str, ...] = ()  # the settings that make it so
    takes: tuple[str, ...] = ()  # those that may go with it


# The last whose needs are all stated is the one in use.
_ROW_KINDS = {
    "plain": _RowKind("A separate {member}"),
    "signed": _RowKind("A gain or a loss: fit the losses", ("losses",)),
    "cluster": _RowKind("Part of a cluster", ("clusters",)),
    "frequency": _RowKind("A value and its frequency", ("frequencies",)),
    "survey": _RowKind("A weighted {member} of a survey", ("weights",), ("clusters", "strata")),
    "series": _RowKind("A reading in a series", ("peaks",), ("clusters",)),
    "price": _RowKind("A price", ("returns",), ("losses", "clusters")),
    "valuation": _RowKind("A valuation of a claim", ("clusters", "latest")),
    "table": _RowKind("A threshold and the share above it", ("shares",)),
    "entry": _RowKind("A word or link to count", ("tally",)),
}
_OF_ROWS = ("weights", "frequencies", "tally", "peaks", "returns", "losses", "clusters", "strata", "latest", "shares")
_ROW_HELP = "What one row of the table stands for. The sentence under the fit says how it was read."
_DECLARED = PilotSettings.inputs()
_COLUMNS = {key: (_DECLARED[key].label, _DECLARED[key].help) for key in ("column", "tally", *ROLES)}
_FURTHER = {
    "clusters": ("And by", "For clusters that are numbered afresh within another column."),
    "tally": ("And of", "The other end of an edge list."),
}
_FALLS = Flag("Fit the falls", "Takes the sizes of the negative values or returns, and else the positive ones.")
_SIGNS = {"=": "is", "!=": "is not", ">=": "is at least", "<=": "is at most"}
_NUMBER_FORMAT = Choice(
    "Number format",
    "Which mark starts the decimals in this file.",
    {"auto": "Detect it", "point": "Decimal point: 1,234.5", "comma": "Decimal comma: 1.234,5"},
)
# What another column, or another table, makes void.
_OF_A_COLUMN = dict.fromkeys(("plain", "missing", "logarithms", "undated", "omit_rows", "keep_rows"))
_OF_DATES = dict.fromkeys(("inflation", "period", "years"))
_OF_A_TABLE = _OF_A_COLUMN | _OF_DATES | dict.fromkeys(("column", "where", *ROLES, *_OF_ROWS))


def simulation_items(law: SimulatedPilot, words: Vocabulary) -> list[Item]:
    index = replace(INDEX, label=f"True {words.parameter('index')}", low=words.quoted(0))
    return [
        Item("index", index, words.quoted(law.index)),
        Item("scale", replace(SCALE, label=f"True {words.scale}"), law.scale),
        Item("size", SIZE, law.size),
        Item("seed", Count("Seed of the sample", "Another draws another.", 0, int(SEED.high)), law.seed),
    ]


def column_items(reading: Reading, settings: PilotSettings, words: Vocabulary, fitted: str) -> Iterator[Shown]:
    """`fitted` is the column of the fit on screen, if there is one."""
    has_others = len(reading.columns) > 1
    if len(sheets := reading.table.sheets) > 1:
        kind = Choice("Sheet", _DECLARED["sheet"].help, {str(at): name for at, name in enumerate(sheets)})
        sheet = settings.sheet if settings.sheet in sheets else reading.table.sheet
        yield Item("sheet", kind, str(sheets.index(sheet))), True
    if has_others and not settings.tally:
        found = f"Detect it: {fitted[:60]}" if fitted and settings.column is None else "Detect it"
        yield _column(reading, "column", _COLUMNS["column"], settings.column, found), True
    yield from _row_items(reading, settings, words)
    of_time = {"dates": not words.interviews, "by": not words.insures}
    for key in ("dates", "by", "limits", "censored") if has_others and not settings.tally else ():
        name = getattr(settings, key)
        yield _column(reading, key, _COLUMNS[key], name), bool(name or (reading.dates and of_time.get(key)))
    for key in ("logarithms", "undated"):  # set by answering a question
        yield from ((item, True) for item in items_of(settings, key) if item.value)
    for place, rule in enumerate([*settings.filters, None] if has_others else []):
        number = f" ({place + 1})" if place else ""
        label = f"Only rows where{number}", _DECLARED["where"].help
        yield _column(reading, f"where {place}", label, rule and rule.column, "No filter"), rule is not None
        if rule:
            values = dict.fromkeys([*reading.filter_values(rule.column), rule.value])
            signs = [*_SIGNS][: 4 if reading.is_ordered(rule.column) else 2]
            tests = {sign + value: f"{_SIGNS[sign]} {value[:60]}" for sign in (*signs, rule.sign) for value in values}
            kind = Choice(f"Its value{number}", "The rows to keep.", tests)
            yield Item(f"test {place}", kind, rule.sign + rule.value), True


def _row_items(reading: Reading, settings: PilotSettings, words: Vocabulary) -> Iterator[Shown]:
    chosen = [key for key, kind in _ROW_KINDS.items() if all(getattr(settings, need) for need in kind.needs)][-1]
    foreign = {"survey": words.insures, "entry": words.has_money, "valuation": not words.compares_methods}
    foreign |= dict.fromkeys(("signed", "series", "price"), words.interviews)
    options = {
        key: kind.label.format(member=words.member)
        for key, kind in _ROW_KINDS.items()
        if key == chosen or (not foreign.get(key) and all(_first_settings(reading, settings, key).values()))
    }
    yield Item("rows", Choice("Each row is", _ROW_HELP, options), chosen), True
    _, needs, takes = _ROW_KINDS[chosen]
    for key in _OF_ROWS:
        value, in_sight = getattr(settings, key), not settings.is_thinned
        if not (value or (key in takes and (key == "losses" or len(reading.columns) > 1))):
            continue
        if key == "peaks":
            yield Item(key, _DECLARED[key], value, None if key in needs else "Keep all"), True
        elif key == "losses" and key not in needs:
            yield Item(key, _FALLS, value), True
        elif key in _FURTHER:
            for place, name in enumerate([*value, None][: min(len(reading.columns), 2 + (key == "clusters"))]):
                label, help = _FURTHER[key] if place else _COLUMNS[key]
                names = label + " also" * (place > 1), help
                item = _column(reading, f"{key} {place}", names, name, "" if key in needs and not place else "None")
                yield item, bool(name) or (not place and in_sight) or key == "tally"
        elif key in _COLUMNS:
            yield _column(reading, key, _COLUMNS[key], value, "" if key in needs else "None"), True


def file_items(reading: Reading, settings: PilotSettings, words: Vocabulary) -> Iterator[Shown]:
    if reading.table.separator is not None:
        names = {name: name.capitalize() for name in SEPARATORS} | {"none": "None (one column)"}
        kind = Choice("Separator", _DECLARED["separator"].help, {"": "Detect it"} | names)
        yield Item("separator", kind, settings.separator or ""), settings.separator is not None
        yield (
            Item("encoding", _DECLARED["encoding"], settings.encoding or "", "Detect it"),
            bool(settings.encoding),
        )
    yield Item("header", _DECLARED["header"], settings.header, "Detect it"), settings.header is not None
    yield Item("decimal", _NUMBER_FORMAT, settings.decimal), settings.decimal != "auto"
    if settings.countries_only or not words.insures:
        yield Item("countries_only", _DECLARED["countries_only"], settings.countries_only), settings.countries_only


def _column(reading: Reading, key: str, names: tuple[str, str], name: str | None, blank: str = "None") -> Item:
    place, options = reading.place(name), {str(at): column for at, column in enumerate(reading.columns)}
    has_blank = blank or place is None
    return Item(
        key, Choice(*names, {"": blank} | options if has_blank else options), "" if place is None else str(place)
    )


def _first_settings(reading: Reading, settings: PilotSettings, kind: str) -> dict[str, Any]:
    """With None for a column that the table cannot supply."""
    first: dict[str, Any] = {"peaks": PEAK_DAYS, "returns": True, "losses": True}
    found: dict[str, Any] = {"losses": True} if kind == "price" else {}
    for key in _ROW_KINDS[kind].needs:
        found[key] = first.get(key) or reading.guess(key, settings.column, found.get("clusters"))
    return found


def edited_data(reading: Reading, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
    if key == "rows":
        void = dict.fromkeys(_OF_ROWS)
        if value in ("entry", "table"):  # these take no other column
            void |= _OF_A_COLUMN | _OF_DATES | dict.fromkeys((*ROLES, "magnitudes"))
        dated = {"dates": settings.dates or reading.dates} if value in ("series", "price") else {}
        return settings.changed(**void | dated | _first_settings(reading, settings, value))
    if key in ("sheet", "separator", "encoding"):
        value = reading.table.sheets[int(value)] if key == "sheet" else value or None
        return settings.changed(**{} if key == "encoding" else _OF_A_TABLE, **{key: value})
    key, _, number = key.partition(" ")
    if key == "test":
        rule = settings.filters[int(number)].column + value
        return settings.changed(where=_put(settings.where, int(number), rule))
    if key != "where" and key not in _COLUMNS:
        return settings.changed(**{key: value})
    name = reading.table.name_for(int(value)) if value else None
    if key == "where":
        name = name and f"{name}={reading.first_value(int(value))}"
    void = _OF_A_COLUMN if key in ("column", "tally") else _OF_DATES if key == "dates" and name is None else {}
    return settings.changed(**void, **{key: _put(getattr(settings, key), int(number), name) if number else name})


def _put(items: tuple[str, ...], place: int, item: str | None) -> tuple[str, ...]:
    """None removes the one at `place`."""
    return (*items[:place], *([] if item is None else [item]), *items[place + 1 :])
