"""Tasks on lattices, neighborhoods, schedules, and the reading of a finished map."""

import math

import numpy as np

from somteach.analysis import maps, measures
from somteach.classroom.notebooks.catalog.parts import (
    NOT_AVERAGED,
    WRONG_UPDATES,
    WRONG_WIDTHS,
    WRONG_WINNERS,
    bell,
    euclidean,
    moved,
    nearest,
    no_ties,
    only,
    squared,
    task,
)
from somteach.core.lattice import Lattice
from somteach.core.numbers import Array
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace

Shape = tuple[int, int]


def _on_lattice(shape: Shape, winner: int, measure: str, kind: str = "rectangle") -> Array:
    return Lattice(kind, shape).distances_from(winner, measure)


def _finished(samples: Array, weights: Array, shape: Shape) -> Trace:
    """A map that already has these weights."""
    problem = Problem(samples=samples, weights=weights, shape=shape, rate=0, radius=0, steps=1)
    return problem.run(progress=False)


@task(
    offsets_added=lambda a: _on_lattice(a.shape, a.winner, "manhattan"),
    straight_line=lambda a: _on_lattice(a.shape, a.winner, "euclidean"),
    columns_first=lambda a: a.but(shape=a.shape[::-1]),
)
def ring_distances(shape: Shape, winner: int) -> Array:
    """Which ring around the winner each unit of a rectangle is in."""
    return _on_lattice(shape, winner, "rings")


@task(rectangle_rings=lambda a: _on_lattice(a.shape, a.winner, "rings"))
def hexagon_rings(shape: Shape, winner: int) -> Array:
    """The same on a hexagon, whose 2nd, 4th, ... rows sit half a unit to the right."""
    return _on_lattice(shape, winner, "rings", "hexagon")


@task(root_omitted=lambda a: a.right**2, columns_first=lambda a: a.but(shape=a.shape[::-1]))
def grid_distances(shape: Shape, winner: int) -> Array:
    """The straight-line distance on a rectangle from the winner to each unit."""
    return _on_lattice(shape, winner, "euclidean")


@task(wrapped=lambda a: np.abs(np.arange(a.units) - a.winner))
def loop_distances(units: int, winner: int) -> Array:
    """The steps from the winner to each unit of a closed ring, the shorter way around."""
    steps = np.abs(np.arange(units) - winner)
    return np.minimum(steps, units - steps)


@task(radius_excluded=lambda a: a.distances < a.radius)
def bubble(distances: Array, radius: int) -> Array:
    """h: 1 where the lattice distance is at most the radius, and 0 beyond."""
    return (distances <= radius) * 1.0


@task(WRONG_WIDTHS, distance_not_squared=lambda a: bell(a.distances, a.sigma))
def gaussian(distances: Array, sigma: float) -> Array:
    """h = exp(−r² / 2σ²) for each lattice distance r."""
    return bell(distances**2, sigma)


@task(
    WRONG_UPDATES,
    h_omitted=lambda a: a.weights + a.rate * (a.x - a.weights),
    neighbor_missed=lambda a: a.but(h=only(a.h.argmax(), a.weights)),
)
def neighbor_update(x: Array, weights: Array, rate: float, h: Array) -> Array:
    """w + η h (x − w) for every unit, each with its own h."""
    return moved(x, weights, rate * h)


@task(
    WRONG_WINNERS,
    weight_space_neighborhood=lambda a: moved(
        a.x,
        a.weights,
        a.rate * bell(squared(a.weights[nearest(a.x, a.weights)], a.weights), a.sigma),
    ),
    neighbor_missed=lambda a: a.but(sigma=0.001),
)
def som_step(x: Array, weights: Array, shape: Shape, rate: float, sigma: float) -> Array:
    """The weights after one whole step on a rectangle, with a Gaussian of grid distances."""
    on_grid = _on_lattice(shape, nearest(x, weights), "euclidean")
    return moved(x, weights, rate * bell(on_grid**2, sigma))


@task(root_omitted=lambda a: (np.diff(a.weights, axis=0) ** 2).sum())
def chain_length(weights: Array) -> float:
    """The sum of the Euclidean distances between neighbors on a line. Tangles make it long."""
    return np.diagonal(euclidean(weights, weights), 1).sum()


@task(rate_falls_early=lambda a: a.right * a.factor, epochs_from_one=lambda a: a.right / a.factor)
def geometric_decay(start: float, factor: float, epoch: int) -> Array:
    """start × factor ^ epoch, with epochs counted from 0."""
    return start * np.power(factor, epoch)


