"""Tasks on distances, clusters, and the winner who alone learns."""

import numpy as np

from somteach.classroom.notebooks.catalog.parts import (
    WRONG_DISTANCES,
    WRONG_UPDATES,
    WRONG_WINNERS,
    euclidean,
    manhattan,
    moved,
    nearest,
    no_ties,
    only,
    squared,
    task,
)
from somteach.core.network import feature_scales
from somteach.core.numbers import Array


@task(
    root_taken=lambda a: np.sqrt(a.right),
    absolute_differences=lambda a: manhattan(a.x, a.weights),
    signed_differences=lambda a: (a.x - a.weights).sum(axis=1) ** 2,
    wrong_axis=lambda a: ((a.x - a.weights) ** 2).sum(axis=0),
    units_summed=lambda a: a.right.sum(),
)
def squared_distances(x: Array, weights: Array) -> Array:
    """Σ (x − w)² for each unit."""
    return squared(x, weights)


@task(
    root_taken=lambda a: np.sqrt(a.right),
    absolute_differences=lambda a: manhattan(a.samples, a.samples),
)
def distance_table(samples: Array) -> Array:
    """The squared distance between every two samples: samples × samples."""
    return squared(samples, samples)


@task(wrong_axis=lambda a: a.samples.mean(axis=1))
def centroid(samples: Array) -> Array:
    """The samples' center of mass."""
    return samples.mean(axis=0)


@task(
    sample_deviation=lambda a: a.right * np.sqrt(1 - 1 / len(a.samples)),
    variance=lambda a: a.right / a.samples.std(axis=0),
    one_mean_for_all=lambda a: (a.samples - a.samples.mean()) / a.samples.std(),
    fair=lambda a: np.ptp(a.samples, axis=0).all(),
)
def standardize(samples: Array) -> Array:
    """Each feature less its mean, over its standard deviation (dividing by n)."""
    return (samples - samples.mean(axis=0)) / feature_scales(samples, "standard")


@task(
    root_omitted=lambda a: squared(a.samples, a.samples)[np.triu_indices(len(a.samples), 1)].mean(),
    self_counted=lambda a: a.right * (1 - 1 / len(a.samples)),
)
def within_cluster(samples: Array) -> float:
    """The mean Euclidean distance between two different samples of a cluster."""
    return euclidean(samples, samples)[np.triu_indices(len(samples), 1)].mean()


@task(
    root_omitted=lambda a: squared(a.samples, a.others).mean(),
    not_averaged=lambda a: a.right * len(a.samples) * len(a.others),
    centers_only=lambda a: np.linalg.norm(a.samples.mean(axis=0) - a.others.mean(axis=0)),
)
def between_clusters(samples: Array, others: Array) -> float:
    """The mean Euclidean distance from a sample of one cluster to a sample of the other."""
    return euclidean(samples, others).mean()


@task(WRONG_WINNERS, value_not_index=lambda a: squared(a.x, a.weights).min(), gives_indices=True)
def find_winner(x: Array, weights: Array) -> int:
    """The index of the unit nearest to x."""
    return nearest(x, weights)


@task(not_summed=lambda a: a.weights * a.x)
def fields(x: Array, weights: Array) -> Array:
    """w · x for each unit."""
    return weights @ x


@task(
    smallest_field_wins=lambda a: (a.weights @ a.x).argmin(),
    nearest_wins=lambda a: nearest(a.x, a.weights),
    tie_to_highest=lambda a: len(a.weights) - 1 - a.but(weights=a.weights[::-1]),
    gives_indices=True,
)
def field_winner(x: Array, weights: Array) -> int:
    """The index of the unit with the largest field w · x."""
    return int((weights @ x).round(10).argmax())


@task(one_length_for_all=lambda a: a.weights / np.linalg.norm(a.weights))
def normalize(weights: Array) -> Array:
    """Each unit's weights at length 1."""
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


@task(
    WRONG_UPDATES,
    loser_moved=lambda a: a.weights + a.rate * (a.x - a.weights),
    winner_only=lambda a: a.right[a.winner],
)
def update_winner(x: Array, weights: Array, winner: int, rate: float) -> Array:
    """All the weights, after the winner alone has moved toward x."""
    return moved(x, weights, rate * only(winner, weights))


@task(WRONG_UPDATES, leak_as_rate=lambda a: a.but(leak=a.leak / a.rate))
def leaky_update(x: Array, weights: Array, winner: int, rate: float, leak: float) -> Array:
    """All the weights, after the winner has learned at `rate` and the others at rate × leak."""
    return moved(x, weights, rate * np.where(only(winner, weights), 1, leak))


def _with_stale_winners(samples: Array, weights: Array, rate: float) -> Array:
    for x, winner in zip(samples, nearest(samples, weights), strict=True):
        weights = moved(x, weights, rate * only(winner, weights))
    return weights


@task(
    WRONG_WINNERS,
    stale_weights=lambda a: _with_stale_winners(a.samples, a.weights, a.rate),
    last_sample_only=lambda a: a.but(samples=a.samples[-1:]),
    early_return=lambda a: a.but(samples=a.samples[:1]),
)
def one_epoch(samples: Array, weights: Array, rate: float) -> Array:
    """The weights after each sample in turn has moved its winner."""
    for x in samples:
        weights = moved(x, weights, rate * only(nearest(x, weights), weights))
    return weights


def _rate_falls_each_step(samples: Array, weights: Array, start: float, factor: float) -> Array:
    for step, x in enumerate(samples):
        weights = one_epoch.reference([x], weights, start * factor**step)
    return weights


@task(
    WRONG_WINNERS,
    rate_constant=lambda a: a.but(factor=1),
    rate_falls_early=lambda a: a.but(start=a.start * a.factor),
    rate_falls_each_step=lambda a: _rate_falls_each_step(
        np.tile(a.samples, (a.epochs, 1)), a.weights, a.start, a.factor
    ),
)
def train(samples: Array, weights: Array, start: float, factor: float, epochs: int) -> Array:
    """The weights after several epochs, with the rate multiplied by `factor` after each."""
    for epoch in range(epochs):
        weights = one_epoch.reference(samples, weights, start * factor**epoch)
    return weights


@task(WRONG_WINNERS, sample_for_unit=lambda a: nearest(a.weights, a.samples), gives_indices=True)
def clusters(samples: Array, weights: Array) -> Array:
    """The index of each sample's winner."""
    return nearest(samples, weights)


@task(
    WRONG_DISTANCES,
    winners_counted=lambda a: len(a.weights) - a.right,
    fair=lambda a: no_ties(a.samples, a.weights),
)
def dead_units(samples: Array, weights: Array) -> int:
    """How many units win no sample."""
    return len(weights) - len(np.unique(nearest(samples, weights)))
