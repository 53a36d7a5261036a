"""Checking a sheet, and the Report that comes of it."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from somteach.checking.cells import Cell, Finding
from somteach.checking.judge import Judge
from somteach.checking.marks import with_marks
from somteach.checking.tutor import report_blocks
from somteach.core.errors import InputError, choice, quoted
from somteach.explain import bundle, render
from somteach.explain.blocks import Block
from somteach.explain.formats import FORMATS
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace
from somteach.sheets.files import read_sheet
from somteach.sheets.layout import Place, Sheet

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
        return list(report_blocks(self))

    def render(self, format: str = "text", color: bool = False, page: bool = True) -> str:
        """The report written out.

        Parameters
        ----------
        format : {"text", "markdown", "html", "latex", "json"}
            JSON has each cell's verdict.
        color : bool
            Whether text is colored for a terminal.
        page : bool
            Whether HTML and LaTeX are whole documents, and not parts to put in one.

        Returns
        -------
        str
            The document.

        Examples
        --------
        >>> import somteach as st
        >>> "Correct so far." in st.check(st.examples.fausett(), {"winners": [2]}).render()
        True
        """
        if choice("format", format, (*FORMATS, "json")) != "json":
            return render(self.blocks, format, color, page)
        fields = (*_JSON_FIELDS, "sample") if self.problem.kind.all_samples else _JSON_FIELDS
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

    Parameters
    ----------
    problem : Problem or Trace
        What was worked.
    answers : path, str, dict, list or data frame
        The name of a sheet, a table typed as text, or Python values such as
        {1: {"distances": [1.86, 0.98], "winner": 2}}. Steps and units count from 1, and any part
        may be left out.
    hint : bool
        Name the cell and the kind of mistake, but give no right number.
    marking : bool
        Pay only for work that is shown, and say in `review` what a marker should look at.

    Returns
    -------
    Report
        It shows itself in a notebook. `ok` says that nothing is wrong, `complete` that nothing is
        blank, `mistakes` has the codes of those found, and `cells` every verdict.

    Examples
    --------
    >>> import somteach as st
    >>> st.check(st.examples.fausett(), {1: {"distances": [1.86, 0.98], "winner": 2}}).ok
    True
    >>> st.check(st.examples.fausett(), {1: {"distances": [1.36, 0.99]}}).mistakes
    ('root-taken',)
    """
    problem = problem.problem if isinstance(problem, Trace) else problem
    if not isinstance(problem, Problem):
        raise InputError(f"check takes a Problem and then the answers, not {quoted(problem)}.")
    sheet = read_sheet(answers, problem)
    judge = Judge(problem, sheet, marking)
    cells, skipped = with_marks(problem, judge.judged, marking)
    findings = {place: found for stage in judge.judged for place, found in stage.findings.items()}
    cells = _with_recurring_mistakes(cells, findings, judge.history.familiar)
    faults = [f"{str(p).capitalize()}: {f.fault}" for p, f in sheet.figures.items() if f.fault]
    blank = [(c.step, c.column) for c in cells if c.verdict == "blank" and c.counts > c.earns]
    if hint:  # even which cells are blank would show which unit wins
        findings = {}
        cells = [replace(cell, expected=None) for cell in cells if cell.verdict != "blank"]
    review = (*faults, *skipped)
    return Report(problem, sheet, tuple(cells), review, hint, tuple(dict.fromkeys(blank)), findings)


def _with_recurring_mistakes(
    cells: list[Cell], findings: Mapping[Place, Finding], familiar: set[str]
) -> list[Cell]:
    """A lone figure may fit a mistake by chance, but hardly one that shows elsewhere too."""
    fits = Counter(code for finding in findings.values() for code in finding.perhaps)
    recurring = familiar | {code for code, count in fits.items() if count > 1}
    return [
        replace(cell, mistakes=tuple(c for c in findings[cell.place].perhaps if c in recurring))
        if cell.verdict == "wrong" and not cell.mistakes
        else cell
        for cell in cells
    ]
