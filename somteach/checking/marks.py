"""Marks are for work shown. A figure that may have been guessed or copied waits for a marker."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from somteach.checking.cells import Cell, Judged
from somteach.checking.slips import ARITHMETIC
from somteach.checking.solution import due_figures, judged_solution
from somteach.core.errors import counted
from somteach.core.numbers import index_of
from somteach.runs.problem import Problem

BENEFIT = 0.05  # the share of the marks that may be given in doubt, before a marker looks
BARELY = 2.5  # units of the last decimal: a row that moves less has only been touched up
OWN_SAMPLE = "are a copy of the step's sample"  # as leaving the rate out honestly gives
_EFFORTLESS = {"not-updated", "rate-omitted", "wrong-rate", "wrong-sample", "stale-weights"}


def with_marks(
    problem: Problem, judged: list[Judged], marking: bool
) -> tuple[list[Cell], list[str]]:
    """The cells with what each earns, and the reasons why a marker should look at the sheet."""
    cells = [cell for stage in judged for cell in stage.cells]
    if not marking:
        return _with_optional_cells(problem, cells), []
    lines = [
        LineOfWork(stage, list(line))
        for stage in judged
        for _, line in groupby(
            stage.cells, lambda cell: cell.unit if cell.is_weight else cell.sample
        )
    ]
    after_a_skip, reason = _after_skipped_work(lines)
    steps = (list(step) for _, step in groupby(lines, lambda line: line.step))
    bare = [cell for step in steps for cell in _without_working(step) if cell.earns]
    for stage in problem.stages:  # among many guesses, some are right
        worked = [cell for line in lines if line.stage is stage for cell in line.worked]
        if _makes_no_sense(worked, 1 / 4, slips=2):
            bare += [cell for cell in cells if cell.earns and cell.column == "winner"]
            reason = reason or f"Many of the {stage.name} fit no known mistake, and may be guesses."
    if len(set(bare)) <= BENEFIT * sum(cell.counts for cell in cells):
        bare = []
    elif not reason:
        reason = f"No working is shown for {counted(len(set(bare)), 'right figure')}."
    unpaid = {cell.place for cell in (*after_a_skip, *bare)}
    cells = [replace(cell, earns=False) if cell.place in unpaid else cell for cell in cells]
    cells = _with_optional_cells(problem, cells)
    reason = reason or _easier_than_the_key(problem, cells)
    return cells, [reason] if reason else []


class LineOfWork:
    """All of a step's distances, say, or one unit's weights."""

    def __init__(self, judged: Judged, cells: list[Cell]) -> None:
        self.stage, self.values, self.cells = judged.stage, judged.values, cells
        self.step, self.sample = cells[0].step, cells[0].sample
        self.written = [cell for cell in cells if isinstance(cell.written, float)]
        self.wrong = [cell for cell in self.written if cell.verdict == "wrong"]
        # The cells that take arithmetic: not a winner, a 0 or a 1, or a weight that stays.
        plain = (c for c in cells if c.expected not in (None, -1, 0, 1) and c.column != "winner")
        self.worked = [cell for cell in plain if not self._is_old(cell, cell.expected)]
        places = (c.unit if self.stage.shape == "number" else c.column for c in self.written)
        self.figures = (self.stage.key, *places, *(cell.written for cell in self.written))

    def _is_old(self, cell: Cell, figure: object, units: float = 0.5) -> bool:
        if not self.stage.replaces:
            return False
        old = np.ravel(self.values[self.stage.replaces][index_of(cell.unit)])[cell.feature]
        return bool(abs(old - figure) < units * 10.0**-self.values.decimals)

    def is_old_row(self, units: float = 0.5) -> bool:
        """Whether it is a unit's old row, to within so many units of the last decimal."""
        return bool(self.written) and all(self._is_old(c, c.written, units) for c in self.written)

    def shortcut(self, earlier: set[tuple]) -> str:
        """How a line with wrong figures was made without working, if it was."""
        if not self.wrong or self.stage.shape == "winner":
            return ""
        values = np.array([cell.written for cell in self.written])
        guesses = [cell for cell in self.wrong if cell in self.worked and _is_a_round_guess(cell)]
        # A mistake that takes work may happen to give figures like these.
        is_worked = all(c.mistakes and _EFFORTLESS.isdisjoint(c.mistakes[:2]) for c in self.wrong)
        is_a_slip = len(self.wrong) == 1 and len(self.written) == len(self.worked) > 1
        shortcuts = {
            "are the old ones": self.is_old_row(0.5 if is_worked else BARELY),
            "are all zeros": not values.any(),
            OWN_SAMPLE: self.values.x.ndim == 1 and self._copies(self.values.x[None]),
            "are a copy of a sample": self._copies(self.values.problem.samples),
            "repeat an earlier line": self.figures in earlier,
            "are all the same": len(values) > 1 and not (np.ptp(values) or is_worked or is_a_slip),
            "are whole numbers": bool(guesses) and 2 * len(guesses) >= len(self.worked),
        }
        return next((how for how, holds in shortcuts.items() if holds), "")

    def _copies(self, rows: np.ndarray) -> bool:
        if self.stage.shape != "vector" or self.written[-1].feature >= rows.shape[1]:
            return False
        entries = rows[:, [cell.feature for cell in self.written]]
        return bool((entries == [cell.written for cell in self.written]).all(axis=1).any())

    def __str__(self) -> str:
        whose = f"unit {self.cells[0].unit}'s" if self.stage.shape == "vector" else "the"
        sample = f", sample {self.sample}" if self.sample else ""
        return f"{whose} {self.stage.name} in step {self.step}{sample}"


