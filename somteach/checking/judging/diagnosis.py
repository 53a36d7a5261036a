"""Which mistakes explain a stage's wrong figures.

One figure can match a mistake by chance, so a mistake has to account for a *line*: all of the
stage's figures, or one unit's weights. Explanations are tried from the most convincing down, and a
figure keeps the first kind that fits it.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

import numpy as np

from somteach.checking.expected.working import Working
from somteach.checking.judging.figures import Figures
from somteach.checking.judging.trials import Trial, Trials
from somteach.checking.mistakes.slips import cut_off, slips
from somteach.checking.stages import Stage
from somteach.core.numbers import Array

Spot = tuple[int, int]  # a figure's unit and column, from 0
FAR = 40  # units of the last decimal: a figure further off than this is no small slip
_SHORTENED = {"truncated", "too-few-decimals"}


@dataclass
class Diagnosis:
    """What explains each wrong figure of a stage."""

    codes: dict[Spot, tuple[str, ...]] = field(default_factory=dict)  # none for an arithmetic slip
    trials: dict[Spot, Trial] = field(default_factory=dict)  # the one that explains it best
    perhaps: dict[Spot, tuple[str, ...]] = field(default_factory=dict)  # too weak to be named
    whole: Trial | None = None  # a trial that accounts for the whole stage

    @property
    def is_unexplained(self) -> bool:
        """Whether more than one wrong figure has no code."""
        return sum(not codes for codes in self.codes.values()) > 1

    def keep_only_first(self, code: str) -> None:
        """Only the first figure in another convention is wrong. The others follow from it."""
        spots = [spot for spot, codes in self.codes.items() if code in codes]
        for spot in spots[1:]:
            del self.codes[spot]


def diagnose(
    stage: Stage,
    workings: list[Working],
    figures: Figures,
    wrong: Array,
    familiar: Collection[str],
    try_pairs: bool,
) -> Diagnosis:
    """Explain the `wrong` figures. `familiar` has the codes of the student's earlier mistakes."""
    trials = Trials(stage, workings, figures, familiar)
    found, left = Diagnosis(dict.fromkeys(_spots(wrong), ())), wrong.copy()
    miscopied = {spot: _slips_of_the_pen(trials, spot) for spot in found.codes}
    # Figures that are only cut short are too near the right ones to show anything subtler.
    only_shortened = all(_SHORTENED & set(codes) for codes in miscopied.values())
    explanations = [_one_mistake]
    if not only_shortened:
        explanations += [_another_rate, _mistake_and_truncation, _mistake_and_slip]
        explanations += [_two_mistakes] if try_pairs else []

    lines = _lines(figures, wrong)
    for explanation in explanations:
        for line in lines:
            if (line & left).any():
                fitting = explanation(trials, line, line & left)
                left &= ~_name(found, fitting, line & left)
                if fitting and line is lines[0] and found.whole is None:
                    found.whole = fitting[0]

    for spot, codes in miscopied.items():
        if stage.name == "h" and "not-repelled" in found.codes[spot]:
            found.codes[spot] += tuple(codes)  # h = 1 for −1 is a choice, more than a lost sign
        elif left[spot] or len(miscopied) == 1 or only_shortened:
            found.codes[spot] = (*codes, *found.codes[spot])
        if _SHORTENED & set(codes):
            left[spot] = False
    _name_lone_figures(found, trials, left)
    found.codes = {spot: _once_each(codes) for spot, codes in found.codes.items()}
    return found


def _lines(figures: Figures, wrong: Array) -> list[Array]:
    """The whole stage, and then the weights of each unit that has a wrong one."""
    whole = figures.written
    if whole.shape[1] == 1 or figures.units.sum() == 1:
        return [whole]
    units = np.arange(len(whole))
    return [whole, *(whole & (units == unit)[:, None] for unit in units[wrong.any(axis=1)])]


def _slips_of_the_pen(trials: Trials, spot: Spot) -> list[str]:
    figures, (unit, column) = trials.figures, spot
    decimals, typed = int(figures.decimals[spot]), int(figures.typed_decimals[spot])
    return slips(trials.right[:, unit, column], figures.values[spot], decimals, typed)


