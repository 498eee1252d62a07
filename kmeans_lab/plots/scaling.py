"""Scores and costs against the number of images m, or of clusters k."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from kmeans_lab.experiments.estimates import correlation
from kmeans_lab.locale import N_, _
from kmeans_lab.plots.samples_of_runs import spread
from kmeans_lab.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, new_figure, percent_axis

__all__ = [
    "accuracy_against_m",
    "any_images",
    "correlation_against_m",
    "cost_against_m",
    "effort_against_k",
    "first_images",
    "scores_against_k",
]

_AXIS_LABELS = {"m": N_("Images, $m$"), "k": N_("Clusters, $k$")}
_LOOKS = {  # column: (legend, colour, marker)
    "accuracy": (N_("Clustered images"), BLUE, "o"),
    "test_accuracy": (N_("Test images"), ORANGE, "s"),
    "chance": (N_("Shuffled labels"), GREY, "v"),
    "nmi": ("NMI", GREEN, "D"),
    "ari": ("ARI", PURPLE, "^"),
    "passes": ("", BLUE, "o"),
}


def _set_x_axis(axes: Axes, values: pd.Series) -> None:
    """Label m or k, on a log scale if it spans a wide range."""
    label = _(_AXIS_LABELS[str(values.name)])
    if values.max() > 6 * values.min():
        axes.set_xscale("log")
        label = _("{label} (log scale)").format(label=label)
        if values.max() < 100 * values.min():
            ticks = np.outer(10 ** np.arange(9), [1, 3]).ravel()
            axes.set_xticks(ticks[(ticks >= values.min()) & (ticks <= values.max())])
        axes.xaxis.set_minor_formatter("")
    elif values.name == "k":
        axes.set_xticks(values.unique())
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_xlabel(label)


def _draw_bands(axes: Axes, scores: pd.DataFrame, by: str, columns: list[str]) -> None:
    """For each column, its mean, and a band that holds the middle 90% of the runs."""
    for column in columns:
        label, color, marker = _LOOKS[column]
        runs = scores.groupby(by)[column]
        low, high = runs.quantile(0.05), runs.quantile(0.95)
        axes.fill_between(low.index, low, high, color=color, alpha=0.18, linewidth=0)
        axes.plot(runs.mean(), color=color, marker=marker, markersize=5, label=_(label))
    _set_x_axis(axes, scores[by])
    axes.set_ylim(bottom=min(0, scores[columns].min().min()))


def _draw_accuracies(axes: Axes, scores: pd.DataFrame, by: str) -> None:
    _draw_bands(axes, scores, by, ["accuracy", "test_accuracy", "chance"])
    axes.set_ylabel(_("Accuracy (%)"))
    percent_axis(axes.yaxis)


def first_images(batches: Mapping[int, pd.DataFrame]) -> Figure:
    """The accuracy of each run on the first m images, for each m."""
    return spread({_("First {m:,} images").format(m=m): batches[m]["accuracy"] for m in batches})


def any_images(accuracies: Mapping[int, Sequence[float]]) -> Figure:
    """The accuracy on each random sample of m images, for each m."""
    return spread({_("Any {m:,} images").format(m=m): accuracies[m] for m in accuracies})


def accuracy_against_m(scores: pd.DataFrame) -> Figure:
    """Accuracy on the clustered images, on the test images and against shuffled labels."""
    figure, axes = new_figure(height=3.0)
    _draw_accuracies(axes, scores, "m")
    figure.legend(loc="outside upper center", ncols=3)
    return figure


def scores_against_k(scores: pd.DataFrame, n_classes: int) -> Figure:
    """The three accuracies beside NMI and ARI. A dashed line marks the number of classes."""
    figure, (votes, indices) = new_figure(1, 2)
    _draw_accuracies(votes, scores, "k")
    _draw_bands(indices, scores, "k", ["nmi", "ari"])
    indices.set(ylabel=_("Score (1 is perfect)"), ylim=(None, 1.04))
    votes.set_ylim(top=1.04)
    for axes in votes, indices:
        axes.axvline(n_classes, color=GREY, linestyle="--", linewidth=1)
    figure.legend(loc="outside upper center", ncols=5, columnspacing=1.2)
    return figure


def effort_against_k(scores: pd.DataFrame) -> Figure:
    """Passes a run, what they would cost the plain algorithm, and the time they took ours."""
    figure, (passes, work, time) = new_figure(1, 3, height=2.7)
    _draw_bands(passes, scores, "k", ["passes"])
    passes.set_ylabel(_("Passes a run"))
    means = scores.groupby("k").mean()
    distances = means["passes"] * means["m"] * means.index / 1000
    panels = [
        (work, distances, _("Distances (thousands)"), _("Plain algorithm")),
        (time, 1000 * means["seconds"], _("Time a run (ms)"), _("Our engine")),
    ]
    for axes, curve, label, title in panels:
        axes.plot(curve, "o-", color=BLUE, markersize=5)
        axes.set(ylabel=label, title=title, ylim=(0, 1.1 * curve.max()))
        _set_x_axis(axes, scores["k"])
    passes.set_title(_("Either algorithm"))
    return figure


def correlation_against_m(scores: pd.DataFrame) -> Figure:
    """Accuracy against SSE at the smallest and largest m, and their correlation at every m."""
    figure, (*ends, trend) = new_figure(1, 3, height=2.8, width_ratios=[1, 1, 1.4])
    ends[1].sharey(ends[0])
    for axes, m in zip(ends, (scores["m"].min(), scores["m"].max()), strict=True):
        runs = scores[scores["m"] == m]
        lowest = runs["sse"].min()  # 0 at k = m
        excess = 100 * (runs["sse"] - lowest) / (lowest or 1)
        axes.scatter(excess, runs["accuracy"], s=16, color=BLUE, alpha=0.5, linewidths=0)
        axes.set(title=f"$m$ = {m:,}", xlabel=_("SSE above lowest (%)"))
        percent_axis(axes.yaxis)
    ends[0].set_ylabel(_("Accuracy (%)"))
    for m, runs in scores.groupby("m"):
        r = correlation(runs["sse"], runs["accuracy"])
        trend.plot([m, m], [r.low, r.high], color=BLUE, linewidth=1.5)
        trend.plot(m, r.value, "o", color=BLUE, markersize=5)
    trend.axhline(0, color=INK, linewidth=1)
    trend.set(title=_("Every size"), ylabel=_("Correlation"), ylim=(-1.05, 1.05))
    _set_x_axis(trend, scores["m"])
    return figure


def cost_against_m(costs: pd.DataFrame, scores: pd.DataFrame) -> Figure:
    """The time of a pass, from `pass_cost`, and the number of passes, from `score_batch`."""
    figure, (time, passes) = new_figure(1, 2, height=3.0)
    time.plot(costs["m"], 1000 * costs["plain"], "s-", color=ORANGE, label=_("Plain pass"))
    time.plot(costs["m"], 1000 * costs["ours"], "o-", color=BLUE, label=_("Our engine"))
    time.set(yscale="log", ylabel=_("Time a pass (ms, log scale)"))
    time.yaxis.set_major_locator(LogLocator(subs=(1, 3), numticks=12))
    time.yaxis.set_major_formatter("{x:g}")
    time.yaxis.set_minor_formatter("")
    time.legend()
    _set_x_axis(time, costs["m"])
    _draw_bands(passes, scores, "m", ["passes"])
    passes.set_ylabel(_("Passes a run"))
    return figure
