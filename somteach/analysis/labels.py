"""Labels and classes. Labels are compared as text, and given back in the type that they came in."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from somteach.analysis.placement import prototypes
from somteach.core import limits
from somteach.core.errors import InputError
from somteach.core.numbers import Array
from somteach.core.settings import names, typed_labels
from somteach.runs.trace import Trace


def classes_of(labels: Iterable[str]) -> tuple[str, ...]:
    """The different labels in order, 2 before 10, without those that are blank."""
    classes = set(labels) - {"", "nan", "<NA>"}
    return tuple(sorted(classes, key=lambda c: (0, len(c), c) if c.isdecimal() else (1, 0, c)))


def own_names(trace: Trace, key: str, given: Any) -> tuple[str, ...]:
    """A text for each of the run's samples, less those given for rows that `fit` left out."""
    return names(key, _own_labels(trace, key, given))


def _own_labels(trace: Trace, key: str, given: Any) -> tuple[Any, ...]:
    values, left_out = typed_labels(key, given), set(getattr(trace, "left_out", ()))
    if len(values) == len(trace.problem.samples) + len(left_out):
        values = tuple(value for row, value in enumerate(values) if row not in left_out)
    return typed_labels(key, values, len(trace.problem.samples))


def class_indices(trace: Trace, labels: Any = None) -> tuple[tuple[Any, ...], Array]:
    """The classes, and for each of the run's samples the index of its class, or -1."""
    prototypes(trace)
    labels = trace.problem.as_written().get("labels") if labels is None else labels
    values = () if labels is None else _own_labels(trace, "labels", labels)
    value_of = {str(value): value for value in values}
    index_of = {text: index for index, text in enumerate(classes_of(value_of))}
    if not index_of:
        raise InputError("These samples have no labels. Give labels, with one for each sample.")
    return tuple(map(value_of.get, index_of)), np.array([index_of.get(str(v), -1) for v in values])


def class_counts(trace: Trace, indices: Array) -> Array:
    """How many samples of each class every unit wins: units × classes."""
    units, classes = len(trace.weights), int(indices.max()) + 1
    limits.refuse_over(units * classes, limits.MATRIX_NUMBERS, "pairs of a unit and a class")
    counts = np.zeros((units, classes), dtype=np.int32)
    np.add.at(counts, (trace.clusters[indices >= 0], indices[indices >= 0]), 1)
    return counts


def label_array(labels: Sequence[Any] | Array) -> Array:
    """An array of the labels. Left to itself, NumPy would turn 3 beside "" into "3"."""
    values = labels.tolist() if isinstance(labels, np.ndarray) else labels
    mixed = len({isinstance(value, str) for value in values}) > 1
    return np.array(values, dtype=object if mixed else None)
