import numpy as np
import pandas as pd
import pytest

from kmeans_core import kmeans
from kmeans_lab import experiments, plots
from kmeans_lab.experiments.photograph import Photograph


def test_effort_draws_the_mean_passes_distances_and_time():
    scores = pd.DataFrame({"k": [2, 2, 5, 5], "passes": [4, 8, 3, 5], "m": 500, "seconds": 0.002})
    drawn = [axes.lines[0].get_ydata().tolist() for axes in plots.effort_against_k(scores).axes]
    assert drawn == [[6, 4], [6, 10], [2, 2]]


def test_the_sweep_names_each_choice():
    sweep = experiments.sweep_k(experiments.round_groups(4).X, range(1, 8), 3, 5)
    titles = [axes.get_title() for axes in plots.k_sweep(sweep).axes]
    assert titles == ["Elbow: $k$ = 4", "Silhouette: $k$ = 4", "Gap: $k$ = 4"]


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (2, 2)])
def test_a_copy_is_painted_in_its_palette(shape):
    X = np.array([[200, 0, 0], [0, 0, 10], [202, 0, 0], [0, 0, 30]], np.uint8)
    figure = plots.palettes(Photograph(X, shape), [kmeans(X, 2, init=X[:2])])
    picture, strip = (axes.images[0].get_array().reshape(-1, 3).tolist() for axes in figure.axes)
    assert (picture, strip) == ([[201, 0, 0], [0, 0, 20]] * 2, [[0, 0, 20], [201, 0, 0]])
