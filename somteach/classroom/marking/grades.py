"""A student's grade: the computed marks, with people's marks laid over them."""

from collections.abc import Sequence

from somteach.classroom.marking.marks_files import (
    ACCEPTED,
    EXCUSED,
    HELD,
    MISSING,
    UNREADABLE,
    Entry,
)
from somteach.classroom.marking.work import NO_WORK, Submission
from somteach.classroom.paper import LATE, TOTAL, Paper, Question
from somteach.classroom.roster import Student
from somteach.core.errors import listed
from somteach.core.numbers import trimmed

GRADED, NEEDS_REVIEW = "graded", "needs_review"
STATUSES = (GRADED, NEEDS_REVIEW, UNREADABLE, MISSING)
NEEDS_A_MARKER = "It needs a marker."
_CHANGED = "The work has changed since it was marked."


class Ruling:
    """What all the markers' rows for one question, the total or the penalty come to."""

    def __init__(self, id_: str, submission: Submission, entries: Sequence[Entry]) -> None:
        # Marks for the work as it is now take the place of any that were given for earlier work.
        rows = [entry for entry in entries if entry.question == id_]
        current = [
            row for row in rows if submission.versions.get(id_, NO_WORK) in (row.work, NO_WORK)
        ]
        has_current = any(row.text for row in current)
        self.entries = current if has_current else rows
        self.comment = " ".join(dict.fromkeys(row.comment for row in self.entries if row.comment))
        self.faults = [row.fault for row in self.entries if row.fault]  # to mend in a marks file
        given = {row.value: row for row in self.entries if row.value not in (None, HELD)}
        if len(given) > 1:
            given.pop(ACCEPTED, None)
        if len(given) > 1:
            each = listed(f"{row.text} in {row}" for row in given.values())
            self.faults.append(f"The markers disagree: {each}.")
        self.value = next(iter(given)) if len(given) == 1 else None
        self.is_stale = bool(given) and not has_current


class QuestionMark:
    """One question's mark. It is rounded, so that those on a student's feedback add up.

    `points` is None while it waits for a marker. A marker's mark, or accepting the total, settles
    the `doubts`.
    """

    def __init__(
        self, question: Question, submission: Submission, entries: Sequence[Entry]
    ) -> None:
        self.question, self.work = question, submission.works[question.id]
        self.ruling = Ruling(question.id, submission, entries)
        self.points: float | None = float(shown((self.work.share or 0) * question.points))
        self.doubts = self.work.reasons
        if self.ruling.value is not None:
            self.points = float(shown(self.ruling.value))
            self.doubts = (_CHANGED,) if self.ruling.is_stale else ()
        elif self.work.share is None and self.work.fingerprint and question.points:
            self.points = None


class Grade:
    """A student's row of grades.csv. `entries` are their rows in the marks files."""

    def __init__(
        self,
        student: Student,
        submission: Submission,
        entries: Sequence[Entry],
        paper: Paper,
        out_of: float,
    ) -> None:
        self.student, self.submission, self.out_of = student, submission, out_of
        self.marks = [QuestionMark(question, submission, entries) for question in paper.questions]
        total, late = Ruling(TOTAL, submission, entries), Ruling(LATE, submission, entries)
        self.comment = f"{total.comment} {late.comment}".strip()  # for the student
        self.by_hand = total.value not in (None, ACCEPTED)  # whether a person set the total
        self.status = GRADED
        self.score: float | str = ""  # "" if there is none, or EXCUSED
        self.penalty = 0.0  # in the paper's points
        self.reasons: list[str] = []  # for the instructor
        self.notice = ""  # that the work came late, or has changed

        scale = out_of / paper.points
        if submission.is_readable or any(mark.ruling.value is not None for mark in self.marks):
            self.score = sum(mark.points or 0 for mark in self.marks) * scale
        if self.by_hand:
            self._set_by_hand(total, scale)
        elif self.score != "":
            self._review_the_sum(is_accepted=total.value == ACCEPTED and not total.is_stale)
        else:
            self.status = UNREADABLE if submission.files else MISSING
            self.reasons += [submission.why_unreadable] if submission.files else []
            self.reasons += submission.doubts
            self.review(*(fault for mark in self.marks for fault in mark.ruling.faults))
        if isinstance(self.score, float) and isinstance(late.value, float):
            self.penalty = min(late.value, self.score / scale)
            self.score = max(self.score - self.penalty * scale, 0.0)
        holds = [f"It is held back by {entry}." for entry in entries if entry.value == HELD]
        self.review(*total.faults, *late.faults, *holds)

    @property
    def reason(self) -> str:
        return " ".join((*self.reasons, self.notice)).strip()

    @property
    def is_final(self) -> bool:
        """Whether the score can go to the student: a provisional one waits for the instructor."""
        return self.status == GRADED and self.score != ""

    def review(self, *reasons: str) -> None:
        """Send the grade to review, if there is any reason."""
        if reasons:
            self.status = NEEDS_REVIEW
            self.reasons += reasons

    def _set_by_hand(self, total: Ruling, scale: float) -> None:
        if total.value in (MISSING, UNREADABLE):
            self.status, self.score, self.reasons = str(total.value), "", ["You set this status."]
        else:
            computed = f"; the computed one is {shown(self.score)}" if self.score != "" else ""
            self.reasons = [f"You set this score{computed}."]
            self.score = total.value * scale if isinstance(total.value, float) else EXCUSED
        if total.is_stale:
            self.review("The work has changed since.")

    def _review_the_sum(self, is_accepted: bool) -> None:
        """Accepting the sum settles every doubt, but no faulty mark and no missing one."""
        if is_accepted:
            self.reasons.append("You accepted this score.")
        else:
            self.review(*self.submission.doubts)
        questions: dict[str, list[str]] = {}  # those that each reason is about
        for mark in self.marks:
            reasons = [*mark.ruling.faults, *(() if is_accepted else mark.doubts)]
            is_vouched_for = self.submission.files or is_accepted or mark.ruling.value is not None
            if mark.points is None and not mark.ruling.faults:
                reasons.append(NEEDS_A_MARKER)
            elif mark.question.points and not is_vouched_for:
                reasons.append("It has no mark, and nothing was handed in.")
            for reason in reasons:
                questions.setdefault(reason, []).append(mark.question.id)
        for reason, ids in questions.items():
            self.review(f"{listed(ids, most=4)}: {reason}" if len(self.marks) > 1 else reason)


def shown(score: float | str | None) -> str:
    """A score as it is written."""
    return trimmed(score, 2) if isinstance(score, float | int) else score or ""
