"""Checks for the exercises. Each tries a student's function, and says what is wrong with it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kmeans_core import accuracy
from kmeans_lab.classroom.attempts import Case, Mistake, Step, is_written, try_case
from kmeans_lab.lab import outputs
from kmeans_lab.locale import N_, _


@dataclass(frozen=True)
class Verdict:
    """True if the function passed."""

    status: str  # "passed", "failed" or "untried"
    message: str

    def __bool__(self) -> bool:
        return self.status == "passed"

    def show(self, name: str) -> "Verdict":
        outputs.show({"text/plain": self.message}, "check", name=name, **vars(self))
        return self

    def _ipython_display_(self) -> None:
        """The check has shown it already, so that it shows from any line of a cell."""


def _check(name: str, step: Step, cases: Iterable[Case]) -> Verdict:
    return _judge(step, cases).show(name)


def _judge(step: Step, cases: Iterable[Case]) -> Verdict:
    if not is_written(step):
        return Verdict(
            "untried", _("Not written yet. Fill in the function, and run this cell again.")
        )
    try:
        for case in cases:
            try_case(step, case)
    except Mistake as mistake:
        return Verdict("failed", _("Not yet. {advice}").format(advice=mistake))
    return Verdict("passed", _("Right, on every case that we tried."))


def _bytes(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.uint8)[:, None]


def _samples() -> Iterable[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Points, labels and centres in other shapes, which a lucky answer will not survive."""
    rng = np.random.default_rng(0)
    for m, k, d in [(7, 2, 3), (9, 4, 2), (8, 3, 3)]:
        X, centers = rng.normal(size=(m, d)).round(2), rng.normal(size=(k, d)).round(2)
        yield X, rng.permutation(m) % k, centers


def _squared_distances(X: np.ndarray, centers: np.ndarray) -> np.ndarray:
    return ((X[:, None] - centers) ** 2).sum(axis=2)


WRAPS = N_("Pixels are bytes, which wrap around: 0 - 1 gives 255. Convert with X.astype(float).")


def check_assign(assign: Step) -> Verdict:
    """`assign(X, centers)` should give the index of each point's nearest centre."""
    return _check("assign", assign, assign_cases())


def assign_cases() -> list[Case]:
    X = np.array([[0.0, 0], [3, 4], [6, 0], [4, 2.5]])
    centers = np.array([[3.0, 3], [5, 0], [-9, 0]])
    squared = _squared_distances(X, centers)
    hint = _("Find the squared distance from each point to each centre, then take the argmin.")
    mistakes = {
        _("That is the farthest centre. Use argmin."): squared.argmax(axis=1),
        _("That is each centre's nearest point. Use the other axis."): squared.argmin(axis=0),
        _("That is the distance. Return which centre it is to: argmin."): squared.min(axis=1),
        _("That is the distance. Return the centre's index: argmin."): squared.min(axis=1) ** 0.5,
        _("Clusters count from 0 in Python."): squared.argmin(axis=1) + 1,
        _("Square the differences, rather than take their absolute values."): [1, 0, 1, 0],
    }
    tie = {"X": np.array([[1.0], [3]]), "centers": np.array([[2.0], [0], [4]])}
    return [
        Case({"X": X, "centers": centers}, [0, 0, 1, 0], hint, mistakes),
        *(
            Case({"X": P, "centers": Z}, _squared_distances(P, Z).argmin(axis=1), hint)
            for P, c, Z in _samples()
        ),
        Case(tie, [0, 0], _("A tie goes to the lower centre.")),
        Case({"X": _bytes(0, 16, 240, 255), "centers": _bytes(1, 250)}, [0, 0, 1, 1], _(WRAPS)),
        Case({"X": _bytes(16, 90), "centers": _bytes(0, 17, 91)}, [1, 2], _(WRAPS)),
    ]


def check_update(update: Step) -> Verdict:
    """`update(X, labels, k)` should give the mean of each cluster, as a (k, d) array."""
    return _check("update", update, update_cases())


