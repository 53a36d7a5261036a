"""Judging one stage's figures, and finding the calculations that go on from them."""

from dataclasses import replace
from functools import cache

import numpy as np

from somteach.checking.bounds import Interval
from somteach.checking.calculation import Calculation, Outcome, best_fitting, outcomes
from somteach.checking.cells import Finding, Judged, Verdict, cell_at
from somteach.checking.close_calls import choices
from somteach.checking.diagnosis import Diagnosis, History
from somteach.checking.figures import Figures, SheetStep, due_units, for_each_figure, rounding_to
from somteach.checking.trials import Trial
from somteach.core.numbers import Array
from somteach.models.stage import Stage


def judge_figures(
    step: SheetStep, stage: Stage, calculations: list[Calculation], history: History
) -> tuple[list[Calculation], Judged | None]:
    """A figure is `correct` if a clean calculation gives it, and `follows` if another one does."""
    found = [outcome for c in calculations for outcome in outcomes(c, stage, c.values.decimals)]
    if not step.has_cells(stage):
        return [outcome.unwritten() for outcome in found], None

    figures = Figures(step, stage, found[0].value.shape)
    fits = [figures.within(o.ways) if o.ways else figures.near(o.value) for o in found]
    correct = np.any([fit for o, fit in zip(found, fits, strict=True) if o.calculation.clean], 0)
    wrong = figures.written & ~np.any(fits, axis=0)
    shares = [fit.sum() / max(figures.written.sum(), 1) for fit in fits]
    scores = [share if share >= 0.5 else 0 for share in shares]  # less may be chance
    kept = best_fitting([outcome.calculation for outcome in found], scores)
    due = cache(lambda index: _due(found[index]))

    def likelihood(index: int) -> tuple:
        """An error that the student did not go on from must not change what is asked of them."""
        unlike = (due(index) != figures.written).sum() if step.entries and not wrong.any() else 0
        return not kept[index].lapsed, scores[index], -unlike

    ranked = sorted(kept, key=likelihood, reverse=True)
    first = ranked[0]
    lead, right = found[first], found[first].calculation.as_written
    diagnosis = Diagnosis(lead, figures, wrong, history)
    going_on = _after_errors(lead, figures, fits[first], diagnosis.whole) if wrong.any() else []
    # A figure that was only miscopied leaves these as they were. Blanks keep the exact one first.
    for index in ranked if figures.written.any() else kept:
        outcome = found[index]._replace(calculation=kept[index])
        taken = fits[index] if kept[index].clean else figures.written & ~wrong
        going_on.append(_after_figures(outcome, figures, fits[index], taken))

    judged = Judged(stage, [], {}, right, lead.ways)
    for index, place in enumerate(figures.places):
        figure = step.entries.get(place)
        is_due = bool(due(first).flat[index])
        if figure or is_due:
            verdict: Verdict = "correct" if correct.flat[index] else "follows"
            verdict = "wrong" if index in diagnosis.codes else verdict
            expected, codes = lead.value.item(index), diagnosis.codes.get(index, ())
            judged.cells.append(cell_at(place, figure, expected, verdict, codes, is_due))
            trial, perhaps = diagnosis.best.get(index), diagnosis.perhaps.get(index, ())
            theirs, made = (trial.values, trial.codes) if trial else (None, ())
            judged.findings[place] = Finding(stage, right, theirs, made, perhaps)
    return going_on, judged


def _due(outcome: Outcome) -> Array:
    """Which figures must be written, however the student has rounded."""
    calculation, stage, value, ways = outcome
    exact = calculation.values
    units = due_units(stage, exact.changed(**{stage.key: value}))
    if ways and stage.replaces:  # a move that rounding could hide is not asked for
        old = calculation.as_written[stage.replaces][..., None]
        half = 0.5 * 10.0**-exact.decimals
        may_stay = ((ways.low <= old + half) & (old - half <= ways.high)).max(axis=-1)
        moves = np.abs(value - exact[stage.replaces]) > 1e-9 * half
        rows = (len(old), -1)
        units = units & ~(may_stay.reshape(rows).all(axis=1) & moves.reshape(rows).any(axis=1))
    elif ways and stage.due:
        after = outcome.unwritten()
        units = np.all(choices(stage.due, after.values, after.bounds), axis=0)
    return for_each_figure(units & (stage.need != "unasked"), stage, value.shape)


def _after_figures(outcome: Outcome, figures: Figures, fits: Array, taken: Array) -> Calculation:
    """They go on from the `taken` figures, or from more digits that round to them."""
    unwritten, key = outcome.unwritten(), outcome.stage.key
    if not taken.any():
        return unwritten
    value = unwritten.values[key]
    low, high = unwritten.bounds.get(key, (value, value))
    least, most = rounding_to(figures.values, figures.unit)
    # Where a figure fits, the calculation tells more of the digits that were not written.
    low = np.where(fits, np.clip(low, least, figures.values), np.where(taken, least, low))
    high = np.where(fits, np.clip(high, figures.values, most), np.where(taken, most, high))
    page = np.where(taken, figures.values, value)
    value = np.where(taken & ~fits, figures.values, value)
    return unwritten.going_on(key, value, Interval(low, high), page)


def _after_errors(
    lead: Outcome, figures: Figures, fits: Array, made: Trial | None
) -> list[Calculation]:
    """They go on from the wrong figures, and perhaps from the mistake that was `made` too."""
    starts = [replace(lead.calculation, clean=False, lapsed=False)]
    if made:  # it is in the whole line, also where that is blank or too small to show it
        is_changed = np.abs(made.result - lead.value) > 1e-9 * figures.unit
        ways = np.array(rounding_to(made.result, figures.unit))[..., None]
        ways = np.where(is_changed[..., None], ways, lead.ways or ways)
        lead = lead._replace(value=made.result, ways=Interval(*ways))
        fits = np.where(is_changed, made.exactly, fits)
        if any(m.habit or m.alters in ("sample", "weights", "measure") for m in made.mistakes):
            with_inputs = _with_inputs_of(made, starts[0], figures.unit.max())
            starts = [with_inputs] if lead.stage.replaces else [with_inputs, *starts]
    mistaken = (lead._replace(calculation=start) for start in starts)
    return [_after_figures(outcome, figures, fits, figures.written) for outcome in mistaken]


def _with_inputs_of(made: Trial, own: Calculation, unit: float) -> Calculation:
    """The calculation that keeps the wrong sample, weights or measure that a mistake began from."""
    state = [stage.replaces for stage in own.values.problem.state_stages]
    usual = (own.values, own.as_written)
    for key in ("x", "net", *state):
        value = made.values[key]
        if any(value is start[key] for start in usual):
            continue
        if key in state:
            own = own.going_on(key, value, bound=rounding_to(value, unit), page=value)
            own = replace(own, blank_steps=())
        else:
            own = own.going_on(key, value)
    is_convention = any(mistake.convention for mistake in made.mistakes)
    return replace(own, convention={"net": made.values.net}) if is_convention else own
