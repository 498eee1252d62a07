"""The work of `kmeans-lab report` and `kmeans-lab run`. Nothing is replaced until all went well."""

import os
from base64 import b64decode
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import nbformat

from kmeans_lab.export import working_copy
from kmeans_lab.export.document import Request, compose
from kmeans_lab.export.notebook import Notebook, mark
from kmeans_lab.export.pieces import cut
from kmeans_lab.export.typeset import typeset
from kmeans_lab.lab.data import load_lab_data
from kmeans_lab.lab.options import SETTINGS_FILE, Options, find_working_copy
from kmeans_lab.lab.outputs import tagged


def write_report(
    paths: list[Path], options: Options, request: Request, out: Path, execute: bool = True
) -> None:
    """Write the report on these notebooks, and its figures, into `out`."""
    notebooks = [Notebook.read(path) for path in paths]
    digest = _checked_digest(options)
    if out.exists() and not out.is_dir():
        raise NotADirectoryError(f"{out} is a file, and --out needs a folder")
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="kmeans-lab-", ignore_cleanup_errors=True) as scratch:
        build = Path(scratch)
        if execute:
            _run_for_report(notebooks, options, request, build)
        else:
            for notebook in notebooks:
                _check_saved_outputs(notebook, options, digest, request.exercises)
                notebook.tidy()
        print(f"Setting {', '.join(request.formats)}")
        for file in typeset(compose(notebooks, request), request.formats, build):
            print(f"Wrote {_save(out / file.name, file.read_bytes())}")
    _save_figures(notebooks, out / "figures")


def refresh(paths: list[Path], options: Options, figures: Path) -> None:
    """Run these notebooks, save their new outputs in them, and rewrite their figures."""
    notebooks = [Notebook.read(path) for path in paths]
    _checked_digest(options)
    for number, notebook in enumerate(notebooks, 1):
        before, old_figures = notebook.path.read_bytes(), _figures([notebook])
        _run(notebook, options, notebook.path.parent, f"{number}/{len(notebooks)}")
        if notebook.path.read_bytes() != before:
            raise ValueError(
                f"{notebook.path.name} was edited while it ran, so it is left as it is"
            )
        # Saved at once, since the summary reads the findings of those before it.
        _save(notebook.path, (nbformat.writes(notebook.content) + "\n").encode())
        for name in old_figures.keys() - _figures(notebooks).keys():
            (figures / name).unlink(missing_ok=True)
        _save_figures([notebook], figures)


def _checked_digest(options: Options) -> str | None:
    """The fingerprint of the user's own images, after the check that each notebook would make."""
    if not (options.images or options.labels):
        return None
    try:
        return load_lab_data(options).digest
    except TypeError as error:
        raise ValueError(f"under [data] in {SETTINGS_FILE}: {error}") from error


def _run_for_report(
    notebooks: list[Notebook], options: Options, request: Request, build: Path
) -> None:
    for notebook in notebooks:
        notebook.clear()
    # A rehearsal finds a bad formula, or a character with no font, before minutes of computing.
    draft = compose(notebooks, request)
    needs_fonts = {"pdf", "slides"} & set(request.formats) and max(repr(draft)) > "\u2e7f"
    typeset(draft, ["pdf"] if needs_fonts else [], build)

    for number, notebook in enumerate(notebooks, 1):
        folder = notebook.path.parent
        if folder == working_copy.installed() and folder != find_working_copy(Path.cwd()):
            folder = build  # Whatever a cell writes must not land in the installed package.
        n_cells = 1 + max(piece.get("cell", 0) for piece in cut(notebook, request.exercises))
        _run(notebook, options, folder, f"{number}/{len(notebooks)}", n_cells)


def _run(
    notebook: Notebook, options: Options, folder: Path, step: str, n_cells: int | None = None
) -> None:
    start = perf_counter()
    notebook.run(options, folder, n_cells)
    notebook.tidy()
    print(f"[{step}] Ran {notebook.path.name} in {perf_counter() - start:.0f} s")


def _check_saved_outputs(
    notebook: Notebook, options: Options, digest: str | None, exercises: bool
) -> None:
    advice = "run and save it, or leave out --no-execute"
    for piece in cut(notebook, exercises):
        if piece["kind"] == "code":
            cell = notebook.content.cells[piece["cell"]]
            if cell.execution_count is None:
                raise ValueError(f"{piece['place']} has not been run: {advice}")
            if any(output.output_type == "error" for output in cell.outputs):
                raise ValueError(f"{piece['place']} was saved with an error: {advice}")
    for saved, _ in tagged(notebook.content, "setup"):
        conflicts = {
            "at full size": options.quick and not saved["quick"],
            f"with seed {saved['seed']}": options.seed not in (None, saved["seed"]),
            f"on other data ({saved['data']})": digest not in (None, saved["digest"]),
            "with the published comparison": saved["published"] and not options.published,
        }
        for how, conflicting in conflicts.items():
            if conflicting:
                raise ValueError(f"{notebook.path.name} was last run {how}: {advice}")


def _figures(notebooks: list[Notebook]) -> dict[str, bytes]:
    """The named figures by file name. A name that is used again gets a number."""
    found: dict[str, bytes] = {}
    for cell in (cell for notebook in notebooks for cell in notebook.content.cells):
        for output in cell.get("outputs", []):
            if mark(output).get("kind") == "figure":
                first = Path(f"{mark(output)['name']}.png")
                name = next(path.name for path in _numbered(first) if path.name not in found)
                found[name] = b64decode(output.data["image/png"])
    return found


def _save_figures(notebooks: list[Notebook], folder: Path) -> None:
    for name, png in _figures(notebooks).items():
        folder.mkdir(parents=True, exist_ok=True)
        _save(folder / name, png)


def _save(path: Path, content: bytes) -> Path:
    """Replace a file in one step. If it is locked, keep the content under a free name."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        try:
            return partial.replace(path)
        except OSError:
            spare = partial.replace(next(name for name in _numbered(path) if not name.exists()))
            print(f"{path} could not be replaced (is it open?), so the new one is {spare.name}")
            return spare
    finally:
        partial.unlink(missing_ok=True)


def _numbered(path: Path) -> Iterator[Path]:
    """report.pdf, report-2.pdf, report-3.pdf and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")
