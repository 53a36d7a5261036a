"""One step of each family of models, judged in the order that it is worked."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from somteach.checking.expected import formulas
from somteach.checking.expected.habits import for_each_chain, has_graded_h
from somteach.checking.expected.working import Unmoved, Working
from somteach.checking.judging.contests import nearest_wins, search_wins
from somteach.checking.judging.judge import Judge, Judged
from somteach.checking.judging.winners import judge_winner
from somteach.checking.mistakes import Mistake
from somteach.checking.mistakes.inputs import LEAVING_BLANK
from somteach.checking.stages import SHARES, STAGES, Stage
from somteach.core.nearest import nearest
from somteach.core.numbers import Array, index_of, round_by_hand
from somteach.core.rules.art1 import art1_search

LISTED_PAIRS = 2000  # of sample and unit, in a batch step whose blank cells are listed


def prototype_step(judge: Judge, work: Working) -> Judged:
    """Distances, the winner, the shares h, and the new weights."""
    distances, shares, update = STAGES[work.problem.model]
    scored = judge.stage(distances, work, _every_unit)
    _forget_unmoved(judge, scored)
    work = scored.work._replace(scores=_distances_as_asked(scored))

    contest = nearest_wins(work, scored.written)
    gives_update = partial(_gives_update, judge, update, work)
    work = _won_by(work, judge_winner(judge, scored, contest, gives_update))
    is_winner, moves = work.is_winner, work.h != 0
    h_shows = np.abs(work.h) >= 0.5 * 10.0**-work.habits.decimals

    def needs_h(h: Array, chain: int) -> Array:
        return h_shows[chain] & ~is_winner[chain] & has_graded_h(work.problem)

    def needs_weights(new: Array, chain: int) -> Array:
        return moves[chain] & (is_winner[chain] | _visibly_moved(work, new))

    first_share = len(judge.cells)
    work = work._replace(h=judge.stage(shares, work, needs_h).values[..., 0])
    first_weight = len(judge.cells)
    moved = judge.stage(update, work, needs_weights)
    _credit_blank_shares(judge, first_share, first_weight)
    if judge.entries:
        _forget_unmoved(judge, moved)
        _note_unmoved(judge, work._replace(written=moved.written), moves[0], shares.mistakes)
    return moved


def batch_step(judge: Judge, work: Working) -> Judged:
    """Every sample's distances and winner, then the means."""
    distances, update = STAGES[work.problem.model]
    samples = work.x
    winners = for_each_chain(lambda w: nearest(work.net, w, samples), work.weights)
    written = {index_of(place.sample) for place in judge.entries if place.sample}
    listed = judge.listed and len(samples) * work.problem.units <= LISTED_PAIRS
    for sample in range(len(samples)) if listed else sorted(written):
        one = work._replace(sample=sample, x=samples[sample])
        scored = judge.stage(distances, one, _every_unit)
        winners[:, sample] = judge_winner(judge, scored, nearest_wins(one, scored.written))
        _forget_unmoved(judge, scored)
        work = work._replace(weights=scored.work.weights, unmoved=dict(judge.unmoved))
    work = work._replace(winners=winners)

    def has_samples(new: Array, chain: int) -> Array:
        return formulas.batch_totals(work, chain).denominators.max(axis=1) > 0

    moved = judge.stage(update, work, has_samples)
    judge.unmoved = {
        unit: Unmoved(work.weights[:, unit], ("neighbor-missed",))
        for unit in np.flatnonzero(~moved.written).tolist()
        if unit not in winners[0]
    }
    return moved


def pca_step(judge: Judge, work: Working) -> Judged:
    """The outputs, then the new weights."""
    outputs, update = STAGES[work.problem.model]
    scored = judge.stage(outputs, work, _every_unit)
    y = scored.values[..., 0]
    return judge.stage(update, scored.work._replace(scores=y, h=y), _every_unit)


