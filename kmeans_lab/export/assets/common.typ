// What the report and the slides share. typst.lua calls these functions.

#let cover = json(bytes(sys.inputs.cover))
#let formulas = json("formulas.json")
#let is-chinese = cover.lang == "zh-CN"
#let accent = rgb("#143d66")
#let warning = rgb("#9a3b00")
#let rule = line(length: 100%, stroke: 0.4pt + gray)

// Typst brings its own Latin fonts. Chinese comes from whichever of these the system has.
#let song = ("Noto Serif CJK SC", "Source Han Serif SC", "Songti SC", "SimSun")
#let hei = ("Noto Sans CJK SC", "Source Han Sans SC", "PingFang SC", "Microsoft YaHei", "SimHei")
// In Chinese, quotation marks, dashes and ellipses come from the Chinese font.
#let latin = if is-chinese { (name: "Libertinus Serif", covers: regex("[^“”‘—…]")) } else { "Libertinus Serif" }
#let serif = (latin, ..song, ..hei, "Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono")
#let bold-serif = (latin, ..hei, ..serif) // SimSun has no bold

#let note = text.with(warning)
#let section-number(number) = [#number<section-number>#h(0.35em)]
#let front-title(title) = align(center, block(sticky: true, above: 2em, below: 1em, text(accent, 1.15em, strong(title))))

#let continued(body) = { set par(first-line-indent: 0em); body; parbreak() }

#let finding(body) = block(
  width: 100%, spacing: 1.3em, breakable: false, inset: (x: 0.8em, y: 0.7em),
  fill: accent.lighten(94%), stroke: (left: 1.5pt + accent),
  { set par(first-line-indent: 0em); body },
)

#let references(body) = {
  set par(first-line-indent: 0em, hanging-indent: 1.5em, justify: false, leading: 0.5em, spacing: 0.7em)
  set text(size: 0.92em)
  body
}

// `pixels` is its width in Jupyter, where 720 fill a line.
#let picture(file, pixels, alt) = box(image(file, width: pixels * 160mm / 720, alt: alt))

#let captioned-figure(body) = align(center, block(width: 100%, spacing: 1.4em, breakable: false, body))
#let captioned-table(body) = block(width: 100%, spacing: 1.4em, body)
#let caption(body, ..options) = align(center, block(inset: (x: 1.5em), breakable: false, ..options, {
  set text(0.864em)
  set par(first-line-indent: 0em)
  box(align(left, body))
}))
#let figure-caption = caption.with(above: 0.75em)
#let table-caption = caption.with(below: 0.75em, sticky: true)

// MathJax's drawing, over its letters in clear ink, so that a search finds them.
#let formula(number) = context {
  let (svg, tex, display, width, height, depth, ..rest) = formulas.at(number)
  let fonts = "font-family=\"" + (song + hei).join(", ") + ", serif\""
  let svg = svg.replace("currentColor", text.fill.to-hex()).replace("font-family=\"serif\"", fonts)
  let drawn(unit) = {
    let size = unit * calc.min(1, width / (rest.text.len() + 1))
    place(horizon, box(width: 9 * width * unit, align(left, text(size, fill: rgb(0, 0, 0, 0), rest.text))))
    place(image(bytes(svg), format: "svg", width: width * unit, height: height * unit, alt: tex))
  }
  let unit = 0.96em.to-absolute()
  if display {
    block(width: 100%, spacing: 1em, breakable: false, layout(room => {
      let unit = calc.min(unit, room.width / width)
      align(center, block(width: width * unit, height: height * unit, align(left, drawn(unit))))
    }))
  } else {
    // It may reach into the gap between two lines, as the letters do.
    let unit = calc.min(unit, 150mm / width)
    let (above, below) = (calc.max(height - depth - 0.3, 0), calc.max(depth - 0.35, 0))
    let whole = box(width: width * unit, height: height * unit, drawn(unit))
    box(width: width * unit, height: (above + below) * unit, baseline: below * unit,
      place(top + left, dy: (above - height + depth) * unit, whole))
  }
}

// A table between two rules. Only a long one may break, and one too wide for the page shrinks.
#let fitted(grid) = layout(room => {
  let one-word-a-line = { show regex("\s+"): linebreak(); grid }
  let least = if grid.columns.first() == auto { measure(one-word-a-line).width } else { 0pt }
  set text(size: 0.98em * (room.width / least)) if least > room.width
  let is-long = measure(grid, width: room.width).height > 0.45 * room.height
  align(center, block(stroke: (y: 0.8pt), inset: (y: 1.5pt), breakable: is-long, grid))
})

#let shared-style(body) = {
  set document(title: cover.title, author: if cover.author == "" { () } else { cover.author })
  // One height for a line, whichever fonts it has.
  set text(top-edge: if is-chinese { 0.73em } else { 0.66em })
  set text(font: serif, lang: cover.lang.slice(0, 2), region: cover.lang.slice(3))
  show strong: set text(font: bold-serif)
  show heading: set text(font: bold-serif)
  show raw: set text(font: ("DejaVu Sans Mono", ..hei, ..song))
  show "k-means++": box
  show link: it => if type(it.dest) == str { text(accent, it) } else { it }
  set table(stroke: none, inset: (x: 0.55em, y: 0.36em))
  set table.hline(stroke: 0.4pt)
  show table: set par(justify: false, leading: 0.45em, first-line-indent: 0em)
  show table: set text(hyphenate: false, number-width: "tabular")
  show table.cell.where(y: 0): set text(weight: "semibold", font: bold-serif)
  show table.cell.where(y: 0): set align(bottom)
  show table: fitted
  show figure: set block(breakable: true) // An older pandoc puts every table in one.
  json(bytes(sys.inputs.missing)).fold(body, (body, symbol) => {
    show symbol: note("[U+" + upper(str(symbol.to-unicode(), base: 16)) + "]")
    body
  })
}

#let byline() = {
  set par(first-line-indent: 0em)
  if cover.author != "" { par(text(1.35em, cover.author)) }
  par((..cover.details, cover.date).join(linebreak()))
  if cover.notice != "" { par(note(cover.notice)) }
}
