import numpy as np
import pandas as pd
import pytest

from kmeans_core import kmeans
from kmeans_lab import plots
from kmeans_lab.experiments import beyond

POINTS = np.random.default_rng(0).normal(size=(30, 3))


def sse(X, labels):
    return sum(((X[labels == j] - X[labels == j].mean(axis=0)) ** 2).sum() for j in set(labels))


def test_each_move_changes_the_sse_as_predicted():
    run = kmeans(POINTS, 3, seed=0)
    for (row, cluster), change in np.ndenumerate(beyond.move_changes(POINTS, run)):
        labels = run.labels.copy()
        labels[row] = cluster
        assert sse(POINTS, labels) - run.sse == pytest.approx(change, abs=1e-9)


def test_the_best_move_escapes_lloyd_but_empties_no_cluster():
    X = np.array([[0.0], [2], [3.1], [50]])
    run = kmeans(X, 3, init=[[1], [3.1], [50]])
    assert run.labels.tolist() == [0, 0, 1, 2]
    assert beyond.after_best_move(X, run).labels.tolist() == [0, 1, 1, 2]
    assert np.isinf(beyond.move_changes(X, run)[3, :2]).all()


def test_the_race_takes_turns():
    calls = []

    def search(budget, seed):
        calls.append((budget, seed))
        return 12 / budget + seed

    race = beyond.race_for_sse({"a": (search, [4, 1, 4]), "b": (search, [2])}, [7, 8])
    assert calls == [(1, 7), (1, 7), (4, 7), (2, 7), (2, 7), (1, 8), (4, 8), (2, 8)]  # 2 warm-ups
    assert race.method.tolist() == ["a", "a", "b", "a", "a", "b"]
    assert race.excess.tolist() == pytest.approx([0.9, 0, 0.3, 1, 0.1, 0.4])


def test_a_race_in_which_every_point_is_a_centre_has_no_excess():
    assert beyond.race_for_sse({"a": (lambda *_: 0.0, [1])}, [0]).excess.tolist() == [0]


def test_the_bar_is_the_run_of_lowest_sse_and_not_the_best_score():
    scores = pd.DataFrame({"sse": [3, 1, 2], "one_to_one": [0.9, 0.5, 0.7]})
    [bar] = plots.description_scores({"pixels": scores}).axes[0].patches
    assert bar.get_width() == 0.5


def test_two_clusters_cannot_share_a_class():
    labels, truth = np.array([0, 0, 0, 1, 1, 1]), np.array(list("bbbbba"))
    wrong = beyond.misplaced(labels, truth)
    assert wrong.to_dict("index") == {row: {"true": "b", "given": "a"} for row in (3, 4)}


def test_a_perfect_result_can_still_be_plotted():
    wrong = beyond.misplaced(np.array([1, 0]), np.array([5, 6]))
    assert not plots.misplaced(np.eye(2, 4), (2, 2), wrong).axes[0].texts


def test_the_map_places_a_row_by_the_nearest_blend_of_centres():
    corners = 10 * np.eye(4, 5)
    between, outside = [7.5, 2.5, 0, 0, 9], [30, 0, -5, 0, 0]
    rows = np.array([*corners, between, outside])
    expected = [[-1, 0], [0, 1], [1, 0], [0, -1], [-0.75, 0.25], [-1, 0]]
    np.testing.assert_allclose(beyond.wheel_map(rows, corners), expected, atol=1e-9)
