import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from minisom import MiniSom
from numpy.testing import assert_allclose, assert_array_equal
from oracle import random_keys, run_som

import somteach as st
from somteach.core.lattice import Lattice
from somteach.core.numbers import fixed, round_by_hand


@pytest.mark.parametrize("seed", range(150))
def test_random_problems_agree_with_plain_loops(seed):
    keys = random_keys(seed)
    trace = st.Problem(**keys).run()
    for step, (scores, winner, weights) in zip(trace, run_som(keys, trace.order), strict=True):
        assert_allclose(step.distances, scores, atol=1e-9)
        assert step.winner == winner == trace.winners[step.index]
        assert_allclose(step.after, weights, atol=1e-9)


@pytest.mark.parametrize("rows, columns, features", [(1, 5, 2), (6, 4, 3), (5, 5, 200)])
def test_gaussian_runs_agree_with_minisom(rows, columns, features):
    samples, steps = np.random.default_rng(1).random((40, features)), 500
    decay = {"decay": "inverse", "time_constant": steps / 2}
    problem = st.Problem(
        samples=samples,
        shape=(rows, columns),
        neighborhood="gaussian",
        rate=decay | {"start": 0.5},
        radius=decay | {"start": 2},
        steps=steps,
    )
    peer = MiniSom(rows, columns, features, sigma=2, learning_rate=0.5)
    peer._weights = problem.weights.reshape(rows, columns, features).copy()
    peer.train(samples, steps)
    assert_allclose(problem.run().weights, peer.get_weights().reshape(-1, features), atol=1e-12)


def test_fausetts_figures():
    trace = st.examples.fausett().run()
    distances = [[1.86, 0.98], [0.66, 2.2768], [1.8656, 0.6768], [0.7056, 2.724288]]
    assert_allclose([step.distances for step in trace], distances)
    assert_allclose(trace.weights, [[0.032, 0.096, 0.68, 0.984], [0.968, 0.304, 0.112, 0.048]])
    assert trace.clusters.tolist() == [1, 0, 1, 0]


def test_carrying_rounded_weights_does_not_give_the_printed_2_74_either():
    trace = st.examples.fausett().replace(carry="rounded").run()
    assert trace[3].distances[1] == pytest.approx(2.7255)
    assert trace.weights.tolist() == [[0.03, 0.10, 0.68, 0.98], [0.97, 0.30, 0.11, 0.05]]


def test_halving_the_rate_freezes_short_of_the_cluster_means():
    frozen = [[0.0083, 0.0250, 0.5823, 0.9958], [0.9917, 0.4135, 0.0291, 0.0125]]
    assert_allclose(st.examples.fausett().replace(epochs=100).run().weights, frozen, atol=5e-5)
    means = st.examples.fausett().replace(model="batch").run().weights
    assert means.tolist() == [[0, 0, 0.5, 1], [1, 0.5, 0, 0]]


def test_three_inputs_figures():
    trace = st.examples.three_inputs().run()
    distances = [[0.26, 0.42], [0.155, 0.69], [0.66875, 0.21], [1.03375, 0.1125]]
    assert_allclose([step.distances for step in trace], distances)
    assert_allclose(trace.weights, [[0.625, 0.775, 0.75], [0.225, 0.2, 0.25]])


def one_step(samples, weights, **keys):
    return st.Problem(samples=samples, weights=weights, **{"rate": 0.5} | keys).run()[0]


@pytest.mark.parametrize("distance", ["squared", "euclidean", "manhattan", "chebyshev"])
def test_a_tie_by_hand_goes_to_the_lowest_unit(distance):
    rng = np.random.default_rng(0)
    for x, gap in rng.integers(1, 999, (60, 2)):
        below, above = float(Fraction(int(x - gap), 100)), float(Fraction(int(x + gap), 100))
        for weights in ([99, below, above], [99, above, below]):
            assert one_step([x / 100], weights, distance=distance).winner == 1


def test_a_tie_at_zero_is_a_tie():
    assert one_step([0.3], [0.1 + 0.2, 0.3]).winner == 0
    assert one_step([[1, 1, 1]], [[0, 0, 0], [0.1, 0.2, -0.3]], distance="dot").winner == 0


@pytest.mark.parametrize(
    "value, text",
    [(0.625, "0.63"), (0.155, "0.16"), (-0.125, "-0.13"), (1.005, "1.01"), (-0.001, "0.00")],
)
def test_halves_round_away_from_zero(value, text):
    assert fixed(value, 2) == text
    assert round_by_hand(value, 2) == float(text)


def test_hexagon_neighbors_are_equally_far():
    keys = {"lattice": "hexagon", "shape": (3, 3), "radius": 1}
    h = one_step([4], range(9), neighborhood="gaussian", **keys).h
    assert_allclose(sorted(h), [math.exp(-1.5)] * 2 + [math.exp(-0.5)] * 6 + [1])
    assert one_step([4], range(9), **keys).h.sum() == 7


@pytest.mark.parametrize("measure, moved", [("rings", 9), ("euclidean", 5), ("manhattan", 5)])
def test_a_bubble_on_a_rectangle(measure, moved):
    assert (
        one_step([4], range(9), shape=(3, 3), radius=1, lattice_distance=measure).h.sum() == moved
    )


