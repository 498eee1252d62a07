"""The player in a real browser, offline, against the steps that it was given."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from kmeans_core import kmeans, steps
from kmeans_lab import load_mnist
from kmeans_lab.classroom.player import play
from kmeans_lab.lab import outputs

POINTS = np.random.default_rng(0).normal(size=(90, 2)) * [3, 2] + 1e6
DIGITS = load_mnist("test").X[:200]
PLANE = list(steps(POINTS, 4, init="random", seed=1))
IMAGES = list(steps(DIGITS, 10, init="random", seed=0))
CAPTION = '"><script>alert(1)</script> 张伟'


@pytest.fixture(scope="module")
def shown():
    """The (data, metadata) of the outputs of both players."""
    seen = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outputs, "display", lambda data, raw, metadata: seen.append((data, metadata)))
        play(iter(PLANE), POINTS, caption=CAPTION)
        play(IMAGES, DIGITS, image_shape=(28, 28))
    return [output for output in seen if output[1]["kmeans_lab"]["kind"] == "player"]


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, shown):
    """Both players on one page, as wide as a small phone."""
    page = browser.new_page(offline=True, viewport={"width": 340, "height": 640})
    complaints = []
    for event in "pageerror", "console", "dialog", "requestfailed":
        page.on(event, lambda complaint: complaints.append(complaint))
    page.clock.install()
    page.set_content("".join(data["text/html"] for data, _ in shown))
    yield page
    page.close()
    assert not complaints


def test_each_player_has_a_caption_and_a_still(shown):
    assert shown[0][1]["kmeans_lab"]["caption"] == CAPTION
    for data, _ in shown:
        assert Image.open(BytesIO(b64decode(data["image/png"]))).width >= 1000
        assert len(data["text/html"]) < 200_000


def test_the_plane_shows_each_pass_as_it_was(page):
    plane, images = page.locator("kmeans-player").all()
    plane.locator(".back").click(force=True)
    for before, step in zip([PLANE[0], *PLANE], PLANE[:4], strict=False):
        expect(plane.locator(".status")).to_contain_text(
            f"Pass {step.n_iter} of {len(PLANE)}. SSE {step.sse:,.6g}"
        )
        assert plane.locator(".moved").count() == (step.labels != before.labels).sum()
        regions = plane.locator(".scene circle").evaluate_all(
            """circles => circles.map(circle => {
                const place = new DOMPoint(circle.cx.baseVal.value, circle.cy.baseVal.value);
                const regions = [...circle.parentNode.querySelectorAll("polygon")];
                return regions.findIndex(region => region.isPointInFill(place));
            })"""
        )
        assert regions == step.labels.tolist()
        plane.locator(".next").click()
    expect(images.locator(".status")).to_contain_text("Pass 1 of")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_the_slider_shows_the_centres_of_that_pass(page):
    images = page.locator("kmeans-player").last
    images.locator("input").fill("3")
    sizes = np.bincount(IMAGES[2].labels)
    expect(images.locator(".tiles span")).to_have_text([f"n={size}" for size in sizes])
    greys = images.locator("canvas").evaluate_all(
        """tiles => tiles
            .map(tile => tile.getContext("2d").getImageData(0, 0, 28, 28).data)
            .map(rgba => [...rgba].filter((_, i) => i % 4 == 0))"""
    )
    np.testing.assert_allclose(255 - np.array(greys), IMAGES[2].centers, atol=0.51)


def test_play_runs_to_the_end_and_can_start_again(page):
    plane = page.locator("kmeans-player").first
    plane.get_by_role("button", name="Play").click()
    page.clock.run_for(20_000)
    expect(plane.locator(".status")).to_contain_text("converged")
    plane.get_by_role("button", name="Play").click()
    plane.get_by_role("button", name="Pause").click()
    page.clock.run_for(20_000)
    expect(plane.locator(".status")).not_to_contain_text("converged")


def test_without_scripts_the_still_shows(browser, shown):
    page = browser.new_page(offline=True, java_script_enabled=False)
    page.set_content(shown[0][0]["text/html"])
    expect(page.get_by_alt_text(CAPTION)).to_be_visible()
    page.close()


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="steps"):
        play(kmeans(POINTS, 2), POINTS)
    with pytest.raises(ValueError, match="image_shape"):
        play(IMAGES, DIGITS)
    with pytest.raises(ValueError, match="other data"):
        play(PLANE, POINTS[:50])
    with pytest.raises(ValueError, match="used up"):
        play([], POINTS)
    with pytest.raises(ValueError, match="at most 100 clusters"):
        play(steps(DIGITS, 101), DIGITS, (28, 28))
