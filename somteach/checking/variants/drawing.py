"""New samples and weights like a template's: in the same ranges, on the same printed grid."""

import numpy as np
from numpy.random import RandomState

from somteach.checking.figures import asked_decimals
from somteach.core.numbers import Array, round_by_hand
from somteach.runs.loop import first_state
from somteach.runs.problem import Problem

PRINTED_DECIMALS = 4  # numbers with more than this were computed, not typed
FEWEST_ROWS = 100_000  # of which about one in a hundred is fair

Numbers = list[Array]  # the samples, then each part of the state. Many draws lie along a first axis


def numbers_of(problem: Problem) -> Numbers:
    return [problem.samples, *first_state(problem)]


class Grid:
    """The values that a matrix may hold: each feature's range, in steps of the last decimal."""

    def __init__(self, matrix: Array, template: Problem, among_samples: bool) -> None:
        ranges = np.vstack([template.samples, template.weights]) if among_samples else matrix
        low, high = np.fmin.reduce(ranges), np.fmax.reduce(ranges)
        least, most = np.nanmin(matrix), np.nanmax(matrix)
        if not among_samples:  # a feature that does not vary borrows the others' range
            low, high = np.where(high > low, low, least), np.where(high > low, high, most)
        elif len(matrix) > 1 and most > least:
            low, high = np.maximum(low, least), np.minimum(high, most)
        self.low = low
        self.high = high
        self.bipolar = set(matrix.flat) == {-1, 1}
        places = range(PRINTED_DECIMALS + 1)
        typed = (n for n in places if np.nanmax(np.abs(matrix - matrix.round(n))) <= 1e-9)
        self.decimals = decimals = next(typed, asked_decimals(template))
        off_length = np.abs(np.linalg.norm(matrix, axis=1) - 1).max()
        self.unit_length = decimals > 0 and off_length <= min(10.0**-decimals * 2, 0.02)
        # Where one short row is all that is drawn, it may need another decimal to serve a class.
        values = (high - low) * 10.0**decimals + 1
        if template.kind.settles and np.log(values).sum() < np.log(FEWEST_ROWS):
            self.decimals += 1

    def draw(self, count: int, rows: int, random: RandomState) -> Array:
        """So many matrices of such values."""
        shape, scale = (count, rows, len(self.low)), 10.0**self.decimals
        if self.bipolar:
            return random.choice([-1.0, 1.0], shape)
        low, high = np.round(self.low * scale), np.round(self.high * scale)
        values = (low + np.floor(random.random_sample(shape) * (high - low + 1))) / scale
        if self.unit_length:
            lengths = np.linalg.norm(values, axis=-1, keepdims=True)
            return round_by_hand(values / np.where(lengths > 0, lengths, 1), self.decimals)
        return values + 0.0  # with no −0


class Drawer:
    """Draws a template's numbers. Stored assignments depend on the order in which it does."""

    def __init__(self, template: Problem) -> None:
        self.template, self.start = template, first_state(template)
        prototypes, (weights, *others) = template.kind.has_prototypes, self.start
        self.sample_grid = Grid(template.samples, template, prototypes)
        # Without prototypes, a state's parts hang together, as ART1's do, and are not drawn afresh.
        self.state_grids = []
        if prototypes or not (others or template.kind.settles):
            self.state_grids = [Grid(weights, template, prototypes)]
            self.state_grids += [Grid(part, template, False) for part in others]

    def draws(self, count: int, random: RandomState) -> Numbers:
        own, units = self.template.samples, self.template.units
        samples = np.where(np.isnan(own), np.nan, self.sample_grid.draw(count, len(own), random))
        if self.state_grids:
            return [samples, *(grid.draw(count, units, random) for grid in self.state_grids)]
        orders = random.random_sample((count, own.shape[1])).argsort()
        if self.template.kind.settles:  # the one sample is the state
            return [samples, samples[:, 0]]
        return [samples, *(np.array([part[:, order] for order in orders]) for part in self.start)]

    def varied(self, draws: Numbers, blame: Array, random: RandomState) -> Numbers:
        """Each draw with one sample, or one unit, drawn again: most often a sample with `blame`."""
        count, samples = blame.shape
        rows = np.arange(samples + self.template.units * bool(self.state_grids))
        chances = random.random_sample((count, len(rows)))
        chances[:, :samples] += 0.5 * (blame > 0)
        is_new = (rows == chances.argmax(axis=1, keepdims=True))[..., None]
        new, state = self.draws(count, random), draws[1:]
        if self.state_grids:
            pairs = zip(new[1:], state, strict=True)
            state = [np.where(is_new[:, samples:], *pair) for pair in pairs]
        varied = [np.where(is_new[:, :samples], new[0], draws[0]), *state]
        return new if self.template.kind.settles else varied

    def problem(self, draws: Numbers, index: int) -> Problem:
        """The template with one draw's numbers, written as the template's are."""
        template, given = self.template, self.template.as_written()
        samples, *state = (part[index] for part in draws)
        matrices = dict(zip(("weights", *template.kind.matrices), state, strict=False))
        if not self.state_grids:  # what the model fills in for itself stays unsaid
            matrices = {k: m for k, m in matrices.items() if isinstance(given.get(k), np.ndarray)}
        if template.units_in == "columns":
            matrices = {key: matrix.T for key, matrix in matrices.items()} | {"units_in": "columns"}
        return template.replace(samples=samples, **matrices)
