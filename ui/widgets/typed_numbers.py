"""Numbers as people type them into a field, and as it shows them, with the marks of the computer's locale."""

import math
import re
from decimal import Decimal

from PySide6.QtCore import QLocale

from planner.base.errors import InputError
from planner.base.inputs import Number

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})*(?P<fraction>(?!(?P=group))[.,]\d*)?")
_ROUND_THOUSANDS = re.compile(r"[+-]?[1-9]\d{1,2}[.,]000")  # nobody types these as decimals
_MULTIPLES = {
    **dict.fromkeys(("k", "thousand"), 10**3),
    **dict.fromkeys(("m", "mn", "mio", "mln", "million"), 10**6),
    **dict.fromkeys(("bn", "billion"), 10**9),
    **dict.fromkeys(("tn", "trillion"), 10**12),
}
# Only known words are passed over, since an unknown one may be a mistyped "million".
_UNITS = re.compile(
    r"[$€£¥₹]|eur|usd|gbp|chf|jpy|cny|inr|cad|aud|nzd|dkk|sek|nok|pln|czk|huf|brl|mxn|zar|kr"
    r"|(euro|dollar|pound|franc|year|household|interview|invitation|claim|event|observation|unit)s?"
)
_WORD = r"[$€£¥₹]|[^\W\d_]+"


def read_typed(text: str, kind: Number) -> float:
    """Takes decimal commas, thousands separators, 1e-4, 95%, 1.5 million and 40 EUR.

    In a percentage field, 95 and 0.95 are 95% too.
    """
    text, multiple = (text, None) if kind.percent else _without_words(text.lower(), kind)
    digits = re.sub(r"[\s'’_]", "", text).replace("−", "-").lower()
    has_sign, digits = digits.endswith("%"), digits.removesuffix("%")
    if not digits:
        raise InputError("needs a number.")
    if not has_sign:
        digits = _ungrouped(digits, kind, is_whole=kind.whole and multiple is None)
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits):
        raise InputError(f"is not a number. Type one such as {_examples(kind)}.")
    value = Decimal(digits) * (multiple or 1)  # so that 99.5% is exactly the float 0.995
    return float(value / 100 if has_sign or (kind.percent and value >= 1) else value)


def _without_words(text: str, kind: Number) -> tuple[str, Decimal | None]:
    """The number, and what a word such as "million" multiplies it by in the field's own unit."""
    parts = re.fullmatch(r"(?P<before>[^\d.,+−-]*)(?P<number>.*\d\.?)(?P<after>[^\d%]*)", text)
    if parts is None or re.sub(rf"{_WORD}|\s", "", parts["before"] + parts["after"]):
        return text, None
    before, after, own = (re.findall(_WORD, part) for part in (parts["before"], parts["after"], kind.unit.lower()))
    multiples = [multiple for multiple in map(_multiple, after) if multiple]
    others = before + [word for word in after if not _multiple(word)]
    if len(multiples) > 1 or not all(word in own or _UNITS.fullmatch(word) for word in others):
        return text, None
    in_unit = next(filter(None, map(_multiple, own)), 1)
    return parts["number"], Decimal(multiples[0]) / in_unit if multiples else None


def _multiple(word: str) -> int | None:
    return _MULTIPLES.get(word.removesuffix("s") if len(word) > 3 else word)


def _has_decimal_comma() -> bool:
    return QLocale().decimalPoint() == ","


def _ungrouped(digits: str, kind: Number, is_whole: bool) -> str:
    """One mark before three digits may start thousands or decimals. If the locale leaves that open, it is refused."""
    grouped = _GROUPED.fullmatch(digits)
    if grouped is None:
        return digits
    mark = grouped["group"]
    thousands, is_decimal_mark = digits.replace(mark, ""), (mark == ",") == _has_decimal_comma()
    if is_whole or grouped["fraction"] or digits.count(mark) > 1:
        return thousands
    if kind.percent and (not is_decimal_mark or digits.endswith("000")):
        raise InputError(f"is a percentage, but {digits} looks like thousands. Type a percentage with its % sign.")
    if kind.percent or not kind.admits(1000):
        return digits
    if _ROUND_THOUSANDS.fullmatch(digits) or (kind.is_amount and not is_decimal_mark and digits.endswith("0")):
        return thousands
    if is_decimal_mark:
        return digits
    raise InputError(f"could be {thousands} or {_localised(digits.replace(mark, '.'))}. Type one of those.")


def _localised(text: str) -> str:
    return text.translate(str.maketrans(".,", ",.")) if _has_decimal_comma() else text


def _examples(kind: Number) -> str:
    if kind.percent:
        return "95% or 0.95"
    return "2500, 40k or 1.5 million" if kind.whole or kind.is_amount else "1.5, 1,5 or 1e-4"


def write_typed(value: float, kind: Number) -> str:
    if kind.percent:
        return _localised(f"{100 * value:.{6 if value < 0.9999 else 12}g}%")
    return f"{value:.0f}" if 1e6 <= value < 1e16 else _localised(f"{value:.7g}")


def write_briefly(value: float, kind: Number) -> str:
    """A number for a box that keeps the exact value. One with more digits than people type shows four."""
    if not math.isclose(float(f"{value:.6g}"), value, rel_tol=1e-11) and abs(value) < (0.999 if kind.percent else 1e4):
        value = float(f"{value:.4g}")
    is_grouped = (1e4 if kind.whole or value % 1000 == 0 else 1e6) <= value < 1e16 and not kind.percent
    return _localised(f"{value:,.0f}") if is_grouped else write_typed(value, kind)
