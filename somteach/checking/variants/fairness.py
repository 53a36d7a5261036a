"""What makes a variant unfair: a close call, a dull run, or mistakes that would not show."""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from somteach.checking.expected.habits import FEWEST_DECIMALS, habits_for
from somteach.checking.expected.working import Working
from somteach.checking.judging.chains import Chains
from somteach.checking.judging.judge import Judge
from somteach.checking.stages import STAGES
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.problem import Problem
from somteach.core.rules.som import Outcome

MARGIN = 5  # units of the last decimal, by which a winner must lead
WINDOW_MARGIN = 0.02
# The mistakes that must give different figures from one another, and from the right answer.
MAIN_MISTAKES = {
    "root-taken", "root-omitted", "absolute-differences", "signed-differences", "dot-product",
    "sign-reversed", "rate-omitted", "rate-swapped", "change-only", "weight-not-subtracted",
    "not-updated", "not-divided", "decay-omitted", "decay-added",
}  # fmt: skip
RIGHT = "the right answer"


def decimals_of(problem: Problem) -> int:
    return FEWEST_DECIMALS if problem.decimals is None else problem.decimals


def margin_of(problem: Problem) -> float:
    return MARGIN * 10.0 ** -decimals_of(problem) * (1 - 1e-9)


def close_calls(net: Network, scores: Array, places: int = 1) -> Array:
    """Whether any of the first `places` leads the next by too little, along the last axis."""
    ranked = np.sort(net.costs(scores), axis=-1)[..., : places + 1]
    return (ranked[..., 1:] - ranked[..., :-1] < margin_of(net.problem)).any(axis=-1)


class Look(NamedTuple):
    """What one step of a draw is like."""

    too_close: int | None = None  # a sample whose case is too close to call
    winners: Collection[int] = ()
    teaches: bool = False  # an LVQ unit is pushed away, or an ART1 unit is reset


def _prototype(net: Network, w: Array, x: Array, sample: int, outcome: Outcome) -> Look:
    distances, winner, h, _, pair = outcome
    at_window_edge = pair and abs(pair.ratio - pair.threshold) < WINDOW_MARGIN
    if at_window_edge or close_calls(net, distances, 2 if pair else 1):
        return Look(too_close=sample)
    return Look(winners=[winner], teaches=bool(net.problem.unit_labels and h.min() < 0))


def _batch(net: Network, w: Array, x: Array, sample: int, outcome: Outcome) -> Look:
    _, winners, *_ = outcome
    close = close_calls(net, net.compare(x[:, None], w)[1])
    return Look(int(close.argmax()) if close.any() else None, winners.tolist())


def _art(net: Network, w: Array, x: Array, sample: int, outcome: Outcome) -> Look:
    scores, winner, _, _, search = outcome
    tried, margin = list(search.tried), margin_of(net.problem)
    # Units that are exactly alike, as all unused ones are, tie whatever the rounding.
    alike = (w[tried, None] == w).all(axis=2)
    close = (np.abs(scores[tried, None] - scores) < margin) & ~alike
    gaps = np.abs(search.matches[tried] - net.problem.vigilance)
    if close.any() or ((gaps > 1e-9) & (gaps < margin / MARGIN)).any():
        return Look(too_close=sample)
    return Look(winners=[] if winner is None else [winner], teaches=bool(search.resets))


LOOKS: dict[str, Callable[[Network, Array, Array, int, Outcome], Look]] = {
    "prototype": _prototype,
    "batch": _batch,
    "pca": lambda *_: Look(),
    "art": _art,
}


def honest_workings(problem: Problem) -> Iterator[Working]:
    """Each step under every honest habit, with its winners and shares."""
    chains = Chains(Judge(problem, habits_for(problem, decimals_of(problem))))
    for _ in range(problem.steps):
        yield chains.take_step()


def habits_agree(work: Working) -> bool:
    """Whether every way of rounding moves the same units, with a clear winner."""
    if work.winners is None:
        return True
    if (work.winners != work.winners[0]).any():
        return False
    if work.problem.kind.family != "prototype":
        return True
    same_movers = not work.problem.unit_labels or (work.h == work.h[0]).all()
    return bool(same_movers and not close_calls(work.net, work.scores).any())


def confusions(step: Working) -> set[tuple[str, str]]:
    """The pairs of main mistakes, or of one and the right answer, that a step can't tell apart."""
    alike = set()
    for stage in STAGES[step.problem.model]:
        by_sample = step.sample is None and stage.name == "distance"
        work = step._replace(sample=0, x=step.x[0]) if by_sample else step
        workings = {RIGHT: work}
        for mistake in stage.mistakes:
            if mistake.code in MAIN_MISTAKES and (way := next(mistake.ways(work), None)):
                workings[mistake.code] = way
        results = {code: stage.work_out(way)[0] for code, way in workings.items()}
        for first, second in combinations(results, 2):
            if np.abs(results[first] - results[second]).max() * 10.0**work.habits.decimals < 2:
                alike.add((first, second))
    return alike
