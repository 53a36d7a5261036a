"""Marks are for work shown."""

import cheats
import pytest
import students
from by_hand import BY_HAND

import somteach as st
from somteach.checking import solution_rows
from somteach.checking.variants import fair_variant
from somteach.datasets.examples import EXAMPLES
from somteach.sheets.files import blank_rows

FAUSETT = st.examples.fausett()


def marks(report):
    return sum(cell.earns for cell in report.cells), sum(cell.counts for cell in report.cells)


@pytest.mark.parametrize("name", BY_HAND)
def test_no_shortcut_gets_a_final_mark_far_above_the_work_done(name):
    template = EXAMPLES[name]()
    problem = fair_variant(template.replace(decimals=template.decimals or 2), 11)
    gain, plan = cheats.best_cheat(problem, most_plans=25)
    assert gain <= 10, plan


@pytest.mark.parametrize("seed", range(6))
def test_step_one_pasted_into_every_step_earns_step_one(seed):
    problem = fair_variant(FAUSETT, seed)
    header, *rows = solution_rows(problem)
    pasted = [[step, *row[1:]] for step in (1, 2, 3, 4) for row in rows[:2]]
    report = st.check(problem, [header, *pasted], marking=True)
    assert sum(cell.earns for cell in report.cells if cell.step > 2) == 0
    assert marks(report)[0] <= 8
    assert report.review


@pytest.mark.parametrize("seed", range(6))
def test_copying_a_units_starting_weights_earns_nothing(seed):
    problem = fair_variant(FAUSETT, seed)
    step = {"winner": 1, "weights": problem.weights[0].tolist()}
    report = st.check(problem, [step] * 4, marking=True)
    assert marks(report)[0] <= 1
    assert report.review


@pytest.mark.parametrize("trick", [("weights", "copy the old row"), ("distances", "all 0.25")])
def test_skipped_work_on_lvq1_goes_to_review(trick):
    for seed in range(6):
        problem = fair_variant(st.examples.lvq1(), seed)
        stages = {stage.name: stage for stage in cheats.layout_of(problem).asked}
        plan = dict.fromkeys(stages.values(), cheats.WORK) | {stages[trick[0]]: trick[1]}
        assert st.check(problem, cheats.sheet_of(problem, plan, 0)[0], marking=True).review


def test_winners_with_no_working_wait_for_a_marker():
    report = st.check(FAUSETT, {"winners": [2, 1, 2, 1]}, marking=True)
    assert report.ok
    assert marks(report) == (0, 28)
    assert report.review == ("No working is shown for 4 right figures.",)


def test_two_slips_in_the_distances_do_not_cost_the_winner():
    rows = students.work(FAUSETT)
    rows[1][2], rows[2][2] = "1.97", "1.13"
    report = st.check(FAUSETT, rows, marking=True)
    assert marks(report) == (26, 28)
    assert not report.review


def test_a_sheet_of_zeros_has_no_mistake_named():
    assert st.check(FAUSETT, students.shortcut(FAUSETT, "zeros")).mistakes == ()


def test_too_few_decimals_names_the_precision_that_is_asked_for():
    problem = st.Problem(samples=[1], weights=[0.77], rate=0.375, decimals=3)
    report = st.check(problem, {"weights": [["0.86"]]})
    assert report.mistakes == ("too-few-decimals",)
    assert "This problem asks for 3 decimals." in " ".join(report.render().split())


def test_a_rate_left_out_is_named_before_the_rounding_that_it_looks_like():
    problem = st.Problem(samples=[[1, 0]], weights=[[0.9, 0.2]], rate=0.6, decimals=2)
    for weights in (["1", "0"], ["1", None]):
        assert st.check(problem, {"weights": [weights]}).mistakes[0] == "rate-omitted"


@pytest.mark.parametrize("name", ["fausett", "competitive", "lvq1", "lvq3"])
def test_where_the_question_has_no_h_the_sheet_has_none(name):
    problem = EXAMPLES[name]()
    assert "h" not in blank_rows(problem)[0]
    header, *rows = students.work(problem)
    for row in rows:
        row[header.index("h")] = "0.6" if row[-1] else ""
    earned, out_of = marks(st.check(problem, [header, *rows], marking=True))
    assert earned == out_of


def test_a_slip_beside_a_rate_of_their_own_does_not_end_the_follow_through():
    rows = solution_rows(FAUSETT.replace(rate=0.37))
    rows[3][-1] = f"{float(rows[3][-1]) + 0.1:.2f}"  # step 2, unit 1, w4
    report = st.check(FAUSETT, rows, marking=True)
    line = [c.mistakes for c in report.cells if (c.step, c.unit) == (2, 1) and c.is_weight]
    assert line[:3] == [("wrong-rate",)] * 3
    assert not report.review


def test_both_units_of_a_tie_that_rounding_made_earn_the_one_mark():
    problem = st.Problem(samples=[0.5], weights=[[0.101], [0.9]], rate=0.5, decimals=2)
    sheet = "step,unit,distance,winner,w1\n1,1,0.16,x,0.30\n1,2,0.16,x,\n"
    report = st.check(problem, sheet, marking=True)
    assert report.ok
    assert marks(report) == (4, 4)


def test_a_winner_that_nobody_asked_for_is_still_followed_through(monkeypatch):
    monkeypatch.setattr("somteach.core.limits.PAIRS_BY_HAND", 1)
    problem = st.Problem(model="batch", samples=[1, 2, 8, 9], weights=[[0], [10]], radius=0)
    report = st.check(problem, {1: {"winners": [1, 2, 2, 2], "weights": [1, 6.33]}}, marking=True)
    assert [cell.verdict for cell in report.cells if cell.is_weight] == ["follows"] * 2
