"""The units among the samples: the mesh, snapshots of it, and the paths that the units take."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from somteach.core.errors import InputError, counted
from somteach.core.numbers import Array, index_of, ordinal
from somteach.core.settings import sequence, whole
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features, as_trace, is_color
from somteach.views.drawing.layers import Layers, among_samples
from somteach.views.drawing.scene import Scene, Source, after_steps, frame_steps, scene_of
from somteach.views.drawing.viewport import Viewport, shown_samples, viewport_of
from somteach.views.style import DATA, FAINT, INK, MUTED, NEIGHBOR, PAPER, SAMPLE, UNIT, WINNER

MOST_CLASSES = 12  # in the legend: more would leave the picture no room
# More lines than this, end to end in widths of the picture, only blacken it and slow it down.
MOST_INK = 400


def mesh(source: Source, features: Features = None, ax: Any = None) -> Any:
    """The units among the samples, with neighbors on the lattice joined by lines.

    A Step also shows its sample, its winner and an arrow for each move. More than three features
    are projected on the first two principal components, unless `features` picks up to three.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Problem is shown at its start, a Step as it happens, and a Trace at its end.
    features : list of str or int, optional
        The features to put on the axes, by name or by number from 1.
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
    >>> st.plot.mesh(trace[0]).get_title()
    'Step 1: unit 4 wins'
    """
    return MESH.still(source, ax, features)


def snapshots(
    trace: Trace, counts: Sequence[int] | None = None, features: Features = None, ax: Any = None
) -> Any:
    """The mesh at several moments of a run, side by side.

    Parameters
    ----------
    trace : Trace
        A finished run.
    counts : list of int, optional
        How many steps have been made at each moment. By default: none, a tenth, a third and all.
    features : list of str or int, optional
        The features to put on the axes, by name or by number from 1.
    ax : list of Axes, optional
        A panel for each moment. By default, those of a new figure.

    Returns
    -------
    Figure
        With a panel for each moment.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> figure = st.plot.snapshots(trace, [0, 3])
    >>> [ax.get_title() for ax in figure.axes]
    ['At the start', 'After 3 steps']
    """
    total = len(as_trace(trace))
    if counts is None:
        counts = sorted({0, math.ceil(total / 10), math.ceil(total / 3), total})
    counts = [whole("Each count", n, 0) for n in sequence("counts", counts, "[100, 200, 1000]")]
    view, states = viewport_of(trace, features), trace.states_after(counts)
    panels = style.panels(len(counts)) if ax is None else np.ravel(ax)
    if len(panels) != len(counts):
        raise InputError(f"ax has {counted(len(panels), 'panel')}, but needs {len(counts)}.")
    if ax is None:
        panels[0].figure.grows = True
    for panel, count, state in zip(panels, counts, states, strict=True):
        layers = MESH if panel is panels[0] else Layers(MESH.foreground)  # one legend is enough
        layers.draw(panel, view, Scene(trace.problem, state, after_steps(count))).label_outer()
    return panels[0].figure


def paths(
    trace: Trace, units: Sequence[int] | None = None, features: Features = None, ax: Any = None
) -> Any:
    """The way that each unit went, from a hollow dot at its start to where it ended.

    Parameters
    ----------
    trace : Trace
        A finished run.
    units : list of int, optional
        The units to follow, counted from 1. By default all, or on a big map five far apart.
    features : list of str or int, optional
        The features to put on the axes, by name or by number from 1.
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
    >>> st.plot.paths(trace, units=[1, 4]).get_title()
    'Paths over 3 steps'
    """
    scene = replace(scene_of(as_trace(trace)), title=f"Paths over {counted(len(trace), 'step')}")
    view, problem = viewport_of(trace, features), scene.problem
    if problem.kind.grows_to:
        raise InputError(f"The units of {problem.kind.title} come and go. Use snapshots.")
    numbers = ordinal(_far_apart(problem)) if units is None else sequence("units", units, "[1, 5]")
    followed = [index_of(whole("Each unit", number, 1, problem.units)) for number in numbers]
    ax = Layers(draw_samples).draw(ax, view, scene)
    tracks = view.units(trace.weights_after([0, *frame_steps(len(trace), 60)])).swapaxes(0, 1)
    if len(followed) < problem.units:
        _edges(ax, view, scene, FAINT)
    styles, bead = _unit_styles(scene), "o" if len(trace) <= 40 else ""
    for order, unit in enumerate(followed):
        color, shape = styles[unit]
        if not problem.unit_labels:  # with no classes, each path gets a color of its own
            color, _ = style.class_style(order)
        marks.lines(ax, tracks[[unit]], color, 1.2, alpha=0.85, zorder=3, marker=bead, ms=3)
        marks.dots(ax, tracks[unit, 0], PAPER, 8, mec=color, mew=1, zorder=5.5)
        marks.disc(ax, tracks[unit, -1], unit, color, shape)
    return ax


def _far_apart(problem: Problem) -> Array:
    """All of a few units. Of many, five: each the farthest on the lattice from those before it."""
    chosen = list(range(problem.units)) if problem.units <= marks.NUMBERED else [0]
    while len(chosen) < min(5, problem.units):
        away = [problem.grid.distances_from(unit, "euclidean") for unit in chosen]
        chosen.append(int(np.min(away, axis=0).argmax()))
    return np.sort(chosen)


def _legend(scene: Scene) -> dict[str, Any]:
    step, classes = scene.step, scene.classes
    entries = {name: marks.dot(*look) for name, look in classes.items()}
    if len(entries) > MOST_CLASSES:
        entries = {}
    if step and step.sample is not None:
        entries["sample"] = marks.dot(INK if classes else SAMPLE, "*", 12)
    if not step or classes:
        return entries
    if isinstance(step.winner, int):
        entries["winner"] = marks.dot(WINNER)
        if scene.problem.kind.takes("radius"):
            entries["neighbor"] = marks.dot(NEIGHBOR)
    return entries | {"unit": marks.dot(UNIT), "data": marks.dot(DATA, size=5)}


def _mark_scale(ax: Any) -> float:
    """How large marks can be: 1 in a picture of its own, and less in a small panel."""
    inches = ax.get_position(original=True).size * ax.figure.bbox.size / ax.figure.dpi
    return float(np.clip(inches.min() / 3, 0.6, 1))


def _draw_mesh(ax: Any, view: Viewport, scene: Scene) -> None:
    _edges(ax, view, scene, "#3f95c5")
    if len(view.names) == 3 and len(scene.weights) <= 6:  # a line to the floor shows the depth
        feet = view.place(np.where(view.matrix[:, 0] == 0, view.origin, scene.weights))
        legs = np.stack([view.units(scene.weights), feet], axis=1)
        marks.lines(ax, legs, DATA, 0.7, marker="_", ms=5, mew=1.5, zorder=1)
    draw_units(ax, view, scene)


def _edges(ax: Any, view: Viewport, scene: Scene, color: str) -> None:
    width = float(np.clip(3 / len(scene.weights) ** 0.25, 0.5, 1.2)) * _mark_scale(ax)
    marks.lines(ax, _thinned(view.units(scene.weights)[scene.edges], view), color, width, zorder=2)


def _lengths(segments: Array, view: Viewport) -> Array:
    """Of segments (segments × ends × 2), in widths of the page."""
    return np.linalg.norm((segments[:, 1] - segments[:, 0]) / np.ptp(view.page, axis=0), axis=1)


def _thinned(segments: Array, view: Viewport) -> Array:
    """All the short segments and, where there are too many long ones, an even share of those."""
    lengths = _lengths(segments, view).clip(max=1)
    long = lengths > 0.02
    stride = 1 + int(lengths[long].sum() / MOST_INK)
    return np.concatenate([segments[~long], segments[long][::stride]])


def _unit_styles(scene: Scene) -> list[tuple[str, str]]:
    """Each unit's color and marker."""
    if classes := scene.classes:
        return [classes[label] for label in scene.problem.unit_labels]
    return [(color, "o") for color in scene.unit_colors]


