"""Grading a class. Marks flow one way, from the submissions and OUT/marks/ to all else in OUT."""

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
from somteach.classroom.names import cell_text, file_names, fingerprint
from somteach.classroom.output_folder import OutputFolder, listing
from somteach.classroom.paper import Paper
from somteach.classroom.results.feedback import feedback_page, feedback_zip
from somteach.classroom.results.gradebook import Canvas, Gradebook, Moodle
from somteach.classroom.results.marking_page import marking_page
from somteach.classroom.results.report import grades_table, report_page
from somteach.classroom.results.state import GradingState, load_state
from somteach.classroom.roster import Roster, Student, read_roster
from somteach.classroom.submissions.collecting import RESULTS_RECORD, collect
from somteach.classroom.submissions.owners import doubts_about_senders, sort_files
from somteach.core.errors import InputError, counted, listed
from somteach.files.reading import PathLike, as_path

_UNMATCHED_SHOWN = 10
_PLACES = {
    "report.html": "the class report: start here",
    "marking.html": "the answers, for people to mark",
    FOLDER: "the place for their marks files",
    "grades.csv": "everyone's marks, to read",
    "feedback": "a page for each student",
    "feedback.zip": "the same feedback: upload this last",
}


def grade(
    source: PathLike,
    submissions: PathLike | list[PathLike],
    out: PathLike,
    roster: PathLike | None = None,
    column: str = "",
    run_code: bool = False,
) -> list[str]:
    """Grade the work for an assignment folder or a solution notebook. Gives what to tell the
    instructor. `roster` is a fresher one, and `column` names the assignment in Canvas's."""
    source, out = as_path(source), as_path(out)
    places = list(map(as_path, submissions if isinstance(submissions, list) else [submissions]))
    output = _open_results(out, source, places)
    assignment, scheme = _open(source), read_scheme(source / FILE_NAME)
    state = load_state(output, assignment, run_code)
    if class_list := _latest_roster(roster, assignment, state, output):
        latest = {student.id: student for student in class_list.rows}
        students = [latest.get(s.id, s) for s in assignment.students or class_list.rows]
        assignment = replace(assignment, students=students)
    book, paper = _gradebook(class_list, column, assignment, state), assignment.paper
    out_of = scheme.out_of or (book and book.out_of) or paper.points

    with TemporaryDirectory() as scratch:
        collected = collect(places, [out, source, source / "key"], Path(scratch))
        files, unmatched = sort_files(assignment, collected)
        # With no roster, someone whose files are gone would otherwise vanish from the class.
        gone = state.versions.keys() - {student.id for student in files}
        files |= {Student(id_): [] for id_ in sorted(gone)}
        if assignment.notebook:
            from somteach.classroom.marking.notebooks import mark_class

            marked = mark_class(assignment.folder / assignment.notebook, files, run_code)
        else:
            marked = PaperMarker(assignment, scheme).mark_class(files)
        near_misses = {each.near_miss: each.file.path for each in unmatched}
        for student, submission in marked.items():
            doubts = [*submission.doubts, *doubts_about_senders(student, submission.files)]
            if student in near_misses and any(w.share != 1 for w in submission.works.values()):
                doubts.append(f"{near_misses[student]} matches nobody, and may be theirs.")
            marked[student] = replace(submission, doubts=tuple(doubts))
        notes = state.migrate(output, marked) if output.record.get("format") == 1 else []
        grades = _grades(marked, out / FOLDER, paper, out_of, state, class_list)
        if book:
            output.write(f"{book.roster.site}.csv", book.fill_in(grades, state))
        state.remember(grades, [str(place.resolve()) for place in places])
        output.write("marking.html", marking_page(assignment, grades, output))

    output.write("grades.csv", grades_table(paper, grades))
    output.write("report.html", report_page(paper, grades, unmatched))
    names = file_names(student.id for student in marked)
    for each in grades:
        output.write(f"feedback/{names[each.student.id]}.html", feedback_page(paper.title, each))
    archive, left_out = feedback_zip(paper.title, grades)
    output.write("feedback.zip", archive)
    output.commit(asdict(state))
    (out / FOLDER).mkdir(exist_ok=True)

    counts = Counter(grade.status for grade in grades)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    notes += [*(book.notes if book else ()), *left_out, *_notes(grades, class_list)]
    if unmatched:
        notes.append(f"Nobody matches {counted(len(unmatched), 'file')}, as the report lists:")
        notes += [f"  {u.file.path}  {u.advice}".rstrip() for u in unmatched[:_UNMATCHED_SHOWN]]
    upload = {f"{book.roster.site}.csv": "the marks: upload this first"} if book else {}
    return [f"{paper.title}: {tally}.", *listing(out, _PLACES | upload), *notes]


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


