"""The lab's own notebooks: one quick report in every format."""

import contextlib
import re

import docx
import pypdf
from handmade import export, words
from page_fit import overflows
from playwright.sync_api import expect, sync_playwright

from kmeans_lab.export import FILE_NAMES
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.reading.pieces import cut
from kmeans_lab.export.working_copy import installed, select
from kmeans_lab.references import WORKS, citations

NOTEBOOKS = select([], installed())


def test_a_quick_report_in_every_format(tmp_path, request, capsys):
    """One test, so that the report is computed once however the suite is shared out."""
    export("--quick", "--seed=5", "--format", ",".join(FILE_NAMES))
    assert capsys.readouterr().err == ""  # No note stands in for anything.
    out = tmp_path / "report"
    titles = [cut(Notebook.read(path), exercises=False)[0].words for path in NOTEBOOKS]
    assert len(titles) == 12
    for name in ("report.html", "report.pdf", "report.docx"):
        seen = words(out / name)
        assert all(title in seen for title in titles), name
        assert "A quick run" in seen and "Seed: 5." in seen
        assert not re.findall(r"\\[a-z]{3}|\$|Warning|Exercises|\bnan\b", seen), name
    assert len(pypdf.PdfReader(out / "slides.pdf").pages) > 30
    assert len(docx.Document(out / "report.docx").element.xpath("//m:oMath")) > 50
    assert len(list((out / "figures").glob("*.png"))) > 30
    assert (out / "report.html").stat().st_size < 15e6

    source = (out / "report.html").read_text(encoding="utf-8")
    exhibits = set(re.findall(r'id="((?:figure|table)-\d+)"', source))
    assert exhibits - set(re.findall('href="#([^"]+)"', source)) == set()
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
    players = page.locator(".kmeans-player:has(.next)").all()
    assert len(players) >= 2
    for player in players:
        player.locator(".next").click()
        expect(player.locator(".status")).to_contain_text("Pass 2")

    cell = page.locator("details.cell:not([open])").first.element_handle()
    assert not cell.query_selector("pre").is_visible()
    cell.query_selector("summary").click()
    assert cell.query_selector("pre").is_visible()

    assert page.evaluate("[...document.querySelectorAll('main img')].every(it => it.naturalWidth)")
    assert overflows(page) == {}


def test_every_citation_has_its_reference_and_every_reference_is_cited():
    text = "\n".join(
        cell.source for path in NOTEBOOKS for cell in Notebook.read(path).content.cells
    )
    for citation in re.findall(r"[A-Z][\w-]+(?: and [\w-]+| et al\.)?,? \(?(?:19|20)\d\d\)", text):
        assert list(citations(citation)), citation
    assert set(WORKS) - set(re.findall(r"\]\(#([\w-]+)\)", text)) == set()
