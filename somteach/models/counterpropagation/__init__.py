"""Hecht-Nielsen's counterpropagation network, in its forward-only form."""

from functools import partial

import numpy as np

from somteach.core.errors import InputError, counted
from somteach.core.matrices import as_rows
from somteach.core.network import Network
from somteach.core.problem_data import ProblemData
from somteach.core.settings import share
from somteach.explain.arithmetic import show, shown_features, vector
from somteach.explain.blocks import Block, Line, Lines, Table, Text
from somteach.explain.tables import matrix_table
from somteach.models.counterpropagation import rule
from somteach.models.mistake import Mistake, Ways, mistake
from somteach.models.model import METRIC, ONLINE, Key, Keys, Model
from somteach.models.shared.competition import competition, dead_units
from somteach.models.shared.update import (
    as_two_products,
    move_lines,
    shares_stage,
    toward_sample,
    weights_stage,
)
from somteach.models.shared.update_mistakes import loser_moved
from somteach.models.som.rule import adapt
from somteach.models.stage import Stage, decision
from somteach.models.values import StepValues


@mistake(
    "Used the other layer's rate",
    "The two layers have rates of their own: η for the weights w, and β for the output weights v.",
    alters="rate",
    evidence="far figure",
    habit=True,
)
def other_rate(v: StepValues) -> Ways:
    yield v.changed(rate=v.beta, beta=v.rate)


@mistake(
    "Moved the output toward the sample",
    "The output weights move toward the sample's target. Only the first layer moves toward x.",
    alters="target",
    habit=True,
)
def sample_for_target(v: StepValues) -> Ways:
    if v.x.shape == v.target.shape:
        yield v.changed(target=v.x)


@mistake(code="weight-not-subtracted", alters="form", evidence="far figure", habit=True)
def output_not_subtracted(v: StepValues) -> Ways:
    yield v.changed(target=v.target + v.v[v.winner])


# The first layer's other mistakes have their forms in the second.
_in_outputs = partial(Mistake, alters="beta", evidence="far figure", habit=True)
OF_OUTPUTS = (
    other_rate,
    _in_outputs("rate-omitted", lambda v: [v.changed(beta=1.0)], main=True),
    _in_outputs("not-updated", lambda v: [v.changed(beta=0.0)], habit=False, main=True),
    _in_outputs("sign-reversed", lambda v: [v.changed(beta=-v.beta)]),
    output_not_subtracted,
    sample_for_target,
)


def stages(net: Network) -> tuple[Stage, ...]:
    """A competitive step, and then the winner's new output weights."""
    h = shares_stage(function=lambda net, winner: 1.0 * net.only(winner), mistakes=(loser_moved,))
    update = "The winner's weights w become w + η (x − w)."
    moves = toward_sample(net, adapt, update, other_rate, whole_shares=True)
    target = decision("target", lambda targets, sample: targets[sample])
    beta = decision("beta", lambda rate, output_rate: rate if output_rate is None else output_rate)
    own_rate = net.problem.model_settings["output_rate"]
    outputs = weights_stage(
        "v",
        "output weights",
        function=rule.outstar,
        other_names=("output_weights",),
        instruction="Write the winner's new output weights (v).",
        due=lambda net, winner: net.only(winner),
        statement={
            "Output": "In the same step its output weights v become v + β (y − v), where y is the "
            f"sample's target and β = {'η' if own_rate is None else show(own_rate)}. The network "
            "answers a sample with its winner's v."
        },
        explain=_explain_outputs,
        lines=_output_lines,
        mistakes=OF_OUTPUTS,
        by_hand=(rule.outstar, lambda v, target, beta, h: as_two_products(v, target, beta, h)),
        linear_in=("v",),
    )
    return (*competition(net), h, *moves, target, beta, outputs)


def _explain_outputs(v: StepValues, picked: int | None) -> list[Block]:
    intro = f"The target is y = {vector(v.target)}. The winner's v becomes v + β (y − v)."
    lines = [_output_lines(v, v.winner, i)[0] for i in shown_features(len(v.target))]
    return [Text(intro, "Learn the output."), Lines(lines)]


def _output_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    return move_lines(v.changed(w=v.v, x=v.target, rate=v.beta, h=v.h), unit, feature, "v")


def _complete(keys: Keys) -> Keys:
    samples, targets = keys["samples"], keys["targets"]
    if len(targets) != len(samples):
        raise InputError(
            f"targets has {counted(len(targets), 'row')}, for {counted(len(samples), 'sample')}. "
            "Give each sample a row: the output that is wanted for it."
        )
    outputs = keys["output_weights"]
    zeros = np.zeros((keys["grid"].units, targets.shape[1]))
    return {"output_weights": zeros if outputs is None else outputs}


def _targets(problem: ProblemData, whole: bool) -> list[Table]:
    return [matrix_table(problem, problem.model_settings["targets"], "Targets", "y", whole=whole)]


MODEL = Model(
    name="counterpropagation",
    title="Counterpropagation",
    example={
        "title": "Counterpropagation with two units",
        "samples": [[0.1, 0.8], [0.9, 0.3], [0.3, 0.9]],
        "targets": [[0.9], [0.1], [0.7]],
        "weights": [[0.4, 0.6], [0.6, 0.1]],
        "output_weights": [[0.3], [0.6]],
        "rate": 0.4,
        "output_rate": 0.3,
        "decimals": 3,
    },
    rule=rule.counterpropagation,
    stages=stages,
    first_state=lambda p: rule.Layers(p.weights, p.model_settings["output_weights"]),
    predict=rule.output,
    keys=ONLINE | METRIC,
    own_keys=(
        Key("targets", "The output that is wanted for each sample", as_rows),
        Key("output_weights", "Each unit's starting output, if not zeros", like="targets"),
        Key("output_rate", "β, the output weights' rate, if not the same as η", share),
    ),
    required=("targets",),
    complete=_complete,
    has_lattice=False,
    tables=_targets,
    notes=(dead_units,),
    as_json=lambda record: {"output_weights": record.new_v},
)
