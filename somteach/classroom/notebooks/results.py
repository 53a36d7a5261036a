"""How an answer to one task did."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from somteach.explain.blocks import Block, Text

ADVICE = tomllib.loads((Path(__file__).parent / "catalog/advice.toml").read_text("utf-8"))


@dataclass(frozen=True)
class TaskResult:
    share: float  # of the task's points
    blocks: Sequence[Block]  # for the student
    review: tuple[str, ...] = ()  # reasons why a person should look
    mistakes: tuple[str, ...] = ()  # the codes of those that were named
    is_blank: bool = False  # no answer was found

    @property
    def is_unexplained(self) -> bool:
        return self.share < 1 and not self.is_blank and not self.mistakes


def passed(text: str) -> TaskResult:
    return TaskResult(1, [Text(text, "Right.", "good")])


def failed(text: str, *more: Block, share: float = 0, mistakes: Sequence[str] = ()) -> TaskResult:
    """`mistakes` are names in advice.toml."""
    advice = [Text(ADVICE[name], "Likely mistake:", "warning") for name in mistakes]
    codes = tuple(name.replace("_", "-") for name in mistakes)
    return TaskResult(share, [Text(text, "Not yet.", "bad"), *advice, *more], mistakes=codes)


def to_do(text: str) -> TaskResult:
    return TaskResult(0, [Text(text, "To do.", "muted")], is_blank=True)


def unwritten(name: str, sign: str = "") -> TaskResult:
    return to_do(f"{name} is not written yet{sign}.")


def not_marked(reason: str) -> TaskResult:
    return TaskResult(0, [Text(reason, "Not marked.", "bad")], (reason,))
