// The report: a pandoc template for Typst.
#import "common.typ": *
#show: shared-style

#let margin = 25mm
#set page(paper: "a4", margin: margin)
#set text(size: 11pt)
#set par(justify: true, leading: 0.62em, spacing: 1.1em)
#set text(size: 10.5pt) if is-chinese
#set par(leading: 0.8em, spacing: 0.9em, first-line-indent: (amount: 2em, all: true)) if is-chinese
#show selector.or(list, enum, heading, quote): set par(first-line-indent: 0em)
#set list(indent: if is-chinese { 2em } else { 0.8em })
#set enum(indent: if is-chinese { 2em } else { 0.8em })

#show heading: set text(accent, hyphenate: false)
#show heading: set par(justify: false)
#show heading.where(level: 1): set text(16pt)
#show heading.where(level: 1): set block(above: 1.9em, below: 0.9em)
// A section does not start at the very foot of a page.
#show heading.where(level: 1, outlined: true): it => {
  block(height: 38mm, breakable: false, above: 1.9em, below: 0pt)
  v(-38mm)
  block(above: 0pt, sticky: true, it)
}
#show heading.where(level: 2): set text(12.5pt)
#show heading.where(level: 2): set block(above: 1.5em, below: 0.8em)

#show table: set text(9.5pt)
#show raw.where(block: true): set text(7.2pt)
#show raw.where(block: true): set par(justify: false)
#show raw.where(block: true): it => block(
  width: 100%, spacing: 1.5em, inset: 6pt, fill: luma(247), it,
  breakable: it.lines.len() + it.text.len() / 100 > 20,
)
// A very long word may break anywhere, or it would leave the page.
#show regex("[!-~\u{a0}-\u{2e7f}]{70,}"): word => word.text.clusters().join(sym.zws)
#show quote.where(block: true): set block(spacing: 1em)

// An exhibit stays where the notebook put it, unless pdf.py lists it as a float. The notes
// tell pdf.py where it starts, where it belongs, and how much room the text before it left on its page.
#let floats = json("floats.json")
#let position(role, number, chapter: none) = context {
  let room = (page.height - margin - here().position().y) / (page.height - 2 * margin)
  [#metadata((role: role, number: number, chapter: chapter, page: here().page(), room: room))<exhibit>]
}
#let before-exhibit(number) = if number not in floats {
  block(height: 0pt, below: 0pt, position("before", number))
}
#let exhibit(number, chapter, body) = {
  let noted = block(width: 100%, above: 0.3em, below: 1.4em, place(position("start", number, chapter: chapter)) + body)
  if number in floats {
    place(position("anchor", number))
    place(top, float: true, clearance: 1.6em, noted)
  } else { noted }
}

// A displayed formula stays on the page of the words that lead up to it.
#let lead-in = block.with(sticky: true, width: 100%)

#let title = align(center, {
  set par(justify: false, first-line-indent: 0em, spacing: 1.1em)
  text(accent, 1.1em, tracking: 0.12em, smallcaps(cover.kind))
  v(0.7em)
  par(leading: 1em, text(accent, 25pt, hyphenate: false, strong(cover.title)))
  v(0.5em)
  line(length: 25%, stroke: 0.6pt + accent)
  v(0.3em)
  byline()
})

#let abstract = pad(x: 10mm)[
  #set text(10pt)

$abstract$
]

#let checks = [
$checks$
]

#let contents(width) = {
  set text(10pt)
  set par(justify: false, first-line-indent: 0em, leading: 0.6em)
  show outline.entry: it => {
    let is-main = it.level == 1
    let indent = if is-main { 0em } else { 1.2em }
    show <section-number>: box.with(width: if is-main { 0.9em } else { 1.8em })
    show link: inner => if inner.dest == it.element.location() { inner } else { inner.body }
    let dots = box(width: 1fr, if not is-main { repeat(text(luma(130))[.], gap: 0.35em) })
    let words = par(hanging-indent: if is-main { 1.5em } else { 2.4em }, it.body() + dots)
    let entry = grid(columns: (1fr, 1.5em), align: (left, right + bottom), words, it.page())
    block(above: if is-main { 1.1em } else { 0.6em }, below: 0.6em, inset: (left: indent),
      link(it.element.location(), if is-main { strong(entry) } else { entry }))
  }
  let entries = outline(title: none, depth: 2)
  let length = measure(entries, width: width / 2 - 4mm).height
  front-title(cover.contents)
  if length < 40mm { entries } else {
    block(height: if length < 400mm { length / 2 + 2.5em } else { auto }, columns(2, gutter: 8mm, entries))
  }
}

#set page(
  footer: context if here().page() > 1 { align(center, text(9.5pt, counter(page).display())) },
  header: context if here().page() > 1 {
    let sections = query(heading.where(level: 1, outlined: true))
    let begun = sections.filter(section => section.location().page() <= here().page())
    set text(9pt, luma(90))
    set par(first-line-indent: 0em)
    cover.title + h(1fr) + if begun.len() > 0 { begun.last().body }
  },
)

// A short report has all this on one page. A long one gives its contents a page of their own.
#context {
  let is-long = $if(long)$true$else$false$endif$
  v(1em); v(1fr); title; v(1em); v(0.6fr); abstract; v(1em)
  if is-long { v(1fr); checks; pagebreak() } else { checks }
  contents(page.width - 2 * margin)
  if not is-long { v(1fr) }
  pagebreak(weak: true)
}

$body$

$if(record)$
#block(width: 100%, above: 1.5em, stroke: (top: 0.4pt + gray), inset: (top: 0.8em), breakable: false)[
  #set text(9pt)
  #set par(justify: false, first-line-indent: 0em)

$record$
]
$endif$
