import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from kmeans_core import kmeans
from kmeans_lab import load_uci
from kmeans_lab.methods.ratio import distance_for, ratio_kmeans

FORMULAS = {
    "ratio": lambda a, b: np.abs(a / b - 1).sum(),
    "inverse-ratio": lambda a, b: np.abs(b / a - 1).sum(),
    "canberra": "canberra",
}


def measure(name, X, centers, floor=0):
    X = np.array(X, dtype=float)
    return distance_for(X, name, floor).table(X, np.array(centers, dtype=float))


@pytest.mark.parametrize(
    "name, expected",
    [("ratio", 1 / 2 + 2 + 2), ("inverse-ratio", 1 + 2 / 3 + 2), ("canberra", 1 / 3 + 1 / 2 + 1)],
)
def test_distances_on_small_vectors(name, expected):
    X = [[1, 6, -3], [2, 2, 3]]
    assert measure(name, X, X[1:])[0] == pytest.approx([expected, 0])


def test_a_zero_divides_as_the_smallest_size_of_its_feature():
    X = [[0, 0], [2, 0], [8, 0]]
    assert measure("ratio", X, [[0, 0]])[0].tolist() == [0, 1, 4]
    assert measure("inverse-ratio", X, [[4, 0]])[0].tolist() == [2, 1, 0.5]
    assert measure("canberra", X, [[0, 0]])[0].tolist() == [0, 1, 1]
    assert measure("ratio", X, [[0, 0]], floor=0.5)[0].tolist() == [0, 0.5, 2]


@pytest.mark.parametrize("name", FORMULAS)
def test_a_run_agrees_with_the_plain_loop(name):
    X = load_uci("wine").X
    centers, labels, passes = X[:3], None, 1
    while not np.array_equal(labels, labels := cdist(X, centers, FORMULAS[name]).argmin(axis=1)):
        centers = np.array([X[labels == j].mean(axis=0) for j in range(3)])
        passes += 1
    run = ratio_kmeans(X, 3, X[:3], distance=name)
    np.testing.assert_array_equal(run.labels, labels)
    np.testing.assert_allclose(run.centers, centers)
    assert (run.n_iter, run.converged) == (passes, True)
    assert run.sse == pytest.approx(((X - centers[labels]) ** 2).sum())


def test_the_euclidean_distance_is_the_core():
    X = load_uci("iris").X
    ours, core = ratio_kmeans(X, 3, seed=4, distance="euclidean"), kmeans(X, 3, "random", seed=4)
    np.testing.assert_array_equal(ours.labels, core.labels)
    np.testing.assert_array_equal(ours.initial_rows, core.initial_rows)


@settings(max_examples=20)
@given(st.sampled_from(list(FORMULAS)), st.integers(0, 1000))
def test_the_units_of_a_feature_do_not_matter(name, seed):
    X = load_uci("ionosphere").X[:60]
    units = 2.0 ** np.random.default_rng(seed).integers(-40, 40, X.shape[1])
    first, second = (ratio_kmeans(rows, 3, seed=seed, distance=name) for rows in (X, X * units))
    np.testing.assert_array_equal(first.labels, second.labels)


def test_a_cycle_ends_early_and_unconverged():
    X = np.array([[-2.0, -4], [6, 1], [-2, 2], [-5, -2]])
    centers, seen = X[:2], []
    for _ in range(6):
        labels = cdist(X, centers, FORMULAS["ratio"]).argmin(axis=1)
        centers = np.array([X[labels == j].mean(axis=0) for j in range(2)])
        seen.append(labels.tolist())
    assert seen[0] == seen[2] == seen[4] != seen[1]

    run = ratio_kmeans(X, 2, X[:2], max_iter=1000)
    assert (run.n_iter, run.converged) == (3, False)
    assert run.labels.tolist() == seen[2] == run.predict(X).tolist()


@pytest.mark.parametrize("max_iter", [0, 1, 100])
def test_equal_starts_still_give_k_clusters(max_iter):
    X = [[2], [2], [7], [7], [30]]
    run = ratio_kmeans(X, 3, [[2], [2], [2]], max_iter=max_iter)
    assert len(set(run.labels)) == 3
    np.testing.assert_array_equal(run.labels, run.predict(X))
