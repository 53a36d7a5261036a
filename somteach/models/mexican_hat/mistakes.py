"""The mistakes in a unit's net input, and in clipping it."""

from dataclasses import replace

import numpy as np

from somteach.core.neighborhoods import cooperate
from somteach.models.mexican_hat.rule import weighted_sum
from somteach.models.mistake import Ways, classic, mistake
from somteach.models.shared.settling import negative_kept, stale_activations, updated_in_turn
from somteach.models.values import StepValues


@classic(
    "Left out the unit's own activation",
    "A unit is at distance 0 from itself, so its own activation is a term of the sum.",
    alters="terms",
)
def self_omitted(v: StepValues) -> Ways:
    yield v.changed(lateral=(0, *v.lateral[1:]))


@classic(
    "Left out the inhibition",
    "The farther units count too. Their weights are negative, so they lower the sum.",
    alters="direction",
)
def inhibition_omitted(v: StepValues) -> Ways:
    yield v.changed(lateral=tuple(np.maximum(v.lateral, 0)))


@mistake(alters="direction", code="inhibition-added", evidence="far figure", habit=True)
def signs_dropped(v: StepValues) -> Ways:
    yield v.changed(lateral=tuple(np.abs(v.lateral)))


@mistake(alters="ends", code="wrapped", habit=True)
def ends_mistaken(v: StepValues) -> Ways:
    grid = replace(v.problem.grid, wrap=not v.problem.wrap)
    c = cooperate(v.lateral, grid.all_squared_distances("rings"), 0)
    yield v.changed(net_input=weighted_sum(c, v.a))


@mistake(
    "Went past the ceiling",
    "A unit whose net input is above the ceiling has the ceiling as its activation.",
    alters="ceiling",
    evidence="one figure",
    habit=True,
)
def ceiling_ignored(v: StepValues) -> Ways:
    yield v.changed(ceiling=np.inf)


OF_NET_INPUTS = (self_omitted, inhibition_omitted, signs_dropped, ends_mistaken, stale_activations)
OF_ACTIVATIONS = (negative_kept, ceiling_ignored, updated_in_turn)
