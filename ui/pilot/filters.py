"""A row filter, between its two lists on the form and its text in the settings."""

from typing import NamedTuple


class Filter(NamedTuple):
    column: str
    test: str  # "=VALUE" or "!=VALUE"

    @classmethod
    def parse(cls, text: str) -> "Filter":
        column, _, value = text.partition("=")
        sign = "!=" if column.endswith("!") else "="
        return cls(column.removesuffix("!").strip(), sign + value.removeprefix("="))

    @property
    def text(self) -> str:
        return self.column + self.test

    def tests(self, values: list[str]) -> dict[str, str]:
        """Each test that can be chosen, with its label."""
        values = list(dict.fromkeys([*values, self.test.partition("=")[2]]))
        signs = (("=", "is"), ("!=", "is not"))
        return {sign + value: f"{verb} {value[:60]}" for sign, verb in signs for value in values}
