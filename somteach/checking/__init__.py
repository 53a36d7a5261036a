"""Checking a hand calculation: which figures are right, which follow from an error, and why.

The checker works the problem beside the student, through the stages that the model declares.

1. Each stage's own function is given intervals, and so finds every figure that honest rounding can
   lead to, and every choice that it leaves open.        bounds.py, calculation.py, close_calls.py
2. A written figure is `correct` if it is one of those. Where it is not, a second calculation goes
   on from it, so that later figures `follow` and one slip costs one cell.             judge*.py
3. Each of the stage's mistakes is tried. If it gives the wrong figures, they get its code.
                                                                            trials.py, diagnosis.py
4. For marks, a figure that may have been guessed or copied waits for a marker.           marks.py

Start reading at `check` in report.py. tutor.py has the report's words, and variants/ draws fair
problems for a class.
"""

from somteach.checking.cells import Cell
from somteach.checking.lines import side_by_side, working
from somteach.checking.report import Report, check
from somteach.checking.slips import SLIP
from somteach.checking.solution import due_figures, solution_rows
from somteach.checking.tutor import MARKS
from somteach.models.mistake import LESSONS

__all__ = [
    "LESSONS",
    "MARKS",
    "SLIP",
    "Cell",
    "Report",
    "check",
    "due_figures",
    "side_by_side",
    "solution_rows",
    "working",
]
