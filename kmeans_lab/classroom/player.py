"""A player that steps through k-means pass by pass. It needs no kernel and no network."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import Run
from kmeans_lab.classroom.scripts import show_player, sprite_sheet
from kmeans_lab.formats import amount, number
from kmeans_lab.locale import _
from kmeans_lab.plots.passes import whole_run

MAX_CLUSTERS = 200
MAX_POINTS = 2000  # of more, an even sample is drawn
MAX_PIXELS = 8_000_000  # of all the centres at all the passes


def play(
    steps: Iterable[Run],
    X: ArrayLike,
    image_shape: tuple[int, int] | None = None,
    caption: str | None = None,
    slide: str | None = None,
    name: str | None = None,
) -> None:
    """Show the `steps` of a run on X, which holds points in the plane or images of `image_shape`.

    On paper, and wherever scripts are off, a still picture of the run takes the player's place.
    """
    points = np.asarray(X)
    passes = _checked(steps, points, image_shape)
    scene = _image_scene(passes, image_shape) if image_shape else _plane_scene(passes, points)
    run = {"sse": [step.sse for step in passes], "story": _story(passes, bool(image_shape))}
    words = {
        "play": _("Play"),
        "pause": _("Pause"),
        "back": _("Back"),
        "next": _("Next"),
        "step": _("Pass"),
    }
    still = whole_run(passes, points, image_shape)
    caption = caption or _("k-means, pass by pass.")
    show_player(still, ["player.js"], run | scene, words, caption, slide, name)


def _checked(
    steps: Iterable[Run], points: np.ndarray, image_shape: tuple[int, int] | None
) -> list[Run]:
    if isinstance(steps, Run):
        raise TypeError("play needs every pass: give it steps(X, k), not kmeans(X, k)")
    if points.ndim != 2 or points.shape[1] != (np.prod(image_shape) if image_shape else 2):
        raise ValueError(
            f"play draws points with 2 columns, or flat images with their image_shape, but X has "
            f"the shape {points.shape} and image_shape is {image_shape}"
        )
    passes = []
    for step in steps:
        passes.append(step)
        if (len(step.labels), step.centers.shape[1]) != points.shape:
            raise ValueError("these steps were made on other data than X")
        if len(step.centers) > MAX_CLUSTERS or len(passes) * step.centers.size > MAX_PIXELS:
            raise ValueError(
                f"play shows at most {MAX_CLUSTERS} clusters, and {MAX_PIXELS:,} pixels of centres "
                "over all passes. Lower k or max_iter"
            )
    if not passes:
        raise ValueError("these steps are used up: call steps(X, k) again")
    return passes


def _story(passes: list[Run], of_images: bool) -> list[tuple[str, str]]:
    """A headline and an account of each pass."""
    if of_images:
        first = _("Each image joins the nearest of the starting centres.")
        later = _("The centres moved to the means. Images that then changed cluster: {n}.")
    else:
        first = _("Each point joins the nearest of the starting centres.")
        later = _("The centres moved to the means. Points that then changed cluster (ringed): {n}.")
    moved = ((before.labels != after.labels).sum() for before, after in pairwise(passes))
    accounts = [first, *(later.format(n=number(n)) for n in moved)]
    if passes[-1].converged:
        accounts[-1] = _("No label changed, so the run has converged.")
    else:
        accounts[-1] = _("{account} The run was stopped here.").format(account=accounts[-1])
    headline = _("Pass {n} of {total}. SSE {sse}.")
    return [
        (headline.format(n=n, total=len(passes), sse=amount(step.sse)), account)
        for n, (step, account) in enumerate(zip(passes, accounts, strict=True), start=1)
    ]


def _image_scene(passes: list[Run], image_shape: tuple[int, int]) -> dict[str, Any]:
    k = len(passes[0].centers)
    centers = np.reshape([step.centers for step in passes], (len(passes), k, *image_shape))
    return {
        "sheet": sprite_sheet(centers),
        "shape": centers.shape[2:],
        "sizes": [np.bincount(step.labels, minlength=k).tolist() for step in passes],
    }


def _plane_scene(passes: list[Run], points: np.ndarray) -> dict[str, Any]:
    """Both axes are scaled alike, to 1,000 units at most, around the origin."""
    drawn = np.linspace(0, len(points) - 1, min(len(points), MAX_POINTS)).astype(int)
    everything = np.vstack([points, passes[0].centers]).astype(np.float64)
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = 1000 / ((high - low).max() or 1)

    def placed(xy: np.ndarray) -> list[Any]:
        return ((xy - (low + high) / 2) * scale).round(1).tolist()

    sampled = _("{shown:,} of the {m:,} points are drawn.").format(shown=len(drawn), m=len(points))
    return {
        "remark": sampled if len(drawn) < len(points) else "",
        "span": ((high - low) * scale).round().tolist(),
        "points": placed(points[drawn]),
        "centers": [placed(step.centers) for step in passes],
        "labels": [step.labels[drawn].tolist() for step in passes],
    }
