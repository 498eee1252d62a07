"""Where a notebook keeps its words: Markdown cells, `%%say` cells, captions and headlines."""

import ast
import json
from collections.abc import Callable, Iterator
from copy import deepcopy

from nbformat import NotebookNode

from kmeans_lab.lab.outputs import KEY

type Reword = Callable[[str], str]
CAPTION_POSITIONS = {"figure": 2, "table": 1}


def reworded(notebook: NotebookNode, reword: Reword) -> NotebookNode:
    """A copy in which each message has gone through `reword`. All other code is identical."""
    notebook = deepcopy(notebook)
    for cell in notebook.cells:
        noted = cell.metadata.get(KEY, {})
        cell.source = _reworded_source(cell.source, cell.cell_type, reword)
        if "given" in noted:
            noted["given"] = _reworded_source(noted["given"], cell.cell_type, reword)
    return notebook


def _reworded_source(source: str, cell_type: str, reword: Reword) -> str:
    if cell_type == "markdown":
        return reword(source)
    if source.startswith("%%say"):
        magic, newline, text = source.partition("\n")
        return magic + newline + reword(text)
    lines = source.encode().splitlines(keepends=True)  # ast counts columns in bytes
    for node in sorted(_captions(source), key=lambda node: (-node.lineno, -node.col_offset)):
        if (text := reword(str(node.value))) != node.value:
            first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
            before, after = lines[first][: node.col_offset], lines[last][node.end_col_offset :]
            literal = json.dumps(text, ensure_ascii=False).encode()
            lines[first : last + 1] = [before + literal + after]
    return b"".join(lines).decode()


def _captions(source: str) -> Iterator[ast.Constant]:
    try:
        tree = ast.parse(source)
    except SyntaxError:  # IPython's own syntax, or a mistake that running the cell will report
        return
    for call in ast.walk(tree):
        if isinstance(call, ast.Call):
            given = [word.value for word in call.keywords if word.arg in ("caption", "slide")]
            if position := CAPTION_POSITIONS.get(getattr(call.func, "attr", "")):
                given += call.args[position : position + 1]
            for node in given:
                if isinstance(node, ast.Constant) and isinstance(node.value, str):
                    yield node
