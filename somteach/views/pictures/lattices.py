"""Who moves with the winner: its neighborhood on the lattice, alone or beside the data space."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.colors import LinearSegmentedColormap, to_rgba, to_rgba_array

from somteach.core.errors import InputError, choice
from somteach.core.numbers import index_of, ordinal
from somteach.core.settings import number, whole
from somteach.runs.problem import Problem
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features
from somteach.views.drawing.cells import CellLayout, cells_of
from somteach.views.drawing.layers import Layers
from somteach.views.drawing.scene import Scene, Source, scene_of, setting_text
from somteach.views.drawing.viewport import Viewport, viewport_of
from somteach.views.pictures.meshes import MESH

# From h = −1 (pushed away) through 0 to 1.
H_COLORS = LinearSegmentedColormap.from_list("h", ["#56b4e9", style.EMPTY, style.NEIGHBOR], N=255)
RING_COLORS = to_rgba_array([style.NEIGHBOR, "#f7dc9c", "#9fd2f1", "#dcedf8"])
MOST_NUMBERED = 64  # units that carry their own number above their value


def lattice(
    source: Source,
    unit: int | None = None,
    show: str = "h",
    radius: float | None = None,
    ax: Any = None,
) -> Any:
    """The lattice, with the neighborhood of one unit.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Step shows its own winner and radius. The others show the middle unit, at the first
        radius.
    unit : int, optional
        Another unit to take as the winner, counted from 1.
    show : {"h", "rings", "distance", "units"}
        What each cell shows: its h, its ring's number, its distance on the lattice, or only its own
        number.
    radius : float, optional
        Another radius.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.lattice(st.examples.neighbors(), unit=2, show="rings").get_title()
    'Rings around unit 2'
    """
    show, scene = choice("show", show, ("h", "rings", "distance", "units")), scene_of(source)
    problem, step = scene.problem, scene.step
    if not (problem.kind.has_prototypes and problem.kind.has_lattice):
        raise InputError(f"{problem.kind.title} has no lattice. st.explore has its pictures.")
    grid, h, winner = problem.grid, scene.h, scene.winner
    if unit is not None or h is None or winner is None:
        h, winner = None, _chosen_unit(problem, unit)
    size = (step.radius or 0.0) if step else float(problem.plan[0].radius.at(0))
    size = number("radius", size if radius is None else radius)
    if h is None or radius is not None:
        h = problem.network.neighborhood(winner, size)
    values, colors, title = h, H_COLORS((h + 1) / 2), f"h around unit {ordinal(winner)}"
    if show == "rings":
        values, title = grid.distances_from(winner), f"Rings around unit {ordinal(winner)}"
        colors = RING_COLORS[(values.astype(int) - 1) % len(RING_COLORS)]
    elif show == "distance":
        values = grid.distances_from(winner, problem.lattice_distance)
        title = f"Distance from unit {ordinal(winner)}: {problem.lattice_distance}"
    elif problem.takes("radius"):
        title += f": {problem.neighborhood}, radius {setting_text(size)}"
    if grid.wrap and grid.kind != "ring":
        title += "\n(opposite edges are joined)"

    cells = cells_of(grid)
    ax, _ = cells.axes(ax, title)
    _paint(ax, cells, colors, None if show == "units" else values, winner)
    cells.outline(ax, [winner])
    return ax


def linked(source: Source, unit: int | None = None, features: Features = None) -> Any:
    """The data space beside the lattice, with the same unit lit in both.

    A Step lights its winner, and the neighbors that move with it. A Problem or a Trace lights one
    unit, and those next to it on the lattice.

    Parameters
    ----------
    source : Problem, Step or Trace
        A Problem is shown at its start, a Step as it happens, and a Trace at its end.
    unit : int, optional
        The unit to light, counted from 1. By default, the middle one. In a Step it is circled.
    features : list of str or int, optional
        The features to put on the axes, by name or by number from 1.

    Returns
    -------
    Figure
        With the two panels.

    Examples
    --------
    >>> import somteach as st
    >>> [ax.get_title() for ax in st.plot.linked(st.examples.neighbors(), unit=2).axes]
    ['At the start: the data space', 'Unit 2 on the lattice']
    """
    scene = scene_of(source)
    problem, picked = scene.problem, _chosen_unit(scene.problem, unit)
    if not problem.takes("lattice"):
        raise InputError(f"{problem.kind.title} has no lattice. Try st.plot.mesh.")
    if scene.winner is None:
        next_to = 1.0 * (problem.grid.distances_from(picked, "euclidean") < 1.01)
        scene = replace(scene, winner=picked, h=next_to, picked=picked)
    elif unit is not None:
        scene = replace(scene, picked=picked)
    view, (left, right) = viewport_of(source, features), style.panels(2, size=(4.2, 4.2))
    title = scene.title if scene.step else f"{scene.title}: the data space"
    MESH.draw(left, view, replace(scene, title=title))
    LATTICE.draw(right, view, replace(scene, title=f"Unit {ordinal(scene.winner)} on the lattice"))
    style.use_layout(right.figure, equal_heights=False)
    return right.figure


def _chosen_unit(problem: Problem, number: int | None) -> int:
    """The index of the unit with this number, or else of the middle one."""
    if number is not None:
        return index_of(whole("unit", number, 1, problem.units))
    return int(np.ravel_multi_index([(n - 1) // 2 for n in problem.shape], problem.shape))


def _paint(ax: Any, cells: CellLayout, colors: Any, values: Any, winner: int | None) -> None:
    """Each cell has its value, under its number on a small map with rows; or else the number."""
    if winner is not None:
        colors[winner] = to_rgba(style.WINNER)
    cells.fill(ax, colors)
    numbers = {unit: str(ordinal(unit)) for unit in range(len(colors))}
    if values is None:
        cells.write(ax, numbers, colors)
        return
    centers, room = cells.centers, cells.room
    if len(cells.grid.shape) > 1 and len(numbers) <= MOST_NUMBERED:
        top = replace(cells, centers=centers - room * (0, 0.34), room=room * (1, 0.36))
        if top.write(ax, numbers, colors, (5.5, 7), alpha=0.75):
            centers = centers + room * (0, 0.1)
    texts = {unit: marks.short_number(value, 2) for unit, value in enumerate(values)}
    replace(cells, centers=centers, room=room * (0.9, 0.6)).write(ax, texts, colors)


def _axes(ax: Any, view: Viewport, scene: Scene) -> None:
    cells_of(scene.problem.grid).axes(ax, "h on the lattice")


def _draw_h(ax: Any, view: Viewport, scene: Scene) -> None:
    """The scene's winner and h. A batch has many winners: there, h is around the picked unit."""
    problem, step, winner, h = scene.problem, scene.step, scene.winner, scene.h
    if step is not None and step.sample is None and winner is None and not scene.hidden:
        winner = _chosen_unit(problem, None) if scene.picked is None else scene.picked
        h = problem.network.neighborhood(winner, step.radius or 0.0)
    colors = H_COLORS((np.zeros(problem.units) if h is None else h) / 2 + 0.5)
    _paint(ax, cells_of(problem.grid), colors, h if step else None, winner)
    outline_picked(ax, view, scene)


def outline_picked(ax: Any, view: Viewport, scene: Scene) -> None:
    if scene.picked is not None:
        cells_of(scene.problem.grid).outline(ax, [scene.picked])


LATTICE = Layers(_draw_h, _axes, places=lambda _, scene: cells_of(scene.problem.grid).centers)
