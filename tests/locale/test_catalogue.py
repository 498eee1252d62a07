import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from kmeans_lab import locale
from kmeans_lab.locale.__main__ import messages, shipped_notebooks
from kmeans_lab.locale.notebooks import reworded

JINJA = r"(?s)\{\{.*?\}\}|\{%.*?%\}"
FORMULA = r"(?s)\$\$.*?\$\$|\$.*?\$"


def values(message):
    """What no translation may change: values, branches, fields and links."""
    prose = re.sub(FORMULA, "", re.sub(JINJA, "", message))
    found = re.findall(JINJA, message) + re.findall(r"\{\w*(?::[^}]*)?\}|\]\(#[^)]*\)", prose)
    return {" ".join(value.split()) for value in found}


@pytest.mark.parametrize("language", locale.LANGUAGES[1:])
def test_every_message_is_translated_with_the_same_values(language):
    known, wanted = locale.catalogue(language), {message for _, message in messages()}
    assert wanted == known.keys(), "run `make messages`, and translate what is empty or fuzzy"
    assert [message for message in wanted if values(known[message]) != values(message)] == []


def test_only_words_change_and_an_edited_text_stays(monkeypatch):
    known = {
        "Idea": "想法",
        "It is {{ m }}.": "是 {{ m }}。",
        "Two parts": '两"部分\\',
        "Top": "顶",
    }
    monkeypatch.setattr(locale, "catalogue", lambda language: known)
    cells = [
        new_markdown_cell("Idea", metadata={"kmeans_lab": {"given": "Idea"}}),
        new_markdown_cell("Idea, and mine"),
        new_code_cell("%%say finding\nIt is {{ m }}."),
        new_code_cell(
            'x = "Idea"  # 注\nlab.figure(f("é"), "Top", "Two "\n  "parts", slide="Top")'
        ),
        new_code_cell('%time lab.table(frame, "Top")'),
    ]
    chinese = locale.translated(new_notebook(cells=cells), "zh").cells
    assert [cell.source for cell in chinese] == [
        "想法",
        "Idea, and mine",
        "%%say finding\n是 {{ m }}。",
        'x = "Idea"  # 注\nlab.figure(f("é"), "Top", "两\\"部分\\\\", slide="顶")',
        '%time lab.table(frame, "Top")',
    ]
    assert chinese[0].metadata.kmeans_lab.given == "想法" and cells[0].source == "Idea"


@pytest.mark.parametrize("path", shipped_notebooks(), ids=lambda path: path.stem)
def test_prompts_and_exercises_know_their_shipped_text(path):
    notebook = reworded(nbformat.read(path, 4), str.upper)
    for cell in notebook.cells:
        given = cell.metadata.get("kmeans_lab", {}).get("given")
        if given is not None or {"prompt", "exercise"} & set(cell.metadata.get("tags", [])):
            assert given == cell.source, "run `make messages`"
