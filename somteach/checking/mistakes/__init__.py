"""The catalog of mistakes. Each is a function that alters a Working as a student might.

The rule's own parts then give the figures of someone who makes it. To add one, write it in the
file for its stage, put it in a tuple at the foot of that file, and give it a lesson in lessons.py.
Mistakes in choosing a winner alter no arithmetic, and are in judging/contests.py.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from somteach.checking.expected.working import Working

Ways = Iterator[Working]
Evidence = Literal["line", "two figures", "one figure", "far figure"]
Reach = Literal["cell", "step", "weights", "sheet"]


@dataclass(frozen=True)
class Mistake:
    """`ways` yields an altered Working for each way to make it, and none where it cannot be made.

    `alters` names the part that it changes. Two mistakes can be made at once if theirs differ.

    `needs` is the evidence that it takes to name it:
        "line"         it gives every figure of a line: all the distances, or one unit's weights
        "two figures"  that, with two of them wrong: it has so many ways that one may fit by chance
        "one figure"   a line, or any single distance or h
        "far figure"   a line, or any single figure that is too far off to be a small slip

    `reach` is what follows from it without being a new error:
        "cell"     what is worked from the wrong figure
        "step"     the rest of the step, from the same wrong x or weights
        "weights"  all that comes of the altered weights
        "sheet"    the same thing anywhere on the sheet: it is a convention
    """

    code: str
    ways: Callable[[Working], Ways]
    alters: str
    needs: Evidence = "line"
    reach: Reach = "cell"


def mistake(
    alters: str, needs: Evidence = "line", reach: Reach = "cell", code: str = ""
) -> Callable[[Callable[[Working], Ways]], Mistake]:
    """Make a function a Mistake. Its name, with hyphens, is the code unless another is given."""

    def decorate(ways: Callable[[Working], Ways]) -> Mistake:
        return Mistake(code or ways.__name__.replace("_", "-"), ways, alters, needs, reach)

    return decorate
