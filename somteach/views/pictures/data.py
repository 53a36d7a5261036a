"""Pictures of the samples themselves: a scatter plot, their distances, and a tour through them."""

import math
from typing import Any

import numpy as np
from matplotlib import colormaps

from somteach.analysis.labels import classes_of
from somteach.core import limits
from somteach.core.errors import InputError, choice
from somteach.core.matrices import as_rows, empty_rows
from somteach.core.numbers import Array, fixed, ordinal
from somteach.datasets.tours import tour_length
from somteach.runs.problem import Problem
from somteach.views import style
from somteach.views.drawing import marks
from somteach.views.drawing.arguments import Features, data_of, feature_indices
from somteach.views.fonts import plain

MOST_WRITTEN = 8  # samples, for a table of distances to have its figures in it
MOST_NAMED = 26  # classes along its edge
NEAR_TO_FAR = colormaps["Blues"].with_extremes(bad=style.DATA)
DISTANCES = ("squared", "euclidean", "manhattan", "chebyshev", "cosine")


def samples(data: Any, features: Features = None, labels: Any = None, ax: Any = None) -> Any:
    """A scatter plot of two features, with a marker for each class.

    Parameters
    ----------
    data : Data, Problem, Trace, data frame or array
        The samples.
    features : list of str or int, optional
        One or two features, by name or by number from 1. By default, the first two.
    labels : list, str or False, optional
        A class for each sample, or the name of a data frame's column. False hides the classes.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.samples(st.datasets.fruit(), ["roundness", 3]).get_ylabel()
    'weight (g)'
    """
    data = data_of(data, None if isinstance(labels, bool) else labels)
    first_two = [1, 2][: len(data.features)]
    columns = feature_indices(first_two if features is None else features, data.features)
    if len(columns) > 2:
        raise InputError(f"A scatter plot shows 1 or 2 features, not {len(columns)}. Pick two.")
    # One feature is drawn against the sample's number.
    points = np.column_stack([data.samples[:, columns], ordinal(np.arange(len(data)))])[:, :2]
    names = [*(data.features[column] for column in columns), "sample"][:2]
    own = np.array([""] * len(data) if labels is False or not data.labels else data.labels, str)
    looks = {name: style.class_style(n) for n, name in enumerate(classes_of(own.tolist()))}
    shown = list(looks)[: marks.MOST_IN_LEGEND]

    ax, size = style.new_axes(ax, (4.8, 4)), float(np.clip(4000 / len(data), 4, 40))
    props = {"s": size, "edgecolors": style.PAPER, "linewidths": 0.4 if size > 12 else 0}
    if (others := ~np.isin(own, shown)).any():
        ax.scatter(*points[others].T, color=style.DATA if shown else style.MUTED, **props)
    for name in shown:
        ax.scatter(*points[own == name].T, color=looks[name][0], marker=looks[name][1], **props)
    spans = ax.dataLim.size
    if len(columns) == 2 and spans.max() < 2 * spans.min():  # so that distances look as they are
        ax.set_aspect("equal", "datalim")
    ax.locator_params(nbins=6, steps=[1, 2, 5, 10])
    style.caption(ax, data.title, *names)
    marks.legend(ax, {name: marks.dot(*look) for name, look in looks.items()})
    return ax


