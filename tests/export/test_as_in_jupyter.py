"""What Jupyter shows is in the report, or else a note is, and a line names the cell."""

import re
import zipfile
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import docx
import pandas as pd
import pypdf
import pytest
from handmade import display, png, ran, reads, report, text, words, written
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from nbconvert.filters import markdown2html_mistune
from nbformat.v4 import new_output, new_raw_cell
from PIL import Image

from kmeans_lab.export.reading.markup import from_markdown

PIXEL = f"data:image/png;base64,{b64encode(png(30, 20)).decode()}"


def page(cells):
    (file,) = written(cells, ["html"])
    return html.parse(file).find(".//main")


def picture(kind, size=(300, 100), **options):
    file = BytesIO()
    Image.new("RGB", size, "teal").save(file, kind, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("markdown", "formulas"),
    [
        (r"$k = 10 $, 28$\times$28 and \\(x^2\\)", ["k = 10 ", r"\times", "x^2"]),
        (r"$a_i * b_j * c$ and $\text{the $k$ means}$", ["a_i * b_j * c", r"\text{the $k$ means}"]),
        ("| size |\n|---|\n| $|C|$ |", ["|C|"]),
        ("$$\n- a\n+ b\n$$", ["\n- a\n+ b\n"]),
        (r"\$5 or \$6, &#36;7 or &#36;8", []),
        ("`$a$` <code>$b$</code>\n\n    $c$\n\n```\n$d$\n```", []),
        ("$5\n\nand $6", []),
    ],
)
def test_formulas_are_found_where_jupyter_finds_them(markdown, formulas):
    tree = from_markdown(markdown)
    assert [span.text for span in tree.find_class("formula")] == formulas
    assert "@" not in tree.text_content()


def test_two_backslashes_make_a_dollar_sign_as_in_jupyterlab():
    tree = from_markdown(r"\\$5 or \\$6, $a \$ b$ and `\\$`")
    assert tree.text_content().strip() == r"$5 or $6, a \$ b and \\$"
    assert [span.text for span in tree.find_class("formula")] == [r"a \$ b"]


@pytest.mark.parametrize(
    ("markdown", "path", "expected"),
    [
        ("Results:\n| k | J |\n|--|--|\n| 3 | 7 |", "//td/text()", ["3", "7"]),
        ("Steps:\n1) assign\n2) update", "//ol/li/text()", ["assign", "update"]),
        ("## <center>Method</center>", "h2//text()", ["1.1", " Method"]),
        ("<center>\n\n## Method\n\nwords</center>", "//main/h2//text()", ["1.1", " Method"]),
        ("### Detail\n## Next", "h3//text() | h2//text()", ["Detail", "1.1", " Next"]),
        ("## Nothing yet\n## Next", "//main/h2/text()", [" Nothing yet", " Next"]),
        (f'<div>\n    <img src="{PIXEL}" width="90">\n</div>', "//div//img/@width", ["90"]),
        ("<font color=red>hot</font>", "//span[@style='color: #ff0000']/text()", ["hot"]),
        (
            "这是一行，\n又一行。*强调*",
            "//main/p/text() | //p/strong/text()",
            ["这是一行，又一行。", "强调"],
        ),
    ],
)
def test_markdown_is_read_as_in_jupyter(markdown, path, expected):
    assert page([text(f"# One\n{markdown}")]).xpath(path) == expected


def test_a_formula_in_a_dataframes_header_is_set():
    table = pd.DataFrame({r"$\mu_j$": [1]}).to_html()
    assert page([display({"text/html": table})]).xpath("//th/img/@alt") == [r"\mu_j"]


def test_text_stays_text_in_every_format():
    typed = 'a--b "q" it\'s #set @me // ~ = - ] ... C:\\n'
    code = '#panic("x") \\ ``` ]'
    cells = [text(f"# One\n**Step 1**.Pick *this*(one) {typed}\n\n- = 1. a"), new_raw_cell(code)]
    for file in written(cells):
        seen = words(file)
        assert f"Step 1.Pick this(one) {typed}" in seen and code in seen and "= 1. a" in seen


