"""The results folder: its two tables of marks, and what the instructor has done to them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from html import unescape
from pathlib import Path
from typing import Any

from somteach.classroom import feedback
from somteach.classroom.assignment import Assignment
from somteach.classroom.collecting import RESULTS_RECORD
from somteach.classroom.corrections import EXCUSED, Correction, grade_of, with_site_mark
from somteach.classroom.edits import Edits, Entries, Showing, same, scale_of
from somteach.classroom.gradebook import Gradebook, open_gradebook
from somteach.classroom.grades_table import GradesTable, entry_of, grades_bytes, read_grades
from somteach.classroom.ledger import Ledger, damaged
from somteach.classroom.marks import Grade, Work, scaled, shown
from somteach.classroom.names import fingerprint
from somteach.classroom.roster import Roster, Student, read_roster
from somteach.core.errors import InputError, listed
from somteach.files.reading import PathLike

GRADES, GRADES_WORKBOOK = "grades.csv", "grades.xlsx"
_UNREAD_GRADES = ("grades.ods", "grades.xls", "grades.numbers")


@dataclass
class Memory:
    """What each run leaves for the next, in RESULTS_RECORD."""

    assignment: str = ""  # its fingerprint
    submissions: list[str] = field(default_factory=list)  # the folders and zips that were graded
    ran_code: bool = False
    roster: str = ""  # our copy of the last --roster
    roster_over: str = ""  # the fingerprint of the assignment's own roster, which that replaced
    column: str = ""  # of Canvas's gradebook
    # For each table, what it may be showing: more than one thing after an interrupted run.
    showings: dict[str, list[Showing]] = field(default_factory=dict)
    # The rest are by student id.
    names: dict[str, str] = field(default_factory=dict)
    work: dict[str, str] = field(default_factory=dict)  # its fingerprint, or "" if it had no mark
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)
    uploaded: dict[str, list[str]] = field(default_factory=dict)  # all we put in the gradebook
    from_site: dict[str, float | str] = field(default_factory=dict)  # shares that await review
    ruled_on: dict[str, str] = field(default_factory=dict)  # the site's mark at the last correction


class Results:
    """Call `grades`, write the tables, add other files to `ledger`, and `commit`."""

    def __init__(self, folder: Path, assignment: Assignment) -> None:
        self.ledger = Ledger(folder, RESULTS_RECORD)
        self._folder, self._assignment = folder, assignment
        ours = fingerprint((assignment.secret or assignment.title).encode())
        try:
            self._memory = Memory(**self.ledger.memory) if self.ledger.memory else Memory(ours)
        except TypeError as error:
            raise damaged(folder / RESULTS_RECORD) from error
        if self._memory.assignment != ours:
            raise InputError(f"{folder} holds the results of another assignment. Choose another.")
        _refuse_unseen_edits(folder, {GRADES, *self._memory.showings} - {GRADES_WORKBOOK})
        self._new_showings: dict[str, Showing] = {}
        self._table = GradesTable()

    def refuse_dropping_code(self, run_code: bool) -> None:
        """Stop if this run would take away the marks that an earlier one gave for code."""
        if self._memory.ran_code and not run_code:
            raise InputError(
                f"{self._folder} has marks for code, which grading without --run-code would take "
                "away. Give --run-code again, or choose another --out."
            )
        self._memory.ran_code = run_code and bool(self._assignment.notebook)

    def latest_roster(self, given: PathLike | None) -> Roster | None:
        """The one given now, or else whichever came last: an earlier run's or the assignment's."""
        assignment, memory = self._assignment, self._memory
        own = assignment.roster()
        own_print = fingerprint(own.table.source) if own else ""
        if given:
            roster = read_roster(given)
            memory.roster, memory.roster_over = f".roster{roster.suffix}", own_print
            self.ledger.replace(memory.roster, roster.table.source)
            return roster
        copy = self._folder / memory.roster
        return read_roster(copy) if copy.is_file() and memory.roster_over == own_print else own

    def gradebook(self, roster: Roster, column: str) -> Gradebook | None:
        # The column of the last run comes first, so that --column need be given only once.
        assignment = self._assignment
        titles = [self._memory.column, assignment.title, assignment.folder.resolve().name]
        book = open_gradebook(roster, list(filter(None, titles)), column)
        if book and roster.site == "canvas":
            self._memory.column = book.title
        return book

    def grades(
        self,
        works: Mapping[Student, Work],
        out_of: float,
        book: Gradebook | None,
        places: Sequence[Path],
    ) -> list[Grade]:
        """Each student's grade, with every correction so far. The work was found in `places`."""
        memory, edits = self._memory, self._edits(works, out_of)
        fingerprints = {student.id: work.fingerprint for student, work in works.items()}
        earlier = {id_: Correction(**fields) for id_, fields in memory.corrections.items()}
        corrections = edits.onto(earlier, fingerprints | memory.work)
        # Accepting a score that came from the site makes it the instructor's own.
        for id_, share in memory.from_site.items():
            if id_ in edits.status and id_ not in edits.score:
                corrections[id_] = replace(corrections[id_], share=share)
        present = {student.id for student, work in works.items() if work.file}
        settled = {id_ for id_, correction in corrections.items() if correction.needs_no_work}
        self._refuse_forgetting(present | settled, places)
        memory.corrections = {id_: asdict(correction) for id_, correction in corrections.items()}
        memory.comments |= edits.comment
        memory.work, memory.from_site = fingerprints, {}
        memory.names = {student.id: student.name for student in works}
        grades = [
            grade_of(s, work, out_of, corrections.get(s.id), memory.comments.get(s.id, ""))
            for s, work in works.items()
        ]
        return self._with_site_marks(grades, book, edits) if book else grades

    def write_grades(self, grades: Sequence[Grade]) -> None:
        self.ledger.replace(GRADES, grades_bytes(grades, self._table))
        self._new_showings[GRADES] = _showing(grades)

    def write_gradebook(self, grades: Sequence[Grade], book: Gradebook) -> str:
        """Fill in the final marks, on the site's own scale. Gives the file's name."""
        maximum = book.out_of or grades[0].out_of
        rows = book.rows_of(grade.student for grade in grades)
        marks, comments, entries = {}, {}, {}
        for grade in (grade for grade in grades if grade.student.id in rows):
            id_ = grade.student.id
            row, ours = rows[id_], self._memory.uploaded.setdefault(id_, [])
            mark, comment = book.mark(row), book.comment(row)
            if grade.is_final and (grade.score != EXCUSED or book.roster.site == "canvas"):
                marks[row] = scaled(grade.share, maximum)
                ours.append(mark := shown(marks[row]))
            summary = feedback.summary(grade)
            if grade.comment or (summary and (not comment or comment in ours)):
                comments[row] = book.as_comment(grade.comment or summary)
                ours.append(comment := comments[row])
            ours[:] = dict.fromkeys(ours)
            entries[id_] = {"score": mark, "comment": unescape(comment)}
        name = book.roster.site + book.roster.suffix
        self.ledger.replace(name, book.filled(marks, comments, maximum))
        self._new_showings[name] = {"out_of": maximum, "rows": entries, "column": book.title}
        return name

    def commit(self) -> list[str]:
        memory, old = vars(self._memory), self._memory.showings
        new = {name: [showing] for name, showing in self._new_showings.items()}
        both = {name: old.get(name, []) + showing for name, showing in new.items()}
        return self.ledger.commit(
            memory | {"showings": old | new}, meanwhile=memory | {"showings": old | both}
        )

    def _refuse_forgetting(self, kept: Collection[str], places: Sequence[Path]) -> None:
        """Stop if grading only a second batch would turn the first batch's marks into `missing`."""
        given = [str(place.resolve()) for place in places]
        if lost := [id_ for id_, work in self._memory.work.items() if work and id_ not in kept]:
            left_out = [p for p in self._memory.submissions if p not in given and Path(p).exists()]
            raise InputError(
                f"{self._folder} has marks for {listed(lost, most=4)}, whose work is not in "
                f"{listed(places)}. Give {listed(left_out) or 'the earlier files'} as well. "
                f"If work has been withdrawn, set its status to missing in {GRADES}."
            )
        self._memory.submissions = given

    def _with_site_marks(self, grades: list[Grade], book: Gradebook, edits: Edits) -> list[Grade]:
        """Let a mark in the site's own sheet stand, unless we gave it or it has been ruled on."""
        memory, rows = self._memory, book.rows_of(grade.student for grade in grades)
        on_site = {id_: book.mark(row) for id_, row in rows.items()}
        memory.ruled_on |= {id_: on_site.get(id_, "") for id_ in (*edits.score, *edits.status)}

        def settled(grade: Grade) -> Grade:
            id_ = grade.student.id
            known = [*memory.uploaded.get(id_, []), memory.ruled_on.get(id_, "")]
            if any(same(on_site.get(id_, ""), mark) for mark in known):
                return grade
            theirs = with_site_mark(grade, on_site.get(id_, ""), book.out_of or grade.out_of)
            if theirs is not grade:
                memory.from_site[id_] = theirs.share
            return theirs

        return list(map(settled, grades))

    def _edits(self, works: Mapping[Student, Work], out_of: float) -> Edits:
        """What the instructor has changed in any of the tables since the last run."""
        edits, showings = Edits(), self._memory.showings
        names = {student.id: student.name for student in works} | self._memory.names
        in_grades = showings.get(GRADES)
        for name in dict.fromkeys((GRADES, GRADES_WORKBOOK, *sorted(showings))):
            if not (path := self._folder / name).is_file():
                continue
            if name in (GRADES, GRADES_WORKBOOK):
                table = read_grades(path, names)
                self._table = table if name == GRADES else self._table
                entries = table.entries
                ours = in_grades or [_as_computed(works, entries, out_of)]
                possible = ours + showings.get(name, [])
            else:
                possible = showings[name]
                entries = _gradebook_entries(path, possible[0]["column"], works)
            edits.find(str(path), entries, possible)
            # What a table holds now has been taken in, and is no news if the table stays as it is.
            showings[name] = [possible[0] | {"rows": entries}]
        return edits


