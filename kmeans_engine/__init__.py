"""The arithmetic behind `kmeans_core`: fast, and with the answers of plain float64.

    The data    checks      what callers may pass
                points      the prepared rows that all runs share
                distance    exact distances, and the one routine that settles near-ties
                quantize    sketches: rows and centres rounded to integers, with their errors
                distinct    which rows are copies
    One run     partition   what Lloyd's loop drives, and the rule for empty clusters
                euclidean   the fast partition: start reading here
                elkan       nearest centres for many features: a bound for each centre
                hamerly     nearest centres for few features: one bound a point
                sums        the means, kept up to date as points move
    Beyond it   nearest     one pass alone, for `predict`
                hartigan    single-point moves
                neighbours  each point's few nearest centres
    The machine threads, jit, cache and simd: cores, compiling, and vector instructions

docs/exactness.md says why none of the shortcuts can change an answer.
"""

from .checks import (
    check_amount,
    check_centers,
    check_choice,
    check_columns,
    check_count,
    check_labels,
    check_matrix,
    check_range,
    check_starts,
    column_names,
    generator,
)
from .distinct import count_distinct, distinct_rows
from .euclidean import Euclidean, side_by_side
from .hartigan import move_points
from .jit import kernel
from .nearest import nearest
from .neighbours import neighbours
from .partition import Partition
from .points import Points, compact, prepare
from .threads import each, n_threads, split

__all__ = [
    "Euclidean",
    "Partition",
    "Points",
    "check_amount",
    "check_centers",
    "check_choice",
    "check_columns",
    "check_count",
    "check_labels",
    "check_matrix",
    "check_range",
    "check_starts",
    "column_names",
    "compact",
    "count_distinct",
    "distinct_rows",
    "each",
    "generator",
    "kernel",
    "move_points",
    "n_threads",
    "nearest",
    "neighbours",
    "prepare",
    "side_by_side",
    "split",
]
