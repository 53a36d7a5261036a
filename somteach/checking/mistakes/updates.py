"""The mistakes in moving a unit: w + η h (x − w), and the PCA rules of the same shape."""

from dataclasses import replace

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.mistakes import Ways, mistake
from somteach.checking.mistakes.inputs import LEFT_BLANK, stale_weights, transposed, wrong_sample
from somteach.checking.mistakes.schedules import implies, other_values
from somteach.core.numbers import Array
from somteach.core.schedules import phase_at


@mistake("rate", needs="far figure")
def not_updated(work: Working) -> Ways:
    yield work._replace(rate=0.0, normalize=False)


@mistake("direction", needs="far figure")
def sign_reversed(work: Working) -> Ways:
    yield work._replace(finish=reverse_change)


def reverse_change(work: Working, new: Array) -> Array:
    return 2 * work.weights - new


@mistake("rate", needs="far figure")
def rate_omitted(work: Working) -> Ways:
    yield work._replace(rate=1.0)


@mistake("rate", needs="far figure")
def rate_swapped(work: Working) -> Ways:
    yield work._replace(rate=1 - work.rate)
    if work.rate and not np.isin(work.h, (-1, 0, 1)).all():  # η h and 1 − η h
        yield work._replace(h=np.where(work.h != 0, 1 / work.rate - work.h, 0))


@mistake("rate")
def wrong_rate(work: Working) -> Ways:
    for rate, note in other_values(work, "rate"):
        yield work._replace(rate=rate, note=note)
    if phase_at(work.problem.plan, work.step).rate.decay == "constant":
        halved = work.rate / 2
        for rate in dict.fromkeys((work.implied_rate or halved, halved)):
            yield work._replace(rate=rate, note=implies("rate", rate, work.rate))


@mistake("direction", needs="far figure")
def change_only(work: Working) -> Ways:
    yield work._replace(finish=keep_change, normalize=False)
    if work.normalize:
        yield work._replace(finish=keep_change)


def keep_change(work: Working, new: Array) -> Array:
    return np.where(work.h[..., None] != 0, new - work.weights, new)


@mistake("gap", needs="far figure")
def weight_not_subtracted(work: Working) -> Ways:
    yield work._replace(gap=whole_sample)


def whole_sample(x: Array, w: Array) -> Array:
    return np.broadcast_to(np.nan_to_num(x), w.shape)


@mistake("length")
def not_normalized(work: Working) -> Ways:
    if work.problem.normalize:
        yield work._replace(normalize=False)


@mistake("length", needs="two figures")
def normalized(work: Working) -> Ways:
    if not work.problem.normalize and work.weights.shape[-1] > 1:
        yield work._replace(normalize=True)


@mistake("direction", needs="one figure", code="sign-lost")
def sign_lost_in_the_change(work: Working) -> Ways:
    yield work._replace(finish=reverse_change)


@mistake("gap", code="sign-lost")
def gaps_without_signs(work: Working) -> Ways:
    yield work._replace(gap=lambda x, w: np.abs(x - w))


@mistake("layout", needs="two figures", code="transposed")
def written_in_columns(work: Working) -> Ways:
    if work.weights.shape[1] == work.weights.shape[2]:
        note = "The figures are right, but a sheet has a row for each unit."
        yield work._replace(finish=lambda _, new: new.swapaxes(1, 2), note=note)


@mistake("layout", needs="two figures", code="units-swapped")
def written_in_the_other_row(work: Working) -> Ways:
    if work.weights.shape[1] == 2 and not work.normalize:
        yield work._replace(finish=lambda _, new: new[:, ::-1])


# A stage tries its mistakes in order, and the first that fits leads the report.
OF_CHANGES = (
    sign_reversed,
    rate_omitted,
    wrong_rate,
    change_only,
    not_updated,
    not_normalized,
    normalized,
    *LEFT_BLANK,
    stale_weights,
    wrong_sample,
    replace(transposed, needs="two figures"),
    written_in_columns,
    written_in_the_other_row,
    sign_lost_in_the_change,
)
OF_MOVES = (rate_swapped, weight_not_subtracted, *OF_CHANGES, gaps_without_signs)
