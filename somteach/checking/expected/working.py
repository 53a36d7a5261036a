"""Everything that goes into a stage's arithmetic."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from somteach.checking.expected.habits import Habits
from somteach.core.network import Network
from somteach.core.numbers import Array
from somteach.core.problem import Problem
from somteach.core.rules.batch import Totals


class Unmoved(NamedTuple):
    """A unit that should have moved but was left blank, which may mean that it stayed put."""

    weights: Array  # where it would have stayed, in each chain
    codes: tuple[str, ...]  # the mistakes that would have kept it there


class Working(NamedTuple):
    """Indices count from 0. `weights`, `scores`, `winners` and `h` have an entry for each chain."""

    # What the step starts from
    net: Network
    habits: Habits
    step: int
    sample: int | None
    x: Array  # in a batch update, all the samples
    rate: float
    radius: float
    weights: Array  # for ART1, with the templates to their right
    measure: str
    normalize: bool

    # What its earlier stages found
    scores: Any = None  # the distances, outputs or ART1's scores
    winners: Any = None
    h: Any = None  # for a PCA network the outputs again, and for ART1 the matches

    # What is known of the student, for mistakes to draw on
    earlier: tuple[Array, ...] = ()  # the weights at some earlier steps
    unmoved: Mapping[int, Unmoved] = {}
    written: Any = None  # for each unit, whether they wrote anything at this stage
    implied_rate: float | None = None  # a wrong rate that their figures have shown before

    # What only a mistake sets
    power: float = 1  # that the distances are raised to
    dropped: int | None = None  # a feature that is left out of the distances
    gap: Callable[[Array, Array], Array] | None = None  # of x and w, in place of x − w
    decay: Callable[[Array, Array], Array] | None = None  # of w and y, in place of a PCA rule's
    mean: Callable[[Array, Array, Totals], Array] | None = None  # of w, the right means, the totals
    learn: Callable[[Array, int], Array] | None = None  # of w and the winner, in place of ART1's
    finish: Callable[["Working", Array], Array] | None = None  # done last to new weights or matches
    note: str = ""  # what the figures show, for the report

    @property
    def problem(self) -> Problem:
        return self.net.problem

    @property
    def label(self) -> Any:
        labels = self.problem.labels
        return labels[self.sample] if labels and self.sample is not None else None

    @property
    def is_winner(self) -> Array:
        """chains × units"""
        return self.net.units == self.winners[:, None]

    @property
    def templates(self) -> Array:
        """ART1's top-down weights, in each chain."""
        return self.weights[..., len(self.x) :]
