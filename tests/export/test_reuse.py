"""A notebook runs again exactly when something that it depends on has changed."""

import os
import re
import subprocess
from pathlib import Path

import nbformat
import numpy as np
import pytest
from handmade import code, export, png, text, words, working_copy

from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.running import schedule
from kmeans_lab.export.running.job import Job
from kmeans_lab.export.running.store import NAME, Store
from kmeans_lab.lab.options import Options

SEED = "from kmeans_lab.lab.options import Options\nprint('seed', Options.current().seed)"


@pytest.fixture
def report(capsys):
    """Export, and return the names of the notebooks that ran, and the report's words."""

    def run(*arguments):
        capsys.readouterr()
        export("--format=html", *arguments)
        return re.findall(r"Ran (\w+)", capsys.readouterr().out), words(Path("report/report.html"))

    return run


def edit(name, old, new):
    path = Path(name)
    assert old in path.read_text(encoding="utf-8")
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def untimed(*names):
    for name in names:
        notebook = nbformat.read(name, as_version=4)
        notebook.metadata["kmeans_lab"] = {"timed": False}
        nbformat.write(notebook, name)


def test_only_an_edit_of_code_or_options_needs_a_run(tmp_path, report):
    exercise = [text("## Exercises"), code("answer = 1")]
    notebooks = {"a": [text("Teh text"), code("print(6 * 7)"), *exercise], "b": [code(SEED)]}
    working_copy(tmp_path, notebooks, "[cover]\nauthor = 'Ada'")
    ran, fresh = report()
    assert ran == ["a", "b"]
    assert report() == ([], fresh)

    edit("a.ipynb", "Teh", "The")
    edit("a.ipynb", "answer = 1", "answer = 2")
    edit("report.toml", "Ada", "Charles")
    ran, seen = report("--format=html,docx")
    assert ran == [] and "The text" in seen and "Charles" in seen and "42" in seen

    edit("a.ipynb", "6 * 7", "6 * 9")
    ran, seen = report()
    assert ran == ["a"] and "54" in seen
    assert report("a", "--exercises")[0] == ["a"]
    assert report("a")[0] == []
    assert report("a", "--fresh")[0] == ["a"]

    edit("report.toml", "[cover]", "seed = 1815\n[cover]")
    assert "seed 1815" in report("b")[1]
    assert "seed 7" in report("b", "--seed=7")[1]


def write_hdf5(value):
    with pytest.importorskip("h5py").File("../far.h5", "w") as file:
        file["x"] = value


def add_picture(value):
    Path("pictures").mkdir(exist_ok=True)
    Path(f"pictures/{value}.png").write_bytes(png(value, 1))


def replace_picture(value):
    add_picture(value)
    Path(f"pictures/{value}.png").replace("pictures/0.png")


def write_with_the_old_date(value):
    Path("old.txt").write_text(str(value))
    os.utime("old.txt", (1e9, 1e9))


WIDEST = "import glob, PIL.Image\nmax(PIL.Image.open(p).width for p in glob.glob('pictures/*'))"
READERS = {
    "csv": (
        "import pandas\nint(pandas.read_csv('x.csv').x[0])",
        lambda value: Path("x.csv").write_text(f"x\n{value}"),
    ),
    "mapped": (
        "import numpy\nint(numpy.load('x.npy', mmap_mode='r')[0])",
        lambda value: np.save("x.npy", [value]),
    ),
    "hdf5": ("import h5py\nint(h5py.File('../far.h5')['x'][()])", write_hdf5),
    "new picture": (WIDEST, add_picture),
    "changed picture": (WIDEST, replace_picture),
    "module": (
        "import helper\nhelper.X",
        lambda value: Path("helper.py").write_text(f"X = {value}"),
    ),
    "new module": (
        "try:\n    from helper import X\nexcept ImportError:\n    X = 111\nX",
        lambda value: value == 111 or Path("helper.py").write_text(f"X = {value}"),
    ),
    "new file": (
        "from pathlib import Path\n222 if Path('mine.png').exists() else 111",
        lambda value: value == 111 or Path("mine.png").touch(),
    ),
    "same size and date": ("int(open('old.txt').read())", write_with_the_old_date),
    "variable": (
        "import os\nint(os.getenv('MY_SIZE'))",
        lambda value: os.environ.update(MY_SIZE=str(value)),
    ),
}


