"""A quick first look at many samples, which rules out the units that are surely too far.

As ‖x − w‖² = ‖x‖² − 2 x·w + ‖w‖², the nearest unit has the lowest score ½ ‖w‖² − x·w. One matrix
product gives every score, from a row (x, ½) for each sample and (−w, ‖w‖²) for each unit.

Single precision doubles its speed, and puts a score off by less than slack · (½ ‖x‖² + ‖w‖²).
Writing ½ − slack for the ½ takes each unit's part of that off its score. A unit then cannot win
if it scores more than slack · (‖x‖² + 2 ‖w‖²) above the lowest-scoring unit, whose w this is.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from somteach.core.chunks import chunks, in_threads
from somteach.core.distances import inner
from somteach.core.numbers import Array

if TYPE_CHECKING:
    from somteach.core.network import Network

SCORES = 1_000_000  # held at a time
# NumPy shares a large product among the cores, and that is nearly all the work for long rows. For
# short ones, searching the scores takes as long, so each core gets samples of its own instead.
SHORT, ONE_CORE = 24, 500_000  # numbers in a row; multiplications in a product that is not shared
# Single precision: its relative error, what it can lose near 0, and the largest safe square.
ROUNDING, UNDERFLOW, LARGEST = 2.0**-24, 1e-35, 1e34


class Units(NamedTuple):
    """The weights' side of the product, and their part of the margin."""

    rows: Array
    margins: Array


class Screen:
    """Samples made ready to be screened against any weights, by Euclidean distance."""

    def __init__(self, net: "Network", samples: Array) -> None:
        count, features = samples.shape
        self.net = net
        # A large offset would cost digits, so all is measured from medians, which no outlier drags.
        some = np.sort(samples[:: 1 + count // 30], axis=0)
        middle = some[(some == some).sum(axis=0) // 2, np.arange(features)]
        self.center = np.where(middle == middle, middle, 0.0)
        # With missing values, each feature has a ½ of its own, or a 0 that leaves its w² out.
        self.rows = np.empty((count, features + (features if net.missing else 1)), dtype=np.float32)
        # One rounding for each term that is added, and enough to spare for a tie on paper.
        self.slack = (self.rows.shape[1] + 6) * ROUNDING
        squares = np.empty(count)
        for part in chunks(count, features):
            x = net.scaled(samples[part] - self.center)
            known = x == x if net.missing else True
            x = np.where(known, x, 0.0) if net.missing else x
            squares[part] = inner(x, x)
            with np.errstate(over="ignore"):  # `units` refuses what is too large
                self.rows[part, :features] = x
            self.rows[part, features:] = known * (0.5 - self.slack)
        self.largest = squares.max()
        noise = net.noise * (1 + 2 * np.sqrt(squares) + net.noise / ROUNDING)
        self.margins = self.slack * squares + noise + UNDERFLOW

    def units(self, weights: Array) -> Units | None:
        """The weights made ready, or None if single precision cannot hold their scores."""
        minus_w = self.net.scaled(self.center - weights)
        squares = inner(minus_w, minus_w)
        if not squares[squares.argmax()] + self.largest < LARGEST:
            return None
        last = minus_w**2 if self.net.missing else squares[:, None]
        rows = np.concatenate((minus_w, last), axis=1, dtype=np.float32)
        return Units(rows, margins=2 * self.slack * squares)

    def for_each_part(self, units: Units, work: Callable[[slice], None]) -> None:
        """Call `work` with each slice of the samples, so that all the scores are never held."""
        parts = chunks(len(self.rows), len(units.rows), SCORES)
        if self.rows.shape[1] <= SHORT and len(parts) > 1:
            in_threads(work, parts)
        else:
            for part in parts:
                work(part)

    def shortlist(
        self, part: slice, units: Units, skip: Array | None
    ) -> tuple[Array, Array, Array | None]:
        """For these samples: each one's lowest-scoring unit, and which are close calls.

        If there are close calls, then also the units that could win them: close calls × units.
        """
        scores = _product(self.rows[part], units.rows.T)
        # Flat indices are quicker than (row, column) ones.
        cells, row_starts = scores.ravel(), np.arange(0, scores.size, len(units.rows))
        if skip is not None:
            cells[row_starts + skip[part]] = np.inf
        leaders = scores.argmin(axis=1)
        lowest = cells[leading := row_starts + leaders]
        reach = lowest + (self.margins[part] + units.margins[leaders])
        cells[leading] = np.inf  # for a moment, to find the second lowest
        close = (cells[row_starts + scores.argmin(axis=1)] <= reach).nonzero()[0]
        if not len(close):
            return leaders, close, None
        cells[leading] = lowest
        return leaders, part.start + close, scores[close] <= reach[close, None]


def _product(a: Array, b: Array) -> Array:
    """a @ b, in pieces that NumPy keeps on one core if the rows are short."""
    if len(b) > SHORT or len(a) * b.size <= ONE_CORE:
        return a @ b
    out = np.empty((len(a), b.shape[1]), dtype=np.float32)
    for part in chunks(len(a), b.size, ONE_CORE):
        np.matmul(a[part], b, out=out[part])
    return out
