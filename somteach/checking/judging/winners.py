"""Judging a winner on the student's own figures, and finding the unit that they went on with."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from somteach.checking.cells import Finding, Verdict
from somteach.checking.expected import formulas
from somteach.checking.judging.contests import Contest
from somteach.checking.judging.judge import Judge, Judged
from somteach.core.models import NO_WINNER
from somteach.core.numbers import Array, index_of, ordinal, round_by_hand
from somteach.files.sheet_layout import Place

MOST_TRIED = 30  # units that are tried as the one behind a student's update


def judge_winner(
    judge: Judge,
    scored: Judged,
    contest: Contest,
    gives_update: Callable[[int], bool] = lambda winner: False,
    also_fair: Array | None = None,
) -> Array:
    """Judge the winner that is marked, and return the one that each chain goes on with.

    `gives_update` says whether a unit's winning gives the new weights on the sheet. `also_fair`
    has more units that may win, as a Contest gives them.
    """
    scores, own = scored.values[..., 0], judge.habits.own
    best = contest.winners(scores)
    winners = np.where(best[:, :-1].any(axis=1), best.argmax(axis=1), NO_WINNER)
    if not judge.listed:
        return winners
    unmarked = judge.place(scored.work, None, "winner")
    places = [place for place in judge.winner_places if place.sample == unmarked.sample]
    marked = [_unit_at(place) for place in places if not judge.entries[place].fault]
    correct, accepted = _may_win(judge, scored, contest, best, marked, also_fair)
    expected = int(winners[0])

    moved = marked[0] if marked else None  # the unit that the student went on with
    if judge.entries and not (len(marked) == 1 and correct[moved] and accepted[moved]):
        candidates = [*marked, expected, *np.flatnonzero(accepted[:-1]).tolist()]
        if not marked:
            candidates += range(min(judge.problem.units, MOST_TRIED))
        moved = next(filter(gives_update, dict.fromkeys(candidates)), moved)
    if not places and moved is not None and not accepted[moved]:  # shown by the update alone
        places, marked = [unmarked._replace(unit=ordinal(moved))], [moved]

    first_cell, counts = len(judge.cells), bool(places) or expected != NO_WINNER
    for place in places or [unmarked]:
        unit = _unit_at(place)
        if unit in marked and not accepted[unit]:
            codes = [code for code, wins in contest.mistakes(scores) if wins[own, unit].any()]
            right = scored.work._replace(scores=scores, winners=winners.copy())
            judge.findings[place] = Finding(right)
            named = tuple(codes) if len(marked) == 1 else ("two-winners",)
            judge.record(place, _number(expected), "wrong", named)
        else:
            verdict: Verdict = "correct" if correct[unit] else "follows"
            shown = unit if unit in marked else expected
            judge.record(place, _number(shown), verdict, counts=counts)
    _give_one_mark(judge, first_cell, scored)

    if moved is not None:
        winners[slice(None) if correct[moved] else own] = moved
    return winners


def _unit_at(place: Place) -> int:
    return NO_WINNER if place.unit is None else index_of(place.unit)


def _number(unit: int) -> int | None:
    return None if unit == NO_WINNER else ordinal(unit)


def _may_win(
    judge: Judge,
    scored: Judged,
    contest: Contest,
    best: Array,
    marked: list[int],
    also_fair: Array | None,
) -> tuple[Array, Array]:
    """Which units are correct as the winner, and which are accepted."""
    own, clean = judge.habits.own, judge.habits.clean
    correct = best[clean].max(axis=0)
    accepted = best[own].max(axis=0) | (correct & scored.is_correct)
    if len(marked) != 1 or not accepted[marked[0]]:
        fair = np.any([contest.winners(scores) for scores in _fair_readings(scored)], axis=0)
        if also_fair is not None:
            fair |= also_fair
        accepted |= fair[own].any(axis=0)
        correct |= fair[clean].any(axis=0) & accepted
    return correct, accepted


def _fair_readings(scored: Judged) -> list[Array]:
    """The scores as the student may fairly have compared them."""
    work, scores = scored.work, scored.values[..., 0]
    readings = [scores if scored.written.all() else round_by_hand(scores, work.habits.decimals)]
    if scored.has_slip:  # a miscopied distance must not cost the winner as well
        readings.append(formulas.scores(work)[..., 0])
    if formulas.MEASURES[work.measure].largest_wins != work.net.distance.largest_wins:
        readings.append(-scores)  # nor must another measure, whose best is at the other end
    return readings


def _give_one_mark(judge: Judge, first_cell: int, scored: Judged) -> None:
    """A step's winner is worth one mark: none for hedging, or for a guess on unsound figures."""
    if first_cell == len(judge.cells):
        return
    first, *others = cells = judge.cells[first_cell:]
    guessed = judge.marker.ended and not (scored.is_correct and scored.written.any())
    if others or guessed:
        earns = all(cell.earns for cell in cells) and not guessed
        judge.cells[first_cell:] = [
            replace(first, counts=True, earns=earns),
            *(replace(cell, counts=False, earns=False) for cell in others),
        ]
