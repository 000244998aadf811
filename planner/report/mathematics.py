"""One reading of a formula's LaTeX, as MathML for the web page and as a small tree for the other writers."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element, fromstring

from latex2mathml.converter import convert

_TOKENS = {"mi": "letter", "mn": "upright", "mtext": "upright", "mo": "sign"}
_STRUCTURES = {"mfrac": "fraction", "msqrt": "root", "msup": "power", "msub": "index", "msubsup": "both"}


@dataclass(frozen=True)
class Node:
    """A token with `text`, or a structure with `parts`. A fence's text is its two brackets."""

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()


def mathml(latex: str) -> str:
    return convert(latex, display="block")


def formula_tree(latex: str) -> Node:
    return _node(fromstring(mathml(latex)))


def _node(element: Element) -> Node:
    tag, text = element.tag.rpartition("}")[2], element.text or ""
    if tag in _TOKENS:
        is_word = text.isalpha() and (len(text) > 1 or element.get("mathvariant") == "normal")
        kind = "upright" if is_word else "letter" if text.isalpha() else "sign" if tag == "mi" else _TOKENS[tag]
        return Node(kind, text)
    if tag == "mspace":
        return Node("space")
    parts = tuple(map(_node, element))
    if tag in _STRUCTURES:
        return Node(_STRUCTURES[tag], parts=(Node("row", parts=parts),) if tag == "msqrt" else parts)
    if tag not in ("math", "mrow"):
        raise NotImplementedError(f"The report cannot typeset <{tag}>.")
    if len(parts) > 1 and element[0].get("fence") == element[-1].get("fence") == "true":
        return Node("fence", parts[0].text + parts[-1].text, (Node("row", parts=parts[1:-1]),))
    return Node("row", parts=parts)
