"""The report as one HTML file that needs nothing else."""

import re
from dataclasses import asdict

from jinja2 import Environment, StrictUndefined

from planner.report.mathematics import formula_tree, mathml
from planner.report.model import Equation, Report, kind_of
from planner.report.typesetting import render_figures, template, typeset


def _inline(drawings: list[bytes], name: str) -> dict[int, str]:
    """By number. Each defines the letters that it uses, and on one page their ids must differ."""
    return {
        number: re.sub(r'( id="|href="#|url\(#)', rf"\1{name}{number}-", svg.decode())
        for number, svg in enumerate(drawings, 1)
    }


def _equations(report: Report) -> list[bytes]:
    """Drawn, because a browser sets MathML badly without a mathematical font. Screen readers still get MathML."""
    trees = [asdict(formula_tree(block.latex)) for block in report.blocks if isinstance(block, Equation)]
    return typeset("equations.typ", trees, "svg") if trees else []


def html_bytes(report: Report) -> bytes:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    page = environment.from_string(template("report.html")).render(
        report=report,
        style=template("report.css"),
        figures=_inline(render_figures(report.figures, "svg"), "figure"),
        equations=_inline(_equations(report), "equation"),
        kind_of=kind_of,
        mathml=mathml,
    )
    return page.encode()
