"""Grading a class. Marks flow one way, from the submissions and OUT/marks/ to all else in OUT."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from somteach.classroom.assignment import Assignment, open_assignment
from somteach.classroom.marking.grades import NEEDS_REVIEW, STATUSES, Grade
from somteach.classroom.marking.marks_files import FOLDER, read_marks
from somteach.classroom.marking.papers import PaperMarker
from somteach.classroom.marking.scheme import FILE_NAME, read_scheme
from somteach.classroom.marking.work import Submission
from somteach.classroom.names import file_names, fingerprint
from somteach.classroom.output_folder import OutputFolder, listing
from somteach.classroom.paper import Paper
from somteach.classroom.results.feedback import feedback_page, feedback_zip
from somteach.classroom.results.gradebook import Canvas, Gradebook, Moodle
from somteach.classroom.results.pages import grades_table, marking_page, report_page
from somteach.classroom.results.state import load_state
from somteach.classroom.roster import Roster, Student, read_roster
from somteach.classroom.submissions.collecting import RESULTS_RECORD, File, collect
from somteach.classroom.submissions.owners import Unmatched, doubts_about_senders, sort_files
from somteach.core.errors import InputError, counted, listed
from somteach.files.reading import PathLike, as_path

_UNMATCHED_SHOWN = 10
_PLACES = {
    "report.html": "the class report: start here",
    "marking.html": "the answers, for people to mark",
    FOLDER: "the place for their marks files",
    "grades.csv": "everyone's marks, to read",
    "feedback": "a page for each student",
}


def grade(
    source: PathLike,
    submissions: PathLike | Sequence[PathLike],
    out: PathLike,
    roster: PathLike | None = None,
    column: str = "",
    run_code: bool = False,
) -> list[str]:
    """Grade the work for an assignment folder or a solution notebook. Gives what to tell the
    instructor. `roster` is a fresher one, and `column` names the assignment in Canvas's."""
    source, out = as_path(source), as_path(out)
    given = [submissions] if isinstance(submissions, str | os.PathLike) else submissions
    places = list(map(as_path, given))
    output = _open_results(out, source, places)
    run = Grading(source, output, roster, column, run_code)
    with TemporaryDirectory() as scratch:
        marked = run.mark(collect(places, [out, source, source / "key"], Path(scratch)))
        grades = run.with_peoples_marks(marked)
        run.write(grades, places)
    return list(run.summary(grades))


