"""A batch step: the winners, the sums, the means."""

from dataclasses import replace

import numpy as np

from somteach.core.errors import counted, listed
from somteach.core.numbers import Array, ordinal
from somteach.core.rules.batch import NOTHING
from somteach.core.step import Step
from somteach.explain.arithmetic import (
    MOST_FEATURES,
    is_about,
    shown_features,
    summed,
    symbol,
    vector,
    worked,
    wrapped,
)
from somteach.explain.blocks import Block, Line, Lines, Table, Text
from somteach.explain.lines import NEIGHBORHOOD_FORMULAS, distance_line
from somteach.explain.parts import closing, setting_lines, shown_rows, shown_units


def step_blocks(step: Step, picked: int | None) -> list[Block]:
    problem, totals = step.problem, step.detail
    units = shown_units(step, int(totals.hits.argmax()), picked)
    samples = shown_rows(len(step.x))
    compete = "The weights stay still while every sample finds its winner."
    if len(samples) < len(step.x):
        compete += f" Here are the first {len(samples)}."
    rows = [
        [
            str(ordinal(unit)),
            listed(ordinal(np.flatnonzero(totals.winners == unit)), most=6) or "none",
            f"{totals.hits[unit]:,}",
            vector(totals.sums[unit]),
        ]
        for unit in units
    ]
    formula = NEIGHBORHOOD_FORMULAS[problem.neighborhood].words
    average = (
        "Each unit becomes the mean of the samples won around it: Σ (h × sum) / Σ (h × count). "
        f"With d the distance between two units on the lattice, {formula}."
    )
    features = shown_features(step.x.shape[1])
    return [
        Text(compete, "Compete."),
        *(_winner_lines(step, sample, len(units) == problem.units) for sample in samples),
        Text("Each unit counts and adds up the samples that it won.", "Add up."),
        Table(["unit", "samples", "count", "sum"], rows),
        Text(average, "Average."),
        setting_lines(step, "radius"),
        *(Lines([weight_line(step, unit, i) for i in features]) for unit in units),
        *closing(step, units),
    ]


def _winner_lines(step: Step, sample: int, every_unit: bool) -> Lines:
    winner, x = int(step.winner[sample]), step.x[sample]
    lines = [Line(f"sample {ordinal(sample)}", (f"= {vector(x)}",))]
    for unit in range(step.problem.units) if every_unit else [winner]:
        line = distance_line(step.problem, x, step.before[unit], unit)
        lines.append(replace(line, note="winner", tone="marked") if unit == winner else line)
    return Lines(lines)


def weight_line(step: Step, unit: int, feature: int) -> Line:
    problem, totals = step.problem, step.detail
    name = symbol("w", unit, feature)
    known = ~np.isnan(step.x[:, feature])
    counts = np.bincount(totals.winners[known], minlength=problem.units)
    h = problem.network.neighborhood(unit, step.radius or 0.0)
    near = np.flatnonzero(h * counts > NOTHING)
    if not len(near):
        return Line(
            name, (is_about(step.before[unit, feature]),), "no sample is in reach: it stays"
        )
    if len(near) > MOST_FEATURES or h[near].max() < 1e-4:
        parts = (h @ totals.sums[:, feature], h @ counts)
        scale = 1 if parts[1] > 1e-4 else parts[1]  # vanishing h would print as 0 / 0
        line = worked(
            name, "{} / {}".format, np.divide, [p / scale for p in parts], problem.decimals
        )
        return replace(line, note=f"over {counted(len(near), 'unit')}")

    def weighted(shares: list[str], values: list[str]) -> str:
        pairs = zip(shares, map(wrapped, values), strict=True)
        total = summed(value if share == "1" else f"{share} × {value}" for share, value in pairs)
        return f"({total})" if " " in total else total

    def evaluate(h: Array, sums: Array, counts: Array) -> float:
        return float(h @ sums / (h @ counts))

    return worked(
        name,
        lambda h, sums, counts: f"{weighted(h, sums)} / {weighted(h, counts)}",
        evaluate,
        (h[near], totals.sums[near, feature], counts[near]),
        problem.decimals,
    )
