"""How good a map is: how closely it fits, how well it is ordered, and how pure its units are."""

from collections import Counter
from dataclasses import replace
from heapq import heappop, heappush
from typing import Any, NamedTuple

import numpy as np

from somteach.analysis.labels import class_counts, class_indices
from somteach.analysis.placement import Placement, lattice_of, neighbor_distances, place
from somteach.core.chunks import chunks
from somteach.core.errors import InputError, counted
from somteach.core.lattice import Lattice
from somteach.core.nearest import nearest
from somteach.core.numbers import Array
from somteach.core.settings import number, whole
from somteach.runs.trace import Trace

__all__ = [
    "chance_purity",
    "combined_error",
    "distortion",
    "error_curves",
    "held_out_topographic_error",
    "purity",
    "quantization_error",
    "topographic_error",
    "trustworthiness",
    "twist",
]

RANKED_PAIRS = 16_000_000  # trustworthiness is exact up to this many pairs of samples
FOLDS, ENOUGH_HELD_OUT = 5, 300
FLAT = 0.85  # a flat map has this share of its weights' variance in one plane
SHUFFLES = 20


def _place_some(trace: Trace, x: Any) -> Placement:
    placed = place(trace, x)
    if not len(placed.samples):
        raise InputError("Every value in x is missing, so there is nothing to measure.")
    return placed


def quantization_error(trace: Trace, x: Any = None) -> float:
    """The mean distance from a sample to its winner. Lower is a closer fit.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    float
        In scaled units, if the problem scales its features.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.measures.quantization_error(line, [1, 7.5])
    1.75
    """
    placed = _place_some(trace, x)  # finds each sample's winner
    distances = placed.distances_to_winners()  # ‖x − w‖
    return float(distances.mean())


def topographic_error(trace: Trace, x: Any = None, diagonals: bool = True) -> float:
    """The share of samples whose two best units are not neighbors. Lower is better ordered.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.
    diagonals : bool
        Whether units that touch at a corner of a rectangle are neighbors.

    Returns
    -------
    float
        From 0 to 1. For what to expect of new samples, see `held_out_topographic_error`.

    Examples
    --------
    >>> import somteach as st
    >>> folded = st.Problem(samples=[0.1, 0.8], weights=[0.3, 0.9, 0.6], rate=0).run()
    >>> st.measures.topographic_error(folded)
    0.5
    """
    return _topographic_error(lattice_of(trace), _place_some(trace, x), diagonals)


def _topographic_error(grid: Lattice, placed: Placement, diagonals: bool) -> float:
    measure = "rings" if diagonals else "euclidean"
    return float(np.mean(grid.squared_distances(placed.winners, placed.runners_up(), measure) > 1))


def held_out_topographic_error(trace: Trace) -> float:
    """The topographic error to expect on new samples, by cross-validation.

    The run is repeated without a fifth of its samples, and measured on those. That goes on, a
    fifth at a time, until all the samples or 300 have been held out.

    Parameters
    ----------
    trace : Trace
        A finished run.

    Returns
    -------
    float
        From 0 to 1, or NaN if there are fewer than 10 samples.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.fit(st.datasets.wine(), (12, 12))
    >>> st.measures.held_out_topographic_error(trace) > st.measures.topographic_error(trace)
    True
    """
    lattice_of(trace)
    samples, problem = trace.problem.samples, trace.problem
    folds = np.random.default_rng(0).permutation(len(samples)) % FOLDS
    folds[np.isnan(samples).argmin(axis=0)] = -1  # so that training has a value of each feature
    if len(samples) < 2 * FOLDS or folds.max() < 0:
        return np.nan
    ordering = getattr(trace, "ordering", None)  # it saw the samples too, so it is repeated too
    keys: dict[str, Any] = {"weights": problem.weights, "shape": problem.shape, "labels": None}
    if isinstance(problem.order, tuple):  # it names samples that will be gone
        keys["order"] = "shuffled"
    errors, counts = [], []
    for fold in np.unique(folds[folds >= 0]):
        others = samples[folds != fold]
        if ordering:
            keys["weights"] = ordering.problem.replace(samples=others, labels=None).run().weights
        again = problem.replace(samples=others, **keys).run()
        if len(trace) > problem.steps:
            again = again.resume(len(trace) - problem.steps)
        errors.append(topographic_error(again, samples[folds == fold]))
        counts.append(np.sum(folds == fold))
        if sum(counts) >= ENOUGH_HELD_OUT:
            break
    return float(np.average(errors, weights=counts))


