"""Marks for the notebooks that students return. Every question comes from the key."""

from collections.abc import Sequence
from dataclasses import replace

from somteach.classroom.notebooks.cells import Notebook
from somteach.classroom.notebooks.hand import judge_by_hand
from somteach.classroom.notebooks.key import NotebookKey
from somteach.classroom.notebooks.results import TaskResult, not_marked, unwritten
from somteach.classroom.notebooks.review import doubts
from somteach.classroom.notebooks.running import Results, run_notebooks
from somteach.classroom.notebooks.solution import Task
from somteach.classroom.notebooks.statements import typed_value
from somteach.classroom.notebooks.submission import Submission, read_submission
from somteach.core.errors import InputError, listed
from somteach.explain.blocks import Text

Marks = dict[str, TaskResult]  # for every task, by its name

NOT_RUN = "its code was not run. Grade with --run-code."


def mark_notebooks(
    key: NotebookKey, notebooks: Sequence[Notebook], run_code: bool
) -> list[Marks | InputError]:
    """Marks for each notebook, or the reason why it has none. Without `run_code`, none is run."""
    submissions = [read_submission(key, n) if key.recognizes(n) else None for n in notebooks]
    runs = run_notebooks(key, list(filter(None, submissions))) if run_code else {}
    other = InputError(f"This is another notebook, not a copy of {key.file_name}.")
    return [_marks(key, each, runs.get(each, {})) if each else other for each in submissions]


def _marks(key: NotebookKey, submission: Submission, run: Results) -> Marks | InputError:
    try:
        return {task.name: _result(task, submission, run) for task in key.tasks}
    except Exception as error:  # one answer that trips the checker must not stop the rest
        return InputError(f"It met a fault in somteach: {error!r}.")


def _result(task: Task, submission: Submission, run: Results) -> TaskResult:
    if task.kind == "written":
        cells = submission.work_on(task) or submission.loose_work
        waits = task.points and (cells or not task.cell.is_answer)
        review = ("the answer needs a mark from you.",) if waits else ()
        return TaskResult(0, [], review=review, cells=cells)
    if task.kind == "hand":
        result = _hand_result(task, submission)
    else:
        result = _code_result(task, submission, run)
    if task.points and result.share < 1 and not result.review:
        result = replace(result, review=tuple(doubts(task, result, submission))[:1])
    return replace(result, cells=submission.work_on(task))


def _hand_result(task: Task, submission: Submission) -> TaskResult:
    """Read the answer as it was last typed above its check."""
    above = submission.program[: submission.program.index(task)]
    try:
        answer = typed_value(task.answers[0], [s for s in above if not isinstance(s, Task)])
    except InputError as error:
        return not_marked(str(error))
    return judge_by_hand(task.asked, answer, hint=False)


def _code_result(task: Task, submission: Submission, run: Results) -> TaskResult:
    note = Text("This code was not run.", "Not marked.", "muted")
    result = run.get(task, TaskResult(0, [note], review=(NOT_RUN,)))
    if result.share or submission.code_for(task):
        return result
    return unwritten(listed(task.answers))
