"""A step of the SOM, competitive learning or LVQ: compete, decide who learns, adapt."""

from collections.abc import Callable

import numpy as np

from somteach.core.errors import counted, listed
from somteach.core.numbers import ordinal
from somteach.core.step import Step
from somteach.explain.arithmetic import show, shown_features, symbol, telling_apart, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.lines import (
    DISTANCE_FORMULAS,
    NEIGHBORHOOD_FORMULAS,
    neighborhood_line,
    score_symbol,
    update_line,
)
from somteach.explain.parts import closing, score_lines, setting_lines, shown_units, unit_name


def step_blocks(step: Step, picked: int | None) -> list[Block]:
    problem = step.problem
    best = np.argsort(problem.network.costs(step.distances), kind="stable")[:3]
    runner_up = getattr(step.detail, "runner_up", None)
    rivals = shown_units(step, step.winner, runner_up, picked, *best)
    if picked is None and step.radius:  # a neighbor too, or there would be only h = 1 to see
        picked = int(np.argmin(np.abs(problem.grid.distances_from(step.winner, "euclidean") - 1)))
    units = shown_units(step, step.winner, runner_up, picked)
    return [
        Text(_what_is_compared(step, len(rivals)), "Compete."),
        score_lines(step, rivals, "winner"),
        Text(_why_it_wins(step)),
        *_WHO_LEARNS[problem.model](step, units),
        *_adapt(step, units),
        *closing(step, units),
    ]


def _what_is_compared(step: Step, shown: int) -> str:
    problem = step.problem
    text = f"Each unit's {DISTANCE_FORMULAS[problem.distance][0]}"
    text += " with x" if problem.distance == "dot" else " from x"
    if problem.scale != "none":
        text += ", with every feature divided by its scale"
    if np.isnan(step.x).any():
        text += ", leaving out what x is missing"
    if shown < problem.units:
        text += f" (the best few of {problem.units:,})"
    return text + ":"


def _why_it_wins(step: Step) -> str:
    problem, net = step.problem, step.problem.network
    name = unit_name(problem, step.winner)
    wins = f"{name[0].upper()}{name[1:]} wins"  # a class's name keeps its capitals
    if problem.units == 1:
        return f"{wins}: it is the only unit."
    if len(tied := np.flatnonzero(net.tied(step.distances))) > 1:
        return f"{wins}: units {listed(ordinal(tied))} tie, and a tie goes to the lowest."
    rival = net.runner_up(step.distances, step.winner)
    mine, next_best = telling_apart(
        step.distances[step.winner], step.distances[rival], problem.decimals
    )
    if net.distance.largest_wins:
        return f"{wins}: its field is the largest ({mine} > {next_best})."
    return f"{wins}: it is the nearest ({mine} < {next_best})."


def _neighbors(step: Step, units: list[int]) -> list[Block]:
    problem = step.problem
    if problem.only_winner_moves:
        return [Text("The radius is 0, so only the winner moves.", "Cooperate.")]
    formula = NEIGHBORHOOD_FORMULAS[problem.neighborhood].words
    intro = f"With d the distance from the winner on the lattice, {formula}."
    blocks: list[Block] = [Text(intro, "Cooperate."), setting_lines(step, "radius")]
    if step.moved.sum() == 1:
        return [*blocks, Text("That reaches no other unit, so only the winner moves.")]
    return [*blocks, Lines([share_line(step, unit) for unit in units])]


def _losers(step: Step, units: list[int]) -> list[Block]:
    leak = show(step.problem.leak)
    leaking = f"The winner learns in full (h = 1), and each loser by the leak (h = {leak})."
    return [Text(leaking if step.problem.leak else "The winner takes all.", "Who learns.")]


def _label(step: Step) -> str:
    return step.problem.labels[step.sample or 0]


def _one_class(step: Step, units: list[int]) -> list[Block]:
    if step.problem.unit_labels[step.winner] == _label(step):
        verdict = f"The winner has x's class, {_label(step)}, so it is pulled toward x (h = 1)."
    else:
        verdict = f"x has another class, {_label(step)}, so the winner is pushed away (h = −1)."
    return [Text(verdict, "Compare classes.")]


