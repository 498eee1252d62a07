"""slides.pptx: each part as a shape of its own, where Typst put it in slides.pdf."""

import json
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Any

import typst
from lxml import etree
from lxml.html import HtmlElement
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, PP_ALIGN
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls, qn
from pptx.util import Pt

from kmeans_lab.export.reading.markup import element
from kmeans_lab.export.writing.equations import equation
from kmeans_lab.export.writing.slides.deck import Slide
from kmeans_lab.export.writing.slides.runs import runs

ACCENT, GREY = RGBColor(0x14, 0x3D, 0x66), RGBColor(100, 100, 100)
SERIF, MONOSPACE, CHINESE = "Times New Roman", "Courier New", "SimSun"
COVER, WITH_WORDS, HEADLINE_ONLY = 0, 1, 5  # python-pptx's layouts
LINE, GAP = 1.3, 0.5  # in em, as in slides.typ
LINE_EMS = 46  # across the page on which a table's shares are counted
MATH = "http://schemas.openxmlformats.org/officeDocument/2006/math"
ALTERNATIVES = (
    '<mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006">'
    '<mc:Choice xmlns:a14="{a14}" Requires="a14"/><mc:Fallback/></mc:AlternateContent>'
)
PAGE_NUMBER = (
    '<a:fld {} id="{{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}}" type="slidenum">'
    '<a:rPr sz="1300"/><a:t>{}</a:t></a:fld>'
)
A14 = "http://schemas.microsoft.com/office/drawing/2010/main"


def write(
    cover: dict[str, Any], slides: list[Slide], layouts: list[dict[str, Any]], file: Path
) -> None:
    deck = _Deck(cover, file.parent)
    for slide, layout in zip(slides, layouts, strict=True):
        deck.add(slide, layout)
    deck.presentation.save(str(file))


def _move(shape: Any, *box: float) -> Any:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)
    return shape


def _grey(shape: Any) -> None:
    for paragraph in shape.text_frame.paragraphs:
        for run in paragraph.runs:
            run.font.color.rgb = GREY


