"""What the three documents hold, from saved outputs."""

import contextlib
import re
from base64 import b64encode

import docx
import pandas as pd
import pypdf
import pytest
from handmade import (
    export,
    figure,
    finding,
    png,
    ran,
    setup,
    shown,
    text,
    words,
    working_copy,
    written,
)
from nbformat.v4 import new_output

from kmeans_lab.export.reading.pieces import FIRST_PROMPT

pytestmark = pytest.mark.usefixtures("chinese_font")

AUTHOR = '张伟 <b>#x $y_ & "z"'
REPORTS = ["report.html", "report.pdf", "report.docx"]
SETTINGS = '[cover]\ntitle = "A *plain* <i>title"\ncourse = "数据挖掘"\ndate = "Spring term"'
STUDENT_TEXT = r"""# 聚类 basics
As Lloyd (1982) showed, $\|x\|^2$ and $ k $ matter. It costs \$5 or \$6, in C:\Users\me.
<b>Bold $y^2$</b><script>document.title = "run"</script><!-- a private note -->

\begin{align} a &= \arg\min_j b \\ c &= d \tag{1} \end{align}

![](my%20photo.png) ![](attachment:pasted.png) See [the second](01_second.ipynb).

```python
# not a heading
```
"""


def notebooks():
    table = (
        "<table><thead><tr><th>m</th></tr></thead><tbody><tr><td>1,234</td></tr></tbody></table>"
    )
    marks = pd.DataFrame([["= a", "+ b", "/ c", "#d @e"]]).to_html()
    wide = pd.DataFrame([[f"{1000 + column}.5" for column in range(24)]])
    pasted = {"pasted.png": {"image/png": b64encode(png(200, 100)).decode()}}
    return {
        "00_first": [
            text(STUDENT_TEXT, attachments=pasted),
            setup(seed=41),
            ran("hidden_call()", figure("centres", "The $k$ 中心.", slide="One idea")),
            ran("the_lesson()", tags=["listing"]),
            ran("t()", shown("table", {"text/html": table}, caption="Sizes.")),
            ran("wide", new_output("execute_result", {"text/html": wide.to_html()})),
            ran("marks", new_output("execute_result", {"text/html": marks})),
            ran("p()", new_output("stream", text="10%\rprinted <i> #x\n")),
            ran("w()", new_output("stream", name="stderr", text="a.py:1: UserWarning: no\n")),
            ran("f()", finding("Starts matter by 2.5 points. Details follow.", answers=1)),
            text("## Exercises\nProve it, as Elkan (2003) did."),
            ran("my_answer()"),
        ],
        "01_second": [
            text("# Second\n## Method\nAfter (Hoyer, 2004)."),
            ran("g()", figure("spread", "The spread.")),
            ran("f()", finding("Size is harmless.")),
        ],
        "11_summary": [
            text("# Summary"),
            ran("findings()", shown("findings", {"text/markdown": "A stale claim."})),
            text("## Reflection"),
            text(FIRST_PROMPT, metadata={"tags": ["hint"]}),
            text("<!-- Write here. -->"),
            text("## References"),
            ran("references()", shown("references", {"text/markdown": "Every work."})),
            text("Zhou, Z. (2016). My own source."),
        ],
        "my_own_idea": [text("An added notebook.")],
        "your_own_data": [text("# Not for the report")],
    }


def prepare(folder):
    working_copy(folder, notebooks(), SETTINGS)
    (folder / "my photo.png").write_bytes(png(300, 100))
    return folder


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = prepare(tmp_path_factory.mktemp("lab") / "我的 lab")
    with contextlib.chdir(folder):
        cover = ["--author", AUTHOR, "--student-id", "2024_#7"]
        export("--no-execute", "--format", "html,pdf,docx", *cover)
    return folder / "report"


@pytest.mark.parametrize("name", REPORTS)
def test_the_cover_is_printed_as_typed(out, name):
    seen = words(out / name)
    for typed in (AUTHOR, "2024_#7", "A *plain* <i>title", "数据挖掘", "Spring term"):
        assert typed in seen
    assert "中心" in seen


@pytest.mark.parametrize("name", REPORTS)
def test_a_report_has_the_parts_of_a_paper(out, name):
    parts = [
        r"Abstract.*? Starts matter by 2\.5 points\. Size is harmless\. .*Contents",
        r"0\s?聚类 basics .*Figure 1.*Table 1.*1\s?Second .*1\.1\s?Method .*Figure 2",
        r"11\s?Summary .*Details follow\..*12\s?My own idea An added notebook",
        r"References Hoyer, P\. O\..*Lloyd, S\. P\..*My own source",
    ]
    assert re.search(".*".join(parts), words(out / name))
    assert re.search(r"was computed\..*Seed: 41.*Python 3\.11.*Abacus", words(out / name))


def test_a_short_report_has_its_front_matter_on_one_page(out):
    first, second, *_ = (page.extract_text() for page in pypdf.PdfReader(out / "report.pdf").pages)
    assert "Abstract" in first and "Contents" in first and "As Lloyd" in second


def test_the_pdf_is_pdf_a(out):
    assert b"<pdfaid:part>2<" in (out / "report.pdf").read_bytes()


