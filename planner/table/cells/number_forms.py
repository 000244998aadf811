"""The ways people write one number. Only a cell's shape matters here, not which digits it holds."""

import re
from dataclasses import dataclass
from functools import lru_cache

TYPED = "\v"  # before a number that the file stored as a number, so no number format applies; strip() removes it
GROUP_MARKS = " '’`\u00a0\u202f\u2009"

_POWERS = {
    word: power
    for power, words in {
        3: "k thousand thousands tsd tausend",
        5: "lakh lakhs",
        6: "m mm mn mln mio mill million millions millionen millones",
        7: "cr crore crores",
        9: "b bn bln billion billions mrd md mld milliard milliards milliarde milliarden",
        12: "t tn trn trillion trillions",
    }.items()
    for word in words.split()
}
# Apart from the number, these may be metres, tonnes or Eurostat's flag for a break in a series. The column decides.
DOUBTFUL_SIZES = {letter: _POWERS[letter] for letter in "mbt"}
_CODES = (
    "USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|ISK|PLN|CZK|HUF|RON|RUB|TRY|BRL|MXN|ARS|CLP|COP|ZAR|"
    "KRW|HKD|SGD|TWD|THB|IDR|ILS|AED|SAR|NGN|MYR|PHP|VND|PKR|BDT|LKR|EGP|MAD|KES|GHS|UAH|BGN|PEN|QAR|KWD"
)
_ABBREVIATIONS = r"(?:[Kk]r|R[Mps]|[KTU][Ss]h|Tk|S/)\.?|S?Fr\.|zł|Kč"
_RAND = r"R(?=\s++\d|\d++[.,\s]\d)"  # a bare R12 is more likely a code
# Ł has the byte of £, and a file with no other letter cannot show which is meant.
_CURRENCY = rf"(?:[A-Z]{{0,2}}\$|[£Ł¥¢฿₠-⃀]|(?:{_CODES}|{_ABBREVIATIONS})(?![^\W\d])|{_RAND})"
_SAME_CURRENCY = {"USD": "$", "US$": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "Rs": "₹", "Kr": "kr"}
_MINUS = "-−–"
_CELL = re.compile(
    rf"""\s*+(?:'|=")? (?P<above>(?:>=?|≥)\s*+)?
    (?P<before>(?:[{_MINUS}+(]\s*+)*+ (?P<leading>{_CURRENCY})? \s*+ (?:[{_MINUS}+(]\s*+)*+)
    (?P<digits>[.,]?\d++(?:[.,{GROUP_MARKS}]\d++)*+) (?:[.,][-–—]{{1,2}}|\.)? (?P<exponent>(?:[eE][-+]?\d++|D[-+]\d++)?)
    (?P<gap>\s*+) (?:(?P<size>(?i:{"|".join(_POWERS)}))(?![^\W_]|/)\.?)? \s*+
    (?: (?P<trailing>{_CURRENCY}) | (?P<unit>[%‰] | (?![¹²³⁴-⁹])[^\W\d_]{{1,12}}+(?:/[^\W\d_]{{1,8}})?\.?) )?
    \s*+ (?P<after>[{_MINUS})]?) \s*+ (?P<outside>{_CURRENCY})? (?P<plus>\+)?
    (?:[*†‡¹²³⁴-⁹]++ | \[\w{{1,3}}\] | \((?:\d|[a-jpr])\) | \#\s.*)? "?\s*+""",
    re.VERBOSE,
)


def _digits_pattern(decimal: str, group: str) -> re.Pattern[str]:
    # Groups of three, or the Indian 12,34,567. No grouped number starts with a zero.
    grouped = rf"(?!0)\d{{1,3}}(?P<mark>[{group}{GROUP_MARKS}])(?:(?:\d{{3}}(?P=mark))*|(?:\d\d,)+)\d{{3}}"
    return re.compile(rf"(?:\d*|{grouped})(?:[{decimal}]\d+)?")


_WITH_POINT = _digits_pattern(".", ",")
_WITH_COMMA = _digits_pattern(",", ".")


@dataclass(frozen=True)
class NumberForm:
    digits: str  # with their separators and any exponent
    margins: tuple[int, int]  # the characters before and after them
    point: bool  # it can be read with a decimal point
    comma: bool  # it can be read with a decimal comma
    negative: bool = False
    power: int = 0  # of ten, from a word such as "million"
    currency: str = ""
    unit: str = ""
    at_least: bool = False  # top-coded, as in "5000+" or ">5000"
    typed: bool = False
    foreign: bool = False  # its digits or marks are not those of ASCII

    @property
    def ambiguous(self) -> bool:
        return ("." in self.digits or "," in self.digits) and self.point and self.comma

    @property
    def proves(self) -> str | None:
        """The number format that this cell alone settles."""
        if self.typed or self.point == self.comma:
            return None
        return "point" if self.point else "comma"


def narrowed(text: str) -> str:
    """East Asian keyboards type wide signs. The length stays the same."""
    return text if text.isascii() else text.translate(str.maketrans("．，－＋（）＄￥％", ".,-+()$¥%"))


@lru_cache(maxsize=4096)
def form_of(cell: str) -> NumberForm | None:
    """How the cell's number is written; None if the cell is not one number."""
    if cell.startswith(TYPED) and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?(e[-+][0-9]+)?", cell[1:]):
        return NumberForm(cell[1:], (1, 0), point=True, comma=False, typed=True)
    found = _CELL.fullmatch(narrowed(cell)) if len(cell) < 200 else None
    if not found:
        return None
    digits, before, after = found["digits"], found["before"], found["after"]
    point, comma = bool(_WITH_POINT.fullmatch(digits)), bool(_WITH_COMMA.fullmatch(digits))
    currency = (found["leading"] or found["trailing"] or found["outside"] or "").rstrip(".")
    size, unit = found["size"] or "", found["unit"] or ""
    if not (currency or unit) and (size == "mm" or (size in DOUBTFUL_SIZES and found["gap"])):
        size, unit = "", size
    if not (point or comma) or before.count("(") != after.count(")") or (size and found["exponent"]):
        return None
    if found["exponent"] and found.end("digits") != found.start("exponent"):
        return None
    start, end = found.start("digits"), found.end("exponent" if found["exponent"] else "digits")
    return NumberForm(
        digits + found["exponent"],
        (start, len(cell) - end),
        point,
        comma,
        negative=bool(after) or any(sign in before for sign in _MINUS),
        power=_POWERS.get(size.casefold(), 0),
        currency=_SAME_CURRENCY.get(currency, currency),
        unit=unit,
        at_least=bool(found["above"] or found["plus"]),
        foreign=not all(letter.isascii() or letter in GROUP_MARKS for letter in cell[start:end]),
    )
