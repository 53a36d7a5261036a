"""Each unit's activation as a bar, with an outline of what it was before."""

from typing import Any

import numpy as np
from matplotlib.patches import Patch

from somteach.core.errors import InputError
from somteach.core.numbers import Array, ordinal
from somteach.views.drawing import marks
from somteach.views.drawing.layers import Layers, data_axes
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport, visited
from somteach.views.style import INK, PAPER, UNIT

MOST_NUMBERED = 10  # bars that have room for their values


def activations(source: Source, ax: Any = None) -> Any:
    """The activations of a Maxnet or a Mexican hat network, as a bar for each unit.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Problem is shown at its start. A Step or a Trace is shown at its end, with an outline of
        how it began.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.activations(st.examples.maxnet().run()[-1]).get_title()
    'Step 5: unit 4 wins'
    """
    if not (kind := scene_of(source).problem.kind).settles:
        raise InputError(f"activations draws Maxnet and the Mexican hat, not {kind.title}.")
    return ACTIVATIONS.still(source, ax)


def _viewport(source: Source, features: None = None) -> Viewport:
    """Room for every unit, and for the activations all along the source."""
    seen = np.array([scene_of(source).problem.weights, *visited(source)])
    low, high = min(seen.min(), 0), max(seen.max(), 0) or 1
    bounds = np.array([[0.4, 1.12 * low], [seen.shape[1] + 0.6, 1.12 * high]])
    return Viewport(("unit", "activation"), bounds)


def _axes(ax: Any, view: Viewport, scene: Scene) -> None:
    data_axes(ax, view, scene)
    ax.locator_params("x", nbins=MOST_NUMBERED + 1, integer=True)


def _legend(scene: Scene) -> dict[str, Any]:
    was = "at the start" if scene.step is None else "before the step"
    entries = {was: Patch(facecolor="none", edgecolor=INK, ls="--"), "now": Patch(color=UNIT)}
    return entries if scene.step or scene.trace else {}


def _bars(heights: Array) -> Array:
    x = ordinal(np.arange(len(heights)))[:, None] + [-0.36, -0.36, 0.36, 0.36]
    return np.stack([x, np.outer(heights, [0, 1, 1, 0])], axis=-1)


def _draw_activations(ax: Any, view: Viewport, scene: Scene) -> None:
    marks.polygons(ax, _bars(scene.weights), scene.unit_colors, lw=0)
    if scene.step or scene.trace:
        before = scene.step.before if scene.step else scene.problem.weights
        marks.lines(ax, _bars(before), INK, 0.9, ls="--")
    paper = {"facecolor": PAPER, "edgecolor": "none", "pad": 0.5}
    for unit, a in enumerate(scene.weights if len(scene.weights) <= MOST_NUMBERED else ()):
        text = marks.short_number(a, scene.problem.decimals)
        marks.write(ax, (ordinal(unit), max(a, 0)), text, size=8, shift=(0, 8), bbox=paper)


ACTIVATIONS = Layers(_draw_activations, _axes, _legend, _viewport)
PICTURES = {"activations": ACTIVATIONS}
PLOTS = (activations,)
