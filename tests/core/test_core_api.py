"""The public functions of the core, against the published runs and independent values."""

import itertools

import numpy as np
import pandas as pd
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.cluster import contingency_matrix

from kmeans_core import (
    SEEDING_RULES,
    accuracy,
    bisecting_kmeans,
    initial_centers,
    kmeans,
    local_search,
    restarts,
    steps,
)
from kmeans_engine import Partition

# The start, accuracy and J are as published. The SSE and passes are from plain float64.
PUBLISHED_RUNS = [
    ("97-55-96-70-67-21-92-1-24-40", 0.58, 141228.5, 206451714.67, 6),
    ("23-87-21-90-47-59-72-49-28-18", 0.53, 143631.5, 216333744.82, 15),
    ("90-33-81-5-11-57-50-39-31-95", 0.53, 141631.5, 206275486.35, 6),
    ("8-78-43-71-94-52-48-7-25-46", 0.51, 144737.4, 218480924.99, 5),
    ("88-96-86-52-23-2-41-38-49-44", 0.56, 144167.1, 215397824.78, 9),
    ("56-71-29-50-86-96-12-20-5-41", 0.62, 140539.3, 207305329.30, 4),
    ("44-3-54-43-41-32-20-58-28-25", 0.61, 141297.7, 208268367.18, 6),
    ("42-72-1-30-15-9-18-33-37-50", 0.59, 141403.7, 211499344.52, 7),
    ("1-2-3-4-5-6-8-14-17-18", 0.68, None, 206273647.61, 4),
]


def images(X, start):
    return X[np.array(start.split("-"), int) - 1]


@pytest.mark.parametrize(("start", "share", "J", "sse", "n_iter"), PUBLISHED_RUNS)
def test_published_runs(mnist, start, share, J, sse, n_iter):
    run = kmeans(mnist.X[:100], 10, init=images(mnist.X, start))
    assert accuracy(run.labels, mnist.y[:100]) == share
    assert J is None or run.distance_sum == pytest.approx(J, abs=0.1)
    assert run.sse == pytest.approx(sse, abs=0.01)
    assert (run.n_iter, run.converged, run.initial_rows) == (n_iter, True, None)


def test_the_two_objectives_choose_different_published_runs(mnist):
    starts = [images(mnist.X, start) for start, *_ in PUBLISHED_RUNS[:8]]
    runs = restarts(mnist.X[:100], 10, init=starts)
    assert runs.best() is runs[2]
    assert runs.best(by="distance_sum") is runs[5]
    assert runs[:2].best() is runs[0]


@pytest.mark.parametrize("init", SEEDING_RULES)
def test_fewer_restarts_are_the_first_of_more(mnist, init):
    X, seen = mnist.X[:400], []
    few, many = restarts(X, 10, 8, init, seed=3), restarts(X, 10, 20, init, 3, on_run=seen.append)
    assert [run.sse for run in few] == [run.sse for run in many[:8]]
    assert len({tuple(run.initial_rows) for run in many}) > 15
    assert seen == list(many)
    for run in few:
        assert len(set(run.initial_rows)) == 10
        np.testing.assert_array_equal(run.labels, reference.lloyd(X, X[run.initial_rows]).labels)


def test_each_step_is_a_run_stopped_there(mnist):
    X = mnist.X[:300]
    start = initial_centers(X, 7, seed=2)
    passes = list(steps(X, 7, seed=2))
    for n_updates, step in enumerate(passes):
        expected = reference.lloyd(X, start, max_iter=n_updates)
        np.testing.assert_array_equal(step.labels, expected.labels)
        np.testing.assert_allclose(step.centers, expected.centers)
        assert step.sse == pytest.approx(expected.sse)
        assert step.converged == (step is passes[-1])
    assert passes[-1].sse == kmeans(X, 7, seed=2).sse


class Plain(Partition):
    def assign(self, centers):
        squared = reference.squared_distances(self.points.rows, centers)
        return self.relabel(centers, squared.argmin(axis=1))

    def update(self):
        self.refill()
        return np.array([self.points.rows[self.labels == j].mean(axis=0) for j in range(self.k)])


