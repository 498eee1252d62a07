from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from kmeans_core import accuracy, kmeans
from kmeans_lab import Dataset, score_runs
from kmeans_lab.experiments.scores import commonest_mistake, confusion, score_labels


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=30))
def test_scores_match_scikit_learn_and_brute_force(pairs):
    labels, truth = np.array(pairs).T
    matchings = (np.array(names) for names in product(range(4), repeat=4) if len(set(names)) == 4)
    assert score_labels(labels, truth) == approx(
        {
            "accuracy": accuracy(labels, truth),
            "one_to_one": max(np.mean(names[labels] == truth) for names in matchings),
            "nmi": metrics.normalized_mutual_info_score(truth, labels),
            "ari": metrics.adjusted_rand_score(truth, labels),
        },
        abs=1e-9,
    )


def test_votes_mark_unseen_points_and_fill_the_confusion_matrix():
    X, y = [[0], [1], [2], [10], [11]], ["cat", "cat", "ant", "dog", "dog"]
    run = kmeans(X, 2, init=[[10], [0]])
    test = Dataset(np.array([[3], [9], [9], [9]]), np.array(["cat", "dog", "dog", "owl"]))
    assert score_runs([run], y, test).test_accuracy[0] == 0.75
    assert confusion(run, y).to_numpy().tolist() == [[0, 1, 0], [0, 2, 0], [0, 0, 2]]
    assert commonest_mistake(run, y) == ("ant", "cat", 1)
    with pytest.raises(ValueError, match="5 points.*4 labels"):
        score_runs([run], y[:4])
