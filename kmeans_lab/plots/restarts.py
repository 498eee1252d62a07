"""Objectives and accuracies: within a run, across runs, and as restarts add up."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kmeans_lab.experiments.estimates import correlation
from kmeans_lab.plots.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    ORANGE,
    PALETTE,
    RED,
    new_figure,
    percent_axis,
)

__all__ = [
    "accuracy_against_objective",
    "among_random",
    "best_of_n",
    "choice",
    "histogram",
    "histories",
]

ACCURACY = "Accuracy (%)"
OBJECTIVES = {"sse": ("SSE", "grey levels²"), "distance_sum": ("J", "grey levels")}
_CENTERED: dict[str, Any] = {"ha": "center", "va": "center", "size": 10}


def _objective_axis(axis: Axis, by: str, values: pd.Series) -> None:
    """Count in thousands or millions, and say so in the label rather than in a corner."""
    name, unit = OBJECTIVES[by]
    power = int(np.clip(np.log10(max(values.max(), 1)) // 3, 0, 3))
    scale = ("", "thousand ", "million ", "billion ")[power]
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _: f"{value / 1000**power:,.6g}")
    axis.set_label_text(f"{name} ({scale}{unit})")


def _draw_runs(axes: Axes, scores: pd.DataFrame, by: str, **look: Any) -> None:
    axes.scatter(scores[by], scores["accuracy"], lw=0, **look)
    _objective_axis(axes.xaxis, by, scores[by])
    percent_axis(axes.yaxis)
    axes.set_ylabel(ACCURACY)


def histories(history: pd.DataFrame) -> Figure:
    """The SSE, and the number of images that change cluster, pass by pass."""
    figure, (left, right) = new_figure(1, 2, height=2.8, sharex=True)
    for (number, run), marker in zip(history.groupby("run"), cycle(MARKERS)):
        left.plot(run["pass"], run["sse"], marker=marker, markersize=5, label=f"Run {number}")
        right.plot(run["pass"], run["moved"], marker=marker, markersize=5)
    _objective_axis(left.yaxis, "sse", history["sse"])
    left.set_xlabel("Pass")
    left.legend()
    right.set(xlabel="Pass", ylabel="Images moved")
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    return figure


def _ways_out(spots: np.ndarray) -> np.ndarray:
    """For each point, the direction away from its nearest neighbour: where a label has room."""
    z = (spots / np.maximum(np.ptp(spots, axis=0), 1e-12)) @ [1, 1j]
    z += 1e-6 * np.exp(2.4j * np.arange(len(z)))  # parts runs that ended alike
    gaps = z[:, None] - z
    nearest = np.where(np.eye(len(z)), np.inf, np.abs(gaps)).argmin(axis=1)
    angles = np.angle(z - z[nearest])
    return np.column_stack([np.cos(angles), np.sin(angles)])


def choice(scores: pd.DataFrame) -> Figure:
    """A few numbered runs by SSE and by J, with the run that each objective keeps."""
    figure, panels = new_figure(1, 2, height=3.0, sharey=True)
    for axes, by in zip(panels, OBJECTIVES, strict=True):
        kept = scores[by].idxmin()
        _draw_runs(axes, scores, by, s=60, color=np.where(scores.index == kept, RED, BLUE))
        spots = scores[[by, "accuracy"]].to_numpy()
        for number, spot, way in zip(scores["run"], spots, _ways_out(spots), strict=True):
            axes.annotate(number, spot, 11 * way, textcoords="offset points", **_CENTERED)
        axes.set_title(f"{OBJECTIVES[by][0]} keeps run {scores['run'][kept]}")
        axes.margins(0.14)
        axes.label_outer()
    return figure


def accuracy_against_objective(
    batches: Sequence[tuple[int, pd.DataFrame]], by: str = "sse"
) -> Figure:
    """A panel for each (m, scores) pair, with its least-squares line."""
    figure, panels = new_figure(1, len(batches), height=3.0, squeeze=False)
    for axes, (m, scores) in zip(panels.flat, batches, strict=True):
        x, y = scores[by], scores["accuracy"]
        _draw_runs(axes, scores, by, s=22, color=BLUE, alpha=0.6)
        link = correlation(x, y)
        if not np.isnan(link.value):
            slope = link.value * y.std() / x.std()
            ends = np.array([x.min(), x.max()])
            axes.plot(ends, y.mean() + slope * (ends - x.mean()), color=INK, lw=1.5)
        axes.set_title(f"{m:,} images: correlation {link:.2f}".partition(" (")[0])
    return figure


def histogram(scores: pd.DataFrame, m: int) -> Figure:
    """How many runs reach each accuracy, with the mean and the run of lowest SSE."""
    accuracies = scores["accuracy"]
    # Accuracy moves in steps of 1/m, so a bar must span a whole number of them.
    right = np.round(accuracies * m)
    width = max(np.ceil(np.ptp(right) / 30), 1)
    edges = (np.arange(right.min(), right.max() + width + 1, width) - 0.5) / m
    figure, axes = new_figure(height=2.7)
    axes.hist(accuracies, edges, color=BLUE, alpha=0.75, edgecolor="white")
    mean, kept = accuracies.mean(), accuracies[scores["sse"].idxmin()]
    axes.axvline(mean, color=INK, label=f"Mean: {mean:.1%}")
    axes.axvline(kept, color=RED, ls="--", label=f"Lowest SSE: {kept:.1%}")
    axes.set(xlabel=ACCURACY, ylabel="Runs")
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    percent_axis(axes.xaxis)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def best_of_n(best: pd.DataFrame) -> Figure:
    """The SSE and accuracy of the best of n runs, with the band that holds 80% of outcomes."""
    figure, panels = new_figure(1, 2, height=2.8, sharex=True)
    for axes, column, color in zip(panels, ("sse", "accuracy"), (BLUE, ORANGE), strict=True):
        band = best[f"{column}_low"], best[f"{column}_high"]
        axes.fill_between(best.index, *band, color=color, alpha=0.2, lw=0)
        axes.plot(best.index, best[column], color=color, marker="o", markersize=5)
        axes.set(xscale="log", xlabel="Runs to choose from, n")
        axes.set_xticks(best.index, best.index)
        axes.minorticks_off()
    _objective_axis(panels[0].yaxis, "sse", best["sse"])
    panels[1].set_ylabel(ACCURACY)
    percent_axis(panels[1].yaxis)
    return figure


def among_random(scores: pd.DataFrame, random: pd.DataFrame) -> Figure:
    """Runs, named by their index, in the cloud of random ones, by SSE and accuracy."""
    figure, axes = new_figure(height=3.0)
    _draw_runs(axes, random, "sse", s=22, color=GREY, alpha=0.45, label="Random starts")
    looks = zip(cycle(MARKERS[1:]), cycle(PALETTE))
    for (name, run), (marker, color) in zip(scores.iterrows(), looks, strict=False):
        axes.scatter(run.sse, run.accuracy, 110, color, marker=marker, edgecolor=INK, label=name)
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), labelspacing=0.9)
    return figure
