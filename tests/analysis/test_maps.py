import itertools
import math

import numpy as np
import pandas as pd
import pytest
from finished_maps import frozen, random_map
from minisom import MiniSom
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.metrics import adjusted_rand_score, silhouette_score

import somteach as st
from somteach import maps
from somteach.analysis.clustering import silhouette
from somteach.core.lattice import Lattice


def test_the_u_matrix_of_a_line_in_both_forms():
    trace = frozen([0, 1, 4])
    assert maps.u_matrix(trace).tolist() == [1, 2, 3]
    assert maps.u_matrix(trace, "sum").tolist() == [1, 4, 3]
    assert maps.full_u_matrix(trace).tolist() == [1, 1, 2, 3, 3]


@pytest.mark.parametrize("lattice", ["hexagon", "rectangle"])
@pytest.mark.parametrize("shape", [(3, 4), (4, 3), (2, 5), (5, 2), (1, 4), (4, 1)])
def test_weights_at_their_own_positions_are_one_apart_everywhere(lattice, shape):
    trace = frozen(Lattice(lattice, shape).positions, lattice=lattice, shape=shape)
    np.testing.assert_allclose(maps.u_matrix(trace), 1)
    np.testing.assert_allclose(maps.full_u_matrix(trace), np.ones([2 * side - 1 for side in shape]))


@pytest.mark.parametrize("shape", [(1,), (3, 3), (2, 2, 2)])
def test_equal_weights_give_zeros(shape):
    trace = frozen(np.ones((math.prod(shape), 2)), shape=shape, scale="standard")
    assert not maps.u_matrix(trace).any()
    assert not maps.full_u_matrix(trace).any()
    assert not maps.unit_clusters(trace).any()


@pytest.mark.parametrize("combine", ["mean", "sum", "median"])
@pytest.mark.parametrize(("diagonals", "wrap"), [(False, False), (True, False), (True, True)])
def test_the_u_matrix_matches_a_plain_loop(combine, diagonals, wrap):
    trace = random_map((4, 5), wrap=wrap, scale="standard")
    w = (trace.weights / trace.problem.samples.std(axis=0)).reshape(4, 5, -1)
    expected = [
        getattr(np, combine)(
            [
                math.dist(w[r, c], w[(r + i) % 4, (c + j) % 5])
                for i, j in itertools.product((-1, 0, 1), repeat=2)
                if 0 < abs(i) + abs(j) <= 1 + diagonals
                and (wrap or (0 <= r + i < 4 and 0 <= c + j < 5))
            ]
        )
        for r, c in np.ndindex(4, 5)
    ]
    np.testing.assert_allclose(maps.u_matrix(trace, combine, diagonals), expected)


@pytest.mark.parametrize("lattice", ["hexagon", "rectangle"])
def test_each_distance_lies_between_its_two_units(lattice):
    trace = random_map((4, 5), lattice=lattice)
    grid, full = trace.problem.grid, maps.full_u_matrix(trace)
    for a, b in itertools.combinations(range(20), 2):
        if math.isclose(math.dist(grid.positions[a], grid.positions[b]), 1):
            distance = math.dist(trace.weights[a], trace.weights[b])
            assert full[tuple(grid.cells[a] + grid.cells[b])] == pytest.approx(distance)
    np.testing.assert_allclose(full[::2, ::2].ravel(), maps.u_matrix(trace))


def test_a_ring_has_a_cell_between_its_last_unit_and_its_first():
    assert maps.full_u_matrix(frozen([0, 1, 4], lattice="ring")).tolist() == [2.5, 1, 2, 3, 3.5, 4]


def test_hits_positions_and_the_u_matrix_agree_with_minisom():
    trace = random_map((4, 6))
    x, som = trace.problem.samples, MiniSom(4, 6, 3)
    som._weights = trace.weights.reshape(4, 6, 3)
    assert maps.hits(trace).tolist() == som.activation_response(x).ravel().tolist()
    assert maps.positions(trace, x).tolist() == [list(som.winner(sample)) for sample in x]
    u = maps.u_matrix(trace, "sum", diagonals=True)
    np.testing.assert_allclose(u / u.max(), som.distance_map().ravel())


def test_units_are_numbered_row_by_row():
    trace = frozen([10, 20, 30, 40, 50, 60], shape=(2, 3))
    assert trace.predict(31) == 2
    assert maps.positions(trace, 31).tolist() == [0, 2]


