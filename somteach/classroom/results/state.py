"""What one run of `grade` leaves for the next. It holds no marks, only what has been seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from somteach.classroom.assignment import Assignment
from somteach.classroom.marking import marks_files
from somteach.classroom.marking.grades import NEEDS_REVIEW, Grade
from somteach.classroom.marking.marks_files import FOLDER, MISSING, UNREADABLE, Entry
from somteach.classroom.marking.work import NO_WORK, Submission
from somteach.classroom.names import fingerprint
from somteach.classroom.output_folder import OutputFolder
from somteach.classroom.paper import TOTAL
from somteach.classroom.roster import Student
from somteach.core.errors import InputError, listed
from somteach.files.reading import read_bytes
from somteach.files.writing import csv_bytes, write_new

_CHANGED = "The work has changed since it had a final mark, and they may have seen the feedback."


@dataclass
class GradingState:
    """Kept as JSON in the results folder."""

    assignment: str = ""  # its fingerprint
    submissions: list[str] = field(default_factory=list)  # the folders and zips that were graded
    ran_code: bool = False
    roster: str = ""  # our copy of the last --roster
    roster_over: str = ""  # the fingerprint of the assignment's own roster, which that replaced
    column: str = ""  # of Canvas's gradebook
    # The fingerprints of the files to upload that were made from each of the site's sheets.
    made_from: dict[str, list[str]] = field(default_factory=dict)
    # The version of the work that was on show when each typed row of marks first appeared.
    rows: dict[str, str] = field(default_factory=dict)
    # The rest are by student id.
    versions: dict[str, dict[str, str]] = field(default_factory=dict)  # at the last run
    final: dict[str, dict[str, str]] = field(default_factory=dict)  # at the last final mark
    notices: dict[str, str] = field(default_factory=dict)  # on late or changed work
    uploaded: dict[str, list[str]] = field(default_factory=dict)  # what we may replace on the site
    conflicts: dict[str, str] = field(default_factory=dict)  # the site's marks, in review

    def take_in(self, student: Student, submission: Submission) -> Submission:
        """Note late or changed work. An answer that changed after its final mark needs a look."""
        id_, now = student.id, submission.versions
        before = self.versions.get(id_, {}).get(TOTAL, NO_WORK)
        if self.versions and before != now[TOTAL] != NO_WORK:
            news = "came in" if before == NO_WORK else "has changed"
            self.notices[id_] = f"The work {news} after the first grading."
        works, final = dict(submission.works), now | self.final.get(id_, {})
        for question, work in works.items():
            if final[question] != now[question]:
                works[question] = replace(work, reasons=(*work.reasons, _CHANGED))
        return replace(submission, works=works)

    def tied_to_work(self, entry: Entry, submission: Submission) -> Entry:
        """A typed row is about the work that the last run showed."""
        row = (entry.file, entry.student, entry.question, entry.value, entry.comment)
        key = fingerprint(repr(row).encode())
        if key not in self.rows:
            on_show = submission.versions | self.versions.get(entry.student, {})
            self.rows[key] = on_show.get(entry.question, NO_WORK)
            is_score = entry.question == TOTAL and isinstance(entry.value, float)
            if is_score and entry.student in self.conflicts:  # it overrules the site's mark
                self.uploaded.setdefault(entry.student, []).append(self.conflicts[entry.student])
        return replace(entry, work=entry.work or self.rows[key])

    def is_another_upload(self, download: bytes, upload: bytes, last_written: list[str]) -> bool:
        """Whether a different file to upload was already made from this sheet of the site's."""
        # Format 1 did not say which sheet its file came from, so it may have been this one.
        earlier = self.made_from.get(fingerprint(download), [] if self.made_from else last_written)
        self.made_from[fingerprint(download)] = uploads = sorted({*earlier, fingerprint(upload)})
        return len(uploads) > 1

    def remember(self, grades: Sequence[Grade], places: list[str]) -> None:
        """Stop instead, if grading only a second batch would make the first batch `missing`."""
        gone = (g.student.id for g in grades if not g.submission.files and not g.by_hand)
        had_work = {id_ for id_, versions in self.versions.items() if versions[TOTAL] != NO_WORK}
        if lost := sorted(had_work.intersection(gone)):
            left_out = listed(p for p in self.submissions if p not in places and Path(p).exists())
            raise InputError(
                f"The results have marks for {listed(lost, most=4)}, whose work is not in "
                f"{listed(places)}. Give {left_out or 'the earlier files'} as well. To withdraw "
                f"work, put the row {lost[0]},{TOTAL},{MISSING} in a file in the folder {FOLDER}."
            )
        self.submissions = places
        self.versions = {grade.student.id: grade.submission.versions for grade in grades}
        self.final |= {g.student.id: g.submission.versions for g in grades if g.is_final}

    def migrate(self, output: OutputFolder, marked: Mapping[Student, Submission]) -> list[str]:
        """Format 1 kept corrections in its record. Move them to a marks file, and say so."""
        old, rows = output.record, []
        for student, submission in marked.items():
            id_ = student.id
            self.versions[id_] = _format_1_versions(old["work"].get(id_, ""), submission)
            if old["work"].get(id_):
                self.final[id_] = self.versions[id_]
            if ruled_on := old["ruled_on"].get(id_):
                self.uploaded.setdefault(id_, []).append(ruled_on)
            if correction := old["corrections"].get(id_):
                seen = _format_1_versions(correction["work"], submission)[TOTAL]
                rows += [[id_, TOTAL, mark, "", seen] for mark in _format_1_marks(correction)]
            if comment := old["comments"].get(id_):
                rows.append([id_, TOTAL, "", comment, ""])
        if (table := output.root / "grades.csv").exists():  # it may have the instructor's columns
            write_new(output.root / "earlier/grades-format-1.csv", read_bytes(table))
        if rows:
            path = output.root / FOLDER / "from-format-1.csv"
            write_new(path, csv_bytes([marks_files.COLUMNS, *rows]))
            return [f"Your corrections are now in {path}. Change them there."]
        return []


