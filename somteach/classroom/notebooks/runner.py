"""The process in which a student's notebook runs, in an IPython shell.

It is started as a script, and imports nothing of somteach. Its orders come pickled. Its replies go
into a file as JSON, so that reading one cannot run anything in the grader.
"""

import contextlib
import copy
import faulthandler
import json
import os
import pickle
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

PACKAGE = Path(__file__).parents[2]
RAISED = "stopped with"
OUT_OF_MEMORY = "ran out of memory (MemoryError)."
_MOST_NUMBERS = 1000  # in one result. The expected ones have under a hundred
_WATCHED_SHARE = 0.2  # of a step's time limit. A watched step gets that much longer


class Step(NamedTuple):
    code: str  # one statement or, with `cases`, the name of a function to call on each
    cases: Sequence[dict[str, Any]] = ()
    watched: bool = True  # whether to note what it calls in somteach
    follows: bool = False  # it is a later test of one cell, so it is skipped after a failed one
    fault: str = ""  # how it ended an earlier process, if it did. It is then not run again


class Reply(NamedTuple):
    results: Sequence[Any] = ()  # of each call or test before the fault
    fault: str = ""  # as in "stopped with NameError: ..." or "ended Python"
    changed: Sequence[str] = ()  # the arguments that a function altered


def described(error: BaseException) -> str:
    """An error in a line: "NameError: name 'y' is not defined"."""
    return f"{type(error).__name__}: {str(error)[:300]}".removesuffix(": ")


def call_on(function: Any, cases: Sequence[dict[str, Any]]) -> Reply:
    """What a function does with each set of inputs, until it gives no numbers."""
    if not callable(function):
        return Reply(fault="is no longer a function. Rename what took its name, and run it again.")
    results, changed = list[Any](), []
    for inputs in cases:
        given = copy.deepcopy(inputs)
        try:
            result = function(*given.values())
        except (Exception, SystemExit) as error:
            return Reply(results, f"{RAISED} {described(error)}")
        if fault := _why_no_numbers(result):
            return Reply(results, fault)
        results.append(np.array(result).tolist())
        changed += [name for name in inputs if not np.array_equal(inputs[name], given[name])]
    return Reply(results, changed=changed)


def _why_no_numbers(result: Any) -> str:
    if result is None:
        return "returned nothing. Does it end with return?"
    with contextlib.suppress(ValueError, TypeError):
        if np.array(result).dtype.kind in "biuf":
            return "gave a result that is far too large." if np.size(result) > _MOST_NUMBERS else ""
    return f"returned a {type(result).__name__} that is not an array of numbers."


def _run(shell: Any, step: Step) -> Reply:
    if step.cases:
        if step.code not in shell.user_ns:
            return Reply(fault=f"{RAISED} NameError: name {step.code!r} is not defined")
        return call_on(shell.user_ns[step.code], step.cases)
    run = shell.run_cell(step.code)
    if not run.success:
        return Reply(fault=f"{RAISED} {described(run.error_in_exec or run.error_before_exec)}")
    is_number = isinstance(run.result, Real) and not isinstance(run.result, bool)
    return Reply([float(run.result) if is_number else None])


@contextlib.contextmanager
def _watching_somteach(seconds: float) -> Iterator[set[str]]:
    """The files of somteach whose code runs, however the student came by what they call.

    Tracing makes plain Python up to ten times slower, so it stops after `seconds`.
    """
    files, folder, end = set[str](), f"{PACKAGE}{os.sep}", time.monotonic() + seconds

    def trace(frame: FrameType, *_: Any) -> None:
        if (file := frame.f_code.co_filename).startswith(folder) and file != __file__:
            files.add(file)
        if time.monotonic() > end:
            sys.settrace(None)

    threading.settrace(trace if seconds else None)
    sys.settrace(trace if seconds else None)
    yield files
    sys.settrace(None)


def _main() -> None:
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    steps, seconds, memory, file_bytes = pickle.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS refuses a limit on memory
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    # Nobody is watching, and `!pip install` must not change the grader's Python.
    shell.showtraceback = shell.enable_gui = shell.system = shell.getoutput = lambda *_, **__: []
    shell.display_formatter.format = lambda *_, **__: ({}, {})
    sys.path.insert(0, "")
    reply = Reply()
    with open(sys.argv[1], "w") as replies:
        for step in map(Step._make, steps):
            fault = reply.fault if step.follows and reply.fault else step.fault
            watch_seconds = _WATCHED_SHARE * seconds if step.watched else 0
            # If the step overruns, this writes "Timeout" after the replies and ends the process.
            faulthandler.dump_traceback_later(seconds + watch_seconds, exit=True, file=replies)
            with _watching_somteach(watch_seconds) as files:
                reply = Reply(fault=fault) if fault else _run(shell, step)
            if reply.fault.startswith(f"{RAISED} MemoryError"):
                print(OUT_OF_MEMORY, file=replies)
                break  # what it still holds would starve the later steps
            print(json.dumps([reply, list(files)]), file=replies, flush=True)
    os._exit(0)  # without waiting for any thread that the notebook started


if __name__ == "__main__":
    _main()
