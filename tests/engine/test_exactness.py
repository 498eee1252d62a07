"""The engine against the plain reference, on inputs aimed at each shortcut's argument."""

import numpy as np
import pytest
import reference
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.cluster import KMeans

import kmeans_engine
from kmeans_core import bisecting_kmeans, initial_centers, kmeans, steps
from kmeans_engine import Points, elkan, threads
from kmeans_engine.quantize import ERROR, STEP

thorough = settings(max_examples=150)
seeds = st.integers(0, 2**32)
widths = st.sampled_from([1, 2, 3, 7, 16, 33, 64, 65, 79, 96, 97, 200])
dtypes = st.sampled_from([np.uint8, np.float32, np.float64])
grids = arrays(np.uint8, (12, 2), elements=st.integers(0, 4), fill=st.nothing())


def blobs(rng, m, d, dtype):
    X = 128 + 15 * (rng.normal(size=(5, d))[rng.integers(5, size=m)] + rng.normal(size=(m, d)))
    return X.clip(0, 255).astype(dtype)


def assert_same(X, start, max_iter=1000, ties_too=False):
    expected = reference.lloyd(X, start, max_iter)
    run = kmeans(X, len(start), init=start, max_iter=max_iter)
    np.testing.assert_array_equal(run.labels, run.predict(X))
    assume(ties_too or not expected.near_tie)
    np.testing.assert_array_equal(run.labels, expected.labels)
    assert (run.n_iter, run.converged) == (expected.n_iter, expected.converged)
    scale = float(np.abs(X).max())
    np.testing.assert_allclose(run.centers, expected.centers, rtol=1e-12, atol=1e-14 * scale)
    return run, expected


@thorough
@given(seeds, st.integers(40, 300), widths, st.integers(1, 20), dtypes, st.integers(0, 30))
def test_random_data_with_duplicates(seed, m, d, k, dtype, max_iter):
    rng = np.random.default_rng(seed)
    X = blobs(rng, m, d, dtype)[rng.integers(m, size=m)]
    assume(len(np.unique(X, axis=0)) >= k)
    run, expected = assert_same(X, X[:k] + rng.normal(size=(k, d)), max_iter)
    assert run.sse == pytest.approx(expected.sse, rel=1e-11, abs=1e-18)


@thorough
@given(grids, widths, dtypes, st.sampled_from([2, 4, 5]))
def test_exact_ties_go_to_the_lower_centre(grid, repeats, dtype, k):
    # Any mean of twelve or fewer multiples of 27720 is whole, so float64 makes no error at all.
    X = np.tile(grid, repeats) * (1.0 if dtype is np.uint8 else 27720.0)
    assume(len(np.unique(X, axis=0)) >= k)
    assert_same(X.astype(dtype), X[:k], 0 if dtype is np.uint8 else 1000, ties_too=True)


@thorough
@given(seeds, widths, dtypes, st.integers(1, 9))
def test_near_ties(seed, d, dtype, digits):
    rng = np.random.default_rng(seed)
    X = blobs(rng, 60, d, dtype)
    start = X[0] + 20 * rng.normal(size=d) + 10.0**-digits * rng.normal(size=(3, d))
    assert_same(X, start)


@thorough
@given(seeds, widths, dtypes, st.sampled_from([300.0, 1e5, 1e9, 1e39, 1e100]))
def test_centres_far_outside_the_data(seed, d, dtype, reach):
    rng = np.random.default_rng(seed)
    X = blobs(rng, 80, d, dtype)
    assert_same(X, np.vstack([reach * rng.normal(size=(2, d)), X[:3] + 0.1]))


@thorough
@given(seeds, widths, st.sampled_from([1e-100, 1e-42, 1e-31, 1e-6, 1e9, 1e37, 1e100]))
def test_any_units(seed, d, unit):
    X = blobs(np.random.default_rng(seed), 100, d, np.float64) * unit
    assert_same(X, X[:5])


@thorough
@given(seeds, widths, st.sampled_from([1e3, 1e6, 1e8]), st.floats(0, 1))
def test_some_groups_far_from_the_origin(seed, d, offset, share):
    rng = np.random.default_rng(seed)
    X = blobs(rng, 100, d, np.float64) + offset * (rng.random((100, 1)) < share)
    assert_same(X, X[:6])