def test_another_partition_gives_the_same_records():
    X = np.random.default_rng(0).random((60, 3))
    start = np.vstack([X[:3], np.full((2, 3), 9)])
    for ours, plain in zip(steps(X, 5, start), steps(X, 5, start, partition=Plain), strict=True):
        np.testing.assert_array_equal(ours.labels, plain.labels)
        assert (ours.sse, ours.converged) == (pytest.approx(plain.sse), plain.converged)
    assert plain.n_refills == 2
    np.testing.assert_array_equal(plain.labels, reference.lloyd(X, start).labels)


def test_farthest_point_seeding(mnist):
    X = mnist.X[:200].astype(float)
    rows = kmeans(X, 8, "farthest", seed=0).initial_rows
    for n in range(1, 8):
        assert rows[n] == reference.squared_distances(X, X[rows[:n]]).min(axis=1).argmax()


def test_greedy_seeding_starts_lower(mnist):
    plain, greedy = (
        np.mean([run.sse for run in restarts(mnist.X[:200], 10, 30, init, max_iter=0)])
        for init in ("k-means++", "greedy-k-means++")
    )
    assert greedy < 0.97 * plain


def test_predict_on_new_rows(mnist):
    run, new = kmeans(mnist.X[:500], 12, seed=0), mnist.X[500:900] + 0.25
    expected = reference.squared_distances(new, run.centers).argmin(axis=1)
    np.testing.assert_array_equal(run.predict(new), expected)
    assert run.predict(new[:1]) == expected[:1]
    with pytest.raises(ValueError, match="783 columns.* 784"):
        run.predict(new[:, 1:])


def test_predict_refuses_a_frame_with_other_columns():
    frame = pd.DataFrame(np.random.default_rng(0).random((20, 2)), columns=["a", "b"])
    run = kmeans(frame, 3, seed=0)
    np.testing.assert_array_equal(run.predict(frame), run.predict(frame.to_numpy()))
    with pytest.raises(ValueError, match="column 'b' where the centres have 'a'"):
        run.predict(frame[["b", "a"]])


@pytest.mark.parametrize("integer", [np.uint8, np.int8, np.int32, np.uint64])
@pytest.mark.parametrize("columns", [slice(None), slice(400, 410)], ids=["wide", "narrow"])
def test_counts_may_be_numpy_integers(mnist, integer, columns):
    X = mnist.X[:400, columns]

    def results(count):
        return [
            kmeans(X, count(120), "greedy-k-means++", count(1), count(127)).sse,
            restarts(X, count(120), count(2)).best().sse,
            bisecting_kmeans(X, count(9), 0, max_splits=count(127)).sse,
            local_search(X, count(120), 0, effort=0.1).sse,
        ]

    assert results(integer) == results(int)


def test_the_split_rules_differ():
    # The even spread has the larger SSE, but splitting the two tight groups gains more.
    X = np.concatenate([np.linspace(0, 10, 101), np.repeat([997.2, 1002.8], 50)])[:, None]
    by_sse, by_gain = (bisecting_kmeans(X, 3, 0, split=s) for s in ("largest-sse", "best-gain"))
    assert (by_sse.centers > 500).sum() == 1
    assert (by_gain.centers > 500).sum() == 2


def test_the_three_ways_that_bisecting_stops(mnist):
    X = mnist.X[:200]
    assert len(bisecting_kmeans(X, 9, 0).centers) == 9
    assert len(bisecting_kmeans(X, 9, 0, max_splits=3).centers) == 4
    target = 0.8 * kmeans(X, 1).sse
    run = bisecting_kmeans(X, 50, 0, target_sse=target)
    assert run.sse < target
    assert len(run.centers) < 10


def lowest_sse(X, k):
    """Try every labelling."""
    labellings = np.array(list(itertools.product(range(k), repeat=len(X) - 1)))
    members = np.pad(labellings, [(0, 0), (1, 0)])[:, None, :] == np.arange(k)[:, None]
    explained = ((members @ X) ** 2).sum(axis=2) / members.sum(axis=2).clip(1)
    return (X**2).sum() - explained.sum(axis=1).max()


@pytest.mark.parametrize("d", [1, 2, 5, 40, 70])
@pytest.mark.parametrize("k", [2, 3])
def test_local_search_finds_the_optimum_of_tiny_sets(d, k):
    for seed in range(6):  # fixed, since no search short of every labelling is sure to
        X = np.random.default_rng(seed).normal(size=(9, d))
        assert local_search(X, k, seed, effort=10).sse == pytest.approx(lowest_sse(X, k))


