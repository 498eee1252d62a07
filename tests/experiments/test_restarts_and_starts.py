from itertools import product

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from kmeans_core import restarts
from kmeans_lab import experiments, load_mnist, published, score_runs


def test_the_published_starts_replay():
    mnist, theirs = load_mnist(), published.EIGHT_RUNS
    X, y = mnist.X[:100], mnist.y[:100]
    scores = score_runs(restarts(X, 10, init=X[np.array(list(theirs.start)) - 1]), y)
    assert list(scores.accuracy) == approx(list(theirs.accuracy))
    assert list(scores.distance_sum) == approx(list(theirs.distance_sum), abs=0.1)


@pytest.mark.parametrize(("m", "k"), [(100, 10), (20, 20), (5, 1)])
def test_a_random_start_holds_k_different_image_numbers(m, k):
    starts = experiments.random_starts(m, k, 8, seed=3)
    assert [len(set(start) & set(range(1, m + 1))) for start in starts] == [k] * 8
    assert starts != experiments.random_starts(m, k, 8, seed=4)
    with pytest.raises(ValueError, match=f"k={m + 1} centres"):
        experiments.random_starts(m, m + 1, 8, seed=3)


def test_hand_picks_hold_one_image_of_each_class():
    assert experiments.first_of_each_class(load_mnist().y) == [1, 2, 3, 4, 5, 6, 8, 14, 16, 18]
    X, y = np.array([[0], [9], [4], [50], [5]]), np.array(list("aaaba"))
    assert experiments.first_of_each_class(y) == [1, 4]
    assert experiments.most_typical_of_each_class(X, y) == [3, 4]


def test_best_of_n_matches_every_possible_draw():
    scores = pd.DataFrame({"sse": [3.0, 1, 4, 2], "accuracy": [0.9, 0.5, 0.2, 0.7]})
    for n, row in experiments.best_of_n(scores, [1, 2, 4]).iterrows():
        kept = scores.loc[[min(draw, key=scores.sse.get) for draw in product(range(4), repeat=n)]]
        for column, values in kept.items():
            band = np.quantile(values, [0.1, 0.9], method="inverted_cdf")
            assert row[column] == approx(values.mean())
            assert [row[f"{column}_low"], row[f"{column}_high"]] == list(band)


def test_renumbered_clusters_are_the_same_clustering():
    corners = np.array([[0, 0], [0, 1], [9, 0], [9, 1]])
    assert experiments.count_distinct_clusterings(restarts(corners, 2, n_runs=40)) == 2


def test_chance_matches_a_count_by_hand():
    # Of the three ways to pair off a, a, b, b, one scores 1 and two score a half.
    chance = experiments.accuracy_by_chance(np.array(list("aabb")), 2, seed=0, n_deals=2000)
    assert chance == approx(2 / 3, abs=0.02)
