"""A picture in two layers: a background for a whole run, and a foreground for each step.

A still draws both once. A widget or an animation keeps the background.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.patches import Polygon
from matplotlib.ticker import MaxNLocator

from somteach.core.numbers import Array
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.viewport import BOX_EDGES, Viewport, viewport_of
from somteach.views.fonts import shortened

Layer = Callable[[Any, Viewport, Scene], object]


def data_axes(ax: Any, view: Viewport, scene: Scene) -> None:
    """The axes of the view: plain ones, or a box. With one feature, the other counts the units."""
    ax.set(xlim=view.page[:, 0], ylim=view.page[:, 1])
    ax.set_aspect("equal" if view.true_shape else "auto")
    if len(view.names) == 3:
        _box(ax, view)
        return
    x, y = (*view.names, "unit")[:2]
    style.caption(ax, None, x, y)
    ax.locator_params(nbins=5, steps=[1, 2, 5, 10])
    if len(view.names) == 1:
        ticks = MaxNLocator(8, integer=True, steps=[1, 2, 5, 10]).tick_values(*view.page[:, 1])
        ax.set_yticks([tick for tick in ticks if 1 <= tick <= scene.problem.most_units])


def _box(ax: Any, view: Viewport) -> None:
    """The floor and the two far walls of a box, with a scale along three of its edges."""
    ax.set_axis_off()
    x, y, z = BOX_EDGES
    for corner, a, b in ((0 * x, x, y), (0 * x, y, z), (y, x, z)):
        wall = corner + np.array([0 * a, a, a + b, b])
        ax.add_artist(Polygon(wall, facecolor="#f6f7f9", edgecolor=style.FAINT, zorder=0))
    outwards = np.array([[-0.5, -0.9], [0.9, -0.7], [-1.2, 0]])
    letters = min(style.letters_across(ax, style.SMALL_SIZE) // 2, 24)  # an edge is half as wide
    edges = zip((0 * x, x, 0 * x), BOX_EDGES, outwards, view.names, *view.bounds, strict=True)
    for start, edge, outward, name, low, high in edges:
        ticks = MaxNLocator(3, steps=[1, 2, 5, 10]).tick_values(low, high)
        for tick in ticks[(low <= ticks) & (ticks <= high)]:
            spot, text = start + edge * (tick - low) / (high - low), f"{tick:,g}".replace("-", "−")
            marks.write(ax, spot, text, style.MUTED, 7.5, shift=10 * outward)
        props = {"rotation": np.degrees(np.arctan2(*edge[::-1])), "va": "center", "in_layout": True}
        marks.write(ax, start + edge / 2, shortened(name, letters), shift=23 * outward, **props)


def blank_axes(ax: Any, view: Viewport, scene: Scene) -> None:
    """A page to lay a diagram out on, from (0, 0) at the top left to (1, 1)."""
    ax.set(xlim=(0, 1), ylim=(1, 0), aspect="equal")
    ax.set_axis_off()


def among_samples(view: Viewport, scene: Scene) -> Array:
    """The `places` of a picture of the data space, where things can be dragged."""
    return view.units(scene.weights)


@dataclass(frozen=True)
class Layers:
    """The foreground only adds artists, so that they can be taken off."""

    foreground: Layer
    axes: Layer = data_axes
    legend: Callable[[Scene], dict[str, Any]] = lambda scene: {}  # each name, and its mark
    viewport: Callable[..., Viewport] = viewport_of
    # What the background shows of a scene. When that changes, it is drawn again.
    shows: Callable[[Scene], object] = lambda scene: None
    # Where each unit is drawn, for the pointer. NaN for one that is not.
    places: Callable[[Viewport, Scene], Array] | None = None
    in_parts: bool = True  # it draws nothing that a scene still hides

    def background(self, ax: Any, view: Viewport, scene: Scene) -> None:
        self.axes(ax, view, scene)
        marks.legend(ax, self.legend(scene))

    def still(self, source: Source, ax: Any, features: Features = None) -> Any:
        """The picture of a problem, a step or a run."""
        return self.draw(ax, self.viewport(source, features), scene_of(source))

    def draw(self, ax: Any, view: Viewport, scene: Scene) -> Any:
        ax = style.new_axes(ax)
        self.background(ax, view, scene)
        self.foreground(ax, view, scene)
        style.caption(ax, scene.title)
        return ax
