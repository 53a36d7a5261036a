"""Kohonen's self-organizing map, trained one sample at a time."""

from dataclasses import replace
from functools import partial

import numpy as np

from somteach.core.errors import listed
from somteach.core.neighborhoods import cooperate
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData
from somteach.explain.arithmetic import is_about, show, symbol, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.schedules import schedule_in_words, schedule_line
from somteach.models.model import LATTICE, METRIC, ONLINE, Keys, Model
from somteach.models.shared.competition import competition, dead_units
from somteach.models.shared.update import learners, shares_stage, toward_sample, visible_shares
from somteach.models.som import mistakes, rule
from somteach.models.stage import Stage, decision
from somteach.models.values import StepValues

EXAMPLES: dict[str, Keys] = {
    # From Fausett's Fundamentals of Neural Networks (1994).
    "fausett": {
        "title": "Fausett's four vectors",
        "samples": [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]],
        "weights": [[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]],
        "rate": {"decay": "geometric", "start": 0.6, "factor": 0.5, "every": "epoch"},
        "radius": 0,
        "epochs": 1,
        "decimals": 2,
    },
    "three-inputs": {
        "title": "Three inputs, two units",
        "samples": [[0.8, 0.7, 0.4], [0.6, 0.9, 0.9], [0.3, 0.4, 0.1], [0.1, 0.1, 0.2]],
        "weights": [[0.5, 0.4], [0.6, 0.2], [0.8, 0.5]],
        "units_in": "columns",
        "rate": 0.5,
        "radius": 0,
    },
    "neighbors": {
        "title": "Neighbors on a line",
        "samples": [[0.9, 0.8], [0.1, 0.2], [0.8, 0.1]],
        "weights": [[0.2, 0.4], [0.4, 0.9], [0.6, 0.3], [0.7, 0.7]],
        "lattice": "line",
        "rate": 0.4,
        "radius": 1,
        "decimals": 2,
    },
    "gaussian": {
        "title": "A Gaussian neighborhood",
        "samples": [[0.9, 0.2], [0.2, 0.9]],
        "weights": [[0.3, 0.3], [0.7, 0.4], [0.2, 0.6], [0.6, 0.8]],
        "shape": [2, 2],
        "neighborhood": "gaussian",
        "rate": 0.4,
        "radius": 1,
        "decimals": 3,
    },
}
_FORMULAS = {
    "bubble": "h = 1 where r ≤ radius, and 0 beyond",
    "half": "h = 1 for the winner, 0.5 for other units with r ≤ radius, and 0 beyond",
    "gaussian": "h = exp(−r² / (2σ²)), where σ is the radius",
    "cut-gaussian": "h = exp(−r² / (2σ²)) where r ≤ σ, the radius, and 0 beyond",
    "epanechnikov": "h = max(0, 1 − r² / σ²), where σ is the radius",
    "triangle": "h = max(0, 1 − r / σ), where σ is the radius",
    "mexican-hat": "h = (1 − r² / σ²) × exp(−r² / (2σ²)), where σ is the radius",
}
_LAYOUTS = {  # where h takes any working out
    "gaussian": "exp(−{r2} / (2 × {s}²))",
    "cut-gaussian": "exp(−{r2} / (2 × {s}²))",
    "epanechnikov": "max(0, 1 − {r2} / {s}²)",
    "triangle": "max(0, 1 − √{r2} / {s})",
    "mexican-hat": "(1 − {r2} / {s}²) × exp(−{r2} / (2 × {s}²))",
}
_LATTICE_DISTANCES = {
    "rings": "counts rings around the winner",
    "euclidean": "is the straight-line distance from the winner, with neighbors 1 apart",
    "manhattan": "counts the steps from the winner, with no diagonal steps",
}


