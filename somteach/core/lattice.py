"""Where the units sit, and how far apart they are there. This never changes in training."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.numbers import Array, ordinal

LATTICES = ("line", "ring", "rectangle", "hexagon")
LATTICE_DISTANCES = ("rings", "euclidean", "manhattan")
HEXAGON_ROW_HEIGHT = math.sqrt(3) / 2


@dataclass(frozen=True)
class Lattice:
    """Units numbered row by row. `wrap` joins opposite edges; a ring is a wrapped line."""

    kind: str
    shape: tuple[int, ...]
    wrap: bool = False

    @property
    def units(self) -> int:
        return math.prod(self.shape)

    @cached_property
    def cells(self) -> Array:
        """Each unit's index along each axis, such as (row, column): units × axes."""
        return np.indices(self.shape).reshape(len(self.shape), -1).T

    @cached_property
    def _places(self) -> Array:
        places = self.cells.astype(float)
        if self.kind == "hexagon":
            places[:, 1] += places[:, 0] % 2 / 2
        return places

    @cached_property
    def positions(self) -> Array:
        """Each unit's (x, y), or (x, y, z), one apart. y grows with the row."""
        if self.kind == "ring" and self.units > 1:
            angles = 2 * np.pi * np.arange(self.units) / self.units
            radius = 0.5 / math.sin(math.pi / self.units)
            return radius * np.column_stack([np.sin(angles), -np.cos(angles)])
        if len(self.shape) == 1:
            return np.column_stack([self._places[:, 0], np.zeros(self.units)])
        return self._places[:, ::-1] * ([1, HEXAGON_ROW_HEIGHT] if self.kind == "hexagon" else 1)

    def offsets(self, first: Array | int, second: Array | int) -> Array:
        """How many rows and columns lie between two units, the short way around if it wraps."""
        offsets = np.abs(self._places[first] - self._places[second])
        return np.minimum(offsets, self.shape - offsets) if self.wrap else offsets

    def squared_distances(self, first: Array | int, second: Array | int, measure: str) -> Array:
        """r² between units (indices, which broadcast) by one of LATTICE_DISTANCES."""
        offsets = self.offsets(first, second)
        if self.kind == "hexagon":
            rows, columns = offsets[..., 0], offsets[..., 1]
            if measure == "euclidean":
                return 0.75 * rows**2 + columns**2
            # Each step to the next row also gives half a column for free.
            return (rows + np.maximum(0, columns - rows / 2)) ** 2
        if measure == "euclidean":
            return (offsets**2).sum(axis=-1)
        return (offsets.max(axis=-1) if measure == "rings" else offsets.sum(axis=-1)) ** 2

    @lru_cache(maxsize=3)  # noqa: B019 - equal lattices share a table, and few are kept
    def all_squared_distances(self, measure: str) -> Array:
        """r² between every two units: units × units."""
        units, table = np.arange(self.units), np.empty((self.units, self.units))
        for part in chunks(self.units, self.units):
            table[part] = self.squared_distances(units[part, None], units, measure)
        table.flags.writeable = False
        return table

    @lru_cache(maxsize=3)  # noqa: B019
    def distinct_squared_distances(self, measure: str) -> tuple[Array, Array]:
        """The values that r² takes, and which of them it is between every two units."""
        return np.unique(self.all_squared_distances(measure), return_inverse=True)

    @cached_property
    def squared_offsets(self) -> list[Array]:
        """For each axis, the squared number of places between every two along it."""
        lines = (Lattice("line", (side,), self.wrap) for side in self.shape)
        return [line.all_squared_distances("euclidean") for line in lines]

    def distances_from(self, unit: int, measure: str = "rings") -> Array:
        """The lattice distance r from one unit to every unit."""
        return np.sqrt(self.squared_distances(unit, np.arange(self.units), measure))

    def edges(self, diagonals: bool = False) -> Array:
        """The pairs of adjacent units, each once with the lower index first: pairs × 2."""
        moves = np.indices((3,) * len(self.shape)).reshape(len(self.shape), -1).T - 1
        around = (self.cells[:, None] + moves).reshape(-1, len(self.shape))
        first = np.repeat(np.arange(self.units), len(moves))
        second = np.array(np.ravel_multi_index(tuple(around.T), self.shape, mode="wrap"))
        adjacent = self.squared_distances(first, second, "rings" if diagonals else "euclidean") == 1
        pairs = np.unique((first * self.units + second)[adjacent & (first < second)])
        return np.column_stack(np.divmod(pairs, self.units))

    def place(self, unit: int) -> str:
        """Where a unit is, in words: "row 1, column 3". Empty on a line or a ring."""
        if len(self.shape) == 1:
            return ""
        axes = ("layer", "row", "column")[-len(self.shape) :]
        return ", ".join(f"{a} {ordinal(i)}" for a, i in zip(axes, self.cells[unit], strict=True))

    def __str__(self) -> str:
        size = "×".join(map(str, self.shape))
        if len(self.shape) == 1:
            return f"{self.kind} of {size}"
        return f"{size} {self.kind}" + (" with opposite edges joined" if self.wrap else "")
