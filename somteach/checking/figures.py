"""What a student wrote in one step, and what it means for a value to fit it."""

from collections.abc import Mapping
from string import digits

import numpy as np

from somteach.checking.bounds import Interval
from somteach.core.numbers import Array
from somteach.models.stage import Stage
from somteach.models.values import StepValues
from somteach.runs.problem import Problem
from somteach.sheets.layout import Figure, Place, places_of

FEWEST_DECIMALS = 2  # that are expected, where a problem asks for no precision
# Calculations that are followed at once: those that only close calls part, and those with errors.
MOST_CLEAN, MOST_OTHERS = 256, 4
CLEAN_STEPS = 2_000  # in all, so that a long run with many close calls still ends soon


def asked_decimals(problem: Problem) -> int:
    return FEWEST_DECIMALS if problem.decimals is None else problem.decimals


def leeway(written: Array | float, unit: Array | float) -> Array:
    """Half a unit of the last decimal, inclusive: both 0.62 and 0.63 are near 0.625."""
    return unit * (0.5 + 1e-7) + 1e-11 * np.abs(written)


def rounding_to(figures: Array, unit: Array | float) -> Interval:
    """The values that round to each figure, perhaps by way of a guard digit."""
    return Interval(figures - 0.56 * unit, figures + 0.56 * unit)


def due_units(stage: Stage, values: StepValues) -> Array:
    """Which units need a figure."""
    return values.call(stage.due) if stage.due else np.ones(values.problem.units, dtype=bool)


def for_each_figure(units: Array, stage: Stage, shape: tuple[int, ...]) -> Array:
    """What holds for each unit, spread over a stage's result."""
    return np.broadcast_to(units[:, None] if stage.shape == "vector" else units, shape)


class SheetStep:
    """One step of a sheet. If it is not `listed`, it has nothing written, and no blank cells."""

    def __init__(
        self, problem: Problem, number: int, entries: Mapping[Place, Figure], listed: bool
    ) -> None:
        self.problem, self.number, self.entries, self.listed = problem, number, entries, listed
        columns = {place.column.rstrip(digits) for place in entries}
        self.on_the_sheet = {stage.key for stage in problem.stages if stage.column in columns}
        self.most_clean = min(max(CLEAN_STEPS // problem.steps, MOST_OTHERS), MOST_CLEAN)

    def has_cells(self, stage: Stage) -> bool:
        """Whether a stage gets verdicts in this step."""
        is_asked = bool(stage.column) and stage.need != "unasked"
        return stage.key in self.on_the_sheet or (self.listed and is_asked)


class Figures:
    """What is written for a stage whose result has this shape. So has each of the arrays."""

    def __init__(self, step: SheetStep, stage: Stage, shape: tuple[int, ...]) -> None:
        self.places = places_of(stage, step.number, shape)
        asked = step.problem.decimals
        found = [step.entries.get(place) or Figure("") for place in self.places]
        self.values = np.array([figure.value for figure in found], dtype=float).reshape(shape)
        self.written = ~np.isnan(self.values)
        self.typed_decimals = typed = np.array([figure.decimals for figure in found]).reshape(shape)
        self.decimals = np.maximum(typed, FEWEST_DECIMALS) if asked is None else 0 * typed + asked
        self.unit = 10.0**-self.decimals  # of the last decimal: 0.01 for two
        self.leeway = leeway(self.values, self.unit)

    def near(self, values: Array) -> Array:
        """Which figures are these values, rounded."""
        return np.abs(values - self.values) <= self.leeway

    def within(self, ways: Interval) -> Array:
        """Which figures are a value of one of these intervals, rounded."""
        below, above = self.values - self.leeway, self.values + self.leeway
        return ((ways.low <= above[..., None]) & (below[..., None] <= ways.high)).max(axis=-1)