def load_state(output: OutputFolder, assignment: Assignment, run_code: bool) -> GradingState:
    """What the last run in the folder left, or a fresh start if there was none."""
    ours = fingerprint((assignment.secret or assignment.paper.title).encode())
    known = output.record.keys() & {each.name for each in fields(GradingState)}
    state = replace(GradingState(ours), **{name: output.record[name] for name in known})
    if state.assignment != ours:
        raise InputError(f"{output.root} holds the results of another assignment. Choose another.")
    if state.ran_code and not run_code:
        raise InputError(
            f"{output.root} has marks for code, which grading without --run-code would take "
            "away. Give --run-code again, or choose another --out."
        )
    if download := output.record.get("download"):  # some records name only the last site's sheet
        uploads = output.written.get("moodle.csv", []) + output.written.get("canvas.csv", [])
        earlier = ["earlier"] if output.record["download_is_stale"] else []
        state.made_from = {download: [*earlier, *uploads]}
    state.ran_code = run_code and bool(assignment.notebook)
    return state


def _format_1_versions(seen: str, submission: Submission) -> dict[str, str]:
    """The versions of the work that had the fingerprint `seen`. Unreadable work had none."""
    is_unchanged = submission.fingerprint.startswith(seen) if seen else not submission.is_readable
    if is_unchanged:
        return submission.versions
    return dict.fromkeys(submission.versions, "earlier" if seen else NO_WORK)


def _format_1_marks(correction: dict[str, Any]) -> list[str]:
    share, status = correction["share"], correction["status"]
    if status in (MISSING, UNREADABLE):
        return [status]
    held = [marks_files.HELD] if status == NEEDS_REVIEW or share == "" else []
    if share in (None, ""):
        return held or [marks_files.ACCEPTED]
    return [*held, share if isinstance(share, str) else f"{100 * share:.10g}%"]
