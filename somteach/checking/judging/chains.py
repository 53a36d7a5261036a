"""Taking the chains through a whole run, from one written step to the next."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from somteach.checking.expected.by_hand import carried
from somteach.checking.expected.habits import (
    EXACT,
    FEWEST_DECIMALS,
    for_each_chain,
    habits_for,
    rounded,
)
from somteach.checking.expected.working import Working
from somteach.checking.judging.judge import Judge
from somteach.checking.judging.steps import STEPS
from somteach.core.chance import sample_order
from somteach.core.loop import advance, first_state, has_blown_up, laid_out
from somteach.core.numbers import Array, index_of
from somteach.core.problem import Problem
from somteach.core.schedules import rate_and_radius
from somteach.files.sheet_layout import Sheet, weight_columns
from somteach.files.sheets import cells_in_a_step

LISTED_CELLS = 20_000  # past this, a step with nothing written gets no blank cells
LISTED_STEPS = 50  # and so past this, unless the sheet is being marked
STEPS_BY_HAND = 500  # a longer stretch with nothing written was left to a computer
NUMBERS_BY_HAND = 10_000  # weights × samples; with more, so was any stretch over a few steps
REMEMBERED = 3  # steps back that stale weights may come from, besides the start
MOST_DECIMALS = 12


def judge_sheet(
    problem: Problem,
    sheet: Sheet,
    marking: bool = False,
    assumed: Callable[[Working], Working] | None = None,
) -> Judge:
    """Go through a sheet. The Judge that comes back has a Cell for every figure."""
    unwritten = has_unwritten_update(problem, sheet, sheet.last_step)
    habits = habits_for(problem, _decimals(problem, sheet), unwritten)
    judge = Judge(problem, habits, marking, assumed)
    chains, written = Chains(judge), sheet.by_step()
    steps = range(1, problem.steps + 1) if _lists_every_step(problem, marking) else sorted(written)
    with np.errstate(all="ignore"):  # a student's figures may be anything
        for step in steps:
            chains.run_up_to(index_of(step))
            judge.begin_step(written.get(step, {}))
            chains.take_step()
            if has_blown_up(chains.weights[habits.clean.start]):
                problem.run(progress=False)  # which says where the weights blew up, and why
    return judge


def _lists_every_step(problem: Problem, marking: bool) -> bool:
    most_steps = STEPS_BY_HAND if marking else LISTED_STEPS
    return problem.steps <= most_steps and problem.steps * cells_in_a_step(problem) <= LISTED_CELLS


def _decimals(problem: Problem, sheet: Sheet) -> int:
    """The decimals asked for, or else those that the student writes weights with."""
    if problem.decimals is not None:
        return problem.decimals
    columns = set(weight_columns(problem))
    weights = [figure for place, figure in sheet.figures.items() if place.column in columns]
    typed = [figure.decimals for figure in weights or sheet.figures.values()]
    return min(max([FEWEST_DECIMALS, *typed]), MOST_DECIMALS)


def has_unwritten_update(problem: Problem, sheet: Sheet, before_step: int) -> bool:
    """Whether some earlier step has no weights on the sheet."""
    columns = set(weight_columns(problem))
    updated = {place.step for place in sheet.figures if place.column in columns}
    return sum(step < before_step for step in updated) < before_step - 1


class Chains:
    """The weights of every chain, as they stand before `step` (an index)."""

    def __init__(self, judge: Judge) -> None:
        self.judge, self.problem, self.habits, self.step = judge, judge.problem, judge.habits, 0
        habits = self.habits
        start = np.array([first_state(self.problem)] * len(habits.weights))
        # Someone who rounds h and the weights would also round starting weights such as 1/6.
        self.weights = rounded(start, np.where(habits.weights == EXACT, EXACT, habits.h))
        self.earlier: list[Array] = []  # the latest first, and always the start last

    @cached_property
    def order(self) -> Array:
        problem = self.problem
        return sample_order(problem.order, len(problem.samples), problem.steps, problem.seed)

    def take_step(self) -> Working:
        """Have the next step judged, and go on from its results. Returns what went into them."""
        judged = STEPS[self.problem.kind.family](self.judge, self._working())
        new = judged.values
        stayed = (new == self.weights).all(axis=2)
        copied = self.habits.copies[:, None] & judged.written  # even if it has extra digits
        self.earlier.insert(0, self.weights)
        del self.earlier[REMEMBERED:-1]
        handed_on = carried(judged.work._replace(weights=self.weights), new)
        self.weights = np.where((stayed | copied)[..., None], new, handed_on)
        self.step += 1
        return judged.work

    def _working(self) -> Working:
        problem = self.problem
        sample = None if problem.kind.family == "batch" else int(self.order[self.step])
        rate, radius = rate_and_radius(problem.plan, self.step)
        return Working(
            net=problem.network,
            habits=self.habits,
            step=self.step,
            sample=sample,
            x=problem.samples if sample is None else problem.samples[sample],
            rate=rate,
            radius=radius,
            weights=self.weights,
            measure=problem.distance,
            normalize=problem.normalize,
            earlier=tuple(self.earlier),
            unmoved=dict(self.judge.unmoved),
            implied_rate=self.judge.implied_rate,
        )

    def run_up_to(self, stop: int) -> None:
        """Go through the steps before `stop`, for which nothing is written."""
        is_small = self.problem.weights.size * len(self.problem.samples) < NUMBERS_BY_HAND
        if stop - self.step > (STEPS_BY_HAND if is_small else REMEMBERED):
            self._run_as_a_computer(stop - 1)
        self.judge.begin_step({}, listed=False)
        while self.step < stop:
            self.take_step()

    def _run_as_a_computer(self, stop: int) -> None:
        """Drop the habits, and train from one own chain and one clean one by the problem's rule."""

        def train(weights: Array) -> Array:
            for _, after in advance(self.problem, self.order, laid_out(weights), self.step, stop):
                weights = after
            return weights

        count = self.habits.count
        self.weights = for_each_chain(train, self.weights[::count]).repeat(count, axis=0)
        self.step, self.earlier = stop, []
