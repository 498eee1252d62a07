"""The work of `kmeans-lab report` and `kmeans-lab run`. What can be checked is checked first."""

import os
from base64 import b64decode
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from kmeans_lab.export import saving, working_copy
from kmeans_lab.export.composing.document import Request, compose
from kmeans_lab.export.reading.notebook import Notebook, mark
from kmeans_lab.export.reading.pieces import needed_cells
from kmeans_lab.export.running import schedule
from kmeans_lab.export.running.job import Job, Result
from kmeans_lab.export.running.store import Store
from kmeans_lab.export.writing.typeset import check_tools, typeset
from kmeans_lab.lab.options import SETTINGS_FILE, Options, find_working_copy


def write_report(
    paths: list[Path],
    options: Options,
    request: Request,
    out: Path,
    execute: bool = True,
    fresh: bool = False,
) -> None:
    """Write the report on these notebooks, and its figures, into `out`."""
    notebooks = [working_copy.read(path, options.lang) for path in paths]
    saving.check_writable(out)
    if (out / "figures").exists():
        saving.check_writable(out / "figures")
    check_tools(request.formats)
    copy = find_working_copy(Path.cwd())
    store = Store(copy or out)
    with TemporaryDirectory(prefix="kmeans-lab-", ignore_cleanup_errors=True) as scratch:
        build = Path(scratch)
        if execute:
            jobs = [_job(notebook, options, request, copy, build) for notebook in notebooks]
            reusable = {} if fresh else store.results(jobs)
            if len(reusable) < len(jobs):
                _checked_digest(options)
            schedule.run(jobs, store, reusable)
        else:
            digest = _checked_digest(options)
            for notebook in notebooks:
                _check_saved_outputs(notebook, options, digest, request.exercises)
                notebook.tidy()
        print(f"Setting {', '.join(request.formats)}")
        for file in typeset(compose(notebooks, request), request.formats, build):
            print(f"Wrote {saving.publish(out / file.name, file.read_bytes(), store)}")
    for name, png in _figures(notebooks).items():
        saving.publish(out / "figures" / name, png, store)


def refresh(paths: list[Path], options: Options, figures: Path, store: Store) -> None:
    """Run these notebooks, save their new outputs in them, and rewrite their figures."""
    for path in paths:
        saving.check_writable(path.resolve().parent)
        if not os.access(path, os.W_OK):
            raise PermissionError(f"{path} is read-only, so its outputs could not be saved")
    saving.check_writable(figures)
    _checked_digest(options)
    # Someone may be at work in Jupyter meanwhile. Their new code gets one more turn.
    for _ in range(2):
        paths = _run_and_save(paths, options, figures, store)
    if paths:
        raise ValueError(f"{paths[0].name} was edited while it ran, so it is left as it is")


def _run_and_save(paths: list[Path], options: Options, figures: Path, store: Store) -> list[Path]:
    """Return the notebooks that must run again, because code was edited in the meantime."""

    def job_for(path: Path) -> Job:
        return Job(working_copy.read(path, options.lang), options, path.parent)

    def save(job: Job, result: Result) -> None:
        path = job.notebook.path
        if job_for(path).code != job.code or (again and job.reads_findings):
            return again.append(path)
        notebook = Notebook.read(path)  # as it is now, with any new text, in its own language
        old = _figures([notebook])
        Job(notebook, options, path.parent).fill(result)
        saving.save(path, working_copy.serialised(notebook))
        for name in old.keys() - _figures([job.notebook for job in jobs]).keys():
            saving.withdraw(figures / name, store, old.values())
        for name, png in _figures([notebook]).items():
            saving.publish(figures / name, png, store, old.values())

    jobs = [job_for(path) for path in paths]
    again: list[Path] = []
    schedule.run(jobs, store, then=save)
    return again


def _job(
    notebook: Notebook, options: Options, request: Request, copy: Path | None, scratch: Path
) -> Job:
    folder = notebook.path.parent
    if folder == working_copy.installed() and folder != copy:
        folder = scratch  # Whatever a cell writes must not land in the installed package.
    n_cells = 1 + max(needed_cells(notebook, request.exercises), default=-1)
    return Job(notebook, options, folder, n_cells)


def _checked_digest(options: Options) -> str | None:
    """The fingerprint of the user's own images, after the check that each notebook would make."""
    if not (options.images or options.labels):
        return None
    from kmeans_lab.lab.data import load_lab_data  # Late: most reports do without NumPy here.

    try:
        return load_lab_data(options).digest
    except TypeError as error:
        if not any(keyword in str(error) for keyword in options.load_keywords):
            raise
        raise ValueError(f"under [data] in {SETTINGS_FILE}: {error}") from error


def _check_saved_outputs(
    notebook: Notebook, options: Options, digest: str | None, exercises: bool
) -> None:
    advice = "leave out --no-execute"
    for index in needed_cells(notebook, exercises):
        cell = notebook.content["cells"][index]
        if cell["cell_type"] == "code" and cell["source"].strip():
            if cell["execution_count"] is None:
                raise ValueError(f"{notebook.place(index)} has not been run: {advice}")
            if any(output["output_type"] == "error" for output in cell["outputs"]):
                raise ValueError(f"{notebook.place(index)} was saved with an error: {advice}")
    for saved in map(mark, _outputs(notebook, "setup")):
        conflicts = {
            "at full size": options.quick and not saved["quick"],
            f"with seed {saved['seed']}": options.seed not in (None, saved["seed"]),
            f"on other data ({saved['data']})": digest not in (None, saved["digest"]),
            "with the published comparison": saved["published"] and not options.published,
            "in another language": saved.get("lang", "en") != options.lang,
        }
        for how, conflicting in conflicts.items():
            if conflicting:
                raise ValueError(f"{notebook.path.name} was last run {how}: {advice}")


def _outputs(notebook: Notebook, kind: str) -> Iterator[dict]:
    for cell in notebook.content["cells"]:
        yield from (
            output for output in cell.get("outputs", []) if mark(output).get("kind") == kind
        )


def _figures(notebooks: list[Notebook]) -> dict[str, bytes]:
    """The named figures by file name. A name that is used again gets a number."""
    found: dict[str, bytes] = {}
    for output in (output for notebook in notebooks for output in _outputs(notebook, "figure")):
        first = Path(f"{Path(mark(output)['name']).name}.png")
        name = next(path.name for path in saving.numbered(first) if path.name not in found)
        found[name] = b64decode(output["data"]["image/png"])
    return found
