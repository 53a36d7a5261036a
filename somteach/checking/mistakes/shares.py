"""The mistakes in who moves and by what share h, for maps, competitive learning and LVQ."""

from dataclasses import replace

import numpy as np

from somteach.checking.expected.formulas import lattice_d2, lvq1_shares, lvq_pair_shares
from somteach.checking.expected.habits import has_graded_h
from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.checking.mistakes.schedules import other_values
from somteach.core.distances import inner
from somteach.core.lattice import LATTICE_DISTANCES
from somteach.core.neighborhoods import cooperate
from somteach.core.numbers import Array


def _cooperating(work: Working, d2: Array, radius: float | None = None, note: str = "") -> Working:
    """The working with the h that comes of these squared distances, and of another radius."""
    h = cooperate(work.problem.neighborhood, d2, work.radius if radius is None else radius)
    return work._replace(h=h, note=note)


@mistake("h", needs="one figure")
def neighbor_missed(work: Working) -> Ways:
    yield work._replace(h=np.where(work.is_winner, work.h, 0))


@mistake("h")
def loser_moved(work: Working) -> Ways:
    h = np.where(work.written & (work.h == 0), 1.0, work.h)
    if not work.written[work.winners[0]]:  # in the winner's stead
        yield work._replace(h=np.where(work.is_winner, 0, h))
    yield work._replace(h=h)


@mistake("h")
def h_omitted(work: Working) -> Ways:
    yield work._replace(h=np.sign(work.h))


@mistake("h")
def weight_space_neighborhood(work: Working) -> Ways:
    w = work.weights
    winners = w[np.arange(len(w)), work.winners][:, None]
    for center in (winners, np.nan_to_num(work.x)):
        d2 = np.where(work.is_winner, 0, inner(w - center, w - center))
        yield _cooperating(work, d2)
        if not has_graded_h(work.problem):  # as many neighbors as there should be, but the nearest
            ranks = d2.argsort(axis=1).argsort(axis=1)
            yield work._replace(h=1.0 * (ranks < (work.h != 0).sum(axis=1, keepdims=True)))


@mistake("h")
def gaussian_width(work: Working) -> Ways:
    if "gaussian" in work.problem.neighborhood and work.radius:
        d2, sigma = lattice_d2(work), work.radius
        for formula, exponent in {
            "d² / σ²": d2 / sigma**2,
            "d / 2σ²": np.sqrt(d2) / (2 * sigma**2),
            "d² / 2σ": d2 / (2 * sigma),
            "d² / (2σ)²": d2 / (2 * sigma) ** 2,
            "d / σ": np.sqrt(d2) / sigma,
        }.items():
            h = cooperate("gaussian", 2 * exponent, 1) * (work.h != 0)
            yield work._replace(h=h, note=f"Your figures fit exp(−{formula}).")


@mistake("h")
def diagonals(work: Working) -> Ways:
    if len(work.problem.shape) > 1:
        for measure in LATTICE_DISTANCES:
            if measure != work.problem.lattice_distance:
                yield _cooperating(work, lattice_d2(work, measure=measure))


@mistake("h")
def wrapped(work: Working) -> Ways:
    grid = work.problem.grid
    yield _cooperating(work, lattice_d2(work, replace(grid, wrap=not grid.wrap)))


@mistake("h")
def wrong_radius(work: Working) -> Ways:
    for radius, note in other_values(work, "radius"):
        yield _cooperating(work, lattice_d2(work), radius, note)


@mistake("h", needs="one figure")
def leak_missed(work: Working) -> Ways:
    yield from neighbor_missed.ways(work)


@mistake("h", needs="one figure")
def not_repelled(work: Working) -> Ways:
    yield work._replace(h=np.abs(work.h))
    yield work._replace(h=np.maximum(work.h, 0))


@mistake("h")
def runner_up_missed(work: Working) -> Ways:
    yield work._replace(h=lvq1_shares(work))


@mistake("h")
def window_ignored(work: Working) -> Ways:
    # With the distances all but equal, and in the same order, any sample is in the window.
    alike = work._replace(scores=work.scores + 1e3 * work.scores.max())
    yield work._replace(h=lvq_pair_shares(alike))


@mistake("h")
def window_squared(work: Working) -> Ways:
    if work.problem.distance == "squared":
        yield work._replace(h=lvq_pair_shares(work._replace(scores=work.scores**2)))


OF_MAPS = (
    diagonals,
    wrapped,
    wrong_radius,
    gaussian_width,
    neighbor_missed,
    loser_moved,
    h_omitted,
    weight_space_neighborhood,
)
OF_COMPETITIVE = (leak_missed, loser_moved, h_omitted)
OF_LVQ1 = (not_repelled, loser_moved)
OF_LVQ_PAIRS = (
    not_repelled,
    runner_up_missed,
    window_ignored,
    window_squared,
    h_omitted,
    loser_moved,
)
