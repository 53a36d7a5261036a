"""Writing a calculation so that it adds up at the precision shown."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from somteach.core.numbers import Array, fixed, ordinal, trimmed
from somteach.explain.blocks import Line

EXACT_PLACES = 6  # a number that ends within this many decimals is written in full
MOST_FEATURES = 8  # past this many, a vector or a sum shows only its start
FEW = 4
_SERIES = re.compile(r"\[(.+?)( [+−] |, )…\]")  # a term, and what joins it to the next
# A negative number after a sign, or one that is squared or multiplied.
_NEEDS_PARENTHESES = re.compile(r"(?<=[+−×/] )−[\d.]+|−[\d.]+(?=²| ×)")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def symbol(letter: str, *indices: int) -> str:
    """A name with subscripts, counted from 1: symbol("w", 1, 0) is w₂,₁."""
    return letter + ",".join(str(ordinal(index)) for index in indices).translate(_SUBSCRIPTS)


def power(exponent: int) -> str:
    return str(exponent).translate(_SUPERSCRIPTS)


def is_short(value: float) -> bool:
    """Whether a number ends within EXACT_PLACES decimals, float error aside."""
    slack = min(1e-9 * abs(value), 1e-12) + 1e-15 * abs(value)
    return abs(value) < 1e12 and abs(value - round(value, EXACT_PLACES)) <= slack


def places_for(value: float, decimals: int | None = None, negligible: float = 1e-13) -> int:
    """The decimals asked for; or else four, and more where a small number needs them."""
    if decimals is not None:
        return decimals
    return max(4, 2 - math.floor(math.log10(abs(value)))) if negligible < abs(value) < 1 else 4


def show(value: float, decimals: int | None = None) -> str:
    """A number standing alone: to `decimals` places if given, else in full if it is short."""
    value = float(value)
    if math.isnan(value):
        return "?"
    if abs(value) >= 1e12:
        return f"{value:.4e}".replace("-", "−")
    if decimals is None and is_short(value):
        return trimmed(value, EXACT_PLACES).replace("-", "−")
    return fixed(value, places_for(value, decimals)).replace("-", "−")


def is_about(value: float) -> str:
    """ "= 0.5" or "≈ 0.3333"."""
    return f"{'=' if is_short(float(value)) else '≈'} {show(value)}"


def telling_apart(first: float, second: float, decimals: int | None) -> tuple[str, str]:
    """Two different numbers, with enough decimals to see which is larger."""
    for places in (decimals, *range(places_for(first, decimals) + 1, 40)):
        if show(first, places) != show(second, places):
            break
    return show(first, places), show(second, places)


def vector(values: Array, decimals: int | None = None) -> str:
    """(0.8, 0.7, 0.4), or the start of a long one."""
    texts = [show(values[i], decimals) for i in shown_features(len(values))]
    return f"({', '.join(texts)}{', …' if len(texts) < len(values) else ''})"


def shown_features(count: int) -> range:
    return range(count if count <= MOST_FEATURES else FEW)


def filled_in(layout: str, operands: Mapping[str, Array]) -> str:
    """A layout such as "{w} + {rate} × {x}" with its numbers, and parentheses where signs meet.

    A part such as "[{x} × {w} + …]" has a term for each entry of its vectors, or for the first few.
    """

    def repeated(part: re.Match[str]) -> str:
        term, joiner = part.groups()
        count = len(operands[re.findall(r"{(\w+)}", term)[0]])
        terms = [term.replace("}", f"[{i}]}}") for i in shown_features(count)]
        more = [f"… ({count - len(terms):,} more)"] if count > len(terms) else []
        return joiner.join(terms + more) or "0"

    layout = _SERIES.sub(repeated, layout)
    text = layout.format_map({name: _texts(array) for name, array in operands.items()})
    return _NEEDS_PARENTHESES.sub(r"(\g<0>)", text)


def worked(
    name: str,
    layout: str,
    evaluate: Callable[..., Any],
    decimals: int | None = None,
    note: str = "",
    middle: str = "",
    **operands: Any,
) -> Line:
    """A line that a reader can redo: the operands get as many digits as its result needs.

    They go into the `layout` by name, and in order into `evaluate`, which is the rule's own part.
    `middle` is a step between the two, shown only if everything is exact.
    """
    exact = {key: np.asarray(operand, dtype=float) for key, operand in operands.items()}
    value = np.asarray(evaluate(*exact.values())).item()
    numbers = [number for array in exact.values() for number in array.ravel().tolist()]
    size = min(1.0, max(map(abs, numbers), default=0.0))
    if abs(value) < 1e-14 * size:
        value = 0.0  # what floats leave of 0.1 + 0.2 − 0.3
    places = places_for(value, decimals, negligible=1e-13 * size)
    result, fewest = show(value, places), places if decimals is None else places + 1
    all_short = all(map(is_short, numbers))
    for digits in range(min(fewest, 12), places + 14):
        shown = {key: _rounded(array, digits) for key, array in exact.items()}
        with np.errstate(all="ignore"):
            redone = value if all_short else np.asarray(evaluate(*shown.values())).item()
        if math.isfinite(redone) and show(redone, places) == result:
            break
    expression = filled_in(layout, shown)
    if not all_short:
        return Line(name, (f"≈ {expression}", f"≈ {result}"), note)
    if not is_short(value):
        return Line(name, (f"= {expression}", f"≈ {result}"), note)
    parts = [f"= {text}" for text in dict.fromkeys((expression, middle, show(value))) if text]
    if decimals is not None and trimmed(value, decimals) != trimmed(value, EXACT_PLACES):
        parts.append(f"≈ {result}")
    return Line(name, tuple(parts), note)


def quotient(name: str, top: Any, bottom: Any, decimals: int | None, note: str = "") -> Line:
    return worked(name, "{top} / {bottom}", np.divide, decimals, note, top=top, bottom=bottom)


def _rounded(array: Array, digits: int) -> Array:
    """Each number at so many decimals, but a short one whole, and a small one at three digits."""

    def places(value: float) -> int:
        if is_short(value):
            return EXACT_PLACES
        return max(digits, places_for(value)) if abs(value) < 0.01 else digits

    numbers = [round(value, places(value)) for value in array.ravel().tolist()]
    return np.reshape(numbers, array.shape)


def _texts(array: Array) -> Any:
    if array.ndim:
        return [_texts(part) for part in array[:MOST_FEATURES]]
    return np.format_float_positional(float(array) + 0.0, trim="-").replace("-", "−")