def _name(found: Diagnosis, fitting: list[Trial], wrong: Array) -> Array:
    """Give each trial's codes to the wrong figures that it gives, and return which those are."""
    named = np.zeros_like(wrong)
    for trial in fitting:
        named |= trial.fits & wrong
        for spot in _spots(trial.fits & wrong):
            found.codes[spot] += trial.codes
            if trial.truncated is not None and trial.truncated[spot]:
                found.codes[spot] += ("truncated",)
            found.trials.setdefault(spot, trial)
    return named


# Each explanation takes a line and its wrong figures that are still unexplained.


def _one_mistake(trials: Trials, line: Array, wrong: Array) -> list[Trial]:
    fitting = [trial for trial in trials.singles if trial.gives(line)]
    if wrong.sum() > 1:
        # A whole line in reverse is a misunderstanding, and not a sign lost here and there.
        return _without_lost_signs(fitting) or fitting
    if line.sum() > 1:  # the other figures are right, and may agree by chance
        return [trial for trial in fitting if trial.mistakes[0].needs != "two figures"]
    return fitting


def _another_rate(trials: Trials, line: Array, wrong: Array) -> list[Trial]:
    if wrong.sum() < 2:
        return []
    # With the form free as well as the rate, two figures would fit too easily.
    fitting = trials.at_any_rate(line, in_other_forms=wrong.sum() > 2)
    # The fewest mistakes are the likeliest, and of those, one that needs no reversing.
    fitting.sort(key=lambda trial: (len(trial.mistakes), trial.work.rate < 0))
    return [trial for trial in fitting if len(trial.mistakes) == len(fitting[0].mistakes)]


def _mistake_and_truncation(trials: Trials, line: Array, wrong: Array) -> list[Trial]:
    singles, figures = _without_lost_signs(trials.singles), trials.figures
    if wrong.sum() < 2 or not singles:
        return []
    values = np.array([trial.values for trial in singles])
    cuts = cut_off(values, figures.values, figures.last_place).max(axis=1)
    return [
        trial._replace(fits=trial.fits | cut, truncated=cut & ~trial.fits)
        for trial, cut in zip(singles, cuts, strict=True)
        if np.count_nonzero(cut) and trial.gives(line & ~cut)
    ]


def _mistake_and_slip(trials: Trials, line: Array, wrong: Array) -> list[Trial]:
    fitting = []
    for trial in _without_lost_signs(trials.singles):
        explained = np.count_nonzero(trial.fits & wrong)
        if explained >= 2 and explained >= 2 * np.count_nonzero(line & ~trial.fits):
            fitting.append(trial)
    return fitting


def _two_mistakes(trials: Trials, line: Array, wrong: Array) -> list[Trial]:
    needed = 3 if line.shape[1] > 2 else 2
    return [trial for trial in trials.pairs if trial.gives(line)] if wrong.sum() >= needed else []


def _name_lone_figures(found: Diagnosis, trials: Trials, wrong: Array) -> None:
    """Try each mistake on what is left, figure by figure, though the rest does not fit it."""
    fitting = [trial for trial in trials.singles if np.count_nonzero(trial.fits & wrong)]
    _name(found, [trial for trial in fitting if _one_figure_tells(trial, trials, wrong)], wrong)
    if wrong.sum() == 1:
        likely = [t for t in fitting if t.mistakes[0].needs in ("one figure", "far figure")]
        found.perhaps[_spots(wrong)[0]] = _once_each(trial.codes[0] for trial in likely)


def _one_figure_tells(trial: Trial, trials: Trials, wrong: Array) -> bool:
    mistake, figures = trial.mistakes[0], trials.figures
    if mistake.code in trials.familiar or mistake.code == "sign-lost":
        return True
    if trial.work.dropped is not None and len(trial.work.x) < 3:  # that is half the line
        return False
    off = np.abs(figures.values - trials.right[0]) / figures.last_place
    is_far = mistake.needs == "far figure" and (off[trial.fits & wrong] > FAR + 0.5).all()
    if wrong.shape[1] > 1:  # a change of method in the middle of a vector is rare
        return bool(is_far and wrong.sum() == 1)
    return bool(is_far or mistake.needs == "one figure")


def _without_lost_signs(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.codes[0] != "sign-lost"]


def _once_each(codes: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(codes))


def _spots(mask: Array) -> list[Spot]:
    return [(unit, column) for unit, column in np.argwhere(mask).tolist()]
