"""Keep BLAS to one thread, and share out the work ourselves.

Its own threads round differently for each core count. They also wait for one another by spinning,
which makes small products tens of times slower on a busy computer.
"""

from collections.abc import Callable, Iterable
from contextlib import ContextDecorator
from functools import partial
from threading import Lock

import scipy.linalg  # noqa: F401  (SciPy's BLAS must be loaded before the libraries are listed)
from threadpoolctl import ThreadpoolController

from kmeans_engine import each, n_threads


class _OneThread(ContextDecorator):
    """Unlike `threadpool_limits`, this takes microseconds, and callers may overlap."""

    def __init__(self) -> None:
        self.libraries = ThreadpoolController().select(user_api="blas").lib_controllers
        self.lock, self.callers = Lock(), 0

    def __enter__(self) -> None:
        with self.lock:
            if self.callers == 0:
                self.usual = [library.get_num_threads() for library in self.libraries]
            self._set([1] * len(self.libraries))  # MKL has a limit for each calling thread
            self.callers += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.callers -= 1
            if self.callers == 0:
                self._set(self.usual)

    def _set(self, counts: list[int]) -> None:
        for library, count in zip(self.libraries, counts, strict=True):
            # threadpoolctl 3.8 lets only one thread limit OpenBLAS, until that one is released.
            release = getattr(library, "clear_controlling_thread", lambda force: None)
            release(force=True)
            library.set_num_threads(count)
            release(force=True)


one_blas_thread = _OneThread()


@one_blas_thread
def on_every_core[T](work: Callable[[T], None], items: Iterable[T]) -> None:
    """Call `work` on each item, in any order."""
    list(each([partial(one_blas_thread(work), item) for item in items], n_threads()))
