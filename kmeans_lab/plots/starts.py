"""Starts that were chosen, by hand or by a rule, against random ones."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from kmeans_lab.locale import N_, _
from kmeans_lab.plots.images import Shape, image_rows
from kmeans_lab.plots.restarts import draw_runs
from kmeans_lab.plots.samples_of_runs import spread
from kmeans_lab.plots.style import GREY, INK, MARKERS, PALETTE, literal, new_figure

__all__ = ["among_random", "picks", "seedings"]

_NAMES = {
    "published": N_("Published picks"),
    "first": N_("First of each"),
    "typical": N_("Most typical"),
    "farthest": N_("Farthest-point"),
    "random": N_("Random starts"),
}


def start_name(name: str) -> str:
    """What the reader calls one of our starts. Any other name is the reader's own."""
    return _(_NAMES[name]) if name in _NAMES else name


def picks(starts: Mapping[str, list[int]], X: np.ndarray, y: np.ndarray, shape: Shape) -> Figure:
    """A row for each named list of image numbers, in the order of the images' classes."""
    rows = {start_name(name): np.array(numbers) - 1 for name, numbers in starts.items()}
    return image_rows({name: X[r[y[r].argsort(kind="stable")]] for name, r in rows.items()}, shape)


def seedings(batches: Mapping[str, pd.DataFrame]) -> Figure:
    """The accuracy of each run, with a row for each rule."""
    return spread({start_name(name): scores["accuracy"] for name, scores in batches.items()})


def among_random(scores: pd.DataFrame, random: pd.DataFrame) -> Figure:
    """Runs, named by their index, in the cloud of random ones, by SSE and accuracy."""
    figure, axes = new_figure(height=3.0)
    draw_runs(axes, random, "sse", s=22, color=GREY, alpha=0.45, label=start_name("random"))
    looks = zip(cycle(MARKERS[1:]), cycle(PALETTE))
    for (name, run), (marker, color) in zip(scores.iterrows(), looks, strict=False):
        label = literal(start_name(str(name)))
        axes.scatter(run.sse, run.accuracy, 110, color, marker=marker, edgecolor=INK, label=label)
    axes.legend(loc="center left", bbox_to_anchor=(1.01, 0.5), labelspacing=0.9)
    return figure
