"""Answer sheets: writing a blank one, and reading a filled one from wherever it comes."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from somteach.core import limits
from somteach.core.errors import InputError
from somteach.files.reading import PathLike
from somteach.files.tables import parse_table, parse_text_table, read_table, unfolded
from somteach.files.writing import Cell, csv_bytes, write_new, xlsx_bytes
from somteach.runs.problem import Problem
from somteach.sheets.from_table import sheet_from_table
from somteach.sheets.from_values import sheet_from_values
from somteach.sheets.headings import is_header
from somteach.sheets.layout import Sheet, layout_of, within


def read_sheet(source: Any, problem: Problem, name: str = "The sheet") -> Sheet:
    """The answers in a file (its path, or its bytes and `name`), in text, or in Python values."""
    if isinstance(source, Sheet):
        return source
    if isinstance(source, bytes):
        table = parse_table(source, name, limits.SHEET_BYTES, is_header)
    elif isinstance(source, str) and "\n" in source:
        table = parse_text_table(source, name, limits.SHEET_BYTES)
    elif isinstance(source, str | os.PathLike):
        table = read_table(source, limits.SHEET_BYTES, is_header)
    else:
        return sheet_from_values(source, problem)
    limits.refuse_over(sum(map(len, table.rows)), limits.SHEET_CELLS, f"cells in {table.name}")
    return sheet_from_table(unfolded(table, is_header), problem)


def cells_in_a_step(problem: Problem) -> int:
    """How many cells one step takes up on the problem's sheet."""
    return len(_row_names(problem)) * len(layout_of(problem).header)


def _row_names(problem: Problem) -> list[tuple[Cell, ...]]:
    """What follows the step in each row. A batch step's weights come after its samples."""
    units = range(1, problem.units + 1)
    if "sample" not in layout_of(problem).keys:
        return [(unit,) for unit in units]
    by_hand = any(stage.each_sample for stage in layout_of(problem).asked)
    samples = range(1, len(problem.samples) + 1) if by_hand else ()
    return [(sample, unit) for sample in (*samples, "") for unit in units]


def blank_rows(problem: Problem, steps: Sequence[int] | None = None) -> list[list[Cell]]:
    """The header, then a row to fill in for each step and unit. `steps` count from 1."""
    steps = range(1, problem.steps + 1) if steps is None else steps
    if len(steps) * cells_in_a_step(problem) > limits.SHEET_CELLS:
        raise InputError(
            f"A sheet of {len(steps):,} steps of this problem would have more than "
            f"{limits.SHEET_CELLS:,} cells. Choose fewer steps, as with --steps 1-3,last."
        )
    layout, names = layout_of(problem), _row_names(problem)
    empty = [""] * (len(layout.header) - len(layout.keys))
    chosen = [within("step", step, problem, "The choice of steps") for step in steps]
    return [[*layout.header], *([step, *name, *empty] for step in chosen for name in names)]


def sheet_bytes(
    rows: Sequence[Sequence[Cell]], format: str = "csv", titles: Sequence[Sequence[Cell]] = ()
) -> bytes:
    """A sheet's rows as a "csv" or "xlsx" file, with any title rows above the header."""
    if format == "csv":
        return csv_bytes([*titles, *rows])
    entries = range(list(rows[0]).index("unit") + 1, len(rows[0]))
    return xlsx_bytes([*titles, *rows], len(titles), entries)


def write_sheet(problem: Problem, path: PathLike, steps: Sequence[int] | None = None) -> Path:
    """Save a blank sheet as .csv or .xlsx, never over a file that differs from it."""
    format = Path(path).suffix.lower().lstrip(".")
    if format not in ("csv", "xlsx"):
        raise InputError(f"A sheet is saved as .csv or .xlsx, and {Path(path).name} is neither.")
    return write_new(path, sheet_bytes(blank_rows(problem, steps), format))
