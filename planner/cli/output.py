"""What a command prints: text for people, or one strict JSON object."""

import json
import math
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Output:
    data: dict[str, Any]
    text: str

    def json(self) -> str:
        return json.dumps(_strict(self.data), allow_nan=False)


def _strict(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(float(value))
    return value
