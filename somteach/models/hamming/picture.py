"""The Hamming net's exemplars after a sample, with the places where they differ from it."""

from typing import Any

import numpy as np
from matplotlib.patches import Patch

from somteach.core.errors import InputError
from somteach.core.numbers import ordinal
from somteach.views.drawing import marks
from somteach.views.drawing.layers import Layers, blank_axes
from somteach.views.drawing.patterns import draw_patterns, pattern_shape
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport
from somteach.views.style import FAINT, MUTED, NEIGHBOR, SAMPLE, UNIT

MOST_SHOWN = 8
BITS = {"1": UNIT, "−1": FAINT, "1, differs": NEIGHBOR, "−1, differs": "#fbe7bd"}


def exemplars(source: Source, ax: Any = None) -> Any:
    """A Hamming net's exemplars: the first eight or, in a Step, the eight that score highest.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Step also shows its sample, where each exemplar differs from it, and the scores.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.exemplars(st.examples.hamming().run()[0]).get_title()
    'Step 1: unit 1 wins'
    """
    if (kind := scene_of(source).problem.kind).folder != __package__:
        raise InputError(f"Only the Hamming net has exemplars, not {kind.title}.")
    return EXEMPLARS.still(source, ax)


def _legend(scene: Scene) -> dict[str, Any]:
    return {name: Patch(color=BITS[name]) for name in list(BITS)[: 4 if scene.step else 2]}


def _draw_exemplars(ax: Any, view: Viewport, scene: Scene) -> None:
    step, best, patterns = scene.step, np.arange(len(scene.weights)), []
    if step is not None:
        best = np.argsort(-step.distances, kind="stable")
        patterns.append((f"sample {ordinal(step.sample)}", np.where(step.x > 0, SAMPLE, FAINT)))
    for unit in np.sort(best[:MOST_SHOWN]):
        bits, name = scene.weights[unit], f"unit {ordinal(unit)}"
        colors = np.where(bits > 0, BITS["1"], BITS["−1"])
        if step is not None:
            marked = np.where(bits > 0, BITS["1, differs"], BITS["−1, differs"])
            colors = np.where(bits == step.x, colors, marked)
            name += " wins" if unit == scene.winner else ""
            name += f": score {step.distances[unit]:g}"
        patterns.append((name, colors))
    draw_patterns(ax, patterns, pattern_shape(scene.problem))
    if len(best) > MOST_SHOWN:
        marks.write(ax, (0.5, 0.005), f"{MOST_SHOWN} of {len(best):,} units", MUTED, 8)


EXEMPLARS = Layers(_draw_exemplars, blank_axes, _legend, in_parts=False)
PICTURES = {"exemplars": EXEMPLARS}
PLOTS = (exemplars,)