def _makes_no_sense(cells: list[Cell], share: float = 1 / 2, slips: int = 1) -> bool:
    """Whether more than a share of those written fit no mistake. So few slips never do that."""
    written = [cell for cell in cells if cell.verdict != "blank"]
    unexplained = sum(cell.verdict == "wrong" and not cell.mistakes for cell in written)
    return unexplained > max(share * len(written), slips)


def _is_a_round_guess(cell: Cell) -> bool:
    """A whole number is a guess, though it may look like the right figure cut short."""
    return cell.text.lstrip("-−").isdigit() and ARITHMETIC.keys() >= set(cell.mistakes)


def _after_skipped_work(lines: list[LineOfWork]) -> tuple[list[Cell], str]:
    """The cells that earn nothing because a line was not worked, and the reason, if it matters.

    After a line that makes no sense, only correct figures earn. After a shortcut, none does.
    """
    unpaid, earlier, shortcuts, first = [], set[tuple](), set[str](), ""
    for line in lines:
        how = line.shortcut(earlier)
        earlier.add(line.figures)
        if how or _makes_no_sense(line.worked) or shortcuts - {OWN_SAMPLE}:
            first = first or f"{line} {how or 'mostly fit no known mistake'}"
            unpaid += line.cells
        elif first:
            unpaid += [cell for cell in line.cells if cell.verdict == "follows"]
        shortcuts |= {how} - {""}
    matters = shortcuts or any(cell.earns for cell in unpaid)
    return unpaid, f"Follow-through marks end here: {first}." if matters else ""


def _without_working(step: list[LineOfWork]) -> Iterator[Cell]:
    """The figures that take no arithmetic, such as a winner, where that before them is missing."""
    missing: set[int | None] = set()  # the samples, or None for the step, with a line not shown
    for line in step:
        lacks_support = bool(missing & {None, line.sample} if line.sample else missing)
        blanks = sum(cell.verdict == "blank" for cell in line.worked)
        if lacks_support or 2 * blanks > len(line.worked):
            yield from (cell for cell in line.cells if cell not in line.worked)
        elif line.stage.shape == "vector" and line.is_old_row():  # as after an output of 0
            yield from (cell for cell in line.cells if cell.verdict == "follows")
        has_gaps = blanks and line.stage.need == "required"
        if (has_gaps or _makes_no_sense(line.worked)) and not line.stage.replaces:
            missing.add(line.sample)


def _with_optional_cells(problem: Problem, cells: list[Cell]) -> list[Cell]:
    """An h that was left blank earns its mark if half the weights that came of it earn theirs."""
    optional = {stage.column for stage in problem.stages if stage.need == "optional"}
    weights = defaultdict[tuple, list[bool]](list)
    for cell in cells:
        if cell.is_weight and cell.counts:
            weights[cell.step, cell.unit].append(cell.earns)

    def credited(cell: Cell) -> Cell:
        earned = weights[cell.step, cell.unit]
        return replace(cell, counts=bool(earned), earns=2 * sum(earned) >= len(earned) > 0)

    return [credited(c) if c.verdict == "blank" and c.column in optional else c for c in cells]


def _easier_than_the_key(problem: Problem, cells: list[Cell]) -> str:
    """An error may lead to steps in which little moves, and so to a shorter sheet."""
    counting = sum(cell.counts for cell in cells)
    if not counting or all(cell.verdict != "wrong" for cell in cells):
        return ""
    earned = sum(cell.earns for cell in cells)
    usual = len(due_figures(problem, sorted({cell.step for cell in cells})))
    if earned / counting - earned / max(usual, 1) > BENEFIT:  # then count as the checker does
        usual = sum(cell.counts for stage in judged_solution(problem) for cell in stage.cells)
    if earned / counting - earned / max(usual, 1) <= BENEFIT:
        return ""
    return f"Its errors leave {counting} figures to work out, where the solution has {usual}."
