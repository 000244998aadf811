"""The report as one HTML file that needs nothing else."""

import re

from jinja2 import Environment, StrictUndefined

from planner.report.drawing import render_figures
from planner.report.mathematics import mathml
from planner.report.model import Report, kind_of
from planner.report.typesetting import template


def _with_own_ids(svg: bytes, number: int) -> str:
    """Drawings on one page share their ids, and each defines the letters that it uses."""
    return re.sub(r'( id="|href="#|url\(#)', rf"\1figure{number}-", svg.decode())


def html_bytes(report: Report) -> bytes:
    drawings = enumerate(render_figures(report.figures, "svg"), 1)
    page = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True).from_string(
        template("report.html")
    )
    return page.render(
        report=report,
        style=template("report.css"),
        drawings={number: _with_own_ids(svg, number) for number, svg in drawings},
        kind_of=kind_of,
        mathml=mathml,
    ).encode()
