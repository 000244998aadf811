"""The report as a Word document, whose text, tables and equations can be edited."""

import io
from datetime import UTC, datetime

import docx
from docx.document import Document
from docx.enum.table import WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.shared import Cm, Emu, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from planner.report.mathematics import formula_tree
from planner.report.model import (
    Attachment,
    Bullets,
    Equation,
    Findings,
    Heading,
    Listing,
    NumberedTable,
    Paragraph,
    Picture,
    Reference,
    Report,
)
from planner.report.references import SOFTWARE
from planner.report.typesetting import render_figures
from planner.report.word_page_one import fit_page_one
from planner.report.word_styles import TABLE_STYLE, apply_styles, element, office_math

_FIGURE_WIDTH, _TEXT_WIDTH = Cm(14.3), Cm(16)
_LONGEST_PROPERTY = 255
_STUDY_RELATIONSHIP = "urn:pareto-planner:study"  # a reader of the format passes over one that it does not know


def docx_bytes(report: Report) -> bytes:
    document = docx.Document()
    apply_styles(document, report.paper)
    _front_matter(document, report)
    pictures = render_figures(report.figures, "png")
    first = next((block for block in report.blocks if isinstance(block, Heading) and block.starts_page), None)
    for block in report.blocks:
        if block is first:
            fit_page_one(document, report.paper)
        match block:
            case Heading():
                document.add_heading(block.text).paragraph_format.page_break_before = block.starts_page or None
            case Paragraph():
                _paragraph(document, block.text)
            case Bullets():
                for item in block.items:
                    document.add_paragraph(item, "List Bullet")
            case Findings():
                for finding in block.items:
                    _labelled(document.add_paragraph(style="Finding"), finding.label, finding.text)
            case Attachment():
                _attach(document, block)
            case Reference():
                document.add_paragraph(f"{block.text} {block.url}".strip(), "Bibliography")
            case Equation():
                _equation(document, block)
            case Picture():
                _picture(document, block, pictures[block.number - 1])
            case NumberedTable():
                _table(document, block)
            case Listing():
                document.add_paragraph(block.text, "Listing")
    if first is None:
        fit_page_one(document, report.paper)
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def _front_matter(document: Document, report: Report) -> None:
    properties = document.core_properties
    properties.title, properties.author = report.title[:_LONGEST_PROPERTY], report.author[:_LONGEST_PROPERTY]
    properties.comments, properties.last_modified_by = "", SOFTWARE
    properties.created = properties.modified = datetime.now(UTC)
    lines = {"Title": report.title, "Author": report.author, "Date": report.imprint}
    for style, text in (lines | {"Headline": report.headline}).items():
        if text:
            document.add_paragraph(text, style)
    for label, text in report.facts:
        _labelled(document.add_paragraph(style="Answer"), label, text)
    page_number = element("w:fldSimple", "<w:r><w:t>1</w:t></w:r>", 'w:instr="PAGE"')
    document.sections[0].footer.paragraphs[0]._p.append(page_number)


def _labelled(paragraph: WordParagraph, label: str, text: str) -> None:
    paragraph.add_run(f"{label}\t", "Strong")
    paragraph.add_run(text)


def _attach(document: Document, attachment: Attachment) -> None:
    package = document.part.package
    assert package is not None
    part = Part(PackURI(f"/{attachment.name}"), attachment.media_type, attachment.text.encode(), package)
    package.relate_to(part, _STUDY_RELATIONSHIP)
    where = f"This document, as exported, holds the study as “{attachment.name}”: unzip a copy of it to get the file."
    _paragraph(document, f"{where} {attachment.use}")


def _paragraph(document: Document, text: str) -> None:
    follows_table = document.element.body[-2].tag.endswith("}tbl")  # the last element holds the page's size
    paragraph = document.add_paragraph(text)
    if follows_table:
        paragraph.paragraph_format.space_before = Pt(12)


def _equation(document: Document, equation: Equation) -> None:
    document.paragraphs[-1].paragraph_format.keep_with_next = True
    markup = f"<m:oMath>{office_math(formula_tree(equation.latex))}</m:oMath>"
    document.add_paragraph(style="Equation")._p.append(element("m:oMathPara", markup))
    legend = document.add_paragraph()
    for place, words in enumerate(equation.legend):
        legend.add_run(words, "Emphasis" if place % 2 else None)


def _caption(paragraph: WordParagraph, label: str, text: str) -> None:
    paragraph.add_run(f"{label}. ", "Strong")
    paragraph.add_run(text)


def _picture(document: Document, picture: Picture, png: bytes) -> None:
    shape = document.add_paragraph(style="Figure").add_run().add_picture(io.BytesIO(png), width=_FIGURE_WIDTH)
    shape._inline.docPr.set("descr", picture.caption)
    _caption(document.add_paragraph(style="Caption"), f"Figure {picture.number}", picture.caption)


def _column_widths(table: NumberedTable) -> list[Emu]:
    """Word does not fit columns to their text until one is edited. Headings may wrap, and numbers should not."""
    signs = [
        max(max(map(len, name.split()), default=0), len(name) // 2, *(min(len(cell), 45) for cell in cells))
        for name, *cells in zip(table.columns, *table.rows, strict=True)
    ]
    widths = [Pt(5.2 * min(length, 45) + 15) for length in signs]
    narrow = sum(width for width in widths if width < Pt(80))
    shrink = min(max(_TEXT_WIDTH - narrow, Pt(80)) / (sum(widths) - narrow or 1), 1)
    return [Emu(int(width if width < Pt(80) else width * shrink)) for width in widths]


def _table(document: Document, table: NumberedTable) -> None:
    _caption(document.add_paragraph(style="Table Caption"), f"Table {table.number}", table.caption)
    grid = document.add_table(0, 0, TABLE_STYLE)
    grid.alignment, grid.autofit = WD_TABLE_ALIGNMENT.CENTER, False
    for width in _column_widths(table):
        grid.add_column(width)
    style = document.styles["Table Text"].style_id  # set by id, as finding a style by name is slow for every cell
    for place, texts in enumerate((table.columns, *table.rows)):
        row = grid.add_row()
        row._tr.get_or_add_trPr().append(element("w:cantSplit" if place else "w:tblHeader"))
        for cell, text, is_text in zip(row.cells, texts, table.is_text, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style
            paragraph.add_run(text)
            if not is_text:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if place == 0 or (table.is_short and place < len(table.rows)):
                paragraph.paragraph_format.keep_with_next = True
