"""Each model's step as a few stages of figures: how each is worked out, and how it goes wrong."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

import numpy as np

from somteach.checking.expected import by_hand, formulas
from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Mistake, art, batch, distances, pca, shares, updates
from somteach.core.numbers import Array

Formula = Callable[[Working], Array]
Roundings = Callable[[Working, int], Iterable[Array]]


def _none(work: Working, decimals: int) -> Iterable[Array]:
    return ()


class Stage(NamedTuple):
    """`name` is its column on the sheet, or "weights". by_hand.py explains the roundings."""

    name: str
    work_out: Formula
    mistakes: tuple[Mistake, ...]
    usual_roundings: Roundings = _none
    other_roundings: Roundings = _none

    def usual_results(self, work: Working, decimals: int) -> Array:
        """The plain results and then the usual roundings: ways × chains × units × columns."""
        return np.array([self.work_out(work), *self.usual_roundings(work, decimals)])


def _scores(name: str, catalog: tuple[Mistake, ...]) -> Stage:
    return Stage(name, formulas.scores, catalog, by_hand.usual_scores, by_hand.other_scores)


def _weights(work_out: Formula, catalog: tuple[Mistake, ...], other: Roundings = _none) -> Stage:
    return Stage("weights", work_out, catalog, partial(by_hand.usual_weights, work_out), other)


def _prototype(of_shares: tuple[Mistake, ...]) -> tuple[Stage, ...]:
    return (
        _scores("distance", distances.OF_DISTANCES),
        Stage("h", formulas.h_column, of_shares, other_roundings=by_hand.other_shares),
        _weights(formulas.moved_prototypes, of_shares + updates.OF_MOVES, by_hand.other_moves),
    )


def _pca(of_rule: tuple[Mistake, ...]) -> tuple[Stage, ...]:
    catalog = of_rule + updates.OF_CHANGES
    return (
        _scores("output", distances.OF_OUTPUTS),
        _weights(formulas.moved_by_outputs, catalog, by_hand.other_hebbian_moves),
    )


# For each model of the prototype family: its h, once the winner is known, and the mistakes in that.
SHARES: dict[str, tuple[Formula, tuple[Mistake, ...]]] = {
    "som": (formulas.map_shares, shares.OF_MAPS),
    "competitive": (formulas.competitive_shares, shares.OF_COMPETITIVE),
    "lvq1": (formulas.lvq1_shares, shares.OF_LVQ1),
    "lvq2.1": (formulas.lvq_pair_shares, shares.OF_LVQ_PAIRS),
    "lvq3": (formulas.lvq_pair_shares, shares.OF_LVQ_PAIRS),
}

# The new weights are always the last stage.
STAGES = {model: _prototype(of_shares) for model, (_, of_shares) in SHARES.items()} | {
    "batch": (
        _scores("distance", distances.OF_DISTANCES),
        _weights(formulas.means, batch.OF_MEANS, by_hand.other_means),
    ),
    "hebb": _pca(pca.OF_HEBB),
    "oja": _pca(pca.OF_OJA),
    "sanger": _pca(pca.OF_SANGER),
    "art1": (
        _scores("score", art.OF_SCORES),
        Stage("match", formulas.matches, art.OF_MATCHES),
        _weights(formulas.learned, art.OF_LEARNING),
    ),
}
