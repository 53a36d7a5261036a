"""The network as it is drawn on the board: inputs, units, and a weight on every line between."""

from typing import Any

import numpy as np

from somteach.core.errors import InputError
from somteach.core.numbers import Array, ordinal
from somteach.views.drawing import marks
from somteach.views.drawing.layers import Layers, blank_axes
from somteach.views.drawing.scene import VISIBLE_H, Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport
from somteach.views.fonts import plain, shortened
from somteach.views.style import INK, MUTED, PAPER, SAMPLE, WINNER, text_colors

NODE = 27  # points across
MOST_NODES = 8  # in a layer; the rest are left out
MOST_LABELS = 16  # a network with up to this many weights shows them all
LABEL_HEIGHT = 0.038  # as a share of the picture's
LEFT, RIGHT = 0.23, 0.7


def network(source: Source, ax: Any = None) -> Any:
    """The inputs, the units and their weights: thicker is larger, and dashed is negative.

    A Step adds its sample, each unit's score, the winner, and what each weight that moves becomes.
    Up to eight inputs and eight units are shown: first the winner, then those that move most.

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
    >>> st.plot.network(st.examples.fausett().run()[0]).get_title()
    'Step 1: unit 2 wins'
    """
    kind = scene_of(source).problem.kind
    if kind.grows_to:
        raise InputError(f"The units of {kind.title} come and go. Use mesh.")
    return NETWORK.still(source, ax)


def _column(count: int, x: float) -> Array:
    """Where a layer's nodes are drawn, as many as there is room for."""
    count = min(count, MOST_NODES)
    return np.array([(x, 0.06 + 0.94 * (row + 0.5) / count) for row in range(count)])


def _axes(ax: Any, view: Viewport, scene: Scene) -> None:
    """The inputs' names, and a heading for each layer."""
    blank_axes(ax, view, scene)
    ax.set_aspect("auto")
    names = scene.problem.feature_names
    for name, spot in zip(names, _column(len(names), LEFT), strict=False):
        label = marks.write(ax, spot, "", size=8 if len(name) < 7 else 7, shift=(-17, 0))
        label.set(**plain(name, 11, lines=2), ha="right", va="center")
    for x, name, total in ((LEFT, "inputs", len(names)), (RIGHT, "units", scene.problem.units)):
        heading = name if total <= MOST_NODES else f"{MOST_NODES} of {total:,} {name}"
        marks.write(ax, (x, 0.025), heading, MUTED)


def _active_units(scene: Scene) -> list[int]:
    """Those that the step is about: the picked one, the winner, and then the largest moves."""
    moves = np.abs(scene.weights - scene.competing).max(axis=1)
    chosen = [unit for unit in (scene.picked, scene.winner) if unit is not None]
    movers = [unit for unit in np.argsort(-moves, kind="stable")[:MOST_NODES] if moves[unit]]
    return list(dict.fromkeys([*chosen, *movers]))[:MOST_NODES]


def _unit_places(view: Viewport, scene: Scene) -> Array:
    """The active units get places, and then those numbered nearest to the first of them."""
    active, places = _active_units(scene), np.full((len(scene.weights), 2), np.nan)
    first = active[0] if active else 0
    nearby = np.argsort(np.abs(np.arange(len(places)) - first), kind="stable")
    shown = list(dict.fromkeys([*active, *nearby]))[:MOST_NODES]
    places[sorted(shown)] = _column(len(shown), RIGHT)
    return places


def _draw_network(ax: Any, view: Viewport, scene: Scene) -> None:
    inputs, places = _column(scene.weights.shape[1], LEFT), _unit_places(view, scene)
    shown, active = np.flatnonzero(~np.isnan(places[:, 0])).tolist(), _active_units(scene)
    others = shown if len(inputs) * len(shown) <= MOST_LABELS else ()
    labeled = list(dict.fromkeys([*active, *others]))
    while len(labeled) > 2 and _label_place(inputs, places[labeled])[0] < LABEL_HEIGHT:
        labeled.pop()
    _, share = _label_place(inputs, places[labeled])
    largest = np.abs(scene.competing[shown, : len(inputs)]).max() or 1
    for unit in shown:
        spot, color = places[unit], scene.unit_colors[unit]
        props = {"alpha": 0.3, "zorder": 1} if active and unit not in active else {"alpha": 0.8}
        box = {"boxstyle": "round,pad=0.2", "fc": PAPER, "ec": color, "linewidth": 0.7}
        weights = zip(scene.competing[unit], scene.weights[unit], strict=True)
        for start, (old, new) in zip(inputs, weights, strict=False):
            width = 0.5 + 2.6 * abs(old) / largest
            marks.lines(ax, [[start, spot]], color, width, ls="--" if old < 0 else "-", **props)
            if unit in labeled:
                texts = (marks.short_number(w, scene.problem.decimals) for w in (old, new))
                text = " → ".join(dict.fromkeys(texts))
                marks.write(ax, spot + (start - spot) * share, text, size=8, bbox=box)
        marks.dots(ax, spot, color, NODE, zorder=4)
        marks.write(ax, spot, ordinal(unit), text_colors(color)[0], 9.5, weight="bold")
        notes, ink = "\n".join(_notes(scene, unit)), WINNER if unit == scene.winner else INK
        marks.write(ax, spot, notes, ink, ha="left", va="center", shift=(18, 0))
    if scene.picked is not None:
        marks.ring(ax, places[scene.picked], NODE + 5)
    marks.dots(ax, inputs, "#e3f5ef", NODE, mec=SAMPLE, mew=1.2, zorder=4)
    if scene.step is not None and scene.step.sample is not None:
        for spot, x in zip(inputs, scene.step.x, strict=False):
            value = marks.short_number(x, 2 if abs(x) >= 0.01 else None)
            marks.write(ax, spot, value, size=9 if len(value) < 5 else 7 if len(value) < 7 else 6)


def _label_place(inputs: Array, units: Array) -> tuple[float, float]:
    """The widest gap that labels can have, and how far along the lines from the units that is."""

    def gap(share: float) -> float:
        heights = np.add.outer((1 - share) * units[:, 1], share * inputs[:, 1])
        return np.diff(np.sort(heights.ravel())).min(initial=3 * LABEL_HEIGHT)  # more is no better

    middle_first = sorted(np.arange(18, 46) / 60, key=lambda share: abs(share - 0.5))
    share = max(middle_first, key=gap)
    return gap(share), share


def _notes(scene: Scene, unit: int) -> list[str]:
    """A unit's class, its score, and what the step does with it."""
    problem, step = scene.problem, scene.step
    label = problem.unit_labels[unit] if problem.unit_labels else ""
    notes = [f"class {label}" if len(label) < 4 else shortened(label, 13)] if label else []
    if step is None or scene.hides(problem.stages[0].key):
        return notes
    if step.sample is None:
        return [] if scene.hides("winner") else [f"won {step.detail.hits[unit]:,}"]
    score = "y" if problem.stages[0].key == "y" else "score"
    if problem.kind.has_prototypes:
        score = "x·w" if problem.distance == "dot" else "d"
    notes.append(f"{score} = {marks.short_number(step.distances[unit], problem.decimals)}")
    if unit == scene.winner:
        notes.append("winner")
    elif scene.h is not None and abs(scene.h[unit]) >= VISIBLE_H:
        notes.append("moves" if scene.h[unit] > 0 else "moves away")
    elif unit in scene.resets:
        notes.append("reset")
    return notes


NETWORK = Layers(_draw_network, _axes, places=_unit_places)
