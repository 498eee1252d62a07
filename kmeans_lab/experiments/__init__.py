"""The experiments. They return numbers under stable ids, and hold no words for a reader."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any


def __getattr__(name: str) -> Any:
    modules = [found.name for found in iter_modules(__path__)]
    if name in modules:
        return import_module(f"{__name__}.{name}")
    for found in [] if name.startswith("_") else modules:
        try:
            module = import_module(f"{__name__}.{found}")
        except ImportError:
            continue
        if name in getattr(module, "__all__", ()):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
