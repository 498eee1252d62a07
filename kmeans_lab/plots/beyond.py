"""Pictures of the search for a lower SSE, and of each step to a better description."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.experiments.beyond import excess, matched_classes, wheel, wheel_map
from kmeans_lab.formats import number, percent
from kmeans_lab.locale import _
from kmeans_lab.plots.images import Shape, draw_tiles, image_grid
from kmeans_lab.plots.plane import clusters
from kmeans_lab.plots.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    PALETTE,
    RED,
    SKY,
    literal,
    new_figure,
    percent_axis,
)
from kmeans_lab.tables.beyond import name_of

__all__ = [
    "center_move",
    "description_scores",
    "description_steps",
    "maps",
    "misplaced",
    "searches",
    "single_move",
    "sse_against_time",
]


def center_move(points: np.ndarray, before: Run, after: Run) -> Figure:
    """Where Lloyd's algorithm stopped, beside where a search ended."""
    stopped = _("Lloyd's algorithm stops: SSE {sse}").format(sse=number(before.sse))
    searched = _("Local search: SSE {sse}").format(sse=number(after.sse))
    return clusters({stopped: (points, before), searched: (points, after)})


def single_move(points: np.ndarray, before: Run, after: Run) -> Figure:
    """A handful of points, each joined to its centre. Those that change cluster are ringed."""
    stopped = _("Lloyd's algorithm stops: SSE {sse}").format(sse=number(before.sse, 2))
    moved = _("After one move: SSE {sse}").format(sse=number(after.sse, 2))
    figure = clusters({stopped: (points, before), moved: (points, after)})
    for axes, run in zip(figure.axes, (before, after), strict=True):
        for point, j in zip(points, run.labels, strict=True):
            color, marker = PALETTE[j % len(PALETTE)], MARKERS[j % len(MARKERS)]
            axes.plot(*zip(point, run.centers[j], strict=True), color=color, lw=1)
            axes.scatter(point[0], point[1], s=70, color=color, marker=marker)
        x, y = points[before.labels != after.labels].T
        axes.scatter(x, y, s=330, facecolors="none", edgecolors=INK, lw=1.5)
    return figure


def sse_against_time(race: pd.DataFrame) -> Figure:
    """SSE against time: a faint mark for each seed, and a line through each method's means."""
    figure, axes = new_figure()
    methods = race.groupby("method", sort=False)
    for (method, rows), color, marker in zip(methods, cycle(PALETTE), cycle(MARKERS)):
        means = rows.groupby("budget")[["seconds", "excess"]].mean()
        axes.scatter(rows["seconds"], rows["excess"], 16, color, marker=marker, alpha=0.35, lw=0)
        axes.plot(*means.to_numpy().T, color=color, marker=marker, label=name_of(method))
    axes.set(xscale="log", xlabel=_("Time (s)"), ylabel=_("SSE above the lowest found (%)"))
    axes.xaxis.set_major_formatter("{x:g}")
    percent_axis(axes.yaxis)
    figure.legend(loc="outside right center")
    return figure


def searches(searched: pd.DataFrame, random: pd.DataFrame) -> Figure:
    """Local searches in the cloud of random runs, by SSE and accuracy."""
    figure, axes = new_figure(height=2.8)
    lowest = min(searched["sse"].min(), random["sse"].min())
    looks = {
        "random": (random, {"s": 22, "color": GREY, "alpha": 0.45, "lw": 0}),
        "search": (
            searched,
            {"s": 45, "color": RED, "marker": "^", "edgecolor": "white", "lw": 0.5},
        ),
    }
    for name, (scores, look) in looks.items():
        axes.scatter(excess(scores["sse"], lowest), scores["accuracy"], label=name_of(name), **look)
    axes.set(xlabel=_("SSE above the lowest found (%)"), ylabel=_("Accuracy (%)"))
    axes.set_ylim(top=min(axes.get_ylim()[1], 1.005))
    percent_axis(axes.xaxis)
    percent_axis(axes.yaxis)
    figure.legend(loc="outside right center")
    return figure