def update_cases() -> list[Case]:
    X = np.array([[10.0, 4], [0, 0], [1, 0], [8, 3], [20, 6]])
    labels = np.array([1, 0, 0, 0, 1])
    hint = _("Row j of the answer is the mean of the points whose label is j.")
    mistakes = {
        _("Those are the sums. Divide each by the size of its cluster."): [[9, 3], [30, 10]],
        _("Divide by the size of each cluster, not of the whole set."): [[1.8, 0.6], [6, 2]],
        _("Those are the medians. It is the mean that minimises the SSE."): [[1, 0], [15, 5]],
        _("That averages the coordinates together too. Use mean(axis=0)."): [2, 10],
        _("That averages the coordinates together. Use mean(axis=0)."): [[2, 2], [10, 10]],
        _("The rows are out of order: row j belongs to cluster j."): [[15, 5], [3, 1]],
    }
    pixels = {"X": _bytes(0, 15, 240, 255), "labels": np.array([0, 0, 1, 1]), "k": 2}
    as_floats = _("Pixels are bytes, which wrap around and hold no fractions. Work in floats.")
    return [
        Case({"X": X, "labels": labels, "k": 2}, [[3, 1], [15, 5]], hint, mistakes),
        *(
            Case(
                {"X": P, "labels": c, "k": len(Z)},
                [P[c == j].mean(axis=0) for j in range(len(Z))],
                hint,
            )
            for P, c, Z in _samples()
        ),
        Case(pixels, [[7.5], [247.5]], as_floats),
    ]


def check_sse(sse: Step) -> Verdict:
    """`sse(X, labels, centers)` should give the sum of squared distances to own centres."""
    X, centers = np.array([[3.0, 4], [0, 2], [4, 0]]), np.array([[0.0, 0], [10, 0]])
    hint = _("Subtract each point's own centre, centers[labels], then square and sum.")
    mistakes = {
        _("That is J, the sum of plain distances. Square them."): 13,
        _("That squares the sum. Square each distance first."): 169,
        _("That is the mean. The SSE is the sum."): 65 / 3,
        _("That is the mean over coordinates. The SSE is the sum."): 65 / 6,
        _("That is the square root of the SSE."): 65**0.5,
        _("That uses each point's nearest centre. Use the one that its label names."): 45,
        _("Those are the terms. Add them up."): [25, 4, 36],
    }
    pixels = {"X": _bytes(0, 200), "labels": np.array([0, 0]), "centers": _bytes(100)}
    return _check(
        "sse",
        sse,
        [
            Case({"X": X, "labels": np.array([0, 0, 1]), "centers": centers}, 65, hint, mistakes),
            *(
                Case({"X": P, "labels": c, "centers": Z}, ((P - Z[c]) ** 2).sum(), hint)
                for P, c, Z in _samples()
            ),
            Case(pixels, 20_000, _(WRAPS)),
        ],
    )


def check_accuracy(score: Step) -> Verdict:
    """`score(labels, truth)` should give the accuracy by majority vote, from 0 to 1."""
    labels, truth = np.array([0, 0, 0, 0, 0, 1, 1, 2]), np.array([2, 2, 2, 1, 0, 2, 2, 1])
    hint = _("Count each cluster's most frequent class, add the counts, and divide by len(truth).")
    mistakes = {
        _("A cluster's number is not a class. Let each cluster vote first."): 1 / 8,
        _("Return a fraction from 0 to 1, not a percentage."): 75,
        _("That is the number right. Divide by the number of points."): 6,
        _("That weighs all clusters alike. Weigh all points alike."): (3 / 5 + 2) / 3,
        _("That lets each class choose a cluster. Each cluster chooses a class."): 5 / 8,
    }
    truths = [(c, np.arange(len(c)) // 3) for P, c, Z in _samples()]
    return _check(
        "majority_accuracy",
        score,
        [
            Case({"labels": labels, "truth": truth}, 6 / 8, hint, mistakes),
            *(Case({"labels": c, "truth": y}, accuracy(c, y), hint) for c, y in truths),
        ],
    )


def check_farthest(farthest: Step) -> Verdict:
    """`farthest(X, centers)` should give the row that is farthest from its nearest centre."""
    X, centers = np.array([[-3.0], [1], [5], [12], [9.5]]), np.array([[10.0], [0]])
    hint = _("Find each point's distance to its nearest centre, then take the argmax.")
    mistakes = {
        _("That point is far from one centre, but close to another. Take the min over centres."): 0,
        _("That point is far from the last centre only. Take the min over all centres."): 3,
        _("That is the point nearest to a centre. Use argmax."): 4,
        _("That is the point. Return its row number, from 0."): [5],
    }
    return _check(
        "farthest",
        farthest,
        [
            Case({"X": X, "centers": centers}, 2, hint, mistakes),
            *(
                Case({"X": P, "centers": Z}, _squared_distances(P, Z).min(axis=1).argmax(), hint)
                for P, c, Z in _samples()
            ),
            Case({"X": _bytes(5, 128, 250), "centers": _bytes(0, 255)}, 1, _(WRAPS)),
            Case({"X": _bytes(3, 64), "centers": _bytes(0)}, 1, _(WRAPS)),
        ],
    )
