"""Which notebooks run, and when. One that takes timings has the machine to itself."""

import asyncio
import os
import sys
from collections.abc import Callable, Sequence
from itertools import takewhile
from threading import RLock
from time import perf_counter

from tqdm import tqdm

from kmeans_lab.export.running.job import Job, Result
from kmeans_lab.export.running.kernel import Kernel
from kmeans_lab.export.running.store import Store

AT_ONCE = min(os.cpu_count() or 1, 4)

tqdm.set_lock(RLock())  # tqdm's own lock starts a process, which outlives ours


def run(
    jobs: Sequence[Job],
    store: Store,
    reusable: dict[Job, Result] | None = None,
    then: Callable[[Job, Result], object] = lambda job, result: None,
) -> None:
    """Fill each notebook with its outputs, in order, and call `then` on it.

    `reusable` holds the stored results that may stand in for a run.
    """
    # Windows's default loop cannot wait on a kernel's sockets.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(Schedule(jobs, store, reusable or {}, then).run())


class Schedule:
    def __init__(
        self,
        jobs: Sequence[Job],
        store: Store,
        reusable: dict[Job, Result],
        then: Callable[[Job, Result], object],
    ) -> None:
        self.jobs, self.waiting = jobs, list(jobs)
        self.store, self.reusable, self.then = store, dict(reusable), then
        self.kernels: dict[Job, Kernel] = {}  # those that wait for their turn
        self.all_kernels: list[Kernel] = []
        self.slots = asyncio.Semaphore(AT_ONCE)
        cells = sum(len(job.cells) for job in jobs if job not in reusable)
        self.bar = tqdm(total=cells, unit="cell", leave=False, disable=None, file=sys.stdout)

    async def run(self) -> None:
        try:
            while self.waiting:
                await self._run_together(self._next_batch())
        finally:
            self.bar.close()
            await asyncio.gather(*(kernel.kill() for kernel in self.all_kernels))

    def _next_batch(self) -> list[Job]:
        def may_share(job: Job) -> bool:
            return job in self.reusable or not job.needs_quiet

        return list(takewhile(may_share, self.waiting)) or self.waiting[:1]

    async def _run_together(self, batch: list[Job]) -> None:
        await self._start_kernels(batch)
        tasks = [asyncio.create_task(self._obtain(job)) for job in batch]
        try:
            for job, task in zip(batch, tasks, strict=True):
                result, news = await task
                job.fill(result)
                self.waiting.remove(job)
                step = f"[{len(self.jobs) - len(self.waiting)}/{len(self.jobs)}]"
                self.bar.write(f"{step} {news}", file=sys.stdout)
                self.then(job, result)
                if result.wrote and job not in self.reusable:
                    # Those after it may need what it wrote, so they are looked at again.
                    self.reusable = self.store.results(self.reusable)
                    break
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _start_kernels(self, batch: list[Job]) -> None:
        """A start takes one core, so later kernels start on the others. Never during a timing."""
        due = [job for job in self.waiting if job not in self.reusable]
        now = [job for job in batch if job in due]
        is_timed = any(job.needs_quiet for job in now)
        if not (is_timed and now[0] in self.kernels):
            for job in due[: AT_ONCE if is_timed else len(now) + AT_ONCE]:
                if job not in self.kernels:
                    self.kernels[job] = Kernel(job)
                    self.all_kernels.append(self.kernels[job])
        if is_timed:
            await asyncio.gather(*(kernel.started for kernel in self.kernels.values()))

    async def _obtain(self, job: Job) -> tuple[Result, str]:
        """The job's result, and a line that says where it came from."""
        name = job.notebook.path.name
        if job in self.reusable:
            return self.reusable[job], f"Reused {name}"
        async with self.slots:
            start, kernel = perf_counter(), self.kernels.pop(job)
            try:
                result = await kernel.run(self.bar.update)
                self.store.keep(job, result)
            finally:
                await kernel.kill()
        never = f". It uses {result.unseen}, so it runs every time" if result.unseen else ""
        return result, f"Ran {name} in {perf_counter() - start:.0f} s{never}"
