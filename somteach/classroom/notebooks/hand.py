"""Hand calculations typed into a cell: a problem's sheet, or the numbers that a task gives."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from somteach.checking import check
from somteach.classroom.notebooks.catalog import named_task
from somteach.classroom.notebooks.functions import TRANSPOSED, Case, FunctionTask
from somteach.classroom.notebooks.inputs import INDICES
from somteach.classroom.notebooks.results import TaskResult, failed, passed, to_do
from somteach.classroom.notebooks.runner import described
from somteach.core import limits
from somteach.core.errors import InputError, counted, listed, quoted
from somteach.core.numbers import Array, fixed, index_of, ordinal, parse_number
from somteach.core.settings import whole
from somteach.explain.blocks import Block, Cell, Heading, Table, Text
from somteach.runs.problem import Problem
from somteach.sheets.files import blank_rows, read_sheet

# A comment, or the line that nbgrader leaves where it removed a solution.
_REMARK = re.compile(r"^[ \t]*(?:#.*|raise NotImplementedError.*)$\n?", re.MULTILINE)
_ENTRY = re.compile(r"[^\s|;()\[\]]+")
_BLANK = "?"
TO_DO = to_do("Nothing is filled in yet.")


@dataclass(frozen=True, eq=False, repr=False)
class HandQuestion:
    """A function task on given inputs, to be worked by hand."""

    task: FunctionTask
    case: Case
    decimals: int

    def as_written(self, result: Array) -> Array:
        """A result as a person writes it: in reading order, with units counted from 1."""
        return np.ravel(ordinal(result) if self.task.gives_indices else result) * 1.0

    def __repr__(self) -> str:
        expected = self.case.expected
        wanted = f"Give {counted(expected.size, 'number')}"
        if self.task.gives_indices:
            return f"{wanted}, counting from 1."
        if np.array_equal(expected, np.round(expected * 1.0)):
            return f"{wanted}."
        return f"{wanted} to {counted(self.decimals, 'decimal')}. Round only at the end."


def question(task: str, decimals: int = 2, **inputs: Any) -> HandQuestion:
    """Set a catalog task on inputs of your own, to be worked by hand.

    Parameters
    ----------
    task
        A name from `st.tasks.catalog()`.
    decimals
        How many decimals the answer must have right.
    **inputs
        A value for each of the task's parameters. Units and samples count from 1 here.

    Returns
    -------
    HandQuestion
        The first argument for `st.tasks.check`. It shows how many numbers are wanted.

    Examples
    --------
    >>> import somteach as st
    >>> st.tasks.question("ring_distances", shape=(3, 4), winner=6)
    Give 12 numbers.
    """
    entry = named_task(task)
    if set(inputs) != set(entry.parameters):
        given = listed(inputs) or "nothing"
        raise InputError(f"{entry.name} takes {listed(entry.parameters)}, but was given {given}.")
    try:
        case = entry.case({name: _input(name, inputs[name]) for name in entry.parameters})
    except (ValueError, IndexError, TypeError, ArithmeticError) as error:
        raise InputError(f"{entry.name} cannot use these inputs. {described(error)}") from error
    return HandQuestion(entry, case, whole("decimals", decimals, 0))


def _input(name: str, value: Any) -> Any:
    if name == "shape":
        return tuple(value)
    value = np.array(value) if np.ndim(value) else value
    if name in INDICES and np.min(value) < 1:
        raise InputError(f"{name} counts from 1 in a question that is worked by hand.")
    return index_of(value) if name in INDICES else value


def judge_by_hand(asked: Problem | HandQuestion, answer: Any, hint: bool) -> TaskResult:
    """Mark a typed answer. With `hint`, the feedback holds no expected value."""
    if isinstance(answer, str):
        limits.refuse_over(len(answer), limits.NOTEBOOK_CODE, "characters in an answer")
        answer = _REMARK.sub("", answer)
    try:
        if isinstance(asked, Problem):
            return _judge_sheet(asked, answer, hint)
        return _judge_numbers(asked, answer, hint)
    except InputError as error:
        text = Text(str(error), "This cannot be read.", "bad")
        return TaskResult(0, [text], review=(f"the answer cannot be read. {error}",))


def blank_answer(asked: Problem | HandQuestion, kept: str, solution: list[str]) -> list[str]:
    """The lines to fill in where `solution` stood. `kept` is the answer's text above it."""
    if isinstance(asked, Problem):
        return _blank_sheet(asked, kept)
    return [
        label + colon + _ENTRY.sub(_BLANK, re.sub(r"\s+", " ", numbers) if colon else numbers)
        for label, colon, numbers in (line.rpartition(":") for line in solution)
    ]


def _blank_sheet(problem: Problem, kept: str) -> list[str]:
    header, *rows = [["" if c is None else str(c) for c in row] for row in blank_rows(problem)]
    typed = next((line for line in kept.split("\n") if "|" in line), None)
    own = " | ".join(name.ljust((problem.decimals or 2) + 3) for name in header)
    columns = (typed or own).split("|")
    lines = [] if typed else [own.rstrip()]
    for row in rows:
        known = dict(zip(header, row, strict=False))
        cells = (
            (" " * bool(place) + known.get(column.strip().lower(), "")).ljust(len(column))
            for place, column in enumerate(columns)
        )
        lines.append("|".join(cells).rstrip())
    return lines


