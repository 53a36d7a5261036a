"""Checking a hand calculation: which figures are right, which follow from an error, and why.

People round in different ways, so there is no one answer key. The checker works the problem once
for each honest *habit* of rounding, such as keeping every digit or carrying two decimals. Each of
those calculations is a *chain*. A habit has two: its *clean* chain ignores the student's errors,
and its *own* chain goes on from them. The chains are worked side by side, as the first axis of
every array.

A step is judged in *stages*: for a map, the distances, then h, then the new weights. All that goes
into a stage (x, the weights, the rate...) is a *Working*. At each stage:

1. Every chain works out its figures.                                    expected/
2. A written figure is `correct` if a clean chain gives it, `follows` if
   only an own chain does, and is otherwise `wrong`.                     judging/comparison.py
3. Each *mistake* alters the Working, say by setting the rate to 1. If
   the stage then gives the wrong figures, they get the mistake's code.  judging/diagnosis.py
4. The own chains take up the wrong figures, so one slip costs one cell. judging/comparison.py

Start reading at `check` in report.py, then judging/judge.py. stages.py has each model's stages,
mistakes/ the catalog, and feedback/ the report's words. variants/ draws fair problems for a class.
"""

from somteach.checking.cells import Cell
from somteach.checking.expected.habits import has_graded_h
from somteach.checking.feedback.lines import side_by_side
from somteach.checking.feedback.marked_sheet import MARKS
from somteach.checking.mistakes.lessons import LESSONS, SLIP
from somteach.checking.report import Report, check
from somteach.checking.solution import solution_rows

__all__ = [
    "LESSONS",
    "MARKS",
    "SLIP",
    "Cell",
    "Report",
    "check",
    "has_graded_h",
    "side_by_side",
    "solution_rows",
]
