"""What every widget has: a frame, a line for messages, and a picture to click and drag on."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from PIL import Image

from somteach.core.errors import InputError
from somteach.core.numbers import Array
from somteach.explain import html
from somteach.explain.templates import render_page
from somteach.views.renderer import FINE_DPI, encoded

VIEW = "application/vnd.jupyter.widget-view+json"
OFFLINE = '<div class="st-message st-offline">Run the cell to use these controls.</div>'
KEYS = "Arrow keys move the cursor, Space is a click, and Shift with an arrow key is a drag."


class Pointer(anywidget.AnyWidget):
    """A clear sheet over a picture, which reports mouse, touch and keys as clicks and drags."""

    _esm = Path(__file__).with_name("pointer.js").read_text(encoding="utf-8")
    drags = traitlets.Bool().tag(sync=True)  # if not, a finger scrolls the page
    # How far an arrow key moves the cursor, in shares of the picture.
    stride = traitlets.List([0.02, 0.02]).tag(sync=True)
    label = traitlets.Unicode().tag(sync=True)


class Card(ABC):
    """A widget around a matplotlib figure. Points are in the pixels of that figure."""

    _frame: Image.Image | None = None  # the picture on show

    def __init__(self, figure: Any) -> None:
        self._figure, self.error = figure, ""
        self._is_updating = self._is_dragging = False
        self._message, self._hint = widgets.HTML(layout={"margin": "0"}), widgets.HTML()
        self._image, self._pointer = widgets.Image(format="jpeg"), Pointer()
        self._picture = widgets.Box([self._image, self._pointer]).add_class("st-picture")
        self._pointer.on_msg(lambda _, event, __: self._on_pointer(**event))
        own = Path(__file__).with_name("card.css").read_text(encoding="utf-8")
        style = f"<style>{html.STYLE}{render_page('tiles.css')}{own}</style>{OFFLINE}"
        sheet = widgets.HTML(style, layout={"margin": "0"})
        self.widget = widgets.VBox([sheet]).add_class("st-card")

    @abstractmethod
    def _click(self, point: Array, shift: bool) -> None: ...

    @abstractmethod
    def _drag(self, path: Array, seen: int, shift: bool) -> None:
        """A drag so far. The last call ended at `path[seen]`; a first has 0."""

    def _on_pointer(self, path: list[list[float]], seen: int, shift: bool, ended: bool) -> None:
        points, self._is_dragging = path * self._figure.bbox.size, not ended
        try:
            if len(points) == 1:
                self._click(points[0], shift)
            else:
                self._drag(points, seen, shift)
        finally:
            self._is_dragging = False
            self._pointer.send("ready")

    def _show(self, image: Image.Image, hint: str, drags: bool) -> None:
        if self._is_dragging and self._figure.dpi >= FINE_DPI:
            image = image.reduce(2)  # the browser keeps up better, and the drop sharpens it
        self._frame = image
        self._image.value = encoded(image, "jpeg", quality=85, subsampling="4:4:4")
        is_wide = image.width > image.height
        (self._picture.add_class if is_wide else self._picture.remove_class)("st-wide")
        self._hint.value = f'<div class="st-muted">{hint} <span class="st-keys">{KEYS}</span></div>'
        self._pointer.label, self._pointer.drags = f"Picture. {hint} {KEYS}", drags

    def _say(self, text: str, role: str = "alert") -> None:
        """Show an error, or with the role "status" a remark. An empty text clears the line."""
        self.error = text if role == "alert" else ""
        self._message.value = text and f'<div class="st-message" role="{role}">{escape(text)}</div>'

    @contextmanager
    def _updating(self) -> Iterator[None]:
        """Controls that the block sets are no move of the student's. Its `error` is shown.

        So is whatever it raises, which JupyterLab would hide.
        """
        self._is_updating, self.error = True, ""
        try:
            yield
        except InputError as error:
            self.error = str(error)
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}"
        finally:
            self._is_updating = False
            self._say(self.error)

    def _still(self) -> Image.Image | None:
        """The picture for a viewer that runs no widgets."""
        return self._frame

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id}
        bundle = {VIEW: view, "text/plain": repr(self)}
        if still := self._still():
            bundle["image/png"] = base64.b64encode(encoded(still, "png")).decode()
        return bundle


def heading(title: str, subtitle: str = "") -> widgets.HTML:
    text = '<span class="st-title">{}</span> &nbsp;<span class="st-muted">{}</span>'
    return widgets.HTML(text.format(escape(title), escape(subtitle)), layout={"flex": "1 1 90px"})


def row(*children: widgets.Widget) -> widgets.HBox:
    """Controls side by side, which wrap in a narrow window."""
    return widgets.HBox(children).add_class("st-row")


def button(label: str, action: Callable[[], object], style: str = "") -> widgets.Button:
    """A button with a text label, since Colab loses icons."""
    made = widgets.Button(description=label, button_style=style)
    made.on_click(lambda _: action())
    return made
