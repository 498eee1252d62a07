"""How kernels are compiled: once, to a cache on disk, and free of Python's global lock."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import extending, njit

from .cache import KernelCache

# Numba tests a signed index for being negative at every use, so inner loops count in this type.
index: Any = np.uint64
# A function that emits LLVM code. Kernels call it without its first parameter.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def kernel(function: Callable[..., Any], fastmath: bool | set[str] = False) -> Callable[..., Any]:
    """A function that Python calls."""
    options: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    compiled: Any = njit(function, fastmath=fastmath, **options)
    compiled._cache = KernelCache(function)
    return compiled


def helper(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """A function that kernels call. It cannot allocate, and so need not count references."""
    internal: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return njit(function, error_model="numpy", **{"fastmath": False, **internal, **options})


def inlined(function: Callable[..., Any], fastmath: bool | set[str] = False) -> Callable[..., Any]:
    """A helper that is called often enough to be copied into its caller."""
    return helper(function, forceinline=True, fastmath=fastmath)


def reordering(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper whose sums may be taken in any order, which lets them use vector instructions."""
    return inlined(function, fastmath={"reassoc", "contract"})
