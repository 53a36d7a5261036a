"""The one place that reads a table, however it was saved or typed. Every cell stays text."""

import csv
import io
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice, pairwise
from pathlib import Path

from somteach.core import limits
from somteach.core.errors import InputError, folded
from somteach.files.reading import PathLike, decode, read_bytes, refuse_large
from somteach.files.workbooks import SAVE_AS_TABLE, is_workbook, read_worksheets

Row = list[str]
RowTest = Callable[[Row], bool]

SPACES = " "
_DELIMITERS = ("\t", ";", "|", ",", SPACES)  # a tie goes to the earlier, which text holds less
_LINES_THAT_VOTE, _CHARACTERS_THAT_VOTE = 200, 200_000
# A spreadsheet would run text that starts like this, so it is written behind an apostrophe.
FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_SEP_LINE = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n?|\n|$)', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^,;|\s])"[^"]*(?:""[^"]*)*"')
_NUMBER = re.compile(r"(?<![^;|\s])[-+−]?[\d.]*+,?\d*+(?<=\d)(?![^;|\seE%])")
_WORD, _PHRASE = re.compile(r'"[^"]*"|\S+'), re.compile(r"\S+(?: \S+)*")
# How the months begin in English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH = (
    "(?:jan|ene|gen|f[eé][bv]|m[aä]r|mr[zt]|a[pbv]r|ma[yig]|mei|ju[nil]|giu|lug|aug|ago|ao[uû]"
    r"|se[pt]|o[ckut]t|nov|d[eéi][cz])[^\W\d]{0,6}\.?"
)
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ]+{_MONTH}(?:[-./ ]+\d{{2,4}})?"
    rf"|{_MONTH}[-./ ]+\d{{1,4}}(?:[-,/ ]+\d{{2,4}})?"
    r"|\d{1,4}([-./])\d{1,2}\1\d{1,4}(?:[ T]\d{1,2}:[-+\d:.z]+(?: ?[ap]m)?)?"
    r"|\d{1,2}[-/](?:19|20)\d\d|(?:19|20)\d\d[-/]\d{1,2}"
    r"|\d{1,2}:\d\d(?::[\d.]+)?(?: ?[ap]m)?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Table:
    """Cells as they were written. `rows[i]` is the row that a person sees as i + 1.

    Empty rows are kept, and the rows of a text table may differ in length.
    """

    name: str
    rows: list[Row] = field(repr=False)
    delimiter: str | None  # " " for columns typed with spaces, None for a workbook

    def __post_init__(self) -> None:
        if all(map(is_blank, self.rows)):
            raise InputError(f"{self.name} is empty. Check that it was filled in and saved.")


def read_table(
    path: PathLike, max_bytes: int = limits.FILE_BYTES, is_header: RowTest | None = None
) -> Table:
    """The table in a CSV, TSV or text file, or in a workbook. See `parse_table`."""
    return parse_table(read_bytes(path, max_bytes), Path(path).name, max_bytes, is_header)


def parse_table(
    data: bytes, name: str, max_bytes: int = limits.FILE_BYTES, is_header: RowTest | None = None
) -> Table:
    """The table in a file's bytes. The content decides the format; `name` is for messages.

    Of several worksheets, the first with a row that passes `is_header` is read, or else the
    first that is not empty.
    """
    refuse_large(len(data), max_bytes, name)
    if not is_workbook(data):
        return parse_text_table(decode(data, name, SAVE_AS_TABLE), name, max_bytes)
    worksheets = [rows for rows in read_worksheets(data, name, max_bytes) if rows]
    wanted = (rows for rows in worksheets if is_header and any(map(is_header, rows)))
    return Table(name, next(chain(wanted, worksheets), []), None)


def parse_text_table(text: str, name: str, max_bytes: int = limits.FILE_BYTES) -> Table:
    """The table in text whose cells are parted by commas, semicolons, tabs, bars or spaces."""
    refuse_large(len(text), max_bytes, name)
    rows, delimiter = split_text(text, name)
    return Table(name, list(rows), delimiter)