def _judge_sheet(problem: Problem, answer: Any, hint: bool) -> TaskResult:
    if isinstance(answer, str):
        if not answer.strip():
            return TO_DO
        answer += "\n"  # a single line would be taken for the name of a file, and opened
    sheet = read_sheet(answer, problem, "Your sheet")
    if not sheet.figures:
        return TO_DO
    report = check(problem, sheet, marking=True)
    counting = [cell for cell in report.cells if cell.counts]
    share = sum(cell.earns for cell in counting) / max(len(counting), 1)
    if share == 1 and report.ok:
        return passed("The sheet is complete, and every figure agrees.")
    shown = check(problem, sheet, hint=True) if hint else report
    blocks = [  # the task has a heading of its own
        replace(block, level=3) if isinstance(block, Heading) else block
        for block in shown.blocks
        if not (isinstance(block, Heading) and block.level == 1)
    ]
    return TaskResult(share, blocks, report.review, report.mistakes)


def _entries(answer: Any, count: int) -> list[str]:
    """The numbers as typed. A comma parts them if that, and only that, gives `count` of them."""
    if not isinstance(answer, str):
        answer = str(answer.tolist() if isinstance(answer, np.ndarray) else answer)
    text = " ".join(re.split("[:=]", line)[-1] for line in answer.split("\n"))
    entries = _ENTRY.findall(re.sub(r",(?!\d)", " ", text))
    parted = _ENTRY.findall(text.replace(",", " "))
    return parted if len(entries) != count == len(parted) else entries


def _judge_numbers(asked: HandQuestion, answer: Any, hint: bool) -> TaskResult:
    expected = asked.as_written(asked.case.expected)
    entries = _entries(answer, len(expected))
    if set(entries) <= {_BLANK}:
        return TO_DO
    if len(entries) != len(expected):
        raise InputError(
            f"It has {counted(len(entries), 'number')}, not {len(expected)}. Put spaces between "
            f"them, and leave a {_BLANK} for any that you skip."
        )
    written = np.array([_number(entry) for entry in entries])
    filled = ~np.isnan(written)

    def fits(values: Array) -> Array:
        return np.abs(written - values) <= 0.5 * 10.0**-asked.decimals + 1e-9

    right = fits(expected)
    if right.all():
        text = "That is the number." if len(right) == 1 else f"All {len(right)} numbers agree."
        return passed(text)
    possible = asked.task.mistakes | TRANSPOSED
    if asked.task.gives_indices:
        possible["counted_from_zero"] = lambda a: index_of(a.right)
    made = [
        name
        for name, mistake in possible.items()
        if (wrong := asked.as_written(asked.task.predict(mistake, asked.case))).size == len(right)
        and fits(wrong)[filled].all()
        and not right[filled].all()
    ]
    blocks: list[Block] = [_marked_entries(asked, entries, right, hint)]
    if not made and (abs(written - expected) < 1.5 * 10.0**-asked.decimals)[~right].any():
        blocks.insert(
            0, Text("One is off in its last digit. Round only at the end.", "", "warning")
        )
    text = f"{right.sum()} of {counted(len(right), 'number')} right."
    return failed(text, *blocks, share=float(right.mean()), mistakes=made)


def _number(entry: str) -> float:
    if entry == _BLANK:
        return np.nan
    truth = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}.get(entry.lower())
    try:
        return parse_number(entry) if truth is None else truth
    except InputError:
        raise InputError(f"{quoted(entry)} is not a number. Type only the results.") from None


def _marked_entries(asked: HandQuestion, entries: list[str], right: Array, hint: bool) -> Table:
    """The entries in the shape of the result, each one ticked or crossed."""
    expected = asked.as_written(asked.case.expected)
    decimals = 0 if np.array_equal(expected, expected.round()) else asked.decimals
    cells = []
    for entry, good, value in zip(entries, right, expected, strict=True):
        note = "" if hint else f" (expected {fixed(value, decimals)})"
        wrong = Cell(entry + note, "muted") if entry == _BLANK else Cell(f"{entry} ✗{note}", "bad")
        cells.append(Cell(f"{entry} ✓", "good") if good else wrong)
    lattice, result = asked.case.inputs.get("shape", ()), np.atleast_1d(asked.case.expected)
    on_lattice = result.ndim == 1 and np.prod(lattice) == len(cells) > 1
    rows = np.array(cells).reshape(-1, lattice[-1] if on_lattice else result.shape[-1])
    names = [f"row {ordinal(i)}" for i in range(len(rows))] if len(rows) > 1 else ["yours"]
    header = ["", *(str(ordinal(column)) for column in range(rows.shape[1]))]
    return Table(header, [[name, *row] for name, row in zip(names, rows, strict=True)])
