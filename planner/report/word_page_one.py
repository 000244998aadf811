"""Making page one of the Word document fit. Only Word lays it out, so its height is estimated, with room to spare."""

import math
from collections.abc import Iterator

from docx.document import Document
from docx.shared import Emu, Mm, Pt
from docx.table import Table
from docx.text.paragraph import Paragraph

from planner.report.model import PAPER_MILLIMETRES, ZOOMS
from planner.report.word_styles import MARGIN, STYLES, TOP_MARGIN

_SIGN, _LINE = 0.42, 1.21  # in ems of Times New Roman: a sign of running text, and a line at the styles' spacing
_CELL_MARGINS, _SPARE = 11.0, 14.0  # in points
_STYLES = {name.replace(" ", ""): style for name, style in STYLES.items()}  # by id, which is quick to look up
_Block = Paragraph | Table


def fit_page_one(document: Document, paper: str) -> None:
    """Call it while the document holds nothing else. With long words of the author's, the page runs on."""
    (across, down), blocks = PAPER_MILLIMETRES[paper], list(document.iter_inner_content())
    width, room = Mm(across).pt - 2 * MARGIN.pt, Mm(down).pt - 2 * TOP_MARGIN.pt - _SPARE
    pictures = sum(shape.height.pt for shape in document.inline_shapes)
    fitting = (zoom for zoom in ZOOMS if zoom * pictures + sum(_height(block, width, zoom) for block in blocks) < room)
    if (zoom := next(fitting, 1)) == 1:
        return
    for shape in document.inline_shapes:
        shape.width, shape.height = Emu(int(shape.width * zoom)), Emu(int(shape.height * zoom))
    for paragraph in (paragraph for block in blocks for paragraph in _paragraphs(block)):
        size, before, after = _type_of(paragraph, zoom)
        paragraph.paragraph_format.space_before, paragraph.paragraph_format.space_after = Pt(before), Pt(after)
        for run in paragraph.runs:
            run.font.size = Pt(size)


def _paragraphs(block: _Block) -> Iterator[Paragraph]:
    if isinstance(block, Paragraph):
        yield block
    else:
        yield from (cell.paragraphs[0] for row in block.rows for cell in row.cells)


def _type_of(paragraph: Paragraph, zoom: float) -> tuple[float, float, float]:
    """The size, in Word's half points, and the space before and after."""
    size, _, before, after, _ = _STYLES[paragraph._p.style or "Normal"]
    return round(2 * zoom * size) / 2, zoom * before, zoom * after


def _height(block: _Block, width: float, zoom: float) -> float:
    if isinstance(block, Table):
        widths = [column.width.pt - _CELL_MARGINS for column in block.columns]
        rows = (zip(row.cells, widths, strict=True) for row in block.rows)
        return sum(max(_height(cell.paragraphs[0], room, zoom) for cell, room in cells) for cells in rows)
    size, before, after = _type_of(block, zoom)
    room = width - float(_STYLES[block._p.style or "Normal"][4].get("left_indent", Pt(0)).pt)
    lines = math.ceil(len(block.text.rpartition("\t")[2]) * _SIGN * size / room)
    return before + lines * _LINE * size + after
