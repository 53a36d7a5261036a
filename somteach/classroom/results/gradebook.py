"""The instructor's own Moodle or Canvas sheet, and the file of marks that the site takes back.

Our marks and the site's never replace one another unseen.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from contextlib import suppress
from html import escape

from somteach.classroom.marking.grades import Grade, shown
from somteach.classroom.marking.marks_files import EXCUSED
from somteach.classroom.names import cell_text, clean_text, comparable
from somteach.classroom.results.feedback import summary
from somteach.classroom.results.state import GradingState
from somteach.classroom.roster import Roster, Student
from somteach.core.errors import InputError, listed, quoted
from somteach.core.numbers import parse_number, trimmed
from somteach.files.writing import csv_bytes

_NO_MARK = ("", "-", "N/A")
# The columns that say who a student is, in the order that Canvas insists on.
_CANVAS_IDENTITY = (
    *("Student", "LastName", "FirstName", "ID"),
    *("SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"),
)
_POINTS_POSSIBLE = "Points Possible"

Cells = Mapping[Student, str]


class Gradebook:
    """What the two sites share. `column` is None if it is new, and `maximum` is as written."""

    if_changed: str  # what to do when a second, different upload is made from one download

    def __init__(self, roster: Roster, title: str, column: int | None, maximum: str) -> None:
        self.roster, self.title, self.column, self.maximum = roster, title, column, maximum
        self.marks = {student: cell_text(row, column) for student, row in roster.rows.items()}
        self.file_name = f"{roster.site}.csv"
        self.decimals = 2  # that the site shows
        self.notes: list[str] = []  # for the instructor
        try:
            self.out_of = parse_number(maximum or "0") or None
        except InputError:
            raise InputError(
                f"{roster.table.name} gives full marks as {quoted(maximum)}, which is not a "
                "number. Download it again."
            ) from None

    def fill_in(self, grades: Sequence[Grade], state: GradingState) -> bytes:
        """The file to upload. A grade that conflicts with the site's goes to review instead."""
        marks, comments, state.conflicts = {}, {}, {}
        for grade in (grade for grade in grades if grade.student in self.marks):
            student, ours = grade.student, state.uploaded.get(grade.student.id, [])
            scale = (self.out_of or grade.out_of) / grade.out_of
            mark = grade.score if isinstance(grade.score, str) else shown(grade.score * scale)
            theirs = self.marks[student]
            if mark and not self._may_replace(theirs, [*ours, mark]):
                state.conflicts[student.id] = theirs
                grade.review(
                    f"Your gradebook already has {theirs}, where this would give it {mark}. "
                    "Enter the total that is right."
                )
                with suppress(InputError):  # a letter, perhaps
                    grade.score = parse_number(theirs) / scale
            if grade.is_final and (mark != EXCUSED or self.roster.site == "canvas"):
                marks[student] = mark
            is_ours = self.roster.cell(student, "feedback") in ("", *ours)
            if text := grade.comment or (summary(grade) if is_ours else ""):
                comments[student] = _without_formula(escape(clean_text(text), quote=False))
            given = (*ours, marks.get(student), comments.get(student))
            state.uploaded[student.id] = list(dict.fromkeys(filter(None, given)))
        if absent := [g.student.id for g in grades if g.is_final and g.student not in self.marks]:
            who = listed(absent, most=4)
            self.notes.append(f"Not in your gradebook: {who}. Give a newer one with --roster.")
        return self.upload_bytes(marks, comments, self.out_of or grades[0].out_of)

    def upload_bytes(self, marks: Cells, comments: Cells, out_of: float) -> bytes:
        raise NotImplementedError

    def _may_replace(self, theirs: str, ours: Sequence[str]) -> bool:
        """Whether the site has no mark, or one of ours as it would show it."""
        for mark in ours:
            with suppress(InputError):
                if parse_number(theirs) == float(trimmed(parse_number(mark), self.decimals)):
                    return True
        return theirs.upper() in map(str.upper, (*_NO_MARK, *ours))

    def _as_the_site_writes(self, mark: str) -> str:
        # Under English headings a decimal comma is a spreadsheet's, and Moodle would stop at it.
        has_commas = "," in self.maximum and self.title != "Grade"
        return re.sub("[.,]", "," if has_commas else ".", mark)