def description_steps(
    images: np.ndarray, straight: np.ndarray, edges: np.ndarray, cells: int = 7
) -> Figure:
    """A few images as given, straightened, and as a star of edge directions in each cell."""
    figure, (top, middle, bottom) = new_figure(3, 1, height=3.3)
    draw_tiles(top, [images], images.shape[1:])
    for axes in (middle, bottom):
        width, height = draw_tiles(axes, [straight], straight.shape[1:])
    bottom.images[0].set_alpha(0.2)
    histograms = edges.reshape(len(images), cells, cells, -1)
    lengths = histograms**2 / ((histograms**2).max() or 1) * 1.5 / cells
    image, row, column, direction = np.indices(histograms.shape)
    angle = 2 * np.pi * direction / histograms.shape[-1]
    hubs = np.stack([image + width * (column + 0.5) / cells, height * (row + 0.5) / cells], axis=-1)
    tips = hubs + lengths[..., None] * np.stack([np.cos(angle), np.sin(angle)], axis=-1)
    rays = np.stack([hubs, tips], axis=-2).reshape(-1, 2, 2)
    bottom.add_collection(LineCollection(list(rays), color=BLUE, lw=0.8), autolim=False)
    for axes, name in zip(figure.axes, (_("Image"), _("Straightened"), _("Edges")), strict=True):
        axes.set_ylabel(name, fontsize=10)
    return figure


def description_scores(scores: Mapping[str, pd.DataFrame]) -> Figure:
    """A bar for each description's run of lowest SSE, and a dot for each of its runs."""
    figure, axes = new_figure(height=0.8 + 0.45 * len(scores))
    for row, (name, runs) in enumerate(scores.items()):
        kept = runs["one_to_one"][runs["sse"].idxmin()]
        axes.barh(name_of(name), kept, 0.65, color=SKY)
        axes.scatter(runs["one_to_one"], [row] * len(runs), 18, INK, alpha=0.45, lw=0, zorder=3)
        axes.text(0.01, row, percent(kept), va="center", weight="bold")
    axes.set(xlim=(0, 1.01), xlabel=_("One-to-one accuracy (%)"))
    axes.invert_yaxis()
    axes.grid(False, axis="y")
    percent_axis(axes.xaxis)
    return figure


def maps(
    views: Mapping[str, tuple[np.ndarray, np.ndarray]], truth: np.ndarray, limit: int = 3000
) -> Figure:
    """A `wheel_map` of each named (rows, labels), coloured by true class. At most `limit` dots."""
    classes, codes = np.unique(truth, return_inverse=True)
    colors = np.array(PALETTE)[np.arange(len(classes)) % len(PALETTE)]
    shown = slice(None, None, -(-len(truth) // limit))
    figure, panels = new_figure(1, len(views), height=3.5, squeeze=False)
    for axes, (view, (rows, labels)) in zip(panels.flat, views.items(), strict=True):
        names = matched_classes(labels, truth)
        centers = np.array([rows[labels == j].mean(axis=0, dtype=float) for j in names])
        spots = wheel_map(rows[shown], centers)
        if len(names) < 3:  # two centres span only a line, so spread the dots to show them all
            spots[:, 1] = np.random.default_rng(0).uniform(-0.5, 0.5, len(spots))
        axes.scatter(*spots.T, s=7, color=colors[codes[shown]], alpha=0.6, lw=0)
        rim = wheel(len(names))
        axes.scatter(*rim.T, s=30, marker="+", color=INK, lw=0.8)
        for name, (x, y) in zip(names.values(), 1.2 * rim, strict=True):
            box = {"boxstyle": "round", "fc": "white", "ec": colors[classes == name][0], "lw": 2}
            axes.text(x, y, literal(f"{name!s:.10}"), ha="center", va="center", size=9, bbox=box)
        axes.set(title=name_of(view), xlim=(-1.5, 1.5), ylim=(-1.3, 1.3), aspect="equal")
        axes.set_axis_off()
    return figure


def misplaced(X: np.ndarray, shape: Shape, wrong: pd.DataFrame, limit: int = 30) -> Figure:
    """Evenly spaced rows of `wrong`, each under its true class and the one it was given."""
    if wrong.empty:
        return image_grid(np.zeros((1, X.shape[1])), shape)
    shown = wrong.iloc[np.linspace(0, len(wrong) - 1, min(len(wrong), limit)).astype(int)]
    shown = shown.sort_values(["true", "given"])
    titles = [f"{true}\n→ {given}" for true, given in shown.to_numpy()]
    brief = [title.replace("\n", " ") for title in titles]
    return image_grid(X[shown.index], shape, brief if max(map(len, brief)) < 10 else titles)
