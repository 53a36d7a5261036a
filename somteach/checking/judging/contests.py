"""How each family of models picks its winner, and how students pick the wrong one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from somteach.checking.expected import formulas
from somteach.checking.expected.habits import for_each_chain
from somteach.checking.expected.working import Working
from somteach.core.distances import TIE, tied_with
from somteach.core.numbers import Array
from somteach.core.rules.art1 import art1_search


class Contest(NamedTuple):
    """Both take the units' scores in each chain, and say which units may win.

    That is chains × (units + 1). The last column stands for no unit, and NO_WINNER indexes it.
    """

    winners: Callable[[Array], Array]
    mistakes: Callable[[Array], Iterator[tuple[str, Array]]]  # by each code


def nearest_wins(work: Working, written: Array) -> Contest:
    """`written` says which units have a distance on the sheet."""

    def winners(distances: Array) -> Array:
        nobody = np.zeros((len(distances), 1), dtype=bool)
        return np.hstack([work.net.tied(distances), nobody])

    def mistakes(distances: Array) -> Iterator[tuple[str, Array]]:
        yield "farthest-wins", winners(-distances)
        if work.label in work.problem.unit_labels:
            has_class = np.array(work.problem.unit_labels) == work.label
            worst = work.net.costs(np.array(np.inf))
            yield "class-wins", winners(np.where(has_class, distances, worst))
        if not written.any() and work.measure != "dot":
            yield "dot-product", winners(-formulas.scores(work._replace(measure="dot"))[..., 0])

    return Contest(winners, mistakes)


def search_wins(work: Working, matches: Array) -> Contest:
    """ART1's search, with these matches."""
    vigilance = work.problem.vigilance

    def winners(scores: Array, least: float = vigilance) -> Array:
        def of_chain(scores: Array, matches: Array) -> Array:
            winner, _ = art1_search(scores, matches, least)
            if winner is None:
                return np.append(np.zeros(len(scores), dtype=bool), True)
            return np.append(tied_with(-scores, -scores[winner]) & (matches >= least - TIE), False)

        return for_each_chain(of_chain, scores, matches)

    def mistakes(scores: Array) -> Iterator[tuple[str, Array]]:
        yield "vigilance-ignored", winners(scores, 0)
        yield "strict-vigilance", winners(scores, vigilance + 1e-6)
        yield "best-match-wins", winners(matches)
        yield "farthest-wins", winners(-scores)

    return Contest(winners, mistakes)
