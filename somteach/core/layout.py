"""How weights lie in memory. It changes no formula, but NumPy is quick only along long runs."""

from typing import Any

import numpy as np

from somteach.core.numbers import Array


def for_speed(rows: Array) -> Array:
    """A copy. Many short rows are stored a feature at a time, and any others row by row."""
    features = rows.shape[-1]
    return by_feature(rows) if rows.size / features > 8 * features else rows.copy()


def by_feature(rows: Array) -> Array:
    """A copy in which each feature's values lie together."""
    return np.rollaxis(np.rollaxis(rows, -1).copy(), 0, rows.ndim)


def is_stored_by_rows(rows: Any) -> bool:
    return isinstance(rows, np.ndarray) and rows.flags.c_contiguous
