"""Renewing a working copy of version 0.1, whose notebooks import helpers that have moved."""

import shutil
from pathlib import Path
from typing import Any

from nbformat.v4 import new_markdown_cell, new_raw_cell

from kmeans_lab.export import saving, working_copy
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.running.inputs import digest

type Cell = dict[str, Any]

BACKUP = "before-upgrade"
OLD_CELLS = Path(__file__).with_name("assets") / "cells-0.1.txt"  # the fingerprint of each
HEADING = "## From my earlier copy"
ADVICE = (
    "Your code is in raw cells, which do not run, since the names around it have changed. "
    "In Jupyter, select one and press Y to make it code again."
)


def upgrade(folder: Path, lang: str) -> None:
    """Renew each old notebook, with the user's cells in it, and keep the old file too."""
    source = working_copy.installed()
    if folder == source:
        raise ValueError(f"{folder} holds the lab's own notebooks: start this in your old copy")
    old_cells = set(OLD_CELLS.read_text(encoding="utf-8").split())
    renewed: dict[Path, tuple[Notebook, list[Cell]]] = {}
    for original in sorted([*source.glob("*.ipynb"), *source.glob("solutions/*.ipynb")]):
        path = folder / original.relative_to(source)
        if path.is_file():
            cells = Notebook.read(path).content["cells"]
            retired = old_cells - set(map(fingerprint, Notebook.read(original).content["cells"]))
            if retired.intersection(map(fingerprint, cells)):
                new = working_copy.edition(original, lang)
                renewed[path] = new, _carry_over(cells, new.content["cells"], old_cells)
    if not renewed:
        return print("No notebook here is from an earlier version.")

    backup = saving.free_name(folder / BACKUP)
    for path, (new, own) in renewed.items():
        kept = backup / path.relative_to(folder)
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, kept)
        saving.save(path, working_copy.serialised(new))
        print(
            f"Renewed {path.relative_to(folder)}" + (f", with {len(own)} of your cells" * bool(own))
        )
    if not (hand_in := folder / "hand_in.ipynb").exists():
        saving.save(
            hand_in, working_copy.serialised(working_copy.edition(source / hand_in.name, lang))
        )
    print(f"The old notebooks, with their outputs, are in {backup}.")
    if any(cell["cell_type"] == "code" for _, own in renewed.values() for cell in own):
        print(ADVICE)


def fingerprint(cell: Cell) -> str:
    return digest(" ".join(cell["source"].split()))[:8]


def _carry_over(old: list[Cell], new: list[Cell], shipped: set[str]) -> list[Cell]:
    """Add the user's cells to `new`, and return them. Answers to exercises stay under those."""
    work: list[Cell] = []
    answers: list[Cell] = []
    in_exercises = False
    for cell in old:
        if cell["cell_type"] == "markdown" and cell["source"].startswith(("# ", "## ")):
            in_exercises = _heading(cell) == "## exercises"
        if cell["source"].strip() and fingerprint(cell) not in shipped:
            (answers if in_exercises else work).append(cell)
    closing = (i for i, cell in enumerate(new) if _opens_closing_section(cell))
    end = next(closing, len(new))
    new += map(_carried, answers)
    if work:
        new[end:end] = [new_markdown_cell(HEADING), *map(_carried, work)]
    return work + answers


def _heading(cell: Cell) -> str:
    return cell["source"].partition("\n")[0].strip().lower()


def _opens_closing_section(cell: Cell) -> bool:
    is_tagged = {"exercises", "references"} & set(cell["metadata"].get("tags", []))
    return bool(is_tagged) or _heading(cell) in ("## exercises", "## references")


def _carried(cell: Cell) -> Cell:
    """Text stays text. Old code might fail, or quietly use a name that now means something else."""
    make = new_markdown_cell if cell["cell_type"] == "markdown" else new_raw_cell
    tags = [tag for tag in cell["metadata"].get("tags", []) if tag != "hint"]
    pictures = {"attachments": cell["attachments"]} if cell.get("attachments") else {}
    return make(cell["source"], metadata={"tags": tags} if tags else {}, **pictures)
