"""What goes into one step's arithmetic, and the rule's own parts applied to it, chain by chain.

A mistake is a Working with something altered. Every function here that gives figures gives them
as chains × units × columns.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from somteach.checking.habits import (
    EXACT,
    Habits,
    for_each_chain,
    rounded,
    rounded_factor,
    with_change_rounded,
)
from somteach.core.distances import DISTANCES, Distance, dot, inner, squared
from somteach.core.models import NO_WINNER
from somteach.core.neighborhoods import cooperate
from somteach.core.network import Network
from somteach.core.numbers import Array, round_by_hand
from somteach.core.problem import Problem
from somteach.core.rules.art1 import art1, art1_learn
from somteach.core.rules.batch import Totals, batch_means
from somteach.core.rules.competitive import competitive_shares
from somteach.core.rules.lvq import lvq1_shares, lvq_pair_shares
from somteach.core.rules.pca import DECAYS, hebbian
from somteach.core.rules.som import adapt
from somteach.core.sums import Summing, neighbor_sums, pair_by_pair

MEASURES = DISTANCES | {
    "x − w": Distance(lambda x, w, gap: gap.sum(axis=-1)),
    "w − x": Distance(lambda x, w, gap: -gap.sum(axis=-1)),
}


class Unmoved(NamedTuple):
    """A unit that should have moved but was left blank, which may mean that it stayed put."""

    weights: Array  # where it would have stayed, in each chain
    codes: tuple[str, ...]  # the mistakes that would have kept it there


class Working(NamedTuple):
    """Indices count from 0. `weights`, `scores`, `winners` and `h` have an entry for each chain."""

    net: Network
    habits: Habits
    index: int  # type: ignore[assignment]
    sample: int | None
    x: Array
    rate: float
    radius: float
    weights: Array  # for ART1, with the templates to their right
    earlier: tuple[Array, ...]  # the weights at some earlier steps
    unmoved: Mapping[int, Unmoved]
    measure: str
    normalize: bool
    scores: Any = None
    winners: Any = None
    h: Any = None
    written: Any = None  # for each unit, whether the student wrote anything at this stage
    implied_rate: float | None = None  # another that their figures have shown before
    # Only mistakes change these:
    power: float = 1
    dropped: int | None = None
    pull: Callable[[Array, Array], Array] | None = None  # in place of x − w, or of a PCA decay
    finish: Callable[..., Array] | None = None  # the last operation, done otherwise
    note: str = ""  # what the figures show, for the report

    @property
    def problem(self) -> Problem:
        return self.net.problem

    @property
    def label(self) -> Any:
        labels = self.problem.labels
        return labels[self.sample] if labels and self.sample is not None else None


def _compared(work: Working) -> tuple[Array, Array, Array]:
    """x, w and their gap as a distance sees them: scaled, and without missing values."""
    x, w = work.net.scaled(work.x), work.net.scaled(work.weights[..., : len(work.x)])
    if work.net.missing or work.dropped is not None:
        kept = ~np.isnan(x) & (np.arange(len(x)) != work.dropped)
        x, w = x[kept], w[..., kept]
    return x, w, x - w


def _raised(scores: Array, power: float) -> Array:
    return (scores if power == 1 else np.abs(scores) ** power)[..., None]


def scores(work: Working) -> Array:
    """Each unit's distance, field, output or score."""
    return _raised(MEASURES[work.measure].measure(*_compared(work)), work.power)


def scores_from_rounded_parts(work: Working, decimals: int) -> Iterator[Array]:
    """The same, by someone who rounds each square or product before adding them up."""
    x, w, gap = _compared(work)
    if work.measure == "cosine":
        top, *lengths = (
            round_by_hand(part, decimals)
            for part in (inner(x, w), np.sqrt(inner(x, x)), np.sqrt(inner(w, w)))
        )
        for bottom in (lengths[0] * lengths[1], round_by_hand(lengths[0] * lengths[1], decimals)):
            yield _raised(1 - top / bottom, work.power)
    elif work.measure in ("squared", "euclidean", "dot"):
        term = dot if work.measure == "dot" else squared
        terms = term(x[:, None], w[..., None], gap[..., None])
        power = work.power / (2 if work.measure == "euclidean" else 1)
        yield _raised(round_by_hand(terms, decimals).sum(axis=-1), power)
        if power < 1:
            yield _raised(round_by_hand(terms.sum(axis=-1), decimals), power)


def _pair_shares(work: Working) -> Array:
    def of_chain(distances: Array, winner: int) -> Array:
        return lvq_pair_shares(work.net, distances, winner, work.label)[0]

    return for_each_chain(of_chain, work.scores, work.winners)


def _map_shares(work: Working) -> Array:
    radii = np.full(len(work.winners), work.radius)
    if work.problem.neighborhood != "bubble":
        radii = rounded_factor(radii, work.habits.schedules)
    return for_each_chain(work.net.neighborhood, work.winners, radii)


_SHARES: dict[str, Callable[[Working], Array]] = {
    "som": _map_shares,
    "competitive": lambda work: for_each_chain(
        lambda winner: competitive_shares(work.net, winner), work.winners
    ),
    "lvq1": lambda work: for_each_chain(
        lambda winner: lvq1_shares(work.net, winner, work.label), work.winners
    ),
    "lvq2.1": _pair_shares,
    "lvq3": _pair_shares,
}


