"""A student's own `assign` and `update`, driven by the core's loop."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from functools import lru_cache, partial
from typing import Any

import numpy as np
from IPython import get_ipython
from numpy.typing import ArrayLike

import kmeans_engine as engine
from kmeans_core import MAX_ITER, Init, Run, Seed, steps
from kmeans_lab.classroom.attempts import (
    Mistake,
    Step,
    answer_of,
    check_shape,
    is_written,
    try_case,
)
from kmeans_lab.classroom.checks import WRAPS, Verdict, assign_cases, update_cases
from kmeans_lab.formats import listing
from kmeans_lab.locale import _

# As shares of the points' variance: room for float32's rounding, and not for a wrong formula.
DISTANCE_SLACK, MEAN_SLACK = 1e-5, 1e-8


class OwnSteps(list[Run]):
    """A record for each pass. `own` names those of the student's functions that made them."""

    own: tuple[str, ...] = ()


def own_steps(
    assign: Step,
    update: Step,
    X: ArrayLike,
    k: int,
    init: Init = "k-means++",
    seed: Seed = None,
    max_iter: int = MAX_ITER,
) -> OwnSteps:
    """What `steps` gives, made by your `assign(X, centers)` and `update(X, labels, k)`.

    Ours stands in for a function that is still empty, or that goes wrong. A verdict says which.
    """
    given = {"assign": assign, "update": update}
    written = {name: step for name, step in given.items() if is_written(step)}
    faults, unused_seed = [], deepcopy(seed)
    while True:
        partition = partial(OwnPartition, written, np.asarray(X))
        try:
            records = OwnSteps(steps(X, k, init, seed, max_iter, partition))
        except _WrongStep as wrong:
            name, advice = wrong.args
            fault = _("Your `{name}` is not right yet, so ours ran in its place. {advice}")
            faults.append(fault.format(name=name, advice=advice))
            del written[name]
            seed = deepcopy(unused_seed)  # a generator must give the same start again
        else:
            records.own = tuple(written)
            cell = getattr(get_ipython(), "execution_count", object())
            _show_once(_verdict(records.own, faults), cell)
            return records


@lru_cache(maxsize=1)
def _show_once(verdict: Verdict, cell: object) -> None:
    """A loop of runs in one cell does not repeat itself."""
    verdict.show("own_steps")


def _verdict(own: tuple[str, ...], faults: list[str]) -> Verdict:
    if faults:
        return Verdict("failed", "\n\n".join(faults))
    if not own:
        return Verdict("untried", _("Neither function is written yet, so ours ran."))
    names = listing(f"`{name}`" for name in own)
    return Verdict("passed", _("Your {names} ran, and every step was right.").format(names=names))


class _WrongStep(Exception):
    """Holds the step's name, and the advice."""


class OwnPartition(engine.Partition):
    """Each of the student's steps is held to the right one, so a fault is named where it arises."""

    def __init__(
        self, written: dict[str, Step], X: np.ndarray, points: engine.Points, k: int
    ) -> None:
        super().__init__(points, k)
        self.written, self.X = written, X  # X as it was given: `points` may hold it as bytes
        self._variance = points.rows.var(axis=0, dtype=float).sum()
        self._seen: set[int] = set()
        # A small case first: there a known mistake has a name, and an endless loop is found.
        for name, cases in ("assign", assign_cases), ("update", update_cases):
            if name in written:
                with _blame(name):
                    try_case(written[name], cases()[0])

    def assign(self, centers: np.ndarray) -> int:
        self.centers = centers
        labels = engine.nearest(self.points.rows, centers)
        if "assign" in self.written:
            labels = self._ask("assign", self._check_labels, labels, centers=centers)
        n_changed = self.relabel(centers, labels)
        if n_changed and hash(self.labels.tobytes()) in self._seen:
            with _blame("assign"):
                raise Mistake(
                    _("The run goes round in a circle. Give every tie to the lower centre.")
                )
        self._seen.add(hash(self.labels.tobytes()))
        return n_changed

    def update(self) -> np.ndarray:
        self.refill()
        rows = self.points.rows
        means = np.array([rows[self.labels == j].mean(axis=0, dtype=float) for j in range(self.k)])
        if "update" in self.written:
            return self._ask("update", self._check_means, means, labels=self.labels, k=self.k)
        return means

    def _ask(
        self,
        name: str,
        check: Callable[[np.ndarray, np.ndarray], None],
        right: np.ndarray,
        **others: Any,
    ) -> np.ndarray:
        """The student's answer, once it has passed the check against the right one."""

        def checked(X: np.ndarray) -> np.ndarray:
            answer = answer_of(self.written[name], {"X": X, **others})
            check_shape(answer, right.shape)
            check(answer, right)
            return answer

        with _blame(name):
            try:
                return checked(self.X)
            except Mistake:
                if self.X.dtype.kind == "f":
                    raise
            checked(self.X.astype(float))
            raise Mistake(_(WRAPS))

    def _check_labels(self, labels: np.ndarray, nearest: np.ndarray) -> None:
        if not np.isin(labels, range(self.k)).all():
            raise Mistake(
                _("Each label must be a whole number from 0 to {last}.").format(last=self.k - 1)
            )
        theirs, least = (
            self.points.squared_distances(self.centers, each.astype(np.int32))
            for each in (labels, nearest)
        )
        if (wrong := np.flatnonzero(theirs - least > DISTANCE_SLACK * self._variance)).size:
            advice = _("It gives row {row} to centre {given}, but centre {nearest} is nearer.")
            row = wrong[0]
            raise Mistake(advice.format(row=row, given=int(labels[row]), nearest=nearest[row]))

    def _check_means(self, centers: np.ndarray, means: np.ndarray) -> None:
        errors = ((centers - means) ** 2).sum(axis=1)
        if errors.max() > MEAN_SLACK * self._variance:
            advice = _(
                "Row {j} of its answer is not the mean of cluster {j}, so the SSE could rise."
            )
            raise Mistake(advice.format(j=errors.argmax()))


@contextmanager
def _blame(name: str) -> Iterator[None]:
    try:
        yield
    except Mistake as mistake:
        raise _WrongStep(name, str(mistake)) from None
