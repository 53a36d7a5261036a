"""How well each unit matches a sample, and who wins.

Each measure takes the sample x, the weights w and their gap x − w. Features are the last axis.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from somteach.core.layout import is_stored_by_rows
from somteach.core.numbers import Array

NO_WINNER = -1
# Scores this close, as a share of their size, are equal on paper and differ only as floats.
TIE = 1e-10


def squared(x: Array, w: Array, gap: Array) -> Array:
    """Σ (x − w)²"""
    if is_stored_by_rows(gap):
        return np.vecdot(gap, gap)  # the same sum, and quicker
    return (gap**2).sum(axis=-1)


def euclidean(x: Array, w: Array, gap: Array) -> Array:
    """√Σ (x − w)²"""
    return np.sqrt(squared(x, w, gap))


def manhattan(x: Array, w: Array, gap: Array) -> Array:
    """Σ |x − w|"""
    return np.abs(gap).sum(axis=-1)


def chebyshev(x: Array, w: Array, gap: Array) -> Array:
    """max |x − w|"""
    return np.abs(gap).max(axis=-1)


def dot(x: Array, w: Array, gap: Array) -> Array:
    """Σ x · w, the unit's field. The largest wins."""
    return (x * w).sum(axis=-1)


def cosine(x: Array, w: Array, gap: Array) -> Array:
    """1 − x · w / (‖x‖ ‖w‖). A zero vector has no direction, and is at distance 1."""
    return 1 - dot(x, w, gap) / np.maximum(length(x) * length(w), 1e-300)


def length(vectors: Array) -> Array:
    """‖v‖"""
    return np.sqrt((vectors**2).sum(axis=-1))


class Distance(NamedTuple):
    """A measure, and the float error that it can have near 0 on numbers of a given size."""

    name: str
    measure: Callable[[Array, Array, Array], Array]
    noise: Callable[[float], float] = lambda size: 1e-15 * size
    needs_only_gap: bool = True
    largest_wins: bool = False


DISTANCES = {
    distance.name: distance
    for distance in (
        Distance("squared", squared, lambda size: (1e-15 * size) ** 2),
        Distance("euclidean", euclidean),
        Distance("manhattan", manhattan),
        Distance("chebyshev", chebyshev),
        Distance("cosine", cosine, lambda size: 1e-15, needs_only_gap=False),
        Distance("dot", dot, lambda size: 1e-15 * size**2, needs_only_gap=False, largest_wins=True),
    )
}


def tied_with(scores: Any, best: Any, noise: float = 0.0) -> Any:
    """Whether each score is as small as the smallest, `best`, when worked on paper."""
    return scores <= best + abs(best) * TIE + noise


def smallest(scores: Array) -> Array:
    """Each row's smallest score, as a column. On short rows, this is far quicker than min."""
    row_starts = np.arange(0, scores.size, scores.shape[-1])
    return np.minimum.reduceat(scores.ravel(), row_starts).reshape(*scores.shape[:-1], 1)


def first_smallest(scores: Array, noise: float = 0.0) -> Any:
    """The index of the smallest score, or of each row's. A tie goes to the lowest unit."""
    if scores.ndim > 1:
        return tied_with(scores, smallest(scores), noise).argmax(axis=-1)
    # For one row, a look at the units before the best takes a fifth of the time.
    first = int(scores.argmin())
    best = scores.item(first)
    while first and tied_with(scores.item(earlier := scores[:first].argmin()), best, noise):
        first = int(earlier)
    return first
