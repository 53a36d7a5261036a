import math
from collections import Counter
from itertools import combinations
from statistics import fmean, pstdev

import numpy as np
import pytest

import somteach as st
from somteach.classroom.notebooks.catalog import CATALOG
from somteach.classroom.notebooks.functions import TIE, agree, trial
from somteach.classroom.notebooks.results import ADVICE
from somteach.classroom.notebooks.runner import call_on

# An oracle for every task, in plain loops and with none of the package's parts.
dist = math.dist


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def ranked(x, rows):
    return sorted(range(len(rows)), key=lambda j: dist(x, rows[j]))


def near(x, rows):
    return ranked(x, rows)[0]


def moved(x, rows, shares):
    return [w + s * (x - w) for w, s in zip(rows, shares, strict=True)]


def alone(winner, rows, share, others=0):
    return [share if j == winner else others for j in range(len(rows))]


def epoch(samples, rows, rate):
    for x in samples:
        rows = moved(x, rows, alone(near(x, rows), rows, rate))
    return rows


def train(samples, rows, rate, factor, epochs):
    return (
        train(samples, epoch(samples, rows, rate), rate * factor, factor, epochs - 1)
        if epochs
        else rows
    )


def places(shape):
    return [(r, c) for r in range(shape[0]) for c in range(shape[1])]


