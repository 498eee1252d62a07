"""Small notebooks and working copies for the export tests, and ways to read what comes out."""

import html
import re
from base64 import b64encode
from io import BytesIO
from pathlib import Path

import docx
import nbformat
import pypdf
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from kmeans_lab.cli import main
from kmeans_lab.export.composing.document import Request, compose
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.export.writing.typeset import typeset

text = new_markdown_cell
code = new_code_cell


def png(width=800, height=300):
    buffer = BytesIO()
    Image.new("RGB", (width, height), "steelblue").save(buffer, "png", dpi=(100, 100))
    return buffer.getvalue()


def ran(source, *outputs, tags=()):
    """A code cell as Jupyter saves it after a run."""
    return code(source, execution_count=1, outputs=list(outputs), metadata={"tags": list(tags)})


def shown(kind, data, /, **facts):
    return new_output("display_data", data, metadata={"kmeans_lab": {"kind": kind, **facts}})


def figure(name, caption, slide=None):
    data = {"image/png": b64encode(png()).decode()}
    return shown("figure", data, name=name, caption=caption, slide=slide)


def finding(markdown, answers=None, **facts):
    return shown("finding", {"text/markdown": markdown}, answers=answers, **facts)


def display(data, **metadata):
    return ran("show()", new_output("display_data", data, metadata=metadata))


def report(cells, **request):
    """The document on one notebook's cells, or on several by name."""
    notebooks = cells if isinstance(cells, dict) else {"01_one": cells}
    return compose(
        [Notebook(Path(f"{name}.ipynb"), new_notebook(cells=c)) for name, c in notebooks.items()],
        Request(**{"cover": {}} | request),
    )


def reads(cells, **request):
    """The words of a report's body, but for code that is not shown."""
    body = report(cells, **request).body
    seen = (piece.words for piece in body if piece.kind != "code" or piece.html.find_class("shown"))
    return " ".join(" ".join(seen).split())


def written(cells, formats=("html", "pdf", "docx"), **request):
    """The files of a report, set in a folder under the current one."""
    return typeset(report(cells, **request), formats, Path("build").absolute())


def setup(**changes):
    facts = {"seed": 0, "quick": False, "data": "MNIST", "digest": "0", "published": True}
    facts |= {"versions": {"Python": "3.11"}, "processor": "Abacus"}
    return ran("lab = setup()", shown("setup", {"text/markdown": "Set up."}, **facts | changes))


def working_copy(folder, notebooks, settings=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "report.toml").write_text(settings, encoding="utf-8")
    for name, cells in notebooks.items():
        kernel = {"name": "someone-elses-kernel", "display_name": "Other"}
        nbformat.write(
            new_notebook(cells=cells, metadata={"kernelspec": kernel}), folder / f"{name}.ipynb"
        )
    return folder


def export(*arguments):
    assert main(["report", *arguments]) == 0


def words(path):
    """The text that a reader sees in a document before unfolding anything, on one line."""
    if path.suffix == ".pdf":
        found = " ".join(page.extract_text() for page in pypdf.PdfReader(path).pages)
    elif path.suffix == ".docx":
        parts = docx.Document(path).element.xpath("//w:t/text() | //w:br | //w:p")
        found = "".join(part if isinstance(part, str) else " " for part in parts)
    else:
        body = path.read_text(encoding="utf-8").partition("<body>")[2]
        hidden = r"<(script|style|annotation|details(?![^>]*open))\b.*?</\1>|<[^>]*>"
        found = html.unescape(re.sub(hidden, "", body, flags=re.S))
    return " ".join(found.replace("\N{ZERO WIDTH SPACE}", "").split())


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
