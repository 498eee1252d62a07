"""A photograph, its pixels as points, and its copies in a few colours."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.experiments.photograph import Photograph, palette
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, GREY, WIDTH, new_figure

__all__ = ["bits_against_error", "palettes", "pixel_cloud"]


def _draw_picture(axes: Axes, pixels: np.ndarray, shape: tuple[int, int]) -> None:
    axes.imshow(pixels.reshape(*shape, 3))
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=GREY)


def pixel_cloud(photo: Photograph) -> Figure:
    """The photograph, beside a few thousand of its pixels in the cube of colours."""
    figure = Figure(figsize=(WIDTH, 3.2), layout="constrained")
    picture, cube = figure.add_subplot(1, 2, 1), figure.add_subplot(1, 2, 2, projection="3d")
    _draw_picture(picture, photo.X, photo.shape)
    picture.set_xlabel(photo.credit, fontsize=8, color=GREY)
    dots = np.random.default_rng(0).permutation(photo.X)[:3000]
    cube.scatter(*dots.T, c=dots / 255, s=12, depthshade=False, edgecolors=GREY, linewidths=0.15)
    for name, label in zip("xyz", (_("Red"), _("Green"), _("Blue")), strict=True):
        cube.set(**{f"{name}label": label, f"{name}lim": (0, 255), f"{name}ticks": [0, 128, 255]})
    cube.zaxis.labelpad = 11
    cube.set_box_aspect(None, zoom=0.84)
    return figure


def palettes(photo: Photograph, runs: Sequence[Run]) -> Figure:
    """The photograph in the colours of each run, above that palette from dark to light."""
    tallness = np.clip(photo.shape[0] / photo.shape[1], 0.3, 1.5)
    columns = min(2 if tallness < 0.9 else 4, len(runs))
    rows, tile = -(-len(runs) // columns), min(WIDTH / columns * tallness, 2.1)
    figure, panels = new_figure(
        2 * rows,
        columns,
        height=rows * (tile + 0.55) + 0.2,
        width=min(columns * tile / tallness + 0.3, WIDTH),
        height_ratios=[tile, 0.2] * rows,
        squeeze=False,
    )
    for axes in panels.flat:
        axes.set_axis_off()
    for picture, strip, run in zip(panels[::2].flat, panels[1::2].flat, runs, strict=False):
        colors = palette(run)
        _draw_picture(picture, colors[run.labels], photo.shape)
        _draw_picture(strip, colors[colors.sum(axis=1).argsort()], (1, len(colors)))
        picture.set_title(f"$k$ = {len(colors)}")
        picture.set_axis_on()
        strip.set_axis_on()
        strip.set_aspect("auto")
    figure.supxlabel(photo.credit, fontsize=8, color=GREY)
    return figure


def bits_against_error(results: Sequence[dict[str, float]]) -> Figure:
    """A point for each result of `compression`."""
    bits, errors = ([result[key] for result in results] for key in ("bits", "error"))
    figure, axes = new_figure(height=2.6)
    axes.plot(bits, errors, "o-", color=BLUE, clip_on=False)
    for result, x, y in zip(results, bits, errors, strict=True):
        axes.annotate(f"$k$ = {result['k']}", (x, y), (6, 6), textcoords="offset points")
    axes.set(xlabel=_("Bits a pixel"), ylabel=_("Error (levels of 255)"))
    axes.set(xlim=(0, max(bits) + 1), ylim=(0, 1.2 * max(errors) + 1))
    return figure
