"""The instructor's own Moodle or Canvas sheet: where the marks go, and in what form."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape

from somteach.classroom.names import bare, tidy
from somteach.classroom.roster import Roster, Student, recognize
from somteach.core.errors import InputError, listed, quoted
from somteach.core.numbers import parse_number, trimmed
from somteach.files.writing import Cell, edited_bytes

_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\(\d+\)")  # "Homework 1 (4711)"


@dataclass(frozen=True)
class Gradebook:
    roster: Roster
    title: str  # of the column for the marks
    column: int  # its index, which is past the last column if it is new
    maximum: str = ""  # as the site wrote it: "10.00", "10,00"
    note: str = ""  # for the instructor, where the column is new

    @property
    def out_of(self) -> float | None:
        """Moodle's maximum grade or Canvas's points possible, if there is one."""
        try:
            return parse_number(self.maximum or "0") or None
        except InputError:
            raise InputError(
                f"{self.roster.table.name} gives full marks as {quoted(self.maximum)}, which is "
                "not a number. Download it again."
            ) from None

    def rows_of(self, students: Iterable[Student]) -> dict[str, int]:
        """The row of each student who is in it, by id."""
        rows = self.roster.rows
        return {id_: rows[student] for student, id_ in recognize(list(students), rows).items()}

    def mark(self, row: int) -> str:
        return self.roster.cell(row, self.column)

    def comment(self, row: int) -> str:
        return self.roster.cell(row, self.roster.column("feedback"))

    def as_comment(self, text: str) -> str:
        """Text for Moodle's feedback comments, which it shows as HTML."""
        encoding = self.roster.table.encoding
        return (
            escape(tidy(text), quote=False).encode(encoding, "xmlcharrefreplace").decode(encoding)
        )

    def filled(
        self, marks: Mapping[int, float | str], comments: Mapping[int, str], out_of: float
    ) -> bytes:
        """The same file, with marks and (for Moodle) comments in the given rows."""
        table, header = self.roster.table, self.roster.header
        cells = dict(marks)
        if self.column >= len(table.rows[header]):
            cells[header] = self.title
        if not self.maximum and (points := _points_row(self.roster)) is not None:
            cells[points] = out_of
        changes = {(row, self.column): self._cell(value) for row, value in cells.items()}
        if (feedback := self.roster.column("feedback")) is not None:
            changes |= {(row, feedback): text for row, text in comments.items()}
        return edited_bytes(table, changes)

    def _cell(self, value: float | str) -> Cell:
        if isinstance(value, str):
            return value
        if self.roster.table.delimiter is None:
            return round(value, 2)
        # The site reads numbers in its user's language, as it wrote the maximum.
        return trimmed(value, 2).replace(".", "," if "," in self.maximum else ".")


def open_gradebook(roster: Roster, titles: Sequence[str], column: str = "") -> Gradebook | None:
    """The gradebook that a roster is, or None for a plain table.

    In Canvas's, the marks go in `column`, or else one that bears one of the assignment's `titles`,
    or else a new one.
    """
    if roster.site == "moodle":
        return _moodle(roster)
    return _canvas(roster, titles, column) if roster.site == "canvas" else None


def _moodle(roster: Roster) -> Gradebook:
    column, maximum = roster.column("grade"), roster.column("maximum")
    if column is None or maximum is None:
        raise InputError(
            f"{roster.table.name} is for an assignment that Moodle grades on a scale. Set its "
            "grade type to Point, and download the grading worksheet again."
        )
    written = next(filter(None, (roster.cell(row, maximum) for row in roster.rows.values())), "")
    return Gradebook(roster, roster.cell(roster.header, column), column, written)


def _canvas(roster: Roster, titles: Sequence[str], wanted: str) -> Gradebook:
    headings = [heading.strip() for heading in roster.table.rows[roster.header]]
    matches = {i: _CANVAS_ASSIGNMENT.fullmatch(heading) for i, heading in enumerate(headings)}
    assignments = {i: match[1] for i, match in matches.items() if match}

    def named(title: str) -> list[int]:
        whole = [i for i, heading in enumerate(headings) if bare(heading) == bare(title)]
        return whole or [i for i, name in assignments.items() if bare(name) == bare(title)]

    found = named(wanted) if wanted else next(filter(None, map(named, titles)), [])
    if wanted and len(found) != 1:
        choices = listed((repr(headings[i]) for i in assignments), "or") or "none"
        raise InputError(
            f"{roster.table.name} has {'several columns' if found else 'no column'} called "
            f"{quoted(wanted)}. Its assignments are: {choices}."
        )
    if len(found) == 1:
        column, title, note = found[0], headings[found[0]], ""
    else:  # an empty column is no evidence: it may well be next month's exam
        column, title = max(map(len, roster.table.rows)), titles[0]
        note = _new_column_note(roster, title, assignments)
    points = _points_row(roster)
    maximum = "" if points is None else roster.cell(points, column)
    return Gradebook(roster, title, column, maximum, note)


def _new_column_note(roster: Roster, title: str, assignments: Mapping[int, str]) -> str:
    unmarked = [
        quoted(name)
        for column, name in assignments.items()
        if all(roster.cell(row, column) in ("", "N/A") for row in roster.rows.values())
    ]
    return (
        f"The marks are in a new column, {quoted(title)}, which Canvas will offer to add. If they "
        f"belong in {listed(unmarked, 'or', most=4) or 'an assignment that it has'}, grade again "
        'with --column "NAME".'
    )


def _points_row(roster: Roster) -> int | None:
    """Canvas's row of points possible, which stands among the students' names."""
    names, rows = roster.column("name"), range(len(roster.table.rows))
    return next((row for row in rows if bare(roster.cell(row, names)) == "pointspossible"), None)
