"""The paper's data sets, its experiment, and the verdicts on its claims."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from kmeans_lab.experiments.paper import KMEANS, NMFS
from kmeans_lab.experiments.paper_claims import Claim
from kmeans_lab.formats import MISSING, duration, listing, number, percent
from kmeans_lab.locale import N_, _

if TYPE_CHECKING:
    from kmeans_lab.datasets import Dataset

__all__ = ["data_sets", "paper_accuracy", "paper_times", "paper_verdicts", "standing"]

NAMES = {
    KMEANS: N_("k-means"),
    "rescaled": N_("k-means, rescaled"),
    "images": N_("Images"),
    "random": N_("Random"),
    "euclidean": N_("Euclidean"),
    "ratio": N_("ratio"),
    "inverse-ratio": N_("inverse ratio"),
}
SYMBOLS = {NMFS: "NMFS-K", "em": "EM", "canberra": "Canberra"}  # alike in every language
CLAIMS = {
    "many": N_("Most accurate with many features"),
    "few": N_("Behind k-means with few features"),
    "start": N_("The EM start raises accuracy"),
    "near": N_("The EM start is nearer the end"),
    "stable": N_("Steadier than k-means"),
    "slow": N_("Slower than k-means"),
    "slowest": N_("Slower than NMFS-K"),
    "rival-many": N_("NMFS-K beats k-means with many features"),
    "rival-few": N_("NMFS-K loses to it with few features"),
}
VERDICTS = {
    "holds": N_("Holds"),
    "in-part": N_("Holds in part"),
    "mostly-fails": N_("Mostly fails"),
    "fails": N_("Does not hold"),
    "not-shown": N_("Not shown"),
}


def name_of(key: str) -> str:
    """The name of a data set, or of a method: "START/DISTANCE", perhaps with "/FLOOR"."""
    if key in NAMES:
        return _(NAMES[key])
    match key.split("/"):
        case [start, distance]:
            words = _("{start} with {distance}")
            return words.format(start=name_of(start), distance=name_of(distance))
        case [start, distance, floor]:
            method = name_of(f"{start}/{distance}")
            return _("{method}, floor {share:.0%}").format(method=method, share=float(floor))
    return SYMBOLS.get(key, key)


def data_sets(datasets: Iterable["Dataset"]) -> pd.DataFrame:
    """The size of each data set, and what in it may trouble a distance."""
    rows = {}
    for data in datasets:
        spreads = data.X.std(axis=0)
        rows[data.name] = {
            _("Size"): number(len(data.X)),
            _("Features"): number(data.X.shape[1]),
            _("Classes"): len(np.unique(np.asarray(data.y))),
            _("Zeros"): percent(np.mean(data.X == 0), 0),
            _("Negative values"): percent(np.mean(data.X < 0), 0),
            _("Scale gap"): number(spreads.max() / spreads[spreads > 0].min()),
        }
    return pd.DataFrame(rows).T.rename_axis(_("Data set"))


def _means(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    table = runs.pivot_table(column, "data", "method", sort=False)
    return table.rename(index=name_of, columns=name_of).rename_axis(_("Data set"))


def paper_accuracy(runs: pd.DataFrame) -> pd.DataFrame:
    """Each method's mean accuracy on each data set: one-to-one, and then by the vote."""
    votes = _means(runs, "accuracy").rename(
        columns=lambda name: _("{name}, vote").format(name=name)
    )
    return _means(runs, "one_to_one").join(votes).map(percent)


def paper_times(runs: pd.DataFrame) -> pd.DataFrame:
    """The mean time of the runs that were timed."""
    return _means(runs, "seconds").map(duration)


def standing(runs: pd.DataFrame, method: str, rival: str = KMEANS) -> pd.Series:
    """The data sets on which a method is clearly `ahead` of its rival, and clearly `behind`."""
    sides = Claim(method, (rival,)).evidence(runs)
    found = pd.Series({"ahead": sides["for"], "behind": sides["against"]})
    return found.map(lambda keys: listing(map(name_of, keys), _("no data set")))


def paper_verdicts(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Each claim in words, with the data sets on each side."""
    headers = {"for": _("For"), "against": _("Against"), "unclear": _("Unclear")}
    sides = verdicts[list(headers)]
    n_sets = sides.map(len).sum(axis=1).max()
    table = sides.map(
        lambda keys: _("all sets") if len(keys) == n_sets else listing(map(name_of, keys), MISSING)
    )
    table[_("Verdict")] = verdicts["verdict"].map(VERDICTS).map(_)
    return table.rename(index=lambda key: _(CLAIMS[key]), columns=headers).rename_axis(_("Claim"))
