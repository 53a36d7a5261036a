"""What Maxnet and the Mexican hat share: activations that change, and weights that do not."""

from functools import partial
from typing import NamedTuple

import numpy as np

from somteach.core.errors import InputError, listed
from somteach.core.numbers import Array
from somteach.explain.blocks import Block, Lines, Text
from somteach.explain.tables import shown_units
from somteach.models.mistake import Ways, mistake
from somteach.models.model import Keys, Model
from somteach.models.stage import Stage
from somteach.models.values import StepValues

UNITS_BY_HAND = 50


class Activations(NamedTuple):
    """The state: a number for each unit."""

    a: Array

    @property
    def w(self) -> Array:
        """What a Step shows `before` and `after`."""
        return self.a


def start_from_the_sample(keys: Keys) -> Keys:
    """The one sample is the units' starting activations."""
    name, samples = keys["model"], keys["samples"]
    if extra := sorted(keys["given"] & {"weights", "shape", "units_in", "labels"}):
        raise InputError(
            f"The model {name} takes no {listed(extra, 'or')}: it has a unit for each activation "
            "in samples. Remove it."
        )
    if len(samples) > 1:
        raise InputError(
            f"samples has {len(samples):,} rows, but {name} starts from one row of activations, "
            "such as [0.2, 0.4, 0.6]. Make a problem for each row."
        )
    return {"weights": samples[0], "start": "given"}


@mistake(
    "Used new activations too soon",
    "You worked each unit from the new activations of those before it. All the units change at "
    "once, from the activations that the last step left.",
    alters="order",
    habit=True,
)
def updated_in_turn(v: StepValues) -> Ways:
    if len(v.a) <= UNITS_BY_HAND:
        a = v.a.copy()
        for unit in range(len(a)):
            a[unit] = v.without(["net_input", "new_a"]).changed(a=a).new_a[unit]
        yield v.changed(new_a=a)


@mistake(
    "Used old activations",
    "You worked from the activations of an earlier step. Each step starts from those that the "
    "last one left.",
    alters="weights",
    evidence="one figure",
)
def stale_activations(v: StepValues) -> Ways:
    for state in v.earlier:
        yield v.changed(**state)


@mistake(
    "Kept a negative activation",
    "An activation is never below 0. A unit whose net input is negative has activation 0.",
    alters="floor",
    evidence="one figure",
    habit=True,
)
def negative_kept(v: StepValues) -> Ways:
    yield v.amended("new_a", lambda v, new_a: np.where(v.net_input < 0, v.net_input, new_a))


def explain(intro: str, v: StepValues, picked: int | None) -> list[Block]:
    units = shown_units(len(v.a), v.a.argmax(), v.a.argmin(), picked)
    lines = [line for unit in units for line in v.problem.state_stages[0].lines(v, unit, 0)]
    return [Text(intro, "Interact."), Lines(lines)]


# A model gives each of these the rest of its fields.
activations_stage = partial(
    Stage,
    key="new_a",
    replaces="a",
    column="activation",
    name="activations",
    other_names=("weights",),  # as a solution's JSON has them
    instruction="Write every unit's new activation.",
)
settling_model = partial(
    Model,
    first_state=lambda problem: Activations(problem.weights),
    predict=None,
    complete=start_from_the_sample,
    usual_units=lambda keys: keys["samples"].shape[1],
    has_prototypes=False,
    settles=True,
)
