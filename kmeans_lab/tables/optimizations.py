"""A larger k, k-means++ and bisecting, beside random starts."""

from collections.abc import Mapping, Sequence

import pandas as pd

from kmeans_core import Run
from kmeans_lab.experiments.optimizations import gains
from kmeans_lab.formats import duration, number, signed
from kmeans_lab.locale import N_, _

__all__ = ["empty_clusters", "gains_over_random", "method_means", "on_shapes", "ways_to_stop"]

NAMES = {
    "random": N_("Random starts"),
    "larger-k": N_("A larger k"),
    "greedy-k-means++": N_("Greedy k-means++"),
    "largest-sse": N_("Largest SSE, splits only"),
    "largest-sse+lloyd": N_("Largest SSE + Lloyd"),
    "best-gain": N_("Best gain, splits only"),
    "best-gain+lloyd": N_("Best gain + Lloyd"),
    "round": N_("Round"),
    "stretched": N_("Stretched"),
    "unequal-sizes": N_("Unequal sizes"),
    "unequal-densities": N_("Unequal densities"),
}
VERDICTS = {1: N_("better"), -1: N_("worse"), 0: N_("unclear")}


def name_of(key: str) -> str:
    """The name of a method or a shape. A reader's own is shown as it was given."""
    return _(NAMES[key]) if key in NAMES else key


def gains_over_random(scores: pd.DataFrame, random: pd.DataFrame) -> pd.DataFrame:
    """For each method and sample, the gain in accuracy with its interval, and a verdict."""
    found, columns = gains(scores, random), []
    for m in scores["m"].unique():
        rows = found.loc[m]
        columns += [
            rows.apply(_with_interval, axis=1).rename(_("Gain on {m:,} images").format(m=m)),
            rows["sign"].map(VERDICTS).map(_).rename(_("Verdict")),
        ]
    return pd.concat(columns, axis=1).rename(index=name_of).rename_axis(_("Method"))


def _with_interval(gain: pd.Series) -> str:
    # An end printed as 0.0 would seem to contradict a clear verdict.
    digits = 2 if gain["sign"] and gain[["low", "high"]].abs().min() < 0.0005 else 1
    value, low, high = (signed(gain[part], digits) for part in ("value", "low", "high"))
    return f"{value} (" + _("{low} to {high}").format(low=low, high=high) + ")"


def method_means(scores: pd.DataFrame) -> pd.DataFrame:
    """One row a method, on the largest sample. The SSE is relative to that of the first method."""
    runs = scores[scores["m"] == scores["m"].max()].groupby("method", sort=False)
    means = runs.mean()
    table = {
        _("Accuracy (%)"): (100 * means["accuracy"]).apply(number, digits=1),
        _("SD (points)"): (100 * runs["accuracy"].std()).apply(number, digits=1),
        "ARI": means["ari"].apply(number, digits=2),
        "SSE (%)": (100 * means["sse"] / means["sse"].iloc[0]).apply(number, digits=1),
        _("Agreement"): means["agreement"].apply(number, digits=2),
        _("Passes"): means["passes"].apply(number, digits=1),
        _("Time"): runs["seconds"].median().map(duration),
    }
    return pd.DataFrame(table).rename(index=name_of).rename_axis(_("Method"))


def ways_to_stop(runs: Sequence[Run], total: float) -> pd.DataFrame:
    """Where the splits end when k, the SSE and the number of splits stop them, in that order."""
    return pd.DataFrame(
        {
            _("Stopped by"): [_("The number of clusters"), _("The SSE"), _("The number of splits")],
            _("Clusters"): [len(run.centers) for run in runs],
            _("SSE (% of one cluster)"): [number(100 * run.sse / total, 1) for run in runs],
        }
    )


def on_shapes(scores: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Mean one-to-one accuracy in per cent: a row for each shape, and a column for each method."""
    means = {
        key: runs.groupby("method", sort=False)["one_to_one"].mean() for key, runs in scores.items()
    }
    table = (100 * pd.DataFrame(means).T).map(number)
    return table.rename(index=name_of, columns=name_of).rename_axis(_("Groups"))


def empty_clusters(counts: pd.DataFrame, cases: Mapping[str, tuple]) -> pd.DataFrame:
    """`counts` of runs by case and seeding rule, beside the size and k of each (X, k) case."""
    names = {
        "plain": _("As they are"),
        "many-clusters": _("Many clusters"),
        "repeated": _("Repeated images"),
    }
    sizes = {key: {"m": number(len(X)), "k": number(k)} for key, (X, k) in cases.items()}
    table = pd.DataFrame(sizes).T.join(counts.map(number).rename(columns=name_of))
    return table.rename(index=names).rename_axis(_("Case"))
