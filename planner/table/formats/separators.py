"""Which character divides a text file's columns."""

import re
from itertools import islice, takewhile

from planner.table.cells.kinds import COMMENT, is_missing, is_number, is_words

_QUOTED = re.compile(r'"[^"]*"')
_TWO_WHOLE_NUMBERS = re.compile(r"\d+,(?:0|[1-9]\d*)")
_PREFIXED = re.compile(r"\s*(?P<prefix>[^\d\s,;|]{1,4}) ?(?P<amount>\d[\d. \u00a0\u202f]*,[\d,.eE+-]+)\s*")


def find_separator(sample: str) -> tuple[str, bool]:
    """The separator, and whether commas that were taken for part of a number may be separators after all."""
    sample = "\n".join(sample.split("\n")[:1000])
    unquoted = _QUOTED.sub(lambda cell: "0" if re.search(r"\d", cell[0]) else "a", sample).split("\n")
    lines = list(islice((line for line in unquoted if line.strip() and not COMMENT.match(line)), 500))
    records = [line for line in lines if re.search(r"\d", line)] or lines
    # Every sniffer splits a lone column of 1088,89 or 1 234 in two, so that is settled first.
    lone = [line.strip() for line in records if is_number(line) and "\t" not in line.strip()]
    if len(lone) >= 0.7 * len(records) and not _are_spaced_pairs(records):
        return _lone_column(lines, lone)
    header = _line_above(lines, records[0])
    common = [mark for mark in "\t;|, " if 2 * sum(mark in line.strip(" ") for line in records) > len(records)]
    if common == [",", " "] and _commas_are_in_numbers(header, records):
        return " ", False
    # Commas and spaces also occur inside numbers and names, so they only count when no other mark does.
    strong = [mark for mark in common if mark not in ", "]
    candidates = [mark for mark in strong if _sets_numbers_apart(mark, records)]
    if strong and not candidates and "," in header and "," in common:
        return ",", False
    if not strong and _may_be_in_an_unknown_currency(lines, records):
        return "", True
    # Of two marks that both set numbers apart, the separator is the one that comes equally often in every line.
    evenness = {mark: len({line.count(mark) for line in records[-200:]}) for mark in candidates or common[:1]}
    return min(evenness, key=evenness.__getitem__, default=""), False


def _line_above(lines: list[str], line: str) -> str:
    return ["", *lines][lines.index(line)]


def _sets_numbers_apart(mark: str, records: list[str]) -> bool:
    return 4 * sum(any(map(is_number, line.split(mark))) for line in records[-40:]) > len(records[-40:])


def _may_be_in_an_unknown_currency(lines: list[str], records: list[str]) -> bool:
    """Lines such as "XY 4,59" under no two headings."""
    found = [match for match in map(_PREFIXED.fullmatch, records) if match and is_number(match["amount"])]
    alike = len(found) >= 0.7 * len(records) and len({match["prefix"] for match in found}) == 1
    return alike and "," not in _line_above(lines, found[0].string)


def _are_spaced_pairs(records: list[str]) -> bool:
    """Such as "7 350" and "8 42": where some lines cannot be one number, none is."""
    return sum(bool(re.fullmatch(r"\s*\d+ +[\d.]+\s*", line)) and not is_number(line) for line in records) > 1


def _commas_are_in_numbers(header: str, records: list[str]) -> bool:
    if header:
        return "," not in header and _sets_numbers_apart(" ", records)
    return all(all(map(is_number, line.split())) for line in records)


def _lone_column(lines: list[str], numbers: list[str]) -> tuple[str, bool]:
    above = takewhile(lambda line: not is_number(line), lines)
    header = ["", *(line for line in above if not all(map(is_missing, line.split(","))))][-1] if numbers else ""
    pairs = bool(numbers) and all(map(_TWO_WHOLE_NUMBERS.fullmatch, numbers))
    if not header or _is_several_numbers(header):
        return (",", False) if any(map(_is_several_numbers, lines)) else ("", pairs)
    divided = "," in header and any(map(is_words, header.split(","))) and any("," in line for line in numbers)
    if ", " in header:  # "Amount, EUR" may head one column or two; the lines below tell
        divided &= pairs or (all("," in line for line in numbers) and any("." in line for line in numbers))
    return "," if divided else "", False


def _is_several_numbers(line: str) -> bool:
    return not is_number(line) and all(map(is_number, line.split(",")))
