"""A real browser with no network."""

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Open HTML, or what was `shown`. The test fails if the page logs or fetches anything."""
    pages, complaints = [], []

    def open_page(content, width=1280, height=720, **options):
        page = browser.new_page(
            offline=True, viewport={"width": width, "height": height}, **options
        )
        pages.append(page)
        for event in "pageerror", "console", "dialog", "requestfailed":
            page.on(event, lambda complaint: complaints.append(complaint))
        page.set_content(content if isinstance(content, str) else _as_html(content))
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not complaints


def _as_html(outputs):
    parts = ['<!DOCTYPE html><meta name="viewport" content="width=device-width">']
    for _, output in outputs:
        if png := output.get("image/png"):
            parts.append(f'<div><img style="width: 100%" src="data:image/png;base64,{png}"></div>')
        if script := output.get("application/javascript"):
            parts.append(f"<div><script>{script}</script></div>")
    return "".join(parts)
