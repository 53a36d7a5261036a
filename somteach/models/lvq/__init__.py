"""Kohonen's learning vector quantizers: LVQ1, LVQ2, LVQ2.1 and LVQ3."""

from dataclasses import replace

import numpy as np

from somteach.core.errors import InputError
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.core.settings import share
from somteach.explain.arithmetic import show, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.models.lvq import mistakes, rule
from somteach.models.model import METRIC, ONLINE, Key, Keys, Model
from somteach.models.shared.competition import competition, dead_units, unit_name
from somteach.models.shared.update import shares_stage, toward_sample
from somteach.models.som.rule import adapt
from somteach.models.stage import Stage, decision
from somteach.models.values import StepValues


def lvq1_stages(net: Network) -> tuple[Stage, ...]:
    """The distances, the winner, whether it is pulled or pushed, and the new weights."""
    h = shares_stage(function=rule.winner_share, explain=_explain_class, mistakes=mistakes.OF_LVQ1)
    update = "The winner becomes w + η (x − w) if it has x's class, and w − η (x − w) if not."
    moves = toward_sample(net, adapt, update, whole_shares=True)
    return (*competition(net, mistakes.class_wins), h, *moves)


def pair_stages(net: Network) -> tuple[Stage, ...]:
    """The same for the two nearest units, with a test of the window."""
    settings = net.problem.model_settings
    pair = decision("pair", _pair)
    window = decision("in_window", _in_window, mistakes.OF_WINDOWS)
    h = shares_stage(function=rule.pair_shares, explain=_explain_pair, mistakes=mistakes.OF_PAIRS)
    if settings["near_misses_only"]:
        h = replace(h, function=_near_miss, mistakes=(mistakes.right_winner_moved, *h.mistakes))
    moves = toward_sample(net, adapt, _pair_rule(**settings), whole_shares=not settings["epsilon"])
    return (*competition(net, mistakes.class_wins), pair, window, h, *moves)


def _pair(net: Network, distances: Array, winner: int) -> Array:
    return net.only(winner) | net.only(net.runner_up(distances, winner))


def _in_window(net: Network, distances: Array, pair: Array, window: float) -> Array:
    return rule.is_in_window(rule.distance_ratio(net, distances, pair), window)


def _near_miss(
    net: Network, winner: int, pair: Array, label: str, unit_labels: Array, in_window: Array
) -> Array:
    return rule.if_near_miss(net, winner, rule.pair_shares(pair, label, unit_labels, in_window, 0))


def _pair_rule(window: float, epsilon: float, near_misses_only: bool) -> str:
    classes, right, wrong = "just one has the sample's class", "that one", "the other"
    if near_misses_only:
        classes = "the winner does not have the sample's class and the runner-up does"
        right, wrong = "the runner-up", "the winner"
    text = (
        f"Take the two nearest units. If {classes}, and the nearer distance over the farther "
        f"(both unsquared) is above (1 − {show(window)}) / (1 + {show(window)}), {right} becomes "
        f"w + η (x − w) and {wrong} w − η (x − w). "
    )
    if epsilon:
        both = f"both become w + {show(epsilon)} η (x − w)"
        text += f"If both have the sample's class, {both}, in the window or not. "
    return text + "Otherwise nothing moves."


def _explain_class(v: StepValues, picked: int | None) -> list[Block]:
    verdict = f"x has another class, {v.label}, so the winner is pushed away (h = −1)."
    if v.unit_labels[v.winner] == v.label:
        verdict = f"The winner has x's class, {v.label}, so it is pulled toward x (h = 1)."
    return [Text(verdict, "Compare classes.")]


def _explain_pair(v: StepValues, picked: int | None) -> list[Block]:
    right = [unit for unit in (v.winner, v.runner_up) if v.unit_labels[unit] == v.label]
    if v.near_misses_only and v.winner in right:
        return [Text(f"The winner has x's class, {v.label}, so nothing moves.", "Compare classes.")]
    intro = f"The runner-up is {unit_name(v.problem, v.runner_up)}. "
    if len(right) != 1:
        intro += f"{'Both have' if right else 'Neither has'} x's class, {v.label}, so "
        creep = f"both creep toward x, with h = ε = {show(v.epsilon)}."
        return [Text(intro + (creep if v.h.any() else "neither moves."), "Compare classes.")]
    intro += f"Only unit {ordinal(right[0])} has x's class, {v.label}. Is x near their border?"
    verdict = "The ratio is not above the limit: x is outside the window, and neither moves."
    if v.in_window:
        verdict = (
            f"The ratio is above the limit, so x is in the window: unit {ordinal(right[0])} is "
            "pulled toward x (h = 1), and the other is pushed away (h = −1)."
        )
    limit = worked("limit", "(1 − {window}) / (1 + {window})", rule.threshold, window=v.window)
    return [Text(intro, "Compare classes."), Lines([_ratio_line(v), limit]), Text(verdict)]


