"""The kept figure that draws a run's pictures, frame after frame."""

import io
import threading
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image

from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing.layers import Layers
from somteach.views.drawing.scene import Scene, Source
from somteach.views.pictures.catalog import layers_for

SIZES = {1: (4.0, 4.0), 2: (7.6, 3.9)}  # in inches, for so many panels
FINE_DPI = 200  # twice what most screens show


class Background:
    """A figure as it stands now, to draw over again and again."""

    def __init__(self, figure: Any) -> None:
        figure.canvas.draw()
        self._figure, self._pixels = figure, figure.canvas.copy_from_bbox(figure.bbox)
        self._standing = {artist for ax in figure.axes for artist in ax.get_children()}

    def image(self) -> Image.Image:
        """The background under what has been added to the axes, which is then taken off them."""
        self._figure.canvas.restore_region(self._pixels)
        for ax in self._figure.axes:
            added = [artist for artist in ax.get_children() if artist not in self._standing]
            for artist in sorted(added, key=lambda artist: artist.get_zorder()):
                ax.draw_artist(artist)
                artist.remove()
        return Image.fromarray(np.asarray(self._figure.canvas.buffer_rgba())).convert("RGB")


class FrameRenderer:
    """One kept figure. Its background is drawn when it changes, and each step over that."""

    def __init__(self, dpi: float, titled: bool = False) -> None:
        self.figure: Any = style.new_figure(SIZES[1])
        self.figure.set_dpi(dpi)
        self._titled = titled
        self._lock = threading.Lock()  # JupyterLab runs widgets beside cells, in another thread
        self._framed: object = None  # what the view was fitted to
        self._content: object = None  # what the background shows

    def frame(
        self, trace: Trace, scene: Scene, name: str, framed_by: Source | None = None
    ) -> Image.Image:
        """The named picture of a step of a run. The axes fit that run, or else `framed_by`."""
        picture, problem = layers_for(name, scene), trace.problem
        with self._lock:
            self.scene = scene = replace(scene, trace=trace)
            if (framed := (picture, framed_by or trace)) != self._framed:
                self.view, self._framed = picture[0].viewport(framed[1]), framed
            shown = [layers.shows(scene) for layers in picture]
            content = (picture, self.view, problem.grid, problem.labels, shown)
            if content != self._content:
                self._draw_background(picture)
                self._content = content
            for ax, layers in self.panels:
                layers.foreground(ax, self.view, scene)
            if self._titled:
                first = self.figure.axes[0]
                first.add_artist(copy(first.title)).set(text=scene.title, clip_on=False)
            return self._background.image()

    def _draw_background(self, picture: tuple[Layers, ...]) -> None:
        self.figure.clear()
        self.figure.set_size_inches(SIZES[len(picture)])
        self.panels: list[tuple[Any, Layers]] = []  # each of the axes, and what is drawn on it
        for number, layers in enumerate(picture, 1):
            ax = style.add_axes(self.figure, 1, len(picture), number)
            layers.background(ax, self.view, self.scene)
            self.panels.append((ax, layers))
        if self._titled:
            style.caption(self.figure.axes[0], " ")  # room for each frame's own title
        # A mesh must not shrink to the height of a line of cells beside it.
        style.use_layout(self.figure, equal_heights=len(picture) == 1)
        self._background = Background(self.figure)


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
