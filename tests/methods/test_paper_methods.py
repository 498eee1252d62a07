"""What `em_kmeans` and `nmfs_kmeans` promise on any input."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from threadpoolctl import threadpool_info, threadpool_limits

from kmeans_core import kmeans
from kmeans_lab import em_kmeans, load_mnist, load_uci, nmfs_kmeans
from kmeans_lab.methods.blas import one_blas_thread
from kmeans_lab.methods.mixture import fit_mixture
from kmeans_lab.methods.ratio import DISTANCES, ratio_kmeans

METHODS = {name: partial(em_kmeans, distance=name) for name in DISTANCES} | {"nmfs": nmfs_kmeans}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)
both_methods = pytest.mark.parametrize("method", [em_kmeans, nmfs_kmeans])

NOISE = np.random.default_rng(0).normal(size=(40, 6))
FOUR_POINTS = np.repeat([[0.0, 0], [2, 0], [10, 0], [12, 0]], 10, axis=0)
AWKWARD = {
    "zeros": np.maximum(NOISE, 0) * (np.arange(40) % 5 > 0)[:, None],
    "negative values": NOISE - 3,
    "constant columns": np.column_stack([NOISE, np.zeros(40), np.full(40, 0.1)]),
    "more features than rows": NOISE.reshape(8, 30),
    "a sample smaller than k": NOISE[:5],
    "a sample of one repeated point": np.vstack([np.ones((200, 6)), NOISE[:3]]),
    "one feature": NOISE[:, :1],
    "four points": FOUR_POINTS,
    "four points, far away": FOUR_POINTS + 1e9,
    "huge": NOISE * 1e130,
    "tiny": NOISE * 1e-130,
}


def assert_sound(run, X, k):
    assert sorted(set(run.labels)) == list(range(k))
    assert np.isfinite(run.centers).all() and np.isfinite([run.sse, run.distance_sum]).all()
    np.testing.assert_array_equal(run.labels, run.predict(X))


@every_method
@pytest.mark.parametrize("X", AWKWARD.values(), ids=AWKWARD)
def test_awkward_data_gives_k_clusters_and_finite_numbers(method, X):
    for k in (1, 2, 4):
        assert_sound(method(X, k, seed=k), X, k)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_em_on_a_constant_column_near_and_far_from_the_origin(offset):
    X = FOUR_POINTS + offset
    mixture = em_kmeans(X, 2, seed=0).mixture
    for values in (mixture.means, mixture.covariances, mixture.log_likelihoods):
        assert np.isfinite(values).all()
    fit = fit_mixture(X, X[[0, -1]], shrinkage=0.5)
    assert (fit.means - offset).tolist() == [[1, 0], [11, 0]]
    np.testing.assert_allclose(fit.covariances, [np.diag([0.5 + 6.5, 6.5])] * 2)


@settings(max_examples=150)
@given(
    arrays(float, st.tuples(st.integers(1, 25), st.integers(1, 4)), elements=st.integers(-3, 3)),
    st.integers(1, 5),
    st.sampled_from(DISTANCES),
)
def test_any_small_table_is_clustered_or_has_too_few_points(X, k, distance):
    if len(np.unique(X, axis=0)) < k:
        with pytest.raises(ValueError, match=f"k={k} is more than"):
            em_kmeans(X, k, seed=0, distance=distance)
    else:
        run = em_kmeans(X, k, seed=0, distance=distance)
        assert_sound(run, X, k)
        assert np.isfinite(run.log_likelihoods).all()


def test_the_four_steps_feed_one_another():
    X = load_uci("wine").X
    run = em_kmeans(X, 3, seed=1, sample_share=0.5, distance="euclidean")
    sample = X[run.sample_rows]
    assert len(set(run.sample_rows)) == 89 and set(run.initial_rows) < set(run.sample_rows)
    class_means = [sample[run.mixture.labels == j].mean(axis=0) for j in range(3)]
    np.testing.assert_allclose(run.em_centers, class_means)
    assert len(run.log_likelihoods) == run.mixture.n_iter
    np.testing.assert_allclose(
        run.centers, kmeans(X, 3, kmeans(sample, 3, class_means).centers).centers
    )


def test_the_defaults_are_a_quarter_and_the_ratio_distance():
    X = load_uci("wine").X[:176]
    run = em_kmeans(X, 3, seed=0)
    assert len(run.sample_rows) == 44
    np.testing.assert_array_equal(run.labels, ratio_kmeans(X, 3, run.sample_run.centers).labels)
    new = X * 1.1
    by_ratio = np.abs(new[:, None] / run.centers - 1).sum(axis=2).argmin(axis=1)
    by_length = np.linalg.norm(new[:, None] - run.centers, axis=2).argmin(axis=1)
    assert run.predict(new).tolist() == by_ratio.tolist() != by_length.tolist()


@every_method
def test_the_seed_decides_the_result(method):
    X = load_uci("sonar").X
    first, again, other = (method(X, 5, seed=seed) for seed in (1, 1, 2))
    assert first.centers.tobytes() == again.centers.tobytes() != other.centers.tobytes()


def test_the_number_of_threads_changes_no_bit(monkeypatch):
    X, results = load_mnist("test").X[:800], set()
    for threads in (1, 2, 4):
        monkeypatch.setenv("KMEANS_THREADS", str(threads))
        with threadpool_limits(threads, "blas"):
            before = threadpool_info()
            em = em_kmeans(X, 2, seed=0, sample_share=1, max_iter=2)
            nmfs = nmfs_kmeans(X, 2, seed=0, max_iter=2)
            assert threadpool_info() == before
        outcome = (em.log_likelihoods, em.centers, nmfs.centers)
        results.add(tuple(array.tobytes() for array in outcome))
    assert len(results) == 1


def test_blas_is_held_to_one_thread_whichever_thread_asks():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as pool:
        assert one_blas_thread(counts)() == pool.submit(one_blas_thread(counts)).result() == {1}
        assert counts() == {2}


@both_methods
def test_the_layout_of_the_input_does_not_matter(method):
    X = np.random.default_rng(0).integers(0, 256, (60, 5)).astype(float)
    expected, before = method(X, 3, seed=0).labels, X.copy()
    layouts = [
        X.astype(">f8"),
        X.astype(np.uint8),
        np.asfortranarray(X),
        pd.DataFrame(X),
        X.tolist(),
    ]
    for layout in layouts:
        np.testing.assert_array_equal(method(layout, 3, seed=0).labels, expected)
    np.testing.assert_array_equal(X, before)


@both_methods
def test_bad_data_is_named(method):
    with pytest.raises(ValueError, match="row 1 .* NaN"):
        method([[1, 2], [np.nan, 3], [4, 5]], 2)
    with pytest.raises(ValueError, match="k=5 .* 4 distinct"):
        method(FOUR_POINTS, 5)
    with pytest.raises(ValueError, match="3 features.* 6"):
        method(NOISE, 2, seed=0).predict(NOISE[:, :3])


@pytest.mark.parametrize(
    "method, name, value",
    [
        (em_kmeans, "sample_share", 0),
        (em_kmeans, "sample_share", 25),
        (em_kmeans, "distance", "cosine"),
        (em_kmeans, "shrinkage", 0),
        (em_kmeans, "floor", np.nan),
        (em_kmeans, "max_iter", -1),
        (em_kmeans, "seed", "one"),
        (nmfs_kmeans, "sparseness", 1.5),
        (nmfs_kmeans, "rank", 0),
    ],
)
def test_a_bad_option_is_named(method, name, value):
    with pytest.raises((ValueError, TypeError), match=name):
        method(NOISE, 2, **{name: value})


@pytest.mark.parametrize("method", [em_kmeans, nmfs_kmeans, ratio_kmeans])
def test_predict_refuses_a_frame_whose_columns_moved(method):
    frame = pd.DataFrame(NOISE, columns=list("abcdef"))
    run = method(frame, 3, seed=0)
    np.testing.assert_array_equal(run.predict(frame), run.labels)
    with pytest.raises(ValueError, match="column 'f'"):
        run.predict(frame[frame.columns[::-1]])
