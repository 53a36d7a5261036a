"""The mistakes that are particular to Hebb's, Oja's and Sanger's rules."""

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.core.numbers import Array
from somteach.core.rules.pca import no_decay, own_decay, running_decay


@mistake("gap")
def output_omitted(work: Working) -> Ways:
    if work.problem.model == "hebb":
        yield work._replace(h=np.ones_like(work.h))
    else:  # η (x − y w): y is left out in front, but not in the decay
        yield work._replace(finish=_without_output)


def _without_output(work: Working, new: Array) -> Array:
    return work.weights + (new - work.weights) / work.h[..., None]


@mistake("gap")
def decay_omitted(work: Working) -> Ways:
    yield work._replace(decay=no_decay)


@mistake("gap")
def decay_added(work: Working) -> Ways:
    yield work._replace(decay=own_decay)


@mistake("gap")
def decay_not_squared(work: Working) -> Ways:
    yield work._replace(decay=lambda w, y: w)
    if work.problem.model == "sanger":
        yield work._replace(decay=lambda w, y: running_decay(w, np.ones_like(y)))


@mistake("gap")
def wrong_units_subtracted(work: Working) -> Ways:
    yield work._replace(decay=own_decay, note="You subtracted only the unit's own part.")
    yield work._replace(
        decay=lambda w, y: np.broadcast_to(running_decay(w, y)[-1], w.shape),
        note="You subtracted every unit's part.",
    )
    yield work._replace(
        decay=lambda w, y: running_decay(w, y) - own_decay(w, y),
        note="You left out the unit's own part.",
    )


OF_HEBB = (output_omitted, decay_added)
OF_OJA = (decay_omitted, decay_not_squared, output_omitted)
OF_SANGER = (decay_omitted, wrong_units_subtracted, decay_not_squared, output_omitted)
