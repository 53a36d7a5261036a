"""Tasks on the map's relatives: LVQ, the PCA networks, ART1, Maxnet and neural gas."""

import numpy as np

from somteach.classroom.notebooks.catalog.parts import (
    WRONG_UPDATES,
    WRONG_WINNERS,
    moved,
    nearest,
    only,
    squared,
    task,
)
from somteach.core.numbers import Array


@task(
    WRONG_WINNERS,
    WRONG_UPDATES,
    not_repelled=lambda a: a.but(label=a.unit_labels[nearest(a.x, a.weights)]),
    winner_stays=lambda a: (
        a.right if a.unit_labels[nearest(a.x, a.weights)] == a.label else a.weights
    ),
)
def lvq1_update(x: Array, label: int, weights: Array, unit_labels: Array, rate: float) -> Array:
    """All the weights, after the winner has moved toward x if it has x's class, or else away."""
    winner = nearest(x, weights)
    sign = 1 if unit_labels[winner] == label else -1
    return moved(x, weights, sign * rate * only(winner, weights))


@task(
    window_reversed=lambda a: ~a.right,
    one_sided=lambda a: a.d1 / a.d2 > (1 - a.window) / (1 + a.window),
)
def in_window(d1: float, d2: float, window: float) -> bool:
    """Whether min(d1/d2, d2/d1) > (1 − window) / (1 + window), for Euclidean distances."""
    return np.round(min(d1, d2) / max(d1, d2) - (1 - window) / (1 + window), 10) > 0


@task(WRONG_WINNERS, index_not_label=lambda a: nearest(a.samples, a.weights))
def classify(samples: Array, weights: Array, unit_labels: Array) -> Array:
    """The class of each sample's winner."""
    return unit_labels[nearest(samples, weights)]


@task(change_only=lambda a: a.right - a.w, output_omitted=lambda a: a.w + a.rate * a.x)
def hebb_update(x: Array, w: Array, rate: float) -> Array:
    """w + η y x for one unit, whose output is y = w · x."""
    return w + rate * (w @ x) * x


@task(
    change_only=lambda a: a.right - a.w,
    decay_omitted=lambda a: hebb_update.reference(a.x, a.w, a.rate),
    second_output_omitted=lambda a: a.w + a.rate * (a.w @ a.x) * (a.x - a.w),
)
def oja_update(x: Array, w: Array, rate: float) -> Array:
    """w + η y (x − y w) for one unit."""
    y = w @ x
    return w + rate * y * (x - y * w)


@task(
    earlier_units_omitted=lambda a: [oja_update.reference(a.x, w, a.rate) for w in a.weights],
    all_subtracted=lambda a: (
        a.weights + a.rate * np.outer(a.weights @ a.x, a.x - a.weights @ a.x @ a.weights)
    ),
)
def sanger_update(x: Array, weights: Array, rate: float) -> Array:
    """wⱼ + η yⱼ (x − Σ yₖ wₖ) over k ≤ j, for every unit j, all from the old weights."""
    y = (weights @ x)[:, None]
    return weights + rate * y * (x - np.cumsum(y * weights, axis=0))


@task(not_centered=lambda a: a.samples @ a.components.T)
def project(samples: Array, components: Array) -> Array:
    """The centered samples' dot products with each component (a row): samples × components."""
    return (samples - samples.mean(axis=0)) @ components.T


@task(
    template_norm=lambda a: a.templates @ a.pattern / a.templates.sum(axis=1),
    norm_omitted=lambda a: a.templates @ a.pattern,
)
def art_matches(pattern: Array, templates: Array) -> Array:
    """‖x ∧ t‖ / ‖x‖ for each template: the share of the pattern's ones that it has too."""
    return templates @ pattern / pattern.sum()


@task(
    reset_missed=lambda a: a.scores.argmax(),
    vigilance_exceeded=lambda a: a.but(vigilance=a.vigilance + 1e-9),
    tie_to_highest=lambda a: a.but(scores=a.scores + 1e-9 * np.arange(len(a.scores))),
    gives_indices=True,
)
def art_winner(scores: Array, matches: Array, vigilance: float) -> int:
    """The index of the highest-scoring unit whose match reaches the vigilance, or −1."""
    passes = matches >= vigilance
    return int(np.where(passes, scores, -np.inf).argmax()) if passes.any() else -1


@task(or_for_and=lambda a: np.maximum(a.pattern, a.template))
def art_template(pattern: Array, template: Array) -> Array:
    """The winner's new top-down template, x ∧ t."""
    return pattern * template


@task(old_template=lambda a: a.but(pattern=a.template))
def art_bottom_up(pattern: Array, template: Array, L: float) -> Array:
    """The winner's new bottom-up weights, L (x ∧ t) / (L − 1 + ‖x ∧ t‖)."""
    return L * pattern * template / (L - 1 + pattern @ template)


@task(
    self_inhibited=lambda a: np.maximum(a.activations - a.epsilon * a.activations.sum(), 0),
    below_zero=lambda a: a.activations - a.epsilon * (a.activations.sum() - a.activations),
)
def maxnet_step(activations: Array, epsilon: float) -> Array:
    """max(0, a − ε Σ others) for each unit, all from the old activations."""
    return np.maximum(activations - epsilon * (activations.sum() - activations), 0)


@task(
    WRONG_UPDATES,
    rank_from_one=lambda a: a.but(rate=a.rate * np.exp(-1 / a.radius)),
    order_for_rank=lambda a: moved(
        a.x, a.weights, a.rate * np.exp(-squared(a.x, a.weights).argsort() / a.radius)
    ),
    fair=lambda a: a.radius > 0 and np.diff(np.sort(squared(a.x, a.weights))).min() > 1e-9,
)
def gas_step(x: Array, weights: Array, rate: float, radius: float) -> Array:
    """The weights after a step of neural gas: h = exp(−rank / radius), with ranks from 0."""
    ranks = squared(x, weights).argsort().argsort()
    return moved(x, weights, rate * np.exp(-ranks / radius))
