"""The Mexican hat: near units excite one another, and farther ones inhibit."""

from typing import NamedTuple

import numpy as np

from somteach.core.neighborhoods import cooperate
from somteach.core.network import Network
from somteach.core.numbers import Array


class Round(NamedTuple):
    """What one step finds."""

    net_input: Array
    new_a: Array


def mexican_hat_net(net: Network, a: Array, lateral: tuple[float, ...], ceiling: float) -> Round:
    """Each unit adds up the activations around it, weighted by how far away they are."""
    net_input = weighted_sum(connections(net, lateral), a)
    return Round(net_input, clipped(net_input, ceiling))


def connections(net: Network, lateral: tuple[float, ...]) -> Array:
    """The weight between each two units: lateral[0] to itself, lateral[1] to the next, ..."""
    return cooperate(lateral, net.squared_lattice_distances(net.units), 0)


def weighted_sum(c: Array, a: Array) -> Array:
    """Σ c a"""
    return (c * a).sum(axis=-1)


def clipped(net_input: Array, ceiling: float) -> Array:
    """An activation stays between 0 and the ceiling."""
    return np.minimum(np.maximum(net_input, 0), ceiling)
