import numpy as np
import pytest

import somteach as st

CITIES = [[0, 0], [3, 4], [3, 0]]


def test_a_tour_is_closed_and_gives_its_length():
    ax = st.plot.tour(CITIES, [2, 0, 1], "Best")
    assert ax.lines[0].get_xydata().tolist() == [[3, 0], [0, 0], [3, 4], [3, 0]]
    assert ax.get_title() == "Best: 12.00"


def test_arrows_show_which_way_a_tour_goes():
    for order, ahead in (([0, 2, 1], 1), ([0, 1, 2], -1)):
        ax = st.plot.tour(CITIES, order)
        ax.figure.canvas.draw()
        paths = [arrow.get_path().vertices for arrow in ax.patches]
        (bottom,) = (path for path in paths if abs(path[:, 1]).max() < 0.3)
        assert np.sign(bottom[-2, 0] - bottom[0, 0]) == ahead


def test_a_tour_needs_every_city_and_a_plane():
    with pytest.raises(st.InputError, match="exactly once"):
        st.plot.tour(CITIES, [0, 1])
    with pytest.raises(st.InputError, match="x and y"):
        st.plot.tour([[0, 0, 0], [1, 1, 1]], [0, 1])
