"""Folders of notebooks: the installed one, a student's copy, and which of them to export."""

import re
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from kmeans_lab.lab.options import SETTINGS_FILE

OUTSIDE_THE_REPORT = ("your_own_data",)


def installed() -> Path:
    """The folder of the notebooks that came with the package."""
    return Path(str(files("kmeans_lab.notebooks")))


def create(folder: Path, solutions: bool = False) -> None:
    """Copy the installed notebooks into `folder`, unless that would replace someone's edits."""
    source = installed()
    patterns = ["*.ipynb", SETTINGS_FILE, *(["solutions/*.ipynb"] if solutions else [])]
    copies = {
        folder / path.relative_to(source): path.read_bytes()
        for pattern in patterns
        for path in sorted(source.glob(pattern))
    }
    for path, content in copies.items():
        if path.exists() and path.read_bytes() != content:
            raise FileExistsError(
                f"{path} has been changed and would be lost, so nothing was copied: "
                "choose a new folder"
            )
    for path, content in copies.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def select(names: Sequence[str], folder: Path) -> list[Path]:
    """The notebooks named, in the order given; with no names, all those of the report."""
    notebooks = sorted(folder.glob("[!.]*.ipynb"), key=_reading_order)
    if names:
        return list(dict.fromkeys(path for name in names for path in _named(name, notebooks)))
    report = [path for path in notebooks if path.stem not in OUTSIDE_THE_REPORT]
    if not report:
        raise ValueError(f"{folder} holds no notebook of the report")
    return report


def _named(name: str, notebooks: list[Path]) -> list[Path]:
    if name.endswith(".ipynb") and Path(name).is_file():
        return [Path(name).resolve()]
    matches = [
        path.resolve()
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


def _reading_order(path: Path) -> tuple[float, str]:
    return _number(path), path.stem
