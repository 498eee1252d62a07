"""Runs and their scores: one by one, in batches, and from chosen starts."""

from collections.abc import Iterable, Mapping

import pandas as pd

from kmeans_lab.formats import amount, duration, number, percent, points
from kmeans_lab.locale import _
from kmeans_lab.plots.starts import start_name
from kmeans_lab.published import EIGHT_RUNS, HUNDRED_RUNS

__all__ = ["choices", "hand_picks", "runs", "summary"]


def _start(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def runs(
    scores: pd.DataFrame, starts: Iterable[list[int]], published: bool = False
) -> pd.DataFrame:
    """A row for each run. With `published`, these are the published report's eight starts."""
    columns = {
        _("Run"): scores["run"],
        _("Start (image numbers)"): list(map(_start, starts)),
        _("Passes"): None if published else scores["passes"],  # the page has no room for both
        "SSE": scores["sse"].map(amount),
        "J": scores["distance_sum"].map(amount),
        _("Published J"): EIGHT_RUNS["distance_sum"].map(amount) if published else None,
        _("Accuracy"): scores["accuracy"].apply(percent, digits=0),
        _("Published"): EIGHT_RUNS["accuracy"].apply(percent, digits=0) if published else None,
    }
    return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})


def choices(batches: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """For each batch of runs, the accuracy of the run that each rule would keep."""

    def outcomes(scores: pd.DataFrame) -> dict[str, str]:
        kept = {
            _("Lowest SSE"): scores["sse"].idxmin(),
            _("Lowest J"): scores["distance_sum"].idxmin(),
            _("Highest accuracy (needs the labels)"): scores["accuracy"].idxmax(),
        }
        return {_("Any run, on average"): percent(scores["accuracy"].mean())} | {
            rule: _("{accuracy} (run {n})").format(
                accuracy=percent(scores["accuracy"][row]), n=scores["run"][row]
            )
            for rule, row in kept.items()
        }

    columns = {_("Batch {n}").format(n=n): outcomes(s) for n, s in enumerate(batches, start=1)}
    return pd.DataFrame(columns).rename_axis(_("Run kept"))


def summary(scores: pd.DataFrame, seconds: float, published: bool = False) -> pd.DataFrame:
    """The accuracy and time of many runs, above those of the published hundred."""
    ours = {**scores["accuracy"].agg(["mean", "min", "max", "var"]), "seconds": seconds}
    table = pd.DataFrame(
        {
            _("Mean"): percent(row["mean"], 2),
            _("Lowest"): percent(row["min"], 0),
            _("Highest"): percent(row["max"], 0),
            _("Variance"): number(row["var"], 4),
            _("SD (points)"): points(row["var"] ** 0.5),
            _("Time a run"): duration(row["seconds"]),
        }
        for row in ([ours, HUNDRED_RUNS] if published else [ours])
    )
    return table.set_axis([_("Ours"), _("Published")]) if published else table


def hand_picks(
    starts: Mapping[str, list[int]], scores: pd.DataFrame, random: pd.DataFrame
) -> pd.DataFrame:
    """A row for each named start, with the share of the random runs that it beats."""
    return pd.DataFrame(
        {
            _("Start"): start_name(name),
            _("Image numbers"): _start(numbers),
            _("Passes"): run.passes,
            "SSE": amount(run.sse),
            _("Beats on SSE"): percent((random["sse"] > run.sse).mean(), 0),
            _("Accuracy"): percent(run.accuracy, 0),
            _("Beats on accuracy"): percent((random["accuracy"] < run.accuracy).mean(), 0),
        }
        for (name, numbers), run in zip(starts.items(), scores.itertuples(), strict=True)
    )
