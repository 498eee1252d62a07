"""Time contestants fairly: warmed, interleaved in one run, and compared by their medians."""

import time
from collections.abc import Callable, Iterable, Mapping
from statistics import median

# OpenMP threads spin for a while after their work is done, and would slow the next contestant.
PAUSE = 0.2
LONG = 1.0  # seconds: a call that takes so long needs no warming up, and varies little
CLOSE = 1.2  # a peer within this factor of the fastest may yet turn out to be it


def clock(work: Callable[[], object], pause: float = PAUSE) -> float:
    start = time.perf_counter()
    work()
    seconds = time.perf_counter() - start
    time.sleep(pause)
    return seconds


def race(contestants: Mapping[str, Callable[[], object]], rounds: int = 3) -> dict[str, float]:
    """The median seconds of each contestant, after one round to warm up. The first is ours.

    A peer's long first call counts. It is not repeated if it lost clearly or took three seconds.
    """
    ours, *peers = contestants
    first = {name: clock(work, PAUSE * (name != ours)) for name, work in contestants.items()}
    times = {name: [first[name]] * (name != ours and first[name] > LONG) for name in contestants}
    hopeless = max(LONG, min([3 * LONG, *(CLOSE * first[name] for name in peers)]))
    for _ in range(rounds):
        for name, contestant in contestants.items():
            if len(times[name]) < rounds and (name == ours or first[name] <= hopeless):
                times[name].append(clock(contestant, PAUSE * (name != ours)))
    return {name: median(seconds) for name, seconds in times.items()}


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"


def print_header(*columns: str) -> None:
    print()
    print_row(columns)
    print_row("---" for _ in columns)


def print_row(cells: Iterable[object]) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def times_faster(theirs: float, ours: float) -> str:
    return f"**{theirs / ours:.1f}×**"
