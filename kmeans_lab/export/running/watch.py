"""Runs inside a kernel, and notes every file, folder and variable that the notebook reads.

Python reports its own reading through audit events. Another program, a connection or an unknown
compiled library can read behind its back, so a notebook that uses one is never reused.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, wraps
from importlib.util import source_from_cache
from pathlib import Path
from types import FrameType
from typing import Any

from kmeans_lab.export.running.inputs import state

# These open their files through Python, and what they do as they are imported is their own affair.
KNOWN = {
    *("numpy", "scipy", "pandas", "matplotlib", "seaborn", "sklearn", "PIL", "h5py", "openpyxl"),
    *("numba", "llvmlite", "jinja2", "ipywidgets", "IPython", "ipykernel", "nbformat"),
    *("kmeans_core", "kmeans_engine", "kmeans_lab"),
}
# What these read cannot change an output: caches, and facts about the machine.
IGNORED = (
    *("numba.", "kmeans_engine.cache.", "matplotlib.font_manager.", "importlib.metadata."),
    *("platform.", "threadpoolctl.", "joblib.externals.loky.backend.context.", "tempfile."),
    "matplotlib._get_config_or_cache_dir",
    "kmeans_lab.lab.findings.",  # The report gathers the findings again, from its own notebooks.
)
UNSEEN = {
    **dict.fromkeys(
        ("subprocess.Popen", "os.system", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn"),
        "another program",
    ),
    "socket.connect": "a connection",
    "sqlite3.connect": "a database",
    "ctypes.dlopen": "a compiled library",
}


class Watch:
    def __init__(self) -> None:
        self.folder = Path.cwd()
        self.read: dict[tuple[str, str], str] = {}
        self.written: set[str] = set()
        self.variables: set[str] = set()
        self.unseen = ""
        self.thread = threading.local()
        self.handlers: dict[str, Callable[..., None]] = {
            "open": self.opened,
            "import": self.imported,
            "os.listdir": self.listed,
            "os.scandir": self.listed,
            "os.remove": self.changed,
            "os.mkdir": self.made_folder,
            "os.rename": lambda _, path, *rest: self.changed(path),
            **{event: partial(self.escaped, how) for event, how in UNSEEN.items()},
        }

    def start(self) -> None:
        for module in list(sys.modules.values()):
            if file := getattr(module, "__dict__", {}).get("__file__"):
                self.note("file", file)
        sys.addaudithook(self.hear)
        # These raise no event of their own.
        self.wrap(os, "stat", self.looked_at)
        for name in ("exists", "isfile", "isdir"):
            self.wrap(os.path, name, self.looked_at)
        self.wrap(type(os.environ), "__getitem__", self.looked_up)
        with suppress(ImportError):
            import h5py

            self.wrap(h5py.File, "__init__", self.opened_hdf5)

    def report(self) -> dict[str, Any]:
        self.handlers.clear()
        if any(".popen_" in name for name in list(sys.modules)):  # multiprocessing, or joblib
            self.unseen = "another program"
        # A file that it wrote counts too: if that is gone, only a new run brings it back.
        states = {("file", path): state("file", path) for path in self.written} | self.read
        return {
            "inputs": [[*key, value] for key, value in states.items()],
            "variables": sorted(self.variables),
            "unseen": self.unseen,
            "wrote": bool(self.written),
        }

    def hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in self.handlers:
            self.call(self.handlers[event], *arguments)

    def wrap(self, owner: Any, name: str, handler: Callable[..., None]) -> None:
        original = getattr(owner, name)

        @wraps(original)
        def watched(*arguments: Any, **keywords: Any) -> Any:
            self.call(handler, *arguments, **keywords)
            return original(*arguments, **keywords)

        setattr(owner, name, watched)

    def call(self, handler: Callable[..., None], /, *arguments: Any, **keywords: Any) -> None:
        if getattr(self.thread, "busy", False):  # Our own looking raises events too.
            return
        self.thread.busy = True
        try:
            with suppress(TypeError, ValueError, OSError):  # such as a file object, not a path
                handler(*arguments, **keywords)
        finally:
            self.thread.busy = False

    def note(self, kind: str, path: Any) -> None:
        """The state at the first reading, so that a change during the run is not missed."""
        name = _absolute(path)
        is_new = (kind, name) not in self.read and (kind != "file" or name not in self.written)
        if is_new and not name.startswith(("/proc/", "/sys/")):
            self.read[kind, name] = state(kind, name)

    def opened(self, path: Any, mode: Any, flags: int) -> None:
        if os.fsdecode(path).endswith(".pyc"):  # Every import tries this first.
            return self.note("file", source_from_cache(path))
        if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            self.looked_at(path)
        if flags & (os.O_WRONLY | os.O_RDWR):
            self.changed(path)

    def opened_hdf5(self, file: Any, name: Any, mode: str = "r", *_: Any, **options: Any) -> None:
        if mode in ("r", "r+", "a"):
            self.looked_at(name)
        if mode != "r":
            self.changed(name)

    def imported(self, name: str, library: str | None, *_: Any) -> None:
        package = name.partition(".")[0]
        if library:
            self.note("file", library)
            if package not in KNOWN and package not in sys.stdlib_module_names:
                self.escaped(package)
        elif name == package:  # A new module beside the notebook would take its place.
            self.note("file", self.folder / f"{name}.py")
            self.note("file", self.folder / name / "__init__.py")

    def looked_at(self, path: Any, **_: Any) -> None:
        if not _is_ignored():
            self.note("file", path)

    def listed(self, folder: Any) -> None:
        if not _is_ignored():
            self.note("listing", folder or os.curdir)

    def changed(self, path: Any, *_: Any) -> None:
        if not _is_ignored():
            self.written.add(_absolute(path))

    def made_folder(self, path: Any, *_: Any) -> None:
        if not Path(path).is_dir():
            self.changed(path)

    def looked_up(self, environment: Any, name: str | bytes) -> None:
        name = os.fsdecode(name)  # One that is known costs nothing, since a clock may be running.
        if not (name in self.variables or _is_ignored() or _is_importing_known_package()):
            self.variables.add(name)

    def escaped(self, how: str, *_: Any) -> None:
        if not (_is_ignored() or _is_importing_known_package()):
            self.unseen = self.unseen or how


def _absolute(path: Any) -> str:
    return str(Path(os.fsdecode(path)).absolute())


def _callers() -> Iterator[tuple[str, str]]:
    """The module and function of each call on the stack, from the innermost that is not ours."""
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_globals is not globals():
            yield str(frame.f_globals.get("__name__")), frame.f_code.co_name
        frame = frame.f_back


def _is_ignored() -> bool:
    searches_for_module = next(_callers())[0].endswith("bootstrap_external")
    return searches_for_module or any(".".join(call).startswith(IGNORED) for call in _callers())


def _is_importing_known_package() -> bool:
    return any(name == "<module>" and module.split(".")[0] in KNOWN for module, name in _callers())


WATCH = Watch()
