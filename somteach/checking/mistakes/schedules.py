"""The rates and radii that a student may have taken from the wrong place in a schedule."""

from collections.abc import Iterator

from somteach.checking.expected.working import Working
from somteach.core.numbers import trimmed
from somteach.core.problem import Problem
from somteach.core.schedules import phase_at, rate_and_radius


def value_at(problem: Problem, key: str, step: int) -> float:
    """The "rate" or the "radius" at a step."""
    rate, radius = rate_and_radius(problem.plan, step)
    return rate if key == "rate" else radius


def other_values(work: Working, key: str) -> Iterator[tuple[float, str]]:
    """The values that the schedule has at other times, the likeliest first, each with a note."""
    phase = phase_at(work.problem.plan, work.step)
    every, own = getattr(phase, key).every, getattr(work, key)
    steps = [work.step + periods * every for periods in (-1, 1, -2, 2, 3)]
    steps += [0, phase.first - 1]
    # A schedule that should change once an epoch is often changed at every step, and the reverse.
    steps += [work.step * every, work.step // work.problem.epoch_length]
    seen = {own}
    for step in steps:
        if step >= 0 and (value := value_at(work.problem, key, step)) not in seen:
            seen.add(value)
            when = "an earlier" if step < work.step else "a later"
            yield value, f"{implies(key, value, own)} That is {when} one of the schedule."


def implies(key: str, used: float, own: float) -> str:
    return f"Your figures imply a {key} of {trimmed(used, 4)}, not {trimmed(own, 4)}."
