"""Fritzke's growing neural gas. The defaults are those of his paper of 1995, with rate = 0.2."""

from dataclasses import replace
from functools import partial

import numpy as np

from somteach.core import limits
from somteach.core.errors import InputError, counted, listed
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import share, whole
from somteach.explain.arithmetic import is_about, show, symbol, vector, worked
from somteach.explain.blocks import Block, Line, Text
from somteach.models.growing_gas import rule
from somteach.models.model import Key, Keys, Model
from somteach.models.shared.competition import competition
from somteach.models.shared.update import MOVE, explain_update, update_statement, weights_stage
from somteach.models.stage import Stage
from somteach.models.values import StepValues


def stages(net: Network) -> tuple[Stage, ...]:
    """A step in words. It is not worked by hand, so no stage has a column."""
    given = {key: show(value) for key, value in net.problem.model_settings.items()}
    update = (
        "The winner adds d to its error, and becomes w + η (x − w). Each unit that an edge joins "
        f"to it becomes w + {given['neighbor_rate']} (x − w)."
    )
    statement = update_statement(net, update) | {
        "Edges": "There are none at first. The winner's edges age by 1, and then the winner and "
        f"the runner-up get an edge of age 0. An edge older than {given['max_age']} goes, and so "
        "does a unit with no edge.",
        "Growth": f"Every {given['insert_every']} steps, up to {given['max_units']} units, a new "
        "unit goes halfway along the edge from the unit with the largest error to its neighbor "
        f"with the largest. Their errors are multiplied by {given['split_factor']}, and the new "
        "unit gets the larger one. Each step ends by multiplying every error by "
        f"{given['error_factor']}.",
    }
    contest, _ = competition(net)
    contest = replace(contest, column="", mistakes=(), explain=partial(_explain_contest, contest))
    growth = Stage("growth", rule.growing_gas)
    change = weights_stage(
        function=lambda growth: growth.new_w, column="", statement=statement, explain=_explain
    )
    return contest, growth, change


def _explain_contest(usual: Stage, v: StepValues, picked: int | None) -> list[Block]:
    error = is_about(v.error[v.winner] + v.distances[v.winner])
    verdict = f"Unit {ordinal(v.winner)} wins, and unit {ordinal(v.runner_up)} is the runner-up."
    adding = f"The winner adds its distance to its error: E {error}."
    return [*usual.explain(v, picked), Text(f"{verdict} {adding}")]


def _explain(v: StepValues, picked: int | None) -> list[Block]:
    neighbors = np.setdiff1d(np.flatnonzero(v.rates), v.winner)
    intro = "The winner moves toward x by the learning rate η"
    if len(neighbors):
        intro += f", and {_units(neighbors)}, joined to it, by {show(v.neighbor_rate)}"
    moves = explain_update(f"{intro}.", _move_lines, v, (v.winner, *neighbors[:1]))
    return [*moves, _edges_in_words(v), *([_growth_in_words(v)] if len(v.between) else [])]


def _move_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    def evaluate(w: Array, x: Array, rate: Array) -> Array:
        return w + rate * (x - w)

    operands = {"w": v.w[unit, feature], "x": v.x[feature], "rate": v.rates[unit]}
    if np.isnan(operands["x"]):
        return []
    return [worked(symbol("w", unit, feature), MOVE, evaluate, v.problem.decimals, **operands)]


def _units(units: Array) -> str:
    return f"unit{'s' * (len(units) > 1)} {listed(ordinal(units), most=8)}"


def _edges_in_words(v: StepValues) -> Text:
    pair = np.sort([v.winner, v.runner_up])
    text = f"A new edge joins {_units(pair)}."
    if (v.edges == pair).all(axis=1).any():
        text = f"The edge between {_units(pair)} goes back to age 0."
    for edge in v.expired:
        text += f" The edge between {_units(edge)} is older than {v.max_age}, and goes."
    if len(gone := np.setdiff1d(np.arange(len(v.w)), v.origins)):
        text += f" That removes {_units(gone)}, left with no edge. Later units are renumbered."
    return Text(text, "Connect.")


def _growth_in_words(v: StepValues) -> Text:
    worst, neighbor = ordinal(v.between)
    return Text(
        f"Unit {worst} has the largest error, and unit {neighbor} the largest among its neighbors. "
        f"A new unit splits their edge at {vector(v.new_w[-1], v.problem.decimals)}, which makes "
        f"{counted(len(v.new_w), 'unit')}.",
        "Grow.",
    )


def _complete(keys: Keys) -> Keys:
    if (units := keys["grid"].units) != 2:
        raise InputError(
            f"Growing neural gas starts with 2 units, but this has {counted(units, 'unit')}. "
            "Give two rows of weights or none, and set max_units to say how far it may grow."
        )
    if keys["carry"] == "rounded":
        raise InputError(
            "Growing neural gas is not worked by hand, and never rounds. Remove carry."
        )
    numbers = keys["max_units"] * keys["samples"].shape[1]
    limits.refuse_over(numbers, limits.MATRIX_NUMBERS, "weights")
    return {}


def _as_json(record: rule.Growth) -> Keys:
    return {
        "runner_up": ordinal(record.runner_up),
        "errors": record.new_error,
        "edges": ordinal(record.new_edges),
        "ages": record.new_ages,
    }


MODEL = Model(
    name="growing-gas",
    title="Growing neural gas",
    example={
        "title": "Growing neural gas around a corner",
        "samples": [[0.1, 0.9], [0.9, 0.1], [0.1, 0.1], [0.1, 0.5], [0.5, 0.1]],
        "weights": [[0.3, 0.7], [0.6, 0.3]],
        "rate": 0.5,
        "epochs": 2,
        "decimals": 3,
        "max_units": 5,
        "neighbor_rate": 0.1,
        "insert_every": 3,
        "max_age": 2,
    },
    rule=rule.growing_gas,
    stages=stages,
    first_state=lambda p: rule.Gas(p.weights, np.zeros(2), np.zeros((0, 2), int), np.zeros(0, int)),
    keys=frozenset({"rate", "phases", "order", "scale"}),
    own_keys=(
        Key("max_units", "The most units", partial(whole, low=2, high=limits.UNITS), 100),
        Key("neighbor_rate", "The rate of the units joined to the winner", share, 0.006),
        Key("insert_every", "The steps between new units", whole, 100),
        Key("max_age", "The age past which an edge goes", partial(whole, low=0), 50),
        Key("split_factor", "What multiplies the errors beside a new unit", share, 0.5),
        Key("error_factor", "What multiplies every error at every step", share, 0.995),
    ),
    complete=_complete,
    usual_units=lambda keys: 2,
    has_lattice=False,
    grows_to=lambda problem: problem.model_settings["max_units"],
    as_json=_as_json,
)
