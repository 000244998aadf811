"""A formula as an equation that Word can edit (Office Math Markup)."""

from html import escape

from planner.report.mathematics import Node

_STRUCTURES = {  # the element, its properties, and the slots for the node's parts
    "fraction": ("f", "", ("num", "den")),
    "root": ("rad", '<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>', ("e",)),
    "power": ("sSup", "", ("e", "sup")),
    "index": ("sSub", "", ("e", "sub")),
    "both": ("sSubSup", "", ("e", "sub", "sup")),
}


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
