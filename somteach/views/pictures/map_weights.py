"""A finished map's weights: as distances between neighbors, and feature by feature."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import LinearSegmentedColormap

from somteach.analysis import maps
from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.lattice import HEXAGON_ROW_HEIGHT, Lattice
from somteach.core.numbers import Array
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features, feature_indices
from somteach.views.drawing.cells import VALUE, CellLayout, cells_of, map_cells
from somteach.views.fonts import plain

# Pale valleys and dark ridges, in colors that leave blue and orange free for what is drawn on top.
RIDGES = LinearSegmentedColormap.from_list("ridges", ["#fbfaf4", "#b9c6cc", "#62748a", "#232a3d"])
RED_BLUE = LinearSegmentedColormap.from_list("", colormaps["RdBu_r"](np.linspace(0.06, 0.94, 11)))
MOST_PLANES = 20
MOST_VALUES = 36  # a map with more units than this shows colors only


def u_matrix(
    trace: Trace, full: bool = False, combine: str = "mean", diagonals: bool = False, ax: Any = None
) -> Any:
    """How far each unit's weights are from its neighbors': pale clusters between dark ridges.

    Parameters
    ----------
    trace : Trace
        A finished run.
    full : bool
        Add a cell between each two neighbors for their own distance, and dot the units.
    combine : str
        How a unit's distances become one number, as in `st.maps.u_matrix`.
    diagonals : bool
        On a rectangle, count the diagonal neighbors too.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> st.plot.u_matrix(trace).get_title()
    'U-matrix'
    """
    cells = map_cells(trace)
    if full and diagonals:
        raise InputError("The full U-matrix always shows the diagonals. Leave out diagonals.")
    name = "distance to neighbors" + ("" if trace.problem.scale == "none" else " (scaled)")
    ax, _ = cells.axes(ax, "U-matrix", bar=0.9)
    if not full:
        draw_ridges(ax, cells, maps.u_matrix(trace, combine, diagonals), name)
        return ax
    tiles, values = _between(cells, maps.full_u_matrix(trace, combine))
    right, bottom = np.maximum(cells.bounds[1], tiles.bounds[1])  # past the edge, if it wraps
    ax.set(xlim=(None, right), ylim=(bottom, None))
    written = draw_ridges(ax, tiles, values, name)
    spots = cells.centers + tiles.room * (0, 0.4 if written else 0)
    marks.dots(ax, spots, style.WINNER, min(3.2, 40 / len(spots) ** 0.5))
    return ax


def _between(cells: CellLayout, values: Array) -> tuple[CellLayout, Array]:
    """Cells of half the size, on the units and between them, and their values in that order."""
    grid = cells.grid
    if grid.kind == "ring" and grid.units > 2:
        fine = cells_of(Lattice("ring", values.shape, True))
        shrink = np.linalg.norm(cells.centers[0]) / np.linalg.norm(fine.centers[0])
        room = np.array([0.45, 0.35])
        return CellLayout(grid, fine.centers * shrink, fine.outlines * shrink, room), values
    sheets = values[::2] if values.ndim == 3 else np.atleast_2d(values)[None]
    layer, row, column = np.indices(sheets.shape).reshape(3, -1)
    places = np.column_stack([column, row]) / 2
    if grid.kind == "hexagon":
        places[:, 0] += np.array([0, 0.25, 0.5, 0.25])[row % 4]
        places[:, 1] *= HEXAGON_ROW_HEIGHT
    centers = places + cells.centers[layer * (grid.units // len(sheets))]
    shrinks = np.array([0.5, 0.5 if len(grid.shape) > 1 else 1])
    outlines = centers[:, None] + (cells.outlines[0] - cells.centers[0]) * shrinks
    return CellLayout(grid, centers, outlines, cells.room * shrinks), sheets.ravel()


def draw_ridges(ax: Any, cells: CellLayout, values: Array, name: str = "") -> bool:
    """The colors span the values, except on an even map, where that would only magnify noise."""
    low = values.min() if values.min() < 0.8 * values.max() else 0
    return _shade(ax, cells, values, name, cmap=RIDGES, clim=(low, values.max() or 1))


def _plane(ax: Any, cells: CellLayout, values: Array) -> None:
    low, high = values.min(), values.max()
    if high - low <= 1e-12 * abs(high):  # a constant feature is neither low nor high
        low, high = low - max(1, abs(low) / 10), high + max(1, abs(low) / 10)
    _shade(ax, cells, values, "", cmap=RED_BLUE, clim=(low, high))


def _shade(ax: Any, cells: CellLayout, values: Array, name: str, **scale: Any) -> bool:
    """Color cells by their values, and say whether there was room to write them in too."""
    painted = cells.fill(ax, None, array=values, **scale)
    marks.color_bar(ax, painted, name)
    if len(values) > MOST_VALUES:
        return False
    texts = [f"{v:,.0f}" if abs(v) >= 100 else f"{v + 0:.3g}".replace("-", "−") for v in values]
    return cells.write(ax, dict(enumerate(texts)), painted.to_rgba(values), (6, 10), gid=VALUE)


def components(trace: Trace, features: Features = None, ax: Any = None) -> Any:
    """A plane for each feature: its weight on every unit, blue low and red high, in its own units.

    Parameters
    ----------
    trace : Trace
        A finished run.
    features : str, int or list, optional
        By name or by number from 1. By default all, or the 20 that vary most across the map.
    ax : Axes, optional
        Where to draw one plane. By default, in a new figure.

    Returns
    -------
    Figure or Axes
        Axes if one feature or `ax` is given, and otherwise a figure with a panel for each.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> st.plot.components(trace, "x2").get_title()
    'x2'
    """
    cells, names = map_cells(trace), trace.problem.feature_names
    chosen = most_varied(trace, MOST_PLANES)
    if features is not None:
        chosen = feature_indices(features, names)
    if ax is None and not np.isscalar(features):
        figure = planes(trace, chosen).figure
        if features is None and len(chosen) < len(names):
            title = f"The {len(chosen)} of {len(names):,} features that vary most across the map"
            figure.suptitle(title, fontsize=style.TITLE_SIZE, color=style.INK)
        return figure
    if len(chosen) > 1:
        raise InputError(
            f"One ax holds one plane, not {len(chosen)}. Pick a feature, as in "
            f"components(trace, {names[0]!r}, ax=ax), or leave out ax."
        )
    ax, _ = cells.axes(ax, names[chosen[0]], bar=0.7)
    _plane(ax, cells, trace.weights[:, chosen[0]])
    return ax


def planes(trace: Trace, features: list[int], first: Sequence[str] = ()) -> style.Panels:
    """A panel for each feature's plane, after empty ones with the titles in `first`."""
    cells = map_cells(trace)
    names = [*first, *(trace.problem.feature_names[feature] for feature in features)]
    limits.refuse_over(len(names), style.MOST_PANELS, "planes in one picture")
    across, down = cells.size()
    columns = style.even_columns(len(names), 2 if across > 2.5 * down else 4)
    width = min(style.PAGE_WIDTH / columns, 4.2)
    titles = [plain(name, int(10 * width), lines=2) for name in names]
    above = 0.65 if any("\n" in title["text"] for title in titles) else 0.5
    height = max(cells.size(1, (width - 0.7, 3))[1], 0.5) + above
    panels = style.panels(len(names), columns, (width, height))
    for panel, title in zip(panels, titles, strict=True):
        cells.frame(panel)
        panel.title.set(**title, size=style.TEXT_SIZE, color=style.INK)
    for panel, feature in zip(panels[len(first) :], features, strict=True):
        _plane(panel, cells, trace.weights[:, feature])
    return panels


def most_varied(trace: Trace, count: int) -> list[int]:
    spread = trace.problem.network.scaled(trace.weights).std(axis=0)
    return sorted(np.argsort(-spread, kind="stable")[:count].tolist())
