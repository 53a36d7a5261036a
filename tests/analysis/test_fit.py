import pickle

import numpy as np
import pandas as pd
import pytest
from minisom import MiniSom

import somteach as st
from somteach import measures

CLOUD = np.random.default_rng(0).normal(size=(40, 3)) * [3, 2, 1]


@pytest.mark.parametrize(
    ("name", "sigma", "rate"),  # the best of a grid, for a topographic error of at most 0.05
    [("iris", 1.5, 0.5), ("wine", 1.5, 0.2), ("digits", 2.5, 0.2), ("congress", 2, 0.2)],
)
def test_real_data_is_well_ordered_and_fitted_as_closely_as_by_tuned_minisom(name, sigma, rate):
    x = getattr(st.datasets, name)().samples
    x = np.nan_to_num(x - np.nanmean(x, axis=0))  # MiniSom cannot leave values out
    x /= np.maximum(x.std(axis=0), 1e-9)
    peer, judge = (MiniSom(10, 10, x.shape[1], sigma, rate, random_seed=0) for _ in range(2))
    peer.pca_weights_init(x)
    peer.train(x, 10_000, random_order=True)
    judge._weights = st.fit(x, (10, 10)).weights.reshape(10, 10, -1)
    assert judge.topographic_error(x) <= 0.05
    assert judge.quantization_error(x) <= peer.quantization_error(x)


@pytest.mark.parametrize("model", ["som", "batch"])
def test_the_chosen_problem_runs_again_to_the_same_map(model, tmp_path):
    trace = st.fit(CLOUD, (4, 5), model=model)
    trace.problem.save(tmp_path / "map.toml")
    trace.save(tmp_path / "map.npz")
    copies = (st.load(tmp_path / "map.toml").run(), st.load(tmp_path / "map.npz"))
    for again in (*copies, pickle.loads(pickle.dumps(trace))):
        assert np.array_equal(again.weights, trace.weights)
        assert np.array_equal(again.winners, trace.winners)
    assert np.array_equal(trace[-1].after, trace.weights)


@pytest.mark.parametrize(
    "keys",
    [
        {"rate": 0.2},
        {"rate": {"decay": "linear", "start": 0.5, "end": 0.0}},
        {"radius": 1.0},
        {"steps": 300},
        {"steps": 1},
        {"epochs": 3},
        {"epochs": 1, "model": "batch"},
        {"model": "competitive", "leak": 0.01},
        {"lattice": "hexagon", "wrap": True},
        {"lattice": "ring"},
        {"shape": (2, 2, 3)},
        {"neighborhood": "bubble"},
        {"distance": "cosine", "scale": "none"},
        {"order": "given", "seed": 3},
        {"model": "oja", "rate": 0.001, "shape": (1,)},
        {"unit_labels": ("a", "b"), "labels": ("a", "b") * 20},
        {"phases": ({"epochs": 2, "radius": 2.0}, {"epochs": 2, "radius": 1.0})},
    ],
    ids=str,
)
def test_any_key_overrides_a_choice(keys):
    trace = st.fit(CLOUD, **keys)
    assert {key: getattr(trace.problem, key) for key in keys} == keys
    assert np.array_equal(trace.problem.run().weights, trace.weights)
    assert np.abs(trace.weights).max() < 100


def test_given_weights_set_the_size_and_the_textbook_phases_are_online():
    assert st.fit(CLOUD, weights=CLOUD[:3]).problem.shape == (3,)
    assert st.fit(CLOUD, (2, 2), phases="textbook").problem.model == "som"


@pytest.mark.parametrize("keys", [{"steps": 1_500}, {"epochs": 15, "model": "batch"}])
def test_the_schedules_stretch_to_a_given_length(keys):
    trace = st.fit(st.datasets.iris(), (6, 6), **keys)
    assert trace.radii[0] > 1.5 > 1 > trace.radii[-1]
    assert measures.topographic_error(trace) < 0.1


def test_features_count_equally_and_weights_keep_their_units():
    plain, stretched = (st.fit(x, model="batch") for x in (CLOUD, CLOUD * [1, 1024, 1] + 5))
    np.testing.assert_allclose(stretched.weights, plain.weights * [1, 1024, 1] + 5)
    trace = st.fit([[1, 1000], [0, 1100]], shape=2)
    assert trace.predict([0, 1010]) == trace.predict([0, 1100]) != trace.predict([1, 1000])
    assert "scaled" in trace._repr_mimebundle_()["text/plain"]


@pytest.mark.parametrize(
    "samples", [[[1, 2]], [5], [0, 1, 2], [[1, 2]] * 9, [[0, 7], [1, 7]], [[0, np.nan], [1, 2]]]
)
def test_tiny_and_constant_data_is_fitted_closely(samples):
    trace = st.fit(samples)
    assert measures.quantization_error(trace) < 0.05
    assert "too few to say" in trace._repr_mimebundle_()["text/plain"]


def test_one_feature_gets_an_ordered_line():
    trace = st.fit(CLOUD[:, 0])
    assert trace.problem.lattice == "line"
    assert measures.topographic_error(trace) <= 0.05


def test_many_samples_are_trained_in_batches():
    trace = st.fit(np.random.default_rng(0).random((20_000, 2)), (8, 8))
    assert trace.problem.model == "batch"
    assert measures.topographic_error(trace) <= 0.05
    assert st.maps.hits(trace).min() > 200  # an even share is 312


