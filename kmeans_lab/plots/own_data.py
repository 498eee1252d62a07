"""Pictures of a reader's own data, which may be images or a table."""

import numpy as np
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.datasets import Dataset
from kmeans_lab.experiments.own_data import means_of_clusters, spreads
from kmeans_lab.formats import percent
from kmeans_lab.locale import _
from kmeans_lab.plots.images import image_grid
from kmeans_lab.plots.style import INK, MARKERS, PALETTE, literal, new_figure
from kmeans_lab.tables.own_data import feature_names

__all__ = ["cluster_map", "cluster_means", "some_images"]

MAX_FEATURES = 15
MAX_POINTS = 3000
MAX_ANNOTATED = 12  # clusters whose means still fit across the page as numbers


def some_images(data: Dataset, n: int = 10) -> Figure:
    """From the first to the last, since a file may be sorted by class."""
    rows = np.unique(np.linspace(0, len(data.X) - 1, n).astype(int))
    labels = None if data.y is None else data.y[rows].tolist()
    return _grid(data.X[rows], data, labels)


def _grid(images: np.ndarray, data: Dataset, titles: list | None) -> Figure:
    figure = image_grid(images, data.images.shape[1:], titles)
    if data.from_pictures:
        figure.axes[0].images[0].set_cmap("gray")  # or photographs would be negatives
    return figure


def cluster_means(run: Run, data: Dataset) -> Figure:
    """Images are drawn. Of a table, the features that most set the clusters apart are listed."""
    means, sizes = means_of_clusters(run, data), np.bincount(run.labels)
    k = len(means)
    if data.image_shape:
        titles = [_("Cluster {n}").format(n=j + 1) for j in range(k)]
        return _grid(means, data, titles)
    spread = spreads(data.X)
    offsets = (means - np.average(means, 0, sizes)) / np.where(spread > 0, spread, np.inf)
    shown = np.argsort(-(sizes @ offsets**2), kind="stable")[:MAX_FEATURES]
    figure, axes = new_figure(height=max(0.27 * len(shown) + 1, 2.6))
    colors = axes.imshow(offsets[:, shown].T, cmap="RdBu_r", vmin=-2, vmax=2, aspect="auto")
    if k <= MAX_ANNOTATED:
        for (j, row), mean in np.ndenumerate(means[:, shown]):
            text = f"{mean:,.0f}" if 1000 <= abs(mean) < 1e7 else f"{mean:.3g}"
            ink = "white" if abs(offsets[j, shown[row]]) > 1.3 else INK
            axes.text(j, row, text, ha="center", va="center", color=ink, fontsize=min(10, 85 / k))
    names = feature_names(data)
    axes.set_yticks(range(len(shown)), [literal(names[column][:32]) for column in shown])
    ticks = range(0, k, -(-k // 20))
    axes.set_xticks(ticks, [j + 1 for j in ticks])
    title = _("Means of {shown} of the {total:,} features")
    title = _("Means of the features") if len(shown) == len(names) else title
    axes.set(xlabel=_("Cluster"), title=title.format(shown=len(shown), total=len(names)))
    axes.grid(False)
    figure.colorbar(colors, label=_("From the overall mean\n(standard deviations)"), extend="both")
    return figure


def cluster_map(run: Run, X: np.ndarray) -> Figure:
    """A sample of the rows along their two principal directions, with numbered centres."""
    from sklearn.decomposition import PCA

    rows = np.random.default_rng(0).permutation(len(X))[:MAX_POINTS]
    sample, centers = (np.pad(part, [(0, 0), (0, 1)]) for part in (X[rows], run.centers))
    view = PCA(2, random_state=0).fit(sample.astype(np.float64))  # the padding allows one feature
    points = view.transform(sample)
    figure, axes = new_figure(height=4.2)
    for j, center in enumerate(view.transform(centers)):
        color, marker = PALETTE[j % len(PALETTE)], MARKERS[(j + j // len(PALETTE)) % len(MARKERS)]
        members = points[run.labels[rows] == j]
        axes.scatter(*members.T, s=24 if len(rows) < 500 else 7, color=color, marker=marker, lw=0)
        badge = {"boxstyle": "circle", "facecolor": "white", "edgecolor": color, "linewidth": 2}
        axes.text(*center, str(j + 1), ha="center", va="center", bbox=badge, fontsize=10)
    first, second = (percent(share, 0) for share in view.explained_variance_ratio_)
    axes.set_xlabel(_("First principal direction ({share} of the variance)").format(share=first))
    axes.set_ylabel(_("Second ({share})").format(share=second))
    axes.set_aspect("equal", adjustable="datalim")
    return figure
