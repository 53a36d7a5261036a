"""How far honest rounding can move a result, carried through the stage's own function.

A Bounded array goes through NumPy's operators as an array does, but holds the lowest and highest
value that each number could have. After each operation both ends move out as far as rounding to a
guard digit, or to any more digits, could take them. A number that is already short stays put.

People also round to the asked precision itself, but then do so all along a line: every square, or
none. So a Bounded holds some *ways* side by side. Way 0 is careful throughout, and in each other
way some of the operations are rounded to the asked precision.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from somteach.core.numbers import Array

# A Bounded's `ends` has three more axes than its values: (low or high, piece, way).
_OUTWARD = np.array([-1.0, 1.0]).reshape(2, 1, 1)
_IS_HIGH = _OUTWARD > 0
_FLOAT_ERROR = 1e-4  # in units of the digit after the guard digit
UNBOUNDED = 1e30


class Interval(NamedTuple):
    """The lowest and the highest that each number may be."""

    low: Array
    high: Array

    def hull(self, other: "Interval") -> "Interval":
        return Interval(np.minimum(self.low, other.low), np.maximum(self.high, other.high))


def switches(count: int) -> Array:
    """Every way to set so many switches: switches × ways."""
    return (np.arange(2**count) >> np.arange(count)[:, None]) % 2 == 1


class Rounding:
    """The rounding along one line. Each operation that has digits to lose takes the next switch."""

    def __init__(self, decimals: int, count: int) -> None:
        self.guard_unit = 10.0 ** -(decimals + 1)
        self.scale = _OUTWARD * 10.0 ** (decimals + 2)
        self.is_coarse = switches(count)
        self.operations = 0

    def of(self, ends: Array, is_factor: bool, is_input: bool = False) -> Array:
        """The ends after rounding. The inputs of a line share the first switch."""
        fine = np.ceil(ends * self.scale - _FLOAT_ERROR)  # two digits past the asked precision
        coarse = np.floor(fine / 100 + 0.5) * 100
        if (coarse == fine).all():
            return ends
        careful = np.maximum(fine, np.floor(fine / 10 + 0.5) * 10)
        if is_factor:  # nobody rounds a rate of 0.04 to 0, or one of 0.6 to 1
            loss = np.abs(coarse - fine)
            is_fair = (loss <= 0.1 * np.abs(fine)) | (loss <= 0.005 * self.scale[1]) & (coarse != 0)
            coarse = np.where(is_fair, coarse, careful)
        self.operations += not is_input
        switch = 0 if is_input else 1 + (self.operations - 1) % (len(self.is_coarse) - 1)
        return np.where(self.is_coarse[switch], coarse, careful) / self.scale


class Bounded(NDArrayOperatorsMixin):
    """Numbers that someone works with by hand. A factor is one such as η or h, with no unit."""

    def __init__(self, ends: Array, rounding: Rounding, is_factor: bool) -> None:
        self.ends, self.rounding, self.is_factor = ends, rounding, is_factor

    @classmethod
    def given(cls, value: Any, rounding: Rounding, is_factor: bool = True) -> "Bounded":
        """An input of the line: an Interval, or numbers that are known exactly."""
        ends = np.stack(value if isinstance(value, Interval) else (value, value), axis=-1)
        return cls(rounding.of(ends[..., None, None], is_factor, True), rounding, is_factor)

    @staticmethod
    def either(results: list["Bounded"]) -> "Bounded":
        """An input that may have come from any of these."""
        first, rounding = results[0], results[0].rounding
        ends = np.stack(np.broadcast_arrays(*(result.ends for result in results)))
        hull = np.concatenate([_low(ends).min(axis=0), _high(ends).max(axis=0)], axis=-3)
        return first._with(rounding.of(hull, first.is_factor, is_input=True))

    def in_pieces(self, takes_top: Array, exact: Array) -> "Bounded":
        """The bottom or the top of each interval, for each piece.

        In w + η (x − w), plain intervals would let w be lowest in one place and highest in the
        other. A result that is linear in w has its extremes where w has, so those are tried.
        So is the exact value, since an end may be a round number, which has no digits to lose.
        """
        low, high, width = _low(self.ends), _high(self.ends), self.rounding.guard_unit
        if not (high - low > width).any():
            return self
        bottom, top = np.minimum(self.ends, low + width), np.maximum(self.ends, high - width)
        middle = np.clip(exact[..., None, None, None] + _OUTWARD * width / 2, low, high)
        extremes = np.where(takes_top[..., None, :, None], top, bottom)
        return self._with(np.concatenate([extremes, middle], axis=-2))

    def intervals(self) -> Interval:
        """An interval for each way, along the last axis."""
        return Interval(self.ends[..., 0, :, :].min(axis=-2), self.ends[..., -1, :, :].max(axis=-2))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.ends.shape[:-3]

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, index: Any) -> "Bounded":
        return self._with(self.ends[(*np.index_exp[index], *np.index_exp[:, :, :])])

    def max(self, axis: int) -> "Bounded":
        return self._with(self.ends.max(axis=axis - 3))

    def sum(self, axis: int) -> "Bounded":
        return self._added_up(np.sum, axis - 3)

    def cumsum(self, axis: int) -> "Bounded":
        return self._added_up(np.cumsum, axis - 3)

    def _added_up(self, add: Callable[..., Array], axis: int) -> "Bounded":
        total = add(self.ends, axis=axis)
        if self.ends.shape[axis] > 2:  # running totals are rounded too
            long_terms = add(_high(self.ends) > _low(self.ends), axis=axis)
            total = total + _OUTWARD * np.maximum(long_terms - 2, 0) * self.rounding.guard_unit / 2
            total = np.where(add(self.ends < 0, axis=axis), total, np.maximum(total, 0))
        return self._with(self.rounding.of(total, self.is_factor))

    def _with(self, ends: Array) -> "Bounded":
        return Bounded(ends, self.rounding, self.is_factor)

    def _ends_of(self, operand: Any) -> Array:
        if isinstance(operand, int | float):  # a constant of the formula, such as the 2 in 2σ²
            return np.full((2, 1, 1), operand)
        bounded = operand if isinstance(operand, Bounded) else self.given(operand, self.rounding)
        return bounded.ends

    def __array_ufunc__(self, ufunc: Any, method: str, *operands: Any, **_: Any) -> Any:
        if ufunc is np.isnan:
            return np.isnan(self.ends[..., 0, 0, 0])
        if ufunc is np.vecdot:
            return (operands[0] * operands[1]).sum(axis=-1)
        if method != "__call__" or ufunc not in _OPERATIONS:
            raise TypeError(f"No bound is known for {ufunc.__name__}. Add it to _OPERATIONS.")
        ends = _OPERATIONS[ufunc](*map(self._ends_of, operands))
        is_factor = all(o.is_factor for o in operands if isinstance(o, Bounded))
        if ufunc not in _MAKE_NO_DIGITS:
            ends = self.rounding.of(ends, is_factor)
        return Bounded(ends, self.rounding, is_factor)

    def __array_function__(self, function: Any, types: Any, args: Any, kwargs: Any) -> Any:
        if function is not np.where:
            raise TypeError(f"No bound is known for {function.__name__}.")
        condition, *choices = args
        return self._with(np.where(condition[..., None, None, None], *map(self._ends_of, choices)))


def _low(ends: Array) -> Array:
    return ends[..., :1, :, :]


def _high(ends: Array) -> Array:
    return ends[..., -1:, :, :]


def _swapped(ends: Array) -> Array:
    return ends[..., ::-1, :, :]


def _multiply(a: Array, b: Array) -> Array:
    straight, crossed = a * b, a * _swapped(b)
    lows, highs = np.minimum(straight, crossed), np.maximum(straight, crossed)
    return np.where(_IS_HIGH, np.maximum(highs, _swapped(highs)), np.minimum(lows, _swapped(lows)))


def _divide(a: Array, b: Array) -> Array:
    reaches_zero = (b * _OUTWARD > 0) & (_swapped(b) * _OUTWARD <= 0)
    return _multiply(a, np.where(reaches_zero, UNBOUNDED * _OUTWARD, 1 / _swapped(b)))


def _absolute(ends: Array) -> Array:
    return np.maximum(np.maximum(ends, -_swapped(ends)), 0)


def _power(ends: Array, exponent: Array) -> Array:
    return (ends if exponent.max() % 2 else _absolute(ends)) ** exponent.max()


_OPERATIONS: dict[Any, Callable[..., Array]] = {
    np.add: np.add,
    np.subtract: lambda a, b: a - _swapped(b),
    np.multiply: _multiply,
    np.divide: _divide,
    np.power: _power,
    np.sqrt: lambda ends: np.sqrt(np.maximum(ends, 0)),
    np.exp: np.exp,
    np.negative: lambda ends: -_swapped(ends),
    np.absolute: _absolute,
    np.maximum: np.maximum,
    np.minimum: np.minimum,
    # 1 where it is certain and 0 where it is impossible. Only careful rounding can tip it.
    np.less_equal: lambda a, b: 1.0 * (_swapped(a)[..., :1] <= b[..., :1]),
}
_MAKE_NO_DIGITS = {np.negative, np.absolute, np.maximum, np.minimum, np.less_equal}
