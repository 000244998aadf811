"""One way to run a study, as the table "Ways to get there" offers it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Way:
    name: str
    assumes: str
    change: Callable[[Any], Any]  # from a study to the study run this way, which for the way in use is itself
    price: float = 0.0  # what it costs apart from collecting
