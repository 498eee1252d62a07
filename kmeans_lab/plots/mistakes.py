"""The confusion matrix."""

from matplotlib.artist import setp
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from kmeans_core import Run
from kmeans_lab.experiments import scores
from kmeans_lab.locale import _
from kmeans_lab.plots.style import literal, new_figure

__all__ = ["confusion"]


def confusion(run: Run, truth: ArrayLike) -> Figure:
    """True classes against the votes of their clusters. Right answers lie on the diagonal."""
    import seaborn as sns  # slow to import

    counts = scores.confusion(run, truth).rename(index=literal, columns=literal)
    few = len(counts) <= 16
    slant = min(max(map(len, counts.index)), 20) // 4  # long names need slanting, and room for it
    figure, axes = new_figure(height=(3.2 if few else 4.6) + 0.2 * slant, width=6.4 + 0.3 * slant)
    sns.heatmap(
        counts,
        ax=axes,
        mask=counts == 0,
        vmin=0,
        cmap="Blues",
        annot=few,
        fmt="d",
        annot_kws={"fontsize": 9},
        linewidths=0.5,
        linecolor="#EBEBEB",
        cbar_kws={"label": _("Number of images"), "format": "{x:,.0f}"},
    )
    axes.grid(False)
    axes.tick_params(length=0)
    axes.tick_params(axis="y", labelrotation=0)
    if slant:
        setp(axes.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
    axes.set(xlabel=_("Vote of the image's cluster"), ylabel=_("True class"))
    axes.collections[0].colorbar.locator.set_params(integer=True)
    return figure
