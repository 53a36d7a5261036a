"""The tasks that are answered in code: running one notebook's, and judging what they give."""

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from somteach.classroom.notebooks.child import Child
from somteach.classroom.notebooks.functions import Stopped, Verdict, failed, trial
from somteach.classroom.notebooks.key import Key
from somteach.classroom.notebooks.own_tests import ONE_AT_A_TIME, run_tests
from somteach.classroom.notebooks.program import Statement, imports_somteach
from somteach.classroom.notebooks.source import Task
from somteach.core.errors import InputError, listed
from somteach.explain import render
from somteach.explain.blocks import Text


def run_programs(key: Key, programs: Mapping[str, Sequence[Statement]]) -> dict[str, Verdict]:
    """The verdict on each task's program, by the task's name."""
    tasks = [task for task in key.source.tasks if task.name in programs]
    with contextlib.closing(Child()) as child:
        return {task.name: _run_task(key, task, programs[task.name], child) for task in tasks}


def prove(key: Key) -> None:
    """Stop unless the solution's own code earns full marks here, as a student's could."""
    for name, verdict in run_programs(key, key.code).items():
        if verdict.share < 1:
            raise InputError(
                f"{key.source.file_name}: the solution itself fails the task {name}, so nothing "
                "was graded. Code runs in an empty folder, and only numbers, text, arrays and "
                f"collections of them pass to and from it.\n{render(verdict.blocks, 'text')}"
            )


def _run_task(key: Key, task: Task, program: Sequence[Statement], child: Child) -> Verdict:
    turn = ONE_AT_A_TIME if task.kind == "tests" else contextlib.nullcontext()
    try:
        with turn, child.task([statement.source for statement in program]) as errors:
            verdict = _judge(key, task, child)
            if child.stopped and verdict.share:  # the tests may have caught it
                raise Stopped(child.stopped)
    except Stopped as reason:
        return failed("Not yet.", f"{listed(task.answers)} {reason}.")
    if verdict.share and imports_somteach(program) and not imports_somteach(key.code[task.name]):
        return replace(verdict, review=("the code calls somteach itself.",))
    if errors and verdict.share < 1:
        # The student may have had a package or a file that this machine lacks.
        text = f"code that it needs stopped with {str(errors[0])[:300]}"
        blocks = [*verdict.blocks, Text(f"Some {text}", tone="warning")]
        return replace(verdict, blocks=blocks, review=(text,))
    return verdict


def _judge(key: Key, task: Task, child: Child) -> Verdict:
    if task.kind == "tests":
        return run_tests(task, key.source.notebook.cells, key.blank.cells, child)

    def theirs(*args: Any) -> Any:  # looked up in the trial, which reports a missing name
        return child.get(task.answers[0])(*args)

    return trial(task.asked, theirs, key.cases[task.name])
