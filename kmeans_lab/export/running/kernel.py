"""One kernel of this Python, for one notebook. It can start long before its turn."""

import ast
import asyncio
import os
import re
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from itertools import takewhile
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook

from kmeans_lab.export.running.inputs import state
from kmeans_lab.export.running.job import Job, Result

LONGEST_START = 120  # seconds: a kernel that fails to start may hang, and not exit
LONGEST_SOCKET_FOLDER = 90  # bytes: macOS allows 103 for the whole path

PROLOGUE = """
from kmeans_lab.export.running.watch import WATCH
WATCH.start()
import matplotlib
from kmeans_lab.fonts import font_families
matplotlib.rcParams["font.family"] = font_families()  # for a notebook that never calls setup
"""
EARLY = """
from contextlib import suppress
with suppress(Exception):  # The notebook's own cell will report it.
    exec({imports!r})
"""
EPILOGUE = """
from IPython import get_ipython
from IPython.display import display
from kmeans_lab.export.running.watch import WATCH
if WATCH.written:
    get_ipython().reset(new_session=False)  # closes any file that the notebook left open
display({"application/json": WATCH.report()}, raw=True)
"""
LIBRARY = re.compile(r"(from|import) (kmeans_core|kmeans_lab|numpy|pandas|matplotlib|sklearn)\b")
MOVED = re.compile(r"(ImportError|ModuleNotFoundError).*'kmeans_lab\b|AttributeError.*'Lab'.*'noun")
UPGRADE = (
    "If an earlier version made this working copy, `kmeans-lab upgrade` renews its notebooks and "
    "keeps your cells. For a notebook of your own, docs/writing.md has today's names"
)


class Kernel:
    def __init__(self, job: Job) -> None:
        self.job = job
        # With no folders to search, "python3" is this interpreter, whatever else is installed.
        self.manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        # A port is picked before the kernel binds it, and another kernel may take it in between.
        self.sockets = TemporaryDirectory(prefix="kmeans-lab-")
        if os.name == "posix" and len(os.fsencode(self.sockets.name)) <= LONGEST_SOCKET_FOLDER:
            self.manager.transport, self.manager.ip = "ipc", f"{self.sockets.name}/kernel"
        self.client = NotebookClient(
            new_notebook(), self.manager, record_timing=False, store_widget_state=False
        )
        self.started = asyncio.create_task(self._start())

    async def _start(self) -> None:
        await self.client.async_start_new_kernel(
            cwd=self.job.folder,
            env=os.environ | self.job.options.environment(),
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
        self.client.kc = self.manager.client()
        self.client.kc.allow_stdin = False
        self.client.kc.start_channels(hb=False)
        try:
            await self.client.kc.wait_for_ready(LONGEST_START)
            await self._aside(PROLOGUE)
            await self._aside(EARLY.format(imports=_opening_imports(self.job)))
        except (RuntimeError, CellExecutionError) as error:
            name = self.job.notebook.path.name
            raise ValueError(f"Python could not start for {name}: {_cause(error)}") from error

    async def run(self, advance: Callable[[], object]) -> Result:
        """Run the job's cells, and call `advance` after each. The notebook is not changed."""
        await self.started
        cells = deepcopy(self.job.cells)
        for count, (index, cell) in enumerate(cells.items(), 1):
            cell.outputs = []
            try:
                await self._execute(cell, count)
            except (CellExecutionError, DeadKernelError) as error:
                place = self.job.notebook.place(index)
                raise ValueError(f"{place} failed: {_cause(error)}") from error
            advance()
        seen: dict[str, Any] = {"inputs": [], "variables": [], "unseen": "an altered kernel"}
        with suppress(CellExecutionError, DeadKernelError):
            for output in await self._aside(EPILOGUE):
                seen = output.get("data", {}).get("application/json", seen)
        variables = [["variable", name, state("variable", name)] for name in seen["variables"]]
        outputs = [cell.outputs for cell in cells.values()]
        wrote = bool(seen["unseen"] or seen["wrote"])
        return Result(outputs, seen["inputs"] + variables, seen["unseen"], wrote)

    async def kill(self) -> None:
        self.started.cancel()
        await asyncio.gather(self.started, return_exceptions=True)
        if self.client.kc and self.client.kc.channels_running:
            self.client.kc.stop_channels()
        if self.manager.has_kernel:
            await self.manager.shutdown_kernel(now=True)
        self.sockets.cleanup()

    async def _aside(self, source: str) -> list[NotebookNode]:
        """Run our own code, which leaves no name behind."""
        cell = new_code_cell(f"exec({source!r}, {{}})")
        await self._execute(cell, count=None)
        return cell.outputs

    async def _execute(self, cell: NotebookNode, count: int | None) -> None:
        cells = self.client.nb.cells
        cells.append(cell)
        try:
            await self.client.async_execute_cell(cell, len(cells) - 1, count, bool(count))
        except DeadKernelError:
            task = asyncio.current_task()
            if task and task.cancelling():  # nbclient takes Ctrl-C for a death
                raise asyncio.CancelledError from None
            raise


def _opening_imports(job: Job) -> str:
    """The libraries that the notebook imports before it does anything else."""
    try:
        statements = ast.parse(job.code[0][0]).body
    except (IndexError, SyntaxError, ValueError):
        return ""
    return "\n".join(takewhile(LIBRARY.match, map(ast.unparse, statements)))


def _cause(error: Exception) -> str:
    if isinstance(error, DeadKernelError):
        return "the kernel died, perhaps for lack of memory"
    if not isinstance(error, CellExecutionError):
        return str(error)
    cause = re.sub(r"\x1b\[[\d;]*m", "", f"{error.ename}: {error.evalue}")
    return f"{cause}. {UPGRADE}" if MOVED.match(cause) else cause
