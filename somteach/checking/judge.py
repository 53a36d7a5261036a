"""Going through a sheet, stage by stage, with every calculation that the student may be making."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from somteach.checking.bounds import Interval
from somteach.checking.calculation import BlankStep, Calculation, merged
from somteach.checking.cells import Judged
from somteach.checking.diagnosis import Diagnoser
from somteach.checking.figures import FEWEST_DECIMALS
from somteach.checking.judge_figures import judge_figures
from somteach.checking.judge_winner import judge_winner
from somteach.checking.sheet_step import SheetStep
from somteach.core.numbers import Array, index_of, ordinal, round_by_hand
from somteach.models.values import StepValues
from somteach.runs import loop
from somteach.runs.problem import Problem
from somteach.sheets.files import cells_in_a_step
from somteach.sheets.layout import Figure, Place, Sheet

LISTED_CELLS = 20_000  # past this, a step with nothing written gets no blank cells
LISTED_STEPS = 50  # and so past this, unless the sheet is being marked
STEPS_BY_HAND = 500  # a longer stretch with nothing written was left to a computer
NUMBERS_BY_HAND = 10_000  # weights × samples; with more, so was any stretch over a few steps
REMEMBERED = 3  # steps back that stale weights may come from, besides the start
REPLAYED = 50  # steps with blank weights that a habit is tried on
MOST_DECIMALS = 12
# Close calls could part more states than this into too many to follow. A short run can afford the
# wider bound that holds them all.
FEW_STATES, FEW_STEPS = 10, 8


class Judge:
    """Gives the verdicts on one sheet. `judged` has them, stage by stage."""

    def __init__(self, problem: Problem, sheet: Sheet, marking: bool = False) -> None:
        self.problem, self.marking, self.decimals = problem, marking, _decimals(problem, sheet)
        self.judged: list[Judged] = []
        figures = {f.value for place, f in sheet.figures.items() if place.column != "winner"}
        self.diagnoser = Diagnoser(names_mistakes=len(figures) > 1 or len(sheet.figures) <= 4)
        first = Calculation(self._values(0, loop.first_state(problem)._asdict()))
        # Where no precision is asked for, nothing says to carry as many decimals as are written.
        fewer = range(FEWEST_DECIMALS, min(self.decimals, 4) if problem.decimals is None else 0)
        self.calculations = [first, *(replace(first, keeps=decimals) for decimals in fewer)]
        written: dict[int, dict[Place, Figure]] = {}
        for place, figure in sheet.figures.items():
            written.setdefault(place.step, {})[place] = figure
        steps = range(1, problem.steps + 1) if self._lists_every_step else sorted(written)
        with np.errstate(all="ignore"):  # a student's figures may be anything
            for step in steps:
                self._run_up_to(index_of(step))
                self._take_step(written.get(step, {}), listed=True)

    @property
    def _lists_every_step(self) -> bool:
        steps, most = self.problem.steps, STEPS_BY_HAND if self.marking else LISTED_STEPS
        return steps <= most and steps * cells_in_a_step(self.problem) <= LISTED_CELLS

    @cached_property
    def _order(self) -> Array:
        return self.problem.sample_order(self.problem.steps + 1)

    def _values(self, index: int, state: Mapping[str, Array]) -> StepValues:
        problem = self.problem
        inputs = loop.inputs_at(problem, self._order, index)
        sample = None if problem.kind.all_samples else int(self._order[index])
        return problem.step_values(sample, {**inputs, **state, "decimals": self.decimals})

    def _run_up_to(self, stop: int) -> None:
        """Go through the steps before `stop`, for which nothing is written."""
        problem, start = self.problem, self.calculations[0].values.index
        is_small = problem.weights.size * len(problem.samples) < NUMBERS_BY_HAND
        if stop - start > (STEPS_BY_HAND if is_small else REMEMBERED):
            ends = {c.clean: c for c in reversed(self.calculations)}
            self.calculations = [self._by_computer(ends[clean], stop - 1) for clean in sorted(ends)]
        while self.calculations[0].values.index < stop:
            self._take_step({}, listed=False)

    def _by_computer(self, calculation: Calculation, stop: int) -> Calculation:
        values, start = calculation.values, loop.first_state(self.problem)
        state = loop.laid_out(start._make(values[part] for part in start._fields))
        inputs = loop.inputs_of(self.problem, self._order, values.index, stop)
        for record in loop.apply_rule(values.net, state, inputs):
            state = loop.state_after(state, record)
        return Calculation(self._values(stop, state._asdict()), clean=calculation.clean)

    def _take_step(self, entries: Mapping[Place, Figure], listed: bool) -> None:
        index = self.calculations[0].values.index
        step = SheetStep(self.problem, ordinal(index), entries, self.decimals, listed, self.marking)
        calculations = [
            replace(c, values=c.values.changed(on_the_sheet=step.on_the_sheet))
            for c in self.calculations
        ]
        for stage in filter(step.is_needed, self.problem.stages):
            if stage.shape == "winner":
                calculations, judged = judge_winner(step, stage, calculations)
            else:
                calculations, judged = judge_figures(step, stage, calculations, self.diagnoser)
            calculations = step.few_enough(calculations)
            self.judged += [judged] if judged else []
        self.calculations = merged([self._next_step(c, step) for c in calculations])
        if self.problem.steps <= FEW_STEPS and sum(c.clean for c in self.calculations) > FEW_STATES:
            self.calculations = merged(self.calculations, all_clean=True)
        clean = next(c for c in self.calculations if c.clean)
        if loop.has_blown_up((clean.values[self.problem.state_stages[0].replaces],)):
            self.problem.run(progress=False)  # which says where the weights blew up, and why

    def _next_step(self, calculation: Calculation, step: SheetStep) -> Calculation:
        """The calculation with its new state as the next step's start."""
        problem, values = self.problem, calculation.values
        state, page, written, bounds = {}, {}, {}, dict[str, Interval]()
        is_complete = True
        for stage in problem.state_stages:
            part, new = stage.replaces, values[stage.key]
            if problem.carry == "rounded":
                new = np.where(new != values[part], round_by_hand(new, self.decimals), new)
            state[part], bounds[part] = new, calculation.bounds[stage.key]
            written[part] = figures = step.figures(stage, new.shape).values
            stays = np.where(new == values[part], calculation.page.get(part, new), new)
            page[part] = np.where(np.isnan(figures), stays, calculation.page.get(stage.key, new))
            blank = np.isnan(figures).reshape(len(new), -1).all(axis=1)
            is_complete &= not (blank & step.due(stage, values)).any()
        worked_again = [
            s.key for s in problem.stages if s.replaces or s.key not in step.on_the_sheet
        ]
        past = (*calculation.blank_steps, BlankStep(values.without(worked_again), written))
        before = {part: calculation.page.get(part, values[part]) for part in state}
        earlier = (before, *calculation.earlier)
        return replace(
            calculation,
            values=self._values(values.index + 1, state).changed(**calculation.convention),
            bounds=bounds,
            page=page,
            blank_steps=() if is_complete or len(past) > REPLAYED else past,
            earlier=earlier[:REMEMBERED] + earlier[REMEMBERED:][-1:],
        )


def _decimals(problem: Problem, sheet: Sheet) -> int:
    """The decimals asked for, or else those that the student writes weights with."""
    if problem.decimals is not None:
        return problem.decimals
    weights = [figure for place, figure in sheet.figures.items() if place.column[-1].isdigit()]
    typed = [figure.decimals for figure in weights or sheet.figures.values()]
    return min(max([FEWEST_DECIMALS, *typed]), MOST_DECIMALS)
