"""The one stopwatch of the experiments."""

from collections.abc import Callable
from time import perf_counter

__all__ = ["timed"]


def timed[Result](work: Callable[[], Result], repeats: int = 1) -> tuple[Result, float]:
    """What `work` returns, and the seconds that it took at best."""
    seconds = []
    for _ in range(repeats):
        began = perf_counter()
        result = work()
        seconds.append(perf_counter() - began)
    return result, min(seconds)
