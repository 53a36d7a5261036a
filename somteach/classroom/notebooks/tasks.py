"""What exercise notebooks call, as `st.tasks`.

st.tasks.check("find_winner", find_winner)  # a function, on fresh inputs
st.tasks.check(problem, sheet)              # a sheet worked by hand
st.tasks.check(rings, rings_answer)         # the numbers for rings = st.tasks.question(...)
"""

import inspect
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from somteach.classroom.notebooks.catalog import CATALOG, named_task
from somteach.classroom.notebooks.functions import TIE, trial
from somteach.classroom.notebooks.hand import HandQuestion, judge_by_hand, question
from somteach.classroom.notebooks.results import TaskResult
from somteach.classroom.notebooks.runner import call_on
from somteach.explain import bundle, render
from somteach.explain.blocks import Block, Table
from somteach.runs.problem import Problem

__all__ = ["catalog", "check", "question", "require"]


@dataclass(frozen=True, repr=False)
class TaskFeedback:
    """Blocks that show themselves, in a notebook or a terminal."""

    blocks: Sequence[Block]

    def __repr__(self) -> str:
        return render(self.blocks, "text").strip()

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return bundle(self.blocks)


def check(task: str | Problem | HandQuestion, answer: Any) -> None:
    """Show whether an answer is right and, if not, the likely mistake.

    A wrong or missing answer raises no error, so the rest of the notebook still runs.

    Parameters
    ----------
    task
        A name from `st.tasks.catalog()`, a Problem, or the result of `st.tasks.question`.
    answer
        For a name, your function. For a Problem, the text of your sheet. For a question, your
        numbers, as text or as a list.

    Returns
    -------
    None
        The feedback is displayed.

    Examples
    --------
    >>> import somteach as st
    >>> st.tasks.check("centroid", lambda samples: samples.mean(axis=0))
    Right. centroid gave the expected result on all 24 fresh inputs.
    """
    from IPython.display import display

    display(TaskFeedback(_judge(task, answer).blocks))


def require(task: str | Problem | HandQuestion, answer: Any) -> None:
    """Raise an error unless the answer is all right. This is the test that nbgrader runs.

    Parameters
    ----------
    task, answer
        As for `st.tasks.check`.

    Returns
    -------
    None

    Raises
    ------
    AssertionError
        With the feedback that `st.tasks.check` would show.

    Examples
    --------
    >>> import somteach as st
    >>> middle = st.tasks.question("centroid", samples=[[0, 1], [1, 3]])
    >>> st.tasks.require(middle, "0.5 2")
    >>> st.tasks.require(middle, "? ?")
    Traceback (most recent call last):
    AssertionError: To do. Nothing is filled in yet.
    """
    result = _judge(task, answer)
    if result.share < 1:
        raise AssertionError(repr(TaskFeedback(result.blocks)))


def _judge(task: str | Problem | HandQuestion, answer: Any) -> TaskResult:
    if isinstance(task, Problem | HandQuestion):
        return judge_by_hand(task, answer, hint=True)
    entry = named_task(task)
    cases = entry.cases()
    with warnings.catch_warnings(action="ignore"):  # nbgrader would count a warning as a failure
        return trial(entry, cases, call_on(answer, [case.inputs for case in cases]))


def catalog() -> TaskFeedback:
    """List the tasks that an exercise can set as a function to write, or as numbers to work out.

    Returns
    -------
    TaskFeedback
        A table that shows itself, with each task's parameters and what it returns.

    Examples
    --------
    >>> import somteach as st
    >>> "find_winner(x, weights)" in str(st.tasks.catalog())
    True
    """
    rows = [
        [
            f"{name}({', '.join(task.parameters)})",
            " ".join(str(inspect.getdoc(task.reference)).split())
            + " A tie goes to the lowest." * (TIE in task.mistakes),
        ]
        for name, task in CATALOG.items()
    ]
    return TaskFeedback([Table(["Task", "Returns"], rows)])
