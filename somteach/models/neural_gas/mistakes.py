"""The mistakes in a unit's rank, and in the h that comes of it."""

import numpy as np

from somteach.models.mistake import Ways, habit_in_h
from somteach.models.shared.update_mistakes import h_omitted, winner_alone, wrong_radius
from somteach.models.values import StepValues


@habit_in_h(
    "Counted ranks from 1",
    "The nearest unit has rank 0, so its h is 1. The next nearest has rank 1.",
    main=True,
)
def rank_from_one(v: StepValues) -> Ways:
    yield v.changed(rank=v.rank + 1)


@habit_in_h(
    "Used the distance for the rank",
    "h depends only on a unit's place in the order of distances: 0, 1, 2, and so on.",
)
def distance_for_rank(v: StepValues) -> Ways:
    yield v.changed(rank=v.distances)
    yield v.changed(rank=np.where(v.net.only(v.winner), 0, v.distances))


@habit_in_h(
    "Ranked the units by their numbers",
    "Neural gas has no lattice. Units are ranked by their distance from the sample, anew at every "
    "step.",
)
def ranked_by_number(v: StepValues) -> Ways:
    yield v.changed(rank=np.abs(v.net.units - v.winner))
    yield v.changed(rank=v.net.units)


@habit_in_h(
    "Used a map's Gaussian", "In neural gas, h = exp(−rank / λ). Nothing is squared or doubled."
)
def rank_squared(v: StepValues) -> Ways:
    if v.radius:
        for width in (2 * v.radius**2, v.radius**2):
            yield v.changed(h=np.exp(-(v.rank**2) / width))


@habit_in_h(
    "Moved only the winner",
    "In neural gas every unit moves, by a share that falls with its rank.",
    evidence="one figure",
)
def losers_missed(v: StepValues) -> Ways:
    yield winner_alone(v)


OF_RANKS = (rank_from_one, distance_for_rank, ranked_by_number)
OF_SHARES = (wrong_radius, rank_squared, losers_missed, h_omitted)