class _Deck:
    def __init__(self, cover: dict[str, Any], build: Path) -> None:
        self.build, self.language = build, cover["lang"]
        self.formulas = json.loads((build / "formulas.json").read_bytes())
        self.presentation: Any = Presentation()
        self._restyle()
        facts = self.presentation.core_properties
        facts.title, facts.author = cover["title"][:255], cover["author"][:255]
        facts.last_modified_by = facts.comments = ""
        title, byline = self._page(COVER).placeholders
        lines = filter(None, [cover["author"], *cover["details"], cover["date"], cover["notice"]])
        self._fill(_move(title, 48, 100, 864, 150), [element("p", cover["title"])], 46)
        self._fill(_move(byline, 48, 280, 864, 220), [element("p", line) for line in lines], 22)
        title.text_frame.paragraphs[0].alignment = PP_ALIGN.CENTER
        _grey(byline)

    def _restyle(self) -> None:
        """Set the look in the master, so that a slide which a teacher adds has it too."""
        self.presentation.slide_width, self.presentation.slide_height = Pt(960), Pt(540)
        master = self.presentation.slide_master
        for page in (master, *master.slide_layouts):  # They come as 4:3.
            for shape in page.placeholders:
                if shape.element.xfrm is not None:
                    shape.left, shape.width = shape.left * 4 // 3, shape.width * 4 // 3
        _move(master.placeholders[0], 48, 22, 864, 74)
        _move(master.placeholders[1], 48, 108, 864, 392)
        (title,) = master.element.xpath(".//p:titleStyle/a:lvl1pPr")
        title.set("algn", "l")
        title.find(qn("a:defRPr")).attrib.update({"b": "1", "sz": "3200"})
        colour = parse_xml(f'<a:srgbClr {nsdecls("a")} val="{ACCENT}"/>')
        title.find(f".//{qn('a:solidFill')}")[:] = [colour]
        theme = next(r.target_part for r in master.part.rels.values() if "theme" in r.reltype)
        tree = parse_xml(theme.blob)
        for fonts in tree.find(f".//{qn('a:fontScheme')}"):
            fonts.find(qn("a:latin")).set("typeface", SERIF)
            fonts.find(qn("a:ea")).set("typeface", CHINESE)
        tree.find(f".//{qn('a:accent1')}")[0].set("val", str(ACCENT))
        theme._blob = etree.tostring(tree, encoding="UTF-8", standalone=True)

    def _page(self, layout: int) -> Any:
        return self.presentation.slides.add_slide(self.presentation.slide_layouts[layout])

    def add(self, slide: Slide, layout: dict[str, Any]) -> None:
        has_words = any("words" in part.classes for part in slide.parts)
        page = self._page(WITH_WORDS if has_words else HEADLINE_ONLY)
        title, *free = page.placeholders
        self._fill(title, [slide.headline], layout["headline"])
        for part, (*box, size) in zip(slide.parts, layout["boxes"], strict=True):
            kind = part.get("class")
            if kind == "picture":
                self._picture(page, part[0], box)
            elif kind == "grid":
                self._table(page, part[0], box, size)
            else:
                shape = free.pop() if kind == "words" and free else self._box(page)
                self._fill(_move(shape, *box), list(part), size, kind in ("legend", "equation"))
                shape.text_frame.word_wrap = kind != "listing"
                if kind == "equation":
                    self._equation(shape, part, size)
        footer = _move(self._box(page), 48, 510, 864, 20)
        self._fill(footer, [element("p", slide.section)], 13)
        _grey(footer)
        number = _move(self._box(page), 852, 510, 60, 20).text_frame.paragraphs[0]
        number.alignment = PP_ALIGN.RIGHT
        number._p.append(parse_xml(PAGE_NUMBER.format(nsdecls("a"), len(self.presentation.slides))))
        if slide.notes:
            self._fill(page.notes_slide.notes_placeholder, slide.notes, 12)

    def _box(self, page: Any) -> Any:
        return page.shapes.add_textbox(0, 0, 0, 0)

    def _fill(
        self, shape: Any, blocks: list[HtmlElement], size: float, centred: bool = False
    ) -> None:
        frame = shape.text_frame
        frame.margin_left = frame.margin_right = frame.margin_top = frame.margin_bottom = 0
        frame.word_wrap = True
        lines = [line for node in blocks for line in _paragraphs(node)]
        for count, (node, depth, bullet) in enumerate(lines):
            paragraph = frame.add_paragraph() if count else frame.paragraphs[0]
            paragraph.line_spacing = Pt(LINE * size)
            paragraph.space_before = Pt(GAP * size if count and node.tag != "code" else 0)
            paragraph.alignment = PP_ALIGN.CENTER if centred else None
            indent = {"marL": Pt(1.2 * size * depth), "indent": -Pt(1.2 * size * bool(depth))}
            paragraph._pPr.attrib.update({name: str(int(emu)) for name, emu in indent.items()})
            paragraph._pPr.append(parse_xml(f"<a:{bullet} {nsdecls('a')}/>"))
            for words, styles in runs(node, self.formulas):
                if words == "\v":
                    paragraph.add_line_break()
                elif words:
                    scale = 0.8 if "code" in styles and node.tag != "code" else 1
                    self._run(paragraph.add_run(), words, styles, scale * size)

    def _run(self, run: Any, words: str, styles: frozenset[str], size: float) -> None:
        run.text, font = words, run.font
        font.size, font.name = Pt(size), MONOSPACE if "code" in styles else None
        font.bold = bool(styles & {"strong", "th"}) or None
        font.italic, font.underline = "em" in styles or None, "u" in styles or None
        settings = {"sub": ("baseline", "-25000"), "sup": ("baseline", "30000")}
        settings["del"] = "strike", "sngStrike"
        font._rPr.attrib.update(dict(settings[style] for style in styles & settings.keys()))
        font._rPr.set("lang", self.language)

    def _equation(self, shape: Any, part: HtmlElement, size: float) -> None:
        """A real equation. The text that the shape holds stays for programs that have none."""
        if (number := part[0][0].get("data-formula")) is None:
            return
        formula = self.formulas[int(number)]
        spaces = f'xmlns:a14="{A14}" xmlns:m="{MATH}" xmlns:w="word"'
        whole = etree.fromstring(f"<a14:m {spaces}>{equation(formula['mathml'])}</a14:m>")
        etree.strip_elements(whole, "{word}*")
        etree.cleanup_namespaces(whole)
        alternatives = etree.fromstring(ALTERNATIVES.format(a14=A14))
        shape.element.addprevious(alternatives)
        alternatives[1].append(deepcopy(shape.element))
        # LibreOffice stretches an equation to fill its box.
        width = min(formula["width"] * size, shape.width.pt)
        _move(shape, 480 - width / 2, shape.top.pt, width, shape.height.pt)
        frame = shape.text_frame
        frame.word_wrap, frame.vertical_anchor = False, MSO_ANCHOR.MIDDLE
        paragraph = frame.paragraphs[0].clear()
        paragraph.line_spacing = None
        for text in whole.iter(f"{{{MATH}}}t"):
            text.addprevious(parse_xml(f'<a:rPr {nsdecls("a")} sz="{size * 100:.0f}"/>'))
        paragraph._p.append(whole)
        alternatives[0].append(shape.element)

    def _picture(self, page: Any, image: HtmlElement, box: list[float]) -> None:
        file = self.build / image.get("src")
        if file.suffix == ".svg":  # python-pptx takes only pixels
            source = file.with_suffix(".slide.typ")
            sheet = "#set page(width: auto, height: auto, margin: 0pt)"
            source.write_text(f'{sheet}\n#image("{file.name}", width: 800pt)', encoding="utf-8")
            file = source.with_suffix(".png")
            typst.compile(source, file, format="png")
        picture = page.shapes.add_picture(str(file), *map(Pt, box))
        picture.element.nvPicPr.cNvPr.set("descr", image.get("alt", ""))

    def _table(self, page: Any, table: HtmlElement, box: list[float], size: float) -> None:
        rows = [row.xpath("td | th") for row in table.iter("tr")]
        shares = [float(share) for share in table.get("data-shares", "1").split()]
        left, top, width, height = box
        ems = 1.1 * LINE_EMS * sum(shares)  # with room for another program's fonts
        size = size if table.get("data-wraps") else min(size, width / ems)
        width = min(width, size * ems)
        frame = Pt(480 - width / 2), Pt(top), Pt(width), Pt(height)
        grid = page.shapes.add_table(len(rows), len(shares), *frame).table
        for column, share in zip(grid.columns, shares, strict=True):
            column.width = Pt(width * share / sum(shares))
        for row, cells in zip(grid.rows, rows, strict=True):
            row.height = Pt(min(height / len(rows), 1.8 * size))
            for place, cell in zip(row.cells, cells, strict=False):
                self._fill(place, [cell], size)
                place.margin_top = place.margin_bottom = 0
                place.vertical_anchor = MSO_ANCHOR.MIDDLE
                if cell.get("align") == "right":
                    place.text_frame.paragraphs[0].alignment = PP_ALIGN.RIGHT


def _paragraphs(node: HtmlElement, depth: int = 0) -> Iterator[tuple[HtmlElement, int, str]]:
    """Each paragraph, with its depth in lists and its bullet, as DrawingML."""
    if node.tag == "pre":
        for line in node.text_content().split("\n"):
            yield element("code", line or " "), depth, "buNone"
    elif node.tag in ("ul", "ol"):
        numbers = f'buAutoNum type="arabicPeriod" startAt="{max(int(node.get("start", 1)), 1)}"'
        for item in node:
            yield item, depth + 1, numbers if node.tag == "ol" else 'buChar char="•"'
            for inner in item.xpath("ul | ol"):
                yield from _paragraphs(inner, depth + 1)
    else:
        yield node, depth, "buNone"
