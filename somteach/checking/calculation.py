"""One calculation that a student may be making, and what each stage of it can honestly give."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from somteach.checking.bounds import UNBOUNDED, Bounded, Interval, Rounding, switches
from somteach.checking.close_calls import choices
from somteach.core.numbers import Array, round_by_hand
from somteach.core.schedules import DECAYS, phase_at
from somteach.models.stage import Stage
from somteach.models.values import StepValues, parameters
from somteach.runs.loop import inputs_at
from somteach.runs.problem import Problem

FEW_NUMBERS, MOST_NUMBERS = 400, 50_000  # in a line; past them, fewer ways, and then no bound
RECENT_PERIODS = 8  # over which the rounding of a decaying rate is followed
FEW_FEATURES = 5  # up to this many, every corner of a vector's intervals is tried


def values_at(problem: Problem, order: Array, index: int, state: Mapping[str, Any]) -> StepValues:
    """A step that starts from this state, with none of its results worked out yet."""
    sample = None if problem.kind.all_samples else int(order[index])
    return problem.step_values(sample, {**inputs_at(problem, order, index), **state})


class BlankStep(NamedTuple):
    """An earlier step whose new weights were not all written, and so may hide a mistake."""

    values: StepValues  # with the results of only those stages that are on the sheet
    written: Mapping[str, Array]  # for each part of the state: its figures, and NaN where blank


@dataclass(frozen=True, eq=False)
class Calculation:
    """The step so far, by one reading of the sheet."""

    values: StepValues  # with every digit kept
    bounds: Mapping[str, Interval] = field(default_factory=dict)  # what the student may be carrying
    page: Mapping[str, Array] = field(default_factory=dict)  # the same values as they are written
    clean: bool = True  # it has taken up none of the student's errors
    lapsed: bool = False  # the sheet has left it, and it only tells which figures are correct
    keeps: int | None = None  # if set, every result that is not written is rounded to this
    blank_steps: tuple[BlankStep, ...] = ()
    earlier: tuple[dict[str, Array], ...] = ()  # the state before some earlier steps
    convention: Mapping[str, Any] = field(default_factory=dict)  # values changed in every step

    @property
    def as_written(self) -> StepValues:
        """The step's values, with the student's own rounded figures where there are any."""
        return self.values.changed(**self.page) if self.page else self.values

    def going_on(self, key: str, value: Any, bound: Any = None, page: Any = None) -> "Calculation":
        """The calculation with one more result."""
        return replace(
            self,
            values=self.values.changed(**{key: value}),
            bounds=self.bounds if bound is None else {**self.bounds, key: bound},
            page=self.page if page is None else {**self.page, key: page},
        )


def best_fitting(calculations: list[Calculation], scores: list[float]) -> dict[int, Calculation]:
    """By index, those that fit the largest share of a stage's figures.

    A clean one stays in any case, as `lapsed`. It comes back if it alone fits a whole stage.
    """
    best = max(score for c, score in zip(calculations, scores, strict=True) if not c.lapsed)
    kept = {
        index: replace(calculation, lapsed=False)
        for index, calculation in enumerate(calculations)
        if (best < scores[index] == 1 if calculation.lapsed else scores[index] == best)
    }
    if not any(calculation.clean for calculation in kept.values()):
        clean = (index for index, calculation in enumerate(calculations) if calculation.clean)
        index = max(clean, key=scores.__getitem__)
        kept[index] = replace(calculations[index], lapsed=True)
    return kept


class Outcome(NamedTuple):
    """What a stage gives in one calculation."""

    calculation: Calculation
    stage: Stage
    value: Any
    ways: Interval | None  # what each honest way of rounding gives, along the last axis

    def unwritten(self) -> Calculation:
        """How it goes on if nothing is written: from any result that honest rounding gives."""
        calculation, key, keeps = self.calculation, self.stage.key, self.calculation.keeps
        if self.ways is None:
            return calculation.going_on(key, self.value)
        low, high = self.ways.low.min(axis=-1), self.ways.high.max(axis=-1)
        bound = Interval(np.maximum(low, -UNBOUNDED), np.minimum(high, UNBOUNDED))  # no overflow
        decimals = calculation.values.decimals if keeps is None else keeps
        rounded = Interval(*(round_by_hand(end, decimals) for end in bound))
        if keeps is None:
            return calculation.going_on(key, self.value, bound.hull(rounded))
        return calculation.going_on(key, round_by_hand(self.value, decimals), rounded)


def outcomes(calculation: Calculation, stage: Stage, decimals: int) -> list[Outcome]:
    """One outcome of arithmetic; or, where the stage decides, one for each choice that is open."""
    if stage.decides:
        found = choices(stage.function, calculation.values, calculation.bounds)
        return [Outcome(calculation, stage, choice, None) for choice in found]
    value = calculation.values[stage.key]
    return [Outcome(calculation, stage, value, _ways(calculation, stage, value, decimals))]


def _ways(calculation: Calculation, stage: Stage, value: Array, decimals: int) -> Interval:
    values, exact = calculation.values, value[..., None]
    numbers = values.problem.weights.size * (len(values.x) if values.sample is None else 1)
    if numbers > MOST_NUMBERS:
        written = calculation.as_written[stage.key][..., None]
        return Interval(*[np.concatenate([exact, written], axis=-1)] * 2)
    rounding = Rounding(decimals, 5 if numbers <= FEW_NUMBERS else 2)
    functions = stage.by_hand or (stage.function,)
    names = {name for function in functions for name in parameters(function)}
    inputs = {name: _as_input(calculation, name, rounding) for name in names}
    for name, takes_top in zip(stage.linear_in, switches(len(stage.linear_in)), strict=True):
        inputs[name] = inputs[name].in_pieces(takes_top, values[name])
    if stage.monotone_in and value.shape[-1] <= FEW_FEATURES:
        name = stage.monotone_in
        inputs[name] = inputs[name].in_pieces(switches(value.shape[-1]), values[name])
    found = [Interval(exact, exact)]
    for function in functions:
        rounding.operations = 0
        result = function(*(inputs[name] for name in parameters(function)))
        bounded = result if isinstance(result, Bounded) else Bounded.given(result, rounding)
        found.append(_where_possible(bounded.intervals(), exact))
    return Interval(*(np.concatenate(ends, axis=-1) for ends in zip(*found, strict=True)))


def _as_input(calculation: Calculation, name: str, rounding: Rounding) -> Any:
    value = calculation.values[name]
    if not (isinstance(value, float) or (isinstance(value, np.ndarray) and value.dtype == float)):
        return value
    if name in ("rate", "radius") and (scheduled := _scheduled(calculation.values, name, rounding)):
        return Bounded.either(scheduled)
    state = (stage.replaces for stage in calculation.values.problem.stages)
    is_factor = name not in ("x", *state) and np.ndim(value) < 2
    return Bounded.given(calculation.bounds.get(name, value), rounding, is_factor)


def _scheduled(values: StepValues, key: str, rounding: Rounding) -> list[Bounded]:
    """A rate or a radius that has to be worked out from its schedule first."""
    phase = phase_at(values.problem.plan, values.index)
    schedule = getattr(phase, key)
    n = (values.index - phase.first) // schedule.every
    if schedule.decay in ("constant", "table") or not n or values[key] <= schedule.floor:
        return []
    if schedule.decay != "geometric":
        decay: Any = DECAYS[schedule.decay]
        return [decay(schedule, Bounded.given(float(n), rounding))]
    recent = min(n, RECENT_PERIODS)
    from_the_last = Bounded.given(schedule.start * schedule.factor ** (n - recent), rounding)
    for _ in range(recent):
        rounding.operations = 0  # each is rounded as the one before was
        from_the_last = from_the_last * schedule.factor
    return [from_the_last, schedule.start * Bounded.given(schedule.factor**n, rounding)]


def _where_possible(ways: Interval, exact: Array) -> Interval:
    """Nobody rounds a divisor to 0. But if a guard digit comes near that, anything can result."""
    is_open = ~(ways.high - ways.low < UNBOUNDED**0.5)
    is_open[..., 0] = ~np.isfinite(ways.high - ways.low)[..., 0]
    return Interval(np.where(is_open, exact, ways.low), np.where(is_open, exact, ways.high))
