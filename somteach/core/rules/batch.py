"""The batch SOM: a whole epoch in one step, with no learning rate."""

from typing import Any, NamedTuple

import numpy as np

from somteach.core.nearest import nearest
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.rules.som import Outcome
from somteach.core.sums import Summing, neighbor_sums, sums_by_winner

NOTHING = 1e-290  # a Gaussian's tail below this has lost its digits


class Totals(NamedTuple):
    """What one batch step adds up. Each array has a row for each unit."""

    winners: Array  # this one has an entry for each sample
    hits: Array  # how many samples the unit won
    sums: Array  # their sum
    numerators: Array  # Σ h · sums, over the unit's neighborhood
    shares: Array  # Σ h · hits: one column, or one for each feature if values are missing

    @property
    def denominators(self) -> Array:
        """Σ h · hits for each unit and feature, as missing values don't count."""
        return np.broadcast_to(self.shares, self.numerators.shape)


def batch(net: Network, w: Array, x: Array, label: Any, _: float, radius: float) -> Outcome:
    """Every sample finds its winner; each unit becomes the mean of those won around it."""
    winners = nearest(net, w, x)
    means, totals = batch_means(net, w, x, winners, neighbor_sums(net.problem, radius))
    return None, winners, None, means, totals


def batch_means(
    net: Network, w: Array, x: Array, winners: Array, over_neighbors: Summing
) -> tuple[Array, Totals]:
    """Σ h · x / Σ h for each unit. A unit with nothing in its neighborhood stays."""
    hits = np.bincount(winners, minlength=len(w))
    own = sums_by_winner(x, winners, hits, net.missing)  # for each unit: Σ x, then how many
    around = over_neighbors(own)  # Σ h · x, then Σ h
    features = x.shape[1]
    counts = features if net.missing else 1  # with values missing, each feature has its own
    numerators, shares = around[:, :features], around[:, features : features + counts]
    means = numerators / np.maximum(shares, NOTHING)
    stays = shares <= NOTHING
    if np.count_nonzero(stays):
        np.copyto(means, w, where=stays)
    return means, Totals(winners, hits, own[:, :features], numerators, shares)
