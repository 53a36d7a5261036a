"""One stage's figures held against every chain, and the values that each chain goes on with."""

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.judging.diagnosis import Diagnosis
from somteach.checking.judging.figures import Figures
from somteach.checking.stages import Stage
from somteach.core.numbers import Array


class Comparison:
    """A figure is `correct` if a clean chain gives it, and `accepted` if any chain does.

    `values` start as what the rule gives, chains × units × columns. The `take` methods put the
    student's figures into them, so that the next stage starts from what the student had.
    """

    def __init__(self, stage: Stage, work: Working, figures: Figures) -> None:
        self.stage, self.work, self.figures = stage, work, figures
        self.workings = [work]  # that a new mistake may have been made on top of
        self.expected = stage.work_out(work)
        self.values = self.expected.copy()
        own, clean = work.habits.own, work.habits.clean
        self._own_values = self.values[own]  # a view: to write here is to write in `values`
        fits = figures.near(self.expected)
        if (figures.written & ~fits[clean].any(axis=0)).any():
            fits = self._fits_by_hand(work, self.expected)
        self.correct, self.accepted = fits[clean].max(axis=0), fits.max(axis=0)
        # Correct, yet not what comes of an earlier wrong figure: so that one was only miscopied.
        back_on_track = self.correct & ~fits[own].any(axis=0)
        np.copyto(self._own_values, self.values[clean], where=back_on_track)

    def _fits_by_hand(self, work: Working, plain: Array) -> Array:
        """Which figures each chain gives, by any honest way of working a line."""
        stage, figures, decimals = self.stage, self.figures, self.figures.most_decimals
        usual = np.array([plain, *stage.usual_roundings(work, decimals)])
        fits = figures.near(usual).max(axis=0)
        close = figures.close_to(plain)
        if not (close & ~fits.any(axis=0)).any():
            return fits
        along_a_line = 1 if stage.name == "weights" else 0
        for kept in (decimals, decimals + 1):
            for result in stage.other_roundings(work, kept):
                # People work a whole line one way, so it must give all of one, plain slips aside.
                near = figures.near(result)
                missed = close & ~near.any(axis=0)
                fits |= near & ~missed.any(axis=along_a_line, keepdims=True)
        return fits

    @property
    def wrong(self) -> Array:
        return self.figures.written & ~self.accepted

    @property
    def is_correct(self) -> bool:
        """Whether every written figure is correct."""
        return bool((self.correct == self.figures.written).all())

    def excuse(self, excused: Working) -> None:
        """Accept what comes of a working with a mistake that has already been pointed out."""
        figures = self.figures
        plain = self.stage.work_out(excused)
        fits = self._fits_by_hand(excused, plain).any(axis=0)
        self.workings.append(excused)
        if (fits & ~self.accepted).any():
            np.copyto(self._own_values, plain[excused.habits.own], where=fits | ~figures.written)
            self.accepted, self.work = self.accepted | fits, excused

    def take_errors(self, diagnosis: Diagnosis) -> None:
        """Put the wrong figures into the own chains, with the digits that were not written."""
        figures, whole, own = self.figures, diagnosis.whole, self.work.habits.own
        if whole:
            np.copyto(self._own_values, whole.values[own], where=~figures.written)
            self.work = self.work._replace(measure=whole.work.measure, power=whole.work.power)
        np.copyto(self._own_values, figures.values, where=self.wrong)
        weights = self.work.weights.copy()
        for (unit, _), trial in diagnosis.trials.items():
            # A mistake is in the whole line, even in figures that it changed too little to show.
            units = slice(None) if trial is whole else slice(unit, unit + 1)
            theirs = trial.values[own]
            fits = figures.near(theirs)
            np.copyto(self._own_values[:, units], theirs[:, units], where=fits[:, units])
            if any(mistake.reach == "weights" for mistake in trial.mistakes):
                weights[own, units] = trial.work.weights[own, units]
        self.work = self.work._replace(weights=weights)

    def take_written(self) -> None:
        """Chains that go on from the page take its figures: the clean ones, only if correct."""
        habits, figures = self.work.habits, self.figures
        copies = habits.copies_h if self.stage.name in ("h", "output") else habits.copies
        for chains, taken in ((habits.own, figures.written), (habits.clean, self.correct)):
            np.copyto(self.values[chains], figures.values, where=copies[chains, None, None] & taken)
