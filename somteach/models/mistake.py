"""A mistake is a function that yields a step's values as a student who makes it would have them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from somteach.models.values import StepValues

Ways = Iterable[StepValues]
Evidence = Literal["line", "two figures", "far figure", "one figure"]


class Lesson(NamedTuple):
    """What a report says of a mistake. It never gives an answer."""

    title: str
    text: str


LESSONS: dict[str, Lesson] = {}  # by code, which never changes between releases


@dataclass(frozen=True)
class Mistake:
    """`ways` gives the values for each way to make it, and none where it cannot be made.

    Besides the step's own values, it may read `written` (the figures being judged, NaN if blank)
    and `earlier` (the state before some earlier steps). It may set a `note` for the report.

    `alters` names the part of the working that it spoils. Two can be made at once if theirs differ.

    `evidence` is what it takes to name it:
        "line"         it gives every figure of a line: all the distances, or one unit's weights
        "two figures"  that, with two of them wrong: it has so many ways that one may fit by chance
        "far figure"   a line, or any single figure that is too far off to be a small slip
        "one figure"   a line, or any single distance or h

    `habit`       students make it in every step, so it is also tried on steps left unwritten
    `convention`  other books do it this way: only its first figure is wrong, and the rest follow
    `main`        every variant of a problem must show it
    """

    code: str
    ways: Callable[[StepValues], Ways]
    alters: str
    evidence: Evidence = "line"
    habit: bool = False
    convention: bool = False
    main: bool = False


def mistake(
    title: str = "", text: str = "", *, code: str = "", **options: Any
) -> Callable[[Callable[[StepValues], Ways]], Mistake]:
    """Make a function a Mistake with these options. Its name, with hyphens, is the usual code.

    Another form of a mistake that already has a lesson gives that `code`, and no title or text.
    """

    def decorate(ways: Callable[[StepValues], Ways]) -> Mistake:
        name = code or ways.__name__.replace("_", "-")
        if title:
            LESSONS[name] = Lesson(title, text)
        return Mistake(name, ways, **options)

    return decorate


# The kinds that several models have.
in_measure = partial(mistake, alters="measure")
in_winner = partial(mistake, alters="winner")
habit_in_h = partial(mistake, alters="h", habit=True)
classic = partial(mistake, evidence="far figure", habit=True, main=True)
