"""Commands that start a kernel, and what they may and may not change."""

import os
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import pytest
from handmade import code, export, figure, png, ran, setup, snapshot, text, words, working_copy
from nbformat.v4 import new_output

from kmeans_lab.cli import main
from kmeans_lab.export import working_copy as copies

PLOT = (
    "import matplotlib.pyplot as plt\nplt.figure(figsize=(2, 1)).suptitle('{}')\nplt.plot([1, 2])"
)


@pytest.mark.parametrize(
    ("name", "locale"),
    [
        ("我的 lab", {"PYTHONIOENCODING": "cp1252"}),
        # Python's default encoding for files is then not UTF-8, as under GBK or cp1252.
        ("my lab", {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}),
    ],
)
def test_a_report_runs_anywhere_and_changes_nothing(tmp_path, name, locale, chinese_font):
    cells = [
        text("# 实验\n![](photo.png)"),
        code("import sys; print(open('note.txt').read(), sys.executable)"),
        code(PLOT.format("聚类")),
        code("from kmeans_lab.lab.options import Options\nprint('seed', Options.current().seed)"),
        text("## Exercises"),
        code("an unfinished answer"),
    ]
    folder = working_copy(tmp_path / name / "notebooks", {name: cells})
    (folder / "note.txt").write_text("beside the notebook")
    (folder / "photo.png").write_bytes(png())
    before = snapshot(folder)
    command = [sys.executable, "-m", "kmeans_lab", "report", "--seed=7", "--format=html,pdf,docx"]
    done = subprocess.run(command, cwd=folder.parent, env=os.environ | locale, capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")
    assert snapshot(folder) == before
    out = folder.parent / "report"
    for file in ("report.html", "report.pdf", "report.docx"):
        seen = words(out / file)
        assert "实验" in seen and "beside the notebook" in seen and "seed 7" in seen
        assert "Line2D" not in seen
    assert sys.executable in words(out / "report.html")
    assert (out / "report.html").read_text(encoding="utf-8").count("data:image/png") == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("import os; os._exit(1)", "kernel died"),
        (PLOT.format("\U00030000"), "fonts-noto-cjk"),
    ],
)
def test_a_failing_cell_is_named_and_spoils_nothing(tmp_path, refusal, source, cause):
    working_copy(tmp_path, {"03_bad": [text("# Bad"), code("x = 1"), code(source)]})
    (tmp_path / "report").mkdir()
    (tmp_path / "report/report.html").write_text("the previous report")
    before = snapshot(tmp_path)
    message = refusal("report", "--format=html")
    assert "03_bad.ipynb, cell 3" in message and cause in message
    assert snapshot(tmp_path) == before


def test_the_installed_notebooks_are_run_in_another_folder(tmp_path, monkeypatch):
    package = working_copy(
        tmp_path / "package", {"00_a": [code("print(open('litter', 'w').name)")]}
    )
    monkeypatch.setattr(copies, "installed", lambda: package)
    before = snapshot(package)
    export("--format=html")
    assert "litter" in words(tmp_path / "report/report.html")
    assert snapshot(package) == before


def test_run_saves_clean_outputs_and_renews_the_figures(tmp_path):
    source = """
import warnings, kmeans_lab, matplotlib.pyplot as plt
lab = kmeans_lab.setup(seed=3)
warnings.warn("noise")
for _ in lab.progress(range(3)): pass
lab.figure(plt.figure(), "new", f"Seed {lab.seed}, 中文.")
"""
    working_copy(tmp_path, {"00_a": [ran(source, figure("old", "Old."))]})
    (tmp_path / "figures").mkdir()
    for name in ("old.png", "mine.png"):
        (tmp_path / "figures" / name).touch()

    assert main(["run"]) == 0
    saved = nbformat.read("00_a.ipynb", as_version=4)
    nbformat.validate(saved)
    kinds = [output.metadata.kmeans_lab.kind for output in saved.cells[0].outputs]
    assert kinds == ["setup", "figure", "caption"] and "widgets" not in saved.metadata
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {"mine.png", "new.png"}
    export("--no-execute", "--format=html", "--seed=3")
    assert "Seed 3, 中文." in words(tmp_path / "report/report.html")


def test_a_locked_report_is_kept_and_the_new_one_gets_another_name(tmp_path, monkeypatch, capsys):
    working_copy(tmp_path, {"00_a": [text("# Fresh")]})
    (tmp_path / "report").mkdir()
    (tmp_path / "report/report.pdf").write_text("open in a viewer")
    replace = Path.replace

    def replace_as_windows_does(source, target):
        if target.name == "report.pdf":
            raise PermissionError(13, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    export("--no-execute", "--format=pdf")
    assert "report.pdf could not be replaced" in capsys.readouterr().out
    assert (tmp_path / "report/report.pdf").read_text() == "open in a viewer"
    assert "Fresh" in words(tmp_path / "report/report-2.pdf")
    assert len(list((tmp_path / "report").iterdir())) == 2


ERROR = new_output("error", ename="NameError", evalue="x", traceback=[])


@pytest.mark.parametrize(
    ("cell", "arguments", "settings", "cause"),
    [
        (code("x = 1"), [], "", "has not been run"),
        (ran("x", ERROR), [], "", "saved with an error"),
        (setup(), ["--quick"], "", "at full size"),
        (setup(), ["--seed=5"], "", "with seed 0"),
        (setup(), [], "published = false", "with the published comparison"),
        (setup(), ["--images=set.npz"], "", "on other data (MNIST)"),
    ],
)
def test_saved_outputs_must_fit_the_request(tmp_path, refusal, cell, arguments, settings, cause):
    working_copy(tmp_path, {"04_saved": [cell]}, settings)
    np.savez("set.npz", images=np.zeros((1200, 4, 4), np.uint8), labels=np.arange(1200) % 3)
    message = refusal("report", "--no-execute", *arguments)
    assert "04_saved.ipynb" in message and cause in message


@pytest.mark.parametrize(
    ("m", "labelled", "cause"), [(999, True, "999"), (1200, False, "no labels")]
)
def test_unfit_images_are_refused_before_any_kernel_starts(tmp_path, refusal, m, labelled, cause):
    working_copy(tmp_path, {"00_a": [code("open('ran', 'w')")]})
    np.save("images.npy", np.zeros((m, 4, 4), np.uint8))
    np.save("labels.npy", np.arange(m) % 3)
    message = refusal("report", "--images=images.npy", *["--labels=labels.npy"] * labelled)
    assert cause in message and "your_own_data.ipynb" in message
    assert not (tmp_path / "ran").exists()
