"""The kept figure that draws a run's pictures, frame after frame."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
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
        self.figure, self.pixels = figure, figure.canvas.copy_from_bbox(figure.bbox)

    @contextmanager
    def drawn_over(self) -> Iterator[None]:
        """What the block adds to the axes is painted on the background, and taken off them."""
        self.figure.canvas.restore_region(self.pixels)
        standing = set(self._artists())
        try:
            yield
        finally:
            added = [artist for artist in self._artists() if artist not in standing]
            for artist in sorted(added, key=lambda artist: artist.get_zorder()):
                self.figure.draw_artist(artist)
                artist.remove()

    def _artists(self) -> list[Any]:
        return [artist for ax in self.figure.axes for artist in ax.get_children()]


class FrameRenderer:
    """One kept figure. Its background is drawn when it changes, and each step over that."""

    def __init__(self, dpi: float, titled: bool = False) -> None:
        self.figure: Any = style.new_figure(SIZES[1])
        self.figure.set_dpi(dpi)
        self.panels: list[tuple[Any, Layers]] = []  # each of the axes, and what is drawn on it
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
            with self._background.drawn_over():
                for ax, layers in self.panels:
                    layers.foreground(ax, self.view, scene)
            if self._titled:
                first = self.figure.axes[0]
                first.title.set_text(scene.title)
                first.draw_artist(first.title)
            return image_of(self.figure)

    def _draw_background(self, picture: tuple[Layers, ...]) -> None:
        self.figure.clear()
        self.figure.set_size_inches(SIZES[len(picture)])
        self.panels = [
            (style.add_axes(self.figure, 1, len(picture), number), layers)
            for number, layers in enumerate(picture, 1)
        ]
        for ax, layers in self.panels:
            layers.background(ax, self.view, self.scene)
        # "compressed" would shrink the mesh to the height of a line of cells beside it.
        style.use_layout(self.figure, "compressed" if len(picture) == 1 else "constrained")
        if self._titled:
            style.caption(self.figure.axes[0], " ")  # room for each frame's own title
        self._background = Background(self.figure)


def image_of(figure: Any) -> Image.Image:
    return Image.fromarray(np.asarray(figure.canvas.buffer_rgba())).convert("RGB")


def encoded(image: Image.Image, format: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()