class Grading:
    """One run of `grade`."""

    def __init__(
        self,
        source: Path,
        output: OutputFolder,
        roster: PathLike | None,
        column: str,
        run_code: bool,
    ) -> None:
        self.output, self.run_code = output, run_code
        self.assignment = _open(source)
        self.paper = self.assignment.paper
        self.scheme = read_scheme(source / FILE_NAME)
        self.state = load_state(output, self.assignment, run_code)
        self.roster = self._latest_roster(roster)
        self.book = self._gradebook(column)
        self.unmatched: list[Unmatched] = []
        self.notes: list[str] = []  # for the instructor
        self.uploads: dict[str, str] = {}  # the files for the course site, and what each is
        if self.roster:  # it has the latest names and accounts, and a bare notebook's class
            latest = {student.id: student for student in self.roster.rows}
            students = [latest.get(s.id, s) for s in self.assignment.students or self.roster.rows]
            self.assignment = replace(self.assignment, students=students)

    def mark(self, files: list[File]) -> dict[Student, Submission]:
        """All that a program can mark, with any doubt about whose the files are."""
        assignment = self.assignment
        by_student, self.unmatched = sort_files(assignment, files)
        # With no roster, someone whose files are gone would otherwise vanish from the class.
        gone = self.state.versions.keys() - {student.id for student in by_student}
        by_student |= {Student(id_): [] for id_ in sorted(gone)}
        if assignment.notebook:
            from somteach.classroom.marking.notebooks import mark_class

            marked = mark_class(assignment.folder / assignment.notebook, by_student, self.run_code)
        else:
            marked = PaperMarker(assignment, self.scheme).mark_class(by_student)
        near_misses = {each.near_miss: each.file.path for each in self.unmatched}
        for student, submission in marked.items():
            doubts = [*submission.doubts, *doubts_about_senders(student, submission.files)]
            if student in near_misses and any(w.share != 1 for w in submission.works.values()):
                doubts.append(f"{near_misses[student]} matches nobody, and may be theirs.")
            marked[student] = replace(submission, doubts=tuple(doubts))
        return marked

    def with_peoples_marks(self, marked: dict[Student, Submission]) -> list[Grade]:
        """Lay the marks files over the computed marks, and point out late or changed work."""
        state, entries, grades = self.state, defaultdict(list), []
        if self.output.record.get("format") == 1:
            self.notes += state.migrate(self.output, marked)
        out_of = self.scheme.out_of or (self.book and self.book.out_of) or self.paper.points
        for entry in read_marks(self.output.root / FOLDER, list(marked), self.paper, out_of):
            entries[entry.student].append(entry)
        for student, submission in marked.items():
            theirs = [state.tied_to_work(entry, submission) for entry in entries[student.id]]
            grade = Grade(student, state.take_in(student, submission), theirs, self.paper, out_of)
            grade.notice = state.notices.get(student.id, "")
            if self._site_calls_late(student, submission):
                grade.notice = f"The course site says that it was late. {grade.notice}".strip()
            grades.append(grade)
        return grades

    def write(self, grades: list[Grade], places: list[Path]) -> None:
        """The gradebook comes first, since a mark in it may send a grade to review."""
        output, title = self.output, self.paper.title
        if book := self.book:
            upload = book.fill_in(grades, self.state)
            output.write(book.file_name, upload)
            self.uploads[book.file_name] = "the marks: upload this"
            self.notes += book.notes
            last_written = output.written.get(book.file_name, [])
            if self.state.is_another_upload(book.roster.source, upload, last_written):
                self.notes.append(f"{book.file_name} has changed. {book.if_changed}")
        self.state.remember(grades, [str(place.resolve()) for place in places])
        output.write("grades.csv", grades_table(self.paper, grades))
        output.write("report.html", report_page(self.paper, grades, self.unmatched))
        output.write("marking.html", marking_page(self.assignment, grades, output))
        names = file_names(grade.student.id for grade in grades)
        for grade in grades:
            output.write(f"feedback/{names[grade.student.id]}.html", feedback_page(title, grade))
        archive, left_out = feedback_zip(title, grades)
        if archive:
            output.write("feedback.zip", archive)
            self.uploads["feedback.zip"] = "the same feedback: upload this last"
        else:
            output.remove("feedback.zip")
        self.notes += left_out
        output.commit(asdict(self.state))
        (output.root / FOLDER).mkdir(exist_ok=True)

    def summary(self, grades: list[Grade]) -> Iterator[str]:
        counts = Counter(grade.status for grade in grades)
        tally = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
        yield f"{self.paper.title}: {tally}."
        yield from listing(self.output.root, _PLACES | self.uploads)
        yield from self.notes
        if waiting := [grade.student.id for grade in grades if grade.status == NEEDS_REVIEW]:
            yield (
                f"To review: {listed(waiting, most=8)}. The report says why. Their marks are not "
                f"final until you save yours in the folder {FOLDER}, and grade again."
            )
        if noticed := [grade.student.id for grade in grades if grade.notice]:
            yield f"Late or changed work: {listed(noticed, most=8)}. The report says which."
        if any(map(_has_another_participant_number, grades)):
            yield (
                "The grading worksheet is from another Moodle assignment than these files, so "
                "Moodle will not take it. Download this assignment's, and give it with --roster."
            )
        assigned = set(self.assignment.students)
        if late := self.roster and [s for s in self.roster.rows if s not in assigned]:
            yield f"Not assigned yet: {listed(late, most=4)}. Run somteach assign again."
        if self.unmatched:
            yield f"Nobody matches {counted(len(self.unmatched), 'file')}. The report has them all:"
        for each in self.unmatched[:_UNMATCHED_SHOWN]:
            yield f"  {each.file.path}  {each.advice}".rstrip()

    def _site_calls_late(self, student: Student, submission: Submission) -> bool:
        """Canvas says so in a file's name, and an English Moodle worksheet in its Status column."""
        status = self.book.roster.cell(student, "status") if self.book else ""
        senders = (file.sender for file in submission.files if file.sender)
        return status.endswith(" late") or any("LATE_" in sender.prefix for sender in senders)

    def _latest_roster(self, given: PathLike | None) -> Roster | None:
        """The one given now, or else whichever came last: an earlier run's or the assignment's."""
        state, name = self.state, self.assignment.gradebook
        roster = read_roster(self.assignment.folder / name) if name else None
        own = fingerprint(roster.source) if roster else ""
        if given:
            roster, state.roster, state.roster_over = read_roster(given), ".roster", own
            self.output.write(state.roster, roster.source)
        elif (self.output.root / state.roster).is_file() and state.roster_over == own:
            roster = read_roster(self.output.root / state.roster)
        return roster and roster.known_as(self.assignment.students)

    def _gradebook(self, column: str) -> Gradebook | None:
        if self.roster and self.roster.site == "canvas":
            # The column of the last run comes first, so that --column need be given only once.
            titles = [self.state.column, self.paper.title, self.assignment.folder.resolve().name]
            book = Canvas(self.roster, list(filter(None, titles)), column)
            self.state.column = book.title
            return book
        if column:
            raise InputError(
                "--column names a column of Canvas's gradebook. Give it with --roster."
            )
        return Moodle(self.roster) if self.roster and self.roster.site == "moodle" else None


