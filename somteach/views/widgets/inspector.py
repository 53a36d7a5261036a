"""`st.inspect`: select units on a finished map, and see their rows."""

from collections import Counter
from typing import Any

import ipywidgets as widgets
import numpy as np

from somteach.analysis import maps
from somteach.core.data import Data
from somteach.core.errors import counted
from somteach.core.lattice import HEXAGON_ROW_HEIGHT
from somteach.core.numbers import Array, index_of, ordinal
from somteach.core.settings import whole
from somteach.explain.templates import render_page
from somteach.runs.trace import Trace
from somteach.views import style
from somteach.views.drawing.arguments import Features, feature_indices
from somteach.views.drawing.cells import map_cells
from somteach.views.pictures import map_samples, map_weights
from somteach.views.renderer import Background
from somteach.views.widgets.card import Card, button, heading, row

MOST_PLANES, MOST_ROWS, MOST_COLUMNS = 6, 50, 8
HINT = "Click a unit. Shift-click or drag to select several."


def inspect(trace: Trace, features: Features = None, clusters: int | None = None) -> "Inspector":
    """Select units on a map in a notebook, to see their rows and how those differ from the rest.

    The U-matrix, the hits and the component planes all show the selection.

    Parameters
    ----------
    trace : Trace
        A finished run, as from `st.fit`.
    features : str, int or list, optional
        The planes to show, by name or by number from 1. By default, the six that vary most.
    clusters : int, optional
        How many clusters to offer. By default, as many as `st.maps.unit_clusters` finds.

    Returns
    -------
    Inspector
        The widget, which shows itself as the last line of a cell. Its `units`, `members`, `rows`
        and `profile` are those selected, and `select` changes them.

    Examples
    --------
    >>> import somteach as st
    >>> inspector = st.inspect(st.examples.neighbors().run())
    >>> inspector.select(units=[4])
    >>> inspector.members.tolist()
    [0]
    """
    return Inspector(trace, features, clusters)


