"""The choices that rounding leaves open: who wins, how units rank, and whether a test is passed.

A choice compares the units' figures with a limit, or with one another. So it is made again with
each figure at either end of its interval, and with the figures in each order that those allow.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

from somteach.checking.bounds import Interval
from somteach.core.numbers import Array, round_by_hand
from somteach.models.stage import Function
from somteach.models.values import StepValues, parameters

CONTENDERS = 6  # in a large network, so many of the lowest figures are moved, and of the highest
MOST_ORDERS = 120


def choices(decide: Function, values: StepValues, bounds: Mapping[str, Interval]) -> list[Any]:
    """What a function decides from the exact figures, and then whatever else the bounds allow."""
    arguments = {name: values[name] for name in parameters(decide)}
    keys = [s.key for s in values.problem.stages if s.shape == "number" and s.key in arguments]
    rough = {k: bounds[k] for k in keys if k in bounds and (bounds[k].high > bounds[k].low).any()}
    if not rough:
        return [decide(**arguments)]
    key = next(iter(rough))
    ties = _ties(values, bounds, key)
    ends = {name: _nudged(bound) for name, bound in rough.items()}
    points = [{}, *({name: bound[end] for name, bound in rough.items()} for end in (0, 1))]
    for is_high in (*ties, *~ties):
        points.append({name: np.where(is_high, high, low) for name, (low, high) in ends.items()})
    if values[key].ndim == 1:  # with a contest for each sample, only the winners matter
        points += ({key: figures} for figures in _in_each_order(values[key], ends[key], ties))
    found = (decide(**arguments | point) for point in points)
    return list({np.asarray(choice).tobytes(): choice for choice in found}.values())


def _nudged(bound: Interval) -> Interval:
    """A figure that was rounded may be the better of two that are written alike."""
    nudge = (bound.high > bound.low) * (1e-9 * np.abs(bound.high) + 1e-12)
    return Interval(bound.low - nudge, bound.high + nudge)


def _ties(values: StepValues, bounds: Mapping[str, Interval], key: str) -> Array:
    """For each contender, itself and the units that it ties with, however a student rounds.

    Those have the same figure, from weights that no rounding has touched, and it is written alike.
    """
    problem, part = values.problem, values.problem.state_stages[0].replaces
    ranked = np.argsort(values[key].reshape(-1, problem.units)[0])
    contenders = np.union1d(ranked[:CONTENDERS], ranked[-CONTENDERS:])
    figures = np.stack([values[key], *bounds[key]], axis=-1)
    gaps = np.abs(figures[..., contenders, None, :] - figures[..., None, :, :]).max(axis=-1)
    w, bound = values[part].reshape(problem.units, -1), bounds.get(part)
    is_exact = (values[part] == problem.weights) | (bound is None or bound.low == bound.high)
    settled = is_exact.reshape(w.shape).all(axis=1)
    ties = (gaps <= 1e-12 * np.abs(figures).max()) & settled[contenders, None] & settled
    if key not in values.get("on_the_sheet", [key]):
        low, high = round_by_hand(np.array(bounds[key]), values.decimals)
        ties &= (low == high)[..., None, :] | (w[contenders, None] == w).all(axis=-1)
    return np.moveaxis(ties | values.net.only(contenders), -2, 0)


def _in_each_order(exact: Array, bound: Interval, ties: Array) -> Iterator[Array]:
    """Figures within their intervals, for each order that they can come in."""
    low, high = bound
    groups = {int(tie.argmax()): tie for tie in ties}  # by their first units

    def orders(left: list[int]) -> Iterator[list[int]]:
        if not left:
            yield []
        for unit in left:
            if low[unit] <= high[left].min():
                yield from ([unit, *rest] for rest in orders([u for u in left if u != unit]))

    for order in islice(orders(list(groups)), MOST_ORDERS):
        least = np.maximum.accumulate(low[order])
        most = np.minimum.accumulate(high[order][::-1])[::-1]
        rising = least + (most - least) * np.arange(1, len(order) + 1) / (len(order) + 1)
        members = np.array([groups[unit] for unit in order])
        yield np.where(members.any(axis=0), rising @ members, exact)
