"""Mistakes are named where they explain the figures, and not otherwise."""

import re
from pathlib import Path

import pytest
import students
from trials import run_trials

import somteach as st
from somteach.checking import LESSONS
from somteach.datasets.examples import EXAMPLES

examples = st.examples


@pytest.fixture(scope="module")
def tally():
    return run_trials(variants=2, slips=6)


def test_no_honest_habit_loses_a_mark(tally):
    assert tally.share("honest") == 1


def test_mistakes_are_named_where_they_show(tally):
    assert len(tally.tried["named"]) > 40
    assert tally.share("named") >= 0.99
    assert tally.share("no false slips") >= 0.98
    assert tally.share("both named") >= 0.95


def test_a_random_slip_costs_one_cell_and_is_seldom_given_a_name(tally):
    assert tally.share("one cell") >= 0.99
    assert tally.share("not guessed") > 0.98


def test_shortcuts_earn_under_a_quarter(tally):
    assert max(tally.share(kind) for kind in students.SHORTCUTS) < 0.25


PAIR = st.Problem(samples=[[0.9, 0.7]], weights=[[0.2, 0.4], [0.6, 0.1]], rate=0.3, decimals=2)
SHRINKING = examples.neighbors().replace(radius={"decay": "table", "values": [1, 2]})
LONELY = examples.batch().replace(weights=[[0.2, 0.4], [0.9, 0.7], [5, 5]], radius=0, epochs=1)
TWO_TEMPLATES = st.Problem(
    model="art1",
    samples=[[1, 1, 1, 1]],
    weights=[[0.5, 0.5, 0, 0], [0.2, 0.2, 0.2, 0.2]],
    top_down=[[1, 1, 0, 0], [1, 1, 1, 1]],
    vigilance=0.5,
)


@pytest.mark.parametrize(
    ("code", "problem", "step"),
    [
        ("sum-squared", PAIR, {"distances": [1, 0.81]}),
        ("other-measure", PAIR.replace(distance="manhattan"), {"distances": [0.58, 0.45]}),
        ("not-updated", PAIR, {"winner": 2, "weights": [0.6, 0.1]}),
        ("normalized", PAIR, {"winner": 2, "weights": [0.93, 0.38]}),
        ("transposed", PAIR, {"winner": 2, "weights": [[0.2, 0.69], [0.4, 0.28]]}),
        ("too-few-decimals", PAIR, {"winner": 2, "weights": [0.7, 0.3]}),
        ("sign-lost", PAIR.replace(samples=[[0.9, -0.7]]), {"distances": [0.58, 0.45]}),
        ("h-omitted", examples.gaussian(), {"winner": 2, "weights": {1: [0.54, 0.26]}}),
        ("wrong-radius", SHRINKING, {"h": [0, 1, 1, 1]}),
        ("class-wins", examples.lvq1().replace(labels=list("BBBA")), {"winner": 2}),
        ("mean-of-means", examples.batch(), {"weights": {1: [0.35, 0.43]}}),
        ("empty-unit-zeroed", LONELY, {"weights": {3: [0, 0]}}),
        ("not-divided", TWO_TEMPLATES, {"matches": [2, 4]}),
        ("strict-vigilance", TWO_TEMPLATES, {"winner": 2}),
        ("best-match-wins", TWO_TEMPLATES, {"winner": 2}),
    ],
)
def test_rarer_mistakes_are_named(code, problem, step):
    report = st.check(problem, {1: step})
    assert code in report.mistakes
    assert LESSONS[report.mistakes[0]].title in report.render()


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([0.96, 0.88, 0.14, 0.06], "imply a rate of 0.8, not 0.6."),
        ([0.86, 0.58, 0.49, 0.21], "rate of 0.3, not 0.6. That is a later one of the schedule"),
    ],
)
def test_a_wrong_rate_is_reported_with_the_rate_that_it_implies(weights, words):
    report = st.check(examples.fausett(), {1: {"winner": 2, "weights": weights}})
    assert report.mistakes == ("wrong-rate",)
    assert words in " ".join(report.render().split())


@pytest.mark.parametrize("code", ["rate-swapped", "weight-not-subtracted", "wrong-rate"])
def test_a_mistake_is_found_from_the_final_weights_alone(code):
    problem = examples.fausett().replace(epochs=2)
    header, *rows = students.work(problem, mistakes=[code], write_all=True)
    final = [row[header.index("w1") :] for row in rows[-2:]]
    assert st.check(problem, {"weights": final}).mistakes == (code,)


def test_a_mistake_is_still_named_under_a_slip_or_truncation():
    problem = examples.fausett().replace(rate=0.37)
    slipped = students.work(problem, mistakes=["sign-reversed"], at=1, slip=(1, 2, "w3", 0.13))
    assert "sign-reversed" in st.check(problem, slipped).mistakes
    cut = students.work(problem, mistakes=["rate-swapped", "truncated"])
    assert {"rate-swapped", "truncated"} <= set(st.check(problem, cut).mistakes)


