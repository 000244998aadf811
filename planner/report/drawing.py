"""Figures as files. Typst draws them, so that they have the report's type and their text may be in any script."""

from collections.abc import Sequence
from typing import Literal

from planner.base.errors import InputError
from planner.base.figure import Figure
from planner.report.shapes import plot_shapes
from planner.report.typesetting import typeset

PRINT_PPI = 300


def render_figures(figures: Sequence[Figure], suffix: Literal["png", "svg"]) -> list[bytes]:
    """A picture of each, in one run of the typesetter."""
    return typeset("figures.typ", [plot_shapes(figure) for figure in figures], suffix, PRINT_PPI) if figures else []


def render_figure(figure: Figure, suffix: str, titled: bool = False) -> bytes:
    """Safe on any thread."""
    for known in ("png", "svg", "pdf"):
        if suffix == known:
            return typeset("figures.typ", [plot_shapes(figure, titled)], known, PRINT_PPI)[0]
    raise InputError(f"A figure cannot be saved as .{suffix}. Choose .png, .svg or .pdf.")