def test_nothing_typed_becomes_a_script():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="run()"><script>run()</script></svg>'
    typed = r"""<script>run()</script> <a href="javascript:run()" onclick="run()">a</a>
        <img src="x&quot; onerror=&quot;run()"> [b](javascript:run()) $\href{javascript:run()}{c}$
        $\text{</svg><script>run()</script>}$ $\mmlToken{mi}[href="javascript:run()"]{d}$"""
    main = page([text(" ".join(typed.split())), display({"image/svg+xml": svg})])
    assert not main.xpath(".//script | .//svg | .//@*[starts-with(name(), 'on')] | .//@href")


def test_pictures_have_the_size_that_jupyter_gives_them():
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="100%" viewBox="0 0 40 10"/>'
    Path("wrong name.png").write_bytes(picture("jpeg", (180, 60)))
    Path("old.bmp").write_bytes(picture("bmp", (360, 60)))
    turned = Image.Exif()
    turned[274] = 6
    Path("phone.jpg").write_bytes(picture("jpeg", (200, 90), exif=turned))
    cells = [
        text("| a | b |\n|-|-|\n| ![](wrong%20name.png) | ![](old.bmp) |\n\n![](phone.jpg)"),
        display({"image/png": b64encode(png()).decode()}, **{"image/png": {"width": 45}}),
        display({"image/svg+xml": svg}),
    ]
    web, pdf, word = written(cells)
    assert html.parse(web).xpath("//main//img/@width") == ["180", "360", "90", "45", "100%"]
    widths = [shape.width.mm for shape in docx.Document(word).inline_shapes]
    assert widths[:4] == pytest.approx([40, 80, 20, 10], abs=0.1) and widths[4] > 140
    assert sum(len(sheet.images) for sheet in pypdf.PdfReader(pdf).pages) == 5


def test_a_picture_under_a_line_of_text_gets_a_paragraph_of_its_own():
    pasted = {"a.png": {"image/png": b64encode(png()).decode()}}
    main = page([text("Look\n![](attachment:a.png)\nhere", attachments=pasted)])
    assert [(p.text_content().strip(), len(p)) for p in main.iter("p")] == [
        ("Look", 0),
        ("", 1),
        ("here", 0),
    ]


def test_what_cannot_be_shown_leaves_a_note_and_names_its_cell(capsys):
    frames = {"save_all": True, "append_images": [Image.new("RGB", (300, 100))]}
    Path("torn.png").write_bytes(png()[:200])
    cases = {
        "Interactive": display({"application/vnd.plotly.v1+json": {}, "text/html": "<script>"}),
        "first frame": display({"image/gif": b64encode(picture("gif", **frames)).decode()}),
        r"Faulty formula: \nonsense": text(r"$\nonsense{x}$"),
        "shown: gone.png": text("![](gone.png)"),
        "shown: torn.png": text("![](torn.png)"),
        "shown: https://example.invalid": text("![](https://example.invalid/a.png)"),
        "“nowhere”": text("[Figure](#nowhere)"),
        "[U+F0000]": text("A sign that no font has: \U000f0000"),
    }
    web, pdf, word = map(words, written(list(cases.values())))
    lines = capsys.readouterr().err.splitlines()
    assert [line.split(" (")[0] for line in lines] == [
        f"01_one.ipynb, cell {number}" for number in range(1, len(cases) + 1)
    ]
    assert [note for note in cases if note not in pdf] == []
    assert [note for note in cases if note not in word] == ["[U+F0000]"]
    assert [note for note in cases if note not in web] == ["first frame", "[U+F0000]"]


def test_odd_input_does_not_stop_the_export():
    odd = [
        "#",
        "<table></table>",
        "<table><td colspan=9 rowspan=9>a<td>b</table>",
        "> " * 40 + "deep",
    ]
    odd += [f"[far](https://example.org/{'a' * 9000})", r"$\unicode{x0}$ $\hspace{-9em}$ $ $"]
    for file in written([*map(text, odd), text("The end")]):
        assert re.search("deep.*far.*The end", words(file))


