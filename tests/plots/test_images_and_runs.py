from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from kmeans_core import kmeans, steps
from kmeans_lab import plots
from kmeans_lab.plots.images import draw_tiles
from kmeans_lab.plots.style import new_figure


def test_tiles_are_upright_and_in_their_places():
    image = np.arange(30 * 25).reshape(30, 25)
    _, axes = new_figure()
    draw_tiles(axes, [[0 * image.ravel(), image.ravel()]], image.shape)
    sheet = axes.images[0].get_array()
    assert np.array_equal(sheet[:30, sheet.shape[1] // 2 :][:, :25], image)


@pytest.mark.parametrize("n_rows", [1, 5])
def test_long_row_names_are_not_clipped(n_rows):
    rows = {f"A rather long name, {n}": np.eye(10, 784) for n in range(n_rows)}
    figure = plots.image_rows(rows, (28, 28))
    figure.draw_without_rendering()
    assert figure.get_tightbbox().x0 >= 0


@pytest.mark.parametrize("shape", [(8, 8), (16, 4)])
def test_the_titles_of_many_centers_stay_apart(shape):
    X = np.random.default_rng(0).random((400, 64))
    figure = plots.centers(kmeans(X, 180, seed=0), shape, np.arange(400) % 60)
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in figure.axes[0].texts]
    assert len(boxes) >= 30
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_history_matches_a_run_worked_by_hand():
    passes = list(steps([[0], [2], [10], [12]], 2, init=[[0], [2]]))
    sse, moved = (axes.lines[0].get_xydata().tolist() for axes in plots.histories([passes]).axes)
    assert sse == [[1, 164], [2, 24], [3, 4]]
    assert moved == [[2, 1], [3, 0]]


def test_dots_are_as_large_as_their_chance_in_kmeans_plus_plus():
    [axes] = plots.plus_plus(np.array([[0.0, 0], [0, 1], [3, 0]]), np.array([0, 2])).axes
    areas = axes.collections[0].get_sizes()
    assert areas / areas.sum() == pytest.approx([0, 0.1, 0.9])


@pytest.mark.parametrize(("right", "m"), [([57] * 3, 100), (range(46, 71), 100), (range(90), 300)])
def test_evenly_spread_accuracies_make_bars_of_one_height(right, m):
    scores = pd.DataFrame({"accuracy": np.array(right) / m, "sse": 1.0})
    heights = [bar.get_height() for bar in plots.histogram(scores).axes[0].patches]
    assert sum(heights) == len(scores) and len(set(heights) - {0}) == 1
