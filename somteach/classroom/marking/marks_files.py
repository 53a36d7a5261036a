"""People's marks: the files in OUT/marks/, which are only ever read."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from somteach.classroom.names import cell_text, comparable, unique_index, without_zeros
from somteach.classroom.paper import LATE, TOTAL, Paper
from somteach.classroom.roster import Student
from somteach.classroom.submissions.collecting import CLUTTER
from somteach.core.errors import InputError, choice, quoted
from somteach.core.numbers import parse_number, trimmed
from somteach.files.tables import find_header, is_blank, looks_like_date, read_table, unfolded

FOLDER = "marks"
COLUMNS = ("id", "question", "mark", "comment", "work")
# What may stand for a total: accept the computed one, excuse, hold back, or give a status.
ACCEPTED, EXCUSED, HELD, MISSING, UNREADABLE = "ok", "EX", "hold", "missing", "unreadable"
_WORDS = {w.casefold(): w for w in (ACCEPTED, EXCUSED, HELD, MISSING, UNREADABLE)}
_WORDS["excused"] = EXCUSED
_PART_OF_WHOLE = re.compile(r"(.+?) ?(/|out of|of) ?(.+)", re.IGNORECASE)


@dataclass
class Entry:
    """A row of a marks file."""

    file: str
    row: int
    student: str  # their id on the roster
    question: str  # its id, TOTAL or LATE
    text: str  # the mark as it was typed
    comment: str
    work: str  # the version of the work that the marker saw, if the file says
    value: float | str | None = None  # in the question's points, or one of the words
    fault: str = ""  # why the mark cannot be used

    def __str__(self) -> str:
        return f"{FOLDER}/{self.file}, row {self.row}"


def read_marks(
    folder: Path, students: Sequence[Student], paper: Paper, out_of: float
) -> Iterator[Entry]:
    """Every row of every file. A row that names no student or no question stops the run."""
    ids = unique_index((without_zeros(id_), s.id) for s in students for id_ in s.ids)
    ids |= {student.id: student.id for student in students}
    points = {TOTAL: paper.points, LATE: paper.points} | {q.id: q.points for q in paper.questions}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if path.is_dir() or any(map(CLUTTER.fullmatch, name.parts)):
            continue
        for row, (id_, question, text, comment, work) in _rows(path):
            if not (student := ids.get(id_) or ids.get(without_zeros(id_))):
                raise InputError(
                    f"{path}, row {row}: no student has the id {quoted(id_)}. If a spreadsheet "
                    "changed it, type it again as text. Otherwise remove the row."
                )
            if not question and len(paper.questions) == 1:
                question = TOTAL
            if question not in points:
                question = choice(f"{path}, row {row}: the question", question, points)
            entry = Entry(name.as_posix(), row, student, question, text, comment, work)
            scale = out_of if question in (TOTAL, LATE) else points[question]
            try:
                entry.value = _value(text, question, points[question], scale) if text else None
            except InputError as error:
                entry.fault = f"The mark {quoted(text)} in {entry} {error}"
            yield entry


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number of each row that has a mark or a comment, and its cells in COLUMNS' order."""
    table = unfolded(read_table(path, is_header=_is_header), _is_header)
    header = find_header(table, _is_header)
    if header is None:
        raise InputError(
            f"{path} is not a marks file. Give it the headings id, question, mark and comment, "
            "or move it out of that folder."
        )
    headings = _headings(table.rows[header])
    columns = [headings.index(name) if name in headings else None for name in COLUMNS]
    for number, row in enumerate(table.rows[header + 1 :], header + 2):
        _, _, mark, comment, work = cells = [cell_text(row, column) for column in columns]
        is_split = table.delimiter == "," and re.fullmatch(r"\d+,\d+%?", f"{mark},{comment}{work}")
        if is_split or not is_blank(row[len(headings) :]):
            raise InputError(
                f"{path}, row {number} has a comma that splits a cell in two. Write marks "
                "with a decimal point, and put quotes around a comment."
            )
        if (mark or comment) and not _is_header(row):
            yield number, cells


def _headings(row: list[str]) -> list[str]:
    return [comparable(cell).removesuffix("s") for cell in row]


def _is_header(row: list[str]) -> bool:
    return {"id", "question", "mark"} <= set(_headings(row))


def _value(text: str, question: str, points: float, scale: float) -> float | str:
    """A mark in its question's points. `scale` is what else a bare number might be out of."""
    if question == TOTAL and text.casefold() in _WORDS:
        return _WORDS[text.casefold()]
    if text.startswith("+"):
        raise InputError("has a plus sign, but a mark replaces the computed one. Write it whole.")
    text = text.lstrip("-−") if question == LATE else text  # a penalty is taken off either way
    parts = _PART_OF_WHOLE.fullmatch(text)
    try:
        number = parse_number(parts[1] if parts else text)
        whole = parse_number(parts[3]) if parts else 1 if text.endswith("%") else None
    except InputError:
        cause = "a date that a spreadsheet made of it" if looks_like_date(text) else "not a number"
        raise InputError(f"is {cause}.") from None
    full = trimmed(scale, 2)
    if parts and parts[2] == "/" and whole not in (points, scale):
        raise InputError(f"may be points or a share of {full}. Write a decimal or a percentage.")
    if whole is None and number and abs(scale - points) > 1e-9:
        raise InputError(f"may be out of {trimmed(points, 2)} or {full}. Write {text} of {full}.")
    if whole == 0:
        raise InputError("is out of 0.")
    value = number if whole is None else number / whole * points
    if not 0 <= round(value, 9) <= round(points, 9):
        raise InputError(f"is not between 0 and {full}.")
    return round(value, 9)
