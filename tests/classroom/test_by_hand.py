"""k-means by hand in a real browser, offline. Its two steps are held to the core's results."""

from itertools import pairwise

import numpy as np
import pytest
from playwright.sync_api import expect

from kmeans_core import steps
from kmeans_lab.classroom import plane
from kmeans_lab.classroom.by_hand import BOARD, point_sets
from kmeans_lab.classroom.scripts import script
from kmeans_lab.plots.style import PALETTE

SCREENS = {"laptop": (1280, 720), "phone": (390, 700)}


class Plane:
    """Acts as a reader does, and reads the state back from the drawing."""

    def __init__(self, page):
        self.page, self.board, self.status = page, page.locator(".board"), page.locator(".status")

    def pixel(self, place):
        box = self.board.bounding_box()
        x, y = np.divide(place, BOARD) * [1, -1] + 0.5
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def read(self, selector, function):
        return np.array(self.board.locator(selector).evaluate_all(f"all => all.map({function})"))

    @property
    def points(self):
        return self.read("circle", "c => [+c.getAttribute('cx'), +c.getAttribute('cy')]")

    @property
    def labels(self):
        return [PALETTE.index(fill) for fill in self.read("circle", "c => c.getAttribute('fill')")]

    @property
    def centers(self):
        place = "p => p.getAttribute('transform').split(/[( )]/).slice(1, 3).map(Number)"
        return self.read("path", place)[::3]

    def follow_the_core(self, press):
        """Assign and Update in turn from what is on the board, to the end. Return the last pass."""
        points, start = self.points, self.centers
        for step in steps(points, len(start), start):
            if step.n_iter > 1:
                press("Update")
            press("Assign")
            assert self.labels == step.labels.tolist()
            np.testing.assert_allclose(self.centers, step.centers, atol=1e-12)
            assert f"SSE {step.sse:,.2f}." in self.status.inner_text()
            assert ("converged" in self.status.inner_text()) == step.converged
        return step


class Mouse:
    def __init__(self, plane):
        self.plane, self.page = plane, plane.page

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def add(self, place):
        self.page.mouse.click(*self.plane.pixel(place))

    def drag(self, j, place):
        self.page.mouse.move(*self.plane.pixel(self.plane.centers[j]))
        self.page.mouse.down()
        self.page.mouse.move(*self.plane.pixel(place), steps=3)
        self.page.mouse.up()

    def remove(self, j):
        self.drag(j, (0, 8))


class Touch(Mouse):
    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).tap()

    def add(self, place):
        self.page.touchscreen.tap(*self.plane.pixel(place))

    def drag(self, j, place):
        send = self.page.context.new_cdp_session(self.page).send
        path = np.linspace(self.plane.pixel(self.plane.centers[j]), self.plane.pixel(place), 4)
        # The finger rests before it lifts, or the browser takes the drag for a fling.
        for kind, (x, y) in zip(["touchStart", *["touchMove"] * 4], [*path, path[-1]], strict=True):
            send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
            self.page.wait_for_timeout(60)
        send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


class Keyboard(Mouse):
    cursor = (0, 0)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).press("Enter")

    def walk(self, start, end):
        across, up = np.round(2 * np.subtract(end, start)).astype(int)
        keys = ["Right"] * across + ["Left"] * -across + ["Up"] * up + ["Down"] * -up
        for key in keys:
            self.page.keyboard.press(f"Arrow{key}")

    def add(self, place):
        self.plane.board.focus()
        self.walk(self.cursor, place)
        self.cursor = place
        self.page.keyboard.press("Enter")

    def drag(self, j, place):
        self.page.get_by_role("button", name=f"Centre {j + 1}.").focus()
        self.walk(self.plane.centers[j], place)

    def remove(self, j):
        self.page.get_by_role("button", name=f"Centre {j + 1}.").press("Delete")


