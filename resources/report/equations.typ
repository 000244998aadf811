// Each equation on a page of its own size.
#import "formula.typ": formula
#set page(width: auto, height: auto, margin: 5pt, fill: none)
#set text(13pt, fill: rgb("#1b2229"))
#json(bytes(sys.inputs.content)).map(tree => math.equation(block: true, formula(tree))).join(pagebreak())
