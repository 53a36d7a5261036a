"""What makes a variant unfair: a close call, more or less to do, or mistakes that do not show."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from somteach.checking.bounds import Interval
from somteach.checking.calculation import values_at
from somteach.checking.close_calls import choices
from somteach.checking.figures import asked_decimals
from somteach.checking.variants.drawing import Numbers
from somteach.core.distances import NO_WINNER
from somteach.core.network import moved_units
from somteach.core.numbers import Array
from somteach.models.values import StepValues, parameters
from somteach.runs import loop
from somteach.runs.problem import Problem

RIGHT = "the right answer"


class Profile(NamedTuple):
    """What a run is like to work by hand. For a stack of runs, each has an entry for every run."""

    moves: Array  # of a unit; or, where activations settle, how many are not 0
    events: Array  # the model's own, such as repulsions or resets
    unchanged: Array  # weights of a moving unit that stay, or that are repelled too little to show
    winners: Array  # how many different units win
    largest: Array  # of the weights
    repeats: Array  # samples that are all zeros, or the same as an earlier one
    close_calls: Array  # for each sample: how far its winners' leads fall short, in margins


def profile(template: Problem, numbers: Numbers, margin: float) -> Profile:
    """Run the template's rule on other numbers: those of one problem, or a stack of them."""
    samples, state = numbers[0], loop.first_state(template)._make(numbers[1:])
    net, stack, order = template.network, samples.shape[:-2], template.sample_order()
    takes_all = template.kind.all_samples
    each = samples if not stack else np.moveaxis(samples, -2, 0)[..., None, :]
    inputs = (
        (index, sample, samples if takes_all else each[sample], *others)
        for index, sample, _, *others in loop.inputs_of(template, order, 0, template.steps)
    )
    moves, events, unchanged, largest = (np.zeros(stack) for _ in range(4))
    close_calls = np.zeros(samples.shape[:-1])
    won = np.zeros((*stack, template.units), bool)
    w = state.w
    unit = 10.0 ** -asked_decimals(template)
    for sample, record in zip(order, loop.apply_rule(net, state, inputs), strict=True):
        new_w = loop.state_after(state, record).w
        moved = moved_units(w, new_w, getattr(record, "h", None))
        moves += (new_w != 0 if template.kind.settles else moved).sum(axis=-1)
        events += template.kind.events(record)
        if hasattr(record, "h"):
            least = np.where(record.h < 0, 2 * unit - 1e-12, 1e-12)[..., None]
            unchanged += (moved[..., None] & (np.abs(new_w - w) < least)).sum(axis=(-2, -1))
        wins = net.only(getattr(record, "winner", NO_WINNER))
        won |= wins.any(axis=0) if takes_all else wins
        if template.kind.has_prototypes and template.units > 1:
            scores = net.distances(samples[:, None], w) if takes_all else record.distances
            best = np.sort(net.costs(scores))
            shortfall = np.maximum(1 - (best[..., 1] - best[..., 0]) / margin, 0)
            close_calls[..., slice(None) if takes_all else sample] += shortfall
        w = new_w
        largest = np.maximum(largest, np.abs(w).reshape(*stack, -1).max(axis=-1))
    same = (samples[..., None, :] == samples[..., None, :, :]).all(axis=-1)
    repeats = (np.tril(same, -1).any(axis=-1) | ~samples.any(axis=-1)).sum(axis=-1)
    return Profile(moves, events, unchanged, won.sum(axis=-1), largest, repeats, close_calls)


def has_close_call(values: StepValues, margin: float) -> bool:
    """Whether any choice, such as a rank or a window, would change with the scores so far off."""
    scores, *later = values.problem.stages
    keys = (scores.key, values.problem.state_stages[0].replaces)
    bounds = {key: Interval(values[key] - margin / 2, values[key] + margin / 2) for key in keys}
    deciding = (s.function for s in later if s.decides and scores.key in parameters(s.function))
    return any(len(choices(decide, values, bounds)) > 1 for decide in deciding)


@np.errstate(all="ignore")
def confusions(problem: Problem) -> set[tuple[str, str]]:
    """The pairs of main mistakes, or of one and the right answer, that step 1 cannot tell apart."""
    values = values_at(problem, problem.sample_order(), 0, loop.first_state(problem)._asdict())
    alike, unit = set(), 10.0 ** -asked_decimals(problem)
    for stage in problem.stages:
        ways = {m.code: way for m in stage.mistakes if m.main for way in list(m.ways(values))[:1]}
        for (first, one), (second, other) in combinations(({RIGHT: values} | ways).items(), 2):
            if np.abs(one[stage.key] - other[stage.key]).max() < 2 * unit:
                alike.add((first, second))
    return alike
