"""How an answer to one task did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from somteach.explain.blocks import Block, Text


@dataclass(frozen=True)
class TaskResult:
    share: float  # of the task's points
    blocks: Sequence[Block]  # for the student
    mistakes: tuple[str, ...] = ()  # the codes of those that were named
    review: tuple[str, ...] = ()  # reasons why a person should look
    is_blank: bool = False  # no answer was found
    cells: Sequence[Any] = ()  # in grading, each `ReturnedCell` where the student worked on it
    error: str = ""  # what the code raised
    after: str = ""  # the last statement that failed before its check, and how
    used: frozenset[str] = frozenset()  # the files of somteach whose code the answer ran


def passed(text: str) -> TaskResult:
    return TaskResult(1, [Text(text, "Right.", "good")])


def failed(text: str, *more: Block, share: float = 0, **details: Any) -> TaskResult:
    return TaskResult(share, [Text(text, "Not yet.", "bad"), *more], **details)


def to_do(text: str) -> TaskResult:
    return TaskResult(0, [Text(text, "To do.", "muted")], is_blank=True)


def unwritten(name: str, sign: str = "") -> TaskResult:
    return to_do(f"{name} is not written yet{sign}.")


def not_marked(reason: str) -> TaskResult:
    return TaskResult(0, [Text(reason, "Not marked.", "bad")], review=(reason,))