def _two_classes(step: Step, units: list[int]) -> list[Block]:
    problem, pair = step.problem, step.detail
    two = [step.winner, pair.runner_up]
    right = [unit for unit in two if problem.unit_labels[unit] == _label(step)]
    intro = f"The runner-up is {unit_name(problem, pair.runner_up)}. "
    if len(right) != 1:
        intro += f"{'Both have' if right else 'Neither has'} x's class, {_label(step)}, so "
        creep = f"both creep toward x, with h = ε = {show(problem.epsilon)}."
        return [Text(intro + (creep if step.moved.any() else "neither moves."), "Compare classes.")]
    intro += f"Only unit {ordinal(right[0])} has x's class, {_label(step)}. Is x near their border?"
    verdict = "The ratio is not above the limit: x is outside the window, and neither moves."
    if pair.in_window:
        verdict = (
            f"The ratio is above the limit, so x is in the window: unit {ordinal(right[0])} is "
            "pulled toward x (h = 1), and the other is pushed away (h = −1)."
        )
    return [Text(intro, "Compare classes."), Lines(_window_lines(step, two)), Text(verdict)]


def _window_lines(step: Step, two: list[int]) -> list[Line]:
    squared = step.problem.distance == "squared"
    limit = worked(
        "limit", "(1 − {0}) / (1 + {0})".format, lambda w: (1 - w) / (1 + w), [step.problem.window]
    )
    if not step.distances[two[1]]:
        return [Line("ratio", ("= 1",), "both units lie on x"), limit]
    ratio = worked(
        "ratio",
        ("√({} / {})" if squared else "{} / {}").format,
        lambda near, far: abs(near / far) ** (0.5 if squared else 1),
        list(step.distances[two]),
    )
    return [ratio, limit]


_WHO_LEARNS: dict[str, Callable[[Step, list[int]], list[Block]]] = {
    "som": _neighbors,
    "competitive": _losers,
    "lvq1": _one_class,
    "lvq2.1": _two_classes,
    "lvq3": _two_classes,
}


def _adapt(step: Step, units: list[int]) -> list[Block]:
    if not (moved := int(step.moved.sum())):
        return []
    shares = {_share(step, unit) for unit in np.flatnonzero(step.moved).tolist()}
    formula = "w + η h (x − w)"
    if shares in ({1}, {-1}):
        formula = "w + η (x − w)" if shares == {1} else "w − η (x − w)"
    intro = f"With the learning rate η, each weight w that moves becomes {formula}."
    shown = [unit for unit in units if step.moved[unit]]
    if len(shown) < moved:
        names = listed(f"unit {ordinal(unit)}" for unit in shown)
        intro += f" {counted(moved, 'unit')} move; the arithmetic is shown for {names}."
    features = shown_features(len(step.x))
    if len(features) < len(step.x):
        intro += f" The first {len(features)} of {len(step.x):,} weights are shown."
    updates = [Lines([weight_line(step, unit, i) for i in features]) for unit in shown]
    return [Text(intro, "Adapt."), setting_lines(step, "rate"), *updates]


def winner_line(step: Step) -> Line:
    problem = step.problem
    units = shown_units(step, step.winner)
    scores = ", ".join(
        f"{score_symbol(problem, u)} = {show(step.distances[u], problem.decimals)}" for u in units
    )
    best = "largest" if problem.network.distance.largest_wins else "smallest"
    return Line("winner", (f"= unit {ordinal(step.winner)}",), f"the {best} of {scores}")


def share_line(step: Step, unit: int) -> Line:
    if step.radius is not None:
        return neighborhood_line(step.problem, step.winner, unit, step.radius)
    return Line(symbol("h", unit), (f"= {show(_share(step, unit))}",))


def weight_line(step: Step, unit: int, feature: int) -> Line:
    w, x = step.before[unit, feature], step.x[feature]
    return update_line(step.problem, w, x, step.rate or 0.0, _share(step, unit), unit, feature)


def _share(step: Step, unit: int) -> float:
    return 0.0 if step.h is None else float(step.h[unit])
