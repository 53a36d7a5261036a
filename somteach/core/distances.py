"""How well each unit matches a sample, and who wins.

Each measure takes the sample x, the weights w and their gap x − w. Features are the last axis.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from somteach.core.numbers import Array

# Scores this close, as a share of their size, are equal on paper and differ only as floats.
TIE = 1e-10
NARROW = 128  # features
_ONES = np.ones(NARROW)


def inner(a: Array, b: Array) -> Array:
    """Σ a · b over the features."""
    features = a.shape[-1]
    if features > NARROW:  # vecdot pays a price for each row, which short rows never earn back
        return np.vecdot(a, b)
    return (np.square(a) if a is b else a * b).dot(_ONES[:features])


def squared(x: Array, w: Array, gap: Array) -> Array:
    """Σ (x − w)²"""
    return inner(gap, gap)


def euclidean(x: Array, w: Array, gap: Array) -> Array:
    """√Σ (x − w)²"""
    return np.sqrt(inner(gap, gap))


def manhattan(x: Array, w: Array, gap: Array) -> Array:
    """Σ |x − w|"""
    return np.abs(gap).sum(axis=-1)


def chebyshev(x: Array, w: Array, gap: Array) -> Array:
    """max |x − w|"""
    return np.abs(gap).max(axis=-1)


def dot(x: Array, w: Array, gap: Array) -> Array:
    """Σ x · w, the unit's field. The largest wins."""
    return inner(x, w)


def cosine(x: Array, w: Array, gap: Array) -> Array:
    """1 − x · w / (‖x‖ ‖w‖). A zero vector has no direction, and is at distance 1."""
    lengths = np.sqrt(inner(x, x) * inner(w, w))
    return 1 - inner(x, w) / np.where(lengths > 0, lengths, 1)


@dataclass(frozen=True)
class Distance:
    """A measure, and the float error it can have near 0 on numbers of a given size."""

    measure: Callable[[Array, Array, Array], Array]
    noise: Callable[[float], float] = lambda size: 1e-15 * size
    needs_only_gap: bool = True
    largest_wins: bool = False


DISTANCES = {
    "squared": Distance(squared, lambda size: (1e-15 * size) ** 2),
    "euclidean": Distance(euclidean),
    "manhattan": Distance(manhattan),
    "chebyshev": Distance(chebyshev),
    "cosine": Distance(cosine, lambda size: 1e-15, needs_only_gap=False),
    "dot": Distance(dot, lambda size: 1e-15 * size**2, needs_only_gap=False, largest_wins=True),
}


def tied_with(scores: Any, best: Any, noise: float = 0.0) -> Any:
    """Whether each score is as small as the smallest, `best`, when worked on paper."""
    return scores <= best + abs(best) * TIE + noise


def first_smallest(scores: Array, noise: float = 0.0) -> int:
    """The index of the smallest score. A tie goes to the lowest unit."""
    first = int(scores.argmin())
    best = scores.item(first)
    while first and tied_with(scores.item(earlier := scores[:first].argmin()), best, noise):
        first = int(earlier)
    return first
