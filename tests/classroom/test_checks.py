"""Each check is given the mistakes that students make. The solutions show that it can be passed."""

from contextlib import suppress

import numpy as np
import pytest
from IPython.core.compilerop import CachingCompiler

from kmeans_lab.classroom import (
    check_accuracy,
    check_assign,
    check_farthest,
    check_sse,
    check_update,
)


def squared(X, centers):
    return ((X.astype(float)[:, None] - centers) ** 2).sum(axis=2)


def wrapping(X, centers):
    return ((X[:, None] - centers) ** 2).sum(axis=2)


def each(summarize):
    return lambda X, labels, k: [summarize(X[labels == j]) for j in range(k)]


def in_place(X, labels, centers):
    X -= centers[labels]
    return (X**2).sum()


def right_in_each(labels, truth):
    return [np.bincount(truth[labels == j]).max() for j in np.unique(labels)]


@pytest.mark.parametrize(
    ("check", "attempt", "advice"),
    [
        (check_assign, lambda X, Z: print(end=""), "returns nothing"),
        (check_assign, lambda X, Z: X - Z, "raised ValueError"),
        (check_assign, lambda X, Z: "nearest", "should return a number"),
        (check_assign, squared, "shape (4, 3)"),
        (check_assign, lambda X, Z: squared(X, Z).argmax(1), "farthest centre"),
        (check_assign, lambda X, Z: squared(X, Z).argmin(0), "other axis"),
        (check_assign, lambda X, Z: squared(X, Z).min(1), "the distance"),
        (check_assign, lambda X, Z: squared(X, Z).argmin(1) + 1, "count from 0"),
        (check_assign, lambda X, Z: abs(X[:, None] - Z).sum(2).argmin(1), "Square"),
        (check_assign, lambda X, Z: len(Z) - 1 - squared(X, Z[::-1]).argmin(1), "tie"),
        (check_assign, lambda X, Z: wrapping(X, Z).argmin(1), "wrap"),
        (check_assign, lambda X, Z: np.linalg.norm(X[:, None] - Z, axis=2).argmin(1), "wrap"),
        (check_assign, lambda X, Z: [0, 0, 1, 0], "shape"),
        (check_update, each(lambda G: G.sum(0)), "sums"),
        (check_update, each(lambda G: np.median(G, 0)), "medians"),
        (check_update, each(np.mean), "axis=0"),
        (check_update, each(lambda G: G.mean(0).astype(G.dtype)), "floats"),
        (check_sse, lambda X, c, Z: np.linalg.norm(X - Z[c], axis=1).sum(), "That is J"),
        (check_sse, lambda X, c, Z: squared(X, Z).min(1).sum(), "nearest centre"),
        (check_sse, lambda X, c, Z: ((X - Z[c]) ** 2).sum(), "wrap"),
        (check_sse, in_place, "changes its argument `X`"),
        (check_accuracy, lambda c, y: np.mean(c == y), "not a class"),
        (check_accuracy, lambda c, y: sum(right_in_each(c, y)), "Divide"),
        (check_accuracy, lambda c, y: sum(right_in_each(y, c)) / len(y), "each class choose"),
        (check_accuracy, lambda c, y: np.mean(right_in_each(c, y) / np.bincount(c)), "weighs"),
        (check_farthest, lambda X, Z: squared(X, Z).max(1).argmax(), "close to another"),
        (check_farthest, lambda X, Z: squared(X, Z)[:, -1].argmax(), "last centre"),
        (check_farthest, lambda X, Z: X[squared(X, Z).min(1).argmax()], "row number"),
        (check_farthest, lambda X, Z: wrapping(X, Z).min(1).argmax(), "wrap"),
    ],
)
def test_a_mistake_is_named(check, attempt, advice):
    verdict = check(attempt)
    assert not verdict and verdict.status == "failed" and advice in verdict.message


def test_each_verdict_is_shown_and_tagged(shown):
    def unwritten(X, centers):
        """The index of the nearest centre."""

    assert not check_assign(unwritten)
    assert not check_assign(squared)
    assert check_assign(lambda X, Z: squared(X, Z).argmin(1))
    assert [tag["status"] for tag, _ in shown] == ["untried", "failed", "passed"]
    for tag, bundle in shown:
        assert (tag["kind"], tag["name"], tag["message"]) == (
            "check",
            "assign",
            bundle["text/plain"],
        )


def test_an_error_gives_the_line_in_the_students_cell():
    cell = "def update(X, labels, k):\n    k += 0\n    return np.stack([X, labels])\n"
    names, file = {"np": np}, CachingCompiler().cache(cell)
    exec(compile(cell, file, "exec"), names)
    assert "line 3: return np.stack([X, labels])" in check_update(names["update"]).message


def test_a_loop_that_never_ends_is_stopped_even_if_it_catches_errors():
    def stubborn(X, labels, centers):
        while True:
            with suppress(Exception):
                labels[len(X)]

    assert "does not stop" in check_sse(stubborn).message