class Moodle(Gradebook):
    if_changed = (
        "If you uploaded it before, Moodle will skip the changes: download a fresh grading "
        "worksheet, and grade again with --roster FILE."
    )

    def __init__(self, roster: Roster) -> None:
        if "maximum" not in roster.columns:
            raise InputError(
                f"{roster.table.name} is for an assignment that Moodle grades on a scale. Set its "
                "grade type to Point, and download the grading worksheet again."
            )
        column = roster.columns["grade"]
        maxima = (roster.cell(student, "maximum") for student in roster.rows)
        super().__init__(roster, roster.headings[column], column, next(filter(None, maxima), ""))
        fractions = re.findall(r"[.,](\d+)", " ".join(self.marks.values()))
        self.decimals = max(map(len, fractions), default=0)

    def upload_bytes(self, marks: Cells, comments: Cells, out_of: float) -> bytes:
        """The whole worksheet. Moodle passes over a blank mark, and a row that changed since."""
        rows, feedback = [self.roster.headings], self.roster.columns.get("feedback")
        for student, row in self.roster.rows.items():
            cells: dict[int | None, str] = dict(enumerate(row))
            # Where the site rounds the marks that it shows, writing one back would change it.
            theirs = self.marks[student] if self.decimals >= 2 else ""
            cells[self.column] = self._as_the_site_writes(marks.get(student, theirs))
            cells[feedback] = comments.get(student) or _without_formula(cells.get(feedback, ""))
            rows.append([cells.get(column, "") for column in range(len(rows[0]))])
        return csv_bytes(rows)


class Canvas(Gradebook):
    """The marks go in the column `wanted`, or else one with one of the `titles`, or a new one."""

    if_changed = (
        "If you uploaded it before, export a fresh gradebook and grade again with --roster FILE, "
        "or it will replace marks entered in Canvas since."
    )

    def __init__(self, roster: Roster, titles: Sequence[str], wanted: str = "") -> None:
        # An assignment's heading is its name and a number: "Homework 1 (4711)".
        matches = (re.fullmatch(r"(.*?)\s*\(\d+\)", heading) for heading in roster.headings)
        names = {match[0]: match[1] for match in matches if match}
        choices = listed(map(repr, names), "or") or "none"

        def headed(title: str) -> list[str]:
            whole = [h for h in roster.headings if comparable(h) == comparable(title)]
            return whole or [h for h in names if comparable(names[h]) == comparable(title)]

        title = wanted or next(filter(headed, titles), titles[0])
        found = headed(title)
        if len(found) > 1 or (wanted and not found):
            raise InputError(
                f"{roster.table.name} has {'several columns' if found else 'no column'} called "
                f"{quoted(title)}. Give one of its assignments with --column: {choices}."
            )
        column = roster.headings.index(found[0]) if found else None
        label = comparable(_POINTS_POSSIBLE)
        points = (row for row in roster.table.rows if label in map(comparable, row))
        maximum = cell_text(next(points, []), column)
        super().__init__(roster, found[0] if found else title, column, maximum)
        if not found:  # an empty column is no evidence: it may well be next month's exam
            self.notes.append(_new_column_note(roster, title, names))
        elif not self.out_of:
            self.notes.append(f"Canvas has no points for {title}. Set out_of in marking.toml.")

    def upload_bytes(self, marks: Cells, comments: Cells, out_of: float) -> bytes:
        """Our column and our rows only. Canvas takes every cell, even a blank, as the new mark."""
        found = list(map(comparable, self.roster.headings))
        identity = [heading for heading in _CANVAS_IDENTITY if comparable(heading) in found]
        rows = [[*identity, self.title]]
        if points := shown(out_of) if self.column is None else self.maximum:
            rows.append([_POINTS_POSSIBLE, *[""] * (len(identity) - 1), points])
        for student, row in self.roster.rows.items():
            if student in marks:
                who = [cell_text(row, found.index(comparable(heading))) for heading in identity]
                rows.append([*who, self._as_the_site_writes(marks[student])])
        delimiter = ";" if self.roster.table.delimiter == ";" else ","
        # A byte order mark would hide the first heading from Canvas.
        return csv_bytes(rows, delimiter).removeprefix(BOM_UTF8)


def _new_column_note(roster: Roster, title: str, names: Mapping[str, str]) -> str:
    """It suggests only those of Canvas's assignments, `names` by heading, that have no marks."""
    unmarked = []
    for heading, name in names.items():
        column = roster.headings.index(heading)
        if all(cell_text(row, column) in _NO_MARK for row in roster.rows.values()):
            unmarked.append(quoted(name))
    return (
        f"The marks are in a new column, {quoted(title)}, which Canvas will offer to add. If they "
        f"belong in {listed(unmarked, 'or', most=4) or 'an assignment that it has'}, grade again "
        'with --column "NAME".'
    )


def _without_formula(markup: str) -> str:
    """HTML, as Moodle's comments are, that looks the same but is no spreadsheet's formula."""
    return re.sub(r"^[-+=@]", lambda sign: f"&#{ord(sign[0])};", markup)