def _latest_roster(
    given: PathLike | None, assignment: Assignment, state: GradingState, output: OutputFolder
) -> Roster | None:
    """The one given now, or else whichever came last: an earlier run's or the assignment's."""
    roster = read_roster(assignment.folder / assignment.gradebook) if assignment.gradebook else None
    own = fingerprint(roster.source) if roster else ""
    if given:
        roster, state.roster, state.roster_over = read_roster(given), ".roster", own
        output.write(state.roster, roster.source)
    elif (output.root / state.roster).is_file() and state.roster_over == own:
        roster = read_roster(output.root / state.roster)
    return roster and roster.known_as(assignment.students)


def _gradebook(
    roster: Roster | None, column: str, assignment: Assignment, state: GradingState
) -> Gradebook | None:
    if roster and roster.site == "canvas":
        # The column of the last run comes first, so that --column need be given only once.
        titles = [state.column, assignment.paper.title, assignment.folder.resolve().name]
        book = Canvas(roster, list(filter(None, titles)), column)
        state.column = book.title
        return book
    if column:
        raise InputError("--column names a column of Canvas's gradebook. Give that with --roster.")
    return Moodle(roster) if roster and roster.site == "moodle" else None


def _grades(
    marked: dict[Student, Submission],
    marks_folder: Path,
    paper: Paper,
    out_of: float,
    state: GradingState,
    roster: Roster | None,
) -> list[Grade]:
    """Lay people's marks over the computed ones, and point out late or changed work."""
    entries, grades = defaultdict(list), []
    for entry in read_marks(marks_folder, list(marked), paper, out_of):
        entries[entry.student].append(entry)
    for student, submission in marked.items():
        theirs = [state.tied_to_work(entry, submission) for entry in entries[student.id]]
        grade = Grade(student, state.take_in(student, submission), theirs, paper, out_of)
        grade.notice = state.notices.get(student.id, "")
        # An English worksheet has "Submitted - 2 hours late", and Canvas puts LATE_ in a name.
        status = roster and cell_text(roster.rows.get(student, []), roster.columns.get("status"))
        prefixes = "".join(file.sender.prefix for file in submission.files if file.sender)
        if str(status).endswith(" late") or "LATE_" in prefixes:
            grade.notice = f"The course site says that it was late. {grade.notice}".strip()
        grades.append(grade)
    return grades


def _notes(grades: Sequence[Grade], roster: Roster | None) -> Iterator[str]:
    if waiting := [grade.student.id for grade in grades if grade.status == NEEDS_REVIEW]:
        yield (
            f"To review: {listed(waiting, most=8)}. The report says why. Their marks are not "
            f"final until you save yours in the folder {FOLDER}, and grade again."
        )
    if noticed := [grade.student.id for grade in grades if grade.notice]:
        yield f"Late or changed work: {listed(noticed, most=8)}. The report says which."
    sent = [(g.student.account, f.sender) for g in grades for f in g.submission.files if f.sender]
    if any(s.site == "moodle" and own.startswith(s.site) and s.account != own for own, s in sent):
        yield (
            "The grading worksheet is from another Moodle assignment than these files, so Moodle "
            "will not take it. Download this assignment's, and give it with --roster."
        )
    assigned = {grade.student for grade in grades}
    if late := [student for student in (roster.rows if roster else ()) if student not in assigned]:
        yield f"Not assigned yet: {listed(late, most=4)}. Run somteach assign again."