def combined_error(trace: Trace, x: Any = None) -> float:
    """Kaski and Lagus's measure of fit and order together, which a twist or a fold raises.

    It is the mean length of the way from a sample to its winner, and on to its second best unit
    through the weights of lattice neighbors. Diagonal units are not neighbors here.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.

    Returns
    -------
    float
        In the units of the quantization error. Of two maps of one table, the lower is better.

    Examples
    --------
    >>> import somteach as st
    >>> folded = st.Problem(samples=[0], weights=[1, 9, 2], rate=0).run()
    >>> st.measures.combined_error(folded)  # 1 to the winner, then 8 and 7 along the line
    16.0
    """
    neighbors, placed = neighbor_distances(trace), _place_some(trace, x)
    pairs = Counter(zip(placed.winners.tolist(), placed.runners_up().tolist(), strict=True))
    along = sum(count * _shortest_path(neighbors, *pair) for pair, count in pairs.items())
    return float(placed.distances_to_winners().mean() + along / len(placed.samples))


def _shortest_path(neighbors: list[dict[int, float]], start: int, end: int) -> float:
    """Its length, by Dijkstra's method."""
    queue, reached = [(0.0, start)], set()
    while queue[0][1] != end:
        so_far, unit = heappop(queue)
        if unit not in reached:
            reached.add(unit)
            for other, length in neighbors[unit].items():
                heappush(queue, (so_far + length, other))
    return queue[0][0]


def twist(trace: Trace) -> float:
    """The share of a flat map's area that lies the wrong way up, as one half of a bow tie does.

    Few samples lie at the knot, so the topographic error hardly notices a twist. For a line of
    units, this is the share of its length that runs backward.

    Parameters
    ----------
    trace : Trace
        A finished run.

    Returns
    -------
    float
        From 0 to 0.5. NaN if the lattice wraps, or the map curves through more dimensions than
        it has, since it then has no one way up.

    Examples
    --------
    >>> import somteach as st
    >>> back_and_forth = st.Problem(samples=[0, 4], weights=[0, 2, 4, 3], rate=0).run()
    >>> round(st.measures.twist(back_and_forth), 2)
    0.2
    """
    grid, weights = lattice_of(trace), trace.weights
    shape = [side for side in grid.shape if side > 1]
    centered = trace.problem.network.scaled(weights - weights.mean(axis=0))
    axes, spreads, _ = np.linalg.svd(centered, full_matrices=False)
    n, variances = len(shape), spreads**2
    if grid.wrap or not 0 < n <= len(spreads) or variances[:n].sum() <= FLAT * variances.sum():
        return np.nan
    if spreads[n - 1] < 0.02 * spreads[0]:  # a sheet squeezed into a thread
        return np.nan
    mesh, cells = axes[:, :n].reshape(*shape, n), (slice(-1),) * n
    sides = np.stack([(np.roll(mesh, -1, axis) - mesh)[cells] for axis in range(n)], axis=-1)
    areas = np.linalg.det(sides)  # negative where a cell is turned over
    return float(1 - abs(areas.sum()) / abs(areas).sum()) / 2 if areas.any() else np.nan


class ErrorCurves(NamedTuple):
    """The two errors after each of these numbers of steps (0 is the start)."""

    steps: Array
    quantization: Array
    topographic: Array


def error_curves(
    trace: Trace, points: int = 50, x: Any = None, diagonals: bool = True
) -> ErrorCurves:
    """Both errors at evenly spaced moments, from the run's start to its end.

    Parameters
    ----------
    trace : Trace
        A finished run.
    points : int
        The most moments to measure at.
    x : array-like, optional
        One sample or several. By default, the run's own.
    diagonals : bool
        Whether units that touch at a corner of a rectangle are neighbors.

    Returns
    -------
    ErrorCurves
        With the arrays `steps`, `quantization` and `topographic`.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.Problem(samples=[8], weights=[0], rate=0.5, steps=2).run()
    >>> st.measures.error_curves(trace).quantization.tolist()
    [8.0, 4.0, 2.0]
    """
    placed = _place_some(trace, x)
    points = min(whole("points", points, 2), len(trace) + 1)
    steps = np.linspace(0, len(trace), points).round().astype(int)
    later = trace.steps((steps[1:] - 1).tolist())
    errors, grid, has_lattice = [], trace.problem.grid, trace.problem.kind.has_lattice
    for count in steps:
        weights = next(later).after if count else trace.problem.weights
        winners = nearest(placed.net, weights, placed.samples)
        then = replace(placed, weights=weights, winners=winners)
        topographic = _topographic_error(grid, then, diagonals) if has_lattice else np.nan
        errors.append((then.distances_to_winners().mean(), topographic))
    return ErrorCurves(steps, *np.transpose(errors))


