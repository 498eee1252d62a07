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
MATPLOTLIB_WARNING = re.compile(r"^(findfont: |Matplotlib is building the font cache).*\n?", re.M)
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
    return PROGRESS_BAR.sub("", WARNING.sub("", MATPLOTLIB_WARNING.sub("", stderr)))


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