@pytest.mark.parametrize("d", [1, 70])
def test_huge_points_leave_no_trace_in_a_sum(d):
    small = np.random.default_rng(0).random((50, d))
    X = np.vstack([small, np.outer([1.1e40, 1.7e40, 1.3e40], np.ones(d))])
    run = kmeans(X, 2, init=np.outer([0, 3e40], np.ones(d)))
    np.testing.assert_allclose(run.centers[0], small.mean(axis=0), rtol=1e-14)


@pytest.mark.parametrize("d", [33_100, 70_000, 300_000])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_very_wide_bright_rows_do_not_overflow(d, dtype):
    rng = np.random.default_rng(d)
    X = (255 - rng.integers(0, 3, (10, d)) * rng.integers(1, 120, (10, 1))).astype(dtype)
    X -= dtype(0.5)
    run_and_reference(X, X[:3])


def run_and_reference(X, start):
    expected = reference.lloyd(X, start)
    run = kmeans(X, len(start), init=start)
    np.testing.assert_array_equal(run.labels, expected.labels)
    assert run.n_iter == expected.n_iter
    assert run.sse == pytest.approx(expected.sse, rel=1e-11)


@pytest.mark.parametrize("k", [17, 40, 150])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_centres_that_share_a_bound(monkeypatch, k, dtype):
    monkeypatch.setattr(elkan, "BOUNDS_BYTES", 0)
    X = blobs(np.random.default_rng(k), 1500, 66, dtype)
    assert elkan.Elkan(X, Points(X, k).sketch, k).width < k
    run_and_reference(X, np.vstack([X[: k - 1] + 0.37, np.full(66, 999)]))


@pytest.mark.parametrize("d", [3, 70])
@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
def test_work_split_into_many_pieces(monkeypatch, d, dtype):
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 100)
    monkeypatch.setattr(threads, "LONGEST_CALL", 100_000)
    X = blobs(np.random.default_rng(d), 5000, d, dtype)
    run_and_reference(X, X[:7] + np.random.default_rng(0).random((7, d)))


@thorough
@given(seeds, st.integers(33, 300), st.integers(-60, 60))
def test_a_sketch_is_within_its_stated_error(seed, d, power):
    X = np.random.default_rng(seed).standard_cauchy((20, d)) * 10.0**power
    sketch = Points(X, k=100).sketch
    rebuilt = sketch.facts[STEP, :, None] * sketch.codes[:, :d]
    assert (np.linalg.norm(X - sketch.origin - rebuilt, axis=1) <= sketch.facts[ERROR]).all()


@thorough
@given(seeds, widths, dtypes, st.sampled_from(["random", "farthest", "k-means++"]))
def test_the_sse_never_rises(seed, d, dtype, init):
    X = blobs(np.random.default_rng(seed), 100, d, dtype)
    sse = np.array([step.sse for step in steps(X, 6, init, seed)])
    assert (sse[1:] <= sse[:-1] * (1 + 1e-12)).all()


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_bisecting_floats_without_sketches_gives_the_splits_of_bytes(mnist, dtype):
    X = mnist.X[:2000]
    of_bytes = bisecting_kmeans(X, 30, seed=0, max_iter=0)
    of_floats = bisecting_kmeans((X / 256).astype(dtype), 30, seed=0, max_iter=0)
    np.testing.assert_array_equal(256 * of_floats.centers, of_bytes.centers)


def test_bisecting_inspects_each_cluster_once(monkeypatch):
    asked, count = [], kmeans_engine.count_distinct
    monkeypatch.setattr(kmeans_engine, "count_distinct", lambda *a: asked.append(1) or count(*a))
    bisecting_kmeans(np.random.default_rng(0).random((500, 2)), 100, seed=0)
    assert len(asked) < 200


@pytest.mark.parametrize("divisor", [1, 255])
def test_mnist_agrees_with_scikit_learn(mnist, divisor):
    X = mnist.X[:3000] / divisor
    start = initial_centers(X, 20, seed=1)
    theirs = KMeans(20, init=start, n_init=1, tol=0).fit(X)
    ours = kmeans(X, 20, init=start)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    assert ours.n_iter == theirs.n_iter_
    assert ours.sse == pytest.approx(theirs.inertia_)
