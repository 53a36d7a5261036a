import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter

import somteach as st

LINE = st.Problem(samples=[5], weights=[[0], [4], [8]], rate=0.1, radius=0)


def test_rates_are_rows_and_radii_are_columns():
    sweep = st.sweep(LINE, rates=[0.5, 1], radii=[0, 1])
    assert [t.weights.ravel().tolist() for t in sweep.traces[0]] == [[0, 4.5, 8], [2.5, 4.5, 6.5]]
    assert sweep.quantization.tolist() == [[0.5, 0.5], [0, 0]]
    assert [ax.get_title() for ax in sweep.figure.axes][1:3] == [
        "rate 0.5, radius 1",
        "rate 1, radius 0",
    ]
    assert sweep.figure.axes[0].get_xlabel() == "quantization error 0.500\ntopographic error 0.00"


def test_a_schedule_is_scaled_and_the_other_setting_left_alone():
    ((trace,),) = st.sweep(st.examples.fausett().replace(epochs=2), rates=0.2).traces
    assert trace.rates == pytest.approx([0.2] * 4 + [0.1] * 4)
    assert not trace.radii.any()


def test_every_phase_is_scaled():
    phases = [{"steps": 1, "rate": 0.4, "radius": 2}, {"steps": 1, "rate": 0.1, "radius": 1}]
    ((trace,),) = st.sweep(LINE.replace(phases=phases), 0.8, 1).traces
    assert (trace.rates.tolist(), trace.radii.tolist()) == ([0.8, 0.2], [1, 0.5])


@pytest.mark.parametrize(
    "name, shape", [("neighbors", (3, 3)), ("batch", (1, 3)), ("lvq1", (3, 1))]
)
def test_by_default_it_varies_what_the_model_has(name, shape):
    assert st.sweep(getattr(st.examples, name)()).quantization.shape == shape


def test_a_notebook_gets_the_picture_and_the_numbers():
    shown, _ = DisplayFormatter().format(st.sweep(LINE, 0.5, picture=st.plot.hits))
    assert (
        shown["text/plain"]
        == "rate 0.5, radius 0: quantization error 0.500, topographic error 0.00"
    )
    assert shown["image/png"]


def test_a_run_that_blows_up_spoils_only_its_own_panel():
    repelled = st.Problem(
        samples=[1], weights=[0, -1], neighborhood="mexican-hat", radius=0.6, rate=0.1, steps=300
    )
    sweep = st.sweep(repelled, rates=[0.001, 1])
    assert np.isnan(sweep.quantization).ravel().tolist() == [False, True]
    assert sweep.figure.axes[1].get_xlabel() == "the weights blew up"


@pytest.mark.parametrize(
    "problem, keys, message",
    [
        (LINE, {"rates": [0.5, 2]}, "from 0 to 1"),
        (LINE, {"rates": []}, "at least one"),
        (LINE, {"radii": range(101)}, "Too many runs"),
        (st.examples.batch(), {"rates": [0.5]}, "no rate"),
        (st.examples.oja(), {}, "st.explore"),
    ],
)
def test_bad_requests_are_explained(problem, keys, message):
    with pytest.raises(st.InputError, match=message):
        st.sweep(problem, **keys)


def test_sizes_are_scored_on_held_out_samples():
    train, test = st.datasets.square(200).split()
    problem = st.Problem(samples=train, shape=(2, 2), rate=0.2, radius=1)
    sweep = st.sweep(problem, rates=[0.1, 0.2], shapes=[(2, 2), (3, 5), 4], held_out=test)
    assert sweep.quantization.shape == (3, 2, 1)
    weights = problem.replace(shape=(3, 5)).run().weights
    assert np.array_equal(sweep.traces[1][1][0].weights, weights)
    nearest = np.linalg.norm(test.samples[:, None] - weights, axis=2).min(axis=1)
    assert sweep.quantization[1, 1, 0] == pytest.approx(nearest.mean())
    assert sweep.figure.axes[3].get_title() == "3×5 units\nrate 0.2, radius 1"


def test_a_fitted_map_can_be_tried_at_other_sizes():
    sweep = st.sweep(st.fit(st.datasets.iris(), lattice="hexagon"), shapes=[(3, 3), (12, 12)])
    small, large = sweep.quantization.ravel()
    assert large < small / 2 and sweep.topographic.max() < 0.15


def test_a_sweep_keeps_its_problem_and_what_was_tried():
    sweep = st.sweep(LINE, rates=[0.5, 1], radii=0)
    assert (sweep.problem, sweep.shapes, sweep.rates, sweep.radii) == (LINE, (), (0.5, 1), (0,))
    assert {type(sweep.traces), type(sweep.traces[0])} == {tuple}
    assert st.sweep(st.examples.neighbors(), shapes=[3, 5]).shapes == ((3,), (5,))
