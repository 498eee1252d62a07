"""Figures for the paper's method: its Gaussians, and what each of its parts is worth."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Ellipse
from matplotlib.ticker import MaxNLocator

from kmeans_lab.experiments.estimates import mean_interval
from kmeans_lab.experiments.paper import EM_START, KMEANS, results_of
from kmeans_lab.experiments.paper_claims import lead
from kmeans_lab.locale import _
from kmeans_lab.plots.images import Shape, image_rows
from kmeans_lab.plots.samples_of_runs import draw_spread, spread
from kmeans_lab.plots.style import (
    BLUE,
    GREY,
    INK,
    MARKERS,
    PALETTE,
    RED,
    literal,
    new_figure,
    percent_axis,
)
from kmeans_lab.tables.paper import name_of

if TYPE_CHECKING:
    from kmeans_lab.methods.em import EMRun
    from kmeans_lab.methods.mixture import Mixture

__all__ = [
    "accuracy_grid",
    "by_shrinkage",
    "effects",
    "em_steps",
    "log_likelihoods",
    "paper_stages",
    "rivals_by_data",
    "rivals_on_one",
]


def em_steps(X: np.ndarray, fits: Sequence["Mixture"]) -> Figure:
    """EM's start, its first M step and its last, from the fit after each."""
    titles = _("The start"), _("After one M step"), _("After {n} M steps").format(n=len(fits) - 1)
    return _mixtures(X, dict(zip(titles, [*fits[:2], fits[-1]], strict=True)))


def by_shrinkage(X: np.ndarray, fits: Sequence["Mixture"]) -> Figure:
    """Each fit, under its shrinkage."""
    return _mixtures(X, {_shrinkage(fit): fit for fit in fits})


def _shrinkage(fit: "Mixture") -> str:
    return f"λ = {fit.shrinkage:.2g}"


def _mixtures(X: np.ndarray, fits: Mapping[str, "Mixture"]) -> Figure:
    """Points in the plane under each named fit, with an ellipse at two standard deviations."""
    figure, panels = new_figure(1, len(fits), height=2.4, sharex=True, sharey=True, squeeze=False)
    for axes, (title, fit) in zip(panels[0], fits.items(), strict=True):
        for j, gaussian in enumerate(fit.gaussians):
            color, marker = PALETTE[j % len(PALETTE)], MARKERS[j % len(MARKERS)]
            axes.scatter(*X[fit.labels == j].T, s=9, color=color, marker=marker, alpha=0.7, lw=0)
            _draw_ellipse(axes, gaussian.mean, gaussian.covariance)
        axes.set(title=title, xlabel="$x_1$", aspect="equal")
        axes.grid(False)
    (left, bottom), (right, top) = X.min(axis=0) - 1, X.max(axis=0) + 1
    panels[0, 0].set(ylabel="$x_2$", xlim=(left, right), ylim=(bottom, top))
    return figure


def _draw_ellipse(axes: Axes, mean: np.ndarray, covariance: np.ndarray) -> None:
    variances, directions = np.linalg.eigh(covariance)
    width, height = 4 * np.sqrt(variances)
    angle = np.degrees(np.arctan2(directions[1, 0], directions[0, 0]))
    axes.add_patch(Ellipse(tuple(mean), width, height, angle=angle, fill=False, color=INK, lw=1.2))
    axes.plot(*mean, "X", color=INK, markeredgecolor="white", markersize=9)


def log_likelihoods(fits: Sequence["Mixture"]) -> Figure:
    """The log-likelihood of each fit, for an average point, at each E step."""
    figure, axes = new_figure(height=2.4)
    for fit, marker in zip(fits, MARKERS, strict=False):
        steps = np.arange(1, fit.n_iter + 1)
        axes.plot(
            steps, fit.log_likelihoods / len(fit.labels), marker=marker, label=_shrinkage(fit)
        )
    axes.set(xlabel=_("E step"), ylabel=_("Log-likelihood per point"))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside right center")
    return figure