def test_familiarity_is_the_distance_to_the_winner_without_missing_features():
    trace = frozen([[0, 0], [10, 10]])
    assert maps.familiarity(trace, [3, 4]) == 5
    assert maps.familiarity(trace, [[3, 4], [np.nan, 8]]).tolist() == [5, 2]
    assert maps.familiarity(frozen([[0, 0]], distance="manhattan"), [3, 4]) == 7
    assert maps.familiarity(frozen([[0, 0]], distance="dot"), [3, 4]) == 5


def test_a_sample_with_no_values_has_no_place():
    trace = frozen([[0, 0], [10, 10]], labels=["a", "b"], shape=(1, 2))
    x = [[np.nan, np.nan], [9, 10]]
    assert trace.predict(x).tolist() == maps.sample_clusters(trace, 2, x).tolist() == [-1, 1]
    assert maps.positions(trace, x).tolist() == [[-1, -1], [0, 1]]
    assert maps.classify(trace, x).tolist() == ["", "b"]
    assert maps.hits(trace, x).tolist() == [0, 1]
    assert st.measures.quantization_error(trace, x) == 1
    assert math.isnan(maps.familiarity(trace, x[0]))
    with pytest.raises(st.InputError, match="nothing to measure"):
        st.measures.topographic_error(trace, x[0])


def test_a_unit_takes_its_most_common_label_and_an_empty_one_classifies_nothing():
    trace = frozen([0, 5, 10], [0, 0, 1, 10, 10], labels=[10, 2, 10, 2, ""])
    classes, counts = maps.class_shares(trace)
    assert (classes, counts.tolist()) == ((2, 10), [[1, 2], [0, 0], [1, 0]])
    assert maps.unit_labels(trace).tolist() == [10, "", 2]
    assert maps.classify(trace, [4, 6]).tolist() == [10, 2]
    assert maps.classify(trace, 6, labels=pd.Series(list("aaabb"))) == "b"
    assert st.measures.purity(trace) == 3 / 4


def test_lvq_units_keep_their_own_classes():
    keys = {"model": "lvq1", "labels": ["A"], "unit_labels": list("AAB")}
    trace = frozen([0, 10, 4], [3], **keys)
    assert maps.classify(trace, [3, 9]).tolist() == ["B", "A"]


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_clusters_are_those_of_wards_method_on_the_winners(count):
    trace = random_map((5, 6), count=200)
    tree = linkage(trace.weights[trace.clusters], "ward")
    found = maps.sample_clusters(trace, count)
    assert adjusted_rand_score(found, fcluster(tree, count, "maxclust")) == 1
    assert list(dict.fromkeys(maps.unit_clusters(trace, count))) == list(range(count))


def test_the_silhouette_of_weighted_points_is_that_of_repeated_ones():
    rng = np.random.default_rng(0)
    points, sizes, cut = rng.random((30, 2)), rng.integers(1, 4, 30), np.arange(30) % 3
    expected = silhouette_score(points.repeat(sizes, axis=0), cut.repeat(sizes))
    assert silhouette(points, sizes, np.zeros(30), cut) == pytest.approx(expected)


@pytest.mark.parametrize("count", [2, 3, 5])
def test_plain_clusters_are_counted_unasked(count):
    rng = np.random.default_rng(count)
    truth = np.arange(300) % count
    trace = st.fit(8 * np.eye(count)[truth] + rng.normal(size=(300, count)), model="batch")
    assert adjusted_rand_score(maps.sample_clusters(trace), truth) > 0.95


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: maps.unit_clusters(t, 3), "only 2 units"),
        (lambda t: maps.unit_clusters(t, 0), "count is 0"),
        (lambda t: maps.unit_labels(t), "no labels"),
        (lambda t: maps.unit_labels(t, ["a"]), "needs 2"),
        (lambda t: maps.u_matrix(t, "medain"), "median"),
        (lambda t: maps.hits(t.problem), "problem.run"),
        (lambda t: maps.hits(t.problem.replace(model="oja").run()), "no map to read"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(call, message):
    with pytest.raises(st.InputError, match=message):
        call(frozen([0, 1]))


@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (3, 4), (8,)])
def test_a_small_map_does_not_make_each_unit_a_cluster(shape):
    truth = np.arange(120) % 2
    samples = 7 * truth[:, None] + np.random.default_rng(0).normal(size=(120, 3))
    assert adjusted_rand_score(maps.sample_clusters(st.fit(samples, shape)), truth) == 1
