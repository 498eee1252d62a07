"""The exported HTML in a real browser: on paper, on a phone, and under a presenter's keys."""

from io import BytesIO

import numpy as np
import pandas as pd
import pypdf
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from page_fit import PHONE_WIDTH, overflows
from playwright.sync_api import expect

from kmeans_core import steps
from kmeans_lab import classroom, setup
from kmeans_lab.export.composing.document import Request, compose
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.writing.typeset import typeset
from kmeans_lab.plots.style import new_figure

POINTS = np.random.default_rng(0).normal(size=(60, 2))
PASSES = list(steps(POINTS, 3, POINTS[:3], max_iter=2))
SUM = " + ".join(f"x_{{{n}}}^2" for n in range(40))
CODE = f"def f(x):\n    if x < 1:\n        return '{'&' * 83}'"  # 100 columns
UNTIL_AT_REST = """async () => {
    for (let still = 0, y; still < 6; y = scrollY, await new Promise(requestAnimationFrame)) {
        still = y === scrollY ? still + 1 : 0;
    }
}"""
FILLER = "\n\n".join(["Some words."] * 40)


@pytest.fixture
def report(shown, use_options, tmp_path):
    """The HTML of a notebook of these cells: Markdown, or a function that shows something."""

    def export(*parts, lang="en"):
        cells = []
        for part in parts:
            if isinstance(part, str):
                cells.append(new_markdown_cell(part))
                continue
            shown.clear()
            part()
            outputs = [
                new_output("display_data", bundle, metadata={"kmeans_lab": tag})
                for tag, bundle in shown
            ]
            cells.append(new_code_cell(CODE, outputs=outputs, execution_count=1))
        notebook = Notebook(tmp_path / "01_test.ipynb", new_notebook(cells=cells))
        document = compose([notebook], Request({}, ("html",), lang=lang))
        (file,) = typeset(document, ["html"], tmp_path / "build")
        return file.read_text(encoding="utf-8")

    return export


@pytest.fixture
def lab(shown, use_options):
    return setup()


def printed(page):
    return pypdf.PdfReader(BytesIO(page.pdf(format="A4"))).pages


def test_nothing_is_cut_off_on_paper_or_widens_a_phone(report, lab, visit, shown):
    wide = pd.DataFrame(
        100_000 + np.arange(90 * 20).reshape(90, 20), columns=[f"Mean of {n}" for n in range(20)]
    )
    html = report(
        f"# {'Long' * 30}\n\n${SUM}$, and\n\n$${SUM}$$\n\n<https://example.org/{'a' * 200}>",
        f"|{'Heading|' * 14}\n|{'-|' * 14}\n|{'unbreakable|' * 13}$x_1 + x_2 + x_3 + x_4$|",
        f"```\n{'x' * 300}\n```\n\n- `{'y' * 200}`",
        lambda: lab.table(wide, "Wide and long."),
        lambda: shown.append(({}, {"text/plain": str(list(range(3000)))})),
        classroom.plane,
    )
    page = visit(html)
    assert overflows(page) == {}
    page.emulate_media(media="print")
    on_paper = " ".join(sheet.extract_text() for sheet in printed(page))
    assert all(str(value) in on_paper for value in wide.to_numpy().flat) and "2999]" in on_paper

    page.add_style_tag(content="pre { white-space: pre } table { font-size: 9pt }")
    assert overflows(page).keys() == {"print", "screen"}


def test_headers_wrap_on_a_phone(report, lab, visit):
    frame = pd.DataFrame({f"The mean accuracy of run {n}": [0.5] for n in range(4)})
    page = visit(report("# A", lambda: lab.table(frame, "Four.")), PHONE_WIDTH)
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_player_prints_as_its_still_and_shows_it_without_scripts(report, visit):
    html = report("# A", classroom.plane)
    page = visit(html)
    expect(page.locator(".frame")).to_be_visible()
    expect(page.locator("figure img")).to_be_hidden()
    sheets = printed(page)
    assert sum(len(sheet.images) for sheet in sheets) == 1
    assert "New start" not in " ".join(sheet.extract_text() for sheet in sheets)
    expect(visit(html, java_script_enabled=False).locator("figure img")).to_be_visible()


