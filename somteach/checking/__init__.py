"""Checking a hand calculation: follow-through marking, the catalog of mistakes, and the report.

Five ideas carry the whole package.

Stage     One column of a step's figures: the distances, the shares h, the new weights (stages.py).
Working   All that goes into a stage: x, the weights, the rate... (working.py).
Mistake   A function that alters a Working, say by setting its rate to 1. The rule's own parts then
          give the figures of a student who makes that mistake (mistakes*.py).
Habit     An honest way to round, such as carrying two decimals or every digit (habits.py).
Chain     The whole calculation as someone with one habit does it. Each habit has an *own* chain,
          which goes on from the student's errors, and a *clean* one, which never sees them. All
          chains are worked at once, along the first axis of every array (chains.py).

A figure that fits a clean chain is correct, and one that fits only an own chain follows. Any other
is wrong, and is named after the mistakes that reproduce it. To read the code in the order it runs:

    report.check -> chains.follow -> steps.STEPS -> follow.Follower.judge
                 -> comparison.Comparison, then diagnosis.Examination -> hindsight -> tutor
"""

from somteach.checking.cells import Cell
from somteach.checking.habits import has_graded_h
from somteach.checking.lessons import LESSONS, SLIP
from somteach.checking.lines import side_by_side
from somteach.checking.marked_sheet import MARKS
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
