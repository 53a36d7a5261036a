"""What an answer sheet holds: its columns for each model, and the figures written in them."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import digits
from typing import NamedTuple

from somteach.core.errors import InputError, counted, quoted
from somteach.core.numbers import parse_with_decimals
from somteach.files.tables import looks_like_date
from somteach.models.stage import Stage
from somteach.runs.problem import Problem


@dataclass(frozen=True)
class Layout:
    """A problem's sheet: the stages that can be written down, and the columns that they make."""

    stages: tuple[Stage, ...]
    widths: Mapping[str, int]  # of each vector, by its letter, in the order of the columns

    @property
    def keys(self) -> tuple[str, ...]:
        """The columns that name a row."""
        by_sample = any(stage.each_sample for stage in self.stages)
        return ("step", "sample", "unit") if by_sample else ("step", "unit")

    @property
    def working(self) -> tuple[str, ...]:
        """The columns that are not part of a vector. The first holds the units' scores."""
        return tuple(stage.column for stage in self.stages if stage.shape != "vector")

    @property
    def columns(self) -> tuple[str, ...]:
        """Every column that can hold a figure."""
        parts = (f"{v}{n + 1}" for v, width in self.widths.items() for n in range(width))
        return (*self.working, *parts)

    @property
    def asked(self) -> list[Stage]:
        """The stages that a blank sheet has."""
        return [stage for stage in self.stages if stage.need != "unasked"]

    def columns_of(self, stage: Stage) -> list[str]:
        """The columns that a stage's figures go in."""
        return [column for column in self.columns if self.stage(column) is stage]

    @property
    def header(self) -> list[str]:
        """The first row of a blank sheet."""
        return [*self.keys, *(c for c in self.columns if self.stage(c).need != "unasked")]

    @property
    def how_to_fill(self) -> str:
        """As a question paper says it."""
        return " ".join(stage.instruction for stage in self.asked)

    def stage(self, column: str) -> Stage:
        """The stage that a column, or a vector's letter, belongs to."""
        return next(stage for stage in self.stages if stage.column == column.rstrip(digits))


def layout_of(problem: Problem) -> Layout:
    stages, state = tuple(s for s in problem.stages if s.column), problem.kind.first_state(problem)
    if not stages:
        raise InputError(f"{problem.kind.title} is not worked by hand, and has no answer sheet.")
    vectors = (stage for stage in problem.state_stages if stage.shape == "vector" and stage.column)
    return Layout(stages, {s.column: getattr(state, s.replaces).shape[1] for s in vectors})


class Place(NamedTuple):
    """Where a figure stands, counting from 1. Only a batch step has a row for each sample."""

    step: int
    unit: int | None  # of a winner: the unit named, or None for "no unit"
    column: str
    sample: int | None = None

    def __str__(self) -> str:
        """Stored answer files and marks go by this text, so it must never change."""
        parts = {"step": self.step, "sample": self.sample, "unit": self.unit}
        return ", ".join([*(f"{name} {n}" for name, n in parts.items() if n), self.column])


def places_of(stage: Stage, step: int, shape: tuple[int, ...]) -> list[Place]:
    """Where each figure of a stage's result stands, row by row."""
    rows, columns = (range(1, size + 1) for size in (1, *shape)[-2:])
    if stage.shape == "vector":
        return [Place(step, unit, f"{stage.column}{n}") for unit in rows for n in columns]
    samples = rows if stage.each_sample else [None]
    return [Place(step, unit, stage.column, sample) for sample in samples for unit in columns]


class Figure(NamedTuple):
    """One written cell. If it cannot be read, `fault` says why."""

    text: str
    value: float = math.nan
    decimals: int = 0
    fault: str = ""


@dataclass(frozen=True)
class Sheet:
    """A person's answers. Blank cells are simply absent."""

    figures: Mapping[Place, Figure]
    titles: list[list[str]] = field(default_factory=list)  # the rows above the header
    ignored: tuple[str, ...] = ()  # the headings of columns that are no part of a sheet


BLANK = re.compile(r"""[\s\-–—−_.…?"”〃/]*|n/?a|nan|none|same|unchanged|no change""", re.I)
_EXACT_DECIMALS = 3  # how closely 2/3 or √2 is judged, where no precision is asked for
_NUMBERED = re.compile(r"(?:[^\W\d]+\.?)?[\s#=_]*(-?\d{1,12})(?:[.,]0*|[):])?")


def is_left_blank(text: str) -> bool:
    """Whether a cell is empty, or holds only a dash or a word such as "same"."""
    return BLANK.fullmatch(text.strip()) is not None


def read_figure(text: str) -> Figure:
    """The number in a cell. Of `0.125 ≈ 0.13` or `d = 0.98`, the last part is the answer."""
    text = text.strip()
    try:
        value, decimals = parse_with_decimals(re.split("[=≈]", text.lstrip("'"))[-1])
        if abs(value) <= 1e100:
            return Figure(text, value, _EXACT_DECIMALS if decimals is None else min(decimals, 15))
        fault = "is far too large. Check its exponent."
    except InputError:
        fault = "is not a number. Write one such as 0.65, 3/5 or 1/√2."
        if text.startswith("="):
            fault = "is a formula, and formulas are never run. Type its result."
        elif looks_like_date(text):
            fault = (
                "is a date: a spreadsheet turns 1/2 or 1.2 into one. "
                "Format the cell as text, or type the number as a decimal."
            )
    return Figure(text, fault=f"{quoted(text)} {fault}")


def numbered(text: str) -> int | None:
    """The whole number in `2`, `2.0`, `Step 2` or `#2`."""
    match = _NUMBERED.fullmatch(text.strip()[:40])
    return int(match[1]) if match else None


def within(kind: str, number: int, problem: Problem, where: str, width: int = 0) -> int:
    """An epoch, step, unit, sample or weight number, if the problem has it."""
    count = {
        "epoch": math.ceil(problem.epochs),
        "step": problem.steps,
        "unit": problem.units,
        "sample": len(problem.samples),
        "weight": width,
    }[kind]
    if 0 < number <= count:
        return number
    size = counted(count, kind) + (" a unit" if kind == "weight" else "")
    why = f"the problem has {size}. Check that the sheet belongs to this problem"
    if number == 0:
        why = f"{kind}s are counted from 1 here, not from 0. Number them 1 to {count}"
    elif kind in ("epoch", "step"):
        why += ", or give the problem more epochs"
    raise InputError(f"{where} has {kind} {number}, but {why}.")
