"""The Word document's styles, and its equations."""

from html import escape
from typing import Any

from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt

from planner.report.mathematics import Node
from planner.report.model import PAPER_MILLIMETRES

MARGIN, TOP_MARGIN = Mm(25), Mm(20)
TABLE_STYLE = "Journal Table"
_CENTRE = {"alignment": WD_ALIGN_PARAGRAPH.CENTER}
_KEPT = {"keep_with_next": True}
# The size in points, whether it is bold, the points before and after, and the rest of the paragraph's format.
STYLES: dict[str, tuple[float, bool, float, float, dict[str, Any]]] = {
    "Normal": (10.5, False, 0, 6, {"line_spacing": 1.05}),
    "Title": (19, True, 0, 6, _CENTRE),
    "Author": (12, False, 0, 2, _CENTRE),
    "Date": (9.5, False, 0, 10, _CENTRE),
    "Headline": (15, True, 0, 6, _KEPT),
    "Answer": (10.5, False, 0, 3, {"left_indent": Pt(92), "first_line_indent": Pt(-92)}),
    "Finding": (10.5, False, 0, 2, {"left_indent": Pt(52), "first_line_indent": Pt(-52)}),
    "Heading 1": (12, True, 11, 4, _KEPT),
    "Figure": (11, False, 6, 2, _CENTRE | _KEPT),
    "Caption": (9.5, False, 0, 10, _CENTRE),
    "Table Caption": (9.5, False, 12, 4, _CENTRE | _KEPT),
    "Table Text": (9.5, False, 1.5, 1.5, {}),
    "Equation": (11, False, 3, 3, _CENTRE | _KEPT),
    "List Bullet": (10.5, False, 0, 3, {}),
    "Bibliography": (10, False, 0, 4, {"left_indent": Pt(18), "first_line_indent": Pt(-18)}),
    "Listing": (7.5, False, 0, 0, {}),
    "Footer": (9, False, 0, 0, _CENTRE),
}
_STRUCTURES = {  # the element, its properties, and the slots for the node's parts
    "fraction": ("f", "", ("num", "den")),
    "root": ("rad", '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>', ("e",)),
    "power": ("sSup", "", ("e", "sup")),
    "index": ("sSub", "", ("e", "sub")),
    "both": ("sSubSup", "", ("e", "sub", "sup")),
}


def element(tag: str, inside: str = "", attributes: str = "") -> Any:
    """An XML element, for what python-docx has no call for."""
    return parse_xml(f"<{tag} {nsdecls('w', 'm')} {attributes}>{inside}</{tag}>")


def rules(*sides: str, eighths: int = 6, gap: int = 0) -> str:
    return "".join(f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{gap}" w:color="1B2229"/>' for side in sides)


def apply_styles(document: Document, paper: str) -> None:
    section = document.sections[0]
    section.page_width, section.page_height = map(Mm, PAPER_MILLIMETRES[paper])
    section.left_margin = section.right_margin = MARGIN
    section.top_margin = section.bottom_margin = TOP_MARGIN
    # The template's hundred table styles would slow every look-up of a style by name.
    for unused in document.styles.element.xpath("w:style[@w:type='table' and not(@w:default)]"):
        unused.getparent().remove(unused)
    for name, (size, bold, before, after, layout) in STYLES.items():
        if name not in document.styles:
            document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Normal"]
        style = document.styles[name]
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)  # the default template's theme fonts would win over ours
        if name == "Headline":
            style.element.get_or_add_pPr().append(element("w:pBdr", rules("top", gap=7)))
        style.font.name = "Courier New" if name == "Listing" else "Times New Roman"
        style.font.size, style.font.bold = Pt(size), bold or None
        for key, value in {"space_before": Pt(before), "space_after": Pt(after), **layout}.items():
            setattr(style.paragraph_format, key, value)
    table = document.styles.add_style(TABLE_STYLE, WD_STYLE_TYPE.TABLE)
    table.base_style = document.styles["Normal Table"]
    table.element.append(element("w:tblPr", f"<w:tblBorders>{rules('top', 'bottom')}</w:tblBorders>"))
    header = f"<w:rPr><w:b/></w:rPr><w:tcPr><w:tcBorders>{rules('bottom', eighths=4)}</w:tcBorders></w:tcPr>"
    table.element.append(element("w:tblStylePr", header, 'w:type="firstRow"'))
    # Without this Word opens the file in compatibility mode.
    for setting in document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']/@w:val"):
        setting.getparent().set(setting.attrname, "15")


def office_math(node: Node) -> str:
    parts = [office_math(part) for part in node.parts]
    if node.kind == "row":
        return "".join(parts)
    if node.kind == "fence":
        brackets = f'<m:begChr m:val="{escape(node.text[0])}"/><m:endChr m:val="{escape(node.text[1])}"/>'
        return f"<m:d><m:dPr>{brackets}</m:dPr><m:e>{parts[0]}</m:e></m:d>"
    if node.kind in _STRUCTURES:
        tag, properties, slots = _STRUCTURES[node.kind]
        filled = "".join(f"<m:{slot}>{part}</m:{slot}>" for slot, part in zip(slots, parts, strict=True))
        return f"<m:{tag}>{properties}{filled}</m:{tag}>"
    is_name = node.kind == "space" or (node.kind == "upright" and node.text.isalpha())
    text = "\u2003" if node.kind == "space" else escape(node.text)
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    upright = "<m:rPr><m:nor/></m:rPr>" if is_name else ""
    return f'<m:r>{upright}{font}<m:t xml:space="preserve">{text}</m:t></m:r>'