def rivals_by_data(runs: pd.DataFrame) -> Figure:
    """A panel for each data set, with a dot for each run of each method."""
    names, methods = runs["data"].unique(), runs["method"].unique()
    height = 1.0 + 0.45 * len(methods)
    figure, panels = new_figure(1, len(names), height=height, sharey=True, squeeze=False)
    for axes, data in zip(panels[0], names, strict=True):
        draw_spread(axes, _by_method(runs[runs["data"] == data]), "")
        axes.set_title(_title(runs, data))
        axes.locator_params(axis="x", nbins=3)
    figure.supxlabel(_("One-to-one accuracy (%)"), fontsize="medium")
    return figure


def rivals_on_one(runs: pd.DataFrame) -> Figure:
    """A dot for each run of each method, on one data set."""
    return spread(_by_method(runs), _("One-to-one accuracy (%)"))


def _by_method(runs: pd.DataFrame) -> dict[str, pd.Series]:
    return {name_of(key): values for key, values in runs.groupby("method", sort=False).one_to_one}


def paper_stages(X: np.ndarray, run: "EMRun", basis: np.ndarray, shape: Shape) -> Figure:
    """The centres after each step of the paper's method, above the rival's basis vectors."""
    stages = enumerate([run.em_centers, run.sample_run.centers, run.centers], start=2)
    rows = {
        _("Start"): X[run.initial_rows],
        **{_("Step {n}").format(n=n): centers for n, centers in stages},
        _("Basis"): X.max() * basis / basis.max(axis=1, keepdims=True),
    }
    return image_rows(rows, shape)


def accuracy_grid(runs: pd.DataFrame, methods: Collection[str]) -> Figure:
    """Mean accuracy and its margin by method and data set, coloured by the gain over k-means."""
    means = 100 * runs.pivot_table("one_to_one", "method", "data", sort=False)
    gains = (means - means.loc[KMEANS]).loc[list(methods)]
    limit = max(gains.abs().max(axis=None), 1)
    figure, axes = new_figure(height=0.7 + 0.27 * len(methods))
    picture = axes.imshow(gains, cmap="RdBu", vmin=-limit, vmax=limit, aspect="auto")
    for (row, column), gain in np.ndenumerate(gains):
        mean = mean_interval(100 * results_of(runs, gains.columns[column], gains.index[row]))
        color = "white" if abs(gain) > 0.6 * limit else INK
        text = f"{mean.value:.1f} ± {mean.high - mean.value:.1f}"
        axes.text(column, row, text, ha="center", va="center", color=color, fontsize=8.5)
    distances = np.array([method.split("/")[-1] for method in methods])
    for row in np.flatnonzero(distances[1:] != distances[:-1]):
        axes.axhline(row + 0.5, color="white", lw=4)
    axes.set_xticks(range(gains.shape[1]), [_title(runs, data) for data in gains.columns])
    axes.set_yticks(range(len(methods)), [name_of(method) for method in methods])
    axes.tick_params(length=0, labeltop=True, labelbottom=False, labelsize=9.5)
    axes.set_frame_on(False)
    axes.grid(False)
    figure.colorbar(picture, label=_("Gain over k-means (points)"), pad=0.015, aspect=30)
    return figure


def effects(runs: pd.DataFrame) -> Figure:
    """A panel for each single change to k-means: its gain on each data set, with the interval."""
    changes = {
        _("EM start alone"): EM_START,
        _("Ratio distance alone"): "random/ratio",
        _("Rescaling alone"): "rescaled",
    }
    names = runs["data"].unique()
    figure, panels = new_figure(
        1, len(changes), height=2.8, sharex=True, sharey=True, squeeze=False
    )
    for axes, (title, method) in zip(panels[0], changes.items(), strict=True):
        axes.axvline(0, color=INK, lw=1)
        for row, data in enumerate(names):
            gain = lead(runs, data, method)
            color = {1: BLUE, -1: RED, 0: GREY}[gain.sign]
            axes.plot([gain.low, gain.high], [row, row], color=color)
            axes.plot(gain.value, row, "o", color=color)
        axes.set_title(title)
        percent_axis(axes.xaxis)
    panels[0, 0].set_yticks(range(len(names)), [literal(name_of(data)) for data in names])
    panels[0, 0].set_ylim(len(names) - 0.5, -0.5)
    figure.supxlabel(_("Gain over k-means (points)"), fontsize="medium")
    return figure


def _title(runs: pd.DataFrame, data: str) -> str:
    features = runs.loc[runs["data"] == data, "features"].iloc[0]
    return literal(name_of(data)) + "\n" + _("{n:,} features").format(n=features)
