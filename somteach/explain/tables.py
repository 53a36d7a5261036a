"""Tables of weights and samples, and how much of a large one is shown."""

from collections.abc import Sequence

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
    names: Sequence[str] = [f"{letter}{ordinal(i)}" for i in range(matrix[0].size)]
    if matrix.ndim == 1:
        names = [letter]
    elif len(problem.features) == len(names) and letter in "xw":
        names = problem.features
    matrix = matrix.reshape(len(matrix), -1)
    if rows is None:
        rows = range(len(matrix)) if whole else shown_rows(len(matrix))
    features = range(len(names)) if whole else shown_features(len(names))
    rest = ["…"] if len(features) < len(names) else []
    noun, labels = ("sample", problem.labels) if letter in "xy" else ("unit", problem.unit_labels)

    def cell(row: int, i: int) -> Cell:
        changed = before is not None and matrix[row, i] != before.reshape(matrix.shape)[row, i]
        return Cell(show(matrix[row, i], decimals), "marked" if changed else "")

    header = [noun, *names[: len(features)], *rest, *(["class"] if labels else [])]
    body: list[list[str | Cell]] = [
        [str(ordinal(row)), *(cell(row, i) for i in features), *rest, *labels[row : row + 1]]
        for row in rows
    ]
    if len(rows) < len(matrix):
        caption += f" ({len(rows)} of {counted(len(matrix), noun)})"
    return Table(header, body, caption)
