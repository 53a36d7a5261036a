import numpy as np
import pandas
import pytest
from drawn import legend_names

import somteach as st
from somteach.core.data import Data

DATA = Data([[1, 2, 3], [4, 5, 6], [7, 8, 9]], ("a", "b", "c"), ("10", "2", "10"))


def points(ax):
    return [dots.get_offsets().tolist() for dots in ax.collections]


def test_each_class_has_its_own_dots_on_the_chosen_features():
    ax = st.plot.samples(DATA, ["c", 1])
    assert points(ax) == [[[6, 4]], [[3, 1], [9, 7]]]
    assert (legend_names(ax), ax.get_xlabel(), ax.get_ylabel()) == (["2", "10"], "c", "a")
    assert st.plot.samples(DATA, labels=False).get_legend() is None


def test_one_feature_is_drawn_against_the_sample_number():
    assert points(st.plot.samples([5, 7])) == [[[5, 1], [7, 2]]]


def test_a_data_frame_names_the_axes():
    assert st.plot.samples(pandas.DataFrame({"u": [1, 2], "v": [3, 4]})).get_ylabel() == "v"


def test_three_features_are_refused():
    with pytest.raises(st.InputError, match="Pick two"):
        st.plot.samples(DATA, [1, 2, 3])


def test_a_data_frames_column_gives_the_classes():
    frame = pandas.DataFrame({"u": [1, 2], "kind": ["b", "a"], "v": [3, 4]})
    assert points(st.plot.samples(frame, labels="kind")) == [[[2, 4]], [[1, 3]]]


def test_many_long_class_names_go_beside_the_samples_and_leave_them_their_size():
    labels = [f"a class with a long name, {n % 40}" for n in range(200)]
    ax = st.plot.samples(np.random.default_rng(0).random((200, 2)), labels=labels)
    ax.figure.canvas.draw()
    legend = ax.get_legend().get_window_extent()
    assert ax.bbox.x1 <= legend.x0 < legend.x1 <= ax.figure.bbox.x1
    assert ax.figure.get_figheight() == 4
    assert np.ptp(ax.get_ylim()) < 1.3
