"""A user's table of data: which columns are features, which is the label and which the id."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.categories import category_names, indicator
from somteach.core.data import Data
from somteach.core.errors import InputError, counted, folded, listed, quoted, suggestion
from somteach.core.matrices import empty_rows
from somteach.files.columns import Column, settle_decimal_marks
from somteach.files.data_layout import LABEL_NAMES, DataTable, data_table, rows_named

Choice = str | int  # a column's name, or its number from 1
Roles = dict[Column, str]  # a role is one of these four, or else why the column is left out
_USES = _FEATURE, _ENCODED, _LABEL, _ID = "the features", "categories", "the labels", "the ids"

# A heading is matched by its words, in lowercase: "customer id" for CustomerID.
_WORD_BREAK = re.compile(r"[\s_.-]+(?=.)|(?<=[a-z])(?=[A-Z][a-z]|ID$)")  # but not in FeNO
_ID_NAME = re.compile(r"\bid$")
# An id only if no two cells are alike: "customer no" is one, and "cylinder number" is not.
_SERIAL_NAME = re.compile(
    r"^(name|row|rownames|index|sample|key|no\.|#|unnamed: 0)$| (no|nr|num|number|code|key|#)\.?$"
)
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|datum|dob)\b")
_TIME_NAME = re.compile(r"(?<!per )\b(day|week|month|period|time|when|start|end|created|at|on)$")
_DAY = r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{6})?"  # 20240301
_COUNTED_TIME = r"20\d\d[01]\d|[34]\d{4}(\.\d+)?|1\d{9}(\d{3})?"  # 202403, Excel's days, Unix time
_MANY_ROWS = 8  # in fewer, a feature may go up in ones, and classes may all differ, by chance


def read_data(
    path: Any,
    label: Choice | None = None,
    id: Choice | None = None,
    decimal: str | None = None,
    keep_empty: bool = False,
    *,
    keep: Choice | Sequence[Choice] | None = None,
    drop: Choice | Sequence[Choice] | None = None,
    encode: Choice | Sequence[Choice] | None = None,
    header: bool | None = None,
) -> Data:
    """Read a table with a sample in each row, and find its features, labels and ids.

    Columns of numbers, and of yes or no, are the features, unless they hold ids, classes or dates,
    or count the rows. The result's `notes` say what was assumed and what was left out.

    Parameters
    ----------
    path : str, Path, data frame or array
        A CSV, text, SOM_PAK, .xlsx, .xls or .ods file, or the table itself.
    label, id : str or int, optional
        The column of classes and the column of names, by name or by number from 1. By default,
        evident ones are used. `label=False` takes no labels.
    decimal : "." or ",", optional
        The decimal mark, for a file whose numbers (1,234) leave it open.
    keep_empty : bool
        Keep the rows that have no values, which have no place on a map.
    keep, drop : str, int or a list of them, optional
        Columns to use as features whatever they look like, and columns to leave out.
    encode : str, int or a list of them, optional
        Columns of categories. Each category becomes a feature of 1 or 0, such as `color=red`.
    header : bool, optional
        Whether a file's first row names the columns, where one such as `dose,20,10,0`
        leaves it open.

    Returns
    -------
    Data

    Examples
    --------
    >>> import somteach as st
    >>> data = st.datasets.read_data([[5.1, 3.5, 1], [6.3, 2.9, 2]], label=3)
    >>> data.features, data.labels
    (('x1', 'x2'), (1, 2))
    """
    table = path if isinstance(path, DataTable) else data_table(path, header)
    choices = {_LABEL: label, _ID: id, _FEATURE: keep, _ENCODED: encode, "as asked": drop}
    roles = _roles(table, choices, decimal)
    features = _having(roles, _FEATURE)
    for column in features:
        column.refuse_faults(lambda index: f"{table.name}, row {table.row(index)}")
    features += [one for column in _having(roles, _ENCODED) for one in _indicators(column)]
    labels, ids = (next(iter(_having(roles, role)), None) for role in (_LABEL, _ID))
    left_out = {column: why for column, why in roles.items() if why not in _USES}
    uses = Counter(column.name for column in features)
    data = Data(
        np.column_stack([column.values for column in features]),
        tuple(c.name if uses[c.name] == 1 else f"{c.name} ({c.number})" for c in features),
        labels=_labels(labels) if labels else None,
        ids=_ids(ids) if ids else None,
        title=Path(table.name).stem if table.rows else "",
        notes=(*table.notes, *_notes(roles, left_out)),
        rows=table.rows,
        label_column=labels.name if labels else None,
        id_column=ids.name if ids else None,
        left_out_columns=tuple((column.name, why) for column, why in left_out.items()),
    )
    if keep_empty or not (empty := empty_rows(data.samples)).any():
        return data
    rows = rows_named([table.row(index) for index in np.flatnonzero(empty).tolist()])
    return replace(data.take(~empty), notes=(*data.notes, f"Left out, with no values: {rows}."))


def _roles(table: DataTable, choices: dict[str, Any], decimal: str | None) -> Roles:
    """What each column is for: as the user chose, or else as it looks."""
    asked = Roles()
    for role, wanted in choices.items():
        if wanted is None or wanted is False:
            continue
        for one in [wanted] if isinstance(wanted, str | int) else wanted:
            if asked.setdefault(column := _named(table, one), role) != role:
                raise InputError(f"{table.name}: {column} is asked for twice. Give it one use.")
    # An empty column with no heading is only a file's margin.
    used = [c for c in table.columns if c.heading or not table.rows or c.kind != "no values"]
    roles = {column: _role_by_name(column) for column in used} | asked
    # An id or a class such as 1.2 is no number, and says nothing of the decimal mark.
    settle_decimal_marks(_having(roles, _FEATURE), table.delimiter, decimal)
    roles |= {c: _role_by_cells(c, used) for c in _having(roles, _FEATURE) if c not in asked}
    if not _having(roles, _FEATURE, _ENCODED):
        if not (counters := _having(roles, "counts the rows")):
            raise InputError(f"{table.name} has no column of numbers to use: {_reasons(roles)}")
        roles[counters[-1]] = _FEATURE
    if _ID not in roles.values() and (ids := _evident_id(roles)):
        roles[ids] = _ID
    named, texts = _having(roles, "classes"), _having(roles, "text")
    if choices[_LABEL] is None and (named or len(texts) == 1):
        roles[(named or texts)[0]] = _LABEL
    return roles


def _having(roles: Roles, *wanted: str) -> list[Column]:
    return [column for column, role in roles.items() if role in wanted]


def _named(table: DataTable, wanted: Choice) -> Column:
    """The column that the user asked for."""
    columns, text = table.columns, str(wanted)
    found = (
        [c for c in columns if c.heading == text]
        or [c for c in columns if folded(c.name) == folded(text)]
        or [c for c in columns if str(c.number) == text]
    )
    if len(found) == 1:
        return found[0]
    if found:
        numbers = listed((column.number for column in found), "or")
        raise InputError(f"{table.name} has several columns {quoted(text)}. Give {numbers}.")
    advice = suggestion(text, [column.heading.lower() or str(column.number) for column in columns])
    raise InputError(f"{table.name} has no column {quoted(wanted)}. {advice}")


def _words(column: Column) -> str:
    return _WORD_BREAK.sub(" ", column.heading.strip()).lower()


def _role_by_name(column: Column) -> str:
    """What can be told before any number is read."""
    if column.kind in ("no values", "dates"):
        return column.kind
    if folded(column.heading) in LABEL_NAMES:
        return "classes"
    if _ID_NAME.search(_words(column)):
        return "ids"
    return "dates" if column.kind == "numbers" and _DATE_NAME.search(_words(column)) else _FEATURE


def _role_by_cells(column: Column, columns: list[Column]) -> str:
    words = _words(column)
    is_whole = column.kind == "numbers" and (column.values == column.values.round()).all()
    is_index = column is columns[0] and not words and any(c.heading for c in columns)
    is_serial = (is_index or _SERIAL_NAME.search(words)) and (is_whole or column.kind == "text")
    if is_serial and _is_distinct(column):
        return "ids"
    if column.kind != "numbers":
        return "text" if column.kind == "text" else _FEATURE
    form = f"{_DAY}|{_COUNTED_TIME}" if _TIME_NAME.search(words) else _DAY
    if _all_written_as(form, column):
        return "dates"
    is_long = len(column.cells) >= _MANY_ROWS or words in ("no", "nr")
    is_counter = is_whole and is_long and (column.values[1:] == column.values[:-1] + 1).all()
    return "counts the rows" if is_counter else _FEATURE


def _all_written_as(form: str, column: Column) -> bool:
    known = column.values[~np.isnan(column.values)]
    return all(re.fullmatch(form, f"{value:.15g}") for value in known)


def _is_distinct(column: Column) -> bool:
    return len(set(column.cells.tolist())) == len(column.cells)


def _evident_id(roles: Roles) -> Column | None:
    """Ids, or text that differs in every row, unless it may be the labels. An index comes last."""
    found, is_spare = _having(roles, "ids"), len(_having(roles, _LABEL, "classes", "text")) > 1
    for column in _having(roles, "text"):
        if (is_spare or len(column.cells) >= _MANY_ROWS) and _is_distinct(column):
            found.append(column)
    return min(found, key=lambda column: not column.heading and column.kind != "text", default=None)


def _indicators(column: Column) -> list[Column]:
    """A column of 1 and 0 for each category, or of NaN where the cell is blank."""
    names = category_names(column.cells.tolist())
    categories = sorted(set(names.tolist()) - {""}) or [""]  # an empty column stays one
    limits.refuse_over(len(categories), limits.CATEGORIES, f"categories in {column}")
    return [Column(f"{column.name}={c}", column.number, indicator(names, c)) for c in categories]


def _labels(column: Column) -> tuple[Any, ...]:
    """The cells as classes. Whole numbers stay numbers, unless they are written as 007 is."""
    if column.given is not None:
        return tuple(column.given)
    cells = column.cells.tolist()
    whole = all(re.fullmatch(r"|0|-?[1-9][0-9]{0,14}", cell) for cell in set(cells))
    return tuple(int(cell) if whole and cell else " ".join(cell.split()) for cell in cells)


def _ids(column: Column) -> tuple[str, ...]:
    cells = column.cells.tolist()
    return tuple(" ".join(c.split()) if isinstance(c, str) else f"{c:.15g}" for c in cells)


def _reasons(left_out: Roles) -> str:
    return (
        f"{listed((f'{column} ({why})' for column, why in left_out.items()), most=40)}. "
        "To use one, name it with --keep, --encode (for categories) or --label, "
        "which in Python are keep=, encode= and label=."
    )


def _notes(roles: Roles, left_out: Roles) -> Iterator[str]:
    for role in _ID, _LABEL:
        for column in _having(roles, role):
            yield f"{role.capitalize()} are taken from {column}, which is left out of the features."
    if left_out:
        yield f"Left out: {_reasons(left_out)}"
    for column in _having(roles, _FEATURE):
        if column.kind == "numbers" and _all_written_as(_COUNTED_TIME, column):
            yield f"The numbers in {column} may be dates. If so, leave it out with --drop or drop=."
    if answers := [column for column in _having(roles, _FEATURE) if column.kind == "yes or no"]:
        yield f"Yes is read as 1 and no as 0 in {counted(len(answers), 'column')}."