def test_every_code_has_a_lesson_and_is_documented():
    used = {
        m.code
        for example in EXAMPLES.values()
        for stage in example().stages
        for m in stage.mistakes
    }
    assert used <= set(LESSONS)
    page = (Path(__file__).parents[2] / "docs" / "sheets.md").read_text(encoding="utf-8")
    assert set(LESSONS) <= set(re.findall(r"`([a-z-]+)`", page))


def words_of(report):
    return " ".join(report.render().split())


def test_swapped_units_are_one_mistake_and_the_rest_follows():
    step = {"distances": [0.98, 1.86], "winner": 1, "weights": [0.92, 0.76, 0.28, 0.12]}
    report = st.check(examples.fausett(), {1: step})
    assert report.mistakes == ("units-swapped",)
    assert {cell.column for cell in report.cells if cell.verdict == "wrong"} == {"distance"}
    final = [[0.97, 0.3, 0.11, 0.05], [0.03, 0.1, 0.68, 0.98]]
    assert st.check(examples.fausett(), {"weights": final}).mistakes == ("units-swapped",)


def test_a_lone_weight_is_named_if_far_off_and_only_mentioned_if_near():
    far = st.check(PAIR, {1: {"winner": 2, "weights": [0.09, 0.28]}})
    assert far.mistakes == ("change-only",)
    near = st.check(PAIR, {1: {"winner": 2, "weights": [0.81, 0.28]}})
    assert near.mistakes == ()
    assert f"also fits: {LESSONS['rate-swapped'].title.lower()}" in words_of(near)


def test_every_pair_that_fits_is_listed():
    problem = st.Problem(
        model="lvq1",
        samples=[[0.7, 0.9, 0.5]],
        weights=[[0.8, 0.9, 1], [0.9, 1, 0.4]],
        labels=["A"],
        unit_labels=["A", "B"],
        rate=0.4,
    )
    report = st.check(problem, {1: {"winner": 2, "weights": [0.78, 0.94, 0.46]}})
    assert report.mistakes == ("not-repelled", "rate-swapped", "sign-reversed")


def test_another_constant_rate_is_found_from_the_final_weights_alone():
    problem = examples.fausett().replace(rate=0.6)
    report = st.check(problem, {"weights": problem.replace(rate=0.2).run().weights.round(2)})
    assert report.mistakes == ("wrong-rate",)
    assert "imply a rate of 0.2, not 0.6" in words_of(report)


@pytest.mark.parametrize("decimals", [2, None])
def test_your_line_ends_in_what_was_written(decimals):
    problem = st.Problem(
        samples=[[0.8]],
        weights=[[0.7], [0.1]],
        neighborhood="gaussian",
        radius=1,
        rate=0.6,
        decimals=decimals,
    )
    # h is exp(−1), where it should be exp(−1 / 2).
    words = words_of(st.check(problem, {1: {"winner": 1, "weights": [[0.76], [0.25]]}}))
    assert re.search(r"✗ w₂,₁ ≈ 0.1 \+ 0.6 × 0.36\d+ × \(0.8 − 0.1\) ≈ 0.25\d* ← your line ", words)


def test_a_lone_figure_is_named_after_a_mistake_that_shows_later():
    problem = st.Problem(samples=[[0.9, 0.3], [0.2, 0.5]], weights=[[0.6, 0.1]], rate=0.3)
    answers = {1: {"weights": [0.81, 0.16]}, 2: {"weights": [0.38, 0.4]}}
    report = st.check(problem, answers)
    assert {cell.mistakes for cell in report.cells if cell.verdict == "wrong"} == {
        ("rate-swapped",)
    }


def test_a_rate_implied_once_explains_a_lone_figure_later():
    problem = st.Problem(samples=[[1, 1], [0.6, 0]], weights=[[0.2, 0]], rate=0.3, decimals=2)
    report = st.check(problem, {1: {"weights": [0.6, 0.5]}, 2: {"weights": [0.6, 0.25]}})
    assert [c.mistakes for c in report.cells if c.verdict == "wrong"] == [("wrong-rate",)] * 3


def test_mistakes_are_named_again_once_a_line_makes_sense():
    junk = {"distances": [7.13, 5.29], "winner": 2, "weights": [3.17, 9.41]}
    problem = PAIR.replace(epochs=3)
    # From (3.17, 9.41), the distance is 81.02, and 3.17 + 0.3 × 2.27 is the update reversed.
    last = {"distances": [0.58, 81.02], "winner": 2, "weights": [3.85, 12.02]}
    assert "sign-reversed" in st.check(problem, {1: junk, 2: junk, 3: last}).mistakes


def test_a_window_tested_on_squares_is_called_a_convention():
    keys = {"labels": ["A"], "unit_labels": ["B", "A"], "window": 0.3, "rate": 0.2, "decimals": 2}
    problem = st.Problem(model="lvq2.1", samples=[0], weights=[0.6, -1], **keys)
    report = st.check(problem, {1: {"distances": [0.36, 1], "weights": [[0.6], [-1]]}})
    assert report.mistakes[0] == "window-squared"
    assert "LVQ_PAK programs do, so this is a matter of convention" in words_of(report)
