"""The student's line and the right one, written out from the student's own earlier figures."""

from dataclasses import replace

import numpy as np

from somteach.checking.cells import Cell, Finding
from somteach.checking.figures import FEWEST_DECIMALS, leeway
from somteach.core.numbers import index_of
from somteach.explain.blocks import Line
from somteach.models.stage import Stage
from somteach.models.values import StepValues
from somteach.sheets.layout import read_figure


@np.errstate(all="ignore")  # a student's figures may be anything
def working(cell: Cell, finding: Finding) -> list[Line]:
    """How a cell's figure is rightly worked out."""
    return _lines(cell, finding.stage, finding.right)


@np.errstate(all="ignore")
def side_by_side(cell: Cell, finding: Finding) -> list[Line]:
    """What the student did, marked ✗, and then what was needed, marked ✓."""
    right = working(cell, finding)
    theirs = _their_line(cell, finding)
    if cell.column == "winner":
        note = "what you marked" if cell.text else "the unit that you moved"
        theirs = Line("winner", (f"= unit {cell.unit}" if cell.unit else "= no unit",), note)
    theirs = theirs or Line(right[-1].name, (f"= {_text(cell)}",), "what you wrote")
    return [
        replace(theirs, name=f"✗ {theirs.name}", tone="bad"),
        *(replace(line, name=f"✓ {line.name}", tone="good") for line in right),
    ]


def _lines(cell: Cell, stage: Stage, values: StepValues) -> list[Line]:
    if cell.sample:  # its line is that of a step which shows this sample alone
        by_sample = [other.key for other in values.problem.stages if other.each_sample]
        values = values.changed(
            **{key: values[key][index_of(cell.sample)] for key in ("x", *by_sample)}
        )
    return list(stage.lines(values, index_of(cell.unit or 1), cell.feature))


def _their_line(cell: Cell, finding: Finding) -> Line | None:
    """The calculation that gives what the student wrote, where it can be set out in one line."""
    if finding.theirs is None or finding.made[:1] != cell.mistakes[:1]:  # or another reason leads
        return None
    *before, line = _lines(cell, finding.stage, finding.theirs)
    result, figure = read_figure(line.parts[-1][2:]), read_figure(cell.text)
    half = leeway(figure.value, 10.0 ** -max(figure.decimals, FEWEST_DECIMALS))
    off = abs(result.value - figure.value)
    note = "your line" if off <= half else f"your line: you wrote {_text(cell)}"
    return replace(line, note=note) if off <= 3 * half and not before else None


def _text(cell: Cell) -> str:
    return cell.text.replace("-", "−")
