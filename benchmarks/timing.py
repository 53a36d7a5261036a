"""Timing things side by side, and printing the result."""

import timeit
from collections.abc import Callable, Mapping, Sequence


def best_times(runs: Mapping[str, Callable[[], object]], repeats: int = 5) -> dict[str, float]:
    """Each one's shortest time in seconds. They take turns, so a busy moment hits them alike.

    A turn is two runs, as the first pays for what the one before left in the caches.
    """
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(repeats):
        for name, run in runs.items():
            best[name] = min(best[name], *timeit.repeat(run, "gc.enable()", number=1, repeat=2))
    return best


def table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    """A Markdown table."""
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
