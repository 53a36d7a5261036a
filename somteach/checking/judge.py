"""Going through a sheet, stage by stage, with every calculation that the student may be making."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from somteach.checking.calculation import BlankStep, Calculation, values_at
from somteach.checking.cells import Judged
from somteach.checking.diagnosis import History
from somteach.checking.figures import FEWEST_DECIMALS, MOST_OTHERS, Figures, SheetStep, due_units
from somteach.checking.judge_figures import judge_figures
from somteach.checking.judge_winner import judge_winner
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
        self.problem, self.decimals = problem, _decimals(problem, sheet)
        self.order = problem.sample_order(problem.steps + 1)
        self.judged: list[Judged] = []
        figures = {f.value for place, f in sheet.figures.items() if place.column != "winner"}
        self.history = History(names_mistakes=len(figures) > 1 or len(sheet.figures) <= 4)
        first = Calculation(self._values(0, loop.first_state(problem)._asdict()))
        # Where no precision is asked for, nothing says to carry as many decimals as are written.
        fewer = range(FEWEST_DECIMALS, min(self.decimals, 4) if problem.decimals is None else 0)
        self.calculations = [first, *(replace(first, keeps=decimals) for decimals in fewer)]
        with np.errstate(all="ignore"):  # a student's figures may be anything
            for number, entries in sorted(_listed_steps(problem, sheet, marking).items()):
                self._run_up_to(index_of(number))
                self._take_step(SheetStep(problem, number, entries, listed=True))

    def _values(self, index: int, state: Mapping[str, Array]) -> StepValues:
        return values_at(self.problem, self.order, index, {**state, "decimals": self.decimals})

    def _run_up_to(self, stop: int) -> None:
        """Go through the steps before `stop`, for which nothing is written."""
        problem, start = self.problem, self.calculations[0].values.index
        is_small = problem.weights.size * len(problem.samples) < NUMBERS_BY_HAND
        if stop - start > (STEPS_BY_HAND if is_small else REMEMBERED):
            ends = {c.clean: c for c in reversed(self.calculations)}
            self.calculations = [self._by_computer(ends[clean], stop - 1) for clean in sorted(ends)]
        for index in range(self.calculations[0].values.index, stop):
            self._take_step(SheetStep(problem, ordinal(index), {}, listed=False))

    def _by_computer(self, calculation: Calculation, stop: int) -> Calculation:
        values, start = calculation.values, loop.first_state(self.problem)
        state = loop.laid_out(start._make(values[part] for part in start._fields))
        inputs = loop.inputs_of(self.problem, self.order, values.index, stop)
        for record in loop.apply_rule(values.net, state, inputs):
            state = loop.state_after(state, record)
        return Calculation(self._values(stop, state._asdict()), clean=calculation.clean)

    def _take_step(self, step: SheetStep) -> None:
        problem = self.problem
        calculations = [c.going_on("on_the_sheet", step.on_the_sheet) for c in self.calculations]
        for stage in problem.stages:
            if stage.each_sample and not step.has_cells(stage) and stage.need == "unasked":
                continue  # there are too many samples to work by hand
            if stage.shape == "winner":
                calculations, judged = judge_winner(step, stage, calculations)
            else:
                calculations, judged = judge_figures(step, stage, calculations, self.history)
            calculations = _few_enough(calculations, step)
            if judged:
                self.judged.append(judged)
        self.calculations = _merged([self._next_step(c, step) for c in calculations])
        if problem.steps <= FEW_STEPS and sum(c.clean for c in self.calculations) > FEW_STATES:
            self.calculations = _merged(self.calculations, all_clean=True)
        clean = next(c for c in self.calculations if c.clean)
        if loop.has_blown_up((clean.values[problem.state_stages[0].replaces],)):
            problem.run(progress=False)  # which says where the weights blew up, and why

    def _next_step(self, calculation: Calculation, step: SheetStep) -> Calculation:
        """The calculation with its new state as the next step's start."""
        problem, values = self.problem, calculation.values
        is_complete = True
        state, page, written, bounds, before = {}, {}, {}, {}, {}
        for stage in problem.state_stages:
            part, new = stage.replaces, values[stage.key]
            if problem.carry == "rounded":
                new = np.where(new != values[part], round_by_hand(new, self.decimals), new)
            state[part], bounds[part] = new, calculation.bounds[stage.key]
            before[part] = calculation.page.get(part, values[part])
            written[part] = Figures(step, stage, new.shape).values
            blank = np.isnan(written[part])
            stays = np.where(new == values[part], before[part], new)
            page[part] = np.where(blank, stays, calculation.page.get(stage.key, new))
            blank_units = blank.reshape(len(new), -1).all(axis=1)
            is_complete &= not (blank_units & due_units(stage, values)).any()
        unwritten = [s.key for s in problem.stages if s.replaces or s.key not in step.on_the_sheet]
        past = (*calculation.blank_steps, BlankStep(values.without(unwritten), written))
        earlier = (before, *calculation.earlier)
        return replace(
            calculation,
            values=self._values(values.index + 1, state).changed(**calculation.convention),
            bounds=bounds,
            page=page,
            blank_steps=() if is_complete or len(past) > REPLAYED else past,
            earlier=earlier[:REMEMBERED] + earlier[REMEMBERED:][-1:],
        )


