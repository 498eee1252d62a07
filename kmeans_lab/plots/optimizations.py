"""Bisecting in the plane, and every optimisation beside random starts."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.experiments.shapes import Shape
from kmeans_lab.locale import _
from kmeans_lab.plots.plane import clusters
from kmeans_lab.plots.samples_of_runs import draw_spread
from kmeans_lab.plots.style import GREY, new_figure
from kmeans_lab.tables.optimizations import name_of

__all__ = ["bisected_shapes", "methods_compared", "splits"]


def splits(points: np.ndarray, stages: Sequence[Run]) -> Figure:
    """A panel for the clusters after each split."""
    titled = enumerate(stages, start=1)
    return clusters({_("After split {n}").format(n=n): (points, run) for n, run in titled})


def bisected_shapes(shapes: Mapping[str, Shape], runs: Mapping[str, Run]) -> Figure:
    """A panel for each run, on the shape of the same name."""
    return clusters({name_of(key): (shapes[key].X, run) for key, run in runs.items()})


def methods_compared(scores: pd.DataFrame) -> Figure:
    """A panel of accuracies for each sample. The line is the mean of the first method."""
    samples = scores.groupby("m")
    height = 1.0 + 0.33 * scores["method"].nunique()
    figure, panels = new_figure(1, len(samples), height=height, sharey=True, squeeze=False)
    for axes, (m, runs) in zip(panels[0], samples, strict=True):
        by_method = runs.groupby("method", sort=False)["accuracy"]
        draw_spread(axes, {name_of(key): values for key, values in by_method}, _("Accuracy (%)"))
        axes.axvline(by_method.mean().iloc[0], color=GREY, linestyle="--", linewidth=1)
        axes.set_title(f"$m$ = {m:,}")
    return figure
