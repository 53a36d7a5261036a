import numpy as np
import pandas as pd
import pytest
from finished_maps import frozen, random_map

import somteach as st
from somteach import maps

pytestmark = pytest.mark.filterwarnings("error")


def test_members_are_the_samples_nearest_to_a_unit():
    trace = random_map((3, 4), count=200)
    winners = np.linalg.norm(trace.problem.samples[:, None] - trace.weights, axis=2).argmin(axis=1)
    for unit in range(12):
        assert maps.members(trace, unit).tolist() == [i for i in range(200) if winners[i] == unit]
    several = [i for i in range(200) if winners[i] < 3]
    assert maps.members(trace, [2, 0, 1]).tolist() == several
    assert maps.members(trace, np.arange(12) < 3).tolist() == several
    assert maps.members(trace, []).tolist() == []


@pytest.mark.parametrize("unit", [3, -1, 0.5, "a", None, True, [True, False], [0, 7]])
def test_a_unit_that_is_not_there_is_refused(unit):
    with pytest.raises(st.InputError, match="from 0 to 2"):
        maps.members(frozen([0, 1, 2]), unit)


def test_rows_keep_their_names_past_a_row_that_was_left_out():
    table = pd.DataFrame({"id": [*"abcde"], "x": [0, None, 9, 1, 8], "label": [1, 1, 2, 1, 2]})
    trace = st.fit(table, 2)
    unit = trace.predict(9)
    found = maps.rows(trace, unit)
    assert (found.ids, found.labels, found.rows) == (("c", "e"), (2, 2), (3, 5))
    assert maps.members(trace, unit, table).tolist() == [2, 4]
    assert trace.problem.samples[maps.members(trace, unit)].tolist() == [[9], [8]]


def test_cluster_profiles_agree_with_pandas():
    trace = random_map((4, 4), count=300, missing=0.2)
    table, clusters = pd.DataFrame(trace.problem.samples), maps.sample_clusters(trace, 3)
    means = table.groupby(clusters).mean()
    profiles = maps.cluster_profiles(trace, 3)
    np.testing.assert_allclose([p.means for p in profiles], means)
    expected = (means - table.mean()) / table.std(ddof=0)
    np.testing.assert_allclose([p.differences for p in profiles], expected)
    assert profiles[1].members.tolist() == np.flatnonzero(clusters == 1).tolist()


def test_an_empty_unit_and_a_constant_feature_have_a_profile():
    trace = frozen([[0, 0.1], [5, 0.1], [99, 0.1]], [[0, 0.1], [1, 0.1], [5, 0.1]])
    assert maps.profile(trace, 0).differences[1] == 0
    assert np.isnan(maps.profile(trace, 2).means).all()
    assert str(maps.profile(trace, 2)) == "No samples."
    assert len(maps.rows(trace, 2)) == 0


def test_a_frames_index_names_its_rows():
    trace = st.fit(pd.DataFrame({"x": [0, 9, 1]}, index=["ant", "bee", "cat"]), 2)
    assert maps.rows(trace, trace.predict(0)).ids == ("ant", "cat")


def test_a_profile_prints_three_digits_or_the_whole_number():
    trace = frozen([[0, 0], [9, 9e4]], [[1 / 3, 0], [9, 98_765.4]])
    assert "x1: 0.333 against 4.67" in str(maps.profile(trace, 0))
    assert "x2: 98,765 against 49,383" in str(maps.profile(trace, 1))


def test_a_profile_prints_different_means_differently():
    trace = frozen([[7.401, 2001.1], [7.403, 2001.3]], [[7.401, 2001.1], [7.403, 2001.3]])
    assert "x1: 7.401 against 7.402" in str(maps.profile(trace, 0))
    assert "x2: 2,001.1 against 2,001.2" in str(maps.profile(trace, 0))
