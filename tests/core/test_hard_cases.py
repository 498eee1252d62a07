"""Small inputs that break other k-means programs. Each runs narrow and, padded with zeros, wide."""

import numpy as np
import pandas as pd
import pytest
import reference
from scipy import sparse

from kmeans_core import bisecting_kmeans, kmeans, local_search, restarts, steps
from kmeans_engine import points


@pytest.fixture(params=[(1, False), (40, False), (40, True)], ids=["narrow", "wide", "sketched"])
def column(request, monkeypatch):
    width, is_sketched = request.param
    monkeypatch.setattr(points, "is_wide", lambda rows, k: is_sketched)

    def make(values, dtype=np.float64):
        X = np.zeros((len(values), width), dtype)
        X[:, 0] = values
        return X

    return make


@pytest.mark.parametrize(("offset", "dtype"), [(1e5, np.float32), (1e10, np.float64)])
def test_far_from_the_origin(column, offset, dtype):
    X = column(np.array([0, 1, 4, 5]) + offset, dtype)
    run = kmeans(X, 2, init=X[[0, 3]])
    assert run.labels.tolist() == run.predict(X).tolist() == [0, 0, 1, 1]
    assert run.sse == 1

    X = np.vstack([X, column([0, 1, 4, 5], dtype)])
    run = kmeans(X, 4, init=X[[0, 3, 4, 7]])
    assert run.labels.tolist() == run.predict(X).tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert run.sse == 2


def test_long_sums(column):
    X = column(np.repeat([0.1, -0.1], 100_000), np.float32)
    run = kmeans(X, 2, seed=0)
    assert sorted(run.centers[:, 0]) == pytest.approx([float(X[-1, 0]), float(X[0, 0])], abs=1e-12)
    assert 0 <= run.sse < 1e-20


def test_stopped_early(column):
    run = kmeans(column([0, 2, 3, 10]), 2, init=column([0, 2]), max_iter=1)
    assert run.centers[:, 0].tolist() == [0, 5]
    assert run.labels.tolist() == [0, 0, 1, 1]
    assert (run.sse, run.n_iter, run.converged) == (33, 2, False)


def test_empty_cluster(column):
    run = kmeans(column([0, 0, 20, 24]), 3, init=column([-7, 22, 100]))
    assert run.labels.tolist() == [0, 0, 2, 1]
    assert (run.sse, run.converged, run.n_refills) == (0, True, 2)


def test_equal_starts(column):
    assert kmeans(column([2, 2, 7, 7]), 2, init=column([2, 2])).centers[:, 0].tolist() == [2, 7]


@pytest.mark.parametrize("cluster", [kmeans, steps, restarts, bisecting_kmeans, local_search])
def test_too_few_points(column, cluster):
    with pytest.raises(ValueError, match="k=3 .* 2 distinct points"):
        cluster(column([2, 2, 7, 7]), 3)
    with pytest.raises(ValueError, match="k=5 .* 4 rows"):
        cluster(column([2, 2, 7, 7]), 5)
    with pytest.raises(ValueError, match="k=3 .* 2 distinct points"):
        cluster(column([0.0, -0.0, 0.5]), 3)


@pytest.mark.parametrize("unit", [2.0**-20, 1, 2.0**20])
def test_units(column, unit):
    run = kmeans(column([0, 2, 3, 10]) * unit, 2, init=column([0, 2]) * unit)
    assert (run.labels.tolist(), run.n_iter) == ([0, 0, 0, 1], 4)


def test_huge_and_tiny_values(column):
    X = column(np.array([0, 1, 4, 5]) * 1e20, np.float32)
    assert kmeans(X, 2, init=X[[0, 3]]).labels.tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="row 1 .* rescale"):
        kmeans(column([0, 1, 4, 5]) * 1e160, 2)
    with pytest.raises(ValueError, match="rescale"):
        kmeans(column([0, 1, 4, 5]) * 1e-170, 2)


@pytest.mark.parametrize(
    ("dtype", "shift"),
    [("u1", 0), ("i1", -128), ("u2", 65_280), ("i2", -32_768), ("u4", 2**32 - 256), ("i8", 2**40)],
)
def test_integers_do_not_wrap(column, dtype, shift):
    X = column(np.array([0, 16, 240, 255]) + shift, dtype)
    run = kmeans(X, 2, init=X[[0, 3]])
    assert (run.centers[:, 0] - shift).tolist() == [8, 247.5]
    assert run.sse == 240.5


@pytest.mark.parametrize(("n_rows", "n_columns"), [(1, 100_000), (4_500_000, 1)])
def test_bytes_do_not_wrap_in_wide_rows_or_long_sums(n_rows, n_columns):
    X = np.tile(np.array([[0], [16], [240], [255]], np.uint8), (n_rows, n_columns))
    run = kmeans(X, 2, init=X[[0, 3]])
    assert (run.centers == [[8], [247.5]]).all()
    assert run.sse == 240.5 * n_rows * n_columns


