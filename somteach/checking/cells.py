"""The verdict on one cell, and what the report needs to explain a wrong one."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from somteach.checking.expected.working import Working
from somteach.files.sheet_layout import Place

Verdict = Literal["correct", "follows", "wrong", "blank", "unreadable"]


@dataclass(frozen=True, slots=True)
class Cell:
    """Numbers count from 1. A winner's `unit` is the one marked, and None if none is.

    `expected` goes on from the student's own earlier errors. `counts` says that the cell can earn
    a mark, and `earns` that it does.
    """

    step: int
    unit: int | None
    column: str
    sample: int | None  # in a batch step
    written: float | str | None  # text only if it is unreadable
    expected: float | None
    verdict: Verdict
    mistakes: tuple[str, ...] = ()
    text: str = ""  # as it was typed
    counts: bool = False
    earns: bool = False

    @property
    def place(self) -> Place:
        return Place(self.step, self.unit, self.column, self.sample)

    @property
    def is_weight(self) -> bool:
        """Whether the column is one of w1, w2... or of ART1's t1, t2..."""
        return self.column[1:].isdigit()

    @property
    def accepted(self) -> bool:
        return self.verdict in ("correct", "follows")


class Finding(NamedTuple):
    """The working that a wrong cell should have had, and the one that gives what was written."""

    right: Working
    theirs: Working | None = None
    chain: int = 0  # of `theirs`, one that fits
    made: tuple[str, ...] = ()  # the mistakes in it
    note: str = ""  # what the figures show of them
    perhaps: tuple[str, ...] = ()  # mistakes that give this one figure, which may be chance
