"""A quick first look at many samples, which rules out the units that are surely too far.

As ‖x − w‖² = ‖x‖² − 2 x·w + ‖w‖², the nearest unit has the lowest score ½ ‖w‖² − x·w. One matrix
product gives every score, from a row (x, ½) for each sample and (−w, ‖w‖²) for each unit.

Single precision doubles its speed, and puts a score off by less than slack · (½ ‖x‖² + ‖w‖²).
Writing ½ − slack for the ½ takes each unit's part of that off its score. A unit then cannot win
if it scores more than slack · (‖x‖² + 2 ‖w‖²) above the lowest-scoring unit, whose w this is.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from somteach.core.chunks import chunks
from somteach.core.distances import inner
from somteach.core.numbers import Array

if TYPE_CHECKING:
    from somteach.core.network import Network

SCORES = 2_000_000  # held at a time
SHORT_ROW, ONE_CORE = 8, 500_000  # numbers; multiplications
# Single precision: its relative error, what it can lose near 0, and the largest safe square.
ROUNDING, UNDERFLOW, LARGEST = 2.0**-24, 1e-35, 1e34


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
            with np.errstate(over="ignore"):  # `unit_rows` refuses what is too large
                self.rows[part, :features] = x
            self.rows[part, features:] = known * (0.5 - self.slack)
        self.largest = squares.max()
        noise = net.noise * (1 + 2 * np.sqrt(squares) + net.noise / ROUNDING)
        self.margins = self.slack * squares + noise + UNDERFLOW

    def unit_rows(self, weights: Array) -> tuple[Array, Array] | None:
        """The units' rows and margins, or None if single precision cannot hold the scores."""
        minus_w = self.net.scaled(self.center - weights)
        squares = inner(minus_w, minus_w)
        if not squares[squares.argmax()] + self.largest < LARGEST:
            return None
        last = minus_w**2 if self.net.missing else squares[:, None]
        return np.concatenate((minus_w, last), axis=1, dtype=np.float32), 2 * self.slack * squares

    def shortlists(
        self, unit_rows: Array, unit_margins: Array, skip: Array | None, leaders: Array
    ) -> Iterator[tuple[Array, Array]]:
        """Put each sample's lowest-scoring unit in `leaders`, and yield the close calls.

        Those come some at a time: which samples, and for each a mask of the units in reach.
        """
        parts = chunks(len(self.rows), len(unit_rows), SCORES)
        room = np.empty((len(leaders[parts[0]]), len(unit_rows)), dtype=np.float32)
        for part in parts:
            rows = self.rows[part]
            scores = _product(rows, unit_rows.T, room[: len(rows)])
            # Flat indices are quicker than (row, column) ones.
            cells, row_starts = scores.ravel(), np.arange(0, scores.size, len(unit_rows))
            if skip is not None:
                cells[row_starts + skip[part]] = np.inf
            first = scores.argmin(axis=1, out=leaders[part])
            lowest = cells[leading := row_starts + first]
            reach = lowest + (self.margins[part] + unit_margins[first])
            cells[leading] = np.inf  # for a moment, to find the second lowest
            close = (cells[row_starts + scores.argmin(axis=1)] <= reach).nonzero()[0]
            if len(close):
                cells[leading] = lowest
                yield part.start + close, scores[close] <= reach[close, None]


def _product(a: Array, b: Array, out: Array) -> Array:
    """a @ b, written into `out`."""
    # NumPy shares a large product among the cores. With short rows, bringing the result back
    # from another core can cost more than working it out, so those go in small pieces.
    if len(b) > SHORT_ROW or len(a) * b.size <= ONE_CORE:
        return np.matmul(a, b, out=out)
    for part in chunks(len(a), b.size, ONE_CORE):
        np.matmul(a[part], b, out=out[part])
    return out
