"""The mistakes in a batch step's means."""

import math

import numpy as np

from somteach.checking.expected.formulas import over_neighbors, quotient
from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.checking.mistakes.schedules import other_values
from somteach.checking.mistakes.updates import normalized, not_normalized
from somteach.core.numbers import Array
from somteach.core.rules.batch import Totals, batch_means


@mistake("mean")
def not_divided(work: Working) -> Ways:
    def sums(w: Array, means: Array, totals: Totals) -> Array:
        return np.where(totals.denominators > 0, totals.numerators, w)

    yield work._replace(mean=sums)


@mistake("mean")
def divided_by_all(work: Working) -> Ways:
    def over_all(w: Array, means: Array, totals: Totals) -> Array:
        return quotient(totals.numerators, len(work.x) * (totals.denominators > 0), w)

    yield work._replace(mean=over_all)


@mistake("mean")
def old_weight_averaged(work: Working) -> Ways:
    def as_a_sample(w: Array, means: Array, totals: Totals) -> Array:
        return (totals.numerators + w) / (totals.denominators + 1)

    yield work._replace(mean=as_a_sample)
    yield work._replace(mean=lambda w, means, totals: (w + means) / 2)


@mistake("mean")
def mean_of_means(work: Working) -> Ways:
    def of_means(w: Array, means: Array, totals: Totals) -> Array:
        won = np.flatnonzero(totals.hits)
        own_means = totals.sums[won] / totals.hits[won, None]
        return batch_means(work.net, w, own_means, won, over_neighbors(work))[0]

    yield work._replace(mean=of_means)


@mistake("mean")
def empty_unit_zeroed(work: Working) -> Ways:
    yield work._replace(mean=lambda w, means, totals: means * (totals.denominators > 0))


@mistake("mean")
def not_updated(work: Working) -> Ways:
    yield work._replace(mean=lambda w, means, totals: w)


@mistake("radius")
def neighbor_missed(work: Working) -> Ways:
    yield work._replace(radius=0.0, note="A unit's mean takes in its neighbors' samples too.")


@mistake("radius")
def wrong_radius(work: Working) -> Ways:
    for radius, note in other_values(work, "radius"):
        yield work._replace(radius=radius, note=note)


@mistake("radius")
def gaussian_width(work: Working) -> Ways:
    if work.problem.neighborhood == "gaussian":
        note = "Your figures fit exp(−d² / σ²)."
        yield work._replace(radius=work.radius / math.sqrt(2), note=note)


OF_MEANS = (
    not_divided,
    divided_by_all,
    neighbor_missed,
    wrong_radius,
    gaussian_width,
    old_weight_averaged,
    mean_of_means,
    empty_unit_zeroed,
    not_updated,
    not_normalized,
    normalized,
)
