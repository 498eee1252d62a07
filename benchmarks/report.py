"""From an edit to a report, in HTML and PDF.

`python -m benchmarks.report PATH` puts the `kmeans-lab` command of another checkout beside ours.
"""

import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import nbformat

from .timing import duration, print_header, print_row

OURS = [sys.executable, "-m", "kmeans_lab"]
FRESH, OTHER = "A fresh report", "The other checkout"


def seconds(command: Sequence[str], folder: Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def edit(folder: Path, kind: str, old: str, new: str) -> None:
    """Change the first cell of this kind in notebook 01 that holds the text."""
    path = folder / "01_baseline.ipynb"
    notebook = nbformat.read(path, as_version=4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == kind and old in cell.source)
    cell.source = cell.source.replace(old, new, 1)
    nbformat.write(notebook, path)


def one_round(folder: Path, sizes: list[str], other: str | None) -> dict[str, float]:
    times = {}
    if other:
        seconds([other, "init", "other"], folder)
        times[OTHER] = seconds([other, "report", *sizes], folder / "other")
    seconds([*OURS, "init", "ours"], folder)
    folder, report = folder / "ours", [*OURS, "report", *sizes]
    times[FRESH] = seconds(report, folder)
    times["Again, with nothing changed"] = seconds(report, folder)
    edit(folder, "markdown", ". ", ". We add a sentence. ")
    times["After an edit of Markdown"] = seconds(report, folder)
    edit(folder, "code", "m = 100", "m = 120")
    times["After one number has changed in notebook 01"] = seconds(report, folder)
    return times


def main(short: bool, other: str | None = None) -> None:
    with TemporaryDirectory() as scratch:  # Compile the engines first.
        for command in [OURS, *([[other]] if other else [])]:
            seconds([*command, "report", "--quick"], Path(scratch))
    rounds = []
    for _ in range(1 if short else 3):
        with TemporaryDirectory() as scratch:
            rounds.append(one_round(Path(scratch), ["--quick"] * short, other))
    times = {name: median(found[name] for found in rounds) for name in rounds[0]}
    print_header("Quick report" if short else "Report", "Time", "Share of a fresh report")
    for name, taken in times.items():
        print_row([name, duration(taken), f"{taken / times[FRESH]:.2f}"])
    if other:
        print(f"\nA fresh report takes {times[FRESH] / times[OTHER]:.2f} of the other's time.")


if __name__ == "__main__":
    main(short=False, other=str(Path(sys.argv[1]).absolute()) if sys.argv[1:] else None)
