import io
from concurrent.futures import ThreadPoolExecutor
from xml.etree.ElementTree import fromstring

import pytest
from pypdf import PdfReader
from PySide6.QtGui import QImage

from planner.base.errors import InputError
from planner.base.figure import LIGHT_COLOURS
from planner.report.shapes import plot_shapes
from planner.report.typesetting import render_figure
from tests.report.figures import CURVES, FIGURES, HEAT
from tests.report.readers import text_of


@pytest.mark.parametrize("figure", FIGURES, ids=lambda figure: figure.title)
def test_every_mark_is_drawn_in_every_format(figure):
    assert render_figure(figure, "png").startswith(b"\x89PNG")
    svg = render_figure(figure, "svg")
    assert fromstring(svg).tag.endswith("svg") and b"<image" not in svg
    (page,) = PdfReader(io.BytesIO(render_figure(figure, "pdf"))).pages
    assert "/XObject" not in page["/Resources"] and figure.x.label in page.extract_text()


def test_text_stays_text_and_the_title_is_optional():
    titled, bare = (text_of(render_figure(CURVES, "pdf", titled), "pdf") for titled in (True, False))
    assert "Costs in $ and $x^2$" in titled and "Costs" not in bare
    assert "#emph[Dr] *Li*" in bare and "_nothing" in bare and "out of view" not in bare


def test_a_curve_breaks_where_it_is_not_finite():
    assert len(plot_shapes(CURVES)["marks"][1]["paths"]) == 2
    assert LIGHT_COLOURS[1].lower().encode() in render_figure(CURVES, "svg")


def test_a_heat_map_has_its_first_row_at_the_bottom_and_leaves_gaps_blank():
    picture = QImage.fromData(render_figure(HEAT, "png"))
    gap, peak = (
        picture.pixelColor(int(picture.width() * x), int(picture.height() * y)) for x, y in ((0.18, 0.84), (0.82, 0.06))
    )
    assert gap.name() == "#ffffff" and min(peak.red(), peak.green()) > 200 > peak.blue()


def test_threads_draw_side_by_side():
    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(lambda figure: render_figure(figure, "svg"), FIGURES * 3))
    assert drawn == [render_figure(figure, "svg") for figure in FIGURES] * 3


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        render_figure(CURVES, "gif")
