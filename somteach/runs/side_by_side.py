"""Many runs at once: their weights are stacked, and the one rule moves them all together."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np

from somteach.core.errors import InputError, quoted
from somteach.core.layout import by_feature, is_stored_by_rows
from somteach.core.numbers import Array
from somteach.core.schedules import rates_and_radii
from somteach.runs import loop
from somteach.runs.loop import Inputs, Recording
from somteach.runs.problem import Problem
from somteach.runs.trace import Trace, finished

STACKED_NUMBERS = 30_000  # of weights: more would not stay in the processor's cache
STACKED_UNITS = 1_024  # a stack looks lattice distances up in a table of every pair
# Runs in one stack may differ only in their samples, weights, order, rate and radius.
_SHARED = (
    "model", "steps", "grid", "neighborhood", "lattice_distance", "distance", "scale",
    "unit_labels", "normalize", "carry", "decimals",
)  # fmt: skip


def run_all(problems: Iterable[Problem], progress: bool = True) -> list[Trace]:
    """Run many problems. Those of one online model and size run side by side, and much faster.

    They may differ in their samples, starting weights, seed, order, rate and radius. Any others
    run one after another. Either way, each result is that of `problem.run()`.

    Parameters
    ----------
    problems : iterable of Problem
        What to run.
    progress : bool
        Whether work of more than two seconds shows a progress bar.

    Returns
    -------
    list of Trace
        One for each problem, in the same order.

    Examples
    --------
    >>> import somteach as st
    >>> problem = st.examples.fausett()
    >>> traces = st.run_all(problem.replace(rate=rate) for rate in (0.1, 0.5, 0.9))
    >>> [float(trace.weights[1, 0].round(3)) for trace in traces]
    [0.838, 0.95, 0.998]
    """
    if isinstance(problems, Problem):
        raise InputError("run_all takes a list of Problems. For one, use problem.run().")
    problems, groups = list(problems), defaultdict(list)
    for position, problem in enumerate(problems):
        if not isinstance(problem, Problem):
            raise InputError(f"run_all takes a list of Problems, but has {quoted(problem)}.")
        can_stack = problem.kind.stacks and problem.units <= STACKED_UNITS
        groups[_what_is_shared(problem) if can_stack else position].append(position)
    traces: dict[int, Trace] = {}
    for group in groups.values():
        stacks = -(-len(group) * problems[group[0]].weights.size // STACKED_NUMBERS)
        for stack in np.array_split(group, min(stacks, len(group))):
            traces.update(zip(stack, _run([problems[i] for i in stack], progress), strict=True))
    return [traces[position] for position in range(len(problems))]


def _what_is_shared(problem: Problem) -> Hashable:
    net, settings = problem.network, tuple(problem.model_settings.values())
    shared = (getattr(problem, key) for key in _SHARED)
    return (*shared, settings, problem.weights.shape, net.missing, net.noise)


def _run(problems: Sequence[Problem], progress: bool) -> list[Trace]:
    first = problems[0]
    if len(problems) == 1:
        return [first.run(progress)]
    net = first.network.changed(shared_radii=_shared_radii(problems))
    states = [loop.first_state(problem) for problem in problems]
    state = loop.laid_out(states[0]._make(map(np.array, zip(*states, strict=True))))
    stacked = np.ascontiguousarray if is_stored_by_rows(state.w) else by_feature
    if net.scales is not None:
        net = net.changed(scales=stacked(np.array([[p.network.scales] for p in problems])))
    orders = [problem.sample_order() for problem in problems]
    inputs = _inputs(problems, orders, stacked)
    stack = loop.train(net, loop.not_begun(first, state), inputs, first.steps, progress)
    if loop.has_blown_up(stack.state):
        return [problem.run(progress) for problem in problems]  # one of which says where, and why
    return [finished(p, orders[i], _one_of(stack, i)) for i, p in enumerate(problems)]


def _shared_radii(problems: Sequence[Problem]) -> tuple[Array, Array] | None:
    """As `Network.shared_radii`, or None if too few runs share one for that to save time."""
    schedules = [tuple((phase.first, phase.radius) for phase in p.plan) for p in problems]
    a_run_with = {schedule: run for run, schedule in enumerate(schedules)}
    runs, rows = np.unique([a_run_with[own] for own in schedules], return_inverse=True)
    return (runs, rows) if 4 * len(runs) <= len(problems) else None


def _inputs(problems: Sequence[Problem], orders: Sequence[Array], stacked: Callable) -> Inputs:
    """As `loop.inputs_of`, with an entry for each run."""
    first, plans = problems[0], [problem.plan for problem in problems]
    labels = [np.array(problem.labels) for problem in problems if first.unit_labels]
    for start in range(0, first.steps, loop.BLOCK):
        steps = range(start, min(start + loop.BLOCK, first.steps))
        shown = [order[start : steps.stop] for order in orders]
        x = np.array([p.samples.take(i, axis=0) for p, i in zip(problems, shown, strict=True)])
        x = x[0] if (x == x[0]).all() else stacked(x.swapaxes(0, 1))[:, :, None]
        classes = [own[i] for own, i in zip(labels, shown, strict=False)]
        schedules = {plan: rates_and_radii(plan, start, steps.stop) for plan in set(plans)}
        rates, radii = (_for_each_run([schedules[plan][n] for plan in plans]) for n in (0, 1))
        label = _for_each_run(classes) if labels else [None] * len(steps)
        yield from zip(steps, np.transpose(shown), x, label, rates, radii, strict=True)


def _for_each_run(columns: list[Array]) -> Array | list:
    """steps × runs × 1; or one value for each step, which is quicker, if the runs all share it."""
    table = np.array(columns)
    return table[0].tolist() if (table == table[0]).all() else table.T.copy()[..., None]


def _one_of(stack: Recording, run: int) -> Recording:
    states = (*stack.checkpoints, stack.state)
    *checkpoints, last = (state._make([part[run] for part in state]) for state in states)
    return Recording(stack.winners[:, run].copy(), stack.interval, checkpoints, loop.laid_out(last))
