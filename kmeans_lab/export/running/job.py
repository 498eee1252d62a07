"""What to run, and what came of it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict

from kmeans_lab.export.reading.notebook import Notebook, mark
from kmeans_lab.lab.options import Options

# The mark `timed: false` is hidden, so it cannot be trusted once a cell has gained a clock.
CLOCK = re.compile(r"\b(time|timeit|timed\w*|perf_counter|stopwatch)\b")


@dataclass(frozen=True)
class Result:
    outputs: list[list[dict[str, Any]]]  # for each code cell
    inputs: list[list[str]]  # the kind, name and state of everything that it read or wrote
    unseen: str  # how it may have read more than that, if it may
    wrote: bool  # whether it may have changed a file


@dataclass(frozen=True, eq=False)
class Job:
    """A notebook's first `n_cells` (or all), to be run in `folder`."""

    notebook: Notebook
    options: Options
    folder: Path
    n_cells: int | None = None

    @property
    def cells(self) -> dict[int, NotebookNode]:
        """The cells that hold code, by their index in the notebook."""
        cells = enumerate(self.notebook.content.cells[: self.n_cells])
        return {i: cell for i, cell in cells if cell.cell_type == "code" and cell.source.strip()}

    @property
    def code(self) -> list[list[str]]:
        """All of the notebook that can affect its outputs."""
        obeyed = {"raises-exception", "skip-execution"}
        return [
            [cell.source, *sorted(obeyed.intersection(cell.metadata.get("tags", [])))]
            for cell in self.cells.values()
        ]

    @property
    def reads_findings(self) -> bool:
        return any(".findings(" in cell.source for cell in self.cells.values())

    @property
    def needs_quiet(self) -> bool:
        """Whether it must run alone: it may take a timing, or read what the others have saved."""
        marked = mark(self.notebook.content).get("timed", True)
        python = (
            cell.source for cell in self.cells.values() if not cell.source.startswith("%%say")
        )
        return marked or self.reads_findings or any(map(CLOCK.search, python))

    def fill(self, result: Result) -> None:
        """Put the result's outputs in the notebook. It may hold those of later cells too."""
        self.notebook.clear()
        cells = zip(self.cells.values(), result.outputs, strict=False)
        for count, (cell, outputs) in enumerate(cells, 1):
            cell.execution_count, cell.outputs = count, from_dict(outputs)
        self.notebook.tidy()
