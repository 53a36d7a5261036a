"""A table of data as columns: its header is found, and its titles, notes and totals are skipped."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from somteach.core import limits
from somteach.core.errors import InputError, counted, listed, quoted
from somteach.core.matrices import as_rows
from somteach.files import tables
from somteach.files.columns import TEXT, YES_OR_NO, Column, cell_value, is_missing, is_number
from somteach.files.data_formats import refuse_other_formats, som_pak_rows
from somteach.files.reading import decode, read_bytes
from somteach.files.tables import SPACES, Row, is_blank, is_comment, is_summary
from somteach.files.workbooks import SAVE_AS_TABLE, is_workbook

_ROWS_TO_JUDGE_BY = 100
_CELLS_AT_A_TIME = 50_000  # as Python strings, before they are packed into an array
LABEL_NAMES = {"label", "class", "target", "category", "species"}
_HEADINGS = LABEL_NAMES | {"id", "name", "gene", "sample"}


class DataTable(NamedTuple):
    name: str
    columns: list[Column]
    rows: tuple[int, ...] | None = None  # each sample's row in its file, from 1
    delimiter: str | None = None  # None unless the file is text
    notes: tuple[str, ...] = ()

    def row(self, index: int) -> int:
        return self.rows[index] if self.rows else index + 1


def data_table(source: Any, header: bool | None) -> DataTable:
    """The columns of a file, a data frame or an array. `header` is None if it is not known."""
    if isinstance(source, str | os.PathLike):
        return _from_file(read_bytes(source), Path(source).name, header)
    if not hasattr(source, "columns"):
        matrix = as_rows("samples", source, missing_allowed=True, empty_rows_allowed=True)
        return DataTable("The array", [Column("", i, x, x) for i, x in enumerate(matrix.T, 1)])
    columns = []
    for number, (heading, series) in enumerate(source.items(), 1):
        given = series.to_numpy(dtype=object, na_value=None)
        if series.dtype.kind in "iuf":
            cells = series.to_numpy(dtype=float, na_value=np.nan)
        else:
            cells = np.array(["" if value is None else str(value).strip() for value in given], TEXT)
        columns.append(Column(str(heading), number, cells, given))
    return DataTable("The data frame", columns)


def _from_file(data: bytes, name: str, header: bool | None) -> DataTable:
    if is_workbook(data):
        table = tables.parse_table(data, name, is_header=lambda row: sum(map(is_number, row)) > 1)
        return _from_rows(name, table.rows, None, len(table.rows), header)
    text = decode(data, name, SAVE_AS_TABLE).rstrip("\r\n\x1a")
    refuse_other_formats(text, name)
    lines = 1 + max(map(text.count, "\r\n"))
    if som_pak := som_pak_rows(text, name):
        found = _from_rows(name, som_pak, None, lines, header=True)
        has_labels = found.columns[-1].kind != "no values"
        return found if has_labels else found._replace(columns=found.columns[:-1])
    return _from_rows(name, *tables.split_text(text, name), lines, header)


def _from_rows(
    name: str, rows: Iterable[Row], delimiter: str | None, count: int, header: bool | None
) -> DataTable:
    """The first rows settle the layout. The rest are then read once, a few at a time."""
    rest = ((number, row) for number, row in enumerate(rows, 1) if not is_blank(row))
    top = {number: list(map(str.strip, row)) for number, row in islice(rest, _ROWS_TO_JUDGE_BY)}
    start, header_row = _find_start(top, header, name)
    body = {number: row for number, row in top.items() if number >= start}
    first_rows = [row for row in body.values() if row != header_row and not is_comment(row[0])]
    if not first_rows:
        raise InputError(f"{name} has no rows of data. Add one row for each sample.")
    headings = _headings(header_row, first_rows, delimiter)
    width = len(headings or first_rows[0])
    limits.refuse_over(count - min(body) + 1, limits.SAMPLES, f"rows in {name}")
    limits.refuse_over(width, limits.FEATURES, f"columns in {name}")
    limits.refuse_over(width * count, limits.MATRIX_NUMBERS, f"cells in {name}")
    skipped = [n for n in top if n < start and not (headings and top[n] is header_row)]
    numbers: list[int] = []
    uneven: dict[int, int] = {}  # for a row that cannot be put under the headings, its length

    def samples() -> Iterator[Row]:
        for number, row in chain(body.items(), rest):
            if row == header_row or is_comment(row[0]):
                skipped.append(number)
                continue
            if not is_blank(row[width:]) or (delimiter == SPACES and len(row) < width):
                uneven[number] = len(row)
            numbers.append(number)
            yield row if len(row) == width else (row + [""] * width)[:width]

    unread = samples()
    batches = iter(lambda: list(islice(unread, 1 + _CELLS_AT_A_TIME // width)), [])
    cells = np.concatenate([np.strings.strip(np.array(batch, TEXT)) for batch in batches])
    while len(numbers) > 1 and _is_footnote(cells[len(numbers) - 1].tolist(), first_rows[0]):
        skipped.append(numbers.pop())
    if uneven and (number := min(uneven)) <= numbers[-1]:  # a footnote may have any length
        raise InputError(
            f"{name}, row {number} has {counted(uneven[number], 'cell')}, but the "
            f"{'header' if headings else 'first row'} has {width}. Give each column one "
            "cell, with NA for a missing value. If the numbers have decimal commas, part "
            "the cells with semicolons. If there is no header, give --header no."
        )
    notes = [] if headings else ["No row of column names was found, so every row is a sample."]
    if skipped:
        notes.append(f"Skipped as titles, notes or totals: {rows_named(sorted(skipped))}.")
    named = enumerate(headings or [""] * width)
    columns = [Column(heading, i + 1, cells[: len(numbers), i]) for i, heading in named]
    return DataTable(name, columns, tuple(numbers), delimiter, tuple(notes))


def rows_named(numbers: list[int]) -> str:
    """ "row 3", "rows 1 and 2"."""
    return f"row{'s' * (len(numbers) > 1)} {listed(numbers, most=6)}"


def _is_footnote(row: Row, first: Row) -> bool:
    """Whether a last row is a remark or a total, judged beside the first row of data."""
    cells = list(filter(None, row)) or ["-"]
    if is_summary(cells[0]) and not is_summary(first[0]):
        return True
    is_value = (is_number(c) or is_missing(c) or c.lower() in YES_OR_NO for c in cells)
    return 2 * len(cells) <= sum(map(bool, first)) and not any(is_value)


def _find_start(top: dict[int, Row], header: bool | None, name: str) -> tuple[int, Row]:
    """The number of the row at which the data starts, and the header, which may be empty.

    The data starts where rows hold about the usual number of values. Its header is the fullest
    row of words above that, unless it is a row of numbers that name the columns.
    """
    values = _places_of(top, is_number) or _places_of(top, lambda c: c.lower() in YES_OR_NO)
    if not values:
        raise InputError(
            f"{name} {'has no numbers' if top else 'is empty'}. Give one row for each sample and "
            "one column for each feature, parted by commas, semicolons or tabs."
        )
    usual = sorted(map(len, values.values()))[len(values) // 2]
    first = next(n for n in values if 2 * len(values[n]) > usual)
    filled = {n: sum(map(bool, row)) for n, row in top.items()}
    width = max(filled[n] for n in values if n >= first)
    numeric = {place for n in values if n >= first for place in values[n]}

    def has_names(n: int) -> bool:
        names = [cell for i, cell in enumerate(top[n]) if i in numeric and not is_missing(cell)]
        is_title = 2 * filled[n] < width or (filled[n] == 1 < width and " " in top[n][0])
        return not is_title and (header is True or len(names) > 2 * len(values.get(n, ())))

    comments = [n for n in top if n < first and is_comment(top[n][0])]
    named = [n for n in top if n < first and n not in comments and has_names(n)]
    if header is not False and (named or comments):
        at = max(reversed(named or comments), key=lambda n: min(filled[n], width))
        # Of two full rows of words, the lower is units or a faulty sample, and is reported.
        if at - 1 in named and filled[at - 1] == filled[at] > 1:
            at -= 1
        return at + 1, top[at]
    below = [row for n, row in top.items() if n > first]
    if header or (header is None and _names_by_number(top[first], below, name)):
        return first + 1, top[first]
    # A first sample may have gaps, or a faulty cell, and so hold fewer values than is usual.
    sparse = [n for n in values if filled[n] == len(values[n]) or 2 * filled[n] >= width]
    return min([first, *sparse]), []


def _places_of(rows: dict[int, Row], is_value: Callable[[str], bool]) -> dict[int, list[int]]:
    """For each row that has values, the places of those."""
    places = {n: [i for i, cell in enumerate(row) if is_value(cell)] for n, row in rows.items()}
    return {n: places[n] for n, row in rows.items() if places[n] and not is_comment(row[0])}


def _names_by_number(row: Row, below: list[Row], name: str) -> bool:
    """Whether a first row of numbers names the columns, as times, years and pandas' 0, 1, 2 do."""
    places = [i for i, cell in enumerate(row) if is_number(cell)]
    under = [other[i] for other in below for i in places if i < len(other) and is_number(other[i])]
    if len(places) < 2 or not under:
        return False
    numbers, corner, firsts = [cell_value(row[i]) for i in places], row[0], [r[0] for r in below]
    rises = all(a < b for a, b in pairwise(numbers))
    whole_over_fractions, years_over_others = (
        all(re.fullmatch(form, row[i]) for i in places)
        and 2 * sum(bool(re.fullmatch(f"-?{form}", cell)) for cell in under) < len(under)
        for form in (r"\d+", r"(?:1[89]|20)\d\d")
    )
    has_word = places[0] > 0 and corner not in firsts and not is_missing(corner)
    has_heading = _HEADINGS & {*map(str.lower, row)} or (has_word and all(map(is_number, firsts)))
    from_pandas = not corner and numbers == list(range(len(numbers)))
    # Just two whole numbers above fractions may be chance.
    stands_out = whole_over_fractions and (len(places) > 2 or has_word or not corner)
    if rises and (has_heading or from_pandas or stands_out or years_over_others):
        return True
    if rises + has_word + (whole_over_fractions or years_over_others) < 2:
        return False
    raise InputError(
        f"{name} begins {quoted(', '.join(row))}, which could be a sample or the columns' names. "
        "If it is names, give --header yes (in Python, header=True), and if not, --header no."
    )


def _headings(header: Row, rows: list[Row], delimiter: str | None) -> Row:
    """A heading for each column, or none at all."""
    names, width = [" ".join(cell.split()) for cell in header], len(rows[0])
    if commented := bool(names) and is_comment(names[0]):  # as numpy.savetxt writes a header
        names[0] = names[0].partition(" ")[2]
        names = " ".join(names).split() if delimiter == SPACES or len(names) == 1 else names
    if not names or len(names) == width or not (commented or delimiter in (SPACES, "\t")):
        return names
    firsts = [row[0] for row in rows]
    is_counted = all(map(str.isdecimal, firsts)) and firsts == sorted(firsts, key=int)
    has_row_names = len(set(firsts)) == len(rows) and (
        is_counted or not any(map(is_number, firsts))
    )
    if len(names) == width - 1 and rows[0][-1] and not commented and has_row_names:
        return ["", *names]  # R gives its row names no heading
    numeric = {i for row in rows for i, cell in enumerate(row[:width]) if is_number(cell)}
    if len(names) == len(numeric):  # the features are named, and the labels are not
        return [names.pop(0) if i in numeric else "" for i in range(width)]
    # One name too few may be a header that leaves out a numbered class, and is then reported.
    return [] if commented and len(names) != width - 1 else names
