"""The parts that the rules are built from, set up as one problem asks."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from somteach.core.distances import DISTANCES, first_smallest, tied_with
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array, round_by_hand
from somteach.core.screen import Screen

if TYPE_CHECKING:
    from somteach.core.problem import Problem

SCALES = ("none", "standard", "range")


def feature_scales(samples: Array, scale: str) -> Array | None:
    """What distances divide each feature by, or None. A constant feature is divided by 1."""
    if scale == "none":
        return None
    ranges = np.nanmax(samples, axis=0) - np.nanmin(samples, axis=0)
    return np.where(ranges > 0, ranges if scale == "range" else np.nanstd(samples, axis=0), 1.0)


class Network:
    """Compete, cooperate and tidy up, by a problem's distance, lattice and neighborhood."""

    def __init__(self, problem: "Problem", missing: bool = False) -> None:
        self.problem = problem
        self.scales = feature_scales(problem.samples, problem.scale)
        self.distance = DISTANCES[problem.distance]
        values = self.scaled(problem.samples)
        highest = values.max()
        self.missing = missing or bool(np.isnan(highest))
        size = np.nanmax(abs(values)) if self.missing else max(highest, -values.min())
        self.noise = self.distance.noise(float(size))
        self.units = np.arange(problem.units)
        self._squared_distances = lru_cache(maxsize=4_000_000 // problem.units)(
            lambda unit: problem.grid.squared_distances(unit, self.units, problem.lattice_distance)
        )

    def scaled(self, values: Array) -> Array:
        """Samples, weights or gaps in the units that distances are measured in."""
        return values if self.scales is None else values / self.scales

    def compare(self, x: Array, weights: Array) -> tuple[Array, Array]:
        """Each unit's gap x − w and its distance. A missing value counts in neither."""
        gap = x - weights
        if self.missing:
            unknown = np.isnan(x)
            np.copyto(gap, 0.0, where=unknown)
            x, weights = np.where(unknown, 0.0, x), np.where(unknown, 0.0, weights)
        if self.scales is None:
            return gap, self.distance.measure(x, weights, gap)
        if self.distance.needs_only_gap:
            return gap, self.distance.measure(x, weights, gap / self.scales)
        return gap, self.distance.measure(x / self.scales, weights / self.scales, gap)

    def costs(self, distances: Array) -> Array:
        """The scores turned so that the smallest is the best."""
        return -distances if self.distance.largest_wins else distances

    def winner(self, distances: Array) -> int:
        """The best-matching unit. A tie goes to the lowest."""
        return first_smallest(self.costs(distances), self.noise)

    def tied(self, distances: Array) -> Array:
        """Which units share the best score, along the last axis."""
        costs = self.costs(distances)
        return tied_with(costs, costs.min(axis=-1, keepdims=True), self.noise)

    def runner_up(self, distances: Array, winner: int) -> int:
        """The best unit after the winner."""
        others = np.where(self.units == winner, np.inf, self.costs(distances))
        return first_smallest(others, self.noise)

    def neighborhood(self, winner: int, radius: float) -> Array:
        """h for every unit: 1 at the winner, and less farther away on the lattice."""
        return cooperate(self.problem.neighborhood, self._squared_distances(winner), radius)

    @cached_property
    def screen(self) -> Screen:
        """The problem's own samples, ready for `nearest`: a batch run asks at every step."""
        return Screen(self, self.problem.samples)

    def normalized(self, weights: Array, moved: Array) -> Array:
        """The moved units at length 1, if the problem asks for that."""
        if not self.problem.normalize:
            return weights
        lengths = np.linalg.norm(weights, axis=1)
        return weights / np.where(moved & (lengths > 0), lengths, 1)[:, None]

    def carried(self, weights: Array, moved: Array) -> Array:
        """The weights that the next step starts from: rounded, if the problem asks for that."""
        if self.problem.carry == "exact" or self.problem.decimals is None:
            return weights
        return np.where(moved[:, None], round_by_hand(weights, self.problem.decimals), weights)
