"""Slips of the pen: a figure that is the right one, cut off or miscopied."""

import numpy as np

from somteach.core.numbers import Array, fixed

ARITHMETIC = ("truncated", "too-few-decimals", "sign-lost", "digits-swapped", "decimal-point")


def leeway(written: Array | float, unit: Array | float) -> Array:
    """Half a unit of the last decimal, inclusive: both 0.62 and 0.63 are near 0.625."""
    return unit * (0.5 + 1e-7) + 1e-11 * np.abs(written)


def near(values: Array, written: Array | float, unit: Array | float) -> Array:
    """Whether each value rounds to what was written. `unit` is 0.01 for two decimals."""
    return np.abs(values - written) <= leeway(written, unit)


def cut_off(values: Array, written: Array | float, unit: Array | float) -> Array:
    """Whether dropping the further digits of each value leaves what was written."""
    return np.abs(np.trunc(values / unit * (1 + 1e-11)) * unit - written) < unit * 1e-3


def slips(right: Array, written: float, decimals: int, typed_decimals: int) -> list[str]:
    """The codes of the slips that turn one of the right values into the written one."""
    unit, typed_unit = 10.0**-decimals, 10.0**-typed_decimals
    is_short = 0 <= typed_decimals < decimals and written != 0
    shifts = np.array([[0.01], [0.1], [10], [100]])
    # A figure with one digit left would fit too many values.
    shifted = abs(written) >= 9.5 * unit and near(right, written * shifts, unit).any()
    found = {
        "truncated": cut_off(right, written, unit).any(),
        "too-few-decimals": is_short and near(right, written, typed_unit).any(),
        "sign-lost": near(-right, written, unit).any(),
        "digits-swapped": any(near(right, v, unit).any() for v in _swaps(written, decimals)),
        "decimal-point": shifted or (written != 0 and near(right / 10, written, unit / 10).any()),
    }
    return [code for code, fits in found.items() if fits]


def _swaps(value: float, decimals: int) -> list[float]:
    """The figure with each two neighboring digits exchanged."""
    text = fixed(value, decimals)
    return [
        float(text[:i] + text[i + 1] + text[i] + text[i + 2 :])
        for i in range(len(text) - 1)
        if text[i : i + 2].isdigit()
    ]