def test_logged_lines_stay_but_warnings_and_progress_bars_go():
    stderr = (
        "WARNING:root:few runs\n/tmp/a.py:3: UserWarning: one\ntwo\n  warn(it)\n"
        "\r  0%|  | 0/3\r100%|##| 3/3\nINFO:root:done\n"
    )
    widget = {"application/vnd.jupyter.widget-view+json": {}, "text/plain": "VBox()"}
    cells = [ran("f()", new_output("stream", name="stderr", text=stderr)), display(widget)]
    assert reads(cells) == "1 One WARNING:root:few runs INFO:root:done"


def test_a_long_printed_line_stays_on_the_pages():
    printed = new_output("stream", text=f"{list(range(3000))}\n{'x' * 400}")
    (file,) = written([ran("print()", printed)], ["pdf"])
    places = []

    def note(fragment, outer, inner, *_):
        if "," in fragment:
            places.append(outer[5] + inner[5])

    for sheet in pypdf.PdfReader(file).pages:
        sheet.extract_text(visitor_text=note)
    assert min(places) > 60 and "2999]" in words(file)
    assert max(map(len, re.findall("x+", words(file)))) < 120


# Markdown from parts. Each W becomes a word of its own, so that a lost one is missed.
INLINE = st.sampled_from(
    [
        *("W", "W.", "**W**", "*W W*", "`W`", "~~W~~", "[W](https://example.org)", "$W_i$", "$W $"),
        *("<b>W</b>", "<font color=red>W</font>", "<center>W</center>", "<sub>W</sub>", "<i>W"),
        *("W<br>W", "W &amp; W", "W < W", "W--W", "(W)", "W:", "#W", "=", "<span>W</div>"),
        *(f"![]({PIXEL})", f'<img src="{PIXEL}">', "<!-- hidden -->"),
    ]
)
FRAMES = ["_", "_\n_", "## _", "### _", "- _\n- _", "1) _\n   - _", "3. _", "> _", "_\n---", "---"]
FRAMES += ["| _ | _ |\n|--|:-:|\n| _ | _ |", "<div align=center>\n  W W\n</div>", "```\nW\n```"]
FRAMES += ["<table><tr><td>W<td>W<tr><td colspan=2>W</table>", "    W", "$$W$$", "<ul>W<li>W</ul>"]
FRAMES += ["<details><summary>W</summary>\n\n_\n\n</details>", "<table>W<tr><th>W</th>W</table>"]


@st.composite
def markdown(draw):
    frames = draw(st.lists(st.sampled_from(FRAMES), min_size=1, max_size=5))
    source = "".join(frame + draw(st.sampled_from(["\n", "\n\n"])) for frame in frames)
    lines = st.lists(INLINE, min_size=1, max_size=3).map(" ".join)
    return re.sub("_", lambda _: draw(lines), source)


@settings(max_examples=4)
@given(st.lists(markdown(), min_size=25, max_size=25))
def test_no_word_or_picture_of_nbconverts_html_is_lost(sources):
    numbers = iter(range(1000, 9999))
    sources = [
        re.sub(r"W(?![\w+/=]{8})(?<![\w+/=]{8}W)", lambda _: f"9{next(numbers)}7", s)
        for s in sources
    ]
    theirs = [html.document_fromstring("<p></p>" + markdown2html_mistune(s)) for s in sources]
    expected = set(re.findall(r"9\d{4}7", " ".join(tree.text_content() for tree in theirs)))
    web, pdf, word = written([text("# One"), *map(text, sources)])

    main = html.parse(web).find(".//main")
    in_word = re.sub("<[^>]*>", "", zipfile.ZipFile(word).read("word/document.xml").decode())
    for seen in (" ".join([main.text_content(), *main.xpath(".//@alt")]), words(pdf), in_word):
        assert {number for number in expected if number not in seen} == set()
    pictures = sum(len(tree.xpath("//img")) for tree in theirs)
    assert len(main.xpath(".//img[not(@class)]")) == pictures
    assert len(docx.Document(word).inline_shapes) >= pictures
    cells = sum(len(tree.xpath("//td | //th")) for tree in theirs)
    assert (
        sum(
            len(piece.html.xpath(".//td | .//th"))
            for piece in report(list(map(text, sources))).body
        )
        >= cells
    )
