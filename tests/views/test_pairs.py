import math

import numpy as np
import pytest

import somteach as st
from somteach.core.data import Data


def shades(ax):
    return ax.images[0].get_array()


def test_a_small_table_has_its_figures_written_in():
    ax = st.plot.distances(st.examples.fausett())
    assert "".join(text.get_text() for text in ax.texts) == "0314" + "3021" + "1203" + "4130"
    assert [label.get_text() for label in ax.get_yticklabels()] == ["1", "2", "3", "4"]


def test_a_large_table_is_scaled_and_grouped_by_class():
    fruit = st.datasets.fruit(12)
    scaled = fruit.samples / fruit.samples.std(axis=0)
    rows = [scaled[i] for i in sorted(range(12), key=fruit.labels.__getitem__)]
    ax = st.plot.distances(fruit, "euclidean", "standard")
    np.testing.assert_allclose(shades(ax), [[math.dist(a, b) for b in rows] for a in rows])
    assert [label.get_text() for label in ax.get_xticklabels()] == ["apple", "banana"]
    assert ax.get_xticks().tolist() == [2.5, 8.5]


def test_samples_without_a_class_come_last():
    data = Data([[n] for n in range(9)], labels=[""] + ["a"] * 8)
    assert shades(st.plot.distances(data, "manhattan"))[-1].tolist() == [*range(1, 9), 0]


def test_a_pair_is_measured_on_the_features_that_both_have():
    ax = st.plot.distances([[0, np.nan], [np.nan, 1], [3, 5]])
    assert " ".join(text.get_text() for text in ax.texts) == "0 ? 9 ? 0 16 9 16 0"


def test_only_the_member_with_no_known_vote_is_left_blank():
    blank = shades(st.plot.distances(st.datasets.congress())).mask
    assert blank.all(axis=1).sum() == 1
    assert blank.mean() < 0.01


def test_small_distances_do_not_pass_for_zero():
    assert st.plot.distances([[0], [0.0002]], "manhattan").texts[1].get_text() == "0.0002"


def test_too_many_samples_and_a_score_that_is_no_distance_are_refused():
    with pytest.raises(st.InputError, match="Too many samples"):
        st.plot.distances(st.datasets.square(2001))
    with pytest.raises(st.InputError, match="dot"):
        st.plot.distances(st.datasets.square(5), "dot")
