import numpy as np
import pytest
from drawn import color_at, still_map, texts

import somteach as st
from somteach.core.lattice import Lattice


def test_both_u_matrices_of_a_line():
    trace = still_map([0, 1, 4])
    assert texts(st.plot.u_matrix(trace)) == list("123")
    assert texts(st.plot.u_matrix(trace, full=True)) == list("11233")


def test_ridges_are_dark_and_equal_weights_are_pale():
    ax = st.plot.u_matrix(still_map([0, 0, 0, 9, 9]))
    assert color_at(ax, 2, 0.35).max() < 80 < 230 < color_at(ax, 0, 0.35).min()
    assert color_at(st.plot.u_matrix(still_map([5, 5])), 0, 0.35).min() > 230


@pytest.mark.parametrize("kind", ["rectangle", "hexagon"])
def test_a_full_u_matrix_puts_each_distance_midway_between_its_units(kind):
    weights, grid = np.random.default_rng(0).random(20), Lattice(kind, (5, 4))
    painted = st.plot.u_matrix(still_map(weights, shape=[5, 4], lattice=kind), True).collections[0]
    centers = np.array([path.vertices[:-1].mean(axis=0) for path in painted.get_paths()])
    for a, b in grid.edges():
        (cell,) = np.flatnonzero(np.isclose(centers, grid.positions[[a, b]].mean(0)).all(axis=1))
        assert painted.get_array()[cell] == pytest.approx(abs(weights[a] - weights[b]))


def test_planes_run_from_blue_to_red_in_the_original_units():
    trace = still_map([[1, 1000], [0, 1100]], scale="standard", features=["size", "Price"])
    ax = st.plot.components(trace, "price")
    assert texts(ax) == ["1,000", "1,100"]
    assert (color_at(ax, 0, 0.35).argmax(), color_at(ax, 1, 0.35).argmax()) == (2, 0)
    assert st.plot.components(trace, 1).get_title() == "size"


def test_of_many_features_the_most_varied_are_shown_and_that_is_said():
    figure = st.plot.components(still_map([np.zeros(800), np.arange(800)]))
    assert [ax.get_title() for ax in figure.axes] == [f"x{n}" for n in range(781, 801)]
    assert "20 of 800" in figure.get_suptitle()


@pytest.mark.parametrize("top", [1, 255])
def test_colors_are_the_weights(top):
    ax = st.plot.colors(still_map(np.array([[1, 0, 0], [0, 0.4, 1]]) * top, shape=[2, 1]))
    assert [color_at(ax, 0, row).tolist() for row in (0, 1)] == [[255, 0, 0], [0, 102, 255]]


def test_colors_can_show_the_start():
    trace = st.Problem(samples=[[0, 0, 1]], weights=[[1, 0, 0]], rate=1).run()
    assert color_at(st.plot.colors(trace, step=0), 0, 0).tolist() == [255, 0, 0]


def test_images_keep_rows_and_columns():
    weights = np.zeros((4, 6))
    weights[1, 2] = 1  # the top right pixel of the top right unit
    mosaic = st.plot.images(still_map(weights, shape=[2, 2]), (2, 3)).images[0].get_array()
    rows, columns = np.nonzero(mosaic == 1)
    assert (rows.min(), columns.max()) == (1, mosaic.shape[1] - 2)


def test_a_stack_of_pictures_keeps_its_shape():
    stack = np.arange(12).reshape(2, 2, 3)
    as_rows = st.plot.images(stack.reshape(2, 6), (2, 3)).images[0].get_array()
    assert np.array_equal(st.plot.images(stack).images[0].get_array(), as_rows, equal_nan=True)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda t: st.plot.images(t), r"shape=\(height, width\)"),
        (lambda t: st.plot.hits(t, ax=st.plot.panels(2)), "one set of axes"),
        (lambda t: st.plot.colors(t), "3 features"),
        (lambda t: st.plot.components(t, 0), "from 1 to 5"),
        (lambda t: st.plot.components(t, ax=st.plot.panels(1)[0]), "Pick a feature"),
        (lambda t: st.plot.u_matrix(t.problem), r"problem.run\(\)"),
    ],
)
def test_bad_requests_are_explained(call, message):
    with pytest.raises(st.InputError, match=message):
        call(still_map(np.eye(5)))
