"""One notebook in memory: reading it, and tidying its outputs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import nbformat
from nbformat import NotebookNode

from kmeans_lab.lab.outputs import KEY

WIDGET = "application/vnd.jupyter.widget-view+json"
# "file.py:3: UserWarning: ...", down to the indented line of code, if Python could find that.
_WARNING_LINE = r".*:\d+: \w*Warning: .*\n?"
WARNING = re.compile(rf"^{_WARNING_LINE}(((?!{_WARNING_LINE}).*\n)*?(  .*\n)+)?", re.M)
PROGRESS_BAR = re.compile(r"^(.*\r(?!\n).*| *\d+%\|.*)\n?", re.M)


@dataclass(frozen=True)
class Notebook:
    path: Path
    content: NotebookNode

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls(path, nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4))
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise ValueError(f"{path.name} is not a readable notebook: {error}") from error

    def place(self, index: int) -> str:
        """A cell's address, for a message: cells count from 1, text cells included."""
        first_line = self.content.cells[index].source.strip().partition("\n")[0]
        return f"{self.path.name}, cell {index + 1} ({first_line[:50]})"

    def clear(self) -> None:
        for cell in self.content.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None

    def run(self, options: Any, folder: Path, n_cells: int | None = None) -> None:
        """Run the first `n_cells` (or all) in a new kernel in `folder`. No file is changed."""
        import os
        import sys
        from subprocess import DEVNULL

        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import AsyncKernelManager
        from nbclient.exceptions import CellExecutionError, DeadKernelError
        from nbconvert.filters import strip_ansi
        from nbconvert.preprocessors import ExecutePreprocessor
        from tqdm import tqdm

        from kmeans_lab.plots.style import font_families

        cells = self.content.cells[:n_cells]
        # With no folders to search, "python3" is this interpreter, whatever else is installed.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        client = ExecutePreprocessor(record_timing=False, store_widget_state=False, timeout=None)
        client.nb, client.km = self.content, manager
        client.reset_execution_trackers()
        # So that Chinese labels show in a notebook that never sets the lab's style.
        client.extra_arguments = [f"--InlineBackend.rc={ {'font.family': font_families()} }"]
        kernel = client.setup_kernel(
            cleanup_kc=True,
            cwd=folder,
            env=os.environ | options.environment(),
            stdout=DEVNULL,
            stderr=DEVNULL,
        )
        bar = tqdm(cells, self.path.stem, unit="cell", leave=False, disable=None, file=sys.stdout)
        with kernel, bar:
            for index, cell in enumerate(bar):
                try:
                    client.execute_cell(cell, index, client.code_cells_executed + 1)
                except CellExecutionError as error:
                    cause = strip_ansi(f"{error.ename}: {error.evalue}")
                    raise ValueError(f"{self.place(index)} failed: {cause}") from error
                except DeadKernelError as error:
                    cause = "the kernel died, perhaps for lack of memory"
                    raise ValueError(f"{self.place(index)} failed: {cause}") from error

    def tidy(self) -> None:
        """Drop what only a live session needs: widgets, progress bars and warnings."""
        self.content.metadata.pop("widgets", None)
        for index, cell in enumerate(self.content.cells):
            if cell.cell_type != "code":
                continue
            for output in cell.outputs:
                # Matplotlib only warns, and draws an empty box.
                if glyph := re.search(r"Glyph (\d+) .*missing from", output.get("text", "")):
                    raise ValueError(f"{self.place(index)}: {no_font(chr(int(glyph[1])))}")
                if output.get("name") == "stderr":
                    output.text = logged(output.text)
            cell.metadata.pop("execution", None)
            cell.outputs = [output for output in cell.outputs if not _is_passing(output)]


def logged(stderr: str) -> str:
    """What a cell wrote to its standard error, but for warnings and progress bars."""
    return PROGRESS_BAR.sub("", WARNING.sub("", stderr))


def _is_passing(output: NotebookNode) -> bool:
    is_blank = output.get("name") == "stderr" and not output.text.strip()
    is_progress = mark(output).get("kind") == "note" and list(output.data) == ["text/plain"]
    return is_blank or is_progress or WIDGET in output.get("data", {})


def mark(part: Mapping[str, Any]) -> dict[str, Any]:
    """What the lab noted on an output or a cell, such as a caption; empty on a plain one."""
    return part.get("metadata", {}).get(KEY, {})


def no_font(character: str) -> str:
    return (
        f"no font has {character!r} (U+{ord(character):04X}). Remove it, or install a font that "
        "has it: for Chinese, Noto Sans CJK (on Debian or Ubuntu, the package fonts-noto-cjk)"
    )
