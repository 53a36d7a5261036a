"""Running a returned notebook from top to bottom in a child process, and what each check met."""

import contextlib
import json
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any, NamedTuple

from somteach.classroom.notebooks import runner
from somteach.classroom.notebooks.cells import Statement
from somteach.classroom.notebooks.key import NotebookKey, Task
from somteach.classroom.notebooks.returned import ReturnedNotebook
from somteach.classroom.notebooks.runner import Reply
from somteach.core import limits

_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "LANG")
_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
# Statements, the inputs for a function that they name, and whether to watch for somteach.
Step = tuple[Sequence[str], list[Any], bool]


class CheckRun(NamedTuple):
    reply: Reply
    after: str  # what last went wrong before the check
    used: Set[str] = frozenset()  # the files of somteach that the answer ran, and the key did not


Runs = dict[Task, CheckRun]


def run_checks(key: NotebookKey, notebook: ReturnedNotebook, home: str, solved: Runs) -> Runs:
    """Run as far as the last check of code. `solved` is the same for the solution."""
    above = notebook.program[: 1 + max(map(notebook.program.index, key.coded), default=-1)]
    program = [item for item in above if isinstance(item, Statement) or item in key.coded]
    answers = {name for task in key.coded for name in task.answers}
    steps = [
        ([item.source], [], bool(item.defines & answers))
        if isinstance(item, Statement)
        else _check_step(key, item)
        for item in program
    ]
    try:
        replies, why = _replies(steps, home), f"ran for more than {limits.NOTEBOOK_SECONDS} seconds"
    except Exception as error:  # whatever one notebook does, the others are marked
        replies, why = [], f"could not be run: {error!r}"
    runs = dict.fromkeys(key.coded, CheckRun(Reply(fault="was not run."), f"the notebook {why}."))
    after, used = "", {name: set[str]() for name in answers}
    for item, (reply, files) in zip(program, replies, strict=False):
        for name in item.answers if isinstance(item, Task) else item.defines & answers:
            used[name].update(files)
        if isinstance(item, Task):
            ran = {file for name in item.answers for file in used[name]}
            runs[item] = CheckRun(reply, after, ran - solved[item].used if solved else ran)
        elif reply.fault and "NotImplementedError" not in reply.fault:
            after = f"{item.cell} {reply.fault}"
    return runs


def _check_step(key: NotebookKey, task: Task) -> Step:
    if task.kind == "function":
        return task.answers, [case.inputs for case in key.cases[task]], True
    return [test.source for test in task.cell.statements], [], True


def _replies(steps: Sequence[Step], home: str) -> list[tuple[Reply, list[str]]]:
    """If a step ends the process, a new one runs the notebook again, with that step as a fault."""
    faults, deadline = [""] * len(steps), time.monotonic() + limits.NOTEBOOK_SECONDS
    while True:
        orders = [(*step, fault) for step, fault in zip(steps, faults, strict=True)]
        lines = _attempt(orders, home, deadline - time.monotonic()) if steps else []
        replies = [json.loads(line) for line in lines if line.startswith("[")]
        if len(replies) == len(steps) or time.monotonic() >= deadline:
            return [(Reply(*reply), files) for reply, files in replies]
        overran = f"ran for more than {limits.TASK_SECONDS:g} seconds."
        faults[len(replies)] = overran if len(lines) > len(replies) else "ended Python."


def _attempt(orders: Sequence[tuple[Any, ...]], home: str, seconds: float) -> list[str]:
    """The whole lines that the runner writes, in an empty folder under `home`."""
    folder = tempfile.mkdtemp(dir=home)
    (output := Path(f"{folder}.replies")).touch()
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(_THREADS, "1") | {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0"}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder)
    environment["MPLCONFIGDIR"] = home  # shared, so that matplotlib lists its fonts only once
    # The first entry is the grader's own folder, which may well hold the key.
    environment["PYTHONPATH"] = os.pathsep.join([str(runner.PACKAGE.parent), *sys.path[1:]])
    bounds = limits.TASK_SECONDS, limits.TASK_MEMORY, limits.TASK_FILE_BYTES
    with subprocess.Popen(
        [sys.executable, "-P", "-X", "utf8", runner.__file__, output],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=environment,
        start_new_session=True,
    ) as process:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.communicate(pickle.dumps((orders, *bounds)), seconds)
        process.kill()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)  # all that it has started
    return output.read_text("utf-8", "replace").split("\n")[:-1]
