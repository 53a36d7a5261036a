"""The mistakes in how the units inhibit one another."""

import numpy as np

from somteach.models.mistake import Ways, classic, mistake
from somteach.models.shared.settling import stale_activations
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


OF_NET_INPUTS = (self_inhibited, inhibition_added, one_rival, stale_activations)
