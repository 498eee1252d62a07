"""Pictures for the strengths and limits of k-means."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from kmeans_core import Run
from kmeans_lab.experiments.limits import shift_right
from kmeans_lab.formats import number
from kmeans_lab.locale import _
from kmeans_lab.plots.images import Shape, image_grid
from kmeans_lab.plots.plane import clusters
from kmeans_lab.plots.samples_of_runs import spread

__all__ = [
    "best_median_worst",
    "features",
    "moons_and_stripes",
    "nearest_centers",
    "outliers",
    "position_and_radius",
    "shifts",
]


def nearest_centers(run: Run, image: np.ndarray, shape: Shape) -> Figure:
    """An image, then up to seven centres under their distances from it, nearest first."""
    distances = pd.Series(np.linalg.norm(run.centers - image, axis=1)).nsmallest(7)
    tiles = [image, *run.centers[distances.index]]
    return image_grid(tiles, shape, [_("Image"), *map(_distance, distances)])


def features(accuracies: Mapping[int, Sequence[float]]) -> Figure:
    """Accuracies for each number of features. The largest number is that of the pixels."""
    names = {d: _("{d:,} components") for d in accuracies} | {max(accuracies): _("{d:,} pixels")}
    return spread({name.format(d=d): accuracies[d] for d, name in names.items()})


def best_median_worst(points: np.ndarray, runs: Sequence[Run]) -> Figure:
    """Three of many runs in the plane, by their SSE."""
    ranked = sorted(runs, key=lambda run: run.sse)
    shown = {
        _("Best: SSE {sse}"): ranked[0],
        _("Median: SSE {sse}"): ranked[len(runs) // 2],
        _("Worst: SSE {sse}"): ranked[-1],
    }
    return clusters({text.format(sse=number(r.sse)): (points, r) for text, r in shown.items()})


def outliers(points: np.ndarray, clean: Run, by_place: Mapping[float, Run]) -> Figure:
    """A run on the points, above a run for each place (x, 0) of one more point."""
    panels = {_("No outlier"): (points, clean)}
    for x, run in by_place.items():
        panels[_("Outlier at $x_1$ = {x}").format(x=x)] = np.vstack([points, [x, 0]]), run
    return clusters(panels, stacked=True)


def moons_and_stripes(moons: tuple[np.ndarray, Run], stripes: tuple[np.ndarray, Run]) -> Figure:
    return clusters({_("Two moons"): moons, _("Three stripes"): stripes})


def position_and_radius(rings: np.ndarray, by_position: Run, by_radius: Run) -> Figure:
    return clusters({_("By position"): (rings, by_position), _("By radius"): (rings, by_radius)})


def shifts(X: np.ndarray, y: np.ndarray, row: int, shape: Shape, pixels: Sequence[int]) -> Figure:
    """An image, its shifted copies and the nearest image of another class, with distances."""
    image = X[row].astype(np.float64)
    others = X[y != y[row]]
    tiles = {
        _("Image"): image,
        **{_("Shift {n}").format(n=n): shift_right(image, shape, n) for n in pixels},
        _("Other"): others[np.linalg.norm(others - image, axis=1).argmin()],
    }
    titles = [f"{name}\n{_distance(np.linalg.norm(tile - image))}" for name, tile in tiles.items()]
    return image_grid(list(tiles.values()), shape, titles)


def _distance(value: float | np.floating) -> str:
    return number(value) if value >= 100 else f"{value:.3g}"