def draw_units(ax: Any, view: Viewport, scene: Scene) -> None:
    """The samples, the units, and what happened to them in the scene's step."""
    draw_samples(ax, view, scene)
    points, styles, by_class = view.units(scene.weights), _unit_styles(scene), bool(scene.classes)
    if len(points) <= marks.NUMBERED and _mark_scale(ax) > 0.7:
        size: float = marks.DISC
        for unit, point in enumerate(points):
            marks.disc(ax, point, unit, *styles[unit])
    else:
        size = float(np.clip(48 / len(points) ** 0.5, 2.2, 8)) * _mark_scale(ax)
        edge = {"mec": INK, "mew": 0.8} if by_class else {}  # samples have the same colors
        for color, shape in dict.fromkeys(styles):
            own = [each == (color, shape) for each in styles]
            marks.dots(ax, points[own], color, size, shape, zorder=4, **edge)
        if scene.winner is not None and not by_class:
            marks.dots(ax, points[scene.winner], WINNER, 7.5, zorder=8.5)
    for circled in {scene.picked, scene.winner if by_class else None} - {None}:
        marks.ring(ax, points[circled], size + 8)
    if scene.step is not None:
        _moves(ax, view, scene, scene.step, size)
    if scene.shows_start and scene.picked in range(scene.problem.units):
        start = view.units(scene.problem.weights)[scene.picked]
        marks.dots(ax, start, PAPER, 6, "s", mec=INK, zorder=5.7)
        marks.write(ax, start, "start", size=7.5, shift=(0, -16))


