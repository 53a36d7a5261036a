"""The mistakes in how far a unit is from the winner, and in the h that comes of it."""

from dataclasses import replace

import numpy as np

from somteach.core.lattice import LATTICE_DISTANCES
from somteach.models.mistake import Ways, habit_in_h, mistake
from somteach.models.shared.update_mistakes import (
    h_omitted,
    loser_moved,
    winner_alone,
    wrong_radius,
)
from somteach.models.values import StepValues


@habit_in_h(
    "Counted diagonals the other way",
    "You measured the lattice by another convention. Check how this problem counts the way to a "
    "diagonal neighbor.",
)
def diagonals(v: StepValues) -> Ways:
    if len(v.problem.shape) > 1:
        for measure in LATTICE_DISTANCES:
            if measure != v.problem.lattice_distance:
                yield v.changed(r2=v.problem.grid.squared_distances(v.winner, v.net.units, measure))


@habit_in_h(
    "Mistook the lattice's edges",
    "You treated the lattice's edges the other way. They are joined on a ring or a torus, and "
    "nowhere else.",
)
def wrapped(v: StepValues) -> Ways:
    grid = replace(v.problem.grid, wrap=not v.problem.wrap)
    yield v.changed(r2=grid.squared_distances(v.winner, v.net.units, v.problem.lattice_distance))


@habit_in_h(
    "Misread the Gaussian",
    "Your Gaussian has the wrong width. It is exp(−r² / 2σ²): both r and σ are squared, and σ² is "
    "doubled.",
)
def gaussian_width(v: StepValues) -> Ways:
    if "gaussian" in v.problem.neighborhood and v.radius:
        r, sigma = np.sqrt(v.r2), v.radius
        for formula, exponent in {
            "r² / σ²": r**2 / sigma**2,
            "r / 2σ²": r / (2 * sigma**2),
            "r² / 2σ": r**2 / (2 * sigma),
            "r² / (2σ)²": r**2 / (2 * sigma) ** 2,
            "r / σ": r / sigma,
        }.items():
            h = np.exp(-exponent) * (v.h != 0)
            yield v.changed(h=h, note=f"Your figures fit exp(−{formula}).")


@habit_in_h(
    "Left a neighbor where it was",
    "The winner does not learn alone. Its neighbors on the lattice move with it: that is what "
    "orders a map.",
    evidence="one figure",
)
def neighbor_missed(v: StepValues) -> Ways:
    yield winner_alone(v)


@mistake(
    "Found neighbors by their weights",
    "You measured the neighborhood between weight vectors. It is measured on the lattice, between "
    "the units' fixed places, whatever their weights are.",
    alters="h",
)
def weight_space_neighborhood(v: StepValues) -> Ways:
    for center in (v.w[v.winner], np.nan_to_num(v.x)):
        r2 = np.where(v.net.only(v.winner), 0, ((v.w - center) ** 2).sum(axis=-1))
        yield v.changed(r2=r2).without(["h"])
        if v.problem.neighborhood == "bubble":  # as many neighbors as is right, but the nearest
            yield v.changed(h=1.0 * (r2.argsort().argsort() < np.count_nonzero(v.h)))


OF_LATTICE_DISTANCES = (diagonals, wrapped)
OF_NEIGHBORHOODS = (
    wrong_radius,
    gaussian_width,
    neighbor_missed,
    loser_moved,
    h_omitted,
    weight_space_neighborhood,
)
