"""Large arrays are worked on some rows at a time, so that memory stays bounded."""

from functools import lru_cache

CACHED = 100_000  # numbers: few enough to stay in the processor's cache


@lru_cache(maxsize=8)
def chunks(count: int, width: int, numbers: int = CACHED) -> tuple[slice, ...]:
    """Slices of `count` rows, so that each holds about this many numbers at `width` to a row."""
    size = max(1, numbers // width)
    return tuple(slice(start, start + size) for start in range(0, count, size))
