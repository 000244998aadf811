"""Rounding that is not misled by a float's last digit, and round amounts."""

import math

TIE = 1e-12  # relative slack: an exact tie meets a goal, whatever rounding did to it


def rounded_up(value: float) -> int:
    """⌈value⌉ for a product that may be a whole number but for rounding."""
    return math.ceil(value * (1 - 4e-15))


def rounded_down(value: float) -> int:
    return math.floor(value * (1 + 4e-15))


def to_digits(value: float, digits: int = 4) -> float:
    return float(f"{value:.{digits}g}")


def roundest(wanted: float, limit: float) -> float:
    """The amount with the fewest digits from `wanted` to just short of `limit`, which may lie on either side.

    A last digit of 5 counts as half a digit.
    """
    side, power = math.copysign(1, limit - wanted), math.floor(math.log10(max(abs(wanted), abs(limit)) or 1.0))
    if wanted == limit:
        return wanted
    for unit in (10.0 ** (power - digits) / half for digits in range(12) for half in (1, 2)):
        amount = to_digits(side * math.ceil(side * wanted / unit - 1e-9) * unit, 13) + 0.0
        if side * amount < side * limit:
            return amount
    return wanted
