"""A run as plain data for JSON: unrounded, with steps, samples and units counted from 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.distances import NO_WINNER
from somteach.core.errors import InputError
from somteach.core.numbers import ordinal
from somteach.runs.problem import Problem
from somteach.runs.step import Step
from somteach.runs.trace import Trace


def refuse_large_record(problem: Problem, steps: int) -> None:
    samples_a_step = len(problem.samples) if problem.kind.all_samples else 1
    numbers = steps * problem.most_units * (problem.weights[0].size + 1 + samples_a_step)
    if numbers > limits.JSON_NUMBERS:
        raise InputError(
            f"These {steps:,} steps hold {numbers:,} numbers, and JSON's limit is "
            f"{limits.JSON_NUMBERS:,}. Choose fewer, as with --steps 1-10,last."
        )


def as_record(trace: Trace, indices: Sequence[int]) -> dict[str, Any]:
    has_clusters = trace.problem.kind.predict and trace.clusters.ndim == 1
    return {
        "steps": [_step(step) for step in trace.steps(indices)],
        "weights": trace.weights.tolist(),
        "clusters": _numbered(trace.clusters) if has_clusters else None,
    }


def _numbered(indices: Any) -> Any:
    if np.ndim(indices):
        return [_numbered(index) for index in indices]
    return None if indices is None or indices == NO_WINNER else ordinal(int(indices))


def _step(step: Step) -> dict[str, Any]:
    return {
        "step": step.number,
        "sample": _numbered(step.sample),
        "rate": step.rate,
        "radius": step.radius,
        "distances": step.distances.tolist(),
        "winner": _numbered(step.winner),
        "h": None if step.h is None else step.h.tolist(),
        "weights": step.after.tolist(),
    } | {key: np.asarray(v).tolist() for key, v in step.problem.kind.as_json(step.detail).items()}
