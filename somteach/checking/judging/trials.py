"""Trying mistakes on a stage, to see which of the written figures each would give."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.judging.figures import Figures
from somteach.checking.mistakes import Mistake, updates
from somteach.checking.mistakes.schedules import implies
from somteach.checking.stages import Stage
from somteach.core.numbers import Array, round_by_hand

# These would make a pair with almost anything.
_NEVER_IN_PAIRS = {"sign-lost", "not-updated", "normalized", "transposed", "units-swapped"}
# The wrong forms of an update that are also tried at a wrong rate.
_AT_ANY_RATE = {"change-only", "weight-not-subtracted", "not-repelled", "decay-omitted"}


class Trial(NamedTuple):
    """What one mistake, or two, would give, and which written figures are like that."""

    mistakes: tuple[Mistake, ...]
    work: Working
    values: Array
    fits: Array
    truncated: Array | None = None  # those of `fits` that have had digits cut off

    @property
    def codes(self) -> tuple[str, ...]:
        return tuple(mistake.code for mistake in self.mistakes)

    def gives(self, line: Array) -> bool:
        """Whether every figure of a line fits."""
        return not np.count_nonzero(line & ~self.fits)


class Trials:
    """A stage's mistakes, tried on each of the `workings` only when they are asked for."""

    def __init__(
        self, stage: Stage, workings: list[Working], figures: Figures, familiar: Collection[str]
    ) -> None:
        self.stage, self.figures, self.familiar = stage, figures, familiar
        self.workings = [work._replace(written=figures.units) for work in workings]
        self.right = np.concatenate([stage.work_out(work) for work in workings])

    def _try(self, made: tuple[Mistake, ...], work: Working) -> Trial:
        results = self.stage.usual_results(work, self.figures.most_decimals)
        return Trial(made, work, results[0], self.figures.fit(results))

    def _try_each(self, catalog: Iterable[Mistake]) -> list[Trial]:
        return [
            self._try((mistake,), altered)
            for mistake in catalog
            for work in self.workings
            for altered in mistake.ways(work)
        ]

    @cached_property
    def singles(self) -> list[Trial]:
        """Every mistake in every way, unless one that the student has made before says it all."""
        again = self._try_each(m for m in self.stage.mistakes if m.code in self.familiar)
        if any(trial.gives(self.figures.written) for trial in again):
            return again
        return again + self._try_each(m for m in self.stage.mistakes if m.code not in self.familiar)

    @cached_property
    def pairs(self) -> list[Trial]:
        """Two mistakes at once, each in its first two ways."""
        work, trials = self.workings[-1], []
        right = self.stage.work_out(work)
        showing = {t.codes[0] for t in self.singles if not np.array_equal(t.values, right)}
        catalog = [m for m in self.stage.mistakes if m.code in showing - _NEVER_IN_PAIRS]
        for first, second in combinations(catalog, 2):
            if first.alters == second.alters:
                continue
            for once in islice(first.ways(work), 2):
                for twice in islice(second.ways(once._replace(note="")), 2):
                    note = f"{once.note} {twice.note}".strip()
                    trials.append(self._try((first, second), twice._replace(note=note)))
        return trials

    def at_any_rate(self, line: Array, in_other_forms: bool) -> list[Trial]:
        """The update at whatever rate gives a line: in its right form, or in a wrong one."""
        if updates.wrong_rate not in self.stage.mistakes:
            return []
        work = self.workings[-1]
        forms: list[tuple[tuple[Mistake, ...], Working]] = [((), work)]
        if in_other_forms:
            others = [mistake for mistake in self.stage.mistakes if mistake.code in _AT_ANY_RATE]
            forms += [((mistake,), way) for mistake in others for way in mistake.ways(work)]
        found = []
        for made, form in forms:
            for trial in self._at_closest_rate(made, form, line):
                if trial.gives(line):
                    found.append(trial)
                    break
        return found

    def _at_closest_rate(
        self, made: tuple[Mistake, ...], work: Working, line: Array
    ) -> Iterator[Trial]:
        """The rate that comes closest by least squares, at one decimal and then at more."""
        start = self.stage.work_out(work._replace(rate=0.0, normalize=False))[0][line]
        end = self.stage.work_out(work._replace(rate=1.0, normalize=False))[0][line]
        full_move, their_move = end - start, self.figures.values[line] - start
        closest = full_move @ their_move / (full_move @ full_move)
        if not work.normalize and np.abs(closest * full_move - their_move).max() > self._too_far:
            return
        for rate in dict.fromkeys(float(round_by_hand(closest, places)) for places in (1, 2, 3, 4)):
            if not 0 < abs(rate) <= max(1, 10 * work.rate):
                continue
            causes, note = [updates.sign_reversed] if rate < 0 else [], ""
            if abs(rate) != work.rate:
                swapped = abs(abs(rate) + work.rate - 1) < 0.005
                causes.append(updates.rate_swapped if swapped else updates.wrong_rate)
                note = implies("rate", abs(rate), work.rate)
            if made or causes:
                yield self._try((*made, *causes), work._replace(rate=rate, note=note))

    @cached_property
    def _too_far(self) -> float:
        """A gap from the first chain's value that no other honest rounding could close."""
        own = self.right[self.workings[0].habits.own]
        return 5 * float(self.figures.last_place.max() + np.abs(own - own[0]).max())
