"""The DOCX. Its whole look is set in Word's styles, so that added text matches."""

import json
import re
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from kmeans_lab.export.composing.document import Document
from kmeans_lab.export.writing import pandoc
from kmeans_lab.export.writing.equations import equation

CENTER, LEFT = WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.LEFT
RIGHT, JUSTIFY = WD_ALIGN_PARAGRAPH.RIGHT, WD_ALIGN_PARAGRAPH.JUSTIFY
INK, ACCENT, WARNING = map(RGBColor.from_string, ("000000", "143D66", "9A3B00"))
ROOMY_COLUMNS, SHORT_ROWS = 10, 25

# Name: size, space before and space after in points, alignment, and whether it is a heading.
STYLES = {
    "Normal": (11, 0, 6, LEFT, False),
    "Body Text": (11, 0, 7, LEFT, False),
    "Compact": (11, 1, 4, LEFT, False),
    "Continued": (11, 0, 7, LEFT, False),
    "Centred": (11, 0, 7, CENTER, False),
    "Flush Right": (11, 0, 7, RIGHT, False),
    "Title": (24, 12, 14, CENTER, True),
    "Author": (15, 0, 6, CENTER, False),
    "Date": (11, 0, 2, CENTER, False),
    "Abstract Title": (12, 16, 6, CENTER, True),
    "Abstract": (10, 0, 5, JUSTIFY, False),
    "TOC Heading": (12, 12, 4, CENTER, True),
    "toc 1": (10, 3, 0, LEFT, False),
    "toc 2": (10, 0, 0, LEFT, False),
    "Heading 1": (16, 20, 8, LEFT, True),
    "Heading 2": (12.5, 14, 5, LEFT, True),
    **{f"Heading {level}": (11, 10, 4, LEFT, True) for level in (3, 4, 5, 6)},
    "Captioned Figure": (11, 8, 2, CENTER, False),
    "Figure": (11, 8, 8, CENTER, False),
    "Image Caption": (9.5, 2, 12, CENTER, False),
    "Table Caption": (9.5, 10, 4, CENTER, False),
    "Table Text": (9, 1.5, 1.5, LEFT, False),
    "Source Code": (8, 4, 8, LEFT, False),
    "Finding": (11, 8, 10, LEFT, False),
    "Bibliography": (10, 0, 4, LEFT, False),
    "Record": (9, 14, 0, LEFT, False),
}
RULES = '<w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/>'
BORDERS = {
    "Finding": f'<w:left w:val="single" w:sz="12" w:space="8" w:color="{ACCENT}"/>',
    "Record": '<w:top w:val="single" w:sz="4" w:space="6" w:color="808080"/>',
}


def write(document: Document, file: Path) -> list[str]:
    cover = document.cover
    options = [f"--metadata={name}:{cover[name]}" for name in ("lang", "contents")]
    formulas = json.loads(file.with_name("formulas.json").read_bytes())
    equations = [equation(formula["mathml"]) for formula in formulas]
    file.with_name("equations.json").write_text(json.dumps(equations), encoding="utf-8")
    pandoc.convert(document.front + document.body, file, "--lua-filter=docx.lua", *options)

    word = docx.Document(str(file))
    styles = _set_styles(word)
    if cover["lang"] == "zh-CN":
        _set_chinese(word, styles)
    _add_cover(word, cover, styles)
    _set_page(word)
    for table in word.tables:
        _set_table(table, styles["Table Text"])
    # Only Word knows on which page a section falls, so it is asked to fill in the contents.
    settings = word.settings.element
    later = "w:hdrShapeDefaults | w:footnotePr | w:endnotePr | w:compat | w:rsids | m:mathPr"
    settings.xpath(later)[0].addprevious(_xml("updateFields", val="true"))
    word.save(str(file))
    return []


def _xml(tag: str, inside: str = "", **attributes: str) -> Any:
    element = parse_xml(f"<w:{tag} {nsdecls('w')}>{inside}</w:{tag}>")
    element.attrib.update({qn(f"w:{name}"): value for name, value in attributes.items()})
    return element