@pytest.mark.parametrize("name", REPORTS)
def test_a_students_additions_come_through(out, name):
    seen = words(out / name)
    for kept in ("$5 or $6", r"C:\Users\me", "printed <i> #x", "1023.5", "the_lesson", "Bold"):
        assert kept in seen
    assert "= a + b / c #d @e" in seen
    for dropped in ("private", "10%", "UserWarning", "stale", "Reflection", "Set up", "Elkan"):
        assert dropped not in seen
    assert not re.search(r"\\arg|\\begin|Exercises|Every work|Not for the report", seen)
    assert "hidden_call" not in seen


def test_no_table_runs_off_the_page(out):
    pages = pypdf.PdfReader(out / "report.pdf").pages
    starts = []

    def note(fragment, outer, inner, *_):
        if "1023.5" in fragment:
            starts.append(outer[4] + inner[4])

    for page in pages:
        page.extract_text(visitor_text=note)
    assert starts and 0 < max(starts) < pages[0].mediabox.width - 70
    assert sum(len(page.images) for page in pages) >= 3


def test_the_docx_can_be_edited(out):
    document = docx.Document(out / "report.docx")
    headings = [p.text for p in document.paragraphs if p.style.name == "Heading 1"]
    assert headings[1].endswith("Second")
    assert document.tables[0].cell(1, 0).text == "1,234"
    assert len(document.element.xpath("//m:oMath")) == 5
    assert len(document.inline_shapes) == 4
    assert "PAGE" in document.sections[0].footer._element.xml


def test_the_figures_are_written_beside_the_documents(out):
    assert {path.name: path.read_bytes() for path in (out / "figures").iterdir()} == {
        "centres.png": png(),
        "spread.png": png(),
    }


def test_the_html_holds_the_code_but_not_a_students_script(out):
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "hidden_call" in page and "document.title" not in page


def test_a_selection_claims_nothing_that_was_left_out(tmp_path):
    prepare(tmp_path)
    export("--no-execute", "--format=html", "1", "summary")
    seen = words(tmp_path / "report/report.html")
    assert seen.count("Size is harmless.") == 3
    assert not re.search("Starts matter|Lloyd|stale", seen)


def test_code_and_exercises_come_on_request(tmp_path):
    prepare(tmp_path)
    export("--no-execute", "--format=pdf", "--exercises", "0")
    seen = words(tmp_path / "report/report.pdf")
    assert "my_answer" in seen and "Elkan, C." in seen and "hidden_call" not in seen
    export("--no-execute", "--format=pdf", "--code", "0")
    seen = words(tmp_path / "report/report.pdf")
    assert "hidden_call" in seen and "def kmeans(" in seen and "my_answer" not in seen


def test_text_fills_the_room_that_a_tall_figure_cannot_use(tmp_path):
    tall = shown(
        "figure", {"image/png": b64encode(png(800, 740)).decode()}, name="a", caption="Tall"
    )
    cells = [text("# One\n" + "Before. " * 350), ran("f()", tall), text("Afterwards. " * 300)]
    working_copy(tmp_path, {"00_one": cells})
    export("--no-execute", "--format=pdf")
    _, first, second, *_ = pypdf.PdfReader(tmp_path / "report/report.pdf").pages
    assert "Afterwards" in first.extract_text() and "Tall" in second.extract_text()


def test_each_chapter_of_a_long_report_starts_a_page_and_fills_it():
    data = {"image/png": b64encode(png(800, 740)).decode()}
    cells = [text("# Start\n" + "## Part\n" * 30)]
    for name in ("Alpha", "Beta"):
        tall = shown("figure", data, name=name, caption=f"Tall {name}")
        cells += [text(f"# {name}\n" + "Before. " * 350), ran("f()", tall), text("After. " * 300)]
    (file,) = written(cells, ["pdf"])
    pages = [page.extract_text() for page in pypdf.PdfReader(file).pages][-4:]
    assert ["After" in page and "Before" in page for page in pages] == [True, False] * 2
    assert "Tall Alpha" in pages[1] and "Tall Beta" in pages[3]


def test_a_figure_never_comes_before_its_heading(tmp_path):
    """At this height it would fit on the page, but not with its heading."""
    data = {"image/png": b64encode(png(800, 570)).decode()}
    cells = [text("# One\n" + "Before. " * 200), text("## Lead")]
    cells += [ran("f()", shown("figure", data, name="a", caption="Tall")), text("After. " * 300)]
    working_copy(tmp_path, {"00_one": cells})
    export("--no-execute", "--format=pdf")
    pages = pypdf.PdfReader(tmp_path / "report/report.pdf").pages
    seen = " ".join(page.extract_text(extraction_mode="layout") for page in pages)
    assert seen.rindex("Lead") < seen.index("Tall")


def test_a_displayed_formula_never_runs_over_the_foot_of_a_page():
    rows = r" \\ ".join(["x"] * 28)  # over half a page, so no two fit on one
    formulas = [text(rf"$$\begin{{matrix}}{rows}\end{{matrix}}$$") for _ in range(5)]
    (file,) = written([text("# Tall"), *formulas], ["pdf"])
    assert len(pypdf.PdfReader(file).pages) == 1 + 5
