"""A stage is one part of a step, such as the distances. All else works from a model's stages.

The worked solution prints each one's `explain`, a sheet has its `column`, and the checker holds a
student's figures against its `function` and its `mistakes`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

from somteach.explain.blocks import Block, Line
from somteach.models.mistake import Mistake
from somteach.models.values import StepValues

Function = Callable[..., Any]  # its parameters are named for the step's values that it takes


@dataclass(frozen=True, eq=False)
class Stage:
    """What one part of a step works out, how it is written, and how it goes wrong."""

    # The arithmetic
    key: str  # the name of its result among the step's values
    function: Function  # the rule's own
    _: KW_ONLY
    # Its result: a number for each unit, a row of numbers for each unit, or one unit's index.
    shape: Literal["number", "vector", "winner"] = "number"
    each_sample: bool = False  # where a step takes all the samples: it has a result for each
    replaces: str = ""  # the part of the state that the result becomes
    is_fixed: bool = False  # that part never changes, and so is shown only in the question

    # The sheet. A stage with no column is worked out on the way, and not written down.
    column: str = ""  # a vector's columns are this letter and a number: w1, w2, ...
    name: str = ""  # what its figures are called, in a report and as a key of an answer in Python
    other_names: tuple[str, ...] = ()  # that such a key may have
    instruction: str = ""  # how to fill it in
    due: Function | None = None  # which units need a figure, if not all. It may take `decimals`
    # "optional": if left blank, it earns its marks through the next stage's figures.
    # "unasked": it is read if someone writes it, but is on no blank sheet and has no marks.
    need: Literal["required", "optional", "unasked"] = "required"
    may_be_none: bool = False  # of a winner: no unit need win

    # The words
    statement: Mapping[str, str] = field(default_factory=dict)  # {"Winner": "The unit with…"}
    # The paragraphs and lines of a worked step. A large network shows a few units, and `picked`.
    explain: Callable[[StepValues, int | None], Sequence[Block]] = lambda v, picked: ()
    # The calculation behind one figure, given its unit and its place in the vector.
    lines: Callable[[StepValues, int, int], Sequence[Line]] = lambda v, unit, feature: ()

    # The checker
    mistakes: tuple[Mistake, ...] = ()  # the first that fits leads the report
    by_hand: tuple[Function, ...] = ()  # each order in which people work it, if not just `function`
    linear_in: tuple[str, ...] = ()  # values in whose own entry each figure is linear
    monotone_in: str = ""  # a vector, with each entry of which a figure only rises or only falls
    decides: bool = False  # it compares figures and chooses, and so has nothing to round


def decision(key: str, function: Function, mistakes: tuple[Mistake, ...] = ()) -> Stage:
    """A stage that chooses something on the way, and is not written down."""
    return Stage(key, function, mistakes=mistakes, decides=True)
