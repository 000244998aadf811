"""Numbers and lists as people read them."""

import math
from collections.abc import Sequence


def number(value: float, digits: int = 3) -> str:
    """A number to `digits` significant figures, but never rounding away whole units below a trillion."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "infinite"
    if 10**digits <= abs(value) + 0.5 < 1e12:
        return f"{value:,.0f}"
    mantissa, _, exponent = f"{value:,.{digits}g}".partition("e")
    return f"{mantissa}e{int(exponent)}" if exponent else mantissa


def stated(value: float) -> str:
    """A number that the user gave, with the digits they are likely to have typed."""
    return number(value, 6)


def percent(share: float, digits: int = 3) -> str:
    """Never rounds up to 100%: a near-certain chance is not a certain one."""
    if -1e-6 < share <= 0:  # one minus a chance that quadrature put a hair above one
        return "0%"
    if 0 < share < 1e-6:
        return "under 0.0001%"
    if 1 - 1e-6 < share < 1:
        return "over 99.9999%"
    while share < 1 and number(100 * share, digits) == "100":
        digits += 1
    return f"{number(100 * share, digits)}%"


def stated_percent(share: float) -> str:
    return f"{number(100 * share, 10)}%"


def with_article(share: str) -> str:
    """Puts "a" before 90%, and "an" before 80%."""
    return f"{'an' if share.startswith(('8', '11%', '11.', '18%', '18.', 'over', 'under')) else 'a'} {share}"


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'' if amount == 1 else 's'}"


def listing(items: Sequence[str], joint: str = "and") -> str:
    return f"{', '.join(items[:-1])} {joint} {items[-1]}" if len(items) > 1 else "".join(items)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
