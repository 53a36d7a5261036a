"""Binary patterns as small grids of squares, on a blank page from (0, 0) to (1, 1)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from somteach.core.numbers import Array
from somteach.runs.problem import Problem
from somteach.views.drawing import cells, marks
from somteach.views.drawing.arguments import image_shape, pixel_shape

Shape = tuple[int, int]  # rows and columns


def pattern_shape(problem: Problem, shape: Any = None) -> Shape:
    """As given, or a data set's own. Else short patterns are one row, and long ones a square."""
    bits = problem.samples.shape[1]
    if shape is not None:
        return image_shape(shape, bits)
    columns = bits if bits <= 12 else math.ceil(math.sqrt(bits))
    return pixel_shape(problem.feature_names) or (math.ceil(bits / columns), columns)


def _places(count: int, columns: int) -> Array:
    """The (x, y) of so many things, in reading order, one apart and centered on 0."""
    down, across = np.divmod(np.arange(count), columns)
    places = np.column_stack([across, down])
    return places - places.max(axis=0) / 2


def draw_pattern(ax: Any, colors: Array, center: Any, room: Any, shape: Shape) -> float:
    """A square of each color, as large as fits in `room`. Returns the height that they take."""
    side = min(room[0] / shape[1], room[1] / shape[0], 0.09)
    squares = center + side * (_places(len(colors), shape[1])[:, None] + cells.SQUARE)
    seam = 30 * side if side > 0.03 else 0  # in points. Tiny squares have no room for one
    marks.polygons(ax, squares, colors, ec="white", lw=seam, antialiased=False)
    return side * shape[0]


def draw_patterns(ax: Any, patterns: Sequence[tuple[str, Array]], shape: Shape) -> None:
    """Each pattern's colors under its name, in rows that fill the page."""
    count, (rows, columns) = len(patterns), shape
    across = min(count, math.ceil(math.sqrt(count * rows / columns)))
    down = math.ceil(count / across)
    room = np.array([1 / across, min(0.95 / down, rows / columns / across + 0.07)])
    for (name, colors), place in zip(patterns, _places(count, across), strict=True):
        center = (0.5, 0.51) + place * room
        height = draw_pattern(ax, colors, center, 0.88 * room - (0, 0.04), shape)
        marks.write(ax, center - (0, height / 2 + 0.026), name, size=9 if across < 3 else 8)
