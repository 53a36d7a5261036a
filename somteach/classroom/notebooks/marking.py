"""Marks for the notebooks that students return. Every question comes from the key."""

import builtins
import os
import re
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from somteach.classroom.notebooks.cells import Statement, defined_in, typed_value
from somteach.classroom.notebooks.functions import trial
from somteach.classroom.notebooks.hand import judge_by_hand
from somteach.classroom.notebooks.key import NotebookKey, Task
from somteach.classroom.notebooks.results import TaskResult, failed, not_marked, passed, unwritten
from somteach.classroom.notebooks.returned import ReturnedNotebook
from somteach.classroom.notebooks.runner import RAISED, Reply
from somteach.classroom.notebooks.running import CheckRun, Runs, run_checks
from somteach.core.errors import InputError, listed
from somteach.explain import render
from somteach.explain.blocks import Text

NOT_RUN = "its code was not run. Grade with --run-code."
_NOT_RUN = TaskResult(0, [Text("This code was not run.", "Not marked.", "muted")], (NOT_RUN,))
_MOST_WORKERS = 8  # each may use the memory that one notebook is allowed
# A reference's source can be run as a copy, or in another process, where no call is seen.
_NAMES_THE_CATALOG = re.compile(r"tasks\W+CATALOG|\bCATALOG\b.*\breference|somteach\W+classroom")
# The student's machine may have had the package or the file.
_NOT_HERE = re.compile(f"{RAISED} (ModuleNotFound|Import|FileNotFound)Error")


def run_class(key: NotebookKey, notebooks: Mapping[Any, ReturnedNotebook]) -> dict[Any, Runs]:
    """Run the solution and then, if it passes, the notebooks, several at a time."""
    with (
        tempfile.TemporaryDirectory(prefix="somteach-", ignore_cleanup_errors=True) as home,
        ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS)) as pool,
    ):
        solved = run_checks(key, ReturnedNotebook(key, key.solution, key.file_name), home, {})
        for task in key.coded:
            if (result := _run_result(key, task, solved[task])).share < 1:
                raise InputError(
                    f"{key.file_name}: the solution itself fails the task {task.cell.name} when it "
                    "is run in an empty folder, so nothing was graded.\n"
                    + render(result.blocks, "text")
                )
        runs = pool.map(lambda each: run_checks(key, each, home, solved), notebooks.values())
        return dict(zip(notebooks, runs, strict=True))


def mark_task(
    key: NotebookKey, task: Task, notebook: ReturnedNotebook, run: CheckRun | None
) -> TaskResult:
    """The result of a hand calculation, or of code. `run` is None if the code was not run."""
    if task.kind == "hand":
        result = _hand_result(task, notebook)
    else:
        result = _code_result(key, task, notebook, run)
    if task.points and result.share < 1 and not result.review:
        return replace(result, review=tuple(_doubts(key, task, result, notebook, run))[:1])
    return result


def _hand_result(task: Task, notebook: ReturnedNotebook) -> TaskResult:
    """Read the answer as it was last typed above its check."""
    above = notebook.program[: notebook.program.index(task)]
    try:
        answer = typed_value(task.answers[0], [s for s in above if isinstance(s, Statement)])
    except InputError as error:
        return not_marked(str(error))
    return judge_by_hand(task.asked, answer, hint=False)


def _code_result(
    key: NotebookKey, task: Task, notebook: ReturnedNotebook, run: CheckRun | None
) -> TaskResult:
    typed = [each.added for each in notebook.work_on(task) + notebook.defining(*task.answers)]
    result = _run_result(key, task, run) if run else _NOT_RUN
    if not any(typed) and not result.share:
        return unwritten(listed(task.answers))
    if run and (run.used or any(map(_NAMES_THE_CATALOG.search, typed))):
        return not_marked("The answer calls somteach itself, which earns no marks.")
    return result


def _run_result(key: NotebookKey, task: Task, run: CheckRun) -> TaskResult:
    if run.reply is None:
        return not_marked(f"before its check, {run.after}")
    if task.kind == "function":
        result = trial(task.asked, key.cases[task], run.reply)
    else:
        result = _tests_result(key, task, run.reply)
    if run.after and result.is_unexplained:
        note = Text(f"Before this check, {run.after}", tone="warning")
        return replace(result, blocks=[*result.blocks, note])
    return result


def _tests_result(key: NotebookKey, task: Task, reply: Reply) -> TaskResult:
    # As in nbgrader: no error earns the points, unless the cell shows a number of points.
    tests = [test.source for test in task.cell.statements]
    if not reply.fault:
        shown = None if tests[-1].endswith(";") else reply.results[-1]
        if shown is None or not 0 <= shown < task.points:
            return passed("All the tests passed.")
        text = Text("Some of the tests passed.", "In part.", "warning")
        return TaskResult(shown / task.points, [text])
    if reply.fault.startswith(f"{RAISED} NotImplementedError"):
        return unwritten(listed(task.answers))
    if not reply.fault.startswith(RAISED):
        return failed(f"{listed(task.answers)} {reply.fault}")
    test = tests[len(reply.results)]
    if test in (visible.source for visible in key.blank.cells[task.cell.index].statements):
        return failed(f"This test failed: {test} (it {reply.fault})")
    return failed(f"A hidden test failed: it {reply.fault.partition(':')[0]}.")


def _doubts(
    key: NotebookKey,
    task: Task,
    result: TaskResult,
    notebook: ReturnedNotebook,
    run: CheckRun | None,
) -> Iterator[str]:
    """Signs that the fault lies outside the answer, or that the answer is somewhere else.

    docs/exercises.md lists the same reasons.
    """
    if run and run.reply and result.is_unexplained:
        if run.after:
            yield f"before its check, {run.after}"
        taken = defined_in(each.cell for each in notebook.cells if each.is_answer)
        for loose in notebook.loose_work:
            if reused := sorted(loose.cell.defines & (taken | set(vars(builtins)))):
                yield f"another cell gives {listed(reused)} a new meaning."
        missing = re.match(rf"{RAISED} NameError: name '(\w+)'", run.reply.fault)
        if (missing and notebook.defining(missing[1])) or _NOT_HERE.match(run.reply.fault):
            yield f"run from the top here, it {run.reply.fault}"
        if missing and missing[1] in defined_in(other.cell for other in key.coded if other != task):
            yield "its tests need a value from another task's tests, which stopped early."

    for name in task.answers:
        homes = {home.cell.source: home.cell for home in notebook.defining(name)}
        if len(homes) > 1:
            yield f"{name} is defined in {listed(homes.values(), most=4)}, and only one counts."
        if not homes and not result.is_blank:
            yield f"No cell defines {name}. Was it renamed?"

    checks = [each for each in notebook.cells if each.place == task.cell.index]
    if not result.is_blank and (not checks or checks[0].added):
        yield "its check was changed or removed."
    if any("Right." in str(check.cell.node.get("outputs")) for check in checks):
        yield "its check said Right when it was saved, but not in a run from the top."

    for typed in notebook.work_on(task) + (notebook.loose_work if result.is_blank else []):
        if result.is_blank or typed.cell.kind != "code":
            yield f"what was typed in {typed.cell} was not marked, and may be the answer."
