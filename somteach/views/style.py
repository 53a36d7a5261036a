"""The style that every picture shares. The colors are Okabe and Ito's color-blind-safe set.

Our figures are kept apart from pyplot, so they change no settings and are freed like any other
object. They, and their axes, show themselves when they are the last line of a notebook cell.
"""

import io
import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from somteach.core.errors import InputError, quoted
from somteach.core.settings import number, sequence, whole
from somteach.views.fonts import plain

INK = "#1f2430"
MUTED = "#6b7280"
FAINT = "#d5d9e0"
EMPTY = "#f1f3f6"  # a cell with nothing in it
PAPER = "#ffffff"  # pictures are opaque, so they read the same in a dark theme

DATA = "#aab2bf"
UNIT = "#0072b2"
WINNER = "#d55e00"
NEIGHBOR = "#e69f00"
SAMPLE = "#009e73"

# Okabe and Ito's eight come first. The rest were chosen to lie far from them and from each other.
CLASS_COLORS: tuple[str, ...] = (
    *(UNIT, WINNER, SAMPLE, "#cc79a7", NEIGHBOR, "#56b4e9", "#f0e442", INK),
    *("#8866ee", "#88aa11", "#771111", "#22ddcc", "#221199", "#887744", "#bb22aa", "#33dd55"),
    *("#cc3355", "#555511", "#775577", "#bbcc88", "#114477", "#eebbdd", "#118811", "#991166"),
    *("#7788bb", "#ffaa88", "#551166", "#66bb99", "#6633bb"),
)
MARKERS = "os^DvP*Xhp<>"

DPI = 100
PAD = 0.08  # inches around each panel
PAGE_WIDTH = 9.0  # inches: what a notebook shows without shrinking it
TITLE_SIZE, TEXT_SIZE, SMALL_SIZE = 11, 9.5, 8.5  # points
MOST_PANELS = 100


def png(figure: Any) -> bytes:
    """A figure as an opaque PNG file. Equal pictures give equal bytes."""
    file = io.BytesIO()
    # savefig would follow the user's settings, which may make it transparent.
    figure.canvas.print_png(file, metadata={"Software": None})
    return file.getvalue()


class _ShownInNotebook:
    """Shows its whole figure in a notebook, with text that is the same on every machine."""

    figure: Any

    def _repr_png_(self) -> bytes:
        return png(self.figure)

    def __repr__(self) -> str:
        return "<Picture>"


class NotebookFigure(_ShownInNotebook, Figure):
    """A matplotlib Figure that pyplot does not hold."""

    grows = False  # to make room for a legend


class NotebookAxes(_ShownInNotebook, Axes):
    """Axes of such a figure."""


class Panels(_ShownInNotebook, tuple[Any, ...]):
    """The axes of one figure, row by row."""


def new_figure(size: Any) -> NotebookFigure:
    """An empty figure of (width, height) inches."""
    figure = NotebookFigure(figsize=size, dpi=DPI, facecolor=PAPER)
    use_layout(figure)
    FigureCanvasAgg(figure)
    return figure


def use_layout(figure: Any, equal_heights: bool = True) -> None:
    """Lay the figure out whenever it is drawn. If its panels differ in height, call this last."""
    figure.set_layout_engine("compressed" if equal_heights else "constrained", w_pad=PAD, h_pad=PAD)
    if not equal_heights:  # around axes of a fixed shape, one pass leaves titles cut off
        figure.get_layout_engine().execute(figure)


def add_axes(figure: Any, *place: Any) -> Any:
    """New axes in our style. `place` is what `Figure.add_subplot` takes, such as 1, 2, 1."""
    return new_axes(figure.add_subplot(*place, axes_class=NotebookAxes))


