"""A player that steps through k-means pass by pass. It needs no kernel and no network."""

import json
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from io import BytesIO
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kmeans_core import Run
from kmeans_lab.classroom.pictures import small_copy, sprite_sheet
from kmeans_lab.lab import outputs
from kmeans_lab.plots.passes import plot_passes
from kmeans_lab.plots.style import PALETTE

MAX_CLUSTERS = 100
MAX_POINTS = 2000  # of more, an even sample is drawn
MAX_PIXELS = 8_000_000  # of all the centres at all the passes
STILL_DPI, STILL_WIDTH = 200, 720


def play(
    steps: Iterable[Run],
    X: ArrayLike,
    image_shape: tuple[int, int] | None = None,
    caption: str = "k-means, pass by pass.",
    slide: str | None = None,
) -> None:
    """Show the `steps` of a run on X, which holds points in the plane or images of `image_shape`.

    On paper, and wherever scripts are off, a still picture of the run takes the player's place.
    """
    points = np.asarray(X)
    passes = _checked(steps, points, image_shape)
    still = BytesIO()
    figure = plot_passes(passes, points, image_shape)
    figure.savefig(still, format="png", dpi=STILL_DPI, metadata={"Software": None})

    scene = _image_scene(passes, image_shape) if image_shape else _plane_scene(passes, points)
    run = json.dumps(_progress(passes) | scene, separators=(",", ":"))
    script = (files("kmeans_lab.classroom") / "assets" / "player.js").read_text(encoding="utf-8")
    caption = " ".join(caption.split())
    html = (
        f'<div><kmeans-player data-run="{escape(run)}">'
        f'<img src="{small_copy(still, STILL_WIDTH)}" alt="{escape(caption)}">'
        f"</kmeans-player><script>{script}</script></div>"
    )
    bundle = {"text/html": html, "image/png": b64encode(still.getvalue()).decode()}
    outputs.show(bundle, "player", width=STILL_WIDTH, caption=caption, slide=slide)
    outputs.show_caption(caption)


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


def _progress(passes: list[Run]) -> dict[str, Any]:
    moved = [int((before.labels != after.labels).sum()) for before, after in pairwise(passes)]
    return {
        "sse": [step.sse for step in passes],
        "moved": [None, *moved],
        "converged": passes[-1].converged,
        "colors": PALETTE,
    }


def _image_scene(passes: list[Run], image_shape: tuple[int, int]) -> dict[str, Any]:
    k = len(passes[0].centers)
    centers = np.reshape([step.centers for step in passes], (len(passes), k, *image_shape))
    return {
        "sheet": sprite_sheet(centers),
        "shape": centers.shape[2:],
        "sizes": [np.bincount(step.labels, minlength=k).tolist() for step in passes],
    }


def _plane_scene(passes: list[Run], points: np.ndarray) -> dict[str, Any]:
    """Both axes are scaled alike, to 1,000 units at most, with y downwards as on a screen."""
    drawn = np.linspace(0, len(points) - 1, min(len(points), MAX_POINTS)).astype(int)
    everything = np.vstack([points, passes[0].centers]).astype(np.float64)
    low, high = everything.min(axis=0), everything.max(axis=0)
    scale = np.array([1000, -1000]) / ((high - low).max() or 1)

    def placed(xy: np.ndarray) -> list[Any]:
        return ((xy - (low + high) / 2) * scale).round(1).tolist()

    return {
        "span": ((high - low) * abs(scale)).round().tolist(),
        "points": placed(points[drawn]),
        "centers": [placed(step.centers) for step in passes],
        "labels": [step.labels[drawn].tolist() for step in passes],
    }
