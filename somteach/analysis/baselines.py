"""Plain methods that learn nothing: rivals to score a network against, and an RBF layer."""

from typing import Any

import numpy as np

from somteach.analysis.labels import label_array
from somteach.analysis.placement import place
from somteach.core import distances, limits
from somteach.core.errors import InputError, counted
from somteach.core.matrices import as_matrix, as_rows
from somteach.core.neighborhoods import gaussian
from somteach.core.numbers import Array
from somteach.core.settings import number, typed_labels
from somteach.runs.problem import Problem

__all__ = ["greedy_tour", "nearest_neighbor"]


def nearest_neighbor(samples: Any, labels: Any, x: Any) -> Any:
    """The class of the known sample nearest to x, with no scaling. A tie goes to the first.

    Parameters
    ----------
    samples : array-like
        The known samples, one to a row.
    labels : list
        The class of each.
    x : array-like
        One sample or several to classify.

    Returns
    -------
    ndarray or label
        A class for each sample in x, of the labels' own type, or "" for one with no values.

    Examples
    --------
    >>> import somteach as st
    >>> st.baselines.nearest_neighbor([[0, 0], [5, 5]], [1, 2], [4, 3])
    2
    """
    known = as_rows("samples", samples)
    limits.refuse_over(len(known), limits.UNITS, "known samples")
    classes = label_array(typed_labels("labels", labels, len(known)))
    unit_on_each = Problem(samples=known, weights=known, rate=0, steps=1).run()
    return place(unit_on_each, x).of_winners(classes, blank="")


def greedy_tour(cities: Any) -> Array:
    """A tour from the first city, always going on to the nearest one not yet visited.

    Parameters
    ----------
    cities : array-like
        Each city's coordinates, one to a row.

    Returns
    -------
    ndarray
        The cities' indices, in the order visited.

    Examples
    --------
    >>> import somteach as st
    >>> st.baselines.greedy_tour([[0, 0], [9, 0], [2, 0]]).tolist()
    [0, 2, 1]
    """
    points = as_rows("cities", cities)
    limits.refuse_over(len(points), limits.UNITS, "cities")
    tour, left = [0], np.arange(1, len(points))
    while len(left):
        away = np.sum((points[left] - points[tour[-1]]) ** 2, axis=1)
        nearest = distances.tied_with(away, away.min()).argmax()
        tour.append(left[nearest])
        left = np.delete(left, nearest)
    return np.array(tour)


def rbf_layer(samples: Any, centers: Any, width: float) -> Array:
    """exp(−‖x − w‖² / 2 width²) for each sample x and center w, with no scaling.

    Parameters
    ----------
    samples : array-like
        One sample or several.
    centers : array-like
        One to a row, such as `trace.weights`.
    width : float
        The Gaussian's σ. About the distance between neighboring centers works well.

    Returns
    -------
    ndarray
        A row for each sample, and a column for each center.

    Examples
    --------
    >>> import somteach as st
    >>> st.rbf_layer([0, 0], centers=[[0, 0], [1, 0]], width=1).round(2).tolist()
    [[1.0, 0.61]]
    """
    samples = np.atleast_2d(as_matrix("samples", samples, flat_is_row=True))
    centers = np.atleast_2d(as_matrix("centers", centers, flat_is_row=True))
    if samples.shape[1] != centers.shape[1]:
        found = counted(samples.shape[1], "feature")
        raise InputError(f"The samples have {found}, but the centers have {centers.shape[1]}.")
    if (width := number("width", width)) ** 2 == 0:
        raise InputError("width is 0. Try about the distance between neighboring centers.")
    limits.refuse_over(len(samples) * len(centers), limits.MATRIX_NUMBERS, "activations")
    squared = np.column_stack([np.sum((samples - w) ** 2, axis=1) for w in centers])
    return gaussian(squared, width)
