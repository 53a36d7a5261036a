"""Lippmann's Hamming net."""

from dataclasses import replace

import numpy as np

from somteach.core.errors import InputError, quoted
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.explain.arithmetic import filled_in, symbol, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.tables import shown_units
from somteach.models.hamming import rule
from somteach.models.mistake import Ways, in_measure
from somteach.models.model import Keys, Model
from somteach.models.shared.competition import WINNER, score_lines, scores_stage
from somteach.models.shared.competition_mistakes import farthest_wins, units_swapped, wrong_sample
from somteach.models.shared.update import weights_stage
from somteach.models.stage import Stage
from somteach.models.values import StepValues


@in_measure(
    "Left out the bias",
    "The dot product is agreements less disagreements. Add n, the length of x, and halve the sum "
    "to count the agreements alone.",
    main=True,
)
def bias_omitted(v: StepValues) -> Ways:
    dot = (v.w * v.x).sum(axis=-1)
    yield v.changed(distances=dot)
    yield v.changed(distances=dot / 2)


@in_measure(
    "Did not halve the score",
    "You stopped at n + w · x, as some books do, so this is a matter of convention: the winner is "
    "the same. This problem halves it, to count the places that agree.",
    convention=True,
    main=True,
)
def not_halved(v: StepValues) -> Ways:
    # A convention lasts through the later steps as the network's measure: this one gives n + w · x.
    measure = v.net.distance._replace(measure=lambda x, w, gap: len(x) + 2 * (w * x).sum(axis=-1))
    yield v.changed(net=v.net.changed(distance=measure))


@in_measure(
    "Counted the differences",
    "You gave the Hamming distance. The score counts the places that agree: n less that distance.",
    main=True,
)
def differences_counted(v: StepValues) -> Ways:
    yield v.changed(distances=len(v.x) - v.distances)


def stages(net: Network) -> tuple[Stage, ...]:
    """Each exemplar's score, and the winner."""
    scores = scores_stage(
        "score",
        key="distances",  # the name by which the winner's stage takes them
        function=lambda net, w, x: rule.agreements(net.distances(x, w), len(x)),
        statement={
            "Score": "Each unit stores an exemplar w, and scores y = (n + w · x) / 2, with n = "
            f"{net.problem.samples.shape[1]}. That is the number of places in which w and x agree.",
            "Winner": "The unit with the largest score wins, as a Maxnet on top would find. A tie "
            "goes to the lowest unit. Nothing learns.",
        },
        explain=_explain_scores,
        lines=_score_lines,
        mistakes=(bias_omitted, not_halved, differences_counted, wrong_sample, units_swapped),
    )
    exemplars = weights_stage("w", "exemplars", function=lambda w: w, is_fixed=True, column="")
    return scores, replace(WINNER, mistakes=(farthest_wins,)), exemplars


def _explain_scores(v: StepValues, picked: int | None) -> list[Block]:
    intro = "Each unit counts the places in which its exemplar agrees with x:"
    units = shown_units(len(v.w), v.winner, picked)
    return [Text(intro, "Compete."), Lines(score_lines(v, units, v.winner))]


def _score_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    def evaluate(n: int, w: Array, x: Array) -> Array:
        return rule.agreements(w @ x, n)

    operands = {"n": np.array(len(v.x)), "w": v.w[unit], "x": v.x}
    layout = "({n} + [{w} × {x} + …]) / 2"
    middle = filled_in("({n} + {dot}) / 2", operands | {"dot": v.w[unit] @ v.x})
    name, decimals = symbol("y", unit), v.problem.decimals
    return [worked(name, layout, evaluate, decimals, note="", middle=middle, **operands)]


def _complete(keys: Keys) -> Keys:
    if keys["start"] != "given":
        raise InputError("The Hamming net needs its exemplars as weights: a row of ±1 for each.")
    for key in ("samples", "weights"):
        if (odd := np.abs(keys[key]) != 1).any():
            found = f"{quoted(keys[key][odd][0])} in row {ordinal(odd.any(axis=1).argmax())}"
            raise InputError(
                f"The Hamming net takes only 1 and −1, but {key} has {found}. "
                "Write a binary pattern's 0 as -1."
            )
    return {}


MODEL = Model(
    name="hamming",
    title="Hamming net",
    example={
        "title": "A Hamming net with three exemplars",
        "samples": [[1, 1, -1, -1, 1, -1], [-1, 1, 1, 1, -1, 1], [1, -1, -1, -1, 1, 1]],
        "weights": [[1, 1, 1, -1, 1, -1], [-1, -1, 1, 1, -1, 1], [1, -1, -1, -1, -1, 1]],
    },
    rule=rule.hamming,
    stages=stages,
    keys=frozenset({"order"}),
    required=("weights",),
    defaults={"distance": "dot"},
    complete=_complete,
    has_prototypes=False,
    events=lambda record: (record.scores == record.scores.max()).sum() > 1,  # ties
)
