"""The same work for each student of a large class, on several cores."""

import os
import signal
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import starmap
from typing import Any, TypeVar

from somteach.core.errors import InputError

FEWEST_JOBS = 150  # that repay starting the processes, which is slow on macOS and Windows
MOST_PROCESSES = 8
JOBS_AT_A_TIME = 20  # for each process
Result = TypeVar("Result")


def in_parallel(function: Callable[..., Result], jobs: Collection[tuple[Any, ...]]) -> list[Result]:
    """The function's result for each tuple of arguments. All of them must be fit to pickle."""
    if len(jobs) < FEWEST_JOBS:
        return list(starmap(function, jobs))
    processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    # Ctrl-C is for this process alone. Unlike a Pool, an executor notices when a worker is killed.
    ignore_ctrl_c = (signal.SIGINT, signal.SIG_IGN)
    with ProcessPoolExecutor(processes, initializer=signal.signal, initargs=ignore_ctrl_c) as pool:
        columns = zip(*jobs, strict=True)  # `map` takes a sequence for each argument
        try:
            return list(pool.map(function, *columns, chunksize=JOBS_AT_A_TIME))
        except BrokenProcessPool as error:
            raise InputError(
                "A process that shared the work was stopped, perhaps for lack of memory. Nothing "
                "was changed. Close other programs, and run the command again."
            ) from error
