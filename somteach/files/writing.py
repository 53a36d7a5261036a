"""Writing files without losing work, and tables that open properly in a spreadsheet."""

import csv
import io
import math
import os
import re
import secrets
import shutil
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import zip_longest
from numbers import Real
from pathlib import Path
from typing import Any

from somteach.core.errors import InputError
from somteach.files.reading import PathLike, as_path
from somteach.files.tables import FORMULA_START

Cell = str | float | None

_HARMLESS = re.compile(r"[-+](?:[\d.,]+(?:[eE][-+]?\d+)?)?")  # a signed number, or a lone sign
_NO_DATE = datetime(1980, 1, 1)  # the time of writing would make equal workbooks differ


def write_atomic(path: PathLike, data: bytes | str) -> Path:
    """Write a file whole or not at all, making its folder if need be. Text is saved as UTF-8."""
    target = Path(os.path.realpath(as_path(path)))
    draft = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(data.encode() if isinstance(data, str) else data)
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {_obstacle(target, error)}") from error
    return as_path(path)


def make_private_folder(folder: Path) -> None:
    """Make a folder that only its owner can open."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {_obstacle(folder, error)}") from error
    with suppress(OSError):  # a memory stick has no permissions to set
        folder.chmod(0o700)


def _obstacle(target: Path, error: OSError) -> str:
    for parent in target.parents:
        if os.path.isfile(parent):
            return f"{parent.name} is a file, not a folder. Choose another place."
    return f"{error.strerror}. Close it if it is open in another program, or choose another place."


def write_new(path: PathLike, data: bytes | str) -> Path:
    """Write a file, unless a different one is already there."""
    target, content = as_path(path), data.encode() if isinstance(data, str) else data
    if not os.path.exists(target):
        return write_atomic(target, content)
    if not (target.is_file() and target.read_bytes() == content):
        raise InputError(f"{path} already exists and was kept. Move it, or choose another name.")
    return target


def csv_bytes(rows: Iterable[Sequence[Cell]], delimiter: str = ",") -> bytes:
    """A CSV file in UTF-8. Excel needs a byte order mark, but only for letters beyond ASCII."""
    file = io.StringIO()
    for cells in (list(map(_guarded, row)) for row in rows):
        # Quotes keep a program that expects another delimiter from splitting the text there.
        quoting: Any = csv.QUOTE_ALL if re.search(r"[;\t|]", "".join(cells)) else csv.QUOTE_MINIMAL
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerow(cells)
    text = file.getvalue()
    return text.encode("ascii" if text.isascii() else "utf_8_sig", errors="replace")


def xlsx_bytes(
    rows: Iterable[Sequence[Cell]], header: int | None = 0, text_columns: Collection[int] = ()
) -> bytes:
    """A workbook in which text stays text and numbers are numbers. Equal rows give equal bytes.

    The row at index `header` is bold and stays in view, and any above it are titles. Below it,
    `text_columns` are boxed and formatted as Text, so that a typed 1/2 does not turn into a date.
    With no header, every row is plain.
    """
    import xlsxwriter

    table, file = [list(map(_number_or_text, row)) for row in rows], io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": _NO_DATE})
        heading = book.add_format({"bold": True, "align": "center"})
        given = book.add_format({"align": "center"})
        entry = book.add_format(
            {"num_format": "@", "align": "center", "border": 1, "border_color": "#BFBFBF"}
        )
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, type(sheet).write_string)  # never as a formula or a link
        for row, cells in enumerate(table[:header]):
            sheet.write_row(row, 0, cells)
        if header is not None:
            for column, (name, *values) in enumerate(zip_longest(*table[header:])):
                longest = max(len(_plain(value)) for value in (name, *values))
                sheet.set_column(column, column, min(max(10, longest + 2), 60))
                sheet.write(header, column, name, heading)
                style = entry if column in text_columns else given
                sheet.write_column(header + 1, column, values, style)
            sheet.freeze_panes(header + 1, 0)
        sheet.fit_to_pages(1, 0)  # one page wide
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})  # or Excel flags each
    return file.getvalue()


def _number_or_text(value: Cell) -> Cell:
    return value if isinstance(value, Real) and math.isfinite(value) else _plain(value) or None


def _plain(value: Cell) -> str:
    return "" if value is None or value != value else str(value)  # NaN is left blank


def _guarded(value: Cell) -> str:
    text = _plain(value)
    return "'" + text if FORMULA_START.match(text) and not _HARMLESS.fullmatch(text) else text
