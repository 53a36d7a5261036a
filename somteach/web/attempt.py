"""A student's attempt at a problem: the verdicts on what is typed, and what to say of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from somteach.checking import LESSONS, SLIP, Cell, Report, check, side_by_side, working
from somteach.core.errors import counted
from somteach.core.numbers import Array, index_of
from somteach.explain.blocks import Block, Lines, Text
from somteach.explain.schedules import schedule_line
from somteach.explain.tables import matrix_table
from somteach.models.stage import Stage
from somteach.runs.loop import first_state
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.sheets.layout import layout_of
from somteach.web.answer_form import Box, Typed, boxes_of, sheet_of

FAULTY = ("wrong", "unreadable")


def _rule_for(problem: Problem, box: Box) -> str:
    """The sentences of the problem's statement that say how to work out a box."""
    stages = problem.stages[: problem.stages.index(layout_of(problem).stage(box.column)) + 1]
    said = [stage.statement for stage in stages]
    return " ".join(next(filter(None, reversed(said))).values())


def _box_of(cell: Cell) -> Box:
    return Box(cell.column, None if cell.column == "winner" else cell.unit, cell.sample)


@dataclass(frozen=True, eq=False)
class Attempt:
    """A problem, and what has been typed in its form."""

    problem: Problem
    typed: Typed

    @cached_property
    def boxes(self) -> list[Box]:
        return boxes_of(self.problem)

    @cached_property
    def report(self) -> Report:
        return check(self.problem, sheet_of(self.problem, self.typed))

    @cached_property
    def _cells(self) -> dict[int, dict[Box, Cell]]:
        steps: dict[int, dict[Box, Cell]] = {}
        for cell in self.report.cells:
            steps.setdefault(cell.step, {})[_box_of(cell)] = cell
        return steps

    def cells(self, step: int) -> dict[Box, Cell]:
        """The verdicts on a step. A box that may stay empty has none while it does."""
        return self._cells.get(step, {})

    def to_do(self, step: int) -> Box | None:
        """The box to see to next: the first with a fault, or else the first that is still due."""
        cells = self.cells(step)
        if not cells:
            return self.boxes[0]
        for verdicts in (FAULTY, ("blank",)):
            for box in self.boxes:
                if box in cells and cells[box].verdict in verdicts:
                    return box
        return None

    def state(self, step: int) -> str:
        """A whole step's verdict: "blank", "begun", "wrong", "follows" or "correct"."""
        verdicts = {cell.verdict for cell in self.cells(step).values()}
        if verdicts.intersection(FAULTY):
            return "wrong"
        if self.to_do(step):
            return "begun" if verdicts - {"blank"} else "blank"
        return "follows" if "follows" in verdicts else "correct"

    def _before(self, step: int, stage: Stage) -> Array:
        """A part of the state as the student has it. What is still to be worked out is NaN."""
        start, layout = getattr(first_state(self.problem), stage.replaces), layout_of(self.problem)
        part = start.astype(float).reshape(len(start), -1)
        columns = [column for column in layout.columns if layout.stage(column) is stage]
        for earlier in range(1, step):
            cells = self.cells(earlier)
            written = {box.column for box, cell in cells.items() if cell.text}
            if not written & {"winner", *columns}:
                part[:] = np.nan  # even which units stay would tell the winner
            for box, cell in cells.items():
                if box.column in columns:
                    known = cell.written if isinstance(cell.written, float) else np.nan
                    part[index_of(box.unit), columns.index(box.column)] = known
        return part.reshape(start.shape)

    def given(self, step: Step) -> list[Block]:
        """What a step starts from: its rate and radius, and the student's own weights."""
        problem, is_unfinished = self.problem, False
        keys = [key for key in ("rate", "radius") if getattr(step, key)]
        blocks: list[Block] = [Lines([schedule_line(problem, step.index, key) for key in keys])]
        if problem.kind.all_samples:
            blocks.append(matrix_table(problem, step.x, "Samples", "x", whole=True))
        blocks += problem.kind.tables(problem, True)
        for stage in problem.state_stages:
            part = self._before(1 if stage.is_fixed else step.number, stage)
            caption = f"Your {stage.name} so far" if step.index else f"Starting {stage.name}"
            caption = stage.name.capitalize() if stage.is_fixed else caption
            letter = stage.column or stage.replaces
            blocks.append(matrix_table(problem, part, caption, letter, whole=True))
            is_unfinished |= bool(np.isnan(part).any())
        if is_unfinished:
            blocks.append(Text("A ? is still to be worked out in an earlier step.", tone="muted"))
        return blocks

    def status(self, step: int) -> list[Block]:
        """How a step stands, with no help."""
        box, state, steps = self.to_do(step), self.state(step), self.problem.steps
        if box and state == "wrong":
            if fault := self._fault(step, box):
                return [Text(fault, f"{str(box).capitalize()}:", "bad")]
            return [Text(f"Look again at {box}, or ask for a hint.", "Not yet.", "bad")]
        if state == "blank":
            return [Text("Each figure is checked as you leave its box.", tone="muted")]
        if box:
            text = "Go on: there is more to fill in."
            return [Text(text, "No slip in this step so far.", "good")]
        left = next((n for n in range(1, steps + 1) if n != step and self.to_do(n)), None)
        if left is None:
            text = f"All done: {counted(steps, 'step')}, with nothing wrong."
            return [Text(text, "Solved.", "good")]
        if state == "follows":
            text = f"The figures marked → go on rightly from an earlier error. See step {left}."
            return [Text(text, "Well worked.", "warning")]
        return [Text(f"Go on to step {left}.", f"Step {step} is right.", "good")]

    def _fault(self, step: int, box: Box) -> str:
        """Why a box cannot be read, if it cannot."""
        cell = self.cells(step).get(box)
        unreadable = cell and cell.verdict == "unreadable"
        return self.report.sheet.figures[cell.place].fault if cell and unreadable else ""

    def hint(self, step: int) -> list[Block]:
        """The kind of mistake in the next box to see to, or else its rule. Never the number."""
        box = self.to_do(step)
        if box is None or self._fault(step, box):
            return self.status(step)
        cell, lead = self.cells(step).get(box), f"{str(box).capitalize()}:"
        if cell and cell.mistakes:
            lessons = [LESSONS[code] for code in cell.mistakes[:2]]
            return [
                Text(lesson.text, opener, "warning")
                for opener, lesson in zip((lead, "Or:"), lessons, strict=False)
            ]
        slipped = cell and cell.verdict == "wrong" and box.unit is not None
        rule = _rule_for(self.problem, box)
        return [Text(f"{SLIP.text} {rule}" if slipped else rule, lead, "warning")]

    def working(self, step: int) -> list[Block]:
        """The next box to see to, worked out from the student's own figures."""
        box = self.to_do(step)
        if box is None:
            return self.status(step)
        lead, cell = Text("", f"{str(box).capitalize()}:"), self.cells(step).get(box)
        if cell and cell.verdict == "wrong":
            return [lead, Lines(side_by_side(cell, self.report.findings[cell.place]))]
        if cell:
            return [lead, Lines(working(cell, self.report.findings[cell.place]))]
        return self.hint(step)
