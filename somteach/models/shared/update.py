"""The stages in which units learn: each one's share h, its new weights, and any normalizing."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from somteach.core.distances import length
from somteach.core.errors import counted, listed
from somteach.core.network import Network, moved_units, unit_length
from somteach.core.numbers import Array, ordinal
from somteach.explain.arithmetic import is_about, quotient, show, shown_features, symbol, worked
from somteach.explain.blocks import Block, Line, Lines, Text
from somteach.explain.schedules import schedule_in_words, schedule_line
from somteach.explain.tables import MOST_ROWS, shown_units
from somteach.models.mistake import Mistake
from somteach.models.shared.update_mistakes import OF_MOVES, normalized, not_normalized
from somteach.models.stage import Function, Stage, decision
from somteach.models.values import StepValues

MOVE = "{w} + {rate} × ({x} − {w})"  # a mistake may set another `layout`
_NORMALIZING = "Each unit that moved is divided by its length."

# A model gives it a function, words and mistakes.
shares_stage = partial(
    Stage,
    key="h",
    column="h",
    name="h",
    instruction="You may write each unit's h, or leave that column blank.",
    due=lambda net: np.zeros_like(net.units, dtype=bool),
    need="unasked",  # but "optional" where h takes some working out
    lines=lambda v, unit, feature: [Line(symbol("h", unit), (f"= {show(v.h[unit])}",))],
    decides=True,
)


def weights_stage(letter: str = "w", name: str = "weights", **fields: Any) -> Stage:
    """The stage that gives a part of the state, with a row for each unit, its new value."""
    usual: dict[str, Any] = {"key": f"new_{letter}", "replaces": letter, "column": letter}
    return Stage(shape="vector", name=name, **usual | fields)


def visible_shares(net: Network, h: Array, winner: int, decimals: int) -> Array:
    """The units, besides the winner, whose h is not 0 as it is written."""
    return (np.abs(h) >= 0.5 * 10.0**-decimals) & ~net.only(winner)


def update_statement(net: Network, update: str) -> dict[str, str]:
    return {"Learning rate": schedule_in_words(net.problem, "rate"), "Update": update}


def weight_blocks(lines: Function, v: StepValues, units: Iterable[int]) -> list[Block]:
    """For each of these units, the lines of its weights, or of the first few."""
    features = shown_features(v.w.shape[1])
    return [Lines([line for i in features for line in lines(v, unit, i)]) for unit in units]


def explain_update(intro: str, lines: Function, v: StepValues, units: Iterable[int]) -> list[Block]:
    """What is done, this step's rate, and these units' new weights."""
    rate = Lines([schedule_line(v.problem, v.index, "rate")])
    return [Text(intro, "Adapt."), rate, *weight_blocks(lines, v, units)]


def toward_sample(
    net: Network, adapt: Function, update: str, *mistakes: Mistake, whole_shares: bool
) -> tuple[Stage, ...]:
    """`adapt` moves units toward x, as `update` says. With `whole_shares`, h is 0 or ±1."""
    moved = partial(_moved, adapt)
    by_hand = (moved, as_two_products, _multiplied_out)
    stage = weights_stage(
        function=moved,
        instruction="Write the new weights; those of a unit that does not move may be left blank.",
        due=_visibly_moved,
        statement=update_statement(net, update),
        explain=_explain_moves,
        lines=move_lines,
        mistakes=(*mistakes, *OF_MOVES),
        by_hand=by_hand if whole_shares else (*by_hand, _rate_first, _share_first),
        linear_in=("w",) if whole_shares else ("w", "h"),
    )
    return with_normalizing(net, stage, lambda h: h != 0)


def _moved(adapt: Function, net: Network, w: Array, x: Array, rate: float, h: Array) -> Array:
    return net.kept_where_missing(w, adapt(w, x - w, rate, h))


# The other orders in which people multiply w + η h (x − w) out.


def as_two_products(w: Array, x: Array, rate: float, h: Array) -> Array:
    share = (rate * h)[..., None]
    return (1 - share) * w + share * x


def _multiplied_out(w: Array, x: Array, rate: float, h: Array) -> Array:
    share = (rate * h)[..., None]
    return w + share * x - share * w


def _rate_first(w: Array, x: Array, rate: float, h: Array) -> Array:
    return w + h[..., None] * (rate * (x - w))


def _share_first(w: Array, x: Array, rate: float, h: Array) -> Array:
    return w + rate * (h[..., None] * (x - w))


def _visibly_moved(
    net: Network, w: Array, new_w: Array, h: Array, winner: int, decimals: int
) -> Array:
    """The winner if it learns, and each unit that moves far enough for any rounding to show it."""
    shows = (np.abs(new_w - w) >= 2 * 10.0**-decimals - 1e-12).any(axis=-1)
    return (h != 0) & (shows | net.only(winner))


def learners(v: StepValues, picked: int | None) -> list[int]:
    """The units whose update is shown: of a large network, the winner and one more that moves."""
    if len(v.w) > MOST_ROWS and picked is None:
        others = np.where(v.net.only(v.winner), 0, np.abs(v.h))
        picked = int(others.argmax()) if others.any() else None
    return shown_units(len(v.w), v.winner, picked)


def _explain_moves(v: StepValues, picked: int | None) -> list[Block]:
    if not (moved := int(np.count_nonzero(v.h))):
        return []
    shares, formula = set(v.h[v.h != 0].tolist()), "w + η h (x − w)"
    if shares in ({1}, {-1}):
        formula = "w + η (x − w)" if shares == {1} else "w − η (x − w)"
    intro = f"With the learning rate η, each weight w that moves becomes {formula}."
    shown = [unit for unit in learners(v, picked) if v.h[unit]]
    if len(shown) < moved:
        names = listed(f"unit {ordinal(unit)}" for unit in shown)
        intro += f" {counted(moved, 'unit')} move; the arithmetic is shown for {names}."
    if (features := len(shown_features(len(v.x)))) < len(v.x):
        intro += f" The first {features} of {len(v.x):,} weights are shown."
    return explain_update(intro, move_lines, v, shown)


def move_lines(v: StepValues, unit: int, feature: int, letter: str = "w") -> list[Line]:
    """One weight's move toward x, or away from it where η h is negative."""
    name, w, x, h = symbol(letter, unit, feature), v.w[unit, feature], v.x[feature], v.h[unit]
    if h == 0 or np.isnan(x):
        return [Line(name, (is_about(w),), "does not move" if h == 0 else "x has no value here")]
    h = -h if v.rate < 0 else h
    share = {1: "+ {rate}", -1: "− {rate}"}.get(h, "+ {rate} × {h}")
    layout = v.get("layout", MOVE).replace("+ {rate}", share).removeprefix("+ ")

    def evaluate(w: Array, x: Array, rate: Array, h: Array) -> Array:
        alone = {"w": w.reshape(1, 1), "x": x.reshape(1), "rate": float(rate), "h": h.reshape(1)}
        return v.without(["new_w"]).changed(**alone).new_w

    return [worked(name, layout, evaluate, v.problem.decimals, w=w, x=x, rate=abs(v.rate), h=h)]


