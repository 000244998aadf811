// The report's pages. All text arrives as JSON strings, which Typst never reads as markup.
#import "formula.typ": formula
#import "plot.typ": plot, prose
#let report = json(bytes(sys.inputs.content))
#let margin = (x: 24mm, y: 20mm)
#let accent = rgb("#0a5c94")
#let muted = luma(90)
#let severities = (problem: rgb("#b3261e"), caution: rgb("#8a5a00"), good: rgb("#1b6e3c"), note: muted)

#set document(title: report.title, author: if report.author == "" { () } else { report.author })
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", hyphenate: false)
#set par(justify: true, leading: 0.58em, spacing: 1em)
#set page(
  width: report.paper.at(0) * 1mm,
  height: report.paper.at(1) * 1mm,
  margin: margin,
  header: context if here().page() > 1 {
    let signs = report.title.clusters()
    text(8.5pt, muted, emph(prose(if signs.len() > 80 { signs.slice(0, 80).join() + "…" } else { report.title })))
  },
  footer: context align(center, text(9pt, muted, counter(page).display())),
)
#show title: set text(18pt)
#show heading: set text(12pt)
#show heading: set block(above: 1.4em, below: 0.75em)
#show link: set text(accent)
#show raw: set text(7.2pt) // fits the 100 columns of planner/report/listing.py
#set list(indent: 2pt, spacing: 0.8em)
#set figure(numbering: none, gap: 0.7em)
#show figure: set block(spacing: 1.3em)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: caption => block(sticky: caption.kind == table, align(left, text(9pt, caption.body)))

#let captioned(name, item) = [#strong[#name #item.number.] #prose(item.caption)]

#let journal-table(item) = {
  set text(9pt, number-width: "tabular")
  set par(justify: false, leading: 0.45em)
  set table.cell(breakable: false)
  table(
    columns: item.columns.len(),
    align: (x, y) => if item.is_text.at(x) { left } else { right } + if y == 0 { bottom } else { top },
    stroke: none,
    inset: (x: 6pt, y: 3.5pt),
    table.hline(stroke: 0.8pt),
    table.header(..item.columns.map(name => strong(prose(name))), table.hline(stroke: 0.4pt)),
    ..item.rows.flatten().map(prose),
    table.hline(stroke: 0.8pt),
  )
}

#let labelled(rows) = {
  set par(justify: false)
  grid(columns: (auto, 1fr), column-gutter: 10pt, row-gutter: 0.75em, ..rows.flatten())
}

#let is-long(item) = item != none and item.kind == "listing" and item.text.split("\n").len() > 60

#let shown(item, next) = if item.kind == "heading" {
  if item.starts_page { pagebreak(weak: true) }
  heading(item.text)
} else if item.kind == "paragraph" {
  let leads-in = next != none and next.kind in ("equation", "listing", "numberedtable", "picture") and item.text.len() < 300
  block(sticky: leads-in, width: 100%, par(prose(item.text)))
} else if item.kind == "bullets" {
  list(..item.items.map(prose))
} else if item.kind == "findings" {
  labelled(item.items.map(found => (text(severities.at(found.severity), strong(found.label)), prose(found.text))))
} else if item.kind == "attachment" {
  pdf.attach(item.name, bytes(item.text), mime-type: item.media_type, description: "The study file")
  par[The study is attached to this PDF as “#item.name”. #item.use]
} else if item.kind == "reference" {
  par(hanging-indent: 1.5em, justify: false, text(9.5pt)[#item.text #if item.url != "" { box(link(item.url)) }])
} else if item.kind == "equation" {
  block(sticky: true, width: 100%, math.equation(block: true, numbering: "(1)", alt: item.latex, formula(item.tree)))
  par(for (place, words) in item.legend.enumerate() { if calc.odd(place) { emph(words) } else { words } })
} else if item.kind == "picture" {
  figure(box(plot(item.figure)), kind: image, alt: item.caption, caption: captioned("Figure", item))
} else if item.kind == "numberedtable" {
  show figure: set block(breakable: not item.is_short)
  figure(journal-table(item), kind: table, caption: captioned("Table", item))
} else if item.kind == "listing" {
  set par(justify: false, leading: 0.5em)
  block(width: 100%, fill: luma(246), inset: 6pt, breakable: is-long(item), raw(item.text, block: true))
} else {
  panic("No layout for " + item.kind)
}

#let flow(items) = for (place, item) in items.enumerate() { shown(item, items.at(place + 1, default: none)) }
#let appendices = report.blocks.position(item => item.kind == "heading" and item.starts_page)
#let (first, rest) = if appendices == none { (report.blocks, ()) } else {
  (report.blocks.slice(0, appendices), report.blocks.slice(appendices))
}

#let page-one = {
  align(center, {
    set par(justify: false)
    title(prose(report.title))
    if report.author != "" { par(text(11.5pt, prose(report.author))) }
    par(text(9.5pt, muted, report.imprint))
  })
  block(width: 100%, above: 1.3em, inset: (x: 10pt, y: 11pt), fill: rgb("#f1f6fa"), stroke: (y: 0.7pt + accent), {
    set par(justify: false)
    par(text(15pt, accent, strong(report.headline)))
    labelled(report.facts.map(((label, fact)) => (text(muted, strong(label)), prose(fact))))
  })
  flow(first)
}

// Page one is set a little smaller where that makes it fit. With long words of the author's, it runs on.
#context {
  let (width, height) = (page.width - 2 * margin.x, page.height - 2 * margin.y)
  let zoomed(zoom) = block(width: width / zoom, page-one)
  let zoom = report.zooms.find(zoom => measure(zoomed(zoom)).height * zoom < height)
  if zoom in (none, 1) { page-one } else { box(scale(zoom * 100%, reflow: true, zoomed(zoom))) }
}

#if rest != () and is-long(rest.last()) {
  // A page number amid the study file would be copied with it, so its section gets bare pages.
  flow(rest.slice(0, -3))
  page(header: none, footer: none, flow(rest.slice(-3)))
} else {
  flow(rest)
}
