"""Running Typst on the templates. Content goes in as JSON, so no text is ever read as markup."""

import json
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

import typst

from planner.base.errors import InputError
from planner.base.figure import Figure
from planner.base.resources import RESOURCES
from planner.report.shapes import plot_shapes

_IMPORTED = ("plot.typ", "formula.typ")
# Anything beyond Latin, Greek, Russian and the signs that the planner itself writes.
_NEEDS_SYSTEM_FONTS = re.compile(r"[^\x00-\u017f\u0391-\u03c9\u0410-\u044f\u2013-\u2026\u2070-\u2089€←-↓−√≤≥⌈⌉]")
PRINT_PPI = 300


def template(name: str) -> str:
    return (RESOURCES / "report" / name).read_text("utf-8")


@cache
def _fonts(system: bool) -> typst.Fonts:
    """Listing the system's fonts holds the GIL, unlike compiling, so do it once, and only for text that needs it."""
    return typst.Fonts(include_system_fonts=system)


def typeset(name: str, content: object, suffix: Literal["pdf", "svg", "png"], ppi: float = 144) -> list[bytes]:
    """One PDF, or a picture of each page. Each call has its own compiler, so threads may call it side by side."""
    data = json.dumps(content, ensure_ascii=False, allow_nan=False)
    sources: Any = {"main.typ": template(name).encode()} | {part: template(part).encode() for part in _IMPORTED}
    compiler = typst.Compiler(font_paths=_fonts(bool(_NEEDS_SYSTEM_FONTS.search(data))), sys_inputs={"content": data})
    result = compiler.compile(sources, format=suffix, ppi=ppi)
    assert result is not None
    return result if isinstance(result, list) else [result]


def drop_caches() -> None:
    """Typst keeps the workings of its last ten compilations, tens of megabytes each. Empty ones push them out."""
    compiler = typst.Compiler(font_paths=_fonts(False))
    for _ in range(11):
        compiler.compile(b"", format="svg")


def render_figures(figures: Sequence[Figure], suffix: Literal["png", "svg"]) -> list[bytes]:
    """A picture of each, in one run of the typesetter."""
    return typeset("figures.typ", [plot_shapes(figure) for figure in figures], suffix, PRINT_PPI) if figures else []


def render_figure(figure: Figure, suffix: str, titled: bool = False) -> bytes:
    """Safe on any thread."""
    for known in ("png", "svg", "pdf"):
        if suffix == known:
            return typeset("figures.typ", [plot_shapes(figure, titled)], known, PRINT_PPI)[0]
    raise InputError(f"A figure cannot be saved as .{suffix}. Choose .png, .svg or .pdf.")
