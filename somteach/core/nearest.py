"""The winners of many samples at once: the rule's own choice, found quickly in bounded memory.

For Euclidean distance, one matrix product rules most units out. As ‖x − w‖² = ‖x‖² − 2 x·w + ‖w‖²,
the nearest unit has the lowest score ½ ‖w‖² − x·w: a row (x, ½) times a row (−w, ‖w‖²).

The product is taken in single precision, which puts a score off by less than
slack · (½ ‖x‖² + ‖w‖²). Writing ½ − slack for the ½ takes each unit's part of that off its score.
A unit then cannot win if it scores more than slack · (‖x‖² + 2 ‖w‖²) above the lowest, whose w this
is. Where another unit is within that reach, the rule's own distances decide.
"""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.network import Network
from somteach.core.numbers import Array

WORTH_A_PRODUCT = 5_000  # samples × units × features
SCORES = 1_000_000  # held at a time
SHORT_ROW, ONE_CORE = 8, 500_000  # numbers; multiplications
# Single precision: its relative error, what it can lose near 0, and the largest safe square.
ROUNDING, UNDERFLOW, LARGEST = 2.0**-24, 1e-35, 1e34


class Factor(NamedTuple):
    """Samples or weights, made ready for the product."""

    rows: Array
    margins: Array  # each row's part of the reach
    center: Array  # measured from here, a large offset costs no digits
    slack: float
    largest: float  # of the rows' squared lengths


# A batch run asks about its own samples at every step.
_OWN_SAMPLES: WeakKeyDictionary[Network, Factor] = WeakKeyDictionary()


def nearest(net: Network, w: Array, x: Array, skip: Array | None = None) -> Array:
    """Each sample's winner, as `net.winner` would choose it. `skip` bars one unit per sample."""
    if net.distance.name in ("squared", "euclidean") and len(x) * w.size > WORTH_A_PRODUCT:
        if x is net.problem.samples and net not in _OWN_SAMPLES:
            _OWN_SAMPLES[net] = _sample_factor(net, x)
        samples = _OWN_SAMPLES[net] if x is net.problem.samples else _sample_factor(net, x)
        if units := _unit_factor(net, w, samples):
            return _by_product(net, w, x, skip, samples, units)
    winners = np.empty(len(x), dtype=np.intp)
    for part in chunks(len(x), w.size):
        distances = net.distances(x[part, None, :], w)
        winners[part] = (
            net.winner(distances) if skip is None else net.runner_up(distances, skip[part])
        )
    return winners


def _sample_factor(net: Network, x: Array) -> Factor:
    count, features = x.shape
    center = _rough_medians(x)
    # With missing values, each feature has a ½ of its own, or a 0 that leaves its w² out.
    halves = features if net.missing else 1
    # One rounding for each term that is added, and enough to spare for a tie on paper.
    slack = (features + halves + 6) * ROUNDING
    rows, squares = np.empty((count, features + halves), dtype=np.float32), np.empty(count)
    rows[:, features:] = 0.5 - slack
    for part in chunks(count, features):
        centered = net.scaled(x[part] - center)
        if net.missing:
            unknown = np.isnan(centered)
            centered[unknown] = rows[part, features:][unknown] = 0
        squares[part] = np.einsum("ij,ij->i", centered, centered)
        with np.errstate(over="ignore"):  # `_unit_factor` refuses what is too large
            rows[part, :features] = centered
    # The rule's own float error makes ties too, which must stay in reach.
    noise = net.noise * (1 + 2 * np.sqrt(squares) + net.noise / ROUNDING)
    return Factor(rows, slack * squares + noise + UNDERFLOW, center, slack, squares.max())


def _rough_medians(x: Array) -> Array:
    """Each feature's median over some of the samples, or 0 if they all miss it."""
    some = np.sort(x[:: 1 + len(x) // 30], axis=0)  # NaN goes last
    known = (~np.isnan(some)).sum(axis=0)
    return np.where(known > 0, some[known // 2, np.arange(x.shape[1])], 0.0)


def _unit_factor(net: Network, w: Array, samples: Factor) -> Factor | None:
    """None if single precision cannot hold these weights' scores."""
    minus_w = net.scaled(samples.center - w)
    squares = np.vecdot(minus_w, minus_w)
    largest = squares.item(squares.argmax())
    if not largest + samples.largest < LARGEST:
        return None
    last = minus_w**2 if net.missing else squares[:, None]
    rows = np.concatenate((minus_w, last), axis=1, dtype=np.float32)
    return Factor(rows, 2 * samples.slack * squares, samples.center, samples.slack, largest)


def _by_product(
    net: Network, w: Array, x: Array, skip: Array | None, samples: Factor, units: Factor
) -> Array:
    winners = np.empty(len(x), dtype=np.intp)
    for part in chunks(len(x), len(w), SCORES):
        scores = _product(samples.rows[part], units.rows.T)
        # Flat indices are quicker than (row, column) ones.
        cells, row_starts = scores.ravel(), np.arange(0, scores.size, len(w))
        if skip is not None:
            cells[row_starts + skip[part]] = np.inf
        winners[part] = leaders = scores.argmin(axis=1)
        leading_cells = row_starts + leaders
        lowest = cells[leading_cells]
        reach = lowest + (samples.margins[part] + units.margins[leaders])

        cells[leading_cells] = np.inf  # for a moment, to find the second lowest
        (close,) = (np.minimum.reduceat(cells, row_starts) <= reach).nonzero()
        if len(close):
            cells[leading_cells] = lowest
            in_reach = scores[close] <= reach[close, None]
            if np.count_nonzero(in_reach) > 10 * len(close):  # as when a map has collapsed
                in_reach &= _earlier_twins(w) <= (0 if skip is None else 1)
            winners[part.start + close] = _best_in_reach(net, w, x[part.start + close], in_reach)
        del scores, cells  # so that the next part's go in the same memory, which is still cached
    return winners


def _product(a: Array, b: Array) -> Array:
    """a @ b"""
    if len(b) > SHORT_ROW or len(a) * b.size <= ONE_CORE:
        return a @ b
    # NumPy shares a large product among the cores. With short rows, bringing the result back
    # from another core can cost more than working it out, so those go in small pieces.
    product = np.empty((len(a), b.shape[1]), dtype=a.dtype)
    for part in chunks(len(a), b.size, ONE_CORE):
        np.matmul(a[part], b, out=product[part])
    return product


def _earlier_twins(w: Array) -> Array:
    """For each unit, how many lower units have the very same weights, and so win every tie."""
    seen: dict[bytes, Iterator[int]] = defaultdict(itertools.count)
    return np.array([next(seen[unit.tobytes()]) for unit in w])


def _best_in_reach(net: Network, w: Array, x: Array, in_reach: Array) -> Array:
    """The rule's choice for each sample, among the units marked for it."""
    (pairs,) = in_reach.ravel().nonzero()
    distances = np.full(in_reach.shape, np.inf)
    for part in chunks(len(pairs), 4 * w.shape[1]):
        sample, unit = np.divmod(pairs[part], len(w))
        distances[sample, unit] = net.distances(x[sample], w[unit])
    return net.tied(distances).argmax(axis=1)
