"""A student's two functions in the core's loop, against `steps`."""

import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_core import steps
from kmeans_lab import load_mnist
from kmeans_lab.classroom import own_steps

DIGITS = load_mnist("test").X[:100]


def assign(X, centers):
    return ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)


def update(X, labels, k):
    return [X[labels == j].mean(axis=0) for j in range(k)]


def documented(*arguments):
    """Only a docstring."""


def passing(*arguments):
    pass


def dotted(*arguments): ...


def assert_same(own, ours):
    for mine, right in zip(own, ours, strict=True):
        np.testing.assert_array_equal(mine.labels, right.labels)
        np.testing.assert_allclose(mine.centers, right.centers, rtol=1e-12, atol=1e-12)
        np.testing.assert_array_equal(mine.initial_rows, right.initial_rows)
        assert mine.sse == pytest.approx(right.sse)
        for name in "n_iter", "converged", "n_refills":
            assert getattr(mine, name) == getattr(right, name)


@pytest.mark.parametrize(
    ("pair", "own"),
    [
        ((assign, update), ("assign", "update")),
        ((assign, documented), ("assign",)),
        ((passing, update), ("update",)),
        ((dotted, documented), ()),
    ],
)
def test_the_records_are_the_cores_whoever_wrote_the_steps(shown, pair, own):
    passes = own_steps(*pair, DIGITS, 10, init="random", seed=3)
    assert passes.own == own
    assert [tag["status"] for tag, _ in shown] == ["passed" if own else "untried"]
    assert_same(passes, steps(DIGITS, 10, init="random", seed=3))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(1, 6), st.integers(1, 4))
def test_empty_clusters_follow_the_cores_rule(seed, k, d):
    rng = np.random.default_rng(seed)
    X, start = rng.normal(size=(20, d)), 30 * rng.normal(size=(k, d))
    assert_same(own_steps(assign, update, X, k, start), steps(X, k, start))


def test_it_is_the_students_code_that_runs_and_float32_is_good_enough():
    def rough(X, labels, k):
        return np.float32(update(X, labels, k))

    last = own_steps(assign, rough, DIGITS, 10, seed=0)[-1]
    assert last.converged and (last.centers == np.float32(last.centers)).all()


def assert_failed(shown, pattern):
    ((tag, bundle),) = shown
    assert (tag["kind"], tag["name"], tag["status"]) == ("check", "own_steps", "failed")
    assert re.search(pattern, bundle["text/plain"], re.DOTALL)


def half_written(X, centers):
    distances = X[:, None] - centers  # noqa: F841


def endless(X, centers):
    i = 0
    while i < len(X):
        pass


def on_images(wrong, right):
    """A step that is right on the small case, so that only the run itself can find it out."""
    return lambda X, *rest: (wrong if X.shape[1] > 2 else right)(X, *rest)


def in_place(X, centers):
    X //= 2
    return assign(X, centers / 2)


def adding_bytes(X, labels, k):
    return [sum(X[labels == j]) / (labels == j).sum() for j in range(k)]


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (half_written, "returns nothing"),
        (endless, "does not stop"),
        (lambda X, Z: np.zeros(len(X)), "take the argmin"),
        (lambda X, Z: missing, "NameError"),  # noqa: F821
        (on_images(lambda X, Z: assign(X, Z)[:, None], assign), r"shape \(100, 1\)"),
        (on_images(lambda X, Z: assign(X, Z) + 1, assign), "from 0 to 9"),
        (on_images(lambda X, Z: assign(X, Z) / 2, assign), "whole number"),
        (on_images(lambda X, Z: assign(X[:, :400], Z[:, :400]), assign), "is nearer"),
        (on_images(in_place, assign), "changes its argument `X`"),
        (lambda X, Z: assign(X, Z.astype(X.dtype)), "wrap"),
    ],
)
def test_a_wrong_assign_is_named(shown, wrong, advice):
    passes = own_steps(wrong, update, DIGITS, 10, seed=np.random.default_rng(0))
    assert_failed(shown, f"Your `assign`.*ours ran.*{advice}")
    assert passes.own == ("update",)
    assert_same(passes, steps(DIGITS, 10, seed=0))


@pytest.mark.parametrize(
    ("wrong", "advice"),
    [
        (lambda X, c, k: [X[c == j].sum(axis=0) for j in range(k)], "the sums"),
        (adding_bytes, "wrap"),
        (on_images(lambda X, c, k: np.full((k, 784), np.nan), update), "NaN"),
        (on_images(lambda X, c, k: X[:k], update), "not the mean"),
        (on_images(lambda X, c, k: np.round(update(X, c, k)), update), "not the mean"),
        (on_images(lambda X, c, k: X[k, k, k], update), r"IndexError.*line \d+: .*X\[k, k, k\]"),
    ],
)
def test_a_wrong_update_is_named(shown, wrong, advice):
    assert own_steps(assign, wrong, DIGITS, 10, seed=0).own == ("assign",)
    assert_failed(shown, f"Your `update`.*ours ran.*{advice}")


def test_two_wrong_steps_are_both_named(shown):
    assert own_steps(half_written, adding_bytes, DIGITS, 10, seed=0).own == ()
    assert_failed(shown, "`assign`.*returns nothing.*`update`.*wrap")


def test_a_cycle_among_near_ties_is_stopped(shown):
    """The far point makes the variance so large that the near ones pass as tied."""
    turns = itertools.cycle([[0, 1, 1, 2], [0, 0, 1, 2]])
    X = np.array([[0.0], [1], [2], [1e6]])

    def fickle(X, centers):
        return next(turns) if X.shape[1] == 1 else assign(X, centers)

    own_steps(fickle, update, X, 3, X[[0, 2, 3]])
    assert_failed(shown, "circle")


def test_a_loop_of_runs_shows_its_verdict_once_in_each_cell(run_cell, shown):
    run_cell("from kmeans_lab.classroom import own_steps\ndef step(): ...")
    for n_cells in 1, 2:
        run_cell("for seed in range(3): own_steps(step, step, [[0], [1], [5]], 2, seed=seed)")
        assert len(shown) == n_cells


def test_a_call_in_place_of_the_function():
    with pytest.raises(TypeError, match="function itself"):
        own_steps(None, update, DIGITS, 10)
