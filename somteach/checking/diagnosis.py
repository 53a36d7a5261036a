"""Which mistakes explain a stage's wrong figures.

One figure can match a mistake by chance, so a mistake has to account for a *line*: all of the
stage's figures, or one row of them. Explanations are tried from the most convincing down, and a
figure keeps the first kind that fits it.
"""

from dataclasses import dataclass, field

import numpy as np

from somteach.checking.calculation import Outcome
from somteach.checking.figures import Figures
from somteach.checking.slips import SHORTENED, slips, truncated
from somteach.checking.trials import Trial, Trials
from somteach.core.numbers import Array
from somteach.models.mistake import Mistake

FAR = 40  # units of the last decimal: a figure further off than this is no small slip
MOST_ROWS = 12  # that are explained one by one
# On a sheet that makes little sense, a mistake that fits would be chance, so the search narrows.
NO_PAIRS_AFTER = 2  # unexplained stages; then two mistakes at once are not tried
ONLY_FAMILIAR_AFTER = 3  # unexplained stages in a row; then only mistakes already made are


@dataclass
class History:
    """What the earlier stages of a sheet have shown."""

    names_mistakes: bool
    familiar: set[str] = field(default_factory=set)  # the codes of mistakes that were plainly made
    repeats: list[Mistake] = field(default_factory=list)  # a rate of their own, used once more
    unexplained: int = 0
    unexplained_in_a_row: int = 0


