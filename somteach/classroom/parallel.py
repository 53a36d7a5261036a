"""The same work for each student of a large class, on several cores."""

import os
import signal
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from itertools import starmap
from typing import Any, TypeVar

FEWEST_JOBS = 60  # that repay starting the processes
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
        return list(pool.map(function, *zip(*jobs, strict=True), chunksize=JOBS_AT_A_TIME))
