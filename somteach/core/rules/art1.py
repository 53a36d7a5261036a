"""Adaptive resonance for binary patterns, with fast learning."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from somteach.core.distances import TIE, first_smallest
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.rules.som import Outcome


@dataclass(frozen=True)
class Search:
    """ART1's search, and its second matrix."""

    tried: tuple[int, ...]  # in order; the last one is the winner, if there is one
    resets: tuple[int, ...]
    matches: Array  # ‖x ∧ t‖ / ‖x‖ for every unit
    top_down_before: Array
    top_down_after: Array


def art1(net: Network, w: Array, x: Array, label: Any, *_: float) -> Outcome:
    """The best-scoring unit whose template matches x closely enough learns it.

    `w` holds the bottom-up weights and, to their right, the top-down templates.
    """
    bottom_up, top_down = np.hsplit(w, 2)
    scores, matches = bottom_up @ x, top_down @ x / x.sum()
    winner, resets = art1_search(scores, matches, net.problem.vigilance)
    after = w if winner is None else art1_learn(w, x, winner, net.problem.L)
    tried = resets if winner is None else (*resets, winner)
    return scores, winner, None, after, Search(tried, resets, matches, top_down, after[:, len(x) :])


def art1_search(
    scores: Array, matches: Array, vigilance: float
) -> tuple[int | None, tuple[int, ...]]:
    """Try units from the highest score down, resetting each that matches less than vigilance."""
    costs, resets = -scores, list[int]()
    while len(resets) < len(scores):
        unit = first_smallest(costs)
        if matches[unit] >= vigilance - TIE:
            return unit, tuple(resets)
        resets.append(unit)
        costs[unit] = np.inf
    return None, tuple(resets)


def art1_learn(w: Array, x: Array, winner: int, L: float) -> Array:
    """The template keeps what it shares with x; bottom-up is L t / (L − 1 + ‖t‖)."""
    template = w[winner, len(x) :] * x
    after = w.copy(order="K")
    after[winner] = np.concatenate([L * template / (L - 1 + template.sum()), template])
    return after
