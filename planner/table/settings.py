"""All that the user says about how to read a table. A study saves it, so it holds no rows."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, BeforeValidator

from planner.base.errors import InputError
from planner.base.inputs import About, Choice, Count, Flag, Text, shown
from planner.base.schema import Items, Model

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " ", "none": ""}
DECIMALS = {"auto": "Detect it", "point": "1,234.5", "comma": "1.234,5"}
BASES = {"e": "Natural logarithms", "10": "Base-10 logarithms", "2": "Base-2 logarithms"}
UNDATED = {"spread": "Count them in the dated years", "omit": "Leave them out"}
PEAK_DAYS = 7  # to start from
MEANINGS = (
    "frequencies",
    "edges",
    "magnitudes",
    "limits",
    "clusters",
    "aggregates",
    "over-total",
    "summary",
    "returns",
    "logarithms",
    "currencies",
    "codes",
    "dates",
    "reporting",
    "units",
    "series",
    "weights",
    "types",
    "completeness",
)
# Of columns beside the values.
ROLES = ("weights", "censored", "frequencies", "limits", "clusters", "strata", "dates", "latest", "by", "shares")

_ENCODING = Text("Encoding", "A text file's, such as utf-8 or cp1250, if letters come out wrong.", 40)
_Name = Annotated[str, Text("Name", "A name, or a position from 1.", 2000)]
_Names = Annotated[
    Items[_Name],
    BeforeValidator(lambda names: (names,) if isinstance(names, str) else names),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]
_PEAKS = Count(
    "Days between runs", "Keeps each run's peak. A longer gap below the threshold starts a new run.", 1, 10_000
)
_Meaning = Annotated[str, Choice("Plain observations", "What the table is not.", {kind: kind for kind in MEANINGS})]
_Rows = Annotated[Items[int], AfterValidator(lambda rows: tuple(sorted(set(rows))))]


def _known_encoding(name: str | None) -> str | None:
    try:
        b"a".decode(name or "ascii", "replace")
    except (LookupError, ValueError):
        raise InputError(f"must name an encoding, such as utf-8 or cp1250, not {shown(name)}.") from None
    return name or None


class Filter(NamedTuple):
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> "Filter":
        if not (found := re.fullmatch(r"(?s)(.+?)([!<>]?=)=?(.*)", text)):
            raise InputError(f"must be COLUMN=VALUE, such as line=fire, or have !=, >= or <=, not {shown(text)}.")
        return cls(found[1].strip(), found[2], found[3])


class TableSettings(Model):
    """Each key is named as its command-line option. Rows count from 1, and run on through pooled files."""

    sheet: Annotated[
        _Name | None, About("Sheet", "The sheet of a workbook, the file in a zip, or the object in R data.")
    ] = None
    encoding: Annotated[str | None, _ENCODING, AfterValidator(_known_encoding)] = None
    separator: Annotated[str | None, Choice("Separator", "What divides the file's columns.", SEPARATORS)] = None
    header: Annotated[int | None, Count("Header row", "The row of the headings, or 0 if there is none.", 0)] = None
    decimal: Annotated[str, Choice("Number format", "The file's decimal mark.", DECIMALS)] = "auto"
    column: Annotated[
        _Name | None,
        About("Column of values", "The sizes to fit. A column is named by its heading, or by its position from 1."),
    ] = None
    weights: Annotated[
        _Name | None,
        About("Survey weights", "The column that says how many units of the population each row stands for."),
    ] = None
    censored: Annotated[
        _Name | None,
        About("Capped flags", "The column that marks values cut off at a limit, with 1 and 0 or yes and no."),
    ] = None
    frequencies: Annotated[
        _Name | None, About("Frequencies", "The column that says how many times each value was seen.")
    ] = None
    limits: Annotated[_Name | None, About("Limits", "The column of each row's own cap, such as a policy limit.")] = None
    clusters: Annotated[
        _Names, About("Belong together by", "The column that names the household, sampling unit, claim or series.")
    ] = ()
    strata: Annotated[
        _Name | None, About("Strata", "The column of the frame's parts, among which the next wave is split.")
    ] = None
    shares: Annotated[
        _Name | None,
        About("Shares above", "Of a published table of thresholds: the column of the population's share above each."),
    ] = None
    dates: Annotated[
        _Name | None, About("Dates", "The column of dates or years. They give the yearly rate and the count in hand.")
    ] = None
    latest: Annotated[
        _Name | None, About("Keep the latest by", "The column of valuation dates or development years.")
    ] = None
    by: Annotated[
        _Name | None,
        About("Year or group", "Fits each year or group on its own too, which gives a prior from history."),
    ] = None
    tally: Annotated[
        _Names,
        About("Count entries of", "Fits how often each entry occurs, such as words or the nodes of an edge list."),
    ] = ()
    where: Annotated[
        Items[Annotated[_Name, AfterValidator(lambda rule: Filter.parse(rule) and rule)]],
        About("Only rows where", "Keeps rows by =, !=, >= or <=. Values of one column are alternatives."),
    ] = ()
    peaks: Annotated[int | None, _PEAKS] = None
    returns: Annotated[bool, Flag("Returns", "The values are prices: take their log returns.")] = False
    losses: Annotated[bool, Flag("Losses", "Take the sizes of the negative values.")] = False
    magnitudes: Annotated[
        bool, Flag("Magnitudes", "The values are base-10 logarithms, and the index is the b-value.")
    ] = False
    logarithms: Annotated[
        str | None, Choice("Logarithms", "The values are logarithms: fit the amounts that they stand for.", BASES)
    ] = None
    undated: Annotated[
        str | None, Choice("Undated rows", "What to do with rows that have no date, or a placeholder.", UNDATED)
    ] = None
    missing: Annotated[Items[float], About("Missing", "A code that stands for a missing value.")] = ()
    countries_only: Annotated[
        bool, Flag("Countries only", "Leaves out regions and income groups, where a table lists them too.")
    ] = False
    plain: Annotated[Items[_Meaning], About("Plain observations", "Answers a question about the table with no.")] = ()
    omit_rows: Annotated[_Rows, About("Omit rows", "Rows to leave out, such as 7,12 or 40-45.")] = ()
    keep_rows: Annotated[_Rows, About("Keep rows", "Rows to fit although they look like totals.")] = ()

    @property
    def roles(self) -> dict[str, tuple[str, ...]]:
        named = {role: getattr(self, role) for role in ROLES}
        return {role: (names,) if isinstance(names, str) else names for role, names in named.items() if names}

    @property
    def filters(self) -> list[Filter]:
        return [*map(Filter.parse, self.where)]

    @property
    def other_columns(self) -> tuple[str, ...]:
        return sum(self.roles.values(), ())

    @property
    def is_thinned(self) -> bool:
        """Then `clusters` name the series or claims, whose peaks, returns or latest values stand alone."""
        return bool(self.peaks or self.returns or self.latest)

    @property
    def turns_sign(self) -> bool:
        return self.losses and not self.returns

    @property
    def tail_start(self) -> float | None:
        """The scale of a fit, where the sample depends on it."""
        return None

    @property
    def reading_key(self) -> tuple[object, ...]:
        return self.sheet, self.encoding, self.separator, self.header

    @property
    def screening_key(self) -> tuple[object, ...]:
        column = self.column or self.other_columns  # an unnamed column is the one that has no other role
        meaning = self.turns_sign, self.logarithms, self.countries_only
        return self.reading_key, self.decimal, column, self.tally, self.where, meaning

    def with_rows(self, rows: Iterable[int], used: bool) -> Self:
        ticked, omitted, kept = set(rows), set(self.omit_rows), set(self.keep_rows)
        if used:
            return self.changed(omit_rows=tuple(omitted - ticked), keep_rows=tuple(kept | ticked))
        return self.changed(omit_rows=tuple(omitted | ticked), keep_rows=tuple(kept - ticked))


class DataFile(Model):
    path: str
    size: int
    sha256: str


def fingerprint(path: Path) -> DataFile:
    try:
        with path.open("rb") as stream:
            digest = hashlib.file_digest(stream, "sha256").hexdigest()
            return DataFile(path=str(path.absolute()), size=stream.tell(), sha256=digest)
    except OSError as error:
        raise InputError(f"Could not open {path}: {error.strerror}. Close it elsewhere, or use a copy.") from error


def find_again(file: DataFile, study_folder: Path | None = None) -> Path:
    """The file's path: where it was, or beside the study, which may have been sent on from another system."""
    name = file.path.replace("\\", "/").rpartition("/")[2]
    places = [study_folder / name] if study_folder else []
    if not file.path.replace("\\", "/").startswith("//"):  # a study must not make the app call on a network share
        places.append(Path(file.path))
    found = [path for path in places if path.is_file()]
    for path in found:
        if path.stat().st_size == file.size and fingerprint(path).sha256 == file.sha256:
            return path
    if found:
        raise InputError(f"{name} has changed since the study was saved. Open it again to fit it as it is now.")
    raise InputError(f"{name} was not found. Put it beside the study, or open it from where it is now.")