def _refuse_unseen_edits(folder: Path, rewritten: Collection[str]) -> None:
    """Stop where a spreadsheet holds corrections that this run would miss, or would misread."""
    for name in rewritten:
        # Saved again after this run, the window's old marks would pass for corrections.
        for lock in (folder / f".~lock.{name}#", folder / f"~${name}"):  # LibreOffice's, Excel's
            if lock.exists():
                raise InputError(
                    f"{folder / name} is open in a spreadsheet. Save and close it, and grade "
                    f"again. If it is closed, delete {lock}."
                )
    read = [folder / name for name in (GRADES, GRADES_WORKBOOK) if (folder / name).is_file()]
    last_saved = max((path.stat().st_mtime for path in read), default=0)
    for other in (folder / name for name in _UNREAD_GRADES):
        if other.exists() and other.stat().st_mtime > last_saved:
            raise InputError(
                f"{other} cannot be read, so corrections in it would be missed. Save it as "
                f"{GRADES} or {GRADES_WORKBOOK}, or move it away."
            )


def _showing(grades: Sequence[Grade]) -> Showing:
    return {"out_of": grades[0].out_of, "rows": {g.student.id: entry_of(g) for g in grades}}


def _as_computed(works: Mapping[Student, Work], entries: Entries, out_of: float) -> Showing:
    """For a table that we have no record of, as when it was copied here: our marks on its scale."""
    scale = scale_of(next(iter(entries.values()), {}), out_of)
    return _showing([grade_of(student, work, scale) for student, work in works.items()])


def _gradebook_entries(path: Path, column: str, students: Collection[Student]) -> Entries:
    book = open_gradebook(read_roster(path), [column], column)
    if book is None:
        raise InputError(
            f"{path} is no longer a gradebook. Put its headings back, or move it away."
        )
    commented = book.roster.column("feedback") is not None
    return {
        id_: {"score": book.mark(row)}
        | ({"comment": unescape(book.comment(row))} if commented else {})
        for id_, row in book.rows_of(students).items()
    }