def _moves(ax: Any, view: Viewport, scene: Scene, step: Step, size: float) -> None:
    """An arrow for each unit that moved. Among many, only the winner gets a full one."""
    starts, ends = view.units(step.starts), view.units(step.after)
    # In a batch, each sample pulls on its winner.
    if step.sample is None and len(step.x) <= 200 and not scene.hides("winner"):
        pulls = np.stack([view.place(step.x), starts[step.winner]], axis=1)
        marks.lines(ax, pulls[~np.isnan(step.x).any(axis=1)], SAMPLE, 0.8, ls=":", zorder=2)
    if scene.hidden:
        return
    moves, moved = np.stack([starts, ends], axis=1), np.flatnonzero((starts != ends).any(axis=1))
    styles, lengths = _unit_styles(scene), _lengths(moves, view)
    if size < marks.DISC and len(moved) > 2:
        tails, tips = _thinned(moves[lengths > 0.005], view).swapaxes(0, 1)
        marks.small_arrows(ax, tails, tips, INK if scene.classes else NEIGHBOR, 0.45 + size / 16)
        moved = moved[moved == scene.winner]
    for unit in moved:
        color = styles[unit][0]
        marks.dots(ax, starts[unit], PAPER, 5, mec=color, mew=1, zorder=5.5)
        if lengths[unit] > 0.055:
            marks.arrow(ax, starts[unit], ends[unit], color, short=max(size / 2, 3))
        else:  # there is no room for a head
            marks.lines(ax, moves[[unit]], color, 1.6, zorder=5)


def draw_samples(ax: Any, view: Viewport, scene: Scene) -> None:
    """The samples as dots, and the step's own as a star."""
    problem, shown = scene.problem, shown_samples(scene.problem)
    if not view.projected:  # a sample with no value on one of the axes has no place
        shown = shown[~np.isnan(problem.samples[shown][:, view.matrix.any(axis=1)]).any(axis=1)]
    points = view.place(problem.samples[shown])
    size = float(np.clip(30 / max(len(shown), 1) ** 0.36, 2, 7)) * _mark_scale(ax)
    if classes := scene.classes:
        labels = np.array(problem.labels)[shown]
        for name, (color, shape) in classes.items():
            marks.dots(ax, points[labels == name], color, size, shape, alpha=0.5, zorder=1)
    elif is_color(problem):
        colors = problem.samples[shown] / (255 if np.nanmax(problem.samples) > 1 else 1)
        ax.scatter(*points.T, size**2, np.nan_to_num(colors).clip(0, 1), alpha=0.6, linewidths=0)
    else:
        marks.dots(ax, points, DATA, size, alpha=1 if len(shown) < 50 else 0.7, zorder=1)
    if len(problem.samples) <= marks.NUMBERED:
        for spot in np.unique(points, axis=0):
            numbers = ",".join(map(str, ordinal(shown[(points == spot).all(axis=1)])))
            marks.write(ax, spot, numbers, MUTED, 7.5, ha="left", shift=(7, 8))
    if scene.step is not None and scene.step.sample is not None:
        color = classes[problem.labels[scene.step.sample]][0] if classes else SAMPLE
        _star(ax, view, scene, scene.step, color)


def _star(ax: Any, view: Viewport, scene: Scene, step: Step, color: str) -> None:
    """A sample with one feature, or with a value missing, could be anywhere along a line."""
    unit, unknown = 0 if scene.winner is None else step.winner, np.isnan(step.x)
    spot = view.place(np.where(unknown, step.before[unit], step.x))
    if len(view.names) < 3 and not view.projected:
        for direction in view.matrix[unknown] if len(view.names) == 2 else np.array([[0, 1]]):
            marks.lines(ax, [np.where(direction != 0, view.page, spot)], color, ls="--")
    if scene.winner is not None and len(view.names) > 1:
        marks.lines(ax, [[view.place(step.before[unit]), spot]], color, 1.1, ls=":", zorder=3)
    layer = 5.8 if len(scene.weights) <= marks.NUMBERED else 8  # under numbers, but over a crowd
    marks.dots(ax, spot, color, 17, "*", zorder=layer, mec=INK if scene.classes else PAPER)


MESH = Layers(_draw_mesh, legend=_legend, places=among_samples)
