"""A batch step's two sums: of the samples that each unit won, and then over each neighborhood."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.distances import NARROW
from somteach.core.lattice import Lattice
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array

if TYPE_CHECKING:
    from somteach.core.problem import Problem

Summing = Callable[[Array], Array]  # from a table with a row for each unit, to its sums
Shares = Callable[[Array], Array]  # from d² to h

MANY = 10_000  # numbers for each unit, from which long rows are best added a unit at a time
# On a rectangle, these have h = (h for the rows between two units) × (h for the columns).
PRODUCTS = {("gaussian", "euclidean"), ("bubble", "rings")}


def sums_by_winner(x: Array, winners: Array, hits: Array, missing: bool) -> Array:
    """A row for each unit: the sum of its samples, and then how many values went into that.

    The count is the hits, unless values are missing: then each feature has a count of its own.
    Spare columns may follow.
    """
    if missing:
        x = np.hstack((np.nan_to_num(x), ~np.isnan(x)))
    if x.shape[1] > NARROW and x.size > MANY * len(hits):
        return _unit_by_unit(x, winners, hits)
    return _value_by_value(x, winners, hits)


def _unit_by_unit(x: Array, winners: Array, hits: Array) -> Array:
    each_units_samples = np.split(np.argsort(winners, kind="stable"), hits.cumsum()[:-1])
    sums = [np.ones(len(won)).dot(x.take(won, axis=0)) for won in each_units_samples]
    return np.column_stack((sums, hits))


def _value_by_value(x: Array, winners: Array, hits: Array) -> Array:
    # A complex number is two floats side by side, so adding those takes half as many additions.
    kind, width = (float, x.shape[1]) if x.shape[1] % 2 else (complex, x.shape[1] // 2)
    table = np.zeros((len(hits), width + 1), kind)
    table[:, -1] = hits
    # add.at is quick only on flat arrays, so each value is sent to its cell's number.
    cells = _cell_numbers(len(hits), width)
    for part in chunks(*x.shape):
        values = x[part].ravel().view(kind)
        np.add.at(table.ravel(), cells.take(winners[part], axis=0).ravel(), values)
    return table.view(float)


@lru_cache(maxsize=1)
def _cell_numbers(units: int, width: int) -> Array:
    return np.arange(units)[:, None] * (width + 1) + np.arange(width)


def neighbor_sums(problem: "Problem", radius: float) -> Summing:
    """A function that sums tables over the problem's neighborhoods at this radius."""
    h = partial(cooperate, problem.neighborhood, radius=radius)
    grid, measure = problem.grid, problem.lattice_distance
    is_flat_rectangle = grid.kind == "rectangle" and len(grid.shape) == 2
    if is_flat_rectangle and (problem.neighborhood, measure) in PRODUCTS:
        return partial(axis_by_axis, grid, h)
    return partial(pair_by_pair, grid, measure, h)


def pair_by_pair(grid: Lattice, measure: str, h: Shares, table: Array) -> Array:
    """Each unit that has something to give gives h of it to every unit."""
    levels, level_of_pair = _distance_levels(grid, measure)
    shares, givers = h(levels), np.flatnonzero(table.any(axis=1))
    sums = np.zeros(table.shape)
    for part in chunks(len(givers), grid.units, max(table.size, 50_000)):
        # "clip" spares a check of the indices.
        given = shares.take(level_of_pair.take(givers[part], axis=0), mode="clip")
        sums += given.T @ table.take(givers[part], axis=0)
    return sums


def axis_by_axis(grid: Lattice, h: Shares, table: Array) -> Array:
    """Sum down the columns, then along the rows: on 30×30, 60 terms for a unit and not 900."""
    rows, columns = grid.shape
    down = h(_line_distances(rows, grid.wrap))
    along = down if rows == columns else h(_line_distances(columns, grid.wrap))
    by_columns = down.dot(table.reshape(rows, -1))
    return (along @ by_columns.reshape(rows, columns, -1)).reshape(table.shape)


@lru_cache(maxsize=3)
def _line_distances(units: int, wrap: bool) -> Array:
    line = np.arange(units)
    return Lattice("line", (units,), wrap).squared_distances(line[:, None], line, "euclidean")


@lru_cache(maxsize=2)
def _distance_levels(grid: Lattice, measure: str) -> tuple[Array, Array]:
    """The few values that d² takes, and which of them each pair of units has: units × units."""
    units = np.arange(grid.units)
    level_of_pair = np.empty((grid.units, grid.units), dtype=np.intp)
    # Every offset that there is occurs from the first or the last unit of the first two rows.
    ends = units[np.isin(grid.cells[:, -1], (0, grid.shape[-1] - 1))][:4]
    levels = np.unique(grid.squared_distances(ends[:, None], units, measure))
    for part in chunks(grid.units, grid.units):
        d2 = grid.squared_distances(units[part, None], units, measure)
        level_of_pair[part] = np.searchsorted(levels, d2)
    return levels, level_of_pair
