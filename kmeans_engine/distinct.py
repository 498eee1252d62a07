"""Which rows are copies of others."""

import numpy as np

BLOCK = 1024  # the most rows that are copied at a time


def distinct_rows(
    rows: np.ndarray, enough: int | None = None, order: np.ndarray | None = None
) -> tuple[list[int], list[int]]:
    """Where each different row first appears, and which of those each row is.

    Only the rows in `order` are read, in that order, and only until `enough` different
    ones have been met.
    """
    seen: dict[bytes, int] = {}
    firsts: list[int] = []
    which: list[int] = []
    while len(which) < len(rows if order is None else order):
        block = slice(len(which), len(which) + min(len(which) + (enough or BLOCK), BLOCK))
        values = np.add(rows[block if order is None else order[block]], 0, order="C")  # -0.0 is 0.0
        for key in values.view(f"V{values[0].nbytes}").ravel().tolist():
            which.append(seen.setdefault(key, len(seen)))
            if len(seen) > len(firsts):
                firsts.append(len(which) - 1)
                if len(firsts) == enough:
                    return firsts, which
    return firsts, which


def count_distinct(rows: np.ndarray, enough: int | None = None) -> int:
    """How many different rows there are, counting no further than `enough`."""
    return len(distinct_rows(rows, enough)[0])
