"""The rules' own parts, applied to every chain of a Working.

A stage's figures come as chains × units × columns, and h as chains × units.
"""

from functools import partial

import numpy as np

from somteach.checking.expected.habits import (
    EXACT,
    for_each_chain,
    has_graded_h,
    rounded,
    rounded_factor,
)
from somteach.checking.expected.working import Working
from somteach.core.distances import DISTANCES, Distance, inner
from somteach.core.lattice import Lattice
from somteach.core.models import NO_WINNER
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array, round_by_hand
from somteach.core.rules import competitive, lvq
from somteach.core.rules.art1 import art1, art1_learn
from somteach.core.rules.batch import Totals, batch_means
from somteach.core.rules.pca import DECAYS, hebbian
from somteach.core.rules.som import adapt
from somteach.core.sums import Summing, neighbor_sums, pair_by_pair

# The true measures, and two that only a mistake uses.
MEASURES = DISTANCES | {
    "x − w": Distance(lambda x, w, gap: gap.sum(axis=-1)),
    "w − x": Distance(lambda x, w, gap: -gap.sum(axis=-1)),
}


def scores(work: Working) -> Array:
    """Each unit's distance, field, output or score."""
    x, w = measured(work)
    return as_column(MEASURES[work.measure].measure(x, w, x - w), work.power)


def measured(work: Working, scales: Array | None = None) -> tuple[Array, Array]:
    """x and w as a distance sees them: scaled, by `scales` if given, and with no missing value."""
    x, w = work.x, work.weights[..., : len(work.x)]
    x, w = (work.net.scaled(x), work.net.scaled(w)) if scales is None else (x / scales, w / scales)
    if work.net.missing or work.dropped is not None:
        kept = ~np.isnan(x) & (np.arange(len(x)) != work.dropped)
        x, w = x[kept], w[..., kept]
    return x, w


def as_column(scores: Array, power: float) -> Array:
    return (scores if power == 1 else np.abs(scores) ** power)[..., None]


def lattice_d2(work: Working, grid: Lattice | None = None, measure: str = "") -> Array:
    """Each unit's squared distance from the winner, on the problem's lattice or another."""
    grid, measure = grid or work.problem.grid, measure or work.problem.lattice_distance
    return grid.squared_distances(work.winners[:, None], work.net.units, measure)


def map_shares(work: Working) -> Array:
    radii = np.full(len(work.winners), work.radius)
    if has_graded_h(work.problem):
        radii = rounded_factor(radii, work.habits.schedule)
    return for_each_chain(work.net.neighborhood, work.winners, radii)


def competitive_shares(work: Working) -> Array:
    return for_each_chain(partial(competitive.competitive_shares, work.net), work.winners)


def lvq1_shares(work: Working) -> Array:
    return for_each_chain(partial(lvq.lvq1_shares, work.net, label=work.label), work.winners)


def lvq_pair_shares(work: Working) -> Array:
    def of_chain(distances: Array, winner: int) -> Array:
        return lvq.lvq_pair_shares(work.net, distances, winner, work.label)[0]

    return for_each_chain(of_chain, work.scores, work.winners)


def h_column(work: Working) -> Array:
    return work.h[..., None]


def rates(work: Working) -> Array:
    """η as each chain rounds it: chains × 1."""
    return rounded_factor(np.full((len(work.weights), 1), work.rate), work.habits.schedule)


def rate_times_h(work: Working) -> tuple[Array, Array]:
    """η h and h, as each chain rounds them."""
    habits = work.habits
    if habits.h.max() == EXACT:
        return work.rate * work.h, work.h
    h = np.where(np.abs(work.h) == 1, work.h, rounded(work.h, habits.h))
    products = rates(work) * h
    return np.where(np.abs(h) == 1, products, rounded_factor(products, habits.rate_times_h)), h


def moved_prototypes(work: Working) -> Array:
    """w + η h (x − w)"""
    w = work.weights
    gap = work.gap(work.x, w) if work.gap else work.net.compare(work.x, w)[0]
    rows = (-1, w.shape[-1])  # the rule takes every chain's units as one long list
    new = adapt(w.reshape(rows), gap.reshape(rows), 1, rate_times_h(work)[0].ravel())
    return _finished(work, new.reshape(w.shape))


def moved_by_outputs(work: Working) -> Array:
    """w + η y (x − what is already explained)"""
    decay = work.decay or DECAYS[work.problem.model]
    products, y = rate_times_h(work)
    etas = np.divide(products, y, out=np.zeros_like(y), where=y != 0)  # that give η y as rounded
    new = for_each_chain(
        lambda w, y, rate: hebbian(w, work.x, y, rate, decay), work.weights, y, etas
    )
    return _finished(work, new)


def _finished(work: Working, new: Array) -> Array:
    if work.finish:
        new = work.finish(work, new)
    return divided_by(length_of(new), work, new) if work.normalize else new


def length_of(vectors: Array) -> Array:
    return np.sqrt(inner(vectors, vectors))


def divided_by(lengths: Array, work: Working, new: Array) -> Array:
    """The new weights, with each unit that moved divided by its length."""
    moved = (new != work.weights).any(axis=-1) if work.h is None else work.h != 0
    return new / np.where(moved & (lengths > 0), lengths, 1)[..., None]


def means(work: Working) -> Array:
    """Σ h x / Σ h"""

    def of_chain(w: Array, winners: Array, h_decimals: int, sum_decimals: int) -> Array:
        new, totals = batch_means(work.net, w, work.x, winners, over_neighbors(work, h_decimals))
        if sum_decimals != EXACT:
            top = round_by_hand(totals.numerators, sum_decimals)
            new = quotient(top, round_by_hand(totals.denominators, sum_decimals), new)
        return work.mean(w, new, totals) if work.mean else new

    habits = work.habits
    new = for_each_chain(of_chain, work.weights, work.winners, habits.h, habits.rate_times_h)
    return _finished(work, new)


def over_neighbors(work: Working, h_decimals: int = EXACT) -> Summing:
    """A batch step's sums over each neighborhood, with h rounded to so many places."""
    problem = work.problem
    if h_decimals == EXACT:
        return neighbor_sums(problem, work.radius)

    def h(d2: Array) -> Array:
        return round_by_hand(cooperate(problem.neighborhood, d2, work.radius), h_decimals)

    return partial(pair_by_pair, problem.grid, problem.lattice_distance, h)


def quotient(top: Array, bottom: Array, otherwise: Array) -> Array:
    return np.divide(top, bottom, out=otherwise.copy(), where=bottom > 0)


def batch_totals(work: Working, chain: int) -> Totals:
    w, winners = work.weights[chain], work.winners[chain]
    return batch_means(work.net, w, work.x, winners, over_neighbors(work))[1]


def matches(work: Working) -> Array:
    """‖x ∧ t‖ / ‖x‖"""

    def of_chain(w: Array) -> Array:
        *_, search = art1(work.net, w, work.x, None)
        return search.matches

    found = for_each_chain(of_chain, work.weights)
    return (work.finish(work, found) if work.finish else found)[..., None]


def learned(work: Working) -> Array:
    """ART1's bottom-up weights and templates, once the winner has learned."""

    def of_chain(w: Array, winner: int) -> Array:
        if winner == NO_WINNER:
            return w
        if work.learn:
            return work.learn(w, winner)
        return art1_learn(w, work.x, winner, work.problem.L)

    return for_each_chain(of_chain, work.weights, work.winners)