def stages(net: Network) -> tuple[Stage, ...]:
    """The distances, the winner, each unit's r² and h, and the new weights."""
    problem = net.problem
    goes_through_r = problem.lattice_distance == "euclidean" and len(problem.shape) > 1
    has_edge = problem.neighborhood in ("bubble", "half", "cut-gaussian")
    has_table = not isinstance(problem.neighborhood, str)
    r2 = decision("r2", _squared_lattice_distances, mistakes.OF_LATTICE_DISTANCES)
    h = shares_stage(
        function=_shares,
        lines=_share_lines,
        mistakes=mistakes.OF_NEIGHBORHOODS,
        by_hand=(_shares, _from_r) if goes_through_r and not has_edge else (),
    )
    if problem.radius == 0 and not (problem.phases or has_table):  # then nothing is said of h
        statement = {"Neighborhood": "Radius 0: only the winner moves."}
        alone = Text("The radius is 0, so only the winner moves.", "Cooperate.")
        h = replace(h, statement=statement, explain=lambda v, picked: [alone])
        update, whole_shares = "The winner becomes w + η (x − w).", True
    else:
        update = "Each unit becomes w + η h (x − w)."
        whole_shares = problem.neighborhood == "bubble"
        h = replace(
            h,
            need="optional",
            due=h.due if whole_shares else visible_shares,
            statement=lattice_statement(problem),
            explain=_explain_shares,
            decides=has_table,
        )
    moves = toward_sample(net, rule.adapt, update, whole_shares=whole_shares)
    return (*competition(net), r2, h, *moves)


def _squared_lattice_distances(net: Network, winner: int) -> Array:
    return net.squared_lattice_distances(winner)


def _shares(net: Network, r2: Array, radius: float) -> Array:
    return cooperate(net.problem.neighborhood, r2, radius)


def _from_r(net: Network, r2: Array, radius: float) -> Array:
    """By hand, r is often found first, and squared again."""
    return _shares(net, np.sqrt(r2) ** 2, radius)


def h_in_words(problem: ProblemData) -> str:
    table = problem.neighborhood
    if isinstance(table, str):
        return _FORMULAS[table]
    return f"h = {listed(map(show, table))} at r = {listed(range(len(table)))}, and 0 beyond"


def lattice_statement(problem: ProblemData) -> dict[str, str]:
    grid = problem.grid
    layout = f"The units lie on a {grid}" + (", numbered row by row" if len(grid.shape) > 1 else "")
    if grid.kind == "hexagon":
        layout += ", with rows 2, 4, … half a unit to the right"
    measure = _LATTICE_DISTANCES[problem.lattice_distance]
    if len(grid.shape) == 1:
        measure = "counts the steps from the winner"
    elif problem.lattice_distance == "rings" and grid.kind == "rectangle":
        measure += ", so a diagonal neighbor has r = 1"
    said = {"Neighborhood": f"{layout}. On it, r {measure}; {h_in_words(problem)}."}
    if isinstance(problem.neighborhood, str):
        said["Radius"] = schedule_in_words(problem, "radius")
    return said


def radius_blocks(v: StepValues) -> list[Block]:
    """Where this step's radius came from. A table of h has none."""
    has_radius = isinstance(v.problem.neighborhood, str)
    return [Lines([schedule_line(v.problem, v.index, "radius")])] if has_radius else []


def _explain_shares(v: StepValues, picked: int | None) -> list[Block]:
    intro = f"With r the distance from the winner on the lattice, {h_in_words(v.problem)}."
    blocks = [Text(intro, "Cooperate."), *radius_blocks(v)]
    if np.count_nonzero(v.h) == 1:
        return [*blocks, Text("That reaches no other unit, so only the winner moves.")]
    return [*blocks, Lines([_share_lines(v, unit, 0)[0] for unit in learners(v, picked)])]


def _share_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    """One unit's h, from how far it is from the winner on the lattice."""
    r2, name, layout = v.r2[unit], symbol("h", unit), _LAYOUTS.get(v.problem.neighborhood)
    h = float(_shares(v.net, r2, v.radius))
    if unit == v.winner:
        return [Line(name, (f"= {show(h)}",), "the winner")]
    place = f"{place}: " if (place := v.problem.grid.place(unit)) else ""
    if layout and h:
        note, evaluate = f"{place}r² = {show(r2)}", partial(_shares, v.net)
        return [worked(name, layout, evaluate, v.problem.decimals, note, r2=r2, s=v.radius)]
    note = f"{place}r {is_about(np.sqrt(r2))}, {'within' if h else 'out of'} reach"
    return [Line(name, (f"= {show(h)}",), note)]


MODEL = Model(
    name="som",
    title="Self-organizing map",
    named_examples=EXAMPLES,
    rule=rule.som,
    stages=stages,
    keys=ONLINE | METRIC | LATTICE,
    stacks=True,
    notes=(lambda run: dead_units(run, "a radius above 0"),),
)
