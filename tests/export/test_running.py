"""Commands that start a kernel, and what they may and may not change."""

import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import psutil
import pytest
from handmade import code, export, figure, png, ran, setup, snapshot, text, words, working_copy
from jupyter_client.connect import LocalPortCache
from nbformat.v4 import new_output

from kmeans_lab.cli import main
from kmeans_lab.export import working_copy as copies
from kmeans_lab.export.running import kernel
from kmeans_lab.export.running.store import NAME
from kmeans_lab.lab.data import load_lab_data
from kmeans_lab.lab.options import Options

PLOT = (
    "import matplotlib.pyplot as plt\nplt.figure(figsize=(2, 1)).suptitle('{}')\nplt.plot([1, 2])"
)


def own_files(folder):
    return {path: content for path, content in snapshot(folder).items() if NAME not in path.parts}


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
    before = own_files(folder)
    command = [sys.executable, "-m", "kmeans_lab", "report", "--seed=7", "--format=html,pdf,docx"]
    done = subprocess.run(command, cwd=folder.parent, env=os.environ | locale, capture_output=True)

    assert (done.returncode, done.stderr) == (0, b"")
    assert own_files(folder) == before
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
    before = own_files(tmp_path)
    message = refusal("report", "--format=html")
    assert "03_bad.ipynb, cell 3" in message and cause in message
    assert own_files(tmp_path) == before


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
    working_copy(tmp_path, {"00_a": [ran(source, figure("old", "Old."), figure("redrawn", "A."))]})
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/old.png").write_bytes(png())
    for name in ("mine.png", "redrawn.png", "new.png"):
        (tmp_path / "figures" / name).write_text("my drawing")

    assert main(["run"]) == 0
    saved = nbformat.read("00_a.ipynb", as_version=4)
    nbformat.validate(saved)
    kinds = [output.metadata.kmeans_lab.kind for output in saved.cells[0].outputs]
    assert kinds == ["setup", "figure", "caption"] and "widgets" not in saved.metadata
    drawn = {path: content == b"my drawing" for path, content in snapshot(Path("figures")).items()}
    assert drawn == {Path("figures/new.png"): False} | {
        Path(f"figures/{name}.png"): True for name in ("mine", "redrawn", "kept/new")
    }
    export("--no-execute", "--format=html", "--seed=3")
    assert "Seed 3, 中文." in words(tmp_path / "report/report.html")


EDIT = """
from pathlib import Path
path = Path({name!r})
text = path.read_text().replace("Old" + " text", "New text")
path.write_text(text.replace("6 *" + " 7", "6 * 9"))
"""


@pytest.mark.parametrize("name", ["a.ipynb", "b.ipynb"])
def test_an_edit_that_is_saved_during_run_survives(tmp_path, name):
    work = [text("Old text"), code("6 * 7")]
    working_copy(
        tmp_path,
        {"a": [*work, code(EDIT.format(name=name))], "b": [text("Old text"), code("6 * 7")]},
    )
    assert main(["run"]) == 0
    prose, product = nbformat.read(name, as_version=4).cells[:2]
    assert (prose.source, product.source) == ("New text", "6 * 9")
    assert product.outputs[0].data["text/plain"] == "54"


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and modes")
def test_run_keeps_links_and_permissions(tmp_path):
    far = working_copy(tmp_path / "far", {"a": [code("open('here').read()")], "b": [code("2")]})
    working_copy(tmp_path, {})
    Path("here").write_text("beside the link")
    Path("a.ipynb").symlink_to(far / "a.ipynb")
    Path("b.ipynb").hardlink_to(far / "b.ipynb")
    (far / "a.ipynb").chmod(0o640)
    assert main(["run", "a.ipynb", "b"]) == 0
    assert Path("a.ipynb").is_symlink() and Path("b.ipynb").samefile(far / "b.ipynb")
    assert (far / "a.ipynb").stat().st_mode & 0o777 == 0o640
    assert "beside the link" in (far / "a.ipynb").read_text()
    assert nbformat.read(far / "b.ipynb", as_version=4).cells[0].outputs


def test_a_report_that_was_edited_in_word_is_kept(tmp_path, capsys):
    working_copy(tmp_path, {"00_a": [text("# A")]})
    export("--format=docx", "--author=Ada")
    export("--format=docx", "--author=Charles")
    assert [path.name for path in Path("report").iterdir()] == ["report.docx"]
    for work in ("an evening's work", "and another's"):
        Path("report/report.docx").write_text(work)
        export("--format=docx", "--author=Mary")
    assert "kept as" in capsys.readouterr().out and "Mary" in words(Path("report/report.docx"))
    assert set(snapshot(Path("report/kept")).values()) == {b"an evening's work", b"and another's"}


