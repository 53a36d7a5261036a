"""Each sample's own name, written on its unit of a finished map."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.patches import Patch

from somteach.analysis.labels import classes_of, own_names
from somteach.core import settings
from somteach.core.data import Data
from somteach.core.distances import NO_WINNER
from somteach.core.errors import InputError
from somteach.core.numbers import Array
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import cells, marks
from somteach.views.fonts import shortened

Texts = dict[int, list[str]]  # for each unit that has samples

SMALLEST, LARGEST = 7, 9.5  # points. Names are cut or counted rather than made much smaller


def names(trace: Trace, names: Data | Sequence[str], x: Any = None, ax: Any = None) -> Any:
    """Each sample's own name on its unit, such as a word or an animal. No two names overlap.

    Names that a cell has no room for are counted instead: "+3". A cell whose samples are of one
    class has that class's color. Of more than 400 units with samples, an evenly spread few are
    named.

    Parameters
    ----------
    trace : Trace
        A finished run.
    names : Data or list of str
        A data set that has `ids`, or a name for each sample.
    x : array, optional
        The samples that a list of names belongs to. By default, the run's own.
    ax : Axes, optional
        Where to draw. If it holds a picture of the same map, this one is drawn over it.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> ax = st.plot.names(trace, ["cat", "dog", "owl"])
    >>> any("owl" in text.get_text() for text in ax.texts)
    True
    """
    layout = cells.map_cells(trace)
    given: Any = names
    if isinstance(names, Data):
        if not (given := names.ids or names.labels):
            raise InputError("This data has no ids or labels. Give a name for each sample.")
        x, labels = names.samples, names.labels or ()
    elif x is None:
        given, labels = own_names(trace, "names", names), trace.problem.labels
    else:
        labels = ()
    winners = trace.clusters if x is None else np.atleast_1d(trace.predict(x))
    texts = settings.names("names", given, len(winners), "sample")
    named = on_unit = _by_unit(winners, [" ".join(text.split()) for text in texts])
    stride = 1
    while len(named) > cells.MOST_TEXTS:  # only every 2nd row and column, or every 3rd, ...
        stride += 1
        named = {u: own for u, own in on_unit.items() if not (layout.grid.cells[u] % stride).any()}
    title = f"Names on {len(named):,} of {len(on_unit):,} units" if stride > 1 else ""

    ax, over = layout.axes(ax, title, size=layout.size(1.0, (7.0, 6.2)))
    _write_names(ax, layout, named, stride, over)
    if not over:
        telling = labels != texts and 1 < len(classes_of(labels)) <= len(style.CLASS_COLORS)
        _color_cells(ax, layout, _by_unit(winners, labels if telling else [""] * len(texts)))
    return ax


def _by_unit(winners: Array, texts: Sequence[str]) -> Texts:
    """The different texts of each unit's samples. A sample with no values has no place."""
    found: Texts = {}
    for winner, text in dict.fromkeys(zip(winners.tolist(), texts, strict=True)):
        if winner != NO_WINNER:
            found.setdefault(winner, []).append(text)
    return found


def _color_cells(ax: Any, layout: cells.CellLayout, labels: Texts) -> None:
    """Tint each unit that has samples: with its one class's color, or else with gray."""
    classes = classes_of(label for own in labels.values() for label in own)
    colors = dict(zip(classes, style.class_colors(range(len(classes)), 0.35), strict=True))
    tints = [style.EMPTY] * layout.grid.units
    for unit, own in labels.items():
        here = classes_of(own)
        tints[unit] = colors[here[0]] if len(here) == 1 else style.FAINT
        if len(here) > 1:
            colors["(mixed)"] = style.FAINT
    layout.fill(ax, tints)
    marks.legend(ax, {name: Patch(color=color) for name, color in colors.items()})


def _write_names(ax: Any, layout: cells.CellLayout, names: Texts, stride: int, over: bool) -> None:
    """Write each unit's names under one another. They may spread over empty cells beside it."""
    centers, (left, right) = layout.centers[list(names)], layout.bounds[:, 0]
    upright = layout.room[1] > 1  # the tall cells of a long line
    height = layout.room[1] * (1 if upright else max(1, 0.7 * stride))
    props = {"rotation": 90 if upright else 0, "va": "center", "linespacing": 1.1}
    on = None if over else [style.EMPTY] * layout.grid.units
    for center, (unit, own) in zip(centers, names.items(), strict=True):
        across, down = np.abs(centers - center).T
        to_next = across[(down < height) & (across + down > 0)].min(initial=max(2, stride))
        width = 0.92 * min(to_next, 2 * (center[0] - left), 2 * (right - center[0]))
        room = np.array([height, width] if upright else [width, height])
        text = _stacked(own, *room * cells.points_per_cell(ax) / SMALLEST)
        replace(layout, room=room).write(ax, {unit: text}, on, (0, LARGEST), **props)


def _stacked(names: list[str], width: float, height: float) -> str:
    """Lines for a box of about this many font sizes. A name always keeps a few letters."""
    most = max(1, math.floor(height / cells.LINE_HEIGHT))
    shown = names if len(names) <= most else names[: max(1, most - 1)]
    lines = []
    for name in shown:
        share = 1.25 * width / cells.line_width(name)  # that fits, in slightly smaller letters
        lines.append(shortened(name, max(5, int(share * len(name)))))
    if len(shown) < len(names):
        lines.append(f"+{len(names) - len(shown):,}")
    return "\n".join(lines)
