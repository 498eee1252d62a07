// The lecture: a pandoc template for Typst. slides.pptx takes its sizes and places from here.
#import "common.typ": *
#show: shared-style

#let (left-edge, top-edge, width, height) = (48pt, 108pt, 864pt, 392pt)
#set page(width: 960pt, height: 540pt, margin: 0pt)
// Lines are 1.3 em apart whatever the font, so that PowerPoint can match them.
#set text(size: 24pt, top-edge: 0.95em, bottom-edge: -0.35em)
#set par(leading: 0pt, spacing: 0.5em)
#set list(spacing: 0.5em)
#set enum(spacing: 0.5em)
#show raw.where(block: true): set text(size: 1.25em) // Typst makes code 0.8 em
#show table: it => { set text(top-edge: 0.75em, bottom-edge: -0.1em); it }

#page(margin: 48pt, align(center + horizon)[
  #par(text(accent, 46pt, strong(cover.title)))
  #line(length: 20%, stroke: 1pt + accent)
  #byline()
])

// A part at this size of text. A picture takes the room that the others leave.
#let shown(part, size) = {
  let size = (legend: calc.min(size, 17pt), grid: calc.min(size, 22pt)).at(part.kind, default: size)
  let body = if part.kind == "listing" { box(part.body) } else { block(width: width, part.body) }
  if part.kind == "legend" { body = block(width: width, align(center, part.body)) }
  (size: size, body: text(size, body))
}

#let slide(section, headline, ..parts) = page(context {
  let parts = parts.pos()
  let pictures = parts.filter(part => part.kind == "picture").len()
  let needs(size) = parts.map(part => measure(shown(part, size).body))
  let gaps(size) = 0.6 * size * (parts.len() - 1)
  let spare(size) = height - gaps(size) - needs(size).map(need => need.height).sum(default: 0pt)
  let fits(size) = (spare(size) >= calc.min(pictures, 1) * 0.5 * height
    and needs(size).all(need => need.width <= width))
  let size = range(28, 4, step: -1).map(n => n * 1pt).find(fits)
  if size == none { size = 4pt }

  let title(size) = block(width: width, text(accent, size, strong(headline.body)))
  let title-size = range(32, 8, step: -1).map(n => n * 1pt).find(size => (
    measure(title(size)).height <= if size > 27pt { 1.5 * size } else { 74pt }))
  if title-size == none { title-size = 8pt }
  place(dx: left-edge, dy: 22pt, block(height: 74pt, align(horizon, title(title-size))))
  place(dx: left-edge, dy: 510pt, block(width: width,
    text(13pt, luma(100), box(section.body) + h(1fr) + counter(page).display())))

  let set-parts = parts.map(part => {
    if part.kind != "picture" { return shown(part, size) }
    let natural = measure(image(part.file, width: width))
    let factor = calc.min(1, calc.max(spare(size), 20pt) / pictures / natural.height)
    (size: size, body: image(part.file, width: factor * width))
  })
  let sizes = set-parts.map(part => measure(part.body))
  let unused = height - gaps(size) - sizes.map(need => need.height).sum(default: 0pt)
  let (y, boxes) = (top-edge + 0.3 * calc.max(unused, 0pt), ())
  for (part, need) in set-parts.zip(sizes) {
    let x = left-edge + (width - need.width) / 2
    place(dx: x, dy: y, part.body)
    boxes.push((x, y, need.width, need.height, part.size).map(length => length.pt()))
    y += need.height + 0.6 * size
  }
  [#metadata((size: size.pt(), headline: title-size.pt(), boxes: boxes))<slide>]
})

$body$
