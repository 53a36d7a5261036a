"""Reading a trained map: where samples land, what each unit stands for, where the borders run.

Results are array indices, from 0. A sample with no values gets -1, NaN or "". Distances are in the
map's scaled units, if its problem scales the features.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import fmean, median
from typing import Any

import numpy as np

from somteach.analysis import clustering, placement
from somteach.analysis.labels import class_counts, class_indices, label_array
from somteach.analysis.placement import lattice_of, place, prototypes
from somteach.core.data import Data
from somteach.core.errors import InputError, choice, counted, quoted
from somteach.core.nearest import nearest
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import whole
from somteach.runs.trace import Trace

__all__ = [
    "class_shares",
    "classify",
    "cluster_profiles",
    "familiarity",
    "full_u_matrix",
    "hits",
    "members",
    "positions",
    "profile",
    "rows",
    "sample_clusters",
    "u_matrix",
    "unit_clusters",
    "unit_labels",
]


def positions(trace: Trace, x: Any = None) -> Array:
    """Each sample's address on the map: its winner's row and column, from 0.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    ndarray
        (row, column) for each sample. On a line there is just one index.

    Examples
    --------
    >>> import somteach as st
    >>> grid = st.Problem(samples=[0, 9], weights=[0, 3, 6, 9], shape=[2, 2], radius=0, rate=0)
    >>> st.maps.positions(grid.run(), 5).tolist()
    [1, 0]
    """
    placed = place(trace, x)  # finds each sample's winner
    row_and_column = lattice_of(trace).cells  # of each unit
    return placed.of_winners(row_and_column)


def familiarity(trace: Trace, x: Any = None) -> Any:
    """Each sample's distance to its winner: small if the map has seen its like, large if not.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    ndarray or float
        A distance for each sample.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.familiarity(line, [4, 25]).tolist()
    [0.0, 15.0]
    """
    placed = place(trace, x)
    return placed.per_sample(placed.distances_to_winners())


def hits(trace: Trace, x: Any = None) -> Array:
    """How many samples each unit wins.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    ndarray
        A count for each unit.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.hits(line).tolist()
    [2, 0, 1]
    """
    return np.bincount(place(trace, x).winners, minlength=len(trace.weights))


def class_shares(trace: Trace, labels: Any = None) -> tuple[tuple[Any, ...], Array]:
    """The classes, and how many samples of each one every unit wins.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each of the run's samples. By default, the run's own labels.

    Returns
    -------
    classes : tuple
        The different labels, in order. A blank label is no class.
    counts : ndarray
        A row for each unit, and a column for each class.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], labels=[7, 7, 8], rate=0).run()
    >>> classes, counts = st.maps.class_shares(line)
    >>> classes, counts.tolist()
    ((7, 8), [[2, 0], [0, 0], [0, 1]])
    """
    classes, indices = class_indices(trace, labels)
    return classes, class_counts(trace, indices)


def unit_labels(trace: Trace, labels: Any = None) -> Array:
    """The most common class among each unit's samples, and the first in a tie.

    Units that were given classes, as in LVQ, keep them unless `labels` is passed.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each of the run's samples. By default, the run's own labels.

    Returns
    -------
    ndarray
        A class for each unit, of the labels' own type, or "" if it has no labeled sample.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], labels=[7, 7, 8], rate=0).run()
    >>> st.maps.unit_labels(line).tolist()
    [7, '', 8]
    """
    prototypes(trace)
    if labels is None and trace.problem.unit_labels:
        return label_array(trace.problem.as_written()["unit_labels"])
    classes, counts = class_shares(trace, labels)
    return label_array([classes[votes.argmax()] if votes.any() else "" for votes in counts])


def classify(trace: Trace, x: Any = None, labels: Any = None) -> Any:
    """Each sample's class: that of the nearest unit which has one.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.
    labels : list, optional
        A class for each of the run's samples. By default, the run's own labels.

    Returns
    -------
    ndarray or label
        A class for each sample, of the labels' own type.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], labels=[7, 7, 8], rate=0).run()
    >>> st.maps.classify(line, [3, 6]).tolist()
    [7, 8]
    """
    majority = unit_labels(trace, labels)  # each unit's most common class
    labeled = majority != ""  # a unit that won no sample has none
    classes = label_array(majority[labeled])
    placed = place(trace, x, among=labeled)  # the nearest labeled unit wins
    return placed.of_winners(classes, blank="")


def unit_clusters(trace: Trace, count: int | None = None) -> Array:
    """Each unit's cluster.

    Units are merged by Ward's method, each weighing as much as its hits. A unit with no hits
    joins the cluster of the most similar unit that has some.

    Parameters
    ----------
    trace : Trace
        A finished run.
    count : int, optional
        How many clusters. By default, the clearest number up to 12, or 1 if the samples have no
        clear clusters.

    Returns
    -------
    ndarray
        An index for each unit. Clusters are numbered as they are met, row by row.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.unit_clusters(line, 2).tolist()
    [0, 0, 1]
    """
    weights, net, sizes = prototypes(trace), trace.problem.network, hits(trace)
    live = np.flatnonzero(sizes)
    if count is not None and (count := whole("count", count)) > len(live):
        raise InputError(
            f"count is {count}, but the samples land on only {counted(len(live), 'unit')}. "
            "Ask for no more clusters than that."
        )
    counts = [count] if count else range(2, clustering.most_clusters(trace.problem) + 1)
    spreads = np.bincount(trace.clusters, placement.squared_errors(trace))[live] / sizes[live]
    most_similar = nearest(net, weights[live], weights)
    most_similar[live] = np.arange(len(live))
    of_live = clustering.ward(net.scaled(weights[live]), sizes[live], spreads, counts)
    clusters = of_live[most_similar]
    _, first_units = np.unique(clusters, return_index=True)
    return first_units.argsort().argsort()[clusters]


def sample_clusters(trace: Trace, count: int | None = None, x: Any = None) -> Any:
    """Each sample's cluster: that of its winner in `unit_clusters`.

    Parameters
    ----------
    trace : Trace
        A finished run.
    count : int, optional
        How many clusters. By default, the clearest number up to 12, or 1 if the samples have no
        clear clusters.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    ndarray or int
        An index for each sample.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.sample_clusters(line, 2).tolist()
    [0, 0, 1]
    """
    return place(trace, x).of_winners(unit_clusters(trace, count))


def members(trace: Trace, unit: Any, x: Any = None) -> Array:
    """The indices of the samples that a unit wins.

    Parameters
    ----------
    trace : Trace
        A finished run.
    unit : int, list of int or mask
        A unit's index, from 0; several; or True or False for each, as `unit_clusters(trace) == 0`.
    x : array-like, optional
        Samples to place. By default, the run's own, which lack any rows that `fit` left out.

    Returns
    -------
    ndarray
        Indices into x, or into `trace.problem.samples`, in rising order.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 9, 1], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.members(line, 0).tolist(), st.maps.members(line, [1, 2]).tolist()
    ([0, 2], [1])
    """
    placed, chosen = place(trace, x), np.ravel(unit)
    units = np.arange(len(placed.weights))
    if chosen.dtype == bool and len(chosen) == len(units):
        chosen = units[chosen]
    if chosen.dtype.kind not in "iuf" or not np.isin(chosen, units).all():
        raise InputError(
            f"unit is {quoted(unit)}, but the map has {counted(len(units), 'unit')}. "
            f"Give indices from 0 to {units[-1]}, or True or False for each unit."
        )
    return np.flatnonzero(placed.has_place)[np.isin(placed.winners, chosen)]


def rows(trace: Trace, unit: Any) -> Data:
    """The samples that a unit wins, with their names, labels and row numbers.

    Parameters
    ----------
    trace : Trace
        A finished run. Only one from `fit` knows its samples' names.
    unit : int, list of int or mask
        As for `members`.

    Returns
    -------
    Data
        Its `rows` count from 1, in the file or the table that `fit` was given. Its `ids` and
        `labels` are None if the table has none.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 9, 1], weights=[0, 10], labels=[7, 8, 7], rate=0).run()
    >>> found = st.maps.rows(line, 0)
    >>> found.rows, found.labels
    ((1, 3), (7, 7))
    """
    chosen, problem = members(trace, unit), trace.problem
    table = getattr(trace, "table", None)
    if table is None:
        table = Data(problem.samples, problem.features, problem.as_written().get("labels"))
    indices = np.delete(np.arange(len(table)), getattr(trace, "left_out", ()))[chosen]
    found = table.take(indices)
    return found if table.rows else replace(found, rows=ordinal(indices).tolist())


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """Some samples beside all the samples. A mean is NaN where all its values are missing."""

    members: Array  # their indices
    features: tuple[str, ...]
    means: Array
    overall_means: Array
    differences: Array  # between the two means, in standard deviations of all the samples

    def __repr__(self) -> str:
        lines = [f"{counted(len(self.members), 'sample')}. Where their means differ most:"]
        for i in np.argsort(-abs(self.differences), kind="stable")[:10]:
            means = _side_by_side(self.means[i], self.overall_means[i])
            lines.append(f"  {self.differences[i]:+.2f} SD  {self.features[i]}: {means}")
        return "\n".join(lines) if len(self.members) else "No samples."


def _side_by_side(mean: float, overall: float) -> str:
    """Three digits or the whole number, and more if that would make different means look alike."""
    for digits in range(3, 12):
        first, second = (
            f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:,.{digits}g}"
            for value in (mean, overall)
        )
        if first != second or np.isclose(mean, overall, rtol=1e-9, atol=0):
            break
    return f"{first} against {second}"


def profile(trace: Trace, unit: Any) -> Profile:
    """How the samples that a unit wins differ from all the samples.

    Parameters
    ----------
    trace : Trace
        A finished run.
    unit : int, list of int or mask
        As for `members`.

    Returns
    -------
    Profile
        Their indices, `members`; and for each of the `features`, their `means`, the
        `overall_means`, and the `differences` in standard deviations. It prints the ten largest.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[1, 1, 9, 9], weights=[0, 10], features=["age"], rate=0).run()
    >>> st.maps.profile(line, 1)
    2 samples. Where their means differ most:
      +1.00 SD  age: 9 against 5
    """
    chosen, samples = members(trace, unit), trace.problem.samples
    means, overall = _means(samples[chosen]), _means(samples)
    varies = np.fmax.reduce(samples) > np.fmin.reduce(samples)
    deviations = np.where(varies, np.sqrt(_means((samples - overall) ** 2)), np.inf)
    differences = (means - overall) / deviations
    return Profile(chosen, trace.problem.feature_names, means, overall, differences)


def _means(samples: Array) -> Array:
    known = ~np.isnan(samples)
    with np.errstate(invalid="ignore"):  # where np.nanmean would warn
        return samples.sum(axis=0, where=known) / known.sum(axis=0)


def cluster_profiles(trace: Trace, count: int | None = None) -> list[Profile]:
    """Each cluster's samples, and how they differ from all the samples.

    Parameters
    ----------
    trace : Trace
        A finished run.
    count : int, optional
        How many clusters, as for `unit_clusters`.

    Returns
    -------
    list of Profile
        The `profile` of each cluster's units.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> [(p.members.tolist(), p.means.tolist()) for p in st.maps.cluster_profiles(line, 2)]
    [([0, 1], [0.5]), ([2], [9.0])]
    """
    clusters = unit_clusters(trace, count)
    return [profile(trace, clusters == cluster) for cluster in np.unique(clusters)]


_COMBINE: dict[str, Callable[..., float]] = {"mean": fmean, "sum": sum, "median": median}


def u_matrix(trace: Trace, combine: str = "mean", diagonals: bool = False) -> Array:
    """For each unit, how far its weights are from its neighbors'. High values mark borders.

    Parameters
    ----------
    trace : Trace
        A finished run.
    combine : {"mean", "sum", "median"}
        How a unit's distances to its neighbors become one number.
    diagonals : bool
        Whether units that touch at a corner of a rectangle are neighbors.

    Returns
    -------
    ndarray
        A height for each unit, row by row.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.u_matrix(line).tolist()
    [4.0, 5.0, 6.0]
    """
    combined = _COMBINE[choice("combine", combine, _COMBINE)]
    neighbors = placement.neighbor_distances(trace, diagonals)
    return np.array([combined(distances.values() or [0.0]) for distances in neighbors])


def full_u_matrix(trace: Trace, combine: str = "mean") -> Array:
    """The U-matrix with a cell between neighbors too.

    Unit (r, c) is cell (2r, 2c), and the distance between neighbors (r, c) and (r′, c′) is cell
    (r + r′, c + c′). Where a rectangle's diagonals cross, the cell has their mean length / √2.

    Parameters
    ----------
    trace : Trace
        A finished run.
    combine : {"mean", "sum", "median"}
        How a unit's distances to its neighbors become one number.

    Returns
    -------
    ndarray
        (2m − 1) × (2n − 1) heights for m × n units, or 2m × 2n if the lattice wraps.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.maps.full_u_matrix(line).tolist()
    [4.0, 4.0, 5.0, 6.0, 6.0]
    """
    grid, weights, net = lattice_of(trace), trace.weights, trace.problem.network
    shape = [2 * side - (not grid.wrap or side == 1) for side in grid.shape]
    cells = np.indices(shape).reshape(len(shape), -1)
    lengths, spans = [], []
    for corner in np.ndindex((2,) * len(shape)):  # each pair of units that a cell lies between
        up = np.array(corner)[:, None]
        first, second = (
            np.ravel_multi_index(tuple((cells + side) // 2), grid.shape, mode="wrap")
            for side in (up, 1 - up)
        )
        lengths.append(placement.distances_to_units(net, weights, weights[first], second))
        spans.append(np.sqrt(grid.squared_distances(first, second, "euclidean")))
    shortest = np.min(spans, axis=0)
    values = np.mean(lengths, axis=0, where=spans == shortest) / np.maximum(shortest, 1)
    values[shortest == 0] = u_matrix(trace, combine)
    return values.reshape(shape)