def _open_results(out: Path, source: Path, submissions: Sequence[Path]) -> OutputFolder:
    """The results folder, unless it is a bad place or holds changes that would be missed."""
    if out.resolve() in map(Path.resolve, submissions):
        raise InputError(f"{out} holds the submissions. Give the results a folder of their own.")
    if out.resolve().is_relative_to((source / "students").resolve()):
        raise InputError(f"{out} is handed out to students. Give the results a private folder.")
    advice = (
        f"Marks and comments go in a file of your own in {out / FOLDER}, with the headings "
        "id,question,mark,comment and rows such as s01,total,85%,Well done. Put your changes "
        f"there, move the changed file out of {out}, and grade again."
    )
    output = OutputFolder(out, RESULTS_RECORD, advice)
    output.refuse_edits(output.written)
    last_run = (out / RESULTS_RECORD).stat().st_mtime if output.record else 0
    for path in (out / f"grades.{kind}" for kind in ("xlsx", "xls", "ods", "numbers")):
        if path.exists() and path.stat().st_mtime > last_run:  # a spreadsheet's Save As
            raise InputError(f"{path} is not read, so changes in it would be missed. {advice}")
    return output


def _open(source: Path) -> Assignment:
    """The assignment. A bare notebook is one that nobody has been assigned."""
    bare = Assignment(source.parent, Paper("", ()), notebook=source.name)
    assignment = bare if source.suffix.lower() == ".ipynb" else open_assignment(source)
    if not assignment.notebook:
        return assignment
    from somteach.classroom.marking.notebooks import paper_in

    return replace(assignment, paper=paper_in(assignment.folder / assignment.notebook))


def _has_another_participant_number(grade: Grade) -> bool:
    senders = (file.sender for file in grade.submission.files if file.sender)
    accounts = {sender.account for sender in senders if sender.site == "moodle"}
    return grade.student.account.startswith("moodle") and bool(accounts - {grade.student.account})
