"""The frozen, validated value that a study and each of its parts is."""

import difflib
import zlib
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, ValidationError, model_validator

from planner.base.errors import InputError, KeyPath
from planner.base.inputs import Input, quoted_options, shown

_ABSENT = object()
_Item = TypeVar("_Item")
# A list in a file. Collecting every fault in a long bad one would take seconds and hundreds of megabytes.
Items = Annotated[tuple[_Item, ...], FailFast()]


class Model(BaseModel):
    """Validators raise `InputError`, with a path relative to the model. Build from users' data with `parse`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        known = _field_names(cls)
        if None in data.values():  # in a dict from Python, None means "not given"
            data = {key: value for key, value in data.items() if value is not None or key not in known}
        if data.keys() <= known:
            return data
        folded = {str(key).lower(): value for key, value in data.items()}
        if len(folded) < len(data):
            raise InputError("has one key twice, in different letter case. Remove one of them.")
        for key in folded:
            if key not in known:
                near = difflib.get_close_matches(key[:60], known, 1)
                mend = f'Did you mean "{near[0]}"?' if near else f"The keys here are {', '.join(cls.model_fields)}."
                raise InputError(f"is not a known key. {mend}", (key[:60],))
        return folded

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise _first_problem(error) from None

    @classmethod
    def inputs(cls) -> Mapping[str, Input]:
        return _declared_inputs(cls)

    def keys_in_use(self) -> tuple[str, ...]:
        """The keys that are saved even when they were left at their defaults."""
        return ()

    def to_document(self) -> dict[str, Any]:
        """Plain dicts and lists, as a file holds them."""
        in_use = self.keys_in_use()
        fields = type(self).model_fields
        keys = [*in_use, *(key for key in fields if key not in in_use and getattr(self, key) != fields[key].default)]
        return {key: _plain(getattr(self, key)) for key in keys}

    def changed(self, **updates: Any) -> Self:
        """A validated copy. None returns a key to its default."""
        merged = {key: getattr(self, key) for key in self.model_fields_set} | updates
        return self.parse(merged)

    def value_at(self, path: KeyPath) -> Any:
        value: Any = self
        for key in path:
            value = _child(value, key)
        return value

    def with_value(self, path: KeyPath, value: Any) -> Self:
        """A validated copy with one nested value replaced. None resets a key, or removes an item of a list."""
        result: Self = _replaced(self, path, value)
        return result


def _child(parent: Any, key: str | int) -> Any:
    if isinstance(key, str):
        found = getattr(parent, key) if isinstance(parent, Model) and key in type(parent).model_fields else _ABSENT
    else:
        found = parent[key] if isinstance(parent, tuple) and -len(parent) <= key < len(parent) else _ABSENT
    if found is _ABSENT:
        raise InputError("is not in the study. Check its name or number.", (key,))
    return found


def _replaced(parent: Any, path: KeyPath, value: Any) -> Any:
    key, rest = path[0], path[1:]
    if rest:
        child = _child(parent, key)
        if child is None:
            raise InputError("is missing from the study. Add that table first.", (key,))
        try:
            value = _replaced(child, rest, value)
        except InputError as error:
            raise InputError(error.message, (key, *error.path)) from None
    if isinstance(key, str) and isinstance(parent, Model):
        return parent.changed(**{key: value})
    if not (isinstance(parent, tuple) and key == len(parent)):  # one past the end adds an item
        _child(parent, key)
    place = int(key) if int(key) >= 0 else int(key) + len(parent)
    return (*parent[:place], *(() if value is None else (value,)), *parent[place + 1 :])


M = TypeVar("M", bound=Model)


def key_of(kinds: Mapping[str, object], key: str, data: object) -> str:
    """Which of the kinds a table's `key` names."""
    if isinstance(data, Model):
        name = getattr(data, key, None)
    elif isinstance(data, dict):
        name = next((value for found, value in data.items() if str(found).lower() == key), None)
    else:
        raise InputError(f"must be a table with a {key}, not {shown(data)}.")
    if not isinstance(name, str) or name.strip().lower() not in kinds:
        found = "It is missing." if name is None else f"It is {shown(name)}."
        raise InputError(f"must be {quoted_options(kinds)}. {found}", (key,))
    return name.strip().lower()


def parse_one_of(kinds: Mapping[str, type[M]], key: str, data: object) -> M:
    """Validates `data` as the kind that its `key` names. Only that kind's schema is built, which spares start-up."""
    kind = kinds[key_of(kinds, key, data)]
    return data if isinstance(data, kind) else kind.parse(data)


def checksum(value: object, **former: object) -> str:
    """A checksum of the values that differ from their defaults, which a key added in a later release leaves alone.

    `former` are keys that a model had in an earlier release, for the checksum that it had then.
    """
    stated: Any = _without_defaults(value)
    return f"{zlib.crc32(repr(sorted([*stated, *former.items()]) if former else stated).encode()):08x}"


def _without_defaults(value: object) -> object:
    if not isinstance(value, Model):
        return [_without_defaults(item) for item in value] if isinstance(value, tuple) else value
    fields = type(value).model_fields
    return [
        (key, _without_defaults(item)) for key in sorted(fields) if (item := getattr(value, key)) != fields[key].default
    ]


@cache
def _field_names(kind: type[Model]) -> frozenset[str]:
    return frozenset(kind.model_fields)


@cache
def _declared_inputs(kind: type[Model]) -> dict[str, Input]:
    fields = kind.model_fields.items()
    return {name: item for name, field in fields for item in field.metadata if isinstance(item, Input)}


def _plain(value: Any) -> Any:
    if isinstance(value, Model):
        return value.to_document()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


_PLAIN_MESSAGES = {
    "missing": "is missing. Add it.",
    "model_type": "must be a table of keys and values.",
    "tuple_type": "must be a list in square brackets. For a list of sections, double them, as in [[goals]].",
}


def _first_problem(error: ValidationError) -> InputError:
    problem = error.errors(include_url=False, include_input=False)[0]
    cause = problem.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return InputError(cause.message, (*problem["loc"], *cause.path))
    return InputError(_PLAIN_MESSAGES.get(problem["type"], f"{problem['msg']}."), problem["loc"])
