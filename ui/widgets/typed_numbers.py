"""Numbers as people type them into a field."""

import re
from decimal import Decimal

from planner.base.errors import InputError
from planner.base.inputs import Number

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", re.ASCII)
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3})*(?P<fraction>(?!(?P=group))[.,]\d*)?")


def read_typed(text: str, kind: Number) -> float:
    """Takes decimal commas, thousands separators, 1e-4 and 95%. In a percentage field, 95 and 0.95 are 95% too."""
    digits = re.sub(r"[\s'’_]", "", text).replace("−", "-").lower()
    has_sign, digits = digits.endswith("%"), digits.removesuffix("%")
    if not digits:
        raise InputError("needs a number.")
    grouped = _GROUPED.fullmatch(digits)
    if grouped and (kind.whole or grouped["fraction"] or digits.count(grouped["group"]) > 1):
        digits = digits.replace(grouped["group"], "")
    elif grouped and grouped["group"] == "," and not (kind.percent or has_sign) and kind.admits(1000):
        raise InputError(f"could be {digits.replace(',', '')} or {digits.replace(',', '.')}. Type one of those.")
    digits = digits.replace(",", ".")
    if not _PLAIN.fullmatch(digits):
        raise InputError(f"is not a number. Type one such as {'95% or 0.95' if kind.percent else '1.5, 1,5 or 1e-4'}.")
    value = Decimal(digits)  # so that 99.5% is exactly the float 0.995
    return float(value / 100 if has_sign or (kind.percent and value >= 1) else value)


def write_typed(value: float, kind: Number) -> str:
    if kind.percent:
        return f"{100 * value:.{6 if value < 0.9999 else 12}g}%"
    return f"{value:.0f}" if 1e6 <= value < 1e16 else f"{value:.7g}"
