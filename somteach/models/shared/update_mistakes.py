"""The mistakes in the rate and the radius, in who moves, and in a move such as w + η h (x − w)."""

import numpy as np

from somteach.core.network import moved_units, unit_length
from somteach.core.numbers import Array, round_by_hand, trimmed
from somteach.core.schedules import phase_at, rate_and_radius
from somteach.models.mistake import Mistake, Ways, classic, mistake
from somteach.models.shared.competition_mistakes import OF_INPUTS
from somteach.models.values import StepValues


def _with(v: StepValues, key: str, value: float, remark: str = "") -> StepValues:
    note = f"Your figures imply a {key} of {trimmed(abs(value), 4)}, not {trimmed(abs(v[key]), 4)}."
    return v.changed(**{key: value}, note=note + remark)


def _from_other_steps(v: StepValues, key: str) -> Ways:
    """The schedule's values at other times. Each way means the same thing at every step."""
    plan, now = v.problem.plan, v.index
    phase = phase_at(plan, now)
    if len(plan) == 1 and getattr(phase, key).decay == "constant":
        return
    every = getattr(phase, key).every
    # A schedule that should change once an epoch is often changed at every step, and the reverse.
    steps = [0, now + every, now - every, now * every, now // v.problem.epoch_length]
    for step in (*steps, now + 2 * every, now - 2 * every, phase.first - 1):
        rate, radius = rate_and_radius(plan, max(step, 0))
        remark = f" That is {'an earlier' if step < now else 'a later'} one of the schedule."
        yield _with(v, key, rate if key == "rate" else radius, remark)


@mistake(
    "Used the wrong radius",
    "You used a different radius. Check what the schedule gives for this step.",
    alters="radius",
    habit=True,
)
def wrong_radius(v: StepValues) -> Ways:
    return _from_other_steps(v, "radius")


@mistake(
    "Used the wrong rate",
    "Your update has the right form, but another learning rate. Check this step's rate.",
    alters="rate",
    habit=True,
)
def wrong_rate(v: StepValues) -> Ways:
    yield from _from_other_steps(v, "rate")
    yield _with(v, "rate", v.rate / 2)


@mistake(alters="rate", evidence="two figures", code="wrong-rate")
def implied_rate(v: StepValues) -> Ways:
    """The rate that comes closest to the figures by least squares, at one decimal and at more."""
    if v.rate and v.written.shape == v.w.shape and not v.problem.normalize:
        known = ~np.isnan(v.written)
        start, end = (v.changed(rate=rate).new_w[known] for rate in (0.0, 1.0))
        closest = (end - start) @ (v.written[known] - start) / ((end - start) @ (end - start))
        for rate in dict.fromkeys(float(round_by_hand(closest, places)) for places in (1, 2, 3, 4)):
            is_other = min(abs(rate - usual) for usual in (0, v.rate, 1 - v.rate, 1)) > 1e-9
            if is_other and 0 < rate / v.rate <= max(1 / abs(v.rate), 10):
                yield _with(v, "rate", rate)


@mistake(alters="rate", evidence="two figures", code="wrong-rate", habit=True)
def round_rate(v: StepValues) -> Ways:
    """Where least squares cannot tell the rate: it is normalized away, or in unwritten steps."""
    if v.problem.normalize or np.isnan(v.written).all():
        for tenths in range(1, 10):
            if abs(tenths / 10 + v.rate - 1) > 1e-9:
                yield _with(v, "rate", tenths / 10)


@mistake(
    "Moved a unit that should stay",
    "This unit takes no part in the update, so it keeps its weights.",
    alters="h",
)
def loser_moved(v: StepValues) -> Ways:
    written = ~np.isnan(v.written).reshape(len(v.h), -1).all(axis=1)
    h = np.where(written & (v.h == 0), 1.0, v.h)
    if not written[v.winner]:  # in the winner's stead
        yield v.changed(h=np.where(v.net.only(v.winner), 0, h))
    yield v.changed(h=h)


@mistake(
    "Left out h",
    "You moved a unit as far as the winner. Its move is scaled by its own share h.",
    alters="h",
)
def h_omitted(v: StepValues) -> Ways:
    yield v.changed(h=np.sign(v.h))


def winner_alone(v: StepValues) -> StepValues:
    """The step in which no other unit learns."""
    return v.changed(h=np.where(v.net.only(v.winner), v.h, 0))


@mistake(
    "Did not update",
    "These are the weights from before the step. Write the weights after the update.",
    alters="rate",
    evidence="far figure",
    main=True,
)
def not_updated(v: StepValues) -> Ways:
    yield v.changed(new_w=v.w, unit_w=v.w)


@classic(
    "Reversed the update",
    "Your update goes the opposite way. Check the order in x − w, and the sign before η.",
    alters="direction",
)
def sign_reversed(v: StepValues) -> Ways:
    yield v.changed(rate=-v.rate)


@classic(
    "Left out the rate",
    "You made the whole move, and not a share of it. Multiply the change by the rate η.",
    alters="rate",
)
def rate_omitted(v: StepValues) -> Ways:
    yield v.changed(rate=1.0)


@classic(
    "Swapped η and 1 − η",
    "The old weight keeps the share 1 − η, and the sample gets η.",
    alters="rate",
)
def rate_swapped(v: StepValues) -> Ways:
    yield v.changed(rate=1 - v.rate)
    if v.rate and (v.h % 1).any():  # η h and 1 − η h
        yield v.changed(h=np.where(v.h != 0, 1 / v.rate - v.h, 0))


@classic(
    "Wrote only the change",
    "This is Δw. Add it to the old weight to get the new one.",
    alters="form",
)
def change_only(v: StepValues) -> Ways:
    def change(v: StepValues, new_w: Array) -> Array:
        return np.where(v.get("h", np.ones(1))[:, None] != 0, new_w - v.w, new_w)

    way = v.amended("new_w", change).changed(layout="+ {rate} × ({x} − {w})")
    yield way
    if v.problem.normalize:
        yield from not_normalized.ways(way)


@classic(
    "Did not subtract the weight",
    "You added η x. The unit moves by a share of the gap, η (x − w), or it would grow without end.",
    alters="form",
)
def weight_not_subtracted(v: StepValues) -> Ways:
    way = v.amended("new_w", lambda v, new_w: new_w + (v.rate * v.h)[:, None] * v.w)
    yield way.changed(layout="{w} + {rate} × {x}")


@mistake(
    "Did not normalize",
    "You stopped before the last part of the step: divide the new weights by their length.",
    alters="length",
    habit=True,
)
def not_normalized(v: StepValues) -> Ways:
    yield v.amended("unit_w", lambda v, unit_w: v.new_w)


@mistake(
    "Normalized unasked",
    "You scaled the new weights to unit length, which this problem does not ask for.",
    alters="layout",
    evidence="two figures",
    habit=True,
)
def normalized(v: StepValues) -> Ways:
    if v.w.shape[1] > 1:
        yield v.amended("new_w", lambda v, new_w: unit_length(new_w, moved_units(v.w, new_w)))


@mistake(alters="form", code="sign-lost")
def gaps_without_signs(v: StepValues) -> Ways:
    yield v.amended("new_w", lambda v, new_w: v.w + (v.rate * v.h)[:, None] * np.abs(v.x - v.w))


@mistake(alters="layout", evidence="two figures", code="transposed")
def written_in_columns(v: StepValues) -> Ways:
    if v.w.shape[0] == v.w.shape[1]:
        note = "The figures are right, but a sheet has a row for each unit."
        yield v.changed(new_w=v.new_w.T, note=note)


@mistake(alters="layout", evidence="two figures", code="units-swapped")
def written_in_the_other_row(v: StepValues) -> Ways:
    if len(v.w) == 2:
        yield v.changed(new_w=v.new_w[::-1])


# In a pair, the later mistake is made on top of the earlier.
OF_CHANGES = (
    rate_omitted,
    wrong_rate,
    sign_reversed,
    change_only,
    not_updated,
    *OF_INPUTS,
    implied_rate,
    round_rate,
    written_in_columns,
    written_in_the_other_row,
    Mistake("sign-lost", sign_reversed.ways, alters="direction", evidence="one figure"),
)
OF_MOVES = (rate_swapped, weight_not_subtracted, *OF_CHANGES, gaps_without_signs)
