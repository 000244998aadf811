"""Inputs that an option which is no longer chosen would have back."""

import json
from typing import Annotated, Any, Self

from pydantic import model_validator

from planner.base.errors import InputError
from planner.base.inputs import Text
from planner.base.schema import Model


class Hidden(Model):
    """No plan reads these."""

    choice: Annotated[str, Text("Choice", "The part of the study, and the key of its choice.")]
    option: Annotated[str, Text("Option", "The one that was left.")]
    stated: Annotated[
        str, Text("Inputs", "A JSON object of dotted keys. A null is a key that was not stated.", 200_000)
    ]
    pilot: Annotated[str, Text("Pilot", "A checksum of the pilot that the study had.", 8)] = ""

    @property
    def by_key(self) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(self.stated)
        return found

    @model_validator(mode="after")
    def _is_readable(self) -> Self:
        try:
            if isinstance(self.by_key, dict):
                return self
        except (ValueError, RecursionError):
            pass
        raise InputError("is not a JSON object. Remove this [[hidden]] table: no plan reads it.", ("stated",))
