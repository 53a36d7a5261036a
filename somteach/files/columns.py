"""One column of a table of data: what it holds, and its numbers."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Any

import numpy as np

from somteach.core import limits
from somteach.core.categories import BLANKS
from somteach.core.errors import InputError, choice, quoted
from somteach.core.numbers import PLAIN_SIGNS, Array, parse_number
from somteach.files.tables import looks_like_date

TEXT = np.dtypes.StringDType()  # a short cell takes 16 bytes, where a Python string takes 60
MISSING = BLANKS | {"--", "–", "—", ".", "n.a.", "<na>", "none"}
YES_OR_NO = dict.fromkeys(["y", "yes", "true"], 1.0) | dict.fromkeys(["n", "no", "false"], 0.0)

_CELLS_TO_JUDGE_BY = 200
_CURRENCY = re.compile(r"^([-+]?)[$€£¥]\s?|\s?[$€£¥]$")
_GROUPED = re.compile(
    r"[^\d.,]*[1-9]\d{0,2}([.,'’\s])(?:\d{2,3}\1)*\d{3}(?:(?!\1)[.,]\d*)?[^\d.,]*"
)
_EITHER = r"[1-9]\d{0,2}[.,]\d{3}(?![\d.,eE])"  # 1,234 may be a little over one, or a thousand
_AMBIGUOUS = re.compile(rf"(?<![\d.,])(?<!\d[ '’\xa0\u202f]){_EITHER}")
_THOUSANDS = {".": ",", ",": "."}  # the mark that goes with each decimal mark


@dataclass(eq=False)
class Column:
    """A column under its heading. Its cells are text, or numbers if they came as numbers."""

    heading: str  # which may be nothing
    number: int  # from 1
    cells: Array
    given: Any = None  # a data frame's or an array's own values, of their own types
    decimal: str = ""  # its decimal mark, if that is known

    def __str__(self) -> str:
        return f"column {quoted(self.heading) if self.heading else self.number}"

    @property
    def name(self) -> str:
        return self.heading or f"x{self.number}"

    @cached_property
    def text(self) -> str:
        """All the cells as one text to search, or nothing if they came as numbers."""
        return "\0".join(self.cells.tolist()) if self.cells.dtype == TEXT else ""

    @cached_property
    def kind(self) -> str:
        """What most cells hold. A few words among numbers are faults, and are reported later."""
        if self.cells.dtype != TEXT:
            return "no values" if np.isnan(self.cells).all() else "numbers"
        some = self.cells[:: max(1, len(self.cells) // _CELLS_TO_JUDGE_BY)]
        cells = list(filterfalse(is_missing, some)) or list(filterfalse(is_missing, self.cells))
        numbers, dates = sum(map(is_number, cells)), sum(map(looks_like_date, cells))
        if dates == len(cells):
            return "dates" if cells else "no values"
        if (numbers and 2 * (numbers + dates) >= len(cells)) or all(c[0] == "=" for c in cells):
            return "numbers"
        answers = (cell.casefold() in YES_OR_NO or is_missing(cell) for cell in self.cells)
        return "yes or no" if all(answers) else "text"

    @cached_property
    def values(self) -> Array:
        """Each cell's number: NaN if it is missing, and infinite if it is no number."""
        if self.cells.dtype != TEXT:
            return self.cells
        cells = self.cells.tolist()
        if self.kind == "yes or no":
            return np.array([YES_OR_NO.get(cell.casefold(), np.nan) for cell in cells])
        if "_" not in self.text and _THOUSANDS.get(self.decimal, ",") not in self.text:
            with suppress(ValueError):  # plain numbers are read many times faster by float
                plain = self.text.replace(",", ".").lower().split("\0")
                return np.array([np.nan if cell in MISSING else float(cell) for cell in plain])
        known = {cell: cell_value(cell, self.decimal) for cell in set(cells)}
        return np.array([known[cell] for cell in cells])

    def refuse_faults(self, place: Callable[[int], str]) -> None:
        """Stop at a cell that keeps this from being a feature. `place` says where its row is."""
        if not self.decimal and (either := _AMBIGUOUS.search(self.text)):
            index = self.text.count("\0", 0, either.start())
            raise InputError(
                f"{place(index)}, {self}: {quoted(self.cells[index])} could be "
                f"{either[0].replace(',', '.')} or {re.sub('[.,]', '', either[0])}. "
                "Give the decimal mark: --decimal , or --decimal . (decimal= in Python)."
            )
        for index in np.flatnonzero(np.abs(self.values) > limits.MAGNITUDE).tolist():
            cell, name = str(self.cells[index]), self.heading or self.number
            raise InputError(
                f"{place(index)}, {self}: {quoted(cell)} {_fault(cell)} "
                f"To leave the column out, give --drop {name!r}, or drop={name!r} in Python."
            )

    def with_points(self) -> Array:
        """The cells as they were typed, but with a point for any decimal comma."""
        if self.kind != "numbers" or self.decimal != "," or not self.text:
            return self.cells
        cells = np.array([_with_point(cell, self.decimal) for cell in self.cells], TEXT)
        return np.where(np.isfinite(self.values), cells, self.cells)


