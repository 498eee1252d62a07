from pathlib import Path
from zipfile import ZipFile

import pypdf
import pytest
from handmade import export, figure, finding, png, ran, setup, shown, text, working_copy
from lxml import etree
from pptx import Presentation
from pptx.util import Pt

TABLE = (
    "<table><thead><tr><th>k</th><th>Mean</th></tr></thead><tr><td>10</td><td>55%</td></tr></table>"
)


def slide(source, *tags):
    return text(source, metadata={"tags": ["slide", *tags]})


def lecture(*cells):
    working_copy(Path(), {"01_talk": [text("# Talk"), setup(), *cells]})
    export("--no-execute", "--format", "slides,pptx,html")
    pages = [page.extract_text() for page in pypdf.PdfReader("report/slides.pdf").pages]
    return [" ".join(page.split()) for page in pages[1:]], list(
        Presentation("report/slides.pptx").slides
    )[1:]


def test_tagged_cells_and_headlined_exhibits_are_the_slides():
    pages, slides = lecture(
        slide("## The objective\n\nWe lower #[it] <b>twice</b>:\n\n1. assign\n2. update"),
        text("Spoken first."),
        slide("### A question\n\nOnly for the room?", "no-report"),
        text("Spoken to [Figure](#spread)."),
        ran(
            "plot()",
            figure("spread", "The spread.", slide="Runs differ in $k$"),
            figure("other", "No slide."),
        ),
        ran("table()", shown("table", {"text/html": TABLE}, caption="Means.", slide="In figures")),
        ran("x = 1", tags=["slide", "listing"]),
        ran("say()", finding("About 60%.", answers=1)),
        text("## Exercises"),
        slide("**1. Try it.** Change k."),
    )
    headlines = [
        "The objective",
        "A question",
        "Runs differ in k",
        "In figures",
        "The objective",
        "1. Try it.",
    ]
    assert [page.shapes.title.text for page in slides[:-1]] == headlines
    assert len(pages) == len(slides) and "About 60%." in pages[-1]
    assert "#[it] twice" in pages[0] and "x = 1" in pages[4] and "No slide" not in str(pages)
    assert slides[0].placeholders[1].text == "We lower #[it] twice:\nassign\nupdate"
    assert slides[0].notes_slide.notes_text_frame.text == "Spoken first."
    assert slides[2].notes_slide.notes_text_frame.text.split() == ["Spoken", "to", "Figure", "1."]
    (table,) = (shape.table for shape in slides[3].shapes if shape.has_table)
    assert [cell.text for cell in table.iter_cells()] == ["k", "Mean", "10", "55%"]
    report = Path("report/report.html").read_text(encoding="utf-8")
    assert "We lower" in report and "Only for the room" not in report


@pytest.mark.parametrize(
    ("tex", "words"),
    [
        (r"\frac{a+b}{2} \in \mathbb{R}^d", "(a + b)/2 ∈ ℝd"),
        (r"\sqrt{m}, \bar{x}_j", "√m, x\u0304j"),
    ],
)
def test_a_formula_in_a_line_is_text_and_a_displayed_one_an_equation(tex, words):
    _, (page,) = lecture(slide(f"See ${tex}$\n\n$${tex}$$"))
    assert page.placeholders[1].text.split() == f"See {words}".split()
    with ZipFile("report/slides.pptx") as archive:
        tree = etree.fromstring(archive.read("ppt/slides/slide2.xml"))
    (equation,) = tree.iter("{*}oMath")
    assert equation.find(".//{*}f") is not None or equation.find(".//{*}rad") is not None


def test_pictures_in_a_cell_reach_the_slide():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><circle r="1"/></svg>'
    Path("mine.svg").write_text(svg)
    Path("mine.png").write_bytes(png())
    _, (page,) = lecture(slide("Two ![a](mine.svg) and ![b](mine.png) pictures"))
    pictures = [shape for shape in page.shapes if hasattr(shape, "image")]
    assert [round(shape.width / shape.height, 1) for shape in pictures] == [2.0, 2.7]
    words = [shape.text.strip() for shape in page.shapes if shape.has_text_frame]
    assert words[1:4] == ["Two", "and", "pictures"]


def test_a_crowded_slide_shrinks_to_fit_and_names_its_cell(capsys):
    (page,), (shapes,) = lecture(slide("\n".join(f"- point {n}" for n in range(30))))
    assert "point 29" in page and "01_talk.ipynb, cell 3" in capsys.readouterr().err
    assert all(shape.top + shape.height <= Pt(540) for shape in shapes.shapes)


@pytest.mark.parametrize(
    ("source", "headline", "body"),
    [
        ("**Why?** Say.", "Why?", "Say."),
        ("**Why**? Say.", "Why?", "Say."),
        ("**为什么**？说一说。", "为什么？", "说一说。"),
        ("**Bold** words only.", "Talk", "Bold words only."),
    ],
)
def test_a_sentence_in_bold_is_the_headline(source, headline, body, chinese_font):
    _, (page,) = lecture(slide(source))
    assert (page.shapes.title.text, page.placeholders[1].text) == (headline, body)
