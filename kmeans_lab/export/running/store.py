"""What the commands remember between runs. Deleting it costs only time."""

import gzip
import json
import os
import platform
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from kmeans_lab.export.running.inputs import digest, state
from kmeans_lab.export.running.job import Job, Result

NAME = ".kmeans-lab"


class Store:
    """A hidden folder in `parent`. If it is damaged or cannot be written, everything just runs."""

    def __init__(self, parent: Path) -> None:
        self.folder = parent / NAME
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            (self.folder / ".gitignore").write_text("*\n", encoding="utf-8")
        # A new package can change a result although none of its files was read before.
        packages = sorted(
            {found.name for entry in sys.path for found in Path(entry).glob("*.dist-info")}
        )
        self.python = [sys.executable, sys.version, os.getenv("PYTHONPATH"), packages]

    def results(self, jobs: Iterable[Job]) -> dict[Job, Result]:
        return {job: result for job in jobs if (result := self._result(job))}

    def _result(self, job: Job) -> Result | None:
        """The last result, if the code, the options and all that it read are still the same."""
        try:
            saved = json.loads(gzip.decompress(self._file(job).read_bytes()))
            result, code = Result(**saved["result"]), job.code
            if saved["setting"] != self._setting(job) or saved["code"][: len(code)] != code:
                return None
            unchanged = all(state(kind, name) == was for kind, name, was in result.inputs)
            return result if unchanged and not result.unseen else None
        except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError):
            return None

    def keep(self, job: Job, result: Result) -> None:
        saved = {"setting": self._setting(job), "code": job.code, "result": vars(result)}
        with suppress(OSError):  # gzip's checksum finds a file that was cut short or damaged.
            self._file(job).write_bytes(gzip.compress(json.dumps(saved).encode(), 1))

    def is_ours(self, content: bytes) -> bool:
        """Whether a command wrote exactly this, so that nobody's work is lost with it."""
        with suppress(OSError):
            return digest(content).encode() in (self.folder / "written").read_bytes()
        return False

    def remember(self, content: bytes) -> None:
        if not self.is_ours(content):
            with suppress(OSError), (self.folder / "written").open("a", encoding="utf-8") as file:
                print(digest(content), file=file)

    def _setting(self, job: Job) -> str:
        machine = [platform.machine(), os.cpu_count(), *self.python]
        return digest(
            json.dumps([str(job.notebook.path), asdict(job.options), machine], default=str)
        )

    def _file(self, job: Job) -> Path:
        """One for each size and language, so that a quick look does not cost the full result."""
        size = "quick" if job.options.quick else "full"
        path = job.notebook.path
        return (
            self.folder / f"{path.stem[:40]}-{digest(str(path))[:8]}-{size}-{job.options.lang}.gz"
        )
