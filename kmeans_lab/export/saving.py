"""Writing files so that nothing is lost: not by a crash, and not an edit of the user's."""

import os
import shutil
from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path

from kmeans_lab.export.running.store import Store

KEPT = "kept"


def check_writable(path: Path) -> None:
    """Make this folder, or say why nothing can be written in it."""
    if path.exists() and not path.is_dir():
        raise NotADirectoryError(f"{path} is a file, and the command needs a folder there")
    try:
        path.mkdir(parents=True, exist_ok=True)
        probe = _partial(path / "probe")
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise OSError(f"cannot write in {path}: {error.strerror}") from error


def save(path: Path, content: bytes) -> Path:
    """Replace a file in one step, and keep its links and permissions. Return where it went.

    If the file is locked, the content goes under a free name.
    """
    target = path.resolve()
    partial = _partial(target)
    try:
        partial.write_bytes(content)
        try:
            _replace(target, partial)
            return path
        except OSError:
            spare = partial.replace(free_name(target))
            print(f"{path} could not be replaced (is it open?), so the new one is {spare.name}")
            return spare
    finally:
        partial.unlink(missing_ok=True)


def publish(path: Path, content: bytes, store: Store, ours: Collection[bytes] = ()) -> Path:
    """Save a report or a figure. If the user has changed the old one, that is kept as well."""
    if path.is_file() and path.read_bytes() == content:
        store.remember(content)
        return path
    if _is_users(path, store, ours):
        kept = free_name(path.parent / KEPT / path.name)
        kept.parent.mkdir(exist_ok=True)
        shutil.copy2(path, kept)
        print(f"{path} may hold changes of yours, so it is kept as {kept}")
    path.parent.mkdir(exist_ok=True)
    store.remember(content)
    return save(path, content)


def withdraw(path: Path, store: Store, ours: Collection[bytes]) -> None:
    """Delete a figure that no notebook makes any more, unless the user has changed it."""
    if not _is_users(path, store, ours):
        path.unlink(missing_ok=True)


def numbered(path: Path) -> Iterator[Path]:
    """report.pdf, report-2.pdf, report-3.pdf and so on."""
    yield path
    for number in count(2):
        yield path.with_stem(f"{path.stem}-{number}")


def free_name(path: Path) -> Path:
    return next(name for name in numbered(path) if not name.exists())


def _is_users(path: Path, store: Store, ours: Collection[bytes]) -> bool:
    return path.is_file() and not ((old := path.read_bytes()) in ours or store.is_ours(old))


def _replace(target: Path, partial: Path) -> None:
    if target.exists() and target.stat().st_nlink > 1:  # A new file would leave its other names.
        shutil.copyfile(partial, target)
        return
    if target.exists():
        shutil.copymode(target, partial)
    partial.replace(target)


def _partial(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}")
