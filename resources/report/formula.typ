// Sets the tree that planner/report/mathematics.py gives.
#let formula(node) = {
  let parts = node.parts.map(formula)
  let structures = (fraction: math.frac, root: math.sqrt, row: (..parts) => parts.pos().join())
  if node.kind in structures { return structures.at(node.kind)(..parts) }
  if node.kind == "power" { return math.attach(parts.at(0), tr: parts.at(1)) }
  if node.kind == "index" { return math.attach(parts.at(0), br: parts.at(1)) }
  if node.kind == "both" { return math.attach(parts.at(0), br: parts.at(1), tr: parts.at(2)) }
  if node.kind == "fence" { return math.lr([#symbol(node.text.first())#parts.at(0)#symbol(node.text.last())]) }
  if node.kind == "space" { return h(1em) }
  if node.kind == "upright" { return math.upright(node.text) }
  [#symbol(node.text)]
}