def _ratio_line(v: StepValues) -> Line:
    two = v.distances[[v.winner, v.runner_up]]
    if not two[1]:
        return Line("ratio", ("= 1",), "both units lie on x")
    layout = "√({d[0]} / {d[1]})" if v.problem.distance == "squared" else "{d[0]} / {d[1]}"
    return worked("ratio", layout, lambda d: rule.distance_ratio(v.net, d, np.ones(2, bool)), d=two)


def _needs_a_pair(keys: Keys) -> Keys:
    if keys["grid"].units < 2 or keys["distance"] == "dot":
        name = keys["model"].upper()
        raise InputError(f"{name} needs two or more units, and a distance other than dot.")
    return {}


WINDOW = Key("window", "How wide the window round the border is, from 0 to 1", share, 0.3)
EPSILON = Key("epsilon", "ε, the share by which two units of the right class move", share, 0.0)
LVQ1 = Model(
    name="lvq1",
    title="LVQ1",
    # The second sample's winner has the wrong class, and is pushed away.
    example={
        "title": "LVQ1 with two classes",
        "samples": [[0.1, 0.4], [0.4, 0.5], [0.9, 0.6], [0.2, 0.1]],
        "labels": ["A", "B", "B", "A"],
        "weights": [[0.3, 0.3], [0.7, 0.8]],
        "unit_labels": ["A", "B"],
        "rate": 0.2,
        "decimals": 2,
    },
    rule=rule.lvq1,
    stages=lvq1_stages,
    keys=ONLINE | METRIC | {"unit_labels"},
    required=("labels", "unit_labels"),
    stacks=True,
    notes=(dead_units,),
    events=lambda record: (record.h < 0).sum(axis=-1),  # repulsions
)
LVQ2_1 = replace(
    LVQ1,
    name="lvq2.1",
    title="LVQ2.1",
    # One sample is inside the window, one outside, and one between two units of its own class.
    example={
        "title": "LVQ2.1 and its window",
        "samples": [[0.5, 0.4], [0.9, 0.7], [0.1, 0.6]],
        "labels": ["A", "B", "A"],
        "weights": [[0.2, 0.2], [0.7, 0.6], [0.1, 0.9]],
        "unit_labels": ["A", "B", "A"],
        "rate": 0.2,
        "window": 0.3,
        "decimals": 3,
    },
    rule=rule.lvq_pair,
    stages=pair_stages,
    own_keys=(WINDOW,),
    defaults={"epsilon": 0.0, "near_misses_only": False},
    complete=_needs_a_pair,
    as_json=lambda record: {"runner_up": ordinal(record.runner_up), "in_window": record.in_window},
)
LVQ2 = replace(
    LVQ2_1,
    name="lvq2",
    title="LVQ2",
    # Each sample is in the window, but the second has the right winner, and so moves nothing.
    example={
        "title": "LVQ2 and its near misses",
        "samples": [[0.5, 0.4], [0.4, 0.5], [0.4, 0.4]],
        "labels": ["A", "A", "B"],
        "weights": [[0.2, 0.2], [0.7, 0.6]],
        "unit_labels": ["A", "B"],
        "rate": 0.2,
        "window": 0.4,
        "decimals": 3,
    },
    defaults={"epsilon": 0.0, "near_misses_only": True},
)
LVQ3 = replace(
    LVQ2_1,
    name="lvq3",
    title="LVQ3",
    example=LVQ2_1.example | {"title": "LVQ3 and its ε", "epsilon": 0.2},
    own_keys=(WINDOW, EPSILON),
    defaults={"epsilon": 0.1, "near_misses_only": False},
)
MODELS = (LVQ1, LVQ2, LVQ2_1, LVQ3)
