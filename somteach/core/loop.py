"""The one loop that applies a rule step after step. Training and replay both run it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from somteach.core.distances import NARROW
from somteach.core.errors import InputError
from somteach.core.numbers import Array, ordinal
from somteach.core.rules.som import Outcome
from somteach.core.schedules import rate_and_radius, rates_and_radii
from somteach.core.step import Step, tidied

if TYPE_CHECKING:
    from somteach.core.problem import Problem

BLOCK = 1024  # steps whose samples and schedules are looked up together
DIVERGED = 1e30


class Diverged(InputError):
    """The weights grew without bound. `step` is the first step (from 1) that went too far."""

    step: int


def first_state(problem: "Problem") -> Array:
    """What the rule starts from: the weights, and for ART1 the templates beside them."""
    parts = [problem.weights] if problem.top_down is None else [problem.weights, problem.top_down]
    return laid_out(np.hstack(parts))


def laid_out(state: Array) -> Array:
    """The same numbers, stored by columns if the rows are short: NumPy is fast on long runs."""
    return np.array(
        state, dtype=float, order="F" if state.shape[1] <= min(len(state), NARROW) else "C"
    )


@contextmanager
def training_mode() -> Iterator[None]:
    """Overflow is reported as divergence, and a small buffer spares NumPy a copy of each row."""
    with np.errstate(over="ignore", invalid="ignore"):  # on leaving, it restores the buffer too
        np.setbufsize(256)
        yield


def advance(
    problem: "Problem",
    order: Array,
    state: Array,
    start: int,
    stop: int,
    samples: Array | None = None,
) -> Iterator[tuple[Outcome, Array]]:
    """The one training loop: the rule's outcome and the next state, for each step in turn.

    `samples` may stand in for the problem's own, as when variants of it are drawn.
    """
    net, rule = problem.network, problem.kind.rule
    samples, labels = problem.samples if samples is None else samples, problem.labels
    is_batch = problem.kind.family == "batch"
    tidies = problem.normalize or problem.carry == "rounded"
    for first in range(start, stop, BLOCK):
        last = min(first + BLOCK, stop)
        rates, radii = rates_and_radii(problem.plan, first, last)
        for i, rate, radius in zip(
            order[first:last].tolist(), rates.tolist(), radii.tolist(), strict=True
        ):
            x = samples if is_batch else samples[i]
            outcome = rule(net, state, x, labels[i] if labels else None, rate, radius)
            state = tidied(net, outcome[2], state, outcome[3]) if tidies else outcome[3]
            yield outcome, state


def replay_step(problem: "Problem", order: Array, state: Array, index: int) -> tuple[Step, Array]:
    """One step in full, from the state before it, and the state that it hands on."""
    (distances, winner, h, updated, detail), after = next(
        advance(problem, order, state, index, index + 1)
    )
    state.flags.writeable = after.flags.writeable = False  # the steps beside this one share them
    rate, radius = rate_and_radius(problem.plan, index)
    sample = None if problem.kind.family == "batch" else int(order[index])
    weights = np.s_[:, : problem.samples.shape[1]]
    step = Step(
        problem=problem,
        index=index,
        sample=sample,
        x=problem.samples if sample is None else problem.samples[sample],
        rate=rate if "rate" in problem.kind.keys else None,
        radius=radius if "radius" in problem.kind.keys else None,
        before=state[weights],
        winner=winner,
        h=h,
        updated=updated[weights],
        after=after[weights],
        detail=detail,
        _distances=distances,
    )
    return step, after


def has_blown_up(state: Array) -> bool:
    return not np.abs(state).max() < DIVERGED


def divergence(problem: "Problem", order: Array, state: Array, first: int) -> Diverged:
    """The error for weights that blew up. It replays from step `first`, to name the step."""
    replay = enumerate(advance(problem, order, state, first, len(order)), first)
    step = next(ordinal(i) for i, (_, after) in replay if has_blown_up(after))
    if problem.model == "hebb":
        cause = "Hebb's rule only ever lengthens them. Use fewer steps, normalize, or Oja's rule"
    elif problem.kind.family == "pca":
        cause = "the rate is too high for samples this long, so each step overshoots. Lower it"
    else:
        cause = "units that are pushed away get pushed harder the farther they are. Lower the rate"
    error = Diverged(f"The weights blew up at step {step:,}, passing {DIVERGED:.0e}: {cause}.")
    error.step = step
    return error
