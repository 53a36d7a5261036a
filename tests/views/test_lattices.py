import numpy as np
import pytest
from drawn import color_at, legend_names, texts

import somteach as st
from somteach.core.lattice import Lattice
from somteach.views.drawing.cells import cells_of

VERMILION = [0xD5, 0x5E, 0x00]


def problem(shape, **keys):
    return st.Problem(
        samples=[0, 1], weights="random", shape=shape, rate=0.5, **{"radius": 1} | keys
    )


def test_unit_3_is_in_the_top_right_corner():
    ax = st.plot.lattice(problem([2, 3]), 3, show="units")
    assert texts(ax) == list("123456")
    assert color_at(ax, 2.3, 0.3).tolist() == VERMILION


def test_a_hexagon_has_six_equal_neighbors():
    shown = texts(st.plot.lattice(problem([3, 3], lattice="hexagon", neighborhood="gaussian")))
    assert (shown.count("0.61"), shown.count("0.22")) == (6, 2)


@pytest.mark.parametrize("lattice, first, second", [("rectangle", 8, 16), ("hexagon", 6, 12)])
def test_rings_are_numbered(lattice, first, second):
    shown = texts(st.plot.lattice(problem([5, 5], lattice=lattice), show="rings"))
    assert (shown.count("1"), shown.count("2")) == (first + 1, second + 1)  # and units 1 and 2


def test_a_step_shows_its_own_winner_and_h():
    ax = st.plot.lattice(st.examples.neighbors().run()[0])
    assert texts(ax) == ["0", "0", "1", "1"]
    assert "unit 4" in ax.get_title()


@pytest.mark.parametrize(
    "grid, sides",
    [
        (Lattice("line", (40,)), 39),
        (Lattice("ring", (7,), True), 7),
        (Lattice("rectangle", (3, 4)), 17),
        (Lattice("rectangle", (3, 4), True), 17),
        (Lattice("hexagon", (3, 4)), 23),
        (Lattice("rectangle", (5, 2, 2)), 20),
    ],
)
def test_cells_of_neighbors_share_a_side(grid, sides):
    _, first = cells_of(grid).sides()
    assert (np.bincount(first) == 2).sum() == sides


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: st.plot.lattice(problem([3]), 0), "from 1 to 3"),
        (lambda: st.plot.lattice(st.examples.oja()), "no lattice"),
        (lambda: st.plot.lattice(problem([3]), show="ring"), "rings"),
        (lambda: st.plot.neighborhoods("gausian"), "gaussian"),
        (lambda: st.plot.neighborhoods(st.examples.lvq1()), "no neighborhood"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(st.InputError, match=message):
        call()


def test_the_gaussian_curve_is_the_textbook_one():
    distance, h = st.plot.neighborhoods("gaussian", radius=2).lines[0].get_data()
    assert h == pytest.approx(np.exp(-(distance**2) / 8))


def test_a_run_shows_its_neighborhood_narrowing():
    radius = {"decay": "linear", "start": 4, "end": 1}
    ax = st.plot.neighborhoods(problem([9], radius=radius, steps=4))
    assert legend_names(ax) == [f"step {n}: radius {5 - n}" for n in (1, 2, 3, 4)]
