"""The mistakes that are particular to Hebb's, Oja's and Sanger's rules."""

from functools import partial

import numpy as np

from somteach.models.mistake import Ways, mistake
from somteach.models.pca.rule import nothing, own_part, parts_so_far
from somteach.models.values import StepValues

in_gap = partial(mistake, alters="gap")


@in_gap(
    "Left out the output",
    "You left the output y out of the change. Hebbian learning multiplies input by output.",
)
def output_omitted(v: StepValues) -> Ways:
    yield v.changed(explained=v.explained, y=np.ones_like(v.y))


@in_gap(
    "Left out the decay",
    "That is Hebb's plain rule. This one takes from x the part that is already explained.",
    habit=True,
    main=True,
)
def decay_omitted(v: StepValues) -> Ways:
    yield v.changed(explained=nothing(v.w))


@in_gap(
    "Added a decay",
    "That is Oja's rule. Hebb's rule has no decay: the change is η y x.",
    habit=True,
    main=True,
)
def decay_added(v: StepValues) -> Ways:
    yield v.changed(explained=own_part(v.w, v.y))


@in_gap(
    "Used y for y² in the decay",
    "Your decay is y w. In η y (x − y w) the output comes in twice, so it is y² w.",
)
def decay_not_squared(v: StepValues) -> Ways:
    yield v.changed(explained=v.changed(y=np.ones_like(v.y)).explained)


@in_gap(
    "Subtracted the wrong units",
    "In Sanger's rule a unit subtracts what it and the units before it explain: no fewer and no "
    "more.",
    habit=True,
)
def wrong_units_subtracted(v: StepValues) -> Ways:
    own, so_far = own_part(v.w, v.y), parts_so_far(v.w, v.y)
    yield v.changed(explained=own, note="You subtracted only the unit's own part.")
    yield v.changed(explained=so_far[-1:], note="You subtracted every unit's part.")
    yield v.changed(explained=so_far - own, note="You left out the unit's own part.")


OF_HEBB = (output_omitted, decay_added)
OF_OJA = (decay_omitted, decay_not_squared, output_omitted)
OF_SANGER = (decay_omitted, wrong_units_subtracted, decay_not_squared, output_omitted)
