"""How the learning rate and the radius change as a run goes on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from somteach.core.numbers import Array


@dataclass(frozen=True)
class Schedule:
    """A value for each step. It changes once in `every` steps, and `periods` times in its phase."""

    decay: str
    start: float = 0.0
    factor: float = 1.0
    time_constant: float = 1.0
    end: float = 0.0
    values: tuple[float, ...] = ()
    floor: float = 0.0
    every: int = 1
    periods: int = 1

    def unfloored(self, steps: Any) -> Array:
        """The formula's value at these steps, which count from 0 at the start of the phase."""
        return DECAYS[self.decay](self, np.asarray(steps) // self.every)

    def at(self, steps: Any) -> Array:
        """The value used at these steps."""
        return np.maximum(self.unfloored(steps), self.floor)


def _linear(s: Schedule, n: Array) -> Array:
    done = np.minimum(n / max(s.periods - 1, 1), 1)
    return s.start * (1 - done) + s.end * done


DECAYS: dict[str, Callable[[Schedule, Array], Array]] = {
    "constant": lambda s, n: np.full(n.shape, s.start),
    "geometric": lambda s, n: s.start * s.factor**n,
    "exponential": lambda s, n: s.start * np.exp(-n / s.time_constant),
    "inverse": lambda s, n: s.start / (1 + n / s.time_constant),
    "linear": _linear,
    "table": lambda s, n: np.array(s.values)[np.minimum(n, len(s.values) - 1)],
}


@dataclass(frozen=True)
class Phase:
    """A stretch of a run, from step index `first`. The last phase of a run can go on forever."""

    first: int
    steps: int
    rate: Schedule
    radius: Schedule


def phase_at(plan: tuple[Phase, ...], step: int) -> Phase:
    """The phase that a step (an index) belongs to."""
    return next(phase for phase in reversed(plan) if phase.first <= step)


def rates_and_radii(plan: tuple[Phase, ...], start: int, stop: int) -> tuple[Array, Array]:
    """The rate and the radius at each step from `start` up to `stop`."""
    rates, radii = np.empty((2, stop - start))
    for phase in plan:
        begin = max(start, phase.first)
        end = stop if phase is plan[-1] else min(stop, phase.first + phase.steps)
        if begin < end:
            steps = np.arange(begin, end) - phase.first
            rates[begin - start : end - start] = phase.rate.at(steps)
            radii[begin - start : end - start] = phase.radius.at(steps)
    return rates, radii


def rate_and_radius(plan: tuple[Phase, ...], step: int) -> tuple[float, float]:
    """The same for one step."""
    rates, radii = rates_and_radii(plan, step, step + 1)
    return float(rates[0]), float(radii[0])


def two_phases(shape: tuple[int, ...], ordering: int = 1000) -> list[dict[str, Any]]:
    """The textbook recipe, as a Problem's `phases`, for a Gaussian neighborhood.

    Ordering: the rate falls from 0.1 (never below 0.01), and σ from half the map's width to 1.
    Convergence: 500 steps for each unit at a rate of 0.01, moving only the nearest neighbors.
    """
    sigma = max(max(shape) / 2, 1.5)  # the time constant divides by ln σ, so σ must exceed 1
    decay = {"decay": "exponential"}
    return [
        {
            "steps": ordering,
            "rate": decay | {"start": 0.1, "time_constant": ordering, "floor": 0.01},
            "radius": decay | {"start": sigma, "time_constant": ordering / math.log(sigma)},
        },
        {"steps": 500 * math.prod(shape), "rate": 0.01, "radius": 0.5},
    ]
