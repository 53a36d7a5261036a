"""The PCA networks' weights as arrows, beside the principal components that they should find."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from somteach.core.errors import InputError
from somteach.core.initialization import principal_axes
from somteach.core.numbers import ordinal
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features
from somteach.views.drawing.layers import Layers, among_samples, data_axes
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport, shown_samples, viewport_of
from somteach.views.pictures.meshes import draw_samples
from somteach.views.style import CLASS_COLORS, FAINT, MUTED, SAMPLE

COLORS = tuple(color for color in CLASS_COLORS if color != SAMPLE)[:5]
COMPONENTS: dict[str, Any] = {"component 1": "--", "component 2": ":"}  # and their dashes


def axes(source: Source, features: Features = None, ax: Any = None) -> Any:
    """The weights of a Hebb, Oja or Sanger network (its first five units), as arrows from zero.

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
    >>> st.plot.axes(st.examples.oja()).get_title()
    'At the start'
    """
    if (kind := scene_of(source).problem.kind).folder != __package__:
        raise InputError(f"axes draws principal component networks, not {kind.title}. Use mesh.")
    return AXES.still(source, ax, features)


def _axes(ax: Any, view: Viewport, scene: Scene) -> None:
    data_axes(ax, view, scene)
    entries = {} if scene.step is None else {"sample": marks.dot(SAMPLE, "*", 12)}
    if len(view.names) == 2:
        for name, dashes in COMPONENTS.items():
            entries[name] = Line2D([], [], color=MUTED, linewidth=0.9, linestyle=dashes)
        turns = np.linspace(0, 2 * np.pi, 120)
        circle = np.column_stack([np.cos(turns), np.sin(turns)])
        entries["length 1"] = marks.lines(ax, [circle], FAINT, 1.2, zorder=0.5)
    marks.legend(ax, entries)


def _draw_weights(ax: Any, view: Viewport, scene: Scene) -> None:
    draw_samples(ax, view, scene)
    if len(view.names) == 2:
        samples = scene.problem.samples[shown_samples(scene.problem)]
        mean, width = samples.mean(axis=0), np.ptp(view.page, axis=0).sum()
        _, components = principal_axes(samples - mean)
        for axis, dashes in zip(components, COMPONENTS.values(), strict=False):
            ends = view.place(mean + np.outer([-width, width], axis))
            marks.lines(ax, [ends], MUTED, 0.9, ls=dashes, zorder=0.5)
    tails, tips = view.units(np.zeros_like(scene.weights)), view.units(scene.weights)
    for unit, (weights, color) in enumerate(zip(scene.weights, COLORS, strict=False)):
        if scene.step is not None:
            was = view.units(scene.step.before)[unit]
            marks.lines(ax, [[tails[unit], was]], color, 2, alpha=0.25, zorder=3)
            marks.lines(ax, [[was, tips[unit]]], color, 1, ls=":", zorder=3)
        marks.arrow(ax, tails[unit], tips[unit], color, 2.2)
        length = marks.short_number(float(np.linalg.norm(weights)))
        marks.note(ax, f"unit {ordinal(unit)}: length {length}", color, unit)


_viewport = partial(viewport_of, most=2, directions=True)
AXES = Layers(_draw_weights, _axes, viewport=_viewport, places=among_samples)
PICTURES = {"axes": AXES}
PLOTS = (axes,)
