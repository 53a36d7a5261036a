"""Running a returned notebook from top to bottom, and judging each answer in code at its check."""

import contextlib
import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from somteach.classroom.notebooks.functions import trial
from somteach.classroom.notebooks.kernel import Kernel, Reply
from somteach.classroom.notebooks.key import NotebookKey
from somteach.classroom.notebooks.results import TaskResult, failed, not_marked, passed, unwritten
from somteach.classroom.notebooks.solution import Task
from somteach.classroom.notebooks.statements import statements
from somteach.classroom.notebooks.submission import Submission, read_submission
from somteach.core.errors import InputError, listed
from somteach.explain import render
from somteach.explain.blocks import Text

Results = dict[Task, TaskResult]

CALLS_SOMTEACH = not_marked("The answer calls somteach itself, which earns no marks.")
_NAMES_THE_CATALOG = re.compile(r"tasks\W+CATALOG|\bCATALOG\b.*\breference|somteach\W+classroom")
_MOST_WORKERS = 8  # each may use the memory that one notebook is allowed


def run_notebooks(key: NotebookKey, submissions: Sequence[Submission]) -> dict[Submission, Results]:
    """Run several at a time, beside the solution. If that fails, all stop."""
    with (
        tempfile.TemporaryDirectory(prefix="somteach-", ignore_cleanup_errors=True) as home,
        ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as pool,
    ):
        notebooks = [read_submission(key, key.solution), *submissions]
        runs = pool.map(lambda notebook: _run(key, notebook, home), notebooks)
        try:
            solved = _refuse_failed(key, next(runs))
            return {
                submission: {
                    task: CALLS_SOMTEACH
                    if result.used - solved[task].used
                    or _NAMES_THE_CATALOG.search(submission.code_for(task))
                    else result
                    for task, result in results.items()
                }
                for submission, results in zip(submissions, runs, strict=True)
            }
        finally:
            pool.shutdown(cancel_futures=True)


def _refuse_failed(key: NotebookKey, solved: Results) -> Results:
    for task, result in solved.items():
        if result.share < 1:
            raise InputError(
                f"{key.file_name}: the solution itself fails the task {task.name} when it is run "
                f"in an empty folder, so nothing was graded.\n{render(result.blocks, 'text')}"
            )
    return solved


def _run(key: NotebookKey, submission: Submission, home: str) -> Results:
    """Judge the tasks that are answered in code. Nothing after the last of them is run."""
    coded = [task for task in key.tasks if task.kind in ("function", "tests")]
    answers = {name for task in coded for name in task.answers}
    results, failure = Results(), ""
    try:
        with contextlib.closing(Kernel(home)) as kernel:
            for item in submission.program:
                if len(results) == len(coded):
                    break
                if not isinstance(item, Task):
                    reply = kernel.run(item.source, watched=item.defines & answers)
                    if reply.fault and "NotImplementedError" not in reply.fault:
                        failure = f"{item.cell} {reply.fault}"
                elif item in coded:
                    judge = _try_function if item.kind == "function" else _run_tests
                    result = judge(key, item, kernel)
                    if failure and result.share < 1 and not (result.is_blank or result.mistakes):
                        note = Text(f"Before this check, {failure}", tone="warning")
                        result = replace(result, blocks=[*result.blocks, note])
                    results[item] = replace(result, used=kernel.used(item.answers), after=failure)
    except Exception as reason:  # whatever one notebook does, the others are marked
        return dict.fromkeys(coded, not_marked(f"{reason}.")) | results
    return results


def _try_function(key: NotebookKey, task: Task, kernel: Kernel) -> TaskResult:
    cases = key.cases[task]
    reply = kernel.run(task.answers[0], task.answers, [case.inputs for case in cases])
    return _failure(task, reply, reply.error) or trial(task.asked, cases, reply.calls)


def _run_tests(key: NotebookKey, task: Task, kernel: Kernel) -> TaskResult:
    """As in nbgrader: no error earns the points, unless the cell shows a number of points."""
    visible = {test.source for test in statements(key.blank.cells[task.cell.index])}
    for test in statements(task.cell):
        reply = kernel.run(test.source, watched=task.answers)
        text = f"A hidden test failed, with {reply.error.partition(':')[0]}."
        if test.source in visible:
            text = f"This test failed: {test.source} ({reply.error})"
        if failure := _failure(task, reply, text):
            return failure
    if reply.number is not None and 0 <= reply.number < task.points and test.source[-1] != ";":
        text = "Some of the tests passed."
        return TaskResult(reply.number / task.points, [Text(text, "In part.", "warning")])
    return passed("All the tests passed.")


def _failure(task: Task, reply: Reply, text: str) -> TaskResult | None:
    if reply.stopped:
        return failed(f"{listed(task.answers)} {reply.stopped}.")
    if reply.error.startswith("NotImplementedError"):
        return unwritten(listed(task.answers))
    return failed(text, error=reply.error) if reply.error else None
