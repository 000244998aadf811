// Draws one figure from the shapes that planner/report/shapes.py gives.
#let full-width = 14cm
#let ink = rgb("#1b2229")
#let hairline = 0.5pt + ink
#let dashes = (solid: none, dashed: (4pt, 2.2pt), dotted: (1pt, 1.6pt))
#let viridis = gradient.linear(..color.map.viridis, angle: -90deg, space: rgb)

// Text that may break anywhere in a word too long for its line.
#let prose(words) = {
  show regex("\S{36,}"): word => word.text.clusters().map(box).join()
  words
}

#let pen(mark) = (paint: rgb(mark.colour), thickness: 1.1pt, dash: dashes.at(mark.stroke), join: "round")
#let wash(mark) = rgb(mark.colour).transparentize(if mark.kind == "band" { 80% } else { 35% })

#let legend(marks) = for mark in marks.filter(mark => mark.label != "") {
  let key = if mark.kind == "line" {
    line(length: 16pt, stroke: pen(mark))
  } else if mark.kind == "points" {
    circle(radius: 2pt, fill: rgb(mark.colour))
  } else {
    rect(width: 16pt, height: 6pt, fill: wash(mark))
  }
  box(inset: (x: 5pt), box(width: 16pt, height: 5.5pt, align(center + horizon, key)) + h(3pt) + prose(mark.label))
}

#let canvas(figure, width, height) = {
  let at((x, y)) = (x * width, (1 - y) * height)
  let trace(paths, ..style) = place(curve(
    ..style,
    ..for path in paths { (curve.move(at(path.first())),) + path.slice(1).map(point => curve.line(at(point))) },
  ))
  if figure.heat == none {
    let across = figure.y.ticks.map(tick => ((0, tick.at), (1, tick.at)))
    let up = figure.x.ticks.map(tick => ((tick.at, 0), (tick.at, 1)))
    trace(if figure.y.named { up } else { across }, stroke: 0.3pt + luma(225))
  } else {
    for shade in figure.heat.shades {
      let colour = viridis.sample(shade.level * 100%)
      trace(shade.paths, fill: colour, stroke: 0.4pt + colour) // the stroke closes the seams between cells
    }
  }
  for mark in figure.marks.filter(mark => mark.kind in ("band", "boxes")) {
    trace(mark.paths, fill: wash(mark), stroke: none)
  }
  for mark in figure.marks.filter(mark => mark.kind == "line") { trace(mark.paths, stroke: pen(mark)) }
  for rule in figure.rules {
    let ends = if rule.vertical { ((rule.at, 0), (rule.at, 1)) } else { ((0, rule.at), (1, rule.at)) }
    trace((ends,), stroke: (paint: rgb(rule.colour), thickness: 0.6pt, dash: dashes.dashed))
  }
  for mark in figure.marks.filter(mark => mark.kind == "points") {
    let radius = if mark.points.len() < 30 { 2.4pt } else { 1.1pt }
    let dot = circle(radius: radius, fill: rgb(mark.colour))
    for (x, y) in mark.points.map(at) { place(dx: x - radius, dy: y - radius, dot) }
  }
  let tag(words) = box(fill: white.transparentize(20%), outset: 1.2pt, words)
  let labelled = figure.rules.filter(rule => rule.label != "")
  for (row, rule) in labelled.filter(rule => rule.vertical).enumerate() {
    let label = tag(text(rgb(rule.colour), rule.label))
    let (x, room) = (rule.at * width, measure(label).width + 3pt)
    let (edge, inwards) = if rule.low { (bottom, -1) } else { (top, 1) }
    place(edge, dx: if x + room < width { x + 3pt } else { x - room }, dy: inwards * (3pt + row * 10pt), label)
  }
  for rule in labelled.filter(rule => not rule.vertical) {
    let lift = if rule.at > 0.85 { 3pt } else { -9pt }
    place(right, dx: -3pt, dy: (1 - rule.at) * height + lift, tag(text(rgb(rule.colour), rule.label)))
  }
  if figure.note != "" { place(center + horizon, box(width: 75%, align(center, tag(figure.note)))) }
}

#let widest(axis) = calc.max(0pt, ..axis.ticks.map(tick => measure(tick.label).width)) + 0.1pt
#let upright(label, height) = rotate(-90deg, reflow: true, box(width: height, align(center, prose(label))))

// The ticks of an upright axis, whose line is on `side` of their labels.
#let tick-column(axis, side, width, height) = box(width: width + 5pt, height: height, for tick in axis.ticks {
  let y = (1 - tick.at) * height
  place(side, dy: y, line(length: 2.5pt, stroke: hairline))
  place(side.inv(), dy: y - 20pt, box(width: width, height: 40pt, align(side + horizon, prose(tick.label))))
})

#let tick-row(axis, width) = {
  let room = if axis.named { width / calc.max(axis.ticks.len(), 1) } else { 60pt }
  let labels = axis.ticks.map(tick => box(width: room, align(center, prose(tick.label))))
  let height = calc.max(0pt, ..labels.map(label => measure(label).height)) + 5pt
  box(width: width, height: height, for (tick, label) in axis.ticks.zip(labels) {
    place(dx: tick.at * width, line(angle: 90deg, length: 2.5pt, stroke: hairline))
    place(dx: tick.at * width - room / 2, dy: 5pt, label)
  })
}

#let colour-bar(scale, height) = stack(
  dir: ltr,
  h(10pt),
  rect(width: 8pt, height: height, fill: viridis),
  tick-column(scale, left, widest(scale), height),
  h(5pt),
  upright(scale.label, height),
)

#let plot(figure) = {
  set text(font: "Libertinus Serif", size: 9pt, fill: ink)
  set par(justify: false, leading: 0.4em)
  set align(left)
  context {
    let tick-width = calc.min(widest(figure.y), 0.4 * full-width)
    let tallest = calc.max(0pt, ..figure.y.ticks.map(tick => measure(prose(tick.label), width: tick-width).height))
    let usual = if figure.heat == none { 4.6cm } else { 7cm }
    let rows = figure.y.ticks.len() * (tallest + 9pt)
    let height = if figure.y.named and figure.heat == none { calc.min(calc.max(rows, 2cm), 19cm) } else { usual }
    let name = if figure.y.label != "" { (upright(figure.y.label, height), h(6pt)) } else { () }
    let before = stack(dir: ltr, ..name, tick-column(figure.y, right, tick-width, height))
    let after = if figure.heat == none { box(width: 14pt) } else { colour-bar(figure.heat.scale, height) }
    let (before-width, after-width) = (measure(before).width, measure(after).width)
    let width = full-width - before-width - after-width
    let banner(body) = if body != none { (grid.cell(colspan: 3, align: center, inset: (bottom: 6pt), body),) }
    let drawn = box(width: width, height: height, clip: true, canvas(figure, width, height))
    block(width: full-width, inset: (y: 3pt), breakable: false, grid(
      columns: (before-width, width, after-width),
      ..banner(if figure.title != "" { text(11pt, strong(prose(figure.title))) }),
      ..banner(legend(figure.marks)),
      before, grid.cell(stroke: (left: hairline, bottom: hairline), drawn), after,
      none, tick-row(figure.x, width), none,
      none, grid.cell(align: center, inset: (top: 6pt), prose(figure.x.label)), none,
    ))
  }
}
