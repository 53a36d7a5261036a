"""A student's attempt at a problem: the verdicts on what is typed, and what to say of it."""

from collections import defaultdict

import numpy as np

from somteach.checking import LESSONS, SLIP, Cell, check, side_by_side, working
from somteach.core.errors import counted
from somteach.core.numbers import Array, index_of
from somteach.explain.blocks import Block, Lines, Text
from somteach.explain.schedules import schedule_line
from somteach.explain.tables import matrix_table
from somteach.models.stage import Stage
from somteach.runs.loop import first_state
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.sheets.layout import Place, layout_of
from somteach.web.answer_form import Typed, boxes_of, sheet_of

FAULTY = ("wrong", "unreadable")


class Attempt:
    """What has been typed in a problem's form. `cells` has the verdicts, by step and by box.

    A box that may stay empty has no verdict while it does.
    """

    def __init__(self, problem: Problem, typed: Typed) -> None:
        self.problem, self.boxes, self.layout = problem, boxes_of(problem), layout_of(problem)
        self.report = check(problem, sheet_of(problem, typed))
        self.cells: dict[int, dict[Place, Cell]] = defaultdict(dict)
        for cell in self.report.cells:
            unit = None if cell.column == "winner" else cell.unit
            self.cells[cell.step][Place(0, unit, cell.column, cell.sample)] = cell

    def to_do(self, step: int) -> Place | None:
        """The box to see to next: the first with a fault, or else the first that is still due."""
        cells = self.cells[step]
        faulty = [box for box in self.boxes if box in cells and cells[box].verdict in FAULTY]
        due = [box for box in self.boxes if box in cells and cells[box].verdict == "blank"]
        return next(iter(faulty + due), None) if cells else self.boxes[0]

    def state(self, step: int) -> str:
        """A whole step's verdict: "blank", "begun", "wrong", "follows" or "correct"."""
        verdicts = {cell.verdict for cell in self.cells[step].values()}
        if verdicts.intersection(FAULTY):
            return "wrong"
        if self.to_do(step):
            return "begun" if verdicts - {"blank"} else "blank"
        return "follows" if "follows" in verdicts else "correct"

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

    def _before(self, step: int, stage: Stage) -> Array:
        """A part of the state as the student has it. What is still to be worked out is NaN."""
        start = getattr(first_state(self.problem), stage.replaces)
        part = start.astype(float).reshape(len(start), -1)
        columns = self.layout.columns_of(stage)
        for earlier in range(1, step):
            cells = self.cells[earlier].values()
            if not any(cell.text and cell.column in ("winner", *columns) for cell in cells):
                part[:] = np.nan  # even which units stay would tell the winner
            for cell in cells:
                if cell.column in columns:
                    known = cell.written if isinstance(cell.written, float) else np.nan
                    part[index_of(cell.unit), columns.index(cell.column)] = known
        return part.reshape(start.shape)

    def advice(self, step: int, help: str) -> list[Block]:
        """A few words on a step: its "status", or for the next box a "hint" or its "working"."""
        box = self.to_do(step)
        if box is None:
            return [self._when_done(step)]
        cell, lead = self.cells[step].get(box), f"{str(box).capitalize()}:"
        if cell and help == "working":
            lines = side_by_side if cell.verdict == "wrong" else working
            return [Text("", lead), Lines(lines(cell, self.report.findings[cell.place]))]
        if cell and cell.verdict == "unreadable":
            return [Text(self.report.sheet.figures[cell.place].fault, lead, "bad")]
        if help != "status":
            hints = zip(self._hints(box, cell), (lead, "Or:"), strict=False)
            return [Text(hint, opener, "warning") for hint, opener in hints]
        if self.state(step) == "wrong":
            return [Text(f"Look again at {box}, or ask for a hint.", "Not yet.", "bad")]
        if self.state(step) == "blank":
            return [Text("Each figure is checked as you leave its box.", tone="muted")]
        return [Text("Go on: there is more to fill in.", "No slip in this step so far.", "good")]

    def _hints(self, box: Place, cell: Cell | None) -> list[str]:
        """The kinds of mistake that fit a box, or else its rule. Never the number."""
        if cell and cell.mistakes:
            return [LESSONS[code].text for code in cell.mistakes]
        stages = self.problem.stages[: self.problem.stages.index(self.layout.stage(box.column)) + 1]
        # A stage with no statement of its own is covered by the one before it.
        statement = next(stage.statement for stage in reversed(stages) if stage.statement)
        rule = " ".join(statement.values())
        return [f"{SLIP.text} {rule}" if cell and cell.verdict == "wrong" and box.unit else rule]

    def _when_done(self, step: int) -> Text:
        steps = self.problem.steps
        left = next(filter(self.to_do, range(1, steps + 1)), None)
        if left is None:
            text = f"All done: {counted(steps, 'step')}, with nothing wrong."
            return Text(text, "Solved.", "good")
        if self.state(step) == "follows":
            text = f"The figures marked → go on rightly from an earlier error. See step {left}."
            return Text(text, "Well worked.", "warning")
        return Text(f"Go on to step {left}.", f"Step {step} is right.", "good")
