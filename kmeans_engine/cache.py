"""Compiled kernels, kept on disk between processes.

Numba's own cache misses a change to a callee in another file, raises if a file is damaged or the
disk is full, and can swap two versions of a kernel that two processes save at once. Here each
version has a file of its own, named after all that it depends on. One that cannot be read is
compiled again.
"""

import inspect
import pickle
import sys
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.misc.appdirs import user_cache_dir

FOLDER = Path(vars(numba.config)["CACHE_DIR"] or user_cache_dir("kmeans-lab", appauthor=False))
TOOLS = sys.implementation.cache_tag, numba.__version__, llvmlite.__version__


@cache
def _digest(source: Path) -> str:
    """Of a Python file, or of all those in a folder."""
    files = sorted(source.rglob("*.py")) if source.is_dir() else [source]
    return sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


class KernelCache(NullCache):
    """For a kernel that calls only the engine and its own module."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = f"{function.__module__}.{function.__name__}"
        self.sources = _digest(Path(__file__).parent), _digest(Path(inspect.getfile(function)))

    def _file(self, signature: Any, codegen: Any) -> Path:
        key = repr((self.sources, TOOLS, codegen.magic_tuple(), str(signature)))
        return FOLDER / f"{self.name}-{sha256(key.encode()).hexdigest()[:20]}.kernel"

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            file = self._file(signature, context.codegen())
            saved = zlib.decompress(file.read_bytes())  # for the sake of its checksum
        except (OSError, zlib.error):
            return None
        rtsys.initialize(context)  # Numba would load its whole compiler here, which takes longer
        return CompileResult._rebuild(context, *pickle.loads(saved))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        saved = zlib.compress(serialize.dumps(compiled._reduce()), level=1)
        with suppress(OSError):
            FOLDER.mkdir(parents=True, exist_ok=True)
            self._file(signature, compiled.codegen).write_bytes(saved)
