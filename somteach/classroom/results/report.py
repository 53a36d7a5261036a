"""The whole class: a table for a spreadsheet, and a page on whom to look at and what went wrong."""

import statistics
from collections import Counter
from collections.abc import Sequence
from typing import Any

from somteach.checking import LESSONS
from somteach.classroom.marking.grades import NEEDS_A_MARKER, STATUSES, Grade, QuestionMark, shown
from somteach.classroom.names import file_names
from somteach.classroom.paper import Paper
from somteach.classroom.submissions.owners import Unmatched
from somteach.core.errors import counted
from somteach.explain.templates import render_page
from somteach.files.writing import csv_bytes

_MOST_MISTAKES = 10


def grades_table(paper: Paper, grades: Sequence[Grade]) -> bytes:
    """grades.csv. With several questions, each has a column."""
    questions = paper.questions if len(paper.questions) > 1 else ()
    header = ["id", "name", "status", "score", "out_of", "reason", "comment"]
    rows = [[*header, *(f"{q.id} ({shown(q.points)})" for q in questions)]]
    for grade in grades:
        who, score = (grade.student.id, grade.student.name), (grade.score, grade.out_of)
        marks = _marks_shown(grade) if questions else []
        rows.append([*who, grade.status, *map(shown, score), grade.reason, grade.comment, *marks])
    return csv_bytes(rows)


def report_page(paper: Paper, grades: Sequence[Grade], unmatched: Sequence[Unmatched]) -> str:
    scores = [grade.score for grade in grades if not isinstance(grade.score, str)]
    # Full marks get a bar of their own, after the tenths.
    tenths = (min(max(int(10 * score / grades[0].out_of + 1e-9), 0), 10) for score in scores)
    by_status = {status: [g for g in grades if g.status == status] for status in STATUSES}
    by_question = zip(*(grade.marks for grade in grades), strict=True)
    return render_page(
        "class_report.html",
        title=f"{paper.title}: class report",
        paper=paper,
        grades=grades,
        by_status=by_status,
        to_review=list(filter(_needs_the_instructor, by_status["needs_review"])),
        unmatched=unmatched,
        file_names=file_names(grade.student.id for grade in grades),
        scores=scores,
        histogram=Counter(tenths),
        questions=list(map(_how_it_went, by_question)),
        marks_shown=_marks_shown,
        shown=shown,
        counted=counted,
        statistics=statistics,
    )


def _needs_the_instructor(grade: Grade) -> bool:
    """Whether there is more to look at than answers that wait on the marking page."""
    return not all(reason.endswith(NEEDS_A_MARKER) for reason in grade.reasons)


def _marks_shown(grade: Grade) -> list[str]:
    has_score = not isinstance(grade.score, str)
    return [shown(mark.points) if has_score else "" for mark in grade.marks]


def _how_it_went(marks: Sequence[QuestionMark]) -> dict[str, Any]:
    """One question across the class."""
    answered = [mark for mark in marks if mark.work.fingerprint or mark.ruling.value is not None]
    checked = [mark.work for mark in marks if mark.work.share is not None]
    mistakes = Counter(_describe(code) for work in checked for code in work.mistakes)
    steps: Counter[str] = Counter()
    for work in checked:
        steps.update({f"Step {step}": int(not right) for step, right in work.steps.items()})
    return {
        "question": marks[0].question,
        "points": [mark.points for mark in answered if mark.points is not None],
        "waiting": sum(mark.points is None for mark in answered),
        "checked": len(checked),
        "mistakes": mistakes.most_common(_MOST_MISTAKES),
        "steps": steps,
    }


def _describe(mistake: str) -> str:
    return LESSONS[mistake].title if mistake in LESSONS else mistake.replace("-", " ").capitalize()
