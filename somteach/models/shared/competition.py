"""The stages in which units compete: each one's distance from the sample, and the winner."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from somteach.core.errors import listed
from somteach.core.network import SCALED_BY, Network
from somteach.core.numbers import Array, ordinal
from somteach.core.problem_data import ProblemData
from somteach.explain.arithmetic import (
    EXACT_PLACES,
    MOST_FEATURES,
    filled_in,
    is_short,
    show,
    symbol,
    telling_apart,
    vector,
    worked,
)
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.tables import shown_units
from somteach.models.mistake import Mistake
from somteach.models.model import Keys, Run
from somteach.models.shared.competition_mistakes import OF_DISTANCES, OF_WINNERS
from somteach.models.stage import Stage
from somteach.models.values import StepValues

_FORMULAS = {
    "squared": ("squared Euclidean distance", "d = Σ (x − w)², with no square root"),
    "euclidean": ("Euclidean distance", "d = √Σ (x − w)²"),
    "manhattan": ("Manhattan distance", "d = Σ |x − w|"),
    "chebyshev": ("Chebyshev distance", "d = max |x − w|"),
    "cosine": ("cosine distance", "d = 1 − x · w / (‖x‖ ‖w‖)"),
    "dot": ("dot product", "y = w · x"),
}
_LAYOUTS = {  # the last three are mistakes
    "squared": "[({x} − {w})² + …]",
    "euclidean": "√([({x} − {w})² + …])",
    "manhattan": "[|{x} − {w}| + …]",
    "chebyshev": "max([|{x} − {w}|, …])",
    "cosine": "1 − ([{x} × {w} + …]) / (√([{x}² + …]) × √([{w}² + …]))",
    "dot": "[{x} × {w} + …]",
    "signed": "[({x} − {w}) + …]",
    "signed, reversed": "[({w} − {x}) + …]",
    "signed, then squared": "([({x} − {w}) + …])²",
}
_SCALED = re.compile(r"[(|]{.} − {.}[)|]|{.}")  # what a scale divides: a gap, or else x or w


def scores_stage(column: str, **fields: Any) -> Stage:
    """A step's first stage, which gives each unit a "distance", a "score" or the like."""
    usual: Keys = {"instruction": f"Write every unit's {column}.", "lines": _distance_lines}
    return Stage(column=column, name=f"{column}s", **usual | fields)


def competition(net: Network, *of_winner: Mistake) -> tuple[Stage, Stage]:
    """The distances and the winner, in which a model may have mistakes of its own."""
    scores = scores_stage(
        "distance",
        key="distances",
        function=distances,
        statement=best_match(net, "wins"),
        explain=_explain_distances,
        mistakes=OF_DISTANCES,
        by_hand=(distances,) if net.scales is None else (distances, _scaled_first),
    )
    return scores, replace(WINNER, mistakes=(*OF_WINNERS, *of_winner))


def distances(net: Network, x: Array, w: Array) -> Array:
    return net.distances(x[..., None, :], w)


def _scaled_first(net: Network, x: Array, w: Array) -> Array:
    return distances(net.changed(scales=None), net.scaled(x), net.scaled(w))


def best_match(net: Network, outcome: str) -> dict[str, str]:
    """What the question says of the measure, and of the unit that is best by it."""
    problem, (name, formula) = net.problem, _FORMULAS[net.distance.name]
    best = "largest" if net.distance.largest_wins else "smallest"
    text = f"The unit with the {best} {name} {outcome}: {formula}. A tie goes to the lowest unit."
    if net.scales is not None:
        scale = SCALED_BY[problem.scale]
        places = problem.decimals + 2 if problem.decimals and problem.decimals > 2 else None
        text += f" For this, each feature is divided by its {scale}: {vector(net.scales, places)}."
    if net.missing:
        text += " A missing value (?) is left out of distances and updates."
    return {"Winner": text}


def score_symbol(problem: ProblemData, unit: int) -> str:
    """d₂ for a distance, y₂ for a dot product."""
    return symbol("y" if problem.distance == "dot" else "d", unit)


def unit_name(problem: ProblemData, unit: int) -> str:
    """ "unit 3", with its place on a grid or its class."""
    labels = problem.unit_labels
    about = f"class {labels[unit]}" if labels else problem.grid.place(unit)
    return f"unit {ordinal(unit)}" + (f" ({about})" if about else "")


