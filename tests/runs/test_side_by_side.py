"""`run_all` gives exactly what separate runs give."""

import numpy as np
import pytest

import somteach as st
from somteach.models import MODELS
from somteach.runs import loop

STACKED = [name for name, model in MODELS.items() if model.stacks]
CASES = {
    "plain": {},
    "missing values": {},
    "ties": {},
    "scaled": {"scale": "standard"},
    "scaled cosine": {"scale": "range", "distance": "cosine"},
    "manhattan": {"distance": "manhattan"},
    "normalized": {"normalize": True},
    "rounded": {"carry": "rounded", "decimals": 2},
}


def problem(name, seed, case="plain", features=3, units=6):
    """Each seed has its own samples, weights, order, rate and radius."""
    model, rng = MODELS[name], np.random.default_rng(seed)
    samples, weights = rng.random((20 + seed, features)), rng.random((units, features)) / 2
    if case == "ties":
        samples, weights = samples.round(1), weights.round(1)[[0, 1, 2] * 2]
    if case == "missing values" and model.has_prototypes:
        samples[::3, 1] = np.nan
    keys = {
        "rate": {"decay": "linear", "start": (1 + seed) / (10 + 3 * features**2), "end": 0},
        "radius": 1 + seed / 2,
        "neighborhood": "gaussian",
        "unit_labels": ["a", "b"] * (units // 2),
        "order": "shuffled",
    } | CASES[case]
    keys = {k: v for k, v in keys.items() if model.takes(k) or k in ("carry", "decimals")}
    labels = rng.choice(["a", "b"], len(samples))
    return st.Problem(
        model=name, samples=samples, weights=weights, labels=labels, steps=270, seed=seed, **keys
    )


def assert_same_as_alone(problems):
    for together, one in zip(st.run_all(problems), problems, strict=True):
        alone = one.run()
        assert together.problem is one
        assert np.array_equal(together.winners, alone.winners)
        assert np.array_equal(together.weights, alone.weights)
        assert np.array_equal(together[-2].after, alone[-2].after)
        assert np.array_equal(together.resume(5).weights, alone.resume(5).weights)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", STACKED)
def test_a_stack_gives_the_results_of_separate_runs(name, case):
    assert_same_as_alone([problem(name, seed, case) for seed in range(3)])


@pytest.mark.parametrize("case", ["plain", "normalized", "scaled cosine"])
@pytest.mark.parametrize(("features", "units"), [(12, 6), (12, 14), (150, 6)])
@pytest.mark.parametrize("name", ["som", "sanger"])
def test_long_rows_add_up_the_same(name, features, units, case):
    assert_same_as_alone([problem(name, seed, case, features, units) for seed in range(2)])


@pytest.mark.parametrize("neighborhood", ["gaussian", "bubble", "triangle"])
@pytest.mark.parametrize("lattice", ["rectangle", "hexagon"])
@pytest.mark.parametrize("starts", [(2,), (3, 1, 2)])
def test_runs_that_share_their_radii_get_the_same_h_as_alone(starts, lattice, neighborhood):
    keys = {"shape": (3, 4), "lattice": lattice, "neighborhood": neighborhood}
    radii = [{"decay": "linear", "start": start, "end": 0} for start in starts]
    assert_same_as_alone(
        [
            problem("som", seed, units=12).replace(radius=radius, **keys)
            for seed, radius in enumerate(4 * radii)
        ]
    )


def test_mixed_models_and_sizes_come_back_in_order_and_alike_ones_share_a_loop(monkeypatch):
    problems = [problem("som", seed, units=4 + 2 * (seed % 2)) for seed in range(6)]
    problems[2:2] = [st.examples.batch(), st.examples.art1(), st.examples.batch()]
    assert_same_as_alone(problems)
    stacks, train = [], loop.train

    def counted(net, so_far, *args):
        stacks.append(so_far.state.w.shape)
        return train(net, so_far, *args)

    monkeypatch.setattr(loop, "train", counted)
    st.run_all(problems)
    assert stacks == [(3, 4, 3), (3, 6, 3)]


def test_a_run_that_blows_up_says_so_as_it_does_alone():
    calm = st.Problem(
        samples=[1], weights=[0, -1], neighborhood="mexican-hat", radius=0.6, rate=0.001, steps=900
    )
    with pytest.raises(st.InputError) as alone:
        calm.replace(rate=1).run()
    with pytest.raises(st.InputError) as together:
        st.run_all([calm, calm.replace(rate=1), calm])
    assert str(together.value) == str(alone.value)


def test_a_run_from_a_stack_can_be_saved(tmp_path):
    trace = st.run_all([problem("som", seed) for seed in range(2)])[1]
    trace.save(tmp_path / "run.npz")
    assert np.array_equal(st.load(tmp_path / "run.npz")[260].after, trace.problem.run()[260].after)


@pytest.mark.parametrize("problems", [st.examples.fausett(), ["fausett"]], ids=["one", "text"])
def test_anything_but_problems_is_refused(problems):
    with pytest.raises(st.InputError, match="list of Problems"):
        st.run_all(problems)
