"""Drawing a template's numbers, and changing them a row at a time until a draw is fair."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

import numpy as np

from somteach.checking.figures import asked_decimals
from somteach.checking.judge import LISTED_CELLS, STEPS_BY_HAND
from somteach.checking.solution import judged_solution
from somteach.checking.variants.drawing import Drawer, numbers_of
from somteach.checking.variants.fairness import Profile, confusions, has_close_call, profile
from somteach.core.errors import InputError, counted
from somteach.core.numbers import Array
from somteach.runs.problem import Problem
from somteach.sheets.files import cells_in_a_step

MARGIN = 5  # units of the last decimal, by which a winner must at least lead
BATCH_MARGIN = 2  # with a contest for each sample in each step, few draws could meet more
STACK = 64  # draws that are run side by side, if the model can
EFFORT = 30_000  # steps that may be tried for one variant, a stack's counting as a few
PATIENCE = 150  # changes to a draw, before it is given up
PROBES = 8  # draws that must all hide a mistake, for the settings to get the blame
GROWTH = 10  # how much larger than the template's a variant's weights may become

_REASONS = {
    "close": "the winner nearly always leads by less than {margin:.2g} at some step, so rounding "
    "could change it. Ask for more decimals, or use fewer units or steps, or a wider range",
    "unlike": "too few draws have two or more winning units, with as many moves, resets and "
    "repulsions as the template has. Use fewer steps, or starting weights in the samples' range",
    "hidden": "common mistakes would give the same figures as one another, or as the right answer. "
    "Ask for more decimals, or use more varied numbers",
    "large": "the weights grow too large to work by hand. Lower the rate",
    "taken": "its numbers allow too few different problems. Give the samples or the weights "
    "another decimal, a wider range or another feature",
}


def variant_key(problem: Problem) -> bytes:
    """What tells one variant from another. A set of these is the quickest `taken`."""
    return b"".join(part.tobytes() for part in numbers_of(problem))


class Search:
    """Draws variants of one template, and knows what can be asked of them."""

    def __init__(self, template: Problem) -> None:
        cells = template.steps * cells_in_a_step(template)
        if cells > LISTED_CELLS or template.steps > STEPS_BY_HAND or len(template.samples) > 100:
            raise InputError(
                f"This problem has no fair variant: {counted(template.steps, 'step')} of "
                f"{counted(template.units, 'unit')} on {counted(len(template.samples), 'sample')} "
                "are too much to work by hand. Use fewer."
            )
        self.template, self.drawer = template, Drawer(template)
        self.unit = 10.0 ** -asked_decimals(template)
        self.judged = judged_solution(template)
        scores = (j.ways for j in self.judged if j.stage is template.stages[0] and j.ways)
        widest = max((float((s.high - s.low).max()) for s in scores), default=0)
        least = BATCH_MARGIN if template.kind.all_samples else MARGIN
        are_counts = template.decimals == 0 and not widest  # which no rounding can change
        self.margin = (0.5 if are_counts else max(least * self.unit, widest / 2)) * (1 - 1e-9)
        self.own = profile(template, numbers_of(template), self.margin)
        shown = len(template.samples if template.kind.all_samples else set(template.sample_order()))
        # On a coarse grid or at a low rate, as many weights may stay as do in the template.
        rates, step = template.run(progress=False).rates, 10.0**-self.drawer.sample_grid.decimals
        may_stay = step == 1 or rates.min() * step < 2 * self.unit * (1 - 1e-9)
        self.most_unchanged = self.own.unchanged * may_stay
        self.fewest_winners = min(2, template.units, shown) if self.own.winners else 0

    @cached_property
    def hidden(self) -> set[tuple[str, str]]:
        """The confusions that come with the settings, whatever the numbers."""
        draws = self.drawer.draws(50, np.random.RandomState(0))
        usable = np.flatnonzero(draws[0].any(axis=-1).all(axis=-1))[:PROBES]
        probes = [self.drawer.problem(draws, index) for index in usable]
        return set.intersection(*map(confusions, probes or [self.template]))

    @np.errstate(all="ignore")  # a draw may blow up
    def find(self, random: np.random.RandomState, taken: Collection[object]) -> Problem:
        """A fair variant, or an error that names the commonest fault."""
        count = STACK if self.template.kind.stacks else 1
        seen, effort, rounds = Counter[str](), 0, 0
        while effort < EFFORT:
            if rounds % PATIENCE == 0:
                draws, fewest = self.drawer.draws(count, random), np.full(count, np.inf)
                blame = np.zeros(draws[0].shape[:2])
            tried = self.drawer.varied(draws, blame, random)
            numbers = tried if count > 1 else [part[0] for part in tried]
            found = profile(self.template, numbers, self.margin)
            faults = self._faults(found)
            total = np.atleast_1d(sum(faults.values()))
            for own, new in zip(draws, tried, strict=True):
                own[total <= fewest] = new[total <= fewest]
            blame = np.where((total <= fewest)[:, None], found.close_calls, blame)
            fewest = np.minimum(fewest, total)
            seen.update({name: np.count_nonzero(n) / count for name, n in faults.items()})
            for index in np.flatnonzero(total == 0)[:8]:
                problem = self.drawer.problem(tried, index)
                if not (fault := self._last_fault(problem, taken)):
                    return problem
                seen[fault] += 10
                effort += 4 * self.template.steps
            effort, rounds = effort + self.template.steps * (1 + count // 16), rounds + 1
        reason = _REASONS[seen.most_common(1)[0][0]].format(margin=self.margin)
        raise InputError(f"This problem has no fair variant: {reason}.")

    def _faults(self, found: Profile) -> dict[str, Array]:
        """How many faults of each kind a draw's run has."""
        own, samples = self.own, self.template.samples
        excesses = (
            np.abs(found.moves - own.moves),
            np.abs(found.events - own.events),
            found.unchanged - self.most_unchanged,
            self.fewest_winners - found.winners,
            found.repeats - own.repeats,
        )
        return {
            "close": found.close_calls.sum(axis=-1),
            "unlike": np.maximum(excesses, 0).sum(axis=0),
            "large": ~(found.largest <= GROWTH * max(own.largest, np.nanmax(np.abs(samples)))),
        }

    def _last_fault(self, problem: Problem, taken: Collection[object]) -> str:
        """What else is wrong with a draw. These checks are slower, so few draws come to them."""
        key = variant_key(problem)
        if key in taken or key == variant_key(self.template):
            return "taken"
        if self.own.moves and confusions(problem) - self.hidden:
            return "hidden"
        if any(has_close_call(step.values, self.margin) for step in problem.run(progress=False)):
            return "close"
        # So far it was run with the template's scales.
        faults = self._faults(profile(problem, numbers_of(problem), self.margin))
        return next((name for name, count in faults.items() if count), "")
