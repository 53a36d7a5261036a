"""The honest ways to round from one line of a calculation to the next."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from somteach.core.numbers import Array, round_by_hand
from somteach.core.problem import Problem
from somteach.core.schedules import rates_and_radii

EXACT = -1  # in place of a number of decimals: every digit is kept
FEWEST_DECIMALS = 2  # that are expected, where a problem asks for no precision
HAND_SIZED_WEIGHTS = 2000  # with more than this, a computer did the work


class Habit(NamedTuple):
    """What someone goes on from, and the decimals that they keep of each thing."""

    weights: int = EXACT
    copies: bool = False  # goes on from the distances and weights as written
    update: str = ""  # how a new weight is rounded, if not plainly: a name in by_hand.UPDATES
    h: int = EXACT  # also a PCA unit's output, and starting weights such as 1/6
    copies_h: bool = False
    schedule: int = EXACT  # a rate or a radius that had to be worked out
    rate_times_h: int = EXACT


class Habits:
    """The fields of some Habits as arrays, with an entry for each chain."""

    def __init__(self, habits: list[Habit], decimals: int) -> None:
        self.decimals, self.count = decimals, len(habits)
        self.own = slice(self.count)  # the chains that go on from the student's errors
        self.clean = slice(self.count, None)  # the chains that never see them
        chains = habits + habits
        self.weights = np.array([habit.weights for habit in chains])
        self.copies = np.array([habit.copies for habit in chains])
        self.update = np.array([habit.update for habit in chains])
        self.h = np.array([habit.h for habit in chains])
        self.copies_h = np.array([habit.copies_h for habit in chains])
        self.schedule = np.array([habit.schedule for habit in chains])
        self.rate_times_h = np.array([habit.rate_times_h for habit in chains])
        # The own chain that stays closest to the page, whose figures a report shows.
        closest = max(habits, key=lambda habit: (habit.copies, habit.copies_h, habit.h == EXACT))
        self.as_written = habits.index(closest)


def habits_for(problem: Problem, decimals: int, unwritten: bool = False) -> Habits:
    """The habits that can make a difference in this problem. The first is the problem's own.

    Where some updates are `unwritten`, the page does not show how their weights were rounded.
    """
    carried = decimals if problem.carry == "rounded" else EXACT
    if problem.weights.size > HAND_SIZED_WEIGHTS:
        return Habits([Habit(carried), Habit(carried, copies=True)], decimals)
    habits = _usual_habits(problem, decimals, carried)
    if unwritten:
        habits += _update_habits(problem, decimals)
    if problem.decimals is None:  # nothing says that all must be kept to as many as are written
        for fewer in range(FEWEST_DECIMALS, min(decimals, 5)):
            factors = Habit(copies=True, h=fewer, schedule=fewer)
            habits += [Habit(fewer, copies=True), factors, factors._replace(weights=fewer)]
    return Habits(habits, decimals)


def _usual_habits(problem: Problem, decimals: int, carried: int) -> list[Habit]:
    """Each way to carry the weights, with each way to round the factors."""
    guard = decimals + 1
    of_weights = [
        Habit(carried),
        Habit(decimals if carried == EXACT else EXACT),
        Habit(carried, copies=True),
        Habit(guard),
        Habit(decimals, copies=True),
    ]
    if not _has_factors_to_round(problem, decimals):
        return of_weights
    habits = []
    for habit in of_weights:
        habits += [
            habit,
            habit._replace(h=decimals, copies_h=True),
            habit._replace(h=decimals, schedule=decimals),
            habit._replace(h=guard, schedule=guard),
            habit._replace(rate_times_h=decimals),
        ]
    return [*habits, Habit(carried, copies=True, copies_h=True)]


def _update_habits(problem: Problem, decimals: int) -> list[Habit]:
    """The ways to round a new weight, which only matter where it is not written down."""
    updates = ["halves to even", "change first"]
    if problem.kind.family == "prototype" and not problem.normalize:
        updates.append("two products")
    habits = [Habit(decimals, copies=True, update=update) for update in updates]
    if _has_factors_to_round(problem, decimals):
        short_h = [habit._replace(h=decimals, copies_h=True) for habit in habits]
        habits += short_h + [habit._replace(rate_times_h=decimals) for habit in short_h]
    return habits


def has_graded_h(problem: Problem) -> bool:
    """Whether h takes some working out, as against being all or nothing."""
    return problem.neighborhood != "bubble"


def _has_factors_to_round(problem: Problem, decimals: int) -> bool:
    """Whether h, y, a rate or a starting weight can have more decimals than are asked for."""
    if has_graded_h(problem) or problem.leak or problem.epsilon or problem.kind.family == "pca":
        return True
    rates = rates_and_radii(problem.plan, 0, min(problem.steps, 64))[0]
    given = np.append(problem.weights, rates)
    return bool((np.abs(round_by_hand(given, decimals) - given) > 1e-12).any())


def rounded(stack: Array, decimals: Array) -> Array:
    """Each chain's values at that chain's number of decimals."""
    if decimals.max() == EXACT:
        return stack
    places: Any = decimals.reshape(-1, *[1] * (stack.ndim - 1))
    return np.where(places == EXACT, stack, round_by_hand(stack, places))


def rounded_factor(stack: Array, decimals: Array) -> Array:
    """The same, but never so coarsely that a rate such as 0.014 loses a tenth of itself."""
    short = rounded(stack, decimals)
    return np.where(np.abs(short - stack) <= 0.1 * np.abs(stack), short, stack)


def for_each_chain(function: Callable[..., Any], *stacks: Array) -> Array:
    """A part of a rule applied chain by chain. Chains that agree are worked out only once."""
    results: dict[bytes, Any] = {}
    inputs = np.hstack([stack.reshape(len(stack), -1) for stack in stacks])
    keys = [row.tobytes() for row in inputs]
    for chain, key in enumerate(keys):
        if key not in results:
            results[key] = function(*(stack[chain] for stack in stacks))
    return np.array([results[key] for key in keys])
