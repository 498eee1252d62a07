"""Each check is given the mistakes that students make. The solutions show that it can be passed."""

import numpy as np
import pytest

from kmeans_lab.classroom.checks import (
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
        (check_assign, lambda X, Z: None, "returns nothing"),
        (check_assign, lambda X, Z: X - Z, "raised ValueError"),
        (check_assign, lambda X, Z: "nearest", "should return numbers"),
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
    assert not verdict and advice in repr(verdict)
