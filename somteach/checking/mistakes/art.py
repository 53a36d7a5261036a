"""The mistakes in ART1's scores, matches and learning."""

from collections.abc import Callable

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.checking.mistakes.inputs import stale_weights, wrong_sample
from somteach.core.numbers import Array
from somteach.core.rules.art1 import art1_learn


@mistake("measure")
def template_scored(work: Working) -> Ways:
    yield work._replace(weights=work.templates)


@mistake("share")
def not_divided(work: Working) -> Ways:
    yield work._replace(finish=lambda work, matches: matches * work.x.sum())


@mistake("share")
def divided_by_template(work: Working) -> Ways:
    def by_template(work: Working, matches: Array) -> Array:
        return matches * work.x.sum() / work.templates.sum(axis=-1)

    yield work._replace(finish=by_template)


def _learning(work: Working, template: Callable[[Array, Array], Array]) -> Working:
    """An ART1 step whose new template is made otherwise from x and the old one."""

    def learn(w: Array, winner: int) -> Array:
        all_ones = w.copy()
        all_ones[winner] = 1  # so that the rule's AND leaves the new template as it is
        new = template(work.x, w[winner, len(work.x) :])
        return art1_learn(all_ones, new, winner, work.problem.L)

    return work._replace(learn=learn)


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
        def learn(w: Array, winner: int) -> Array:
            new = art1_learn(w, work.x, winner, L)
            kept, old = new[winner, features:].sum(), w[winner, features:].sum()
            new[winner, :features] *= (L - 1 + kept) / size(kept, old)
            return new

        return work._replace(learn=learn, note=f"Your figures fit {note}.")

    yield dividing(lambda kept, old: L + kept, "L + ‖t‖")
    yield dividing(lambda kept, old: L - 1 + old, "the old template")
    yield dividing(lambda kept, old: L - 1 + work.x.sum(), "L − 1 + ‖x‖")
    yield dividing(lambda kept, old: L * (L - 1 + kept), "a numerator without L")
    yield dividing(lambda kept, old: L * kept, "t / ‖t‖")


@mistake("template")
def not_updated(work: Working) -> Ways:
    yield work._replace(learn=lambda w, winner: w)


_OF_INPUTS = (stale_weights, wrong_sample)
OF_SCORES = (template_scored, *_OF_INPUTS)
OF_MATCHES = (not_divided, divided_by_template, *_OF_INPUTS)
OF_LEARNING = (input_copied, template_grown, wrong_denominator, not_updated, *_OF_INPUTS)