class Diagnosis:
    """What explains each wrong figure of a stage, by its flat index. It adds to the history."""

    def __init__(self, right: Outcome, figures: Figures, wrong: Array, history: History) -> None:
        self.figures, self.history = figures, history
        self.codes = dict.fromkeys(np.flatnonzero(wrong).tolist(), tuple[str, ...]())
        self.best: dict[int, Trial] = {}  # the trial that explains it best
        self.perhaps: dict[int, tuple[str, ...]] = {}  # codes that fit too weakly to be named
        self.whole: Trial | None = None  # a trial that accounts for the whole stage
        self.left = wrong.copy()  # those not yet explained
        if wrong.any() and history.names_mistakes:
            self.trials = Trials(right, figures, wrong)
            self._explain()
        is_unexplained = sum(not codes for codes in self.codes.values()) > 1
        history.unexplained += is_unexplained
        if figures.written.any():
            history.unexplained_in_a_row = (history.unexplained_in_a_row + 1) * is_unexplained
        if self.whole and len(self.codes) > 1:
            self._remember(self.whole)
        if self.whole and [mistake.convention for mistake in self.whole.mistakes] == [True]:
            for index in sorted(self.best)[1:]:
                del self.codes[index]  # only the first figure in another convention is wrong

    def _remember(self, made: Trial) -> None:
        """A wrong rate is found from the figures. Once known, it also fits a line with a slip."""
        is_new = len(made.mistakes) == 1 and made.codes[0] not in self.history.familiar
        if is_new and made.has_many_ways and made.values.rate != self.trials.starts[0].rate:
            own = {key: made.values[key] for key in ("rate", "note") if key in made.values.given}
            again = Mistake(made.codes[0], lambda values: iter([values.changed(**own)]), "")
            self.history.repeats.append(again)
        self.history.familiar.update(made.codes)

    def _explain(self) -> None:
        figures = self.figures
        self.singles = self._singles()
        rights = np.array([start[self.trials.stage.key].ravel() for start in self.trials.starts])
        miscopied = {index: slips(rights[:, index], figures, index) for index in self.codes}
        explanations = [self._one_mistake, self._mistake_and_slip]
        # Figures that are only cut short are too near the right ones to show anything subtle.
        if all(SHORTENED & set(codes) for codes in miscopied.values()):
            self.singles = [trial for trial in self.singles if not trial.has_many_ways]
            explanations = [self._one_mistake]
        elif self.history.unexplained < NO_PAIRS_AFTER:
            explanations = [self._in_blank_steps, *explanations, self._two_mistakes]
        lines = _lines(figures.written, self.left)
        for explanation in explanations:
            for line in lines:
                if (wrong := line & self.left).any() and (fitting := explanation(line, wrong)):
                    self._name(fitting, wrong)
                    self.whole = self.whole or (fitting[0] if line is lines[0] else None)
        if self.whole:  # the figures may be that mistake's, with their further digits cut off
            telling = np.flatnonzero(self.trials.wrong & ~self.whole.exactly).tolist()
            is_cut = figures.near(truncated(self.whole.result, figures.unit))
            if len(telling) > 1 and is_cut[figures.written].all():
                self.codes |= {index: (*self.codes[index], "truncated") for index in telling}
        for index, codes in miscopied.items():
            if self.left.flat[index] or len(miscopied) == 1:
                # A slip of the pen is likelier than a mistake that just one figure bears out.
                first = bool(self.whole and self.whole.mistakes[0].alters in ("h", "rate"))
                both = (*self.codes[index], *codes) if first else (*codes, *self.codes[index])
                self.codes[index] = tuple(dict.fromkeys(both))
                self.left.flat[index] &= not SHORTENED & set(codes)
        self._name_lone_figures(self.left.copy())

    def _singles(self) -> list[Trial]:
        """Every mistake, unless one that the student has made before says it all."""
        trials, familiar = self.trials, self.history.familiar
        codes = {mistake.code for mistake in trials.catalog}
        repeats = [mistake for mistake in self.history.repeats if mistake.code in codes]
        again = trials.singles([m for m in trials.catalog if m.code in familiar] + repeats)
        says_it_all = any(_gives(trial, self.figures.written, self.left) for trial in again)
        if says_it_all or self.history.unexplained_in_a_row >= ONLY_FAMILIAR_AFTER:
            return again
        return again + trials.singles(m for m in trials.catalog if m.code not in familiar)

    def _name(self, trials: list[Trial], wrong: Array, exactly: bool = False) -> None:
        """Give each trial's codes to those of the figures that it gives."""
        for trial in trials:
            fits = wrong & (trial.exactly if exactly else trial.roughly)
            self.left &= ~fits
            for index in np.flatnonzero(fits).tolist():
                self.codes[index] = tuple(dict.fromkeys(self.codes[index] + trial.codes))
                best = self.best.setdefault(index, trial)
                if best.codes == trial.codes and trial.exactly.sum() > best.exactly.sum():
                    self.best[index] = trial

    # Each explanation takes a line, and its wrong figures that are still unexplained.

    def _in_blank_steps(self, line: Array, wrong: Array) -> list[Trial]:
        """One figure can show that a unit left blank never moved. Anything else takes more."""
        fitting = [trial for trial in self.trials.in_blank_steps if trial.roughly[line].all()]
        if wrong.sum() > 1:
            return _likeliest(fitting)
        was_worked = any(step.values.on_the_sheet for step in self.trials.calculation.blank_steps)
        return [trial for trial in fitting if was_worked and trial.mistakes[0].alters == "h"]

    def _one_mistake(self, line: Array, wrong: Array) -> list[Trial]:
        fitting = [trial for trial in self.singles if _gives(trial, line, wrong)]
        if wrong.sum() > 1:
            return _likeliest(fitting)
        return [t for t in fitting if not t.has_many_ways or t.codes[0] in self.history.familiar]

    def _mistake_and_slip(self, line: Array, wrong: Array) -> list[Trial]:
        def mostly_gives(trial: Trial) -> bool:
            explained = int(trial.exactly[wrong].sum())
            missed = int((~trial.roughly[line]).sum())
            return explained >= 2 * max(1, missed)

        return [t for t in self.singles if mostly_gives(t) and t.codes != ("sign-lost",)]

    def _two_mistakes(self, line: Array, wrong: Array) -> list[Trial]:
        if wrong.sum() < 2:
            return []
        fitting = [trial for trial in self.trials.pairs if _gives(trial, line, wrong)]
        if wrong.sum() == 2:
            fitting = [t for t in fitting if not (t.has_many_ways or line.shape[1:] > (2,))]
        return _likeliest(fitting)

    def _name_lone_figures(self, wrong: Array) -> None:
        """Try each mistake on what is left, figure by figure, though the rest does not fit it."""
        is_far = np.abs(self.figures.values - self.trials.right) > (FAR + 0.5) * self.figures.unit

        def tells(trial: Trial) -> bool:
            mistake = trial.mistakes[0]
            if mistake.code == "sign-lost" or mistake.code in self.history.familiar:
                return not trial.has_many_ways
            far = mistake.evidence == "far figure" and is_far[trial.exactly & wrong].all()
            if self.trials.stage.shape == "vector":  # a change of method within one is rare
                return bool(far and wrong.sum() == 1)
            is_half_the_line = mistake.alters == "terms" and trial.values.x.shape[-1] < 3
            return bool(far or (mistake.evidence == "one figure" and not is_half_the_line))

        fitting = [trial for trial in self.singles if (trial.exactly & wrong).any()]
        self._name(list(filter(tells, fitting)), wrong, exactly=True)
        if wrong.sum() == 1:
            likely = (t for t in fitting if t.mistakes[0].evidence in ("one figure", "far figure"))
            self.perhaps[int(wrong.argmax())] = tuple(dict.fromkeys(t.codes[0] for t in likely))


def _lines(written: Array, wrong: Array) -> list[Array]:
    """The whole stage, and then each row that has a wrong figure."""
    if written.ndim == 1 or written.shape[1] == 1 or written.any(axis=1).sum() == 1:
        return [written]
    rows = np.arange(len(written))[:, None]
    return [written, *(written & (rows == row) for row in rows[wrong.any(axis=1)][:MOST_ROWS])]


def _gives(trial: Trial, line: Array, wrong: Array) -> bool:
    """Whether a trial gives a whole line. The fewer the wrong figures, the nearer it must be."""
    must_be_exact = wrong.sum() <= len(trial.mistakes) + trial.has_many_ways
    return bool(trial.roughly[line].all() and (not must_be_exact or trial.exactly[wrong].all()))


def _likeliest(trials: list[Trial]) -> list[Trial]:
    """A whole line in reverse is no lost sign, and some rate fits too often to be listed too."""
    trials = [trial for trial in trials if "sign-lost" not in trial.codes] or trials
    return [t for t in trials if not ("wrong-rate" in t.codes and t.has_many_ways)] or trials
