import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from kmeans_core import restarts
from kmeans_lab import experiments, load_mnist, published
from kmeans_lab.datasets import Dataset


@pytest.fixture(scope="module")
def mnist():
    return load_mnist()


@pytest.mark.parametrize(
    ("m", "k", "mean"),
    [(m, 10, mean) for m, mean in published.BY_M["mean"].items()]
    + [(1000, k, mean) for k, mean in published.BY_K["mean"].iloc[1:].items()],
)
def test_means_are_within_two_points_of_the_published(mnist, m, k, mean):
    scores = experiments.score_batch(restarts(mnist.X[:m], k, 40), mnist.y[:m], None, seed=0)
    gap = abs(scores["accuracy"].mean() - mean)
    assert gap < 0.02
    assert experiments.published_gaps(scores, "m") == pytest.approx([gap])


def test_a_cluster_for_each_image_is_a_nearest_neighbour_classifier(mnist):
    X, y = mnist.X[:60], mnist.y[:60]
    test = Dataset(X=mnist.X[-200:], y=mnist.y[-200:], image_shape=(28, 28), name="test")
    scores = experiments.score_batch(restarts(X, 60, 2), y, test, seed=0, seconds=3)
    row = scores.iloc[0]
    assert (row.m, row.k, row.seconds, row.accuracy, row.chance, row.ari) == (60, 60, 1.5, 1, 1, 0)
    assert row.test_accuracy == KNeighborsClassifier(1).fit(X, y).score(test.X, test.y)
    assert experiments.published_gaps(scores, "k") == []


def test_shuffled_labels_score_little_where_the_true_ones_score_all():
    X, y = experiments.round_groups(2)
    [row] = experiments.score_batch([restarts(X, 2, 5).best()], y, None, seed=0).itertuples()
    assert row.accuracy == 1 and 0.5 <= row.chance < 0.65


def test_more_ks_run_from_two_to_the_distinct_rows():
    X = np.arange(320).repeat(2)[:, None]
    assert experiments.more_ks(X, [8, 10]) == [2, 4, 20, 40, 80, 160, 320]
