"""A run as plain data for JSON: unrounded, with steps, samples and units counted from 1."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.models import NO_WINNER
from somteach.core.numbers import ordinal
from somteach.core.problem import Problem
from somteach.core.rules.art1 import Search
from somteach.core.rules.batch import Totals
from somteach.core.rules.lvq import Pair
from somteach.core.step import Step
from somteach.core.trace import Trace


def refuse_large_record(problem: Problem, steps: int) -> None:
    samples_a_step = len(problem.samples) if problem.kind.family == "batch" else 1
    numbers = steps * (problem.weights.size + problem.units * (1 + samples_a_step))
    if numbers > limits.JSON_NUMBERS:
        raise InputError(
            f"These {steps:,} steps hold {numbers:,} numbers, and JSON's limit is "
            f"{limits.JSON_NUMBERS:,}. Choose fewer, as with --steps 1-10,last."
        )


def as_record(trace: Trace, indices: Sequence[int]) -> dict[str, Any]:
    problem = trace.problem
    return {
        "steps": [_step(step) for step in trace.steps(indices)],
        "weights": trace.weights.tolist(),
        "clusters": None if problem.kind.family == "pca" else _numbered(trace.clusters),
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
    } | _own_parts(step.detail)


def _own_parts(detail: Any) -> dict[str, Any]:
    """What only some models have."""
    if isinstance(detail, Pair):
        return {"runner_up": _numbered(detail.runner_up), "in_window": detail.in_window}
    if isinstance(detail, Totals):
        return {"hits": detail.hits.tolist(), "sums": detail.sums.tolist()}
    if isinstance(detail, Search):
        return {
            "matches": detail.matches.tolist(),
            "resets": _numbered(detail.resets),
            "top_down": detail.top_down_after.tolist(),
        }
    return {}
