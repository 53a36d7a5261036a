"""New samples and weights that look like a template's: the same range, on the same printed grid."""

from dataclasses import dataclass

import numpy as np

from somteach.checking.variants.fairness import decimals_of
from somteach.core.numbers import Array, round_by_hand
from somteach.core.problem import Problem

PRINTED_DECIMALS = 4  # numbers with more than this were computed, not typed


@dataclass(frozen=True)
class Grid:
    """The values that a matrix may hold: each feature's range, in steps of the last decimal."""

    low: Array
    high: Array
    decimals: int
    unit_length: bool = False

    def draw(self, rows: int, random: np.random.RandomState) -> Array:
        scale = 10.0**self.decimals
        low, high = np.round(self.low * scale), np.round(self.high * scale)
        above_low = np.floor(random.random_sample((rows, len(low))) * (high - low + 1))
        values = (low + above_low) / scale
        if self.unit_length:
            lengths = np.linalg.norm(values, axis=1, keepdims=True)
            return round_by_hand(values / np.where(lengths > 0, lengths, 1), self.decimals)
        return values + 0.0  # with no −0


def grids(template: Problem) -> tuple[Grid, Grid]:
    """The grids of the samples and of the weights."""
    samples, weights = template.samples, template.weights
    if template.kind.family == "art":
        binary = Grid(np.zeros(samples.shape[1]), np.ones(samples.shape[1]), 0)
        return binary, binary
    both = np.vstack([samples, weights])
    return _grid(samples, both, template), _grid(weights, both, template)


def _grid(matrix: Array, both: Array, template: Problem) -> Grid:
    known = matrix[~np.isnan(matrix)]
    decimals = _typed_decimals(known, decimals_of(template))
    # Features of quite different sizes, such as a height and a weight, each keep their own range.
    sizes = np.abs(np.nan_to_num(both)).max(axis=0)
    by_feature = template.scale != "none" or sizes.max() > 10 * sizes.min() > 0
    source = both if by_feature or np.ptp(known) == 0 else matrix
    low, high = (
        np.broadcast_to(extreme(source, axis=0 if by_feature else None), sizes.shape)
        for extreme in (np.nanmin, np.nanmax)
    )
    lengths = np.linalg.norm(matrix, axis=1)
    unit_length = decimals > 0 and np.abs(lengths - 1).max() <= min(10.0**-decimals * 2, 0.02)
    return Grid(low, high, decimals, bool(unit_length))


def _typed_decimals(values: Array, otherwise: int) -> int:
    for decimals in range(PRINTED_DECIMALS + 1):
        if np.abs(values - values.round(decimals)).max() <= 1e-9:
            return decimals
    return otherwise
