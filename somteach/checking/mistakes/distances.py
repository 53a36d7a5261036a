"""The mistakes in a distance, or in a PCA unit's output."""

from typing import Any

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.checking.mistakes.inputs import LEFT_BLANK, stale_weights, transposed, wrong_sample
from somteach.core.numbers import ordinal

MOST_FEATURES = 12  # that are worth trying one by one
_MEASURE_NAMES = {
    "squared": "squared distances",
    "euclidean": "Euclidean distances",
    "manhattan": "Manhattan distances",
}


@mistake("root", needs="far figure", reach="sheet")
def root_taken(work: Working) -> Ways:
    if work.problem.distance == work.measure == "squared":
        yield work._replace(power=0.5)


@mistake("root", needs="far figure", reach="sheet")
def root_omitted(work: Working) -> Ways:
    if work.problem.distance == work.measure == "euclidean":
        yield work._replace(power=2)


def _measured_by(work: Working, measure: str, **changes: Any) -> Ways:
    if work.problem.distance != measure and work.power == 1:
        yield work._replace(measure=measure, **changes)


@mistake("measure", needs="far figure")
def absolute_differences(work: Working) -> Ways:
    if work.measure in ("squared", "euclidean"):
        yield from _measured_by(work, "manhattan")


@mistake("measure", needs="far figure")
def signed_differences(work: Working) -> Ways:
    yield from _measured_by(work, "x − w")
    yield from _measured_by(work, "w − x")


@mistake("measure", needs="two figures")
def sum_squared(work: Working) -> Ways:
    if work.measure == "squared":
        yield from _measured_by(work, "x − w", power=2)


@mistake("measure", needs="far figure")
def dot_product(work: Working) -> Ways:
    yield from _measured_by(work, "dot")


@mistake("measure")
def other_measure(work: Working) -> Ways:
    if work.measure not in ("squared", "euclidean"):
        for measure, name in _MEASURE_NAMES.items():
            yield from _measured_by(work, measure, note=f"Your figures are {name}.")


@mistake("terms", needs="one figure")
def component_dropped(work: Working) -> Ways:
    known = np.flatnonzero(~np.isnan(work.x)).tolist()
    if 1 < len(known) <= MOST_FEATURES:
        for feature in reversed(known):
            yield work._replace(dropped=feature, note=f"You left out term {ordinal(feature)}.")


@mistake("terms", needs="one figure", code="sign-lost")
def sign_lost_in_an_operand(work: Working) -> Ways:
    if (work.x < 0).any():
        yield work._replace(x=np.abs(work.x))
    if (work.weights < 0).any():
        yield work._replace(weights=np.abs(work.weights))
    negative = np.flatnonzero((work.x < 0) | (work.weights[0] < 0).any(axis=0))
    if len(negative) > 1:  # in just one of the terms
        for feature in negative[:MOST_FEATURES]:
            x = work.x.copy()
            x[feature] *= -1
            yield work._replace(x=x)


@mistake("weights", needs="two figures", reach="weights")
def units_swapped(work: Working) -> Ways:
    if work.weights.shape[1] == 2:
        yield work._replace(weights=work.weights[:, ::-1])


# A stage tries its mistakes in order, and the first that fits leads the report.
_OF_INPUTS = (*LEFT_BLANK, stale_weights, wrong_sample, transposed)
OF_DISTANCES = (
    root_taken,
    root_omitted,
    absolute_differences,
    signed_differences,
    sum_squared,
    dot_product,
    other_measure,
    *_OF_INPUTS,
    units_swapped,
    component_dropped,
    sign_lost_in_an_operand,
)
OF_OUTPUTS = (*_OF_INPUTS, component_dropped, sign_lost_in_an_operand)
