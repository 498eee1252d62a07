"""The player in a real browser, offline, against the steps that it was given."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pytest
from matplotlib import rc_context
from nbconvert import HTMLExporter
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from kmeans_core import kmeans, steps
from kmeans_lab import load_mnist
from kmeans_lab.classroom import play
from kmeans_lab.classroom.scripts import sprite_sheet
from kmeans_lab.formats import amount

POINTS = np.random.default_rng(0).normal(size=(90, 2)) * [3, 2] + 1e6
DIGITS = load_mnist("test").X[:200]
MORE = np.random.default_rng(0).normal(size=(300, 2))
PLANE = list(steps(POINTS, 4, init="random", seed=1))
IMAGES = list(steps(DIGITS, 10, init="random", seed=0))
CAPTION = '"><script>alert(1)</script> 张伟'


@pytest.fixture
def page(shown, visit):
    """Both players on one page, as wide as a small phone."""
    play(iter(PLANE), POINTS, caption=CAPTION)
    play(IMAGES, DIGITS, image_shape=(28, 28))
    page = visit(shown, width=340)
    expect(page.locator(".kmeans-player")).to_have_count(2)
    return page


def test_a_player_is_a_still_and_a_script_that_says_when_it_has_not_run(shown):
    play(IMAGES, DIGITS, (28, 28), caption=CAPTION, name="run")
    (tag, still), _, (_, script) = shown
    assert (tag["kind"], tag["caption"], tag["name"]) == ("player", CAPTION, "run")
    assert Image.open(BytesIO(b64decode(still["image/png"]))).width >= 1000
    assert len(script["application/javascript"]) < 200_000
    assert "Run All Cells" in script["text/markdown"]


@pytest.mark.parametrize("sanitize", [True, False])
def test_jupyters_own_html_shows_the_still_or_the_player_and_never_the_script(
    shown, visit, sanitize
):
    play(PLANE, POINTS)
    outputs = [v4.new_output("display_data", bundle) for _, bundle in shown]
    notebook = v4.new_notebook(cells=[v4.new_code_cell("", outputs=outputs)])
    html, _ = HTMLExporter(sanitize_html=sanitize).from_notebook_node(notebook)
    page = visit(html[html.index("<body") :])  # its head loads scripts from the network
    expect(page.locator(".frame")).to_be_visible(visible=not sanitize)
    expect(page.locator("img")).to_be_visible(visible=sanitize)
    assert "const" not in page.locator("body").inner_text()


def test_the_plane_shows_each_pass_as_it_was(page):
    plane, images = page.locator(".kmeans-player").all()
    plane.locator(".back").click(force=True)
    for before, step in zip([PLANE[0], *PLANE], PLANE[:4], strict=False):
        expect(plane.locator(".status")).to_contain_text(
            f"Pass {step.n_iter} of {len(PLANE)}. SSE {amount(step.sse)}"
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
    images = page.locator(".kmeans-player").last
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
    page.clock.install()
    plane = page.locator(".kmeans-player").first
    plane.get_by_role("button", name="Play").click()
    page.clock.run_for(20_000)
    expect(plane.locator(".status")).to_contain_text("converged")
    plane.get_by_role("button", name="Play").click()
    plane.get_by_role("button", name="Pause").click()
    page.clock.run_for(20_000)
    expect(plane.locator(".status")).not_to_contain_text("converged")


def test_a_presenters_keys_step_the_player_that_has_the_focus(page):
    plane, images = page.locator(".kmeans-player").all()
    images.locator("canvas").first.click()
    for key, n in ("PageDown", 2), ("ArrowRight", 3), ("ArrowLeft", 2), ("PageUp", 1):
        page.keyboard.press(key)
        expect(images.locator(".status")).to_contain_text(f"Pass {n} of")
    images.locator("input").press("ArrowRight")
    expect(images.locator(".status")).to_contain_text("Pass 2 of")
    expect(plane.locator(".status")).to_contain_text("Pass 1 of")


def test_a_sample_of_many_points_is_pointed_out(shown, visit):
    many = np.random.default_rng(0).normal(size=(5000, 2))
    play(steps(many, 2, seed=0, max_iter=0), many)
    expect(visit(shown).locator(".frame")).to_contain_text("2,000 of the 5,000 points")


@pytest.mark.parametrize(("cmap", "greys"), [("gray_r", [255, 0]), ("gray", [0, 255])])
def test_ink_is_dark_and_a_photograph_is_no_negative(cmap, greys):
    with rc_context({"image.cmap": cmap}):
        url = sprite_sheet(np.uint8([[[[0, 200]]]]))
    assert np.ravel(Image.open(BytesIO(b64decode(url.partition(",")[2])))).tolist() == greys


def test_mistakes_are_named():
    with pytest.raises(TypeError, match="steps"):
        play(kmeans(POINTS, 2), POINTS)
    with pytest.raises(ValueError, match="image_shape"):
        play(IMAGES, DIGITS)
    with pytest.raises(ValueError, match="other data"):
        play(PLANE, POINTS[:50])
    with pytest.raises(ValueError, match="used up"):
        play([], POINTS)
    with pytest.raises(ValueError, match="at most 200 clusters"):
        play(steps(MORE, 201), MORE)
