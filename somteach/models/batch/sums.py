"""A batch step's two sums: of the samples that each unit won, and then over each neighborhood."""

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData

LONG_ROW = 128  # features
MANY = 10_000  # numbers for each unit, from which long rows are best added a unit at a time
# On a rectangle, these have h = (h for the rows between two units) × (h for the columns).
PRODUCTS = {("gaussian", "euclidean"), ("bubble", "rings")}


def sums_by_winner(x: Array, winner: Array, hits: Array, missing: bool) -> tuple[Array, Array]:
    """For each unit: the sum of its samples, and how many values went into that.

    The count is one column of hits, unless values are missing: then each feature has its own.
    """
    if missing:
        return _added(np.nan_to_num(x), winner, hits), _added(1.0 * ~np.isnan(x), winner, hits)
    return _added(x, winner, hits), 1.0 * hits[:, None]


def _added(x: Array, winner: Array, hits: Array) -> Array:
    units, features = len(hits), x.shape[1]
    if features > LONG_ROW and x.size > MANY * units:
        each_units_samples = np.split(np.argsort(winner, kind="stable"), hits.cumsum()[:-1])
        return np.array([np.ones(len(won)) @ x[won] for won in each_units_samples])
    # add.at is quick only on flat arrays, so each value is sent to its cell's number.
    sums, cells = np.zeros(units * features), np.arange(units * features).reshape(units, features)
    for part in chunks(*x.shape):
        np.add.at(sums, cells.take(winner[part], axis=0).ravel(), x[part].ravel())
    return sums.reshape(units, features)


class Neighborhoods:
    """The matrix of h between every two units. It can only multiply, and is never held whole."""

    def __init__(self, problem: ProblemData, radius: float) -> None:
        self.problem, self.radius, self.by_axis = problem, radius, []
        is_flat_rectangle = problem.lattice == "rectangle" and len(problem.shape) == 2
        if is_flat_rectangle and (problem.neighborhood, problem.lattice_distance) in PRODUCTS:
            self.by_axis = [self._h(r2) for r2 in problem.grid.squared_offsets]

    def _h(self, r2: Array) -> Array:
        return cooperate(self.problem.neighborhood, r2, self.radius)

    def __matmul__(self, table: Array) -> Array:
        """Σ h · table, for a table with a row for each unit."""
        if self.by_axis:  # down the columns, then along the rows: on 30×30, 60 terms and not 900
            down, along = self.by_axis
            by_columns = down.dot(table.reshape(len(down), -1))
            return (along @ by_columns.reshape(len(down), len(along), -1)).reshape(table.shape)
        r2 = self.problem.grid.all_squared_distances(self.problem.lattice_distance)
        sums, givers = np.zeros(table.shape), np.flatnonzero(table.any(axis=1))
        for part in chunks(len(givers), len(table), max(table.size, 50_000)):
            sums += self._h(r2[givers[part]]).T @ table[givers[part]]
        return sums
