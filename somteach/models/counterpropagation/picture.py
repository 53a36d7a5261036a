"""What a counterpropagation network answers, beside the targets that it should."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from somteach.core.errors import InputError
from somteach.core.numbers import Array
from somteach.models.counterpropagation.rule import output
from somteach.runs.problem import Problem
from somteach.views.drawing import marks
from somteach.views.drawing.layers import Layers
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport, shown_samples
from somteach.views.style import DATA, SAMPLE, UNIT


def outputs(source: Source, ax: Any = None) -> Any:
    """A counterpropagation network's first output, beside the targets.

    With one feature, both are drawn against it, and the output is a staircase with a step for each
    unit. With more, each sample's output is drawn against its target.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Problem is shown at its start, a Step as it happens, and a Trace at its end.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.outputs(st.examples.counterpropagation().run()).get_title()
    'After 3 steps'
    """
    if (kind := scene_of(source).problem.kind).folder != __package__:
        raise InputError(f"outputs draws a counterpropagation network, not {kind.title}.")
    return OUTPUTS.still(source, ax)


def _points(problem: Problem, inputs: Array, key: str) -> Array:
    """Where the "targets" of the samples, or the "output_weights" of the units, are on the page."""
    up = problem.model_settings[key][:, 0]
    return np.column_stack([inputs if inputs.shape[1] == 1 else up, up])


def _viewport(source: Source, features: None = None) -> Viewport:
    """An output stays between where it starts and the targets, and a weight does the same."""
    problem = scene_of(source).problem
    start = _points(problem, problem.weights, "output_weights")
    points = np.vstack([start, _points(problem, problem.samples, "targets")])
    low, high = points.min(axis=0), points.max(axis=0)
    margin = np.where(high > low, 0.07 * (high - low), 0.5)
    across = problem.feature_names[0] if problem.samples.shape[1] == 1 else "target"
    return Viewport((across, "output"), np.array([low - margin, high + margin]))


def _legend(scene: Scene) -> dict[str, Any]:
    entries = {"a sample": marks.dot(UNIT), "output = target": Line2D([], [], c=DATA, ls="--")}
    if scene.weights.shape[1] == 1:
        entries = {"target": marks.dot(DATA, size=5), "output": Line2D([], [], color=UNIT)}
    return entries | ({"this step's target": marks.dot(SAMPLE, "*", 12)} if scene.step else {})


def _draw_outputs(ax: Any, view: Viewport, scene: Scene) -> None:
    problem, w, v = scene.problem, scene.weights, scene.state.v[:, 0]
    wanted, shown = _points(problem, problem.samples, "targets"), shown_samples(problem)
    if w.shape[1] == 1:
        marks.dots(ax, wanted[shown], DATA, 5)
        x = np.linspace(view.bounds[0, :1], view.bounds[1, :1], 1000)
        marks.lines(ax, [np.column_stack([x, output(problem.network, w, v, x)])], UNIT, 1.4)
        for unit, color in enumerate(scene.unit_colors if len(w) <= marks.NUMBERED else ()):
            marks.disc(ax, np.array([w[unit, 0], v[unit]]), unit, color)
    else:
        marks.lines(ax, [view.bounds], DATA, ls="--")
        answers = output(problem.network, w, v, problem.samples[shown])
        points = np.column_stack([wanted[shown, 0], answers])
        marks.dots(ax, points, UNIT, 7 if len(shown) < 50 else 4)
    if scene.step is not None:
        marks.dots(ax, wanted[scene.step.sample], SAMPLE, 17, "*", zorder=5)


OUTPUTS = Layers(_draw_outputs, legend=_legend, viewport=_viewport, in_parts=False)
PICTURES = {"outputs": OUTPUTS}
PLOTS = (outputs,)
