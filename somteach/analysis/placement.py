"""Putting samples on a finished map, which every reading and measure of it begins with."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.distances import DISTANCES
from somteach.core.errors import InputError, quoted
from somteach.core.lattice import Lattice
from somteach.core.matrices import empty_rows
from somteach.core.nearest import nearest
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.runs.trace import Trace


@dataclass(frozen=True)
class Placement:
    """Samples with their winners. A sample with no values has no place, and is not among them."""

    net: Network
    weights: Array
    samples: Array
    winners: Array
    has_place: Array  # for each sample given
    single: bool = False  # one vector was given, so one answer is wanted

    def distances_to_winners(self) -> Array:
        return self.distances_to(self.winners)

    def distances_to(self, unit: int | Array) -> Array:
        """From each sample to one unit, or to its own of several."""
        units = np.broadcast_to(unit, len(self.samples))
        return distances_to_units(self.net, self.weights, self.samples, units)

    def runners_up(self) -> Array:
        return nearest(self.net, self.weights, self.samples, skip=self.winners)

    def of_winners(self, of_units: Array, blank: Any = -1) -> Any:
        """For each sample given, its winner's value."""
        return self.per_sample(of_units[self.winners], blank)

    def per_sample(self, values: Array, blank: Any = np.nan) -> Any:
        """A value for each sample given, `blank` for one with no place; or the only value."""
        if not self.has_place.all():
            kind = object if blank == "" and values.dtype.kind != "U" else values.dtype
            padded = np.full((len(self.has_place), *values.shape[1:]), blank, kind)
            padded[self.has_place] = values
            values = padded
        if not self.single:
            return values
        return values[0] if values.ndim > 1 else values.item()


def place(trace: Trace, x: Any = None, among: Array | None = None) -> Placement:
    """Find the winners of x, or of the run's own samples. `among` masks the units that compete."""
    weights = prototypes(trace) if among is None else prototypes(trace)[among]
    own = (trace.problem.network, trace.problem.samples, False)
    net, samples, single = own if x is None else trace.as_samples(x)
    has_place = ~empty_rows(samples)
    samples = samples if has_place.all() else samples[has_place]
    winners = trace.clusters if x is None and among is None else nearest(net, weights, samples)
    return Placement(net, weights, samples, winners, has_place, single)


def prototypes(trace: Trace) -> Array:
    """The final weights of a run whose units each stand for the samples near them."""
    if not isinstance(trace, Trace):
        raise InputError(f"This needs a finished run, not {quoted(trace)}. Pass problem.run().")
    if not trace.problem.kind.has_prototypes:
        raise InputError(
            f"The units of {trace.problem.kind.title} do not stand for the samples nearest to "
            "them, so they make no map to read. Use trace.predict(x)."
        )
    return trace.weights


def lattice_of(trace: Trace) -> Lattice:
    """Where a run's units sit, for a reading that depends on that."""
    prototypes(trace)
    if not trace.problem.kind.has_lattice:
        raise InputError(
            f"{trace.problem.kind.title} has no lattice, so its units have no places on a map. "
            "Use st.plot.mesh, st.maps.hits or st.measures.quantization_error."
        )
    return trace.problem.grid


def distances_to_units(net: Network, weights: Array, samples: Array, units: Array) -> Array:
    """From each sample to its unit, by the problem's distance (Euclidean for squared and dot)."""
    result = np.empty(len(samples))
    if net.distance.name in ("squared", "dot"):
        net = net.changed(distance=DISTANCES["euclidean"])
    for part in chunks(len(samples), weights.shape[1]):
        result[part] = net.distances(samples[part], weights[units[part]])
    return np.maximum(result, 0)


def squared_errors(trace: Trace) -> Array:
    """The squared Euclidean distance from each of the run's own samples to its winner."""
    net = trace.problem.network.changed(distance=DISTANCES["euclidean"])
    return distances_to_units(net, trace.weights, trace.problem.samples, trace.clusters) ** 2


def neighbor_distances(trace: Trace, diagonals: bool = False) -> list[dict[int, float]]:
    """For each unit, its neighbors on the lattice, and how far their weights are from its own."""
    edges, weights = lattice_of(trace).edges(diagonals), trace.weights
    lengths = distances_to_units(trace.problem.network, weights, weights[edges[:, 0]], edges[:, 1])
    neighbors: list[dict[int, float]] = [{} for _ in weights]
    for (first, second), length in zip(edges.tolist(), lengths.tolist(), strict=True):
        neighbors[first][second] = neighbors[second][first] = length
    return neighbors
