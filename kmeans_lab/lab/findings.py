"""The conclusions of the notebooks, for the summary and the abstract."""

from pathlib import Path

from kmeans_lab.lab.outputs import show_markdown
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
    show_markdown("**" + _("Finding") + "**", "caption")
    show_markdown(text, "finding", answers=answers, abstract=abstract)


def show_abstract(text: str) -> None:
    show_markdown("**" + _("For the abstract") + "**", "caption")
    show_markdown(text, "abstract")


def findings_markdown(folder: Path) -> str:
    """The findings that the report would list, from the numbered notebooks as last saved."""
    from kmeans_lab.export.composing import summary
    from kmeans_lab.export.reading.notebook import Notebook
    from kmeans_lab.export.reading.pieces import cut

    notebooks = map(Notebook.read, sorted(folder.glob("[0-9]*.ipynb")))
    pieces = [piece for notebook in notebooks for piece in cut(notebook, exercises=False)]
    listed = summary.findings([piece for piece in pieces if piece.reported])
    return listed or _("No findings yet: run and save the other notebooks first.")
