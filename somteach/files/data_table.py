"""A user's table of data: which columns are features, which is the label and which the id."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import filterfalse
from pathlib import Path

import numpy as np

from somteach.core import limits
from somteach.core.data import Data
from somteach.core.errors import InputError, choice, counted, folded, listed, quoted, suggestion
from somteach.core.matrices import empty_rows
from somteach.core.numbers import Array
from somteach.files.data_layout import find_columns, rows_named
from somteach.files.number_columns import (
    YES_OR_NO,
    Column,
    is_missing,
    is_number,
    proven_marks,
    read_numbers,
)
from somteach.files.reading import PathLike
from somteach.files.tables import Table, looks_like_date, read_table

_ID_NAMES = {"id", "name", "row", "rownames", "index", "sample", "no", "no.", "#", "unnamed:0"}
_ID_ENDING = re.compile(r"[\s_.-](?i:id)$|[a-z]I[Dd]$")  # "sample id", "CustomerID"
_LABEL_NAMES = {"label", "class", "target", "category", "species"}
_CELLS_TO_JUDGE_BY = 200


def read_data(
    path: PathLike,
    label: str | int | None = None,
    id: str | int | None = None,
    decimal: str | None = None,
    keep_empty: bool = False,
) -> Data:
    """The samples in a CSV, text or .xlsx file, one to a row. `notes` says what was assumed.

    `label` and `id` are columns, by name or by number from 1; by default evident ones are used.
    `decimal` is "." or ",", for a file whose numbers (1,234) leave the decimal mark open.
    A sample with no values has no place on a map, and is left out unless `keep_empty`.
    """
    table = read_table(path, is_header=lambda row: sum(map(is_number, row)) > 1)
    asked = {folded(name) for name in (label, id) if isinstance(name, str) and not is_number(name)}
    columns, notes = find_columns(table, _ID_NAMES | _LABEL_NAMES | asked)
    limits.refuse_over(len(columns[0].cells), limits.SAMPLES, f"samples in {table.name}")
    kinds = {column.number: _kind(column) for column in columns}
    labels, ids = (_named(columns, wanted, table.name) for wanted in (label, id))
    if ids is None and (ids := _evident_id(_besides(columns, labels), kinds, labels is not None)):
        notes.append(f"The ids are taken from {ids}.")
    if labels is None and (labels := _evident_label(_besides(columns, ids), kinds)):
        notes.append(f"The labels are taken from {labels}.")
    rest = _besides(columns, labels, ids)
    features = [c for c in rest if kinds[c.number] in ("numbers", "yes or no") and not _is_id(c)]
    if not features:
        raise InputError(f"{table.name} has no column of numbers besides its labels and ids.")
    notes += _notes(features, _besides(rest, *features), kinds, labels is not None)
    data = Data(
        _values(features, kinds, table, decimal),
        _feature_names(features),
        labels=_texts(labels),
        ids=_texts(ids),
        title=Path(table.name).stem,
        rows=tuple(features[0].rows),
        notes=tuple(notes),
    )
    return data if keep_empty else _without_empty_samples(data)


def _besides(columns: list[Column], *taken: Column | None) -> list[Column]:
    left_out = set(taken)
    return [column for column in columns if column not in left_out]


def _notes(
    features: list[Column], unused: list[Column], kinds: dict[int, str], has_label: bool
) -> Iterator[str]:
    if unused:
        yield f"Left out, as not measurements: {listed(unused)}."
    if not has_label and any(kinds[column.number] == "text" for column in unused):
        yield "To label the samples with one of those columns, give it as the label."
    if answers := [column for column in features if kinds[column.number] == "yes or no"]:
        yield f"Yes is read as 1 and no as 0 in {counted(len(answers), 'column')}."


def _kind(column: Column) -> str:
    """What most of a column holds. A few words among numbers are faults, and reported later."""
    some = column.cells[:: max(1, len(column.cells) // _CELLS_TO_JUDGE_BY)]
    cells = list(filterfalse(is_missing, some)) or list(filterfalse(is_missing, column.cells))
    if not cells:
        return "nothing"
    numbers, dates = sum(map(is_number, cells)), sum(map(looks_like_date, cells))
    formulas = sum(cell.startswith("=") for cell in cells)
    if (numbers and 2 * (numbers + dates) >= len(cells)) or formulas == len(cells):
        return "numbers"
    if dates == len(cells):
        return "dates"
    answers = {cell.strip().casefold() for cell in set(column.cells) if not is_missing(cell)}
    return "yes or no" if answers <= YES_OR_NO.keys() else "text"


def _named(columns: list[Column], wanted: str | int | None, name: str) -> Column | None:
    """The column that the user asked for."""
    if wanted is None:
        return None
    text = str(wanted)
    found = (
        [c for c in columns if c.name == wanted]
        or [c for c in columns if c.name and folded(c.name) == folded(text)]
        or [c for c in columns if str(c.number) == text]
    )
    if len(found) == 1:
        return found[0]
    advice = f"Give a column's number, from 1 to {columns[-1].number}."
    if found:
        raise InputError(f"{name} has {len(found)} columns named {quoted(text)}. {advice}")
    if (names := [c.name.lower() for c in columns if c.name]) and not text.isdecimal():
        advice = suggestion(text, names)
    raise InputError(f"{name} has no column {quoted(wanted)}. {advice}")


def _is_id(column: Column) -> bool:
    return folded(column.name) == "id" or bool(_ID_ENDING.search(column.name))


def _is_unique(column: Column) -> bool:
    return len(set(column.cells)) == len(column.cells)


def _evident_id(columns: list[Column], kinds: dict[int, str], has_label: bool) -> Column | None:
    """A column that is named like an id, or else unique text that is not wanted as the label."""
    texts = [column for column in columns if kinds[column.number] == "text"]
    has_header = any(column.name for column in columns)
    for column in columns:
        is_index = has_header and column.number == 1 and not column.name  # as pandas and R write
        if _is_id(column):
            return column
        if (is_index or folded(column.name) in _ID_NAMES) and _is_unique(column):
            is_whole = all(cell.strip().isdecimal() for cell in column.cells)
            if is_whole or column in texts:
                return column
    unique = (c for c in texts if _is_unique(c) and folded(c.name) not in _LABEL_NAMES)
    return next(unique, None) if has_label or len(texts) > 1 else None


def _evident_label(columns: list[Column], kinds: dict[int, str]) -> Column | None:
    """The only column that is named like a label, or else holds text, or else yes and no."""
    for found in (
        [column for column in columns if folded(column.name) in _LABEL_NAMES],
        [column for column in columns if kinds[column.number] == "text" and not _is_id(column)],
        [column for column in columns if kinds[column.number] == "yes or no"],
    ):
        if found:
            return found[0] if len(found) == 1 < len(columns) else None
    return None


def _values(columns: list[Column], kinds: dict[int, str], table: Table, mark: str | None) -> Array:
    """The samples. A column's decimal mark is the one given, else its own, else the file's."""
    given = {choice("decimal", mark, (".", ","))} if mark else set()
    proven = {c.number: proven_marks(c.cells) for c in columns if kinds[c.number] == "numbers"}
    in_file = set().union(*proven.values())
    values = []
    for column in columns:
        if kinds[column.number] == "yes or no":
            values.append(
                np.array([YES_OR_NO.get(c.strip().lower(), np.nan) for c in column.cells])
            )
            continue
        marks = given or proven[column.number] or in_file
        # A workbook's own numbers have points. Semicolons hint at a country that groups by them.
        points = table.delimiter is None or (not marks and table.delimiter != ";")
        if points and not any("," in cell for cell in column.cells):
            marks = {"."}
        values.append(read_numbers(column, marks, table.name))
    return np.column_stack(values)


def _feature_names(columns: list[Column]) -> tuple[str, ...]:
    uses = Counter(column.name for column in columns)
    return tuple(
        f"{column.name} ({column.number})"
        if column.name and uses[column.name] > 1
        else column.name or f"x{place}"
        for place, column in enumerate(columns, 1)
    )


def _texts(column: Column | None) -> tuple[str, ...] | None:
    return None if column is None else tuple(" ".join(cell.split()) for cell in column.cells)


def _without_empty_samples(data: Data) -> Data:
    empty = empty_rows(data.samples)
    if not empty.any():
        return data
    rows = rows_named(np.array(data.rows)[empty].tolist())
    return replace(data.take(~empty), notes=(*data.notes, f"Left out, with no values: {rows}."))