def _set_styles(word: Any) -> dict[str, Any]:
    styles = {style.name: style for style in word.styles}
    for name, (size, before, after, alignment, is_heading) in STYLES.items():
        if name not in styles:
            styles[name] = word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        font, layout = styles[name].font, styles[name].paragraph_format
        font.size, font.bold, font.italic = Pt(size), is_heading, False
        font.color.rgb = ACCENT if is_heading else INK
        layout.space_before, layout.space_after = Pt(before), Pt(after)
        layout.alignment = alignment
        latin, chinese = "Times New Roman", "SimHei" if is_heading else "SimSun"
        font.element.rPr._remove_rFonts()
        font.element.rPr._insert_rFonts(_xml("rFonts", ascii=latin, hAnsi=latin, eastAsia=chinese))
        if name in BORDERS:
            layout.element.pPr.insert(0, _xml("pBdr", BORDERS[name]))
    for name, style in styles.items():
        if name.startswith("Ink "):
            style.font.color.rgb = RGBColor.from_string(name[4:].upper())
        elif name.endswith("Tok"):  # of code, whose comments may be Chinese
            style.font.italic = False
        elif name == "Note":
            style.font.color.rgb = WARNING
    styles["Table Caption"].paragraph_format.keep_with_next = True
    styles["Hyperlink"].font.color.rgb = ACCENT
    styles["Verbatim Char"].font.size = None
    styles["Finding"].paragraph_format.left_indent = Mm(4)
    bibliography = styles["Bibliography"].paragraph_format
    bibliography.left_indent, bibliography.first_line_indent = Mm(6), Mm(-6)
    for level in (1, 2):
        layout = styles[f"toc {level}"].paragraph_format
        layout.left_indent, styles[f"toc {level}"].font.bold = Mm(6 * (level - 1)), level == 1
        layout.tab_stops.add_tab_stop(Mm(160), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.DOTS)
    styles["Table"].element.xpath("w:tblPr/w:tblCellMar")[0].addprevious(_xml("tblBorders", RULES))
    return styles


def _set_chinese(word: Any, styles: dict[str, Any]) -> None:
    for language in word.styles.element.xpath("//w:lang"):
        language.attrib.update({qn("w:val"): "en-GB", qn("w:eastAsia"): "zh-CN"})
    indented = ("Body Text", "First Paragraph", "Abstract")
    for name in {*STYLES, *indented}:
        layout = styles[name].paragraph_format
        if name in indented:
            layout.alignment, layout.first_line_indent = JUSTIFY, Pt(22)
        if name != "Bibliography":  # Many styles inherit from Body Text.
            layout.first_line_indent = layout.first_line_indent or 0
            layout.element.pPr.ind.set(qn("w:firstLineChars"), "200" if name in indented else "0")
    styles["Continued"].paragraph_format.alignment = JUSTIFY
    for run in word.element.xpath("//w:r[w:t]"):
        if re.search("[“”‘—…]", run.text):  # Word would take these from the Latin font.
            run.get_or_add_rPr().get_or_add_rFonts().set(qn("w:hint"), "eastAsia")


def _add_cover(word: Any, cover: dict[str, Any], styles: dict[str, Any]) -> None:
    first = word.paragraphs[0]
    lines = [("Date", cover["kind"]), ("Title", cover["title"]), ("Author", cover["author"])]
    lines += [("Date", line) for line in (*cover["details"], cover["date"], cover["notice"])]
    for style, line in lines:
        if line:
            first.insert_paragraph_before(line, styles[style])
    properties = word.core_properties
    properties.title, properties.author = cover["title"][:255], cover["author"][:255]
    opening = word.element.xpath("//w:p[w:pPr/w:pStyle/@w:val='Heading1']")[0]
    opening.pPr.pageBreakBefore_val = True


def _set_page(word: Any) -> None:
    section = word.sections[0]
    section.page_width, section.page_height = Mm(210), Mm(297)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(25)
    section.header_distance = section.footer_distance = Mm(12)
    section.gutter = 0
    section.different_first_page_header_footer = True
    footer = section.footer.paragraphs[0]
    footer.alignment = CENTER
    footer._p.append(_xml("fldSimple", "<w:r><w:t/></w:r>", instr="PAGE"))


def _set_table(table: Any, text_style: Any) -> None:
    """Centre the table and keep a short one on one page, in smaller type if it is crowded."""
    table.alignment = CENTER
    for run in table._tbl.xpath("w:tr[w:trPr/w:tblHeader]//w:r"):
        run.get_or_add_rPr().get_or_add_b()
    rows = list(table.rows)
    is_short, n_columns = len(rows) <= SHORT_ROWS, len(table.columns)
    for row in rows:
        for paragraph in (paragraph for cell in row.cells for paragraph in cell.paragraphs):
            paragraph._p.style = text_style.style_id
            paragraph.paragraph_format.keep_with_next = is_short and row is not rows[-1]
            if n_columns > ROOMY_COLUMNS:
                layout = paragraph.paragraph_format
                layout.left_indent = layout.right_indent = Pt(-4)  # into the cell's margins
                for run in paragraph.runs:
                    run.font.size = Pt(max(7 * ROOMY_COLUMNS // n_columns, 4))
