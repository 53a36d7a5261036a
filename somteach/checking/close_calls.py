"""The choices that rounding leaves open: who wins, how units rank, and whether a test is passed.

A choice compares the units' figures with a limit, or with one another. So it is made again with
each figure at either end of its interval and the others at the opposite end. A choice that ranks
the units is also made for each order that the intervals allow.
"""

from collections.abc import Iterator, Mapping
from itertools import compress, islice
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
    exact = decide(**arguments)
    if not rough:
        return [exact]
    key = next(iter(rough))
    ties = _ties(values, bounds, key)
    ends = {name: _nudged(bound) for name, bound in rough.items()}
    all_low = {name: bound.low for name, bound in rough.items()}
    all_high = {name: bound.high for name, bound in rough.items()}
    points = [all_low, all_high]
    for is_high in (*ties, *~ties):
        points.append({name: np.where(is_high, high, low) for name, (low, high) in ends.items()})
    if np.shape(exact) == values[key].shape and exact.dtype == int:  # a rank for each unit
        points += ({key: figures} for figures in _in_each_order(values[key], ends[key], ties))
    found = [exact, *(decide(**arguments | point) for point in points)]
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
    w = values[part].reshape(problem.units, -1)
    bound = bounds.get(part)
    is_exact = (values[part] == problem.weights) | (bound is None or bound.low == bound.high)
    settled = is_exact.reshape(w.shape).all(axis=1)
    ties = (gaps <= 1e-12 * np.abs(figures).max()) & settled[contenders, None] & settled
    if key not in values.get("on_the_sheet", [key]):
        low, high = round_by_hand(np.array(bounds[key]), values.decimals)
        ties &= (low == high)[..., None, :] | (w[contenders, None] == w).all(axis=-1)
    return np.moveaxis(ties | values.net.only(contenders), -2, 0)


def _in_each_order(exact: Array, bound: Interval, ties: Array) -> Array:
    """Figures within their intervals: a row for each order that they can come in."""
    firsts, rows = np.unique(ties.argmax(axis=1), return_index=True)  # units that tie go as one
    low, high = bound.low[firsts], bound.high[firsts]

    def orders(left: list[int]) -> Iterator[list[int]]:
        if not left:
            yield []
        for first in compress(left, low[left] <= high[left].min(initial=np.inf)):
            yield from ([first, *rest] for rest in orders([i for i in left if i != first]))

    found = np.array(list(islice(orders(list(range(len(firsts)))), MOST_ORDERS)))
    # Each figure must lie above those before it in the order, and below those after it.
    least = np.maximum.accumulate(low[found], axis=1)
    most = np.minimum.accumulate(high[found[:, ::-1]], axis=1)[:, ::-1]
    rising = least + (most - least) * np.linspace(0.1, 0.9, len(firsts))
    members = ties[rows][found]  # orders × places in the order × units
    figures = (rising[..., None] * members).sum(axis=1)
    return np.where(ties.any(axis=0), figures, exact)  # units that do not contend stay as they are
