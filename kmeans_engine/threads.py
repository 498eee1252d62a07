"""Work spread over the cores: serial kernels, called from ordinary Python threads.

Unlike Numba's own parallel loops, this survives a fork and concurrent callers.
"""

import os
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from functools import cache
from itertools import pairwise
from queue import SimpleQueue
from typing import Any

# Work is counted in values touched, each a few hundredths of a nanosecond.
WORTH_A_THREAD = 4_000_000
LONGEST_CALL = 4_000_000_000  # Ctrl-C is noticed only between calls


class _Worker(threading.local):
    stop: threading.Event | None = None  # set in the threads that run whole jobs


_worker = _Worker()


def is_worker() -> bool:
    """Whether this thread runs whole jobs beside others."""
    return _worker.stop is not None


def stop_if_called_off() -> None:
    """Ctrl-C reaches only the main thread, so the workers have to ask."""
    if _worker.stop and _worker.stop.is_set():
        raise CancelledError


def n_threads() -> int:
    """KMEANS_THREADS if it is set, and otherwise the cores that this process may use."""
    if setting := os.environ.get("KMEANS_THREADS"):
        if not setting.strip().isdecimal() or int(setting) < 1:
            raise ValueError(f"KMEANS_THREADS must be a whole number from 1 up, not {setting!r}")
        return int(setting)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _helpers(process: int, count: int) -> SimpleQueue[Callable[[], None]]:
    """A queue whose tasks are run by helper threads. They do not survive a fork, hence `process`.

    A pass can take a tenth of a millisecond, which an executor's futures would double.
    """
    tasks: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def serve() -> None:
        while True:
            tasks.get()()

    for _ in range(count):
        threading.Thread(target=serve, name="kmeans", daemon=True).start()
    return tasks


def split(kernel: Callable[..., Any], n: int, work: int, *args: Any) -> Any:
    """Call kernel(start, stop, *args) on pieces of range(n), and add up any counts it returns."""
    if work < 2 * WORTH_A_THREAD:
        return kernel(0, n, *args)
    available = 1 if is_worker() else n_threads()
    n_workers = min(available, work // WORTH_A_THREAD)
    n_pieces = min(n, n_workers * (1 + work // LONGEST_CALL))
    lead = n * WORTH_A_THREAD // work  # the caller does this much more while the helpers wake up
    ends = [lead + (n - lead) * piece // n_pieces for piece in range(1, n_pieces + 1)]
    pieces = iter(list(pairwise([0, *ends])))
    outcomes: SimpleQueue[Any] = SimpleQueue()

    def take_pieces() -> None:
        for start, stop in pieces:
            try:
                stop_if_called_off()
                outcomes.put(kernel(start, stop, *args))
            except Exception as error:
                outcomes.put(error)

    for _ in range(n_workers - 1):
        _helpers(os.getpid(), available - 1).put(take_pieces)
    try:
        take_pieces()
    finally:
        list(pieces)  # after Ctrl-C, leave the helpers nothing more to take
    results = [outcomes.get() for _ in ends]
    for result in results:
        if isinstance(result, Exception):
            raise result
    return results[0] and tuple(map(sum, zip(*results, strict=True)))


def each[T](jobs: Sequence[Callable[[], T]], n_workers: int) -> Generator[T]:
    """The results of the jobs, in order. Each job has one thread, unless there is one worker."""
    if n_workers == 1:
        yield from (job() for job in jobs)
        return
    stop = threading.Event()
    pool = ThreadPoolExecutor(n_workers, "kmeans", lambda: setattr(_worker, "stop", stop))
    try:
        yield from pool.map(lambda job: job(), jobs)
    finally:
        stop.set()
        pool.shutdown(wait=False, cancel_futures=True)