@task(sign_lost=lambda a: a.start**2 / a.right, start_omitted=lambda a: a.right / a.start)
def exponential_decay(start: float, time_constant: float, n: int) -> Array:
    """start × exp(−n / T) at step n."""
    return start * np.exp(-n / time_constant)


@task(floor_as_ceiling=lambda a: np.minimum(a.floor, a.start * np.exp(-a.n / a.time_constant)))
def floored_decay(start: float, time_constant: float, floor: float, n: int) -> Array:
    """The same, but never below the floor."""
    return np.maximum(floor, start * np.exp(-n / time_constant))


@task(wrong_base=lambda a: a.right * math.log(10))
def radius_time_constant(start_radius: float, steps: int) -> float:
    """The T with which an exponential decay brings the radius to 1 in this many steps."""
    return steps / math.log(start_radius)


@task(NOT_AVERAGED, root_omitted=lambda a: squared(a.samples, a.weights).min(axis=1).mean())
def quantization_error(samples: Array, weights: Array) -> float:
    """The mean Euclidean distance from a sample to its winner."""
    return euclidean(samples, weights).min(axis=1).mean()


@task(NOT_AVERAGED, root_taken=lambda a: quantization_error.reference(a.samples, a.weights) / 2)
def distortion(samples: Array, weights: Array) -> float:
    """Half the mean squared distance from a sample to its winner."""
    return squared(samples, weights).min(axis=1).mean() / 2


@task(
    NOT_AVERAGED,
    corners_omitted=lambda a: measures.topographic_error(
        _finished(a.samples, a.weights, a.shape), diagonals=False
    ),
    neighbors_counted=lambda a: 1 - a.right,
    fair=lambda a: no_ties(a.samples, a.weights),
)
def topographic_error(samples: Array, weights: Array, shape: Shape) -> float:
    """The share of samples whose two nearest units do not touch, even at a corner."""
    return measures.topographic_error(_finished(samples, weights, shape))


@task(WRONG_WINNERS, unit_dropped=lambda a: np.trim_zeros(a.right, "b"))
def hits(samples: Array, weights: Array) -> Array:
    """How many samples each unit wins."""
    return np.bincount(nearest(samples, weights), minlength=len(weights))


@task(WRONG_WINNERS, column_before_row=lambda a: a.right[:, ::-1], gives_indices=True)
def map_positions(samples: Array, weights: Array, shape: Shape) -> Array:
    """The (row, column) indices of each sample's winner: samples × 2."""
    return np.column_stack(np.unravel_index(nearest(samples, weights), shape))


def _u_matrix(weights: Array, shape: Shape, combine: str = "mean", corners: bool = False) -> Array:
    return maps.u_matrix(_finished(weights, weights, shape), combine, corners).reshape(shape)


@task(
    neighbors_summed=lambda a: _u_matrix(a.weights, a.shape, "sum"),
    corners_counted=lambda a: _u_matrix(a.weights, a.shape, corners=True),
)
def u_matrix(weights: Array, shape: Shape) -> Array:
    """Each unit's mean Euclidean distance to its up to 4 neighbors' weights: rows × columns."""
    return _u_matrix(weights, shape)


@task(not_reshaped=lambda a: a.right.ravel())
def component_plane(weights: Array, shape: Shape, feature: int) -> Array:
    """One feature's weight in every unit: rows × columns."""
    return weights[:, feature].reshape(shape)


def _weighted_means(samples: Array, weights: Array, h: Array) -> Array:
    """h is units × samples. A unit for which it is all 0 stays where it is."""
    totals = h.sum(axis=1, keepdims=True)
    return np.divide(h @ samples, totals, out=weights * 1.0, where=totals > 0)


@task(
    WRONG_WINNERS,
    empty_unit=lambda a: (
        a.right * np.isin(range(len(a.weights)), nearest(a.samples, a.weights))[:, None]
    ),
)
def batch_step(samples: Array, weights: Array) -> Array:
    """Each unit becomes the mean of the samples that it wins. One that wins none stays."""
    wins = np.arange(len(weights))[:, None] == nearest(samples, weights)
    return _weighted_means(samples, weights, wins)


@task(WRONG_WINNERS, neighbors_samples_omitted=lambda a: batch_step.reference(a.samples, a.weights))
def batch_som_step(samples: Array, weights: Array, sigma: float) -> Array:
    """Σ h x / Σ h for each unit on a line, with h a Gaussian of its distance to x's winner."""
    on_line = np.arange(len(weights))[:, None] - nearest(samples, weights)
    return _weighted_means(samples, weights, bell(on_line**2, sigma))