def ring(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def hexagon_rings(shape, winner):
    spots = [(c + r % 2 / 2, r * 3**0.5 / 2) for r, c in places(shape)]
    rings, level = {winner: 0}, 0
    while len(rings) < len(spots):
        level += 1
        touching = [j for j, s in enumerate(spots) if any(dist(s, spots[k]) < 1.1 for k in rings)]
        rings = dict.fromkeys(touching, level) | rings
    return [rings[j] for j in range(len(spots))]


def bell(d, sigma):
    return math.exp(-d * d / (2 * sigma * sigma))


def u_matrix(rows, shape):
    at = dict(zip(places(shape), rows, strict=True))
    return np.reshape([fmean(dist(at[p], at[q]) for q in at if dist(p, q) == 1) for p in at], shape)


def batch(samples, rows, h):
    shares = [[h(abs(j - near(x, rows))) for x in samples] for j in range(len(rows))]
    return [dot(s, samples) / sum(s) if sum(s) else w for s, w in zip(shares, rows, strict=True)]


def context(word, sentences, vocabulary):
    uses = [(list(s), i) for s in sentences for i in range(len(s)) if s[i] == word]
    seen = [[s[i + side] for s, i in uses if 0 <= i + side < len(s)] for side in (-1, 1)]
    return [side.count(other) / len(uses) for side in seen for other in range(vocabulary)]


def greedy(cities):
    tour = [0]
    for _ in cities[1:]:
        tour.append(next(j for j in ranked(cities[tour[-1]], cities) if j not in tour))
    return tour


def train_som(samples, rows, shape, rates, sigmas):
    for x, rate, sigma in zip(samples, rates, sigmas, strict=True):
        rows = ORACLES["som_step"](x, rows, shape, rate, sigma)
    return rows


def novelty(samples, rows):
    return [min(dist(x, w) for w in rows) for x in samples]


def winners(samples, rows):
    return [near(x, rows) for x in samples]


ORACLES = {
    "squared_distances": lambda x, W: [dist(x, w) ** 2 for w in W],
    "distance_table": lambda S: [[dist(a, b) ** 2 for b in S] for a in S],
    "centroid": lambda S: sum(S) / len(S),
    "standardize": lambda S: np.transpose([(f - fmean(f)) / pstdev(f.tolist()) for f in S.T]),
    "within_cluster": lambda S: fmean(dist(a, b) for a, b in combinations(S, 2)),
    "between_clusters": lambda S, T: fmean(dist(a, b) for a in S for b in T),
    "find_winner": near,
    "fields": lambda x, W: [dot(x, w) for w in W],
    "field_winner": lambda x, W: max(range(len(W)), key=lambda j: dot(x, W[j])),
    "normalize": lambda W: [w / math.hypot(*w) for w in W],
    "update_winner": lambda x, W, j, rate: moved(x, W, alone(j, W, rate)),
    "leaky_update": lambda x, W, j, rate, leak: moved(x, W, alone(j, W, rate, rate * leak)),
    "one_epoch": epoch,
    "train": train,
    "clusters": winners,
    "dead_units": lambda S, W: sum(j not in winners(S, W) for j in range(len(W))),
    "ring_distances": lambda shape, j: [ring(p, places(shape)[j]) for p in places(shape)],
    "hexagon_rings": hexagon_rings,
    "grid_distances": lambda shape, j: [dist(p, places(shape)[j]) for p in places(shape)],
    "loop_distances": lambda n, j: [min((k - j) % n, (j - k) % n) for k in range(n)],
    "bubble": lambda D, radius: [d <= radius for d in D],
    "gaussian": lambda D, sigma: [bell(d, sigma) for d in D],
    "neighbor_update": lambda x, W, rate, h: moved(x, W, rate * h),
    "som_step": lambda x, W, shape, rate, sigma: moved(
        x, W, [rate * bell(dist(p, places(shape)[near(x, W)]), sigma) for p in places(shape)]
    ),
    "train_som": train_som,
    "chain_length": lambda W: sum(map(dist, W, W[1:])),
    "geometric_decay": lambda start, factor, n: math.prod([start] + [factor] * n),
    "exponential_decay": lambda start, T, n: start / math.e ** (n / T),
    "floored_decay": lambda start, T, floor, n: max(floor, start / math.e ** (n / T)),
    "radius_time_constant": lambda radius, steps: -steps / math.log(1 / radius),
    "quantization_error": lambda S, W: fmean(novelty(S, W)),
    "distortion": lambda S, W: fmean(length**2 / 2 for length in novelty(S, W)),
    "topographic_error": lambda S, W, shape: fmean(
        ring(*(places(shape)[j] for j in ranked(x, W)[:2])) > 1 for x in S
    ),
    "hits": lambda S, W: [winners(S, W).count(j) for j in range(len(W))],
    "map_positions": lambda S, W, shape: [places(shape)[j] for j in winners(S, W)],
    "u_matrix": u_matrix,
    "component_plane": lambda W, shape, f: [
        [W[r * shape[1] + c][f] for c in range(shape[1])] for r in range(shape[0])
    ],
    "batch_step": lambda S, W: batch(S, W, lambda d: d == 0),
    "batch_som_step": lambda S, W, sigma: batch(S, W, lambda d: bell(d, sigma)),
    "lvq1_update": lambda x, label, W, classes, rate: moved(
        x, W, alone(near(x, W), W, rate if classes[near(x, W)] == label else -rate)
    ),
    "in_window": lambda a, b, window: min(a / b, b / a) > (1 - window) / (1 + window),
    "classify": lambda S, W, classes: [classes[j] for j in winners(S, W)],
    "hebb_update": lambda x, w, rate: w + rate * dot(w, x) * x,
    "oja_update": lambda x, w, rate: w + rate * dot(w, x) * (x - dot(w, x) * w),
    "sanger_update": lambda x, W, rate: [
        w + rate * dot(w, x) * (x - sum(dot(v, x) * v for v in W[: j + 1])) for j, w in enumerate(W)
    ],
    "project": lambda S, C: [[dot(x - sum(S) / len(S), c) for c in C] for x in S],
    "art_matches": lambda x, T: [sum(x & t) / sum(x) for t in T],
    "art_winner": lambda scores, matches, vigilance: next(
        (j for j in np.argsort(-scores, kind="stable") if matches[j] >= vigilance), -1
    ),
    "art_template": lambda x, t: x & t,
    "art_bottom_up": lambda x, t, L: L * (x & t) / (L - 1 + sum(x & t)),
    "maxnet_step": lambda A, e: [max(0, a - e * sum(np.delete(A, j))) for j, a in enumerate(A)],
    "gas_step": lambda x, W, rate, radius: moved(
        x, W, [rate * math.exp(-ranked(x, W).index(j) / radius) for j in range(len(W))]
    ),
    "encode": winners,
    "decode": lambda codes, W: [W[code] for code in codes],
    "code_bits": lambda units: (units - 1).bit_length(),
    "novelty": novelty,
    "majority_label": lambda labels: Counter(sorted(labels)).most_common(1)[0][0],
    "context_vector": context,
    "tour_length": lambda C, order: sum(dist(C[order[i - 1]], C[j]) for i, j in enumerate(order)),
    "tour_from_ring": lambda C, R: sorted(range(len(C)), key=lambda i: -near(C[i], R))[::-1],
    "greedy_tour": greedy,
    "nearest_neighbor": lambda x, S, labels: labels[near(x, S)],
    "accuracy": lambda guesses, labels: fmean(g == k for g, k in zip(guesses, labels, strict=True)),
    "rbf_activations": lambda x, W, sigma: [bell(dist(x, w), sigma) for w in W],
}


def tried(name, function, cases):
    return trial(CATALOG[name], cases, call_on(function, [case.inputs for case in cases]))


@pytest.mark.parametrize("name", CATALOG)
def test_an_independent_solution_passes_and_a_constant_does_not(name):
    for seed in range(3):
        cases = CATALOG[name].cases(seed)
        assert tried(name, ORACLES[name], cases).share == 1
        assert tried(name, lambda *_, first=cases[0].expected: first, cases).share == 0


@pytest.mark.parametrize("name", CATALOG)
def test_each_mistake_of_a_task_is_always_caught_and_named(name):
    task = CATALOG[name]
    for seed in range(3):
        cases = task.cases(seed)
        for code, mistake in task.mistakes.items():
            results = iter([task.predict(mistake, case) for case in cases])
            result = tried(name, lambda *_, results=results: next(results), cases)
            assert (result.share, code.replace("_", "-") in result.mistakes) == (0, True)


def test_every_line_of_advice_is_for_a_mistake():
    listed = {name for task in CATALOG.values() for name in task.mistakes}
    assert set(ADVICE) == listed | {
        "counted_from_one",
        "counted_from_zero",
        "rounded",
        "transposed",
    }


WITH_TIES = [name for name, task in CATALOG.items() if TIE in task.mistakes]
WRONG_SEARCHES = {
    "absolute-differences": lambda x, rows: np.argmin(np.abs(x - rows).sum(1)),
    "largest-difference": lambda x, rows: np.argmin(np.abs(x - rows).max(1)),
    "tie-to-highest": lambda x, rows: len(rows) - 1 - ranked(x, rows[::-1])[0],
}


@pytest.mark.parametrize("code", WRONG_SEARCHES)
def test_a_wrong_search_never_passes_as_find_winner(code):
    task = CATALOG["find_winner"]
    results = [tried("find_winner", WRONG_SEARCHES[code], task.cases(seed)) for seed in range(30)]
    assert not any(result.share for result in results)
    assert sum(code in result.mistakes for result in results) >= 25  # a three-way tie can hide it


@pytest.mark.parametrize("code", WRONG_SEARCHES)
@pytest.mark.parametrize(
    "name", sorted(set(WITH_TIES) - {"field_winner", "art_winner", "majority_label", "greedy_tour"})
)
def test_a_wrong_search_inside_a_longer_answer_never_passes(name, code, monkeypatch):
    monkeypatch.setitem(globals(), "near", WRONG_SEARCHES[code])
    oracle = WRONG_SEARCHES[code] if name == "find_winner" else ORACLES[name]
    assert tried(name, oracle, CATALOG[name].cases(7)).share == 0


@pytest.mark.parametrize(
    "function",
    [
        lambda x, W: np.argmin(np.linalg.norm(W - x, axis=1)),
        lambda x, W: np.argmin((W**2).sum(1) - 2 * W @ x + x @ x),
        lambda x, W: np.argmax(W @ x - np.einsum("ij,ij->i", W, W) / 2),
    ],
)
def test_rounding_errors_decide_no_case(function):
    for seed in range(20):
        assert tried("find_winner", function, CATALOG["find_winner"].cases(seed)).share == 1


@pytest.mark.parametrize("name", ["update_winner", "normalize", "one_epoch", "standardize"])
def test_a_right_result_written_over_an_argument_does_not_pass(name):
    def in_place(*arguments):
        result = np.array(ORACLES[name](*arguments))
        next(a for a in arguments if np.shape(a) == result.shape)[:] = result
        return result

    result = tried(name, in_place, CATALOG[name].cases(0))
    assert (result.share, result.mistakes) == (0, ("argument-changed",))


@pytest.mark.parametrize("name", ["squared_distances", "update_winner", "fields", "project"])
def test_a_rounded_result_does_not_pass(name):
    result = tried(name, lambda *a: np.round(ORACLES[name](*a), 2), CATALOG[name].cases(0))
    assert result.mistakes == ("rounded",)


def trained(samples, weights, **keys):
    return st.Problem(samples=np.atleast_2d(samples), weights=weights, **keys).run().weights


def table(values):
    return {"decay": "table", "values": values}


BY_THE_SIMULATOR = {
    "one_epoch": lambda S, W, rate: trained(S, W, rate=rate),
    "som_step": lambda x, W, shape, rate, sigma: trained(
        x, W, shape=shape, rate=rate, radius=sigma, neighborhood="gaussian"
    ),
    "train_som": lambda S, W, shape, rates, sigmas: trained(
        S, W, shape=shape, rate=table(rates), radius=table(sigmas), neighborhood="gaussian"
    ),
    "batch_step": lambda S, W: trained(S, W, model="batch"),
    "batch_som_step": lambda S, W, sigma: trained(
        S, W, model="batch", neighborhood="gaussian", radius=sigma
    ),
    "lvq1_update": lambda x, label, W, classes, rate: trained(
        x, W, model="lvq1", rate=rate, labels=[label], unit_labels=classes
    ),
    "oja_update": lambda x, w, rate: trained(x, [w], model="oja", rate=rate)[0],
    "greedy_tour": st.baselines.greedy_tour,
}


@pytest.mark.parametrize("name", BY_THE_SIMULATOR)
def test_the_catalog_and_the_simulator_agree(name):
    assert tried(name, BY_THE_SIMULATOR[name], CATALOG[name].cases(0)).share == 1


def test_cases_are_fresh_unless_seeded():
    task = CATALOG["squared_distances"]
    first, again, fresh, other = (task.cases(seed)[-1].expected for seed in (1, 1, None, None))
    assert agree(first, again)
    assert not agree(fresh, other)