def settle_decimal_marks(columns: list[Column], delimiter: str | None, given: str | None) -> None:
    """Give each column its decimal mark: the one given, else its own, else the file's."""
    shown = {c: _marks_shown(c.text) for c in columns if c.kind == "numbers"}
    in_file = set().union(*shown.values())
    for column in columns:
        marks = {choice("decimal", given, _THOUSANDS)} if given else shown.get(column) or in_file
        # A workbook's own numbers have points. Semicolons hint at a country that groups by them.
        if (delimiter is None or (not marks and delimiter != ";")) and "," not in column.text:
            marks = {"."}
        column.decimal = min(marks) if len(marks) == 1 else ""


def _marks_shown(text: str) -> set[str]:
    """The marks that prove to be decimal ones: `1,5` and `1.234.567` both prove a comma."""
    marks = set()
    for mark, other in _THOUSANDS.items():
        # It ends a number that is not ambiguous, or the other mark stands twice between thousands.
        proof = rf"(?!{_EITHER})(?:[\d{other}]*[{mark}]\d+|\d+(?:[{other}]\d{{3}}){{2,}})"
        is_worth_a_search = mark in text or re.search(rf"[{other}]\d{{3}}[{other}]", text)
        if is_worth_a_search and re.search(rf"(?<![\d.,]){proof}(?![\d.,])", text):
            marks.add(mark)
    return marks


def is_missing(cell: str) -> bool:
    """Whether a cell says that there is no value."""
    return cell.strip().casefold() in MISSING


def is_number(cell: str) -> bool:
    """Whether a cell is a number, whichever its decimal mark is."""
    return bool(np.isfinite(cell_value(cell.strip())))


def cell_value(cell: str, decimal: str = "") -> float:
    """One cell's value: NaN if it is missing, and infinite if it is no number."""
    text = _CURRENCY.sub(r"\1", cell[:100].translate(PLAIN_SIGNS))
    try:
        return np.nan if is_missing(cell) else parse_number(_with_point(text, decimal))
    except InputError:
        return np.inf


def _with_point(number: str, decimal: str) -> str:
    """A number with a decimal point and no marks for thousands, unless it could be either."""
    if _AMBIGUOUS.search(number):
        return number.replace(_THOUSANDS[decimal], "").replace(",", ".") if decimal else number
    grouped = _GROUPED.fullmatch(number)
    return (number.replace(grouped[1], "") if grouped else number).replace(",", ".")


def _fault(cell: str) -> str:
    if looks_like_date(cell):
        return (
            "is a date among numbers. A spreadsheet may have made it from a number such as 1.2 "
            "or 1/2. Format the column as numbers and type it again."
        )
    if cell.startswith("=") and not is_number(cell[1:]):
        return "is a formula with no saved result. Open the file in a spreadsheet and save it."
    if is_number(cell) or cell.lstrip("+-").lower() == "inf":
        return f"is too large: the limit is {limits.MAGNITUDE:g}. Use a larger unit."
    return "is not a number. Write it as -3.5 is written, or leave the cell empty if it is missing."