@given(
    st.integers(0, 2**32), st.sampled_from([1, 3, 40, 70]), st.integers(1, 20), st.integers(0, 1)
)
def test_local_search_ends_at_a_fixed_point_no_higher_than_it_began(seed, d, k, effort):
    rng = np.random.default_rng(seed)
    X = np.repeat(rng.normal(size=(20, d)), rng.integers(1, 4, 20), axis=0)
    run = local_search(X, k, seed, effort)
    assert run.sse <= kmeans(X, k, seed=seed).sse
    again = reference.lloyd(X, run.centers)
    np.testing.assert_array_equal(again.labels, run.labels)
    np.testing.assert_allclose(again.centers, run.centers, atol=1e-12)
    assert (again.n_iter, run.converged) == (2, True)


@pytest.mark.parametrize("d", [2, 784])
def test_no_single_move_pays_after_local_search(mnist, d):
    X = mnist.X[:300].astype(float) if d == 784 else np.random.default_rng(0).random((300, d))
    run = local_search(X, 8, seed=0, effort=0)
    sizes, own = np.bincount(run.labels), np.eye(8, dtype=bool)[run.labels]
    squared = reference.squared_distances(X, run.centers)
    saving = (squared * sizes / (sizes - 1))[own]
    cost = np.where(own, np.inf, squared * sizes / (sizes + 1)).min(axis=1)
    assert (cost >= saving).all()


def test_local_search_beats_a_hundred_restarts(mnist):
    X = mnist.X[:1000]
    assert local_search(X, 30, seed=0).sse < restarts(X, 30, init="greedy-k-means++").best().sse


@given(st.lists(st.tuples(st.integers(-2, 6), st.sampled_from("abc")), min_size=1))
def test_accuracy_is_the_majority_vote(pairs):
    labels, truth = zip(*pairs, strict=True)
    expected = contingency_matrix(truth, labels).max(axis=0).sum() / len(pairs)
    assert accuracy(labels, truth) == accuracy(labels, pd.Series(truth)) == expected


X4 = [[0, 0], [1, 0], [4, 0], [5, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kmeans(X4, 0), "k must be at least 1"),
        (lambda: kmeans(X4, 2.0), "k must be a whole number"),
        (lambda: kmeans(X4, True), "k must be a whole number"),
        (lambda: kmeans(X4, 2, init="kmeans++"), "init must be one of"),
        (lambda: kmeans(X4, 2, init=[0, 3]), r"shape \(2, 2\)"),
        (lambda: kmeans(X4, 2, init=[[0, 0], [1]]), "init"),
        (lambda: kmeans(X4, 2, init=[[0, 0], [np.nan, 0]]), "row 1 of init holds NaN"),
        (lambda: kmeans(X4, 2, seed=-1), "seed must be at least 0"),
        (lambda: kmeans(X4, 2, seed="a"), "seed must be a whole number"),
        (lambda: steps(X4, 2, max_iter=-1), "max_iter must be at least 0"),
        (lambda: restarts(X4, 2, n_runs=0), "n_runs must be at least 1"),
        (lambda: restarts(X4, 2, init=X4[:2]), r"shape \(n_runs, 2, 2\)"),
        (lambda: restarts(X4, 2, n_runs=3, init=[X4[:2]]), r"shape \(3, 2, 2\)"),
        (lambda: restarts(X4, 2).best(by="accuracy"), "by must be one of"),
        (lambda: bisecting_kmeans(X4, 2, split="size"), "split must be one of"),
        (lambda: local_search(X4, 2, effort=-1), "effort must be"),
        (lambda: accuracy([0, 1], [0, 1, 1]), "2 labels but 3"),
        (lambda: kmeans("digits.csv", 2), "X must be an array, not a str"),
        (lambda: kmeans([[10**400], [1]], 2), "row 0 .* rescale"),
        (lambda: kmeans([[0], [1e-200], [2e-200], [1]], 3), "too close to tell apart"),
        (lambda: kmeans(list(np.ma.masked_equal(X4, 4)), 2), "row 2 .* masked"),
        (lambda: accuracy([0, 1], np.ma.masked_equal([0, 1], 1)), "row 1 of truth"),
        (lambda: accuracy(kmeans(X4, 2), [0, 0, 1, 1]), "not a Run"),
        (lambda: accuracy([], []), "one value a point"),
        (lambda: accuracy([0, 1], [0, np.nan]), "row 1 of truth"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
