"""The mistakes in who is pulled and who is pushed."""

import numpy as np

from somteach.models.lvq.rule import pair_shares, winner_share
from somteach.models.mistake import Ways, habit_in_h, in_winner
from somteach.models.shared.update_mistakes import h_omitted, loser_moved
from somteach.models.values import StepValues


@in_winner(
    "Chose the winner by class",
    "You chose the nearest unit of the sample's class. The nearest unit of any class wins; its "
    "class then decides which way it moves.",
)
def class_wins(v: StepValues) -> Ways:
    worst = v.net.costs(np.array(np.inf))
    yield v.changed(distances=np.where(v.unit_labels == v.label, v.distances, worst))


@habit_in_h(
    "Did not push the unit away",
    "This unit's class is not the sample's, so it moves away: w − η (x − w).",
    evidence="one figure",
)
def not_repelled(v: StepValues) -> Ways:
    yield v.changed(h=np.abs(v.h))
    yield v.changed(h=np.maximum(v.h, 0))


@habit_in_h(
    "Moved only the winner",
    "You treated this as LVQ1. Here the two nearest units move together, or neither does.",
)
def runner_up_missed(v: StepValues) -> Ways:
    yield v.changed(h=v.call(winner_share))


@habit_in_h(
    "Ignored the window",
    "You moved the pair although the sample is outside the window. Only a sample near the border "
    "between the two units moves them.",
)
def window_ignored(v: StepValues) -> Ways:
    yield v.changed(in_window=np.True_)


@habit_in_h(
    "Tested the window on squares",
    "You tested the window on squared distances, as the LVQ_PAK programs do, so this is a matter "
    "of convention. This problem tests it on their square roots, which makes the window wider.",
)
def window_squared(v: StepValues) -> Ways:
    if v.problem.distance == "squared":
        yield v.changed(in_window=v.changed(distances=v.distances**2).in_window)


@habit_in_h(
    "Moved the pair although the winner is right",
    "That is LVQ2.1. Plain LVQ2 moves the pair only when the winner has the wrong class, and the "
    "runner-up the right one.",
)
def right_winner_moved(v: StepValues) -> Ways:
    yield v.changed(h=v.call(pair_shares))


OF_LVQ1 = (not_repelled, loser_moved)
OF_WINDOWS = (window_ignored, window_squared)
OF_PAIRS = (not_repelled, runner_up_missed, h_omitted, loser_moved)
