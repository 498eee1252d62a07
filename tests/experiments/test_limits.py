import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import ndimage
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA

from kmeans_core import accuracy, restarts
from kmeans_lab.experiments import limits, shapes

any_seed = given(seed=st.integers(0, 2**40))


def best_run(X, k, seed):
    return restarts(X, k, n_runs=30, init="greedy-k-means++", seed=seed).best()


@pytest.mark.parametrize(
    "name", ["moons", "rings", "stretched_groups", "unequal_sizes", "unequal_densities"]
)
@settings(max_examples=6)
@any_seed
def test_the_sse_itself_prefers_the_wrong_answer(name, seed):
    # The prose says so whatever the seed.
    shape = getattr(shapes, name)(seed)
    assert best_run(shape.X, shape.k, seed).sse < 0.95 * limits.sse_of_groups(*shape)


@settings(max_examples=6)
@any_seed
def test_a_far_outlier_takes_a_centre_and_a_near_one_does_not(seed):
    pair = shapes.round_groups(2, seed)
    near, far = (best_run(np.vstack([pair.X, [x, 0]]), 2, seed) for x in (50, 80))
    assert np.bincount(far.labels).min() == 1 < np.bincount(near.labels).min()


def test_sse_of_groups():
    assert limits.sse_of_groups(np.array([[0], [2], [10], [16]]), np.array([5, 5, 1, 1])) == 20


@pytest.mark.parametrize("pixels", [0, 1, 3, 9])
def test_shift_matches_scipy(pixels):
    images = np.random.default_rng(0).random((2, 3, 5))
    expected = ndimage.shift(images, (0, 0, pixels), order=0, mode="nearest").reshape(2, 15)
    assert np.array_equal(limits.shift_right(images.reshape(2, 15), (3, 5), pixels), expected)


def test_ward_and_the_components_match_scikit_learn():
    X, y = (part[:200] for part in load_digits(return_X_y=True))
    expected = accuracy(AgglomerativeClustering(10).fit_predict(X), y)
    assert limits.ward(X.astype(np.uint8), y, 10)["accuracy"] == expected
    ours = limits.principal_components(X.astype(np.uint8))[:, :20]
    assert abs(ours) == pytest.approx(abs(PCA(20, svd_solver="full").fit_transform(X)), abs=1e-6)