def art_step(judge: Judge, work: Working) -> Judged:
    """The scores, the matches of the units that are tried, the winner, and what it learns."""
    scores, matches, update = STAGES[work.problem.model]
    scored = judge.stage(scores, work, _every_unit)
    work = work._replace(scores=scored.values[..., 0])

    def is_tried(found: Array, chain: int) -> Array:
        winner, resets = art1_search(work.scores[chain], found[chain, :, 0], work.problem.vigilance)
        return np.isin(work.net.units, resets) | (work.net.units == winner)

    matched = judge.stage(matches, work, is_tried)
    work = work._replace(h=matched.values[..., 0])
    scored = scored._replace(work=work, is_correct=scored.is_correct and matched.is_correct)
    also_fair = None
    if matched.has_slip:  # a miscopied match must not cost the winner as well
        also_fair = search_wins(work, formulas.matches(work)[..., 0]).winners(work.scores)
    gives_update = partial(_gives_update, judge, update, work)
    winners = judge_winner(judge, scored, search_wins(work, work.h), gives_update, also_fair)
    work = _won_by(work, winners)
    return judge.stage(update, work, lambda new, chain: work.is_winner[chain])


STEPS: dict[str, Callable[[Judge, Working], Judged]] = {
    "prototype": prototype_step,
    "batch": batch_step,
    "pca": pca_step,
    "art": art_step,
}


def _every_unit(results: Array, chain: int) -> Array:
    return np.ones(results.shape[1], dtype=bool)


def _won_by(work: Working, winners: Array) -> Working:
    """The working with these winners and, if the model has shares, theirs."""
    work = work._replace(winners=winners)
    if work.problem.model not in SHARES:
        return work
    shares, _ = SHARES[work.problem.model]
    return work._replace(h=shares(work))


def _gives_update(judge: Judge, update: Stage, work: Working, winner: int) -> bool:
    """Whether a unit's winning gives most of the new weights that the student wrote."""
    figures = judge.figures(update, work)
    if not figures.written.any():
        return False
    fits = figures.fit(update.work_out(_won_by(work, np.full(len(work.weights), winner))))
    shows_a_move = (fits & ~figures.fit(work.weights)).any()
    return bool(shows_a_move and fits.sum() > 0.75 * figures.written.sum())


def _distances_as_asked(scored: Judged) -> Array:
    """The student's distances, with a root that they took or left out undone."""
    distances, power, habits = scored.values[..., 0], scored.work.power, scored.work.habits
    if power == 1:
        return distances
    return np.concatenate([np.abs(distances[habits.own]) ** (1 / power), distances[habits.clean]])


def _visibly_moved(work: Working, new: Array) -> Array:
    """Which units move far enough for it to show, however the student rounds."""
    own, decimals = work.habits.own, work.habits.decimals
    changed = round_by_hand(work.weights[own], decimals) != round_by_hand(new[own], decimals)
    return changed.any(axis=2).all(axis=0)


def _credit_blank_shares(judge: Judge, first_share: int, first_weight: int) -> None:
    """An h that was left blank earns its mark if half the weights that came of it earn theirs."""
    weights = judge.cells[first_weight:]
    for index in range(first_share, first_weight):
        share = judge.cells[index]
        if share.verdict == "blank":
            earned = [cell.earns for cell in weights if cell.unit == share.unit and cell.counts]
            earns = bool(earned) and 2 * sum(earned) >= len(earned)
            judge.cells[index] = replace(share, counts=bool(earned), earns=earns)


def _note_unmoved(judge: Judge, work: Working, moves: Array, catalog: Iterable[Mistake]) -> None:
    """Remember the units that should have moved and were left blank, and why they may be."""
    blank = np.flatnonzero(moves & ~work.written).tolist()
    if not blank:
        return
    causes = []  # each is a code, and the units that would move
    for mistake in catalog:
        if mistake.code in LEAVING_BLANK:
            for way in mistake.ways(work):
                movers = way.h[0] != 0
                # Any one unit can be missed. Other mistakes must account for all that is blank.
                if mistake.code.endswith("-missed") or (movers == work.written).all():
                    causes.append((mistake.code, movers))
    for unit in blank:
        codes = tuple(code for code, movers in causes if not movers[unit])
        judge.unmoved.setdefault(unit, Unmoved(work.weights[:, unit], codes))


def _forget_unmoved(judge: Judge, judged: Judged) -> None:
    """A unit's distance or weights have shown where the student has it."""
    for unit in np.flatnonzero(judged.written).tolist():
        judge.unmoved.pop(unit, None)
