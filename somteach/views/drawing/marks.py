"""The marks that pictures are made of, and their legends. None of them moves the axes' limits."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy

from somteach.core.numbers import Array, ordinal, trimmed
from somteach.views import style
from somteach.views.fonts import plain
from somteach.views.style import INK, MUTED, PAPER, SMALL_SIZE, WINNER

NUMBERED = 16  # up to this many units, or samples, carry their numbers
DISC = 14  # the width in points of a unit that carries its number
MOST_IN_LEGEND, MOST_ROWS_BELOW, MOST_COLUMNS_BESIDE = 53, 6, 3
LEGEND_ROW = 0.18  # inches
TEXT: Any = {"ha": "center", "va": "center_baseline", "in_layout": False, "clip_on": False}


def dot(color: Any, marker: str = "o", size: float = 8, **props: Any) -> Line2D:
    """A marker with no place yet. `size` is its width in points."""
    props = {"mec": PAPER, "mew": 0.8 if size > 5 else 0} | props
    return Line2D([], [], color=color, markersize=size, marker=marker, linestyle="", **props)


def dots(ax: Any, points: Array, color: Any, size: float, marker: str = "o", **props: Any) -> None:
    ax.add_artist(dot(color, marker, size, **props)).set_data(*np.reshape(points, (-1, 2)).T)


def disc(ax: Any, point: Array, unit: int, color: str, marker: str = "o") -> None:
    """A unit with its number. Each has its own zorder, so units that coincide stay legible."""
    layer = (6.5 if color == WINNER else 6) + unit / 1e5
    size = DISC + (7 if marker in "^v*<>" else 0) + (3 if unit >= 99 else 0)  # to hold the number
    dots(ax, point, color, size, marker, zorder=layer)
    props: dict[str, Any] = {"weight": "bold", "zorder": layer + 1e-6, "clip_on": True}
    write(ax, point, ordinal(unit), style.text_colors(color)[0], 7.5 if unit < 9 else 6.5, **props)


def ring(ax: Any, point: Array, size: float) -> None:
    dots(ax, point, "none", size, mec=INK, mew=1.5, zorder=8)


def lines(ax: Any, paths: Any, color: str, width: float = 1, **props: Any) -> Line2D:
    """Many lines (lines × points × 2) as one artist, with gaps between them."""
    x, y = np.concatenate([paths, np.full((len(paths), 1, 2), np.nan)], axis=1).reshape(-1, 2).T
    props.setdefault("solid_capstyle", "butt")
    return ax.add_artist(Line2D(x, y, color=color, linewidth=width, snap=False, **props))


def polygons(ax: Any, corners: Any, colors: Any, **props: Any) -> PolyCollection:
    """Filled shapes: shapes × corners × 2."""
    return ax.add_collection(PolyCollection(corners, facecolors=colors, **props), autolim=False)


def arrow(ax: Any, start: Any, end: Any, color: str, width: float = 1.6, short: float = 0) -> None:
    """One arrow, which stops `short` points before its end."""
    head: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 5 + 4 * width, "shrinkB": short}
    ax.add_artist(FancyArrowPatch(start, end, color=color, lw=width, zorder=5, shrinkA=0, **head))


def small_arrows(ax: Any, starts: Array, ends: Array, color: str, width: float) -> None:
    """Many arrows at once, under other lines. `width` is in points."""
    as_given = {"angles": "xy", "scale_units": "xy", "scale": 1, "units": "inches"}
    shape = {"width": width / 72, "headwidth": 8, "headlength": 10, "headaxislength": 8}
    ax.quiver(*starts.T, *(ends - starts).T, color=color, zorder=1.5, **as_given, **shape)


def write(
    ax: Any, point: Any, text: object, color: str = INK, size: float = SMALL_SIZE, **props: Any
) -> Any:
    """Plain text, centered on a point, or `shift`ed from it by (right, up) points."""
    right, up = props.pop("shift", (0, 0))
    place = offset_copy(props.pop("transform", ax.transData), ax.figure, right, up, "points")
    props = {"color": color, "size": size, "zorder": 9} | TEXT | plain(text) | props
    return ax.add_artist(Text(*point, transform=place, **props))


def note(ax: Any, text: str, color: str = INK, row: int = 0) -> None:
    """A line in the top left corner."""
    paper = {"facecolor": PAPER, "edgecolor": "none", "pad": 1, "alpha": 0.85}
    shift = (6, -9 - 13 * row)
    write(ax, (0, 1), text, color, ha="left", shift=shift, transform=ax.transAxes, bbox=paper)


def legend(ax: Any, entries: Mapping[str, Any], handlelength: float = 1.2) -> None:
    """Each name beside its mark. A figure of our own making grows to hold them."""
    items = list(entries.items())
    if len(items) > MOST_IN_LEGEND + 1:
        items[MOST_IN_LEGEND:] = [(f"and {len(items) - MOST_IN_LEGEND:,} more", dot("none"))]
    if not items:
        return
    grows, letters = getattr(ax.figure, "grows", False), 30
    if not grows:  # shorter names take more columns, and leave the picture its room
        columns = math.ceil(len(items) / MOST_ROWS_BELOW)
        letters = int(np.clip(style.letters_across(ax, style.TEXT_SIZE) // columns - 4, 12, 30))
    names = [plain(name, letters) for name, _ in items]
    place = _legend_place(ax, [4 + len(name["text"]) for name in names])
    made = ax.legend(
        [mark for _, mark in items],
        [""] * len(items),  # matplotlib would leave out a name that begins with _
        frameon=False,
        fontsize=SMALL_SIZE,
        borderpad=0,
        handlelength=handlelength,
        handletextpad=0.4,
        columnspacing=0.9,
        **place,
    )
    for text, name in zip(made.get_texts(), names, strict=True):
        text.set(**name, color=INK)
    if grows:
        width, height = made.get_window_extent().size / ax.figure.dpi + style.PAD
        more = (width, 0) if place["loc"] == "center left" else (0, height)
        ax.figure.set_size_inches(ax.figure.get_size_inches() + more)


def _legend_place(ax: Any, widths: list[int]) -> dict[str, Any]:
    """Under the axes, in as many columns as fit; or beside them, if that would be a long list."""
    room = style.letters_across(ax, style.TEXT_SIZE)  # a larger size, to leave a margin
    below = len(widths) if sum(widths) <= room else max(room // max(widths), 1)
    beside = math.ceil(len(widths) * LEGEND_ROW * ax.figure.dpi / ax.bbox.height)
    can_widen = (
        getattr(ax.figure, "grows", False) and len(ax.figure.axes) == 1 and not ax.child_axes
    )
    if len(widths) > MOST_ROWS_BELOW * below and beside <= MOST_COLUMNS_BESIDE and can_widen:
        return {"loc": "center left", "bbox_to_anchor": (1, 0.5), "ncols": beside}
    return {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, 0),
        "bbox_transform": offset_copy(
            ax.transAxes, ax.figure, 0, -30 if ax.axison else 2, "points"
        ),
        "ncols": style.even_columns(len(widths), below),
    }


def color_bar(ax: Any, painted: Any, name: str = "") -> None:
    """The scale of some colors, beside axes of any shape. A strip has no room for its name."""
    shape = ax.get_data_ratio()  # height / width
    thick, tall = 0.035 * max(shape, 0.5), max(0.8, 0.1 / shape)
    place = ax.inset_axes([1 + thick, (1 - tall) / 2, thick, tall])
    ticks = MaxNLocator(4 if shape > 0.35 else 2, steps=[1, 2, 2.5, 5, 10])
    bar = ax.figure.colorbar(painted, place, ticks=ticks, format="{x:,g}")
    bar.outline.set_visible(False)
    bar.ax.tick_params(length=2, color=style.DATA, labelcolor=MUTED, labelsize=8)
    bar.set_label(name if shape > 0.35 else "", fontsize=SMALL_SIZE, color=MUTED)


def short_number(value: float, decimals: int | None = None) -> str:
    """A number short enough for a picture, to at most `decimals` places.

    Without them, a small number keeps two digits, so that it does not pass for 0.
    """
    if np.isnan(value):
        return "?"
    places = 3 if decimals is None else min(decimals, 4)
    text = trimmed(value, places if abs(value) < 100 else 0)
    if len(text) >= 8 or (decimals is None and 1e-12 < abs(value) < 0.001):
        text = f"{value:.2g}"
    return text.replace("-", "−")