def shares(work: Working) -> Array:
    """h for each chain's winner, by the problem's model: chains × units."""
    return _SHARES[work.problem.model](work)


def given_shares(work: Working) -> Array:
    return work.h[..., None]


def rate_times_h(work: Working) -> tuple[Array, Array]:
    """η h and h, as each chain rounds them."""
    habits = work.habits
    if habits.factors.max() == EXACT:
        return work.rate * work.h, work.h
    rates = rounded_factor(np.full((len(work.h), 1), work.rate), habits.schedules)
    h = np.where(np.abs(work.h) == 1, work.h, rounded(work.h, habits.factors))
    products = rates * h
    return np.where(np.abs(h) == 1, products, rounded_factor(products, habits.shares)), h


def moved_prototypes(work: Working) -> Array:
    """w + η h (x − w)"""
    w = work.weights
    gap = work.pull(work.x, w) if work.pull else work.net.compare(work.x, w)[0]
    flat = (-1, w.shape[-1])
    new = adapt(w.reshape(flat), gap.reshape(flat), 1, rate_times_h(work)[0].ravel())
    return _finished(work, new.reshape(w.shape))


def moved_by_outputs(work: Working) -> Array:
    """w + η y (x − what is already explained)"""
    explained = work.pull or DECAYS[work.problem.model]
    products, y = rate_times_h(work)
    rates = np.divide(products, y, out=np.zeros_like(y), where=y != 0)
    new = for_each_chain(
        lambda w, y, rate: hebbian(w, work.x, y, rate, explained), work.weights, y, rates
    )
    return _finished(work, new)


def _finished(work: Working, new: Array) -> Array:
    if work.finish:
        new = work.finish(work, new)
    return at_length_one(work, new) if work.normalize else new


def at_length_one(work: Working, new: Array, decimals: int | None = None) -> Array:
    """The moved units divided by their lengths, which are perhaps rounded first."""
    moved = (new != work.weights).any(axis=-1) if work.h is None else work.h != 0
    lengths = np.sqrt(inner(new, new))
    lengths = lengths if decimals is None else round_by_hand(lengths, decimals)
    return new / np.where(moved & (lengths > 0), lengths, 1)[..., None]


def weights_from_rounded_parts(
    work_out: Callable[[Working], Array],
) -> Callable[[Working, int], Iterator[Array]]:
    """The new weights of someone who rounds them twice, or rounds before normalizing."""

    def roundings(work: Working, decimals: int) -> Iterator[Array]:
        yield round_by_hand(
            work_out(work), decimals + 1
        )  # 0.8848 is carried as 0.885, written 0.89
        if work.normalize:
            new = work_out(work._replace(normalize=False))
            yield at_length_one(work, new, decimals)
            for short in (
                round_by_hand(new, decimals),
                with_change_rounded(work.weights, new, decimals),
            ):
                yield at_length_one(work, short)
                yield at_length_one(work, short, decimals)

    return roundings


def means(work: Working) -> Array:
    """Σ h x / Σ h"""

    def of_chain(w: Array, winners: Array, h_decimals: int, sum_decimals: int) -> Array:
        new, totals = batch_means(work.net, w, work.x, winners, over_neighbors(work, h_decimals))
        if sum_decimals != EXACT:
            sums = (
                round_by_hand(t, sum_decimals) for t in (totals.numerators, totals.denominators)
            )
            new = quotient(next(sums), next(sums), new)
        return work.finish(work, w, new, totals) if work.finish else new

    habits = work.habits
    new = for_each_chain(of_chain, work.weights, work.winners, habits.factors, habits.shares)
    return at_length_one(work, new) if work.normalize else new


def over_neighbors(work: Working, h_decimals: int = EXACT) -> Summing:
    """A batch step's sums over each neighborhood, with h rounded to so many places."""
    problem = work.net.problem
    if h_decimals == EXACT:
        return neighbor_sums(problem, work.radius)

    def h(d2: Array) -> Array:
        return round_by_hand(cooperate(problem.neighborhood, d2, work.radius), h_decimals)

    return partial(pair_by_pair, problem.grid, problem.lattice_distance, h)


def quotient(top: Array, bottom: Array, otherwise: Array) -> Array:
    return np.divide(top, bottom, out=otherwise.copy(), where=bottom > 0)


def batch_totals(work: Working, chain: int = 0) -> Totals:
    w, winners = work.weights[chain], work.winners[chain]
    return batch_means(work.net, w, work.x, winners, over_neighbors(work))[1]


def matches(work: Working) -> Array:
    """‖x ∧ t‖ / ‖x‖"""
    found = for_each_chain(lambda w: art1(work.net, w, work.x, None)[4].matches, work.weights)
    return (work.finish(work, found) if work.finish else found)[..., None]


def learned(work: Working) -> Array:
    """ART1's bottom-up weights and templates, once the winner has learned."""

    def of_chain(w: Array, winner: int) -> Array:
        if winner == NO_WINNER:
            return w
        if work.finish:
            return work.finish(work, w, winner)
        return art1_learn(w, work.x, winner, work.problem.L)

    return for_each_chain(of_chain, work.weights, work.winners)