def distances(data: Any, distance: str = "squared", scale: str = "none", ax: Any = None) -> Any:
    """The distance between every two samples: pale is near, and dark is far.

    A pair is measured on the features that both have, and is gray if there are none. More than
    eight samples are grouped by class, so that a cluster shows as a pale block.

    Parameters
    ----------
    data : Data, Problem, Trace or array
        Up to 2,000 samples.
    distance : {"squared", "euclidean", "manhattan", "chebyshev", "cosine"}
        As in a Problem.
    scale : {"none", "standard", "range"}
        As in a Problem.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.distances([[0, 0], [3, 4]], "euclidean").texts[1].get_text()
    '5'
    """
    data, distance = data_of(data), choice("distance", distance, DISTANCES)
    limits.refuse_over(len(data), limits.SAMPLES_PAIRED, "samples for a table of distances")
    labels = np.array(data.labels or [""] * len(data), dtype=str)
    classes = [*classes_of(labels.tolist()), ""]
    groups = [(name, rows) for name in classes if len(rows := np.flatnonzero(labels == name))]
    if len(data) <= MOST_WRITTEN:  # each sample is a group of its own
        ids = data.ids or [str(ordinal(row)) for row in range(len(data))]
        groups = list(zip(ids, np.arange(len(data))[:, None], strict=True))
    table = _table(data.samples[np.concatenate([rows for _, rows in groups])], distance, scale)

    ax = style.new_axes(ax, (4.4, 3.6))
    shaded = ax.imshow(np.maximum(table, 0), cmap=NEAR_TO_FAR, vmin=0, interpolation="nearest")
    if len(data) <= MOST_WRITTEN:
        inks = style.text_colors(shaded.to_rgba(table.ravel()))
        for ((row, column), value), ink in zip(np.ndenumerate(table), inks, strict=True):
            text = marks.short_number(value, 2 if value >= 0.01 else None)
            marks.write(ax, (column, row), text, ink, min(style.TITLE_SIZE, 60 / len(table)))
    else:
        marks.color_bar(ax, shaded)
    _name_edges(ax, groups)
    style.caption(ax, f"{distance.capitalize()} distances")
    return ax


def _table(samples: Array, distance: str, scale: str) -> Array:
    """Measured as in training, where a missing value counts for nothing."""
    known, unit = samples[~empty_rows(samples)], np.zeros((1, samples.shape[1]))
    net = Problem(samples=known, weights=unit, rate=0, distance=distance, scale=scale).network
    table = np.empty((len(samples), len(samples)))
    for row, x in enumerate(samples):
        shared = ~np.isnan(x + samples)
        apart = net.distances(np.where(shared, x, 0), np.where(shared, samples, 0))
        table[row] = np.where(shared.any(axis=1), apart, np.nan)
    return table


def _name_edges(ax: Any, groups: list[tuple[str, Array]]) -> None:
    sizes = np.array([len(rows) for _, rows in groups])
    some = np.s_[:: math.ceil(len(groups) / MOST_NAMED)]
    places = (sizes.cumsum() - (sizes + 1) / 2)[some]
    words = plain("\n".join(" ".join(name.split()) for name, _ in groups[some]), 16)
    texts = words["text"].split("\n")
    crowded = len(texts) * max(map(len, texts)) > 36
    ax.set_xticks(places, texts, rotation=90 if crowded else 0, family=words["family"])
    ax.set_yticks(places, texts, family=words["family"])
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


def tour(cities: Any, order: Any, title: str = "Tour", ax: Any = None) -> Any:
    """A closed tour through cities, with its length. A circle marks the start, and arrows the way.

    Parameters
    ----------
    cities : Data or array
        A row of x and y for each city.
    order : list of int
        Each city's index, from 0, in the order visited.
    title : str
        What stands before the length.
    ax : Axes, optional
        Where to draw. By default, in a new figure.

    Returns
    -------
    Axes
        What was drawn on. As the last line of a notebook cell, it shows itself.

    Examples
    --------
    >>> import somteach as st
    >>> st.plot.tour([[0, 0], [3, 0], [3, 4]], [0, 1, 2]).get_title()
    'Tour: 12.00'
    """
    points = as_rows("cities", cities)
    if points.shape[1] != 2:
        raise InputError(f"cities has shape {points.shape}. Give a row of x and y for each city.")
    length = tour_length(points, order)
    stops = points[np.resize(order, len(points) + 1).astype(int)]  # and back to the first
    ax, size = style.new_axes(ax, (4, 4)), float(np.clip(30 / len(points) ** 0.5, 2, 6))
    ax.plot(*stops.T, "o-", color=style.UNIT, lw=1.4, ms=size, mfc=style.INK, mew=0, zorder=6)
    marks.dots(ax, stops[0], "none", size + 6, mec=style.WINNER, mew=1.5)
    for leg in np.argsort(np.linalg.norm(np.diff(stops, axis=0), axis=1))[-8:]:  # the longest
        marks.arrow(ax, stops[leg], 0.4 * stops[leg] + 0.6 * stops[leg + 1], style.UNIT, 1.4)
    ax.set(xticks=[], yticks=[], box_aspect=1, aspect="equal", adjustable="datalim")
    ax.spines[:].set(visible=True, color=style.FAINT)
    style.caption(ax, f"{title}: {fixed(length, 2)}")
    return ax