def with_normalizing(
    net: Network, update: Stage, moved: Function = moved_units
) -> tuple[Stage, ...]:
    """The stage of the new weights and, if the problem asks for it, one that normalizes them."""
    if not net.problem.normalize:
        return (replace(update, mistakes=(*update.mistakes, normalized)),)
    divided = weights_stage(
        key="unit_w",
        function=lambda new_w, moved: unit_length(new_w, moved),
        instruction=update.instruction,
        due=update.due,
        statement={"Normalizing": _NORMALIZING},
        explain=_explain_normalizing,
        lines=partial(_normalized_weight_lines, update),
        mistakes=(not_normalized,),
        monotone_in="new_w",
    )
    return replace(update, column="", replaces=""), decision("moved", moved), divided


def _explain_normalizing(v: StepValues, picked: int | None) -> list[Block]:
    units, features = shown_units(len(v.w), v.moved.argmax(), picked), shown_features(v.w.shape[1])
    lines = [Lines(_normalizing_lines(v, unit, features)) for unit in units if v.moved[unit]]
    return [Text(_NORMALIZING, "Normalize."), *lines] if lines else []


def _normalized_weight_lines(update: Stage, v: StepValues, unit: int, feature: int) -> list[Line]:
    """All of a unit's new weights, their length, and one of them divided by it."""
    if not v.moved[unit]:
        return list(update.lines(v, unit, feature))
    raw = [line for i in shown_features(v.w.shape[1]) for line in update.lines(v, unit, i)]
    return [*raw, *_normalizing_lines(v, unit, [feature])]


def _normalizing_lines(v: StepValues, unit: int, features: Iterable[int]) -> list[Line]:
    w, decimals = v.new_w[unit], v.problem.decimals
    first = worked(f"‖{symbol('w', unit)}‖", "√([{w}² + …])", length, w=w)
    if not w.any():
        return [replace(first, note="no direction to keep, so it stays")]
    return [first, *(quotient(symbol("w", unit, i), w[i], length(w), decimals) for i in features)]