def distortion(trace: Trace, x: Any = None, radius: float | None = None) -> float:
    """The mean over samples of Σ h ‖x − w‖², summed over units: what training roughly lowers.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.
    radius : float, optional
        The radius of h. By default, that of the run's last step.

    Returns
    -------
    float
        In squared, scaled units.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], rate=0).run()
    >>> st.measures.distortion(line, 1, radius=1)  # (1 − 0)² + (1 − 4)²
    10.0
    """
    lattice_of(trace)
    placed = _place_some(trace, x)
    net, total = placed.net, 0.0
    radius = float(trace.radii[-1]) if radius is None else number("radius", radius)
    for winner in np.unique(placed.winners).tolist():
        # With a = x − winner and b = w − winner, Σ (a − b)² needs only three sums of the a.
        a = net.scaled(placed.samples[placed.winners == winner] - trace.weights[winner])
        b = net.scaled(trace.weights - trace.weights[winner])
        squares = np.nansum(a * a) - 2 * b @ np.nansum(a, axis=0) + (b * b) @ (a == a).sum(axis=0)
        total += net.neighborhood(winner, radius) @ squares
    return float(total / len(placed.samples))


def trustworthiness(trace: Trace, x: Any = None, neighbors: int = 5) -> float:
    """Whether samples that are close on the map are close in the data.

    Each of a sample's k nearest on the map is penalized by how far past k it ranks in the data
    (Venna and Kaski). Samples equally far on the map share the places left. Past 4,000 samples,
    this is an estimate from the neighbors of some of them.

    Parameters
    ----------
    trace : Trace
        A finished run.
    x : array-like, optional
        One sample or several. By default, the run's own.
    neighbors : int
        k, the number of nearest samples on the map that are checked.

    Returns
    -------
    float
        1 if they always are, and about 0.5 by chance.

    Examples
    --------
    >>> import somteach as st
    >>> trace = st.Problem(samples=[0, 1, 5, 6], weights=[0, 6], rate=0).run()
    >>> st.measures.trustworthiness(trace, neighbors=1)
    1.0
    """
    grid, placed = lattice_of(trace), _place_some(trace, x)
    net, winners, n = placed.net, placed.winners, len(placed.samples)
    k = whole("neighbors", neighbors)
    if 2 * k >= n:
        raise InputError(
            f"neighbors is {k}, but must be less than half of the {counted(n, 'sample')}."
        )
    samples = np.where(np.isnan(placed.samples), trace.weights[winners], placed.samples)
    judged = np.random.RandomState(0).permutation(n)[: max(100, RANKED_PAIRS // n)]
    penalty = 0.0
    for i in judged:
        parts = chunks(n, samples.shape[1])
        in_data = np.concatenate([net.costs(net.distances(samples[i], samples[p])) for p in parts])
        on_map = grid.squared_distances(winners[i], net.units, "euclidean")[winners]
        in_data[i] = on_map[i] = np.inf
        edge = np.partition(on_map, k - 1)[k - 1]
        ranked = np.sort(in_data)
        inside, tied = (
            np.maximum(np.searchsorted(ranked, in_data[near]) + 1 - k, 0)
            for near in (on_map < edge, on_map == edge)
        )
        penalty += inside.sum() + (k - len(inside)) * tied.mean()
    return float(1 - 2 * penalty / (len(judged) * k * (2 * n - 3 * k - 1)))


def purity(trace: Trace, labels: Any = None) -> float:
    """The share of samples that are of the most common class on their unit.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each of the run's samples. By default, the run's own labels.

    Returns
    -------
    float
        Up to 1. With few samples to a unit it is high for any labels: see `chance_purity`.

    Examples
    --------
    >>> import somteach as st
    >>> line = st.Problem(samples=[0, 1, 9], weights=[0, 4, 10], labels=[7, 7, 8], rate=0).run()
    >>> st.measures.purity(line), round(st.measures.purity(line, ["a", "b", "b"]), 2)
    (1.0, 0.67)
    """
    return _purity(trace, class_indices(trace, labels)[1])


def _purity(trace: Trace, classes: Array) -> float:
    counts = class_counts(trace, classes)
    return float(counts.max(axis=1).sum() / counts.sum())


def chance_purity(trace: Trace, labels: Any = None) -> float:
    """The purity that the same labels have when they are dealt out to the samples at random.

    Parameters
    ----------
    trace : Trace
        A finished run.
    labels : list, optional
        A class for each of the run's samples. By default, the run's own labels.

    Returns
    -------
    float
        The mean over 20 shuffles.

    Examples
    --------
    >>> import somteach as st
    >>> one_each = st.Problem(samples=[0, 5, 9], weights=[0, 5, 9], rate=0).run()
    >>> st.measures.chance_purity(one_each, ["a", "b", "b"])
    1.0
    """
    rng, (_, classes), purities = np.random.default_rng(0), class_indices(trace, labels), []
    for _ in range(SHUFFLES):
        classes[classes >= 0] = rng.permutation(classes[classes >= 0])
        purities.append(_purity(trace, classes))
    return float(np.mean(purities))
