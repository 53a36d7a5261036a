"""Where the data is in a table: under any titles and the header, and above any footnotes."""

from collections.abc import Collection
from itertools import pairwise, zip_longest

from somteach.core import limits
from somteach.core.errors import InputError, folded, listed, quoted
from somteach.core.numbers import ordinal
from somteach.files.number_columns import YES_OR_NO, Column, is_missing, is_number
from somteach.files.tables import Table, is_blank, is_summary

Row = tuple[int, list[str]]  # its number in the file, and its cells

_CELLS_TO_JUDGE_BY = 20_000


def find_columns(table: Table, known_names: Collection[str]) -> tuple[list[Column], list[str]]:
    """The columns that hold anything, and notes on what was assumed.

    A first row that has one of the `known_names` (folded) is a header, even among numbers.
    """
    rows = [(ordinal(i), row) for i, row in enumerate(table.rows) if not is_blank(row)]
    width = max(len(row) for _, row in rows)
    limits.refuse_over(width, limits.FEATURES, f"columns in {table.name}")
    limits.refuse_over(width * len(rows), limits.MATRIX_NUMBERS, f"cells in {table.name}")
    top = rows[: max(30, _CELLS_TO_JUDGE_BY // width)]
    header, start = _find_start(top, known_names, table.name)
    body = [(n, row) for n, row in rows[start:] if row != header and not _is_comment(row)]
    while len(body) > 1 and _is_footnote(body[-1][1], body[0][1]):
        body.pop()
    if not body:
        raise InputError(f"{table.name} has no rows of data. Add one row for each sample.")

    numbers = [number for number, _ in body]
    used = {*numbers, rows[start - 1][0] if header else 0}
    notes = [] if header else ["No row of column names was found, so every row is a sample."]
    if skipped := [number for number, _ in rows if number not in used]:
        notes.append(f"Skipped as titles, notes or totals: {rows_named(skipped)}.")
    names = _names(header, body, table)
    cells = zip_longest(*(row for _, row in body), fillvalue="")
    columns = [
        Column(name or "", ordinal(i), column, numbers)
        for i, (name, column) in enumerate(zip_longest(names, cells))
        if column and any(map(str.strip, column))
    ]
    held = {column.number for column in columns}
    if empty := [quoted(name) for n, name in enumerate(names, 1) if name and n not in held]:
        notes.append(f"Left out, with no values: column{'s' * (len(empty) > 1)} {listed(empty)}.")
    return columns, notes


def rows_named(numbers: list[int]) -> str:
    """ "row 3", "rows 1 and 2"."""
    return f"row{'s' * (len(numbers) > 1)} {listed(numbers, most=6)}"


def _is_value(cell: str) -> bool:
    return is_number(cell) or cell.strip().casefold() in YES_OR_NO


def _filled(row: list[str]) -> list[int]:
    return [i for i, cell in enumerate(row) if cell.strip()]


def _find_start(top: list[Row], known: Collection[str], name: str) -> tuple[list[str], int]:
    """The header, which is empty if there is none, and the index of the first row of data.

    The data starts where rows hold about the usual number of values. The header is above that.
    """
    rows = [row for _, row in top]
    is_value = is_number if any(is_number(cell) for row in rows for cell in row) else _is_value
    values = [{i for i, cell in enumerate(row) if is_value(cell)} for row in rows]
    if not any(values):
        raise InputError(
            f"{name} has no numbers. Give one row for each sample and one column for each "
            "feature, parted by commas, semicolons or tabs."
        )
    counts = sorted(len(found) for found in values if found)
    usual = counts[len(counts) // 2]
    first = next(i for i, found in enumerate(values) if 2 * len(found) > usual)
    if _is_numbered_header(rows[first:], known):
        return rows[first], first + 1
    width = max(len(_filled(row)) for row in rows[first : first + 20])
    numeric = set().union(*values[first:])
    for at in reversed(range(first)):
        words = [i for i in _filled(rows[at]) if i in numeric and not is_missing(rows[at][i])]
        if _spans(rows[at], width) and len(set(words) - values[at]) > len(values[at]):
            # Of two full rows of words, the lower is units or a faulty sample, and is reported.
            adjacent = at > 0 and top[at - 1][0] == top[at][0] - 1
            header = at - 1 if adjacent and _is_twin(rows[at - 1], rows[at]) else at
            return rows[header], header + 1
    return [], next(i for i in range(first + 1) if values[i] and not _is_title(rows[i], width))


def _spans(row: list[str], width: int) -> bool:
    """Whether a row is wide enough to be a header. A lone cell must be a name, not a sentence."""
    filled = len(_filled(row))
    if filled == 1:
        return width == 1 or (width == 2 and " " not in row[0].strip())
    return 2 * filled >= width


def _is_title(row: list[str], width: int) -> bool:
    return len(_filled(row)) < width / 2 and not all(is_number(row[i]) for i in _filled(row))


def _is_twin(upper: list[str], lower: list[str]) -> bool:
    prose = any(cell.startswith(" ") for cell in upper) or _is_comment(upper)
    return not prose and len(_filled(upper)) >= len(_filled(lower)) > 1


def _is_numbered_header(rows: list[list[str]], known: Collection[str]) -> bool:
    """Whether the first row names columns by number, as years, wavelengths and pandas do."""
    if len(rows) < 2:
        return False
    first, others = rows[0], rows[1:20]
    digits = [int(cell) for cell in first if cell.strip().isdecimal() and len(cell) < 9]
    if len(digits) < sum(map(is_number, first)) or any(a >= b for a, b in pairwise(digits)):
        return False
    below = {cell.strip() for row in others for cell in row}
    if any(folded(cell) in known and cell.strip() not in below for cell in first):
        return True
    if len(digits) < 2:
        return False
    years = range(1800, 2101)
    if all(digit in years for digit in digits):
        return not any(cell in below for cell in map(str, years))
    indexed = not first[0].strip() and [row[0] for row in others[:2]] == ["0", "1"]
    fractions = len(digits) > 2 and not any(cell.strip().isdecimal() for cell in others[0])
    return digits == list(range(len(digits))) and (indexed or fractions)


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith(("# ", "% ", "// "))


def _is_footnote(row: list[str], first: list[str]) -> bool:
    """Whether a last row is a remark or a total, judged beside the first row of data."""
    cells = [row[i].strip() for i in _filled(row)]
    if is_summary(cells[0]) and not is_summary(first[0]):
        return True
    short = len(cells) <= len(_filled(first)) / 2
    return short and not any(_is_value(cell) or is_missing(cell) for cell in cells)


def _names(header: list[str], body: list[Row], table: Table) -> list[str]:
    """The header's names, once it is sure that they stand over the right cells."""
    names = [" ".join(cell.split()) for cell in header]
    if names[:1] in (["#"], ["%"]) and len(names) > len(body[0][1]):
        names.pop(0)
    elif names:
        names[0] = names[0].removeprefix("# ")  # as numpy.savetxt writes a header
    width = len(names or body[0][1])
    if names and table.delimiter in (" ", "\t") and all(len(row) == width + 1 for _, row in body):
        return ["", *names] if body[0][1][-1].strip() else names  # R gives row names no heading
    for number, row in body:
        too_long = len(row) > width and not is_blank(row[width:])
        if too_long or (len(row) < width and table.delimiter == " "):
            raise InputError(
                f"{table.name}, row {number} has {len(row)} cells, but the "
                f"{'header' if names else 'first row'} has {width}. Give every row one cell for "
                "each column, with NA for a missing value. If the numbers have decimal commas, "
                "part the cells with semicolons."
            )
    return names
