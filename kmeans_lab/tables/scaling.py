"""Scores and costs against the number of images m, or of clusters k."""

from collections.abc import Mapping

import pandas as pd

from kmeans_lab.experiments.scaling import published_runs
from kmeans_lab.formats import number
from kmeans_lab.locale import _

__all__ = ["accuracy_by", "costs", "other_scores", "race", "time_by", "ward"]

# header: (values by m or k, digits after the point)
type Columns = dict[str, tuple[pd.Series, int]]


def _table(by: str, columns: Columns) -> pd.DataFrame:
    """A column with no values is left out."""
    kept = {name: column for name, column in columns.items() if column[0].notna().any()}
    frame = pd.DataFrame({name: values for name, (values, _digits) in kept.items()}).sort_index()
    cells = {name: [number(value, kept[name][1]) for value in frame[name]] for name in kept}
    return pd.DataFrame({by: map(number, frame.index), **cells})


def accuracy_by(scores: pd.DataFrame, by: str, published: bool = False) -> pd.DataFrame:
    """Accuracy in per cent for each "m" or "k", beside the published figures."""
    ours = 100 * scores.groupby(by)["accuracy"].agg(["mean", "std", "min", "max"])
    names = {"mean": _("Mean"), "std": _("SD"), "min": _("Lowest"), "max": _("Highest")}
    columns = {name: (ours[key], 1) for key, name in names.items()}
    if published:
        theirs = 100 * published_runs(scores, by)
        columns[_("Published mean")] = theirs["mean"], 1
        columns[_("Published lowest")] = theirs["min"], 1
        columns[_("Published highest")] = theirs["max"], 1
    return _table(by, columns)


def other_scores(scores: pd.DataFrame) -> pd.DataFrame:
    """The mean of every score for each k."""
    means = scores.groupby("k").mean()
    columns = {
        _("Accuracy (%)"): (100 * means["accuracy"], 1),
        _("Shuffled labels (%)"): (100 * means["chance"], 1),
        _("Test images (%)"): (100 * means["test_accuracy"], 1),
        "NMI": (means["nmi"], 3),
        "ARI": (means["ari"], 3),
    }
    return _table("k", columns)


def time_by(scores: pd.DataFrame, by: str, published: bool = False) -> pd.DataFrame:
    """Passes and times for each "m" or "k", beside the published column headed as a time."""
    groups = scores.groupby(by)
    columns = {
        _("Mean passes"): (groups["passes"].mean(), 1),
        _("Most passes"): (groups["passes"].max(), 0),
        _("One run (ms)"): (1000 * groups["seconds"].mean(), 2),
        _("All runs (s)"): (groups["seconds"].sum(), 2),
    }
    if published:
        theirs = published_runs(scores, by).dropna(subset="time")
        columns[_("Published “time” (s)")] = theirs["time"], 1
        columns[_("Published mean (%)")] = 100 * theirs["mean"], 1
    return _table(by, columns)


def costs(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of `pass_cost`."""
    by_m = rows.set_index("m")
    columns = {
        _("Plain pass (million operations)"): (by_m["operations"] / 1e6, 1),
        _("Plain pass (ms)"): (1000 * by_m["plain"], 2),
        _("Our pass (ms)"): (1000 * by_m["ours"], 3),
        _("Images (MB)"): (by_m["data"] / 1e6, 2),
        _("Working memory (MB)"): (by_m["working"] / 1e6, 2),
    }
    return _table("m", columns)


def race(rows: pd.DataFrame) -> pd.DataFrame:
    """Rows of `race_scikit_learn`."""
    by_m = rows.set_index("m")
    columns = {
        _("Ours (ms)"): (1000 * by_m["ours"], 1),
        _("scikit-learn, Lloyd (ms)"): (1000 * by_m["lloyd"], 1),
        _("scikit-learn, Elkan (ms)"): (1000 * by_m["elkan"], 1),
        _("Its best ÷ ours"): (by_m[["lloyd", "elkan"]].min(axis=1) / by_m["ours"], 1),
        _("Same labels (%)"): (100 * by_m["agreement"], 2),
    }
    return _table("m", columns)


def ward(ours: Mapping[int, pd.DataFrame], theirs: Mapping[int, dict[str, float]]) -> pd.DataFrame:
    """For each m, the mean of a `score_batch` beside the result of `ward`."""
    means, wards = pd.concat(ours).groupby("m").mean(), pd.DataFrame(theirs).T
    columns = {
        _("k-means (ms)"): (1000 * means["seconds"], 1),
        _("Ward (ms)"): (1000 * wards["seconds"], 1),
        _("k-means accuracy (%)"): (100 * means["accuracy"], 1),
        _("Ward accuracy (%)"): (100 * wards["accuracy"], 1),
    }
    return _table("m", columns)