@pytest.mark.parametrize(("command", "folder"), [("report", "report"), ("run", "figures")])
def test_a_read_only_folder_is_found_before_anything_runs(
    tmp_path, monkeypatch, refusal, command, folder
):
    working_copy(tmp_path, {"00_a": [code("open('ran', 'w')")]})
    touch = Path.touch

    def touch_unless_read_only(path):  # A mode would not stop root.
        if path.parent.name == folder:
            raise PermissionError(13, "Permission denied", str(path))
        touch(path)

    monkeypatch.setattr(Path, "touch", touch_unless_read_only)
    assert refusal(command) == f"kmeans-lab: cannot write in {folder}: Permission denied\n"
    assert not Path("ran").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_ctrl_c_gets_one_line_and_leaves_no_kernel(tmp_path):
    endless = "open('pipe', 'w').close()\nwhile True: pass"
    working_copy(tmp_path, {"a": [code(endless)], "b": [code("1")]})
    os.mkfifo("pipe")
    command = subprocess.Popen(
        [sys.executable, "-m", "kmeans_lab", "report"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    Path("pipe").read_text()  # waits for the cell
    kernels = psutil.Process(command.pid).children()
    command.send_signal(signal.SIGINT)
    assert command.communicate()[1] == b"kmeans-lab: interrupted\n" and command.returncode == 130
    assert kernels and not any(kernel.is_running() for kernel in kernels)


def test_a_font_installed_after_the_first_run_is_found(tmp_path, monkeypatch, chinese_font):
    monkeypatch.setenv("MPLCONFIGDIR", str(tmp_path / "matplotlib"))
    old_list = """
import matplotlib.font_manager as fonts
fonts.findSystemFonts = lambda *_, **__: []
fonts._load_fontmanager(try_read_cache=False)
"""
    subprocess.run([sys.executable, "-c", old_list], check=True)
    assert b"CJK" not in next(tmp_path.glob("matplotlib/fontlist*.json")).read_bytes()
    working_copy(tmp_path, {"00_a": [code(PLOT.format("聚类"))]})
    export("--format=html")  # A missing glyph would stop it.


def test_a_locked_report_is_kept_and_the_new_one_gets_another_name(tmp_path, monkeypatch, capsys):
    working_copy(tmp_path, {"00_a": [text("# Fresh")]})
    export("--format=pdf", "--author=Ada")
    open_in_a_viewer = Path("report/report.pdf").read_bytes()
    replace = Path.replace

    def replace_as_windows_does(source, target):
        if target.name == "report.pdf":
            raise PermissionError(13, "The file is being used by another process")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", replace_as_windows_does)
    export("--no-execute", "--format=pdf")
    assert "report.pdf could not be replaced" in capsys.readouterr().out
    assert Path("report/report.pdf").read_bytes() == open_in_a_viewer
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
        (setup(), [], "seed = 5", "with seed 0"),
        (setup(), ["--lang=zh"], "", "in another language"),
        (setup(lang="zh"), [], "", "in another language"),
        (setup(), [], "published = false", "with the published comparison"),
        (setup(), ["--images=set.npz"], "", "on other data (MNIST)"),
    ],
)
def test_saved_outputs_must_fit_the_request(tmp_path, refusal, cell, arguments, settings, cause):
    working_copy(tmp_path, {"04_saved": [cell]}, settings)
    np.savez("set.npz", images=np.zeros((1200, 4, 4), np.uint8), labels=np.arange(1200) % 3)
    message = refusal("report", "--no-execute", *arguments)
    assert "04_saved.ipynb" in message and cause in message


def test_saved_outputs_are_refused_after_one_pixel_has_changed(tmp_path, refusal):
    images, labels = np.zeros((6000, 4, 4), np.uint8), np.arange(6000) % 3
    np.savez("set.npz", images=images, labels=labels)
    digest = load_lab_data(Options(images=Path("set.npz"))).digest
    working_copy(tmp_path, {"04_saved": [setup(digest=digest)]})
    export("--no-execute", "--images=set.npz", "--format=html")
    images[1, 2, 3] = 1
    np.savez("set.npz", images=images, labels=labels)
    assert "on other data" in refusal("report", "--no-execute", "--images=set.npz")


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


@pytest.mark.skipif(os.name != "posix", reason="Windows has only ports")
def test_a_kernel_needs_no_port_that_another_program_may_take(tmp_path, monkeypatch):
    working_copy(tmp_path, {"01_a": [code("print(6 * 7)")]})
    with socket.create_server(("127.0.0.1", 0)) as other:
        monkeypatch.setattr(
            LocalPortCache, "find_available_port", lambda *_: other.getsockname()[1]
        )
        monkeypatch.setattr(LocalPortCache, "return_port", lambda *_: None)
        assert main(["report", "--format=html"]) == 0
    assert "42" in words(tmp_path / "report" / "report.html")


def test_a_kernel_that_never_answers_is_given_up(tmp_path, monkeypatch, refusal):
    working_copy(tmp_path, {"01_a": [code("x = 1")]})
    (tmp_path / "ipykernel_launcher.py").write_text("import time; time.sleep(600)")
    monkeypatch.setattr(kernel, "LONGEST_START", 1)
    assert "Python could not start for 01_a.ipynb" in refusal("report", "--format=html")
