"""Lippmann's Maxnet."""

import numpy as np

from somteach.core import limits
from somteach.core.distances import NO_WINNER, tied_with
from somteach.core.errors import InputError, listed, quoted
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal, round_by_hand
from somteach.core.settings import share
from somteach.explain.arithmetic import show, symbol, worked
from somteach.explain.blocks import Block, Line, Text
from somteach.models.maxnet import rule
from somteach.models.mistake import Ways, classic, mistake
from somteach.models.model import Key, Keys, Run
from somteach.models.shared import settling
from somteach.models.stage import Stage
from somteach.models.values import StepValues


@classic(
    "Let a unit inhibit itself",
    "You took away ε times the sum of all the activations. Leave the unit's own out of the sum.",
    alters="terms",
)
def self_inhibited(v: StepValues) -> Ways:
    yield v.changed(net_input=v.net_input - v.epsilon * v.a)


@classic(
    "Added the inhibition",
    "The other units inhibit this one, so ε times their sum is taken away, not added.",
    alters="direction",
)
def inhibition_added(v: StepValues) -> Ways:
    yield v.changed(epsilon=-v.epsilon)


@mistake(
    "Counted only the strongest rival",
    "Every other unit inhibits this one. Add up all their activations.",
    alters="terms",
    habit=True,
)
def one_rival(v: StepValues) -> Ways:
    rivals = np.where(v.net.only(v.net.units), 0, v.a)
    yield v.changed(net_input=v.a - v.epsilon * rivals.max(axis=-1))


def stages(net: Network) -> tuple[Stage, ...]:
    """Each unit's net input, and its new activation."""
    net_input = Stage(
        "net_input",
        rule.inhibited,
        mistakes=(self_inhibited, inhibition_added, one_rival, settling.stale_activations),
        by_hand=(rule.inhibited, _term_by_term),
    )
    epsilon = show(net.problem.model_settings["epsilon"])
    activations = settling.activations_stage(
        function=rule.rectified,
        statement={
            "Update": "All the units change at once. Each activation a becomes max(0, a − ε × the "
            f"sum of the other units' activations), with ε = {epsilon}."
        },
        explain=_explain,
        lines=_lines,
        mistakes=(settling.negative_kept, settling.updated_in_turn),
    )
    return net_input, activations


def _term_by_term(a: Array, epsilon: float) -> Array:
    """By hand, each activation may be multiplied by ε before the others' are added up."""
    shares = epsilon * a
    return a - (shares.sum(axis=-1) - shares)


def _explain(v: StepValues, picked: int | None) -> list[Block]:
    blocks = settling.explain("Each unit loses ε times the others' sum, down to 0:", v, picked)
    if len(left := rule.active(v.new_a, v.a)) == 1:
        blocks.append(Text(f"Unit {ordinal(left[0])} wins: it is the only one left."))
    return blocks


def _lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    def evaluate(a: Array, epsilon: float, others: Array) -> float:
        return rule.maxnet(np.append(a, others), epsilon).new_a[0]

    layout = "max(0, {a} − {epsilon} × ([{others} + …]))"
    operands = {"a": v.a[unit], "epsilon": v.epsilon, "others": np.delete(v.a, unit)}
    return [worked(symbol("a", unit), layout, evaluate, v.problem.decimals, **operands)]


def _complete(keys: Keys) -> Keys:
    if (lowest := keys["samples"].min()) < 0:
        raise InputError(f"samples has {quoted(lowest)}, but Maxnet's activations are 0 or more.")
    return settling.start_from_the_sample(keys)


def _is_decided(left: Array) -> bool:
    """Whether more steps would part these activations no further: one is left, or equals are."""
    return len(left) < 2 or bool(tied_with(left.max(), left.min()))


def _steps_to_decide(keys: Keys) -> int:
    a = keys["samples"][0]
    for steps in range(1, limits.SETTLING_STEPS):
        new_a = rule.maxnet(a, keys["epsilon"]).new_a
        if keys["carry"] == "rounded" and keys["decimals"] is not None:
            new_a = round_by_hand(new_a, keys["decimals"])
        if _is_decided(new_a[rule.active(new_a, a)]) or np.array_equal(new_a, a):
            return steps
        a = new_a
    return limits.SETTLING_STEPS


def _no_winner(run: Run) -> str:
    left = rule.active(run.weights, run.problem.weights)
    if run.winners[-1] != NO_WINNER or len(left) == 1:
        return ""
    if not len(left):
        return (
            "Every activation is 0, so no unit wins. The largest lasts if it is above 0 and ε is "
            f"below 1/{run.problem.units}, one over the number of units."
        )
    units = listed(ordinal(left), most=8)
    if _is_decided(run.weights[left]):
        return f"Units {units} tie. Maxnet cannot part equals: they would fade together."
    return f"Units {units} are still active. A larger ε, or more steps, would leave just one."


MODEL = settling.settling_model(
    name="maxnet",
    title="Maxnet",
    example={
        "title": "Maxnet with four units",
        "samples": [[0.2, 0.4, 0.6, 0.8]],
        "epsilon": 0.2,
        "decimals": 3,
    },
    rule=rule.maxnet,
    stages=stages,
    keys=frozenset(),
    own_keys=(Key("epsilon", "ε, how strongly each unit inhibits the others", share),),
    required=("epsilon",),
    complete=_complete,
    usual_steps=_steps_to_decide,
    notes=(_no_winner,),
    events=lambda record: _is_decided(record.new_a[record.new_a > 0]),
)
