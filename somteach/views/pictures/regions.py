"""Which unit, or which class, would win each point of the picture."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba_array
from matplotlib.image import AxesImage, NonUniformImage

from somteach.core.errors import InputError
from somteach.core.nearest import nearest
from somteach.core.numbers import Array
from somteach.runs.problem import Problem
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import Viewport, viewport_of
from somteach.views.pictures.meshes import MESH, draw_units
from somteach.views.style import MUTED, UNIT, WINNER

COARSE = 96  # points along each side at first; only borders are looked at closer


def voronoi(source: Source, features: Features = None, ax: Any = None) -> Any:
    """The region that each unit wins, by the problem's own distance.

    A Step shows the regions as its sample found them. With more than two features, this is a slice
    through the samples' mean: along `features`, or else the first two principal components.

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
    >>> st.plot.voronoi(st.examples.neighbors()).get_title()
    'At the start'
    """
    kind = scene_of(source).problem.kind
    if not kind.has_prototypes:
        raise InputError(f"In {kind.title}, units have no regions. Use network.")
    return VORONOI.still(source, ax, features)


def decision_regions(source: Source, features: Features = None, ax: Any = None) -> Any:
    """Where an LVQ network answers with each class. More features are sliced as in `voronoi`.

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
    >>> st.plot.decision_regions(st.examples.lvq1()).get_title()
    'At the start'
    """
    if not scene_of(source).classes:
        raise InputError("Only units with classes (LVQ) have decision regions. Use voronoi.")
    return voronoi(source, features, ax)


def winners_across(problem: Problem, weights: Array, view: Viewport, draft: bool = False) -> Array:
    """The winner at each point of a fine grid over the page: rows from the bottom × columns."""
    low, high = view.page
    winners = np.zeros((COARSE, COARSE), dtype=np.int16)
    unsure = np.ones(winners.shape, dtype=bool)
    # Each doubling costs about twice the one before, so a network with many weights gets fewer.
    doublings = 3 if weights.size <= 4_000 else 2 if weights.size <= 16_000 else 1
    for doubling in range(doublings if draft else 1 + doublings):
        if doubling:
            parts = winners, _borders(winners)
            winners, unsure = (part.repeat(2, axis=1).repeat(2, axis=0) for part in parts)
        rows, columns = np.divmod(np.flatnonzero(unsure), len(unsure))  # faster than nonzero
        points = low + (np.column_stack([columns, rows]) + 0.5) / len(winners) * (high - low)
        winners[rows, columns] = nearest(problem.network, weights, view.vectors(points))
    return winners


def _borders(regions: Array) -> Array:
    """The points that touch another region."""
    down, across = regions[1:] != regions[:-1], regions[:, 1:] != regions[:, :-1]
    down, across = np.pad(down, ((1, 1), (0, 0))), np.pad(across, ((0, 0), (1, 1)))
    return down[1:] | down[:-1] | across[:, 1:] | across[:, :-1]


def _draw_regions(ax: Any, view: Viewport, scene: Scene) -> None:
    problem, classes, units = scene.problem, scene.classes, len(scene.competing)
    winners = winners_across(problem, scene.competing, view, scene.is_draft)
    thin, thick = units, units + 1  # the borders' colors come after the units'
    paints = np.where(_borders(winners), thin, winners)
    if classes:
        fills = to_rgba_array([classes[label][0] for label in problem.unit_labels], 0.16)
        class_of = np.unique(problem.unit_labels, return_inverse=True)[1].astype(np.int16)
        paints[_borders(class_of.take(winners))] = thick
    else:  # Steps of the golden section give units that are numbered alike unlike shades.
        fills = to_rgba_array([UNIT] * units, 0.03 + 0.13 * (np.arange(units) * 0.382 % 1))
        if scene.step is not None and scene.winner is not None:
            fills[scene.step.winner] = to_rgba_array(WINNER, 0.22)
    palette = np.vstack([fills, to_rgba_array([(MUTED, 0.15 if classes else 0.4), MUTED])])
    _add_image(ax, view, (palette * 255).astype(np.uint8).take(paints, axis=0))
    if scene.weights.shape[1] > len(view.names):
        marks.note(ax, "a slice through the mean")
    draw_units(ax, view, scene)


def _add_image(ax: Any, view: Viewport, pixels: Array) -> None:
    """Fill the page with these pixels, whose rows start at the bottom."""
    props: dict[str, Any] = {"extent": tuple(view.page.T.ravel()), "zorder": 0}
    if ax.bbox.size.min() < 0.7 * len(pixels):  # shrunk without smoothing, borders would break up
        ax.add_image(AxesImage(ax, origin="lower", resample=True, **props)).set_data(pixels)
    else:  # this kind is not resampled, which makes it several times as fast to draw
        x, y = np.linspace(view.page[0], view.page[1], 2 * len(pixels) + 1)[1::2].T
        ax.add_image(NonUniformImage(ax, **props)).set_data(x, y, pixels)


VORONOI = replace(MESH, foreground=_draw_regions, viewport=partial(viewport_of, most=2))
