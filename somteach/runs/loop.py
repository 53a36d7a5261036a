"""The one loop that applies a rule step after step. Training and replay both run it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

import numpy as np

from somteach.core.distances import NO_WINNER
from somteach.core.layout import for_speed, is_stored_by_rows
from somteach.core.network import Network, moved_units, unit_length
from somteach.core.numbers import Array
from somteach.core.problem_data import ProblemData
from somteach.core.progress import stretches
from somteach.core.schedules import rates_and_radii
from somteach.models import MODELS
from somteach.models.values import parameters

State = Any  # a model's own named tuple of arrays, such as Weights(w)
INPUTS = ("index", "sample", "x", "label", "rate", "radius")
Inputs = Iterator[tuple]  # those, for each step

BLOCK = 1024  # steps whose samples and schedules are looked up together
CHECKPOINT_BYTES = 100_000_000
DIVERGED = 1e30
LONG_RUN = 128  # numbers


def apply_rule(net: Network, state: State, inputs: Inputs) -> Iterator[Any]:
    """The rule's record of each step in turn. Each starts from the state that the last one left."""
    problem = net.problem
    model = MODELS[problem.model]
    rule, parts, settings = model.rule, state._fields, constants(net)
    # The rule takes, by name, any of the settings, the parts of the state and the step's inputs.
    names, fixed = (*settings, *parts, *INPUTS), tuple(settings.values())
    arguments = itemgetter(*map(names.index, parameters(rule)))
    new_parts = [attrgetter(f"new_{part}") for part in parts]
    is_plain = not (
        net.missing or problem.normalize or problem.carry == "rounded" or model.grows_to
    )
    is_only_w = parts == ("w",)
    for step in inputs:
        record = rule(*arguments(fixed + state + step))
        if not is_plain:
            pairs = zip(parts, state, strict=True)
            record = record._replace(
                **{f"new_{p}": _finished(net, p, old, record) for p, old in pairs}
            )
        state = (record.new_w,) if is_only_w else tuple(new(record) for new in new_parts)
        yield record


def _finished(net: Network, part: str, old: Array, record: Any) -> Array:
    """A part of the new state, rounded where the problem says so. Weights may be normalized."""
    new = getattr(record, f"new_{part}")
    if MODELS[net.problem.model].grows_to:  # replay must add up in the same order, at any size
        return for_speed(new) if part == "w" else new
    new = net.kept_where_missing(old, new)
    moved = moved_units(old, new, getattr(record, "h", None))
    if net.problem.normalize and part == "w":  # by rows, a stack adds up as a lone map does
        new = for_speed(unit_length(np.ascontiguousarray(new), moved))
    return net.carried(new, moved)


def constants(net: Network) -> dict[str, Any]:
    """The values that are the same at every step."""
    problem = net.problem
    labels = np.array(problem.unit_labels)
    return {"net": net, "problem": problem, "unit_labels": labels, **problem.model_settings}


def inputs_of(problem: ProblemData, order: Array, start: int, stop: int) -> Inputs:
    """What the steps from `start` up to `stop` are given."""
    samples, labels, takes_all = problem.samples, problem.labels, MODELS[problem.model].all_samples
    for first in range(start, stop, BLOCK):
        steps = range(first, min(first + BLOCK, stop))
        shown = order[first : steps.stop].tolist()
        x = [samples] * len(shown) if takes_all else [samples[i] for i in shown]
        label = [labels[i] for i in shown] if labels else [None] * len(shown)
        rates, radii = rates_and_radii(problem.plan, first, steps.stop)
        yield from zip(steps, shown, x, label, rates.tolist(), radii.tolist(), strict=True)


def inputs_at(problem: ProblemData, order: Array, index: int) -> dict[str, Any]:
    """What one step is given, by name."""
    return dict(zip(INPUTS, next(inputs_of(problem, order, index, index + 1)), strict=True))


def state_after(state: State, record: Any) -> State:
    """The state that a step's record leaves."""
    return state._make([getattr(record, f"new_{part}") for part in state._fields])


def first_state(problem: ProblemData) -> State:
    """What the rule starts from."""
    return laid_out(MODELS[problem.model].first_state(problem))


def laid_out(state: State) -> State:
    """The same numbers, stored so that the rule is quick."""
    return state._make(for_speed(part) if part.ndim > 1 else part.copy() for part in state)


def has_blown_up(state: State) -> bool:
    return not np.abs(state[0]).max() < DIVERGED


@contextmanager
def training_mode(state: State) -> Iterator[None]:
    """Overflow is left to be reported as divergence."""
    with np.errstate(over="ignore", invalid="ignore"):  # on leaving, it restores the buffer too
        w = state[0]
        if w.ndim == 2 and w.shape[1 if is_stored_by_rows(w) else 0] > LONG_RUN:
            np.setbufsize(256)  # or NumPy copies each long run before it works on it
        yield


class Recording(NamedTuple):
    """Enough of a run to replay any step. It is short if the run blew up or was interrupted."""

    winners: Array  # of each step
    interval: int
    checkpoints: list[State]  # before steps 0, interval, 2 × interval, ...
    state: State  # after the last step


def not_begun(problem: ProblemData, state: State) -> Recording:
    """A recording of no steps, of one map or of a stack."""
    if MODELS[problem.model].all_samples:
        return Recording(np.empty((0, len(problem.samples))), 1, [], state)
    stack = state[0].shape[:-2]
    return Recording(np.empty((0, *stack)), 256 if stack else 64, [], state)


def train(net: Network, so_far: Recording, inputs: Inputs, steps: int, progress: bool) -> Recording:
    """Go on from a recording, applying the rule until there are `steps` steps."""
    done, interval = len(so_far.winners), so_far.interval
    checkpoints, state = list(so_far.checkpoints), so_far.state
    winners = np.empty((steps, *so_far.winners.shape[1:]), dtype=np.int32)
    winners[:done] = so_far.winners
    records = apply_rule(net, state, inputs)
    with training_mode(state):
        try:
            for stretch in stretches(done, steps, interval, progress):
                for index, record in zip(stretch, records, strict=False):
                    winners[index] = getattr(record, "winner", NO_WINNER)
                if done % interval == 0:
                    checkpoints.append(state)
                state, done = state_after(state, record), stretch.stop
                if has_blown_up(state):
                    break
                if len(checkpoints) * sum(part.nbytes for part in state) > CHECKPOINT_BYTES:
                    checkpoints, interval = checkpoints[::2], 2 * interval
        except KeyboardInterrupt:
            if not done:
                raise
    return Recording(winners[:done], interval, checkpoints[: math.ceil(done / interval)], state)
