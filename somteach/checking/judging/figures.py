"""What a student wrote for one stage, and what it means for a value to fit it."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from somteach.checking.expected.habits import FEWEST_DECIMALS
from somteach.checking.mistakes.slips import leeway
from somteach.core.numbers import Array
from somteach.files.sheet_layout import Figure, Place

_BLANK = Figure("")


class Figures:
    """The figures at `places`, judged at the decimals `asked`. Each array is units × columns."""

    def __init__(
        self, entries: Mapping[Place, Figure], places: list[list[Place]], asked: int | None
    ) -> None:
        found = [[entries.get(place, _BLANK) for place in row] for row in places]
        self.places = places
        self.values = np.array([[figure.value for figure in row] for row in found], dtype=float)
        self.written = ~np.isnan(self.values)
        self.typed_decimals = typed = np.array([[f.decimals for f in row] for row in found])
        self.decimals = (
            np.maximum(typed, FEWEST_DECIMALS) if asked is None else np.full_like(typed, asked)
        )
        self.last_place = 10.0**-self.decimals  # 0.01 for two decimals
        self._leeway = leeway(self.values, self.last_place)

    @cached_property
    def most_decimals(self) -> int:
        return int(self.decimals.max())

    @property
    def units(self) -> Array:
        """Which units have any figure."""
        return self.written.max(axis=1)

    def near(self, values: Array) -> Array:
        """For each of the stacked results, which figures are its values, rounded."""
        return np.abs(values - self.values) <= self._leeway

    def close_to(self, values: Array) -> Array:
        """Which figures are so close to some chain's value that rounding might be the cause."""
        reach = 3 * self.last_place + 0.1 * np.abs(values)
        return (np.abs(values - self.values) <= reach).any(axis=0)

    def fit(self, values: Array) -> Array:
        """Which figures are near their value in any of the stacked results."""
        return self.near(values).reshape(-1, *self.values.shape).max(axis=0)
