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
from collections.abc import Iterator, Sequence
from numbers import Real
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

PACKAGE = Path(__file__).parents[2]
RAISED = "stopped with"
_MOST_NUMBERS = 1000  # in one result. The expected ones have under a hundred


class Reply(NamedTuple):
    results: Sequence[Any] = ()  # of each call or statement before the fault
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


def _run(shell: Any, code: Sequence[str], cases: Sequence[dict[str, Any]]) -> Reply:
    """Run statements until one fails. With `cases`, the code names a function to call on them."""
    numbers: list[float | None] = []
    for statement in code:
        run = shell.run_cell(statement)
        if not run.success:
            error = run.error_in_exec or run.error_before_exec
            return Reply(numbers, f"{RAISED} {described(error)}")
        is_number = isinstance(run.result, Real) and not isinstance(run.result, bool)
        numbers.append(float(run.result) if is_number else None)
    return call_on(run.result, cases) if cases else Reply(numbers)


@contextlib.contextmanager
def _watching_somteach(watched: bool) -> Iterator[set[str]]:
    """The files of somteach whose code runs, however the student came by what they call."""
    files, folder = set[str](), f"{PACKAGE}{os.sep}"

    def trace(frame: FrameType, *_: Any) -> None:
        if (file := frame.f_code.co_filename).startswith(folder) and file != __file__:
            files.add(file)

    threading.settrace(trace if watched else None)
    sys.settrace(trace if watched else None)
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
    with open(sys.argv[1], "w") as replies:
        for code, cases, watched, fault in steps:
            # If the step overruns, this writes a traceback after the replies and ends the process.
            faulthandler.dump_traceback_later(seconds, exit=True, file=replies)
            with _watching_somteach(watched) as files:
                reply = Reply(fault=fault) if fault else _run(shell, code, cases)
            print(json.dumps([reply, list(files)]), file=replies, flush=True)
    os._exit(0)  # without waiting for any thread that the notebook started


if __name__ == "__main__":
    _main()
