import io
import re

import numpy as np
import pytest
from on_screen import click, described, drag, made_by, markup, picture, shown
from PIL import Image

import somteach as st
from somteach.views.drawing.viewport import viewport_of
from somteach.views.pictures import regions


def highlighted(explorer):
    return re.findall(r'class="line warning">(\S+)', markup(explorer))


@pytest.mark.parametrize(
    ("name", "point", "panel"),
    [
        ("mesh", (0.72, 0.5), 0),
        ("lattice", (2, 0), 0),
        ("linked", (2, 0), 1),
        ("U-matrix", (2, 0), 0),
    ],
)
def test_a_click_on_a_unit_marks_its_lines_in_any_picture(name, point, panel):
    explorer = st.explore(st.examples.neighbors(), picture=name)
    before = picture(explorer)
    click(explorer, point, panel)
    assert highlighted(explorer) == ["d₃", "h₃", "w₃,₁", "w₃,₂"]
    assert picture(explorer) != before


def test_a_click_on_nothing_lets_go_of_the_unit():
    explorer = st.explore(st.examples.neighbors())
    click(explorer, (0.2, 0.4))
    click(explorer, (0.45, 0.1))
    assert highlighted(explorer) == []


def test_a_click_on_a_big_map_works_out_that_unit():
    playground = st.playground(step="last", steps=500)
    click(playground, playground.step.after[57])
    assert "d₅₈" in highlighted(playground)


def test_a_dragged_sample_moves_the_run_the_code_and_comes_back_on_reset():
    problem = st.examples.neighbors()
    explorer = st.explore(problem, step=1)
    drag(explorer, (0.9, 0.8), (0.6, 0.6), (0.301, 0.499))
    assert explorer.problem.samples.tolist() == [[0.3, 0.5], *problem.samples[1:].tolist()]
    assert "d₁ = (0.3 − 0.2)² + (0.5 − 0.4)²" in shown(explorer)
    assert (explorer.step.winner, made_by(explorer.code)) == (0, explorer.problem)
    explorer.set(rate=0.2)
    assert explorer.problem.samples[0].tolist() == [0.3, 0.5]
    described(explorer)["Reset"].click()
    assert explorer.problem == problem


@pytest.mark.parametrize("name", ["neighbors", "competitive", "batch", "lvq1", "neural_gas", "oja"])
def test_dragging_a_unit_moves_its_starting_weight_and_nothing_else(name):
    problem = getattr(st.examples, name)()
    explorer = st.explore(problem, step="last")
    drag(explorer, explorer.step.after[0], explorer.step.after[0] + [0.1, 0])
    expected = problem.weights.copy()
    expected[0, 0] += 0.1
    assert explorer.error == ""
    assert np.allclose(explorer.problem.weights, expected)
    assert explorer.problem.replace(weights=problem.weights) == problem


def test_a_sample_goes_as_far_as_the_pointer_among_principal_axes():
    explorer = st.explore(st.examples.oja(), picture="axes")
    drag(explorer, (1, 0.5), (0.95, 0.55), (0.9, 0.6))
    assert explorer.problem.samples[0].tolist() == [0.9, 0.6]


def test_a_small_playground_offers_the_unit_box_since_it_may_grow():
    assert "also work out unit" in described(st.playground(size=2, steps=100))


def test_a_drag_ends_on_a_picture_of_full_size():
    explorer = st.explore(st.examples.neighbors())
    drag(explorer, (0.8, 0.1), (0.5, 0.1))
    assert Image.open(io.BytesIO(picture(explorer))).size == (800, 800)


def test_what_is_dragged_stays_in_the_picture():
    explorer = st.explore(st.examples.neighbors())
    drag(explorer, (0.8, 0.1), (50, 0.1))
    assert 0.9 < explorer.problem.samples[2, 0] < 1.05


def test_a_large_problem_keeps_its_names_and_gets_short_code():
    iris = st.datasets.iris()
    keys = {"features": iris.features[2:], "labels": iris.labels, "scale": "standard"}
    problem = st.Problem(samples=iris.samples[:, 2:], shape=[3, 3], rate=0.1, radius=1, **keys)
    explorer = st.explore(problem)
    drag(explorer, (6.9, 2.3), (6, 1))
    drag(explorer, explorer.step.after[4], (2, 2))
    assert explorer.problem.samples[118].tolist() == [6, 1]
    assert (explorer.problem.features, explorer.problem.labels) == (keys["features"], iris.labels)
    assert made_by(explorer.code, problem=problem) == explorer.problem
    assert len(explorer.code) < 300


def test_a_projection_cannot_be_dragged():
    explorer = st.explore(st.examples.fausett(), picture="mesh")
    drag(explorer, viewport_of(explorer.trace).place(explorer.step.x), (0, 0))
    assert explorer.problem == st.examples.fausett()
    assert "Drag a" not in shown(explorer)


def test_strokes_in_the_playground_become_its_samples():
    playground = st.playground(steps=200, size=4)
    drag(playground, (0.1, 0.1), (0.9, 0.1))
    assert len(playground.problem.samples) == 1000
    described(playground)["Draw"].click()
    drag(playground, (0.1, 0.1), (0.9, 0.1))
    drag(playground, (0.9, 0.5), (0.9, 0.7), (0.9, 0.9))
    x, y = playground.problem.samples.T
    low, right = abs(y - 0.1) < 0.07, (abs(x - 0.9) < 0.07) & (y > 0.4)
    assert (low | right).all()
    assert low.sum() == pytest.approx(2 * right.sum(), abs=3)
    assert made_by(playground.code) == playground.problem

    described(playground)["Twist"].click()
    playground.set(data="drawn")
    assert len(playground.problem.samples) == len(x)
    described(playground)["Draw"].click()
    assert (len(playground.problem.samples), playground.error) == (1, "")


@pytest.mark.parametrize("start", ["random", "samples", "pca"])
def test_a_short_stroke_draws_on_a_blank_page_whatever_the_start(start):
    playground = st.playground(steps=100, size=3, start=start)
    described(playground)["Draw"].click()
    drag(playground, (0.5, 0.4), (0.55, 0.4), (0.6, 0.4))
    assert playground.error == ""
    assert 10 < len(playground.problem.samples) < 50


def test_regions_are_coarser_during_a_drag_and_sharp_after_it(monkeypatch):
    explorer, drafts = st.explore(st.examples.neighbors(), picture="regions"), []
    find = regions.winners_across
    monkeypatch.setattr(regions, "winners_across", lambda *a: drafts.append(a[-1]) or find(*a))
    drag(explorer, (0.9, 0.8), (0.6, 0.6), (0.3, 0.5))
    assert drafts == [True, True, False]
    assert picture(explorer) != picture(st.explore(st.examples.neighbors(), picture="regions"))
