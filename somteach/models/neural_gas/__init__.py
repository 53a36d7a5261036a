"""Martinetz and Schulten's neural gas."""

import numpy as np

from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.explain.arithmetic import symbol, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.schedules import schedule_in_words, schedule_line
from somteach.models.mistake import Ways, habit_in_h
from somteach.models.model import METRIC, ONLINE, Model
from somteach.models.neural_gas import rule
from somteach.models.shared.competition import competition, dead_units
from somteach.models.shared.update import learners, shares_stage, toward_sample, visible_shares
from somteach.models.shared.update_mistakes import h_omitted, winner_alone, wrong_radius
from somteach.models.som.rule import adapt
from somteach.models.stage import Stage
from somteach.models.values import StepValues

_RANKS = (
    "The winner has rank 0, the next nearest unit rank 1, and so on; in a tie the lower unit "
    "comes first. A unit's share of the move is h = exp(−rank / λ)."
)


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


def stages(net: Network) -> tuple[Stage, ...]:
    """The distances, the winner, each unit's rank and h, and the new weights."""
    ranks = Stage(
        key="rank",
        function=_ranks,
        mistakes=(rank_from_one, distance_for_rank, ranked_by_number),
        decides=True,
    )
    radius = schedule_in_words(net.problem, "radius", "λ")
    h = shares_stage(
        function=rule.shares,
        need="optional",
        due=visible_shares,
        statement={"Neighborhood": f"There is no lattice. {_RANKS}", "Radius": radius},
        explain=_explain_shares,
        lines=_share_lines,
        mistakes=(wrong_radius, rank_squared, losers_missed, h_omitted),
        decides=False,
    )
    moves = toward_sample(net, adapt, "Each unit becomes w + η h (x − w).", whole_shares=False)
    return (*competition(net), ranks, h, *moves)


def _ranks(net: Network, distances: Array, winner: int) -> Array:
    """The unit that a student took for the winner comes first, and the others keep their order."""
    rank = net.ranks(distances)
    return np.where(net.only(winner), 0, rank + (rank < rank[winner]))


def _explain_shares(v: StepValues, picked: int | None) -> list[Block]:
    units = sorted(learners(v, picked), key=lambda unit: v.rank[unit])
    radius = Lines([schedule_line(v.problem, v.index, "radius", "λ")])
    return [Text(_RANKS, "Rank."), radius, Lines([_share_lines(v, unit, 0)[0] for unit in units])]


def _share_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    name, rank, note = symbol("h", unit), v.rank[unit], f"rank {v.rank[unit]:g}"
    if not (rank and v.radius):
        return [Line(name, (f"= {int(not rank)}",), note)]
    layout = "exp(−{rank} / {radius})"
    return [worked(name, layout, rule.shares, v.problem.decimals, note, rank=rank, radius=v.radius)]


MODEL = Model(
    name="neural-gas",
    title="Neural gas",
    example={
        "title": "Neural gas with three units",
        "samples": [[0.9, 0.7], [0.1, 0.4]],
        "weights": [[0.2, 0.1], [0.7, 0.9], [0.6, 0.3]],
        "rate": 0.4,
        "radius": 1,
        "decimals": 3,
    },
    rule=rule.neural_gas,
    stages=stages,
    keys=ONLINE | METRIC | {"radius"},
    has_lattice=False,
    stacks=True,
    notes=(dead_units,),
)
