"""Large arrays are worked on some rows at a time, so that memory stays bounded."""

import math
import os
from collections.abc import Callable, Sequence
from functools import lru_cache

CACHED = 100_000  # numbers: few enough to stay in the processor's cache
MOST_THREADS = 4  # a classroom's server has other users


@lru_cache(maxsize=8)
def chunks(count: int, width: int, numbers: int = CACHED) -> tuple[slice, ...]:
    """Even slices of `count` rows. Each holds at most this many numbers, or else one row."""
    pieces = math.ceil(count / max(1, numbers // width))
    return tuple(slice(count * i // pieces, count * (i + 1) // pieces) for i in range(pieces))


def in_threads(work: Callable[[slice], None], parts: Sequence[slice]) -> None:
    """Do the work on every part, in threads: NumPy lets the others run while it computes."""
    from concurrent.futures import ThreadPoolExecutor  # here, as it slows every command's start

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        list(pool.map(work, parts))
