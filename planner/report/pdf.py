"""The report as a PDF, and as pictures of the very same pages."""

from dataclasses import asdict
from typing import Any

from planner.report.mathematics import formula_tree
from planner.report.model import (
    PAPER_MILLIMETRES,
    ZOOMS,
    Block,
    Equation,
    Findings,
    NumberedTable,
    Picture,
    Report,
    kind_of,
)
from planner.report.shapes import plot_shapes
from planner.report.typesetting import drop_caches, typeset

_MILLIMETRES_PER_INCH = 25.4


def _block(block: Block) -> dict[str, Any]:
    content = {"kind": kind_of(block), **vars(block)}
    if isinstance(block, Picture):
        content["figure"] = plot_shapes(block.figure)
    elif isinstance(block, Equation):
        content["tree"] = asdict(formula_tree(block.latex))
    elif isinstance(block, Findings):
        content["items"] = [{"severity": it.severity, "label": it.label, "text": it.text} for it in block.items]
    elif isinstance(block, NumberedTable):
        content["is_short"] = block.is_short
    return content


def _content(report: Report) -> dict[str, Any]:
    return vars(report) | {
        "blocks": [*map(_block, report.blocks)],
        "paper": PAPER_MILLIMETRES[report.paper],
        "zooms": ZOOMS,
    }


def pdf_bytes(report: Report) -> bytes:
    return typeset("report.typ", _content(report), "pdf")[0]


def page_pictures(report: Report, pixels_across: int) -> list[bytes]:
    """A PNG of each page."""
    inches = PAPER_MILLIMETRES[report.paper][0] / _MILLIMETRES_PER_INCH
    pages = typeset("report.typ", _content(report), "png", pixels_across / inches)
    drop_caches()  # a preview is made again at every edit
    return pages
