"""The worksheets of an .xlsx file, as rows of text. Formulas are never run."""

import datetime
import io
import re
import warnings
from typing import Any

from somteach.core import limits
from somteach.core.errors import InputError
from somteach.files.delimited import Rows
from somteach.files.reading import open_zip

SAVE_AS_TABLE = "Save the table as .xlsx, or as CSV in UTF-8."
_LITERAL = re.compile(r'"[^"]*"|\\.')  # in a number format: text that is only shown
_OTHER_ZIPS = {
    "content.xml": "an OpenDocument file (.ods)",
    "word/document.xml": "a Word document",
    "Index/Document.iwa": "a Numbers or Pages document",
    "xl/workbook.bin": "a binary workbook (.xlsb)",
}


def read_worksheets(data: bytes, name: str, max_bytes: int) -> dict[str, Rows]:
    """The rows of each visible worksheet, by its title."""
    with open_zip(data, name, max_bytes * limits.WORKBOOK_GROWTH) as archive:
        members = set(archive.namelist())
    if "xl/workbook.xml" not in members:
        kind = next((kind for part, kind in _OTHER_ZIPS.items() if part in members), "a zip")
        raise InputError(f"{name} is {kind}, which cannot be read. {SAVE_AS_TABLE}")
    most_cells = min(max_bytes, limits.WORKSHEET_CELLS)
    sheets = _load(data, name, most_cells, results=False)
    if any(cell.startswith("=") for rows in sheets.values() for row in rows for cell in row):
        results = _load(data, name, most_cells, results=True)
        sheets = {title: _with_results(rows, results[title]) for title, rows in sheets.items()}
    return {title: _rectangle(rows, name, most_cells) for title, rows in sheets.items()}


def _load(data: bytes, name: str, most_cells: int, results: bool) -> dict[str, Rows]:
    """Every worksheet, with either its formulas or the results that were saved with them."""
    import openpyxl

    sheets: dict[str, Rows] = {}
    cells = 0
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which don't matter here
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
            for sheet in book.worksheets:
                if sheet.sheet_state != "visible":
                    continue
                sheet.reset_dimensions()  # the size that a file declares is often wrong
                rows = sheets[sheet.title] = []
                for row in sheet.iter_rows():
                    cells += len(row) or 1
                    limits.refuse_over(cells, most_cells, f"cells in {name}")
                    rows.append([_text(cell) for cell in row])
    except InputError:
        raise
    except Exception as error:  # a damaged file can fail anywhere in the zip and XML readers
        raise InputError(f"{name} is a damaged workbook. Open it and save it again.") from error
    return sheets


def _with_results(formulas: Rows, results: Rows) -> Rows:
    """A formula that was saved without its result stays as it was typed, to be reported."""
    return [
        [result or formula for formula, result in zip(typed, saved, strict=True)]
        for typed, saved in zip(formulas, results, strict=True)
    ]


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and "%" in _LITERAL.sub("", cell.number_format):
        return f"{100 * value:.15g}%"  # a typed 85% is saved as 0.85, which is another score
    if isinstance(value, int):  # an id with the format 00000 is seen with its zeros
        pattern = cell.number_format
        return str(value).zfill(0 if pattern.strip("0") else len(pattern))
    if isinstance(value, float):
        return f"{value:.15g}"  # the digits that a spreadsheet keeps
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    text = str(getattr(value, "text", value))  # an array formula is an object
    return text.replace("_x000D_", "\r")  # as Excel saves the line ending of pasted text


def _rectangle(rows: Rows, name: str, most_cells: int) -> Rows:
    """Rows of one length, without the empty cells that formatting leaves to the right and below."""
    for row in rows:
        while row and not row[-1]:
            row.pop()
    while rows and not rows[-1]:
        rows.pop()
    width = max(map(len, rows), default=0)
    limits.refuse_over(width * len(rows), most_cells, f"cells in {name}")
    return [row + [""] * (width - len(row)) for row in rows]
