"""The mistakes that belong to the batch map, the PCA networks and ART1."""

import math
from collections.abc import Callable

import numpy as np

from somteach.checking import mistakes
from somteach.checking.altering import Ways, mistake
from somteach.checking.mistakes import other_values
from somteach.checking.working import Working, over_neighbors, quotient
from somteach.core.numbers import Array
from somteach.core.rules.art1 import art1_learn
from somteach.core.rules.batch import Totals, batch_means
from somteach.core.rules.pca import no_decay, own_decay, running_decay


def _dividing(work: Working, divide: Callable[[Array, Array, Totals], Array]) -> Working:
    """A batch step whose means come from the old weights, the right means and the totals."""
    return work._replace(finish=lambda _, *given: divide(*given))


@mistake("mean", code="not-divided")
def sum_not_divided(work: Working) -> Ways:
    yield _dividing(work, lambda w, _, t: np.where(t.denominators > 0, t.numerators, w))


@mistake("mean")
def divided_by_all(work: Working) -> Ways:
    yield _dividing(
        work, lambda w, _, t: quotient(t.numerators, len(work.x) * (t.denominators > 0), w)
    )


@mistake("mean")
def old_weight_averaged(work: Working) -> Ways:
    yield _dividing(work, lambda w, _, t: (t.numerators + w) / (t.denominators + 1))
    yield _dividing(work, lambda w, means, _: (w + means) / 2)


@mistake("mean")
def mean_of_means(work: Working) -> Ways:
    def of_means(w: Array, _: Array, totals: Totals) -> Array:
        won = np.flatnonzero(totals.hits)
        own_means = totals.sums[won] / totals.hits[won, None]
        return batch_means(work.net, w, own_means, won, over_neighbors(work))[0]

    yield _dividing(work, of_means)


@mistake("mean")
def empty_unit_zeroed(work: Working) -> Ways:
    yield _dividing(work, lambda _, means, t: means * (t.denominators > 0))


@mistake("mean", code="not-updated")
def batch_not_updated(work: Working) -> Ways:
    yield _dividing(work, lambda w, *_: w)


@mistake("radius", code="neighbor-missed")
def own_samples_only(work: Working) -> Ways:
    yield work._replace(radius=0.0, note="A unit's mean takes in its neighbors' samples too.")


@mistake("radius", code="wrong-radius")
def batch_radius(work: Working) -> Ways:
    for radius, note in other_values(work, "radius"):
        yield work._replace(radius=radius, note=note)


@mistake("radius", code="gaussian-width")
def batch_width(work: Working) -> Ways:
    if work.problem.neighborhood == "gaussian":
        yield work._replace(
            radius=work.radius / math.sqrt(2), note="Your figures fit exp(−d² / σ²)."
        )


@mistake("gap")
def output_omitted(work: Working) -> Ways:
    if work.problem.model == "hebb":
        yield work._replace(h=np.ones_like(work.h))
    else:  # η (x − y w), as a rate of η / y for each unit
        yield work._replace(finish=_without_output)


def _without_output(work: Working, new: Array) -> Array:
    return work.weights + (new - work.weights) / work.h[..., None]


@mistake("gap")
def decay_omitted(work: Working) -> Ways:
    yield work._replace(pull=no_decay)


@mistake("gap")
def decay_added(work: Working) -> Ways:
    yield work._replace(pull=own_decay)


@mistake("gap")
def decay_not_squared(work: Working) -> Ways:
    yield work._replace(pull=lambda w, y: w)
    if work.problem.model == "sanger":
        yield work._replace(pull=lambda w, y: running_decay(w, np.ones_like(y)))


@mistake("gap")
def wrong_units_subtracted(work: Working) -> Ways:
    yield work._replace(pull=own_decay, note="You subtracted only the unit's own part.")
    yield work._replace(
        pull=lambda w, y: np.broadcast_to(running_decay(w, y)[-1], w.shape),
        note="You subtracted every unit's part.",
    )
    yield work._replace(
        pull=lambda w, y: running_decay(w, y) - own_decay(w, y),
        note="You left out the unit's own part.",
    )


def _templates(work: Working, weights: Array) -> Array:
    return weights[..., len(work.x) :]


@mistake("measure")
def template_scored(work: Working) -> Ways:
    yield work._replace(weights=_templates(work, work.weights))


@mistake("share", code="not-divided")
def match_not_divided(work: Working) -> Ways:
    yield work._replace(finish=lambda work, matches: matches * work.x.sum())


@mistake("share")
def divided_by_template(work: Working) -> Ways:
    def by_template(work: Working, matches: Array) -> Array:
        return matches * work.x.sum() / _templates(work, work.weights).sum(axis=-1)

    yield work._replace(finish=by_template)


def _learning(work: Working, template: Callable[[Array, Array], Array]) -> Working:
    """An ART1 step whose new template is made otherwise from x and the old one."""

    def learn(work: Working, w: Array, winner: int) -> Array:
        opened = w.copy()
        opened[winner] = 1
        new = template(work.x, _templates(work, w[winner]))
        return art1_learn(opened, new, winner, work.problem.L)

    return work._replace(finish=learn)


@mistake("template")
def input_copied(work: Working) -> Ways:
    yield _learning(work, lambda x, t: x)


@mistake("template")
def template_grown(work: Working) -> Ways:
    yield _learning(work, np.maximum)


@mistake("template")
def wrong_denominator(work: Working) -> Ways:
    L, features = work.problem.L, len(work.x)

    def dividing(size: Callable[[float, float], float], note: str) -> Working:
        def learn(work: Working, w: Array, winner: int) -> Array:
            new = art1_learn(w, work.x, winner, L)
            kept, old = (_templates(work, weights[winner]).sum() for weights in (new, w))
            new[winner, :features] *= (L - 1 + kept) / size(kept, old)
            return new

        return work._replace(finish=learn, note=f"Your figures fit {note}.")

    yield dividing(lambda kept, old: L + kept, "L + ‖t‖")
    yield dividing(lambda kept, old: L - 1 + old, "the old template")
    yield dividing(lambda kept, old: L - 1 + work.x.sum(), "L − 1 + ‖x‖")
    yield dividing(lambda kept, old: L * (L - 1 + kept), "a numerator without L")
    yield dividing(lambda kept, old: L * kept, "t / ‖t‖")


@mistake("template", code="not-updated")
def art_not_updated(work: Working) -> Ways:
    yield work._replace(finish=lambda work, w, winner: w)


OF_MEANS = (
    sum_not_divided,
    divided_by_all,
    own_samples_only,
    batch_radius,
    batch_width,
    old_weight_averaged,
    mean_of_means,
    empty_unit_zeroed,
    batch_not_updated,
    mistakes.not_normalized,
    mistakes.normalized,
)
OF_OUTPUTS = (*mistakes.OF_INPUTS, mistakes.component_dropped, mistakes.sign_lost_in_an_operand)
OF_DECAYS = {
    "hebb": (output_omitted, decay_added),
    "oja": (decay_omitted, decay_not_squared, output_omitted),
    "sanger": (decay_omitted, wrong_units_subtracted, decay_not_squared, output_omitted),
}
_OF_ART_INPUTS = (mistakes.stale_weights, mistakes.wrong_sample)
OF_SCORES = (template_scored, *_OF_ART_INPUTS)
OF_MATCHES = (match_not_divided, divided_by_template, *_OF_ART_INPUTS)
OF_LEARNING = (input_copied, template_grown, wrong_denominator, art_not_updated, *_OF_ART_INPUTS)
