"""Every notebook and solution, run on data as unlike MNIST as the lab allows."""

import re
from statistics import median

import nbformat
import pytest

from kmeans_lab import locale
from kmeans_lab.locale.__main__ import NOTEBOOKS

REPORT = [path.stem for path in sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))]
SOLUTIONS = [path.stem for path in sorted(NOTEBOOKS.glob("solutions/*.ipynb"))]


def read(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)


@pytest.fixture
def run(run_cell, shown, tmp_path, monkeypatch):
    """Run a notebook, and return all the text that a reader of its report sees."""
    monkeypatch.chdir(tmp_path)

    def run(notebook):
        texts = []
        for cell in notebook.cells:
            if cell.cell_type == "code":
                run_cell(cell.source)
            else:
                texts.append(cell.source)
        for tag, bundle in shown:
            if tag["kind"] != "references":
                texts.append(
                    bundle.get("text/html" if tag["kind"] == "table" else "text/markdown", "")
                )
        return "\n".join(texts)

    return run


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", [*REPORT, "hand_in"])
def test_a_notebook_is_true_to_other_data(name, run, use_options, awkward_file):
    use_options(images=awkward_file, quick=True, seed=5)
    text = run(read(name))
    assert not re.findall(
        r"(?i).{0,30}(?:\b(?:mnist|784|60,000|nan)\b|published report|\{\{ )", text
    )


@pytest.mark.parametrize("name", ["hand_in", "00_introduction"])
def test_both_languages_give_the_same_numbers(name, run, use_options, shown, chinese_font):
    results = []
    for language in locale.LANGUAGES:
        shown.clear()
        use_options(quick=True, lang=language)
        text = run(locale.translated(read(name), language))
        results.append(sorted(re.findall(r"\d[\d.]*%", text)))
    assert results[0] == results[1] and results[0] and "准确率" in text


@pytest.mark.parametrize("name", SOLUTIONS)
def test_the_solutions_answer_every_exercise_and_pass_their_assertions(name, run, use_options):
    use_options(quick=True)
    exercises = [c.source for c in read(name).cells if "exercise" in c.metadata.get("tags", [])]
    questions, answers = (
        re.findall(r"(?m)^\*\*\d\. .+?\*\*", text)
        for text in ("\n".join(exercises), run(read(f"solutions/{name}")))
    )
    assert answers == questions and questions


@pytest.mark.parametrize("name", [*REPORT, "hand_in", "your_own_data"])
def test_a_notebook_reads_as_short_experiments_and_folded_text(name):
    cells = [cell for cell in read(name).cells if cell.cell_type == "code"]
    visible = [
        cell.source for cell in cells if not cell.metadata.get("jupyter", {}).get("source_hidden")
    ]
    assert not any(source.startswith("%%say") for source in visible)
    assert median(len(source.splitlines()) for source in visible) <= 8
    assert len(re.findall(r"(?m)^(?:from|import) ", "\n".join(visible))) <= 5
