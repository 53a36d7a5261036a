"""Tables of weights and samples, and how much of a large one is shown."""

from collections.abc import Sequence

import numpy as np

from somteach.core.errors import counted
from somteach.core.numbers import Array, ordinal
from somteach.core.problem_data import ProblemData
from somteach.explain.arithmetic import show, shown_features
from somteach.explain.blocks import Cell, Table

MOST_ROWS = 12  # up to this many units or samples, every one is shown


def hand_sized(problem: ProblemData) -> bool:
    """Whether a step's arithmetic is small enough to show in full."""
    width = problem.weights[0].size
    return problem.units <= MOST_ROWS and len(shown_features(width)) == width


def shown_units(count: int, *favorites: int | None) -> list[int]:
    """Every unit of a small network; of a large one, only these."""
    if count <= MOST_ROWS:
        return list(range(count))
    return sorted({int(unit) for unit in favorites if unit is not None and 0 <= unit < count})


def shown_rows(count: int) -> range:
    return range(count if count <= MOST_ROWS else 5)


def matrix_table(
    problem: ProblemData,
    matrix: Array,
    caption: str,
    letter: str = "w",
    rows: Sequence[int] | None = None,
    before: Array | None = None,
    decimals: int | None = None,
    whole: bool = False,
) -> Table:
    """Some rows of the samples (x), their targets (y), or units' values. Changes are marked."""
    changed = np.zeros(matrix.shape, dtype=bool) if before is None else matrix != before
    names = [letter] if matrix.ndim == 1 else _column_names(problem, letter, matrix.shape[1])
    matrix, changed = matrix.reshape(len(matrix), -1), changed.reshape(len(matrix), -1)
    if rows is None:
        rows = range(len(matrix)) if whole else shown_rows(len(matrix))
    features = range(len(names)) if whole else shown_features(len(names))
    row_name, labels = (
        ("sample", problem.labels) if letter in "xy" else ("unit", problem.unit_labels)
    )
    rest = ["…"] if len(features) < len(names) else []
    header = [row_name, *(names[i] for i in features), *rest]
    body: list[list[str | Cell]] = [
        [
            str(ordinal(row)),
            *(
                Cell(show(matrix[row, i], decimals), "marked" if changed[row, i] else "")
                for i in features
            ),
            *rest,
            *map(str, labels[row : row + 1]),
        ]
        for row in rows
    ]
    if len(rows) < len(matrix):
        caption += f" ({len(rows)} of {counted(len(matrix), row_name)})"
    return Table([*header, "class"] if labels else header, body, caption)


def _column_names(problem: ProblemData, letter: str, count: int) -> Sequence[str]:
    if len(problem.features) == count and letter in "xw":
        return problem.features
    return [f"{letter}{ordinal(i)}" for i in range(count)]
