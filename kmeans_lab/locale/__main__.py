"""Bring the catalogues up to date with the code and the notebooks: `make messages`."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import nbformat
from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from kmeans_lab.lab.outputs import KEY
from kmeans_lab.locale import LANGUAGES, catalogue_path
from kmeans_lab.locale.notebooks import reworded

PACKAGE = Path(__file__).parents[1]
NOTEBOOKS = Path(str(files("kmeans_lab.notebooks")))


def shipped_notebooks() -> list[Path]:
    return [*sorted(NOTEBOOKS.glob("*.ipynb")), *sorted(NOTEBOOKS.glob("solutions/*.ipynb"))]


def messages() -> Iterator[tuple[str, str]]:
    """Everything that a reader can see, with the file that holds it."""
    for file, _line, message, *_rest in extract_from_dir(PACKAGE):
        yield f"kmeans_lab/{file}", str(message)
    for path in shipped_notebooks():
        file = f"notebooks/{path.relative_to(NOTEBOOKS).as_posix()}"
        yield from ((file, message) for message in _texts(path) if message.strip())


def _texts(path: Path) -> list[str]:
    found: dict[str, str] = {}
    reworded(nbformat.read(path, 4), lambda text: found.setdefault(text, text))
    return list(found)


def record_given_text(path: Path) -> None:
    """Prompts and exercises remember their text as shipped, to tell it from a student's."""
    notebook = nbformat.read(path, 4)
    noted = [(cell.metadata.get(KEY, {}), cell.source) for cell in notebook.cells]
    if stale := [(note, text) for note, text in noted if note.get("given", text) != text]:
        for note, text in stale:
            note["given"] = text
        nbformat.write(notebook, path)


def update(language: str) -> Catalog:
    """An edited message keeps its old translation, marked fuzzy until someone has checked it."""
    with catalogue_path(language).open("rb") as file:
        catalog = read_po(file)
    template = Catalog(creation_date=catalog.creation_date)
    for place, message in messages():
        template.add(message, locations=[(place, 0)])
    catalog.update(template)
    for entry in catalog:
        entry.flags &= {"fuzzy"}  # Babel takes "95% interval" for a format string
    with catalogue_path(language).open("wb") as file:
        write_po(file, catalog, width=0, ignore_obsolete=True, include_lineno=False)
    return catalog


if __name__ == "__main__":
    for notebook_path in shipped_notebooks():
        record_given_text(notebook_path)
    for name in LANGUAGES[1:]:
        unfinished = sum(entry.fuzzy or not entry.string for entry in update(name) if entry.id)
        print(f"{catalogue_path(name)}: {unfinished} messages are empty or marked fuzzy")