def outcome(job, store):
    """Whether the job was reused, and the value of its last cell."""
    reusable = store.results([job])
    schedule.run([job], store, reusable)
    return bool(reusable), job.notebook.content.cells[-1].outputs[-1].data["text/plain"]


def one_job(folder, source):
    working_copy(folder, {"a": [code(source)]})
    return Job(Notebook.read(folder / "a.ipynb"), Options(), folder), Store(folder)


@pytest.mark.parametrize("kind", READERS)
def test_a_change_to_what_was_read_gives_the_new_result(tmp_path, monkeypatch, kind):
    source, write = READERS[kind]
    job, store = one_job(tmp_path / "lab", source)
    monkeypatch.chdir(tmp_path / "lab")
    monkeypatch.setenv("MY_SIZE", "0")
    write(111)
    assert outcome(job, store) == (False, "111")
    Path("unrelated.py").touch()
    Path("unrelated.csv").touch()
    assert outcome(job, store) == (True, "111")
    write(222)
    assert outcome(job, store) == (False, "222")


@pytest.mark.parametrize(
    "source",
    [
        "import subprocess, sys\nsubprocess.run([sys.executable, '-V']).returncode",
        "import joblib\njoblib.Parallel(2)(joblib.delayed(abs)(n) for n in (1, 2))",
        "import sqlite3\nsqlite3.connect('x.db').total_changes",
        "import typst\n1",  # a compiled library that may read whatever it likes
        "n = len(open('a.ipynb').read())\nopen('a.ipynb', 'a').write(' ')",
    ],
)
def test_when_in_doubt_it_runs(tmp_path, source):
    job, store = one_job(tmp_path, source)
    outcome(job, store)
    assert not store.results([job])


def test_a_file_that_a_notebook_wrote_comes_back(tmp_path):
    job, store = one_job(tmp_path, "file = open('out.txt', 'w')\nfile.write('left open')")
    outcome(job, store)
    assert (tmp_path / "out.txt").read_text() == "left open" and store.results([job])
    (tmp_path / "out.txt").unlink()
    assert not store.results([job])


def test_a_notebook_waits_for_a_file_that_an_earlier_one_writes(tmp_path, report):
    """Even if both are still marked as sharing no file."""
    slow_writer = "sum(range(10**7))\nopen('x.txt', 'w').write('first');"
    working_copy(tmp_path, {"a": [code(slow_writer)], "b": [code("print(open('x.txt').read())")]})
    untimed("a.ipynb", "b.ipynb")
    assert "first" in report()[1]
    edit("a.ipynb", "first", "second")
    ran, seen = report()
    assert ran == ["a", "b"] and "second" in seen


def test_a_damaged_store_is_ignored(tmp_path):
    job, store = one_job(tmp_path, "6 * 7")
    outcome(job, store)
    (file,) = store.folder.glob("*.gz")
    whole = file.read_bytes()
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for damaged in (b"", b"{}", whole[:middle], flipped):
        file.write_bytes(damaged)
        assert not store.results([job])
    file.unlink()
    file.mkdir()
    assert outcome(job, store) == (False, "42")


def test_a_failure_keeps_the_results_before_it(tmp_path, report, refusal):
    working_copy(tmp_path, {"a": [code("1")], "b": [code("1 / 0")]})
    assert "b.ipynb" in refusal("report", "--format=html")
    edit("b.ipynb", "1 / 0", "1 / 2")
    assert report()[0] == ["b"]


def test_the_summary_follows_the_findings_without_running(tmp_path, report):
    opening = code("import kmeans_lab\nlab = kmeans_lab.setup()")
    finding = code("%%say finding\nWe found {{ 6 * 7 }} clusters.")
    working_copy(tmp_path, {"01_a": [opening, finding], "02_b": [opening, code("lab.findings()")]})
    assert report()[1].count("We found 42 clusters") == 2
    edit("01_a.ipynb", "6 * 7", "6 * 9")
    ran, seen = report()
    assert ran == ["01_a"] and seen.count("We found 54 clusters") == 2 and "We found 42" not in seen


def test_git_ignores_the_store(tmp_path):
    (Store(tmp_path).folder / "result.gz").touch()
    try:
        subprocess.run(["git", "init", "--quiet"], check=True)
    except FileNotFoundError:
        pytest.skip("needs git")
    assert NAME not in subprocess.check_output(["git", "status", "--short"], text=True)