def _explain_distances(v: StepValues, picked: int | None) -> list[Block]:
    best = np.argsort(v.net.costs(v.distances), kind="stable")[:3]
    rivals = shown_units(len(v.w), v.winner, picked, *best)
    text = f"Each unit's {_FORMULAS[v.problem.distance][0]}"
    text += " with x" if v.problem.distance == "dot" else " from x"
    if v.problem.scale != "none":
        text += ", with every feature divided by its scale"
    if np.isnan(v.x).any():
        text += ", leaving out what x is missing"
    if len(rivals) < len(v.w):
        text += f" (the best few of {len(v.w):,})"
    return [Text(f"{text}:", "Compete."), Lines(score_lines(v, rivals, v.winner))]


def score_lines(v: StepValues, units: Sequence[int], winner: int | None = None) -> list[Line]:
    """These units' lines in the model's first stage, with the winner's marked."""
    lines = {unit: v.problem.stages[0].lines(v, unit, 0)[0] for unit in units}
    if winner in lines:
        lines[winner] = replace(lines[winner], note="winner", tone="marked")
    return list(lines.values())


def _distance_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    known, distance = ~np.isnan(v.x), v.net.distance
    x, w, layout = v.x[known], v.w[unit, known], _LAYOUTS[distance.name]
    name = score_symbol(v.problem, unit)
    if distance.name == "cosine" and not (x.any() and w.any()):
        return [Line(name, ("= 1",), "a zero vector has no direction")]

    def measure(x: Array, w: Array, s: Array | float = 1.0) -> Array:
        return distance.measure(x / s, w / s, (x - w) / s)

    if v.net.scales is not None:
        layout = _SCALED.sub(r"(\g<0> / {s})", layout)
        return [worked(name, layout, measure, v.problem.decimals, x=x, w=w, s=v.net.scales[known])]
    terms = {"squared": (x - w) ** 2, "manhattan": abs(x - w), "dot": x * w}.get(distance.name, [])
    middle = ""
    if 1 < len(terms) <= MOST_FEATURES and all(map(is_short, terms)):
        middle = filled_in("[{terms} + …]", {"terms": np.round(terms, EXACT_PLACES)})
    return [worked(name, layout, measure, v.problem.decimals, middle=middle, x=x, w=w)]


def _explain_winner(v: StepValues, picked: int | None) -> list[Block]:
    problem, net = v.problem, v.net
    name = unit_name(problem, v.winner)
    wins = f"{name[0].upper()}{name[1:]} wins"  # a class's name keeps its capitals
    if problem.units == 1:
        return [Text(f"{wins}: it is the only unit.")]
    if len(tied := np.flatnonzero(net.tied(v.distances))) > 1:
        return [Text(f"{wins}: units {listed(ordinal(tied))} tie, and a tie goes to the lowest.")]
    rival = net.runner_up(v.distances, v.winner)
    mine, next_best = telling_apart(v.distances[v.winner], v.distances[rival], problem.decimals)
    if net.distance.largest_wins:
        return [Text(f"{wins}: its field is the largest ({mine} > {next_best}).")]
    return [Text(f"{wins}: it is the nearest ({mine} < {next_best}).")]


def _winner_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    scores = ", ".join(
        f"{score_symbol(v.problem, u)} = {show(v.distances[u], v.problem.decimals)}"
        for u in shown_units(len(v.w), v.winner)
    )
    best = "largest" if v.net.distance.largest_wins else "smallest"
    return [Line("winner", (f"= unit {ordinal(v.winner)}",), f"the {best} of {scores}")]


WINNER = Stage(
    key="winner",
    function=lambda net, distances: net.winner(distances),
    shape="winner",
    column="winner",
    name="winners",
    instruction="Put x in the winner's row.",
    explain=_explain_winner,
    lines=_winner_lines,
    decides=True,
)


def dead_units(run: Run, cure: str = "") -> str:
    """The units that never won and stand for no sample. `cure` is the model's own remedy."""
    units = run.problem.units
    wins = np.bincount(run.winners.ravel(), minlength=units)
    if wins.all() or run.winners.size < units:  # too short for all to have had a turn
        return ""
    dead = np.flatnonzero(wins + np.bincount(run.clusters, minlength=units) == 0)
    if not len(dead):
        return ""
    noun, pronoun = ("Unit", "it") if len(dead) == 1 else ("Units", "them")
    found = (
        f"{noun} {listed(ordinal(dead), most=8)} never won, and no sample is nearest to {pronoun}"
    )
    if run.radii.any() or not isinstance(run.problem.neighborhood, str):
        return f"{found}. A few such dead units are normal: they lie where the samples are thin."
    cures = listed(filter(None, ['weights = "samples"', cure]), "or")
    return f"{found}. A dead unit stands for nothing. Try {cures}."
