"""What the catalog's entries share: the decorator, the search for a winner, and common mistakes."""

from collections.abc import Callable
from contextvars import ContextVar, copy_context
from typing import Any

import numpy as np

from somteach.classroom.notebooks.functions import FunctionTask, Mistakes, Predict
from somteach.core.numbers import Array


def task(
    *shared: Mistakes,
    gives_indices: bool = False,
    fair: Predict = lambda a: True,
    kind: type[FunctionTask] = FunctionTask,
    **own: Predict,
) -> Callable[[Callable[..., Any]], FunctionTask]:
    """Make a task of a reference function. Any other keyword is a mistake in advice.toml."""
    mistakes = {name: predict for table in (*shared, own) for name, predict in table.items()}
    return lambda reference: kind(reference, mistakes, gives_indices, fair)


def squared(x: Array, weights: Array) -> Array:
    """From one sample to each unit, or from several: samples × units."""
    return ((x[..., None, :] - weights) ** 2).sum(axis=-1)


def euclidean(x: Array, weights: Array) -> Array:
    return np.sqrt(squared(x, weights))


def manhattan(x: Array, weights: Array) -> Array:
    return np.abs(x[..., None, :] - weights).sum(axis=-1)


# A mistake swaps one of these parts, and so reaches every use of it inside a reference.
_DISTANCE = ContextVar[Callable[..., Array]]("distance", default=squared)
_GAP = ContextVar[Callable[..., Array]]("gap", default=np.subtract)


def nearest(x: Array, weights: Array) -> Any:
    """Rounding makes a tie on paper a tie here, and the lowest unit takes it."""
    return _DISTANCE.get()(x, weights).round(10).argmin(axis=-1)


def no_ties(samples: Array, weights: Array) -> bool:
    """Whether each sample's nearest and second-nearest units are beyond doubt."""
    return bool((np.diff(np.sort(squared(samples, weights))[:, :3]) > 1e-9).all())


def only(winner: int, weights: Array) -> Array:
    """h when the winner alone learns."""
    return (np.arange(len(weights)) == winner) * 1.0


def moved(x: Array, weights: Array, shares: Array) -> Array:
    """The weights after each unit has closed its share of the gap to x."""
    return weights + shares[:, None] * _GAP.get()(x, weights)


def bell(squared_distances: Array, sigma: float) -> Array:
    return np.exp(-squared_distances / (2 * sigma**2))


def _with(part: ContextVar[Any], stand_in: Callable[..., Array]) -> Predict:
    def predict(a: Any) -> Array:
        context = copy_context()
        context.run(part.set, stand_in)
        return context.run(a.but)

    return predict


# For a reference that finds its winners with `nearest`.
WRONG_DISTANCES: Mistakes = {
    "farthest_wins": _with(_DISTANCE, lambda x, w: -squared(x, w)),
    "absolute_differences": _with(_DISTANCE, manhattan),
    "largest_difference": _with(_DISTANCE, lambda x, w: abs(x[..., None, :] - w).max(axis=-1)),
    "dot_product": _with(_DISTANCE, lambda x, w: -x @ w.T),
}
WRONG_WINNERS: Mistakes = WRONG_DISTANCES | {
    "tie_to_highest": _with(_DISTANCE, lambda x, w: squared(x, w) - 1e-9 * np.arange(len(w)))
}
# For a reference that gives w + η h (x − w) by `moved`.
WRONG_UPDATES: Mistakes = {
    "sign_reversed": lambda a: a.but(rate=-a.rate),
    "rate_omitted": lambda a: a.but(rate=1),
    "rate_swapped": lambda a: a.but(rate=1 - a.rate),
    "change_only": lambda a: a.right - a.weights,
    "unchanged": lambda a: a.weights,
    "weight_not_subtracted": _with(_GAP, lambda x, w: x),
}
# For a mean over the samples.
NOT_AVERAGED: Mistakes = {"not_averaged": lambda a: a.right * len(a.samples)}
# For exp(−r² / 2σ²). Each is a power of the right value.
WRONG_WIDTHS: Mistakes = {
    "two_omitted": lambda a: a.right**2,
    "sigma_not_squared": lambda a: a.right**a.sigma,
    "brackets_omitted": lambda a: a.right**a.sigma**4,
    "sign_lost": lambda a: 1 / a.right,
}
