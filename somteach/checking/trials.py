"""Trying mistakes on a stage, to see which of the written figures each would give."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from somteach.checking.calculation import Outcome
from somteach.checking.figures import Figures
from somteach.core.numbers import Array
from somteach.models.mistake import Mistake
from somteach.models.stage import Stage
from somteach.models.values import StepValues

# These would make a pair with almost anything.
_NEVER_IN_PAIRS = {"sign-lost", "not-updated", "normalized", "transposed", "units-swapped"}


class Trial(NamedTuple):
    """What one mistake, or two, would give, and which written figures are like that."""

    mistakes: tuple[Mistake, ...]
    values: StepValues
    result: Array
    exactly: Array  # the figure is the result, rounded
    roughly: Array  # it is as near as rounding along the way would leave it

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(mistake.code for mistake in self.mistakes)

    @property
    def has_many_ways(self) -> bool:
        return any(mistake.evidence == "two figures" for mistake in self.mistakes)


def since_the_winner(stages: Sequence[Stage], stage: Stage) -> list[Stage]:
    """A stage, and those before it whose mistakes can show in it."""
    before = list(stages[: stages.index(stage) + 1])
    winners = [index for index, other in enumerate(before) if other.shape == "winner"]
    return before[winners[-1] + 1 :] if winners else before


class Trials:
    """A stage's mistakes, tried only when they are asked for."""

    def __init__(self, right: Outcome, figures: Figures, wrong: Array) -> None:
        self.calculation, self.stage, self.right, ways = right
        self.figures, self.wrong = figures, wrong
        calculation, stages = right.calculation, right.calculation.values.problem.stages
        self.blank = [s.key for s in stages if s.key not in calculation.values.on_the_sheet]
        recent = since_the_winner(stages, self.stage)
        self.catalog = list(dict.fromkeys(m for other in recent for m in other.mistakes))
        # Students go on from the figures that they wrote, or from every digit.
        worked_again = [other.key for other in recent if other.key in self.blank]
        self.starts = [
            start.without(worked_again).changed(written=figures.values, earlier=calculation.earlier)
            for start in dict.fromkeys([calculation.as_written, calculation.values])
        ]
        self.spread = np.zeros(figures.values.shape)  # how far rounding can move each line
        if ways:
            above, below = ways.high.max(axis=-1) - self.right, self.right - ways.low.min(axis=-1)
            self.spread = np.maximum(above, below).max(axis=-1, keepdims=True)

    def _tried(self, ways: Iterable[tuple[tuple[Mistake, ...], StepValues]]) -> list[Trial]:
        """Those that come near a wrong figure."""
        made = list(ways)
        if not made:
            return []
        figures, shape = self.figures, self.figures.values.shape
        results = np.array([np.broadcast_to(values[self.stage.key], shape) for _, values in made])
        off, change = np.abs(results - figures.values), np.abs(results - self.right)
        exactly = off <= figures.leeway
        roughly = off <= figures.leeway + figures.unit / 2 + self.spread + change / 100
        is_nearer = off < np.abs(self.right - figures.values) - figures.leeway
        explains = (roughly & is_nearer & self.wrong).reshape(len(made), -1)
        roughly &= ~self.wrong | (change > 0)
        near = np.flatnonzero(explains.any(axis=1))
        return [Trial(*made[i], results[i], exactly[i], roughly[i]) for i in near]

    def singles(self, catalog: Iterable[Mistake]) -> list[Trial]:
        """Each of these mistakes, in every way."""
        ways = (((m,), way) for m in catalog for start in self.starts for way in m.ways(start))
        return self._tried(ways)

    @cached_property
    def pairs(self) -> list[Trial]:
        """Two mistakes at once, each in its first two ways."""
        start, key = self.starts[0], self.stage.key
        firsts = {
            m: [way for way in islice(m.ways(start), 2) if (way[key] != start[key]).any()]
            for m in self.catalog
            if m.code not in _NEVER_IN_PAIRS
        }
        return self._tried(
            ((first, second), _with_notes(once, twice))
            for first, second in combinations(firsts, 2)
            if first.alters != second.alters and (firsts[second] or second.code == "wrong-rate")
            for once in firsts[first]
            for twice in islice(second.ways(once.changed(note="")), 2)
        )

    @cached_property
    def in_blank_steps(self) -> list[Trial]:
        """Each habit, as if it was followed in the steps whose weights are not all written."""
        if not self.calculation.blank_steps:
            return []
        stages = self.calculation.values.problem.stages
        habits = dict.fromkeys(m for stage in stages for m in stage.mistakes if m.habit)
        return self._tried(((habit,), way) for habit in habits for way in self._replays(habit))

    def _replays(self, habit: Mistake) -> Iterator[StepValues]:
        """This step's values, for each way of following the habit."""
        blank, past = np.full((), np.nan), self.calculation.blank_steps
        ways = len(list(habit.ways(past[0].values.changed(written=blank))))
        for way in range(ways):
            state: dict[str, Array] = {}
            for values, written in past:
                values = values.changed(written=blank, **state)
                values = next(islice(habit.ways(values), way, None), values)
                for stage in values.problem.state_stages:
                    own = written[stage.replaces]
                    state[stage.replaces] = np.where(np.isnan(own), values[stage.key], own)
            now = self.starts[-1].without(self.blank).changed(written=blank, **state)
            if self.stage.replaces:
                now = next(islice(habit.ways(now), way, None), now)
            usual = "Your figures are what comes of doing so where you left weights blank."
            yield now.changed(note=values.get("note") or usual)


def _with_notes(first: StepValues, second: StepValues) -> StepValues:
    return second.changed(note=f"{first.get('note', '')} {second.get('note', '')}".strip())
