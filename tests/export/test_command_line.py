"""Working copies, settings, the choice of notebooks, and mistakes."""

from pathlib import Path

import nbformat
import pytest
from handmade import export, snapshot, text, words, working_copy
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lab import locale
from kmeans_lab.cli import main
from kmeans_lab.export.working_copy import installed, left_out, select
from kmeans_lab.lab.options import VARIABLE, Options, find_working_copy, read_settings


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


def cells_in(folder):
    paths = sorted(folder.glob("*.ipynb"))
    return [cell for path in paths for cell in nbformat.read(path, as_version=4).cells]


def test_a_blank_copy_has_no_outputs_and_no_answers(tmp_path):
    assert main(["init", "lab", "--blank"]) == 0
    shipped, blank = cells_in(installed()), cells_in(tmp_path / "lab")
    rest = [cell.source for cell in shipped if "answer" not in cell.metadata.get("tags", [])]
    assert [cell.source for cell in blank] == rest and len(rest) < len(shipped)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in blank)


def test_a_chinese_copy_is_chinese_throughout(tmp_path):
    assert main(["init", "lab", "--lang=zh", "--solutions"]) == 0
    copy, chinese = tmp_path / "lab", locale.catalogue("zh")
    assert Options.of(copy) == Options(lang="zh")
    assert read_settings(copy)["cover"]["title"] == chinese["Clustering images with k-means"]
    for part in (".", "solutions"):
        for cell, english in zip(cells_in(copy / part), cells_in(installed() / part), strict=True):
            assert not cell.get("outputs")
            if cell.cell_type == "markdown":
                assert cell.source == chinese.get(english.source, english.source)
    assert left_out([], copy, "zh") == []


def test_work_that_is_not_in_the_report_is_pointed_out(tmp_path, capsys):
    main(["init", "."])
    notebook = nbformat.read("01_baseline.ipynb", as_version=4)
    notebook.cells.append(text("My remark."))
    nbformat.write(notebook, "01_baseline.ipynb")
    working_copy(tmp_path, {"chosen": [text("# A")], "mine": [text("# B")]})
    export("chosen", "--format=html")
    assert "Not in this report: 01_baseline, mine." in capsys.readouterr().out


def test_the_settings_reach_the_cover_and_the_headings(tmp_path):
    toml = "numbered = false\n[cover]\nauthor = 'Ada'\n'学院' = '数学'"
    working_copy(tmp_path, {"03_a": [text("# 一、目的\n## Aims\nText.")]}, toml)
    export("--format=html", "--author=Charles")
    seen = words(tmp_path / "report/report.html")
    assert "Charles" in seen and "Ada" not in seen and "学院: 数学" in seen
    assert "一、目的" in seen and "3.1" not in seen


def test_notebooks_are_named_by_number_name_or_path(tmp_path):
    names = ["2_two", "05_five", "10_ten", "extra", "hand_in", "your_own_data"]
    folder = working_copy(tmp_path / "lab", dict.fromkeys(names, []))
    assert [path.stem for path in select([], folder)] == names[:-2]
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


@settings(max_examples=40)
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
        (["report"], "sede = 1", "unknown setting 'sede'"),
        (["report"], "[cover]\nseed = 1", "belongs at the top"),
        (["report"], "lang = 'fr'", "one of en, zh"),
        (["report", "--fresh", "--no-execute"], "", "not allowed with"),
        (["init", "new", "--blank", "--solutions"], "", "not allowed with"),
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