def test_a_frame_gives_the_arrays_map_and_keeps_its_names():
    frame = pd.DataFrame(CLOUD, columns=["a", "b", "c"], index=range(7, 87, 2))
    trace = st.fit(frame, model="batch")
    assert trace.problem.features == ("a", "b", "c")
    assert np.array_equal(trace.weights, st.fit(CLOUD, model="batch").weights)
    assert st.fit(frame.assign(kind="x"), model="batch").problem.labels == ("x",) * 40


def test_a_row_with_no_values_is_left_out_and_named():
    data = st.datasets.congress()
    trace = st.fit(data, model="batch")
    assert len(trace.problem.samples) == 434
    assert "Left out, with no values: sample 249." in trace.notes
    assert trace.predict(data).tolist() == np.insert(trace.clusters, 248, -1).tolist()
    assert measures.purity(trace, data.labels) == measures.purity(trace) > 0.9
    assert "Schlimmer" in trace._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize(
    ("data", "keys", "message"),
    [
        (CLOUD, {"sigma": 2}, "radius"),
        (CLOUD, {"model": "batch", "rate": 0.5}, "takes no rate"),
        (CLOUD, {"shape": (200, 200)}, "Too many units"),
        (CLOUD, {"labels": ["a"]}, "40 samples"),
        ([], {}, "empty"),
        ([[np.nan, np.nan]], {}, "no values"),
        ([[np.nan, 1], [np.nan, 2]], {"keep": 1}, "column 1"),
    ],
)
def test_bad_input_is_named(data, keys, message):
    with pytest.raises(st.InputError, match=message):
        st.fit(data, **keys)


def test_a_column_given_as_the_labels_is_no_feature():
    frame = pd.DataFrame({"a": [1, 2, 3], "kind": [7, 7, 9], "b": [2, 1, 5]}, index=[7, 9, 4])
    for labels in ("kind", frame["kind"]):
        problem = st.fit(frame, labels=labels).problem
        assert (problem.features, problem.labels) == (("a", "b"), ("7", "7", "9"))


def test_a_mexican_hat_needs_a_schedule_of_its_own_and_the_one_offered_works():
    iris = st.datasets.iris()
    with pytest.raises(st.InputError, match=r"rate=0\.005, radius=1, steps=500"):
        st.fit(iris, neighborhood="mexican-hat")
    trace = st.fit(iris, neighborhood="mexican-hat", rate=0.005, radius=1, steps=500)
    assert np.abs(trace.weights).max() < 2 * iris.samples.max()


def test_a_small_table_is_ordered_online_and_refined_in_batches():
    trace = st.fit(CLOUD, (4, 5))
    assert (trace.ordering.problem.model, trace.problem.model) == ("som", "batch")
    assert np.array_equal(trace.ordering.problem.run().weights, trace.problem.weights)
    assert np.array_equal(trace.problem.run().weights, trace.weights)
    assert np.array_equal(trace.resume(3).weights, trace.problem.run().resume(3).weights)


@pytest.mark.parametrize("model", ["competitive", "neural-gas", "growing-gas"])
def test_networks_without_neighborhoods_on_a_lattice_are_fitted_too(model):
    trace = st.fit(CLOUD, model=model)
    assert measures.quantization_error(trace) < 0.6
    assert np.array_equal(trace.problem.run().weights, trace.weights)
    assert "quantization error" in " ".join(str(st.summary(trace)).split())


def test_categories_are_encoded_alike_in_training_and_afterward():
    colors = ["Red", "ｒｅｄ ", None, "None", "blue"]
    frame = pd.DataFrame({"size": [1, 2, 3, 9, 8], "color": colors, "zone": [1, 1, 2, 2, None]})
    trace = st.fit(frame, 3, encode=["color", "zone"])
    names = ("size", "color=blue", "color=none", "color=red", "zone=1", "zone=2")
    assert trace.problem.features == names
    np.testing.assert_equal(trace.problem.samples[:, 3], [1, 1, np.nan, 0, 0])
    np.testing.assert_equal(trace.problem.samples[:, 5], [0, 0, 1, 1, np.nan])
    assert trace.predict(frame[2:]).tolist() == trace.clusters[2:].tolist()
    new = pd.DataFrame({"zone": [2], "color": ["green"], "size": [4]})
    assert st.maps.familiarity(trace, new) == st.maps.familiarity(trace, [4, 0, 0, 0, 0, 1])
    others = st.datasets.read_data(frame.replace("blue", "teal"), encode=["color", "zone"])
    with pytest.raises(st.InputError, match="color=teal"):
        trace.predict(others)


def test_text_that_was_read_as_numbers_in_training_is_read_so_afterward():
    tame, share = ["yes", "No", None, "no", "yes"], ["10%", "25%", "30%", "80%", "95%"]
    frame = pd.DataFrame({"size": [1, 2, 3, 9, 8], "tame": tame, "share": share})
    trace = st.fit(frame, 3)
    assert trace.predict(frame).tolist() == trace.clusters.tolist()
    assert st.maps.familiarity(trace, frame[3:4]) == st.maps.familiarity(trace, [9, 0, 0.8])
    assert st.maps.familiarity(trace, frame[2:3]) == st.maps.familiarity(trace, [3, np.nan, 0.3])
    with pytest.raises(st.InputError, match="column 'tame'"):
        trace.predict(frame.assign(tame="maybe"))


def test_a_column_of_names_is_too_many_categories():
    with pytest.raises(st.InputError, match="categories in column 'who'"):
        st.fit(pd.DataFrame({"who": [f"p{n}" for n in range(200)]}), encode="who")


def test_a_table_of_h_is_stated():
    trace = st.fit(st.datasets.square(40), (3, 3), neighborhood=[1, 0.5])
    assert "neighborhood was h = 1 and 0.5." in " ".join(str(st.summary(trace)).split())