def memory_mapped(X, folder):
    np.save(folder / "X.npy", X)
    return np.load(folder / "X.npy", mmap_mode="r")


LAYOUTS = {
    "big-endian": lambda X, _: X.astype(">f8"),
    "read-only": lambda X, _: np.frombuffer(X.tobytes(), X.dtype).reshape(X.shape),
    "unaligned": lambda X, _: np.frombuffer(b"." + X.tobytes(), X.dtype, offset=1).reshape(X.shape),
    "fortran": lambda X, _: np.asfortranarray(X),
    "strided": lambda X, _: np.repeat(np.repeat(X, 2, axis=0), 2, axis=1)[::2, ::2],
    "memory-mapped": memory_mapped,
    "half": lambda X, _: X.astype(np.float16),
    "lists": lambda X, _: X.tolist(),
    "unmasked": lambda X, _: np.ma.masked_array(X),
    "frame": lambda X, _: pd.DataFrame(X),
    "nullable frame": lambda X, _: pd.DataFrame(X).convert_dtypes(),
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("d", [3, 70])
@pytest.mark.parametrize("scale", [np.uint8(1), -0.25], ids=["bytes", "floats"])
def test_array_layout(tmp_path, layout, d, scale):
    X = np.random.default_rng(0).integers(256, size=(60, d), dtype=np.uint8) * scale
    given = LAYOUTS[layout](X.copy(), tmp_path)
    run, expected = kmeans(given, 4, init=X[:4]), reference.lloyd(X, X[:4])
    np.testing.assert_array_equal(run.labels, expected.labels)
    np.testing.assert_array_equal(run.predict(given), expected.labels)
    np.testing.assert_allclose(run.centers, expected.centers)
    np.testing.assert_array_equal(np.asarray(given, float), X)


def test_bool(column):
    run = kmeans(column([True, False, True], bool), 2, init=column([0, 1]))
    assert run.labels.tolist() == [1, 0, 1]


def test_the_input_stays_writable():
    X = np.random.default_rng(0).random((9, 2))
    start = X[:2].copy()
    kmeans(X, 2, init=start)
    assert X.flags.writeable
    np.testing.assert_array_equal(start, X[:2])


def test_a_fraction_late_in_whole_numbers_is_kept(column):
    X = column([*range(200), 200.5])
    assert kmeans(X, 1).centers[0, 0] == pytest.approx(X[:, 0].mean(), rel=1e-15)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(("bad", "word"), [(np.nan, "NaN"), (np.inf, "inf"), (-np.inf, "inf")])
@pytest.mark.parametrize("row", [0, 71])
def test_not_finite(column, dtype, bad, word, row):
    X = column(np.arange(200) / 2, dtype)
    run = kmeans(X, 2, seed=0)
    X[[row, 150], -1] = bad
    with pytest.raises(ValueError, match=f"row {row} of X holds {word}"):
        kmeans(X, 2)
    with pytest.raises(ValueError, match=f"row {row} of X holds {word}"):
        run.predict(X)


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([[1], [2], ["three"]], "row 2 .* 'three'"),
        ([["1"], ["2"]], "row 0 .* '1'"),
        ([[1], [None]], "row 1 .* None"),
        (pd.DataFrame({"a": [1, None, 3], "b": 1}, dtype="Int64"), "row 1"),
        (pd.DataFrame({"a": [1, 2], "b": ["x", "y"]}), "row 0 .* 'x'"),
        ([[1], [2j]], "row 1 .* complex"),
        (np.array([["2020-01-01"]], "M8[ns]"), "dates"),
        (np.ma.masked_equal([[1], [2], [3]], 2), "row 1 .* masked"),
        (np.empty((0, 3)), "no rows"),
        ([], "no rows"),
        (np.empty((3, 0)), "no columns"),
        ([[1, 2], [3]], "differ in length"),
        ([1, 2, 3], "reshape"),
        (np.zeros((3, 2, 2)), "reshape"),
        (sparse.eye(3), "sparse"),
    ],
)
def test_not_numbers(X, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kmeans(X, 1)


def test_k_means_plus_plus_draws_by_squared_distance():
    runs = restarts([[0], [1], [3]], 2, n_runs=3000, init="k-means++", max_iter=0)
    seconds = np.array([run.initial_rows[1] for run in runs if run.initial_rows[0] == 0])
    assert len(seconds) == pytest.approx(1000, abs=80)
    assert (seconds == 2).mean() == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("split", ["largest-sse", "best-gain"])
@pytest.mark.parametrize("max_iter", [0, 1000])
def test_bisecting(column, split, max_iter):
    X = column([0, 0, 0, 10, 12])
    run = bisecting_kmeans(X, 3, seed=0, split=split, max_iter=max_iter)
    assert sorted(run.centers[:, 0]) == [0, 10, 12]
    np.testing.assert_array_equal(run.labels, run.predict(X))
