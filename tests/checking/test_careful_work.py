"""Whoever keeps a guard digit is never faulted, at any scale; and the checker is still sharp."""

import random
from itertools import permutations

import pytest
import rounding_students as rounding
import students
from trials import careful_sheet, is_faulted

import somteach as st
from somteach.checking.variants import fair_variant, variant_notes


@pytest.mark.parametrize("block", range(6))
def test_no_sheet_with_a_guard_digit_is_faulted(block):
    for seed in range(50 * block, 50 * (block + 1)):
        problem, rows, part = careful_sheet(seed)
        assert not is_faulted(problem, rows, part), seed


@pytest.mark.parametrize("seed", [3320, 5103, 5599, 5828, 7742, 14226, 15622, 19681, 20988])
def test_nor_are_the_rare_ones_with_many_close_calls_or_an_awkward_share(seed):
    assert not is_faulted(*careful_sheet(seed))


@pytest.mark.parametrize(
    "seed",
    [
        *(33160, 34695, 36116, 18152, 20934, 29977),  # a window on distances that round to 0
        *(17033, 28366),  # a batch step in which any unit may win any sample
        23447,  # an exact tie in an unwritten step, which rounding parts
        32853,  # last weights that hardly moved
    ],
)
def test_nor_are_those_whose_choices_the_precision_leaves_open(seed):
    assert not is_faulted(*careful_sheet(seed))


def test_every_order_that_overlapping_distances_allow_is_followed():
    weights = [[0.011], [0.012], [0.013], [0.014], [0.9]]
    problem = st.Problem(
        model="neural-gas", samples=[0], weights=weights, rate=0.5, radius=1, decimals=2
    )
    for shares in permutations([1, 0.37, 0.14, 0.05]):
        assert st.check(problem, {1: {"h": [*shares, 0.02]}}).ok
    assert not st.check(problem, {1: {"h": [1, 0.37, 0.14, 0.02, 0.05]}}).ok


def gaussian(low, high, decimals):
    chance = random.Random(high)
    rows = [[chance.randint(low, high) for _ in range(2)] for _ in range(7)]
    return st.examples.gaussian().replace(samples=rows[:3], weights=rows[3:], decimals=decimals)


@pytest.mark.parametrize("part", ["whole", "last step", "last weights"])
@pytest.mark.parametrize("problem", [gaussian(1, 9, 2), gaussian(10, 60, 2), gaussian(100, 900, 1)])
def test_large_values_multiply_a_rounded_h_and_that_is_no_fault(problem, part):
    for seed in range(4):
        rows = rounding.careful(problem, random.Random(seed), write_h=seed % 2)
        assert not is_faulted(problem, rounding.only(rows, part), part)


@pytest.mark.parametrize("name", ["fausett", "gaussian", "batch", "lvq3", "sanger", "neural_gas"])
@pytest.mark.parametrize("part", ["whole", "last step"])
def test_rounding_at_the_asked_precision_may_be_mixed_from_cell_to_cell(name, part):
    for seed in range(4):
        problem = fair_variant(getattr(st.examples, name)(), seed)
        rows = rounding.mixed(problem, random.Random(seed))
        assert not is_faulted(problem, rounding.only(rows, part), part)


def test_three_significant_figures_are_enough_for_small_values():
    class ThreeFigures(rounding.Rounder):
        def carry(self, value):
            return students.exact(float(f"{float(value):.3g}"))

    for seed in range(10):
        problem = fair_variant(st.examples.gaussian().replace(decimals=2), seed)
        assert not is_faulted(problem, ThreeFigures(problem, "every-part", True).sheet(), "whole")


@pytest.mark.parametrize("name", ["fausett", "gaussian", "batch", "lvq1", "oja", "neural_gas"])
@pytest.mark.parametrize("habit", ["exact", "rounded"])
def test_a_weight_that_is_off_by_four_units_is_caught(name, habit):
    problem = fair_variant(getattr(st.examples, name)(), 5)
    cells = students.written_cells(students.work(problem, habit))
    for number, cell in enumerate(cell for cell in cells if cell[2].startswith("w")):
        slip = (-1) ** number * 4 / 10**problem.decimals
        report = st.check(problem, students.work(problem, habit, slip=(*cell, slip)))
        assert [(c.step, c.unit, c.column) for c in report.cells if c.verdict == "wrong"] == [cell]


def test_the_instructor_is_told_when_the_bound_is_too_wide_to_mark_by():
    (note,) = variant_notes(gaussian(100, 900, 1))
    assert "too wide" in note
    assert "Scale the samples and weights down" in note
    assert variant_notes(st.examples.gaussian()) == []


def test_an_exact_tie_goes_to_the_lowest_unit():
    problem = st.examples.art1()
    assert st.check(problem, {1: {"scores": [0.33, 0.33, 0.33], "winner": 1}}).ok
    assert not st.check(problem, {1: {"scores": [0.33, 0.33, 0.33], "winner": 3}}).ok
    mirrored = st.Problem(samples=[0.5], weights=[0.25, 0.75], rate=0.4, decimals=2)
    assert [st.check(mirrored, {"winners": [unit]}).ok for unit in (1, 2)] == [True, False]
