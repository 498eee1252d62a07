"""How results vary from run to run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from kmeans_lab.experiments.estimates import mean_interval
from kmeans_lab.locale import _
from kmeans_lab.plots.style import INK, PALETTE, literal, new_figure, percent_axis

__all__ = ["spread"]


def draw_spread(axes: Axes, samples: Mapping[Any, Any], label: str, percent: bool = True) -> None:
    """A row for each named sample: a dot a run, and the mean with its 95% interval."""
    jitter = np.random.default_rng(0)
    for row, values in enumerate(samples.values()):
        heights = row + jitter.uniform(-0.28, 0.28, len(values))
        axes.scatter(values, heights, s=16, color=PALETTE[row % len(PALETTE)], alpha=0.5, lw=0)
        mean = mean_interval(values)
        axes.plot([mean.low, mean.high], [row, row], color=INK, solid_capstyle="butt")
        axes.plot(mean.value, row, "D", color=INK, markerfacecolor="white", markersize=6)
    axes.set_yticks(range(len(samples)), [literal(name) for name in samples])
    axes.set(xlabel=label, ylim=(len(samples) - 0.5, -0.5))
    axes.grid(False, axis="y")
    if percent:
        percent_axis(axes.xaxis)


def spread(samples: Mapping[Any, Any], label: str | None = None, percent: bool = True) -> Figure:
    """`draw_spread` as a figure of its own. The values are accuracies, unless `label` says not."""
    figure, axes = new_figure(height=0.9 + 0.5 * len(samples))
    draw_spread(axes, samples, label or _("Accuracy (%)"), percent)
    return figure
