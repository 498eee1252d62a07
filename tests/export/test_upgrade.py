"""A working copy of version 0.1, with a student's work in it."""

from base64 import b64encode

import nbformat
from handmade import code, export, png, snapshot, text, words, working_copy

from kmeans_lab.cli import main
from kmeans_lab.export.working_copy import installed

# Some cells of that version, exactly as it shipped them.
OLD_IMPORTS = """\
import numpy as np

import kmeans_lab
from kmeans_core import restarts
from kmeans_lab.classroom.checks import check_sse
from kmeans_lab.experiments.scores import score_runs
from kmeans_lab.experiments.starts import recorded_runs
from kmeans_lab.plots.restarts import plot_choice
from kmeans_lab.prose import choose, count, tally
from kmeans_lab.tables import choices_table, runs_table

lab = kmeans_lab.setup(seed=0)"""
OLD_EXERCISES = """\
## Exercises

**1. The objective.** Write the SSE of a clustering. `labels[i]` is the row of `centers` that
point `i` belongs to."""
OLD_PROMPT = "<!-- Write your reflection below this line. -->"


def old_copy(folder):
    picture = {"p.png": {"image/png": b64encode(png()).decode()}}
    own = {
        "02_best_of_8": [
            code("lab.figure(plot_image_grid(X[:5], lab.image_shape), 'five', 'Mine.')"),
            text("I noticed a seven. ![](attachment:p.png)", attachments=picture),
            text("My answer is four."),
        ],
        "11_summary": [
            text("I typed over the hint.", metadata={"tags": ["hint"]}),
            text(f"{OLD_PROMPT}\nIt surprised me."),
        ],
    }
    experiment, remark, answer = own["02_best_of_8"]
    notebooks = {
        "02_best_of_8": [code(OLD_IMPORTS), experiment, remark, text(OLD_EXERCISES), answer],
        "11_summary": [
            code("import kmeans_lab\n\nlab = kmeans_lab.setup(seed=0)"),
            *own["11_summary"],
        ],
        "12_mine": [code("from kmeans_core import kmeans\nprint('my own notebook')")],
    }
    working_copy(folder, notebooks, "published = false\n[cover]\nauthor = 'Ada'")
    return own


def test_the_upgrade_loses_nothing_and_leaves_a_copy_that_runs(tmp_path, refusal):
    own = old_copy(tmp_path)
    assert "kmeans-lab upgrade" in refusal("report", "2", "--quick", "--format=html")
    before = {path: old for path, old in snapshot(tmp_path).items() if path.parent == tmp_path}

    assert main(["upgrade"]) == 0
    for path, old in before.items():
        kept = tmp_path / "before-upgrade" / path.name if path.stem in own else path
        assert kept.read_bytes() == old
    for name, cells in own.items():
        notebook = nbformat.read(f"{name}.ipynb", as_version=4)
        nbformat.validate(notebook)
        sources = [cell.source for cell in notebook.cells]
        shipped = nbformat.read(installed() / f"{name}.ipynb", as_version=4).cells
        assert all(cell.source in sources for cell in cells + shipped)
        assert len(sources) == len(cells + shipped) + 1  # and a heading above them
    assert (tmp_path / "hand_in.ipynb").is_file()

    export("--quick", "--format=html")
    seen = words(tmp_path / "report/report.html")
    for phrase in ("Ada", "I noticed a seven", "over the hint", "surprised me", "my own notebook"):
        assert phrase in seen
    assert "My answer is four" not in seen  # It is still under the exercises.

    upgraded = snapshot(tmp_path)
    assert main(["upgrade"]) == 0 and snapshot(tmp_path) == upgraded


def test_a_new_copy_needs_no_upgrade(tmp_path):
    main(["init", ".", "--solutions"])
    before = snapshot(tmp_path)
    assert main(["upgrade"]) == 0 and snapshot(tmp_path) == before
