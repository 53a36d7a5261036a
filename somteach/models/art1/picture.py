"""ART1's pictures: the templates that it has learned, and one step's search among them."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.patches import Patch, Rectangle

from somteach.core.errors import InputError
from somteach.core.numbers import ordinal
from somteach.runs.step import Step
from somteach.views.drawing import marks
from somteach.views.drawing.layers import Layers, blank_axes
from somteach.views.drawing.patterns import Shape, draw_pattern, draw_patterns, pattern_shape
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport
from somteach.views.style import EMPTY, FAINT, INK, MUTED, NEIGHBOR, SAMPLE, UNIT, WINNER

# The color of a bit, in the order of 2 t + x.
BITS = {"": EMPTY, "sample only": "#f6d9a0", "template only": "#a9d3ee", "in both": UNIT}
MOST_TEMPLATES, MOST_ROWS = 36, 6
# Across a row of the search, from 0 to 1: the middle of its pattern, and its bar for the match.
PATTERN_X, BAR_LEFT, BAR_WIDTH = 0.42, 0.64, 0.34


def templates(source: Source, shape: Shape | None = None, ax: Any = None) -> Any:
    """The top-down template of each unit of an ART1 network (its first 36).

    Parameters
    ----------
    source : Problem, Step or Trace
        A Problem is shown at its start, a Step as it happens, and a Trace at its end.
    shape : (int, int), optional
        The rows and columns in which to set out a pattern's bits.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.templates(st.examples.art1()).get_title()
    'At the start'
    """
    _refuse_other_models(source)
    return replace(TEMPLATES, foreground=partial(_draw_templates, shape=shape)).still(source, ax)


def search(step: Step, shape: Shape | None = None, ax: Any = None) -> Any:
    """One ART1 step: the units in the order tried, and each one's match against the vigilance.

    Parameters
    ----------
    step : Step
        A step of an ART1 run.
    shape : (int, int), optional
        The rows and columns in which to set out a pattern's bits.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.search(st.examples.art1().run()[2]).get_title()
    'Step 3: unit 3 wins'
    """
    _refuse_other_models(step)
    return replace(SEARCH, foreground=partial(_draw_search, shape=shape)).still(step, ax)


def _refuse_other_models(source: Source) -> None:
    if (kind := scene_of(source).problem.kind).folder != __package__:
        raise InputError(f"Only ART1 has templates and a search, not {kind.title}.")


def _draw_templates(ax: Any, view: Viewport, scene: Scene, shape: Shape | None = None) -> None:
    learned, patterns = scene.state.t, []
    for unit, template in enumerate(learned[:MOST_TEMPLATES]):
        color = WINNER if unit == scene.winner else FAINT if template.all() else UNIT
        unused = " (all ones)" if template.all() and len(learned) <= 16 else ""
        patterns.append((f"unit {ordinal(unit)}{unused}", np.where(template == 1, color, EMPTY)))
    draw_patterns(ax, patterns, pattern_shape(scene.problem, shape))
    if len(patterns) < len(learned):
        marks.write(ax, (0.5, 1), f"the first {len(patterns)} of {len(learned):,} units", MUTED)


def _draw_search(ax: Any, view: Viewport, scene: Scene, shape: Shape | None = None) -> None:
    if (step := scene.step) is None:
        raise InputError("search shows one step, such as problem.run()[2].")
    shape, found = pattern_shape(scene.problem, shape), step.detail
    vigilance = scene.problem.model_settings["vigilance"]
    waiting = [u for u in np.argsort(-step.distances, kind="stable") if u not in found.tried]
    units = [*found.tried[-MOST_ROWS:], *waiting][:MOST_ROWS]
    height = min(1 / (len(units) + 1), 0.24)
    room, line = (0.36, height * 0.86), BAR_LEFT + BAR_WIDTH * vigilance

    marks.write(ax, (0, height / 2), f"sample {ordinal(step.sample)}", ha="left", weight="bold")
    draw_pattern(ax, np.where(step.x == 1, SAMPLE, EMPTY), (PATTERN_X, height / 2), room, shape)
    above_line = np.clip(line, 0.74, 0.88), 1.5 * height - 0.08
    marks.write(ax, above_line, f"vigilance {marks.short_number(vigilance)}", size=8)
    if (skipped := len(found.tried) - MOST_ROWS) > 0:
        marks.write(ax, (0.81, height * 0.3), f"after {skipped} more resets", MUTED, 8)
    for row, unit in enumerate(units, 1):
        y, kinds = (row + 0.5) * height, (2 * step.state_before.t[unit] + step.x).astype(int)
        draw_pattern(ax, np.array(list(BITS.values()))[kinds], (PATTERN_X, y), room, shape)
        _match_row(ax, step, unit, y)
        marks.lines(ax, [[(line, y - 0.048), (line, y + 0.006)]], INK, 1.3)


def _match_row(ax: Any, step: Step, unit: int, y: float) -> None:
    """A unit's name and score on the left, and its match on the right."""
    verdict, color, ink = "not tried", FAINT, MUTED
    if unit == step.winner:
        verdict, color, ink = "wins", WINNER, INK
    elif unit in step.detail.tried:
        verdict, color, ink = "reset", NEIGHBOR, INK
    score = marks.short_number(step.distances[unit], step.problem.decimals)
    marks.write(ax, (0, y - 0.022), f"unit {ordinal(unit)}", ink, ha="left", weight="bold")
    marks.write(ax, (0, y + 0.022), f"score {score}", MUTED, 8, ha="left")
    match = step.detail.matches[unit]
    for share, fill in ((1, EMPTY), (match, color)):
        ax.add_artist(Rectangle((BAR_LEFT, y - 0.036), BAR_WIDTH * share, 0.032, color=fill, lw=0))
    text = f"match {marks.short_number(match, 2)}: {verdict}"
    marks.write(ax, (BAR_LEFT, y + 0.03), text, ink, 8, ha="left")


LEGEND = {name: Patch(color=color) for name, color in reversed(BITS.items()) if name}
SEARCH = Layers(_draw_search, blank_axes, lambda _: LEGEND, in_parts=False)
TEMPLATES = Layers(_draw_templates, blank_axes, in_parts=False)
PICTURES = {"search": SEARCH, "templates": TEMPLATES}
PLOTS = (search, templates)
