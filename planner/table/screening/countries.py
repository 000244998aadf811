"""Regions and income groups among countries, as the World Bank and Eurostat publish them."""

import gettext
import re
from functools import cache

import numpy as np

from planner.table.cells.kinds import folded
from planner.table.cells.table import Table
from planner.table.parsing.categories import Kinds, read_kinds
from planner.table.sample import Mask, Places

# Not in ISO 3166: Eurostat's Greece, United Kingdom and Kosovo, and the World Bank's Kosovo and Channel Islands.
_OTHER_CODES = ("el", "uk", "xk", "xkx", "chi", "jg")
_SHORT_TABLE = 20_000  # rows, whose entries are listed in no time
_CODE = re.compile(r"[A-Z\d]{2}[A-Z\d_-]{0,12}")
_GROUP = re.compile(
    r"\b(?:world|welt|monde|mundo|total|income|union|unión|area|euro\w*|eu|ea|efta|oecd|ocde|opec|asean|brics|g7|g20|"
    r"asia|\w*asien|asie|\w*[aá]fri(?:ca|ka|que)|\w*am[eé]ri(?:cas?|ka|ques?)|o[cz][eé]an[ií](?:a|en?)|pacific|"
    r"caribbean|middle east|baltics|countries|economies|states|members|ida|ibrd|dividend|situations|classified|"
    r"regions?)(?:\d+)?\b"
)
_COUNTRY_WITH_SUCH_A_WORD = re.compile(r"micronesia|united states|south africa|soviet union|netherlands|bonaire|china")


@cache
def _countries() -> frozenset[str]:
    import pycountry

    keys = ("name", "common_name", "official_name", "alpha_2", "alpha_3")
    english = [name for country in pycountry.countries for key in keys if (name := getattr(country, key, ""))]
    names = [*english, *_OTHER_CODES]
    for language in ("de", "fr", "es"):
        translation = gettext.translation("iso3166-1", pycountry.LOCALES_DIR, [language], fallback=True)
        names += map(translation.gettext, english)
    return frozenset(map(folded, names))


def _geo(cell: str) -> str:
    """Eurostat's bulk files join the dimensions, as in "A,CP_MEUR,AT", and its labels may be "AT:Austria"."""
    return cell.strip() if ", " in cell else cell.strip().rpartition(",")[2].partition(":")[0]


def _is_country(cell: str) -> bool:
    return folded(_geo(cell)) in _countries()


def _is_aggregate(cell: str, coded: bool) -> bool:
    """An unknown name is more often a country spelled another way, so it needs a word that speaks of a group."""
    named = _GROUP.search(folded(cell)) and not _COUNTRY_WITH_SUCH_A_WORD.search(folded(cell).replace(".", " "))
    return not _is_country(cell) and bool(named or (coded and _CODE.fullmatch(_geo(cell))))


def _may_hold_aggregates(table: Table, column: int) -> bool:
    """Most columns are ruled out before the list of countries is loaded."""
    rows = np.random.default_rng(0).integers(table.height, size=_SHORT_TABLE) if table.height > _SHORT_TABLE else None
    entries = table.entries(column, None if rows is None else np.unique(rows)).unique()
    cells = entries.to_pylist() if 5 < len(entries) <= 600 else []
    return any(_GROUP.search(folded(cell)) or re.fullmatch("[A-Z]{2,3}", _geo(cell)) for cell in cells)


def find_aggregates(table: Table, records: Mask) -> tuple[Places, list[str]]:
    """The rows of groups of countries, and their names, where the table has a row or a series for each country."""
    found: list[tuple[Kinds, list[str]]] = []
    for column in sorted({*range(len(table.columns))} - {*table.layout.numeric})[:20]:
        if not _may_hold_aggregates(table, column):
            continue
        kinds = read_kinds(table, column)
        counts = np.bincount(kinds.codes[records], minlength=len(kinds.names))
        entries = list(dict.fromkeys(name for name, count in zip(kinds.names, counts, strict=True) if count and name))
        known = [name for name in entries if _is_country(name)]
        coded = 2 * sum(bool(_CODE.fullmatch(_geo(name))) for name in known) > len(known)
        groups = [name for name in entries if _is_aggregate(name, coded)]
        # Over half the codes of American states and of Swiss cantons are also those of countries.
        strangers = sum(len(_geo(name)) == 2 for name in groups) if coded else 0
        of_countries = len(known) >= max(5, 0.5 * len(entries), 2.5 * strangers)
        if of_countries and counts.max() <= 3 * np.median(counts[counts > 0]):
            found.append((kinds, groups))
    rows, names = np.zeros(table.height, np.bool_), list[str]()
    for kinds, groups in found:
        suspects = records & kinds.rows_where(set(groups).__contains__)
        for other, _ in found:  # a name and its code stand for one place, and either may show it to be a country
            pairs = np.unique(kinds.codes * len(other.names) + other.codes).size
            if pairs < 1.1 * min(len(kinds.names), len(other.names)):
                suspects &= ~other.rows_where(_is_country)
        rows |= suspects
        names = names or [*dict.fromkeys(kinds.names[code] for code in kinds.codes[suspects])]
    return np.flatnonzero(rows), names