@pytest.mark.parametrize(
    "lattice, pairs",
    [
        (Lattice("line", (4,)), 3),
        (Lattice("ring", (4,), True), 4),
        (Lattice("rectangle", (3, 4)), 17),
        (Lattice("rectangle", (3, 4), True), 24),
        (Lattice("hexagon", (3, 4)), 23),
        (Lattice("hexagon", (4, 4), True), 48),
        (Lattice("rectangle", (2, 2, 2)), 12),
    ],
)
def test_edges_join_adjacent_units_once(lattice, pairs):
    assert len(lattice.edges()) == pairs


def test_the_radius_is_inclusive():
    assert one_step([5], [0, 4, 8], radius=1).after.ravel().tolist() == [2.5, 4.5, 6.5]


def test_units_are_numbered_row_by_row():
    step = one_step([31], [10, 20, 30, 40, 50, 60], shape=(2, 3), radius=0)
    assert step.problem.grid.place(step.winner) == "row 1, column 3"


def test_a_missing_value_is_left_out():
    step = one_step([[np.nan, 0.9]], [[0, 0], [1, 1]])
    assert_allclose(step.after, [[0, 0], [1, 0.95]])
    assert_allclose(step.distances, [0.81, 0.01])


def test_a_data_frame_gives_the_same_trace_as_its_array():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, 3]}, index=[7, 9])
    traces = [
        st.Problem(samples=s, weights=[[0, 0], [2, 2]], rate=0.5).run()
        for s in (frame, frame.to_numpy())
    ]
    assert_array_equal(traces[0].weights, traces[1].weights)
    assert traces[0].problem.features == ("a", "b")
    assert traces[0].predict(frame[["b", "a"]]).tolist() == traces[1].clusters.tolist()


def test_small_integers_do_not_wrap_around():
    step = one_step(np.array([[200]], np.uint8), np.array([[10], [200]], np.uint8))
    assert step.distances.tolist() == [36100, 0]


@pytest.mark.parametrize("keys", [{"rate": 0.0}, {"model": "batch"}])
def test_large_offsets_keep_their_winner(keys):
    trace = st.Problem(samples=[1e8], weights=[1e8 + 1, 1e8 + 0.2], **keys).run()
    assert trace.winners.ravel().tolist() == [1]
    assert trace.predict(np.full(10_000, 1e8)).all()


def test_the_same_seed_gives_the_same_run():
    keys = {"samples": np.arange(20).reshape(10, 2), "shape": 4, "rate": 0.3, "radius": 1}
    first = st.Problem(**keys, order="shuffled", seed=3).run()
    np.random.random(5)
    assert_array_equal(st.Problem(**keys, order="shuffled", seed=3).run().weights, first.weights)
    assert sorted(first.order) == list(range(10)) != first.order.tolist()
    assert (st.Problem(**keys, order="shuffled", seed=4).weights != first.problem.weights).all()


def test_a_pca_start_is_centered_and_lies_along_the_data():
    samples = [(13, 10, 10), (7, 10, 10), (10, 11, 10), (10, 9, 10)]
    weights = st.Problem(samples=samples, weights="pca", shape=(3, 3), rate=0.1, radius=1).weights
    assert_allclose(weights.mean(axis=0), [10, 10, 10])
    assert_allclose(np.ptp(weights, axis=0), [2 * math.sqrt(4.5), 2 * math.sqrt(0.5), 0], atol=1e-9)


def test_the_textbook_phases_are_one_key():
    trace = st.Problem(samples=np.eye(3), shape=(2, 6), phases="textbook").run()
    assert len(trace) == 1000 + 500 * 12
    assert trace.problem.neighborhood == "gaussian"
    assert_allclose(trace.rates[[0, 500, 1000]], [0.1, 0.1 * math.exp(-0.5), 0.01])
    assert_allclose(trace.radii[[0, 999]], [3, 1], rtol=2e-3)


def test_each_phase_starts_its_own_schedule():
    halving = {"decay": "geometric", "start": 0.8, "factor": 0.5}
    phases = [
        {"steps": 2, "rate": halving, "radius": 1},
        {"steps": 3, "rate": halving, "radius": 0},
    ]
    trace = st.Problem(samples=[0, 1], weights=[0, 1], phases=phases).run()
    assert [(s.rate, s.radius) for s in trace] == [(0.8, 1), (0.4, 1), (0.8, 0), (0.4, 0), (0.2, 0)]


def test_a_move_at_rate_zero_is_reported_as_wrong():
    problem = st.Problem(samples=[[1, 0]], weights=[[0.2, 0.6]], rate=0, decimals=2)
    assert not st.check(problem, {1: {"weights": [0.53, 0.31]}}).ok


def test_a_zero_vectors_cosine_distance_is_not_written_as_a_division():
    problem = st.Problem(samples=[[1, 2]], weights=[[0, 0], [1, 1]], distance="cosine", rate=0.5)
    assert "d₁ = 1   ← a zero vector has no direction" in str(st.solve(problem))
