"""The paper's claims, each judged on each data set by a 95% interval over the runs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from kmeans_lab.experiments.estimates import Estimate, difference
from kmeans_lab.experiments.paper import EM_START, KMEANS, NMFS, PAPER, results_of

__all__ = ["judge_claims", "largest_effect", "lead"]

MANY_FEATURES = 30  # the paper draws no line; this one leaves Iris and Wine with few
FEW, MANY = (0, MANY_FEATURES), (MANY_FEATURES, np.inf)
SIDES = {1: "for", -1: "against", 0: "unclear"}

# Each figure is larger when a method is more accurate, steadier, slower or nearer its end.
FIGURES: dict[str, tuple[str, Callable[[pd.Series], pd.Series]]] = {
    "accuracy": ("one_to_one", lambda values: values),
    "steadiness": ("one_to_one", lambda values: -(values - values.median()).abs()),
    "slowness": ("seconds", lambda values: np.log(values)),
    "nearness": ("passes", lambda values: -values),
}


def lead(
    runs: pd.DataFrame, data: str, method: str, rival: str = KMEANS, figure: str = "accuracy"
) -> Estimate:
    """How far a method is ahead of its rival, on average, in one of `FIGURES`."""
    column, measure = FIGURES[figure]
    return difference(*(measure(results_of(runs, data, name, column)) for name in (method, rival)))


def largest_effect(runs: pd.DataFrame, method: str) -> float:
    """The widest gap in mean accuracy, either way, between a method and k-means on any data set."""
    return max(abs(lead(runs, data, method).value) for data in runs["data"].unique())


@dataclass(frozen=True)
class Claim:
    """That `method` leads all of `rivals` in `figure`, on data with so many features."""

    method: str
    rivals: tuple[str, ...] = (KMEANS,)
    figure: str = "accuracy"
    features: tuple[float, float] = (0, np.inf)

    def evidence(self, runs: pd.DataFrame) -> dict[str, list[str]]:
        """The data sets that speak "for" the claim, "against" it, and neither way."""
        sides: dict[str, list[str]] = {side: [] for side in SIDES.values()}
        for data in runs["data"][runs["features"].between(*self.features, "left")].unique():
            leads = [lead(runs, data, self.method, rival, self.figure) for rival in self.rivals]
            sides[SIDES[min(gap.sign for gap in leads)]].append(data)
        return sides


CLAIMS = {
    "many": Claim(PAPER, (KMEANS, NMFS), features=MANY),
    "few": Claim(KMEANS, (PAPER,), features=FEW),
    "start": Claim(EM_START),
    "near": Claim(EM_START, figure="nearness"),
    "stable": Claim(PAPER, figure="steadiness"),
    "slow": Claim(PAPER, figure="slowness"),
    "slowest": Claim(PAPER, (NMFS,), "slowness"),
    "rival-many": Claim(NMFS, features=MANY),
    "rival-few": Claim(KMEANS, (NMFS,), features=FEW),
}


def judge_claims(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each of `CLAIMS`: the data sets on each side, and the `verdict`."""
    table = pd.DataFrame([claim.evidence(runs) for claim in CLAIMS.values()], list(CLAIMS))
    return table.assign(verdict=table.apply(_verdict, axis=1))


def _verdict(sides: pd.Series) -> str:
    if not sides["for"]:
        return "fails" if sides["against"] else "not-shown"
    if len(sides["against"]) > len(sides["for"]):
        return "mostly-fails"
    return "in-part" if sides["against"] or sides["unclear"] else "holds"
