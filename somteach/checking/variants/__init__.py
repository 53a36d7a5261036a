"""Fair variants of a problem: the same settings and shape, with other samples and weights."""

from collections.abc import Collection
from functools import lru_cache

import numpy as np

from somteach.checking.mistakes.lessons import LESSONS
from somteach.checking.variants.fairness import RIGHT
from somteach.checking.variants.search import Search, variant_key
from somteach.core.numbers import trimmed
from somteach.core.problem import Problem

__all__ = ["fair_variant", "variant_key", "variant_notes"]

_search = lru_cache(maxsize=8)(Search)  # a whole class is drawn from one template


def fair_variant(template: Problem, seed: int, taken: Collection[Problem | bytes] = ()) -> Problem:
    """The template with new numbers, on the grid and in the range of its own.

    Every honest way of rounding gives the same winners, two or more units win, and the main
    mistakes give different figures. It is none of `taken`. A seed always gives the same variant.
    """
    if any(isinstance(other, Problem) for other in taken):
        taken = {variant_key(other) if isinstance(other, Problem) else other for other in taken}
    # RandomState takes a long seed as 32-bit words.
    words = [seed >> shift & 0xFFFFFFFF for shift in range(0, max(int(seed).bit_length(), 1), 32)]
    return _search(template).find(np.random.RandomState(words), taken)


def variant_notes(template: Problem) -> list[str]:
    """What an instructor should know about every variant of this template."""
    search, notes = _search(template), []
    rates = search.trace.rates.tolist()
    when = " in the first step" if len(set(rates)) > 1 else ""
    for first, code in sorted(search.hidden):
        if first != RIGHT:
            continue
        of_rate = code.startswith("rate")
        by_rate = of_rate or code == "not-updated"
        cause = f"a rate of {trimmed(rates[0])}" if by_rate else "these settings"
        advice = " A rate such as 0.4 or 0.6 would show it." if of_rate else ""
        notes.append(
            f"With {cause}, the mistake {code} (“{LESSONS[code].title}”) gives the right answer"
            f"{when}, so it cannot be seen.{advice}"
        )
    if template.decimals is None:
        notes.append(
            "The problem asks for no precision, so each figure is judged at the decimals written, "
            "and never fewer than 2. Add decimals = 2 to hold everyone to the same."
        )
    return notes
