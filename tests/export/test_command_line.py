"""Working copies, settings, the choice of notebooks, and mistakes."""

from pathlib import Path

import pytest
from handmade import snapshot, text, working_copy
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab.cli import main
from kmeans_lab.export.working_copy import installed, select
from kmeans_lab.lab.options import VARIABLE, Options, find_working_copy
from kmeans_lab.references import cited


def test_init_copies_the_solutions_only_on_request(tmp_path):
    assert main(["init", "my lab"]) == 0
    copy = tmp_path / "my lab"
    assert [path.name for path in select([], copy)] == [p.name for p in select([], installed())]
    assert find_working_copy(copy) == copy and not (copy / "solutions").exists()
    assert main(["init", "my lab", "--solutions"]) == 0
    assert (copy / "solutions/01_baseline.ipynb").is_file()


def test_init_refuses_to_replace_edits(tmp_path, refusal):
    main(["init", "lab"])
    (tmp_path / "lab/00_introduction.ipynb").unlink()
    (tmp_path / "lab/06_varying_k.ipynb").write_text("a week's work")
    before = snapshot(tmp_path)
    assert "06_varying_k.ipynb" in refusal("init", "lab")
    assert snapshot(tmp_path) == before


def test_notebooks_are_named_by_number_name_or_path(tmp_path):
    names = ["2_two", "05_five", "10_ten", "extra", "your_own_data"]
    folder = working_copy(tmp_path / "lab", dict.fromkeys(names, []))
    assert [path.stem for path in select([], folder)] == names[:-1]
    for name in ("5", "05", "five", "05_five", "05_five.ipynb", "lab/05_five.ipynb"):
        assert [path.stem for path in select([name, "2", name], folder)] == ["05_five", "2_two"]


def test_the_settings_file_reaches_a_notebook_in_jupyter(tmp_path, monkeypatch):
    toml = "\ufeffpublished = false\n[data]\nimages = '图.mat'\nby_columns = true"
    folder = working_copy(tmp_path / "lab", {"00_a": []}, toml)
    (folder / "solutions").mkdir()
    monkeypatch.chdir(folder / "solutions")
    expected = Options(
        images=folder / "图.mat", load_keywords={"by_columns": True}, published=False
    )
    assert Options.current() == expected


paths = st.none() | st.text(min_size=1).map(Path)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.builds(Options, st.booleans(), st.none() | st.integers(0), paths, paths))
def test_options_reach_another_process_unchanged(options):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, options.environment()[VARIABLE])
        assert Options.current() == options


@pytest.mark.parametrize(
    ("arguments", "toml", "cause"),
    [
        (["report", "--format=html,epub"], "", "'epub' is not one of html, pdf, docx, slides"),
        (["report", "--seed=-1"], "", "whole number"),
        (["report", "42"], "", "no notebook '42'; there are 00_a"),
        (["report", "--labels=y.npy"], "", "needs --images"),
        (["report", "--images=gone.mat"], "", "gone.mat"),
        (["report", "--out=report.toml"], "", "needs a folder"),
        (["report", "broken.ipynb"], "", "broken.ipynb is not a readable notebook"),
        (["report"], "title = ", "report.toml is not valid TOML"),
        (["report"], "[cover]\nautor = 'A'", "unknown setting 'autor'"),
        (["report"], "published = 'no'", "true or false"),
        (["report", "--images=x.npy"], "[data]\nby_colums = true", "by_colums"),
        (["export"], "", "invalid choice"),
    ],
)
def test_a_mistake_gets_one_clear_line(tmp_path, refusal, arguments, toml, cause):
    working_copy(tmp_path, {"00_a": [text("# A")]}, toml)
    if "broken.ipynb" in arguments:
        (tmp_path / "broken.ipynb").write_text("<html>")
    assert cause in refusal(*arguments)


def test_run_needs_a_working_copy(refusal):
    assert "kmeans-lab init" in refusal("run")


@pytest.mark.parametrize(
    ("prose", "surnames"),
    [
        ("Lloyd (1982) and (Arthur and\nVassilvitskii, 2007)", ["Arthur", "Lloyd"]),
        ("(Dempster et al., 1977), as Jing and Hao say", ["Dempster", "Jing"]),
        ("Lloyd's loop ran 100 times (in 1982 ms), using 2002 images", []),
    ],
)
def test_only_cited_works_are_listed(prose, surnames):
    assert [entry.partition(",")[0] for entry in cited(prose)] == surnames
