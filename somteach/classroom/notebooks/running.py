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
from collections.abc import Iterator, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from somteach.classroom.notebooks import runner
from somteach.classroom.notebooks.cells import Statement
from somteach.classroom.notebooks.key import NotebookKey, Task
from somteach.classroom.notebooks.returned import ReturnedNotebook
from somteach.classroom.notebooks.runner import OUT_OF_MEMORY, Reply, Step
from somteach.core import limits

_KEPT_VARIABLES = ("PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "LANG")
_THREADS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")


class CheckRun(NamedTuple):
    reply: Reply | None  # None if the run did not get that far
    after: str  # what last went wrong before the check
    used: Set[str] = frozenset()  # the files of somteach that the answer ran, and the key did not


Runs = dict[Task, CheckRun]


def run_checks(key: NotebookKey, notebook: ReturnedNotebook, home: str, solved: Runs) -> Runs:
    """Run as far as the last check of code. `solved` is the same for the solution."""
    above = notebook.program[: 1 + max(map(notebook.program.index, key.coded), default=-1)]
    program = [item for item in above if isinstance(item, Statement) or item in key.coded]
    answers = {name for task in key.coded for name in task.answers}
    steps = [_steps(key, item, answers) for item in program]
    replies = _replies([step for some in steps for step in some], home)
    runs, after, used = Runs(), "", {name: set[str]() for name in answers}
    try:
        for item, some in zip(program, steps, strict=True):
            reply, files = _joined(list(islice(replies, len(some))))
            for name in item.answers if isinstance(item, Task) else item.defines & answers:
                used[name] |= files
            if isinstance(item, Task):
                ran = {file for name in item.answers for file in used[name]}
                runs[item] = CheckRun(reply, after, ran - solved[item].used if solved else ran)
            elif reply.fault and "NotImplementedError" not in reply.fault:
                after = f"{item.cell} {reply.fault}"
    except Exception as error:  # whatever one notebook does, the others are marked
        why = error if isinstance(error, TimeoutError) else f"could not be run: {error!r}"
        return dict.fromkeys(key.coded, CheckRun(None, f"the notebook {why}.")) | runs
    return runs


def _steps(key: NotebookKey, item: Statement | Task, answers: Set[str]) -> list[Step]:
    if isinstance(item, Statement):
        return [Step(item.source, watched=bool(item.defines & answers))]
    if item.kind == "function":
        return [Step(item.answers[0], [case.inputs for case in key.cases[item]])]
    return [Step(test.source, follows=i > 0) for i, test in enumerate(item.cell.statements)]


def _joined(replies: Sequence[tuple[Reply, list[str]]]) -> tuple[Reply, set[str]]:
    """The steps of one check as one. After a fault, the rest repeat it and have no results."""
    results = [result for reply, _ in replies for result in reply.results]
    last, _ = replies[-1]
    return last._replace(results=results), {file for _, files in replies for file in files}


def _replies(steps: list[Step], home: str) -> Iterator[tuple[Reply, list[str]]]:
    """Each step's reply, with the files of somteach that it ran.

    If a step ends the process, a new one runs the notebook again without that step.
    """
    given, deadline = 0, time.monotonic() + limits.NOTEBOOK_SECONDS
    while True:
        lines = _attempt(steps, home, deadline - time.monotonic())
        replies = [json.loads(line) for line in lines if line.startswith("[")]
        yield from ((Reply(*reply), files) for reply, files in replies[given:])
        done, given = len(replies), max(given, len(replies))
        if time.monotonic() >= deadline:
            raise TimeoutError(f"ran for more than {limits.NOTEBOOK_SECONDS} seconds")
        if done < given or steps[done].fault:  # then no step of the notebook is to blame
            raise ChildProcessError(f"{sys.executable} stopped by itself")
        steps[done] = steps[done]._replace(fault=_why_it_ended(lines[done:]))


def _why_it_ended(last_lines: Sequence[str]) -> str:
    if OUT_OF_MEMORY in last_lines:
        return OUT_OF_MEMORY
    return f"ran for more than {limits.TASK_SECONDS:g} seconds." if last_lines else "ended Python."


def _attempt(steps: Sequence[Step], home: str, seconds: float) -> list[str]:
    """The whole lines that the runner writes, in an empty folder under `home`."""
    folder = tempfile.mkdtemp(dir=home)
    (output := Path(f"{folder}.replies")).touch()
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    environment |= dict.fromkeys(_THREADS, "1") | {"MPLBACKEND": "agg", "PYTHONHASHSEED": "0"}
    environment |= dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), folder)
    environment["MPLCONFIGDIR"] = home  # shared, so that matplotlib lists its fonts only once
    # The first entry is the grader's own folder, which may well hold the key.
    environment["PYTHONPATH"] = os.pathsep.join([str(runner.PACKAGE.parent), *sys.path[1:]])
    orders = list(map(tuple, steps))  # unpickling a Step would import somteach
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