def test_a_figure_enlarges_on_a_phone(report, lab, visit):
    html = report("# A", lambda: lab.figure(new_figure()[0], "axes", "Empty axes."))
    page = visit(html, PHONE_WIDTH, has_touch=True, is_mobile=True)
    page.locator("figure img").tap()
    assert page.locator("dialog img").bounding_box()["width"] >= 2 * PHONE_WIDTH
    page.get_by_role("button", name="Close").tap()
    expect(page.locator("dialog")).to_be_hidden()
    page.locator("figure img").press("Enter")
    expect(page.locator("dialog img")).to_be_visible()


def test_a_formula_stays_in_the_line_of_its_caption(report, lab, visit):
    page = visit(report("# A", lambda: lab.figure(new_figure()[0], "axes", "With $k$ centres.")))
    assert page.locator("figcaption").bounding_box()["height"] < 30


def test_code_fits_a_laptop_and_can_be_copied(report, visit):
    page = visit(report("# A", lambda: None))
    expect(page.get_by_role("button", name="Copy")).to_be_hidden()
    page.get_by_text("Code", exact=True).click()
    n_lines = "pre => (pre.clientHeight / parseFloat(getComputedStyle(pre).lineHeight)) - 1"
    assert round(page.locator("pre").evaluate(n_lines)) == 3
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.evaluate("document.body.append(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+V")
    expect(page.locator("textarea")).to_have_value(CODE)


@pytest.mark.parametrize("width", [PHONE_WIDTH, 1280, 1600])
def test_the_answers_and_the_contents_are_one_click_away(report, lab, visit, width):
    def answer():
        setup()
        for number in 1, 2, 3:
            lab.finding(f"Answer {number}.", answers=number)

    page = visit(report("# First", answer, FILLER, "# Second", FILLER, FILLER), width)
    page.evaluate("scrollTo(0, 1e6)")
    bar = page.locator(".bar")
    bar.get_by_text("Answers", exact=True).click()
    for text in [*lab.questions, "Answer 1.", "Answer 2.", "Answer 3."]:
        expect(bar.get_by_text(text)).to_be_in_viewport(ratio=1)
    bar.get_by_text("Contents").click()
    expect(bar.get_by_text("Answer 1.")).to_be_hidden()
    bar.get_by_role("link", name="Second").click()
    expect(bar.locator("[open]")).to_have_count(0)
    top = page.get_by_role("heading", name="Second").bounding_box()["y"]
    assert bar.bounding_box()["height"] <= top < 100


def test_a_presenter_goes_through_the_page_and_its_players_with_one_key(report, visit):
    html = report(
        "# A", FILLER, lambda: classroom.play(PASSES, POINTS), FILLER, classroom.plane, FILLER
    )
    page = visit(html)
    player, plane = page.locator(".status").all()
    seen = []
    for _ in range(60):
        page.keyboard.press("PageDown")
        page.evaluate(UNTIL_AT_REST)
        seen.append(player.inner_text()[:6])
        if "converged" in plane.inner_text():
            break
    assert list(dict.fromkeys(seen)) == ["Pass 1", "Pass 2", "Pass 3"]
    expect(plane).to_contain_text("converged")
    expect(plane).to_be_in_viewport(ratio=1)
    page.keyboard.press("ArrowLeft")
    expect(plane).to_contain_text("moved to the mean")

    page.locator("select").select_option(label="Moons")
    page.locator("select").press("PageDown")
    expect(plane).to_contain_text("Each point joined")
    expect(page.locator("select")).to_have_value("1")


@pytest.mark.parametrize(("lang", "indent"), [("en", 0), ("zh", 2)])
def test_chinese_paragraphs_are_indented(report, visit, lang, indent):
    paragraph = visit(report("# 方法\n\n把每个点分给最近的中心。", lang=lang)).locator("main > p")
    ems = (
        "p => parseFloat(getComputedStyle(p).textIndent) / parseFloat(getComputedStyle(p).fontSize)"
    )
    assert paragraph.evaluate(ems) == pytest.approx(indent)
