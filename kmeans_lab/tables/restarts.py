"""Scores as the tables of the first notebooks: headed for a reader, and already formatted."""

from collections.abc import Iterable, Mapping

import pandas as pd

from kmeans_lab import published
from kmeans_lab.prose import amount, duration


def _start(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))


def runs_table(
    scores: pd.DataFrame, starts: Iterable[list[int]], recorded: pd.DataFrame | None = None
) -> pd.DataFrame:
    """A row for each run, beside the published figures in `recorded`."""
    theirs = pd.DataFrame(recorded, index=scores.index, columns=["accuracy", "distance_sum"])
    return pd.DataFrame(
        {
            "Run": scores["run"],
            "Start (image numbers)": [_start(numbers) for numbers in starts],
            "Passes": scores["passes"],
            "SSE": scores["sse"].map(amount),
            "J": scores["distance_sum"].map(amount),
            "Published J": theirs["distance_sum"].map(amount, na_action="ignore"),
            "Accuracy": scores["accuracy"].map("{:.0%}".format),
            "Published": theirs["accuracy"].map("{:.0%}".format, na_action="ignore"),
        }
    )


def choices_table(batches: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """For each batch of runs, the accuracy of the run that each rule would keep."""

    def outcomes(scores: pd.DataFrame) -> dict[str, str]:
        kept = {
            "Lowest SSE": scores["sse"].idxmin(),
            "Lowest J": scores["distance_sum"].idxmin(),
            "Highest accuracy (needs the labels)": scores["accuracy"].idxmax(),
        }
        return {"Any run, on average": f"{scores['accuracy'].mean():.1%}"} | {
            rule: f"{scores['accuracy'][row]:.1%} (run {scores['run'][row]})"
            for rule, row in kept.items()
        }

    return pd.DataFrame({name: outcomes(s) for name, s in batches.items()}).rename_axis("Run kept")


def summary_table(scores: pd.DataFrame, seconds: float, with_published: bool) -> pd.DataFrame:
    """The accuracy and time of many runs, above those of the published hundred."""
    ours = {**scores["accuracy"].agg(["mean", "min", "max", "var"]), "seconds": seconds}
    rows = {"Ours": ours | {"variance": ours["var"]}}
    if with_published:
        rows["Published"] = published.HUNDRED_RUNS
    table = pd.DataFrame(
        {
            "Runs": name,
            "Mean": f"{row['mean']:.2%}",
            "Lowest": f"{row['min']:.0%}",
            "Highest": f"{row['max']:.0%}",
            "Variance": f"{row['variance']:.4f}",
            "SD (points)": f"{100 * row['variance'] ** 0.5:.1f}",
            "Time a run": duration(row["seconds"]),
        }
        for name, row in rows.items()
    )
    return table if with_published else table.drop(columns="Runs")


def picks_table(
    picks: Mapping[str, list[int]], scores: pd.DataFrame, random: pd.DataFrame
) -> pd.DataFrame:
    """A row for each named start, with the share of the random runs that it beats."""
    return pd.DataFrame(
        {
            "Start": name,
            "Image numbers": _start(numbers),
            "Passes": run.passes,
            "SSE": amount(run.sse),
            "Beats on SSE": f"{(random['sse'] > run.sse).mean():.0%}",
            "Accuracy": f"{run.accuracy:.0%}",
            "Beats on accuracy": f"{(random['accuracy'] < run.accuracy).mean():.0%}",
        }
        for (name, numbers), run in zip(picks.items(), scores.itertuples(), strict=True)
    )
