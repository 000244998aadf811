"""One reading of a formula's LaTeX, as MathML and as a small tree for the writers."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert

_TOKENS = {"mi": "letter", "mn": "upright", "mtext": "upright", "mo": "sign"}
_BRACKETS = {"(": ")", "[": "]", "|": "|"}
_STRUCTURES = {"mfrac": "fraction", "msqrt": "root", "msup": "power", "msub": "index", "msubsup": "both"}


@dataclass(frozen=True)
class Node:
    """A token with `text`, or a structure with `parts`. A fence's text is its two brackets."""

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()


def mathml(latex: str) -> str:
    return convert(latex.replace(r"\mathrm", r"\text"), display="block")  # it would set a lone letter in italics


def formula_tree(latex: str) -> Node:
    return _node(fromstring(mathml(latex)))


def _node(element: Element) -> Node:
    tag, text = element.tag.rpartition("}")[2], element.text or ""
    if tag in _TOKENS:
        if tag != "mi":
            return Node(_TOKENS[tag], text)
        return Node("sign" if not text.isalpha() else "letter" if len(text) == 1 else "upright", text)
    if tag == "mspace":
        return Node("space")
    parts = tuple(map(_node, element))
    if tag in _STRUCTURES:
        return Node(_STRUCTURES[tag], parts=(Node("row", parts=parts),) if tag == "msqrt" else parts)
    if tag not in ("math", "mrow"):
        raise NotImplementedError(f"The report cannot typeset <{tag}>.")
    return Node("row", parts=_fenced(parts))


def _fenced(parts: tuple[Node, ...]) -> tuple[Node, ...]:
    """Pairs up the brackets. LaTeX hangs a power on the closing one alone, which word processors cannot read."""
    rows: list[list[Node]] = [[]]
    opened: list[str] = []
    for part in parts:
        base = part.parts[0] if part.kind == "power" else part
        if opened and base == Node("sign", _BRACKETS[opened[-1]]):
            fence = Node("fence", opened.pop() + base.text, (Node("row", parts=tuple(rows.pop())),))
            rows[-1].append(fence if base is part else Node("power", parts=(fence, part.parts[1])))
        elif part.kind == "sign" and part.text in _BRACKETS:
            opened.append(part.text)
            rows.append([])
        else:
            rows[-1].append(part)
    (whole,) = rows  # every bracket is closed
    return tuple(whole)
