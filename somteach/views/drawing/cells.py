"""A lattice drawn as tiles, one cell for each unit, with row 1 at the top.

Every picture of a map uses the same coordinates, so any of them can be drawn over another.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.ticker import MaxNLocator

from somteach.analysis.placement import lattice_of
from somteach.core.lattice import Lattice
from somteach.core.numbers import Array, index_of
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import as_trace
from somteach.views.fonts import plain

SQUARE = np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
_CORNERS = np.pi / 3 * np.arange(6)
HEXAGON = np.column_stack([np.sin(_CORNERS), np.cos(_CORNERS)]) / math.sqrt(3)
VALUE = "value"  # marks the texts that make way for a picture drawn over them
MOST_TEXTS = 400  # more than this are slow to draw, and nobody reads them
LINE_HEIGHT = 1.25  # in font sizes
HALO = [withStroke(linewidth=2.5, foreground=style.PAPER)]


@dataclass(frozen=True, eq=False)
class CellLayout:
    """Where each unit is drawn. Neighbors are 1 apart, and y grows downward."""

    grid: Lattice
    centers: Array  # units × 2
    outlines: Array  # units × corners × 2
    room: Array  # the width and height of a box that fits in a cell
    notes: Sequence[tuple[Array, str]] = ()  # what numbers a ring or layers, in place of ticks

    @property
    def bounds(self) -> Array:
        """The top left and bottom right corners of the picture, with room for borders."""
        points = np.vstack([self.outlines.reshape(-1, 2), *(place for place, _ in self.notes)])
        margin = 0.08 + (0.02 * np.ptp(points) if self.notes else 0)
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])

    def size(self, cell: float = 0.55, most: tuple[float, float] = (6.0, 4.0)) -> Array:
        """The width and height in inches that the cells get in a figure of their own."""
        extent = np.ptp(self.bounds, axis=0)
        return extent * min(max(cell, 2.8 / extent.max()), *(most / extent))

    def axes(self, ax: Any, title: str, bar: float = 0, size: Any = None) -> tuple[Any, bool]:
        """Numbered axes for the cells, and whether they already hold a picture to draw over.

        A new figure gives the cells `size` inches, and leaves `bar` more for a color bar.
        """
        is_new = ax is None
        size = self.size() if size is None else size
        page = max(size[0] + 0.7 + bar, 4.2), max(size[1], 0.6) + 1  # with the numbers and title
        ax = style.new_axes(ax, page)
        if ax.has_data():
            for text in [text for text in ax.texts if text.get_gid() == VALUE]:
                text.remove()  # the cells' own numbers would show through
            return ax, True
        if is_new:  # Text is fitted before the layout is made, so give the axes about their size.
            ax.set(position=[0, 0, *size / page], in_layout=True)
        self.frame(ax)
        style.caption(ax, title)
        for place, text in self.notes:
            marks.write(ax, place, text, style.MUTED, in_layout=True)
        if len(self.grid.shape) == 2:
            _number(ax.xaxis, self.centers[: self.grid.shape[1], 0], "column")
            _number(ax.yaxis, self.centers[:: self.grid.shape[1], 1], "row")
        elif not self.notes:
            _number(ax.xaxis, self.centers[:, 0], "unit")
        return ax, False

    def frame(self, ax: Any) -> None:
        """Bare axes that hold the cells."""
        (left, top), (right, bottom) = self.bounds
        ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal", xticks=[], yticks=[])
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, gridOn=False)

    def fill(self, ax: Any, colors: Any = style.EMPTY, **props: Any) -> Any:
        """Paint the cells. With `array` and `cmap` in `props`, their colors stand for values."""
        count = len(self.centers)
        seams = {"ec": style.PAPER, "lw": min(1.2, 8 / count**0.5)}
        if count > 1000:  # white seams would hide the colors
            seams = {"ec": "face", "lw": 0.3}
        return marks.polygons(ax, self.outlines, colors, **(seams | props))

    def sides(self, units: Any = np.s_[:]) -> tuple[Array, Array]:
        """Their sides (sides × 2 ends × 2), and for each the first that lies in its place."""
        corners = self.outlines[units]
        sides = np.stack([corners, np.roll(corners, -1, axis=1)], axis=2).reshape(-1, 2, 2)
        middles = sides.mean(axis=1).round(4)
        _, first, same = np.unique(middles, axis=0, return_index=True, return_inverse=True)
        return sides, first[same]

    def outline(self, ax: Any, units: Any, color: str = style.INK, width: float = 1.8) -> None:
        """A line around these units' cells. A side that two of them share is inside it."""
        sides, first = self.sides(units)
        alone = np.bincount(first)[first] == 1
        marks.lines(ax, sides[alone], color, width, solid_capstyle="round", zorder=3)

    def write(
        self, ax: Any, texts: Mapping[int, str], on: Any, sizes: Any = (5.5, 11), **props: Any
    ) -> bool:
        """Write in these units' cells, all at one size, if that can be within `sizes` points.

        `on` has every cell's color. If it is None, the texts get a halo, to read on any.
        """
        if not 0 < len(texts) <= MOST_TEXTS:
            return False
        rows = [text.split("\n") for text in set(texts.values())]
        widest = max(line_width(line) for lines in rows for line in lines)
        size = min(self.room / (widest, LINE_HEIGHT * max(map(len, rows))))
        if size * points_per_cell(ax) < sizes[0]:
            return False
        props = marks.TEXT | {"zorder": 5, "path_effects": HALO if on is None else []} | props
        for unit, text in texts.items():
            ink = style.INK if on is None else style.text_colors([on[unit]])[0]
            made = ax.add_artist(_CellText(color=ink, **plain(text), **props))
            made.set_position(self.centers[unit])
            made.cells, made.largest = size, sizes[1]
        return True


