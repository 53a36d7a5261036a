"""Checking a sheet, and the Report that comes of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from somteach.checking.cells import Cell, Finding
from somteach.checking.feedback.tutor import report_blocks
from somteach.checking.judging.chains import judge_sheet
from somteach.checking.judging.whole_sheet import name_recurring_mistakes, name_unwritten_mistake
from somteach.core.errors import InputError, choice, quoted
from somteach.core.problem import Problem
from somteach.core.trace import Trace
from somteach.explain import bundle, render
from somteach.explain.blocks import Block
from somteach.explain.formats import FORMATS
from somteach.files.sheet_layout import Place, Sheet
from somteach.files.sheets import read_sheet

_JSON_FIELDS = ("step", "unit", "column", "written", "expected", "verdict", "mistakes")


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """The verdicts on a sheet. It shows itself in a notebook, and prints as text."""

    problem: Problem
    sheet: Sheet
    cells: tuple[Cell, ...]  # in the order of the work
    review: tuple[str, ...]  # reasons why a marker should look at the sheet
    hint: bool
    left_blank: tuple[tuple[int, str], ...]  # the step and column of whatever is still to do
    findings: Mapping[Place, Finding]

    @property
    def ok(self) -> bool:
        """Whether nothing that is written is wrong or unreadable."""
        return not any(cell.verdict in ("wrong", "unreadable") for cell in self.cells)

    @property
    def complete(self) -> bool:
        """Whether nothing is left to fill in."""
        steps = {cell.step for cell in self.cells}
        return not self.left_blank and len(steps) == self.problem.steps

    @property
    def mistakes(self) -> tuple[str, ...]:
        """The codes of the mistakes found, the earliest first."""
        return tuple(dict.fromkeys(code for cell in self.cells for code in cell.mistakes))

    @cached_property
    def blocks(self) -> list[Block]:
        return report_blocks(self)

    def render(self, format: str = "text", color: bool = False, page: bool = True) -> str:
        """As text, markdown, html, latex or json."""
        if choice("format", format, (*FORMATS, "json")) != "json":
            return render(self.blocks, format, color, page)
        fields = (*_JSON_FIELDS, "sample") if self.problem.kind.family == "batch" else _JSON_FIELDS
        cells = [{field: getattr(cell, field) for field in fields} for cell in self.cells]
        return json.dumps({"cells": cells})

    def __repr__(self) -> str:
        return self.render()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return bundle(self.blocks)


def check(
    problem: Problem | Trace, answers: Any, hint: bool = False, marking: bool = False
) -> Report:
    """Check a hand calculation: find the first slip, name it, and follow through.

    `answers` is the name of a CSV or .xlsx sheet, a table typed as text, or Python values such as
    {1: {"distances": [1.86, 0.98], "winner": 2}}. Any part may be left out. With `hint`, the report
    names the cell and the kind of mistake but holds no right number. With `marking`, follow-through
    stops earning marks once the work is skipped, and `review` says so.
    """
    problem = problem.problem if isinstance(problem, Trace) else problem
    if not isinstance(problem, Problem):
        raise InputError(f"check takes a Problem and then the answers, not {quoted(problem)}.")
    sheet = read_sheet(answers, problem)
    judge = judge_sheet(problem, sheet, marking)
    name_unwritten_mistake(judge, sheet)
    name_recurring_mistakes(judge)
    cells, findings = judge.cells, judge.findings
    blank = [(c.step, c.column) for c in cells if c.verdict == "blank" and not c.earns]
    if hint:  # even which cells are blank would show which unit wins
        findings = {}
        cells = [replace(cell, expected=None) for cell in cells if cell.verdict != "blank"]
    review = tuple(judge.marker.review)
    return Report(problem, sheet, tuple(cells), review, hint, tuple(dict.fromkeys(blank)), findings)
