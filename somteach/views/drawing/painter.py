"""A picture in two layers: a backdrop that holds for a whole run, and what each step paints on it.

A still draws both once. A widget or an animation keeps the backdrop.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from somteach.views.drawing.arguments import Features
from somteach.views.drawing.scene import Scene, Source, scene_of
from somteach.views.drawing.view import View, view_of
from somteach.views.style import caption, compress, new_axes

Layer = Callable[[Any, View, Scene], None]

SIZE = (4.8, 4.8)  # inches


@dataclass(frozen=True)
class Painter:
    """The two layers. `paint` only adds artists, so that they can be taken off."""

    backdrop: Layer
    paint: Layer
    flat: bool = False  # three features are projected too, not drawn in a box

    def still(self, source: Source, ax: Any, features: Features = None) -> Any:
        """The picture of a problem, a step or a run."""
        return self.draw(ax, view_of(source, features, self.flat), scene_of(source))

    def draw(self, ax: Any, view: View, scene: Scene) -> Any:
        """Both layers, with a title."""
        ax = new_axes(ax, SIZE)
        compress(ax.figure)
        self.backdrop(ax, view, scene)
        self.paint(ax, view, scene)
        caption(ax, scene.title)
        return ax
