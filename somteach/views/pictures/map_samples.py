"""Where the samples land on a finished map: their numbers, classes and clusters.

Given an `ax` that already holds a picture of the same map, each of these draws over it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgba_array
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Patch
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from somteach.analysis import maps
from somteach.analysis.labels import classes_of, own_names
from somteach.core.errors import counted
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import names
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.cells import CellLayout, map_cells

FEW_TO_MANY = LinearSegmentedColormap.from_list("hits", ["#d3e7f5", "#56a4d6", "#004f7c"])
KEPT_SLICES = 15  # of more classes than there are colors
TINT, PALE = 0.5, 0.35  # how strong a color is behind words, and behind markers


def hits(trace: Trace, x: Any = None, ax: Any = None) -> Any:
    """How many samples each unit wins.

    On a large map, or over another picture, the counts are the areas of disks.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array, optional
        Samples to place. By default, the run's own.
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
    >>> st.plot.hits(trace, [[0.9, 0.8]]).get_title()
    'Hits: 1 sample, at most 1 on a unit'
    """
    cells, counts = map_cells(trace), maps.hits(trace, x)
    title = f"Hits: {counted(counts.sum(), 'sample')}, at most {counts.max():,} on a unit"
    ax, over = cells.axes(ax, title)
    draw_hits(ax, cells, counts, over)
    return ax


def draw_hits(ax: Any, cells: CellLayout, counts: Array, over: bool) -> None:
    tints = FEW_TO_MANY(counts / max(counts.max(), 1))
    tints[counts == 0] = to_rgba_array(style.EMPTY)
    texts = {unit: f"{count:,}" for unit, count in enumerate(counts) if count}
    if not over and cells.write(ax, texts, tints, (6.5, 9)):
        cells.fill(ax, tints)
    else:
        _pies(ax, cells, counts[:, None], [style.NEIGHBOR if over else style.UNIT], over)


def _pies(ax: Any, cells: CellLayout, counts: Array, colors: Any, over: bool) -> None:
    """A pie for each unit's row of counts, with an area that goes with their sum."""
    if not over:
        cells.fill(ax)
    totals, (units, kinds) = counts.sum(axis=1), np.nonzero(counts)
    slices = []
    for unit, kind in zip(units, kinds, strict=True):
        start, end = (counts[unit, :stop].sum() / totals[unit] for stop in (kind, kind + 1))
        shape = Path.unit_circle() if end - start == 1 else Path.wedge(360 * start, 360 * end)
        sized = Affine2D().rotate_deg(-90).scale(0.46 * np.sqrt(totals[unit] / totals.max()))
        slices.append(shape.transformed(sized.translate(*cells.centers[unit])))
    _add_shapes(ax, slices, to_rgba_array(colors)[kinds], over)


def _add_shapes(ax: Any, shapes: list[Path], colors: Any, outlined: bool) -> None:
    props: dict[str, Any] = {"edgecolors": style.PAPER, "linewidths": 0.6 if outlined else 0}
    ax.add_collection(PathCollection(shapes, facecolors=colors, zorder=4, **props), autolim=False)


def labels(trace: Trace, labels: Any = None, ax: Any = None) -> Any:
    """Each unit's most common class. For each sample's own name, see `names`.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each sample. By default, the run's own.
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
    >>> st.plot.labels(trace, ["A", "B", "A"]).get_title()
    'Most common class'
    """
    cells, own = map_cells(trace), names("labels", maps.unit_labels(trace, labels))
    given = trace.problem.labels + trace.problem.unit_labels
    classes = classes_of(given if labels is None else own_names(trace, "labels", labels))
    index_of_class = {name: index for index, name in enumerate(classes)}
    texts = {unit: name for unit, name in enumerate(own) if name in index_of_class}
    units, indices = list(texts), [index_of_class[name] for name in texts.values()]

    ax, over = cells.axes(ax, "Most common class")
    tints = to_rgba_array([style.EMPTY] * len(own))
    written = cells.write(ax, texts, None if over else tints, (7, 11))
    if not over:
        tints[units] = style.class_colors(indices, TINT if written else PALE)
        cells.fill(ax, tints)
    if not written:
        markers = list(map(_marker, indices, cells.centers[units]))
        _add_shapes(ax, markers, style.class_colors(indices), over)
        shown = sorted(set(indices))
        marks.legend(ax, {classes[n]: marks.dot(*style.class_style(n)) for n in shown})
    return ax


def _marker(index: int, center: Array) -> Path:
    marker = MarkerStyle(style.class_style(index)[1])
    placing = marker.get_transform() + Affine2D().scale(0.48, -0.48).translate(*center)
    return marker.get_path().transformed(placing)


def class_shares(trace: Trace, labels: Any = None, ax: Any = None) -> Any:
    """A pie of the classes on each unit, as large as its hits. Past 29, the rarest are pooled.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each sample. By default, the run's own.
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
    >>> st.plot.class_shares(trace, ["A", "B", "A"]).get_title()
    'Classes on each unit'
    """
    cells, (classes, counts) = map_cells(trace), maps.class_shares(trace, labels)
    classes, colors = names("labels", classes), style.CLASS_COLORS
    if len(classes) > len(colors):  # the commonest keep their slices, and the rest share one
        by_size = np.argsort(-counts.sum(axis=0), kind="stable")
        kept, rest = np.sort(by_size[:KEPT_SLICES]), by_size[KEPT_SLICES:]
        classes = (*(classes[index] for index in kept), f"{len(rest):,} others")
        counts = np.column_stack([counts[:, kept], counts[:, rest].sum(axis=1)])
        colors = (*colors[:KEPT_SLICES], style.DATA)
    ax, over = cells.axes(ax, "Classes on each unit")
    _pies(ax, cells, counts, colors, over)
    marks.legend(ax, {name: Patch(color=colors[index]) for index, name in enumerate(classes)})
    return ax


def clusters(trace: Trace, count: int | None = None, ax: Any = None) -> Any:
    """The map cut into clusters. Over another picture, only their borders are drawn.

    Parameters
    ----------
    trace : Trace
        A finished run.
    count : int, optional
        How many clusters. By default, as many as `st.maps.unit_clusters` finds.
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
    >>> st.plot.clusters(trace, 2).get_title()
    '2 clusters'
    """
    cells, cluster = map_cells(trace), maps.unit_clusters(trace, count)
    found = int(cluster.max()) + 1
    title = counted(found, "cluster") if count or found > 1 else "No clear clusters"
    ax, over = cells.axes(ax, title)
    if not over:
        cells.fill(ax, style.class_colors(cluster, TINT))
        roomy = replace(cells, room=3 * cells.room)
        for index in range(found):
            units = np.flatnonzero(cluster == index)
            own = cells.centers[units]
            middle = units[np.linalg.norm(own - own.mean(axis=0), axis=1).argmin()]
            roomy.write(ax, {middle: str(ordinal(index))}, None, (0, 12), weight="bold")
    draw_borders(ax, cells, cluster, over)
    return ax


def draw_borders(ax: Any, cells: CellLayout, cluster: Array, over: bool) -> None:
    sides, first = cells.sides()
    owner = cluster.repeat(cells.outlines.shape[1])
    borders, width = sides[owner != owner[first]], min(2.2, 30 / np.ptp(cells.bounds)) + 0.3
    if over:  # so that they show on dark cells too
        marks.lines(ax, borders, style.PAPER, width + 2.5, solid_capstyle="round", zorder=3)
    marks.lines(ax, borders, style.INK, width, solid_capstyle="round", zorder=3)
