"""The rule by which figures are accepted, and errors followed through."""

import numpy as np
import pytest
import students

import somteach as st

FAUSETT = st.examples.fausett()


def wrong(report):
    return [(c.step, c.unit, c.column) for c in report.cells if c.verdict == "wrong"]


def verdict(report, *place):
    return next(c.verdict for c in report.cells if (c.step, c.unit, c.column) == place)


def one_step(weight, **keys):
    """One unit moves halfway from `weight` to 1."""
    return st.Problem(samples=[[1]], weights=[[weight]], rate=0.5, **keys)


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("0.62", True),
        ("0.63", True),
        ("0.625", True),
        ("5/8", True),
        ("0.6", False),
        ("0.64", False),
    ],
)
def test_half_a_unit_of_the_asked_precision_is_inclusive(text, accepted):
    assert st.check(one_step(0.25, decimals=2), {"weights": [[text]]}).ok == accepted


@pytest.mark.parametrize(
    ("text", "accepted"), [("0.62", True), ("0.617", True), ("0.620", False), ("0.6", False)]
)
def test_without_decimals_a_figure_is_judged_as_written_and_to_at_least_two(text, accepted):
    report = st.check(one_step(0.234), {"weights": [[text]]})
    assert report.ok == accepted
    assert "never fewer than 2" in " ".join(report.render().split())


@pytest.mark.parametrize(
    ("written", "ok"), [(2.72, True), (2.73, True), (2.74, False), (2.71, False)]
)
def test_exact_and_rounded_chains_are_separate_candidates(written, ok):
    assert st.check(FAUSETT, {4: {"distances": [None, written]}}).ok == ok


def test_a_slip_is_one_wrong_cell_and_what_it_feeds_follows():
    report = st.check(FAUSETT, students.work(FAUSETT, slip=(1, 2, "w2", -0.21)))
    assert wrong(report) == [(1, 2, "w2")]
    assert verdict(report, 2, 2, "distance") == verdict(report, 3, 2, "w2") == "follows"
    assert verdict(report, 2, 1, "distance") == verdict(report, 3, 2, "w1") == "correct"


@pytest.mark.parametrize("name", ["fausett", "gaussian", "sanger", "art1", "lvq3"])
def test_any_miscopied_figure_that_is_not_used_again_is_one_wrong_cell(name):
    problem = getattr(st.examples, name)()
    rows = students.work(problem)
    for step, unit, column in students.written_cells(rows)[::2]:
        changed = [list(row) for row in rows]
        row = next(row for row in changed if row[:2] == [step, unit])
        index = rows[0].index(column)
        row[index] = f"{float(row[index]) + 1.37:.3f}"
        report = st.check(problem, changed, marking=True)
        assert wrong(report) == [(step, unit, column)]
        assert sum(cell.counts - cell.earns for cell in report.cells) == 1


def test_the_winner_is_judged_on_the_students_own_distances():
    answers = {1: {"distances": [0.55, 0.98], "winner": 1, "weights": [0.68, 0.84, 0.2, 0.36]}}
    report = st.check(FAUSETT, answers)
    assert wrong(report) == [(1, 1, "distance")]
    assert verdict(report, 1, 1, "winner") == verdict(report, 1, 1, "w1") == "follows"


@pytest.mark.parametrize("winner", [1, 2])
def test_either_unit_of_a_written_tie_may_win(winner):
    problem = st.Problem(samples=[[0]], weights=[[0.5], [0.502]], rate=0.4, decimals=2)
    answers = {"distances": [0.25, 0.25], "winner": winner, "weights": {winner: [0.3]}}
    assert st.check(problem, answers).ok


def test_a_wrong_mark_beside_the_right_update_costs_only_the_mark():
    rows = students.work(FAUSETT)
    rows[1][3], rows[2][3] = "x", ""
    assert wrong(st.check(FAUSETT, rows)) == [(1, 1, "winner")]


def test_an_unmarked_winner_is_read_from_the_update():
    report = st.check(FAUSETT, {1: {"weights": {1: [0.68, 0.84, 0.2, 0.36]}}})
    assert wrong(report) == [(1, 1, "winner")]
    assert report.mistakes == ("farthest-wins",)


def test_marking_every_unit_does_not_earn_the_winner():
    report = st.check(FAUSETT, "step,unit,winner\n1,1,x\n1,2,x\n", marking=True)
    assert report.mistakes == ("two-winners",)
    assert not any(cell.earns for cell in report.cells)


def test_any_part_may_be_left_out():
    final = [[0.03, 0.1, 0.68, 0.98], [0.97, 0.3, 0.11, 0.05]]
    for answers in ([2, 1, 2, 1], final, {3: {"distances": [1.87, 0.68]}}):
        report = st.check(FAUSETT, answers)
        assert report.ok
        assert not report.complete
    assert st.check(FAUSETT, students.work(FAUSETT)).complete


def test_a_root_taken_throughout_is_wrong_only_once():
    report = st.check(FAUSETT, students.work(FAUSETT, mistakes=["root-taken"]))
    assert wrong(report) == [(1, 1, "distance")]
    assert verdict(report, 4, 2, "distance") == "follows"