class Inspector(Card):
    """A map on screen, with some of its units selected.

    Attributes
    ----------
    units, members : ndarray
        The indices, from 0, of the selected units, and of their samples in `trace.problem.samples`.
    profile : Profile
        How those samples differ from all, as from `st.maps.profile`.
    widget : ipywidgets.VBox
        The whole, to put in a layout of your own.
    """

    def __init__(self, trace: Trace, features: Features, clusters: int | None) -> None:
        cells = map_cells(trace)  # it refuses what is no finished map
        problem = trace.problem
        self.trace, self._cells = trace, cells
        self._cluster_of = maps.unit_clusters(trace, clusters)
        self._table = maps.rows(trace, np.arange(len(self._cluster_of)))
        self._labels = np.array(self._table.labels or (), dtype=object)
        self._count = counted(len(self._table), "row")

        planes = map_weights.most_varied(trace, MOST_PLANES)
        if features is not None:
            planes = feature_indices(features, problem.feature_names)
        panels = map_weights.planes(trace, planes, first=["U-matrix", "Hits"])
        panels.figure.set_dpi(140)
        map_weights.draw_ridges(panels[0], cells, maps.u_matrix(trace))
        map_samples.draw_borders(panels[0], cells, self._cluster_of, over=True)
        map_samples.draw_hits(panels[1], cells, maps.hits(trace), over=False)
        super().__init__(panels.figure)
        self._background, self._details = Background(panels.figure), widgets.HTML()
        # An arrow key goes to the next cell.
        row_height = HEXAGON_ROW_HEIGHT if problem.grid.kind == "hexagon" else 1
        cell = np.abs(panels[0].bbox.size / panels[0].viewLim.size) * (1, row_height)
        self._pointer.stride = (cell / panels.figure.bbox.size).tolist()

        found = range(1, self._cluster_of.max() + 2)
        self._menu = widgets.Dropdown(options=found, value=None, description="cluster")
        self._menu.observe(self._on_menu, "value")
        facts = f"{problem.grid} · {self._count}"
        if len(found) == 1 and clusters is None:
            facts += " · no clear clusters"
        menu = [self._menu] if len(found) > 1 else []
        top = row(heading(problem.title or "Map", facts), *menu, button("Clear", self.select))
        self.widget.children += (top, self._message, self._picture, self._hint, self._details)
        self.select()

    @property
    def rows(self) -> Data:
        """The selected rows, with their `ids`, their `labels` and their numbers in the table."""
        return self._table.take(self.members)

    def select(self, units: Any = (), cluster: int | None = None) -> None:
        """Select these units, and those of a cluster. With neither, select nothing.

        Parameters
        ----------
        units : int or list of int
            Counted from 1, as on screen.
        cluster : int, optional
            Counted from 1, as on screen.

        Examples
        --------
        >>> import somteach as st
        >>> inspector = st.inspect(st.examples.batch().run(), clusters=3)
        >>> inspector.select(cluster=3)
        >>> inspector.units.tolist(), inspector.rows.rows
        ([2], (4, 5))
        """
        count = len(self._cluster_of)
        chosen = {index_of(whole("Each unit", n, 1, count)) for n in np.ravel(units).tolist()}
        if cluster is not None:
            index = index_of(whole("cluster", cluster, 1, len(self._menu.options)))
            chosen |= set(np.flatnonzero(self._cluster_of == index))
        self._choose(chosen)

    def _on_menu(self, change: Any) -> None:
        if not self._is_updating:
            self.select(cluster=change.new)

    def _under(self, points: Array) -> set[int]:
        """The units whose cells these points are on, in any panel."""
        return {
            int(np.linalg.norm(self._cells.centers - point, axis=1).argmin())
            for ax in self._figure.axes
            for point in ax.transData.inverted().transform(points)
            if ax.viewLim.contains(*point)
        }

    def _click(self, point: Array, shift: bool) -> None:
        under = self._under(point[None])
        self._choose(under ^ set(self.units) if shift else under)

    def _drag(self, path: Array, seen: int, shift: bool) -> None:
        """Add the cells between the points too, since a quick hand skips some."""
        under = self._under(np.linspace(path[seen:-1], path[seen + 1 :], 8).reshape(-1, 2))
        self._choose(under | set(self.units) if seen or shift else under)

    def _choose(self, units: set[int]) -> None:
        self.units = np.array(sorted(units), dtype=int)
        chosen = np.isin(np.arange(len(self._cluster_of)), self.units)
        with self._updating():
            self.profile = maps.profile(self.trace, chosen)
            self.members = self.profile.members
            cluster = self._cluster_of[chosen.argmax()]  # that of the first unit selected
            is_whole = (chosen == (self._cluster_of == cluster)).all()
            self._menu.value = int(ordinal(cluster)) if is_whole else None
            for ax in self._figure.axes:
                self._cells.outline(ax, chosen, style.PAPER, 4)
                self._cells.outline(ax, chosen, style.SAMPLE, 2.2)
            self._show(self._background.image(), HINT, drags=True)
            self._details.value = self._html() if units else ""

    def _html(self) -> str:
        labels = self._labels[self.members] if len(self._labels) else ()
        return render_page(
            "selection.html",
            title=self._in_words(),
            classes=Counter(labels).most_common(),
            profile=self.profile,
            telling=np.argsort(-np.abs(self.profile.differences), kind="stable"),
            rows=self._table.take(self.members[:MOST_ROWS]),
            columns=MOST_COLUMNS,
        )

    def _in_words(self) -> str:
        units = counted(len(self.units), "unit")
        if len(self.units) == 1:
            units = f"Unit {ordinal(self.units[0])}"
        elif self._menu.value:
            units = f"Cluster {self._menu.value}, {units}"
        return f"{units}: {len(self.members):,} of {self._count}"

    def __repr__(self) -> str:
        return f"<Inspector: {self._in_words()}>"
