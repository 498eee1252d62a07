"""The players' still pictures."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kmeans_core import Run
from kmeans_lab.locale import _
from kmeans_lab.plots.images import Shape, draw_tiles
from kmeans_lab.plots.style import BLUE, GREY, INK, PALETTE, new_figure

__all__ = ["whole_run"]

MAX_CENTERS = 12


def whole_run(passes: Sequence[Run], X: np.ndarray, image_shape: Shape | None = None) -> Figure:
    """One run from start to finish, beside its objective."""
    widths = [2, 1] if image_shape else [4, 3]
    figure, (scene, objective) = new_figure(1, 2, height=2.6, width_ratios=widths)
    if image_shape:
        _draw_center_images(scene, passes, image_shape)
    else:
        _draw_center_paths(scene, passes, X)
    sse = [step.sse for step in passes]
    objective.plot(range(1, len(sse) + 1), sse, "o-", color=BLUE, markersize=4)
    objective.set(xlabel=_("Pass"), ylabel="SSE")
    objective.xaxis.set_major_locator(
        MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1)
    )
    objective.ticklabel_format(axis="y", scilimits=(-3, 5))
    return figure


def _draw_center_images(axes: Axes, passes: Sequence[Run], shape: Shape) -> None:
    """The first three passes, when most happens, and the last."""
    shown = sorted({*range(len(passes))[:3], len(passes) - 1})
    height = draw_tiles(axes, [passes[at].centers[:MAX_CENTERS] for at in shown], shape)[1]
    axes.set_yticks(
        np.arange(len(shown)) + height / 2, [_("Pass {n}").format(n=at + 1) for at in shown]
    )
    k = len(passes[0].centers)
    title = _("The centres") if k <= MAX_CENTERS else _("{shown} of the {k} centres")
    axes.set_title(title.format(shown=MAX_CENTERS, k=k))


def _draw_center_paths(axes: Axes, passes: Sequence[Run], points: np.ndarray) -> None:
    colors = to_rgba_array(PALETTE)[passes[-1].labels % len(PALETTE)]
    axes.scatter(points[:, 0], points[:, 1], s=11, color=colors, linewidths=0)
    xs, ys = np.moveaxis(np.array([step.centers for step in passes]), -1, 0)
    axes.plot(xs, ys, ".-", color=INK, linewidth=1.2)
    axes.scatter(xs[0], ys[0], s=45, color="white", edgecolors=INK, zorder=3, label=_("Start"))
    axes.scatter(xs[-1], ys[-1], 90, INK, marker="X", edgecolors="white", zorder=3, label=_("End"))
    axes.set(
        xlabel="$x_1$", ylabel="$x_2$", xticks=[], yticks=[], title=_("The paths of the centres")
    )
    axes.set_aspect("equal", adjustable="datalim")
    axes.legend(handletextpad=0)


def two_steps(points: np.ndarray, first: Run, second: Run) -> Figure:
    """A start, its first assignment and its first update. A line joins each point to its centre."""
    figure, panels = new_figure(1, 3, height=2.3, sharex=True, sharey=True)
    colors = to_rgba_array(PALETTE)[first.labels % len(PALETTE)]
    stages = [(_("Start"), first), (_("Assign"), first), (_("Update"), second)]
    for axes, (title, run) in zip(panels, stages, strict=True):
        if axes is not panels[0]:
            spokes = np.stack([points, run.centers[first.labels]], axis=1)
            axes.add_collection(LineCollection(list(spokes), colors=colors, lw=0.5, alpha=0.35))
        axes.scatter(*points.T, s=11, color=GREY if axes is panels[0] else colors, linewidths=0)
        axes.scatter(*run.centers.T, 90, INK, marker="X", edgecolors="white", zorder=3)
        axes.set(title=title, aspect="equal", xticks=[], yticks=[], xlabel="$x_1$", ylabel="$x_2$")
        axes.spines[:].set(visible=True, color=GREY)
    return figure
