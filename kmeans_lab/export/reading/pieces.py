"""Which parts of a notebook belong in the report. Whatever its author typed does."""

import re
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from kmeans_lab.export.reading.cells import Piece, from_cell, heading
from kmeans_lab.export.reading.notebook import Notebook, mark

# In format 1, the summary asked for a reflection in a cell tagged `hint`, where students may type.
FIRST_PROMPT = """\
*This place is yours. Double-click the empty cell below, and write in it. What did you expect
before the runs, and what surprised you? What would you try next? If you write nothing, the
report leaves this section out.*"""


@dataclass
class Cell:
    pieces: list[Piece]
    tags: set[str]
    given: str  # its source as we shipped it, if we did
    as_given: bool  # It is empty, or holds just what we shipped.
    withheld: bool  # It is only for the reader of the notebook.


@dataclass
class Section:
    """A heading and all that stands under it, in subsections too."""

    heading: Piece
    cells: list[Cell]
    body: list[Piece] = field(default_factory=list)

    def is_for(self, purpose: str) -> bool:
        cell = self.cells[0]
        headings = [piece for piece in cell.pieces if piece.level]
        ours = next((piece for piece in headings if f"# {piece.words}" in cell.given), headings[0])
        is_named = self.heading.level == 2 and self.heading.words.lower() == purpose
        return is_named or (self.heading is ours and purpose in cell.tags)


def cut(notebook: Notebook, exercises: bool) -> list[Piece]:
    """A notebook's pieces in order, under one title. Those left out are not `reported`."""
    cells = [_read(notebook, index) for index in range(len(notebook.content["cells"]))]
    sections = _sections(cells)
    for section in sections:
        if section.is_for("exercises"):
            _choose_exercises(section, exercises)
        elif section.is_for("references"):
            _gather_references(section)
    has_title = bool(sections) and sections[0].heading.level == 1
    for section in reversed(sections[has_title:]):
        is_empty = not any(piece.reported and piece.kind != "template" for piece in section.body)
        if is_empty and any(cell.withheld for cell in section.cells):
            section.heading.reported = False

    pieces = [piece for cell in cells for piece in cell.pieces]
    unseen = ("code", "template", "setup")
    title = next((piece for piece in pieces if piece.reported and piece.kind not in unseen), None)
    if title is None or title.level != 1:
        words = notebook.path.stem.lstrip("0123456789_").replace("_", " ") or notebook.path.stem
        title = replace(heading(1, words[0].upper() + words[1:]), notebook=notebook.path)
    return [title, *(piece for piece in pieces if piece is not title)]


def needed_cells(notebook: Notebook, exercises: bool) -> list[int]:
    """The indices of the cells that the report or the slides may show, once they have run."""
    cells = [_read(notebook, index) for index in range(len(notebook.content["cells"]))]
    for section in _sections(cells):
        if section.is_for("exercises") and not exercises:
            _leave_out([section.heading, *section.body])
    return [
        index
        for index, cell in enumerate(cells)
        if any(piece.reported for piece in cell.pieces) or "slide" in cell.tags
    ]


def _read(notebook: Notebook, index: int) -> Cell:
    cell = notebook.content["cells"][index]
    tags, given = set(cell["metadata"].get("tags", [])), mark(cell).get("given", "")
    if "hint" in tags and cell["cell_type"] == "markdown" and _is_first_summary(notebook):
        tags, given = tags - {"hint"} | {"prompt"}, FIRST_PROMPT
    as_given = cell["source"].split() in (given.split(), [])
    is_left_out = bool(tags & {"hint", "no-report"})
    if "prompt" in tags and cell["cell_type"] == "markdown":
        cell = {**cell, "source": _without(given, cell["source"])}
    elif "prompt" in tags:
        is_left_out |= as_given
    origin: dict[str, Any] = {"notebook": notebook.path, "cell": index}
    origin |= {"place": notebook.place(index), "reported": not is_left_out}
    try:
        pieces = list(from_cell(cell, show_code="listing" in tags))
    except (KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"{notebook.place(index)} cannot be read: {error!r}") from error
    pieces = [replace(piece, **origin, slide=piece.slide or "slide" in tags) for piece in pieces]
    return Cell(pieces, tags, given, as_given, is_left_out or ("prompt" in tags and as_given))


def _is_first_summary(notebook: Notebook) -> bool:
    cells = notebook.content["cells"]
    sums_up = any("lab.findings()" in cell["source"] for cell in cells)
    sums_up |= notebook.path.stem == "11_summary"
    return sums_up and not any("given" in mark(cell) for cell in cells)


def _without(given: str, source: str) -> str:
    """The source, less each paragraph of ours that is still whole. Headings stay."""
    for paragraph in re.split(r"\n\s*\n", re.sub(r"(?m)^#+ .*", "", given)):
        if words := paragraph.split():
            source = re.sub(r"\s+".join(map(re.escape, words)), "", source, count=1)
    return source


def _sections(cells: list[Cell]) -> list[Section]:
    found: list[Section] = []
    current: list[Section] = []
    for cell in cells:
        for piece in cell.pieces:
            if piece.level:
                current = [section for section in current if section.heading.level < piece.level]
            for section in current:
                section.body.append(piece)
                section.cells += [cell] * (section.cells[-1] is not cell)
            if piece.level:
                current.append(Section(piece, [cell]))
                found.append(current[-1])
        for section in current:  # A prompt that is untouched has no pieces.
            section.cells += [cell] * (section.cells[-1] is not cell)
    return found


def _choose_exercises(section: Section, wanted: bool) -> None:
    """Keep those that were worked on, with their code, since an answer is often code."""
    whole = [section.heading, *section.body]
    for piece in whole:
        if piece.kind == "code":
            piece.html[0].classes.add("shown")
    work = [piece for cell in section.cells if not _is_untouched(cell) for piece in cell.pieces]
    if work and not wanted and section.cells[0].given:
        work[0].remark = "your work under the exercises is left out; --exercises includes it"
    if not (work and wanted):
        return _leave_out(whole)
    inside = set(map(id, section.body))
    for number, opening in enumerate(section.cells):
        if "exercise" in opening.tags:
            rest = takewhile(lambda cell: "exercise" not in cell.tags, section.cells[number + 1 :])
            if all(map(_is_untouched, cells := [opening, *rest])):
                _leave_out([p for cell in cells for p in cell.pieces if id(p) in inside])


def _is_untouched(cell: Cell) -> bool:
    tried = any(piece.kind == "check" and piece.tag["status"] != "untried" for piece in cell.pieces)
    return cell.as_given and not tried


def _gather_references(section: Section) -> None:
    """The report has one list, at its end. A section with other work in it stays where it is."""
    if all(piece.kind in ("prose", "code", "template", "references") for piece in section.body):
        _leave_out([section.heading, *(piece for piece in section.body if piece.kind == "code")])
        for piece in section.body:
            piece.kind = "references" if piece.kind == "prose" else piece.kind


def _leave_out(pieces: list[Piece]) -> None:
    for piece in pieces:
        piece.reported = False
