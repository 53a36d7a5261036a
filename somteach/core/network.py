"""The parts that the rules are built from, set up as one problem asks.

Units lie along the last axis of a score, and along the last but one of the weights. Any axes
before those are a stack of maps, which go through the same lines side by side.
"""

import copy
import math
from functools import lru_cache
from typing import Any

import numpy as np

from somteach.core.distances import DISTANCES, first_smallest, length, tied_with
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array, round_by_hand
from somteach.core.problem_data import ProblemData

SCALES = ("none", "standard", "range")
SCALED_BY = {"standard": "standard deviation", "range": "range"}  # in words


def feature_scales(samples: Array, scale: str) -> Array | None:
    """What distances divide each feature by, or None. A constant feature is divided by 1."""
    if scale == "none":
        return None
    ranges = np.nanmax(samples, axis=0) - np.nanmin(samples, axis=0)
    return np.where(ranges > 0, ranges if scale == "range" else np.nanstd(samples, axis=0), 1.0)


class Network:
    """Compete, cooperate and finish a step, by a problem's distance, lattice and neighborhood."""

    # In a stack whose runs share a few radii: a run that has each, and which one each run has.
    shared_radii: tuple[Array, Array] | None = None

    def __init__(self, problem: ProblemData, missing: bool = False) -> None:
        self.problem = problem
        self.scales = feature_scales(problem.samples, problem.scale)
        self.distance = DISTANCES[problem.distance]
        values = self.scaled(problem.samples)
        highest = values.max()
        self.missing = missing or bool(np.isnan(highest))
        size = np.nanmax(abs(values)) if self.missing else max(highest, -values.min())
        # By the order of magnitude, so that problems which are alike can share one Network.
        self.noise = self.distance.noise(10.0 ** math.ceil(math.log10(size)) if size else 0.0)
        self.units = units = np.arange(problem.units)
        grid, measure = problem.grid, problem.lattice_distance
        self._r2_from = lru_cache(maxsize=4_000_000 // problem.units)(
            lambda unit: grid.squared_distances(unit, units, measure)
        )

    def changed(self, **parts: Any) -> "Network":
        """A copy with other parts, such as another `distance`."""
        other = copy.copy(self)
        vars(other).update(parts)
        return other

    def scaled(self, values: Array) -> Array:
        """Samples, weights or gaps in the units that distances are measured in."""
        return values if self.scales is None else values / self.scales

    def distances(self, x: Array, w: Array, gap: Any = None) -> Array:
        """Each unit's distance from x. A missing value is left out. `gap` is x − w, if at hand."""
        gap = x - w if gap is None else gap
        if self.missing:
            x, w, gap = (np.where(np.isnan(x), 0.0, part) for part in (x, w, gap))
        if self.scales is None:
            return self.distance.measure(x, w, gap)
        if self.distance.needs_only_gap:
            return self.distance.measure(x, w, gap / self.scales)
        return self.distance.measure(x / self.scales, w / self.scales, gap)

    def costs(self, distances: Array) -> Array:
        """The scores turned so that the smallest is the best."""
        return -distances if self.distance.largest_wins else distances

    def winner(self, distances: Array) -> Any:
        """The best-matching unit. A tie goes to the lowest."""
        return first_smallest(self.costs(distances), self.noise)

    def tied(self, distances: Array) -> Array:
        """Which units share the best score."""
        costs = self.costs(distances)
        return tied_with(costs, costs.min(axis=-1, keepdims=True), self.noise)

    def runner_up(self, distances: Array, winner: Any) -> Any:
        """The best unit after the winner."""
        is_winner = np.arange(distances.shape[-1]) == np.asarray(winner)[..., None]
        return first_smallest(np.where(is_winner, np.inf, self.costs(distances)), self.noise)

    def ranks(self, distances: Array) -> Array:
        """Each unit's place from the best, which has 0. Units that tie go in order."""
        costs = self.costs(distances)
        ascending = np.sort(costs)
        is_worse = ~tied_with(ascending, np.roll(ascending, 1, axis=-1), self.noise)
        levels = np.empty(costs.shape, dtype=int)  # equal for units that tie
        np.put_along_axis(levels, costs.argsort(), is_worse.cumsum(axis=-1), axis=-1)
        return levels.argsort(kind="stable").argsort()

    def only(self, unit: Any) -> Array:
        """True for this unit, and False for the others."""
        return self.units == np.asarray(unit)[..., None]

    def squared_lattice_distances(self, winner: Any) -> Array:
        """r², from the winner to every unit."""
        if isinstance(winner, np.ndarray):
            table = self.problem.grid.all_squared_distances(self.problem.lattice_distance)
            return table.take(winner, axis=0)
        return self._r2_from(winner)

    def neighborhood(self, winner: Any, radius: Any) -> Array:
        """h for every unit: 1 at the winner, and less farther away on the lattice."""
        if self.shared_radii is not None:
            return self._looked_up(winner, radius, *self.shared_radii)
        return cooperate(self.problem.neighborhood, self.squared_lattice_distances(winner), radius)

    def _looked_up(self, winners: Array, radius: Any, runs: Array, rows: Array) -> Array:
        """The same h, from a table with a row for each radius and a column for each r²."""
        r2, columns = self.problem.grid.distinct_squared_distances(self.problem.lattice_distance)
        cells = columns.take(winners, axis=0)
        if isinstance(radius, np.ndarray):
            radius = radius.take(runs, axis=0)
            cells += len(r2) * rows[:, None]
        return cooperate(self.problem.neighborhood, r2, radius).take(cells)

    def kept_where_missing(self, w: Array, new_w: Array) -> Array:
        """A missing value makes NaN of the weights that it would move. They stay as they were."""
        return np.where(np.isnan(new_w), w, new_w) if self.missing else new_w

    def carried(self, new_w: Array, moved: Array) -> Array:
        """The weights that the next step starts from: rounded, if the problem asks for that."""
        if self.problem.carry == "exact" or self.problem.decimals is None:
            return new_w
        rounded = round_by_hand(new_w, self.problem.decimals)
        return np.where(moved if new_w.shape == moved.shape else moved[..., None], rounded, new_w)


def moved_units(w: Array, new_w: Array, h: Array | None = None) -> Array:
    """Which units learned: those with a share h of the move, or else those that changed."""
    if h is not None:
        return h != 0
    return new_w != w if w.ndim == 1 else (new_w != w).any(axis=-1)


def unit_length(w: Array, moved: Array) -> Array:
    """The weights, with each unit that moved divided by its length. A zero vector stays."""
    return np.where(moved[..., None], w / np.maximum(length(w), 1e-300)[..., None], w)