def _listed_steps(problem: Problem, sheet: Sheet, marking: bool) -> dict[int, dict[Place, Figure]]:
    """The steps that get cells, with their figures. What nobody asked for is not marked."""
    most = min(STEPS_BY_HAND if marking else LISTED_STEPS, LISTED_CELLS / cells_in_a_step(problem))
    every_step = range(1, problem.steps + 1) if problem.steps <= most else ()
    steps: dict[int, dict[Place, Figure]] = {number: {} for number in every_step}
    unasked = {stage.column for stage in problem.stages if stage.need == "unasked"}
    unmarked = unasked - {"winner"} if marking else set()  # the new weights follow from a winner
    for place, figure in sheet.figures.items():
        if place.column not in unmarked:
            steps.setdefault(place.step, {})[place] = figure
    return steps


def _decimals(problem: Problem, sheet: Sheet) -> int:
    """The decimals asked for, or else those that the student writes weights with."""
    if problem.decimals is not None:
        return problem.decimals
    weights = [figure for place, figure in sheet.figures.items() if place.column[-1].isdigit()]
    typed = [figure.decimals for figure in weights or sheet.figures.values()]
    return min(max([FEWEST_DECIMALS, *typed]), MOST_DECIMALS)


def _few_enough(calculations: list[Calculation], step: SheetStep) -> list[Calculation]:
    """The likeliest: those that come first, or that lead nearest to the new weights written."""
    clean = [c for c in calculations if c.clean]
    update = step.problem.state_stages[0]
    if len(clean) > step.most_clean and update.key in step.on_the_sheet:
        written = Figures(step, update, clean[0].values[update.key].shape).values
        clean.sort(key=lambda c: np.nansum(np.abs(c.values[update.key] - written)))
    others = [c for c in calculations if not c.clean]
    kept = {*clean[: step.most_clean], *others[:MOST_OTHERS]}
    return [calculation for calculation in calculations if calculation in kept]


def _merged(calculations: list[Calculation], all_clean: bool = False) -> list[Calculation]:
    """Those in the same state, or else all the clean ones, as one that may carry what any may."""
    found: dict[tuple, Calculation] = {}
    for other in calculations:
        parts = () if all_clean and other.clean else other.bounds
        state = (other.values[part].tobytes() for part in parts)
        key = (other.clean, other.lapsed, other.keeps, bool(other.convention), *state)
        if (first := found.setdefault(key, other)) is not other:
            bounds = {part: bound.hull(other.bounds[part]) for part, bound in first.bounds.items()}
            found[key] = replace(first, bounds=bounds)
    return list(found.values())
