"""Step 1: which data, and what do their columns mean?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from planner.base.inputs import Choice, Count, Flag
from planner.forms.items import Item
from planner.pilot.options import SCALE, SEED
from planner.pilot.settings import INDEX, SIZE, PilotSettings
from planner.table.settings import ROLES, SEPARATORS
from ui.pilot.filters import Filter
from ui.pilot.intake import Intake
from ui.pilot.sources import PASTED, data_words, has_source, rests_on_its_data, source_name
from ui.pilot.step import Step
from ui.pilot.workbench import Workbench
from ui.widgets.basics import button, column, heading, row, text_label

if TYPE_CHECKING:
    from ui.pilot.previewing import Reading

_NUMBER_FORMAT = Choice(
    "Number format",
    "Which mark starts the decimals in this file.",
    {"auto": "Detect it", "point": "Decimal point: 1,234.5", "comma": "Decimal comma: 1.234,5"},
)
_ROLES = {
    "dates": ("Dates", "The column of dates or years. They give the yearly rate and the count in hand."),
    "by": ("Year or group", "Fits each year or group on its own too, which gives a prior from history."),
    "weights": ("Survey weights", "The column that says how many units of the population each row stands for."),
    "clusters": ("Clusters", "The column that names rows which belong together, such as a household's implicates."),
    "frequencies": ("Frequencies", "The column that says how many times each value was seen."),
    "limits": ("Limits", "The column of each row's own cap, such as a policy limit."),
    "censored": ("Capped flags", "The column that marks values cut off at a limit, with 1 and 0 or yes and no."),
}
_TALLIES = (
    (
        "Count entries of",
        "Fits how often each entry of this column occurs, such as words or the nodes of an edge list.",
    ),
    ("And of", "The other end of an edge list."),
)
_OF_TIME = {"claims": ("dates",), "wealth": ("by",)}  # what a field would do with a column of years
_FLAGS = {
    "losses": Flag("Fit the negative values", "Takes the sizes of the losses among signed returns."),
    "countries_only": Flag("Leave out regions and income groups", "For a table that lists them among countries."),
}
_OF_A_COLUMN = dict.fromkeys(
    ("plain", "missing", "logarithms", "undated", "omit_rows", "keep_rows", "tally")
)  # what another column makes void
_OF_A_TABLE = _OF_A_COLUMN | dict.fromkeys(("column", "where", "inflation", "period", *ROLES))


class DataStep(Step):
    def __init__(self, bench: Workbench, intake: Intake) -> None:
        super().__init__(bench, "More about the data")
        self._name = text_label(bold=True)
        ask = intake.ask_for_files
        self._add = button(
            "Add data…", "Pool more files with these. A study that rests on them is updated.", partial(ask, intake.add)
        )
        self._again = button("Draw again", "Draw another sample from the same law.", intake.simulate)
        self.first_button = button("Replace…", "Open other data in place of these.", partial(ask, intake.replace))
        paste = button("Paste", "Read a column or table that you have copied (Ctrl+V).", intake.paste)
        self._close = button("Close the data", "Put these data away. The prior stays as it is.", intake.close)
        self._close.setFlat(True)
        title, buttons = (
            row(heading("1  Which data?"), None, self._close),
            row(self._add, self._again, self.first_button, paste),
        )
        self.setLayout(column(title, self._name, buttons, self.form, self.foot, gap=4))

    @property
    def _reading(self) -> Reading | None:
        outcome, settings = self.bench.outcome, self.bench.session.study.data
        reading = outcome and outcome.reading
        return reading if reading and settings and reading.files == settings.files else None

    def refresh(self) -> None:
        study = self.bench.session.study
        files = study.data.files if study.data else ()
        self._name.setText(source_name(study))
        self._add.setVisible(rests_on_its_data(study) or bool(files and files[0].path != PASTED))
        self._again.setVisible(bool(study.data and study.data.simulate))
        self._close.setVisible(has_source(study.data))
        super().refresh()

    def rows(self, settings: PilotSettings) -> list[tuple[Item, bool]]:
        if law := settings.simulate:
            words = data_words(self.bench.session.study)
            index = replace(INDEX, label=f"True {words.parameter('index')}", low=words.index_shift)
            return [
                (Item("index", index, law.index + words.index_shift), True),
                (Item("scale", replace(SCALE, label=f"True {words.scale}"), law.scale), True),
                (Item("size", SIZE, law.size), True),
                (
                    Item("seed", Count("Seed of the sample", "Another draws another.", 0, int(SEED.high)), law.seed),
                    True,
                ),
            ]
        reading, population = self._reading, self.bench.session.study.population
        if reading is None:
            return []
        unit = Item("unit", replace(population.inputs()["unit"], label="Unit of the values"), population.unit)
        has_unit = bool(population.unit) or self.bench.session.study.field in ("claims", "wealth")
        return [*self._column_rows(reading, settings), (unit, has_unit), *_file_rows(reading, settings)]

    def _column_rows(self, reading: Reading, settings: PilotSettings) -> Iterator[tuple[Item, bool]]:
        columns = {str(place): name for place, name in enumerate(reading.columns)}

        def choice(key: str, words: tuple[str, str], name: str | None, blank: str = "None") -> Item:
            place = reading.place(name)
            return Item(key, Choice(*words, {"": blank} | columns), "" if place is None else str(place))

        if len(sheets := reading.table.sheets) > 1:
            kind = Choice("Sheet", "The table in the file to read.", {str(at): name for at, name in enumerate(sheets)})
            yield (
                Item(
                    "sheet",
                    kind,
                    str(sheets.index(settings.sheet if settings.sheet in sheets else reading.table.sheet)),
                ),
                True,
            )
        if len(columns) > 1 and not settings.tally:
            fitted = self.bench.outcome and self.bench.outcome.result
            found = f"Detect it: {fitted.fit.pilot.column[:60]}" if fitted and settings.column is None else "Detect it"
            yield choice("column", ("Column of values", "The sizes to fit."), settings.column, found), True
        of_time = _OF_TIME.get(self.bench.session.study.field, ("dates", "by"))
        likely = {*reading.likely.keys() - {"dates"}, *(of_time if "dates" in reading.likely else ())}
        for key, words in _ROLES.items() if len(columns) > 1 else ():
            name = getattr(settings, key)
            yield choice(key, words, name), name is not None or key in likely
        for key in ("logarithms", "undated"):  # set by answering a question
            if answer := getattr(settings, key):
                yield Item(key, PilotSettings.inputs()[key], answer), True
        for place, name in enumerate([*settings.tally, None][: min(2, len(columns))]):
            yield choice(f"tally {place}", _TALLIES[place], name), bool(settings.tally)
        for place, rule in enumerate([*map(Filter.parse, settings.where), None] if len(columns) > 1 else []):
            number = f" ({place + 1})" if place else ""
            words = f"Only rows where{number}", "Values of one column are alternatives. Other columns must match too."
            yield choice(f"where {place}", words, rule and rule.column, "No filter"), rule is not None
            if rule:
                tests = rule.tests(reading.filter_values(rule.column))
                yield Item(f"test {place}", Choice(f"Its value{number}", "The rows to keep.", tests), rule.test), True

    def edited(self, settings: PilotSettings, key: str, value: Any) -> PilotSettings:
        if law := settings.simulate:
            shift = data_words(self.bench.session.study).index_shift * (key == "index")
            return settings.changed(simulate=law.changed(**{key: value - shift}))
        reading = self._reading
        if reading is None:
            return settings
        if key in ("sheet", "separator"):
            value = reading.table.sheets[int(value)] if key == "sheet" else value or None
            return settings.changed(**_OF_A_TABLE, **{key: value})
        key, _, number = key.partition(" ")
        if key not in ("column", "tally", "where", "test", *ROLES):
            return settings.changed(**{key: value})
        name = reading.table.name_for(int(value)) if value and key != "test" else None
        if key == "column":
            return settings.changed(**_OF_A_COLUMN, column=name)
        if key == "tally":
            return settings.changed(**_OF_A_COLUMN | {"tally": _put(settings.tally, int(number), name)})
        if key == "where":
            rule = name and Filter(name, f"={reading.first_value(int(value))}").text
            return settings.changed(where=_put(settings.where, int(number), rule))
        if key == "test":
            rule = Filter.parse(settings.where[int(number)])._replace(test=value).text
            return settings.changed(where=_put(settings.where, int(number), rule))
        undated = {"inflation": None, "period": None} if key == "dates" and name is None else {}
        return settings.changed(**{key: name}, **undated)


def _put(items: tuple[str, ...], place: int, item: str | None) -> tuple[str, ...]:
    """None removes the one at `place`."""
    return (*items[:place], *([] if item is None else [item]), *items[place + 1 :])


def _file_rows(reading: Reading, settings: PilotSettings) -> Iterator[tuple[Item, bool]]:
    if reading.table.separator is not None:
        names = {name: name.capitalize() for name in SEPARATORS} | {"none": "None (one column)"}
        kind = Choice("Separator", "What divides the file's columns.", {"": "Detect it"} | names)
        yield Item("separator", kind, settings.separator or ""), settings.separator is not None
    header = Count("Header row", "The row of the headings, or 0 if there is none.", 0)
    yield Item("header", header, settings.header, "Detect it"), settings.header is not None
    yield Item("decimal", _NUMBER_FORMAT, settings.decimal), settings.decimal != "auto"
    for key, flag in _FLAGS.items():
        yield Item(key, flag, getattr(settings, key)), getattr(settings, key)
