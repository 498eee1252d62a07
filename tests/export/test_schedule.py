"""Who runs beside whom. Stand-ins for the kernels record it, so no clock is involved."""

import asyncio
from pathlib import Path
from unittest.mock import Mock, patch

import pytest
from handmade import code
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_notebook

from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.running import schedule
from kmeans_lab.export.running.job import Job, Result
from kmeans_lab.lab.options import Options

RESULT = Result([[]], [], "", False)


def job(source="x = 1", **marks):
    content = new_notebook(cells=[code(source)], metadata={"kmeans_lab": marks})
    return Job(Notebook(Path("a.ipynb"), content), Options(), Path())


def moments(jobs, reusable=()):
    """All that was going on at each moment, as pairs of a job and "start" or "run"."""
    busy, seen, alive, finished = set(), [], set(), []

    class Kernel:
        def __init__(self, job):
            self.job, self.started = job, asyncio.create_task(self.work(job, "start", 7))
            alive.add(self)

        async def work(self, job, what, steps):
            busy.add((job, what))
            for _ in range(steps):
                seen.append(set(busy))
                await asyncio.sleep(0)
            busy.remove((job, what))

        async def run(self, advance):
            await self.started
            await self.work(self.job, "run", 3)
            return RESULT

        async def kill(self):
            alive.discard(self)

    with patch.multiple(schedule, Kernel=Kernel, AT_ONCE=2):
        schedule.run(jobs, Mock(), dict.fromkeys(reusable, RESULT), lambda j, _: finished.append(j))
    assert finished == jobs and not alive
    return seen


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=8))
def test_nothing_happens_beside_a_timing(kinds):
    jobs = [job(timed=timed) for timed, _ in kinds]
    timed = [one for one, kind in zip(jobs, kinds, strict=True) if kind[0]]
    reusable = [one for one, kind in zip(jobs, kinds, strict=True) if kind[1]]
    seen = moments(jobs, reusable)
    assert {one for moment in seen for one, _ in moment} == set(jobs) - set(reusable)
    for one in timed:
        assert all(len(moment) == 1 for moment in seen if (one, "run") in moment)


def test_the_rest_overlap():
    a, b, c, d = jobs = [job(timed=False), job(timed=False), job(), job()]
    assert {(a, "run"), (b, "run")} in moments(jobs)
    assert {(c, "start"), (d, "start")} in moments([c, d])


@pytest.mark.parametrize(
    ("source", "alone"),
    [("%timeit f()", True), ("import time", True), ("%%say\nEach time, it fell.", False)],
)
def test_a_clock_in_the_code_overrules_the_mark(source, alone):
    assert job(source, timed=False).needs_quiet == alone
