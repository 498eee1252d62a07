"""The elbow, the silhouette and the gap statistic, side by side."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kmeans_lab.experiments.choosing_k import suggest_k
from kmeans_lab.locale import _
from kmeans_lab.plots.style import BLUE, GREY, RED, new_figure

__all__ = ["k_sweep"]


def k_sweep(sweep: pd.DataFrame, true_k: int | None = None) -> Figure:
    """A `sweep_k` table. A ring marks each criterion's choice, and a dashed line `true_k`."""
    figure, (elbow, silhouette, gap) = new_figure(1, 3, height=2.6, sharex=True)
    by_k, choices = sweep.set_index("k"), suggest_k(sweep)
    by_k["elbow"] = 100 * by_k["sse"] / by_k["sse"].iloc[0]
    panels = [
        (elbow, "elbow", _("Elbow: $k$ = {k}"), _("Relative SSE (%)")),
        (silhouette, "silhouette", _("Silhouette: $k$ = {k}"), _("Mean silhouette")),
        (gap, "gap", _("Gap: $k$ = {k}"), _("Gap in log SSE")),
    ]
    for axes, name, title, label in panels:
        k, curve = choices[name], by_k[name]
        axes.plot(curve, "o-", color=BLUE, markersize=4, linewidth=1.5)
        axes.plot(k, curve[k], "o", color=RED, markersize=12, fillstyle="none", markeredgewidth=2)
        axes.set(title=title.format(k=k), xlabel=_("Clusters, $k$"), ylabel=label)
        axes.margins(0.08)
        if true_k is not None:
            axes.axvline(true_k, color=GREY, linestyle="--", linewidth=1, zorder=1)
    gap.errorbar(by_k.index, by_k["gap"], by_k["gap_error"], fmt="none", color=BLUE, linewidth=1)
    gap.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    elbow.set_yscale("log")
    low, high = elbow.get_ylim()
    elbow.set_yticks(_round_percentages(low, high))
    elbow.yaxis.set_major_formatter("{x:g}")
    elbow.minorticks_off()
    return figure


def _round_percentages(low: float, high: float) -> list[float]:
    """Ticks for a log axis that may span a few per cent, or many powers of ten."""
    if high < 8 * low:
        ticks = list(MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high))
    else:
        steps = (1, 3) if high < 1000 * low else (1,)
        ticks = [step * 10.0**power for power in range(-12, 3) for step in steps]
    return [tick for tick in ticks if low <= tick <= high]
