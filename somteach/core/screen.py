"""A quick first look at many samples, which rules out the units that are surely too far.

As ‖x − w‖² = ‖x‖² − 2 x·w + ‖w‖², the nearest unit has the lowest score ½ ‖w‖² − x·w. One matrix
product gives every score, from a row (x, ½) for each sample and (−w, ‖w‖²) for each unit.

Single precision doubles its speed, and puts a score off by less than slack · (½ ‖x‖² + ‖w‖²).
Writing ½ − slack for the ½ takes each unit's part of that off its score. A unit then cannot win
if it scores more than slack · (‖x‖² + 2 ‖w‖²) above the lowest-scoring unit, whose w this is.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.distances import inner
from somteach.core.numbers import Array

if TYPE_CHECKING:
    from somteach.core.network import Network

SHORT_ROW, ONE_CORE = 8, 500_000  # numbers; multiplications
# Single precision: its relative error, what it can lose near 0, and the largest safe square.
ROUNDING, UNDERFLOW, LARGEST = 2.0**-24, 1e-35, 1e34


class Units(NamedTuple):
    """The weights, made ready to be screened."""

    rows: Array  # (−w, ‖w‖²)
    margins: Array  # slack · 2 ‖w‖²


class Screen:
    """Samples made ready to be screened against any weights, by Euclidean distance."""

    def __init__(self, net: "Network", samples: Array) -> None:
        count, features = samples.shape
        self.net = net
        self.center = _rough_medians(samples)  # measured from here, an offset costs no digits
        # With missing values, each feature has a ½ of its own, or a 0 that leaves its w² out.
        halves = features if net.missing else 1
        # One rounding for each term that is added, and enough to spare for a tie on paper.
        self.slack = (features + halves + 6) * ROUNDING
        self.rows = np.empty((count, features + halves), dtype=np.float32)
        self.rows[:, features:] = 0.5 - self.slack
        squares = np.empty(count)
        for part in chunks(count, features):
            x = net.scaled(samples[part] - self.center)
            if net.missing:
                unknown = np.isnan(x)
                x[unknown] = self.rows[part, features:][unknown] = 0
            squares[part] = inner(x, x)
            with np.errstate(over="ignore"):  # `units` refuses what is too large
                self.rows[part, :features] = x
        self.largest = float(squares.max())
        # The rule's own float error makes ties too, which must stay in reach.
        noise = net.noise * (1 + 2 * np.sqrt(squares) + net.noise / ROUNDING)
        self.margins = self.slack * squares + noise + UNDERFLOW

    def units(self, weights: Array) -> Units | None:
        """None if single precision cannot hold these weights' scores."""
        minus_w = self.net.scaled(self.center - weights)
        squares = inner(minus_w, minus_w)
        if not squares.item(squares.argmax()) + self.largest < LARGEST:
            return None
        last = minus_w**2 if self.net.missing else squares[:, None]
        rows = np.concatenate((minus_w, last), axis=1, dtype=np.float32)
        return Units(rows, 2 * self.slack * squares)

    def look(self, part: slice, units: Units, skip: Array | None) -> tuple[Array, Array, Array]:
        """For some of the samples: each one's lowest-scoring unit, and the close calls.

        Those are the samples' indices, and for each of them a mask of the units in reach.
        """
        scores = _product(self.rows[part], units.rows.T)
        # Flat indices are quicker than (row, column) ones.
        cells, row_starts = scores.ravel(), np.arange(0, scores.size, len(units.rows))
        if skip is not None:
            cells[row_starts + skip[part]] = np.inf
        leaders = scores.argmin(axis=1)
        leading_cells = row_starts + leaders
        lowest = cells[leading_cells]
        reach = lowest + (self.margins[part] + units.margins[leaders])

        cells[leading_cells] = np.inf  # for a moment, to find the second lowest
        second_lowest = np.minimum.reduceat(cells, row_starts)
        (close,) = (second_lowest <= reach).nonzero()
        if not len(close):
            return leaders, close, close
        cells[leading_cells] = lowest
        return leaders, part.start + close, scores[close] <= reach[close, None]


def _rough_medians(samples: Array) -> Array:
    """Each feature's median over some of the samples, or 0 if they all miss it."""
    some = np.sort(samples[:: 1 + len(samples) // 30], axis=0)  # NaN goes last
    known = (~np.isnan(some)).sum(axis=0)
    return np.where(known > 0, some[known // 2, np.arange(samples.shape[1])], 0.0)


def _product(a: Array, b: Array) -> Array:
    """a @ b"""
    if len(a) * b.size <= ONE_CORE:
        return a.dot(b)
    if len(b) > SHORT_ROW:
        return a @ b
    # NumPy shares a large product among the cores. With short rows, bringing the result back
    # from another core can cost more than working it out, so those go in small pieces.
    product = np.empty((len(a), b.shape[1]), dtype=a.dtype)
    for part in chunks(len(a), b.size, ONE_CORE):
        np.matmul(a[part], b, out=product[part])
    return product
