"""Folders of notebooks: the installed one, a student's copy, and which of them to export."""

import json
import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import nbformat

from kmeans_lab import locale
from kmeans_lab.export.reading.notebook import Notebook
from kmeans_lab.lab.options import SETTINGS_FILE

OUTSIDE_THE_REPORT = ("hand_in", "your_own_data")


def installed() -> Path:
    """The folder of the notebooks that came with the package."""
    return Path(str(files("kmeans_lab.notebooks")))


def read(path: Path, lang: str) -> Notebook:
    """A notebook, with our text in this language."""
    notebook = Notebook.read(path)
    return notebook if lang == "en" else Notebook(path, locale.translated(notebook.content, lang))


def serialised(notebook: Notebook) -> bytes:
    return (nbformat.writes(nbformat.from_dict(notebook.content)) + "\n").encode()


def create(folder: Path, lang: str = "en", solutions: bool = False, blank: bool = False) -> None:
    """Copy the installed notebooks into `folder`, unless that would replace someone's edits."""
    source = installed()
    copies = {folder / SETTINGS_FILE: _settings(lang)} | {
        folder / path.relative_to(source): serialised(edition(path, lang, blank))
        for path in [
            *source.glob("*.ipynb"),
            *(source.glob("solutions/*.ipynb") if solutions else []),
        ]
    }
    for path, content in sorted(copies.items()):
        if path.exists() and path.read_bytes() != content:
            raise FileExistsError(
                f"{path} is there already and would be lost, so nothing was copied: "
                "choose a new folder"
            )
    for path, content in copies.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def edition(path: Path, lang: str, blank: bool = False) -> Notebook:
    """An installed notebook, as a new working copy gets it."""
    notebook = read(path, lang)
    if blank or lang != "en":
        notebook.clear()
    if blank:
        cells = notebook.content["cells"]
        cells[:] = [cell for cell in cells if "answer" not in cell["metadata"].get("tags", [])]
    return notebook


def _settings(lang: str) -> bytes:
    text = (installed() / SETTINGS_FILE).read_text(encoding="utf-8")
    if lang != "en":
        text = re.sub(r"(?m)^(# )?lang = .*", f'lang = "{lang}"', text)
        known = locale.catalogue(lang)
        text = re.sub(
            r'(?m)(?<=^title = ")[^"]*', lambda title: known.get(title[0], title[0]), text
        )
    return text.encode()


def select(names: Sequence[str], folder: Path) -> list[Path]:
    """The notebooks named, in the order given; with no names, all those of the report."""
    notebooks = _notebooks(folder)
    if names:
        return list(dict.fromkeys(path for name in names for path in _named(name, notebooks)))
    report = [path for path in notebooks if path.stem not in OUTSIDE_THE_REPORT]
    if not report:
        raise ValueError(f"{folder} holds no notebook of the report")
    return report


def left_out(chosen: Sequence[Path], folder: Path, lang: str) -> list[Path]:
    """The notebooks that were not chosen, although they may hold the user's work."""
    return [path for path in _notebooks(folder) if path not in chosen and not _is_ours(path, lang)]


def _is_ours(path: Path, lang: str) -> bool:
    original = installed() / path.name
    if path == original:  # In a checkout there is nothing to compare it with.
        return False
    try:
        ours = _sources(original)
        if lang != "en":
            ours |= {cell["source"].strip() for cell in read(original, lang).content["cells"]}
        return _sources(path) <= ours | {""}
    except (OSError, ValueError, KeyError, TypeError):
        return False


def _sources(path: Path) -> set[str]:
    return {"".join(cell["source"]).strip() for cell in json.loads(path.read_bytes())["cells"]}


def _notebooks(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"), key=lambda path: (_number(path), path.stem))


def _named(name: str, notebooks: list[Path]) -> list[Path]:
    if name.endswith(".ipynb") and (given := Path(name)).is_file():
        return [given.parent.resolve() / given.name]  # A link runs where it lies, as in Jupyter.
    matches = [
        path
        for path in notebooks
        if name in (path.name, path.stem, path.stem.lstrip("0123456789_"))
        or (name.isdecimal() and int(name) == _number(path))
    ]
    if not matches:
        known = ", ".join(path.stem for path in notebooks)
        raise ValueError(f"there is no notebook {name!r}; there are {known}")
    return matches


def _number(path: Path) -> float:
    digits = re.match(r"\d+", path.stem)
    return int(digits[0]) if digits else float("inf")
