"""The batch self-organizing map."""

from dataclasses import replace

import numpy as np

from somteach.core import limits
from somteach.core.chunks import chunks
from somteach.core.errors import InputError, counted, listed
from somteach.core.nearest import nearest
from somteach.core.neighborhoods import cooperate
from somteach.core.network import Network
from somteach.core.numbers import Array, ordinal
from somteach.explain.arithmetic import MOST_FEATURES, is_about, quotient, symbol, vector, worked
from somteach.explain.blocks import Block, Line, Lines, Table, Text
from somteach.explain.tables import shown_rows, shown_units
from somteach.models.batch import mistakes, rule
from somteach.models.model import LATTICE, METRIC, Keys, Model
from somteach.models.shared.competition import competition, dead_units, distances, score_lines
from somteach.models.shared.update import weight_blocks, weights_stage, with_normalizing
from somteach.models.som import h_in_words, lattice_statement, radius_blocks
from somteach.models.stage import Stage, decision
from somteach.models.values import StepValues

_UPDATE = (
    "A step takes all the samples. Each finds its winner; then each unit becomes Σ h x / Σ h over "
    "the samples, with h between that unit and the sample's winner. A unit with Σ h = 0 stays."
)


def stages(net: Network) -> tuple[Stage, ...]:
    """Every sample's distances and winner, and then the means."""
    scores, winners = competition(net)
    scores = replace(
        scores,
        function=_all_distances,
        each_sample=True,
        instruction="For each sample, write every unit's distance.",
        explain=_explain_winners,
    )
    winners = replace(winners, each_sample=True, explain=_explain_sums)
    if len(net.problem.samples) * net.problem.units > limits.PAIRS_BY_HAND:
        scores = replace(scores, need="unasked")
        winners = replace(winners, function=nearest, need="unasked")
    totals = decision("totals", rule.means)
    means = weights_stage(
        function=lambda totals: totals.new_w,
        instruction="Write the new weights in the rows that have no sample.",
        due=lambda totals: totals.weight.max(axis=1) > rule.NOTHING,
        statement=lattice_statement(net.problem) | {"Update": _UPDATE},
        explain=_explain_means,
        lines=_mean_lines,
        mistakes=mistakes.OF_MEANS,
        by_hand=(_sample_by_sample, _unit_by_unit),
    )
    return (scores, winners, totals, *with_normalizing(net, means))


def _all_distances(net: Network, x: Array, w: Array) -> Array:
    return np.concatenate([distances(net, x[part], w) for part in chunks(len(x), w.size)])


def _weighted_mean(net: Network, r2: Array, radius: float, rows: Array, counts: Array) -> Array:
    """Σ h · row / Σ h · count, written with every product, as by hand."""
    h = cooperate(net.problem.neighborhood, r2, radius)[..., None]
    return (h * rows).sum(axis=-2) / (h * counts).sum(axis=-2)


def _sample_by_sample(net: Network, x: Array, winner: Array, radius: float) -> Array:
    known, r2 = ~np.isnan(x), net.squared_lattice_distances(winner).T
    return _weighted_mean(net, r2, radius, np.where(known, x, 0.0), 1.0 * known)


def _unit_by_unit(net: Network, x: Array, winner: Array, radius: float) -> Array:
    won = ~np.isnan(x) & net.only(winner).T[..., None]  # units × samples × features
    sums, counts = np.where(won, x, 0.0).sum(axis=-2), 1.0 * won.sum(axis=-2)
    return _weighted_mean(net, net.squared_lattice_distances(net.units), radius, sums, counts)


def _explain_winners(v: StepValues, picked: int | None) -> list[Block]:
    intro = "The weights stay still while every sample finds its winner."
    if len(samples := shown_rows(len(v.x))) < len(v.x):
        intro += f" Here are the first {len(samples)}."
    blocks: list[Block] = [Text(intro, "Compete.")]
    for sample in samples:
        x, winner = v.x[sample], int(v.winner[sample])
        lines = score_lines(v.changed(x=x), shown_units(len(v.w), winner), winner)
        blocks.append(Lines([Line(f"sample {ordinal(sample)}", (f"= {vector(x)}",)), *lines]))
    return blocks


def _explain_sums(v: StepValues, picked: int | None) -> list[Block]:
    hits, rows = v.totals.hits, []
    for unit in shown_units(len(hits), hits.argmax(), picked):
        won = listed(ordinal(np.flatnonzero(v.winner == unit)), most=6) or "none"
        rows.append([str(ordinal(unit)), won, f"{hits[unit]:,}", vector(v.totals.sums[unit])])
    intro = Text("Each unit counts and adds up the samples that it won.", "Add up.")
    return [intro, Table(["unit", "samples", "count", "sum"], rows)]


def _explain_means(v: StepValues, picked: int | None) -> list[Block]:
    intro = (
        "Each unit becomes the mean of the samples won around it: Σ (h × sum) / Σ (h × count). "
        f"With r the distance between two units on the lattice, {h_in_words(v.problem)}."
    )
    units = shown_units(len(v.w), v.totals.hits.argmax(), picked)
    return [Text(intro, "Average."), *radius_blocks(v), *weight_blocks(_mean_lines, v, units)]


def _mean_lines(v: StepValues, unit: int, feature: int) -> list[Line]:
    name, decimals = symbol("w", unit, feature), v.problem.decimals
    counts = np.bincount(v.winner[~np.isnan(v.x[:, feature])], minlength=len(v.w))
    h = v.net.neighborhood(unit, v.radius)
    near = h * counts > rule.NOTHING
    h, sums, counts = h[near], v.totals.sums[near, feature], counts[near]
    if not len(h):
        return [Line(name, (is_about(v.w[unit, feature]),), "no sample is in reach: it stays")]
    if len(h) > MOST_FEATURES or h.max() < 1e-4:
        scale = 1 if h @ counts > 1e-4 else h @ counts  # vanishing h would print as 0 / 0
        note = f"over {counted(len(h), 'unit')}"
        return [quotient(name, h @ sums / scale, h @ counts / scale, decimals, note)]
    layout = "([{h} × {s} + …]) / ([{h} × {n} + …])"
    if (h == 1).all():
        layout = "([{s} + …]) / ([{n} + …])" if len(h) > 1 else "{s[0]} / {n[0]}"
    return [worked(name, layout, lambda h, s, n: h @ s / (h @ n), decimals, h=h, s=sums, n=counts)]


def _refuse_negative_h(keys: Keys) -> Keys:
    shape = keys["neighborhood"]
    if shape == "mexican-hat" or (not isinstance(shape, str) and min(shape) < 0):
        raise InputError(
            "A batch step takes means, and a negative h, as in the Mexican hat, gives none. "
            "Use gaussian."
        )
    return {}


MODEL = Model(
    name="batch",
    title="Batch self-organizing map",
    # One epoch with neighbors, then one without.
    example={
        "title": "Two batch steps",
        "samples": [[0.1, 0.2], [0.3, 0.1], [0.5, 0.7], [0.8, 0.9], [1.0, 0.6]],
        "weights": [[0.2, 0.4], [0.5, 0.5], [0.9, 0.7]],
        "radius": {"decay": "table", "values": [1, 0]},
        "epochs": 2,
        "decimals": 2,
    },
    rule=rule.batch,
    stages=stages,
    keys=METRIC | LATTICE | {"normalize"},
    complete=_refuse_negative_h,
    most_units=limits.BATCH_UNITS,
    all_samples=True,
    notes=(lambda run: dead_units(run, "a radius above 0"),),
    as_json=lambda record: {"hits": record.hits, "sums": record.sums},
)
