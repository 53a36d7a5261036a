"""Slips of the pen: a figure that is the right one, cut off or miscopied."""

import numpy as np

from somteach.checking.figures import Figures, leeway
from somteach.core.numbers import Array, fixed
from somteach.models.mistake import LESSONS, Lesson

SLIP = Lesson(
    "Arithmetic slip", "No usual mistake of method gives this figure, so check the arithmetic."
)
ARITHMETIC = {
    "truncated": Lesson(
        "Cut off digits",
        "Round instead: if the first digit that you drop is 5 or more, the one before it goes up.",
    ),
    "too-few-decimals": Lesson("Rounded too far", "Keep every decimal that is asked for."),
    "sign-lost": Lesson("Lost a sign", "A minus sign was lost or gained along this line."),
    "digits-swapped": Lesson("Swapped two digits", "The arithmetic is sound: check your copying."),
    "decimal-point": Lesson(
        "Misplaced the decimal point", "The digits are right, but the size is not."
    ),
}
SHORTENED = {"truncated", "too-few-decimals"}
LESSONS.update(ARITHMETIC)


def truncated(values: Array, unit: Array) -> Array:
    """The values with their digits past `unit` cut off."""
    return np.trunc(values / unit * (1 + 1e-11)) * unit


def slips(right: Array, figures: Figures, index: int) -> list[str]:
    """The codes of the slips that turn one of the right values into the figure at a flat index."""
    written, unit = figures.values.flat[index], figures.unit.flat[index]
    decimals = int(figures.decimals.flat[index])
    typed = figures.typed_decimals.flat[index]

    def gives(values: Array, figure: Array | float, unit: float = unit) -> bool:
        return bool((np.abs(values - figure) <= leeway(figure, unit)).any())

    if 0 <= typed < decimals and written != 0 and gives(right, written, 10.0**-typed):
        return ["too-few-decimals"]
    text = fixed(written, decimals)
    pairs = (i for i in range(len(text) - 1) if text[i : i + 2].isdigit())
    swapped = (float(text[:i] + text[i + 1] + text[i] + text[i + 2 :]) for i in pairs)
    # A figure with one digit left would fit too many values.
    has_digits = abs(written) >= 9.5 * unit and right.any()
    shifted = has_digits and gives(right, written * 10.0 ** np.c_[[-2, -1, 1, 2]])
    found = {
        "truncated": gives(truncated(right, unit), written, unit / 500),
        "sign-lost": gives(-right, written),
        "digits-swapped": any(gives(right, figure) for figure in swapped),
        "decimal-point": shifted or (written != 0 and gives(right / 10, written, unit / 10)),
    }
    return [code for code, fits in found.items() if fits]
