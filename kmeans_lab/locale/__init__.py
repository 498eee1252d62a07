"""The report in other languages: one gettext catalogue for each, beside this file."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nbformat import NotebookNode

LANGUAGES = ("en", "zh")
_language = "en"


def use(language: str) -> None:
    """Choose the language of everything that this process shows."""
    global _language
    _language = language


def current() -> str:
    return _language


def _(message: str) -> str:
    """The message in the current language."""
    return catalogue(_language).get(message, message)


def N_(message: str) -> str:
    """Mark a constant for the catalogue. It is translated with `_` where it is used."""
    return message


def catalogue_path(language: str) -> Path:
    return Path(__file__).with_name(f"{language}.po")


@cache
def catalogue(language: str) -> dict[str, str]:
    """Each English message that has a finished translation, with that translation."""
    if language == "en":
        return {}
    from babel.messages.pofile import read_po

    with catalogue_path(language).open("rb") as file:
        finished = [entry for entry in read_po(file) if entry.id and entry.string]
    return {str(entry.id): str(entry.string) for entry in finished if not entry.fuzzy}


def translated(notebook: "NotebookNode", language: str) -> "NotebookNode":
    """A copy with our text in this language. Text that the user has changed stays as it is."""
    from kmeans_lab.locale.notebooks import reworded

    known = catalogue(language)
    return reworded(notebook, lambda message: known.get(message, message))