def find_header(table: Table, is_header: RowTest) -> int | None:
    """The index of the first row that passes `is_header`, below any titles. None if none does."""
    return next((i for i, row in enumerate(table.rows) if row and is_header(row)), None)


def unfolded(table: Table, is_header: RowTest) -> Table:
    """The table, with any whole rows that stand in its first column spread out again.

    Excel opens a CSV file like that in countries that write decimal commas.
    """
    rows, width = [], 0  # the width is the header's, once that has been met
    for number, row in enumerate(table.rows, 1):
        cells = _cells_within(row[0]) if row and "," in row[0] else []
        if not width and is_header(cells or row):
            width = len(cells or row)
        is_folded = 1 < width <= len(cells)
        if is_folded and not is_blank(row[1:]):
            raise InputError(
                f"{table.name}, row {number} has all its columns in the first, and more "
                "typed beside them. Open the file with the comma as its separator, or use .xlsx."
            )
        rows.append(cells if is_folded else row)
    return replace(table, rows=rows)


def _cells_within(cell: str) -> Row:
    """The cells of a line of CSV that stands whole in one cell. Prose has none."""
    cells = next(csv.reader([re.sub(r"[\r\n]", " ", cell[: csv.field_size_limit()])]))
    return [] if any(part.startswith(" ") for part in cells) else list(map(_unguarded, cells))


def is_blank(row: Row) -> bool:
    """Whether nothing is written in a row."""
    return not "".join(row).strip()


def is_comment(line: str) -> bool:
    """Whether a line, or a row's first cell, begins as a comment does in a data file."""
    return line.startswith(("# ", "#n ", "% ", "// "))


def is_summary(cell: str) -> bool:
    """Whether a cell begins a row of totals: `Total`, `Mean:`."""
    return folded(cell).rstrip(":") in ("total", "totals", "grandtotal", "sum", "mean", "average")


def looks_like_date(text: str) -> bool:
    """Whether this is a date, such as a spreadsheet makes of 1/2 or 1.2: `2-Jan`, `2026-01-02`."""
    return _DATE.fullmatch(text.strip()) is not None


def lines_of(text: str) -> Iterator[str]:
    """The lines with their endings, one by one. Unlike str.splitlines, only CR and LF end one."""
    return io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8", newline="")


def split_text(text: str, name: str) -> tuple[Iterator[Row], str]:
    """The rows, one by one, and the delimiter that parts their cells."""
    limits.refuse_over(max(map(text.count, "\r\n")), limits.TABLE_ROWS, f"rows in {name}")
    text = text.replace("\ufeff", "")  # a byte order mark, even under a title that was added
    declared = _SEP_LINE.match(text)
    text = text[declared.end() :] if declared else text
    start = _QUOTED.sub('""', text[:_CHARACTERS_THAT_VOTE])
    delimiter = declared[1] if declared else _find_delimiter(start)
    lines = map(_without_borders, lines_of(text)) if delimiter in ("|", SPACES) else lines_of(text)
    if delimiter == SPACES:
        return _split_aligned([line.rstrip().expandtabs() for line in lines], name), delimiter
    # A typed `a, "b, c"` has a space before its quote. Elsewhere spaces belong to the cell.
    rows = _csv_rows(lines, name, delimiter, skip_spaces=f'{delimiter} "' in start)
    return (list(map(_unguarded, row)) for row in rows) if "'" in text else rows, delimiter