def new_axes(ax: Any, size: Any = (4.8, 4.7)) -> Any:
    """The axes to draw on, in our style: `ax`, or else those of a new figure of this size."""
    if ax is None:
        ax = new_figure(size).add_subplot(axes_class=NotebookAxes)
        ax.figure.grows = True
    if not isinstance(ax, Axes):
        raise InputError(
            f"ax must be one set of axes, not {quoted(ax)}. Give one of the panels, as in "
            "left, right = st.plot.panels(2), or leave out ax."
        )
    ax.set_facecolor(PAPER)
    ax.tick_params(color=FAINT, labelcolor=MUTED, labelsize=SMALL_SIZE)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[:].set_color(DATA)
    return ax


def panels(
    count: int, columns: int | None = None, size: tuple[float, float] | None = None
) -> Panels:
    """Empty axes side by side, to pass to other pictures as `ax`.

    Parameters
    ----------
    count : int
        How many, up to 100.
    columns : int, optional
        How many to a row. By default, up to four.
    size : (float, float), optional
        Each one's width and height, in inches.

    Returns
    -------
    tuple of Axes
        Row by row. Any of them, as the last line of a notebook cell, shows the whole figure.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.examples.neighbors().run()
    >>> left, right = st.plot.panels(2)
    >>> st.plot.u_matrix(trace, ax=left) is left
    True
    """
    count = whole("The number of panels", count, 1, MOST_PANELS)
    columns = even_columns(count, 4) if columns is None else columns
    columns = whole("columns", columns, 1, MOST_PANELS)
    rows, width = math.ceil(count / columns), float(np.clip(PAGE_WIDTH / columns, 0.5, 5.2))
    sides = (width, min(width + 0.2, 3.8)) if size is None else sequence("size", size, "(4, 3)")
    if len(sides) != 2:
        raise InputError(f"size must be (width, height) in inches, not {quoted(size)}.")
    width, height = (number("Each side of size, in inches,", side, 0.5, 30) for side in sides)
    figure = new_figure((columns * width, rows * height))
    made = Panels(add_axes(figure, rows, columns, index + 1) for index in range(count))
    made.figure = figure
    return made


def even_columns(count: int, most: int) -> int:
    """How many to put in a row, so that the rows are few and about equally full: 5 go as 3 + 2."""
    return math.ceil(count / math.ceil(count / most))


def letters_across(ax: Any, size: float) -> int:
    """About how many letters of this size fit the part of its figure that the axes have."""
    spec = ax.get_subplotspec()
    share = 1 if spec is None else len(spec.colspan) / spec.get_gridspec().ncols
    return max(12, int((72 * share * ax.figure.bbox.width / ax.figure.dpi - 30) / (0.56 * size)))


def caption(ax: Any, title: str | None = None, x: str = "", y: str = "") -> None:
    """Set the title and the names of the axes. matplotlib would wrap only at the figure's edge."""
    if title is not None:
        words = plain(title, letters_across(ax, TITLE_SIZE), lines=4)
        ax.title.set(**words, size=TITLE_SIZE, color=INK)
    for axis, name in ((ax.xaxis, x), (ax.yaxis, y)):
        if name:
            words = plain(name, min(letters_across(ax, TEXT_SIZE), 48))
            axis.label.set(**words, size=TEXT_SIZE, color=INK)


def class_style(index: int) -> tuple[str, str]:
    """A class's color and marker. With 29 of one and 12 of the other, 348 pairs all differ."""
    return CLASS_COLORS[index % len(CLASS_COLORS)], MARKERS[index % len(MARKERS)]


def class_colors(indices: Iterable[int], strength: float = 1) -> Any:
    """These classes' colors as RGBA, mixed with white unless `strength` is 1."""
    return 1 - strength * (1 - to_rgba_array([class_style(index)[0] for index in indices]))


def text_colors(colors: Any) -> list[str]:
    """For each of these fill colors, the text color that reads best on it."""
    brightness = to_rgba_array(colors)[:, :3] ** 2.2 @ np.array([0.2126, 0.7152, 0.0722])
    return [INK if value > 0.28 else PAPER for value in brightness]
