"""`predict` on any layout and at any scale, and its agreement with a run's labels."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import reference
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_core import kmeans
from kmeans_engine import threads

thorough = settings(max_examples=150)
seeds = st.integers(0, 2**32)
widths = st.sampled_from([1, 2, 3, 15, 16, 17, 33, 100, 1000])
floats = st.sampled_from([np.float32, np.float64])


def predict(X, centers):
    return replace(kmeans([[0.0]], 1), centers=np.array(centers, float)).predict(X)


def assert_nearest(X, centers):
    squared = reference.squared_distances(X.astype(float), centers)
    for order in "CF":
        chosen = squared[np.arange(len(X)), predict(np.asarray(X, order=order), centers)]
        assert (chosen <= squared.min(axis=1) * (1 + 1e-12)).all()


@thorough
@given(seeds, st.integers(1, 200), widths, st.integers(1, 40), floats | st.just(np.uint8))
def test_any_shape(seed, m, d, k, dtype):
    rng = np.random.default_rng(seed)
    assert_nearest(rng.uniform(0, 255, (m, d)).astype(dtype), rng.uniform(-50, 300, (k, d)))


@thorough
@given(seeds, widths, floats, st.integers(3, 11), st.sampled_from([1e-3, 1, 1e3]))
def test_rows_almost_midway_between_two_centres(seed, d, dtype, digits, spread):
    rng = np.random.default_rng(seed)
    centers = rng.normal(size=(3, d)) * [[1], [1], [10]]
    axis = (centers[0] - centers[1]) / np.linalg.norm(centers[0] - centers[1])
    sideways = spread * rng.normal(size=(200, d))
    sideways -= np.outer(sideways @ axis + 10.0**-digits * rng.normal(size=200), axis)
    assert_nearest((centers[:2].mean(axis=0) + sideways).astype(dtype), centers)


@thorough
@given(seeds, widths, floats, st.sampled_from([1e2, 1e4, 1e6]))
def test_close_centres_far_from_the_rest(seed, d, dtype, offset):
    rng = np.random.default_rng(seed)
    centers = rng.normal(size=(9, d)) + offset * (np.arange(9) > 5)[:, None]
    X = centers[rng.integers(9, size=200)] + rng.normal(size=(200, d))
    assert_nearest(X.astype(dtype), centers)


@pytest.mark.parametrize("d", [2, 50])
@pytest.mark.parametrize(
    "unit", [1e-100, 1e-40, 1e-23, 1e-22, 1e-15, 1e17, 1e18, 1e19, 1e39, 1e100]
)
def test_units_that_float32_cannot_square(d, unit):
    X = np.random.default_rng(d).normal(size=(300, d))
    assert_nearest(unit * X[7:], unit * X[:7])
    assert_nearest(X[7:], np.vstack([unit * X[:3], X[3:7]]))
    assert_nearest(np.vstack([unit * X[7:50], X[50:]]), X[:7])


@pytest.mark.parametrize("d, k", [(5, 2), (40, 2), (40, 30), (40, 50), (100, 2), (100, 30)])
@pytest.mark.parametrize("dtype, unit", [(np.float64, 0.1), (np.float32, 0.1), (np.uint8, 1)])
def test_labels_equal_predict_where_near_ties_abound(d, k, dtype, unit):
    for seed in range(20):
        levels = np.random.default_rng(seed).integers(3, size=(300, d))
        X = (levels * unit).astype(dtype)
        for max_iter in 0, 1000:
            run = kmeans(X, k, levels[:k] * 0.1 + (unit - 0.1), max_iter=max_iter)
            for rows in X, pd.DataFrame(X.astype(float)), np.asfortranarray(X):
                np.testing.assert_array_equal(run.predict(rows), run.labels)
        assert [run.predict(row[None])[0] for row in X[:20]] == run.labels[:20].tolist()


@pytest.mark.parametrize("d", [1, 50])
def test_a_tie_goes_to_the_lower_centre(d):
    centers = np.outer([9, 2, 0, 2, 0, 7], np.ones(d))
    X = np.outer([1, 0.25, 2.5, 8] * 50, np.ones(d))
    assert predict(X, centers).tolist() == [1, 2, 1, 0] * 50


@pytest.mark.parametrize("d", [3, 50, 70])
@pytest.mark.parametrize("row", [0, 31, 32, 700, 999])
@pytest.mark.parametrize("value, cause", [(np.nan, "NaN"), (-np.inf, "inf"), (1e150, "a value")])
def test_a_bad_value_is_named_in_any_piece_of_the_work(monkeypatch, d, row, value, cause):
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 100)
    monkeypatch.setattr(threads, "LONGEST_CALL", 30_000)
    X = np.random.default_rng(d).normal(size=(1000, d))
    centers = X[1:6].copy()
    assert_nearest(X, centers)
    X[row, -1] = value
    for table in X, pd.DataFrame(X):
        with pytest.raises(ValueError, match=f"row {row} of X holds {cause}"):
            predict(table, centers)
