"""k-means by hand, in the plane. It needs no kernel and no network."""

from typing import Any

import numpy as np

from kmeans_core import initial_centers, steps
from kmeans_lab.classroom.scripts import show_player
from kmeans_lab.experiments import shapes
from kmeans_lab.locale import _
from kmeans_lab.plots.passes import two_steps

BOARD = (20, 14)  # its width and height, around the origin


def plane(caption: str | None = None, slide: str | None = None, name: str | None = None) -> None:
    """Place points and centres, and take Lloyd's two steps one at a time.

    On paper, and wherever scripts are off, a still picture of the two steps takes its place.
    """
    sets = point_sets()
    points, centers = np.array(sets[0]["points"]), sets[0]["centers"]
    still = two_steps(points, *steps(points, len(centers), centers, max_iter=1))
    caption = caption or _("k-means by hand.")
    show_player(
        still,
        ["lloyd.js", "by_hand.js"],
        {"board": BOARD, "sets": sets},
        _words(),
        caption,
        slide,
        name,
    )


def point_sets() -> list[dict[str, Any]]:
    """Each set on the board, with a random start."""
    pair = shapes.round_groups(2, spread=1.4).X[::6]
    return [
        _placed(_("Round groups"), shapes.round_groups(4, spread=1.7).X[::2], k=4),
        _placed(_("Moons"), shapes.moons().X[::2], k=2),
        _placed(_("Unequal sizes"), shapes.unequal_sizes().X[::2], k=3),
        _placed(_("An outlier"), np.vstack([pair, [38, 24]]), k=2),
        {"name": _("Your own points"), "points": [], "centers": []},
    ]


def _placed(name: str, X: np.ndarray, k: int) -> dict[str, Any]:
    middle = (X.min(axis=0) + X.max(axis=0)) / 2
    points = ((X - middle) * 0.88 * (BOARD / np.ptp(X, axis=0)).min()).round(2)
    centers = initial_centers(points, k, "random", seed=0)
    return {"name": name, "points": points.tolist(), "centers": centers.tolist()}


def _words() -> dict[str, str]:
    return {
        "set": _("Points"),
        "addCenter": _("Add centres"),
        "addPoint": _("Add points"),
        "random": _("New start"),
        "clear": _("No centres"),
        "assign": _("Assign"),
        "update": _("Update"),
        "back": _("Back"),
        "step": _("Step"),
        "board": _(
            "The plane. The arrow keys move the cursor, and Enter adds a centre or a point."
        ),
        "center": _("Centre {n}. The arrow keys move it, and Delete removes it."),
        "sse": _("SSE {sse}."),
        "needPoints": _("Click or tap the plane to add points."),
        "needCenters": _("Choose Add centres, then click or tap the plane."),
        "tooFew": _(
            "There are more centres than points. Add points, or drag a centre off the plane."
        ),
        "tooMany": _("The plane holds at most {n} centres. Drag one off it to remove it."),
        "ready": _("Drag the centres where you like, then press Assign."),
        "edited": _("Press Assign to give each point to its nearest centre."),
        "first": _("Each point joined its nearest centre. Where will Update move the centres?"),
        "assigned": _("Points that changed cluster (ringed): {n}."),
        "updated": _("Each centre moved to the mean of its points. Which points will now change?"),
        "refilled": _(
            "An empty cluster took the point farthest from its centre (ringed). "
            "Then each centre moved to the mean of its points."
        ),
        "converged": _("No label changed, so the run has converged."),
    }
