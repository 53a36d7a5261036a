"""Weights as they look: as colors, or as small pictures."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps

from somteach.core.data import Data
from somteach.core.errors import InputError, choice
from somteach.core.lattice import Lattice
from somteach.core.numbers import Array
from somteach.core.settings import whole
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing.arguments import data_of, image_shape, pixel_shape
from somteach.views.drawing.cells import cells_of, map_cells
from somteach.views.drawing.scene import after_steps

MOST_IMAGES = 100  # of a data set
SHADES = {"high": "gray_r", "low": "gray"}  # by which values are dark
SEAM = "#c9dcec"
# One feature is a gray. Two are red and blue-green, which color-blind readers can tell apart.
CHANNELS = {1: [0, 0, 0], 2: [0, 1, 1], 3: [0, 1, 2]}


def colors(trace: Trace, step: int | None = None, ax: Any = None) -> Any:
    """Each unit painted with its weights as red, green and blue.

    Samples from 0 to 1 or from 0 to 255 are colors already; others are stretched to fit.

    Parameters
    ----------
    trace : Trace
        A finished run on up to three features.
    step : int, optional
        Show the weights after so many steps; 0 is the start. By default, the last.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.colors(st.examples.three_inputs().run(), step=0).get_title()
    'At the start'
    """
    cells, (weights, when) = map_cells(trace), _weights_at(trace, step)
    samples, features = trace.problem.samples, weights.shape[1]
    if features not in CHANNELS:
        raise InputError(f"A color has 3 features, not {features}. Use components, or images.")
    low, high = np.nanmin(samples, axis=0), np.nanmax(samples, axis=0)
    if low.min() >= 0 and (high.max() <= 1 or (features == 3 and 127 < high.max() <= 255)):
        low, high = 0, 255 if high.max() > 1 else 1
    shares = np.clip((weights - low) / np.where(high > low, high - low, 1), 0, 1)
    ax, _ = cells.axes(ax, when or "Weights as colors")
    cells.fill(ax, shares[:, CHANNELS[features]], ec="face", lw=0.5)
    return ax


def images(
    source: Trace | Data | Array,
    shape: Sequence[int] | None = None,
    step: int | None = None,
    dark: str = "high",
    ax: Any = None,
) -> Any:
    """Each unit's weights as a small picture, in its place on the map; or samples as pictures.

    Parameters
    ----------
    source : Trace, Data or array
        A run; or samples, as rows of pixels or a stack of pictures, of which the first 100 are
        shown.
    shape : (int, int), optional
        Each picture's height and width. By default the data set's own, or a square.
    step : int, optional
        Show the weights after so many steps; 0 is the start. By default, the last.
    dark : {"high", "low"}
        Which values are dark: high ones, like ink, or low ones, as in photographs.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.images(st.datasets.letters("AB")).get_title()
    'Letters'
    """
    shades = colormaps[SHADES[choice("dark", dark, SHADES)]].with_extremes(bad=SEAM)
    grid = None
    if isinstance(source, Trace):
        problem, (rows, when) = source.problem, _weights_at(source, step)
        if problem.kind.settles:
            raise InputError(f"{problem.kind.title} has no weights that learn to show.")
        grid, title = problem.grid, when or "Weights as pictures"
        own_shape = pixel_shape(problem.feature_names)
    else:
        data = _pictures_in(source)
        rows, title = data.samples[:MOST_IMAGES], data.title
        own_shape = data.image_shape or pixel_shape(data.features)
        if len(data) > len(rows):
            title = f"{title or 'Samples'}: the first {len(rows)} of {len(data):,}"
    height, width = image_shape(own_shape if shape is None else shape, rows.shape[1])
    zoom = max(1, 24 // max(height, width))  # so that the seams are thin beside coarse pixels
    pixels = _mosaic(rows.reshape(-1, height, width).repeat(zoom, 1).repeat(zoom, 2), grid)

    down, across = pixels.shape
    inches = min(6.5 / across, 5.5 / down, 1 / (zoom * width))  # for each pixel
    ax = style.new_axes(ax, (max(across * inches, 3) + 0.2, down * inches + 0.5))
    ax.imshow(pixels, cmap=shades, interpolation="auto")
    ax.set_axis_off()
    style.caption(ax, title)
    return ax


def _weights_at(trace: Trace, step: int | None) -> tuple[Array, str]:
    """The weights after so many steps, and a title that says when."""
    if step is None:
        return trace.weights, ""
    count = whole("step", step, 0, len(trace))
    return trace.weights_after([count])[0], after_steps(count)


def _pictures_in(source: Any) -> Data:
    """Samples as a Data. One vector is one picture, and a stack of pictures keeps their shape."""
    if getattr(source, "ndim", 0) == 3:
        return Data(source.reshape(len(source), -1), image_shape=source.shape[1:])
    data = data_of(source)
    return Data(data.samples.T) if data.samples.shape[1] == 1 else data


def _mosaic(tiles: Array, grid: Lattice | None) -> Array:
    """The pictures in their units' places, with seams of NaN. A line or a ring is set in rows."""
    count, height, width = tiles.shape
    if grid is None or len(grid.shape) == 1:
        columns = style.even_columns(count, max(13, math.isqrt(count - 1) + 1))
        down, across = np.divmod(np.arange(count), columns)
    else:
        across, down = cells_of(grid).centers.T
        if grid.kind == "hexagon":  # its rows overlap, as pictures must not
            down = grid.cells[:, 0]
    tops, lefts = 1 + (down * (height + 1)).astype(int), 1 + (across * (width + 1)).astype(int)
    pixels = np.full((tops.max() + height + 1, lefts.max() + width + 1), np.nan, dtype=np.float32)
    for top, left, tile in zip(tops, lefts, tiles, strict=True):
        pixels[top : top + height, left : left + width] = tile
    return pixels
