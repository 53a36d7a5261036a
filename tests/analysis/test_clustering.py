"""Noise is one cluster, and plain groups are several."""

import numpy as np
import pytest
from finished_maps import frozen
from sklearn.datasets import make_blobs

import somteach as st

NOISE = {
    "gaussian": lambda rng, size: rng.normal(size=size),
    "uniform": lambda rng, size: rng.random(size),
    "correlated": lambda rng, size: rng.random(size) @ rng.normal(size=(size[1], size[1])),
    "skewed": lambda rng, size: rng.exponential(size=size),
    "dice": lambda rng, size: rng.integers(1, 7, size),
    "with holes": lambda rng, size: np.where(np.eye(*size), np.nan, rng.normal(size=size)),
}


def count(samples):
    samples = samples[~np.isnan(samples).all(axis=1)]
    weights = np.nan_to_num(samples[:: 1 + len(samples) // 50])
    return st.maps.unit_clusters(frozen(weights, samples, scale="standard")).max() + 1


@pytest.mark.parametrize("kind", NOISE)
def test_noise_is_called_clustered_at_most_one_time_in_ten(kind):
    rng = np.random.default_rng(7)
    sizes = [(25, 2), (40, 50), (90, 1), (120, 4), (250, 9)] * 2
    assert sum(count(NOISE[kind](rng, size)) > 1 for size in sizes) <= 1


@pytest.mark.parametrize("name", ["iris", "wine", "digits", "congress"])
def test_real_clusters_are_found(name):
    assert count(getattr(st.datasets, name)().samples) > 1


@pytest.mark.parametrize(("rows", "features", "groups"), [(20, 2, 2), (90, 40, 3), (2000, 6, 5)])
def test_blobs_far_apart_are_counted(rows, features, groups):
    samples, _ = make_blobs(rows, features, centers=groups, cluster_std=0.4, random_state=3)
    assert count(samples) == groups


def test_noise_is_cut_up_only_on_request_and_its_picture_says_so():
    trace = st.fit(np.random.default_rng(2).normal(size=(150, 5)), model="batch")
    assert set(st.maps.sample_clusters(trace)) == {0}
    assert set(st.maps.sample_clusters(trace, 3)) == {0, 1, 2}
    ax = st.plot.clusters(trace)
    assert "No clear clusters" in (ax.get_title(), ax.get_title("left"))


@pytest.mark.parametrize("features", [3, 4, 5])
def test_groups_that_differ_in_one_feature_are_found(features):
    samples = np.random.default_rng(features).normal(size=(150, features))
    samples[:75, 0] += 10
    assert count(samples) == 2
