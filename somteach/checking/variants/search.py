"""Drawing a template's numbers again and again, until a draw is fair."""

from collections import Counter
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from somteach.checking.judging.chains import LISTED_CELLS, STEPS_BY_HAND
from somteach.checking.variants import fairness
from somteach.checking.variants.drawing import grids
from somteach.core.errors import InputError, counted
from somteach.core.loop import advance, first_state
from somteach.core.numbers import Array, trimmed
from somteach.core.problem import Problem
from somteach.files.sheets import cells_in_a_step

EFFORT = 20_000  # steps that may be tried for one variant
FULL_CHECK = 40  # what it costs, in steps, to follow a promising draw under every habit
PATIENCE = 12  # single samples that are drawn again before everything is
PROBES = 8  # draws that must all hide a mistake, for the settings to get the blame
GROWTH = 10  # how much larger than the template's a variant's weights may become

_REASONS = {
    "close": "the winner nearly always leads by less than {margin} at some step, so rounding could "
    "change it. Ask for more decimals, or use fewer units or steps, or numbers further apart",
    "dull": "too few draws have two or more winning units, with the resets or repelled units that "
    "the template has. Use more samples, or starting weights in the samples' range",
    "hidden": "common mistakes would give the same figures as one another, or as the right answer. "
    "Ask for more decimals, or use more varied numbers",
    "large": "the weights grow too large to work by hand. Lower the rate",
    "taken": "its numbers allow too few different problems. Give the samples or the weights "
    "another decimal, a wider range or another feature",
}


def variant_key(problem: Problem) -> bytes:
    """What tells one variant from another. A set of these is the quickest `taken`."""
    return problem.samples.tobytes() + np.ascontiguousarray(first_state(problem)).tobytes()


class Search:
    """Draws variants of one template, and knows what can be asked of them."""

    def __init__(self, template: Problem) -> None:
        cells = template.steps * cells_in_a_step(template)
        if cells > LISTED_CELLS or template.steps > STEPS_BY_HAND or len(template.samples) > 1000:
            raise InputError(
                f"This problem has no fair variant: {counted(template.steps, 'step')} of "
                f"{counted(template.units, 'unit')} on {counted(len(template.samples), 'sample')} "
                "are too much to work by hand. Use fewer."
            )
        self.template = template
        self.sample_grid, self.weight_grid = grids(template)
        self.trace = trace = template.run(progress=False)
        self.largest = GROWTH * max(np.abs(trace.state).max(), np.nanmax(np.abs(template.samples)))
        own_run = self._run(template.samples, first_state(template))
        self.must_teach = any(look.teaches for look, _ in own_run)
        shown = len(template.samples) if template.kind.family == "batch" else len(set(trace.order))
        self.fewest_winners = 0 if template.kind.family == "pca" else min(2, template.units, shown)

    @cached_property
    def hidden(self) -> set[tuple[str, str]]:
        """The confusions that come with the settings, whatever the numbers."""
        random = np.random.RandomState(0)
        probes = (self._problem(*self._draw(random)) for _ in range(PROBES))
        with np.errstate(all="ignore"):
            found = [fairness.confusions(next(fairness.honest_workings(p))) for p in probes]
        return set.intersection(*found)

    def find(self, random: np.random.RandomState, taken: Collection[Any]) -> Problem:
        """A fair variant, or an error that names the fault on which most effort was spent."""
        faults: Counter[str] = Counter()
        effort, retries, too_close = 0, 0, None
        with np.errstate(all="ignore"):
            while effort < EFFORT:
                if too_close is None or retries == PATIENCE * len(self.template.samples):
                    (samples, state), retries = self._draw(random), 0
                else:  # most of the draw was fine, so only the sample at fault is drawn again
                    self._draw_sample(samples, too_close, random)
                    retries += 1
                fault, too_close, steps = self._screen(samples, state)
                effort += 1 + steps
                if not fault:
                    problem = self._problem(samples, state)
                    if not (fault := self._fault(problem, taken)):
                        return problem
                    effort += FULL_CHECK
                faults[fault] += 1 if fault in ("close", "dull") else FULL_CHECK
        margin = trimmed(fairness.margin_of(self.template), 8)
        reason = _REASONS[faults.most_common(1)[0][0]].format(margin=margin)
        raise InputError(f"This problem has no fair variant: {reason}.")

    def _draw(self, random: np.random.RandomState) -> tuple[Array, Array]:
        template = self.template
        samples: Array = np.full(template.samples.shape, np.inf)  # like no sample that is drawn
        for sample in range(len(samples)):
            self._draw_sample(samples, sample, random)
        if template.top_down is None:
            return samples, self.weight_grid.draw(template.units, random)
        # ART1's two matrices belong together, so they only have their features shuffled.
        features = random.permutation(template.samples.shape[1])
        return samples, np.hstack([template.weights[:, features], template.top_down[:, features]])

    def _draw_sample(self, samples: Array, index: int, random: np.random.RandomState) -> None:
        """Fill in one sample: if the grid allows, one that is new and not all zeros."""
        rows = self.sample_grid.draw(8, random)
        usable = rows.any(axis=1)
        new = usable & ~(rows[:, None] == samples).all(axis=2).any(axis=1)
        choices = rows[new] if new.any() else rows[usable]
        row = choices[0] if len(choices) else self.sample_grid.high
        samples[index] = np.where(np.isnan(self.template.samples[index]), np.nan, row)

    def _run(self, samples: Array, state: Array) -> Iterator[tuple[fairness.Look, Array]]:
        """Run the template's rule on other numbers, which is cheaper than making them a Problem."""
        problem, order = self.template, self.trace.order
        look_at = fairness.LOOKS[problem.kind.family]
        steps = advance(problem, order, state, 0, len(order), samples)
        for sample, (outcome, after) in zip(order.tolist(), steps, strict=True):
            x = samples if problem.kind.family == "batch" else samples[sample]
            yield look_at(problem.network, state, x, sample, outcome), after
            state = after

    def _screen(self, samples: Array, state: Array) -> tuple[str, int | None, int]:
        """What is wrong with the exact run, the sample to blame, and how many steps that took."""
        winners, teaches = set[int](), False
        for steps, (look, after) in enumerate(self._run(samples, state), 1):
            if not np.abs(after).max() <= self.largest:
                return "large", None, steps
            if look.too_close is not None:
                return "close", look.too_close, steps
            winners.update(look.winners)
            teaches |= look.teaches
        is_dull = len(winners) < self.fewest_winners or (self.must_teach and not teaches)
        return "dull" if is_dull else "", None, self.template.steps

    def _problem(self, samples: Array, state: Array) -> Problem:
        template = self.template
        if template.start == "uncommitted":
            return template.replace(samples=samples)
        parts = np.hsplit(state, state.shape[1] // samples.shape[1])
        turned = template.units_in == "columns"
        keys = {
            key: part.T if turned else part
            for key, part in zip(("weights", "top_down"), parts, strict=False)
        }
        return template.replace(samples=samples, units_in="columns" if turned else None, **keys)

    def _fault(self, problem: Problem, taken: Collection[Any]) -> str:
        """What is wrong with a draw that passed the screen, if anything."""
        key = variant_key(problem)
        if key in taken or key == variant_key(self.template):
            return "taken"
        for work in fairness.honest_workings(problem):
            if not fairness.habits_agree(work):
                return "close"
            if work.step == 0 and fairness.confusions(work) - self.hidden:
                return "hidden"
        return ""