def cells_of(grid: Lattice) -> CellLayout:
    """Squares, hexagons, or the pieces of a ring. The layers of a 3-D lattice lie side by side."""
    centers, notes, size = grid.positions[:, :2], [], np.ones(2)
    if grid.kind == "ring" and grid.units > 2:
        return _ring_cells(grid)
    if grid.kind == "hexagon":
        return CellLayout(grid, centers, centers[:, None] + HEXAGON, np.array([0.88, 0.72]))
    if len(grid.shape) == 1:  # a long line gets tall cells, or it would be a hair
        centers, size[1] = np.outer(np.arange(grid.units), [1, 0]), max(1, grid.units / 10)
    if len(grid.shape) == 3:
        layers, rows, columns = grid.shape
        down, across = np.divmod(grid.cells[:, 0], max(3, math.ceil(math.sqrt(layers))))
        gap = max(0.8, rows / 4, columns / 4)
        centers = centers + np.column_stack([across * (columns + gap), down * (rows + gap)])
        headings = centers[:: rows * columns] + np.array([columns / 2, -0.35 * gap]) - 0.5
        notes = [(place, f"layer {number}") for number, place in enumerate(headings, 1)]
    return CellLayout(grid, centers, centers[:, None] + SQUARE * size, 0.9 * size, notes)


def _ring_cells(grid: Lattice) -> CellLayout:
    units, radius = grid.units, np.linalg.norm(grid.positions[0])
    inner, outer = max(radius - max(0.5, radius / 6), 0.15), radius + max(0.5, radius / 6)
    arc = np.linspace(-0.5, 0.5, 2 + 60 // units)
    angles = 2 * np.pi / units * (np.arange(units)[:, None] + arc)
    directions = np.stack([np.sin(angles), -np.cos(angles)], axis=-1)
    outlines = np.concatenate([outer * directions, inner * directions[:, ::-1]], axis=1)
    # On a large ring, no number may run into the 1.
    numbers = range(1, units + 1) if units <= 24 else _round_numbers(int(0.96 * units))
    notes = [(grid.positions[index_of(n)] * 1.11 * outer / radius, str(n)) for n in numbers]
    return CellLayout(grid, grid.positions, outlines, np.array([0.7, 0.7]), notes)


def _round_numbers(count: int) -> Any:
    """1, and a few round numbers up to `count`."""
    ticks = np.array(MaxNLocator(12, integer=True, steps=[1, 5, 10]).tick_values(1, count))
    return np.unique([1, *ticks[(ticks > 0) & (ticks <= count)].astype(int)])


def map_cells(trace: Trace) -> CellLayout:
    return cells_of(lattice_of(as_trace(trace)))


def _number(axis: Any, places: Array, name: str) -> None:
    numbers = _round_numbers(len(places))
    axis.set_ticks(places[index_of(numbers)], numbers)
    axis.set_label_text(name, color=style.MUTED, size=style.SMALL_SIZE)


class _CellText(Text):
    """Text whose size is measured in cells, so that it fits whatever the layout makes of them."""

    cells: float
    largest: float  # points

    def draw(self, renderer: Any) -> None:
        points = min(self.largest, self.cells * points_per_cell(self.axes))
        self.set_fontsize(max(1, math.floor(2 * points) / 2))  # a few sizes look tidier than many
        super().draw(renderer)


def points_per_cell(ax: Any) -> float:
    """How many points lie between neighbors, as the axes stand now."""
    return float(np.abs(ax.bbox.size / ax.viewLim.size).min() * 72 / ax.figure.dpi)


def line_width(line: str) -> float:
    """The width of a line of text in font sizes, with a little to spare."""
    words = plain(line)
    font = FontProperties(family=words["family"], size=100)
    width, _, _ = text_to_path.get_text_width_height_descent(words["text"], font, ismath=False)
    return 1.06 * width / 100 + 0.1