def test_a_blank_neighbor_is_right_until_a_distance_shows_that_it_stayed():
    problem = st.examples.neighbors()
    first = {"winner": 4, "weights": [0.78, 0.74]}
    assert st.check(problem, {1: first, 2: {"distances": {3: 0.47}}}).ok
    report = st.check(problem, {1: first, 2: {"distances": {3: 0.26}}})
    assert wrong(report) == [(2, 3, "distance")]
    assert report.mistakes[0] == "neighbor-missed"


@pytest.mark.parametrize("steps", [404, 3000])
def test_only_the_end_of_a_long_run_can_be_checked(steps):
    problem = FAUSETT.replace(steps=steps, rate=0.3)
    final = np.round(problem.run().weights, 2)
    assert st.check(problem, {"weights": final}).ok
    assert len(wrong(st.check(problem, {"weights": final + 0.1}))) == 8


def test_close_calls_in_blank_steps_do_not_crowd_out_the_exact_run(monkeypatch):
    monkeypatch.setattr("somteach.checking.figures.MOST_CLEAN", 4)
    chance = np.random.RandomState(0)
    samples, weights = chance.rand(20, 2).round(2), chance.rand(25, 2).round(2)
    keys = {"shape": [5, 5], "neighborhood": "gaussian", "radius": 1, "rate": 0.3, "decimals": 2}
    problem = st.Problem(samples=samples, weights=weights, epochs=2, **keys)
    assert st.check(problem, {"weights": problem.run().weights.round(2)}).ok


def test_a_run_that_blows_up_says_so():
    problem = st.examples.hebb().replace(rate=5, epochs=50)
    with pytest.raises(st.InputError, match="blew up"):
        st.check(problem, {"weights": [[1, 1]]})


@pytest.mark.parametrize("kind", students.SHORTCUTS)
def test_skipping_the_work_earns_under_a_quarter_and_is_flagged(kind):
    report = st.check(FAUSETT, students.shortcut(FAUSETT, kind), marking=True)
    assert sum(c.earns for c in report.cells) < 0.25 * sum(c.counts for c in report.cells)
    assert "Follow-through marks end" in report.review[0]


def test_outputs_of_zero_do_not_earn_marks_for_unchanged_weights():
    problem = st.examples.hebb()
    answers = [{"outputs": [0], "weights": [0.8, -0.2]}] * 4
    assert not any(cell.earns for cell in st.check(problem, answers, marking=True).cells)


def test_blank_cells_count_and_units_that_stay_do_not():
    assert sum(c.counts for c in st.check(FAUSETT, {}, marking=True).cells) == 4 * (2 + 1 + 4)
    report = st.check(FAUSETT, students.work(FAUSETT, write_all=True), marking=True)
    assert sum(c.counts for c in report.cells) == sum(c.earns for c in report.cells) == 28


@pytest.mark.parametrize(
    ("weight", "x", "distance"),
    [(0.25, 1, 0.3844), (0.25, 1, 0.3969), (0.87, 0.8, 0.6889), (0.87, 0.8, 0.7056)],
)
def test_a_half_in_an_unwritten_weight_may_have_been_rounded_either_way(weight, x, distance):
    # 0.625 goes to 0.63 or, to even, 0.62. 0.835 goes to 0.84 or, as 0.87 − 0.04, to 0.83.
    problem = st.Problem(samples=[[x], [0]], weights=[[weight]], rate=0.5, decimals=2)
    assert st.check(problem, {2: {"distances": [round(distance, 2)]}}).ok
    assert not st.check(problem, {2: {"distances": [round(distance + 0.03, 2)]}}).ok


def test_the_change_may_be_rounded_before_normalizing():
    # (0.76, 0.65) + (0.17, −0.46) is (0.93, 0.19), where the unrounded sum has 0.195.
    problem = st.Problem(
        samples=[[1, 0]], weights=[[0.76, 0.65]], rate=0.7, normalize=True, decimals=2
    )
    assert st.check(problem, {"weights": [[0.98, 0.2]]}).ok


def test_nothing_earns_after_the_next_input_is_copied():
    report = st.check(FAUSETT, students.shortcut(FAUSETT, "next-input"), marking=True)
    assert {cell.step for cell in report.cells if cell.earns} == {1}


def test_leaving_out_the_rate_does_not_cost_later_correct_figures():
    report = st.check(FAUSETT, students.work(FAUSETT, mistakes=["rate-omitted"]), marking=True)
    assert any(cell.earns and cell.step == 2 for cell in report.cells)


def test_a_weight_may_be_written_from_its_guard_digit():
    problem = one_step(0.7696, decimals=2)  # 0.8848, carried as 0.885
    assert [st.check(problem, {"weights": [[w]]}).ok for w in (0.88, 0.89, 0.9)] == [1, 1, 0]


@pytest.mark.parametrize("kind", students.SHORTCUTS)
def test_skipping_art1s_arithmetic_ends_the_marks(kind):
    problem = st.examples.art1()
    report = st.check(problem, students.shortcut(problem, kind), marking=True)
    assert "marks end here" in report.review[0]
    assert sum(c.earns for c in report.cells) < 0.25 * sum(c.counts for c in report.cells)
