"""For marks, following through must not pay for skipping the work."""

import numpy as np

from somteach.checking.cells import Verdict
from somteach.checking.expected.working import Working
from somteach.checking.judging.diagnosis import Diagnosis
from somteach.checking.judging.figures import Figures
from somteach.checking.mistakes.slips import ARITHMETIC
from somteach.core.numbers import Array, ordinal
from somteach.files.sheet_layout import Place


class Marker:
    """Ends follow-through at a line that is mostly unexplained or makes later steps trivial."""

    def __init__(self, marking: bool) -> None:
        self.marking = marking
        self.ended = False  # what follows from errors earns nothing more
        self.skipped = False  # the work was plainly not done, so nor does what is right by chance
        self.zeroed: set[tuple[int, int]] = set()  # the step and unit of an h or y wrongly made 0
        self.review: list[str] = []

    def pays(self, place: Place, verdict: Verdict) -> bool:
        if verdict == "follows":
            return not self.ended and (place.step, place.unit) not in self.zeroed
        return verdict == "correct" and not self.skipped

    def look_at(self, stage: str, work: Working, figures: Figures, diagnosis: Diagnosis) -> None:
        """See whether a stage's wrong figures end the marks."""
        if not self.marking or not diagnosis.codes:
            return
        step = ordinal(work.step)
        wrong, unexplained = np.zeros_like(figures.written), np.zeros_like(figures.written)
        for spot, codes in diagnosis.codes.items():
            # A whole number is a guess, though it may look like the right figure cut short.
            guessed = figures.typed_decimals[spot] < 1 and set(codes) <= set(ARITHMETIC)
            wrong[spot], unexplained[spot] = True, guessed or not codes
            if stage in ("h", "output") and figures.values[spot] == 0:
                self.zeroed.add((step, ordinal(spot[0])))
        if stage != "weights":
            if _mostly(unexplained, figures.written):
                self._end(f"most of step {step}'s {stage} column fits no known mistake")
                # Much of ART1's sheet is rightly whole numbers, but its scores are not.
                self.skipped |= stage == "score" and figures.typed_decimals[wrong].max() < 1
            return
        for unit in np.flatnonzero(wrong.any(axis=1)).tolist():
            whose = f"unit {ordinal(unit)}'s weights in step {step}"
            if shortcut := _shortcut(figures, unit, wrong[unit], work):
                self._end(f"{whose} are {shortcut}, which makes later steps trivial")
                self.skipped |= not _only_left_out_the_rate(diagnosis, unit)
            elif _mostly(unexplained[unit], figures.written[unit]):
                self._end(f"most of {whose} fit no known mistake")

    def _end(self, reason: str) -> None:
        if not self.ended:
            self.review.append(f"Follow-through marks end here: {reason}.")
        self.ended = True


def _mostly(some: Array, written: Array) -> bool:
    """More than half, and never a single slip."""
    return bool(some.sum() > max(written.sum() / 2, 1))


def _only_left_out_the_rate(diagnosis: Diagnosis, unit: int) -> bool:
    """That honest mistake gives a copy of this step's own sample, and of no other."""
    named = [codes for (row, _), codes in diagnosis.codes.items() if row == unit]
    return any("rate-omitted" in codes and "wrong-sample" not in codes for codes in named)


def _shortcut(figures: Figures, unit: int, wrong: Array, work: Working) -> str:
    """What a unit's weights are, if they are a way to skip the work."""
    written = figures.written[unit]
    values, is_art = figures.values[unit, written], work.problem.kind.family == "art"
    bottom_up = slice(len(work.x))
    if (
        is_art
        and wrong[bottom_up].sum() > 1
        and _is_a_sample(figures.values[unit, bottom_up], work)
    ):
        return "a copy of a sample"
    if 2 * wrong.sum() < written.sum():
        return ""
    if not values.any():
        return "all zeros"
    if len(values) == 1 and figures.typed_decimals[unit].max() > 0:
        return ""  # a lone figure may equal a sample's by chance
    if is_art:  # whose templates are meant to be like the samples
        return ""
    if (work.problem.samples[:, written] == values).all(axis=1).any():
        return "a copy of a sample"
    return "" if (values % 1).any() else "whole numbers"


def _is_a_sample(weights: Array, work: Working) -> bool:
    """Whether ART1's weights are a sample, and not one that is just a template left undivided."""
    return bool((work.problem.samples == weights).all(axis=1).any() and (weights > work.x).any())
