"""The labels of one run, with the bounds and sums that make its passes cheap."""

from collections.abc import Callable, Sequence
from contextlib import closing

import numpy as np

from . import elkan, sums
from .elkan import Elkan
from .hamerly import Hamerly
from .jit import kernel
from .partition import Partition
from .points import Points
from .sums import Sums
from .threads import LONGEST_CALL, WORTH_A_THREAD, each, is_worker, n_threads, stop_if_called_off


class Euclidean(Partition):
    """Points divided among k clusters by Euclidean distance."""

    def __init__(self, points: Points, k: int) -> None:
        super().__init__(points, k)
        rows, sketch = points.rows, points.sketch
        self._search = Elkan(rows, sketch, self.k) if sketch else Hamerly(rows, self.k)
        self.centers = self._search.centers
        self._sums = Sums(rows, self.k)
        self._early_update: tuple[int, bool] | None = None
        # Calls from Python are what a small run spends its time on, and what workers queue for.
        limit = LONGEST_CALL if is_worker() else WORTH_A_THREAD
        self._in_one_call = self._search.work < limit

    def assign(self, centers: np.ndarray) -> int:
        stop_if_called_off()
        if not (self._in_one_call and isinstance(self._search, Elkan)):
            return self._search.assign(centers, self.labels)
        n_changed, self._early_update = _whole_pass(
            centers, self.labels, self._search.data, self._search.state, self._sums.state
        )
        return n_changed

    def update(self) -> np.ndarray:
        """The means, in an array that the next pass overwrites."""
        n_empty, has_collapsed = self._early_update or self._sums.update(self.labels)
        if n_empty:
            squared = self.own_costs()
            for row in self.refill():
                if squared[row] == 0:  # with k distinct points, only underflow can do this
                    raise ValueError(f"k={self.k} needs rows too close to tell apart: rescale X")
                self._search.forget(row)
        if n_empty or has_collapsed:
            self._sums = Sums(self.points.rows, self.k)
            self._sums.update(self.labels)
        return self._sums.means


@kernel
def _whole_pass(
    centers: np.ndarray, labels: np.ndarray, data: tuple, search: tuple, state: tuple
) -> tuple[int, tuple[int, bool]]:
    """`Elkan.assign` and then `Sums.update`, on one thread."""
    elkan.follow(centers, *search)
    n_changed, _ = elkan.assign(0, len(labels), *data, *search, labels)
    _, totals, remainders, tally = state
    sums.add_moves(0, len(centers), sums.list_moves(labels, tally), *state)
    return n_changed, sums.divide(totals, remainders, tally)


def side_by_side[T](
    runs: Sequence[Callable[[], T]],
    points: Points,
    k: int,
    on_run: Callable[[T], object] | None = None,
) -> list[T]:
    """Do several runs, one on each core where that is quicker than sharing the cores in each."""
    m, k = len(points), int(k)
    is_tiny = m * k * (points.n_features + 32) < 2_000_000  # it is mostly Python
    is_huge = m * max(k, 16) > 8_000_000  # each run's bounds take much memory
    n_workers = 1 if is_tiny or is_huge else min(n_threads(), len(runs))
    results = []
    with closing(each(runs, n_workers)) as finished:
        for result in finished:
            results.append(result)
            if on_run:
                on_run(result)
    return results
