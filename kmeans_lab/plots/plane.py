"""Clusters in the plane, in panels side by side."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.formats import number
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, GREY, INK, MARKERS, PALETTE, RED, WIDTH, new_figure

__all__ = ["by_sse", "clusters", "lloyd_passes", "plus_plus"]


def _panels(point_sets: list[np.ndarray]) -> tuple[Figure, Any]:
    """One panel for each set, all of one size, with equal units along both axes."""
    spans = [1.12 * np.ptp(points, axis=0) for points in point_sets]
    aspect = np.clip(max(tall / wide for wide, tall in spans), 0.5, 1)
    height = min(aspect * WIDTH / len(spans), 2.4)
    figure, panels = new_figure(1, len(spans), height=height + 0.45, squeeze=False)
    for axes, points, (wide, tall) in zip(panels[0], point_sets, spans, strict=True):
        x, y = (points.min(axis=0) + points.max(axis=0)) / 2
        reach = max(wide, tall / aspect) / 2
        axes.set(xlim=(x - reach, x + reach), ylim=(y - aspect * reach, y + aspect * reach))
        axes.set(aspect="equal", xticks=[], yticks=[], xlabel="$x_1$", ylabel="$x_2$")
        axes.spines[:].set(visible=True, color=GREY)
    return figure, panels[0]


def _draw_centers(axes: Axes, centers: np.ndarray) -> None:
    x, y = centers.T
    axes.scatter(x, y, marker="X", s=90, color=INK, edgecolors="white", zorder=3)


def _shade_regions(axes: Axes, run: Run) -> None:
    """Tint every spot with the colour of its nearest centre."""
    xs, ys = np.meshgrid(np.linspace(*axes.get_xlim(), 360), np.linspace(*axes.get_ylim(), 360))
    nearest = run.predict(np.column_stack([xs.ravel(), ys.ravel()])).reshape(xs.shape)
    tints = to_rgba_array(PALETTE, alpha=0.13)[nearest % len(PALETTE)]
    axes.imshow(tints, origin="lower", extent=(*axes.get_xlim(), *axes.get_ylim()))


def _strips(point_sets: list[np.ndarray]) -> tuple[Figure, Any]:
    """One long, low panel for each set, all with the same view."""
    figure, panels = new_figure(len(point_sets), height=1.1 * len(point_sets), sharex=True)
    everything = np.vstack(point_sets)
    (left, bottom), (right, top) = everything.min(axis=0) - 1, everything.max(axis=0) + 1
    for axes in panels:
        axes.set(xlim=(left, right + 1), ylim=(bottom, top), yticks=[], ylabel="$x_2$")
        axes.grid(False)
    panels[-1].set_xlabel("$x_1$")
    return figure, panels


def clusters(results: Mapping[str, tuple[np.ndarray, Run]], stacked: bool = False) -> Figure:
    """A titled panel for each (points, run). A run made in the plane shows its centres too."""
    lay_out = _strips if stacked else _panels
    figure, panels = lay_out([points for points, _run in results.values()])
    for axes, (title, (points, run)) in zip(panels, results.items(), strict=True):
        for j in np.unique(run.labels):
            members = points[run.labels == j]
            look = {"color": PALETTE[j % len(PALETTE)], "marker": MARKERS[j % len(MARKERS)]}
            axes.scatter(*members.T, s=11, linewidths=0, **look)
        if run.centers.shape[1] == 2:
            _shade_regions(axes, run)
            _draw_centers(axes, run.centers)
        axes.set_title(title)
    return figure


def lloyd_passes(points: np.ndarray, passes: Sequence[Run]) -> Figure:
    """The first three passes of a run, when most happens, and the last."""
    shown = [*passes[:3], passes[-1]]
    return clusters({_("Pass {n}").format(n=step.n_iter): (points, step) for step in shown})


def by_sse(points: np.ndarray, runs: Sequence[Run]) -> Figure:
    """Runs on the same points, each under its SSE."""
    return clusters({f"SSE {number(run.sse)}": (points, run) for run in runs})


def plus_plus(points: np.ndarray, rows: np.ndarray) -> Figure:
    """Each draw of a k-means++ start after the first. A point's area is its chance to be next."""
    figure, panels = _panels([points] * (len(rows) - 1))
    squared = ((points[:, None] - points[rows]) ** 2).sum(axis=2)
    for n_chosen, axes in enumerate(panels, start=1):
        weights = squared[:, :n_chosen].min(axis=1)
        areas = 14 * weights / weights.mean()
        axes.scatter(*points.T, s=areas, color=BLUE, alpha=0.45, linewidths=0)
        axes.scatter(*points.T, s=1, color=GREY, linewidths=0)
        _draw_centers(axes, points[rows[:n_chosen]])
        axes.scatter(*points[rows[n_chosen]], s=170, facecolors="none", edgecolors=RED, lw=2)
        axes.set_title(_("Drawing centre {n}").format(n=n_chosen + 1))
    return figure
