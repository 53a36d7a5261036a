"""Where samples and weights fall on the page, for any number of features."""

from dataclasses import dataclass, field

import numpy as np

from somteach.core.errors import InputError
from somteach.core.initialization import principal_axes
from somteach.core.numbers import Array, ordinal
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace
from somteach.views.drawing.arguments import Features, feature_indices
from somteach.views.drawing.scene import Source, scene_of

MOST_POINTS = 3000  # more samples than this only blacken a picture, so some stand for the rest
REACH = 2  # the picture follows runaway weights for this many widths of the data
FAR = 50  # widths of the page: what lies farther off is drawn as if it were there
# Where the three edges of a box go on the page, seen from above and to one side.
BOX_EDGES = np.array([[0.87, -0.2], [0.5, 0.35], [0.0, 0.9]])
BOX_PAGE = np.array([[-0.14, -0.42], [1.55, 1.29]])


@dataclass(frozen=True, eq=False)
class Viewport:
    """A flat look at the space of the samples: x is drawn at (x − origin) @ matrix."""

    names: tuple[str, ...]  # of the one, two or three axes
    bounds: Array  # the lowest and the highest value along each of them
    origin: Array | float = 0.0
    matrix: Array = field(default_factory=lambda: np.eye(2))  # features × 2
    true_shape: bool = False  # whether the axes share one scale
    projected: bool = False

    def place(self, values: Array) -> Array:
        """Vectors on the page. Those far outside it are drawn in, keeping their direction."""
        points = np.nan_to_num(values - self.origin) @ self.matrix
        low, high = self.page
        away = np.abs((points - low) / (high - low)).max(axis=-1, keepdims=True)
        return np.where(away > FAR, low + (points - low) * FAR / away.clip(FAR), points)

    def units(self, weights: Array) -> Array:
        """The units on the page. With only one feature, each gets a row of its own."""
        points = self.place(weights)
        if len(self.names) == 1:
            points[..., 1] = ordinal(np.arange(weights.shape[-2]))
        return points

    def vectors(self, points: Array) -> Array:
        """The vectors in the plane of the page that are drawn at these points."""
        return self.origin + points @ np.linalg.pinv(self.matrix)

    @property
    def page(self) -> Array:
        """The lower left and the upper right corner of the picture."""
        return BOX_PAGE if len(self.names) == 3 else self.bounds

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Viewport) and all(
            np.array_equal(value, vars(other)[key]) for key, value in vars(self).items()
        )


def viewport_of(
    source: Source, features: Features = None, most: int = 3, directions: bool = False
) -> Viewport:
    """A view with room for the samples and for everywhere that the weights go.

    Up to `most` features are drawn as they are, in their own units. More are projected on the
    first two principal components, unless `features` picks some. Weights that are `directions`
    are seen from zero, with room for a length of 1.
    """
    problem = scene_of(source).problem
    if problem.kind.settles:
        raise InputError(f"{problem.kind.title} has no weights that learn. Use activations.")
    known = ~np.isnan(problem.samples)
    mean = np.nansum(problem.samples, axis=0) / known.sum(axis=0).clip(1)
    samples = np.where(known, problem.samples, mean)

    projected = features is None and samples.shape[1] > most
    if projected:
        matrix, names = _principal_plane(problem, samples - mean, problem.weights - mean)
        origin = np.zeros_like(mean) if directions else mean
    else:
        matrix, names = _chosen_axes(problem, features, most)
        origin = np.where(matrix.any(axis=1), 0, mean)  # the other features stay at their means

    fixed = [(part - origin) @ matrix for part in (samples, problem.weights)]
    if directions:
        fixed.append(np.outer([-1, 1], np.ones(len(names))))
    moving = [(weights - origin) @ matrix for weights in visited(source)]
    middle, spans = _extent(np.vstack(fixed), np.vstack(moving))
    comparable = problem.scale == "none" and bool(spans.max() < 4 * spans.min())
    true_shape = len(names) > 1 and (projected or directions or comparable)
    if true_shape:
        spans[:] = spans.max()
    reach = 0.52 if len(names) == 3 else 0.55 if len(samples) > 50 else 0.6  # half, and a margin
    bounds = middle + np.outer([-reach, reach], spans)

    if len(names) == 3:  # the bounds become the edges of a box
        origin = origin + matrix @ bounds[0]
        matrix = matrix / (bounds[1] - bounds[0]) @ BOX_EDGES
    elif len(names) == 1:  # the second axis counts the units
        matrix = matrix * [1, 0]
        rows = np.array([-0.06, 1.06]) * problem.most_units + [-0.2, 0.4]
        bounds = np.column_stack([bounds, rows])
    return Viewport(names, bounds, origin, matrix, true_shape or len(names) == 3, projected)


def shown_samples(problem: Problem) -> Array:
    """The indices of the samples that pictures draw."""
    return np.sort(np.random.RandomState(0).permutation(len(problem.samples))[:MOST_POINTS])


def _chosen_axes(problem: Problem, features: Features, most: int) -> tuple[Array, tuple[str, ...]]:
    """The matrix that picks out these features (by default, all), and their names."""
    names = problem.feature_names
    columns = list(range(len(names))) if features is None else feature_indices(features, names)
    if len(set(columns)) < len(columns) or len(columns) > most:
        raise InputError(f"features has {len(columns)} entries. Give up to {most}, all different.")
    picks = np.equal.outer(np.arange(len(names)), columns).astype(float)
    return picks, tuple(names[column] for column in columns)


def _principal_plane(
    problem: Problem, samples: Array, weights: Array
) -> tuple[Array, tuple[str, ...]]:
    """The matrix that projects centered vectors on the first two components, and their names."""
    net = problem.network
    some = net.scaled(samples[shown_samples(problem)])
    # A few samples may lie on one line. Then the weights supply the second direction.
    plane = principal_axes(np.vstack([some, 1e-4 * net.scaled(weights[:50])]))[1][:2]
    shares = ((some @ plane.T) ** 2).sum(axis=0) / ((some**2).sum() or 1)
    names = (f"component {n} ({share:.0%})" for n, share in enumerate(shares, 1))
    return net.scaled(plane).T, tuple(names)


def visited(source: Source) -> list[Array]:
    """Weights from all along the source, enough to tell where they go."""
    if not isinstance(source, Trace):
        return [scene_of(source).competing, scene_of(source).weights]
    kept = [state.w for state in source.checkpoints[:: 1 + len(source.checkpoints) // 20]]
    replay = source if len(source) <= source.interval else []
    return [*kept, *(step.after for step in replay), source.weights]


def _extent(fixed: Array, moving: Array) -> tuple[Array, Array]:
    """The middle and the length of each axis, to hold the fixed points and follow the others."""
    low, high = fixed.min(axis=0), fixed.max(axis=0)
    reach = REACH * (high - low)
    moving = moving.clip(low - reach, high + reach)
    # Weights that stay inside the margin leave the axes alone, so that they seldom jump.
    slack = 0.02 * (high - low)
    low = np.where(moving.min(axis=0) < low - slack, moving.min(axis=0), low)
    high = np.where(moving.max(axis=0) > high + slack, moving.max(axis=0), high)
    return (low + high) / 2, np.where(high > low, high - low, np.maximum(np.abs(low) / 5, 1))
