"""Learning vector quantization: competition with a teacher."""

from typing import Any, NamedTuple

import numpy as np

from somteach.core.distances import TIE
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.models.som.rule import Update, adapt


def lvq1(net: Network, w: Array, x: Array, label: Any, unit_labels: Array, rate: float) -> Update:
    """The winner moves toward x if it has x's class, and away if not."""
    gap = x - w
    distances = net.distances(x, w, gap)
    winner = net.winner(distances)
    h = winner_share(net, winner, label, unit_labels)
    return Update(distances, winner, h, adapt(w, gap, rate, h))


def winner_share(net: Network, winner: int, label: Any, unit_labels: Array) -> Array:
    """h: +1 to attract the winner, −1 to repel it, and 0 for the others."""
    sign = np.where(unit_labels == label, 1.0, -1.0)
    return np.where(net.only(winner), sign, 0.0)


class PairUpdate(NamedTuple):
    """What one step of LVQ2, LVQ2.1 or LVQ3 finds."""

    distances: Array
    winner: Any
    runner_up: Any
    ratio: Any  # the nearer distance over the farther, unsquared
    threshold: float
    in_window: Any
    h: Array
    new_w: Array


def lvq_pair(
    net: Network,
    w: Array,
    x: Array,
    label: Any,
    unit_labels: Array,
    rate: float,
    window: float,
    epsilon: float,
    near_misses_only: bool,
) -> PairUpdate:
    """LVQ2, LVQ2.1 and LVQ3: the two nearest units shift the border between their classes."""
    gap = x - w
    distances = net.distances(x, w, gap)
    winner = net.winner(distances)
    runner_up = net.runner_up(distances, winner)
    pair = net.only(winner) | net.only(runner_up)
    ratio = distance_ratio(net, distances, pair)
    in_window = is_in_window(ratio, window)
    h = pair_shares(pair, label, unit_labels, in_window, epsilon)
    if near_misses_only:  # LVQ2
        h = if_near_miss(net, winner, h)
    new_w = adapt(w, gap, rate, h)
    return PairUpdate(distances, winner, runner_up, ratio, threshold(window), in_window, h, new_w)


def distance_ratio(net: Network, distances: Array, pair: Array) -> Any:
    """The nearer of the pair's distances over the farther: 1 on the border between them."""
    near = np.where(pair, np.abs(distances), np.inf).min(axis=-1)
    far = np.where(pair, np.abs(distances), 0).max(axis=-1)
    ratio = (near + 1e-300) / (far + 1e-300)
    return np.sqrt(ratio) if net.distance.name == "squared" else ratio


def threshold(window: float) -> float:
    """The ratio at the window's edge."""
    return (1 - window) / (1 + window)


def is_in_window(ratio: Any, window: float) -> Any:
    """Whether x is near enough to the border."""
    return ratio > threshold(window) + TIE


def pair_shares(
    pair: Array, label: Any, unit_labels: Array, in_window: Any, epsilon: float
) -> Array:
    """h: +1 and −1 if just one of the pair has x's class and x is in the window; ε if both have."""
    right = pair & (unit_labels == label)
    how_many = right.sum(axis=-1, keepdims=True)
    shifts = pair & (how_many == 1) & in_window[..., None]
    creeps = pair & (how_many == 2)
    return np.where(shifts, np.where(right, 1.0, -1.0), creeps * epsilon)


def if_near_miss(net: Network, winner: Any, h: Array) -> Array:
    """h, if it pushes the winner away. Otherwise nothing moves."""
    return np.where((net.only(winner) & (h < 0)).any(axis=-1, keepdims=True), h, 0.0)
