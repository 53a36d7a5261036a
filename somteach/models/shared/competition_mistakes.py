"""The mistakes in what a line starts from, in a distance, and in choosing the winner."""

from functools import partial

import numpy as np

from somteach.core.distances import DISTANCES, Distance
from somteach.core.numbers import ordinal
from somteach.models.mistake import Ways, in_measure, in_winner, mistake
from somteach.models.values import StepValues

NEARBY = 12  # how many other samples are worth trying
MOST_FEATURES = 12  # that are worth trying one by one
_SIGNED = Distance("signed", lambda x, w, gap: gap.sum(axis=-1))
_REVERSED = Distance("signed, reversed", lambda x, w, gap: -gap.sum(axis=-1))
_SUM_SQUARED = Distance("signed, then squared", lambda x, w, gap: gap.sum(axis=-1) ** 2)
main_in_measure = partial(mistake, alters="measure", evidence="far figure", main=True)


@mistake(
    "Used old weights",
    "You used weights from before an earlier update. Each step starts from where the last one "
    "left the units.",
    alters="weights",
    evidence="one figure",
)
def stale_weights(v: StepValues) -> Ways:
    for state in v.earlier:
        yield v.changed(**state)


@mistake(
    "Used the wrong sample",
    "You worked with another sample. Check which one is shown at this step.",
    alters="sample",
    evidence="two figures",
)
def wrong_sample(v: StepValues) -> Ways:
    if v.sample is not None:
        samples = v.problem.samples
        around = range(max(v.sample - NEARBY, 0), min(v.sample + NEARBY, len(samples)))
        for other in sorted(around, key=lambda other: abs(other - v.sample))[1:NEARBY]:
            note = f"Your figures fit sample {ordinal(other)}, not sample {ordinal(v.sample)}."
            yield v.changed(x=samples[other], sample=other, note=note)


@mistake(
    "Read the weights the wrong way",
    "Rows and columns have changed places. Check whether a unit is a row or a column of the "
    "matrix.",
    alters="weights",
    evidence="two figures",
)
def transposed(v: StepValues) -> Ways:
    units, features = v.w.shape
    if units > 1 < features and (units == features or v.index == 0):
        yield v.changed(w=v.w.T.reshape(units, features))
        if units != features:
            yield v.changed(w=v.w.reshape(features, units).T)


def _measured_by(v: StepValues, distance: Distance, note: str = "") -> StepValues:
    return v.changed(net=v.net.changed(distance=distance), note=note)


@main_in_measure(
    "Took the square root",
    "This problem asks for the squared distance, with no root. Many books call that “Euclidean” "
    "too, so this is a matter of convention: the winner is the same.",
    convention=True,
)
def root_taken(v: StepValues) -> Ways:
    if v.problem.distance == "squared":
        yield _measured_by(v, DISTANCES["euclidean"])


@main_in_measure(
    "Left out the square root",
    "You stopped at the sum of squares, but this problem asks for its square root. That is a "
    "matter of convention: the winner is the same.",
    convention=True,
)
def root_omitted(v: StepValues) -> Ways:
    if v.problem.distance == "euclidean":
        yield _measured_by(v, DISTANCES["squared"])


@main_in_measure(
    "Added absolute differences",
    "You added the sizes of the differences, which is the Manhattan distance. Square each "
    "difference before you add.",
)
def absolute_differences(v: StepValues) -> Ways:
    if v.problem.distance in ("squared", "euclidean"):
        yield _measured_by(v, DISTANCES["manhattan"])


@main_in_measure(
    "Added signed differences",
    "You added the differences with their signs, so they cancel one another. A distance must "
    "count a gap in either direction.",
)
def signed_differences(v: StepValues) -> Ways:
    yield _measured_by(v, _SIGNED)
    yield _measured_by(v, _REVERSED)


@in_measure(
    "Squared after adding",
    "You added the differences and then squared the sum. Square each one first, then add.",
    evidence="two figures",
)
def sum_squared(v: StepValues) -> Ways:
    if v.problem.distance == "squared":
        yield _measured_by(v, _SUM_SQUARED)


@main_in_measure(
    "Used the dot product",
    "You used the dot product of the sample and the weights. This problem asks for a distance; "
    "the two pick the same winner only when all weights are equally long.",
)
def dot_product(v: StepValues) -> Ways:
    if v.problem.distance != "dot":
        yield _measured_by(v, DISTANCES["dot"])


@in_measure(
    "Used another measure",
    "You compared the sample and the unit by a different measure from the one that this problem "
    "asks for.",
)
def other_measure(v: StepValues) -> Ways:
    names = {"squared": "squared", "euclidean": "Euclidean", "manhattan": "Manhattan"}
    if v.problem.distance not in ("squared", "euclidean"):
        for key, name in names.items():
            if key != v.problem.distance:
                yield _measured_by(v, DISTANCES[key], f"Your figures are {name} distances.")


@mistake(
    "Dropped a component",
    "The sum has a term for every feature, even where the sample has a zero.",
    alters="terms",
    evidence="one figure",
)
def component_dropped(v: StepValues) -> Ways:
    features = v.x.shape[-1]
    if 1 < features <= MOST_FEATURES:
        net = v.net.changed(missing=True)
        for feature in reversed(range(features)):
            x = np.where(np.arange(features) == feature, np.nan, v.x)
            if not np.isnan(x).all(axis=-1).any():
                yield v.changed(net=net, x=x, note=f"You left out term {ordinal(feature)}.")


@mistake(alters="terms", evidence="one figure", code="sign-lost")
def sign_lost_in_an_operand(v: StepValues) -> Ways:
    if (v.x < 0).any():
        yield v.changed(x=np.abs(v.x))
    if (v.w < 0).any():
        yield v.changed(w=np.abs(v.w))
    negative = np.flatnonzero((np.vstack([v.x, v.w]) < 0).any(axis=0))
    if len(negative) > 1:  # in just one of the terms
        for feature in negative[:MOST_FEATURES]:
            yield v.changed(x=np.where(np.arange(v.x.shape[-1]) == feature, -v.x, v.x))


@mistake(
    "Swapped the units",
    "Each unit has the other's figures. Check which weights belong to which unit.",
    alters="weights",
    evidence="two figures",
)
def units_swapped(v: StepValues) -> Ways:
    if len(v.w) == 2:
        yield v.changed(w=v.w[::-1])


@in_winner(
    "Chose the worst match",
    "The winner is the unit most like the sample: the smallest distance or, among dot products "
    "and scores, the largest.",
)
def farthest_wins(v: StepValues) -> Ways:
    yield v.changed(distances=-v.distances)


@in_winner(code="dot-product")
def won_by_dot_product(v: StepValues) -> Ways:
    if "distances" not in v.on_the_sheet:
        yield from dot_product.ways(v.without(["distances"]))


OF_INPUTS = (stale_weights, wrong_sample, transposed)
OF_DOT_PRODUCTS = (*OF_INPUTS, component_dropped, sign_lost_in_an_operand)
OF_DISTANCES = (
    root_taken,
    root_omitted,
    absolute_differences,
    signed_differences,
    sum_squared,
    dot_product,
    other_measure,
    *OF_INPUTS,
    units_swapped,
    component_dropped,
    sign_lost_in_an_operand,
)
OF_WINNERS = (farthest_wins, won_by_dot_product)