@pytest.fixture
def open_plane(shown, visit):
    plane()

    def open_(screen="laptop", **options):
        page = visit(shown, *SCREENS[screen], **options)
        expect(page.locator(".board")).to_be_visible()
        return Plane(page)

    return open_


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("Hand", [Mouse, Touch, Keyboard])
def test_points_and_centres_of_ones_own(open_plane, Hand, screen):
    board = open_plane(
        screen, has_touch=Hand is Touch, is_mobile=Hand is Touch and screen == "phone"
    )
    hand, (width, height) = Hand(board), SCREENS[screen]
    status = board.status.bounding_box()
    assert status["y"] + status["height"] <= height
    assert board.page.evaluate("document.documentElement.scrollWidth") <= width

    board.page.get_by_label("Points", exact=True).select_option(label="Your own points")
    points = [(-6, -2), (-5, 1), (-2, 0), (1, -3), (2, 1.5)]
    for point in points:
        hand.add(point)
    hand.press("Add centres")
    for center in (-4, 0), (0, -5), (4, 3), (7, -4):
        hand.add(center)
    hand.drag(2, (8, 5))
    hand.remove(1)
    np.testing.assert_allclose(board.points, points, atol=0.1)
    np.testing.assert_allclose(board.centers, [(-4, 0), (8, 5), (7, -4)], atol=0.1)
    assert board.follow_the_core(hand.press).n_refills == 2


def test_each_set_under_a_presenters_keys(open_plane):
    board = open_plane()
    for given in point_sets()[:-1]:
        board.page.get_by_label("Points", exact=True).select_option(label=given["name"])
        assert board.points.tolist() == given["points"]
        assert (abs(board.points) < np.divide(BOARD, 2)).all()
        board.page.get_by_role("button", name="Assign").focus()
        board.follow_the_core(lambda name: board.page.keyboard.press("PageDown"))
        board.page.keyboard.press("PageUp")
        expect(board.status).to_contain_text("moved to the mean")


def test_the_regions_and_the_sse_follow_a_drag_and_back_undoes_it(open_plane):
    board = open_plane()
    mouse = Mouse(board)
    last = board.follow_the_core(mouse.press)
    mouse.drag(0, (0, 0))
    sse = ((board.points - board.centers[last.labels]) ** 2).sum()
    expect(board.status).to_contain_text(f"SSE {sse:,.2f}.")
    regions = board.read(
        "circle",
        """c => [...c.parentNode.querySelectorAll("polygon")].findIndex(
            p => p.isPointInFill(new DOMPoint(c.cx.baseVal.value, c.cy.baseVal.value)))""",
    )
    assert (regions == next(steps(board.points, 4, board.centers)).labels).all()
    mouse.press("Back")
    expect(board.status).to_contain_text("converged")
    mouse.press("New start")
    board.follow_the_core(mouse.press)


def test_what_cannot_be_done_is_said(open_plane):
    board = open_plane()
    mouse = Mouse(board)
    mouse.press("No centres")
    expect(board.status).to_contain_text("Choose Add centres")
    for n in range(11):
        mouse.add((3 * (n % 6) - 8, 4 * (n // 6)))
    expect(board.status).to_contain_text("at most 10 centres")
    board.page.get_by_label("Points", exact=True).select_option(label="Your own points")
    for tool, place in [("Add points", (0, 0))] * 2 + [("Add centres", (x, 4)) for x in (-4, 4)]:
        mouse.press(tool)
        mouse.add(place)
    expect(board.status).to_contain_text("more centres than points")
    expect(board.page.get_by_role("button", name="Assign")).to_be_disabled()


def test_ties_and_empty_clusters_on_a_grid(visit):
    """Small whole numbers tie all the time, and a start that repeats a centre leaves one empty."""
    page = visit("")
    code = script(["frame.js", "lloyd.js"]).replace(
        "})();",
        """window.step = ([points, centers]) => {
            const labels = nearest(points, centers);
            return [labels, means(points, refilled(points, centers, labels), centers.length)];
        }; })();""",
    )
    page.add_script_tag(content=code)
    rng, n_refills = np.random.default_rng(0), 0
    for _ in range(80):
        k = int(rng.integers(1, 7))
        points, start = rng.integers(4, size=(24, 2)), rng.integers(-1, 6, size=(k, 2))
        for before, after in pairwise(steps(points, k, start)):
            labels, means = page.evaluate("step", [points.tolist(), before.centers.tolist()])
            assert labels == before.labels.tolist() and means == after.centers.tolist()
        n_refills += after.n_refills
    assert n_refills > 40
