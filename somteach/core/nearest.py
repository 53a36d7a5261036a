"""The winners of many samples at once, in bounded memory.

The rule is `net.compare` and `net.tied`. For Euclidean distance a Screen comes first, and leaves
the rule only the close calls.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.screen import Screen

WORTH_SCREENING = 5_000  # samples × units × features
SCORES = 2_000_000  # held at a time


def nearest(net: Network, weights: Array, samples: Array, skip: Array | None = None) -> Array:
    """Each sample's winner, as `net.winner` would choose it. `skip` bars one unit per sample."""
    winners = np.empty(len(samples), dtype=np.intp)
    screen = _screen(net, samples) if len(samples) * weights.size > WORTH_SCREENING else None
    if screen and (units := screen.units(weights)):
        for part in chunks(len(samples), len(weights), SCORES):
            winners[part], close, in_reach = screen.look(part, units, skip)
            if not len(close):
                continue
            if np.count_nonzero(in_reach) > 10 * len(close):  # as when a map has collapsed
                in_reach &= _earlier_twins(weights) <= (0 if skip is None else 1)
            winners[close] = _best_in_reach(net, weights, samples, close, in_reach)
        return winners
    for part in chunks(len(samples), weights.size):
        _, distances = net.compare(samples[part, None, :], weights)
        if skip is not None:
            distances[np.arange(len(distances)), skip[part]] = net.costs(np.array(np.inf))
        winners[part] = net.tied(distances).argmax(axis=1)
    return winners


def _screen(net: Network, samples: Array) -> Screen | None:
    if net.problem.distance not in ("squared", "euclidean"):
        return None
    return net.screen if samples is net.problem.samples else Screen(net, samples)


def _earlier_twins(weights: Array) -> Array:
    """For each unit, how many lower units have the very same weights, and so win every tie."""
    seen: dict[bytes, Iterator[int]] = defaultdict(itertools.count)
    return np.array([next(seen[unit.tobytes()]) for unit in weights])


def _best_in_reach(
    net: Network, weights: Array, samples: Array, close: Array, in_reach: Array
) -> Array:
    """The rule's choice for each of samples[close], among the units marked for it."""
    (pairs,) = in_reach.ravel().nonzero()
    distances = np.full(in_reach.shape, np.inf)
    for part in chunks(len(pairs), 4 * weights.shape[1]):
        row, unit = np.divmod(pairs[part], len(weights))
        distances[row, unit] = net.compare(samples[close[row]], weights[unit])[1]
    return net.tied(distances).argmax(axis=1)