def _find_delimiter(text: str) -> str:
    """The delimiter that most lines vote for, so that a title or a name cannot decide."""
    votes: Counter[str] = Counter()
    for whole_line in islice(filter(str.strip, lines_of(text)), _LINES_THAT_VOTE):
        line = whole_line[:2000].strip(" \r\n")
        numbers = len(_NUMBER.findall(line))
        if numbers > 1 or re.search(r"[;|\t]|\s\s", line):
            line = _NUMBER.sub("0", line)  # commas inside these are decimal commas
        marks = set("\t;|,") & set(line.lstrip("\t" if " " in line else ""))
        for mark in marks:
            may_be_punctuation = mark in ",;" and line.count(mark) == line.count(mark + " ")
            votes[mark] += 1 if may_be_punctuation else 2
        if not marks and (numbers > 1 or "  " in line):
            votes[SPACES] += 1
    return max(_DELIMITERS, key=votes.__getitem__) if votes else ","


def _csv_rows(lines: Iterator[str], name: str, delimiter: str, skip_spaces: bool) -> Iterator[Row]:
    """A typed `"Big" Al` is let pass, but not a stray quote that would swallow other rows."""
    read = partial(csv.reader, delimiter=delimiter, skipinitialspace=skip_spaces)
    count, lines_of_row = 0, list[str]()

    def noted() -> Iterator[str]:
        for line in lines:
            lines_of_row.append(line)
            yield line
        lines_of_row.append("")  # only an open quote reads past the last line

    try:
        for row in read(noted()):
            yield row if len(lines_of_row) == 1 else next(read(lines_of_row, strict=True))
            lines_of_row.clear()
            count += 1
    except csv.Error:
        raise InputError(
            f'{name}, row {count + 1}: a quotation mark (") is never closed, or a cell is far too '
            "long. Close the quotation or remove the mark."
        ) from None


def _unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA_START.match(cell) else cell


def _without_borders(line: str) -> str:
    """A line of a drawn table without its outer bars. A rule, as under the header, is empty."""
    bare = line.strip()
    if "--" in bare.replace(":", "-") and not bare.strip("-|:+ \t"):
        return "\n"
    return bare[1:-1] + "\n" if bare.startswith("|") and bare.endswith("|") else line


def _split_aligned(lines: list[str], name: str) -> Iterator[Row]:
    """Split at spaces. In a row with gaps, each cell goes to the heading that it stands under."""
    first = next((i for i, line in enumerate(lines) if _is_mostly_numbers(line)), 0)
    top = next((i for i in reversed(range(first)) if re.search(r"\w", lines[i])), first)
    some = [line for line in lines[top:][:_LINES_THAT_VOTE] if line and not is_comment(line)]
    cell = _PHRASE if _has_wide_gaps(some) else _WORD
    widest = max((list(cell.finditer(line)) for line in some), key=len, default=[])
    borders = [(left.end() + right.start()) / 2 for left, right in pairwise(widest)]
    limits.refuse_over(len(borders) * len(lines), limits.WORKSHEET_CELLS, f"cells in {name}")
    titles = map(_PHRASE.findall, lines[:top])
    return chain(titles, (_cells_between(borders, line, cell) for line in lines[top:]))


def _is_mostly_numbers(line: str) -> bool:
    words = line.split() or [""]
    mostly = 2 * len(_NUMBER.findall(line)) > len(words) or _NUMBER.fullmatch(words[0])
    return bool(mostly) and not is_comment(line)


def _has_wide_gaps(lines: list[str]) -> bool:
    """Whether two spaces or more part all the columns, so that names may hold single ones."""
    rows = list(map(_PHRASE.findall, lines)) or [[]]
    joins_numbers = any(len(_NUMBER.findall(cell)) > 1 for row in rows for cell in row)
    return not joins_numbers and 1 < max(map(len, rows)) == len(rows[0])


def _cells_between(borders: list[float], line: str, cell: re.Pattern[str]) -> Row:
    if is_comment(line):
        return [line.strip()]
    texts = [text.strip('"') for text in cell.findall(line)]
    if len(texts) > len(borders) or "  " not in line:
        return texts
    places = (bisect(borders, sum(match.span()) / 2) for match in cell.finditer(line))
    text_at = dict(zip(places, texts, strict=True))
    is_lined_up = len(text_at) == len(texts)
    return [text_at.get(place, "") for place in range(len(borders) + 1)] if is_lined_up else texts
