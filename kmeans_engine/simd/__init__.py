"""Vector instructions for kernels, which Numba does not offer. LLVM fits them to the processor."""

from .dots import dots, multiply_all
from .lanes import LANES, Lanes, full, least, load, maximum, minimum, root, store, where
from .scalar import aligned_zeros, count_bits, fused, lowest_bit, prefetch, prefetch_row

__all__ = [
    "LANES",
    "Lanes",
    "aligned_zeros",
    "count_bits",
    "dots",
    "full",
    "fused",
    "least",
    "load",
    "lowest_bit",
    "maximum",
    "minimum",
    "multiply_all",
    "prefetch",
    "prefetch_row",
    "root",
    "store",
    "where",
]
