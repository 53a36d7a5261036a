"""The mistakes in a batch step's means."""

from functools import partial

import numpy as np

from somteach.core.numbers import Array
from somteach.models.batch.rule import NOTHING, means
from somteach.models.mistake import Ways, mistake
from somteach.models.shared.update_mistakes import not_updated, wrong_radius
from somteach.models.values import StepValues

in_mean = partial(mistake, alters="mean")


def _with_means(v: StepValues, theirs: Array) -> StepValues:
    """The step in which each unit that has samples becomes this."""
    return v.changed(new_w=np.where(v.totals.weight > NOTHING, theirs, v.w))


@in_mean(
    "Did not divide",
    "You stopped at the sum. Divide it by the count that it is a share of.",
    main=True,
)
def not_divided(v: StepValues) -> Ways:
    yield _with_means(v, v.totals.numerators)


@in_mean(
    "Divided by all the samples",
    "Count only the samples that went into this unit's sum, each by its share h.",
)
def divided_by_all(v: StepValues) -> Ways:
    yield _with_means(v, v.totals.numerators / len(v.x))


@in_mean(
    "Averaged in the old weight",
    "You put the old weight into the mean. A batch step uses the samples alone.",
)
def old_weight_averaged(v: StepValues) -> Ways:
    yield _with_means(v, (v.totals.numerators + v.w) / (v.totals.weight + 1))
    yield _with_means(v, (v.w + v.new_w) / 2)


@in_mean(
    "Averaged the means",
    "You averaged the neighbors' means. Average their samples, so that a unit that won more of "
    "them counts for more.",
)
def mean_of_means(v: StepValues) -> Ways:
    won = np.flatnonzero(v.totals.hits)
    own_means = v.totals.sums[won] / v.totals.hits[won, None]
    yield _with_means(v, means(v.net, v.w, own_means, won, v.radius).new_w)


@in_mean(
    "Zeroed a unit with no samples",
    "A unit with no samples in its neighborhood keeps its weights. It does not go to zero.",
)
def empty_unit_zeroed(v: StepValues) -> Ways:
    yield v.changed(new_w=v.new_w * (v.totals.weight > NOTHING))


@mistake(alters="radius", code="neighbor-missed", habit=True)
def own_samples_only(v: StepValues) -> Ways:
    yield v.changed(radius=0.0, note="A unit's mean takes in its neighbors' samples too.")


@mistake(alters="radius", code="gaussian-width", habit=True)
def width_not_doubled(v: StepValues) -> Ways:
    if v.problem.neighborhood == "gaussian":
        yield v.changed(radius=v.radius / 2**0.5, note="Your figures fit exp(−r² / σ²).")


OF_MEANS = (
    own_samples_only,
    wrong_radius,
    width_not_doubled,
    not_divided,
    divided_by_all,
    old_weight_averaged,
    mean_of_means,
    empty_unit_zeroed,
    not_updated,
)
