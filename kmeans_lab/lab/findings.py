"""The conclusions of the notebooks, for the summary and the abstract."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kmeans_lab.lab.outputs import show_markdown, tagged
from kmeans_lab.locale import _


def questions(small: int = 100, large: int = 1000, k: int = 10) -> list[str]:
    """The lab's three questions."""
    return [
        _("How well does k-means sort the first {m:,} images into {k} clusters?").format(
            m=small, k=k
        ),
        _("How well does it sort the first {m:,}?").format(m=large),
        _("How many images can it cluster, and how well?"),
    ]


def show_finding(text: str, answers: int | None, abstract: bool) -> None:
    show_markdown(f"**{_('Finding')}**", "caption")
    show_markdown(text, "finding", answers=answers, abstract=abstract)


def show_abstract(text: str) -> None:
    show_markdown(f"**{_('For the abstract')}**", "caption")
    show_markdown(text, "abstract")


def findings_markdown(notebooks: Iterable[Mapping[str, Any]]) -> str:
    """The answers to the lab's questions, then the other findings, from these notebooks alone."""
    notebooks = list(notebooks)
    found = [finding for notebook in notebooks for finding in tagged(notebook, "finding")]
    setups = [tag for notebook in notebooks for tag, _text in tagged(notebook, "setup")]
    asked = next((tag["questions"] for tag in setups if "questions" in tag), questions())
    blocks = []
    for number, question in enumerate(asked, 1):
        if answers := [text for tag, text in found if tag.get("answers") == number]:
            blocks.append(f"**{question}** {' '.join(answers)}")
    if others := [f"- {text}" for tag, text in found if tag.get("answers") not in (1, 2, 3)]:
        blocks += [_("The experiments also showed:") if blocks else _("The experiments showed:")]
        blocks += ["\n".join(others)]
    return "\n\n".join(blocks) or _("No findings yet: run and save the other notebooks first.")


def saved_notebooks(folder: Path) -> list[dict[str, Any]]:
    """The numbered notebooks in a folder, in order, as they were last saved."""
    paths = sorted(folder.glob("[0-9]*.ipynb"))
    return [json.loads(path.read_bytes()) for path in paths]
