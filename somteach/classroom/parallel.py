"""The same work for each student of a large class, on several cores."""

import os
import signal
from collections.abc import Callable, Collection
from itertools import starmap
from multiprocessing import Pool
from typing import Any, TypeVar

FEWEST_JOBS = 60  # that repay starting the processes
MOST_PROCESSES = 8
Result = TypeVar("Result")


def in_parallel(function: Callable[..., Result], jobs: Collection[tuple[Any, ...]]) -> list[Result]:
    """The function's result for each tuple of arguments. All of them must be fit to pickle."""
    if len(jobs) < FEWEST_JOBS:
        return list(starmap(function, jobs))
    processes = min(os.cpu_count() or 1, MOST_PROCESSES)
    # Ctrl-C is for this process alone, which then ends the others.
    with Pool(processes, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        return pool.starmap(function, jobs)
