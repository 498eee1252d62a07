"""The lab's own notebooks: one quick report in all four formats, and the exercises' solutions."""

import contextlib
import re

import docx
import pypdf
from handmade import export, words
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from kmeans_lab.export import FILE_NAMES
from kmeans_lab.export.notebook import Notebook
from kmeans_lab.export.pieces import cut
from kmeans_lab.export.working_copy import installed, select
from kmeans_lab.lab.options import Options
from kmeans_lab.references import bibliography, cited

NOTEBOOKS = select([], installed())


def test_a_quick_report_in_every_format(tmp_path, request):
    """One test, so that the report is computed once however the suite is shared out."""
    export("--quick", "--seed=5", "--format", ",".join(FILE_NAMES))
    out = tmp_path / "report"
    titles = [cut(Notebook.read(path), exercises=False)[0]["text"] for path in NOTEBOOKS]
    assert len(titles) == 12
    for name in ("report.html", "report.pdf", "report.docx"):
        seen = words(out / name).replace("’", "'")
        assert all(title in seen for title in titles), name
        assert "A quick run" in seen and "Seed: 5." in seen
        assert not re.search(r"\\[a-z]{3}|\$|Warning|Exercises|\bnan\b", seen), name
    assert 20 <= len(pypdf.PdfReader(out / "slides.pdf").pages) <= 32
    assert len(docx.Document(out / "report.docx").element.xpath("//m:oMath")) > 50
    assert len(list((out / "figures").glob("*.png"))) > 30
    assert (out / "report.html").stat().st_size < 15e6
    with offline_page(out / "report.html", request.getfixturevalue("chromium")) as page:
        check_in_a_browser(page)


@contextlib.contextmanager
def offline_page(path, chromium):
    problems = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(offline=True, viewport={"width": 375, "height": 700})
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("pageerror", problems.append)
        page.on("request", lambda call: call.url == path.as_uri() or problems.append(call.url))
        page.goto(path.as_uri())
        yield page
    assert problems == []


def check_in_a_browser(page):
    numerator, denominator = (
        part.bounding_box() for part in page.locator("mfrac").first.locator("> *").all()
    )
    assert numerator["y"] + numerator["height"] <= denominator["y"]

    players = page.locator("kmeans-player").all()
    assert len(players) >= 2
    for player in players:
        player.locator(".next").click()
        expect(player.locator(".status")).to_contain_text("Pass 2")

    cell = page.locator("details:not([open])").first.element_handle()
    assert not cell.query_selector("pre").is_visible()
    cell.query_selector("summary").click()
    assert cell.query_selector("pre").is_visible()

    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_every_citation_has_its_reference_and_every_reference_is_cited():
    sources = [cell.source for path in NOTEBOOKS for cell in Notebook.read(path).content.cells]
    for source in sources:
        for citation in re.findall(
            r"[A-Z][\w-]+(?: and [\w-]+| et al\.)?,? \(?(?:19|20)\d\d\)", source
        ):
            assert cited(citation), citation
    assert cited(" ".join(sources)) == bibliography()


def test_the_solutions_run(tmp_path):
    """They share one kernel, to spare its start, but not their variables."""
    cells = []
    for path in NOTEBOOKS[:-1]:
        solution = Notebook.read(path.parent / "solutions" / path.name)
        sources = [cell.source for cell in solution.content.cells if cell.cell_type == "code"]
        assert re.search("assert|check", " ".join(sources)), path.name
        cells += [new_code_cell("%reset -f"), *map(new_code_cell, sources)]
    Notebook(tmp_path / "solutions", new_notebook(cells=cells)).run(Options(quick=True), tmp_path)
