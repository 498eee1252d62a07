"""Objectives and accuracies: within a run, across runs, and as restarts add up."""

from collections.abc import Sequence
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from kmeans_core import Run
from kmeans_lab.experiments.estimates import correlation
from kmeans_lab.formats import number, percent
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, INK, MARKERS, ORANGE, RED, new_figure, percent_axis

__all__ = ["accuracy_against_sse", "best_of_n", "choice", "histogram", "histories"]

_CENTERED: dict[str, Any] = {"ha": "center", "va": "center", "size": 10}


def _objective_axis(axis: Axis, by: str, values: ArrayLike) -> None:
    """Count in thousands or millions, and say so in the label rather than in a corner."""
    power = 3 * int(np.log10(max(np.asarray(values).max(), 1)) // 3)
    label = _("SSE ({scale}grey levels²)") if by == "sse" else _("J ({scale}grey levels)")
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda value, _position: f"{value / 10**power:,.6g}")
    # Not as a formula: Matplotlib sets a label that holds one in a font with no Chinese.
    raised = "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(power))
    axis.set_label_text(label.format(scale=f"10{raised} " if power else ""))


def draw_runs(axes: Axes, scores: pd.DataFrame, by: str, **look: Any) -> None:
    """A dot for each run: its accuracy against its "sse" or "distance_sum"."""
    axes.scatter(scores[by], scores["accuracy"], lw=0, **look)
    _objective_axis(axes.xaxis, by, scores[by])
    percent_axis(axes.yaxis)
    axes.set_ylabel(_("Accuracy (%)"))


def histories(runs: Sequence[Sequence[Run]]) -> Figure:
    """The SSE, and how many images change cluster. Each run is a list of its `steps`."""
    figure, (left, right) = new_figure(1, 2, height=2.8, sharex=True)
    for n, (passes, marker) in enumerate(zip(runs, cycle(MARKERS)), start=1):
        numbers = [step.n_iter for step in passes]
        moved = [np.sum(before.labels != after.labels) for before, after in pairwise(passes)]
        look = {"marker": marker, "markersize": 5, "label": _("Run {n}").format(n=n)}
        left.plot(numbers, [step.sse for step in passes], **look)
        right.plot(numbers[1:], moved, **look)
    _objective_axis(left.yaxis, "sse", [passes[0].sse for passes in runs])
    left.set_xlabel(_("Pass"))
    left.legend(handles=left.lines[: len(MARKERS)])
    right.set(xlabel=_("Pass"), ylabel=_("Images moved"))
    for axis in (right.xaxis, right.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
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
    names = {"sse": "SSE", "distance_sum": "J"}
    for axes, by in zip(panels, names, strict=True):
        kept = scores[by].idxmin()
        draw_runs(axes, scores, by, s=60, color=np.where(scores.index == kept, RED, BLUE))
        spots = scores[[by, "accuracy"]].to_numpy()
        for n, spot, way in zip(scores["run"], spots, _ways_out(spots), strict=True):
            axes.annotate(n, spot, 11 * way, textcoords="offset points", **_CENTERED)
        axes.set_title(
            _("{objective} keeps run {n}").format(objective=names[by], n=scores["run"][kept])
        )
        axes.margins(0.14)
        axes.label_outer()
    return figure


def accuracy_against_sse(batches: Sequence[tuple[int, pd.DataFrame]]) -> Figure:
    """A panel for each (m, scores) pair, with its least-squares line."""
    figure, panels = new_figure(1, len(batches), height=3.0, squeeze=False)
    for axes, (m, scores) in zip(panels.flat, batches, strict=True):
        x, y = scores["sse"], scores["accuracy"]
        draw_runs(axes, scores, "sse", s=22, color=BLUE, alpha=0.6)
        r = correlation(x, y).value
        if not np.isnan(r):
            ends = np.array([x.min(), x.max()])
            axes.plot(ends, y.mean() + r * y.std() / x.std() * (ends - x.mean()), color=INK, lw=1.5)
        axes.set_title(_("{m:,} images: correlation {r}").format(m=m, r=number(r, 2)))
    return figure


def histogram(scores: pd.DataFrame) -> Figure:
    """How many runs reach each accuracy, with the mean and the run of lowest SSE."""
    accuracies = scores["accuracy"]
    # Accuracy moves in steps of 1/m, so a bar must span a whole number of them.
    step = min(np.diff(np.unique(accuracies.round(9))), default=0.01)
    width = step * max(np.ceil(round(np.ptp(accuracies) / step) / 30), 1)
    edges = np.arange(accuracies.min() - step / 2, accuracies.max() + width, width)
    figure, axes = new_figure(height=2.7)
    axes.hist(accuracies, edges, color=BLUE, alpha=0.75, edgecolor="white")
    mean, kept = accuracies.mean(), accuracies[scores["sse"].idxmin()]
    axes.axvline(mean, color=INK, label=_("Mean: {accuracy}").format(accuracy=percent(mean)))
    axes.axvline(
        kept, color=RED, ls="--", label=_("Lowest SSE: {accuracy}").format(accuracy=percent(kept))
    )
    axes.set(xlabel=_("Accuracy (%)"), ylabel=_("Number of runs"))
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
        axes.set(xscale="log", xlabel=_("Runs to choose from, n"))
        axes.set_xticks(best.index, best.index)
        axes.minorticks_off()
    _objective_axis(panels[0].yaxis, "sse", best["sse"])
    panels[1].set_ylabel(_("Accuracy (%)"))
    percent_axis(panels[1].yaxis)
    return figure
