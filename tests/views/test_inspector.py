import numpy as np
import pytest
from on_screen import click, described, drag, markup, picture, shown

import somteach as st
from somteach.core.data import Data


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(3)
    samples = rng.normal(size=(300, 3)) + np.repeat([[0, 0, 0], [9, 0, 9]], 150, axis=0)
    samples[7] = np.nan  # fit leaves this row out
    samples[9, 1] = np.nan
    names, labels = [f"<i>{n}" for n in range(300)], ["low"] * 150 + ["high"] * 150
    return Data(samples, ("a", "b", "c"), labels, names)


@pytest.fixture(scope="module")
def trace(table):
    return st.fit(table, shape=(4, 5))


@pytest.fixture(scope="module")
def inspector(trace):
    return st.inspect(trace, clusters=2)


@pytest.mark.parametrize("panel", [0, 1, 4])
def test_a_click_in_any_panel_lists_that_units_rows(inspector, trace, table, panel):
    inspector.select()
    before = picture(inspector)
    click(inspector, (4, 3), panel)
    expected = np.flatnonzero(trace.predict(table.samples) == 19)
    assert inspector.units.tolist() == [19]
    assert inspector.rows.ids == tuple(f"<i>{n}" for n in expected)
    assert f"Unit 20: {len(expected)} of 299 rows" in shown(inspector)
    assert f"&lt;i&gt;{expected[0]}<" in markup(inspector)
    assert picture(inspector) != before


def test_shift_adds_and_removes_and_a_quick_drag_skips_no_cell(inspector):
    click(inspector, (0, 0))
    for point in ((1, 1), (2, 2), (1, 1)):
        click(inspector, point, shift=True)
    assert inspector.units.tolist() == [0, 12]
    drag(inspector, (0, 1), (4, 1), panel=2)
    assert inspector.units.tolist() == [5, 6, 7, 8, 9]
    drag(inspector, (0, 2), (0, 3), shift=True)
    assert inspector.units.tolist() == [5, 6, 7, 8, 9, 10, 15]


def test_a_cluster_shows_its_classes_and_how_it_differs(inspector):
    menu = described(inspector)["cluster"]
    menu.value = 2
    (label,) = set(inspector.rows.labels)
    assert "Cluster 2, " in shown(inspector)
    assert f"{label}: {len(inspector.members)}" in shown(inspector)
    assert np.allclose(abs(inspector.profile.differences), [1, 0, 1], atol=0.15)
    assert shown(inspector).index("difference") < shown(inspector).index("The first 50 rows")
    click(inspector, (0, 0))
    assert menu.value is None
    described(inspector)["Clear"].click()
    assert (len(inspector.units), len(inspector.rows)) == (0, 0)


@pytest.mark.parametrize("wrong", [{"units": 0}, {"units": [21]}, {"cluster": 3}])
def test_a_unit_or_cluster_that_the_map_lacks_is_refused(inspector, wrong):
    with pytest.raises(st.InputError, match="from 1 to"):
        inspector.select(**wrong)


@pytest.mark.parametrize("name", ["competitive", "batch", "lvq1"])
def test_any_map_can_be_inspected_and_a_unit_may_be_empty(name):
    trace = getattr(st.examples, name)().run()
    inspector = st.inspect(trace)
    for unit, hits in enumerate(st.maps.hits(trace), 1):
        inspector.select(unit)
        assert f"Unit {unit}: {hits} of" in shown(inspector)


@pytest.mark.parametrize("source", [st.examples.neighbors(), st.datasets.iris(), None])
def test_what_is_no_finished_run_is_refused(source):
    with pytest.raises(st.InputError, match="needs a finished run"):
        st.inspect(source)


def test_selecting_a_cluster_copies_only_the_rows_on_show(monkeypatch):
    samples = np.random.default_rng(0).random((600, 2))
    inspector, taken = st.inspect(st.fit(samples, shape=(3, 3)), clusters=2), []
    take = Data.take
    monkeypatch.setattr(Data, "take", lambda data, rows: taken.append(rows) or take(data, rows))
    inspector.select(cluster=1)
    assert [len(rows) for rows in taken] == [50]
    assert len(inspector.rows) == len(inspector.members) > 50
